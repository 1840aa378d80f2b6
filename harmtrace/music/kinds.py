"""Sorts chords into finer kinds than the paper's four classes, for counting what charts usually do."""

from functools import lru_cache
from typing import NamedTuple, get_args

from harmtrace.music.chord import Chord, ChordClass
from harmtrace.music.pitch import intervals

CLASSES: tuple[ChordClass, ...] = get_args(ChordClass)


class Family(NamedTuple):
    """A family is a group of kinds of chord that share their basic tones and can have the same functions."""

    sign: str
    tones: tuple[int, ...]
    can_rest: bool = False  # as a tonic
    can_lead: bool = False  # as a dominant


class Kind(NamedTuple):
    """A kind of chord, such as the minor seventh, has a short sign and belongs to a family."""

    sign: str
    family: Family
    at_rest: bool = False  # it is what a tonic usually is


_MAJOR = Family("M", (0, 4, 7), can_rest=True, can_lead=True)
_MINOR = Family("m", (0, 3, 7), can_rest=True)
SEVENTH = Kind("7", Family("7", (0, 4, 7, 10), can_lead=True))
DIMINISHED = Kind("o", Family("o", (0, 3, 6)))
MAJOR_TRIAD, MAJOR_SEVENTH, THIRDLESS = Kind("M", _MAJOR, True), Kind("Δ", _MAJOR, True), Kind("s", _MAJOR)
MINOR_TRIAD, MINOR_SEVENTH, MINOR_SIXTH = (
    Kind("m", _MINOR, True),
    Kind("m7", _MINOR),
    Kind("m6", _MINOR, True),
)
HALF_DIMINISHED = Kind("ø", _MINOR)

_NINTH_SUSPENDED = intervals("1 4 5 b7 9")

# The paper's classes, then two that it does not tell from them. Each is a chord's symbol less its root.
SONORITIES = ("", "m7", "7", "dim7", "m7b5", "7sus4")


@lru_cache(maxsize=4096)
def kind_of(chord: Chord) -> Kind:
    """Gives the kind of a chord, which its triad, its seventh and its sixth decide."""
    plain = chord.seventh == "none" and 9 not in chord.semitones
    match chord.chord_class, chord.triad:
        case "maj", "maj" | "aug":
            return MAJOR_TRIAD if plain else MAJOR_SEVENTH
        case "maj", _:
            return THIRDLESS
        case "min", "dim":
            return HALF_DIMINISHED
        case "min", _:
            return MINOR_TRIAD if plain else MINOR_SEVENTH if chord.seventh == "min7" else MINOR_SIXTH
    return SEVENTH if chord.chord_class == "dom7" else DIMINISHED


def sonority(chord: Chord) -> int:
    """Gives the chord's index in `SONORITIES`."""
    if chord.triad == "sus":
        return 5
    return 4 if kind_of(chord) is HALF_DIMINISHED else CLASSES.index(chord.chord_class)


@lru_cache(maxsize=4096)
def sounding(chord: Chord) -> Chord:
    """Gives the chord that is heard. F/G and Dm7/G are suspended dominants on G, and others are unchanged."""
    over = {2: _MAJOR, 5: _MINOR}.get(chord.bass_semitones)
    if kind_of(chord).family is not over or kind_of(chord) is THIRDLESS:
        return chord
    return Chord(chord.root.up(chord.bass), _NINTH_SUSPENDED)
