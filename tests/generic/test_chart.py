import pickle
from array import array
from math import inf, prod
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmtrace._ext.chart import (
    COST_LIMIT,
    FREE,
    TIMED,
    UNTIMED,
    VARIABLES,
    Chart,
    Joins,
    JoinWeights,
    Tables,
)
from tests.generic.reference import PlainJoins, chart_cost, place_cost

ROWS, READERS, STATES, CHANNELS = 6, 2, 3, 3
PLAIN = (-1, FREE)


def random_problem(random, size):
    def row():
        return random.randrange(ROWS)

    def place():
        return random.randrange(-1, CHANNELS), random.choice([FREE, TIMED, UNTIMED])

    spans = [1] * READERS + [random.randint(1, 6) for _ in range(ROWS - READERS)]
    entries = [(head, -1, -1, 0, CHANNELS, FREE) for head in range(READERS)]
    for head in range(READERS, ROWS):
        entries += [
            (head, row(), random.choice([-1, row()]), random.randint(1, 5), *place()) for _ in range(3)
        ]
    moves = []
    for head in range(STATES):
        moves += [(head, 0, head, 90, *PLAIN), (head, -1, -1, random.randint(0, 5), *PLAIN)]
        moves += [
            (head, random.choice([-1, row(), row()]), random.randrange(STATES), 1, *place()) for _ in range(3)
        ]
    words = [[(reader, random.randint(0, 9)) for reader in range(random.randint(1, 2))] for _ in range(size)]
    charges = {0: [random.choice([0, 0, 1, 7, COST_LIMIT]) for _ in words], random.randrange(1, CHANNELS): []}
    return (spans, entries, STATES, moves), words, charges


def random_joins(random, size):
    templates = [random.sample(list(VARIABLES), random.randint(1, 2)) for _ in range(6)]
    count = sum(prod(VARIABLES[name][0] for name in template) for template in templates)
    model = templates, array("i", [random.randint(-99, 99) for _ in range(count)]), 8
    tokens = [(random.randrange(3), random.randrange(8), random.randrange(32)) for _ in range(size)]
    pairs = [[(random.randrange(1, 16), random.randrange(16)) for _ in range(3)] for _ in range(3)]
    edges = [(time, random.randrange(8)) for time in sorted(random.sample(range(40 * size + 1), size + 1))]
    return Joins(JoinWeights(*model), tokens, pairs, edges), PlainJoins(*model, tokens, pairs, edges)


def cost_of_events(events, tables, words, charges, joins):
    _, entries, _, moves = tables
    position, total, open_entries = 0, 0, []
    for event in events:
        if event >= len(entries):
            _, left, _, cost, _, timing = moves[event - len(entries)]
            total += cost + (joins.seam(position) if joins and left >= 0 and timing == TIMED else 0)
        elif event >= 0:
            open_entries.append([position])
        else:
            head, left, _, cost, *_ = entry = entries[~event]
            start, *cuts = open_entries.pop()
            if left < 0:
                total, position = total + dict(words[position])[head], position + 1
            else:
                total += cost + place_cost(entry, start, cuts[0], position, charges, joins)
            if open_entries:
                open_entries[-1].append(position)
    assert position == len(words)
    return total


def agree(seed, size, timed):
    tables, words, charges = random_problem(random := Random(seed), size)
    native, plain = random_joins(random, size) if timed else (None, None)
    bans = {0: {at for at in range(size) if random.random() < 0.2}}
    chart = Chart(Tables(*tables), words, charges, native, bans)
    charges |= {(0, at): None for at in bans[0]}
    assert chart.cost == chart_cost(*tables, words, charges, plain) < inf
    assert cost_of_events(chart.derive([]), tables, words, charges, plain) == chart.cost
    decisions, detours = chart.detours([])
    for step, decision, extra in detours[:: len(detours) // 5 + 1]:
        events = chart.derive([*decisions[:step], decision])
        assert cost_of_events(events, tables, words, charges, plain) == chart.cost + extra


@given(st.integers(0, 10**6), st.integers(0, 30), st.booleans())
def test_the_kernel_equals_the_reference(seed, size, timed):
    agree(seed, size, timed)


@given(st.integers(0, 10**6))
def test_tables_survive_pickling(seed):
    numbers, words, charges = random_problem(Random(seed), 12)
    tables = Tables(*numbers)
    before, after = (Chart(each, words, charges) for each in (tables, pickle.loads(pickle.dumps(tables))))
    assert (before.cost, before.detours([])) == (after.cost, after.detours([]))


@pytest.mark.parametrize("size", [255, 256, 257, 500, 501, 760])
def test_windows_leave_no_seam(size):
    agree(size, size, timed=size % 2)


@given(st.integers(0, 10**6), st.integers(0, 3), st.integers(3, 9))
def test_fitting_sees_the_weights_that_the_chart_adds(seed, start, stop):
    native, plain = random_joins(Random(seed), 10)
    spans = [(i, i + length) for length in range(2, 10) for i in range(start, stop - length + 1)]
    expected = [place for i, j in spans for k in range(i + 1, j) for place in plain.places(i, k, j)]
    assert list(native.places(start, stop)) == expected


def test_numbers_out_of_range_are_refused():
    with pytest.raises(ValueError, match="entry"):
        Tables([1], [(0, 7, -1, 0, *PLAIN)], 1, [])
    with pytest.raises(ValueError, match="sorted"):
        Tables([1, 1], [(1, -1, -1, 0, *PLAIN), (0, -1, -1, 0, *PLAIN)], 1, [])
    tables = Tables([1], [(0, -1, -1, 0, *PLAIN)], 1, [(0, 0, 0, 0, *PLAIN), (0, -1, -1, 0, *PLAIN)])
    with pytest.raises(ValueError, match="word"):
        Chart(tables, [[(3, 0)]])
    with pytest.raises(ValueError, match="charge"):
        Chart(tables, [[(0, 0)]], {0: [1]})
    with pytest.raises(LookupError, match="no path"):
        Chart(tables, [[]])
    with pytest.raises(ValueError, match="forced"):
        Chart(tables, [[(0, 0)]]).derive([10**6])
    with pytest.raises(ValueError, match="another input"):
        Chart(tables, [[(0, 0)]], {}, random_joins(Random(0), 2)[0])
    with pytest.raises(ValueError, match="do not fit"):
        JoinWeights([["cut"]], array("i", [0]), 0)
    with pytest.raises(ValueError, match="token"):
        Joins(JoinWeights([["cut"]], array("i", [0] * 8), 0), [(0, 8, 0)], [[(1, 0)]], [(0, 0), (1, 0)])
