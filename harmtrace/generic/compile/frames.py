"""This module compiles frames away. A frame is a part of a tree whose indices have another origin.

The field `body: Annotated[Body, From(X)]` reads the tokens that `Body` would, each shifted by `X`.
`Index.shift` says what shifting does, and every type-level function must commute with it.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any, TypeAlias, cast

from harmtrace.generic.compile.depth import rules_below
from harmtrace.generic.compile.symbols import READ, Context, Production, Symbol
from harmtrace.generic.types.instances import indices_named_by
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node, parts
from harmtrace.generic.types.reflect import bounds, category, generic, has_frames, parameters
from harmtrace.generic.types.rule_set import RuleSet
from harmtrace.generic.types.shapes import Framed, Shape, Type, frames_in, terms

Frame: TypeAlias = type[Index] | None  # its origin, or None for the frame of the root


def frame_inside(frame: Frame, shape: Shape) -> Frame:
    """Gives the frame inside a shape that stands in `frame`."""
    return counted_from(frame, cast(Type, shape.origin).cls) if isinstance(shape, Framed) else frame


def counted_from(frame: Frame, origin: type[Index]) -> Frame:
    """Gives the frame whose origin is this index, counted within `frame`."""
    return frame.shift(origin) if frame else origin


def shifted(leaf: Node, frame: Frame) -> Node:
    """Gives the token that a leaf reads in a frame."""
    if not frame:
        return leaf
    return type(leaf)(*[frame.shift(type(p))() if isinstance(p, Index) else p for p in parts(leaf)])


def without_frames(start: Symbol, grammar: RuleSet) -> Symbol:
    """Copies each symbol for each frame that it stands in, and gives the copy of `start`.

    The copies have the same choices as the originals. Rules that name no particular index cannot tell one
    frame from another, so their symbols are shared: `A[X]` in a frame is `A` of the shifted `X` outside it.
    This is what makes many frames affordable.
    """
    copies: dict[object, Symbol] = {}
    placed: dict[tuple[Symbol, Frame, Context | None], Symbol] = {}
    pending: list[tuple[Symbol, Symbol, Frame]] = []
    named = memoised(partial(_named_indices, grammar.rules))
    family = tuple(bound for parameter in parameters(grammar.root)[:1] for bound in bounds(parameter))
    mixed = memoised(_mixes_frames)
    mentioned = memoised(partial(_mentioned, family))

    def shared_key(symbol: Symbol, frame: Frame) -> object:
        if not isinstance(symbol.shape, Type) or (indices := named(symbol.shape.cls)) is None:
            return None
        blind = not frame or all(frame.shift(index) is index for index in indices)
        return blind and (_shift(frame, symbol.shape), symbol.nesting)

    def place(symbol: Symbol, frame: Frame, outer: Context | None) -> Symbol:
        # A shape that mixes frames takes the context of its rule, for its parts that have no `From`.
        where = symbol, frame, outer if mixed(symbol.shape) else None
        if where not in placed:
            key = (shared := shared_key(symbol, frame)) or where
            if key not in copies:
                copies[key], inside = copy(symbol), frame_inside(frame, symbol.shape)
                if where[2]:
                    copies[key].context = outer
                elif not shared and (index := mentioned(symbol.shape)):
                    copies[key].context = inside, index
                pending.append((copies[key], symbol, inside))
            placed[where] = copies[key]
        return placed[where]

    root = place(start, None, None)
    while pending:
        duplicate, symbol, frame = pending.pop()
        duplicate.productions = [
            Production(tuple([place(s, frame, duplicate.context) for s in p.body]), *p[1:])
            for p in symbol.productions
        ]
        if symbol.terminal:
            read = symbol.productions[READ]
            duplicate.productions[READ] = read._replace(build=partial(shifted, read.build(), frame))
    return root


def _mixes_frames(shape: Shape) -> bool:
    """Tells whether a shape is a union or a tuple with a `From` in it."""
    return not isinstance(shape, Framed) and any(frames_in(shape))


def _mentioned(family: tuple[type, ...], shape: Shape) -> type[Index] | None:
    """Gives the first index of the family among the arguments of a shape's types, or of their categories."""
    types = (each for term in terms(shape) if isinstance(term, Type) for each in (term, category(term)))
    args: list[Any] = [arg.cls for each in types for arg in each.args if isinstance(arg, Type)]
    return next((cls for cls in args if issubclass(cls, family)), None)


@memoised
def _shift(frame: Frame, term: Type) -> Type:
    return (
        Type(term.cls, tuple(Type(frame.shift(cast(Type, arg).cls)) for arg in term.args)) if frame else term
    )


def _named_indices(rules: Sequence[type[Node]], cls: type) -> set[type] | None:
    """Gives the indices that the rules below a class name, or None if the frame matters in any case."""
    each = [_named_by(rule) for rule in rules_below(cls, rules)]
    return None if None in each else set[type]().union(*filter(None, each))


@memoised
def _named_by(rule: type[Node]) -> set[type] | None:
    if not set(parameters(rule)) <= set(category(generic(rule)).args) or has_frames(rule):
        return None
    return set(indices_named_by(rule))
