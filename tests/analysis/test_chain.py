"""The kernel in ext/chain.pyx, against plain statements of it."""

from array import array
from itertools import product
from math import exp, log
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harmtrace._ext.chain import likeliest, scores, surprises, totals


@given(st.integers(0, 10**6), st.integers(-100, 100))
def test_scores_equal_the_reference(seed, blend):
    random = Random(seed)
    weights = array("i", [random.randint(-300, 300) for _ in range(3 * 48)])
    hits = [
        (random.randrange(2), random.randrange(-1, 3), random.randrange(12), random.random())
        for _ in range(9)
    ]
    known, before = [hit for hit in hits if hit[1] >= 0], array("i", random.sample(range(-99, 99), 48))

    def score(position, ring, place):
        own = [
            (48 * row + 12 * ring + (root - place) % 12, s) for at, row, root, s in known if at == position
        ]
        return sum(strength * (weights[at] + weights[at + 24] * blend / 100) for at, strength in own)

    expected = [
        own + score(*state) for own, state in zip(before, product(range(2), range(2), range(12)), strict=True)
    ]
    found = scores(weights, blend, before, *map(list, zip(*hits, strict=True)))
    assert list(found) == pytest.approx(expected, abs=1.001)


@given(st.integers(0, 10**6), st.integers(0, 4))
def test_totals_and_the_likeliest_states_equal_the_reference(seed, size):
    random = Random(seed)
    rows = [[random.randint(-9, 9) for _ in range(24)] for _ in range(size)]
    flat = array("i", [value for row in rows for value in row])
    assert totals(flat) == [sum(row[state] for row in rows) for state in range(24)]
    assert likeliest(flat) == [row.index(min(row)) for row in rows]


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(0, 3))
def test_surprises_equal_a_sum_over_all_paths(seed, size):
    random = Random(seed)
    scored = array("i", [random.randint(-400, 400) for _ in range(24 * size)])
    moves, changes = ([random.randint(-400, 0) for _ in range(count)] for count in (48, size))
    sums = [0.0] * len(scored)
    for path in product(range(24), repeat=size):
        steps = ((at, path[at - 1], path[at]) for at in range(1, size) if path[at - 1] != path[at])
        score = sum(changes[at] + moves[a // 12 * 24 + b // 12 * 12 + (b - a) % 12] for at, a, b in steps)
        odds = exp((score + sum(scored[24 * at + state] for at, state in enumerate(path))) / 100)
        for at, state in enumerate(path):
            sums[24 * at + state] += odds
    expected = [-100 * log(total / sum(sums[:24])) for total in sums]
    assert list(surprises(scored, moves, changes)) == pytest.approx(expected, abs=0.51)


def test_numbers_out_of_range_are_refused():
    with pytest.raises(ValueError, match="hit"):
        scores(array("i", [0] * 48), 0, array("i", [0] * 24), [0], [1], [0], [1.0])
    with pytest.raises(ValueError, match="sizes"):
        surprises(array("i", [0] * 24), [0] * 48, [0, 0])
