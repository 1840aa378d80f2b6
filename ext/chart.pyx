# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""A weighted chart of bounded phrases, under an automaton that strings them together.

Rows are the symbols of a context-free grammar, and states those of the automaton. A production is
(head, left, right, cost, channel, timing), where -1 is "none". For a row, it joins two rows, repeats one, or reads a token.
For a state, it reads the row `left` and goes on in the state `right`, or ends the input.

Costs may vary by place. A row's production adds what its channel charges for each token that it covers. With
`joins`, one whose timing is TIMED adds the cost of its join or, for a state, of a seam; UNTIMED adds that of a good join.

A cell holds the costs of one row at one length for every start, side by side, so the inner loops are plain
vector arithmetic. Only a window of the input is in the chart at a time, which bounds the memory.
"""

cimport cython
from cpython cimport array
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint32_t
from libc.string cimport memset

import array
from copyreg import __newobj__
from itertools import pairwise
from math import prod

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    #define WIDEST __attribute__((target_clones("avx2", "default"), flatten)) void
    #else
    #define WIDEST void
    #endif
    """
    # A function that returns this is compiled again for AVX2, with all that it calls, and the loader picks one.
    ctypedef void widest "WIDEST"

cdef enum:
    NONE = -1
    NEVER = 16000  # two of these and a join still add up within 16 bits
    LANES = 16
    WINDOW = 256  # the most tokens that are charted at once
    ROW = WINDOW + LANES
    MAX_SPAN = 64

cpdef enum:
    FREE, TIMED, UNTIMED

cdef int64_t UNREACHED = (<int64_t>1 << 31) - 1
COST_LIMIT = NEVER

ctypedef int16_t cost_t

cdef struct Production:
    int head, left, right, channel, timing
    int64_t cost

cdef struct Cells:
    cost_t* first  # by length from 1, and start
    int shortest, longest  # of those that hold anything; 0 if none does yet, NONE if none can in this window

cdef struct Goal:
    int symbol  # a row, a state after the rows, or ~production when leaving one
    int start, length


cdef void* allocate(size_t count, size_t size, bint zeroed=True) except NULL:
    cdef void* memory = PyMem_RawCalloc(count + 1, size) if zeroed else PyMem_RawMalloc((count + 1) * size)
    if memory == NULL:
        raise MemoryError
    return memory


include "joins.pxi"


@cython.final
cdef class Tables:
    cdef int rows, states, channels, longest, joins, repeats, steps, skips
    cdef const int* spans
    cdef int* first  # the productions of symbol s are first[s] up to first[s + 1]
    cdef Production* productions
    cdef Production* schedule  # the same, in the order of filling: joins, repeats, steps, skips
    cdef int* first_use  # the joins and repeats that need row r are uses[first_use[r]] up to uses[first_use[r + 1]]
    cdef int* uses
    cdef cost_t* spare  # the last chart's pool, since fresh pages take as long to touch as a chart to fill
    cdef size_t spare_size
    cdef tuple state  # owns the spans and the productions, packed so that unpickling is quick

    def __init__(self, list spans, list entries, int states, list moves):
        if not 1 <= min(spans) <= max(spans) <= MAX_SPAN:
            raise ValueError("a span is out of range")
        cdef int rows = len(spans)
        cdef int head, left, right, channel
        for head, left, right, cost, channel, _ in entries:
            if not (0 <= head < rows and NONE <= left < rows and NONE <= right < rows and cost >= 0 and channel >= NONE):
                raise ValueError("an entry is out of range")
        for head, left, right, cost, _, _ in moves:
            if not (0 <= head < states and NONE <= left < rows and NONE <= right < states and cost >= 0):
                raise ValueError("a move is out of range")

        numbered = entries + [(rows + move[0], *move[1:]) for move in moves]
        if any([later[0] < earlier[0] for earlier, later in pairwise(numbered)]):
            raise ValueError("productions must be sorted by head")

        usable = [entry for entry in entries if entry[1] != NONE and entry[3] < NEVER]
        joins = [entry for entry in usable if entry[2] != NONE]
        repeats = sources_first([entry for entry in usable if entry[2] == NONE], 1)
        steps = [move for move in moves if move[1] != NONE or move[2] == NONE]
        skips = sources_first([move for move in moves if move[1] == NONE and move[2] != NONE], 2)
        counts = states, len(joins), len(repeats), len(steps), len(skips)
        self.__setstate__((array.array("i", spans), packed(numbered), packed(joins + repeats + steps + skips), counts))

    def __reduce__(self):
        return __newobj__, (Tables,), self.state

    def __setstate__(self, tuple state):
        cdef array.array spans
        cdef bytes productions, schedule
        spans, productions, schedule, (self.states, self.joins, self.repeats, self.steps, self.skips) = state
        self.state, self.rows, self.longest, self.spans = state, len(spans), max(spans), spans.data.as_ints
        self.productions, self.schedule = <Production*><char*>productions, <Production*><char*>schedule
        self.first = <int*>allocate(self.rows + self.states + 1, sizeof(int))
        cdef int at, count = len(productions) // sizeof(Production)
        for at in range(count):
            self.first[self.productions[at].head + 1] += 1
            self.channels = max(self.channels, self.productions[at].channel + 1)
        for at in range(self.rows + self.states):
            self.first[at + 1] += self.first[at]
        self.find_uses()

    cdef int find_uses(self) except -1:
        cdef int at, row, side, count = self.joins + self.repeats
        self.first_use, self.uses = <int*>allocate(self.rows + 2, sizeof(int)), <int*>allocate(2 * count, sizeof(int))
        for at in range(count):
            for side in range(1 + (at < self.joins)):
                self.first_use[2 + (self.schedule[at].right if side else self.schedule[at].left)] += 1
        for row in range(self.rows):
            self.first_use[row + 2] += self.first_use[row + 1]
        for at in range(count):
            for side in range(1 + (at < self.joins)):
                row = self.schedule[at].right if side else self.schedule[at].left
                self.uses[self.first_use[row + 1]] = at
                self.first_use[row + 1] += 1
        return 0

    def __dealloc__(self):
        PyMem_RawFree(self.first)
        PyMem_RawFree(self.first_use)
        PyMem_RawFree(self.uses)
        PyMem_RawFree(self.spare)


cdef bytes packed(list productions):
    cdef bytearray memory = bytearray(len(productions) * sizeof(Production))
    cdef Production* out = <Production*><char*>memory
    cdef Py_ssize_t at
    for at in range(len(productions)):
        out[at].head, out[at].left, out[at].right, out[at].cost, out[at].channel, out[at].timing = productions[at]
    return bytes(memory)


cdef list sources_first(list edges, int source):
    """The cheapest edge between each two symbols in each channel, ordered so that one sweep settles all but the cycles."""
    into = {}
    for edge in sorted(edges, key=lambda edge: edge[3]):
        if edge[0] != edge[source]:
            into.setdefault(edge[0], {}).setdefault((edge[source], edge[4]), edge)
    ordered, seen, stack = [], set(), [(head, False) for head in into]
    while stack:
        head, finished = stack.pop()
        if finished:
            ordered += into[head].values()
        elif head in into and head not in seen:
            seen.add(head)
            stack += [(head, True), *[(other, False) for other, _ in into[head]]]
    return ordered


cdef inline cost_t least(cost_t a, cost_t b) noexcept nogil:
    return a if a < b else b


cdef bint lower(cost_t* target, const cost_t* source, cost_t cost, int width) noexcept nogil:
    """Take source + cost wherever it is cheaper, and say whether it was anywhere."""
    cdef cost_t offer[LANES]
    cdef cost_t changed[LANES]
    cdef cost_t any = 0
    cdef Py_ssize_t _, lane
    for lane in range(LANES):
        changed[lane] = 0
    for _ in range((width + LANES - 1) // LANES):
        for lane in range(LANES):
            offer[lane] = least(<cost_t>(source[lane] + cost), target[lane])
            changed[lane] |= offer[lane] ^ target[lane]
        for lane in range(LANES):
            target[lane] = offer[lane]
        source += LANES
        target += LANES
    for lane in range(LANES):
        any |= changed[lane]
    return any != 0


cdef inline void cheapest_splits(
    cost_t* out, const cost_t* lefts, const cost_t* rights, const cost_t* extras, Py_ssize_t stride, bint timed, int splits, int width
) noexcept nogil:
    """With each split the left part is one longer, and the right one shorter and later."""
    cdef cost_t best[LANES]
    cdef const cost_t* left
    cdef const cost_t* right
    cdef const cost_t* extra
    cdef Py_ssize_t block, _, lane
    for block in range((width + LANES - 1) // LANES):
        left, right, extra = lefts + block * LANES, rights + block * LANES, extras + block * LANES
        for lane in range(LANES):
            best[lane] = NEVER
        for _ in range(splits):
            for lane in range(LANES):
                best[lane] = least(best[lane], <cost_t>(left[lane] + right[lane] + extra[lane]))
            left, right, extra = left + stride, right - stride + 1, extra + stride * timed
        for lane in range(LANES):
            out[block * LANES + lane] = best[lane]


@cython.final
@cython.no_gc_clear
cdef class Chart:
    """The cheapest way through `words` from state 0. A word lists the rows that can read it, with costs.

    `charges` has, for some channels, a cost for each token. An empty list closes the channel.
    `bans` has, for some of those, the tokens on which it may not end.
    """

    cdef Tables tables
    cdef Joins joins
    cdef list words
    cdef int size, window, base, width, stride, clock, woken, live_joins, live_repeats
    cdef size_t pool_size, used
    cdef cost_t* pool
    cdef cost_t* join_costs  # at the length in hand, by cut and start; cut 0 is all zeros
    cdef Cells* cells  # by row
    cdef int* awake  # the rows that may hold anything in this window
    cdef char* usable  # by join and repeat
    cdef int* changed  # by row, and
    cdef int* applied  # by repeat: the clock at that time
    cdef Production* live  # the joins and repeats that can apply in this window
    # By channel: NULL, or the running sums of its charges, as starts and then as stops. They may wrap round.
    cdef uint32_t** charged
    cdef uint32_t* sums  # first those of every closed channel
    cdef bint* closed  # by channel, in this window
    cdef int32_t* remaining  # by position and state: the cheapest way to the end
    cdef readonly int64_t cost

    def __cinit__(self, Tables tables not None, list words not None, dict charges=None, Joins joins=None, dict bans=None):
        self.tables, self.words, self.joins, self.size, self.base = tables, words, joins, len(words), NONE
        if joins is not None and joins.size != self.size:
            raise ValueError("the joins are those of another input")
        self.window = min(self.size, WINDOW)
        self.stride = (self.window + 2 * LANES - 1) // LANES * LANES
        self.pool_size = (<size_t>tables.rows * min(tables.longest, self.window) + 1) * self.stride
        if tables.spare_size >= self.pool_size:
            self.pool, self.pool_size, tables.spare, tables.spare_size = tables.spare, tables.spare_size, NULL, 0
        else:
            self.pool = <cost_t*>allocate(self.pool_size, sizeof(cost_t), False)
        self.join_costs = <cost_t*>allocate(tables.longest * self.stride, sizeof(cost_t))
        self.cells = <Cells*>allocate(tables.rows, sizeof(Cells), False)
        self.awake = <int*>allocate(tables.rows, sizeof(int), False)
        self.usable = <char*>allocate(tables.joins + tables.repeats, sizeof(char), False)
        self.changed = <int*>allocate(tables.rows, sizeof(int), False)
        self.applied = <int*>allocate(tables.repeats, sizeof(int), False)
        self.live = <Production*>allocate(tables.joins + tables.repeats, sizeof(Production), False)
        self.closed = <bint*>allocate(tables.channels, sizeof(bint))
        self.remaining = <int32_t*>allocate(<size_t>(self.size + 1) * tables.states, sizeof(int32_t), False)
        self.add_up(charges or {}, bans or {})
        cdef int position
        for position in range(self.size, -1, -1):
            self.look_at(position)
            self.settle(position)
        self.cost = self.remaining[0]
        if self.cost >= UNREACHED:
            raise LookupError("no path reads this input at a cost below 2**31")

    def __dealloc__(self):
        if self.pool != NULL and self.pool_size > self.tables.spare_size:
            self.pool, self.tables.spare, self.tables.spare_size = self.tables.spare, self.pool, self.pool_size
        PyMem_RawFree(self.pool)
        PyMem_RawFree(self.charged)
        PyMem_RawFree(self.sums)
        PyMem_RawFree(self.closed)
        PyMem_RawFree(self.join_costs)
        PyMem_RawFree(self.cells)
        PyMem_RawFree(self.awake)
        PyMem_RawFree(self.usable)
        PyMem_RawFree(self.changed)
        PyMem_RawFree(self.applied)
        PyMem_RawFree(self.live)
        PyMem_RawFree(self.remaining)

    def derive(self, list forced not None):
        """Make the forced decisions, then the cheapest. Gives p on entering production p, ~p on leaving."""
        events = []
        self.trace(forced, events, None, None)
        return events

    def detours(self, list forced not None):
        """That derivation's decisions, and (step, other decision, extra cost) for each free step."""
        decisions, detours = [], []
        self.trace(forced, [], decisions, detours)
        return decisions, detours

    # Filling

    cdef int add_up(self, dict charges, dict bans) except -1:
        cdef size_t each = 2 * self.size + 2 + LANES, count = 1
        cdef int position, channel, cost
        for costs in charges.values():
            count += len(costs) > 0
        self.charged = <uint32_t**>allocate(self.tables.channels, sizeof(uint32_t*))
        self.sums = <uint32_t*>allocate(count * each, sizeof(uint32_t))
        cdef uint32_t* sums = self.sums
        for position in range(self.size + 1):
            sums[position] = sums[self.size + 1 + position] = <uint32_t>position * NEVER
        for channel, costs in charges.items():
            if not 0 <= channel < self.tables.channels or len(costs) not in (0, self.size):
                raise ValueError("a charge is out of range")
            self.charged[channel] = self.sums
            if len(costs):
                sums = self.charged[channel] = sums + each
                for position, cost in enumerate(costs):
                    if cost < 0:
                        raise ValueError("a charge is out of range")
                    sums[position + 1] = sums[self.size + position + 2] = sums[position] + min(cost, NEVER)
                for position in bans.get(channel, ()):
                    if 0 <= position < self.size:
                        sums[self.size + position + 2] = sums[position + 1] + NEVER
        return 0

    cdef int look_at(self, int position) except -1:
        """Make the window hold every phrase that starts at `position`."""
        cdef int advance = WINDOW - self.tables.longest
        cdef int base = 0 if self.size <= WINDOW else position // advance * advance
        cdef int at, row, cost
        if base == self.base:
            return 0
        PyErr_CheckSignals()
        self.base, self.width, self.used, self.woken = base, min(self.size - base, self.window), 0, 0
        for row in range(self.tables.rows):
            self.cells[row].longest = NONE
        for at in range(self.width):
            for row, cost in self.words[base + at]:
                if not (0 <= row < self.tables.rows and 0 <= cost < NEVER):
                    raise ValueError("a word is out of range")
                self.wake(row)
                self.open(row, 1)[at] = least(self.open(row, 1)[at], cost)
        if self.joins is not None:
            self.joins.look_at(base, self.width, self.tables.longest)
        with nogil:
            fill(self)
        return 0

    cdef inline void wake(self, int row) noexcept nogil:
        if self.cells[row].longest == NONE:
            self.cells[row].shortest, self.cells[row].longest = 0, 0
            self.awake[self.woken], self.woken = row, self.woken + 1

    cdef inline bint is_live(self, Production* production) noexcept nogil:
        if self.cells[production.left].longest == NONE or (production.right != NONE and self.cells[production.right].longest == NONE):
            return False
        return production.channel == NONE or not self.closed[production.channel]

    cdef void find_live(self) noexcept nogil:
        """Most of a large grammar lies behind closed channels, and is passed over."""
        cdef int at, use, row, done = 0, count = 0, productions = self.tables.joins + self.tables.repeats
        cdef uint32_t* sums
        for at in range(self.tables.channels):
            sums = self.charged[at]
            self.closed[at] = sums != NULL and sums[self.base + self.width] - sums[self.base] == <uint32_t>NEVER * self.width
        memset(self.usable, 0, productions)
        while done < self.woken:
            row, done = self.awake[done], done + 1
            for use in range(self.tables.first_use[row], self.tables.first_use[row + 1]):
                at = self.tables.uses[use]
                if self.is_live(self.tables.schedule + at):
                    self.usable[at] = True
                    self.wake(self.tables.schedule[at].head)
        self.live_joins = 0
        for at in range(productions):
            if self.usable[at]:
                self.live[count], count = self.tables.schedule[at], count + 1
                self.live_joins += at < self.tables.joins
        self.live_repeats = count - self.live_joins

    cdef inline cost_t* cell(self, int row, int length) noexcept nogil:
        cdef Cells* own = self.cells + row
        return own.first + (length - 1) * self.stride if own.shortest <= length <= own.longest else NULL

    cdef inline cost_t* open(self, int row, int length) noexcept nogil:
        """A row's lengths are opened in order, and any that it skips are left empty."""
        cdef Cells* own = self.cells + row
        cdef cost_t* cell
        cdef Py_ssize_t lane, _
        if not own.longest:
            own.first, own.shortest, own.longest = self.pool + self.used, length, length - 1
            self.used += min(self.tables.spans[row], self.width) * self.stride
        while own.longest < length:
            cell, own.longest = own.first + own.longest * self.stride, own.longest + 1
            for _ in range((self.width - own.longest + 2 * LANES) // LANES):
                for lane in range(LANES):
                    cell[lane] = NEVER
                cell += LANES
        return own.first + (length - 1) * self.stride

    cdef inline int64_t charge(self, Production* production, int start, int length) noexcept nogil:
        cdef uint32_t* sums = NULL if production.channel == NONE else self.charged[production.channel]
        return 0 if sums == NULL else <uint32_t>(sums[self.size + 1 + start + length] - sums[start])

    cdef bint offer(self, Production* production, int length, cost_t* source, int64_t cost) noexcept nogil:
        """Lower the head's cell to source + cost, and say whether that changed it. No empty cell is opened."""
        cdef cost_t dearer[ROW]
        cdef Py_ssize_t at, starts = self.width - length + 1
        cdef cost_t cheapest = NEVER
        cdef uint32_t* sums = NULL if production.channel == NONE else self.charged[production.channel]
        cdef uint32_t* stops
        if sums != NULL:
            sums, stops = sums + self.base, sums + self.base + self.size + 1 + length
            for at in range(starts):
                dearer[at] = <cost_t>min(source[at] + <int32_t>(stops[at] - sums[at]), NEVER)
            for at in range(LANES):
                dearer[starts + at] = NEVER
            source = dearer
        if self.cells[production.head].longest < length:
            for at in range((starts + LANES - 1) // LANES * LANES):
                cheapest = least(cheapest, source[at])
            if cheapest + cost >= NEVER:
                return False
        return lower(self.open(production.head, length), source, <cost_t>min(cost, NEVER), starts)

    cdef void join(self, int length) noexcept nogil:
        cdef cost_t best[ROW]
        cdef Production* production
        cdef Cells* left
        cdef Cells* right
        cdef int at, first, last, starts = self.width - length + 1
        cdef bint timed
        for at in range(1, length if self.joins is not None else 0):
            self.joins.costs(self.join_costs + at * self.stride, self.base, starts, at, length)
        for at in range(self.live_joins):
            production = self.live + at
            left, right, timed = self.cells + production.left, self.cells + production.right, production.timing == TIMED
            first, last = max(length - right.longest, left.shortest, 1), min(left.longest, length - max(right.shortest, 1))
            if first <= last and length <= self.tables.spans[production.head]:
                cheapest_splits(
                    best, left.first + (first - 1) * self.stride, right.first + (length - first - 1) * self.stride + first,
                    self.join_costs + first * self.stride * timed, self.stride, timed, last - first + 1, starts,
                )
                self.offer(production, length, best, self.fixed(production))

    cdef inline int64_t fixed(self, Production* production) noexcept nogil:
        cdef bint untimed = production.timing == UNTIMED and production.right != NONE and self.joins is not None
        return production.cost + (self.joins.model.usual // 4 if untimed else 0)

    cdef void repeat(self, int length) noexcept nogil:
        cdef Production* repeats = self.live + self.live_joins
        cdef Production* production
        cdef int at, before = NONE
        self.clock = 1
        for at in range(self.live_repeats):
            self.applied[at], self.changed[repeats[at].left] = 0, self.cells[repeats[at].left].longest == length
        while before != self.clock:
            before = self.clock
            for at in range(self.live_repeats):
                production = repeats + at
                if self.changed[production.left] > self.applied[at] and length <= self.tables.spans[production.head]:
                    self.applied[at] = self.clock
                    if self.offer(production, length, self.cell(production.left, length), production.cost):
                        self.clock += 1
                        self.changed[production.head] = self.clock

    cdef void settle(self, int position) noexcept nogil:
        """Find the cheapest way to the end from each state at `position`, given all later positions."""
        cdef int states = self.tables.states
        cdef int32_t* here = self.remaining + <size_t>position * states
        cdef Production* steps = self.tables.schedule + self.tables.joins + self.tables.repeats
        cdef Production* move
        cdef int64_t best
        cdef int at, length
        cdef bint lowered = True
        for at in range(states):
            here[at] = UNREACHED
        for at in range(self.tables.steps):
            move, best = steps + at, here[steps[at].head]
            for length in range(self.shortest(move), self.longest(move, position) + 1):
                best = min(best, self.move_price(move, position, length))
            here[move.head] = best
        while lowered:
            lowered = False
            for at in range(self.tables.skips):
                move = steps + self.tables.steps + at
                if move.cost + here[move.right] < here[move.head]:
                    here[move.head] = move.cost + here[move.right]
                    lowered = True

    # Reading

    cdef inline int64_t phrase(self, int row, int start, int length) noexcept nogil:
        cdef cost_t* cell = self.cell(row, length)
        if cell == NULL or cell[start - self.base] == NEVER:
            return UNREACHED
        return cell[start - self.base]

    cdef inline int shortest(self, Production* move) noexcept nogil:
        return move.left != NONE

    cdef inline int longest(self, Production* move, int position) noexcept nogil:
        return 0 if move.left == NONE else min(self.cells[move.left].longest, self.size - position)

    cdef inline int64_t move_price(self, Production* move, int start, int length) noexcept nogil:
        cdef int64_t price = move.cost + (self.phrase(move.left, start, length) if length else 0)
        if length and move.timing == TIMED and self.joins is not None:
            price += self.joins.seam(start)
        if move.right == NONE:
            return price if start + length == self.size else UNREACHED
        return price + self.remaining[<size_t>(start + length) * self.tables.states + move.right]

    cdef inline int64_t price(self, Production* production, Goal goal, int length, int64_t most) noexcept nogil:
        """The goal's cheapest cost by this production, when its left part has this length. Exact up to `most`."""
        if goal.symbol >= self.tables.rows:
            return self.move_price(production, goal.start, length)
        if production.left == NONE:
            return self.phrase(goal.symbol, goal.start, 1)
        cdef cost_t join
        cdef int64_t charge = self.charge(production, goal.start, goal.length)
        cdef int64_t price = self.fixed(production) + charge + self.phrase(production.left, goal.start, length)
        if production.right != NONE:
            price += self.phrase(production.right, goal.start + length, goal.length - length)
            if production.timing == TIMED and self.joins is not None and price <= most:
                self.joins.costs(&join, goal.start, 1, length, goal.length)
                price += join
        return UNREACHED if charge >= NEVER else price

    cdef int cheapest(self, Goal goal, list every) except -1:
        """The goal's first cheapest decision. A list gets all its (decision, extra cost) pairs."""
        cdef Production* production
        cdef int at, length, shortest, longest, found = NONE
        cdef int64_t best, price
        cdef bint is_state = goal.symbol >= self.tables.rows
        if is_state:
            best = self.remaining[<size_t>goal.start * self.tables.states + goal.symbol - self.tables.rows]
        else:
            best = self.phrase(goal.symbol, goal.start, goal.length)
        for at in range(self.tables.first[goal.symbol], self.tables.first[goal.symbol + 1]):
            production = self.tables.productions + at
            if is_state:
                shortest, longest = self.shortest(production), self.longest(production, goal.start)
            elif production.right == NONE:
                shortest = longest = goal.length
            else:
                shortest = max(goal.length - self.cells[production.right].longest, 1)
                longest = min(self.cells[production.left].longest, goal.length - 1)
            for length in range(longest, shortest - 1, -1):
                price = self.price(production, goal, length, best if every is None else UNREACHED - 1)
                if price == best and found == NONE:
                    found = at * (MAX_SPAN + 1) + length
                    if every is None:
                        return found
                if every is not None and price < UNREACHED:
                    every.append((at * (MAX_SPAN + 1) + length, price - best))
        if found == NONE:
            raise LookupError("a goal has no derivation")
        return found

    cdef int trace(self, list forced, list events, list decisions, list detours) except -1:
        cdef array.array stack = array.array("i", [0] * 96)
        cdef Goal* pending = <Goal*>stack.data.as_voidptr
        cdef Production* production
        cdef Goal goal
        cdef int decision, at, left, depth = 1, step = 0, rows = self.tables.rows
        pending[0] = Goal(rows, 0, 0)
        while depth:
            depth -= 1
            goal = pending[depth]
            if goal.symbol < 0:
                events.append(goal.symbol)
                continue
            if goal.symbol >= rows:
                self.look_at(goal.start)
            options = [] if step < len(forced) or detours is not None else None
            decision = self.cheapest(goal, options)
            if step < len(forced):
                decision = forced[step]
                if decision not in dict(options):
                    raise ValueError("a forced decision is not open to its goal")
            elif detours is not None:
                detours += [(step, other, extra) for other, extra in options if other != decision]
            if decisions is not None:
                decisions.append(decision)
            step += 1

            at, left = decision // (MAX_SPAN + 1), decision % (MAX_SPAN + 1)
            production = self.tables.productions + at
            events.append(at)
            if 3 * (depth + 3) > len(stack):
                array.resize(stack, 2 * len(stack))
                pending = <Goal*>stack.data.as_voidptr
            if goal.symbol < rows:
                pending[depth], depth = Goal(~at, 0, 0), depth + 1
            if production.right != NONE:
                pending[depth] = Goal(production.right + (rows if goal.symbol >= rows else 0), goal.start + left, goal.length - left)
                depth += 1
            if production.left != NONE:
                pending[depth], depth = Goal(production.left, goal.start, left), depth + 1
        return 0


cdef widest fill(Chart chart) noexcept nogil:
    cdef int length
    chart.find_live()
    for length in range(1, min(chart.tables.longest, chart.width) + 1):
        chart.join(length)
        chart.repeat(length)
