"""The ground grammar in numbers: all that it takes to follow a derivation."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from harmtrace._ext import skeleton
from harmtrace.generic.compile.symbols import READ, Ground, Production
from harmtrace.generic.types.reflect import fields, head_field, is_part, is_terminal
from harmtrace.generic.types.shapes import Type

_NONE = -1
_Numbers: TypeAlias = tuple[int, int, list[tuple[int, int]]]


class Plan(NamedTuple):
    roots: list[Type]
    starts: dict[Type | None, int]  # None is any root
    fields: list[str]
    # By production
    rules: list[Type | None]
    builders: list[tuple[Callable[..., Any], int]]  # each with the number of its parts
    native: skeleton.Plan


def plan(ground: Ground) -> Plan:
    symbols = {symbol: number for number, symbol in enumerate(ground.symbols)}
    names: dict[str, int] = {}

    def field(name: str | None) -> int:
        return _NONE if name is None else names.setdefault(name, len(names))

    def numbers(production: Production, choice: int) -> _Numbers:
        body = [symbols[part] for part in production.body]
        if not (rule := production.rule):
            return skeleton.PLUMBING, _NONE, [(part, _NONE) for part in body]
        if is_terminal(rule.cls):
            return skeleton.READ if choice == READ else skeleton.INSERTED, _NONE, []
        own = [field(name) for name, shape in fields(rule.cls).items() if is_part(shape)]
        return skeleton.BRANCH, field(head_field(rule.cls)), list(zip(body, own, strict=True))

    productions = [(each, choice) for symbol in symbols for choice, each in enumerate(symbol.productions)]
    firsts = list(accumulate((len(symbol.productions) for symbol in symbols), initial=0))
    native = skeleton.Plan(firsts, [numbers(*each) for each in productions])
    return Plan(
        list(ground.roots),
        {None: symbols[ground.any_root]} | {root: symbols[symbol] for root, symbol in ground.roots.items()},
        list(names),
        [each.rule for each, _ in productions],
        [(each.build, len(each.body)) for each, _ in productions],
        native,
    )
