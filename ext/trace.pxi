# A trace reads one derivation from a filled chart: either the cheapest, or one that is drawn by its weight.
#
# A decision is a production and the length of its left part, as one number.

cdef struct Goal:
    int symbol  # a row, a state after the rows, or ~production when leaving one
    int start, length


cdef inline double value_of(Chart chart, value* pool, Goal goal) noexcept nogil:
    if goal.symbol >= chart.tables.rows:
        return chart.remaining[<size_t>goal.start * chart.tables.states + goal.symbol - chart.tables.rows]
    return phrase(chart, pool, goal.symbol, goal.start, goal.length)


cdef inline double price(Chart chart, value* pool, const Production* production, Goal goal, int cut) noexcept nogil:
    """Gives the value of the goal's ways by this production, when its left part has this length."""
    cdef double worth
    if goal.symbol >= chart.tables.rows:
        worth = step_value(chart, production, goal.start)
        return through(chart, pool, production, worth, goal.start, cut, chart.exponents[goal.start])
    if production.left == NONE:
        return value_of(chart, pool, goal)
    cdef int32_t sixteenths = 0
    cdef value join = free(pool)
    cdef int at = goal.start - chart.base
    cdef value total = phrase(chart, pool, production.left, goal.start, cut)
    if production.right != NONE:
        total = both(total, phrase(chart, pool, production.right, goal.start + cut, goal.length - cut))
    if total == nothing(pool):
        return total
    # The parts are added in the order of filling, so that even a sum that was rounded comes out the same.
    if production.right != NONE and production.timing != FREE:
        if chart.joins is not None and production.timing == TIMED:
            chart.joins.costs(&sixteenths, goal.start, 1, cut, goal.length)
            join = of_sixteenths(pool, &chart.powers, sixteenths)
        elif chart.joins is not None:
            join = <value>chart.worth(chart.joins.model.usual // 4)
        if chart.brackets_given:
            join = both(join, pool[chart.bonuses + (goal.length - 1) * chart.stride + at])
    total = both(both(total, join), charge_at(chart, pool, production, at, goal.length))
    return both(total, <value>chart.worth(chart.costs[production.number]))


cdef int decide(Chart chart, value* pool, Goal goal, list every, double draw) except -1:
    """Gives the goal's first cheapest decision or, in a sum, the one at which `draw` of its weight is passed.

    A list gets all the goal's decisions, each with its extra cost.
    """
    cdef Production* production
    cdef int at, cut, shortest, longest, found = NONE
    cdef double way, whole = value_of(chart, pool, goal), left = draw * whole
    for at in range(chart.tables.first[goal.symbol], chart.tables.first[goal.symbol + 1]):
        production = chart.tables.productions + at
        if goal.symbol >= chart.tables.rows:
            shortest, longest = shortest_step(production), longest_step(chart, production, goal.start)
        elif production.right == NONE:
            shortest = longest = goal.length
        else:
            shortest = max(goal.length - chart.cells[production.right].longest, 1)
            longest = min(chart.cells[production.left].longest, goal.length - 1)
        for cut in range(longest, shortest - 1, -1):
            way = price(chart, pool, production, goal, cut)
            if way == nothing(pool):
                continue
            left -= way
            if chart.summing or (way == whole and found == NONE):
                found = at * (MAX_SPAN + 1) + cut
                if left < 0 if chart.summing else every is None:
                    return found
            if every is not None:
                every.append((at * (MAX_SPAN + 1) + cut, way - whole))
    if found == NONE:
        raise LookupError("a goal has no derivation")
    return found


cdef list trace(Chart chart, value* pool, list forced, list decisions, list detours, random):
    cdef array.array stack = array.array("i", [0] * 96)
    cdef Goal* pending = <Goal*>stack.data.as_voidptr
    cdef Production* production
    cdef Goal goal
    cdef int decision, at, cut, right, depth = 1, step = 0, rows = chart.tables.rows
    cdef list options, events = []
    cdef double draw = 0
    pending[0] = Goal(rows, 0, 0)
    while depth:
        depth -= 1
        goal = pending[depth]
        if goal.symbol < 0:
            events.append(goal.symbol)
            continue
        if goal.symbol >= rows:
            chart.look_at(goal.start)
        options = [] if step < len(forced) or detours is not None else None
        if random is not None:
            draw = random()
        decision = decide(chart, pool, goal, options, draw)
        if step < len(forced):
            decision = forced[step]
            if decision not in dict(options):
                raise ValueError("a forced decision is not open to its goal")
        elif detours is not None:
            detours += [(step, other, extra) for other, extra in options if other != decision]
        if decisions is not None:
            decisions.append(decision)
        step += 1

        at, cut = decision // (MAX_SPAN + 1), decision % (MAX_SPAN + 1)
        production = chart.tables.productions + at
        events.append(at)
        if 3 * (depth + 3) > len(stack):
            array.resize(stack, 2 * len(stack))
            pending = <Goal*>stack.data.as_voidptr
        if goal.symbol < rows:
            pending[depth], depth = Goal(~at, 0, 0), depth + 1
        if production.right != NONE:
            right = production.right + (rows if goal.symbol >= rows else 0)
            pending[depth], depth = Goal(right, goal.start + cut, goal.length - cut), depth + 1
        if production.left != NONE:
            pending[depth], depth = Goal(production.left, goal.start, cut), depth + 1
    return events
