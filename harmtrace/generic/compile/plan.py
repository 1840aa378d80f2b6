"""A plan is the ground grammar in numbers. It has all that is needed to build the tree of a derivation."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from harmtrace._ext import places
from harmtrace.generic.compile.frames import frame_inside
from harmtrace.generic.compile.symbols import READ, Ground, Symbol
from harmtrace.generic.types.reflect import fields, head_field, is_part, is_terminal
from harmtrace.generic.types.shapes import Type

_NativeProduction: TypeAlias = tuple[
    int, object, list[tuple[int, str | None, bool]]
]  # as `places.Plan` takes it


class Plan(NamedTuple):
    """This numbers the symbols and the productions of a ground grammar."""

    roots: list[Type]  # the instances of the root
    starts: dict[Type | None, int]  # the symbol of each root, where None stands for any
    rules: list[Type | None]  # of each production
    builders: list[tuple[Callable[..., Any], int]]  # of each production, with the number of its parts
    native: places.Plan


def plan(ground: Ground) -> Plan:
    """Gives the plan of a ground grammar."""
    symbols = {symbol: number for number, symbol in enumerate(ground.symbols)}

    def step(symbol: Symbol, choice: int) -> _NativeProduction:
        production = symbol.productions[choice]
        body = [symbols[part] for part in production.body]
        if not (rule := production.rule):
            return places.PLUMBING, frame_inside(None, symbol.shape), [(part, None, False) for part in body]
        if is_terminal(rule.cls):
            return places.READ if choice == READ else places.INSERTED, rule, []
        names = [name for name, shape in fields(rule.cls).items() if is_part(shape)]
        head = head_field(rule.cls)
        return (
            places.BRANCH,
            rule,
            [(part, name, name == head) for part, name in zip(body, names, strict=True)],
        )

    productions = [production for symbol in symbols for production in symbol.productions]
    firsts = list(accumulate((len(symbol.productions) for symbol in symbols), initial=0))
    steps = [step(symbol, choice) for symbol in symbols for choice in range(len(symbol.productions))]
    return Plan(
        list(ground.roots),
        {None: symbols[ground.any_root]} | {root: symbols[symbol] for root, symbol in ground.roots.items()},
        [each.rule for each in productions],
        [(each.build, len(each.body)) for each in productions],
        places.Plan(firsts, steps),
    )
