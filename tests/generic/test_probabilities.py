"""Sums over trees, beside a list of all the trees."""

from collections import Counter
from itertools import product, takewhile
from math import inf, log2, sqrt
from random import Random

import numpy as np
import pytest
from pytest import approx

from harmtrace.generic import (
    FREQUENCIES,
    Forest,
    Grammar,
    GrammarError,
    JoinCosts,
    Node,
    Setting,
    Timing,
    locate,
    parse,
    posteriors,
    sample,
    surprise,
    tokens_of,
)
from harmtrace.generic.derive.fit import Tuning, fitted_rarities
from tests.generic.enumeration import TOKENS, Move, declared, random_grammar, trees_by_input
from tests.generic.robot import BEEP, ROBOT, Day, E, N, North, S, Step, Uphill, W, West

SEEDS = range(12)
LONGEST = 5
WHOLE = Setting(repairs=False)
UP, ACROSS = TOKENS[:2]


def examples(grammar, count=12):
    """Some inputs with their trees: those with the most, and others at random."""
    found = sorted(trees_by_input(grammar, LONGEST).items(), key=lambda each: -len(each[1]))
    return found[:3] + found[-1:] + Random(0).sample(found, min(count, len(found)))


def shares(trees, cost_of_rule, temperature):
    """The bits of all the trees together, and each tree with its share of their weight."""
    weights = [2 ** (-tree.cost(cost_of_rule) / 2 / temperature) for tree in trees]
    return -log2(sum(weights)), [
        (tree, each / sum(weights)) for tree, each in zip(trees, weights, strict=True)
    ]


def with_rarities(grammar, seed):
    random = Random(seed)
    return grammar.with_costs(
        {FREQUENCIES: {rule: rule.cost + random.uniform(-1, 3) for rule in grammar.rules}}
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_posteriors_and_bits_equal_enumeration(seed):
    grammar = random_grammar(seed)
    for tokens, trees in examples(grammar):
        bits, shared = shares(trees, grammar.cost, grammar.temperature)
        expected = Counter()
        for tree, share in shared:
            expected.update(dict.fromkeys(tree.stretches, share))
        assert Forest(grammar, tokens, setting=WHOLE).bits == approx(bits)
        assert posteriors(grammar, tokens) == approx(dict(expected))
    for tokens in product(TOKENS, repeat=3):
        assert (Forest(grammar, tokens, setting=WHOLE).bits < inf) == (
            tokens in trees_by_input(grammar, LONGEST)
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_vetoes_and_bans_take_out_just_their_trees(seed):
    grammar = random_grammar(seed)
    for (tokens, trees), rule in product(examples(grammar, 1), grammar.rules[2:]):
        if len(tokens) > 2:
            kept = [
                tree
                for tree in trees
                if not any(each is rule and (start == 0 or stop == 3) for each, start, stop in tree.stretches)
            ]
            forest = Forest(grammar, tokens, setting=WHOLE._replace(vetoes={rule: [0]}, bans={rule: [2]}))
            assert forest.bits == approx(shares(kept, grammar.cost, grammar.temperature)[0] if kept else inf)


@pytest.mark.parametrize("tokens", [[], [W], [N, BEEP, BEEP, S], [BEEP, W, N]])
def test_each_repaired_parse_counts_once(tokens):
    forest = Forest(grammar := ROBOT.revised(insertion=20, deletion=21), tokens)
    dearest = next(forest.derivations()).cost + 45
    found = [each.parse for each in takewhile(lambda each: each.cost < dearest, forest.derivations())]
    assert len(set(found)) == len(found)
    assert forest.bits == approx(-log2(sum(2 ** (-each.cost / 2) for each in found)), abs=1e-4)
    assert posteriors(grammar, tokens)[Day, 0, len(tokens)] == approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_a_forest_draws_its_trees_by_their_posteriors(seed):
    grammar, random, draws = random_grammar(seed), Random(seed), 1000
    tokens, _ = examples(grammar)[0]
    forest = Forest(grammar, tokens, setting=WHOLE)
    drawn = Counter(
        (place.rule.cls, place.start, place.stop)
        for _ in range(draws)
        for place in locate(forest.sample(random))
    )
    for stretch, chance in posteriors(grammar, tokens).items():
        assert abs(drawn[stretch] - draws * chance) < 4 * sqrt(draws * chance) + 2


@pytest.mark.parametrize("seed", SEEDS)
def test_surprises_add_up_to_the_chance_of_the_input(seed):
    grammar = with_rarities(plain := random_grammar(seed), seed)
    excess = [
        sum(surprise(grammar, tokens)) + log2(sum(tree.chance(grammar.rarity) for tree in trees))
        for tokens, trees in examples(plain)
    ]
    # Trees that would never end have no share. That is the same for every input, and the next test fixes it.
    assert excess == approx([excess[0]] * len(excess), abs=1e-7)
    assert excess[0] < 1e-7


@pytest.mark.parametrize("seed", SEEDS)
def test_the_chances_of_what_comes_next_add_up_to_one(seed):
    grammar, random, before = with_rarities(random_grammar(seed, span=64), seed), Random(seed), []
    for _ in range(7):
        so_far, longer = surprise(grammar, before), [surprise(grammar, [*before, token]) for token in TOKENS]
        assert all(bits[: len(before)] == approx(so_far[:-1], abs=1e-7) for bits in longer)
        chances = [2 ** -bits[-2] for bits in longer]
        assert sum(chances) + 2 ** -so_far[-1] == approx(1)
        before += random.choices(TOKENS, chances) if any(chances) else []


@pytest.mark.parametrize("seed", range(3))
def test_trees_are_sampled_by_the_chances_that_surprise_uses(seed):
    plain, random, draws = random_grammar(seed, span=64), Random(seed), 1000
    rare = {rule: 12 for rule in plain.rules if rule.__name__.startswith("Rule")}
    grammar = plain.with_costs({FREQUENCIES: rare | {plain.rules[3]: 3}})
    drawn = Counter(tuple(tokens_of(sample(grammar, random, max_leaves=200))) for _ in range(draws))
    for tokens, count in drawn.most_common(4):
        expected = draws * 2 ** -sum(surprise(grammar, tokens))
        assert abs(count - expected) < 4 * sqrt(expected)


def test_surprise_starts_again_after_an_impossible_token():
    root = declared("Row", Node, fields=[tuple[Move[North], ...]])
    grammar = Grammar(root, [root, Move])
    assert surprise(grammar, [UP, UP, ACROSS, UP]) == approx([0, 1, inf, 0, 1])
    assert surprise(grammar, []) == [inf]
    assert surprise(grammar, [UP] * 2000) == approx([0] + [1] * 2000)


def test_a_refined_token_is_as_surprising_as_the_one_that_it_refines():
    assert surprise(ROBOT, [Step(Uphill()), S]) == surprise(ROBOT, [N, S])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tuning_tries_other_costs_and_counts_the_rules(seed):
    grammar = random_grammar(seed)
    tuning = Tuning(grammar)
    tuning.set(costs := tuning.start + np.random.default_rng(seed).uniform(-1, 3, len(tuning.start)))
    for tokens, trees in examples(grammar, 4):
        bits, shared = shares(trees, dict(zip(grammar.rules, costs, strict=True)).get, grammar.temperature)
        uses = np.zeros(len(grammar.rules))
        for tree, share in shared:
            np.add.at(uses, [grammar.rules.index(rule) for rule, _, _ in tree.stretches], share)
        forest = Forest(grammar, tokens, setting=WHOLE, tuning=tuning)
        assert forest.bits == approx(bits)
        assert tuning.rules(forest.expectation()) == approx(uses)


def test_the_counts_of_joins_are_the_slope_of_the_bits():
    grammar = random_grammar(0).revised(joins=JoinCosts(usual=4))
    tokens, _ = examples(random_grammar(0))[0]
    setting = WHOLE._replace(timing=Timing(range(len(tokens) + 1), [7, 1, 2, 1, 3, 7][: len(tokens) + 1]))
    tuning, rules = Tuning(grammar), len(grammar.rules)
    counts = np.zeros(len(tuning.start) - rules)
    Forest(grammar, tokens, None, setting, tuning).expectation(join_counts=counts)
    assert counts.any()
    for place in np.flatnonzero(counts)[::20]:
        costs = []
        for step in -1 / 16, 1 / 16:
            tuning.set(tuning.start + step * (np.arange(len(tuning.start)) == rules + place))
            costs.append((forest := Forest(grammar, tokens, None, setting, tuning)).bits * forest.per_bit)
        assert (costs[1] - costs[0]) * 8 == approx(counts[place], abs=1e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_fitted_rarities_make_the_counted_trees_likeliest(seed):
    grammar, trust = random_grammar(seed), 2
    tuning, found = Tuning(grammar), examples(grammar)
    counts = sum(
        tuning.productions(Forest(grammar, tokens, setting=WHOLE).expectation()) for tokens, _ in found
    )
    shared = [each for _, trees in found for each in shares(trees, grammar.cost, grammar.temperature)[1]]

    def bits(rarities):
        """Of the trees, and of the rarities themselves under a gamma prior around the present ones."""
        gaps = [(rarities[rule] - grammar.rarity(rule)) / 2 for rule in grammar.rules]
        prior = trust * sum(gap + 2**-gap / np.log(2) for gap in gaps)
        return prior - sum(share * log2(tree.chance(rarities.get)) for tree, share in shared)

    fitted = fitted_rarities(grammar, counts, trust)
    for rule, step in product(grammar.rules, (-0.2, 0.2)):  # They are rounded to tenths.
        assert bits(fitted) < bits(fitted | {rule: fitted[rule] + step})


def spanned():
    phrase = declared("Phrase", Node, span=4)
    wide = declared("Wide", phrase, fields=[tuple[Move[North], ...]], span=64)
    narrow = declared("Narrow", phrase, fields=[tuple[Move[West], ...]])
    root = declared("Root", Node, fields=[tuple[phrase, ...]])
    return Grammar(root, [root, Move, wide, narrow]), wide, narrow


def test_a_wide_rule_covers_its_own_span_and_its_siblings_keep_theirs():
    grammar, wide, narrow = spanned()
    assert [len(parse(grammar, [UP] * size).tree.part0) for size in (64, 65)] == [1, 2]
    assert [len(parse(grammar, [ACROSS] * size).tree.part0) for size in (4, 5, 64)] == [1, 2, 16]
    widest = Counter()
    for rule, start, stop in (
        Forest(grammar, [UP] * 70 + [ACROSS] * 9, setting=WHOLE).expectation(0).stretches
    ):
        widest[rule] = max(widest[rule], stop - start)
    assert (widest[wide], widest[narrow]) == (64, 4)


def test_the_longest_phrase_is_summed_though_its_joins_cost_over_1000_bits():
    grammar, wide, _ = spanned()
    setting = Setting(Timing(range(65), [7] + [0] * 63 + [7]))
    assert posteriors(grammar.revised(joins=JoinCosts()), [UP] * 64, setting=setting)[wide, 0, 64] == approx(
        1
    )


def test_rules_that_repeat_too_cheaply_to_sum_are_named_as_the_cause():
    phrase = declared("Phrase", Node, span=2)
    rules = [
        declared(name, phrase, fields=[part])
        for name, part in (("A", phrase), ("B", phrase), ("C", Move[North]))
    ]
    with pytest.raises(GrammarError, match="raise their costs"):
        posteriors(Grammar(phrase, [Move, *rules]), [UP])


def test_one_forest_gives_its_cheapest_tree_and_its_sums_in_any_order():
    grammar, tokens = (
        ROBOT.revised(joins=JoinCosts(tuple((at, at % 50) for at in range(9000)))),
        [W, N, E, S] * 150,
    )
    setting = Setting(Timing(range(601), Random(0).choices(range(8), k=601)))
    fresh, used = (Forest(grammar, tokens, setting=setting) for _ in range(2))
    assert used.bits < next(used.derivations()).cost / used.per_bit + 1
    assert used.expectation().counts == fresh.expectation().counts
