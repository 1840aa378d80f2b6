"""This module reads what a tree says of each leaf: its key, its marks, and the leaf that it leads to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import attrs

from harmtrace.generic import Index, Inheritance, Node, Place, Type, category, memoised
from harmtrace.model.categories import Ton
from harmtrace.model.vocabulary import DEGREES, Degree, Mode, Quality

# This gives the semitones above the tonic for a degree, or for a frame.
SEMITONES: dict[object, int] = {None: 0} | {degree: at for at, degree in enumerate(DEGREES)}


@attrs.frozen
class Preparation:
    """This says how a chord leads on, and to which degree, in semitones above the tonic."""

    kind: str
    target: int

    def __str__(self) -> str:
        return f"{self.kind}/{DEGREES[self.target].__name__}"


class Region(NamedTuple):
    """A region is a local key, counted from the home key."""

    tonic: int  # in semitones above the home key
    mode: type[Mode]


@attrs.frozen(eq=False)
class Role:
    """A role is what a leaf does, wherever it stands. Equal roles are one object, for quick look-up."""

    region: Region
    function: str | None
    preparation: Preparation | None
    transformation: str | None
    numeral: str | None  # the template that a rule gives it
    degree: int
    quality: Quality

    @property
    def at_rest(self) -> bool:
        """Tells whether the leaf is the tonic chord, with the tonic function."""
        return self.function == Ton.function and self.degree == 0


class Roles(NamedTuple):
    """This is what a tree says of its nodes and leaves."""

    regions: list[Region]  # the key of each node
    roles: list[Role]  # of each leaf
    targets: list[int | None]  # for each leaf, the leaf to which it leads


class _RuleMarks(NamedTuple):
    """This is what a rule says wherever it stands."""

    mode: type[Mode] | None
    degree: int | None  # of its category
    function: str | None
    preparation: str | None
    transformation: str | None
    unresolved: bool
    numerals: Mapping[str, str]
    chained: bool


@attrs.frozen(eq=False, repr=False)
class _InheritedMarks:
    """This is what a node's rule and the nearest rules above it have set. Equal marks are one object."""

    rule: Type | type[Node] | None
    region: Region
    function: str | None = None
    preparation: Preparation | None = None
    transformation: str | None = None
    numeral: str | None = None
    chained: bool = False  # set by the node's rule alone


_marks, _preparation, _shared_role = memoised(_InheritedMarks), memoised(Preparation), memoised(Role)


def read_tree(places: list[Place], home: type[Mode]) -> Roles:
    """Gives the keys and roles in a located tree, whose root is in the mode `home`."""
    marks = _MARKING.down(places, _marks(None, Region(0, home)))
    leaves = [place for place in places if place.is_leaf]
    chords: Sequence[Any] = places[0].source.leaves
    roles = [
        _role(marks[leaf.number], type(chord.degree), type(chord.quality))
        for leaf, chord in zip(leaves, chords, strict=True)
    ]
    targets = [leaf.governor for leaf in leaves]
    for place in compress(places, [mark.chained for mark in marks]):
        _chain([child.head for child in place.children if child.head is not None], roles, targets)
    return Roles([mark.region for mark in marks], roles, targets)


@memoised
def _role(marks: _InheritedMarks, degree: type[Degree], quality: type[Quality]) -> Role:
    return _shared_role(
        marks.region, marks.function, marks.preparation, marks.transformation, marks.numeral,
        SEMITONES[degree], quality(),
    )  # fmt: skip


def _below(
    outer: _InheritedMarks,
    rule: Type | type[Node],
    field: str | None,
    opened: type[Index] | None,
    is_main: bool,
    goal: int | None,
) -> _InheritedMarks:
    """Gives the marks of a child. `goal` is the degree that its parent stands for, so V for subV too."""
    stated, region, preparation = _rule(rule), outer.region, outer.preparation
    numeral = outer.numeral if is_main else None
    if opened or (stated.mode and not issubclass(region.mode, stated.mode)):
        tonic = SEMITONES[opened] if opened else region.tonic
        region, preparation = Region(tonic, stated.mode or region.mode), None
    if parent := outer.rule and _rule(outer.rule):
        if parent.preparation and (not is_main or parent.unresolved):
            preparation = _preparation(parent.preparation, ((goal or 0) + 5 * parent.unresolved) % 12)
        numeral = parent.numerals.get(field or "", numeral)
    function = outer.function if stated.function is None else stated.function or None
    return _marks(
        rule, region, function, preparation, stated.transformation or outer.transformation, numeral,
        stated.chained,
    )  # fmt: skip


_MARKING = Inheritance(_below, lambda rule: _rule(rule).degree)


def _chain(heads: list[int], roles: list[Role], targets: list[int | None]) -> None:
    """Points the heads of a chained rule's parts to the next tonic, or else to the next head."""
    arrival = None
    for head, following in reversed(list(pairwise(heads))):
        arrival = following if roles[following].at_rest else arrival
        onward = following if arrival is None or roles[head].function == Ton.function else arrival
        targets[head] = None if roles[head].at_rest else onward


@memoised
def _rule(rule: Type | type[Node]) -> _RuleMarks:
    cls: Any = rule.cls if isinstance(rule, Type) else rule
    args = category(rule).args if isinstance(rule, Type) else ()
    indices = [arg.cls for arg in args if isinstance(arg, Type)]
    return _RuleMarks(
        next((index for index in indices if issubclass(index, Mode)), None),
        next((SEMITONES[index] for index in indices if index in SEMITONES), None),
        cls.function, cls.preparation, cls.transformation, cls.unresolved, cls.numerals, cls.chained,
    )  # fmt: skip
