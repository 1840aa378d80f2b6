"""The kernel in ext/chain.pyx, against plain statements of it."""

from array import array
from itertools import product
from math import exp, log, prod
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harmtrace._ext.chain import expect, likeliest, pooled, scores, surprises, totals


@given(st.integers(0, 10**6), st.integers(-100, 100), st.floats(0, 1))
def test_scores_equal_the_reference(seed, blend, share):
    random = Random(seed)
    weights = array("i", [random.randint(-300, 300) for _ in range(3 * 48)])
    hits = [
        (random.randrange(2), random.randrange(-1, 3), random.randrange(12), random.random())
        for _ in range(9)
    ]
    known, before = [hit for hit in hits if hit[1] >= 0], array("i", random.sample(range(-99, 99), 48))

    def score(position, ring, place):
        terms = [
            (48 * row + 12 * ring + (root - place) % 12, s) for at, row, root, s in known if at == position
        ]
        return sum(strength * (weights[at] + weights[at + 24] * blend / 100) for at, strength in terms)

    expected = [
        share * was + score(*state)
        for was, state in zip(before, product(range(2), range(2), range(12)), strict=True)
    ]
    found = scores(weights, blend, before, *map(list, zip(*hits, strict=True)), share)
    assert list(found) == pytest.approx(expected, abs=1.001)


@given(st.integers(0, 10**6), st.integers(0, 4))
def test_totals_and_the_likeliest_states_equal_the_reference(seed, size):
    random = Random(seed)
    rows = [[random.randint(-9, 9) for _ in range(24)] for _ in range(size)]
    flat = array("i", [value for row in rows for value in row])
    assert totals(flat) == [sum(row[state] for row in rows) for state in range(24)]
    assert likeliest(flat) == [row.index(min(row)) for row in rows]


@given(st.integers(0, 10**6), st.integers(0, 5))
def test_pooled_surprises_equal_the_reference(seed, size):
    random = Random(seed)
    rows = np.reshape([random.randint(0, 900) for _ in range(24 * size)], (size, 2, 12))
    groups, turns = ([random.randrange(limit) for _ in range(size)] for limit in (size, 12))
    expected = []
    for group, turn in zip(groups, turns, strict=True):
        members = [np.roll(rows[at], -turns[at], 1) for at in range(size) if groups[at] == group]
        total = sum(members) - sum(members).min() + sum(each.min() for each in members)
        expected += np.roll(total // len(members), turn, 1).ravel().tolist()
    assert list(pooled(array("i", rows.ravel().tolist()), groups, turns)) == expected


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


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.lists(st.integers(1, 3), min_size=1, max_size=2))
def test_expected_counts_equal_a_sum_over_all_paths(seed, sizes):
    random, stops = np.random.default_rng(seed), np.cumsum(sizes, dtype=np.intc)
    given = random.random((stops[-1], 24)), random.random((len(sizes), 48)), random.random(stops[-1])
    (odds, moves, changes), counts = given, [np.zeros_like(each) for each in given]
    expected = []
    for chain, places in enumerate(map(range, stops - sizes, stops)):
        paths = []
        for path in product(range(24), repeat=len(places)):
            steps = [(at, a, b) for at, a, b in zip(places[1:], path, path[1:], strict=False) if a != b]
            used = [(0, place) for place in zip(places, path, strict=True)]
            used += [(1, (chain, a // 12 * 24 + b // 12 * 12 + (b - a) % 12)) for _, a, b in steps]
            used += [(2, at) for at, _, _ in steps]
            paths.append((prod(given[kind][at] for kind, at in used), used))
        expected.append(log(total := sum(weight for weight, _ in paths)))
        for weight, used in paths:
            for kind, at in used:
                counts[kind][at] += weight / total
    assert list(expect(odds, moves, changes, stops)) == pytest.approx(expected)
    assert all(map(np.allclose, given, counts))


def test_numbers_out_of_range_are_refused():
    with pytest.raises(ValueError, match="hit"):
        scores(array("i", [0] * 48), 0, array("i", [0] * 24), [0], [1], [0], [1.0])
    with pytest.raises(ValueError, match="group"):
        pooled(array("i", [0] * 24), [1], [0])
    with pytest.raises(ValueError, match="sizes"):
        surprises(array("i", [0] * 24), [0] * 48, [0, 0])
    with pytest.raises(ValueError, match="sizes"):
        expect(np.ones((1, 24)), np.ones((1, 48)), np.ones(1), np.array([2], np.intc))
