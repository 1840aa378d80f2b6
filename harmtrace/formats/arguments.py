"""Makes songs of what the public functions take: a `Song`, chords as text or in a list, or a source."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from numbers import Integral, Real
from os import PathLike
from typing import Any, SupportsFloat, TypeAlias, TypeGuard

from attrs import evolve

from harmtrace.errors import HarmTraceError, expect
from harmtrace.formats.objects import Music21Object, SongObject, is_column, is_music21_chord, is_song_object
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

ChordLike: TypeAlias = str | Chord | NoChord | Music21Object
SongLike: TypeAlias = (
    Song | Source | SongObject | Sequence[ChordLike | Event | tuple[ChordLike, SupportsFloat]]
)
SongsLike: TypeAlias = Song | Source | SongObject | Iterable[SongLike]


def as_song(song: SongLike, key: object = None) -> Song:
    """Gives the one song that an argument stands for.

    In a list, a chord lasts a bar unless it comes with its beats. Any numerals count from `key`.
    """
    if isinstance(song, Song):
        return song
    if isinstance(song, str | PathLike) or is_song_object(song):
        return one_song(song, key=_for_numerals(key))
    items: Any = song
    if not is_column(items):
        expect("a song", items, list | tuple, "a Song, a path, or chords as text or in a list")
    if any(is_music21_chord(item[0] if isinstance(item, tuple) and item else item) for item in items):
        return _song_of_music21(list(items), _for_numerals(key))
    return Song(map(_event, items), id=INLINE)


def _song_of_music21(items: list[Any], key: Key | None) -> Song:
    """Reads a list that has chords of music21. They last a bar each, unless they were given lengths."""
    from harmtrace.formats.scores.labelled import with_labels
    from harmtrace.formats.scores.music21_objects.chords import read_chord

    has_lengths = any(is_music21_chord(item) and item.quarterLength not in (0, 1) for item in items)
    events = []
    for item in items:
        match item:
            case (chord, beats) if is_music21_chord(chord):
                item = read_chord(chord, key), beats
            case _ if is_music21_chord(item):
                item = read_chord(item, key), item.quarterLength * has_lengths or 4
        events.append(_event(item))
    song = with_labels(Song(events, id=INLINE))
    return evolve(song, key=next(filter(None, song.extra.get("keys", ())), None))


def is_many(songs: object) -> TypeGuard[Iterable[Any]]:
    """Tells whether an argument lists songs. Text, a stream and a table are each one source."""
    return isinstance(songs, Iterable) and not (isinstance(songs, str) or is_song_object(songs))


def _for_numerals(key: object) -> Key | None:
    with suppress(HarmTraceError):  # "auto", or a mode that only a model knows
        return key if isinstance(key, Key) else Key.parse(str(key))
    return None


def as_songs(songs: SongsLike) -> Iterator[Song]:
    """Yields all the songs that an argument stands for, after the warnings about their source."""
    for found in readings_by_source(songs):
        warn_of(found)
        yield from songs_of(found)


def readings_by_source(songs: SongsLike, title: str | None = None) -> Iterator[list[ReadResult]]:
    """Yields the readings of each source in turn, and raises the first error among them."""
    if not (isinstance(songs, Song | PathLike) or is_song_object(songs)):
        expect("songs", songs, Iterable, "a source, or several songs")
    several: Iterable[Any] = songs if is_many(songs) else [songs]
    for each in several:
        is_source = isinstance(each, str | PathLike) or is_song_object(each)
        yield faultless(readings(each, title=title)) if is_source else [ReadResult(as_song(each))]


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
    given: Any = songs
    one = (
        (isinstance(given, list | tuple) or is_column(given))
        and len(given)
        and all(map(_is_one_chord, given))
    )
    sources = readings_by_source([given] if one else given, title)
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
    return is_music21_chord(item)


def _event(item: object) -> Event:
    match item:
        case Event():
            return item
        case str() | Chord() | NoChord():
            return _event((item, 4))
        case (str() | Chord() | NoChord() as chord, Real() as beats):
            return Event(parse_chord(chord) if isinstance(chord, str) else chord, beats)
    raise HarmTraceError(f"a list of chords holds labels, or labels with their beats, not {item!r:.40}")
