"""Chooses moves that belong together, and keeps those that the parser then reads as they were meant."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from math import inf, log
from random import Random

import attrs

from harmtrace.analysis import Analysis
from harmtrace.compose.edits import Edit, Spans, TimedAnalysis, edited
from harmtrace.compose.elaborations import Elaborations
from harmtrace.compose.idioms import Repertoire
from harmtrace.compose.moves import Move, moves, valued
from harmtrace.compose.simplifications import simplifications
from harmtrace.compose.soundness import faults, troubled
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE

# So many parses may try new moves, and then so many only drop bad ones. This keeps the time linear.
_TRIES, _LAST_TRIES = 6, 4
_PER_USE = 4.0  # nats that a device loses for each earlier version that was built on it
_FAR_FETCHED = -5.2  # a move that is worth less is made only if it is asked for, or if there is no other


@attrs.frozen
class Rewriter:
    """Edits a song inside `spans`. `hear` analyses an edited song, or gives None to reject it."""

    repertoire: Repertoire
    hear: Callable[[Song], Analysis | None]
    random: Random
    spans: Spans
    named: Collection[str] = ()
    simplify: bool = False
    colour: float = 0  # what it is worth that new chords bring a note from outside the key
    daring: float = 1  # how far chance may overrule what is usual

    def moves(self, analysis: Analysis) -> list[Move]:
        """Lists all that could be done to a song."""
        timed = TimedAnalysis(analysis)
        if self.simplify:
            return moves(timed, simplifications(timed, self.repertoire, self.named), self.spans)
        edits = Elaborations(timed, self.repertoire, self.named, self.spans).edits()
        return list(valued(timed, moves(timed, edits, self.spans), self.colour))

    def ranked(self, possible: Sequence[Move], used: Counter[str] | None = None) -> list[Move]:
        """Orders moves device by device, so that a version follows one idea for as long as that lasts.

        A device comes early if its best move is good, if it fits in many places, and if it is not yet `used`.
        """
        by_device: dict[str, list[Move]] = {}
        drawn = sorted(((move.worth + self._chance(), at) for at, move in enumerate(possible)), reverse=True)
        for worth, at in drawn:
            if worth > _FAR_FETCHED or self.named or not by_device:
                by_device.setdefault(possible[at].device, []).append(possible[at])

        def appeal(device: str) -> float:
            best, places = max(m.worth for m in by_device[device]), {min(m.bars) for m in by_device[device]}
            return best + log(len(places)) - _PER_USE * (used or Counter())[device] + self._chance()

        return [move for device in sorted(by_device, key=appeal, reverse=True) for move in by_device[device]]

    def _chance(self) -> float:
        return -self.daring * log(self.random.expovariate(1) + 1e-12)

    def rewritten(
        self, analysis: Analysis, ranked: Sequence[Move], edits: int, devices: float = inf
    ) -> tuple[Analysis, list[Move]]:
        """Makes the first moves that do no harm, until there are so many `edits` or `devices`.

        It gives the new analysis and the moves. All are parsed together, and each fault is laid at the
        door of the move that is nearest to it.
        """
        chosen, dropped = list[Move](), set[Move]()
        for attempt in range(_TRIES + _LAST_TRIES):
            if attempt < _TRIES:
                chosen = _topped_up(chosen, (move for move in ranked if move not in dropped), edits, devices)
            if not chosen:
                break
            heard = self.hear(edited(analysis.song, [edit for move in chosen for edit in move.edits]))
            harmful = _harmful(analysis, heard, chosen) if heard else set(chosen[len(chosen) // 2 :])
            if heard and not harmful:
                return heard, chosen
            chosen, dropped = [move for move in chosen if move not in harmful], dropped | harmful
        return analysis, []

    def round(self, analysis: Analysis, edits: int) -> tuple[Analysis, list[Move]]:
        """Makes about so many edits, with any devices."""
        return self.rewritten(analysis, self.ranked(self.moves(analysis)) if edits else (), edits)


def _topped_up(chosen: Sequence[Move], others: Iterator[Move], edits: int, devices: float) -> list[Move]:
    """Adds moves that share no bar with another, and that do not start where another ends."""
    found, bars, ends, names, count = list[Move](), set[int](), set[float](), set[str](), 0
    for move in (*chosen, *others):
        if count >= edits:
            break
        edges = {round(beat, 3) for edit in move.edits for beat in (edit.start, edit.end)}
        if bars.isdisjoint(move.bars) and ends.isdisjoint(edges) and len(names | {move.device}) <= devices:
            found.append(move)
            bars, ends, count = bars | move.bars, ends | edges, count + len(move.edits)
            names.add(move.device)
    return found


def _harmful(before: Analysis, after: Analysis, chosen: Sequence[Move]) -> set[Move]:
    """Gives the moves whose device the analysis does not name, or else those that lie next to a new fault."""
    edges, named = [*after.song.onsets(), after.song.beats], dict[str, list[tuple[float, float]]]()
    for device in after.devices():
        named.setdefault(device.name, []).append((edges[device.first], edges[device.last + 1]))

    def is_shown(edit: Edit) -> bool:
        start, end = edit.start + TOLERANCE, edit.end - TOLERANCE
        return edit.removes or any(first < end and start < last for first, last in named.get(edit.device, ()))

    if unnamed := {move for move in chosen if not all(map(is_shown, move.edits))}:
        return unnamed
    if all(new <= old for new, old in zip(faults(after), faults(before), strict=True)):
        return set()
    made = sorted((edit.start, edit.end, at) for at, move in enumerate(chosen) for edit in move.edits)

    def nearest(beat: float) -> Move:
        after_it = bisect_left(made, (beat,))
        around = made[max(after_it - 1, 0) : after_it + 1]
        return chosen[min(around, key=lambda each: max(each[0] - beat, beat - each[1]))[2]]

    return set(map(nearest, troubled(after) - troubled(before) or troubled(after)))
