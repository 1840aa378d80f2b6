"""What a tree says of each of its leaves: its key, its marks, and the leaf that it leads to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import attrs

from harmtrace.generic import NOWHERE, Index, Node, Skeleton, Type, category, frame_opened, memoised
from harmtrace.model.categories import Ton
from harmtrace.model.vocabulary import DEGREES, Mode, Quality

# Of a degree, or of a frame.
SEMITONES: dict[object, int] = {None: 0} | {degree: at for at, degree in enumerate(DEGREES)}


@attrs.frozen
class Preparation:
    """How a chord leads on, and to which degree, in semitones above the key."""

    kind: str
    target: int

    def __str__(self) -> str:
        return f"{self.kind}/{DEGREES[self.target].__name__}"


class Region(NamedTuple):
    """A local key."""

    tonic: int  # in semitones above the home key
    mode: type[Mode]


@attrs.define
class Role:
    region: Region
    function: str | None
    preparation: Preparation | None
    transformation: str | None
    numeral: str | None  # its template
    target: int | None  # the leaf to which it leads
    degree: int
    quality: Quality

    @property
    def at_rest(self) -> bool:
        return self.function == Ton.function and self.degree == 0


class _Rule(NamedTuple):
    """What a rule says wherever it stands, gathered once."""

    mode: type[Mode] | None
    degree: int | None  # of its category
    function: str | None
    preparation: str | None
    transformation: str | None
    unresolved: bool
    numerals: Mapping[str, str]
    chained: bool


@attrs.frozen(eq=False, repr=False)
class _Marks:
    """What the nearest rules above a node have set, its own included. Equal marks are one object."""

    rule: Type | type[Node] | None
    frame: type[Index] | None
    region: Region
    function: str | None = None
    preparation: Preparation | None = None
    transformation: str | None = None
    numeral: str | None = None
    prepares: bool = False  # the rule itself,
    chained: bool = False  # as here


_marks, _preparation = memoised(_Marks), memoised(Preparation)


def read_tree(tree: Skeleton, home: type[Mode]) -> tuple[list[Region], list[Role]]:
    """The key of each node, and the role of each leaf."""
    marks, chains = _marked(tree, home)
    leaves: Sequence[Any] = tree.leaves
    above = map(marks.__getitem__, tree.leaf_numbers)
    roles = [
        Role(
            own.region, own.function, own.preparation, own.transformation, own.numeral,
            None if target == NOWHERE else target, SEMITONES[type(leaf.degree)], leaf.quality,
        )
        for own, leaf, target in zip(above, leaves, tree.governors, strict=True)
    ]  # fmt: skip
    for chain in chains.values():
        _chain(chain, roles)
    return [each.region for each in marks], roles


def regions_and_preparations(tree: Skeleton, home: type[Mode]) -> list[tuple[Region, Preparation | None]]:
    """That much of each leaf's role."""
    marks, _ = _marked(tree, home)
    return [(own.region, own.preparation) for own in map(marks.__getitem__, tree.leaf_numbers)]


def _marked(tree: Skeleton, home: type[Mode]) -> tuple[list[_Marks], dict[int, list[int]]]:
    """The marks of each node, and the heads of the children of each that is a chain."""
    rules, parents, fields, mains, heads = tree[:5]
    marks = [_below(_marks(None, None, Region(0, home)), None, rules[0], False, 0)]
    chains: dict[int, list[int]] = {}
    for node in range(1, len(rules)):
        outer, main = marks[parent := parents[node]], mains[parent]
        goal = _stands_for(main, tree) if outer.prepares else 0
        marks.append(_below(outer, fields[node], rules[node], node != main, goal))
        if outer.chained and heads[node] != NOWHERE:
            chains.setdefault(parent, []).append(heads[node])
    return marks, chains


@memoised
def _below(outer: _Marks, field: str | None, rule: Type | type[Node], aside: bool, goal: int) -> _Marks:
    """The marks of a child, which is `aside` unless its parent stands for it."""
    own, opened = _rule(rule), frame_opened(outer.frame, outer.rule, field)
    frame, region, preparation = opened or outer.frame, outer.region, outer.preparation
    numeral = None if aside else outer.numeral
    if opened or (own.mode and not issubclass(region.mode, own.mode)):
        region, preparation = Region(SEMITONES[frame], own.mode or region.mode), None
    if parent := outer.rule and _rule(outer.rule):
        if parent.preparation and (aside or parent.unresolved):
            preparation = _preparation(parent.preparation, (goal + 5 * parent.unresolved) % 12)
        numeral = parent.numerals.get(field or "", numeral)
    function = outer.function if own.function is None else own.function or None
    return _marks(
        rule, frame, region, function, preparation, own.transformation or outer.transformation, numeral,
        bool(own.preparation), own.chained,
    )  # fmt: skip


def _stands_for(node: int, tree: Skeleton) -> int:
    """The degree of a node: V, also where a tritone substitute takes its place."""
    while node != NOWHERE:
        if (degree := _rule(tree.rules[node]).degree) is not None:
            return degree
        node = tree.mains[node]
    return 0


def _chain(heads: list[int], roles: list[Role]) -> None:
    arrival = None
    for head, following in reversed(list(pairwise(heads))):
        arrival = following if roles[following].at_rest else arrival
        onward = following if arrival is None or roles[head].function == Ton.function else arrival
        roles[head].target = None if roles[head].at_rest else onward


@memoised
def _rule(rule: Type | type[Node]) -> _Rule:
    cls: Any = rule.cls if isinstance(rule, Type) else rule
    args = category(rule).args if isinstance(rule, Type) else ()
    indices = [arg.cls for arg in args if isinstance(arg, Type)]
    return _Rule(
        next((index for index in indices if issubclass(index, Mode)), None),
        next((SEMITONES[index] for index in indices if index in SEMITONES), None),
        cls.function, cls.preparation, cls.transformation, cls.unresolved, cls.numerals, cls.chained,
    )  # fmt: skip
