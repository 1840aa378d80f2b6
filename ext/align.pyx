# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Local alignment of integer sequences under a score table and a linear gap.

Many sequences are given as (codes, starts, stops), or as (codes, bounds) if they lie end to end.
"""

cimport cython
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport INT8_MAX, INT16_MAX, int8_t, int16_t, int32_t, int64_t, uint8_t, uintptr_t
from libc.string cimport memcpy

import numpy as np


cdef extern from "align_backends.h" nogil:
    enum: STRIP_COLUMNS, BLOCK_BYTES, MAX_LANES, MAX_BACKENDS

    ctypedef struct Strip:
        const int32_t *rows
        const int64_t *starts
        ptrdiff_t queries
        int gap
        ptrdiff_t profile_rows
        const char **scores
        char *profile
        char *keep
        char *edge
        char *best

    ctypedef struct Kernel:
        int lanes, lane_bytes
        void (*sweep)(const Strip *) noexcept nogil

    ctypedef struct Backend:
        const char *name
        Kernel narrow, wide

    int find_backends(Backend *found)
    void PREFETCH(const void *address)


cdef enum Move:
    START, PAIR, SKIP_QUERY, SKIP_TARGET

cdef struct Cell:
    int64_t score, row, column

cdef Backend _found[MAX_BACKENDS]
BACKENDS = tuple([_found[i].name.decode() for i in range(find_backends(_found))])


cdef class Aligner:
    """Aligns queries, whose codes are the rows of `table`, with targets, whose codes are its columns."""

    cdef const int8_t[:, ::1] table
    cdef int gap
    cdef bint last_cell
    cdef Backend backend
    cdef volatile bint cancelled

    def __cinit__(self, table, int gap, bint last_cell, str backend):
        if not 0 <= gap <= INT8_MAX:
            raise ValueError(f"a gap costs from 0 to {INT8_MAX}, not {gap}")
        self.table = table
        self.gap = gap
        self.last_cell = last_cell
        cdef Py_ssize_t index = BACKENDS.index(backend)
        self.backend = _found[index]

    def cancel(self):
        """Makes the calls that are running in other threads, and all later ones, raise InterruptedError."""
        self.cancelled = True

    def scores(self, queries, targets, groups=None):
        """The exact score of every query against every target.

        With `groups`, a number for each query, there is a row for each group, which holds its best scores.
        """
        cdef _Side rows = _Side(queries, self.table.shape[0]), columns = _Side(targets, self.table.shape[1])
        cdef Py_ssize_t height = rows.count, at
        cdef const Py_ssize_t[::1] group_of = groups
        if groups is not None:
            if len(group_of) != rows.count:
                raise ValueError("each query needs a group")
            height = 0
            for at in range(rows.count):
                if not 0 <= group_of[at] < rows.count:
                    raise ValueError("groups are numbered from 0, and there are no more than queries")
                height = max(height, group_of[at] + 1)
        scores = np.zeros((height, columns.count), np.int64)
        if rows.total and columns.total:
            rows.table_stride, rows.score_stride = self.table.shape[1], columns.count
            if groups is not None:
                rows.groups = &group_of[0]
            _Block(self, rows, columns, scores).run()
        self.raise_if_cancelled()
        return scores

    def trace(self, const int32_t[::1] query, const int32_t[::1] target):
        """The score, and its path as (query position, target position), with None across from a gap."""
        cdef int32_t code
        for code in query:
            _check(code, self.table.shape[0])
        for code in target:
            _check(code, self.table.shape[1])
        cdef uint8_t[:, ::1] moves = np.full((len(query) + 1, len(target) + 1), START, np.uint8)
        cdef Cell end = self.fill(query, target, &moves[0, 0])
        self.raise_if_cancelled()

        cdef int64_t row = end.row, column = end.column
        path = []
        while (move := moves[row, column]) != START:
            row -= move != SKIP_TARGET
            column -= move != SKIP_QUERY
            path.append((None if move == SKIP_TARGET else row, None if move == SKIP_QUERY else column))
        path.reverse()
        return end.score, path

    cdef Cell fill(self, const int32_t[::1] query, const int32_t[::1] target, uint8_t *moves) except *:
        """Aligns one pair in 64 bits and returns the cell that counts. Records `moves` unless NULL."""
        cdef int64_t rows = len(query), columns = len(target), row, column, diagonal, paired, score
        cdef int64_t[::1] line = np.zeros(columns + 1, np.int64)
        cdef Cell best = Cell(0, 0, 0)
        with nogil:
            for row in range(1, rows + 1):
                if self.cancelled:
                    break
                diagonal = score = 0
                for column in range(1, columns + 1):
                    paired = diagonal + self.table[query[row - 1], target[column - 1]]
                    diagonal = line[column]
                    score = max(max(paired, 0), max(diagonal, score) - self.gap)
                    line[column] = score
                    if score > best.score:
                        best = Cell(score, row, column)
                    if moves and score:
                        moves[row * (columns + 1) + column] = (
                            PAIR if score == paired
                            else SKIP_QUERY if score == diagonal - self.gap
                            else SKIP_TARGET
                        )
        return Cell(line[columns], rows, columns) if self.last_cell else best

    cdef raise_if_cancelled(self):
        if self.cancelled:
            raise InterruptedError("the alignment was cancelled")


def sums(sequences, const int8_t[::1] values):
    """For each sequence, the total of its codes' values."""
    cdef _Side side = _Side(sequences, len(values))
    result = np.empty(side.count, np.int64)
    cdef int64_t[::1] totals = result
    cdef int64_t total, at
    cdef Py_ssize_t each, alphabet = side.alphabet
    cdef const int32_t[::1] codes = side.codes
    with nogil:
        for each in range(side.count):
            total = 0
            for at in range(side.starts[each], side.stops[each]):
                _check(codes[at], alphabet)
                total += values[codes[at]]
            totals[each] = total
    return result


cdef inline int _check(Py_ssize_t code, Py_ssize_t alphabet) except -1 nogil:
    """The loops trust their indices, so a caller's mistake has to stop here."""
    if <size_t>code >= <size_t>alphabet:
        raise ValueError("a code lies outside the score table")
    return 0


@cython.final
cdef class _Side:
    """The queries or the targets, and how they index the table and the scores."""

    cdef const int32_t[::1] codes
    cdef const int64_t[::1] starts, stops
    cdef Py_ssize_t count, alphabet, table_stride, score_stride
    cdef int64_t total, longest
    cdef const Py_ssize_t *groups

    def __cinit__(self, tuple sequences, Py_ssize_t alphabet):
        if len(sequences) == 2:
            codes, bounds = sequences
            if not len(bounds):
                raise ValueError("the bounds must say where the codes end")
            sequences = codes, bounds[:len(bounds) - 1], bounds[1:]
        self.codes, self.starts, self.stops = sequences
        self.count, self.alphabet = len(self.starts), alphabet
        self.table_stride = self.score_stride = 1
        if len(self.stops) != self.count:
            raise ValueError("each start in the codes needs a stop")
        cdef Py_ssize_t at
        for at in range(self.count):
            if not 0 <= self.starts[at] <= self.stops[at] <= self.codes.shape[0]:
                raise ValueError("starts must rise, and stay within the codes")
            self.total += self.length(at)
            self.longest = max(self.longest, self.length(at))

    cdef inline int64_t length(self, Py_ssize_t at) noexcept nogil:
        return self.stops[at] - self.starts[at]

    cdef inline Py_ssize_t score_offset(self, Py_ssize_t at) noexcept nogil:
        return (self.groups[at] if self.groups else at) * self.score_stride

    cdef sequence(self, Py_ssize_t at):
        return self.codes[self.starts[at]:self.stops[at]]


include "align_lanes.pxi"
