"""Finds the places where a song plays the same bars again, so that an edit can be made in all of them."""

from __future__ import annotations

from bisect import bisect_right

from harmtrace.formats.form.measures import measures
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE

_PHRASE = 4  # bars that must come back


class Repeats:
    """Groups the bars of a song that have the same place in a phrase that comes back."""

    def __init__(self, song: Song) -> None:
        self._lines = song.bar_starts()
        bars = [tuple((piece.chord, round(piece.beats, 3)) for piece in bar.pieces) for bar in measures(song)]
        self._firsts, seen = list(range(len(bars))), dict[object, int]()
        for again in range(len(bars) - _PHRASE + 1):
            phrase = tuple(bars[again : again + _PHRASE])
            # A vamp matches itself anywhere, so it comes back only a whole number of phrases later.
            first = seen.setdefault((phrase, again % _PHRASE if phrase[:2] == phrase[2:] else None), again)
            for step in range(_PHRASE if first + _PHRASE <= again else 0):
                earlier, later = sorted((self._first(first + step), self._first(again + step)))
                self._firsts[later] = earlier
        self._firsts = list(map(self._first, range(len(bars))))
        self._groups: dict[int, list[int]] = {}
        for bar, first in enumerate(self._firsts):
            self._groups.setdefault(first, []).append(bar)

    def _first(self, bar: int) -> int:
        while self._firsts[bar] != bar:
            bar = self._firsts[bar]
        return bar

    def bars(self, start: float, end: float) -> range:
        """Gives the bars, counted from 0, in which a stretch of beats lies."""
        lines = self._lines
        return range(bisect_right(lines, start + TOLERANCE) - 1, bisect_right(lines, end - TOLERANCE))

    def starts(self, start: float, end: float) -> list[float]:
        """Gives the beat on which a stretch starts each time that it is played."""
        bars, firsts = self.bars(start, end), self._firsts
        found: list[int] = []
        for bar in self._groups[firsts[bars.start]]:
            is_same = firsts[bar : bar + len(bars)] == firsts[bars.start : bars.stop]
            if is_same and (not found or found[-1] + len(bars) <= bar):
                found.append(bar)
        return [start + self._lines[bar] - self._lines[bars.start] for bar in found]
