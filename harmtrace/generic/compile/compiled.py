"""The tables that a parse reads. A run that finds them kept does not import their compiler."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

import attrs

from harmtrace._ext import chart
from harmtrace.generic.compile.symbols import Context, Kind, Word, kind_of, refines
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.shapes import GrammarError

GAP = 0  # the row of one deleted token


@attrs.frozen(eq=False, repr=False)
class Tables:
    native: chart.Tables
    contexts: dict[tuple[Context, bool], int]  # the channel of each,
    rules: dict[type[Node], int]  # and of these
    starts: array[int]  # of each event of the chart in `choices`
    choices: array[int]
    terminals: list[tuple[int, int, Kind]]  # each row with its cost and what it reads
    deletion: int | None

    def word(self, token: Word) -> list[tuple[int, int]]:
        """The rows that can read this token, with their costs."""
        if isinstance(token, Node):
            return self._word(token)
        if isinstance(token, Mapping) and token:
            return [(row, cost + extra) for each, extra in token.items() for row, cost in self.word(each)]
        raise GrammarError(f"a token is an instance of a terminal rule, not {token!r:.60}")

    @cached_property
    def _word(self) -> Callable[[Node], list[tuple[int, int]]]:
        @memoised
        def of_kind(kind: Kind) -> list[tuple[int, int]]:
            fitting = [(row, cost) for row, cost, wanted in self.terminals if refines(kind, wanted)]
            return fitting + ([(GAP, self.deletion)] if self.deletion else [])

        return lru_cache(maxsize=4096)(lambda token: of_kind(kind_of(token)))
