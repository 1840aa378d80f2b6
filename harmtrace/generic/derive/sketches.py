"""This module lists the small trees of a type: the plainest, and those that differ by a choice or two."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import inf
from typing import NamedTuple

from harmtrace.generic.compile.frames import frame_inside, shifted
from harmtrace.generic.compile.symbols import READ, Production, Symbol
from harmtrace.generic.grammar import Grammar
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.node import Node, type_of
from harmtrace.generic.types.reflect import head_field, is_part
from harmtrace.generic.types.shapes import OneOf, OneOrMore, Shape

_SLACK = 2  # a production that is at most this much dearer than the cheapest is plain too
_PLAIN_KEPT = 6  # of the plain sketches of one symbol


class Sketch(NamedTuple):
    """A sketch describes a small tree by its tokens and its rules, without building it."""

    tokens: tuple[Node, ...]
    head: int | None  # the position of the token that the tree stands for
    price: float
    rules: tuple[type[Node], ...]  # in pre-order
    chosen: tuple[type[Node], ...]  # the rules by which it departs from the plainest tree


def slot_of(parent: Node, field: str) -> Shape:
    """Gives the shape of a typed node's field or, for a tuple of any length, the shape of its items."""
    rule = type_of(parent)
    shape = field_shapes(rule)[field] if rule else None
    return shape.item if isinstance(shape, OneOrMore) else shape


class _Provisional:
    """This holds results that cut a cycle short. They depend on the call, and so are not shared."""

    def __init__(self) -> None:
        self.found: dict[tuple[Symbol, int], list[Sketch]] = {}
        self.uses = 0


class Sketches:
    """This lists the small trees of a grammar's types, by prices that the caller sets.

    A tree's price is the sum of `of_rule(rule)` for its rules and `of_token(token)` for its tokens. An
    infinite price rules a tree out, and so do more tokens than `longest`. No result depends on earlier calls
    or on other threads.
    """

    def __init__(
        self,
        grammar: Grammar,
        of_rule: Callable[[type[Node]], float],
        of_token: Callable[[Node], float],
        longest: float = inf,
    ) -> None:
        self._longest = longest
        symbols = grammar.ground.symbols
        self._symbols = {s.shape: s for s in sorted(symbols, key=lambda symbol: -len(symbol.nesting))}
        self._base_prices = {
            symbol: [of_token(symbol.productions[READ].build())]
            if symbol.terminal
            else [of_rule(each.rule.cls) if each.rule else 0 for each in symbol.productions]
            for symbol in symbols
        }
        self._least = dict.fromkeys(symbols, inf)
        self._known: dict[tuple[Symbol, int], list[Sketch]] = {}
        changed = True
        while changed:
            changed = False
            for symbol in reversed(symbols):
                if (least := min(self._prices(symbol), default=inf)) < self._least[symbol]:
                    self._least[symbol], changed = least, True

    @property
    def shapes(self) -> Sequence[Shape]:
        """Gives every shape that a tree of the grammar can ask for."""
        return list(self._symbols)

    def of(self, shape: Shape, choices: int) -> list[Sketch]:
        """Gives the sketches of a shape from the cheapest up.

        Each departs from the plainest tree by at most `choices` rules, which lie inside one another.
        """
        return self._sketches(self._symbols[shape], choices, _Provisional()) if shape in self._symbols else []

    def _prices(self, symbol: Symbol) -> list[float]:
        pairs = zip(self._base_prices[symbol], symbol.productions, strict=False)
        return [
            base_price + sum([self._least[part] for part in production.body])
            for base_price, production in pairs
        ]

    def _sketches(self, symbol: Symbol, choices: int, provisional: _Provisional) -> list[Sketch]:
        if (key := (symbol, choices)) in self._known:
            return self._known[key]
        if key in provisional.found:
            provisional.uses += 1
            return provisional.found[key]
        provisional.found[key], uses = [], provisional.uses  # a cycle ends here
        found = sorted(
            dict.fromkeys(self._expand(symbol, choices, provisional)), key=lambda sketch: sketch.price
        )
        if frame := frame_inside(None, symbol.shape):
            found = [s._replace(tokens=tuple(shifted(t, frame) for t in s.tokens)) for s in found]
        found = found if choices else found[:_PLAIN_KEPT]
        (self._known if provisional.uses == uses else provisional.found)[key] = found
        return found

    def _expand(self, symbol: Symbol, choices: int, provisional: _Provisional) -> Iterator[Sketch]:
        optional = isinstance(symbol.shape, OneOf) and None in symbol.shape.items
        for base_price, price, production in zip(
            self._base_prices[symbol], self._prices(symbol), symbol.productions, strict=False
        ):
            plain = optional or price <= self._least[symbol] + _SLACK
            if price == inf or not (plain or choices):
                continue
            if symbol.terminal:
                yield Sketch((production.build(),), 0, base_price, (), ())
                continue
            # A union or a subclass does not count as a choice. The rule that it leads to does.
            passes = not production.rule and len(production.body) == 1
            left, longest = choices - (not plain and not passes), min(symbol.span or inf, self._longest)
            found = (
                self._sketches(production.body[0], left, provisional)
                if passes
                else self._applied(production, base_price, left, longest, provisional)
            )
            for sketch in found:
                chosen, top = sketch.chosen, sketch.rules[:1]
                if not plain and chosen[:1] != top:
                    chosen = top + chosen
                if len(chosen) <= choices and len(sketch.tokens) <= longest:
                    yield sketch if chosen is sketch.chosen else sketch._replace(chosen=chosen)

    def _applied(
        self,
        production: Production,
        base_price: float,
        choices: int,
        longest: float,
        provisional: _Provisional,
    ) -> Iterator[Sketch]:
        rule, body = production.rule, production.body
        names = [name for name, shape in field_shapes(rule).items() if is_part(shape)] if rule else []
        named = head_field(rule.cls) if rule else None
        for varied in range(len(body)) if choices and body else [-1]:
            each = (self._sketches(s, choices * (at == varied), provisional) for at, s in enumerate(body))
            for parts in product(*each):
                if sum([len(part.tokens) for part in parts]) > longest:
                    continue
                with_heads = [at for at, part in enumerate(parts) if part.head is not None]
                main = names.index(named) if named in names else with_heads[-1] if with_heads else None
                if main is not None and main not in with_heads:
                    continue
                yield Sketch(
                    tuple([token for part in parts for token in part.tokens]),
                    None
                    if main is None
                    else sum(len(p.tokens) for p in parts[:main]) + (parts[main].head or 0),
                    base_price + sum([part.price for part in parts]),
                    sum((part.rules for part in parts), (rule.cls,) if rule else ()),
                    sum((part.chosen for part in parts), ()),
                )
