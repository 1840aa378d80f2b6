"""The shape of a tree, in lists of numbers. A derivation gives it far sooner than it gives the nodes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from harmtrace.generic.compile.frames import Frame, enter
from harmtrace.generic.derive.located import Place, asked_for
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.node import Node, type_of
from harmtrace.generic.types.shapes import Framed, Type

NOWHERE = -1  # in place of the number of a node or a leaf


class Skeleton(NamedTuple):
    """What `Place` has under the same names."""

    # By node, in pre-order
    rules: Sequence[Type | type[Node]]  # only the class, in a tree that is not typed
    parents: Sequence[int]
    fields: Sequence[str | None]
    mains: Sequence[int]
    heads: Sequence[int]
    starts: Sequence[int]
    stops: Sequence[int]
    # By leaf
    leaves: Sequence[Node]
    leaf_numbers: Sequence[int]
    governors: Sequence[int]  # the head of the nearest node above that the leaf does not head

    def class_of(self, node: int) -> type[Node]:
        return rule.cls if isinstance(rule := self.rules[node], Type) else rule

    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.parents]
        for node in range(1, len(found)):
            found[self.parents[node]].append(node)
        return found

    def named_by(self, node: int, rule: type[Node]) -> type[Node] | None:
        return asked_for(rule, self.fields[node], self.class_of(node))

    def opens_frame(self, node: int) -> bool:
        return node > 0 and bool(frame_opened(None, self.rules[self.parents[node]], self.fields[node]))


def skeleton_of(places: Sequence[Place]) -> Skeleton:
    governors: list[int | None] = [None]
    for place in places:
        if parent := place.parent:
            governors.append(governors[parent.number] if place is parent.main else parent.head)
    leaves = [place for place in places if place.is_leaf]
    return Skeleton(
        [type_of(place.node) or type(place.node) for place in places],
        [place.parent.number if place.parent else NOWHERE for place in places],
        [place.field for place in places],
        [place.main.number if place.main else NOWHERE for place in places],
        [_or_nowhere(place.head) for place in places],
        [place.start for place in places],
        [place.stop for place in places],
        [place.node for place in leaves],
        [place.number for place in leaves],
        [_or_nowhere(governors[place.number]) for place in leaves],
    )


def frame_opened(outer: Frame, rule: Type | type[Node] | None, field: str | None) -> Frame:
    """The frame that a rule opens for one of its fields, if any."""
    shape = field_shapes(rule).get(field or "") if isinstance(rule, Type) else None
    return enter(outer, shape) if isinstance(shape, Framed) else None


def _or_nowhere(number: int | None) -> int:
    return NOWHERE if number is None else number
