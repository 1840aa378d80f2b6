"""Carries an analyst's keys, numerals and cadences through a score's bars, and puts them on its song."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve, field, frozen

from harmtrace.formats.form import WrittenBar, check_bars, unroll
from harmtrace.music import Chord, Event, Key, NoChord, Song


class Labels(NamedTuple):
    """This is what an analyst says of one chord."""

    key: Key
    numeral: str
    cadence: str | None = None


@frozen(repr=False, slots=False)
class LabelledChord(Chord):
    """This stands in for a chord while bars are laid out, so that its labels go wherever it does."""

    chord: Chord = field(kw_only=True)
    labels: Labels = field(kw_only=True)


class BarLine(NamedTuple):
    """This starts a bar, so many crotchets into the piece."""

    start: Fraction
    signature: tuple[int, int]


def labelled(chord: Chord, labels: Labels) -> LabelledChord:
    """Gives the chord with these labels."""
    return LabelledChord(chord.root, chord.intervals, chord.bass, chord.text, chord=chord, labels=labels)


def with_labels(song: Song) -> Song:
    """Moves the labels from a song's chords to its `extra`. A kind that no chord has is left out."""
    found = [each.chord.labels if isinstance(each.chord, LabelledChord) else None for each in song.chords]
    columns = {
        "keys": [labels and labels.key.harte for labels in found],
        "numerals": [labels and labels.numeral for labels in found],
        "cadences": [labels and labels.cadence for labels in found],
    }
    events = (
        Event(each.chord.chord, each.beats, each.seconds) if isinstance(each.chord, LabelledChord) else each
        for each in song.chords
    )
    extra = {**song.extra, **{name: column for name, column in columns.items() if any(column)}}
    return evolve(song, chords=events, extra=extra)


def crotchets_in(signature: tuple[int, int]) -> Fraction:
    """Gives the length of a full bar."""
    return Fraction(4 * signature[0], signature[1])


def placed_song(lines: Sequence[BarLine], chords: dict[Fraction, Chord | NoChord], end: Fraction) -> Song:
    """Gives the labelled song of chords that are placed in crotchets. Each lasts until the next one."""
    check_bars(len(lines))
    onsets, bars = sorted(chords), []
    starts = [*(line.start for line in lines if line.start < end), end]
    for (start, stop), (_, signature) in zip(pairwise(starts), lines, strict=False):
        per_crotchet = Fraction(signature[1], 4)
        inside = onsets[bisect_left(onsets, start) : bisect_left(onsets, stop)]
        placed = [(float((onset - start) * per_crotchet), chords[onset]) for onset in inside]
        bars.append(WrittenBar(float((stop - start) * per_crotchet), placed, signature=signature))
    song = unroll(bars)
    events: list[Event] = []
    for event in song.chords:
        is_held = events and events[-1].chord is event.chord
        events.append(Event(event.chord, round(event.beats + (events.pop().beats if is_held else 0), 9)))
    return with_labels(evolve(song, chords=events, bars=song.bar_starts()))
