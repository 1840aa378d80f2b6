"""The kernel in ext/places.pyx, beside a plain recursive reference."""

import pickle
from array import array
from itertools import accumulate, islice

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmtrace._ext.places import BRANCH, READ, Plan, spelt
from harmtrace.generic import (
    Forest,
    Inheritance,
    check,
    fits,
    is_leaf,
    locate,
    located_data,
    parse,
    to_data,
    tokens_of,
    type_of,
    walk,
)
from harmtrace.generic.types.node import field_names, nodes_in
from tests.generic.robot import BEEP, ROBOT, E, Errand, N, North, S, Signal, Step, W
from tests.generic.test_frames import TURNING
from tests.generic.test_unions import UNIONS


class Report(Errand, cost=1):
    head = "signals"

    before: Step[North] | None
    signals: tuple[Signal, ...] | None
    after: Step[North]


REPORTING = TURNING + Report


def plainly_located(node, start=0):
    """The start, stop and head of each node in pre-order, and the governor of each leaf that has one."""
    if is_leaf(node):
        return [(start, start + 1, start)], {}
    rows, governors, heads, stop = [], {}, [], start
    for field in field_names(type(node)):
        for child in nodes_in(getattr(node, field)):
            below, governed = plainly_located(child, stop)
            rows, governors, (_, stop, head) = rows + below, governors | governed, below[0]
            heads += [] if head is None else [(field == getattr(node, "head", None), head)]
    _, head = max(heads, default=(False, None))
    return [(start, stop, head), *rows], governors | {other: head for _, other in heads if other != head}


def facts(places):
    return [
        (p.rule, p.field, p.frame, p.opens_frame, p.parent and p.parent.number, p.main and p.main.number)
        for p in places
    ]


@given(st.lists(st.sampled_from([N, W, S, E, BEEP]), max_size=14))
def test_a_derivation_is_located_as_its_tree_is(tokens):
    for derivation in islice(Forest(REPORTING, tokens).derivations(), 3):
        tree, positions, deleted = derivation.parse.tree, derivation.positions, derivation.deleted
        rows, governors = plainly_located(tree)
        for places in locate(derivation), locate(tree):
            assert [(place.start, place.stop, place.head) for place in places] == rows
            assert {p.start: p.governor for p in places if p.is_leaf and p.governor is not None} == governors
            assert all(place.node is node for place, node in zip(places, walk(tree), strict=True))
            assert all(place.rule is type_of(place.node) for place in places)
        assert facts(locate(derivation)) == facts(locate(check(REPORTING, tree)))
        read = [(at, leaf) for at, leaf in zip(positions, tokens_of(tree), strict=True) if at is not None]
        assert all(fits(tokens[at], leaf) for at, leaf in read)
        assert sorted([at for at, _ in read] + deleted) == list(range(len(tokens)))


@given(st.sampled_from([REPORTING, UNIONS]), st.lists(st.sampled_from([N, W, S, E, BEEP]), max_size=14))
def test_the_data_of_a_derivation_is_that_of_its_tree(grammar, tokens):
    for derivation in islice(Forest(grammar, tokens).derivations(), 3):
        data, tree = located_data(locate(derivation)), derivation.parse.tree
        assert data == to_data(tree) == located_data(locate(tree))


@given(st.lists(st.sampled_from([N, W, S, E, BEEP]), max_size=14))
def test_values_are_inherited_from_the_root_down(tokens):
    def label(rule):
        return rule.cls.__name__ if rule.args else None

    def goal(place):
        return place and place.main and (label(place.main.rule) or goal(place.main))

    def plainly(place):
        parent, frame = place.parent, place.frame if place.opens_frame else None
        outer, is_main = (plainly(parent), parent.main is place) if parent else ("top", True)
        return outer, place.rule, place.field, frame, is_main, goal(parent)

    places, inheritance = locate(parse(REPORTING, tokens).tree), Inheritance(lambda *given: given, label)
    assert inheritance.down(places, "top") == inheritance.down(places, "top") == list(map(plainly, places))


@given(st.lists(st.lists(st.integers(-1, 9)), min_size=1), st.data())
def test_events_are_spelt_as_their_choices(words, data):
    events = data.draw(st.lists(st.integers(-len(words), len(words) - 1)))
    starts = array("i", accumulate(map(len, words), initial=0))
    choices = array("i", [choice for word in words for choice in word] + [0])
    assert spelt(events, starts, choices) == [choice for event in events for choice in words[event]]


@pytest.mark.parametrize(("start", "choices"), [(2, [0, 0]), (0, [1]), (0, [0]), (0, [0, 0, 0])])
def test_choices_that_are_no_derivation_are_refused(start, choices):
    plan = Plan([0, 1, 2], [(BRANCH, "a", [(1, "field", False)]), (READ, "b", [])])
    assert plan.follow(0, [0, -1, 0]) == ([0, 1], [1], [1], [0])
    with pytest.raises(ValueError, match=r"out of range|too soon"):
        plan.follow(start, choices)


def test_a_derivation_is_pickled_as_its_tree():
    derivation = next(Forest(ROBOT, [N, BEEP, S]).derivations())
    assert pickle.loads(pickle.dumps(derivation)) == derivation.parse.tree


def test_a_kept_grammar_is_compiled_once_and_its_revisions_anew(empty_cache, monkeypatch):
    def kept():
        (grammar := attrs.evolve(ROBOT, trusted=True)).cache_as("robot")
        return grammar

    tokens = [N, W, BEEP, S]
    assert parse(kept(), tokens) == parse(ROBOT, tokens)
    assert parse(kept().revised(deletion=1), tokens) == parse(ROBOT.revised(deletion=1), tokens)
    monkeypatch.delattr("harmtrace.generic.grammar.ground")
    assert parse(kept(), tokens) == parse(ROBOT, tokens)
