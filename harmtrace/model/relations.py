"""How one chord stands to a later one, whatever the key, as joins and the key finder see it."""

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
    OTHER, SAME, SAME_ROOT, DOMINANT, FIFTH, SUBSTITUTE, SEMITONE, BACKDOOR, STEP_UP, PLAGAL, LEADING = range(
        1, 12
    )


@memoised
def kind(quality: type[Quality]) -> int:
    quality = Maj if issubclass(quality, BluesSeventh) else _over_its_bass(0, quality)[1]
    return next((at for at, cls in enumerate(_KINDS) if issubclass(quality, cls)), len(_KINDS))


@memoised
def between(
    root: type[Degree], quality: type[Quality], later: type[Degree], its: type[Quality]
) -> tuple[int, int]:
    """The relation, and the semitones."""
    high, quality = _over_its_bass(DEGREES.index(root), quality)
    low, its = _over_its_bass(DEGREES.index(later), its)
    return int(_relation(quality, step := (high - low) % 12, its)), step


def _over_its_bass(root: int, quality: type[Quality]) -> tuple[int, type[Quality]]:
    """A six-four joins others as a sus chord on its bass would."""
    return (root + 7, Sus7) if issubclass(quality, SixFour | MinorSixFour) else (root, quality)


def _relation(first: type[Quality], step: int, second: type[Quality]) -> int:
    """`step` is how far the first root lies above the second."""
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
