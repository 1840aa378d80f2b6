"""An edit of a song, and the chords of an analysis with their times, where edits can be made."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.compose.timeline import BarLines
from harmtrace.generic import Place
from harmtrace.model import Dom
from harmtrace.music import Chord, Event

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

    def run(self, start: int, stop: int) -> list[TimedChord]:
        """Gives these leaves if they are all played one straight after another, and otherwise none."""
        found = [held for held in self.leaves[max(start, 0) : stop] if held]
        joined = all(one.end == other.start for one, other in pairwise(found))
        return found if joined and len(found) == stop - start else []

    def around(self, place: Place) -> tuple[TimedChord | None, TimedChord | None]:
        """Gives the leaves just before and just after a node, or None where no chord touches it."""
        before, after = self.run(place.start - 1, place.start + 1), self.run(place.stop - 1, place.stop + 1)
        return before[0] if before else None, after[1] if after else None
