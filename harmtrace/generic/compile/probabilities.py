"""This module gives the chance of each choice in a random tree, from the rarities of the rules.

Of the rules that can fill a field, each is chosen in proportion to 2 ** (-rarity / 2). `None` and a tuple
weigh 1 beside them, and a tuple goes on for one more item half of the time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

from harmtrace.generic.compile.symbols import READ, Production, Symbol
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.rule_set import COST_PER_BIT
from harmtrace.generic.types.shapes import OneOrMore

Rarity: TypeAlias = Callable[[type[Node]], float]
Options: TypeAlias = Counter[type[Node] | None]  # None counts whatever is no rule

_MAX_BITS = 500  # so that the ratio of two weights is still a float


def rule_of(production: Production) -> type[Node] | None:
    """Gives the class of a production's rule, or None if it has no rule."""
    return production.rule.cls if production.rule else None


def only_passes_on(production: Production) -> bool:
    """Tells whether a production only picks a subclass or a union's member, which makes the real choice."""
    return (
        not production.rule
        and len(production.body) == 1
        and not isinstance(production.body[0].shape, OneOrMore)
    )


def options(symbol: Symbol) -> list[Options]:
    """Gives, for each production, how many instances of each rule it stands for."""
    if isinstance(symbol.shape, OneOrMore):
        return [Counter([None]) for _ in symbol.productions]
    found: list[Options] = []
    for choice, production in enumerate(symbol.productions):
        if only_passes_on(production):
            found.append(sum(options(production.body[0]), Counter()))
        else:
            inserted = symbol.terminal and choice != READ
            found.append(Counter([] if inserted else [rule_of(production)]))
    return found


def weight_of(rarity: float) -> float:
    """Gives the relative chance of a rule that has this rarity."""
    return 2 ** -max(-_MAX_BITS, min(rarity / COST_PER_BIT, _MAX_BITS))


def chances(symbol: Symbol, rarity: Rarity) -> list[float]:
    """Gives the chance of each of the symbol's productions."""
    weights = [
        sum(count * (weight_of(rarity(rule)) if rule else 1) for rule, count in instances.items())
        for instances in options(symbol)
    ]
    return [each / sum(weights) for each in weights]
