"""The kernel in ext/chart.pyx beside plain Python, on random tables, in both semirings."""

import pickle
from array import array
from collections import Counter
from math import inf, nan, prod, sqrt
from random import Random

import numpy as np
import pytest
from pytest import approx

from harmtrace._ext.chart import FREE, TIMED, UNTIMED, VARIABLES, Chart, Joins, JoinWeights, Tables
from tests.generic.reference import PlainChart, PlainJoins

ROWS, READERS, STATES, CHANNELS = 6, 2, 3, 4
PLAIN = (-1, FREE)
SEEDS = range(60)
WINDOWS = [256, 257, 504, 600]  # With a span of 4, each window starts 252 tokens after the last.


def random_tables(random, longest):
    """Repeats and skips may form cycles. Any token can be passed over, unless a charge forbids it."""

    def row():
        return random.randrange(ROWS)

    def place():
        return random.randrange(-1, CHANNELS), random.choice([FREE, TIMED, UNTIMED])

    spans = [1] * READERS + [random.randint(1, longest) for _ in range(ROWS - READERS - 1)] + [longest]
    entries = [(0, -1, -1, *PLAIN), (1, -1, -1, *place())]
    for head in range(READERS, ROWS):
        entries += [(head, random.randrange(head), -1, *place())]
        entries += [(head, row(), random.choice([-1, row(), row()]), *place()) for _ in range(3)]
    moves = []
    for head in range(STATES):
        moves += [(head, 0, head, *PLAIN), (head, random.choice([-1, -1, row()]), -1, *PLAIN)]
        moves += [
            (head, random.choice([-1, row(), row()]), random.randrange(STATES), -1, place()[1])
            for _ in range(3)
        ]
    moves += [(STATES - 1, -1, 0, CHANNELS, FREE), (STATES - 1, ROWS - 1, 0, CHANNELS - 1, FREE)]
    return spans, entries, STATES, moves


def random_joins(random, size):
    templates = [random.sample(list(VARIABLES), random.randint(1, 2)) for _ in range(6)]
    count = sum(prod(VARIABLES[name][0] for name in template) for template in templates)
    model = templates, array("i", [random.randint(-99, 99) for _ in range(count)]), 8
    tokens = [(random.randrange(3), random.randrange(8), random.randrange(32)) for _ in range(size)]
    pairs = [[(random.randrange(1, 16), random.randrange(16)) for _ in range(3)] for _ in range(3)]
    edges = [(time, random.randrange(8)) for time in sorted(random.sample(range(40 * size + 1), size + 1))]
    return Joins(JoinWeights(*model), tokens, pairs, edges), PlainJoins(*model, tokens, pairs, edges)


def charts(seed, size=None, per_bit=0, longest=6, dearer=0):
    """One random problem, in the kernel and in plain Python."""
    random = Random(seed)
    size = seed % 20 if size is None else size

    def by_token(*costs):
        return [random.choice(costs) for _ in range(size)]

    numbers = random_tables(random, longest)
    costs = array("d", [random.randint(6 * 16, 12 * 16) / 16 for _ in numbers[1] + numbers[3]])
    words = [
        [(reader, dearer + random.randint(-3, 9)) for reader in range(count)] for count in by_token(1, 2, 2)
    ]
    # The second is open only in runs, as a key is.
    runs = [inf if (at + seed) // 11 % 3 else 0.5 for at in range(size)]
    charges = {0: (by_token(0, 0, 0, 1, 7, inf), by_token(0, 0, 2, inf), None), 1: (runs, None, None)}
    charges[2] = random.choice([([], None, None), (None, by_token(0, 0, inf), by_token(0, 0, 3, inf))])
    brackets = [
        (at, at + random.randint(2, 7), random.choice([-4, 3, inf])) for at in range(size * (seed % 3))
    ]
    native, plain = random_joins(random, size) if random.random() < 0.6 else (None, None)
    tables = pickle.loads(pickle.dumps(Tables(*numbers))) if seed % 2 else Tables(*numbers)
    assert tables.described() == numbers
    return (
        Chart(tables, costs, words, charges, native, brackets, per_bit),
        PlainChart(numbers, costs, words, charges, plain, brackets, per_bit),
    )


def cheapest_agrees(chart, plain):
    assert chart.cost == plain.cheapest()
    if chart.cost < inf:
        assert plain.cost_of(chart.derive([])) == chart.cost
        decisions, detours = chart.detours([])
        for step, decision, extra in detours[:: len(detours) // 8 + 1]:
            assert plain.cost_of(chart.derive([*decisions[:step], decision])) == chart.cost + extra


def sums_agree(chart, plain):
    assert chart.cost == approx(plain.total())
    for state, found in enumerate(chart.arrivals(list(range(STATES)))):
        assert found == approx(plain.arrivals(state), abs=1e-7)
    if chart.cost == inf:
        return
    weights = np.zeros(len(plain.joins.weights) if plain.joins else 0)
    counts, stretches = np.zeros(len(plain.costs)), Counter()
    covering = {
        channel: np.zeros(len(plain.words)) for channel, each in plain.charges.items() if each[0] != []
    }
    joined = weights.copy()
    for edge, uses in plain.uses():
        counts[edge.number] += uses
        stretches[edge.channel, *edge.stretch] += uses * (edge.channel >= 0)
        if edge.channel in covering:
            covering[edge.channel][slice(*edge.stretch)] += uses
        if plain.joins and edge.join:
            weights[list(plain.joins.places(*edge.join))] += uses
    found_counts, found_covering, found = chart.expect(
        {each: each for each in range(CHANNELS + 1)}, 0, joined
    )
    assert np.allclose(found_counts, counts, atol=1e-9)
    assert found_covering.keys() == covering.keys()
    assert all(np.allclose(found_covering[channel], covering[channel], atol=1e-9) for channel in covering)
    some = [*list(found)[::3], (0, 0, len(plain.words) + 1), ("unknown", 0, 1)]
    asked = chart.expect({each: each for each in range(CHANNELS + 1)}, among=some)[2]
    assert [asked.get(stretch) for stretch in some] == [found.get(stretch) for stretch in some]
    stretches.subtract(found)
    assert max(map(abs, stretches.values())) < 1e-8
    assert np.allclose(joined, weights, atol=2e-5 * len(plain.words))  # The rarest joins are left out.
    assert np.allclose(chart.expect()[0], counts, atol=1e-9)
    assert plain.cost_of(chart.sample(Random(0).random)) < inf


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cheapest_derivation_and_its_detours_equal_the_reference(seed):
    cheapest_agrees(*charts(seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_total_and_the_expected_counts_equal_the_reference(seed):
    sums_agree(*charts(seed, per_bit=[1, 2, 2.5][seed % 3]))


@pytest.mark.parametrize("seed", range(20))
def test_costs_too_large_to_add_exactly_are_still_traced(seed):
    chart, plain = charts(seed, dearer=10**7)
    assert chart.cost == inf or plain.cost_of(chart.derive([])) == approx(plain.cheapest())


@pytest.mark.parametrize("size", WINDOWS)
def test_windows_leave_no_seam(size):
    cheapest_agrees(*charts(size, size, longest=4))
    sums_agree(*charts(size, size, per_bit=1, longest=4))


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5])
def test_derivations_are_drawn_by_their_weights(seed):
    (chart, plain), random, draws = charts(seed, 4, per_bit=3), Random(seed), 3000
    drawn = Counter(tuple(chart.sample(random.random)) for _ in range(draws))
    for events, count in drawn.most_common(3):
        expected = draws * 2 ** ((plain.total() - plain.cost_of(events)) / 3)
        assert abs(count - expected) < 4 * sqrt(expected) + 2


def chain(cost, size=1, span=1, per_bit=1):
    """One phrase of `size` tokens, in which each token has this cost."""
    entries = [(0, -1, -1, *PLAIN), (1, 0, -1, *PLAIN), (1, 0, 1, *PLAIN)]
    tables = Tables([1, span], entries, 1, [(0, 1, -1, *PLAIN)])
    return Chart(tables, array("d", [cost, 0, 0, 0]), [[(0, 0)]] * size, per_bit=per_bit)


@pytest.mark.parametrize("cost", [-7, 0, 23])
def test_the_longest_phrase_may_be_very_cheap_or_dear(cost):
    chart = chain(cost, 64, 64)
    assert chart.cost == approx(64 * cost)
    assert list(chart.expect()[0]) == approx([64, 1, 63, 1])


def test_a_phrase_that_is_too_dear_to_count_is_refused():
    with pytest.raises(LookupError):
        chain(24.5, 64, 64).expect()


@pytest.mark.parametrize("per_bit", [0, 1])
def test_a_cycle_that_gains_is_refused(per_bit):
    repeats = Tables(
        [1, 1], [(0, -1, -1, *PLAIN), (1, 0, -1, *PLAIN), (1, 1, -1, *PLAIN)], 1, [(0, 1, -1, *PLAIN)]
    )
    skips = Tables([1], [(0, -1, -1, *PLAIN)], 1, [(0, 0, -1, *PLAIN), (0, -1, 0, *PLAIN)])
    for tables, costs in (repeats, [0, 0, -1, 0]), (skips, [0, 0, -1]):
        with pytest.raises(OverflowError):
            Chart(tables, array("d", costs), [[(0, 0)]], per_bit=per_bit).cost  # noqa: B018


def test_bad_tables_are_refused():
    reader, end = (0, -1, -1, *PLAIN), (0, -1, -1, *PLAIN)
    for message, numbers in [
        ("span", ([65], [reader], 1, [end])),
        ("span", ([0], [reader], 1, [end])),
        ("entry", ([1], [(0, 7, -1, *PLAIN)], 1, [end])),
        ("entry", ([1], [(0, -1, 0, *PLAIN)], 1, [end])),
        ("move", ([1], [reader], 1, [(0, 0, 1, *PLAIN)])),
        ("state", ([1], [reader], 0, [])),
        ("sorted", ([1, 1], [(1, -1, -1, *PLAIN), reader], 1, [end])),
    ]:
        with pytest.raises(ValueError, match=message):
            Tables(*numbers)
    with pytest.raises(ValueError, match="do not fit"):
        JoinWeights([["cut"]], array("i", [0]), 0)
    with pytest.raises(ValueError, match="token"):
        Joins(JoinWeights([["cut"]], array("i", [0] * 8), 0), [(0, 8, 0)], [[(1, 0)]], [(0, 0), (1, 0)])


@pytest.mark.parametrize("per_bit", [0, 1])
@pytest.mark.parametrize(
    ("message", "given"),
    [
        ("word", {"words": [[(3, 0)]]}),
        ("charge", {"charges": {0: ([1, 1], None, None)}}),
        ("charge", {"charges": {1: ([1], None, None)}}),
        ("other tables", {"costs": array("d", [0])}),
        ("another input", {"joins": random_joins(Random(0), 2)[0]}),
        ("per_bit", {"per_bit": -1}),
        ("per_bit", {"per_bit": nan}),
        ("per_bit", {"per_bit": inf}),
        ("a cost", {"costs": array("d", [nan, 0, 0])}),
        ("a cost", {"words": [[(0, -inf)]]}),
        ("a cost", {"charges": {0: (None, [nan], None)}}),
        ("a cost", {"brackets": [(0, 1, nan)]}),
    ],
)
def test_bad_numbers_are_refused(per_bit, message, given):
    tables = Tables([1], [(0, -1, -1, 0, FREE)], 1, [(0, 0, 0, *PLAIN), (0, -1, -1, *PLAIN)])
    good = {"costs": array("d", [0, 0, 0]), "words": [[(0, 0)]], "per_bit": per_bit}
    assert Chart(tables, **good).cost == approx(0)
    with pytest.raises(ValueError, match=message):
        Chart(tables, **good | given).cost  # noqa: B018


def test_a_chart_answers_only_what_it_can():
    with pytest.raises(LookupError, match="no path"):
        chain(0, size=2, per_bit=0).derive([])
    with pytest.raises(LookupError, match="no path"):
        chain(0, size=2).expect()
    with pytest.raises(ValueError, match="forced"):
        chain(0, per_bit=0).derive([10**6])
    with pytest.raises(ValueError, match="that sums"):
        chain(0, per_bit=0).expect()
    with pytest.raises(ValueError, match="does not sum"):
        chain(0).derive([])
    with pytest.raises(ValueError, match="states"):
        chain(0).arrivals([1])
