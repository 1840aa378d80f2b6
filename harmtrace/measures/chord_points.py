"""The points that two chords earn when a comparison sets one against the other."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, NoChord, Pitch
from harmtrace.music.kinship import kinship

# Nothing earns as much as equal sounds, so a passage that is there note for note is always the one found.
EQUAL, _SAME, _CLOSE, _RELATED, _SILENT, _DIFFERENT = 8, 7, 6, 2, 1, -3
_MOST_SHAPES, _MOST_SOUNDS = 100_000, 4_000_000  # in pairs

# The chord that fills a beat, and then any that start within it. It is empty where a short bar has no beat.
Sound: TypeAlias = tuple[Chord | NoChord, ...]
_Shape: TypeAlias = Chord | NoChord | None


def points_by_shift(first: Sequence[Sound], second: Sequence[Sound]) -> NDArray[np.int8]:
    """Gives the points of each two sounds, with the first moved up by each number of semitones."""
    kinds: dict[object, int] = {}
    (left, rows), (right, columns) = (_shapes(side, kinds) for side in (first, second))
    if len(left) * len(right) > _MOST_SHAPES or len(first) * len(second) > _MOST_SOUNDS:
        raise HarmTraceError("these songs have too many different chords to set each against each")
    (shape, root, kind), (its_shape, its_root, its_kind) = rows[:, :, None], columns
    points = np.array([[_by_interval(x, y) for y in right] for x in left], np.int8)
    found = np.stack([points[shape, its_shape, (shift + root - its_root) % 12] for shift in range(12)])
    return np.where((found == _SAME) & (kind == its_kind), np.int8(EQUAL), found)


def _shapes(sounds: Sequence[Sound], kinds: dict[object, int]) -> tuple[list[_Shape], NDArray[np.intp]]:
    """Gives the chords moved to C, and each sound's place among them, its root, and its kind in any key."""
    shapes: dict[_Shape, int] = {}
    found = []
    for sound in sounds:
        root = sound[0].root.pc if sound and isinstance(sound[0], Chord) else 0
        shape = _on_c(sound[0]) if sound else None
        kind = tuple(
            ((c.root.pc - root) % 12, c.semitones, c.bass_semitones) for c in sound if isinstance(c, Chord)
        )
        found.append((shapes.setdefault(shape, len(shapes)), root, kinds.setdefault(kind, len(kinds))))
    return list(shapes), np.array(found).T


@lru_cache(maxsize=65536)
def _by_interval(a: _Shape, b: _Shape) -> list[int]:
    return [_points(a, b, semitones) if a and b else 0 for semitones in range(12)]


@lru_cache(maxsize=4096)
def _on_c(chord: Chord | NoChord) -> Chord | NoChord:
    return chord.on(Pitch(0)) if isinstance(chord, Chord) else chord


def _points(a: Chord | NoChord, b: Chord | NoChord, semitones: int) -> int:
    verdict, _, close = kinship(a, b, semitones)
    if verdict == "same":
        return _SAME if isinstance(a, Chord) else _SILENT
    return _CLOSE if close else _RELATED if verdict == "related" else _DIFFERENT
