"""A song's bars, and the time that each chord takes in them."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from harmtrace.music import Song
from harmtrace.music.metre import NEAR


class Slot(NamedTuple):
    """The time of one chord in one bar. In a bar of unequal shares, `slashes` counts its further beats."""

    chord: int
    beats: float
    held: bool  # from the bar before
    slashes: int = 0
    off_beat: bool = False


class SheetBar(NamedTuple):
    """A bar as a lead sheet writes it, with a slot for each chord that sounds in it."""

    number: int
    slots: list[Slot]
    signature: tuple[int, int] | None  # at the start, and where it changes
    partial: bool  # a pickup, or what is left at the end

    @property
    def beats(self) -> float:
        """Gives the bar's length in beats."""
        return sum(slot.beats for slot in self.slots)


def bars_of(song: Song) -> list[SheetBar]:
    """Divides a song into bars. A chord that comes just before a bar line is written after it."""
    if not song.chords:
        return []
    lines = [*(song.bar_starts() or (0.0,)), song.beats]
    starting: list[list[int]] = [[] for _ in lines[1:]]
    onsets, bars = song.onsets(), list[SheetBar]()
    for at, number in enumerate(song.chord_bars()):
        line = lines[number]
        early = (
            number < len(starting) and onsets[at] + NEAR >= line < onsets[at] + song.chords[at].beats - NEAR
        )
        starting[number - 1 + early].append(at)
    sounding = counted = 0
    for number, ((start, end), chords) in enumerate(zip(pairwise(lines), starting, strict=True), 1):
        length = end - start
        partial = number in (1, len(starting)) and length < song.beats_per_bar - NEAR
        count = (counted or song.beats_per_bar) if partial else max(round(length), 1)
        entries = [(at, max(onsets[at] - start, 0), False) for at in chords]
        if not chords or entries[0][1] > NEAR:
            entries.insert(0, (sounding, 0, True))
        signature = (count, song.beat_unit) if count != counted else None
        bars.append(SheetBar(number, list(_slots(entries, length, partial)), signature, partial))
        sounding, counted = entries[-1][0], count
    return bars


def _slots(entries: list[tuple[int, float, bool]], length: float, partial: bool) -> Iterator[Slot]:
    starts = [start for _, start, _ in entries]
    equal = not partial and all(
        abs(start - at * length / len(starts)) <= NEAR for at, start in enumerate(starts)
    )
    for (chord, start, held), end in zip(entries, [*starts[1:], length], strict=True):
        slashes = max(ceil(end - NEAR) - ceil(start + NEAR + 1e-9), 0)
        off_beat = abs(start - round(start)) > NEAR
        yield Slot(chord, max(end - start, 1e-3), held, *(() if equal else (slashes, off_beat)))
