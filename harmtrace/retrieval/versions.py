"""Which songs of a corpus are versions of one tune, and which are mere copies."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import groupby
from math import fsum

from attrs import evolve, frozen

from harmtrace.music import Song
from harmtrace.music.titles import tunes_of


@frozen
class Query:
    position: int  # in the corpus, from 0
    id: str | None
    title: str | None
    work: str  # empty if nothing names it


def distinct_songs(songs: Iterable[Song]) -> list[Query]:
    """The songs with their works, less any that has the work and the chords of an earlier one."""
    rows = [(Query(at, song.id, song.title, song.work or ""), _chords(song)) for at, song in enumerate(songs)]
    tunes = tunes_of(["" if version.work else version.title or "" for version, _ in rows])
    first: dict[tuple[str, bytes], Query] = {}
    for (version, chords), tune in zip(rows, tunes, strict=True):
        work = version.work or tune
        first.setdefault((work, chords), evolve(version, work=work))
    return list(first.values())


def _chords(song: Song) -> bytes:
    """The same in any format: one writes a chord twice where another holds it."""
    runs = groupby(song.chords, lambda event: event.chord.harte)
    held = [(label, round(fsum(event.beats for event in run), 2)) for label, run in runs]
    return sha256(repr(held).encode()).digest()
