"""This module lets a node remember which origin each of its children is counted from.

A union may offer one category from several origins, so neither the node's type nor its children's types can
tell that.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from types import EllipsisType
from typing import TypeAlias, TypeVar

import attrs

from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node, Origins, children, origins_of, typed
from harmtrace.generic.types.reflect import fields, has_frames, is_index, upcast
from harmtrace.generic.types.shapes import (
    WILDCARD,
    FixedTuple,
    Framed,
    OneOf,
    OneOrMore,
    Shape,
    Type,
    TypeTerm,
    frames_in,
    terms,
)

Hint: TypeAlias = type[Index] | EllipsisType | None  # the origin that a child should have, or `...` for any


@attrs.frozen
class WithOrigin:
    """This wraps the value of a `From` until the node that holds it is built."""

    origin: type[Index]
    value: object


def assembled(rule: Type, *values: object) -> Node:
    """Builds a typed node from the values of its fields, any part of which may be wrapped `WithOrigin`."""
    if not has_frames(rule.cls):
        return typed(rule, *values)
    origins: list[type[Index] | None] = []

    def bare(value: object, origin: type[Index] | None) -> object:
        if isinstance(value, WithOrigin):
            return bare(value.value, value.origin)
        if isinstance(value, Node):
            origins.append(origin)
        return tuple([bare(item, origin) for item in value]) if isinstance(value, tuple) else value

    node = typed(rule, *[bare(value, None) for value in values])
    vars(node)["_origins"] = Origins(tuple(children(node)), tuple(origins), _is_ambiguous(rule.cls))
    return node


def hints_for(node: Node) -> tuple[Hint, ...]:
    """Gives the origins that a node remembers, for the children that it has now. They may be empty.

    A child that was there before keeps its origin, and a new one takes that of the child that it replaces.
    """
    if not (origins := origins_of(node)):
        return ()
    now, before = children(node), dict(zip(map(id, origins.children), origins.indices, strict=True))
    if len(now) != len(origins.children):
        return tuple([before.get(id(child), ...) for child in now])
    rows = zip(now, origins.children, origins.indices, strict=True)
    return tuple([origin if new is old else before.get(id(new), origin) for new, old, origin in rows])


@memoised
def hides_origins(rule: type[Node]) -> bool:
    """Tells whether a rule's fields fail to show what its children are counted from."""
    shapes = fields(rule).values()
    shown = {shape for shape in shapes if is_index(shape)}
    return any(
        framed is not shape or not shown.issuperset(_variables(framed.origin))
        for shape in shapes
        for framed in frames_in(shape)
    )


def _variables(term: TypeTerm) -> list[TypeVar]:
    return [term] if isinstance(term, TypeVar) else [found for arg in term.args for found in _variables(arg)]


@memoised
def _is_ambiguous(rule: type[Node]) -> bool:
    """Tells whether two members of a union in a rule may hold the same node, from different origins."""
    return any(
        first_origin != second_origin and _overlap(first, second)
        for shape in fields(rule).values()
        for union in _unions(shape)
        for one, other in combinations(union.items, 2)
        for first, first_origin in _terms_with_origins(one)
        for second, second_origin in _terms_with_origins(other)
    )


def _unions(shape: Shape) -> Iterator[OneOf]:
    if isinstance(shape, OneOf):
        yield shape
    for item in _items(shape):
        yield from _unions(item)


def _terms_with_origins(shape: Shape) -> list[tuple[TypeTerm, TypeTerm | None]]:
    if isinstance(shape, Framed):
        return [(term, shape.origin) for term in terms(shape)]
    if isinstance(shape, Type):
        return [(shape, None)]
    return [pair for item in _items(shape) for pair in _terms_with_origins(item)]


def _items(shape: Shape) -> tuple[Shape, ...]:
    return (
        shape.items
        if isinstance(shape, OneOf | FixedTuple)
        else (shape.item,)
        if isinstance(shape, OneOrMore)
        else ()
    )


def _overlap(first: TypeTerm, second: TypeTerm) -> bool:
    """Tells whether one value could have both types. A variable or a function could be anything."""
    if not (isinstance(first, Type) and isinstance(second, Type)) or WILDCARD in (first, second):
        return True
    if issubclass(first.cls, Index) and (first.args or second.args):
        return True
    if not issubclass(first.cls, second.cls):
        return issubclass(second.cls, first.cls) and _overlap(second, first)
    return not second.args or all(map(_overlap, upcast(first, second.cls).args, second.args))
