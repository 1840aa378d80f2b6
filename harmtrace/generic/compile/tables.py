"""Compiles a ground grammar to the integer tables of the chart.

The chart knows nothing of repairs: here they become productions like any other. A symbol that reads no token
is replaced by its filler, and deleted tokens are a gap between two parts that do read.

The symbols above the first `span` cannot nest, so they become the states of an automaton that reads one
bounded phrase after another. That is what makes parsing linear.

Each rule and each context has a channel, through which a parse can charge it by the token. A context is
charged where it hands its tokens to a symbol that has none, so the symbols that frames share stay shared.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate, chain
from typing import Generic, NamedTuple, TypeAlias, TypeVar, cast

import attrs

from harmtrace._ext import chart
from harmtrace.generic.compile.compiled import GAP, Tables
from harmtrace.generic.compile.symbols import DELETE, READ, Context, Kind, Symbol, kind_of
from harmtrace.generic.types.node import Node

K = TypeVar("K", bound=Hashable)
Owner: TypeAlias = tuple[Context, bool] | type[Node]  # of a channel
_NONE = -1


class _Entry(NamedTuple):
    """A production of the chart, and the choices that it stands for before and after those of its parts."""

    head: int
    left: int = _NONE
    right: int = _NONE
    cost: float = 0
    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()
    channel: int = _NONE
    timing: int = chart.FREE


@attrs.frozen(cache_hash=True)
class _Charged:
    """A symbol without a context, in one."""

    symbol: Symbol
    context: Context
    spelt_out: bool  # by a rule that names several terminals, and so accounts for them itself


_Part: TypeAlias = Symbol | _Charged


@attrs.frozen
class _Gapped:
    """The part, then any number of deleted tokens."""

    part: _Part


@attrs.frozen
class _Waiting:
    """Any number of deleted tokens, then a phrase of the first symbol, then the others."""

    symbols: tuple[Symbol, ...]


# A tuple is its symbols one after another: in a row the tail of a rule, in a state all that is still to come.
_Row: TypeAlias = _Part | tuple[_Part, ...] | _Gapped | None  # None is one deleted token
_State: TypeAlias = tuple[Symbol, ...] | _Waiting


class _Numbering(dict[K, int], Generic[K]):
    """Numbers its keys as they are first asked for."""

    def __init__(self, first: K) -> None:
        self._order: list[K] = []
        self[first]

    def __missing__(self, key: K) -> int:
        self._order.append(key)
        return self.setdefault(key, len(self))

    def compile(self, entries: Callable[[int, K], Iterator[_Entry]]) -> list[_Entry]:
        """The entries of each key, including the keys that those entries bring in."""
        return [entry for number, key in enumerate(self._order) for entry in entries(number, key)]


def tables(start: Symbol, deletion: int | None) -> Tables:
    """Without a cost for deletion there are no repairs."""
    return _Compiler(start, deletion).finish()


class _Compiler:
    def __init__(self, start: Symbol, deletion: int | None) -> None:
        self._deletion = deletion
        self._channels: dict[Owner, int] = {}
        self._rows = _Numbering[_Row](None)
        self._states = _Numbering[_State]((start,))
        self._terminals: list[tuple[int, int, Kind]] = []

    def finish(self) -> Tables:
        moves = self._states.compile(self._moves)
        entries = self._rows.compile(self._entries)
        spans = [row.span if isinstance(row, Symbol) else None for row in self._rows]
        longest = max(span or 1 for span in spans)
        native = chart.Tables(
            [span or longest for span in spans], _numbers(entries), len(self._states), _numbers(moves)
        )
        entries += moves
        # The chart reports entering production p as p, and leaving it as ~p.
        choices = [entry.before for entry in entries] + [entry.after for entry in reversed(entries)]
        starts = array("i", accumulate(map(len, choices), initial=0))
        flat = array("i", chain.from_iterable(choices))
        contexts = {owner: at for owner, at in self._channels.items() if isinstance(owner, tuple)}
        rules = {owner: at for owner, at in self._channels.items() if not isinstance(owner, tuple)}
        return Tables(native, contexts, rules, starts, flat, self._terminals, self._deletion)

    def _moves(self, head: int, state: _State) -> Iterator[_Entry]:
        """A move reads a row or nothing, and leads to a state or to the end."""
        rows, states = self._rows, self._states
        if isinstance(state, _Waiting):
            yield _Entry(head, rows[state.symbols[0]], states[state.symbols[1:]], timing=chart.TIMED)
            yield _Entry(head, GAP, head)
        elif not state:
            yield _Entry(head)
            yield _Entry(head, GAP, head)
        elif (first := state[0]).span:
            yield _Entry(head, right=states[_Waiting(state)])
            if self._deletion or not first.size:
                yield _Entry(head, right=states[state[1:]], cost=first.filler_cost, before=first.filler)
        else:
            for choice, production in enumerate(first.productions):
                after, cost, choices = production.body + state[1:], production.cost, [choice]
                while after and not after[0].span and len(only := after[0].productions) == 1:
                    after, cost, choices = only[0].body + after[1:], cost + only[0].cost, [*choices, 0]
                yield _Entry(head, right=states[after], cost=cost, before=tuple(choices))

    def _entries(self, head: int, row: _Row) -> Iterator[_Entry]:
        """An entry joins two rows, repeats one, or reads a token."""
        if row is None:
            yield _Entry(head, before=(DELETE,))
        elif isinstance(row, _Charged):
            yield _Entry(head, self._rows[row.symbol], channel=self._channel((row.context, row.spelt_out)))
        elif isinstance(row, _Gapped):
            yield _Entry(head, self._rows[row.part])
            yield _Entry(head, head, GAP)
        elif isinstance(row, tuple):
            yield from self._sequence(head, row, 0, (), _NONE, chart.UNTIMED)
        elif row.terminal:
            read = row.productions[READ]
            self._terminals.append((head, read.cost, kind_of(read.build())))
            yield _Entry(head, before=(READ,))
        else:
            for choice, (body, _, cost, rule) in enumerate(row.productions):
                several = sum(s.terminal for s in body) > 1
                own = tuple(
                    _Charged(s, row.context, several and s.terminal) if row.context and not s.context else s
                    for s in body
                )
                channel = self._channel(rule.cls) if rule else _NONE
                yield from self._sequence(head, own, cost, (choice,), channel, chart.TIMED)

    def _channel(self, owner: Owner) -> int:
        return self._channels.setdefault(owner, len(self._channels))

    def _sequence(
        self,
        head: int,
        body: tuple[_Part, ...],
        cost: int,
        before: tuple[int, ...],
        channel: int,
        timing: int,
    ) -> Iterator[_Entry]:
        rows = self._rows
        if len(body) == 1:
            yield _Entry(head, rows[body[0]], _NONE, cost, before, (), channel)
        elif body:
            first, *rest = [part.symbol if isinstance(part, _Charged) else part for part in body]
            tail = rows[body[1:] if len(rest) > 1 else body[1]]
            left = rows[_Gapped(body[0]) if self._deletion else body[0]]
            yield _Entry(head, left, tail, cost, before, (), channel, timing)
            if self._deletion or not first.size:
                yield _Entry(head, tail, _NONE, cost + first.filler_cost, before + first.filler, (), channel)
            if self._deletion or not any(part.size for part in rest):
                absent, fillers = sum(s.filler_cost for s in rest), sum((s.filler for s in rest), ())
                yield _Entry(head, rows[body[0]], _NONE, cost + absent, before, fillers, channel)


def _numbers(entries: list[_Entry]) -> list[tuple[int, int, int, int, int, int]]:
    return [(e.head, e.left, e.right, cast(int, e.cost), e.channel, e.timing) for e in entries]
