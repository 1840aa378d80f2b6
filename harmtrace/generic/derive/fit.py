"""This module fits a grammar's numbers: costs from trees, costs by trial, and rarities from counts."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log2
from typing import TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from harmtrace._ext.chart import FINENESS_OF_WEIGHTS, JoinWeights
from harmtrace.generic.compile.probabilities import only_passes_on, options, rule_of, weight_of
from harmtrace.generic.compile.symbols import Symbol
from harmtrace.generic.compile.tables import Tables
from harmtrace.generic.derive.forest import Expectation
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.instances import Families, field_shapes
from harmtrace.generic.types.joins import JoinCosts
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node, nodes_in, parts, type_of, walk
from harmtrace.generic.types.reflect import is_terminal
from harmtrace.generic.types.rule_set import COST_PER_BIT
from harmtrace.generic.types.shapes import OneOrMore, Shape, Type, terms

G = TypeVar("G", bound=Grammar)
Floats: TypeAlias = NDArray[np.float64]

_MAX_ROUNDS, _TOLERANCE = 10_000, 1e-6


def refit(grammar: G, trees: Iterable[Node], trust: float = 10) -> G:
    """Gives the grammar with each rule's cost fitted to some typed trees, such as the parser's.

    A rule costs as much as it is surprising in the places where it could have been used. Each present cost
    counts as `trust` uses of its rule, so a few trees move it only a little. A rule keeps its cost if it is a
    terminal, is `settled`, or had no chance in the trees.
    """
    uses: Counter[type[Node]] = Counter()
    slots: Counter[Shape] = Counter()
    for node in (node for tree in trees for node in walk(tree)):
        uses[type(node)] += 1
        for shape, value in zip(field_shapes(cast(Type, type_of(node))).values(), parts(node), strict=True):
            slots[shape] += len(nodes_in(value))

    def cost(rule: type[Node]) -> int:
        present = grammar.cost(rule)
        chances = sum(count * _ways(grammar.families, rule, shape) for shape, count in slots.items())
        if rule.settled or not chances:
            return present
        believed = trust * 2 ** min(present / COST_PER_BIT, 100)
        bits = log2((chances + believed) / (uses[rule] + trust))
        return max(round(COST_PER_BIT * bits), min(present, 1))  # a free rule could close a free cycle

    return grammar.with_costs(
        {rule: cost(rule) for rule in as_grammar(grammar).rules if not is_terminal(rule)}
    )


def _ways(families: Families, rule: type[Node], slot: Shape) -> int:
    """Counts the instances of a rule that could fill a slot."""
    goals = (term for term in terms(slot) if isinstance(term, Type) and issubclass(rule, term.cls))
    return max((len(families.instances(rule, goal)) for goal in goals), default=0)


class Tuning:
    """A tuning lets a `Forest` try other costs without compiling the grammar again.

    The costs are a vector with one for each rule of the grammar, followed by the weights of its joins.
    `start` is the vector that the grammar has now.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self._rules = grammar, len(grammar.rules)
        numbers = {rule: at for at, rule in enumerate(grammar.rules)}
        # One number past the rules stands for the productions that have none.
        self._rule_of = np.array(
            [numbers[p.rule.cls] if p.rule else self._rules for p in grammar.ground.productions]
        )
        joins = np.array(grammar.joins.dense() if grammar.joins else []) / FINENESS_OF_WEIGHTS
        self.start = np.concatenate([[grammar.cost(rule) for rule in grammar.rules], joins])
        self.set(self.start)

    def set(self, costs: Floats) -> None:
        """Makes this vector the costs that are being tried."""
        self._changes = np.append((costs - self.start)[: self._rules], 0)[self._rule_of]
        self._costs: dict[Tables, Floats] = {}
        joins = self.grammar.joins
        self.joins: JoinWeights | None = joins.native_with(self._weights(costs)) if joins else None

    def costs(self, tables: Tables) -> Floats:
        """Gives the cost of each production of the chart."""
        if tables not in self._costs:
            owners, uses = _uses(tables)
            changes = np.bincount(owners, self._changes[uses], len(tables.costs))
            self._costs[tables] = np.add(tables.costs, changes, dtype=np.float64)
        return self._costs[tables]

    def productions(self, expected: Expectation) -> Floats:
        """Gives how often each production of the ground grammar is used."""
        owners, uses = _uses(expected.tables)
        return np.bincount(uses, np.asarray(expected.counts)[owners], len(self._rule_of)).astype(float)

    def rules(self, expected: Expectation) -> Floats:
        """Gives how often each rule is used."""
        return np.bincount(self._rule_of, self.productions(expected), self._rules + 1)[:-1].astype(float)

    def settings(self, costs: Floats, slightest: int) -> tuple[dict[type[Node], int], JoinCosts | None]:
        """Rounds a vector to rule costs and `JoinCosts`. Weights below `slightest` sixteenths are dropped."""
        rules = dict(zip(self.grammar.rules, np.rint(costs).astype(int).tolist(), strict=False))
        kept = tuple((at, each) for at, each in enumerate(self._weights(costs)) if abs(each) >= slightest)
        return rules, self.grammar.joins and JoinCosts(kept, self.grammar.joins.usual)

    def _weights(self, costs: Floats) -> array[int]:
        return array("i", np.rint(costs[self._rules :] * FINENESS_OF_WEIGHTS).astype(np.intc).tobytes())


def _uses(tables: Tables) -> tuple[NDArray[np.intp], NDArray[np.intc]]:
    """Gives each use of a ground production by one of the chart's, as two columns."""
    owners = np.repeat(np.arange(len(tables.costs)), np.diff(tables.uses.starts))
    return owners, np.asarray(tables.uses.numbers)


def fitted_rarities(grammar: Grammar, productions: Floats, trust: float) -> dict[type[Node], float]:
    """Gives the rarities under which these counts of ground productions are likeliest.

    Each present rarity counts as `trust` uses of its rule, so a rule that had no chance keeps it.
    """
    numbers: dict[type[Node] | None, int] = {rule: at for at, rule in enumerate(grammar.rules)}
    numbers[None] = len(grammar.rules)

    def offer(symbol: Symbol) -> tuple[int, ...]:
        """Symbols with the same offer are counted together, as frames may use one in place of another."""
        instances = sum(options(symbol), Counter())
        return tuple(instances[rule] for rule in numbers)

    choices, uses = defaultdict[tuple[int, ...], float](float), np.zeros(len(numbers))
    offers = memoised(offer)
    for symbol in grammar.ground.symbols:
        for count, production in zip(productions[symbol.first :], symbol.productions, strict=False):
            if not count or isinstance(symbol.shape, OneOrMore):
                continue
            choices[offers(symbol)] += count
            if only_passes_on(production):  # what follows is part of the same choice
                choices[offers(production.body[0])] -= count
            else:
                uses[numbers[rule_of(production)]] += count
    offered, counts = np.reshape(list(choices), (-1, len(numbers))), np.maximum(list(choices.values()), 0)
    weights = present = np.array([weight_of(grammar.rarity(rule)) for rule in grammar.rules] + [1])
    for _ in range(_MAX_ROUNDS):
        chances = counts / (offered @ weights) @ offered
        before, weights = weights, np.append(((uses + trust) / (chances + trust / present))[:-1], 1)
        if np.max(np.abs(weights / before - 1)) < _TOLERANCE:
            break
    rarities = np.round(-COST_PER_BIT * np.log2(weights), 1) + 0  # which turns -0 into 0
    return dict(zip(grammar.rules, rarities.tolist(), strict=False))
