# Part of align.pyx: feeding sequences through the vector kernel.

cdef enum:
    IDLE = -1  # a lane without a target
    CACHE_LINE = 64
    # Lanes read from too many places for a processor to foresee, so it is told this far ahead.
    CODES_AHEAD = 24
    TARGETS_AHEAD = 8
    GRAINS = 32  # in a lane's work, of which it may idle for one
    # Queries that go through together share each look-up, so more are better until they outgrow the cache.
    BATCH_ROWS = 6144


@cython.final
cdef class _Block:
    """Scores all pairs in the narrowest lanes, and again in wider ones those that did not fit."""

    cdef Aligner aligner
    cdef _Side queries, targets
    cdef bint swapped
    cdef int64_t[:, ::1] scores

    def __cinit__(self, Aligner aligner, _Side queries, _Side targets, scores):
        self.aligner, self.scores = aligner, scores
        # An alignment is the same either way round, so few targets trade places with many queries.
        self.swapped = 2 * self.steps(targets, queries) < self.steps(queries, targets)
        self.queries, self.targets = (targets, queries) if self.swapped else (queries, targets)

    cdef double steps(self, _Side queries, _Side targets) noexcept:
        cdef double columns = max(targets.longest, targets.total // self.aligner.backend.narrow.lanes)
        return (queries.total + BLOCK_BYTES) * columns

    cdef run(self):
        # The longest come first, so that the lanes run dry together, and the empty ones last.
        # Those of about one length keep their order, in which memory is quicker to read.
        cdef int64_t grain = 1 + self.targets.total // (<int>GRAINS * self.aligner.backend.narrow.lanes)
        queue = np.argsort(np.subtract(self.targets.starts, self.targets.stops) // grain, kind="stable")
        cdef Py_ssize_t first = 0, stop
        cdef int64_t rows
        while first < self.queries.count:
            stop, rows = first, 0
            while stop < self.queries.count and rows < BATCH_ROWS:
                rows += self.queries.length(stop) + 1
                stop += 1
            self.score(first, stop, queue, False)
            first = stop

    cdef score(self, Py_ssize_t first, Py_ssize_t stop, queue, bint widened):
        cdef Backend backend = self.aligner.backend
        cdef Kernel kernel = backend.wide if widened or len(queue) <= backend.wide.lanes else backend.narrow
        cdef _Lanes lanes = _Lanes(self, first, stop, queue)
        lanes.run(kernel)
        self.aligner.raise_if_cancelled()
        cdef Py_ssize_t query, target
        for query in range(first, stop):
            if not lanes.any_full[query - first]:
                continue
            again = queue[np.flatnonzero(lanes.full[query - first])]
            if kernel.lane_bytes == 1:
                self.score(query, query + 1, again, True)
                continue
            for target in again:
                pair = self.queries.sequence(query), self.targets.sequence(target)
                rows, columns = pair[::-1] if self.swapped else pair
                self.record(query, target, self.aligner.fill(rows, columns, NULL).score)

    cdef inline void record(self, Py_ssize_t query, Py_ssize_t target, int64_t score) noexcept nogil:
        cdef Py_ssize_t at = self.queries.score_offset(query) + self.targets.score_offset(target)
        self.scores[0, at] = max(self.scores[0, at], score)


@cython.final
cdef class _Lanes:
    """Some consecutive queries against a queue of targets. A lane takes the next when its own has ended."""

    cdef _Block block
    cdef _Side queries, targets
    cdef Py_ssize_t first, taken
    cdef const Py_ssize_t[::1] queue
    cdef uint8_t[:, ::1] full  # by query and place in the queue: whether the lane lost count
    cdef uint8_t *any_full
    cdef Py_ssize_t *score_offsets  # by query
    cdef list memory

    cdef Kernel kernel
    cdef Strip strip
    cdef int least, greatest  # of a lane
    cdef const char *strip_scores[<int>STRIP_COLUMNS * <int>MAX_LANES]
    # Per lane: the place of its target in the queue, and the codes that it has yet to read.
    cdef Py_ssize_t place[MAX_LANES]
    cdef int64_t position[MAX_LANES]
    cdef int64_t stop[MAX_LANES]
    cdef int busy  # lanes
    cdef char *keep_all
    # The table's rows that the queries use, and its columns as they are met, cut down to those rows.
    cdef int32_t *used
    cdef const char **columns
    cdef const char *blank_column
    cdef char *last_column
    cdef Py_ssize_t column_bytes

    def __cinit__(self, _Block block, Py_ssize_t first, Py_ssize_t stop, queue):
        self.block, self.queries, self.targets = block, block.queries, block.targets
        self.first, self.queue, self.memory = first, queue, []
        self.strip.queries, self.strip.gap = stop - first, block.aligner.gap
        self.strip.scores = self.strip_scores
        self.full = np.zeros((stop - first, len(queue)), np.uint8)
        self.any_full = <uint8_t *>self.allocate(stop - first)
        self.score_offsets = <Py_ssize_t *>self.allocate((stop - first) * sizeof(Py_ssize_t))
        cdef Py_ssize_t query
        for query in range(first, stop):
            self.score_offsets[query - first] = self.queries.score_offset(query)

    cdef run(self, Kernel kernel):
        self.kernel = kernel
        self.greatest = INT8_MAX if kernel.lane_bytes == 1 else INT16_MAX
        self.least = -1 - self.greatest
        self.number_rows()

        cdef Py_ssize_t vector = kernel.lanes * kernel.lane_bytes, lane
        self.column_bytes = self.strip.profile_rows * kernel.lane_bytes
        self.column_bytes += -self.column_bytes % <int>BLOCK_BYTES
        self.columns = <const char **>self.allocate(self.targets.alphabet * sizeof(char *))
        self.blank_column = self.last_column = self.allocate(
            (1 + min(self.targets.alphabet, self.targets.total)) * self.column_bytes
        )
        self.strip.profile = self.allocate(self.column_bytes * STRIP_COLUMNS * kernel.lanes)
        self.strip.keep, self.keep_all = self.allocate(vector), self.allocate(vector)
        self.strip.edge = self.allocate(self.strip.starts[self.strip.queries] * vector)
        self.strip.best = self.allocate(self.strip.queries * vector)
        for lane in range(kernel.lanes):
            self.place[lane] = IDLE
            self.store(self.keep_all, lane, self.greatest)
        for lane in range(<int>STRIP_COLUMNS * kernel.lanes):
            self.strip_scores[lane] = self.blank_column

        with nogil:
            while not self.block.aligner.cancelled and self.load_strip():
                kernel.sweep(&self.strip)

    cdef char *allocate(self, Py_ssize_t size) except NULL:
        """Zeros that start on a cache line, and last as long as this object."""
        cdef bytearray spare = bytearray(size + CACHE_LINE)
        cdef char *start = spare
        self.memory.append(spare)
        return start + (-<uintptr_t>start) % CACHE_LINE

    cdef number_rows(self):
        cdef Py_ssize_t count = self.strip.queries, alphabet = self.queries.alphabet, query, at, code
        cdef int64_t *starts = <int64_t *>self.allocate((count + 1) * sizeof(int64_t))
        for query in range(count):
            starts[query + 1] = starts[query] + self.queries.length(self.first + query)
        cdef int32_t *rows = <int32_t *>self.allocate(starts[count] * sizeof(int32_t))
        cdef int32_t *numbers = <int32_t *>self.allocate(alphabet * sizeof(int32_t))  # from 1
        self.used = <int32_t *>self.allocate(alphabet * sizeof(int32_t))
        self.strip.starts, self.strip.rows = starts, rows
        for query in range(self.first, self.first + count):
            for at in range(self.queries.starts[query], self.queries.stops[query]):
                code = self.queries.codes[at]
                _check(code, alphabet)
                if not numbers[code]:
                    self.used[self.strip.profile_rows] = code
                    self.strip.profile_rows += 1
                    numbers[code] = self.strip.profile_rows
                rows[0] = numbers[code] - 1
                rows += 1

    cdef int load_strip(self) except -1 nogil:
        """Reads each lane's next columns, and returns how many lanes are busy."""
        cdef Py_ssize_t lanes = self.kernel.lanes, alphabet = self.targets.alphabet, lane, column
        cdef const char **columns = self.columns
        cdef const int32_t *codes = &self.targets.codes[0]
        cdef int64_t position, last = self.targets.codes.shape[0] - 1
        memcpy(self.strip.keep, self.keep_all, lanes * self.kernel.lane_bytes)
        for lane in range(lanes):
            position = self.position[lane]
            if position == self.stop[lane]:
                if self.place[lane] != IDLE:
                    self.finish_target(lane)
                if self.taken < self.queue.shape[0]:
                    self.start_target(lane)
                continue
            PREFETCH(codes + min(position + CODES_AHEAD, last))
            self.position[lane] = position + STRIP_COLUMNS
            for column in range(STRIP_COLUMNS):
                self.strip_scores[lane * STRIP_COLUMNS + column] = self.column(
                    codes[position + column], columns, alphabet
                )
        return self.busy

    cdef int start_target(self, Py_ssize_t lane) except -1 nogil:
        """Pads in front, where scoring 0 changes nothing, so that the target ends on a strip's edge."""
        cdef Py_ssize_t target = self.queue[self.taken], column
        if not self.targets.length(target):  # nor have the rest, so their scores stay 0
            self.taken = self.queue.shape[0]
            return 0
        cdef const int32_t *codes = &self.targets.codes[0]
        cdef int64_t start = self.targets.starts[target]
        cdef int64_t position = start - (-self.targets.length(target) % <int64_t>STRIP_COLUMNS)
        for column in range(STRIP_COLUMNS):
            self.strip_scores[lane * STRIP_COLUMNS + column] = (
                self.blank_column if position + column < start
                else self.column(codes[position + column], self.columns, self.targets.alphabet)
            )
        self.position[lane], self.stop[lane] = position + STRIP_COLUMNS, self.targets.stops[target]
        self.place[lane] = self.taken
        self.store(self.strip.keep, lane, self.least)
        self.taken += 1
        self.busy += 1
        if self.taken + TARGETS_AHEAD < self.queue.shape[0]:
            start = self.targets.starts[self.queue[self.taken + TARGETS_AHEAD]]
            PREFETCH(codes + start)
            PREFETCH(codes + min(start + CODES_AHEAD - STRIP_COLUMNS, self.targets.codes.shape[0]))
        return 0

    cdef void finish_target(self, Py_ssize_t lane) noexcept nogil:
        # All is read into locals first, as a store to the scores might change any member.
        cdef Py_ssize_t lanes = self.kernel.lanes, place = self.place[lane], query
        cdef Py_ssize_t lane_bytes = self.kernel.lane_bytes
        cdef const Py_ssize_t *offsets = self.score_offsets
        cdef const int64_t *starts = self.strip.starts
        cdef const char *best = self.strip.best
        cdef int64_t *scores = &self.block.scores[0, self.targets.score_offset(self.queue[place])]
        cdef bint last_cell = self.block.aligner.last_cell
        cdef int score, least = self.least, greatest = self.greatest
        self.place[lane] = IDLE
        self.busy -= 1
        for query in range(self.strip.queries):
            score = _load(best, query * lanes + lane, lane_bytes)
            if score == greatest:
                self.full[query, place] = self.any_full[query] = True
                continue
            if last_cell and starts[query + 1] > starts[query]:
                score = _load(self.strip.edge, (starts[query + 1] - 1) * lanes + lane, lane_bytes)
            scores[offsets[query]] = max(scores[offsets[query]], score - least)

    cdef inline const char *column(
        self, Py_ssize_t code, const char **columns, Py_ssize_t alphabet
    ) except NULL nogil:
        _check(code, alphabet)
        if not columns[code]:
            columns[code] = self.cut_column(code)
        return columns[code]

    cdef const char *cut_column(self, Py_ssize_t code) noexcept nogil:
        cdef const int8_t *scores = &self.block.aligner.table[0, code * self.targets.table_stride]
        cdef Py_ssize_t row
        self.last_column += self.column_bytes
        for row in range(self.strip.profile_rows):
            self.store(self.last_column, row, scores[self.used[row] * self.queries.table_stride])
        return self.last_column

    cdef inline void store(self, char *lanes, Py_ssize_t at, int value) noexcept nogil:
        if self.kernel.lane_bytes == 1:
            (<int8_t *>lanes)[at] = value
        else:
            (<int16_t *>lanes)[at] = value


cdef inline int _load(const char *lanes, Py_ssize_t at, Py_ssize_t lane_bytes) noexcept nogil:
    return (<const int8_t *>lanes)[at] if lane_bytes == 1 else (<const int16_t *>lanes)[at]
