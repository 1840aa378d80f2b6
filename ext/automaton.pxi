# The automaton strings phrases together. An input may be long, so these values are doubles in both semirings, and
# a sum is scaled at each position by a power of two.

cdef double FAINTEST = 2.0 ** -990


cdef inline value phrase(Chart chart, value* pool, int row, int start, int length) noexcept nogil:
    return cell_of(chart, pool, row, length)[start - chart.base] if holds(chart, row, length) else nothing(pool)


cdef inline value step_phrase(Chart chart, value* pool, const Production* move, int start, int length) noexcept nogil:
    """Gives the phrase that a move reads. One that weighs too little to divide by counts as none."""
    cdef value found = phrase(chart, pool, move.left, start, length)
    return 0 if value is double and found < FAINTEST else found


cdef inline int shortest_step(const Production* move) noexcept nogil:
    return move.left != NONE


cdef inline int longest_step(Chart chart, const Production* move, int position) noexcept nogil:
    return 0 if move.left == NONE else min(chart.cells[move.left].longest, chart.size - position)


cdef inline double step_value(Chart chart, const Production* move, int start) noexcept nogil:
    """Gives what a move is worth at a position, without its phrase."""
    cdef double cost = chart.costs[move.number]
    cdef bint seamed = move.left != NONE and move.timing == TIMED and chart.joins is not None
    return chart.worth(cost + chart.joins.seam(start) if seamed else cost)


cdef inline double onward(Chart chart, value* pool, const Production* move, int stop, int exponent) noexcept nogil:
    """Gives the value of the ways to the end after a move that stops here. A sum is in units of 2**exponent."""
    cdef double rest = free(pool) if stop == chart.size else nothing(pool)
    cdef int scale = 0
    if move.right != NONE:
        rest, scale = chart.remaining[<size_t>stop * chart.tables.states + move.right], chart.exponents[stop]
    if value is float:
        return rest
    else:
        return times_two_to(rest, scale - exponent)


cdef inline double times_two_to(double number, int exponent) noexcept nogil:
    return ldexp(number, min(exponent, 1000)) if number else 0


cdef inline double through(
    Chart chart, value* pool, const Production* move, double worth, int start, int length, int exponent
) noexcept nogil:
    """Gives the value of the ways to the end by a move that is worth so much, and reads so many tokens."""
    cdef double read = step_phrase(chart, pool, move, start, length) if length else free(pool)
    if read == nothing(pool):
        return read
    if value is float:
        return worth + read + onward(chart, pool, move, start + length, exponent)
    else:
        return worth * (read * onward(chart, pool, move, start + length, exponent))


cdef void settle(Chart chart, value* pool, int position) noexcept nogil:
    """Finds the value of the ways to the end from each state at `position`, given all later positions."""
    cdef double* here = chart.remaining + <size_t>position * chart.tables.states
    cdef Production* move
    cdef double worth, way
    cdef int at, length, exponent = chart.exponents[position + 1]
    set_all(here, <double>nothing(pool), chart.tables.states)
    for at in range(chart.tables.steps):
        move = chart.moves + at
        worth = step_value(chart, move, position)
        for length in range(shortest_step(move), longest_step(chart, move, position) + 1):
            way = through(chart, pool, move, worth, position, length, exponent)
            here[move.head] = here[move.head] + way if chart.summing else min(here[move.head], way)
    skip_all(chart, here, False)
    if chart.summing:
        chart.exponents[position] = exponent + normalise(here, chart.tables.states)


cdef void skip_all(Chart chart, double* values, bint forwards) noexcept nogil:
    """Passes values along the moves that read nothing, until none changes."""
    cdef Production* skips = chart.moves + chart.tables.steps
    cdef int turn, at, giver, taker, sweeps = 0
    cdef double way
    cdef bint changed = True
    set_all(chart.skipped, 0.0, chart.tables.skips)
    while changed and not chart.diverged:
        changed, sweeps = False, sweeps + 1
        chart.diverged = sweeps > MOST_SWEEPS
        for turn in range(chart.tables.skips):
            at = chart.tables.skips - 1 - turn if forwards else turn
            giver, taker = (skips[at].head, skips[at].right) if forwards else (skips[at].right, skips[at].head)
            if chart.summing:
                way, chart.skipped[at] = skips[at].value * (values[giver] - chart.skipped[at]), values[giver]
                changed |= way > NEGLIGIBLE * values[taker]
                values[taker] += way
            elif skips[at].value + values[giver] < values[taker]:
                values[taker], changed = skips[at].value + values[giver], True


cdef int normalise(double* values, Py_ssize_t count) noexcept nogil:
    """Divides weights by the power of two that brings the greatest near 1, and gives that power."""
    cdef double most = 0
    cdef int exponent = 0
    cdef Py_ssize_t at
    for at in range(count):
        most = max(most, values[at])
    if isfinite(most):
        frexp(most, &exponent)
    for at in range(count):
        values[at] = times_two_to(values[at], -exponent)
    return exponent


@cython.final
@cython.internal
cdef class Forward:
    """This holds the weights of the ways from the start to each state, at one position and at those that it reaches."""

    cdef Chart chart
    cdef double* values  # a ring of positions, each by state, in units of 2**exponent
    cdef int exponent, ring

    def __cinit__(self, Chart chart):
        self.chart, self.ring = chart, chart.longest + 1
        self.values = <double*>chart.zeros(self.ring * chart.tables.states * sizeof(double))
        self.values[0] = 1

    cdef inline double* at(self, int position) noexcept nogil:
        return self.values + position % self.ring * self.chart.tables.states

    cdef int advance(self, int position) except -1:
        """Completes the weights at the next position, passes them on, and says whether any way is left."""
        cdef Chart chart = self.chart
        cdef double* here = self.at(position)
        cdef Production* move
        cdef double worth, read
        cdef int at, length, states = chart.tables.states
        if position:
            set_all(self.at(position - 1), 0.0, states)
        chart.look_at(position)
        skip_all(chart, here, True)
        self.exponent += normalise(self.values, self.ring * states)
        for at in range(chart.tables.steps):
            move = chart.moves + at
            worth = here[move.head] * step_value(chart, move, position)
            chart.check(worth)
            for length in range(1, longest_step(chart, move, position) + 1 if worth and move.right != NONE else 0):
                read = step_phrase(chart, <double*>chart.pool, move, position, length)
                self.at(position + length)[move.right] += worth * read
        return holds_any(self.values, self.ring * states)
