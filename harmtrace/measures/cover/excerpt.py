"""Tells whether the shorter of two songs is an excerpt of the longer, chord for chord.

An outline depends on its whole song, through the home key, the marks and the folding of repeats, so the same
bars can have two outlines. The symbols here depend only on a chord and the one before it. Each stands for a
half bar as it is played, and is step + 14 * kind. The step is the semitones up from the root before, or says
that the chord is held over, or that it opens the song. The kind is a hash of the chord's notes and bass.
"""

import zlib
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmtrace._ext.align import Aligner
from harmtrace.measures.backends import backend
from harmtrace.measures.encoding import Codes
from harmtrace.measures.measure import Scores
from harmtrace.music import Chord, Song

UNLIKE = 0.01  # what two songs lose for any difference in their chords or lengths

_HELD, _OPENING, _STEPS = 12, 13, 14
_KINDS = 101
_MISMATCH, _GAP = -1, 2
_HALVING = 3  # An excerpt's score is halved when it loses this many points, as by one wrong chord.
_EIGHT_BARS = 16


class Played(NamedTuple):
    """The symbols of many songs, which lie anywhere in `codes`."""

    codes: Codes
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]


class ChordRuns(NamedTuple):
    """A song's chords and their lengths. Silences are left out, and equal neighbours are one chord."""

    sounds: list[int]  # root + 12 * a number for the notes and the bass above it
    beats: list[float]


def chord_runs(song: Song) -> ChordRuns:
    """Gives the song's chords as they sound, whatever their spelling."""
    sounds: list[int] = []
    beats: list[float] = []
    for event in song.chords:
        if isinstance(chord := event.chord, Chord):
            sound = _sound(chord)
            if sounds and sounds[-1] == sound:
                beats[-1] += event.beats
            else:
                sounds.append(sound)
                beats.append(event.beats)
    return ChordRuns(sounds, beats)


@lru_cache(maxsize=4096)
def _sound(chord: Chord) -> int:
    return chord.root.pc + 12 * (chord.bass_semitones + 12 * sum(1 << tone for tone in chord.semitones))


def identity(runs: ChordRuns) -> int:
    """Gives a hash that is equal for the same chords and lengths, in any key and any number of choruses."""
    sounds = [sound - sound % 12 + (sound - runs.sounds[0]) % 12 for sound in runs.sounds]
    lengths = list(runs.beats) if len(sounds) > 1 else [0.0] * len(sounds)  # one chord has no chorus length
    opening = lengths[0] if sounds else 0
    if sounds[1:] and sounds[0] == sounds[-1]:  # The last chord runs on into the next chorus.
        sounds.pop()
        lengths[0] += lengths.pop()
    text = (np.array([sounds, lengths], float).T * (1, 100)).round().astype("<i8").tobytes()
    chorus = text[: (text + text).find(text, 1)]
    return zlib.crc32(f"{opening:.2f}".encode() + chorus) >> 1


def as_played(runs: ChordRuns, half_bar: float) -> Codes:
    """Gives a symbol for each half bar of so many beats, and at least one for each chord."""
    symbols: list[int] = []
    before = None
    for sound, beats in zip(*runs, strict=True):
        kind = _STEPS * (sound // 12 % _KINDS)
        symbols.append(kind + (_OPENING if before is None else (sound - before) % 12))
        symbols += [kind + _HELD] * (int(beats / half_bar + 0.501) - 1)
        before = sound
    return np.array(symbols, np.int32)


def excerpt_aligner() -> Aligner:
    """Gives a point for each equal symbol, so an exact excerpt earns as many points as it has symbols."""
    return Aligner(_points(), _GAP, False, backend())


class Overlap(NamedTuple):
    """The lengths of each pair of songs as they are played, and the points of their best alignment."""

    shorter: NDArray[np.int64]
    longer: NDArray[np.int64]
    points: NDArray[np.int64]

    @classmethod
    def of(cls, aligner: Aligner, queries: Played, targets: Played) -> "Overlap":
        """Aligns every query with every target."""
        a, b = (np.maximum(side.stops - side.starts, 1) for side in (queries, targets))
        points = aligner.scores(queries[:], targets[:])
        return cls(np.minimum(a[:, None], b), np.maximum(a[:, None], b), points)

    @property
    def share(self) -> Scores:
        """Tells how much of the shorter song is in the longer, from 0 to 1."""
        return self.points / self.shorter

    @property
    def as_excerpt(self) -> Scores:
        """Gives nearly 1 where the shorter song has eight bars or more, and the longer holds all of it."""
        # Of the songs that hold an excerpt, the shortest is the most like it.
        exact = (self.shorter >= _EIGHT_BARS) * (1 - UNLIKE * (2 - self.shorter / self.longer))
        scores: Scores = exact * np.exp2((self.points - self.shorter) / _HALVING)
        return scores


@cache
def _points() -> NDArray[np.int8]:
    steps = np.eye(_STEPS, dtype=bool)
    steps[_OPENING] = steps[:, _OPENING] = True  # An excerpt does not say how its first chord was reached.
    return np.where(np.kron(np.eye(_KINDS, dtype=bool), steps), np.int8(1), np.int8(_MISMATCH))
