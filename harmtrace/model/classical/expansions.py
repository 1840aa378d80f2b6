"""These rules stretch one function over several chords, and lead from one function to the next."""

from harmtrace.model import (
    IV, VI, Dom, Dom7, I, Inverted, Leaf, M, Maj, Min, MinorSixFour, SixFour, Substituted, Ton, V,
)  # fmt: skip
from harmtrace.model.classical.diatonic import DominantChord, Predominant, TonicChord


class TonicExpansion(Ton[M], cost=1, settled=True):
    """The tonic goes to a neighbouring or passing harmony and comes back, with no cadence."""

    example = "C G7/D C/E F G C"
    device = False

    start: Ton[M]
    via: Dom[M] | Predominant[M]
    end: TonicChord[M]


class Resolution(Ton[M], cost=2, settled=True):
    """The dominant resolves to the tonic, and the phrase goes on."""

    example = "G7/B C F G C"
    device = False

    dominant: Dom[M]
    tonic: TonicChord[M]


class PredominantExpansion(Predominant[M], cost=1, settled=True):
    """One predominant goes on to another, as IV does to ii."""

    example = "C F Dm G C"
    device = False

    first: Predominant[M]
    then: Predominant[M]


class Approach(Dom[M], cost=1, settled=True):
    """A predominant leads to the dominant."""

    example = "C F G C"
    device, name = False, "approach to the dominant"

    predominant: Predominant[M]
    dominant: Dom[M]


class DominantExpansion(Dom[M], cost=2, settled=True):
    """One form of the dominant goes on to another."""

    example = "C Bdim7 G7 C"
    device = False

    first: Dom[M]
    then: Dom[M]


# Six-four chords


class CadentialSixFour(DominantChord[M], cost=0, settled=True):
    """The notes of the tonic chord stand over the bass of V, and fall to that chord. It is a dominant."""

    example = "C F C/G G7 C"
    name, preparation, numerals = "cadential six-four", "six-four", {"six_four": "Cad64"}

    six_four: Leaf[I, SixFour] | Leaf[I, MinorSixFour]
    five: Inverted[V, Maj] | Substituted[V, Dom7]


class PassingSixFour(Ton[M], cost=0, settled=True):
    """V64 fills the third between the bass notes of I and I6."""

    example = "C G/D C/E F G C"
    name = "passing six-four"

    start: TonicChord[M]
    passing: Leaf[V, SixFour]
    end: TonicChord[M]


class PassingTonicSixFour(Predominant[M], cost=0, settled=True):
    """I64 fills the third between the bass notes of a predominant, or vi, and another."""

    example = "C F/A C/G F G C"
    name = "passing six-four"

    start: Predominant[M] | Leaf[VI, Min]
    passing: Leaf[I, SixFour] | Leaf[I, MinorSixFour]
    end: Predominant[M]


class NeighbourSixFour(Ton[M], cost=0, settled=True):
    """The bass holds the tonic, while two upper voices step up to IV64 and back."""

    example = "C F/C C G C"
    name = "neighbour six-four"

    start: TonicChord[M]
    neighbour: Leaf[IV, SixFour] | Leaf[IV, MinorSixFour]
    end: TonicChord[M]
