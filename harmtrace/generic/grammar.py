"""A `Grammar` is an immutable set of rule classes under a root. It keeps what is compiled from it."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, Self, TypeAlias, TypeVar, cast

import attrs

from harmtrace import cache
from harmtrace.generic.compile.frames import without_frames
from harmtrace.generic.compile.ground import ground
from harmtrace.generic.compile.plan import Plan, plan
from harmtrace.generic.compile.probabilities import chances
from harmtrace.generic.compile.symbols import Ground, Symbol
from harmtrace.generic.compile.tables import Tables
from harmtrace.generic.compile.validate import MAX_COST, check_usable, lacks_rule
from harmtrace.generic.types.instances import Families
from harmtrace.generic.types.joins import JoinCosts
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node
from harmtrace.generic.types.reflect import fields, head_field
from harmtrace.generic.types.rule_set import Rules, RuleSet, distinct
from harmtrace.generic.types.shapes import GrammarError, Type

T = TypeVar("T")

Costs: TypeAlias = Mapping[type[Node], int] | Mapping[str, Any]  # by class, or by name
# Costs by name may also have these two keys.
JOINS = "(joins)"  # holds what `JoinCosts.to_data` gave
FREQUENCIES = "(frequencies)"  # maps the names of rules to their rarities

_TOKENS_KEPT = 512


@attrs.frozen
class Grammar(RuleSet):
    """A grammar is an immutable set of rules, with the category that a whole tree belongs to.

    `Grammar(root, rules)` checks the classes, and raises a `GrammarError` that names any mistake. Where two
    trees cost the same, the one with the earlier rule wins. `grammar + Rule - Other` is a new grammar, and
    either sign also takes a tuple of rules. These settings are keywords:

    - `insertion` is the cost of supposing a token that the input lacks, and `deletion` that of skipping one.
    - `repairs_last` allows such repairs only where there is no tree without them, which is much faster.
    - `spans` maps classes to spans that replace the ones they state.
    - `unlimited` lists classes whose `depth` does not hold in this grammar.
    - `joins` has costs that depend on the `Timing` of the input.
    - `temperature` divides every cost where trees are weighed against one another, as in `posteriors`.
    - `trusted` skips the check, for a grammar that is known to be sound.
    """

    trusted: bool = attrs.field(default=False, kw_only=True, eq=False, repr=False)
    _cache_name: str | None = attrs.field(default=None, init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        if not self.trusted:
            self.validate(self.rules)

    def validate(self, rules: Sequence[type[Node]]) -> None:
        """Raises an error for a mistake in the grammar, or if no tree can hold one of these rules."""
        check_usable(self, self.ground, rules)

    @cached_property
    def ground(self) -> Ground:
        """Gives the plain context-free grammar that the generic classes stand for."""
        return ground(self)

    @cached_property
    def plan(self) -> Plan:
        """Gives the ground grammar in the numbered form from which trees are built."""
        return self.derived(_plan)

    def tables(self, root: Type | None, repairs: bool) -> Tables:
        """Gives the chart's tables for one instance of the root, or for any, with or without repairs."""
        return self.derived(_tables, root, repairs)

    @cached_property
    def chances(self) -> Callable[[Symbol], list[float]]:
        """Gives the chance that a random tree takes each of a symbol's productions."""
        return memoised(lambda symbol: chances(symbol, self.rarity))

    @cached_property
    def relations_of(self) -> Callable[[Node], Callable[[Node], tuple[int, int]]]:
        """Gives, for a token, a function for its `relation` to another that remembers its results."""
        return lru_cache(_TOKENS_KEPT)(lambda first: lru_cache(_TOKENS_KEPT)(partial(self.relation, first)))

    @cached_property
    def families(self) -> Families:
        """Gives the members of each family of indices in this grammar."""
        return Families(self.derived(_indices))

    def derived(self, make: Callable[..., T], *args: Hashable) -> T:
        """Gives `make(grammar, *args)`, which is worked out once, and after `cache_as` once for all runs."""
        if (key := (make, *args)) not in self._derived:
            self._derived[key] = self._from_cache(make, args) if self._cache_name else make(self, *args)
        return cast(T, self._derived[key])

    @cached_property
    def _derived(self) -> dict[Hashable, object]:
        return {}

    def cache_as(self, name: str) -> None:
        """Lets later runs reuse what is derived. It is only safe for a grammar that this package defines."""
        object.__setattr__(self, "_cache_name", name)

    def _from_cache(self, make: Callable[..., object], args: tuple[Hashable, ...]) -> object:
        # A program may have assigned other settings to the classes, which the package's files do not show.
        settings = [(self.cost(r), self.rarity(r), r.span, r.depth, head_field(r)) for r in self.rules]
        key = f"{self._cache_name} {make.__name__} {args} {settings}"
        return pickle.loads(cache.kept("grammar", key, lambda: pickle.dumps(make(self, *args))))

    def __add__(self, rules: Rules) -> Self:
        return self.revised(plus=rules)

    def __sub__(self, rules: Rules) -> Self:
        return self.revised(minus=rules)

    def with_costs(self, costs: Costs) -> Self:
        """Gives the same grammar with other costs for some rules, which are given by class or by name.

        The key `FREQUENCIES` may hold rarities, and the key `JOINS` the weights of joins. Any other name in
        round brackets is a note, and is ignored.
        """
        return self.revised(costs=costs)

    def revised(
        self, plus: Rules = (), minus: Rules = (), costs: Costs | None = None, **settings: Any
    ) -> Self:
        """Gives a new grammar with several changes made in one step, so that only the result is checked.

        The rules in `plus` are added. Those in `minus` are taken out, together with any rules that cannot do
        without them. `costs` are as for `with_costs`, and `settings` are keywords of the constructor.
        """
        leaving = distinct(minus)
        for rule in leaving:
            if rule not in self.rules:
                raise GrammarError("it is not in the grammar, so it cannot be taken out", rule.__name__)
        rules = [rule for rule in self.rules if rule not in leaving]
        while leaving and (stranded := [r for r in rules if _is_stranded(r, rules)]):
            rules = [rule for rule in rules if rule not in stranded]
        added = [rule for rule in distinct(plus) if rule not in rules]
        known = {name: rule for rule in rules + added for name in (rule, rule.__name__)}
        merged = {rule: cost for rule, cost in self._costs.items() if rule in rules}
        rarities = {
            rule: rarity for rule, rarity in settings.pop("rarities", self._rarities).items() if rule in rules
        }
        if not isinstance(costs, Mapping | None):
            raise GrammarError(f"costs are a mapping from rules to numbers, not {type(costs).__name__}")
        for name, cost in (costs or {}).items():
            if name == JOINS:
                settings["joins"] = JoinCosts.from_data(cast(Any, cost))
            elif name == FREQUENCIES:
                rarities |= _rarities_by_rule(cost, known)
            elif isinstance(name, str) and name.startswith("("):  # a note in a file of costs
                continue
            elif name not in known:
                raise GrammarError("it is not in the grammar, so it can have no cost", str(name))
            else:
                merged[known[name]] = cost
        if unknown := settings.keys() - {field.alias for field in attrs.fields(type(self)) if field.init}:
            raise GrammarError(f"there is no setting {min(unknown)!r}", type(self).__name__)
        trusted = settings.pop("trusted", False)
        result = attrs.evolve(
            self, rules=rules + added, costs=merged, rarities=rarities, trusted=True, **settings
        )
        if not trusted:
            result.validate(added)
        return result


def _plan(grammar: Grammar) -> Plan:
    return plan(grammar.ground)


def _indices(grammar: Grammar) -> tuple[type[Index], ...]:
    return tuple(grammar.indices())


def _tables(grammar: Grammar, root: Type | None, repairs: bool) -> Tables:
    from harmtrace.generic.compile.compiler import compile_tables  # not needed where the tables are cached

    start = without_frames(grammar.ground.start(root), grammar)
    costs = [production.cost for production in grammar.ground.productions]
    return compile_tables(start, costs, grammar.deletion if repairs else None)


def _rarities_by_rule(rarities: object, known: Mapping[Any, type[Node]]) -> dict[type[Node], float]:
    if not isinstance(rarities, Mapping):
        raise GrammarError("they are a mapping from rules to numbers", FREQUENCIES)
    for name, rarity in rarities.items():
        if name not in known or not (isinstance(rarity, int | float) and abs(rarity) <= MAX_COST):
            raise GrammarError(f"{name} must be a rule of the grammar, with a number", FREQUENCIES)
    return {known[name]: rarity for name, rarity in rarities.items()}


def _is_stranded(rule: type[Node], rules: Sequence[type[Node]]) -> bool:
    """Tells whether a rule has a field that none of these rules can fill."""
    return any(lacks_rule(shape, rules) for shape in fields(rule).values())


def as_grammar(grammar: Grammar) -> Grammar:
    """Gives back its argument, or raises a `GrammarError` if that is no grammar."""
    if not isinstance(grammar, Grammar):
        raise GrammarError(f"expected a Grammar, not {type(grammar).__name__}")
    return grammar
