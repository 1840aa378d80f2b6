"""This module finds the mistakes in a grammar. Each error names the class and the field to mend."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from math import inf

from harmtrace.generic.compile.symbols import READ, Ground, Production, Symbol
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.node import DECORATED, Node
from harmtrace.generic.types.reflect import (
    assigned_fields,
    bases,
    fields,
    head_field,
    is_index,
    is_part,
    is_terminal,
    lineage,
    parent,
)
from harmtrace.generic.types.rule_set import RuleSet
from harmtrace.generic.types.shapes import (
    FixedTuple,
    Framed,
    GrammarError,
    OneOf,
    OneOrMore,
    Shape,
    Type,
    Value,
    terms,
)

MAX_COST = 10_000
MAX_SPAN = 64
MAX_DEPTH = 32

_NO_RULE = "the grammar has no rule for {}: add one in the same step, as in `grammar + (A, B)`"


def check_classes(grammar: RuleSet) -> None:
    """Raises an error for a mistake that shows in the settings or in a single class."""
    _check_number("insertion", grammar.insertion, 1, MAX_COST, "Grammar")
    _check_number("deletion", grammar.deletion, 1, MAX_COST, "Grammar")
    if not (isinstance(grammar.temperature, int | float) and 0 < grammar.temperature < inf):
        raise GrammarError(f"temperature must be a number above 0, not {grammar.temperature!r}", "Grammar")
    for cls, span in grammar.spans.items():
        _check_number("span", span, 1, MAX_SPAN, cls.__name__)
    covered = {cls for rule in grammar.rules for cls in lineage(rule)}
    for rule in grammar.rules:
        _check_number("cost", grammar.cost(rule), 0, MAX_COST, rule.__name__)
        for cls in lineage(rule):
            if {"__dataclass_fields__", "__eq__"} & vars(cls).keys():
                raise GrammarError(DECORATED, cls.__name__)
            for name in assigned_fields(cls):
                cause = f"a field takes a colon: write `{name}: ...`, not `{name} = ...`"
                raise GrammarError(cause, f"{cls.__name__}.{name}")
            for keyword, most in (("depth", MAX_DEPTH), ("span", MAX_SPAN)):
                _check_number(keyword, vars(cls).get(keyword, 1), 1, most, cls.__name__)
        if parent(rule) in grammar and is_terminal(parent(rule)):
            raise GrammarError("a terminal can have no rules under it: refine its indices", rule.__name__)
        part_fields = [name for name, shape in fields(rule).items() if is_part(shape)]
        if part_fields and head_field(rule) not in (None, *part_fields):
            cause = f"head = {head_field(rule)!r} names no field: choose from {', '.join(part_fields)}"
            raise GrammarError(cause, rule.__name__)
        for name, shape in fields(rule).items():
            if part_fields and isinstance(shape, Value):
                cause = (
                    f"only a terminal carries a value: move it to one, or write a setting as `{name} = ...`"
                )
                raise GrammarError(cause, f"{rule.__name__}.{name}")
            for term in terms(shape):
                absent = isinstance(term, Type) and not is_index(term) and term.cls not in covered
                if absent and (lacks_rule(shape, grammar.rules) or not lacks_rule(term, grammar.rules)):
                    raise GrammarError(_NO_RULE.format(term), f"{rule.__name__}.{name}")


def lacks_rule(shape: Shape, rules: Sequence[type[Node]]) -> bool:
    """Tells whether every way to fill the shape names a rule that is not among these."""
    match shape:
        case OneOf(items):
            return all(lacks_rule(item, rules) for item in items)
        case FixedTuple(items):
            return any(lacks_rule(item, rules) for item in items)
        case OneOrMore(item) | Framed(item):
            return lacks_rule(item, rules)
        case Type(cls) if issubclass(cls, Node) and fields(cls):
            return not any(issubclass(rule, cls) for rule in rules)
    return False


def check_symbols(symbols: list[Symbol], roots: list[Symbol], root: type[Node]) -> None:
    """Raises an error if a rule has no finite tree, a cycle is free, or nesting has no bound."""
    _check_rules_finish(symbols)
    if not roots:
        raise GrammarError("no rule gives it a finite tree: add one that derives from it", root.__name__)
    _check_cycles_cost(symbols)
    _check_nesting_is_bounded(roots)


def _check_number(keyword: str, value: object, least: int, most: int, place: str) -> None:
    if not (isinstance(value, int) and least <= value <= most):
        raise GrammarError(f"{keyword} must be a whole number from {least} to {most}, not {value!r}", place)


def _place_of(production: Production, at: int) -> str:
    """Names the field that a part of a production stands in, as `Rule.field`."""
    assert production.rule
    names = [name for name, shape in field_shapes(production.rule).items() if is_part(shape)]
    return f"{production.rule.cls.__name__}.{names[at]}"


def _check_rules_finish(symbols: list[Symbol]) -> None:
    """A rule may fail to apply to some of its types, but not to all of them."""
    uses = [(p.rule.cls, p) for symbol in symbols for p in symbol.productions if p.rule]
    working = {rule for rule, production in uses if production.size < inf}
    stuck = [(p, part) for rule, p in uses if rule not in working for part in p.body if part.size == inf]
    if stuck:
        # Blame the innermost: the rules above it fail only because it does.
        production, part = min(reversed(stuck), key=lambda pair: bool(pair[1].productions))
        lack = "every rule for {} needs itself again: add one that ends" if part.productions else _NO_RULE
        raise GrammarError(lack.format(part.shape), _place_of(production, production.body.index(part)))


def _check_cycles_cost(symbols: list[Symbol]) -> None:
    """No symbol may rewrite to itself for free, or there would be no end of cheapest trees."""
    costless = [(s, p) for s in symbols if not s.terminal for p in s.productions if p.cost == 0]
    absent: set[Symbol] = set()  # those that can vanish at no cost
    while more := {s for s, p in costless if absent.issuperset(p.body)} - absent:
        absent |= more
    free = {
        (symbol, part): production
        for symbol, production in costless
        for at, part in enumerate(production.body)
        if absent.issuperset(production.body[:at] + production.body[at + 1 :])
    }
    graph: TopologicalSorter[Symbol] = TopologicalSorter()
    for symbol, part in free:
        graph.add(part, symbol)
    try:
        graph.prepare()
    except CycleError as error:
        cycle: list[Symbol] = error.args[1]
        for edge in pairwise(cycle):
            if free[edge].rule:
                cause = f"a free cycle: {edge[0].shape} rewrites to itself at no cost; give the rule a cost"
                raise GrammarError(cause, _place_of(free[edge], free[edge].body.index(edge[1]))) from None
        uses = ((p, at) for s in symbols for p in s.productions if p.rule for at in range(len(p.body)))
        place = next((_place_of(p, at) for p, at in uses if p.body[at].shape == cycle[0].shape), "")
        raise GrammarError("a free cycle: the tuple's items can be empty at no cost", place) from None


def _check_nesting_is_bounded(roots: list[Symbol]) -> None:
    """Outside any `span`, a symbol may come back only as the last part of itself."""
    for symbol in _unbounded_from(roots):
        for production in symbol.productions:
            for at, part in enumerate(production.body[:-1]):
                if symbol in _unbounded_from([part]):
                    place = _place_of(production, at) if production.rule else str(symbol.shape)
                    raise GrammarError(f"{part.shape} can nest without end: give its class a span", place)


def _unbounded_from(symbols: Iterable[Symbol]) -> list[Symbol]:
    found = [symbol for symbol in symbols if not symbol.span]
    for symbol in found:  # grows as it goes
        below = dict.fromkeys(part for production in symbol.productions for part in production.body)
        found += [part for part in below if not part.span and part not in found]
    return found


def check_usable(grammar: RuleSet, ground: Ground, rules: Sequence[type[Node]]) -> None:
    """Raises an error for any of these rules that is well written, but that no parse could ever use."""
    uses = defaultdict[type, list[tuple[Production, float]]](list)
    for symbol, room in _rooms(ground.any_root).items():
        for production in symbol.productions:
            if production.rule:
                uses[production.rule.cls].append((production, room))
    # A rule that is too long takes those below it down too, so it is the one to blame.
    for rule in sorted(rules, key=lambda rule: not uses[rule]):
        if not uses[rule]:
            remedy = "give it a base that is in use, or add a rule that uses it in the same step"
            raise GrammarError(f"no rule here has a place for a {bases(rule)[0]}: {remedy}", rule.__name__)
        fitting = [production for production, room in uses[rule] if production.size <= room]
        if not fitting:
            production, room = max(uses[rule], key=lambda use: use[1] - use[0].size)
            remedy = "shorten it" + (", or give it a base with a longer span" if lineage(rule)[1:] else "")
            cause = f"it needs {production.size} tokens, and its span leaves room for {room}: {remedy}"
            raise GrammarError(cause, rule.__name__)
        if all(_merging(grammar, production) for production in fitting):
            cause = "it always merges with the field before it: leave one out, or use kinds that stay apart"
            raise GrammarError(cause, _place_of(fitting[0], _merging(grammar, fitting[0])))


def _rooms(root: Symbol) -> dict[Symbol, float]:
    """Gives, for each symbol that a tree can hold, the most tokens that the spans above it allow."""
    rooms, pending = {root: root.span or inf}, [root]
    while pending:
        symbol = pending.pop()
        for production in symbol.productions:
            spare = rooms[symbol] - production.size
            for part in production.body if spare >= 0 else ():
                if (room := min(part.size + spare, part.span or inf)) > rooms.get(part, -1):
                    rooms[part] = room
                    pending.append(part)
    return rooms


def _merging(grammar: RuleSet, production: Production) -> int:
    """Gives the place of a part whose first token can never follow the part before it, or else 0."""
    for at, (before, after) in enumerate(pairwise(production.body), 1):
        pairs = ((last, first) for last in _edge(before, -1) for first in _edge(after, 0))
        if not any(last is None or first is None or grammar.may_follow(last, first) for last, first in pairs):
            return at
    return 0


def _edge(start: Symbol, side: int) -> Iterator[Node | None]:
    """Yields the tokens that can begin (side 0) or end (side -1) a symbol. None means any token."""
    symbols = [start]
    for symbol in symbols:  # grows as it goes
        if symbol.terminal:
            yield symbol.productions[READ].build()
        elif not symbol.size or isinstance(symbol.shape, Framed):
            yield None
        else:
            symbols += {production.body[side] for production in symbol.productions}.difference(symbols)
