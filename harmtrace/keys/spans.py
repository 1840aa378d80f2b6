"""A song as the key finders hear it: equal neighbours as one chord, with time in the hypermetre's units."""

from functools import lru_cache

import attrs

from harmtrace.music import Chord, Song
from harmtrace.music.hypermetre import Hypermetre
from harmtrace.music.kinds import Family, Kind, kind_of, sounding

_INSTANT = 1e-6


@attrs.define(eq=False, repr=False)
class Span:
    root: int
    kind: Kind
    family: Family
    start: float
    end: float
    strength: int
    chord: Chord
    first: int  # of the song's chords

    def is_tonic_of(self, key: int) -> bool:
        """A bare note is not, nor any chord over a foreign bass, as on a pedal."""
        tones = self.family.tones
        firm = self.chord.bass_semitones in tones and len(self.chord.semitones) > 1
        return firm and self.root + 12 * (3 in tones) == key


def spans_of(song: Song, metre: Hypermetre) -> list[Span]:
    """Silence takes no time."""
    spans: list[Span] = []
    (times, strengths), time, last = metre, 0.0, None
    for at, event in enumerate(song.chords):
        if isinstance(event.chord, Chord):
            chord, root, kind = _heard(event.chord)
            start, length = time, times[at + 1] - times[at]
            time += length if length > _INSTANT else _INSTANT
            if last and last.root == root and last.kind is kind:
                last.end = time
            else:
                spans.append(last := Span(root, kind, kind.family, start, time, strengths[at], chord, at))
    return spans


@lru_cache(maxsize=4096)
def _heard(written: Chord) -> tuple[Chord, int, Kind]:
    return (chord := sounding(written)), chord.root.pc, kind_of(chord)


def jazziness(song: Song) -> float:
    """The share of chords that have a sixth or a seventh. Jazz and pop weigh the features differently."""
    rich = [len(chord.semitones) > 3 for event in song.chords if isinstance(chord := event.chord, Chord)]
    return sum(rich) / max(len(rich), 1)
