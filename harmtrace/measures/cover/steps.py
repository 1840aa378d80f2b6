"""Turns the bar-by-bar alignment of two songs into the beat-by-beat steps of a comparison."""

from collections.abc import Iterator

import numpy as np

from harmtrace.measures.bar_alignment import PACES, BarAlignment, BarPair, Grid
from harmtrace.measures.beats import Position
from harmtrace.measures.comparison import Step
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE


def trace(a: Song, b: Song, tempo: bool = True) -> tuple[list[Step], int]:
    """Gives the best alignment in any key and at any note values, and the semitones from `a` to `b`."""
    alignment = BarAlignment(a, b, paces=PACES if tempo else PACES[:1])
    return list(_steps(alignment)), alignment.best.semitones


def _steps(alignment: BarAlignment) -> Iterator[Step]:
    (links, semitones), (down, across), samples = alignment.best, alignment.pace, alignment.samples
    in_a, in_b = (_positions(grid, samples) for grid in alignment.grids)
    for before, link in zip([None, *links], links, strict=False):
        after = BarPair(before.a + down, before.b + across) if before else link
        skipped: list[tuple[Position | None, Position | None]] = []
        skipped += [(each, None) for each in in_a[after.a * samples : link.a * samples] if each]
        skipped += [(None, each) for each in in_b[after.b * samples : link.b * samples] if each]
        yield from (
            Step(*both, 0 if at else -alignment.gap(alignment.pace)) for at, both in enumerate(skipped)
        )
        first, second = (
            beats[bar * samples : (bar + bars) * samples : bars]
            for beats, bar, bars in zip((in_a, in_b), link, alignment.pace, strict=True)
        )
        beats = zip(first, second, alignment.points(link, semitones).tolist(), strict=False)
        yield from (Step(x, y, points) for x, y, points in beats if x and y)


def _positions(grid: Grid, samples: int) -> list[Position | None]:
    """Gives `samples` positions for each bar, with None for the beats that a short bar lacks."""
    times = grid.beats_at(np.arange(grid.count * samples + 1) / samples).clip(0, grid.end)
    chords = np.searchsorted(grid.onsets, times + TOLERANCE) - 1
    found = zip(chords.tolist(), np.ceil(times - 0.5).tolist(), np.diff(times).tolist(), strict=False)
    return [Position(chord, int(beat)) if length >= TOLERANCE else None for chord, beat, length in found]
