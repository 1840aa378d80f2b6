"""A forest holds all the derivations of one input. It finds the cheapest, draws some, and sums over all."""

from __future__ import annotations

import heapq
from array import array
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, count
from math import inf
from operator import add
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from harmtrace._ext.chart import Chart, Joins, JoinWeights
from harmtrace._ext.places import spelt
from harmtrace.generic.compile.symbols import Context, Word, root_named
from harmtrace.generic.compile.tables import Tables
from harmtrace.generic.derive.derivation import Derivation
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.joins import Timing
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.rule_set import COST_PER_BIT
from harmtrace.generic.types.shapes import GrammarError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from harmtrace.generic.derive.fit import Tuning

Stretch: TypeAlias = tuple[type[Node], int, int]  # a rule, with the tokens from a start up to a stop
_ByToken: TypeAlias = Sequence[float] | None
_Charge: TypeAlias = tuple[_ByToken, _ByToken, _ByToken]


class Setting(NamedTuple):
    """A setting tells the parser what is known of the input besides its tokens.

    - `timing` places the tokens in time, for a grammar that has `joins`.
    - `evidence(context)` gives what each token costs in a context, or None if nothing. Infinity rules out one
      token, and an empty list rules out all. A rule that names several terminals outright pays only the
      infinite costs for them.
    - `vetoes` maps a rule to the positions of the tokens that it may not cover.
    - `bans` maps a rule to the positions of the tokens that it may not end on, and `opening_bans` to those
      that it may not start on.
    - `endings` maps a rule to what it costs to end on each token.
    - `brackets` maps `(start, stop)` to an extra cost for any join that covers exactly those tokens.
    - `repairs` allows tokens to be deleted and inserted. Without that, there may be no parse.
    """

    timing: Timing | None = None
    evidence: Callable[[Context], Sequence[float] | None] | None = None
    vetoes: Mapping[type[Node], Collection[int]] = {}
    bans: Mapping[type[Node], Collection[int]] = {}
    brackets: Mapping[tuple[int, int], float] = {}
    repairs: bool = True
    opening_bans: Mapping[type[Node], Collection[int]] = {}
    endings: Mapping[type[Node], Sequence[float]] = {}


class Expectation(NamedTuple):
    """This holds averages over the derivations of an input, each weighted by its probability."""

    tables: Tables
    counts: array[float]  # how often each production of the tables is used
    contexts: dict[Context, list[float]]  # the chance that each token is in a context that has evidence
    stretches: dict[Stretch, float]  # the chance that a rule covers exactly some tokens


class Forest:
    """A forest holds all the derivations of some tokens. The parameters are as for `parse`.

    A derivation's probability is in proportion to 2 ** (-cost / 2 / temperature). A subtree that reads no
    token is there only in its cheapest form.
    """

    def __init__(
        self,
        grammar: Grammar,
        tokens: Sequence[Word],
        start: object = None,
        setting: Setting | None = None,
        tuning: Tuning | None = None,
    ) -> None:
        """A `tuning` has costs that are tried in place of the grammar's."""
        self.grammar, self.tokens, self.setting = as_grammar(grammar), list(tokens), setting or Setting()
        self._root, self._tuning = root_named(start, grammar.plan.roots), tuning
        joins = tuning.joins if tuning else grammar.joins and grammar.joins.native
        timing = self.setting.timing
        self._joins = _joins_of(grammar, joins, self.tokens, timing) if joins and timing else None

    def derivations(self) -> Iterator[Derivation]:
        """Yields the derivations from the cheapest up, and finds each only when it is asked for."""
        tables, chart = self._cheapest
        # Lawler's method: a later parse follows an earlier one, turns off once, and finishes cheapest.
        candidates: list[tuple[float, int, list[int], int, int]] = []
        cost, forced, order = chart.cost, list[int](), count()
        while cost < inf:
            yield self._derivation(tables, chart.derive(forced), cost)
            decisions, detours = chart.detours(forced)
            for step, decision, extra in detours:
                heapq.heappush(candidates, (cost + extra, next(order), decisions, step, decision))
            if not candidates:
                return
            cost, _, decisions, step, decision = heapq.heappop(candidates)
            forced = [*decisions[:step], decision]

    def sample(self, random: Random) -> Derivation:
        """Draws a derivation by its probability. Its `cost` is not worked out, and is given as 0."""
        with _summing():
            tables, chart = self._sums
            return self._derivation(tables, chart.sample(random.random), 0)

    @property
    def bits(self) -> float:
        """Gives minus the base-2 logarithm of the derivations' total weight, or infinity for none."""
        with _summing():
            return self._sums[1].cost / self.per_bit

    @property
    def per_bit(self) -> float:
        """Gives how much more a derivation costs than one that is twice as likely."""
        return COST_PER_BIT * self.grammar.temperature

    def expectation(
        self,
        least: float = inf,
        join_counts: NDArray[np.float64] | None = None,
        among: list[Stretch] | None = None,
    ) -> Expectation:
        """Sums over all the derivations, by the inside-outside algorithm.

        - The result lists the stretches whose chance is above `least`, so by default none.
        - If `among` lists some stretches, the others may be left out, which is far quicker.
        - The expected use of each weight of the joins is added to `join_counts`.
        """
        with _summing():
            tables, chart = self._sums
            rules = {channel: rule for rule, channel in tables.rules.items() if least < inf}
            counts, covering, stretches = chart.expect(rules, least, join_counts, among)
        contexts: dict[Context, list[float]] = {}
        for (context, _), channel in tables.contexts.items():
            if channel in covering:
                so_far = contexts.get(context, [0.0] * len(self.tokens))
                contexts[context] = list(map(float.__add__, so_far, covering[channel]))
        # A rule that stands twice over the same tokens is used more than once.
        stretches |= {stretch: 1.0 for stretch, uses in stretches.items() if uses > 1}
        return Expectation(tables, counts, contexts, stretches)

    @cached_property
    def _cheapest(self) -> tuple[Tables, Chart]:
        return self._filled(per_bit=0)

    @cached_property
    def _sums(self) -> tuple[Tables, Chart]:
        return self._filled(self.per_bit)

    def _filled(self, per_bit: float) -> tuple[Tables, Chart]:
        """Fills a chart. With `repairs_last`, it first tries the tables that have no repairs."""
        tries_both = self.setting.repairs and self.grammar.repairs_last
        for repairs in (False, True) if tries_both else (self.setting.repairs,):
            chart = self._chart(tables := self.grammar.tables(self._root, repairs), per_bit)
            if chart.cost < inf:
                break
        return tables, chart

    def _chart(self, tables: Tables, per_bit: float) -> Chart:
        words = list(map(tables.word, self.tokens))
        costs = self._tuning.costs(tables) if self._tuning else tables.costs
        brackets = [(start, stop, cost) for (start, stop), cost in self.setting.brackets.items()]
        return Chart(tables.native, costs, words, self._charges(tables), self._joins, brackets, per_bit)

    def _charges(self, tables: Tables) -> dict[int, _Charge]:
        setting, size, charges = self.setting, len(self.tokens), dict[int, _Charge]()
        contexts = dict.fromkeys([context for context, _ in tables.contexts])
        evidence = {context: setting.evidence(context) if setting.evidence else None for context in contexts}
        for (context, spelt_out), channel in tables.contexts.items():
            if (costs := evidence[context]) is not None:
                paid = [cost if cost == inf else 0 for cost in costs] if spelt_out else costs
                charges[channel] = paid, None, None
        rulings = setting.vetoes, setting.bans, setting.opening_bans
        for rule in tables.rules.keys() & set(chain(*rulings, setting.endings)):
            covering, closing, opening = (_ruling_out(each.get(rule, ()), size) for each in rulings)
            if ending := setting.endings.get(rule):
                closing = list(map(add, closing, ending) if closing else ending)
            charges[tables.rules[rule]] = covering, closing, opening
        return charges

    def _derivation(self, tables: Tables, events: list[int], cost: float) -> Derivation:
        choices = spelt(events, *tables.choices)
        return Derivation(self.grammar.plan, self._root, choices, self.tokens, round(cost))


def _ruling_out(tokens: Collection[int], size: int) -> list[float] | None:
    if not tokens:
        return None
    costs = [0.0] * size
    for at in tokens:
        costs[at] = inf
    return costs


@contextmanager
def _summing() -> Iterator[None]:
    """Says in the grammar's terms why a sum has failed."""
    try:
        yield
    except OverflowError:
        cause = "some rules can repeat over the same tokens too cheaply to sum: raise their costs"
        raise GrammarError(cause) from None
    except LookupError:
        cause = "this input has no tree, or each has a phrase that costs over 1,000 bits"
        raise GrammarError(cause) from None


def _joins_of(grammar: Grammar, weights: JoinWeights, tokens: Sequence[Word], timing: Timing) -> Joins:
    """Gives the costs of the joins in one input. Of several tokens at one position, the first counts."""
    numbers: dict[Node, int] = {}  # of the distinct tokens
    firsts = (token if isinstance(token, Node) else next(iter(token)) for token in tokens)
    codes = [numbers.setdefault(token, len(numbers)) for token in firsts]
    kinds = list(map(grammar.kind, numbers))
    pairs = [list(map(grammar.relations_of(first), numbers)) for first in numbers]
    roles = timing.roles or [0] * len(tokens)
    try:
        return Joins(
            weights,
            list(zip(codes, map(kinds.__getitem__, codes), roles, strict=True)),
            pairs,
            [(round(16 * time), strength) for time, strength in zip(*timing[:2], strict=True)],
        )
    except (ValueError, OverflowError) as error:
        raise GrammarError(f"the timing does not fit the tokens: {error}") from None
