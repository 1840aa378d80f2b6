# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""A hidden chain whose states stand on two rings of twelve. Scores are hundredths of a nat.

State 12 * ring + place. Weights and moves depend only on how far round a ring two things are apart.
"""

from cpython cimport array
from libc.math cimport exp, log
from libc.string cimport memset

import array

cdef enum:
    SIZE = 12
    STATES = 24
    MOVES = 48
    UNIT = 100
    WORST = 5000
    MOST = 100_000_000

cdef array.array INTS = array.array("i"), DOUBLES = array.array("d")


def scores(
    const int[::1] weights not None, int blend, const int[::1] before not None,
    list positions not None, list rows not None, list anchors not None, list strengths not None, double kept=1,
):
    """For each position and state, `kept` times its score `before`, plus each hit's strength times its weight.

    The four lists have one entry for each hit, and one with a negative row is passed over. A row has a weight
    for each ring and each distance from the state up to the anchor, then as many more, of which `blend`
    hundredths are added.
    """
    if not len(positions) == len(rows) == len(anchors) == len(strengths):
        raise ValueError("the sizes do not agree")
    cdef array.array sums = array.clone(DOUBLES, before.shape[0] + 1, True)  # an empty one has no memory to clear
    cdef array.array result = array.clone(INTS, before.shape[0], False)
    cdef double* cell
    cdef const int* row
    cdef Py_ssize_t hit, position, number, anchor, ring, at
    cdef double strength, share = blend / 100.0
    for hit in range(len(rows)):
        position, number, anchor, strength = positions[hit], rows[hit], anchors[hit], strengths[hit]
        if not (0 <= position < before.shape[0] // STATES and number < weights.shape[0] // (2 * STATES) and 0 <= anchor < SIZE):
            raise ValueError("a hit is out of range")
        for ring in range(2 if number >= 0 else 0):
            row, cell = &weights[number * 2 * STATES + ring * SIZE], sums.data.as_doubles + position * STATES + ring * SIZE
            for at in range(anchor + 1):
                cell[at] += strength * (row[anchor - at] + row[STATES + anchor - at] * share)
            for at in range(anchor + 1, SIZE):
                cell[at] += strength * (row[SIZE + anchor - at] + row[STATES + SIZE + anchor - at] * share)
    for at in range(before.shape[0]):
        result.data.as_ints[at] = <int>max(min(kept * before[at] + sums.data.as_doubles[at], MOST), -MOST)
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


def pooled(const int[::1] surprises not None, list groups not None, list turns not None):
    """Gives each position the mean of its group's surprises, with the least of those as the mean of their least.

    A position's states are turned round their rings by `turns` against those of its group.
    """
    cdef Py_ssize_t positions = len(groups), p, state, group
    cdef int turn
    if len(surprises) != positions * STATES or len(turns) != positions:
        raise ValueError("the sizes do not agree")
    cdef array.array work = array.clone(DOUBLES, positions * (STATES + 2) + 1, True)
    cdef array.array result = array.clone(INTS, len(surprises), False)
    cdef double* sums  # by state, then the sum of the least, then the size
    cdef double least
    for p in range(positions):
        group, turn, least = groups[p], turns[p], surprises[p * STATES]
        if not (0 <= group < positions and 0 <= turn < SIZE):
            raise ValueError("a group is out of range")
        sums = work.data.as_doubles + group * (STATES + 2)
        for state in range(STATES):
            sums[state] += surprises[p * STATES + turned(state, turn)]
            least = min(least, surprises[p * STATES + state])
        sums[STATES] += least
        sums[STATES + 1] += 1
    for p in range(positions):
        group, turn = groups[p], turns[p]
        sums = work.data.as_doubles + group * (STATES + 2)
        least = sums[0]
        for state in range(STATES):
            least = min(least, sums[state])
        for state in range(STATES):
            result.data.as_ints[p * STATES + turned(state, turn)] = <int>((sums[state] - least + sums[STATES]) / sums[STATES + 1])
    return result


cdef inline Py_ssize_t turned(Py_ssize_t state, int turn) noexcept:
    return state // SIZE * SIZE + (state + turn) % SIZE


def surprises(const int[::1] scored not None, list moves not None, list changes not None):
    """For each position and state, minus the log of its chance given the whole chain.

    Changing state before position p scores changes[p], and moves[24 * old ring + 12 * new ring + distance].
    """
    cdef int positions = len(changes), p, a
    if len(scored) != positions * STATES or len(moves) != MOVES:
        raise ValueError("the sizes do not agree")
    cdef array.array work = array.clone(DOUBLES, 2 * len(scored) + 2 * positions + 1, False)
    cdef array.array result = array.clone(INTS, len(scored), False)
    cdef double* odds = work.data.as_doubles
    cdef double* by_position = odds + len(scored)
    cdef double[MOVES] by_move = [bounded(move) for move in moves]
    cdef double best
    for p in range(positions):
        best, by_position[p] = scored[p * STATES], bounded(changes[p])
        for a in range(STATES):
            best = max(best, scored[p * STATES + a])
        for a in range(STATES):
            odds[p * STATES + a] = bounded(scored[p * STATES + a] - best)
    forward_backward(odds, positions, by_move, by_position, by_position + positions, NULL)
    for a in range(len(scored)):
        result.data.as_ints[a] = <int>(0.5 - UNIT * log(odds[a])) if odds[a] > 2e-22 else WORST
    return result


def expect(double[:, ::1] odds not None, double[:, ::1] moves not None, double[::1] changes not None, const int[::1] stops not None):
    """Turns the odds of several chains into expected counts, in place, and gives the log of each chain's total.

    The chains lie end to end, up to their `stops`. `odds` has a row for each position, `moves` has one for each
    chain, and `changes` has a number for each position.
    """
    cdef int chain, start = 0
    if not (odds.shape[0] == len(changes) and odds.shape[1] == STATES and moves.shape[0] == len(stops) and moves.shape[1] == MOVES):
        raise ValueError("the sizes do not agree")
    cdef array.array work = array.clone(DOUBLES, len(changes) * (STATES + 1) + 1, False)
    cdef array.array totals = array.clone(DOUBLES, len(stops), False)
    for chain in range(len(stops)):
        if not start < stops[chain] <= len(changes):
            raise ValueError("the sizes do not agree")
        totals.data.as_doubles[chain] = forward_backward(
            &odds[start, 0], stops[chain] - start, &moves[chain, 0], &changes[start], work.data.as_doubles, &moves[chain, 0]
        )
        start = stops[chain]
    return totals


cdef double forward_backward(
    double* odds, int positions, const double* moves, double* changes, double* work, double* move_counts
) noexcept:
    """Turns `odds` into chances, and gives the log of the total. With `move_counts` it counts `changes` too."""
    cdef double step[STATES][STATES]
    cdef double back[STATES][STATES]
    cdef double pairs[STATES][STATES]
    cdef double moved[STATES]
    cdef double later[STATES]
    cdef double* sums = work
    cdef double* forward = work + positions
    cdef double total = 0, change, leaving
    cdef Py_ssize_t p, a, b
    for a in range(STATES):
        later[a] = 1
        for b in range(STATES):
            step[a][b] = back[b][a] = 0 if a == b else moves[move_of(a, b)]
            pairs[a][b] = 0
    for p in range(positions):
        if p:
            carry(moved, forward + (p - 1) * STATES, step[0])
        for b in range(STATES):
            forward[p * STATES + b] = odds[p * STATES + b] * (forward[(p - 1) * STATES + b] + changes[p] * moved[b] if p else 1)
        sums[p] = normalise(forward + p * STATES)
        total += log(sums[p])
    for p in range(positions - 1, -1, -1):
        for a in range(STATES):
            odds[p * STATES + a], later[a] = forward[p * STATES + a] * later[a], later[a] * odds[p * STATES + a] / sums[p]
        carry(moved, later, back[0])
        change, changes[p] = changes[p], 0
        for a in range(STATES if p and move_counts != NULL else 0):
            leaving = change * forward[(p - 1) * STATES + a]
            changes[p] += leaving * moved[a]
            for b in range(STATES):
                pairs[a][b] += leaving * later[b]
        for a in range(STATES):
            later[a] += change * moved[a]
    if move_counts != NULL:
        memset(move_counts, 0, MOVES * sizeof(double))
        for a in range(STATES):
            for b in range(STATES):
                move_counts[move_of(a, b)] += pairs[a][b] * step[a][b]
    return total


cdef inline Py_ssize_t move_of(Py_ssize_t old, Py_ssize_t new) noexcept:
    return old // SIZE * STATES + new // SIZE * SIZE + (new + STATES - old) % SIZE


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


cdef inline double normalise(double* values) noexcept:
    cdef double total = 0
    cdef int at
    for at in range(STATES):
        total += values[at]
    for at in range(STATES):
        values[at] /= total
    return total
