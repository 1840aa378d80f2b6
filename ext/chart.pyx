# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""This kernel fills a weighted chart of bounded phrases, under an automaton that strings them together.

The same loops find the cheapest derivation or sum over all of them; semiring.pxi has the two kinds of
arithmetic. tables.pxi holds the grammar, inside.pxi fills the chart, automaton.pxi strings the phrases
together, trace.pxi reads derivations, and outside.pxi gives expected counts.

A cell holds the values of one row at one length for every start, side by side, so the inner loops are plain
vector arithmetic. Only a window of the input is in the chart at a time, which bounds the memory.
"""

cimport cython
from cpython cimport array
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree, PyMem_RawMalloc
from libc.math cimport INFINITY, exp2, frexp, isfinite, ldexp, log2, rint
from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memset

import array
from bisect import bisect_left
from copyreg import __newobj__
from itertools import pairwise
from math import prod

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    #define WIDEST __attribute__((target_clones("avx512f", "avx2", "default"), flatten)) void
    #else
    #define WIDEST void
    #endif
    """
    # A function that returns this is compiled again for wider vectors, and the loader picks one.
    ctypedef void widest "WIDEST"

cdef enum:
    NONE = -1
    LANES = 16  # the most values in a vector
    WINDOW = 256  # the most tokens that are charted at once
    ROW = WINDOW + LANES
    MAX_SPAN = 64
    FINENESS = 16  # costs are rounded to this part of one, so that they add up exactly
    MOST_SWEEPS = 10_000  # of a cycle that is being summed
    # A double holds about 1,000 bits either side of 1, and a long phrase with joins can cost more than that. So
    # each token is relieved of some of the bits that it usually costs, but never so many that a free phrase overflows.
    LEAST_LIFT = 8
    MOST_LIFT = 14

cpdef enum:
    FREE, TIMED, UNTIMED

cdef array.array DOUBLES = array.array("d")


cdef void* allocate(size_t count, size_t size, bint zeroed=True) except NULL:
    cdef void* memory = PyMem_RawCalloc(count + 1, size) if zeroed else PyMem_RawMalloc((count + 1) * size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef inline double checked(double cost) except? -1:
    if not cost > -INFINITY:
        raise ValueError("a cost must be a number, or infinity")
    return cost


include "semiring.pxi"
include "tables.pxi"
include "joins.pxi"


cdef struct Cells:
    size_t first  # in the pool, by length from 1 and then by start
    int shortest, longest  # of those that hold anything; 0 if none does yet, NONE if none can in this window

cdef struct Pool:
    void* block
    size_t bytes

cdef Pool spare  # the largest pool so far, since fresh pages take as long to touch as a chart to fill

cdef struct Charge:
    bint given, closed  # closed in this window
    double* by_token  # what covering, ending on and starting on each token is worth, each `size` long
    size_t first  # of its cells in the pool


@cython.final
@cython.no_gc_clear
cdef class Chart:
    """A chart holds the ways to read `words` from state 0. A word lists the rows that can read it, each with a cost.

    `costs` has one for each entry and then each move. `charges` has, for some channels, three lists with a cost
    for each token: for covering it, for ending on it, and for starting on it. Any may be None, and a channel
    whose first list is empty is closed. `brackets` has a cost for each join over some starts and stops.

    If `per_bit` is 0 the chart finds the cheapest derivation. Otherwise it sums over them all, and a derivation
    that costs `per_bit` more weighs half as much.
    """

    cdef Tables tables
    cdef Joins joins
    cdef list words, brackets, memory
    cdef const double[::1] costs
    cdef bint summing, brackets_given, diverged, finished
    cdef double per_bit
    cdef int lift  # in a sum, each token's weight is multiplied by two to this power
    cdef int size, window, longest, base, width, stride, woken, live_joins, live_repeats
    cdef size_t pool_bytes, used
    cdef void* block
    cdef void* pool  # the block, from its first whole vector
    cdef size_t timed, untimed, ones, bonuses  # places in the pool
    cdef Cells* cells  # by row
    cdef Charge* charges  # by channel
    cdef int* awake  # the rows that may hold anything in this window
    cdef char* usable  # by join and repeat
    cdef int* changed  # by row: the clock when it last changed
    cdef int* applied  # by repeat: the clock when it was last applied
    cdef double* sent  # by repeat and start: what it has passed on, where cycles are summed
    cdef Production* live  # the joins and repeats that can apply in this window
    cdef Production* moves  # the steps and then the skips
    cdef double* skipped  # by skip: what it has passed on
    cdef double* remaining  # by position and state: the value of the ways to the end
    cdef int* exponents  # by position: in a sum, `remaining` is scaled by two to this power
    cdef Powers powers

    def __cinit__(
        self, Tables tables not None, const double[::1] costs not None, list words not None, dict charges=None,
        Joins joins=None, list brackets=None, double per_bit=0,
    ):
        self.tables, self.costs, self.words, self.joins, self.brackets = tables, costs, words, joins, sorted(brackets or [])
        self.size, self.base, self.per_bit, self.summing, self.memory = len(words), NONE, per_bit, per_bit > 0, []
        self.brackets_given = bool(brackets)
        if joins is not None and joins.size != self.size:
            raise ValueError("the joins are those of another input")
        if len(costs) != tables.first[tables.rows + tables.states]:
            raise ValueError("the costs are those of other tables")
        if not 0 <= per_bit < INFINITY:
            raise ValueError("per_bit is out of range")
        cdef int at
        for at in range(len(costs)):
            checked(costs[at])
        if self.summing:
            self.lift = <int>min(max(0.7 * (joins.model.usual if joins else 0) / per_bit, LEAST_LIFT), MOST_LIFT)
        self.window = min(self.size, WINDOW)
        self.longest = min(tables.longest, self.window)
        self.stride = (self.window + 2 * LANES - 1) // LANES * LANES
        # A sum has a second half, for the outside values.
        self.pool_bytes = <size_t>(tables.rows + len(charges or ()) + 1) * self.longest + 4
        self.pool_bytes = (self.pool_bytes + cuts_below(self.longest + 1)) * self.stride
        self.pool_bytes *= 2 * sizeof(double) if self.summing else sizeof(float)
        if spare.bytes >= self.pool_bytes:
            self.block, self.pool_bytes, spare.block, spare.bytes = spare.block, spare.bytes, NULL, 0
        else:
            self.block = allocate(self.pool_bytes + VECTOR_BYTES, 1, False)
        self.pool = <char*>self.block + -<size_t>self.block % VECTOR_BYTES
        self.cells = <Cells*>self.zeros(tables.rows * sizeof(Cells))
        self.charges = <Charge*>self.zeros(tables.channels * sizeof(Charge))
        self.awake = <int*>self.zeros(tables.rows * sizeof(int))
        self.changed = <int*>self.zeros(tables.rows * sizeof(int))
        self.applied = <int*>self.zeros(tables.repeats * sizeof(int))
        self.usable = self.zeros(tables.joins + tables.repeats)
        self.live = <Production*>allocate(tables.joins + tables.repeats, sizeof(Production), False)
        if self.summing and tables.cyclic:
            self.sent = <double*>allocate(<size_t>tables.repeats * self.stride, sizeof(double), False)
        self.moves = <Production*>self.zeros((tables.steps + tables.skips) * sizeof(Production))
        for at in range(tables.steps + tables.skips):
            self.moves[at] = tables.schedule[tables.joins + tables.repeats + at]
            self.moves[at].value = self.worth(costs[self.moves[at].number])
        self.skipped = <double*>self.zeros(tables.skips * sizeof(double))
        self.remaining = <double*>self.zeros(<size_t>(self.size + 1) * tables.states * sizeof(double))
        self.exponents = <int*>self.zeros((self.size + 2) * sizeof(int))
        for channel, lists in (charges or {}).items():
            self.charge(channel, lists)
        if self.summing and joins is not None:
            tabulate(&self.powers, per_bit)

    def __dealloc__(self):
        if self.block != NULL and self.pool_bytes > spare.bytes:
            self.block, spare.block, spare.bytes = spare.block, self.block, self.pool_bytes
        PyMem_RawFree(self.block)
        PyMem_RawFree(self.live)
        PyMem_RawFree(self.sent)

    cdef char* zeros(self, size_t size) except NULL:
        """Gives memory that lasts as long as the chart."""
        cdef bytearray block = bytearray(size + 1)
        self.memory.append(block)
        return block

    cdef inline double worth(self, double cost) noexcept nogil:
        """Turns a cost into a value of the semiring."""
        if self.summing:
            return exp2(-cost / self.per_bit) if cost else 1
        return rint(cost * FINENESS) / <double>FINENESS

    cdef inline double cost_of(self, double weight, int exponent, int tokens) noexcept:
        """Turns a scaled weight of so many tokens back into a cost."""
        return self.per_bit * (self.lift * <double>tokens - exponent - log2(weight))

    cdef int charge(self, int channel, tuple lists) except -1:
        if not 0 <= channel < self.tables.channels or len(lists) != 3:
            raise ValueError("a charge is out of range")
        cdef Charge* charge = self.charges + channel
        cdef int kind, at
        charge.given = True
        if lists[0] is not None and not len(lists[0]):
            return 0
        charge.by_token = <double*>self.zeros(3 * self.size * sizeof(double))
        for kind, costs in enumerate(lists):
            if costs is not None and len(costs) != self.size:
                raise ValueError("a charge is out of range")
            for at in range(self.size):
                charge.by_token[kind * self.size + at] = self.worth(0 if costs is None else checked(costs[at]))
        return 0

    @property
    def cost(self):
        """Gives the cheapest derivation's cost or, in a sum, the cost that weighs as much as all, or infinity."""
        self.finish()
        if self.summing:
            return self.cost_of(self.remaining[0], self.exponents[0], self.size)
        return self.remaining[0]

    def derive(self, list forced not None):
        """Makes the forced decisions, then the cheapest. Gives p on entering production p, and ~p on leaving."""
        self.require(False)
        return trace(self, <float*>self.pool, forced, None, None, None)

    def detours(self, list forced not None):
        """Gives that derivation's decisions, and (step, other decision, extra cost) for each free step."""
        self.require(False)
        decisions, detours = [], []
        trace(self, <float*>self.pool, forced, decisions, detours, None)
        return decisions, detours

    def sample(self, random not None):
        """Draws a derivation by its weight, as `derive` gives one. `random` gives numbers from 0 up to 1."""
        self.require(True)
        return trace(self, <double*>self.pool, [], None, None, random)

    def expect(self, dict names=None, double least=0, double[::1] join_counts=None, list among=None):
        """Gives how often each production is used, and how often each charged channel covers each token.

        For the channels that have `names`, it also gives how often each covers exactly some tokens, by (name, start,
        stop), if that is more than `least`. If `among` lists some of those triples, the others may be left out.
        The use of each weight of the joins is added to `join_counts`.
        """
        self.require(True)
        return Outside(self, names or {}, least, join_counts, among).run()

    def arrivals(self, list states not None):
        """For each state and position, gives the cost that weighs as much as all the ways from the start to there.

        The lists stop at the first position from which no way leads on.
        """
        if not (self.summing and all([0 <= state < self.tables.states for state in states])):
            raise ValueError("arrivals need a chart that sums, and some of its states")
        cdef Forward forward = Forward(self)
        found = [[] for _ in states]
        for position in range(self.size + 1):
            if not forward.advance(position):
                break
            for costs, state in zip(found, states):
                costs.append(self.cost_of(forward.at(position)[<int>state], forward.exponent, position))
        return found

    cdef int require(self, bint summing) except -1:
        if summing != self.summing:
            raise ValueError("this needs a chart that sums" if summing else "this needs a chart that does not sum")
        if self.cost == INFINITY:
            raise LookupError("no path reads this input")
        return 0

    cdef int finish(self) except -1:
        """Finds the value of the ways to the end, from each position and state."""
        cdef int position
        for position in range(-1 if self.finished else self.size, -1, -1):
            self.look_at(position)
            if self.summing:
                settle(self, <double*>self.pool, position)
            else:
                settle(self, <float*>self.pool, position)
        self.check(self.remaining[0])
        self.finished = True
        return 0

    cdef int check(self, double total) except -1:
        if self.diverged or (self.summing and not isfinite(total)):
            raise OverflowError("the weights of the derivations add up without end")
        return 0

    cdef inline int base_of(self, int position) noexcept:
        cdef int advance = WINDOW - self.tables.longest
        return 0 if self.size <= WINDOW else position // advance * advance

    cdef int look_at(self, int position) except -1:
        """Makes the window hold every phrase that starts at `position`."""
        cdef int base = self.base_of(position), width = min(self.size - base, self.window)
        if self.joins is not None:  # Another chart of this input may have moved them.
            self.joins.look_at(base, width, self.longest)
        if base == self.base:
            return 0
        PyErr_CheckSignals()
        self.base, self.width = base, width
        if self.summing:
            read_words(self, <double*>self.pool)
        else:
            read_words(self, <float*>self.pool)
        with nogil:
            fill_window(self)
        return 0


include "inside.pxi"
include "automaton.pxi"
include "trace.pxi"
include "outside.pxi"
