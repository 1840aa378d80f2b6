"""Merges and cuts chords in time, and finds the beats on which a new chord may start."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from harmtrace.music import Chord, Event, Song
from harmtrace.music.metre import TOLERANCE


def merged(events: Iterable[Event]) -> list[Event]:
    """Joins each run of equal chords into one held chord."""
    found: list[Event] = []
    for event in events:
        if found and isinstance(event.chord, Chord) and found[-1].chord == event.chord:
            found[-1] = Event(found[-1].chord, found[-1].beats + event.beats)
        else:
            found.append(event)
    return found


def between(song: Song, start: float, end: float) -> list[Event]:
    """Gives the song's chords from one beat to another. The first and the last are cut to fit."""
    return cut(song.chords, [*song.onsets(), song.beats], start, end)


def cut(events: Sequence[Event], edges: Sequence[float], start: float, end: float) -> list[Event]:
    """Does what `between` does, for chords whose starts and whose end are known already."""
    first, stop = max(bisect_right(edges, start + TOLERANCE) - 1, 0), bisect_left(edges, end - TOLERANCE)
    found = list(events[first:stop]) if end - start > TOLERANCE else []
    for at in {0, len(found) - 1} if found else ():
        beats = min(edges[first + at + 1], end) - max(edges[first + at], start)
        if beats < found[at].beats - TOLERANCE:
            found[at] = Event(found[at].chord, round(beats, 9))
    return found


def laid(chords: Sequence[Chord], starts: Sequence[float], end: float) -> tuple[Event, ...]:
    """Gives the chords as events that begin at `starts`. The last one lasts until `end`."""
    spans = pairwise((*starts, end))
    return tuple(
        Event(chord, round(stop - start, 9)) for chord, (start, stop) in zip(chords, spans, strict=True)
    )


class BarLines:
    """A song's bar lines, and the middles of its bars. The middle of three beats is the third."""

    def __init__(self, song: Song) -> None:
        self.lines = [*song.bar_starts(), song.beats]
        middles = (start + (end - start + 1) // 2 for start, end in pairwise(self.lines) if end - start >= 2)
        self.halves = sorted({*self.lines, *middles})

    def is_line(self, beat: float) -> bool:
        """Tells whether a bar starts on this beat."""
        return bool(inside(self.lines, beat - 2 * TOLERANCE, beat + 2 * TOLERANCE))

    def spread(self, count: int, start: float, end: float, hurry: bool = False) -> list[float]:
        """Gives starts for the chords, if they fit. The first gets spare time, or in a `hurry` the last."""
        for grid in (self.lines, self.halves) if self.is_line(start) else (self.halves,):
            if len(points := [start, *inside(grid, start, end)]) >= count:
                step = len(points) // count
                if hurry:
                    return points[::step][:count]
                return [start, *points[len(points) - step * (count - 1) :: step]]
        return []


def inside(points: Sequence[float], start: float, end: float) -> list[float]:
    """Gives the points that lie strictly between two beats."""
    return list(points[bisect_right(points, start + TOLERANCE) : bisect_left(points, end - TOLERANCE)])
