"""Tells whether one chord can stand for another, and why, from the two chords alone."""

from functools import lru_cache
from typing import Literal, NamedTuple

from harmtrace.music.chord import Chord, NoChord
from harmtrace.music.kinds import DIMINISHED, HALF_DIMINISHED, MINOR_SEVENTH, SEVENTH, kind_of, sounding

Verdict = Literal["same", "related", "different"]


class Kinship(NamedTuple):
    """This says whether two chords are the same, related or different."""

    verdict: Verdict
    how: str | None = None  # for related chords
    close: bool = False  # whether they are one chord, in another voicing


@lru_cache(maxsize=65536)
def kinship(a: Chord | NoChord, b: Chord | NoChord, semitones: int = 0) -> Kinship:
    """Compares `a`, moved up by `semitones`, with `b`. The order of the two chords makes no difference."""
    if not (isinstance(a, Chord) and isinstance(b, Chord)):
        return Kinship("same" if a == b else "different")
    if not (a.root.pc + semitones - b.root.pc) % 12 and a.semitones == b.semitones:
        return (
            Kinship("same")
            if a.bass_semitones == b.bass_semitones
            else Kinship("related", "other bass", True)
        )
    a, b = sounding(a), sounding(b)
    step = (b.root.pc - a.root.pc - semitones) % 12
    if not step:
        return _on_one_root(a, b)
    how = _substitution(a, step, b) or _substitution(b, 12 - step, a) or _shared_notes(a, step, b)
    return Kinship("related", how) if how else Kinship("different")


def _on_one_root(a: Chord, b: Chord) -> Kinship:
    if a.triad != b.triad and "sus" in (a.triad, b.triad):
        return Kinship("related", "suspension")
    if a.chord_class == b.chord_class and (kind_of(a) is HALF_DIMINISHED) == (kind_of(b) is HALF_DIMINISHED):
        return Kinship("related", "other tensions", True)
    if {a.triad, b.triad} <= {"maj", "aug"}:
        return Kinship("related", "other seventh")
    return Kinship("related", "other fifth" if {a.triad, b.triad} <= {"min", "dim"} else "other third")


def _substitution(a: Chord, step: int, b: Chord) -> str | None:
    """Names the substitution that relates the chords, if any. The root of `b` is `step` semitones higher."""
    if kind_of(a) is SEVENTH and kind_of(b) is SEVENTH and step == 6:
        return "tritone substitute"
    if kind_of(a) is SEVENTH and kind_of(b) is DIMINISHED and step % 3 == 1:
        return "diminished for dominant"
    if kind_of(a) is SEVENTH and kind_of(b) in (MINOR_SEVENTH, HALF_DIMINISHED) and step == 7:
        return "ii for its V"
    return "same diminished chord" if kind_of(a) is kind_of(b) is DIMINISHED and not step % 3 else None


def _shared_notes(a: Chord, step: int, b: Chord) -> str | None:
    """Names the relation of chords that share notes. Tensions do not count, or nearly all chords would."""
    first, second = ({each.semitones % 12 for each in chord.intervals if each.number < 8} for chord in (a, b))
    shared = len(first & {(tone + step) % 12 for tone in second})
    if shared >= 3:
        return "same notes" if shared == len(first) == len(second) else "three notes in common"
    thirds = {(step, a.chord_class, b.chord_class), (12 - step, b.chord_class, a.chord_class)}
    return "relative major and minor" if shared == 2 and (9, "maj", "min") in thirds else None
