"""These are the integer tables that the chart reads. `compiler` makes them, and explains them."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import attrs

from harmtrace._ext import chart
from harmtrace.generic.compile.symbols import Context, Kind, Word, kind_of, refines
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.shapes import GrammarError

GAP = 0  # the row of one deleted token


class ContextChannel(NamedTuple):
    """A context has one channel for the tokens that a rule names outright, and one for all the others."""

    context: Context
    spelt_out: bool


class PackedLists(NamedTuple):
    """This holds lists of numbers end to end, so that they load quickly."""

    starts: array[int]
    numbers: array[int]

    @classmethod
    def of(cls, lists: Iterable[Sequence[int]]) -> PackedLists:
        """Packs some lists."""
        lists = list(lists)
        return cls(array("i", accumulate(map(len, lists), initial=0)), array("i", chain.from_iterable(lists)))

    def totals(self, values: Sequence[float]) -> array[float]:
        """Gives, for each list, the sum of the values that its numbers pick."""
        picked = [values[number] for number in self.numbers]
        return array("d", [sum(picked[start:stop]) for start, stop in pairwise(self.starts)])


@attrs.frozen(eq=False, repr=False)
class Tables:
    """These hold the native tables of the chart, and what their numbers mean in the grammar."""

    native: chart.Tables
    contexts: dict[ContextChannel, int]  # the channel of each context
    rules: dict[type[Node], int]  # the channel of each rule
    choices: PackedLists  # the choices that each event of the chart stands for
    uses: PackedLists  # the ground productions that each production of the chart stands for
    costs: array[float]  # of each production of the chart
    terminals: list[tuple[int, Kind]]  # the rows that read a token, each with the kind that it reads
    deletion: int | None  # None if the tables have no repairs

    def word(self, token: Word) -> list[tuple[int, float]]:
        """Gives the rows that can read this token, with any costs beyond those of their rules."""
        if isinstance(token, Node):
            return self._word(token)
        if isinstance(token, Mapping) and token:
            return [(row, cost + extra) for each, extra in token.items() for row, cost in self.word(each)]
        raise GrammarError(f"a token is an instance of a terminal rule, not {token!r:.60}")

    @cached_property
    def _word(self) -> Callable[[Node], list[tuple[int, float]]]:
        @memoised
        def of_kind(kind: Kind) -> list[tuple[int, float]]:
            fitting = [(row, 0.0) for row, wanted in self.terminals if refines(kind, wanted)]
            return fitting + ([(GAP, self.deletion)] if self.deletion else [])

        return lru_cache(maxsize=4096)(lambda token: of_kind(kind_of(token)))
