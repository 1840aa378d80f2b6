"""This module tells each node of a tree its place: its parent, its leaves, its head and its frame."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from harmtrace._ext.places import Inheritance as Inheritance
from harmtrace._ext.places import Linker, Links
from harmtrace.generic.compile.frames import Frame, counted_from, shifted
from harmtrace.generic.derive.derivation import Derivation
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node, as_tree, field_names, nodes_in, origins_of, type_of
from harmtrace.generic.types.reflect import category, fields, head_field, is_part
from harmtrace.generic.types.shapes import Type, terms


class _Built(NamedTuple):
    """This has the `nodes` and `leaves` of a tree that is already built, as a `Derivation` would."""

    nodes: list[Node]
    leaves: list[Node]


class Place(Links):
    """A place is a node together with where it stands in its tree. `locate` makes these.

    - `number` counts the places in pre-order, and `parent` and `children` link them.
    - `field` is the name of the parent's field that holds it.
    - It covers the leaves from `start` up to `stop`, counted from the left. `is_leaf` tells if it is one.
    - `main` is the child that it stands for, and `head` is the number of the leaf that this leads down to.
    - `governor` is the head of the nearest place above it that has another head, or None.
    - `frame` is the index that its indices are counted from, and `opens_frame` tells if its field set that.
    - `rule` is the node's class with its type arguments, or the bare class in a tree that is not typed.
    """

    __slots__ = ()

    rule: Type | type[Node]
    frame: Frame
    source: Derivation | _Built

    @property
    def node(self) -> Node:
        """Gives the node. For a derivation, the first use above the leaves builds the whole tree."""
        return self.source.leaves[self.start] if self.is_leaf else self.source.nodes[self.number]

    @property
    def cls(self) -> type[Node]:
        """Gives the class of the node, without building the node."""
        return rule.cls if isinstance(rule := self.rule, Type) else rule

    @property
    def category(self) -> Type | None:
        """Gives the left-hand side of its rule with the type arguments, or None if the tree is not typed."""
        return category(self.rule) if isinstance(self.rule, Type) else None

    def chain(self) -> list[Place]:
        """Gives this place, its only child, and so on down while there is exactly one."""
        found = [self]
        while len(found[-1].children) == 1:
            found += found[-1].children
        return found

    def context(self) -> Iterator[Place]:
        """Yields its ancestors, nearest first, up to and including the first that has several children."""
        place = self.parent
        while place:
            yield place
            place = place.parent if len(place.children) == 1 else None

    def named_by(self, rule: type[Node]) -> type[Node] | None:
        """Gives the rule that the parent's `rule` names for this place, or None if it names a category."""
        return _asked_for(rule, self.field, self.cls)

    def __repr__(self) -> str:
        return f"<{self.cls.__name__} over leaves {self.start}:{self.stop}>"


def locate(tree: Node | Derivation) -> list[Place]:
    """Gives a `Place` for each node of a tree or a derivation, in pre-order. The first is the root's."""
    if isinstance(tree, Derivation):
        tree.add_to(linker := Linker(Place, tree, counted_from))
        return linker.finish()
    linker = Linker(Place, built := _Built([], []), counted_from)
    pending: list[tuple[Node, Place | None, str | None, Frame]] = [(as_tree(tree), None, None, None)]
    while pending:
        node, parent, field, origin = pending.pop()
        names, is_head = _part_names(type(node)), bool(parent and field == head_field(parent.cls))
        place = linker.add(type_of(node) or type(node), not names, parent, field, is_head, origin)
        built.nodes.append(node)
        if not names:
            built.leaves.append(node)
            continue
        below = [(child, name) for name in names for child in nodes_in(getattr(node, name))]
        origins = origins_of(node) if type_of(node) else None
        for at in reversed(range(len(below))):
            pending.append((below[at][0], place, below[at][1], origins.indices[at] if origins else None))
    return linker.finish()


def tokens_of(tree: Node) -> Iterator[Node]:
    """Yields the tokens that a typed tree stands for. They are its leaves, shifted out of their frames."""
    return (shifted(place.node, place.frame) for place in locate(tree) if place.is_leaf)


@memoised
def _asked_for(rule: type[Node], field: str | None, child: type[Node]) -> type[Node] | None:
    named = (term.cls for term in terms(fields(rule).get(field or "")) if isinstance(term, Type))
    return next((cls for cls in named if issubclass(child, cls) and field_names(cls)), None)


@memoised
def _part_names(rule: type[Node]) -> list[str]:
    """Gives the names of the fields that may hold nodes."""
    return [name for name, shape in fields(rule).items() if is_part(shape)]
