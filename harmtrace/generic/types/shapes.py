"""A shape is a field's annotation as a plain value. Reflection makes shapes, and all else reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

import attrs

from harmtrace.errors import HarmTraceError


class GrammarError(HarmTraceError):
    """Reports a mistake in the rule classes, with the class and, where there is one, the field."""


_TYPES: dict[object, Type] = {}


@attrs.frozen(eq=False, init=False)
class Type:
    """A type is a class with its type arguments: `Leaf[V, Dom7]` has the `cls` `Leaf` and two `args`.

    It is *ground* when no type variable or type-level function is left in it. Equal types are the same
    object, because they are looked up for every node of every tree.
    """

    cls: type[Any]
    args: tuple[TypeTerm, ...]

    def __new__(cls, applied: type[Any], args: tuple[TypeTerm, ...] = (), /) -> Type:
        """Gives the one object that stands for this class with these arguments."""
        if (known := _TYPES.get((applied, args))) is not None:
            return known
        new = object.__new__(cls)
        new.__attrs_init__(applied, args)
        return _TYPES.setdefault((applied, args), new)

    def __reduce__(self) -> tuple[Any, ...]:
        return Type, (self.cls, self.args)

    def __str__(self) -> str:
        args = ", ".join(arg.__name__ if isinstance(arg, TypeVar) else str(arg) for arg in self.args)
        return f"{self.cls.__name__}[{args}]" if args else self.cls.__name__


@attrs.frozen(cache_hash=True)
class OneOf:
    """This is the shape of the union `A | B`."""

    items: tuple[Shape, ...]

    def __str__(self) -> str:
        return " | ".join(map(str, self.items))


@attrs.frozen(cache_hash=True)
class FixedTuple:
    """This is the shape of `tuple[A, B]`, which holds its items in order."""

    items: tuple[Shape, ...]

    def __str__(self) -> str:
        return f"a tuple of {len(self.items)}"


@attrs.frozen(cache_hash=True)
class OneOrMore:
    """This is the shape of `tuple[A, ...]`, which is never empty."""

    item: Shape

    def __str__(self) -> str:
        return f"a tuple of one or more {self.item}"


@attrs.frozen
class From:
    """In `Annotated[A, From(X)]`, this says that the indices in `A` are counted from the index `X`.

    The field reads the tokens that `A` would read, with each index shifted as `X.shift` says. It is said to
    open a *frame*, whose *origin* is `X`. In harmony, this is a change of key.
    """

    origin: object


@attrs.frozen(cache_hash=True)
class Framed:
    """This is the shape of `Annotated[A, From(X)]`."""

    item: Shape
    origin: TypeTerm

    def __str__(self) -> str:
        return f"{self.item} from {self.origin}"


@attrs.frozen
class Value:
    """This is the shape of a value that a terminal carries: `int`, `float`, `str`, `bool` or a `Literal`."""

    kind: type[Any]
    options: tuple[object, ...] = ()

    @property
    def plain(self) -> object:
        """Gives the value of an inserted leaf, which is the first literal or else the type's empty value."""
        return self.options[0] if self.options else self.kind()

    def admits(self, value: object) -> bool:
        """Tells whether a value has this shape."""
        kinds = (int, float) if self.kind is float else (self.kind,)
        return value in self.options if self.options else type(value) in kinds

    def __str__(self) -> str:
        return " | ".join(map(repr, self.options)) or self.kind.__name__


TypeTerm: TypeAlias = Type | TypeVar
Shape: TypeAlias = Type | TypeVar | OneOf | FixedTuple | OneOrMore | Framed | Value | None

# This is `Any` as an argument of a base class. The subclass belongs to that base whatever the argument is.
WILDCARD = Type(Any)


def map_terms(shape: Shape, change: Callable[[TypeTerm], TypeTerm]) -> Shape:
    """Gives the same shape with `change` applied to each type in it."""
    match shape:
        case OneOf(items) | FixedTuple(items):
            return type(shape)(tuple(map_terms(item, change) for item in items))
        case OneOrMore(item):
            return OneOrMore(map_terms(item, change))
        case Framed(item, origin):
            return Framed(map_terms(item, change), change(origin))
        case Value() | None:
            return shape
    return change(shape)


def terms(shape: Shape) -> Iterator[TypeTerm]:
    """Yields the outermost types and type variables in a shape."""
    match shape:
        case OneOf(items) | FixedTuple(items):
            for item in items:
                yield from terms(item)
        case OneOrMore(item) | Framed(item):
            yield from terms(item)
        case Type() | TypeVar():
            yield shape


def frames_in(shape: Shape) -> Iterator[Framed]:
    """Yields each `From` in a shape, including those in the members of a union or the items of a tuple."""
    match shape:
        case OneOf(items) | FixedTuple(items):
            for item in items:
                yield from frames_in(item)
        case OneOrMore(item):
            yield from frames_in(item)
        case Framed():
            yield shape


def substitute(term: TypeTerm, bindings: Mapping[TypeVar, TypeTerm]) -> TypeTerm:
    """Replaces the type variables in a term by what they are bound to."""
    if isinstance(term, TypeVar):
        return bindings.get(term, term)
    return Type(term.cls, tuple([substitute(arg, bindings) for arg in term.args])) if term.args else term
