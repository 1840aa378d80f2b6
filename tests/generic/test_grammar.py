from __future__ import annotations

import pickle
from typing import Generic, TypeVar

import pytest

from harmtrace import HarmTraceError
from harmtrace.generic import Grammar, GrammarError, Node, parse
from tests.generic.robot import (
    BEEP,
    ROBOT,
    Alarm,
    Beep,
    Day,
    Errand,
    Fetch,
    H,
    Heading,
    Left,
    N,
    North,
    Route,
    Signal,
    Slide,
    Step,
)

T = TypeVar("T")


class Rest(Errand):
    signal: Signal


class Unmet(Node): ...


class Visit(Errand):
    host: Unmet


class Tower(Node, Generic[H]): ...


class NorthTower(Tower[North]):
    signal: Signal


class Climb(Errand):
    tower: Tower[Left[North]]


class Again(Errand, cost=0):
    errand: Errand


class Hush(Errand, cost=0):
    signal: Signal | None


class Endless(Unmet):
    more: Unmet
    signal: Signal


class WithOrigin(Errand):
    times: int
    signal: Signal


class Listed(Errand):
    signals: list[Signal]


class Bare(Errand):
    route: Route


class Noisy(Errand):
    route: Route[Beep]


class Vague(Errand):
    route: Route[Heading]


class Stray(Errand):
    route: Route[H]


class Loose(Errand, Generic[T]):
    thing: T


class Misspelt(Errand):
    signal: Sginal  # noqa: F821


class Both(Errand, Unmet):
    signal: Signal


class Cheap(Errand, cost=-1):
    signal: Signal


class Week(Node): ...


class OneDay(Week):
    day: Day


class Twice(Week):
    first: Week
    second: Week


def test_adding_and_removing_make_new_values():
    larger = ROBOT + Rest
    assert Rest in larger
    assert Rest not in ROBOT
    assert larger - Rest == ROBOT == ROBOT + Fetch
    assert (ROBOT - (Alarm, Slide)).rules == (ROBOT - Alarm - Slide).rules
    assert parse(larger, [BEEP]).cost == 1 < parse(ROBOT, [BEEP]).cost
    assert pickle.loads(pickle.dumps(larger)) == larger
    with pytest.raises(AttributeError):
        ROBOT.rules = ()


@pytest.mark.parametrize(
    ("rules", "place", "cause"),
    [
        (Visit, "Visit.host", "no rule for Unmet"),
        ((Climb, NorthTower), "Climb.tower", "no rule for Tower[West]"),
        ((Visit, Endless), "Endless.more", "needs itself again"),
        (Again, "Again.errand", "free cycle"),
        (Hush, "Day.errands", "free cycle"),
        (WithOrigin, "WithOrigin.times", "only a terminal carries a value"),
        (Listed, "Listed.signals", "cannot use list"),
        (Bare, "Bare.route", "needs its type arguments"),
        (Noisy, "Noisy.route", "H must be a Heading"),
        (Vague, "Vague.route", "whole family"),
        (Stray, "Stray.route", "not a parameter"),
        (Loose, "Loose.thing", "must be bound"),
        (Misspelt, "Misspelt.signal", "Sginal"),
        (Both, "Both", "two left-hand sides"),
        (Cheap, "Cheap", "cost must be"),
        (Errand, "Errand", "category"),
        (Step[North], "", "without type arguments"),
        (N, "", "subclass of Node"),
        ("Rest", "", "subclass of Node"),
    ],
)
def test_a_mistake_is_named_with_its_class_and_field(rules, place, cause):
    with pytest.raises(GrammarError) as caught:
        ROBOT + rules
    assert caught.value.place == place
    assert cause in caught.value.cause
    assert isinstance(caught.value, HarmTraceError)


def test_nesting_needs_a_span():
    with pytest.raises(GrammarError, match=r"Twice\.first: .* span"):
        Grammar(Week, (*ROBOT.rules, OneDay, Twice))


def test_names_are_unique():
    class Fetch(Errand):
        signal: Signal

    with pytest.raises(GrammarError, match="another rule has this name"):
        ROBOT + Fetch


def test_only_a_member_can_be_removed():
    with pytest.raises(GrammarError, match="Rest: it is not in the grammar"):
        ROBOT - Rest
