"""The bars that each node of a tree covers, and the node that stands for each section of the song."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from harmtrace.analysis.form import CLOSE
from harmtrace.music import Song
from harmtrace.music.metre import NEAR
from harmtrace.music.sections import sections_of

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis


class SectionNode(NamedTuple):
    """A section of the song with its bars. `node` is an index of `nodes()`, or None if no node fits it."""

    name: str
    first_bar: int
    last_bar: int
    node: int | None


def last_bars(song: Song) -> list[int]:
    """Gives the last bar in which each chord sounds."""
    bar_at, ends = song.metre.bar_at, accumulate(event.beats for event in song.chords)
    return [max(bar, bar_at(end - 2 * NEAR)) for bar, end in zip(song.chord_bars(), ends, strict=True)]


def chord_spans(analysis: Analysis) -> list[tuple[int, int] | None]:
    """Gives the first and the last chord of each node, or None where it has none that is played."""
    played = [at for chords in analysis.leaves for at in chords]
    before = list(accumulate(map(len, analysis.leaves), initial=0))  # how many are played before each leaf
    edges = ((before[place.start], before[place.stop]) for place in analysis.places)
    return [(played[start], played[stop - 1]) if start < stop else None for start, stop in edges]


def bar_spans(analysis: Analysis) -> list[tuple[int, int] | None]:
    """Gives the first and the last bar in which the chords of each node sound."""
    firsts, lasts = analysis.song.chord_bars(), last_bars(analysis.song)
    return [span and (firsts[span[0]], lasts[span[1]]) for span in chord_spans(analysis)]


def section_nodes(analysis: Analysis) -> list[SectionNode]:
    """Gives each section, named or inferred, the node that is nearest to its bars. No node gets two."""
    sections = [section for section in sections_of(analysis.song) if section.name]
    firsts, lasts = analysis.song.chord_bars(), last_bars(analysis.song)
    played = [at for chords in analysis.leaves for at in chords]
    starts, ends = [firsts[at] for at in played], [lasts[at] for at in played]
    starting = defaultdict[int, list[tuple[int, int]]](list)
    for node, span in enumerate(bar_spans(analysis)):
        if span:
            starting[span[0]].append((node, span[1]))

    fits = []
    for number, (_, first, last) in enumerate(sections):
        begin, stop = bisect_left(ends, first), bisect_right(starts, last)
        if begin < stop:  # silent bars at its edges are in no node
            first, last = max(first, starts[begin]), min(last, ends[stop - 1])
            fits += [
                (abs(start - first) + abs(end - last), node, number)
                for start in range(first - CLOSE, min(first + CLOSE, last) + 1)
                for node, end in starting[start]
                if abs(end - last) <= CLOSE and end >= first
            ]
    nodes, taken = dict[int, int](), set[int]()
    for _, node, number in sorted(fits):
        # A node and its only child are one branch of the tree.
        foot = analysis.places[node].chain()[-1].number
        if number not in nodes and foot not in taken:
            nodes[number] = node
            taken.add(foot)
    return [SectionNode(*section, nodes.get(number)) for number, section in enumerate(sections)]
