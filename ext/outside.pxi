# The outside pass gives expected counts. The outside value of a cell is how fast the log of the total grows with
# its inside value, so their product is how often the cell is used. Each phrase is counted in the window that its
# move starts in.

cdef double RARE = 1e-5  # a join that is used less than this adds nothing to the counts of its weights


@cython.final
@cython.internal
cdef class Outside:
    cdef Chart chart
    cdef double* inside
    cdef double* outside
    cdef double least
    cdef array.array counts  # by production
    cdef double* used  # by channel and start, at the length in hand
    cdef bint* in_use  # by channel
    cdef double* steps  # by channel and token: how much more it covers this token than the one before
    cdef double* joined  # by cut and start, at the length in hand
    cdef double[::1] join_counts
    cdef bint counting_joins
    cdef dict names, stretches
    cdef bint* named  # by channel
    cdef uint64_t* wanted  # by channel and start, a bit for each length of phrase; NULL if all are wanted

    def __cinit__(self, Chart chart, dict names, double least, double[::1] join_counts, list among):
        cdef Tables tables = chart.tables
        self.counting_joins = join_counts is not None and chart.joins is not None
        if self.counting_joins and len(join_counts) != chart.joins.model.size:
            raise ValueError("the counts do not fit the weights of the joins")
        self.chart, self.names, self.least, self.join_counts, self.stretches = chart, names, least, join_counts, {}
        self.named = <bint*>chart.zeros(tables.channels * sizeof(bint))
        if among is None:
            for channel in range(tables.channels):
                self.named[channel] = channel in names
        else:
            self.want_only(among)
        self.inside = <double*>chart.pool
        self.counts = array.clone(DOUBLES, len(chart.costs), True)
        self.used = <double*>chart.zeros(tables.channels * chart.stride * sizeof(double))
        self.in_use = <bint*>chart.zeros(tables.channels * sizeof(bint))
        self.steps = <double*>allocate(<size_t>tables.channels * (chart.size + 1), sizeof(double))
        self.joined = <double*>chart.zeros(chart.longest * chart.stride * sizeof(double))

    def __dealloc__(self):
        PyMem_RawFree(self.steps)
        PyMem_RawFree(self.wanted)

    cdef int want_only(self, list stretches) except -1:
        cdef int channel, start, stop, size = self.chart.size
        channels = {name: number for number, name in self.names.items()}
        self.wanted = <uint64_t*>allocate(<size_t>self.chart.tables.channels * size, sizeof(uint64_t))
        for name, start, stop in stretches:
            channel = channels.get(name, NONE)
            if 0 <= channel < self.chart.tables.channels:
                self.named[channel] = True
                if 0 <= start < stop <= size and stop - start <= MAX_SPAN:
                    self.wanted[<size_t>channel * size + start] |= <uint64_t>1 << (stop - start - 1)
        return 0

    cdef inline bint wants(self, int channel, int start, int length) noexcept:
        if self.wanted == NULL:
            return self.named[channel]
        return self.wanted[<size_t>channel * self.chart.size + start] >> (length - 1) & 1

    cdef tuple run(self):
        cdef Chart chart = self.chart
        cdef Forward forward = Forward(chart)
        cdef int position, length, at
        for position in range(chart.size + 1):
            forward.advance(position)
            if position == chart.base:
                self.clear()
            self.count_moves(forward, position)
            if position == chart.size or chart.base_of(position + 1) != chart.base:
                for length in range(min(chart.longest, chart.width), 0, -1):
                    with nogil:
                        pass_down(self, length)
                    self.collect(length)
        chart.check(0)
        for at in range(len(self.counts)):
            if not isfinite(self.counts.data.as_doubles[at]):
                raise LookupError("a phrase weighs too little to count")
        covering = {at: self.covering(at) for at in range(chart.tables.channels) if chart.charges[at].by_token != NULL}
        return self.counts, covering, self.stretches

    cdef void clear(self) noexcept:
        cdef Chart chart = self.chart
        cdef int at, row, length
        self.outside = self.inside + chart.used
        for at in range(chart.woken):
            row = chart.awake[at]
            for length in range(max(chart.cells[row].shortest, 1), chart.cells[row].longest + 1):
                empty(chart, self.outside, row, length)

    cdef int count_moves(self, Forward forward, int position) except -1:
        """Counts the moves from a position, and gives the phrases that they read their outside values."""
        cdef Chart chart = self.chart
        cdef Production* move
        cdef double before, around, count
        cdef int at, length, exponent = chart.exponents[0] - forward.exponent
        for at in range(chart.tables.steps + chart.tables.skips):
            move, count = chart.moves + at, 0
            before = forward.at(position)[move.head] * step_value(chart, move, position) / chart.remaining[0]
            for length in range(shortest_step(move), longest_step(chart, move, position) + 1 if before else 0):
                around = before * onward(chart, self.inside, move, position + length, exponent)
                if not length:
                    count += around
                elif step_phrase(chart, self.inside, move, position, length):
                    count += around * phrase(chart, self.inside, move.left, position, length)
                    cell_of(chart, self.outside, move.left, length)[position - chart.base] += around
            self.counts.data.as_doubles[move.number] += count
            if move.channel != NONE and self.named[move.channel] and count > self.least:
                self.note(move.channel, position, chart.size, count)
        return 0

    cdef int note(self, int channel, int start, int stop, double count) except -1:
        """Adds to a stretch's count, of which two windows or two moves may each have a part."""
        stretch = self.names[channel], start, stop
        self.stretches[stretch] = <double>self.stretches.get(stretch, 0.0) + count
        return 0

    cdef inline void count(
        self, const Production* production, const double* around, const double* within, int starts
    ) noexcept nogil:
        cdef int channel = production.channel
        cdef double uses[ROW]
        cdef double totals[LANES]
        cdef Py_ssize_t block, lane, lanes = <Py_ssize_t>VECTOR_BYTES // sizeof(double)
        scale(<double*>uses, around, within, starts)
        set_all(<double*>totals, 0.0, lanes)
        for block in range(starts // lanes):
            for lane in range(lanes):
                totals[lane] += uses[block * lanes + lane]
        for lane in range(1, lanes):
            totals[0] += totals[lane]
        self.counts.data.as_doubles[production.number] += totals[0]
        if channel != NONE and (self.named[channel] or self.chart.charges[channel].given):
            self.in_use[channel] = True
            add_to(self.used + channel * self.chart.stride, <double*>uses, 1.0, starts)

    cdef inline bint around(self, const Production* production, int length, double* out, int starts) noexcept nogil:
        """Gives the outside values of a production's parts taken together, and says whether there are any."""
        if not holds(self.chart, production.head, length):
            return False
        cdef double* above = cell_of(self.chart, self.outside, production.head, length)
        cdef double* phrases = cell_of(self.chart, self.inside, production.head, length)
        cdef double* charge = charge_of(self.chart, self.inside, production, length)
        cdef double worth = production.value
        cdef int at
        for at in range(starts):  # Where there is no phrase, nothing below it is used.
            out[at] = above[at] * (worth if phrases[at] else 0)
        if charge != NULL:
            scale(out, out, charge, starts)
        return holds_any(out, starts)

    cdef inline void split(self, const Production* production, int length, int starts) noexcept nogil:
        """Passes a join's outside values down to its two parts."""
        cdef double around[ROW]
        cdef double within[ROW]
        cdef Splits splits = splits_of(self.chart, production, length)
        if splits.count <= 0 or not self.around(production, length, around, starts):
            return
        cdef size_t stride = self.chart.stride
        cdef double* joined = self.joined + splits.first * stride
        share_out(
            around, within, cell_of(self.chart, self.inside, production.left, splits.first),
            cell_of(self.chart, self.inside, production.right, length - splits.first) + splits.first,
            self.inside + splits.joins, joined if self.counting_joins and splits.join_stride else NULL,
            self.outside - self.inside, stride, splits.join_stride, splits.count, starts,
        )
        self.count(production, around, within, starts)

    cdef int collect(self, int length) except -1:
        """Takes the uses at this length into the results."""
        cdef Chart chart = self.chart
        cdef double* used
        cdef double* steps
        cdef int channel, at, cut, starts = chart.width - length + 1
        for channel in range(chart.tables.channels):
            if self.in_use[channel]:
                used = self.used + channel * chart.stride
                steps = self.steps + <size_t>channel * (chart.size + 1) + chart.base
                for at in range(starts):
                    if chart.charges[channel].given:
                        steps[at] += used[at]
                        steps[at + length] -= used[at]
                    if self.wants(channel, chart.base + at, length) and used[at] > self.least:
                        self.note(channel, chart.base + at, chart.base + at + length, used[at])
                set_all(used, 0.0, padded(used, starts))
                self.in_use[channel] = False
        for cut in range(1, length if self.counting_joins else 0):
            used = self.joined + cut * chart.stride
            for at in range(starts):
                if used[at] > RARE:
                    chart.joins.count(chart.base + at, cut, length, used[at], &self.join_counts[0])
            set_all(used, 0.0, chart.stride)
        return 0

    cdef array.array covering(self, int channel):
        cdef array.array found = array.clone(DOUBLES, self.chart.size, False)
        cdef double total = 0
        cdef int at
        for at in range(self.chart.size):
            total += self.steps[<size_t>channel * (self.chart.size + 1) + at]
            found.data.as_doubles[at] = max(total, 0)
        return found


cdef inline void share_out(
    const double* around, double* within, double* lefts, double* rights, const double* joins, double* joined,
    Py_ssize_t to_outside, Py_ssize_t stride, Py_ssize_t join_stride, int splits, Py_ssize_t count,
) noexcept nogil:
    """Mirrors `over_splits`, whose result it puts `within`. A cell's outside values lie `to_outside` further on."""
    cdef double above[LANES]
    cdef double total[LANES]
    cdef double both_parts[LANES]
    cdef double* left
    cdef double* right
    cdef const double* join
    cdef Py_ssize_t block, first, split, lane, lanes = <Py_ssize_t>VECTOR_BYTES // sizeof(double)
    for block in range(count // lanes):
        first = block * lanes
        left, right, join = lefts + first, rights + first, joins + first
        for lane in range(lanes):
            above[lane], total[lane] = around[first + lane], 0
        for split in range(splits if holds_any(around + first, lanes) else 0):
            add_products(total, left, right, join)
            add_products(left + to_outside, above, join, right)
            add_products(right + to_outside, above, join, left)
            if joined != NULL:
                scale(<double*>both_parts, left, right, lanes)
                add_products(joined + first + split * stride, above, join, both_parts)
            left, right, join = left + stride, right - stride + 1, join + join_stride
        for lane in range(lanes):
            within[first + lane] = total[lane]


cdef widest pass_down(Outside self, int length) noexcept nogil:
    """Completes the outside values of this length, counts its productions, and passes on to shorter ones."""
    cdef double around[ROW]
    cdef double* above
    cdef Production* production
    cdef int at, row, starts = padded(self.inside, self.chart.width - length + 1)
    repeat_all(self.chart, self.inside, length, self.outside)
    for at in range(self.chart.live_repeats):
        production = self.chart.live + self.chart.live_joins + at
        if holds(self.chart, production.left, length) and self.around(production, length, around, starts):
            self.count(production, around, cell_of(self.chart, self.inside, production.left, length), starts)
    price_untimed(self.chart, self.inside, length)
    for at in range(self.chart.live_joins):
        self.split(self.chart.live + at, length, starts)
    for at in range(self.chart.woken if length == 1 else 0):
        row = self.chart.awake[at]
        production = self.chart.tables.productions + self.chart.tables.first[row]
        if production.left == NONE and holds(self.chart, row, 1):
            above = cell_of(self.chart, self.outside, row, 1)
            self.count(production, above, cell_of(self.chart, self.inside, row, 1), starts)
