"""This module compiles a ground grammar to the integer tables of the chart.

A *row* is a symbol of the chart, whose productions have at most two parts. The chart knows nothing of
repairs, so here they become productions like any other. A symbol that reads no token is replaced by its
filler, and deleted tokens are a gap between two parts that do read.

The symbols above the first `span` cannot nest, so they become the *states* of an automaton that reads one
bounded phrase after another. That is what makes parsing linear.

Each rule and each context has a *channel*, a number through which a parse can charge it for each token. A
context is charged where it hands its tokens to a symbol that has no context in or below it. So each token is
charged once, and the symbols that frames share stay shared.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import attrs

from harmtrace._ext import chart
from harmtrace.generic.compile.symbols import DELETE, READ, Context, Kind, Symbol, kind_of
from harmtrace.generic.compile.tables import GAP, ContextChannel, PackedLists, Tables
from harmtrace.generic.types.node import Node

K = TypeVar("K", bound=Hashable)
Owner: TypeAlias = ContextChannel | type[Node]  # what a channel belongs to
_NONE = -1


class _Entry(NamedTuple):
    """This is a production of the chart, with the choices that come before and after those of its parts."""

    head: int
    left: int = _NONE
    right: int = _NONE
    channel: int = _NONE
    timing: int = chart.FREE
    uses: tuple[int, ...] = ()  # the numbers of the ground productions that it pays for
    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()


@attrs.frozen(cache_hash=True)
class _Charged:
    """This stands for a symbol that has no context, where it is used within one."""

    symbol: Symbol
    channel: ContextChannel


_Part: TypeAlias = Symbol | _Charged


@attrs.frozen
class _Gapped:
    """This stands for the part, followed by any number of deleted tokens."""

    part: _Part


@attrs.frozen
class _Waiting:
    """This stands for any number of deleted tokens, then a phrase of the first symbol, then the others."""

    symbols: tuple[Symbol, ...]


# A tuple is a sequence of symbols. As a row it is the tail of a rule, and as a state all that is to come.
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
        """Gives the entries of each key, including the keys that those entries bring in."""
        return [entry for number, key in enumerate(self._order) for entry in entries(number, key)]


def compile_tables(start: Symbol, costs: Sequence[int], deletion: int | None) -> Tables:
    """Compiles the tables, given each ground production's cost. A `deletion` of None means no repairs."""
    return _Compiler(start, deletion).finish(costs)


class _Compiler:
    def __init__(self, start: Symbol, deletion: int | None) -> None:
        self._deletion = deletion
        self._channels: dict[Owner, int] = {}
        self._rows = _Numbering[_Row](None)
        self._states = _Numbering[_State]((start,))
        self._terminals: list[tuple[int, Kind]] = []
        self._holders = _holders_of_contexts(start)

    def finish(self, costs: Sequence[int]) -> Tables:
        moves = self._states.compile(self._moves)
        entries = self._rows.compile(self._entries)
        spans = [_symbol(row).span if isinstance(row, Symbol | _Charged) else None for row in self._rows]
        longest = max(span or 1 for span in spans)
        native = chart.Tables(
            [span or longest for span in spans], _numbers(entries), len(self._states), _numbers(moves)
        )
        entries += moves
        # The chart reports entering production p as p, and leaving it as ~p.
        choices = PackedLists.of(
            [entry.before for entry in entries] + [entry.after for entry in reversed(entries)]
        )
        uses = PackedLists.of(entry.uses for entry in entries)
        contexts = {owner: at for owner, at in self._channels.items() if isinstance(owner, ContextChannel)}
        rules = {owner: at for owner, at in self._channels.items() if not isinstance(owner, ContextChannel)}
        return Tables(
            native, contexts, rules, choices, uses, uses.totals(costs), self._terminals, self._deletion
        )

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
                yield _Entry(head, right=states[state[1:]], uses=_filler_uses(first), before=first.filler)
        else:
            for choice, (body, _, _, rule) in enumerate(first.productions):
                channel = self._channel(rule.cls) if rule and len(state) == 1 else _NONE
                after = states[body + state[1:]]
                yield _Entry(
                    head, right=after, uses=(first.first + choice,), before=(choice,), channel=channel
                )

    def _entries(self, head: int, row: _Row) -> Iterator[_Entry]:
        """An entry joins two rows, repeats one, or reads a token."""
        if row is None:
            yield _Entry(head, before=(DELETE,))
        elif isinstance(row, _Charged) and row.symbol in self._holders:
            yield from self._productions(head, row.symbol, row.channel.context)
        elif isinstance(row, _Charged):
            yield _Entry(head, self._rows[row.symbol], channel=self._channel(row.channel))
        elif isinstance(row, _Gapped):
            yield _Entry(head, self._rows[row.part])
            yield _Entry(head, head, GAP)
        elif isinstance(row, tuple):
            yield from self._sequence(_Entry(head, timing=chart.UNTIMED), row)
        elif row.terminal:
            token = row.productions[READ].build()
            self._terminals.append((head, kind_of(token)))
            yield _Entry(head, uses=(row.first + READ,), before=(READ,), channel=self._channel(type(token)))
        else:
            yield from self._productions(head, row, row.context)

    def _productions(self, head: int, symbol: Symbol, context: Context | None) -> Iterator[_Entry]:
        for choice, (body, _, _, rule) in enumerate(symbol.productions):
            several = sum(part.terminal for part in body) > 1
            parts = tuple(
                _Charged(part, ContextChannel(context, several and part.terminal))
                if context and not part.context
                else part
                for part in body
            )
            channel = self._channel(rule.cls) if rule else _NONE
            entry = _Entry(head, _NONE, _NONE, channel, chart.TIMED, (symbol.first + choice,), (choice,))
            yield from self._sequence(entry, parts)

    def _channel(self, owner: Owner) -> int:
        return self._channels.setdefault(owner, len(self._channels))

    def _sequence(self, entry: _Entry, body: tuple[_Part, ...]) -> Iterator[_Entry]:
        """Completes an entry in each way that its body can read some tokens."""
        rows, alone = self._rows, entry._replace(timing=chart.FREE)
        if len(body) == 1:
            yield alone._replace(left=rows[body[0]])
        elif body:
            first, *rest = map(_symbol, body)
            tail = rows[body[1:] if len(rest) > 1 else body[1]]
            yield entry._replace(left=rows[_Gapped(body[0]) if self._deletion else body[0]], right=tail)
            if self._deletion or not first.size:
                uses = entry.uses + _filler_uses(first)
                yield alone._replace(left=tail, uses=uses, before=entry.before + first.filler)
            if self._deletion or not any(part.size for part in rest):
                uses, fillers = sum(map(_filler_uses, rest), entry.uses), sum((s.filler for s in rest), ())
                yield alone._replace(left=rows[body[0]], uses=uses, after=fillers)


def _symbol(part: _Part) -> Symbol:
    return part.symbol if isinstance(part, _Charged) else part


def _filler_uses(symbol: Symbol) -> tuple[int, ...]:
    """Gives the numbers of the productions in a symbol's cheapest derivation that reads no token."""
    pending, found = [symbol], []
    for choice in symbol.filler:
        found.append((each := pending.pop()).first + choice)
        pending += each.productions[choice].body[::-1]
    return tuple(found)


def _holders_of_contexts(start: Symbol) -> set[Symbol]:
    """Gives the symbols that have a context somewhere below them."""
    above, found = {start: list[Symbol]()}, [start]
    for symbol in found:  # grows as it goes
        for part in (part for production in symbol.productions for part in production.body):
            found += [part] * (part not in above)
            above.setdefault(part, []).append(symbol)
    holders, pending = set[Symbol](), [symbol for symbol in found if symbol.context]
    while pending:
        fresh = set(above[pending.pop()]) - holders
        holders |= fresh
        pending += fresh
    return holders


def _numbers(entries: list[_Entry]) -> list[tuple[int, int, int, int, int]]:
    return [entry[:5] for entry in entries]
