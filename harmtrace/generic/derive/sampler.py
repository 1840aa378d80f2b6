"""This module grows well-formed trees. `sample` and the Hypothesis strategy differ only in who chooses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from harmtrace.generic.compile.frames import Frame, frame_inside, shifted
from harmtrace.generic.compile.symbols import READ, Route, Symbol, root_named
from harmtrace.generic.derive.derivation import Derivation
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.node import Node, parts, walk
from harmtrace.generic.types.reflect import fields
from harmtrace.generic.types.shapes import GrammarError, OneOrMore, Value

# A chooser gets a symbol, the numbers of its productions that still fit, and the number of leaves so far. The
# productions are listed smallest and cheapest first, and it answers with a place in that list.
Chooser = Callable[[Symbol, Sequence[int], int], int]
Filler = Callable[[Value], object]  # gives a terminal its value

_MAX_DEAD_ENDS = 10_000
_PATIENCE = 8  # After this many dead ends, the search jumps back to an ancestor.


class _Goal(NamedTuple):
    """A goal is a symbol that is still to be expanded. It is linked to the goals that come `later`."""

    symbol: Symbol
    deadline: float  # the most leaves that the tree may have when this symbol is complete
    frame: Frame
    later: _Goal | None
    route: Route = ()  # choices that are already made
    parent: int = -1  # the place of its parent's decision in the trail


class _Decision(NamedTuple):
    """This is a point that the search can return to. The first of `untried` is the present choice."""

    goal: _Goal
    leaves: int
    last: Node | None
    untried: list[int]


def cost_of(grammar: Grammar, tree: Node) -> int:
    """Gives the sum of the costs of a tree's rules. It counts no repairs, joins or evidence."""
    return sum(grammar.cost(type(node)) for node in walk(tree))


def sample(
    grammar: Grammar, seed: int | Random, start: object = None, *, min_leaves: int = 0, max_leaves: int = 32
) -> Node:
    """Draws a random typed tree, choosing each rule by its `rarity`, as `surprise` assumes.

    The same `seed` gives the same tree. The tree has at most `max_leaves` leaves, and a `GrammarError` is
    raised if none is found. The first tuple in it goes on until there are about `min_leaves`, if it can.
    """
    random = seed if isinstance(seed, Random) else Random(seed)
    outermost = None

    def choose(symbol: Symbol, options: Sequence[int], leaves: int) -> int:
        nonlocal outermost
        if isinstance(symbol.shape, OneOrMore) and len(symbol.productions) > 1:
            outermost = outermost or symbol
            if symbol is outermost and min_leaves:
                return len(options) - 1 if leaves + random.randint(1, 4) < min_leaves else 0
        chances = grammar.chances(symbol)
        return random.choices(range(len(options)), [chances[at] for at in options])[0]

    def fill(value: Value) -> object:
        drawn = {str: random.choice(ascii_lowercase), bool: random.random() < 0.5}
        return random.choice(value.options or [drawn.get(value.kind, value.kind(random.randrange(100)))])

    return grow(grammar, choose, fill, start, max_leaves)


def least_tree(grammar: Grammar, rule: type[Node], start: object = None) -> Node | None:
    """Gives a tree with the fewest leaves that uses the rule, or None if no tree does."""
    try:
        return grow(grammar, lambda *_: 0, lambda value: value.plain, start, inf, rule)
    except GrammarError:
        return None


def grow(
    grammar: Grammar,
    choose: Chooser,
    fill: Filler,
    start: object,
    max_leaves: float,
    using: type[Node] | None = None,
) -> Node:
    """Grows a tree within every depth and span, whose leaves `may_follow` each other.

    `choose` picks the productions, and `fill` gives the terminals their values. The tree has the rule
    `using`, if one is given.
    """
    root = as_grammar(grammar).ground.start(start)
    route = grammar.ground.routes(root).get(using, ()) if using else ()
    if using and not (route and _size(root, route) <= max_leaves):
        raise GrammarError(f"found no tree of at most {max_leaves} leaves that uses it", using.__name__)
    goal: _Goal | None = _Goal(root, max_leaves, None, None, route)
    leaves, last = 0, None
    trail: list[_Decision] = []
    dead_ends = stalls = 0
    while goal:
        goal = goal._replace(deadline=min(goal.deadline, leaves + (goal.symbol.span or inf)))
        options = _options(grammar, goal, leaves, last)
        if len(options) > 1 or isinstance(goal.symbol.shape, OneOrMore):
            options.insert(0, options.pop(choose(goal.symbol, options, leaves)))
        trail.append(_Decision(goal, leaves, last, options))
        if not options and (stalls := stalls + 1) % _PATIENCE == 0 and (culprit := _culprit(trail)):
            del trail[culprit + 1 :], trail[culprit].untried[0]
        while not trail[-1].untried:
            trail.pop()
            dead_ends += 1
            if not trail or dead_ends > _MAX_DEAD_ENDS:
                raise GrammarError(f"found no tree of at most {max_leaves} leaves", str(root.shape))
            del trail[-1].untried[0]
        goal, leaves, last = _advance(trail[-1], len(trail) - 1)
    tokens = [_filled(_token(step.goal), fill) for step in trail if step.goal.symbol.terminal]
    choices = [step.untried[0] for step in trail]
    return Derivation(grammar.plan, root_named(start, grammar.plan.roots), choices, tokens).parse.tree


def _culprit(trail: Sequence[_Decision]) -> int:
    """Gives the nearest ancestor with another choice, or 0. Retrying each left sibling can take for ever."""
    at = trail[-1].goal.parent
    while at >= 0 and len(trail[at].untried) < 2:
        at = trail[at].goal.parent
    return max(at, 0)


def _filled(token: Node, fill: Filler) -> Node:
    pairs = zip(fields(type(token)).values(), parts(token), strict=True)
    return type(token)(*[fill(shape) if isinstance(shape, Value) else part for shape, part in pairs])


def _options(grammar: Grammar, goal: _Goal, leaves: int, last: Node | None) -> list[int]:
    if goal.symbol.terminal:
        return [READ] if last is None or grammar.may_follow(last, _token(goal)) else []
    if goal.route:
        return [goal.route[0][0]]
    return [at for size, _, at in grammar.ground.ranked(goal.symbol) if leaves + size <= goal.deadline]


def _advance(step: _Decision, number: int) -> tuple[_Goal | None, int, Node | None]:
    symbol, deadline, frame, later, route, _ = step.goal
    production = symbol.productions[step.untried[0]]
    if symbol.terminal:
        return later, step.leaves + 1, _token(step.goal)
    for at, part in reversed(list(enumerate(production.body))):
        onward = route[1:] if route and route[0][1] == at else ()
        later = _Goal(part, deadline, frame_inside(frame, symbol.shape), later, onward, number)
        deadline -= _size(part, onward)  # what comes earlier must leave room for this part
    return later, step.leaves, step.last


def _size(symbol: Symbol, route: Route) -> float:
    """Gives the fewest leaves that a symbol can have, once the choices of a route are made."""
    size = symbol.size
    for choice, at in route:
        production = symbol.productions[choice]
        size += symbol.terminal + production.size - symbol.size
        symbol = production.body[at] if at >= 0 else symbol
    return size


def _token(goal: _Goal) -> Node:
    return shifted(goal.symbol.productions[READ].build(), goal.frame)
