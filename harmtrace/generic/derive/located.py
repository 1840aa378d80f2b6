"""A tree in which each node knows its place: its parent, its leaves, its head and its frame."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from harmtrace.generic.compile.frames import Frame, enter, shifted
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node, as_tree, field_names, nodes_in, type_of
from harmtrace.generic.types.reflect import category, fields, head_field, is_part, is_terminal
from harmtrace.generic.types.shapes import Framed, Type, terms


@attrs.define(eq=False, repr=False)
class Place:
    """A node of a tree. It covers the leaves from `start` up to `stop`, counted from the left."""

    node: Node
    number: int  # in pre-order
    parent: Place | None
    field: str | None  # of the parent
    frame: Frame  # what its indices are counted from
    opens_frame: bool
    is_leaf: bool
    start: int
    stop: int
    children: list[Place]
    main: Place | None = None  # the child that it stands for,
    head: int | None = None  # and the leaf that this leads down to

    @property
    def category(self) -> Type | None:
        """What its rule rewrites, with the type arguments. None in a tree that is not typed."""
        rule = type_of(self.node)
        return rule and category(rule)

    def chain(self) -> list[Place]:
        """Itself, its only child, and so on down."""
        found = [self]
        while len(found[-1].children) == 1:
            found += found[-1].children
        return found

    def context(self) -> Iterator[Place]:
        """Its ancestors, up to the first that joins it to something else."""
        place = self.parent
        while place:
            yield place
            place = place.parent if len(place.children) == 1 else None

    def named_by(self, rule: type[Node]) -> type[Node] | None:
        """The rule that its parent's `rule` asks for here, unless any of a category would do."""
        return asked_for(rule, self.field, type(self.node))

    def __repr__(self) -> str:
        return f"<{type(self.node).__name__} over leaves {self.start}:{self.stop}>"


def locate(tree: Node) -> list[Place]:
    """Every node's place, parents first and left to right."""
    places: list[Place] = []
    pending: list[tuple[Node, Place | None, str | None, Framed | None]] = [(as_tree(tree), None, None, None)]
    leaves = 0
    while pending:
        node, parent, field, framed = pending.pop()
        frame = parent.frame if parent else None
        if framed:
            frame = enter(frame, framed)
        inner = _last_first(type_of(node) or type(node))
        place = Place(node, len(places), parent, field, frame, bool(framed), not inner, leaves, leaves, [])
        places.append(place)
        if parent:
            parent.children.append(place)
        if not inner:
            place.head, place.stop = leaves, (leaves := leaves + 1)
        for name, framed in inner:
            if isinstance(value := getattr(node, name), Node):
                pending.append((value, place, name, framed))
            else:
                pending += [(child, place, name, framed) for child in nodes_in(value)[::-1]]
    for place in reversed(places):
        if children := place.children:
            main = children[-1]
            place.stop = main.stop
            if len(children) > 1 and ((named := head_field(type(place.node))) or main.head is None):
                heard = [child for child in children[::-1] if child.head is not None]
                main = next((child for child in heard if child.field == named), heard[0] if heard else main)
            if main.head is not None:
                place.main, place.head = main, main.head
    return places


def tokens_of(tree: Node) -> Iterator[Node]:
    """The input that a typed tree stands for: its leaves, seen from outside every frame."""
    return (shifted(place.node, place.frame) for place in locate(tree) if place.is_leaf)


@memoised
def asked_for(rule: type[Node], field: str | None, child: type[Node]) -> type[Node] | None:
    named = (term.cls for term in terms(fields(rule).get(field or "")) if isinstance(term, Type))
    return next((cls for cls in named if issubclass(child, cls) and field_names(cls)), None)


@memoised
def _last_first(rule: Type | type[Node]) -> list[tuple[str, Framed | None]]:
    """The fields that may hold nodes, with the frame of each that has one."""
    if not isinstance(rule, Type):
        return [] if is_terminal(rule) else [(name, None) for name in reversed(field_names(rule))]
    shapes = reversed(field_shapes(rule).items())
    return [(name, shape if isinstance(shape, Framed) else None) for name, shape in shapes if is_part(shape)]
