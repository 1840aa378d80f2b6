"""An edit of a song, and the chords of an analysis with their times, where edits can be made."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import attrs

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.compose.chord_model import REACH, Run
from harmtrace.compose.timeline import BarLines, cut, merged
from harmtrace.generic import Place
from harmtrace.model import Dom
from harmtrace.music import Chord, Event, NoChord, Song
from harmtrace.music.metre import TOLERANCE

Spans: TypeAlias = Sequence[tuple[float, float]]  # in beats


class Edit(NamedTuple):
    """Chords that replace the song's from the beat `start` on. The song keeps its length."""

    start: float
    events: tuple[Event, ...]
    device: str
    price: float = 0
    removes: bool = False  # whether the device goes, and does not come

    @property
    def end(self) -> float:
        """The beat on which the new chords end."""
        return self.start + sum(event.beats for event in self.events)


def edited(song: Song, edits: Iterable[Edit]) -> Song:
    """Makes edits that do not overlap. One that starts with the chord before it holds that chord."""
    edges, events, now = [*song.onsets(), song.beats], list[Event](), 0.0
    sections = {round(section.beat, 3) for section in song.sections}
    for edit in sorted(edits, key=lambda edit: edit.start):
        events += cut(song.chords, edges, now, edit.start)
        held = len(events) - (round(edit.start, 3) not in sections)
        events[held:] = [*merged([*events[held:], edit.events[0]]), *edit.events[1:]]
        now = edit.end
    return attrs.evolve(song, chords=(*events, *cut(song.chords, edges, now, edges[-1])))


class TimedChord(NamedTuple):
    """A leaf of the tree, with the beats on which it starts and ends."""

    chord: Chord
    annotation: AnnotatedChord
    start: float
    end: float

    @property
    def is_dominant(self) -> bool:
        """Tells whether the chord acts as a dominant."""
        return self.annotation.own_function == Dom.function


class TimedAnalysis:
    """An analysis together with the times of its leaves and bar lines."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.song, self.grid = analysis, analysis.song, BarLines(analysis.song)
        self.edges = [*self.song.onsets(), self.song.beats]

    def indices(self, start: float, end: float) -> range:
        """Gives the indices of the chords that sound between two beats."""
        return range(
            bisect_right(self.edges, start + TOLERANCE) - 1, bisect_left(self.edges, end - TOLERANCE)
        )

    def chord_at(self, beat: float) -> Chord | NoChord:
        """Gives the chord that sounds on a beat."""
        return self.song.chords[bisect_right(self.edges, beat) - 1].chord

    def chord_after(self, at: int) -> Chord | NoChord:
        """Gives the next chord that differs from the one at this index, going round to the top."""
        events = self.song.chords
        following = (events[(at + step) % len(events)].chord for step in range(1, len(events)))
        return next((chord for chord in following if chord != events[at].chord), NoChord())

    def in_context(self, edit: Edit) -> Run:
        """Gives an edit's chords among their neighbours. They are judged with the chord that they lead to."""
        replaced, edges, events = self.indices(edit.start, edit.end), self.edges, self.song.chords
        start, end = edges[max(replaced.start - REACH, 0)], edges[min(replaced.stop + REACH + 1, len(events))]
        before, after = cut(events, edges, start, edit.start), cut(events, edges, edit.end, end)
        judged = range(len(before), len(before) + len(edit.events) + bool(after))
        return Run(start, [*before, *edit.events, *after], judged)

    @cached_property
    def leaves(self) -> list[TimedChord | None]:
        """Gives each leaf with its times, or None if it is not played or a silence breaks it."""
        return [self._held(chords) for chords in self.analysis.leaves]

    def _held(self, chords: Sequence[int]) -> TimedChord | None:
        if not chords or chords[-1] - chords[0] >= len(chords):
            return None
        annotation = self.analysis.chords[chords[-1]]
        assert isinstance(annotation.chord, Chord)
        return TimedChord(annotation.chord, annotation, self.edges[chords[0]], self.edges[chords[-1] + 1])

    @cached_property
    def _played(self) -> list[TimedChord]:
        return [held for held in self.leaves if held]

    def within(self, start: float, end: float) -> list[TimedChord]:
        """Gives the leaves that lie wholly between two beats."""
        first = bisect_left(self._played, start - TOLERANCE, key=lambda held: held.start)
        return self._played[first : bisect_right(self._played, end + TOLERANCE, key=lambda held: held.end)]

    def run(self, start: int, stop: int) -> list[TimedChord]:
        """Gives these leaves if they are all played one straight after another, and otherwise none."""
        found = [held for held in self.leaves[max(start, 0) : stop] if held]
        joined = all(one.end == other.start for one, other in pairwise(found))
        return found if joined and len(found) == stop - start else []

    def around(self, place: Place) -> tuple[TimedChord | None, TimedChord | None]:
        """Gives the leaves just before and just after a node, or None where no chord touches it."""
        before, after = self.run(place.start - 1, place.start + 1), self.run(place.stop - 1, place.stop + 1)
        return before[0] if before else None, after[1] if after else None
