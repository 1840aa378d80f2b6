"""Joins the repeats of a held chord, which is heard as one whether it is written once or in each bar."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from harmtrace.music.chord import Chord
from harmtrace.music.kinds import sounding
from harmtrace.music.pins import Pin
from harmtrace.music.song import Event, Song


class Held(NamedTuple):
    """This pairs a song as written with the song as heard.

    `runs` has the written chords of each heard one.
    """

    written: Song
    heard: Song
    runs: Sequence[range]

    @classmethod
    def apart(cls, song: Song) -> "Held":
        """Gives the song with every written chord heard by itself."""
        count = len(song.chords)
        return cls(song, song, list(map(range, range(count), range(1, count + 1))))

    @classmethod
    def of(cls, song: Song, pins: Sequence[Pin] = ()) -> "Held":
        """Joins equal neighbours.

        Chords in or just after pinned bars stay apart, as pins count written chords.
        """
        events, bars = song.chords, song.chord_bars() if pins else ()
        apart = {at for at, bar in enumerate(bars) if any(pin.first <= bar <= pin.last + 1 for pin in pins)}
        labels = [event.chord.harte for event in events]  # which are quicker to compare than chords
        for at in _walking(events):
            labels[at] = labels[at - 1]
        firsts = [at for at, label in enumerate(labels) if not at or label != labels[at - 1] or at in apart]
        runs = list(map(range, firsts, [*firsts[1:], len(events)]))
        if len(runs) == len(events):
            return cls(song, song, runs)
        return cls(
            song, attrs.evolve(song, chords=[_joined(events[run.start : run.stop]) for run in runs]), runs
        )

    def heard_at(self, written: int) -> int:
        """Gives the heard chord that a written one belongs to."""
        return bisect_right(self.runs, written, key=lambda run: run.start) - 1


def _walking(events: Sequence[Event]) -> list[int]:
    """Finds the chords whose bass only passes, as in G G/A G/B. By itself, G/A would be a sus chord on A."""
    return [
        at
        for at, event in enumerate(events[1:-1], 1)
        if isinstance(chord := event.chord, Chord) and chord.bass_semitones and sounding(chord) != chord
        if _walks(events[at - 1].chord, chord, events[at + 1].chord)
    ]


def _walks(*chords: object) -> bool:
    """Tells whether these are one chord over as many different basses."""
    sounds = [chord for chord in chords if isinstance(chord, Chord)]
    return len({(c.root, c.intervals) for c in sounds}) == 1 and len({c.bass for c in sounds}) == len(chords)


def _joined(events: Sequence[Event]) -> Event:
    return Event(events[0].chord, sum([event.beats for event in events])) if events[1:] else events[0]
