"""This module grounds a grammar: it makes a plain symbol for each type that the root can reach."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from math import inf
from typing import TypeAlias, cast

from harmtrace.generic.compile.depth import Depths, Nesting, nesting_inside
from harmtrace.generic.compile.symbols import READ, Ground, Production, Symbol
from harmtrace.generic.compile.validate import check_classes, check_symbols
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.node import Node, typed
from harmtrace.generic.types.origins import WithOrigin, assembled
from harmtrace.generic.types.reflect import has_frames, is_part, is_terminal, lineage, parent
from harmtrace.generic.types.rule_set import RuleSet
from harmtrace.generic.types.shapes import FixedTuple, Framed, OneOf, OneOrMore, Shape, Type, Value


def ground(grammar: RuleSet) -> Ground:
    """Gives the plain context-free grammar for some rule classes, or raises a `GrammarError`."""
    check_classes(grammar)
    grounder = _Grounder(grammar)
    roots = {root: grounder.symbol(root, ()) for root in grammar.families.instances(grammar.root)}
    any_root = grounder.symbol(OneOf(tuple(roots)), ())
    symbols = grounder.finish()
    _measure(symbols)
    roots = {root: symbol for root, symbol in roots.items() if symbol.size < inf}
    check_symbols(symbols, list(roots.values()), grammar.root)
    for symbol in symbols:
        symbol.productions = [production for production in symbol.productions if production.size < inf]
    _find_fillers(symbols)
    return Ground(symbols, roots, any_root)


_Key: TypeAlias = tuple[Shape, Nesting]


class _Grounder:
    """This makes each symbol when it is first asked for, and then its productions."""

    def __init__(self, grammar: RuleSet) -> None:
        self.grammar = grammar
        self.depths = Depths(grammar.rules)
        self.subclasses: dict[type[Node], list[type[Node]]] = defaultdict(list)
        for cls in dict.fromkeys(cls for rule in grammar.rules for cls in lineage(rule)):
            self.subclasses[parent(cls)].append(cls)
        self.known: dict[_Key, Symbol] = {}
        self.pending: list[_Key] = []
        self.runs: list[Symbol] = []

    def symbol(self, shape: Shape, nesting: Nesting) -> Symbol:
        key = shape, self.depths.relevant(shape, nesting)
        if key not in self.known:
            self.known[key] = Symbol(*key)
            self.pending.append(key)
        return self.known[key]

    def finish(self) -> list[Symbol]:
        while self.pending:
            shape, nesting = key = self.pending.pop()
            symbol = self.known[key]
            symbol.productions = self.expand(shape, nesting)
            if isinstance(shape, Type):
                symbol.terminal = shape.cls in self.grammar and is_terminal(shape.cls)
                symbol.span = 1 if symbol.terminal else self.grammar.span(shape.cls)
        for symbol in self.known.values():
            if isinstance(symbol.shape, OneOf):  # a union has a span if all its members do
                spans = [production.body[0].span or 0 for production in symbol.productions]
                symbol.span = max(spans) if spans and all(spans) else None
        return [*self.known.values(), *self.runs]

    def expand(self, shape: Shape, nesting: Nesting) -> list[Production]:
        symbol = partial(self.symbol, nesting=nesting)
        match shape:
            case Type(cls):
                found = self.apply(shape, nesting) if cls in self.grammar else []
                instances = self.grammar.families.instances
                for instance in (each for sub in self.subclasses[cls] for each in instances(sub, shape)):
                    if (
                        self.subclasses[instance.cls]
                        or is_terminal(instance.cls)
                        or self.grammar.span(instance.cls) != self.grammar.span(cls)
                    ):
                        found.append(Production((symbol(instance),), _same))
                    else:  # a separate symbol would only make the chart larger
                        found += self.apply(instance, nesting)
                return found
            case OneOf(items):
                return [Production((symbol(item),), _same) for item in items]
            case Framed(item, Type(origin)):
                return [Production((symbol(item),), partial(WithOrigin, origin))]
            case FixedTuple(items):
                return [Production(tuple(map(symbol, items)), _row)]
            case OneOrMore(item):
                # The run gathers its items last first, so that a long tuple is built in linear time.
                self.runs.append(run := Symbol(shape))
                run.productions = [
                    Production((symbol(item),), _gather),
                    Production((symbol(item), run), _gather),
                ]
                return [Production((run,), _in_order)]
        return [Production((), _nothing)]

    def apply(self, rule: Type, nesting: Nesting) -> list[Production]:
        shapes = field_shapes(rule).values()
        indices = {
            at: shape.plain if isinstance(shape, Value) else cast(Type, shape).cls()
            for at, shape in enumerate(shapes)
            if not is_part(shape)
        }
        build = partial(assembled if has_frames(rule.cls) else typed, rule)
        build = partial(_with_indices, build, indices) if indices else build
        cost = self.grammar.cost(rule.cls)
        if is_terminal(rule.cls):
            return [
                Production((), build, cost, rule),
                Production((), build, cost + self.grammar.insertion, rule),
            ]
        if (inside := nesting_inside(self.grammar, rule.cls, nesting)) is None:
            return []
        body = tuple(self.symbol(shape, inside) for shape in shapes if is_part(shape))
        return [Production(body, build, cost, rule)]


# These build the values of productions. They are no lambdas, because a plan must be pickled.


def _same(value: object) -> object:
    return value


def _nothing() -> None:
    return None


def _row(*values: object) -> tuple[object, ...]:
    return values


def _in_order(gathered: list[object]) -> tuple[object, ...]:
    return tuple(reversed(gathered))


def _gather(item: object, later: list[object] | None = None) -> list[object]:
    later = later or []
    later.append(item)
    return later


def _with_indices(build: Callable[..., Node], indices: dict[int, object], *body: object) -> Node:
    values = list(body)
    for at, index in indices.items():
        values.insert(at, index)
    return build(*values)


def _measure(symbols: list[Symbol]) -> None:
    """Finds each symbol's size. It stays infinite where no finite tree has that type."""
    changed = True
    while changed:
        changed = False
        for symbol in reversed(symbols):
            for production in symbol.productions:
                size = symbol.terminal + production.size
                if size < symbol.size:
                    symbol.size, changed = size, True


def _find_fillers(symbols: list[Symbol]) -> None:
    """Finds each symbol's cheapest derivation that reads no token."""
    changed = True
    while changed:
        changed = False
        for symbol in reversed(symbols):
            for choice, production in enumerate(symbol.productions):
                cost = production.cost + sum([part.filler_cost for part in production.body])
                if cost < symbol.filler_cost and not (symbol.terminal and choice == READ):
                    symbol.filler_cost, changed = cost, True
                    symbol.filler = sum((part.filler for part in production.body), (choice,))
