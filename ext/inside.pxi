# The inside pass fills a window of the chart, from the shortest phrases up.

cdef int read_words(Chart chart, value* pool) except -1:
    """Empties the window, and puts in the charges and the tokens."""
    cdef Tables tables = chart.tables
    cdef Production* reader
    cdef value* cell
    cdef value worth
    cdef int at, row, start, stop
    cdef double cost
    chart.used = chart.woken = 0
    chart.ones, chart.untimed = reserve(chart, 1), reserve(chart, 1)
    chart.bonuses = reserve(chart, chart.longest)
    set_all(pool, free(pool), chart.bonuses + (chart.longest * chart.stride if chart.brackets else 0))
    chart.timed = reserve(chart, cuts_below(chart.longest + 1))
    start, stop = bisect_left(chart.brackets, (chart.base,)), bisect_left(chart.brackets, (chart.base + chart.width,))
    for start, stop, cost in chart.brackets[start:stop]:
        checked(cost)
        if chart.base <= start < stop <= min(chart.base + chart.width, start + chart.longest):
            pool[chart.bonuses + (stop - start - 1) * chart.stride + start - chart.base] = <value>chart.worth(cost)
    for at in range(tables.channels):
        if chart.charges[at].given:
            spread_charge(chart, pool, chart.charges + at)
    for row in range(tables.rows):
        chart.cells[row].longest = NONE
    for at in range(chart.width):
        for row, cost in chart.words[chart.base + at]:
            if not (0 <= row < tables.rows and tables.first[row + 1] == tables.first[row] + 1):
                raise ValueError("a word is out of range")
            reader = tables.productions + tables.first[row]
            if reader.left != NONE:
                raise ValueError("a word is out of range")
            if not is_closed(chart, reader):
                cost = checked(cost) - chart.lift * chart.per_bit
                worth = both(<value>chart.worth(cost), <value>chart.worth(chart.costs[reader.number]))
                wake(chart, row)
                cell = opened(chart, pool, row, 1)
                cell[at] = either(cell[at], both(worth, charge_at(chart, pool, reader, at, 1)))
    return 0


cdef inline size_t reserve(Chart chart, int lengths) noexcept nogil:
    chart.used += <size_t>lengths * chart.stride
    return chart.used - <size_t>lengths * chart.stride


cdef void spread_charge(Chart chart, value* pool, Charge* charge) noexcept nogil:
    """Gives the channel a cell for each length, or closes it if it can cover no token in this window."""
    cdef value covered[WINDOW]
    cdef value* cell
    cdef int at, length
    charge.closed = True
    if charge.by_token == NULL:
        return
    cdef const double* covering = charge.by_token + chart.base
    cdef const double* closing = covering + chart.size
    cdef const double* opening = closing + chart.size
    for at in range(chart.width):
        covered[at] = <value>opening[at]
        charge.closed &= <value>covering[at] == nothing(pool)
    if charge.closed:
        return
    charge.first = reserve(chart, chart.longest)
    for length in range(1, min(chart.longest, chart.width) + 1):
        cell = pool + charge.first + (length - 1) * chart.stride
        for at in range(chart.width - length + 1):
            covered[at] = both(covered[at], <value>covering[at + length - 1])
            cell[at] = both(covered[at], <value>closing[at + length - 1])
        set_all(cell + chart.width - length + 1, nothing(pool), LANES)


cdef inline bint is_closed(Chart chart, const Production* production) noexcept nogil:
    return production.channel != NONE and chart.charges[production.channel].closed


cdef inline value* charge_of(Chart chart, value* pool, const Production* production, int length) noexcept nogil:
    """Gives what a production whose channel is open pays at each start, or NULL if it pays nothing."""
    if production.channel == NONE or not chart.charges[production.channel].given:
        return NULL
    return pool + chart.charges[production.channel].first + (length - 1) * chart.stride


cdef inline value charge_at(Chart chart, value* pool, const Production* production, int at, int length) noexcept nogil:
    if is_closed(chart, production):
        return nothing(pool)
    cdef value* charge = charge_of(chart, pool, production, length)
    return free(pool) if charge == NULL else charge[at]


cdef inline bint is_awake(Chart chart, int row) noexcept nogil:
    return row == NONE or chart.cells[row].longest != NONE


cdef inline void wake(Chart chart, int row) noexcept nogil:
    if not is_awake(chart, row):
        chart.cells[row].shortest, chart.cells[row].longest = 0, 0
        chart.awake[chart.woken], chart.woken = row, chart.woken + 1


cdef void find_live(Chart chart) noexcept nogil:
    """Lists the productions that can apply in this window. Most of a large grammar lies behind closed channels."""
    cdef int at, use, row, done = 0, count = 0, productions = chart.tables.joins + chart.tables.repeats
    cdef Production* each
    memset(chart.usable, 0, productions)
    while done < chart.woken:
        row, done = chart.awake[done], done + 1
        for use in range(chart.tables.first_use[row], chart.tables.first_use[row + 1]):
            each = chart.tables.schedule + chart.tables.uses[use]
            if is_awake(chart, each.left) and is_awake(chart, each.right) and not is_closed(chart, each):
                chart.usable[chart.tables.uses[use]] = True
                wake(chart, each.head)
    chart.live_joins = 0
    for at in range(productions):
        if chart.usable[at]:
            chart.live[count] = chart.tables.schedule[at]
            chart.live[count].value = chart.worth(chart.costs[chart.live[count].number])
            chart.live_joins += at < chart.tables.joins
            count += 1
    chart.live_repeats = count - chart.live_joins


cdef inline bint holds(Chart chart, int row, int length) noexcept nogil:
    return chart.cells[row].shortest <= length <= chart.cells[row].longest


cdef inline value* cell_of(Chart chart, value* pool, int row, int length) noexcept nogil:
    return pool + chart.cells[row].first + (length - 1) * chart.stride


cdef inline void empty(Chart chart, value* pool, int row, int length) noexcept nogil:
    """Empties a vector more than the cell holds, since a join reads its right part from a later start."""
    set_all(cell_of(chart, pool, row, length), nothing(pool), padded(pool, chart.width - length + 1) + LANES)


cdef inline value* opened(Chart chart, value* pool, int row, int length) noexcept nogil:
    """Gives a cell to write to. A row's lengths are opened in order, and any that it skips are left empty."""
    cdef Cells* cells = chart.cells + row
    if not cells.longest:
        cells.first = reserve(chart, min(chart.tables.spans[row], chart.longest))
        cells.shortest, cells.longest = length, length - 1
    while cells.longest < length:
        cells.longest += 1
        empty(chart, pool, row, cells.longest)
    return cell_of(chart, pool, row, length)


cdef inline bint offer(
    Chart chart, value* pool, const Production* production, int length, const value* source
) noexcept nogil:
    """Adds the production's way to its head's cell, and says whether that changed it. No empty cell is opened."""
    cdef value charged[ROW]
    cdef Py_ssize_t count = padded(pool, chart.width - length + 1)
    cdef value* charge = charge_of(chart, pool, production, length)
    if charge != NULL:
        scale(<value*>charged, source, charge, count)
        source = charged
    if chart.cells[production.head].longest < length and not holds_any(source, count):
        return False
    return add_to(opened(chart, pool, production.head, length), source, <value>production.value, count)


cdef inline int cuts_below(int length) noexcept nogil:
    """Counts the ways to cut a phrase in two, over all the shorter lengths."""
    return (length - 1) * (length - 2) // 2


cdef inline size_t timed_joins(Chart chart, int cut, int length) noexcept nogil:
    """Gives the place of their values in the pool. A sum keeps those of each length, for the outside pass."""
    return chart.timed + <size_t>((cuts_below(length) if chart.summing else 0) + cut - 1) * chart.stride


cdef inline value* bonuses_of(Chart chart, value* pool, int length) noexcept nogil:
    return pool + (chart.bonuses + (length - 1) * chart.stride if chart.brackets_given else chart.ones)


cdef void price_untimed(Chart chart, value* pool, int length) noexcept nogil:
    """Works out what an untimed join of this length is worth at each start."""
    cdef value* bonuses = bonuses_of(chart, pool, length)
    cdef value good = <value>chart.worth(chart.joins.model.usual // 4 if chart.joins is not None else 0)
    cdef int at
    for at in range(chart.width - length + 1):
        pool[chart.untimed + at] = both(good, bonuses[at])


cdef void price_timed(Chart chart, value* pool, int length) noexcept nogil:
    """Works out what a timed join of this length is worth at each cut and start."""
    cdef int32_t costs[WINDOW]
    cdef int cut, at, starts = chart.width - length + 1
    cdef value* bonuses = bonuses_of(chart, pool, length)
    cdef value* out
    for cut in range(1, length if chart.joins is not None else 0):
        chart.joins.costs(costs, chart.base, starts, cut, length)
        out = pool + timed_joins(chart, cut, length)
        for at in range(starts):
            out[at] = both(of_sixteenths(pool, &chart.powers, costs[at]), bonuses[at])
        set_all(out + starts, nothing(pool), LANES)


cdef struct Splits:
    int first, count  # the length of the left part in the first one
    size_t joins, join_stride  # where the values of the joins lie in the pool


cdef inline Splits splits_of(Chart chart, const Production* production, int length) noexcept nogil:
    cdef Cells* left = chart.cells + production.left
    cdef Cells* right = chart.cells + production.right
    cdef int first = max(length - right.longest, left.shortest, 1)
    cdef int count = min(left.longest, length - max(right.shortest, 1)) - first + 1
    if length > chart.tables.spans[production.head]:
        count = 0
    if production.timing == TIMED and chart.joins is not None:
        return Splits(first, count, timed_joins(chart, first, length), chart.stride)
    return Splits(first, count, chart.ones if production.timing == FREE else chart.untimed, 0)


cdef inline void join_all(Chart chart, value* pool, int length) noexcept nogil:
    cdef value total[ROW]
    cdef Production* production
    cdef Splits splits
    cdef int at
    price_untimed(chart, pool, length)
    price_timed(chart, pool, length)
    for at in range(chart.live_joins):
        production = chart.live + at
        splits = splits_of(chart, production, length)
        if splits.count > 0:
            over_splits(
                <value*>total, cell_of(chart, pool, production.left, splits.first),
                cell_of(chart, pool, production.right, length - splits.first) + splits.first, pool + splits.joins,
                chart.stride, splits.join_stride, splits.count, padded(pool, chart.width - length + 1),
            )
            offer(chart, pool, production, length, <value*>total)


cdef inline void repeat_all(Chart chart, value* pool, int length, value* outside) noexcept nogil:
    """Passes values up the repeats until none changes. Given `outside` values, it passes those down instead."""
    cdef value fresh[ROW]
    cdef Production* repeats = chart.live + chart.live_joins
    cdef Production* each
    cdef value* source
    cdef value* charge
    cdef Py_ssize_t lane, count = padded(pool, chart.width - length + 1)
    cdef int turn, at, giver, taker, sweeps = 0, clock = 1, before = NONE
    cdef bint changed, down = outside != NULL
    for at in range(chart.live_repeats):
        giver = repeats[at].head if down else repeats[at].left
        chart.applied[at], chart.changed[giver] = 0, holds(chart, giver, length)
    while before != clock and not chart.diverged:
        before, sweeps = clock, sweeps + 1
        chart.diverged = sweeps > MOST_SWEEPS
        for turn in range(chart.live_repeats):
            at = chart.live_repeats - 1 - turn if down else turn
            each = repeats + at
            giver, taker = (each.head, each.left) if down else (each.left, each.head)
            if chart.changed[giver] <= chart.applied[at] or length > chart.tables.spans[each.head]:
                continue
            if down and not holds(chart, taker, length):
                continue
            source = cell_of(chart, outside if down else pool, giver, length)
            if value is double and chart.sent != NULL:
                # Round a cycle, only what is new may be passed on again.
                for lane in range(count):
                    fresh[lane] = source[lane] - (chart.sent[at * chart.stride + lane] if chart.applied[at] else 0)
                    chart.sent[at * chart.stride + lane] = source[lane]
                source = fresh
            chart.applied[at] = clock
            if not down:
                changed = offer(chart, pool, each, length, source)
            else:
                charge = charge_of(chart, pool, each, length)
                if charge != NULL:
                    scale(<value*>fresh, source, charge, count)
                    source = fresh
                changed = add_to(cell_of(chart, outside, taker, length), source, <value>each.value, count)
            if changed:
                clock += 1
                chart.changed[taker] = clock
        if not chart.tables.cyclic:
            break


cdef inline void fill(Chart chart, value* pool) noexcept nogil:
    cdef int length
    find_live(chart)
    for length in range(1, min(chart.longest, chart.width) + 1):
        join_all(chart, pool, length)
        repeat_all(chart, pool, length, <value*>NULL)


cdef widest fill_window(Chart chart) noexcept nogil:
    if chart.summing:
        fill(chart, <double*>chart.pool)
    else:
        fill(chart, <float*>chart.pool)
