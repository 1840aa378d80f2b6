"""A rule set is all that a grammar states, before anything is derived from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeAlias

import attrs

from harmtrace.generic.types.instances import Families, indices_named_by
from harmtrace.generic.types.joins import JoinCosts
from harmtrace.generic.types.node import Index, Node
from harmtrace.generic.types.reflect import fields, is_rule, lineage
from harmtrace.generic.types.shapes import FixedTuple, GrammarError, OneOrMore, Type, terms

Rules: TypeAlias = type[Node] | Iterable[type[Node]]  # one rule or several

# Sampling and fitting read costs as surprise: this much more cost makes a rule half as likely.
COST_PER_BIT = 2


def distinct(rules: Rules) -> tuple[type[Node], ...]:
    """Gives one rule or several as a tuple without repeats, and raises an error for anything else."""
    named: dict[str, type[Node]] = {}
    many = isinstance(rules, Iterable) and not (hasattr(rules, "__origin__") or isinstance(rules, str))
    for rule in rules if isinstance(rules, Iterable) and many else [rules]:
        if not (isinstance(rule, type) and issubclass(rule, Node)):
            raise GrammarError(f"a rule is a subclass of Node, without type arguments; got {rule!r}")
        if not is_rule(rule):
            raise GrammarError("it has no fields, so it is a category and not a rule", rule.__name__)
        if named.setdefault(rule.__name__, rule) is not rule:
            raise GrammarError("another rule has this name: rename it, or take the other out", rule.__name__)
    return tuple(named.values())


def _category(root: type[Node]) -> type[Node]:
    if not (isinstance(root, type) and issubclass(root, Node)):
        raise GrammarError(f"the root is a subclass of Node, without type arguments; got {root!r}")
    return root


@attrs.frozen(eq=False, repr=False)  # `Grammar` generates these
class RuleSet:
    """This holds the rules and settings of a `Grammar`, which explains them. The compiler reads only this."""

    root: type[Node] = attrs.field(converter=_category)
    rules: tuple[type[Node], ...] = attrs.field(converter=distinct)
    insertion: int = attrs.field(default=10, kw_only=True)
    deletion: int = attrs.field(default=10, kw_only=True)
    unlimited: tuple[type[Node], ...] = attrs.field(default=(), kw_only=True)
    spans: Mapping[type[Node], int] = attrs.field(factory=dict, kw_only=True, hash=False)
    repairs_last: bool = attrs.field(default=False, kw_only=True)
    joins: JoinCosts | None = attrs.field(default=None, kw_only=True, repr=False)
    temperature: float = attrs.field(default=1, kw_only=True)
    _costs: Mapping[type[Node], int] = attrs.field(factory=dict, kw_only=True, hash=False, repr=False)
    _rarities: Mapping[type[Node], float] = attrs.field(factory=dict, kw_only=True, hash=False, repr=False)

    def __contains__(self, rule: object) -> bool:
        return rule in self.rules

    def cost(self, rule: type[Node]) -> int:
        """Gives a rule's cost in this grammar: what `with_costs` gave it, or else what its class says."""
        return self._costs.get(rule, rule.cost)

    def rarity(self, rule: type[Node]) -> float:
        """Tells how seldom `sample` chooses a rule, on the scale of costs. By default it is the cost."""
        return self._rarities.get(rule, self.cost(rule))

    def span(self, cls: type[Node]) -> int | None:
        """Gives the most tokens that a node of this class may cover. A category has room for its rules."""
        stated = self._stated_span(cls)
        if stated is None or is_rule(cls):
            return stated
        return max([stated, *(self._stated_span(rule) or 0 for rule in self.rules if issubclass(rule, cls))])

    @cached_property
    def recursive_categories(self) -> frozenset[type]:
        """Gives the categories that can hold themselves before their end, with their subclasses."""
        inner = {
            rule: [t.cls for s in fields(rule).values() for t in terms(s) if isinstance(t, Type)]
            for rule in self.rules
        }
        found: set[type] = set()
        for rule in self.rules:
            *early, last = fields(rule).values()
            shapes = [*early, last] if isinstance(last, OneOrMore | FixedTuple) else early
            below = [term.cls for shape in shapes for term in terms(shape) if isinstance(term, Type)]
            for cls in below:  # grows as it goes
                below += {
                    each for other in self.rules if issubclass(other, cls) for each in inner[other]
                } - set(below)
            found |= {cls for cls in below if issubclass(rule, cls)}
        return frozenset(
            found | {cls for rule in self.rules for cls in lineage(rule) if issubclass(cls, tuple(found))}
        )

    def _stated_span(self, cls: type[Node]) -> int | None:
        nearest = next(base for base in cls.__mro__ if base in self.spans or "span" in vars(base))
        return self.spans.get(nearest, cls.span)

    def relation(self, first: Node, second: Node) -> tuple[int, int]:
        """Describes two tokens for the costs of joins, by a number from 1 to 15 and one from 0 to 15."""
        return 1 + (first != second) + (type(first) is not type(second)), 0

    def kind(self, token: Node) -> int:
        """Describes a token for the costs of joins, by a number from 0 to 7."""
        return 0

    def indices(self) -> Iterator[type[Index]]:
        """Yields the indices that the grammar names."""
        return (index for rule in self.rules for index in indices_named_by(rule))

    @cached_property
    def families(self) -> Families:
        """Gives the members of each family of indices in this grammar."""
        return Families(self.indices())

    def may_follow(self, previous: Node, token: Node) -> bool:
        """Tells whether an input can hold these two tokens in a row. The sampler makes only such pairs."""
        return True
