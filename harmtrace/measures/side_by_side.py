"""Sets two whole songs side by side in rows of bars, with a verdict on chords that sound together."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from harmtrace.measures.bar_alignment import BarAlignment, BarPair, Grid
from harmtrace.music.kinship import Verdict, kinship
from harmtrace.music.metre import TOLERANCE

_SLIVER = 0.2  # of a row: chords that overlap for less are only played a little early or late


class Spot(NamedTuple):
    """A chord, by its index, in one of the bars that it sounds in."""

    chord: int
    bar: int


class Pair(NamedTuple):
    """Two chords that sound together, or one with nothing across from it and so no verdict."""

    a: Spot | None
    b: Spot | None
    verdict: Verdict | None
    how: str | None
    aligned: bool  # whether its bars match


class Row(NamedTuple):
    """A bar of each song, or several of one that is written in longer note values, or a bar of one alone."""

    pairs: list[Pair]
    semitones: int  # up from the first song to the second
    again: bool  # whether the shorter song is shown once more here, at another place where it occurs


class _Slot(NamedTuple):
    """The first bar of a row in each song. A bar outside the song stands for nothing."""

    a: int | None
    b: int | None
    semitones: int
    again: bool = False


class _Stretch(NamedTuple):
    spot: Spot
    start: float  # as shares of a row
    stop: float


def rows(alignment: BarAlignment) -> list[Row]:
    """Gives every bar of both songs, in order."""
    slots = _with_occurrences(list(_slots(alignment)), alignment)
    found = (Row(_pairs(slot, alignment), slot.semitones, slot.again) for slot in slots)
    return [row for row in found if row.pairs]


def _slots(alignment: BarAlignment) -> Iterator[_Slot]:
    """Gives the bars of each row. Those that do not match are paired off outwards from those that do."""
    (links, semitones), (down, across) = alignment.best, alignment.pace
    first, end = (links or [BarPair(0, 0)])[0], BarPair(*(grid.count for grid in alignment.grids))
    before = max(-(-first.a // down), -(-first.b // across))
    for start, stop in pairwise(
        [BarPair(first.a - before * down, first.b - before * across), *links[1:], end]
    ):
        a, b = start
        while a < stop.a or b < stop.b:
            # Bars that are left over before a gap get rows of their own, so that none is drawn twice.
            if stop is end or (a + down <= stop.a and b + across <= stop.b):
                yield _Slot(a, b, semitones)
                a, b = a + down, b + across
            else:
                yield from (_Slot(bar, None, semitones) for bar in range(a, stop.a))
                yield from (_Slot(None, bar, semitones) for bar in range(b, stop.b))
                a, b = stop


def _with_occurrences(slots: list[_Slot], alignment: BarAlignment) -> list[_Slot]:
    """Sets the shorter song against each further place where the longer has it, and has nothing else."""
    short, long, pace, grids = alignment.shorter, 1 - alignment.shorter, alignment.pace, alignment.grids
    alone: list[_Slot] = []
    for slot in slots:
        (here, there), bars = (slot[short], slot[long]), range(1 - pace[short], grids[short].count)
        if here is None or there is None or here in bars:
            alone.append(slot)
        else:
            alone += [_slot(short, None, bar, slot.semitones) for bar in range(there, there + pace[long])]
    free = {slot[long]: at for at, slot in enumerate(alone) if slot[short] is None}
    passage, shown = range(0, grids[short].count, pace[short]), dict(enumerate(alone))
    for start, semitones in alignment.occurrences():
        taken = range(start, min(start + len(passage) * pace[long], grids[long].count))
        if all(bar in free for bar in taken):
            places = [free.pop(bar) for bar in taken]
            for at in places:
                del shown[at]
            for here, there in zip(passage, taken[:: pace[long]], strict=True):
                shown[places[there - start]] = _slot(short, here, there, semitones)._replace(again=True)
    return [shown[at] for at in sorted(shown)]


def _slot(short: int, in_shorter: int | None, in_longer: int, semitones: int) -> _Slot:
    return _Slot(in_longer, in_shorter, semitones) if short else _Slot(in_shorter, in_longer, semitones)


def _pairs(slot: _Slot, alignment: BarAlignment) -> list[Pair]:
    lengths = (1, 1) if None in slot[:2] else alignment.pace
    left, right = (
        [] if bar is None else list(_stretches(grid, bar, bars))
        for grid, bar, bars in zip(alignment.grids, (slot.a, slot.b), lengths, strict=True)
    )
    (a, b), pairs = (grid.song.chords for grid in alignment.grids), []
    for x, y in _together(left, right):
        found = x and y and kinship(a[x.chord].chord, b[y.chord].chord, slot.semitones)
        pairs.append(Pair(x, y, found.verdict, found.how, False) if found else Pair(x, y, None, None, False))
    verdicts = {pair.verdict for pair in pairs} - {None}
    return (
        [pair._replace(aligned=True) for pair in pairs] if verdicts and "different" not in verdicts else pairs
    )


def _stretches(grid: Grid, first: int, bars: int) -> Iterator[_Stretch]:
    """Gives the chords in so many bars. A held chord is given in each, unless only a sliver is there."""
    for bar in range(max(first, 0), min(first + bars, grid.count)):
        line, next_line = grid.lines[bar : bar + 2]
        chords = range(
            max(bisect_right(grid.onsets, line + TOLERANCE) - 1, 0) if bar else 0,
            bisect_right(grid.onsets, next_line - TOLERANCE) if bar + 1 < grid.count else len(grid.onsets),
        )
        for at in chords:
            onset, beats = grid.onsets[at], grid.song.chords[at].beats
            start, stop = ((beat - line) / (next_line - line) for beat in (onset, onset + beats))
            inside = min(stop, 1) - max(start, 0)
            if inside >= min(_SLIVER, (stop - start) / 3) or len(chords) == 1:
                edges = ((bar - first + edge) / bars for edge in (max(start, 0), min(stop, 1)))
                yield _Stretch(Spot(at, bar + 1), *edges)


def _together(left: Sequence[_Stretch], right: Sequence[_Stretch]) -> list[tuple[Spot | None, Spot | None]]:
    """Pairs the chords that overlap. A sliver of an overlap counts only for a chord that has no other."""
    found: dict[tuple[_Stretch | None, _Stretch | None], float] = {}
    for side, (these, those) in enumerate(((left, right), (right, left))):
        stops = [each.stop for each in those]
        for one in these:
            near = those[bisect_right(stops, one.start) : bisect_right(stops, one.stop) + 1]
            overlaps = {other: min(one.stop, other.stop) - max(one.start, other.start) for other in near}
            least = max(min(max(overlaps.values(), default=0), _SLIVER), 1e-9)
            partners = [other for other, overlap in overlaps.items() if overlap >= least]
            for other in partners or (None,):
                found[(other, one) if side else (one, other)] = max(one.start, (other or one).start)
    return [(x and x.spot, y and y.spot) for x, y in sorted(found, key=found.__getitem__)]
