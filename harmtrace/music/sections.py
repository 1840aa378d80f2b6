"""Finds the sections of a song.

Where its file marks none, they are inferred from the passages that return.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

from harmtrace.music.chord import Chord
from harmtrace.music.held import Held
from harmtrace.music.hypermetre import SECTION, hypermetre
from harmtrace.music.metre import NEAR, Metre
from harmtrace.music.song import Song

_USUAL = 8  # bars in a section
_PERIODS = {8: 16, 12: 24, 16: 48}  # the lengths that sections have, with the shortest tune for each
_SHORTEST_TUNE = 17  # bars; a blues or a sixteen-bar tune is all one section
# The likeness that sections need to share a letter, or to set the period; and what a new key takes from it.
_ALIKE, _REPEATED, _MOVED = 0.6, 0.75, 0.2

_Sounds = list[tuple[int, str]]  # a bar's chords, by root and class


class Heading(NamedTuple):
    """A heading is the name above a section. It is `inferred` if the file does not give it."""

    name: str
    inferred: bool = False


class Passage(NamedTuple):
    """A passage is a named range of bars."""

    name: str
    first: int  # bars, from 1
    last: int


@lru_cache(maxsize=2)  # cadences, turnarounds and the tree all ask for those of one song
def sections_of(song: Song) -> Sequence[Passage]:
    """Cuts the whole song into its sections. Bars that stand under no heading get an empty name."""
    stop = len(song.bar_starts()) + 1
    names = {bar: heading.name for bar, heading in headings(song).items()} or {1 + _has_pickup(song): ""}
    names = {1: ""} | names
    return [Passage(names[first], first, after - 1) for first, after in pairwise([*names, stop])]


def headings(song: Song) -> dict[int, Heading]:
    """Gives the heading of each bar that has one. They are inferred only if the file marks no sections."""
    metre = song.metre
    if not song.sections:
        return _inferred(song, _sounds(song, metre)) if len(metre.starts) >= _SHORTEST_TUNE else {}
    # A section that starts with an upbeat is lettered at the bar line after it.
    return {
        metre.bar_at(section.beat + song.beats_per_bar / 2 - 0.1): Heading(section.name)
        for section in song.sections
        if section.beat < metre.end
    }


def _has_pickup(song: Song) -> bool:
    return len(song.bars) > 1 and song.bars[1] < song.beats_per_bar - NEAR


def _inferred(song: Song, sounds: Sequence[_Sounds]) -> dict[int, Heading]:
    """Letters equal periods if the tune is made of them, and otherwise the sections of its hypermetre."""
    first = max(_has_pickup(song), next((at for at, chords in enumerate(sounds) if chords), 0))
    length = len(sounds) - first
    if length % _USUAL in (1, _USUAL - 1):  # a chart may stop on its last chord, or add the first again
        length = _USUAL * round(length / _USUAL)

    def repeats(period: int) -> bool:
        opening, second = sounds[first : first + period], sounds[first + period : first + 2 * period]
        return length % period == 0 and _likeness(opening, second) >= _REPEATED

    periods = [period for period, shortest in _PERIODS.items() if length >= shortest and repeats(period)]
    if periods or length % _USUAL == 0:
        return _lettered(sounds, list(range(first, first + length, min(periods, default=_USUAL))))
    starts, heard = [first], Held.of(song).heard
    for bar, strength in zip(heard.chord_bars(), hypermetre(heard).strengths, strict=False):
        if strength >= SECTION and bar - starts[-1] >= _USUAL and len(sounds) - bar >= _USUAL // 2:
            starts.append(bar - 1)
    return _lettered(sounds, starts)


def _lettered(sounds: Sequence[_Sounds], starts: list[int]) -> dict[int, Heading]:
    """Gives each section a letter. One that comes back keeps its letter, with a prime in another key."""
    known: dict[str, Sequence[_Sounds]] = {}
    found = {}
    for start, stop in pairwise([*starts, len(sounds)]):
        section = sounds[start:stop][: max(_PERIODS)]
        likeness, name = max(
            (
                (_likeness(section, other, shift) - _MOVED * bool(shift), letter + "′" * bool(shift))
                for letter, other in known.items()
                for shift in {0, _shift(section, other)}
            ),
            key=lambda pair: pair[0],
            default=(0, ""),
        )
        if likeness < _ALIKE:
            if len(known) == len(ascii_uppercase):  # it has no form that letters would show
                return {}
            known[name := ascii_uppercase[len(known)]] = section
        found[start + 1] = Heading(name, inferred=True)
    return found if len(found) > 1 else {}


def _shift(some: Sequence[_Sounds], others: Sequence[_Sounds]) -> int:
    return (some[0][0][0] - others[0][0][0]) % 12 if some[0] and others[0] else 0


def _likeness(some: Sequence[_Sounds], others: Sequence[_Sounds], shift: int = 0) -> float:
    """Gives the share of two passages' bars that have a chord in common."""
    moved = [[((root - shift) % 12, kind) for root, kind in bar] for bar in some] if shift else some
    common = [a == b or any(map(b.__contains__, a)) for a, b in zip(moved, others, strict=False)]
    return sum(common) / max(len(common), 1)


def _sounds(song: Song, metre: Metre) -> list[_Sounds]:
    onsets = song.onsets()
    heard = [(c.root.pc, c.chord_class) if isinstance(c := e.chord, Chord) else None for e in song.chords]
    return [
        list(filter(None, heard[bisect_right(onsets, start + NEAR) - 1 : bisect_left(onsets, end - NEAR)]))
        for start, end in pairwise([*metre.starts, metre.end])
    ]
