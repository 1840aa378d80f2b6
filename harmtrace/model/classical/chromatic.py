"""These rules bring in notes from outside the key: applied chords, mixture and the chromatic predominants."""

from typing import Generic

from harmtrace.model import (
    II, III, IV, VI, VII, C, Dim, Dom, Dom7, Fifth, HalfDim, I, IIb, IIIb, Inverted, IVs, Leaf, M, Maj,
    Major, MajorSeventh, Min, Minor, Prepared, Quality, SixFour, MinorSixFour, Ton, V, VIb, VIIb, X,
)  # fmt: skip
from harmtrace.model.classical.chords import FlatFiveSeventh, French, German, Italian, MajorSix
from harmtrace.model.classical.diatonic import DominantChord, Predominant, TonicChord
from harmtrace.model.classical.expansions import CadentialSixFour
from harmtrace.model.classical.phrases import Progression

# Tonicisation


class AppliedDominant(Prepared[X, C], cost=6):
    """A chord is treated as a tonic for a moment, and has its own dominant before it."""

    example = "C A7 Dm G C"
    preparation, kind = "V", "tonicisation"

    dominant: Prepared[Fifth[X], Dom7] | Prepared[Fifth[X], Maj]
    goal: Prepared[X, C]


class AppliedLeadingTone(Prepared[X, C], cost=6):
    """A chord is treated as a tonic for a moment, and has its own leading-tone chord before it."""

    example = "C F F#dim7 G C"
    name, preparation, kind = "applied leading-tone chord", "V", "tonicisation"

    leading: Inverted[MajorSeventh[X], Dim] | Inverted[MajorSeventh[X], HalfDim]
    goal: Prepared[X, C]


class AppliedToSixFour(DominantChord[M], cost=2, settled=True):
    """The dominant of V reaches it by way of the cadential six-four."""

    example = "C F D7/F# C/G G C"
    name, preparation, kind = "applied dominant", "V", "tonicisation"

    applied: Prepared[II, Dom7] | Prepared[II, Maj]
    dominant: CadentialSixFour[M]


class LeadingToneToSixFour(DominantChord[M], cost=2, settled=True):
    """The leading-tone chord of V reaches it by way of the cadential six-four."""

    example = "C F F#dim7 C/G G C"
    name, preparation, kind = "applied leading-tone chord", "V", "tonicisation"

    applied: Inverted[IVs, Dim] | Inverted[IVs, HalfDim]
    dominant: CadentialSixFour[M]


class EvadedApplied(Progression[M], Generic[M, X], cost=14):
    """An applied chord goes somewhere other than its goal."""

    example = "C E7 F G C"
    name, aimless = "unresolved applied chord", True
    function, preparation, unresolved = "Dom", "V", True

    chord: (
        Prepared[X, Dom7] | Prepared[X, Dim] | Prepared[IVs, HalfDim]
        | Prepared[II, Maj] | Prepared[III, Maj] | Prepared[VI, Maj] | Prepared[VII, Maj]
    )  # fmt: skip


# Mixture


class MinorTonicInMajor(Ton[Major], cost=10):
    """Mixture: a major key borrows i or bIII from its parallel minor."""

    example = "C Cm/Eb G C"
    name, borrowed_from, kind = "borrowed tonic", Minor, "mixture"

    chord: Inverted[I, Min] | Prepared[IIIb, Maj]


class MinorPredominantInMajor(Predominant[Major], cost=7):
    """Mixture: a major key borrows iv, the diminished ii or bVI from its parallel minor."""

    example = "C Fm G C"
    name, borrowed_from, kind = "borrowed predominant", Minor, "mixture"

    chord: Prepared[IV, Min] | Inverted[II, Dim] | Inverted[II, HalfDim] | Prepared[VIb, Maj]


class MinorDominantInMajor(Dom[Major], cost=11):
    """Mixture: a major key borrows v or bVII from its parallel minor."""

    example = "C Gm/Bb F/A G C"
    name, borrowed_from, kind = "borrowed dominant", Minor, "mixture"

    chord: Prepared[V, Min] | Prepared[VIIb, Maj]


class PicardyThird(TonicChord[Minor], cost=8):
    """Mixture: a minor key comes to rest on a major tonic."""

    example = "Cm: Cm Fm G C"
    name, borrowed_from, kind = "major tonic", Major, "mixture"

    chord: Inverted[I, Maj]


# Chromatic predominants


class NeapolitanSixth(Predominant[M], cost=5):
    """The major triad on the lowered second degree stands over the fourth degree, and leads to V."""

    example = "Cm: Cm Db/F G Cm"
    name, numerals = "Neapolitan", {"chord": "N6"}

    chord: Leaf[IIb, MajorSix]


class Neapolitan(Predominant[M], cost=8):
    """The major triad on the lowered second degree is in root position, or has its own dominant."""

    example = "Cm: Cm Db G Cm"
    name = "Neapolitan"

    chord: Prepared[IIb, Maj]


class AugmentedSixth(Predominant[M], cost=4):
    """The lowered sixth degree and the raised fourth open out to the octave of V."""

    kind = "augmented sixth"

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """A chord that is spelt as a seventh must go to V, or to the six-four before it."""
        to_six_four = step == 4 and issubclass(following, SixFour | MinorSixFour)
        return not issubclass(quality, Dom7) or step == 11 or to_six_four


class ItalianSixth(AugmentedSixth[M]):
    """The augmented sixth has only the tonic between its notes."""

    example = "Cm: Cm Ab:(1,3,#6) G Cm"
    name = "Italian sixth"

    chord: Inverted[VIb, Italian]


class FrenchSixth(AugmentedSixth[M]):
    """The augmented sixth has the tonic and the second degree between its notes."""

    example = "Cm: Cm Ab7b5 G Cm"
    name, numerals = "French sixth", {"chord": "Fr{figures}"}

    chord: Inverted[VIb, French] | Leaf[VIb, FlatFiveSeventh]


class GermanSixth(AugmentedSixth[M]):
    """The augmented sixth has the tonic and the minor third between its notes."""

    example = "Cm: Cm Ab7 Cm/G G Cm"
    name, numerals = "German sixth", {"chord": "Ger{figures}"}

    chord: Inverted[VIb, German] | Leaf[VIb, Dom7]


class CommonToneDiminished(Ton[Major], cost=8):
    """A diminished seventh chord keeps the tonic note, while its other notes slide into the tonic chord."""

    example = "C D#dim7/C C G C"
    name, preparation = "common-tone diminished", "neighbour"

    neighbour: Inverted[I, Dim] | Inverted[IIIb, Dim]
    tonic: TonicChord[Major]


class ChromaticChord(Progression[M], Generic[M, X], cost=20):
    """The chord comes of chromatic voice leading, and has no function in the key."""

    example = "C F#m C G C"
    function, aimless = "", True

    chord: Prepared[X, Maj] | Prepared[X, Min] | Leaf[X, Italian] | Leaf[X, French] | Leaf[X, German]
