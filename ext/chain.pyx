# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""A hidden chain whose states stand on two rings of twelve. Scores are hundredths of a nat.

State 12 * ring + place. Weights and moves depend only on how far round a ring two things are apart.
"""

from cpython cimport array
from libc.math cimport exp, log

import array

cdef enum:
    SIZE = 12
    STATES = 24
    UNIT = 100
    WORST = 5000
    MOST = 100_000_000

cdef array.array INTS = array.array("i"), DOUBLES = array.array("d")


def scores(
    const int[::1] weights not None, int blend, const int[::1] before not None,
    list positions not None, list rows not None, list anchors not None, list strengths not None,
):
    """For each position and state, what it scored `before` plus the sum over its hits of strength times weight.

    The four lists have one entry for each hit, and one with a negative row is passed over. A row has a weight
    for each ring and each distance from the state up to the anchor, then as many more, of which `blend`
    hundredths are added.
    """
    if not len(positions) == len(rows) == len(anchors) == len(strengths):
        raise ValueError("the sizes do not agree")
    cdef array.array sums = array.clone(DOUBLES, before.shape[0] + 1, True)  # an empty one has no memory to clear
    cdef array.array result = array.clone(INTS, before.shape[0], False)
    cdef double* own
    cdef const int* row
    cdef Py_ssize_t hit, position, number, anchor, ring, at
    cdef double strength, share = blend / 100.0
    for hit in range(len(rows)):
        position, number, anchor, strength = positions[hit], rows[hit], anchors[hit], strengths[hit]
        if not (0 <= position < before.shape[0] // STATES and number < weights.shape[0] // (2 * STATES) and 0 <= anchor < SIZE):
            raise ValueError("a hit is out of range")
        for ring in range(2 if number >= 0 else 0):
            row, own = &weights[number * 2 * STATES + ring * SIZE], sums.data.as_doubles + position * STATES + ring * SIZE
            for at in range(anchor + 1):
                own[at] += strength * (row[anchor - at] + row[STATES + anchor - at] * share)
            for at in range(anchor + 1, SIZE):
                own[at] += strength * (row[SIZE + anchor - at] + row[STATES + SIZE + anchor - at] * share)
    for at in range(before.shape[0]):
        result.data.as_ints[at] = max(min(before[at], MOST), -MOST) + <int>max(min(sums.data.as_doubles[at], MOST), -MOST)
    return result


def totals(const int[::1] scored not None):
    """For each state, its sum over the positions."""
    cdef long long[STATES] sums
    cdef Py_ssize_t at
    for at in range(STATES):
        sums[at] = 0
    for at in range(scored.shape[0]):
        sums[at % STATES] += scored[at]
    return sums


def likeliest(const int[::1] surprises not None):
    """For each position, the first state with the least surprise."""
    cdef Py_ssize_t first, state, best
    found = []
    for first in range(0, surprises.shape[0] - STATES + 1, STATES):
        best = 0
        for state in range(STATES):
            if surprises[first + state] < surprises[first + best]:
                best = state
        found.append(best)
    return found


def surprises(const int[::1] scored not None, list moves not None, list changes not None):
    """For each position and state, minus the log of its chance given the whole chain.

    Changing state before position p scores changes[p], and moves[24 * old ring + 12 * new ring + distance].
    """
    cdef int positions = len(changes), p, a, b
    if len(scored) != positions * STATES or len(moves) != 2 * STATES:
        raise ValueError("the sizes do not agree")
    cdef double step[STATES][STATES]
    cdef double back[STATES][STATES]
    cdef double moved[STATES]
    cdef double later[STATES]
    cdef array.array work = array.clone(DOUBLES, 2 * len(scored), False)
    cdef array.array result = array.clone(INTS, len(scored), False)
    cdef double* own = work.data.as_doubles
    cdef double* forward = own + len(scored)
    cdef double total, change, best
    cdef double[48] odds = [bounded(move) for move in moves]
    for a in range(STATES):
        for b in range(STATES):
            step[a][b] = back[b][a] = 0 if a == b else odds[a // SIZE * STATES + b // SIZE * SIZE + (b + STATES - a) % SIZE]
    for p in range(positions):
        best, change = scored[p * STATES], bounded(changes[p])
        for a in range(STATES):
            best = max(best, scored[p * STATES + a])
        if p:
            carry(moved, forward + (p - 1) * STATES, step[0])
        for b in range(STATES):
            own[p * STATES + b] = bounded(scored[p * STATES + b] - best)
            forward[p * STATES + b] = own[p * STATES + b] * (forward[(p - 1) * STATES + b] + change * moved[b] if p else 1)
        normalise(forward + p * STATES)
    for a in range(STATES):
        later[a] = 1
    for p in range(positions - 1, -1, -1):
        for a in range(STATES):
            forward[p * STATES + a] *= later[a]
            later[a] *= own[p * STATES + a]
        normalise(forward + p * STATES)
        change = bounded(changes[p])
        carry(moved, later, back[0])
        for a in range(STATES):
            total = forward[p * STATES + a]
            result.data.as_ints[p * STATES + a] = <int>(0.5 - UNIT * log(total)) if total > 2e-22 else WORST
            later[a] += change * moved[a]
        normalise(later)
    return result


cdef inline void carry(double* out, const double* chances, const double* step) noexcept:
    cdef double sums[STATES]
    cdef Py_ssize_t a, b
    for b in range(STATES):
        sums[b] = 0
    for a in range(STATES):
        for b in range(STATES):
            sums[b] += chances[a] * step[a * STATES + b]
    for b in range(STATES):
        out[b] = sums[b]


cdef inline double bounded(double score) noexcept:
    """The odds for a score, kept where products of them neither vanish nor overflow."""
    return exp(max(min(score, WORST), -WORST) / UNIT)


cdef void normalise(double* values) noexcept:
    cdef double total = 0
    cdef int at
    for at in range(STATES):
        total += values[at]
    for at in range(STATES):
        values[at] /= total
