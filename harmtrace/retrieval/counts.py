"""How often each device, numeral and key change occurs in a corpus."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from attrs import Factory, define, field, frozen

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect
from harmtrace.model import ModelLike
from harmtrace.model.numeral_terms import key_change
from harmtrace.music import Key
from harmtrace.retrieval.batches import Collection
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.summaries import summaries
from harmtrace.retrieval.summary import Field, Label, Summary

KINDS = ("device", "numeral", "key change")
COLUMNS = ("kind", "name", "count", "songs", "of_songs", "share")
EACH_SONG = ("tune", "song", "id")
_ALIASES = {"key": "home"}


class Count(NamedTuple):
    times: int
    songs: int  # that have it at all


@frozen
class Tally:
    """Of some songs. Each table has the commonest first."""

    songs: int
    devices: Mapping[str, Count] = field(repr=False)
    numerals: Mapping[str, Count] = field(repr=False)
    key_changes: Mapping[str, Count] = field(repr=False)
    title: str | None = None  # of a single song

    @property
    def tables(self) -> dict[str, Mapping[str, Count]]:
        return dict(zip(KINDS, (self.devices, self.numerals, self.key_changes), strict=True))


@frozen
class Stats(Displayed):
    """`groups` has a tally for each value of the field `by`, with None for the songs that lack it."""

    total: Tally
    by: str | None = None
    groups: Mapping[Field, Tally] = field(factory=dict, repr=False)

    @property
    def by_song(self) -> bool:
        return self.by in EACH_SONG

    @property
    def rows(self) -> Mapping[Field, Tally]:
        """The groups, or without any the total."""
        return self.groups if self.by else {None: self.total}

    def records(self) -> list[dict[str, object]]:
        """A row for each group and each thing that it has, as `pandas.DataFrame` takes them."""
        return [
            self.heading(value, tally)
            | dict(zip(COLUMNS, (kind, name, *count, tally.songs, count.songs / tally.songs), strict=True))
            for value, tally in self.rows.items()
            for kind, table in tally.tables.items()
            for name, count in table.items()
        ]

    def heading(self, value: Field, tally: Tally) -> dict[str, object]:
        """The columns that name a group."""
        if self.by_song:
            return {"id": value, "title": tally.title}
        taken = (*COLUMNS, "devices", "numerals", "key_changes")
        return {f"stated_{self.by}" if self.by in taken else self.by: value} if self.by else {}


@define
class _Counting:
    songs: int = 0
    title: str | None = None
    times: list[Counter[str]] = Factory(lambda: [Counter() for _ in KINDS])
    having: list[Counter[str]] = Factory(lambda: [Counter() for _ in KINDS])

    def add(self, things: list[list[str]]) -> None:
        self.songs += 1
        for times, having, names in zip(self.times, self.having, things, strict=True):
            times.update(names)
            having.update(set(names))

    def tally(self) -> Tally:
        devices, numerals, changes = (
            {name: Count(times[name], having[name]) for name in sorted(times, key=lambda n: (-times[n], n))}
            for times, having in zip(self.times, self.having, strict=True)
        )
        return Tally(self.songs, devices, numerals, changes, self.title)


def stats(
    songs: Corpus | Collection,
    model: ModelLike = None,
    *,
    by: str | None = None,
    execution: Execution = LOCAL,
) -> Stats:
    """Counts over all the songs, and `by` "tune" or by any field, such as "source", "composer" or "mode"."""
    expect("by", by, str | None, "the name of a field")
    total, groups, fields = _Counting(), defaultdict[Field, _Counting](_Counting), dict[str, None]()
    wanted = _ALIASES.get(by.casefold(), by.casefold()) if by else None
    for position, id, song in summaries(as_corpus(songs), model, execution):
        total.add(things := _things(song))
        if wanted in EACH_SONG:
            group = groups[position if id is None else id]
            group.title = None if song.fields["title"] is None else str(song.fields["title"])
            group.add(things)
        elif wanted:
            own = {name.casefold(): value for name, value in song.fields.items() if value is not None}
            fields |= dict.fromkeys(own)
            groups[own.get(wanted)].add(things)
    if wanted and wanted not in (*EACH_SONG, *fields):
        raise HarmTraceError(f"no song has a field {by!r}: there are {', '.join([EACH_SONG[0], *fields])}")
    order = list(groups) if wanted in EACH_SONG else sorted(groups, key=_in_order)
    return Stats(total.tally(), by and by.casefold(), {value: groups[value].tally() for value in order})


def _in_order(value: Field) -> tuple[int, float | str]:
    return (2, 0) if value is None else (1, value.casefold()) if isinstance(value, str) else (0, value)


def _things(song: Summary) -> list[list[str]]:
    """A numeral counts once for as long as it lasts, however a chart writes that."""
    labels, areas = song.steps
    starts = [*(first for first, _, _ in areas), len(labels)]
    runs = (groupby(map(_numeral, labels[start:stop])) for start, stop in pairwise(starts))
    return [
        [device[0] for device in song.devices()],
        [numeral for run in runs for numeral, _ in run if numeral],
        [_change(before[2], after[2]) for before, after in pairwise(areas)],
    ]


@lru_cache(maxsize=4096)
def _numeral(label: str) -> str:
    return Label.of(label).numeral


@lru_cache(maxsize=4096)
def _change(before: str, after: str) -> str:
    return key_change(Key.parse(before), Key.parse(after))
