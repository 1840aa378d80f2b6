"""What is derived besides the parser: traversal, check, JSON, printer, comparator and sampler."""

import copy
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmtrace import generic
from harmtrace.generic import (
    GrammarError,
    TreeError,
    check,
    diff,
    from_data,
    leaves,
    similarity,
    to_data,
    walk,
)
from harmtrace.generic.strategies import trees
from tests.generic.robot import (
    BEEP,
    ROBOT,
    Alarm,
    Day,
    Detour,
    E,
    Errand,
    Fetch,
    N,
    S,
    Signal,
    Slide,
    Step,
    Uphill,
    W,
)

PLAIN = Day((Fetch(N, None, S), Fetch(W, BEEP, E)))
WINDING = Day((Fetch(Detour(W, N, E), None, S), Fetch(W, BEEP, E)))


class Then(Errand):
    signal: Signal
    rest: Errand


def test_traversal_goes_left_to_right():
    assert [type(node) for node in walk(PLAIN)] == [Day, Fetch, Step, Step, Fetch, Step, Signal, Step]
    assert leaves(WINDING) == [W, N, E, S, W, BEEP, E]


def test_nodes_match_by_position():
    match WINDING.errands[0]:
        case Fetch(Detour(out, _, _), None, _):
            assert out == W
        case _:
            pytest.fail("no match")


def test_a_deep_tree_overflows_nothing():
    errand = Fetch(N, None, S)
    for _ in range(3000):
        errand = Then(BEEP, errand)
    grammar, tree = ROBOT + Then, Day((errand,))
    assert (
        tree == copy.deepcopy(tree) == pickle.loads(pickle.dumps(tree)) == from_data(grammar, to_data(tree))
    )
    assert hash(tree) == hash(check(grammar, tree))
    assert repr(tree).count("Then") == generic.brackets(tree).count("Then") == 3000
    assert generic.pretty(tree).count("Then") == 3000
    assert diff(tree, tree) == []


def test_check_fills_in_the_types():
    assert generic.type_of(PLAIN.errands[1]) is None
    assert str(generic.type_of(check(ROBOT, PLAIN).errands[1])) == "Fetch[West]"


@pytest.mark.parametrize(
    ("errands", "message"),
    [
        ((Fetch(N, None, N),), "tree.errands[0].back: expected Route[South], found Step(North())"),
        ((Fetch(N, N, S),), "tree.errands[0].signal: expected Signal | None"),
        ((Fetch(Detour(W, Detour(W, Detour(W, N, E), E), E), None, S),), "may nest only 2 deep"),
        ((Alarm((BEEP,), None),), "tree.errands[0].pair: expected a tuple of 2"),
        ((Then(BEEP, Fetch(N, None, S)),), "Then is not a rule of this grammar"),
        ((), "tree.errands: expected a tuple of one or more Errand"),
    ],
)
def test_check_says_where_a_tree_is_wrong(errands, message):
    with pytest.raises(TreeError) as caught:
        check(ROBOT, Day(errands))
    assert message in str(caught.value)


@given(trees(ROBOT))
def test_json_and_pickle_round_trip(tree):
    assert from_data(ROBOT, json.loads(json.dumps(to_data(tree)))) == tree
    assert generic.pretty(pickle.loads(pickle.dumps(tree))) == generic.pretty(tree)


def test_json_keeps_a_refinement():
    tree = Day((Fetch(Step(Uphill()), None, S),))
    assert from_data(ROBOT, to_data(tree)) == tree != PLAIN


@pytest.mark.parametrize(
    ("old", "new"),
    [("Fetch", "Fling"), ("North", "Beep"), ('"back"', '"front"'), ("null", "7"), ("null", "{}")],
)
def test_bad_json_is_a_tree_error(old, new):
    with pytest.raises(TreeError):
        from_data(ROBOT, json.loads(json.dumps(to_data(PLAIN)).replace(old, new)))


def test_printing():
    tree = check(ROBOT, Day((Fetch(N, None, Slide(E)),)))
    assert generic.brackets(tree) == "[Day [Errand Step[North] [Route[South] Step[East]]]]"
    assert generic.pretty(tree).splitlines() == [
        "Day  Fetch",
        "├ Step[North]",
        "└ Route[South]  Slide  Step[East]",
    ]
    lines = [" ".join(line.split()) for line in generic.rules(ROBOT).splitlines()]
    assert "Errand → Route[H] (Signal | ε) Route[Left[Left[H]]] Fetch, cost 1" in lines
    assert "Route[South] → Step[East] | Step[West] Slide, cost 3" in lines
    assert "Round an obstacle." in lines


def test_diff_says_where_trees_part():
    [difference] = diff(PLAIN, WINDING)
    assert (difference.path, difference.left, difference.right) == (
        ("errands", 0, "there"),
        N,
        Detour(W, N, E),
    )
    [extra] = diff(PLAIN, Day((Alarm((BEEP, N), None), *PLAIN.errands)))
    assert str(extra) == "tree.errands[0]: None != Alarm((Signal(Beep()), Step(North())), None)"


def test_similarity_sees_through_a_wrapping_node():
    assert similarity(PLAIN, WINDING) == 2 * 8 / (8 + 11)
    assert similarity(PLAIN, Day(PLAIN.errands[::-1])) == 2 * 5 / (8 + 8)


@given(trees(ROBOT, max_leaves=12), trees(ROBOT, max_leaves=12))
def test_the_comparators_agree(a, b):
    assert 0 < similarity(a, b) == similarity(b, a) <= 1 == similarity(a, a)
    assert (a == b) == (diff(a, b) == [])


@given(st.integers(), st.integers(2, 40))
def test_a_sample_is_reproducible_and_parses(seed, most):
    tree = generic.sample(ROBOT, seed, max_leaves=most)
    assert tree == generic.sample(ROBOT, seed, max_leaves=most) == check(ROBOT, tree)
    assert len(leaves(tree)) <= most
    assert all(len(leaves(errand)) <= Errand.span for errand in tree.errands)
    assert generic.parse(ROBOT, leaves(tree)).cost <= generic.cost_of(ROBOT, tree)


def test_samples_use_every_rule():
    assert {type(node) for seed in range(200) for node in walk(generic.sample(ROBOT, seed))} == set(
        ROBOT.rules
    )


def test_an_impossible_size_is_refused():
    with pytest.raises(GrammarError, match="at most 1 leaves"):
        generic.sample(ROBOT, 0, max_leaves=1)
