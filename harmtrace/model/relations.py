"""This module says how a chord relates to a later one in any key. Joins and the key finder use it."""

from enum import IntEnum

from harmtrace.generic import memoised
from harmtrace.model.vocabulary import (
    DEGREES,
    BluesSeventh,
    Degree,
    Dim,
    Dom7,
    HalfDim,
    Maj,
    Min,
    MinorSixFour,
    Quality,
    SixFour,
    Sus7,
    Triad,
)
from harmtrace.music import Chord
from harmtrace.music.kinds import SEVENTH, kind_of

# A chord's kind is its first class here.
_KINDS = (Sus7, HalfDim, Dom7, Dim, Maj, Min)


class Relation(IntEnum):
    """These are the ways in which a chord can lead to a later one. Fitted weights depend on the numbers."""

    OTHER = 1
    SAME = 2  # the same root and broad class
    SAME_ROOT = 3
    DOMINANT = 4  # a dominant falls a fifth
    FIFTH = 5  # another chord falls a fifth
    SUBSTITUTE = 6  # a dominant falls a semitone
    SEMITONE = 7  # another chord falls a semitone
    BACKDOOR = 8  # a dominant rises a tone, to a chord that is no dominant
    STEP_UP = 9  # any other rise of a tone
    PLAGAL = 10  # a fall of a fourth
    LEADING = 11  # a diminished chord holds the leading note of the next


def kind(quality: type[Quality]) -> int:
    """Gives the number of the broad class that a chord class belongs to."""
    quality = Maj if issubclass(quality, BluesSeventh) else _over_its_bass(0, quality)[1]
    return next((at for at, cls in enumerate(_KINDS) if issubclass(quality, cls)), len(_KINDS))


@memoised
def between(
    root: type[Degree], quality: type[Quality], later: type[Degree], later_quality: type[Quality]
) -> tuple[int, int]:
    """Gives the `Relation` of a chord to a later one, and how many semitones its root lies higher."""
    high, quality = _over_its_bass(DEGREES.index(root), quality)
    low, later_quality = _over_its_bass(DEGREES.index(later), later_quality)
    return int(_relation(quality, step := (high - low) % 12, later_quality)), step


def _over_its_bass(root: int, quality: type[Quality]) -> tuple[int, type[Quality]]:
    """Treats a six-four chord as a sus chord on its bass, since it joins others in the same way."""
    return (root + 7, Sus7) if issubclass(quality, SixFour | MinorSixFour) else (root, quality)


def _relation(first: type[Quality], step: int, second: type[Quality]) -> int:
    """Gives the relation of two classes, where the first root lies `step` semitones above the second."""
    dominant = issubclass(first, Dom7) and not issubclass(first, BluesSeventh)
    match step:
        case 0:
            alike = any(issubclass(first, cls) and issubclass(second, cls) for cls in (Maj, Min, Dom7, Dim))
            return Relation.SAME if alike else Relation.SAME_ROOT
        case 7:
            return Relation.DOMINANT if dominant or issubclass(first, Triad) else Relation.FIFTH
        case 1:
            return Relation.SUBSTITUTE if dominant else Relation.SEMITONE
        case 10:
            return Relation.STEP_UP if issubclass(second, Dom7) or not dominant else Relation.BACKDOOR
        case 5 if not issubclass(second, Dom7) or dominant:
            return Relation.PLAGAL
        case 2 | 8 | 11 if issubclass(first, Dim):
            return Relation.LEADING
    return Relation.OTHER


def is_dominant(chord: Chord, degree: int) -> bool:
    """Tells whether a chord has a leading note: as a seventh chord anywhere, or as a triad on V."""
    return chord.triad in ("maj", "aug") and (degree == 7 or kind_of(chord) is SEVENTH)
