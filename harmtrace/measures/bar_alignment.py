"""Aligns two songs bar by bar, to show them to a reader.

Unlike a score, this takes each song as it is played and hears every chord. A substitution is the normal case,
and costs little. A gap is a change of form: it skips whole bars, and costs what several equal bars earn.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmtrace._ext.diagonals import fill
from harmtrace.measures.beats import check_traceable
from harmtrace.measures.chord_points import EQUAL, Sound, points_by_shift
from harmtrace.measures.encoding import Codes
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE

# How many bars of each song go together. One song may be written in longer note values than the other.
PACES = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (4, 1), (1, 4))
_OTHER_PACE = 0.9  # what is left of the points at other note values
_GAP_BARS, _GAP_SHARE = 6, 1 / 3  # A gap costs this many equal bars, or this share of a short song.
_AGAIN = 3 / 4  # of the most that a passage can earn, for another place to count as an occurrence of it

Pace = tuple[int, int]


class BarPair(NamedTuple):
    """Two bars that stand across from each other, by their indices in the two songs."""

    a: int
    b: int


class Placing(NamedTuple):
    """The bars that match, in order, and the semitones up from the first song to the second."""

    links: list[BarPair]
    semitones: int


class Grid:
    """A song's bars. A short first bar is the end of a whole one, and a short last bar is its start."""

    def __init__(self, song: Song) -> None:
        self.song, self.onsets, self.end = song, song.onsets(), song.beats
        starts = song.bar_starts() if song.chords else ()
        self.count = len(starts)
        self.lines = [*starts, max(self.end, starts[-1] + song.beats_per_bar)] if starts else [0.0]
        if self.count > 1:
            self.lines[0] = min(self.lines[1] - song.beats_per_bar, 0)

    def beats_at(self, bars: NDArray[np.float64]) -> NDArray[np.float64]:
        """Turns times in bars into times in beats. They may lie outside the song."""
        return np.interp(bars, np.arange(self.count + 1), self.lines, right=self.lines[-1])

    def sample(self, lengths: Sequence[int], samples: int) -> tuple[list[Sound], dict[int, Codes]]:
        """Listens at evenly spaced times, for each of some `lengths` in bars from each bar line.

        It gives the different sounds, and for each length their numbers, by bar and time.
        """
        steps = np.array(lengths)[:, None, None] / samples
        places = np.arange(self.count)[:, None] + np.arange(samples + 1) * steps
        times = self.beats_at(places).clip(0, self.end)
        firsts = np.searchsorted(self.onsets, times[..., :-1] + TOLERANCE) - 1
        stops = np.maximum(np.searchsorted(self.onsets, times[..., 1:] - TOLERANCE), firsts + 1)
        stops[np.diff(times) < TOLERANCE] = 0
        stretches, which = np.unique(firsts * (len(self.onsets) + 1) + stops, return_inverse=True)
        chords = tuple([event.chord for event in self.song.chords])
        sounds = (chords[slice(*divmod(each, len(chords) + 1))] for each in stretches.tolist())
        numbers: dict[Sound, int] = {(): 0}
        codes = [numbers.setdefault(tuple(dict.fromkeys(sound)), len(numbers)) for sound in sounds]
        by_length = np.array(codes, np.int32).take(which).reshape(firsts.shape)
        return list(numbers), dict(zip(lengths, by_length, strict=True))


class BarAlignment:
    """The best local alignment of two songs' bars, over the given transpositions and paces."""

    def __init__(
        self, a: Song, b: Song, shifts: Sequence[int] = range(12), paces: Sequence[Pace] = PACES
    ) -> None:
        check_traceable(round(a.beats), round(b.beats))
        self.grids = first, second = Grid(a), Grid(b)
        # Bars of one metre are compared beat by beat, and others quarter by quarter.
        self.samples = a.beats_per_bar if a.beats_per_bar == b.beats_per_bar else 4
        (sounds, codes), (its_sounds, its_codes) = (
            grid.sample(sorted(set(lengths)), self.samples)
            for grid, lengths in zip(self.grids, zip(*paces, strict=True), strict=True)
        )
        self._codes, self._points = (codes, its_codes), points_by_shift(sounds, its_sounds)
        self.pace, self.best = paces[0], Placing([], shifts[0])
        if first.count and second.count:
            self.pace, semitones = self._choose(shifts, paces)
            self.best = Placing(self._trace(semitones), semitones)

    def _choose(self, shifts: Sequence[int], paces: Sequence[Pace]) -> tuple[Pace, int]:
        totals: dict[tuple[Pace, int], float] = {}
        for pace in paces:
            weight = 1 if pace == (1, 1) else _OTHER_PACE
            most = weight * EQUAL * self.samples * ceil(self._shorter_length(pace))
            if most > max(totals.values(), default=0):  # or else even equal bars throughout could not win
                ends = self._ends(pace)
                for shift in shifts:
                    totals[pace, shift] = weight * (self._fill(pace, shift, ends) - ends).max()
        return max(totals, key=totals.__getitem__)

    def gap(self, pace: Pace) -> int:
        """Gives the price of a gap, in points."""
        return round(EQUAL * self.samples * min(_GAP_BARS, _GAP_SHARE * self._shorter_length(pace)))

    def _shorter_length(self, pace: Pace) -> float:
        return min(grid.count / bars for grid, bars in zip(self.grids, pace, strict=True))

    def _ends(self, pace: Pace) -> Codes:
        """Charges half a gap to start or stop where the shorter song would stick out beyond the longer."""
        (first, second), (down, across) = self.grids, pace
        slack = second.count * down - first.count * across
        offsets = np.arange(second.count, dtype=np.int32) * down
        offsets = offsets - np.arange(first.count, dtype=np.int32)[:, None] * across
        ends: Codes = ((offsets < min(slack, 0)) | (offsets > max(slack, 0))) * np.int32(self.gap(pace) // 2)
        return ends

    def _fill(self, pace: Pace, semitones: int, ends: Codes) -> Codes:
        rows, columns = (codes[bars] for codes, bars in zip(self._codes, pace, strict=True))
        return fill(self._points[semitones], rows, columns, *pace, ends, self.gap(pace))

    def _trace(self, semitones: int) -> list[BarPair]:
        ends, (down, across) = self._ends(self.pace), self.pace
        scores = self._fill(self.pace, semitones, ends)
        links = [_highest(scores - ends)]
        if scores[links[0]] <= ends[links[0]]:
            return []
        while (before := scores[last := links[-1]] - self.points(last, semitones).sum()) > -ends[last]:
            previous = BarPair(last.a - down, last.b - across)
            if scores[previous] != before:
                previous = _highest(scores[: previous.a + 1, : previous.b + 1])
            links.append(previous)
        return links[::-1]

    def points(self, link: BarPair, semitones: int) -> NDArray[np.int8]:
        """Gives the points of each sample in the linked bars."""
        rows, columns = (
            codes[bars][at] for codes, bars, at in zip(self._codes, self.pace, link, strict=True)
        )
        points: NDArray[np.int8] = self._points[semitones, rows, columns]
        return points

    @cached_property
    def shorter(self) -> int:
        """Tells which song takes less time at this pace: 0 for the first, and 1 for the second."""
        return int(self.grids[0].count * self.pace[1] > self.grids[1].count * self.pace[0])

    def occurrences(self) -> Iterator[tuple[int, int]]:
        """Gives each place where the longer song nearly holds the shorter, in any key, the best first.

        A place is the index of a bar, with the semitones up from the first song to the second.
        """
        short, long = self.shorter, 1 - self.shorter
        passage = self._codes[short][self.pace[short]][:: self.pace[short]]
        tune, step = self._codes[long][self.pace[long]], self.pace[long]
        starts = len(tune) - (len(passage) - 1) * step
        points = self._points.transpose(0, 2, 1) if short else self._points
        totals = np.zeros((12, max(starts, 0)), np.int64)
        for at, codes in enumerate(passage):
            totals += points[:, codes, tune[at * step : at * step + starts]].sum(axis=-1)
        enough = _AGAIN * EQUAL * max(int(np.count_nonzero(passage)), 1)
        semitones, best = totals.argmax(axis=0), totals.max(axis=0)
        for bar in np.argsort(-best, kind="stable")[: np.count_nonzero(best >= enough)].tolist():
            yield bar, int(semitones[bar])


def _highest(scores: Codes) -> BarPair:
    return BarPair(*divmod(int(scores.argmax()), scores.shape[1]))
