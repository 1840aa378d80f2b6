"""How a song's sections and phrases bear on its analysis."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from harmtrace.generic import MAX_SPAN
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.sections import sections_of

CLOSE = 2  # bars at the end of a phrase or a section, in which its cadence or its turnaround lies
_PHRASE, _PERIOD = 4, 8  # bars


class Phrase(NamedTuple):
    """The indices of the chords that sound in a phrase, and of those that sound in its last two bars."""

    chords: range
    close: range
    ends_section: bool  # or one of the eight-bar periods that a long section is made of


def phrase_bars(first: int, last: int) -> list[range]:
    """Cuts a section's bars into phrases of four. One or two bars that are left over lengthen the last."""
    starts = [first, *range(first + _PHRASE, last + 1 - CLOSE, _PHRASE), last + 1]
    return [range(start, stop) for start, stop in pairwise(starts)]


def phrases_of(song: Song) -> list[Phrase]:
    """Gives the phrases of all the song's sections."""
    onsets, lines, found = song.onsets(), [*song.bar_starts(), song.beats], []

    def sounding(first: int, stop: int) -> range:
        return range(
            max(bisect_right(onsets, lines[first - 1] + TOLERANCE) - 1, 0),
            bisect_left(onsets, lines[stop - 1] - TOLERANCE),
        )

    for _, first, last in sections_of(song) if song.chords else ():
        for bars in phrase_bars(first, last):
            start, stop = bars.start, bars.stop
            ends_period = stop > last or (stop - first) % _PERIOD == (last + 1 - first) % _PERIOD == 0
            found.append(Phrase(sounding(start, stop), sounding(max(stop - CLOSE, start), stop), ends_period))
    return found


def across_sections(song: Song, firsts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Gives the stretches of tokens that cross the start of a named section, but start or stop far from one.

    `firsts` has the first chord of each token. Whole sections may join, and so may a cadence or a turnaround
    and the chord that it leads to, since all of those end within two bars of a boundary.
    """
    if len(song.sections) < 2:
        return
    onsets, reach = song.onsets(), CLOSE * song.beats_per_bar + TOLERANCE
    edges = [*(onsets[at] for at in firsts), song.beats]
    boundaries = sorted({section.beat for section in song.sections})
    near = set[int]()
    for beat in (0, *boundaries, song.beats):
        within = range(bisect_left(edges, beat - reach), bisect_right(edges, beat + reach))
        # Where one chord is held across all of that, its start and its end will do.
        near.update(within or (within.start - 1, within.start))
    for start, onset in enumerate(edges):
        for boundary in boundaries[bisect_right(boundaries, onset + TOLERANCE) :][:1]:
            stops = range(
                max(bisect_right(edges, boundary + TOLERANCE), start + 2),
                min(start + MAX_SPAN + 1, len(edges)),
            )
            yield from [(start, stop) for stop in stops if start not in near or stop not in near]
