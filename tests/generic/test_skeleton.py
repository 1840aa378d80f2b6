"""The kernel in ext/skeleton.pyx. Its reference is `locate`, which reads the same from the built tree."""

import pickle
from array import array
from itertools import accumulate, islice

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmtrace._ext.skeleton import BRANCH, READ, Plan, spelt
from harmtrace.generic import check, derivations, fits, locate, parse, skeleton_of, tokens_of
from tests.generic.robot import BEEP, ROBOT, E, Errand, N, North, S, Signal, Step, W
from tests.generic.test_frames import TURNING


class Report(Errand, cost=1):
    head = "signals"

    before: Step[North] | None
    signals: tuple[Signal, ...] | None
    after: Step[North]


REPORTING = TURNING + Report


@given(st.lists(st.sampled_from([N, W, S, E, BEEP]), max_size=14))
def test_an_outline_is_the_skeleton_of_the_tree(tokens):
    for derivation in islice(derivations(REPORTING, tokens), 3):
        (skeleton, positions, deleted), tree = derivation.outline(), derivation.parse.tree
        assert skeleton == skeleton_of(locate(check(REPORTING, tree)))
        read = [(at, leaf) for at, leaf in zip(positions, tokens_of(tree), strict=True) if at is not None]
        assert all(fits(tokens[at], leaf) for at, leaf in read)
        assert sorted([at for at, _ in read] + deleted) == list(range(len(tokens)))


@given(st.lists(st.lists(st.integers(-1, 9)), min_size=1), st.data())
def test_events_are_spelt_as_their_choices(words, data):
    events = data.draw(st.lists(st.integers(-len(words), len(words) - 1)))
    starts = array("i", accumulate(map(len, words), initial=0))
    choices = array("i", [choice for word in words for choice in word] + [0])
    assert spelt(events, starts, choices) == [choice for event in events for choice in words[event]]


@pytest.mark.parametrize(("start", "choices"), [(2, [0, 0]), (0, [1]), (0, [0]), (0, [0, 0, 0])])
def test_choices_that_are_no_derivation_are_refused(start, choices):
    plan = Plan([0, 1, 2], [(BRANCH, -1, [(1, 0)]), (READ, -1, [])])
    assert plan.follow(0, [0, -1, 0])[:3] == ([0, 1], [1], [0])
    with pytest.raises(ValueError, match=r"out of range|too soon"):
        plan.follow(start, choices)


def test_a_derivation_is_pickled_as_its_tree():
    derivation = next(derivations(ROBOT, [N, BEEP, S]))
    assert pickle.loads(pickle.dumps(derivation)) == derivation.parse.tree


def test_a_kept_grammar_is_compiled_once_and_its_revisions_anew(empty_cache, monkeypatch):
    def kept():
        (grammar := attrs.evolve(ROBOT, trusted=True)).keep_as("robot")
        return grammar

    tokens = [N, W, BEEP, S]
    assert parse(kept(), tokens) == parse(ROBOT, tokens)
    assert parse(kept().revised(deletion=1), tokens) == parse(ROBOT.revised(deletion=1), tokens)
    monkeypatch.delattr("harmtrace.generic.grammar.ground")
    assert parse(kept(), tokens) == parse(ROBOT, tokens)
