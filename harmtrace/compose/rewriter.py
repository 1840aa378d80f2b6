"""Chooses among edits, and keeps those that the parser then reads as they were meant."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from math import log
from random import Random

import attrs

from harmtrace.analysis import Analysis
from harmtrace.compose.chord_model import usualness
from harmtrace.compose.edits import Edit, Spans, TimedAnalysis
from harmtrace.compose.elaborations import Elaborations
from harmtrace.compose.idioms import Repertoire
from harmtrace.compose.simplifications import simplifications
from harmtrace.compose.soundness import faults
from harmtrace.compose.timeline import between, merged, spliced
from harmtrace.music import Chord, Song
from harmtrace.music.metre import TOLERANCE

_BATCHES = 6  # of edits that one round tries
_PER_PRICE, _PER_USE = 0.21, 0.7  # in nats, against how usual the chords are
_FAR_FETCHED = -5.2  # a device comes a second time only where it is worth more than this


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

    def round(
        self, analysis: Analysis, most: int, earlier: Sequence[Edit] = ()
    ) -> tuple[Analysis, list[Edit]]:
        """Makes up to `most` edits that do not touch each other, and gives them with the new analysis."""
        made: list[Edit] = []
        ranked = self._ranked(TimedAnalysis(analysis), most)
        for _ in range(_BATCHES):
            batch: list[Edit] = []
            while len(made) + len(batch) < most and ranked:
                used = Counter(edit.device for edit in (*earlier, *made, *batch))
                edit = max(ranked, key=lambda edit: sum(ranked[edit]) - _PER_USE * used[edit.device])
                worth, _ = ranked.pop(edit)
                if used[edit.device] and worth < _FAR_FETCHED:
                    continue
                again = any(edit.device == other.device and _touch(edit, other) for other in earlier)
                if not (again and not edit.removes) and not any(
                    _touch(edit, other) for other in (*made, *batch)
                ):
                    batch.append(edit)
            analysis, kept = self._tried(analysis, batch, [*earlier, *made])
            made += kept
        return analysis, sorted(made, key=lambda edit: edit.start)

    def _ranked(self, timed: TimedAnalysis, most: int) -> dict[Edit, tuple[float, float]]:
        """Gives the possible edits, each with its worth and a random bonus."""
        if self.simplify:
            plainer = filter(self._allowed, simplifications(timed, self.repertoire, self.named))
            return {edit: (0, self._chance()) for edit in plainer}
        each = (6 if self.named else 1) * (most // 2 + 2)
        devices = Elaborations(timed, self.repertoire, self.named, self.spans).by_device(self.random)
        edits = (edit for of_device in devices for edit in islice(filter(self._allowed, of_device), each))
        return {edit: (self._worth(timed, edit), self._chance()) for edit in edits}

    def _worth(self, timed: TimedAnalysis, edit: Edit) -> float:
        key, old = timed.analysis.key, {event.chord for event in between(timed.song, edit.start, edit.end)}
        new = (event.chord for event in edit.events if event.chord not in old)
        foreign = any(isinstance(c, Chord) and not key.holds(c.root.pc, c.semitones) for c in new)
        return _usual(timed, edit) - _PER_PRICE * edit.price + self.colour * foreign

    def _chance(self) -> float:
        return -self.daring * log(self.random.expovariate(1) + 1e-12)

    def _allowed(self, edit: Edit) -> bool:
        return any(start - TOLERANCE < edit.start and edit.end < end + TOLERANCE for start, end in self.spans)

    def _tried(self, analysis: Analysis, batch: list[Edit], made: list[Edit]) -> tuple[Analysis, list[Edit]]:
        """Keeps the edits that do no harm. It tries them all together, and by halves if that fails."""
        if not batch:
            return analysis, []
        song = analysis.song
        for edit in batch:
            song = applied(song, edit)
        if heard := self.hear(song):
            shown = list(_shown(heard, batch))
            if shown != batch:
                return self._tried(analysis, shown, made)
            no_worse = all(new <= old for new, old in zip(faults(heard), faults(analysis), strict=True))
            if no_worse and list(_shown(heard, made)) == made:
                return heard, batch
        if len(batch) == 1:
            return analysis, []
        analysis, first = self._tried(analysis, batch[: len(batch) // 2], made)
        analysis, second = self._tried(analysis, batch[len(batch) // 2 :], made + first)
        return analysis, first + second


def applied(song: Song, edit: Edit) -> Song:
    """Gives the edited song. If the edit starts with the chord before it, that chord is held."""
    song = spliced(song, edit.start, edit.events)
    at = len(between(song, 0, edit.start))
    if not at or any(abs(section.beat - edit.start) < TOLERANCE for section in song.sections):
        return song
    events = song.chords
    return attrs.evolve(song, chords=(*events[: at - 1], *merged(events[at - 1 : at + 1]), *events[at + 1 :]))


def _touch(first: Edit, second: Edit) -> bool:
    return first.start < second.end + TOLERANCE and second.start < first.end + TOLERANCE


def _usual(timed: TimedAnalysis, edit: Edit) -> float:
    """Scores how usual the new chords are, together with the one that they lead to."""
    song = spliced(timed.song, edit.start, edit.events)
    first = bisect_left(timed.edges, edit.start - TOLERANCE)
    places = range(first, min(first + len(edit.events) + 1, len(song.chords)))
    return usualness(song, timed.analysis.key, places)


def _shown(analysis: Analysis, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Gives the edits whose device the analysis names at their place."""
    edges, devices = [*analysis.song.onsets(), analysis.song.beats], analysis.devices()
    for edit in edits:
        spans = ((edges[each.first], edges[each.last + 1]) for each in devices if each.name == edit.device)
        if edit.removes or any(a < edit.end - TOLERANCE and edit.start + TOLERANCE < b for a, b in spans):
            yield edit
