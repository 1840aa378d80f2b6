"""Says which chord usually stands between given neighbours: in real charts, and in the song itself.

For real charts, a small neural network reads four chords on either side, their timing and the key, all
counted from the root of a neighbour. `fitting/chord_model.py` fits it.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from harmtrace.keys import number_of
from harmtrace.music import Chord, Event, Key, NoChord, Song
from harmtrace.music.kinds import SONORITIES, kind_of, sonority

Codes: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]

FILE = Path(__file__).with_name("chord_model.json")
CODES = 12 * len(SONORITIES)
REACH = 4
STEP = 1 / 24  # the network's weights are stored as multiples of this
ROOT, SONORITY, COLOUR, BASS, LENGTH, PLACE = range(6)  # what is heard of a chord
UNKNOWN = -1  # as a root

_LENGTHS = (0.4, 0.7, 1.3, 2.3, 3.5)  # in bars
_AROUND = np.array([at for at in range(2 * REACH + 1) if at != REACH])
_NEAREST_FIRST = np.array([REACH - 1, REACH + 1, REACH - 2, REACH + 2, REACH - 3, REACH + 3, 0, 2 * REACH])
# How many values each input has: chords, colours, basses, lengths, the place and the key.
_SIZES = np.array([*[CODES + 1] * 8, *[5] * 4, 13, 13, *[7] * 5, 16, 24])
_FIRSTS = np.cumsum(_SIZES) - _SIZES
INPUTS = int(_SIZES.sum())

_LONGEST_ECHO = 6  # matching neighbours that are told apart
ECHOES = tuple(
    f"{kind} {length}"
    for kind, least in (("repeat", 0), ("sequence", 2))
    for length in range(least, _LONGEST_ECHO + 1)
)


def code(chord: Chord) -> int:
    """Gives the chord's number, which is root + 12 * sonority."""
    return chord.root.pc + 12 * sonority(chord)


@lru_cache(maxsize=4096)
def sound(chord: Chord | NoChord) -> tuple[int, int, int, int]:
    """Gives the chord's root, sonority, colour and bass. The colour says how rich the chord is."""
    if not isinstance(chord, Chord):
        return UNKNOWN, 0, 0, 0
    colour = (
        0 if len(chord.semitones) < 4 else 1 if kind_of(chord).at_rest else 2 + (len(chord.semitones) > 4)
    )
    return chord.root.pc, sonority(chord), colour, chord.bass_semitones


def heard(song: Song) -> Codes:
    """Gives a row for each chord, padded with unknown chords: chord `at` is in row `at + REACH`."""
    return np.pad(_rows(song, song.chords, song.onsets()), ((REACH, REACH), (0, 0)), constant_values=UNKNOWN)


def _rows(song: Song, events: Sequence[Event], onsets: Sequence[float]) -> Codes:
    rows = np.empty((len(events), 6), np.int64)
    bars = np.array([event.beats for event in events]) / song.beats_per_bar
    starts = (*song.bar_starts(), song.beats)
    places = np.interp(onsets, starts, range(len(starts))) + 0.01
    rows[:, :LENGTH] = [sound(event.chord) for event in events]
    rows[:, LENGTH] = np.searchsorted(_LENGTHS, bars)
    rows[:, PLACE] = places.astype(int) % 8 * 2 + (places % 1 > 0.1)
    return rows


def windows(rows: Codes, places: Sequence[int]) -> Codes:
    """Gives the rows around each of these chords."""
    around: Codes = rows[np.array(places)[:, None] + np.arange(2 * REACH + 1)]
    return around


def inputs(around: Codes, keys: Codes) -> tuple[Codes, Codes]:
    """Gives each window's active inputs, and the root that they count from. The middle chord is left out."""
    roots, each = around[:, :, ROOT], np.arange(len(around))
    known = roots != UNKNOWN
    nearest = roots[each, _NEAREST_FIRST[known[:, _NEAREST_FIRST].argmax(axis=1)]]
    anchors = np.where(nearest == UNKNOWN, keys % 12, nearest)
    chords = np.where(known, (roots - anchors[:, None]) % 12 + 12 * around[:, :, SONORITY], CODES)
    columns = (
        chords[:, _AROUND],
        (known * (around[:, :, COLOUR] + 1))[:, _NEAREST_FIRST[:4]],
        (known * (around[:, :, BASS] + 1))[:, _NEAREST_FIRST[:2]],
        around[:, REACH - 2 : REACH + 3, LENGTH] + 1,
        around[:, REACH, PLACE],
        (keys - anchors) % 12 + keys // 12 * 12,
    )
    return np.column_stack(columns) + _FIRSTS, anchors


class ChordModel(NamedTuple):
    """The layers of the network, and the weight of each kind of evidence in `suggest`."""

    layers: Sequence[Floats]
    weights: dict[str, float]

    def chances(self, around: Codes, key: int | Codes) -> Floats:
        """Gives the log chance of each code in the middle of each window. A key is 12 * minor + tonic."""
        on, anchors = inputs(around, np.broadcast_to(key, len(around)))
        first, second, bias, last = self.layers
        scores = np.maximum(np.maximum(first[on].sum(axis=1), 0) @ second + bias, 0) @ last
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        codes = np.arange(CODES)
        return np.take_along_axis(scores, codes - codes % 12 + (codes - anchors[:, None]) % 12, axis=1)


@cache
def fitted() -> ChordModel:
    """Gives the chord model that is shipped with the package."""
    data = json.loads(FILE.read_bytes())
    return ChordModel(
        [np.array(layer, np.float32) * np.float32(STEP) for layer in data["layers"]], data["weights"]
    )


class Run(NamedTuple):
    """Chords that could be played in a song from the beat `start` on, and the indices of those to judge."""

    start: float
    events: Sequence[Event]
    judged: range


def usualness(song: Song, key: Key, places: range) -> float:
    """Scores these chords by their log chances among their neighbours: halfway from the mean to the least."""
    return usualness_of_runs(song, key, [Run(0, song.chords, places)])[0]


def usualness_of_runs(song: Song, key: Key, runs: Sequence[Run]) -> list[float]:
    """Gives the `usualness` of many runs at once. Nothing is known of the chords around a run."""
    if not runs:
        return []
    events = [event for run in runs for event in run.events]
    onsets = [beat for r in runs for beat in accumulate((e.beats for e in r.events[:-1]), initial=r.start)]
    sizes = np.array([len(run.events) for run in runs])
    rows = np.full((len(events) + REACH * (len(runs) + 1), 6), UNKNOWN)
    rows[np.arange(len(events)) + REACH * np.repeat(range(1, len(runs) + 1), sizes)] = _rows(
        song, events, onsets
    )
    firsts = (np.cumsum(sizes + REACH) - sizes - REACH).tolist()
    around = windows(rows, [first + at for first, run in zip(firsts, runs, strict=True) for at in run.judged])
    played = around[:, REACH, ROOT] + 12 * around[:, REACH, SONORITY]
    logs = fitted().chances(around, number_of(key))[np.arange(len(played)), played]
    counts = np.array([len(run.judged) for run in runs])
    starts = np.cumsum(counts) - counts
    scores: list[float] = (
        (np.add.reduceat(logs, starts) / counts + np.minimum.reduceat(logs, starts)) / 2
    ).tolist()
    return scores


def echoes(rows: Codes, at: int) -> Codes:
    """Finds the chords that the song plays elsewhere among the same neighbours as chord `at`.

    The result has a row for each of `ECHOES`, and a column for each code. It is 1 where the song has that
    chord among so many matching neighbours: at the same pitch for a repeat, and transposed for a sequence.
    """
    others = np.flatnonzero(rows[:, ROOT] != UNKNOWN)
    row, found = at + REACH, np.zeros((len(ECHOES), CODES), np.int64)
    nearest = next((step for step in (-1, 1, -2, 2) if rows[row + step, ROOT] != UNKNOWN), 0)
    moved = (rows[row + nearest, ROOT] - rows[others + nearest, ROOT]) % 12
    for kind, shifts in (("repeat", 0 * moved), ("sequence", moved)):
        lengths = np.zeros(len(others), np.int64)
        for side in (-1, 1):
            alike = np.ones(len(others), bool)
            for step in range(side, side * (REACH + 1), side):
                here, there = rows[row + step], rows[others + step]
                if here[ROOT] != UNKNOWN:  # another gap neither counts nor ends a match
                    alike &= (there[:, ROOT] != UNKNOWN) & ((there[:, ROOT] + shifts) % 12 == here[ROOT])
                    alike &= there[:, SONORITY] == here[SONORITY]
                    lengths += alike
        # A chord of another length is a poorer match.
        lengths = np.clip(lengths - (rows[others, LENGTH] != rows[row, LENGTH]), 0, _LONGEST_ECHO)
        codes = (rows[others, ROOT] + shifts) % 12 + 12 * rows[others, SONORITY]
        for length in np.unique(lengths):
            if (name := f"{kind} {length}") in ECHOES:
                found[
                    ECHOES.index(name), codes[(lengths == length) & ((shifts > 0) | (kind == "repeat"))]
                ] = 1
    return found
