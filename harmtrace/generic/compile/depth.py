"""This module counts how deep the rules under each `depth=` declaration have nested."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.reflect import fields, is_terminal, lineage
from harmtrace.generic.types.rule_set import RuleSet
from harmtrace.generic.types.shapes import Shape, Type, terms

# A nesting lists the declaring class of each limited rule above a node, in a fixed order.
Nesting: TypeAlias = tuple[type[Node], ...]


def limit_of(rule: type[Node]) -> type[Node] | None:
    """Gives the nearest class that declares a depth. All the rules under it share one count."""
    return None if is_terminal(rule) else next((cls for cls in lineage(rule) if "depth" in vars(cls)), None)


def nesting_inside(grammar: RuleSet, rule: type[Node], nesting: Nesting) -> Nesting | None:
    """Gives the nesting inside one more use of `rule`, or None where that is too deep."""
    if (limit := limit_of(rule)) is None or limit in grammar.unlimited:
        return nesting
    return None if nesting.count(limit) == limit.depth else tuple(sorted((*nesting, limit), key=id))


class Depths:
    """This knows which depth limits can matter below each class."""

    def __init__(self, rules: Sequence[type[Node]]) -> None:
        self._rules = rules
        self._limits_below: dict[type, set[type[Node] | None]] = {}

    def relevant(self, shape: Shape, nesting: Nesting) -> Nesting:
        """Drops the counts that no rule within `shape` consults, so that symbols can be shared."""
        classes = [term.cls for term in terms(shape) if isinstance(term, Type)] if nesting else []
        return tuple([limit for limit in nesting if any(limit in self._limits(cls) for cls in classes)])

    def _limits(self, cls: type) -> set[type[Node] | None]:
        if cls not in self._limits_below:
            self._limits_below[cls] = set(map(limit_of, rules_below(cls, self._rules)))
        return self._limits_below[cls]


def rules_below(cls: type, rules: Sequence[type[Node]]) -> set[type[Node]]:
    """Gives the rules that a tree of this class can hold, whatever its type arguments are."""
    wanted, found = [cls], set[type[Node]]()
    for goal in wanted:  # grows as it goes
        fresh = [rule for rule in rules if rule not in found and issubclass(rule, goal)]
        found.update(fresh)
        wanted += set[type]().union(*map(_classes_in, fresh)).difference(wanted)
    return found


@memoised
def _classes_in(rule: type[Node]) -> set[type]:
    return {term.cls for shape in fields(rule).values() for term in terms(shape) if isinstance(term, Type)}
