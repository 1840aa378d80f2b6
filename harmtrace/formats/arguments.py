"""Makes songs of what the public functions take: a `Song`, chords as text or in a list, or a path."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from numbers import Integral, Real
from os import PathLike
from typing import SupportsFloat, TypeAlias

from harmtrace.errors import HarmTraceError, expect
from harmtrace.formats.sources import (
    INLINE,
    ReadResult,
    Source,
    faultless,
    one_song,
    readings,
    songs_of,
    warn_of,
)
from harmtrace.music import Chord, Event, Key, NoChord, Song, excerpts, parse_chord
from harmtrace.music.labels import is_chord

ChordLike: TypeAlias = str | Chord | NoChord
SongLike: TypeAlias = Song | Source | Sequence[ChordLike | Event | tuple[ChordLike, SupportsFloat]]
SongsLike: TypeAlias = Song | Source | Iterable[SongLike]


def as_song(song: SongLike, key: object = None) -> Song:
    """Gives the one song that an argument stands for.

    In a list, a chord lasts a bar unless it comes with its beats. Any numerals count from `key`.
    """
    if isinstance(song, Song | str | PathLike):
        return one_song(song, key=None if isinstance(song, Song) else _for_numerals(key))
    expect("a song", song, list | tuple, "a Song, a path, or chords as text or in a list")
    return Song(map(_event, song), id=INLINE)


def _for_numerals(key: object) -> Key | None:
    with suppress(HarmTraceError):  # "auto", or a mode that only a model knows
        return key if isinstance(key, Key) else Key.parse(str(key))
    return None


def as_songs(songs: SongsLike) -> Iterator[Song]:
    """Yields all the songs that an argument stands for, after the warnings about their source."""
    for found in readings_by_source(songs):
        warn_of(found)
        yield from songs_of(found)


def readings_by_source(songs: SongsLike) -> Iterator[list[ReadResult]]:
    """Yields the readings of each source in turn, and raises the first error among them."""
    if isinstance(songs, Song | str | PathLike):
        songs = [songs]
    expect("songs", songs, Iterable, "a source, or several songs")
    for each in songs:
        yield faultless(readings(each)) if isinstance(each, str | PathLike) else [ReadResult(as_song(each))]


def pick(
    songs: SongsLike | SongLike,
    title: str | None = None,
    *,
    section: str | None = None,
    bars: tuple[int, int] | None = None,
) -> Song:
    """Gives one song, whole or cut to a passage.

    `title` chooses among several songs by title or id. `section` names the section to keep, and `bars` gives
    the first and the last bar to keep, counted from 1.
    """
    expect("title", title, str | None, "text")
    expect("section", section, str | None, "text")
    match bars:
        case None | (Integral(), Integral()):
            pass
        case _:
            raise HarmTraceError(f"bars must be a first and a last bar, such as (17, 24), not {bars!r:.40}")
    one = isinstance(songs, list | tuple) and songs and all(map(_is_one_chord, songs))
    sources = readings_by_source([songs] if one else songs)  # type: ignore[arg-type,list-item]
    song = picked([reading for found in sources for reading in found], title, warn_of)
    return excerpts.pick([song], None, section, bars and (int(bars[0]), int(bars[1])))


def picked(found: Sequence[ReadResult], title: str | None, warn: Callable[[list[ReadResult]], None]) -> Song:
    """Gives the song with this title, or the only song. `warn` is not told about the other songs."""
    skipped = [reading for reading in found if reading.result is None]
    try:
        song = excerpts.pick(songs_of(found), title)
    except HarmTraceError:
        warn(skipped)  # the song that was meant may be among them
        raise
    warn([reading for reading in found if reading.result is song] + skipped * (title is None))
    return song


def _is_one_chord(item: object) -> bool:
    match item:
        case str():
            return is_chord(item)
        case Chord() | NoChord() | Event() | (_, Real()):
            return True
    return False


def _event(item: object) -> Event:
    match item:
        case Event():
            return item
        case str() | Chord() | NoChord():
            return _event((item, 4))
        case (str() | Chord() | NoChord() as chord, Real() as beats):
            return Event(parse_chord(chord) if isinstance(chord, str) else chord, beats)
    raise HarmTraceError(f"a list of chords holds labels, or labels with their beats, not {item!r:.40}")
