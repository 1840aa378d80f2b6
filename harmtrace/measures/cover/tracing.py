"""Which bars match, for a reader. Unlike the score, it takes each song as played and hears every chord."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from harmtrace._ext.align import Aligner
from harmtrace.errors import HarmTraceError
from harmtrace.measures.alignment import check_traceable
from harmtrace.measures.backends import backend
from harmtrace.measures.comparison import Step
from harmtrace.measures.cover.outline import half_bar
from harmtrace.measures.encoding import Codes, Encoded
from harmtrace.measures.pairing import Position
from harmtrace.music import Chord, NoChord, Pitch, Song
from harmtrace.music.kinship import kinship

# No pairing beats equal beats, so a passage that is there note for note is always the one found.
_EQUAL, _SAME, _CLOSE, _RELATED, _DIFFERENT, _SILENT, _GAP = 8, 7, 6, 2, -4, 1, 4
# Of each song's beats, one in so many is heard.
_PACES = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (4, 1), (1, 4))
_MOST_SHAPES, _MOST_SOUNDS = 100_000, 4_000_000  # in pairs

_Sound: TypeAlias = tuple[Chord | NoChord, ...]  # the chord that fills a beat, then any that start within it


class _Beats(NamedTuple):
    symbols: Codes
    sounds: list[_Sound]  # by symbol
    positions: list[Position]


def trace(a: Song, b: Song, tempo: bool = True) -> tuple[list[Step], int]:
    """The best local alignment in any key and at any note values, and the semitones from `a` to `b`."""
    by_beat = a.beats_per_bar == b.beats_per_bar
    first, second = (_beats(song, 1 if by_beat else half_bar(song.beats_per_bar) / 2) for song in (a, b))
    check_traceable(len(first.symbols), len(second.symbols))
    if not (first.sounds and second.sounds):
        return [], 0
    shifts, paces = range(12), _PACES if tempo else _PACES[:1]
    table = _table(first, second)
    aligner = Aligner(table, _GAP, False, backend())
    moved = [first.symbols + shift * len(first.sounds) for shift in shifts]
    totals = []
    for own, other in paces:
        rows, columns = Encoded.of(each[::own] for each in moved), Encoded.of([second.symbols[::other]])
        totals.append(aligner.scores((rows.codes, rows.starts), (columns.codes, columns.starts))[:, 0])
    pace, shift = divmod(int(np.argmax(totals)), len(shifts))
    own, other = paces[pace]
    query, target = moved[shift][::own].copy(), second.symbols[::other].copy()
    return [
        Step(
            None if i is None else first.positions[i * own],
            None if j is None else second.positions[j * other],
            -_GAP if i is None or j is None else int(table[query[i], target[j]]),
        )
        for i, j in aligner.trace(query, target)[1]
    ], shift


def _beats(song: Song, step: float) -> _Beats:
    # Each bar is counted from its own line, so that an odd one throws no other.
    bars = pairwise([*song.bar_starts(), song.beats])
    times = np.concatenate([[], *(np.arange(start, stop - 1e-6, step) for start, stop in bars)])
    firsts = np.searchsorted(onsets := song.onsets(), times + 1e-6).tolist()
    stops = np.searchsorted(onsets, np.append(times, np.inf)[1:] - 1e-6).tolist()
    known: dict[_Sound, int] = {}
    chords = tuple(event.chord for event in song.chords)
    sounds = (chords[at - 1 : max(stop, at)] for at, stop in zip(firsts, stops, strict=True))
    symbols = np.array([known.setdefault(sound, len(known)) for sound in sounds], np.int32)
    beats = np.ceil(times - 0.5).astype(int).tolist()
    return _Beats(
        symbols, list(known), [Position(at - 1, beat) for at, beat in zip(firsts, beats, strict=True)]
    )


def _table(first: _Beats, second: _Beats) -> NDArray[np.int8]:
    """A row for each symbol of the first in each key."""
    kinds: dict[object, int] = {}
    (left, rows), (right, columns) = (_shapes(side.sounds, kinds) for side in (first, second))
    if len(left) * len(right) > _MOST_SHAPES or len(first.sounds) * len(second.sounds) > _MOST_SOUNDS:
        raise HarmTraceError("these songs have too many different chords to set each against each")
    (shape, root, kind), (its_shape, its_root, its_kind) = rows[:, :, None], columns
    points = np.array([[_by_interval(x, y) for y in right] for x in left], np.int8)
    found = [points[shape, its_shape, (shift + root - its_root) % 12] for shift in range(12)]
    return np.concatenate(
        [np.where((each == _SAME) & (kind == its_kind), np.int8(_EQUAL), each) for each in found]
    )


def _shapes(sounds: list[_Sound], kinds: dict[object, int]) -> tuple[list[Chord | NoChord], NDArray[np.intp]]:
    """The chords, moved to C; and each sound's place among them, its root, and its kind in any key."""
    shapes: dict[Chord | NoChord, int] = {}
    found = []
    for sound in sounds:
        root = sound[0].root.pc if isinstance(sound[0], Chord) else 0
        shape = _on_c(sound[0])
        kind = tuple(
            ((c.root.pc - root) % 12, c.semitones, c.bass_semitones) for c in sound if isinstance(c, Chord)
        )
        found.append((shapes.setdefault(shape, len(shapes)), root, kinds.setdefault(kind, len(kinds))))
    return list(shapes), np.array(found).T


@lru_cache(maxsize=65536)
def _by_interval(a: Chord | NoChord, b: Chord | NoChord) -> list[int]:
    return [_points(a, b, semitones) for semitones in range(12)]


@lru_cache(maxsize=4096)
def _on_c(chord: Chord | NoChord) -> Chord | NoChord:
    return _shared(chord.on(Pitch(0))) if isinstance(chord, Chord) else chord


@lru_cache(maxsize=4096)
def _shared(chord: Chord) -> Chord:
    """One object for equal chords, which are then told alike at once."""
    return chord


def _points(a: Chord | NoChord, b: Chord | NoChord, semitones: int) -> int:
    verdict, _, close = kinship(a, b, semitones)
    if verdict == "same":
        return _SAME if isinstance(a, Chord) else _SILENT
    return _CLOSE if close else _RELATED if verdict == "related" else _DIFFERENT
