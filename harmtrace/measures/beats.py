"""Puts a song on a grid of whole beats."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import floor
from typing import NamedTuple

import numpy as np
from attrs import frozen

from harmtrace.errors import HarmTraceError
from harmtrace.measures.encoding import Codes
from harmtrace.music import Chord, Song

# Tracing an alignment takes a byte for each pair of beats.
MAX_TRACED_CELLS = 400_000_000


def check_traceable(rows: int, columns: int) -> None:
    """Refuses two songs whose alignment would take too much memory to trace."""
    if rows * columns > MAX_TRACED_CELLS:
        raise HarmTraceError(
            f"{rows:,} beats against {columns:,} is too long an alignment to trace "
            f"(the limit is {MAX_TRACED_CELLS:,} pairs of beats)"
        )


@frozen
class Position:
    """A beat of a song: the index of its chord, and its time from the start, silences included."""

    chord: int
    beat: int


class BeatRun(NamedTuple):
    """The index of a chord, and the beats that it covers."""

    chord: int
    beats: range


def runs(song: Song) -> list[BeatRun]:
    """Gives the chords that take part in matching. It rounds onsets, not lengths, so no error builds up."""
    onsets = accumulate((event.beats for event in song.chords), initial=0.0)
    # Halves go up, also those that a sum of triplets has left a hair short.
    grid = [floor(onset + 0.500001) for onset in onsets]
    sounding = [
        BeatRun(at, range(*span))
        for at, (event, span) in enumerate(zip(song.chords, pairwise(grid), strict=True))
        if isinstance(event.chord, Chord)
    ]
    if sounding and not any(run.beats for run in sounding):
        # However brief, a song with a chord has to resemble itself.
        chord, beats = sounding[0]
        return [BeatRun(chord, range(beats.start, beats.start + 1))]
    return [run for run in sounding if run.beats]


def per_beat(song: Song, symbols: Sequence[int | None]) -> Codes:
    """Turns a symbol for each of the song's chords into a code for each beat on which one sounds."""
    kept = runs(song)
    return np.repeat(np.array([symbols[run.chord] for run in kept], np.int32), [len(r.beats) for r in kept])


def positions(song: Song) -> list[Position]:
    """Gives the place in the song of each code from `per_beat`."""
    return [Position(run.chord, beat) for run in runs(song) for beat in run.beats]
