"""Some bars of a song in a row, with some of their chords marked."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from harmtrace.music import Song
from harmtrace.render.html.page import chord_name
from harmtrace.render.sheet.bars import SheetBar
from harmtrace.render.sheet.sheet import REPEAT


class BarView(NamedTuple):
    """A bar's number, and its chords. Each of those says whether it is marked."""

    number: int
    chords: list[tuple[str, bool]]


def excerpt(song: Song, bars: Sequence[SheetBar], marked: Container[int]) -> list[BarView]:
    """Prepares these bars of a song. `marked` has the indices of the chords that stand out."""

    def written(bar: SheetBar, chord: int, held: bool) -> str:
        name = chord_name(song.chords[chord].chord)
        return name if not held else REPEAT if len(bar.slots) == 1 and bar is not bars[0] else f"({name})"

    return [
        BarView(bar.number, [(written(bar, at, held), at in marked) for at, _, held, *_ in bar.slots])
        for bar in bars
    ]
