"""How often each device, numeral and key change occurs in a corpus."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect
from harmtrace.model import ModelLike
from harmtrace.model.numeral_terms import key_change
from harmtrace.music import Key
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.features import Analyses
from harmtrace.retrieval.parts import Collection
from harmtrace.retrieval.summary import Field, StepLabel
from harmtrace.retrieval.table import Column, Integers, SongTable

KINDS = ("device", "numeral", "key change")
COLUMNS = ("kind", "name", "count", "songs", "of_songs", "share")
EACH_SONG = ("tune", "song", "id")
_ALIASES = {"key": "home"}


class Count(NamedTuple):
    """How often something occurs."""

    times: int
    songs: int  # that have it at all


@frozen
class Tally:
    """The counts over some songs. Each table has the commonest first."""

    songs: int
    devices: Mapping[str, Count] = field(repr=False)
    numerals: Mapping[str, Count] = field(repr=False)
    key_changes: Mapping[str, Count] = field(repr=False)
    title: str | None = None  # of a single song

    @property
    def tables(self) -> dict[str, Mapping[str, Count]]:
        """The three tables, by the kind of thing that they count."""
        return dict(zip(KINDS, (self.devices, self.numerals, self.key_changes), strict=True))

    @classmethod
    def sum(cls, tallies: Sequence["Tally"]) -> "Tally":
        """Adds up the counts over songs that are all different."""
        tables: list[dict[str, Count]] = [{} for _ in KINDS]
        for tally in tallies:
            for total, table in zip(tables, tally.tables.values(), strict=True):
                for name, count in table.items():
                    total[name] = Count(*map(add, count, total.get(name, (0, 0))))
        devices, numerals, changes = map(_commonest_first, tables)
        return cls(sum(tally.songs for tally in tallies), devices, numerals, changes)


def _commonest_first(table: Mapping[str, Count]) -> dict[str, Count]:
    return dict(sorted(table.items(), key=lambda item: (-item[1].times, item[0])))


@frozen
class Stats(Displayed):
    """The counts over a corpus. `groups` has them for each value of the field `by`, or None for none."""

    total: Tally
    by: str | None = None
    groups: Mapping[Field, Tally] = field(factory=dict, repr=False)

    @property
    def by_song(self) -> bool:
        """Whether each song is a group."""
        return self.by in EACH_SONG

    @property
    def rows(self) -> Mapping[Field, Tally]:
        """The groups, or without any the total."""
        return self.groups if self.by else {None: self.total}

    def records(self) -> list[dict[str, object]]:
        """Gives a row for each group and each thing that it has, as `pandas.DataFrame` takes them."""
        return [
            self.heading(value, tally)
            | dict(zip(COLUMNS, (kind, name, *count, tally.songs, count.songs / tally.songs), strict=True))
            for value, tally in self.rows.items()
            for kind, table in tally.tables.items()
            for name, count in table.items()
        ]

    def heading(self, value: Field, tally: Tally) -> dict[str, object]:
        """Gives the columns that name a group."""
        if self.by_song:
            return {"id": value, "title": tally.title}
        taken = (*COLUMNS, "devices", "numerals", "key_changes")
        return {f"stated_{self.by}" if self.by in taken else self.by: value} if self.by else {}


class _Occurrences(NamedTuple):
    """Each occurrence in a table of one kind of thing, by its song's row and by the number of its name."""

    rows: NDArray[np.intp]
    things: Integers
    names: Sequence[str]


class _Counter:
    """The counts so far, for each group of songs."""

    def __init__(self) -> None:
        self.songs = Counter[Field]()
        self._counts = defaultdict[tuple[Field, str], dict[str, Count]](dict)  # by group and kind

    def add(self, groups: Mapping[int, Field], occurrences: Sequence[_Occurrences]) -> None:
        """Counts the songs of one table. `groups` has the group of each row that has an analysis."""
        self.songs.update(groups.values())
        numbers = {group: number for number, group in enumerate(dict.fromkeys(groups.values()))}
        group_of, values = np.zeros(max(groups, default=0) + 1, np.intp), list(numbers)
        group_of[list(groups)] = [numbers[group] for group in groups.values()]
        for kind, (rows, things, names) in zip(KINDS, occurrences, strict=True):
            width = max(len(names), 1)
            in_songs, times = np.unique(rows * width + things, return_counts=True)
            in_groups = group_of[in_songs // width] * width + in_songs % width
            pairs, pair_of, songs = np.unique(in_groups, return_inverse=True, return_counts=True)
            totals = np.bincount(pair_of, times).astype(int)
            for pair, total, having in zip(pairs.tolist(), totals.tolist(), songs.tolist(), strict=True):
                counts, name = self._counts[values[pair // width], kind], names[pair % width]
                before = counts.get(name)
                counts[name] = (
                    Count(total + before.times, having + before.songs) if before else Count(total, having)
                )

    def tally(self, group: Field, title: str | None = None) -> Tally:
        devices, numerals, changes = (_commonest_first(self._counts[group, kind]) for kind in KINDS)
        return Tally(self.songs[group], devices, numerals, changes, title)


def stats(
    songs: Corpus | Collection,
    model: ModelLike = None,
    *,
    by: str | None = None,
    execution: Execution = LOCAL,
) -> Stats:
    """Counts devices, numerals and key changes: in all, and `by` "tune" or by a field such as "source"."""
    expect("by", by, str | None, "the name of a field")
    corpus, total, grouped = as_corpus(songs), _Counter(), _Counter()
    wanted = _ALIASES.get(by.casefold(), by.casefold()) if by else None
    titles, known = dict[Field, str | None](), dict[str, None]()

    def group_of(position: int, fields: dict[str, Field]) -> Field:
        if wanted in EACH_SONG:
            group = position if corpus.ids[position] is None else corpus.ids[position]
            titles[group] = None if fields["title"] is None else str(fields["title"])
            return group
        stated = {name.casefold(): value for name, value in fields.items() if value is not None}
        known.update(dict.fromkeys(stated))
        return stated.get(str(wanted))

    def count(table: SongTable, start: int) -> None:
        occurrences, rows = _occurrences(table), table["fields"].rows.tolist()
        total.add(dict.fromkeys(rows), occurrences)
        if wanted:
            fields = zip(rows, map(json.loads, table["fields"].words_at(slice(None))), strict=True)
            grouped.add({row: group_of(start + row, each) for row, each in fields}, occurrences)

    corpus.ask(Analyses(model), count, execution)
    if wanted and wanted not in (*EACH_SONG, *known):
        raise HarmTraceError(f"no song has a field {by!r}: there are {', '.join([EACH_SONG[0], *known])}")
    order = list(grouped.songs) if wanted in EACH_SONG else sorted(grouped.songs, key=_in_order)
    groups = {group: grouped.tally(group, titles.get(group)) for group in order}
    return Stats(total.tally(None), by and by.casefold(), groups)


def _in_order(value: Field) -> tuple[int, float | str]:
    return (2, 0) if value is None else (1, value.casefold()) if isinstance(value, str) else (0, value)


def _occurrences(table: SongTable) -> list[_Occurrences]:
    """Gives the devices, numerals and key changes. A numeral counts once for as long as it lasts."""
    devices, labels, keys = table["devices"], table["labels"], table["keys"]
    rows = keys.rows
    starts_song, changes_key = (
        np.diff(rows, prepend=-1) != 0,
        np.diff(keys.values.astype(np.intp), prepend=-1) != 0,
    )
    names = list(dict.fromkeys(["", *map(_numeral, labels.words)]))
    numbers = {name: number for number, name in enumerate(names)}
    numerals = labels.mapped(lambda label: numbers[_numeral(label)], np.intp)
    counted = (starts_song | changes_key | (np.diff(numerals, prepend=-1) != 0)) & (numerals > 0)
    steps = np.flatnonzero(changes_key & ~starts_song)
    changes = Column.of([list(map(_change, keys.words_at(steps - 1), keys.words_at(steps)))])
    return [
        _Occurrences(devices.rows, devices.values, devices.words),
        _Occurrences(rows[counted], numerals[counted], names),
        _Occurrences(rows[steps], changes.values, changes.words),
    ]


@lru_cache(maxsize=4096)
def _numeral(label: str) -> str:
    return StepLabel.of(label).numeral


@lru_cache(maxsize=4096)
def _change(before: str, after: str) -> str:
    return key_change(Key.parse(before), Key.parse(after))
