"""Cuts a song into the bars that a writer lays out."""

import math
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

from attrs import frozen

from harmtrace.music import Chord, NoChord, Song
from harmtrace.music.metre import TOLERANCE


class ChordInBar(NamedTuple):
    """This is as much of a chord as lies in one bar."""

    chord: Chord | NoChord
    beats: float
    event: int  # its index in the song
    held: bool  # from the bar before


@frozen
class PlayedBar:
    """This is a bar of a song as it is played, with the name of any section that starts on it."""

    pieces: list[ChordInBar]
    section: str

    @property
    def beats(self) -> float:
        """Gives the length in beats."""
        return math.fsum(piece.beats for piece in self.pieces)

    @property
    def count(self) -> int:
        """Gives the fewest whole beats that hold the bar."""
        return max(math.ceil(self.beats - TOLERANCE), 1)

    @property
    def is_whole(self) -> bool:
        """Tells whether the bar lasts a whole number of beats."""
        return abs(self.beats - self.count) <= TOLERANCE

    def onsets(self) -> list[float]:
        """Gives the beat within the bar on which each piece starts."""
        return list(accumulate((piece.beats for piece in self.pieces[:-1]), initial=0.0))

    def on_grid(self, steps: int) -> dict[int, ChordInBar]:
        """Puts each piece on the nearest of so many equal steps.

        Of several on one step, the longest stays.
        """
        beats, placed = self.beats, dict[int, ChordInBar]()
        for onset, piece in zip(self.onsets(), self.pieces, strict=True):
            step = min(round(onset * steps / beats), steps - 1)
            placed[step] = max(placed.get(step, piece), piece, key=lambda each: each.beats)
        return placed


def measures(song: Song) -> list[PlayedBar]:
    """Cuts a song into bars. A chord that crosses a bar line has a piece on each side."""
    starts = song.bar_starts() or (0.0,)
    bars: list[list[ChordInBar]] = [[] for _ in starts]
    for at, (onset, event) in enumerate(zip(song.onsets(), song.chords, strict=True)):
        end = onset + event.beats
        first = bisect_right(starts, onset + TOLERANCE) - 1
        cuts = [0, *(start - onset for start in starts[first + 1 : bisect_left(starts, end - TOLERANCE)])]
        for index, (start, stop) in enumerate(pairwise([*cuts, event.beats]), first):
            bars[index].append(ChordInBar(event.chord, stop - start, at, index > first))
    names = {bisect_right(starts, each.beat + TOLERANCE) - 1: each.name for each in song.sections}
    return [PlayedBar(pieces, names.get(index, "")) for index, pieces in enumerate(bars) if pieces]


def has_pickup(bars: list[PlayedBar], beats_per_bar: int) -> bool:
    """Tells whether the first bar is shorter than both the second and the metre."""
    return len(bars) > 1 and bars[0].beats < min(bars[1].count, beats_per_bar) - TOLERANCE
