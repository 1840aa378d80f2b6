"""The formats of text in which songs are written without an analysis."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from attrs import evolve

from harmtrace.formats import song_to_json
from harmtrace.formats.scores.ireal_writing import write_ireal, write_ireal_page
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from harmtrace.formats.text.writer import write_chart, write_chordpro
from harmtrace.formats.timed.lab import write_lab
from harmtrace.keys import stated_key
from harmtrace.music import Song

Warn: TypeAlias = Callable[[str], None]
Writer: TypeAlias = Callable[[Sequence[Song], Warn], Iterable[str]]


def _one_by_one(write: Callable[[Song], str], between: str = "") -> Writer:
    return lambda songs, _: (between * (number > 0) + write(song) for number, song in enumerate(songs))


def _keyed(songs: Sequence[Song]) -> list[Song]:
    """iReal Pro transposes a song from its key, so each needs one."""
    return [evolve(song, key=stated_key(song)) for song in songs]


# Each writer takes the songs, and a function that is told what the format cannot hold.
WRITERS: dict[str, Writer] = {
    "jsonl": _one_by_one(lambda song: song_to_json(song) + "\n"),
    "chart": _one_by_one(write_chart, "\n"),
    "chordpro": _one_by_one(write_chordpro, "\n{new_song}\n"),
    "lab": _one_by_one(write_lab),
    "musicxml": lambda songs, warn: (write_musicxml(song, warn) for song in songs),
    "ireal": lambda songs, warn: [write_ireal(_keyed(songs), warn) + "\n"],
    "ireal page": lambda songs, warn: [write_ireal_page(_keyed(songs), warn)],
}
