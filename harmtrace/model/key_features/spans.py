"""A song as the features of keys hear it: equal neighbours as one chord, timed in the hypermetre's units."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

from harmtrace.music import Chord, Song
from harmtrace.music.hypermetre import Hypermetre
from harmtrace.music.kinds import SEVENTH, Family, Kind, kind_of, sounding

_INSTANT = 1e-6


@attrs.define(eq=False, repr=False)
class Span:
    """A run of chords of one root and kind."""

    root: int
    kind: Kind
    family: Family
    triad: int  # its root, plus 12 if its third is minor
    tonic_of: int | None  # the key that it could be the tonic of
    chord: Chord
    first: int  # of the song's chords
    strength: int
    start: float
    end: float
    length: float
    bars: float  # how long it lasts as it is written
    walks: bool = False  # whether its bass steps down to the major seventh, which no dominant has


class CadencePlace(NamedTuple):
    """The places of the spans that make a cadence, and the last of those spans."""

    chords: range
    goal: Span


def spans_of(song: Song, metre: Hypermetre, by_position: bool) -> list[Span]:
    """Gives a song's spans, in which silence takes no time. With `by_position`, each chord has its own."""
    spans: list[Span] = []
    (times, strengths), time, last = metre, 0.0, None
    for at, event in enumerate(song.chords):
        if isinstance(event.chord, Chord):
            sound = _heard(event.chord)
            start, length = time, times[at + 1] - times[at]
            bars = event.beats / song.beats_per_bar
            time += length if length > _INSTANT else _INSTANT
            if last and not by_position and last.root == sound[0] and last.kind is sound[1]:
                last.walks |= event.chord.bass_semitones == 11
                last.end, last.length, last.bars = time, time - last.start, last.bars + bars
            else:
                spans.append(last := Span(*sound, at, strengths[at], start, time, time - start, bars))
    return spans


@lru_cache(maxsize=4096)
def _heard(written: Chord) -> tuple[int, Kind, Family, int, int | None, Chord]:
    """Gives the fields of a span that depend on its chord alone."""
    kind = kind_of(chord := sounding(written))
    triad = chord.root.pc + 12 * (3 in kind.family.tones)
    # A bare note is no tonic, and nor is any chord over a foreign bass, as on a pedal.
    firm = chord.bass_semitones in kind.family.tones and len(chord.semitones) > 1
    return chord.root.pc, kind, kind.family, triad, triad if firm else None, chord


def cadences_in(spans: Sequence[Span]) -> list[CadencePlace]:
    """Gives each ii-V-I, and each V-I that rests. V may be a substitute, and ii a IV."""
    found = []
    for at in [at for at, span in enumerate(spans[:-1]) if span.kind is SEVENTH]:
        goal, before = spans[at + 1], spans[at - 1]
        if (spans[at].root - goal.root) % 12 in (1, 7) and goal.family.can_rest:
            if at and (before.root - goal.root) % 12 in (2, 5) and before.kind is not SEVENTH:
                found.append(CadencePlace(range(at - 1, at + 2), goal))
            elif goal.kind.at_rest:
                found.append(CadencePlace(range(at, at + 2), goal))
    return found
