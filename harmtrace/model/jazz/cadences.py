"""These rules cover tonics, dominants and subdominants, and the ways in which each leads to another."""

from __future__ import annotations

from harmtrace.model.categories import Diatonic, Dom, Harmony, Inverted, Leaf, Prepared, Sub, Substituted, Ton
from harmtrace.model.jazz.preparations import (
    NOT_DOWN_A_FIFTH,
    BorrowedFifth,
    FromBelow,
    MajorCliche,
    MinorCliche,
    MinorDescent,
    SecondaryBackdoor,
    Suspension,
    TritoneTwoFive,
)
from harmtrace.model.paper import Secondary, SixTwo, SubFromMinor, Supertonic, TritoneSub
from harmtrace.model.vocabulary import (
    II, III, IV, VI, VII, Dim, Dom7, HalfDim, I, IIb, IIIb, IVs, M, Maj, Major, MajorLine, Min, Minor,
    MinorOverSeventh, MinorSixFour, Mixolydian, Phrygian, OverFourth, OverSeventh, Quality, SixFour, Sus7,
    V, VIb, VIIb,
)  # fmt: skip

_WITH_BASS = {"chord": "{roman}{figures}{bass}"}

# Coming home


class Prolongation(Ton[M], cost=4):
    """The music leaves a tonic and comes back to one, so the whole stretch is heard as tonic."""

    example = "C Dm7 G7 C"
    device = False

    first: Ton[M]
    again: Ton[M]


class PerfectCadence(Ton[M], cost=2):
    """The dominant resolves to the tonic, or to a chord that stands in for it."""

    example = "Dm7 G7 C"
    closes_as = "authentic"
    name = "cadence"

    dom: Dom[M]
    tonic: Ton[M]


class Interruption(Ton[M], cost=0, settled=True):
    """A phrase breaks off on the dominant, and a second one starts again and closes."""

    example = "C | Am7 | F | G7 | C | Am7 | Dm7 G7 | C"
    device = False

    question: HalfCadence[M]
    answer: Prolongation[M]


class PlagalCadence(Ton[M], cost=8):
    """A subdominant goes to the tonic, or to its stand-in, with no dominant between."""

    example = "C F C"
    closes_as = "plagal"

    sub: Sub[M]
    tonic: Ton[M]


class DeceptiveCadence(Ton[Major], cost=8):
    """The dominant promises I, and gives vi or bVI."""

    example = "C Dm7 G7 Am"
    closes_as = "deceptive"

    dom: Dom[Major]
    goal: Leaf[VI, Min] | Leaf[VIb, Maj]


class MinorDeceptiveCadence(Ton[Minor], cost=10):
    """The dominant promises i, and gives bVI."""

    example = "Cm: Cm Dm7b5 G7 Ab"
    closes_as = "deceptive"
    name = "deceptive cadence"

    dom: Dom[Minor]
    goal: Leaf[VIb, Maj]


class MajorOnSeven(Harmony, cost=0, settled=True):
    """A major chord stands on the leading note."""

    example = "C B C"
    device, name = False, "major VII"
    leads_by = NOT_DOWN_A_FIFTH  # before iii it is a secondary dominant

    chord: Leaf[VII, Maj]


class NeighbourChord(Ton[M], cost=10):
    """bVI7, VII or a minor chord on bII goes straight to the tonic, its voices moving by step."""

    example = "C Ab7 C"
    preparation = "neighbour"

    leaning: TritoneSub[II] | Leaf[VII, Dom7] | MajorOnSeven | Leaf[IIb, Min]
    tonic: Ton[M]


class CommonToneDiminished(Ton[M], cost=14):
    """A diminished chord keeps the tonic note, and its other notes slide into the tonic chord."""

    example = "C Cdim7 C"
    name, preparation = "common-tone diminished", "neighbour"

    leaning: Leaf[I, Dim] | Leaf[IIIb, Dim] | Leaf[VI, Dim]
    tonic: Ton[M]


# Tonics


class MajorLineTonic(Ton[Major], cost=0):
    """I stays, while a line moves through it."""

    example = "C C+ C6 Dm7 G7 C"
    device = False
    name = "tonic"

    line: MajorCliche[I]


class MinorLineTonic(Ton[Minor], cost=0):
    """i stays, while a line moves through it."""

    example = "Cm: Cm Cm(maj7) Cm7 G7 Cm"
    device = False
    name = "tonic"

    line: MinorCliche[I] | MinorDescent[I]


class SusTonic(Ton[M], cost=14):
    """A modal tune rests on a sus chord."""

    example = "C7sus4 | Eb7sus4 | C7sus4"
    name = "suspended tonic"

    chord: Leaf[I, Sus7]


class Submediant(Ton[Major], cost=11):
    """vi shares two notes with I, and stands in for it."""

    example = "C Am C"
    device = False

    chord: Diatonic[Major, VI, Min]


class MinorSix(Ton[Minor], cost=11):
    """The bass of i falls to the sixth, which makes a half-diminished vi."""

    example = "Cm: Cm Am7b5 Dm7b5 G7 Cm"
    device = False
    name = "tonic over its sixth"

    chord: Leaf[VI, HalfDim]


class ParallelMinor(Ton[Major], cost=14):
    """Modal interchange: a major key borrows i or bIII from its parallel minor."""

    example = "C Cm C"
    borrowed_from = Minor
    name = "borrowed tonic"

    chord: Inverted[I, Min] | Leaf[IIIb, Maj] | BorrowedFifth[IIIb]


class PicardyThird(Ton[Minor], cost=13):
    """A minor key comes to rest on a major tonic."""

    example = "Cm: Cm Fm G7 C"
    borrowed_from = Major
    name = "Picardy third"

    chord: Leaf[I, Maj]


# Dominants


class Five(Dom[M], cost=3):
    """V7, or what stands in for it, pulls towards the tonic."""

    example = "C G7 C"
    closes_as = "half"
    device = False
    name = "dominant"

    chord: Substituted[V, Dom7] | Suspension[V] | TritoneTwoFive[V]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """Forbids an end between a sus chord and the seventh chord it falls to, as they are one dominant."""
        return bool(step) or not (issubclass(quality, Sus7) and issubclass(following, Dom7))


class TwoFiveCadence(Dom[M], cost=1, settled=True):
    """ii sets up V, its root falling a fifth: the commonest way to a cadence."""

    example = "Dm7 G7 C"
    name = "ii-V"

    two: Supertonic[M]
    five: Five[M]


class TwoAfterSix(Supertonic[M], cost=1, settled=True):
    """vi or VI7 falls a fifth to ii."""

    example = "C A7 Dm7 G7 C"
    device = False
    name = "vi-ii"

    # SixTwo is of major keys alone, and mypy cannot narrow M by an option.
    chord: Secondary[II, Min] | SixTwo  # type: ignore[assignment]


class SixTwoFive(TwoFiveCadence[M], cost=0, settled=True, span=4):
    """vi or VI7, ii and V go round the circle of fifths, perhaps after iii."""

    example = "C A7 Dm7 G7 C"
    name, kind = "vi-ii-V", "turnaround"

    two: TwoAfterSix[M]


class HalfCadence(Dom[M], cost=5):
    """A phrase sets out from the tonic, and stops on the dominant."""

    example = "C | Am G7 | C"
    closes_as = "half"
    device = False

    tonic: Ton[M]
    dom: Dom[M]


class DominantProlongation(Dom[M], cost=7):
    """A dominant is taken up again before it resolves."""

    example = "C | Dm7 G7 | Em7 A7 | Dm7 G7 | C"
    device = False

    first: Dom[M]
    again: Dom[M]


class DoubleDominant(Dom[M], cost=6):
    """The dominant of V, or a substitute for it, leads to V directly or through ii."""

    example = "C D7 Dm7 G7 C"
    name, preparation = "V of V", "V"

    five: Prepared[II, Dom7]
    dom: Dom[M]


class PassingToCadence(Dom[M], cost=1, settled=True):
    """A diminished chord slides down a semitone into a ii-V."""

    example = "C | Ebdim7 | Dm7 G7 | C"
    name, preparation = "passing diminished", "passing"

    passing: Leaf[IIIb, Dim]
    cadence: TwoFiveCadence[M]


class DiminishedApproach(Dom[M], cost=14):
    """A diminished chord keeps the root of V, and its other notes slide into the dominant."""

    example = "C | Dm7 | C#dim7 G7 | C"
    preparation = "neighbour"

    leaning: Inverted[V, Dim]
    dom: Dom[M]


class CadentialSixFour(Dom[M], cost=0, settled=True):
    """The tonic chord with its fifth in the bass is heard as a dominant, and resolves to V."""

    example = "C F C/G G7 C"
    name, preparation, numerals = "cadential six-four", "six-four", {"six_four": "{roman}64"}

    six_four: Leaf[I, SixFour] | Leaf[I, MinorSixFour]
    five: Five[M]


class PassingToDominant(FromBelow, Dom[M], cost=1, settled=True):
    """A diminished chord takes the bass up by semitones, from I to V over its fifth, or from IV to I64."""

    example = "C | C#dim7 | G7/D | G7 | C"
    name, preparation = "passing diminished", "passing"

    passing: Leaf[IIb, Dim] | Leaf[IVs, Dim]
    goal: Five[M] | CadentialSixFour[M]


class Backdoor(Dom[Major], cost=7):
    """bVII7, mostly after iv, reaches the tonic from a whole tone below, in place of V7."""

    example = "C Fm7 Bb7 C"
    borrowed_from = Minor
    leads_by = (2, 6)  # to I, or to iii in its place

    four: SubFromMinor | None
    seven: Leaf[VIIb, Dom7]


class SubtonicSeventh(Dom[M], cost=9):
    """bVII7 is the dominant of the natural minor, a whole tone below the tonic."""

    example = "Cm: Cm Bb7 Cm"
    name = "subtonic"
    leads_by = NOT_DOWN_A_FIFTH  # before bIII it is a secondary dominant

    seven: Leaf[VIIb, Dom7]


class SoftFive(Dom[M], cost=16):
    """V takes a sixth or a major seventh, and rests a while."""

    example = "C | Am7 | D7 | Gmaj7 | G7 | C"
    device = False
    name = "dominant at rest"

    chord: Leaf[V, Maj] | BorrowedFifth[V] | SecondaryBackdoor[V]


class FlatSeven(Dom[M], cost=11):
    """bVII, a whole tone below the tonic, takes the place of V."""

    example = "C Bb C"
    name = "subtonic"

    chord: Leaf[VIIb, Maj] | BorrowedFifth[VIIb]


class MinorFive(Dom[Minor], cost=9):
    """The natural minor has a minor v, without the leading note."""

    example = "Cm: Cm Gm Cm"
    name = "minor dominant"

    chord: Leaf[V, Min]


class MixolydianFive(Dom[Major], cost=17):
    """Modal interchange: a major key borrows the minor v, which has no leading note."""

    example = "C Gm C"
    borrowed_from = Mixolydian
    name = "minor dominant"

    chord: Leaf[V, Min]


class RootlessNinth(Dom[M], cost=15):
    """vii, mostly half-diminished, is a V9 without its root, and does its job."""

    example = "C Bm7b5 C"

    chord: Leaf[VII, Min]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """Only the half-diminished chord has the notes of V9. Any other must rise to the tonic."""
        return issubclass(quality, HalfDim) or step == 1


class DominantOverPedal(Dom[M], cost=0):
    """The bass holds the tonic under V."""

    example = "C F/C G/C C"
    name, numerals = "pedal point", _WITH_BASS

    chord: Leaf[V, OverFourth]


# Subdominants


class SubdominantOverPedal(Sub[M], cost=0):
    """The bass holds the tonic under a subdominant."""

    example = "C F/C G/C C"
    name, numerals = "pedal point", _WITH_BASS

    chord: (
        Leaf[IV, SixFour] | Leaf[IV, MinorSixFour] | Leaf[II, MinorOverSeventh] | Leaf[II, OverSeventh]
        | Leaf[IIb, MajorLine]
    )  # fmt: skip


class SubdominantChain(Sub[M], cost=7):
    """One subdominant passes to another."""

    example = "C F Fm C"
    device = False

    first: Sub[M]
    then: Sub[M]


class Onward(Sub[M], cost=7):
    """The tonic moves on to a subdominant."""

    example = "Am F | G7 | C"
    device = False
    name = "move to the subdominant"

    tonic: Ton[M]
    sub: Sub[M]


class Retrogression(Sub[M], cost=13):
    """The dominant falls back to a subdominant, as in the blues."""

    example = "C | C | G | F"

    dom: Dom[M]
    sub: Sub[M]


class DeceptiveSecondary(Sub[Major], cost=8):
    """III7 promises vi, and gives IV."""

    example = "C | E7 F | G7 | C"
    name, preparation = "deceptive secondary dominant", "V"

    five: Prepared[III, Dom7]
    four: Leaf[IV, Maj]


class SubmediantSub(Sub[Minor], cost=6):
    """bVI shares two notes with iv, and stands in for it."""

    example = "Cm: Cm Ab G7 Cm"
    device = False
    name = "submediant"

    chord: Diatonic[Minor, VIb, Maj]


class FlatSix(Sub[Major], cost=12):
    """Modal interchange: a major key borrows bVI from its parallel minor."""

    example = "C Ab Bb C"
    borrowed_from = Minor
    name = "borrowed submediant"

    chord: Leaf[VIb, Maj] | BorrowedFifth[VIb]


class FlatTwo(Sub[M], cost=12):
    """The major chord on bII is a darker iv."""

    example = "Cm: Cm Db G7 Cm"
    borrowed_from = Phrygian
    name = "Neapolitan"

    chord: Leaf[IIb, Maj] | BorrowedFifth[IIb] | Secondary[IIb, Maj]


class SharpFour(Sub[M], cost=12):
    """A diminished or half-diminished #iv is IV over a raised bass. Rising to V, it acts as vii of V."""

    example = "C F#m7b5 F C"
    name = "raised subdominant"

    chord: Leaf[IVs, HalfDim] | Leaf[IVs, Dim]


class PassingToTonic(FromBelow, Sub[M], cost=2, settled=True):
    """A diminished chord takes the bass up by semitones, from ii or IV to the third or fifth of the tonic."""

    example = "C | F | F#dim7 | C/G | A7 | Dm7 G7 | C"
    name = "passing diminished"
    leads_by = (9, 6)  # to I, from either degree

    chord: Leaf[IIIb, Dim] | Leaf[IVs, Dim]
