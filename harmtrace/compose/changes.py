"""Lists what a version changes, from the original straight to the result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from harmtrace.compose.edits import Edit
from harmtrace.formats.form.measures import PlayedBar, measures
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE


class Change(TypedDict):
    """One change in a version. `before` and `after` have the chords of its first to its last bar."""

    device: str
    removed: bool
    bars: list[int]
    before: str
    after: str


def changes(original: Song, version: Song, edits: Iterable[Edit]) -> list[Change]:
    """Gives the changes in the order of their bars. Edits that share a bar are one change."""
    metre, found = original.metre, list[Change]()
    for edit in sorted(edits, key=lambda edit: edit.start):
        first, last = metre.bar_at(edit.start), metre.bar_at(edit.end - 2 * TOLERANCE)
        if found and first <= found[-1]["bars"][1]:
            found[-1]["bars"][1] = max(found[-1]["bars"][1], last)
            found[-1]["device"] = ", ".join(dict.fromkeys([*found[-1]["device"].split(", "), edit.device]))
        else:
            found.append(
                Change(device=edit.device, removed=edit.removes, bars=[first, last], before="", after="")
            )
    old, new = written_bars(original), written_bars(version)
    for change in found:
        bars = slice(change["bars"][0] - 1, change["bars"][1])
        change["before"], change["after"] = " | ".join(old[bars]), " | ".join(new[bars])
    return [change for change in found if change["before"] != change["after"]]


def devices_in(changes: Iterable[Change]) -> list[str]:
    """Names each device that some changes add or take out, the commonest first."""
    names = (name + " taken out" * each["removed"] for each in changes for name in each["device"].split(", "))
    return [name for name, _ in Counter(names).most_common()]


def written_bars(song: Song) -> list[str]:
    """Writes each bar as a lead sheet does, with a slash for each further beat if its chords are unequal."""
    return list(map(_written, measures(song)))


def _written(bar: PlayedBar) -> str:
    is_even = len({round(piece.beats, 3) for piece in bar.pieces}) == 1
    return " ".join(p.chord.symbol + " /" * (0 if is_even else round(p.beats) - 1) for p in bar.pieces)
