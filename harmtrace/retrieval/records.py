"""A song as an index stores it. Every later release must read these bytes."""

import json
import zlib
from functools import lru_cache

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.json.songs import song_from_data
from harmtrace.formats.json.writer import song_to_data
from harmtrace.music import Chord, Event, NoChord, Song

_MAX_BYTES = 64 << 20  # of one record, so that a few bytes cannot unpack to fill the memory
_UNREADABLE = (zlib.error, ValueError, LookupError, TypeError, AttributeError, RecursionError, HarmTraceError)


def record_of(song: Song) -> bytes:
    """Gives a song as JSON, with what song JSON Lines leaves out or renames. It is not yet compressed."""
    data = song_to_data(song)
    record: dict[str, object] = {"song": data, "spellings": [event.chord.text for event in song.chords]}
    if song.first_bar != 1:
        record["first_bar"] = song.first_bar
    if any(f"stated_{name}" in data for name in song.extra):
        record["extra"] = dict(song.extra)
    try:
        text = json.dumps(record, separators=(",", ":")).encode()
    except (TypeError, ValueError) as error:
        raise HarmTraceError(f"an index holds only JSON: {error}", f"song {song.id!r}") from None
    if len(text) > _MAX_BYTES:
        raise HarmTraceError(f"an index holds at most {_MAX_BYTES:,} bytes of a song", f"song {song.id!r}")
    return text


def decompressed(record: bytes) -> bytes:
    """Gives the JSON of a stored record."""
    return zlib.decompressobj().decompress(record, _MAX_BYTES)


def song_in(record: bytes) -> Song:
    """Gives the song in a stored record."""
    try:
        data = json.loads(decompressed(record))
        song = song_from_data(data["song"])
        chords = [_spelled(*pair) for pair in zip(song.chords, data["spellings"], strict=True)]
        extra = dict(data.get("extra", song.extra))
        return evolve(song, chords=chords, first_bar=data.get("first_bar", 1), extra=extra)
    except _UNREADABLE:
        raise HarmTraceError("the index is damaged: a song cannot be read") from None


@lru_cache(maxsize=65536)
def _spelled(event: Event, text: str) -> Event:
    """A corpus repeats a few thousand events, so its songs share them."""
    return evolve(event, chord=_spelled_chord(event.chord, text))


@lru_cache(maxsize=16384)
def _spelled_chord(chord: Chord | NoChord, text: str) -> Chord | NoChord:
    """Equal chords that are one object are quicker to look up, which an analysis does all the time."""
    return chord if chord.text == text else evolve(chord, text=text)
