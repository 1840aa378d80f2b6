"""Tabulates a user's score for two chords, which may look at their basses and extensions."""

import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, Interval, Pitch, parse_chord
from harmtrace.music.kinds import SONORITIES
from harmtrace.music.pitch import intervals

POINTS = 16
MAX_SHAPES = 1_000  # kinds of chord in one block, for each pair of which the function is called 24 times

# By semitones above the root. A code has a bit for each, above its bass and its degree.
_BASS_NAMES, _HIGH_NAMES = "1 b2 2 b3 3 4 b5 5 b6 6 b7 7", "8 b9 9 #9 10 11 #11 12 b13 13"
_TONES = list(map(Interval.parse, f"{_BASS_NAMES.replace('b6', '#5')} {_HIGH_NAMES}".split()))
_BASSES = list(map(Interval.parse, _BASS_NAMES.split()))
_DIMINISHED = intervals("b3 b5 6")


def shape_of(chord: Chord) -> int:
    """Gives a number for all of a chord but its root. Twelve times that number fits in 31 bits."""
    tones = {
        each.semitones if 0 <= each.semitones < len(_TONES) else each.semitones % 12
        for each in chord.intervals
    }
    return 12 * sum(1 << tone for tone in tones) + chord.bass_semitones


@lru_cache(maxsize=16384)
def _chord(shape: int, root: int) -> Chord:
    tones = {tone for at, tone in enumerate(_TONES) if shape // 12 >> at & 1}
    if tones >= _DIMINISHED and not tones & intervals("5 b7"):
        tones ^= intervals("6 bb7")
    return Chord(Pitch.of(root), frozenset(tones), _BASSES[shape % 12])


class ChordScore:
    """A user's function of two chords, with its results so far. It pickles even if it is a lambda."""

    def __init__(self, similarity: Callable[[Chord, Chord], float]) -> None:
        if not callable(similarity):
            raise HarmTraceError(f"give a function of two chords, not {similarity!r:.40}")
        self._similarity = similarity
        self._known: dict[tuple[int, int], list[int]] = {}
        plain = [
            shape_of(chord) for kind in SONORITIES if isinstance(chord := parse_chord(f"C{kind}"), Chord)
        ]
        self._sample = self.table(plain, plain, plain).tobytes()  # and so most mistakes show at once

    @property
    def digest(self) -> str:
        """Gives a hash of the function's code, and of its scores for some plain chords."""
        return sha256(self._sample + self._pickled()).hexdigest()

    def _pickled(self) -> bytes:
        import cloudpickle  # which the built-in scores do without

        return bytes(cloudpickle.dumps(self._similarity))

    @classmethod
    def _restored(cls, pickled: bytes) -> Self:
        return cls(pickle.loads(pickled))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._restored, (self._pickled(),)

    def table(self, shapes: Sequence[int], rows: Sequence[int], columns: Sequence[int]) -> NDArray[np.int8]:
        """Gives the points for pairs of symbols, where a symbol is degree + 12 * place in `shapes`.

        It is filled only for the shapes in `rows` against those in `columns`, and for each against itself.
        """
        if len(shapes) > MAX_SHAPES:
            raise HarmTraceError(
                f"these songs have over {MAX_SHAPES:,} kinds of chord, too many to score each pair"
            )
        place = {shape: at for at, shape in enumerate(shapes)}
        points = np.zeros((len(shapes), len(shapes), 12), np.int8)
        for a, b in (*zip(shapes, shapes, strict=True), *product(rows, columns)):
            points[place[a], place[b]] = self._points(a, b)
            points[place[b], place[a]] = np.roll(points[place[a], place[b]][::-1], 1)
        degrees = np.arange(12)
        by_degree = points[:, :, (degrees - degrees[:, None]) % 12]
        return np.ascontiguousarray(by_degree.transpose(0, 2, 1, 3).reshape(12 * len(shapes), -1))

    def _points(self, first: int, second: int) -> list[int]:
        """Gives the points of two shapes, by the semitones up from the first root to the second."""
        if (first, second) not in self._known:
            self._known[first, second] = [
                self._score(_chord(first, 0), _chord(second, up)) for up in range(12)
            ]
        return self._known[first, second]

    def _score(self, a: Chord, b: Chord) -> int:
        score = (self._similarity(a, b) + self._similarity(b, a)) / 2
        if not -1 <= score <= 1 or (a == b and score * POINTS < 1):
            wanted = f"from {1 / POINTS if a == b else -1} to 1"
            raise HarmTraceError(f"the similarity of {a} and {b} must be {wanted}, not {score}")
        return round(POINTS * score)
