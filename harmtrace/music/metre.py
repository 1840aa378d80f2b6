"""Places the bar lines of a song."""

from bisect import bisect_right
from typing import NamedTuple

TOLERANCE = 0.01  # of a beat: a rounded triplet must not spill over a bar line
NEAR = 0.2  # of a beat: what a recording's chords may be early or late by, and still be on it


class Metre(NamedTuple):
    """This holds the beat on which each bar starts, counted from 0, and the one on which the last ends."""

    starts: tuple[float, ...]
    end: float

    @classmethod
    def regular(cls, beats: float, beats_per_bar: int) -> "Metre":
        """Cuts so many beats into bars of equal length."""
        count = int((beats - TOLERANCE / 2) // beats_per_bar) + 1
        return cls(tuple([float(bar * beats_per_bar) for bar in range(count)]), beats)

    def bar_at(self, beat: float) -> int:
        """Gives the bar in which a beat falls, counted from 1."""
        return bisect_right(self.starts, beat + TOLERANCE) or 1


def half_bar(beats_per_bar: int) -> float:
    """Gives the beats in half a bar. A bar of more than six beats counts as several."""
    return beats_per_bar / 2 if beats_per_bar in (2, 3) else 3 if beats_per_bar % 3 == 0 else 2
