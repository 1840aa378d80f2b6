"""This is the model of De Haas, Magalhães, Veltkamp and Wiering (2011). The "Spec" numbers are theirs.

A rule's base class is its left-hand side, and its fields are its right-hand side. Spec 2 is stated by
subclassing: a `Ton` and a `Dom` are each a `Func`.
"""

from harmtrace.generic import rules_in
from harmtrace.model.categories import (
    SPAN, Diatonic, Dom, Func, Inverted, Leaf, Piece, Prepared, Sub, Substituted, Ton,
)  # fmt: skip
from harmtrace.model.vocabulary import (
    II, III, IV, VI, VII, C, Dim, Dom7, Fifth, I, IIb, IIIb, M, Maj, Major, Min, Minor, MinorThird,
    HalfDim, Quality, Semitone, Tritone, V, VIb, VIIb, X,
)  # fmt: skip
from harmtrace.model.model import Model


class Phrases(Piece[M], cost=0):
    """A piece is a row of phrases, each around a tonic or a dominant.

    Spec 1.
    """

    example = "C G7 C"
    device = False
    chained = True

    phrases: tuple[Func[M], ...]


# Tonics. I takes no preparation: the V7 before it is a dominant in its own right.


class MajorTonic(Ton[Major]):
    """I is home, the chord of rest.

    Spec 4.
    """

    example = "C"
    device = False
    name = "tonic"

    chord: Leaf[I, Maj]


class MinorTonic(Ton[Minor]):
    """i is home, the chord of rest in a minor key.

    Spec 5.
    """

    example = "Cm: Cm"
    device = False
    name = "tonic"

    chord: Leaf[I, Min]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """A half-diminished chord is no tonic, in a model that tells it from the other minor chords."""
        return not issubclass(quality, HalfDim)


class MajorPlagal(Ton[Major]):
    """I goes to IV and straight back, and so never leaves home.

    Spec 4.
    """

    example = "C F C"
    name = "plagal neighbour"

    start: Leaf[I, Maj]
    via: Leaf[IV, Maj]
    end: Leaf[I, Maj]


class MinorPlagal(Ton[Minor]):
    """i goes to iv and straight back, and so never leaves home.

    Spec 5.
    """

    example = "Cm: Cm Fm Cm"
    name = "plagal neighbour"

    start: Leaf[I, Min]
    via: Leaf[IV, Min]
    end: Leaf[I, Min]


class Mediant(Ton[Major], cost=3):
    """iii shares two notes with I, and stands in for it."""

    example = "C Em C"
    device = False

    chord: Diatonic[Major, III, Min]


class FlatMediant(Ton[Minor], cost=3):
    """bIII shares two notes with i, and stands in for it."""

    example = "Cm: Cm Eb Cm"
    device = False
    name = "mediant"

    chord: Diatonic[Minor, IIIb, Maj]


# Dominants


class Cadence(Dom[M], cost=0):
    """A subdominant sets up the dominant.

    Spec 3.
    """

    example = "F G7 C"
    device = False
    name = "approach to the dominant"

    sub: Sub[M]
    dom: Dom[M]


class Dominant(Dom[M]):
    """V, with or without its seventh, pulls towards the tonic.

    Spec 6.
    """

    example = "G7 C"
    device = False

    chord: Prepared[V, Dom7] | Prepared[V, Maj]


class LeadingTone(Dom[Major], cost=3):
    """The half-diminished vii is a V9 without its root."""

    example = "Bm7b5 C"

    chord: Prepared[VII, Min]


class Subtonic(Dom[Minor], cost=3):
    """bVII is the dominant of the natural minor."""

    example = "Cm: Bb Cm"

    chord: Prepared[VIIb, Maj]


# Subdominants


class Supertonic(Sub[M]):
    """ii is a subdominant: it moves away from home, most often towards V.

    Specs 7 and 8.
    """

    example = "Dm7 G7 C"
    device = False

    chord: Diatonic[M, II, Min]


class MajorSubdominant(Sub[Major]):
    """IV is the subdominant of a major key.

    Spec 7.
    """

    example = "F G7 C"
    device = False
    name = "subdominant"

    chord: Prepared[IV, Maj]


class MinorSubdominant(Sub[Minor]):
    """iv is the subdominant of a minor key.

    Spec 8.
    """

    example = "Cm: Fm G7 Cm"
    device = False
    name = "subdominant"

    chord: Prepared[IV, Min]


class Neapolitan(Sub[M], cost=2):
    """The major chord on bII is a darker iv, and leads to the dominant."""

    example = "Cm: Db G7 Cm"
    name = "Neapolitan"

    chord: Prepared[IIb, Maj]


class MajorStepUp(Sub[Major], cost=2):
    """iii steps up to IV."""

    example = "C Em F G7 C"
    name = "step up to IV"

    three: Prepared[III, Min]
    four: Leaf[IV, Maj]


class MinorStepUp(Sub[Minor], cost=2):
    """bIII steps up to iv."""

    example = "Cm: Cm Eb Fm G7 Cm"
    name = "step up to iv"

    three: Prepared[IIIb, Maj]
    four: Leaf[IV, Min]


class SoftenedTwo(Sub[M], cost=2):
    """II7 softens to ii, as in "Take the A Train"."""

    example = "C D7 Dm7 G7 C"
    name = "softened II7"

    major: Prepared[II, Dom7]
    minor: Leaf[II, Min]


# Borrowing: each mode may use the other's chords, in the same function.


class TonicFromMinor(Ton[Major], cost=4):
    """Modal interchange: a major key borrows i or bIII from its parallel minor."""

    example = "C Cm C"
    borrowed_from = Minor
    name = "borrowed tonic"

    chord: Leaf[I, Min] | Prepared[IIIb, Maj]


class TonicFromMajor(Ton[Minor], cost=4):
    """Modal interchange: a minor key borrows I or iii from its parallel major."""

    example = "Cm: G7 C"
    borrowed_from = Major
    name = "borrowed tonic"

    chord: Leaf[I, Maj] | Prepared[III, Min]


class SubFromMinor(Sub[Major], cost=3):
    """Modal interchange: a major key borrows iv from its parallel minor."""

    example = "Fm G7 C"
    borrowed_from = Minor
    name = "borrowed subdominant"

    chord: Prepared[IV, Min]


class SubFromMajor(Sub[Minor], cost=3):
    """Modal interchange: a minor key borrows IV from its parallel major."""

    example = "Cm: F G7 Cm"
    borrowed_from = Major
    name = "borrowed subdominant"

    chord: Prepared[IV, Maj]


class DomFromMinor(Dom[Major], cost=4):
    """Modal interchange: a major key borrows bVII from its parallel minor."""

    example = "Bb C"
    borrowed_from = Minor
    name = "borrowed dominant"

    chord: Prepared[VIIb, Maj]


class DomFromMajor(Dom[Minor], cost=4):
    """Modal interchange: a minor key borrows vii from its parallel major."""

    example = "Cm: Bm7b5 Cm"
    borrowed_from = Major
    name = "borrowed dominant"

    chord: Prepared[VII, Min]


# Preparations


class Secondary(Prepared[X, C], cost=2):
    """A chord is set up by its own V7, a fifth above it.

    Spec 13.
    """

    example = "C A7 Dm7 G7 C"
    name = "secondary dominant"
    preparation = "V"

    five: Prepared[Fifth[X], Dom7]
    goal: Prepared[X, C]


class TwoFive(Prepared[X, Dom7], cost=2):
    """A dominant brings its related ii, the minor chord a fifth above it.

    Spec 14.
    """

    example = "C Gm7 C7 F G7 C"
    name = "secondary ii-V"
    preparation = "v"

    two: Prepared[Fifth[X], Min]
    goal: Prepared[X, Dom7]


class FallingFifth(Diatonic[M, X, C], cost=2):
    """A chord may follow the chord of the scale that lies a fifth above it."""

    preparation = "diatonic"


class SevenThree(FallingFifth[Major, III, Min]):
    """vii falls a fifth to iii, within the key."""

    example = "C Bm7b5 Em7 Am7 Dm7 G7 C"
    name = "falling fifth"

    above: Prepared[VII, Min]
    goal: Prepared[III, Min]


class ThreeSix(FallingFifth[Major, VI, Min]):
    """iii falls a fifth to vi, within the key."""

    example = "C Em7 Am7 Dm7 G7 C"
    name = "falling fifth"

    above: Diatonic[Major, III, Min]
    goal: Prepared[VI, Min]


class SixTwo(FallingFifth[Major, II, Min]):
    """vi falls a fifth to ii, within the key."""

    example = "C Am7 Dm7 G7 C"
    name = "falling fifth"

    above: Diatonic[Major, VI, Min]
    goal: Prepared[II, Min]


class FlatSevenThree(FallingFifth[Minor, IIIb, Maj]):
    """bVII falls a fifth to bIII, within the key."""

    example = "Cm: Cm Bb Eb Ab Dm7b5 G7 Cm"
    name = "falling fifth"

    above: Prepared[VIIb, Maj]
    goal: Prepared[IIIb, Maj]


class FlatThreeSix(FallingFifth[Minor, VIb, Maj]):
    """bIII falls a fifth to bVI, within the key."""

    example = "Cm: Cm Eb Ab Dm7b5 G7 Cm"
    name = "falling fifth"

    above: Diatonic[Minor, IIIb, Maj]
    goal: Prepared[VIb, Maj]


class FlatSixTwo(FallingFifth[Minor, II, Min]):
    """bVI falls a fifth to ii, within the key."""

    example = "Cm: Cm Ab Dm7b5 G7 Cm"
    name = "falling fifth"

    above: Diatonic[Minor, VIb, Maj]
    goal: Prepared[II, Min]


# Transformations


class TritoneSub(Substituted[X, Dom7], cost=2):
    """The dominant a tritone away has the same third and seventh, so it can take the place of V7.

    Spec 15.
    """

    example = "Dm7 Db7 C"
    name = "tritone substitution"
    transformation = "tritone"

    by: Substituted[Tritone[X], Dom7]


class FlatNine(Substituted[X, Dom7], cost=2):
    """A diminished seventh chord is a dominant with a flat ninth and no root, and does its job.

    Spec 16.
    """

    example = "Dm7 Abdim7 C"
    name = "diminished dominant"
    transformation = "diminished"

    by: Inverted[Semitone[X], Dim]


class Enharmonic(Inverted[X, Dim]):
    """Diminished seventh chords a minor third apart have the same notes, and so the same job.

    Spec 17.
    """

    example = "Dm7 Bdim7 C"
    device = False
    name = "inverted diminished"
    transformation = "enharmonic"

    by: Inverted[MinorThird[X], Dim]


# A repair costs more than any way of explaining a chord, so it is the last resort.
PAPER = Model(
    Piece,
    (Leaf, *rules_in(globals())),
    name="paper",
    voicings={Maj: "C"},
    insertion=40,
    deletion=45,
    repairs_last=False,
    joins=None,
    temperature=1,
    spans={Func: SPAN},
    trusted=True,
)
PAPER.cache_as("paper")
