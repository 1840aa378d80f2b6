"""Says whether a chord can stand under a melody, and which tensions the melody asks it to have."""

from collections import defaultdict
from functools import lru_cache

from harmtrace.music.chord import Chord
from harmtrace.music.kinds import (
    DIMINISHED,
    HALF_DIMINISHED,
    MAJOR_SEVENTH,
    MAJOR_TRIAD,
    MINOR_SEVENTH,
    MINOR_SIXTH,
    MINOR_TRIAD,
    SEVENTH,
    kind_of,
)
from harmtrace.music.melody import notes_between
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.pitch import Interval, intervals
from harmtrace.music.song import Song

# The notes that players add to each kind of chord. Any other is an avoid note.
_AVAILABLE = {
    MAJOR_TRIAD: intervals("9 6"),
    MAJOR_SEVENTH: intervals("9 #11 13"),
    MINOR_TRIAD: intervals("9 b7"),
    MINOR_SIXTH: intervals("9"),
    MINOR_SEVENTH: intervals("9 11"),
    HALF_DIMINISHED: intervals("9 11"),
    SEVENTH: intervals("b9 9 #9 #11 b13 13"),
    DIMINISHED: frozenset[Interval](),
}
_SUSPENDED = intervals("9 13")
_RIVALS = (intervals("b9 9"), intervals("9 #9"), intervals("b13 13"))
_MAJOR_SEVENTH, _SIXTH = Interval(7), Interval(6)


def held_notes(song: Song, start: float, end: float) -> frozenset[int]:
    """Gives the pitch classes that the melody holds between two beats.

    A note is held if it lasts a crotchet, even when only a part of it lies there, or if it is repeated for
    as long.
    """
    crotchet, times = song.beat_unit / 4 - TOLERANCE, defaultdict[int, float](float)
    for note in notes_between(song.melody, start, end, cut=False):
        times[note.pitch % 12] += note.length
    return frozenset(pitch for pitch, time in times.items() if time >= crotchet)


@lru_cache(maxsize=16384)
def under_melody(chord: Chord, held: frozenset[int]) -> Chord | None:
    """Gives the chord with the tensions that these pitch classes ask for, or None if one of them clashes.

    So G7 under an A flat becomes G7b9, and Gm7 cannot stand under a B.
    """
    sung, tones = {(pitch - chord.root.pc) % 12 for pitch in held}, set(chord.intervals)
    if 0 in sung and _MAJOR_SEVENTH in tones:  # the seventh would rub against a root in the melody
        if _MAJOR_SEVENTH.semitones in sung:
            return None
        tones = tones - {_MAJOR_SEVENTH} | {_SIXTH}
    available = _SUSPENDED if chord.triad == "sus" else _AVAILABLE.get(kind_of(chord), frozenset())
    added = {tension.semitones % 12: tension for tension in available}
    for semitones in sung - {tone.semitones % 12 for tone in tones}:
        if semitones not in added:
            return None
        tones.add(added[semitones])
    if any(rivals <= tones and not rivals <= chord.intervals for rivals in _RIVALS):
        return None
    return chord if tones == chord.intervals else Chord(chord.root, _stacked(tones), chord.bass)


def _stacked(tones: set[Interval]) -> frozenset[Interval]:
    """Adds the lower tensions that a symbol such as m11 or 13 implies, to give the chord its usual name."""
    numbers = {tone.number for tone in tones}
    top = max((number for number in (11, 13) if Interval(number) in tones and 7 in numbers), default=0)
    return frozenset(
        tones | {Interval(number) for number in (9, 11) if number < top and number not in numbers}
    )
