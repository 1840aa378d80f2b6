"""These rules say what may come before a chord on any degree, or stand in for it."""

from typing import Generic

from harmtrace.model.categories import Harmony, Inverted, Leaf, Prepared, Substituted
from harmtrace.model.paper import Secondary, TritoneSub, TwoFive
from harmtrace.model.vocabulary import (
    Augmented, C, Dim, Dom7, Fifth, Maj, MajorLine, MajorSeventh, Min, MinorLine, Semitone, Sus, Sus7,
    Fourth, MinorOverSixth, MinorSeventh, Quality, Tone, Triad, X,
)  # fmt: skip

DOWN_A_FIFTH, DOWN_A_SEMITONE = 5, 11  # in semitones up
NOT_DOWN_A_FIFTH = tuple(step for step in range(12) if step != DOWN_A_FIFTH)
_LINE = dict.fromkeys(("start", "moving", "end"), "{roman}{figures}{bass}")


class FromBelow:
    """This mixin is for a rule that starts on a rising passing chord."""

    @classmethod
    def may_start(cls, preceding: type[Quality], step: int, quality: type[Quality]) -> bool:
        """It passes only where the chord before it lies a semitone lower."""
        return step == 1


class Repetition(Prepared[X, C], cost=12):
    """A chord comes back, perhaps prepared anew."""

    example = "C | C | Gm7 C7 | Gm7 C7 | F | G7 | C | C"
    device = False

    first: Prepared[X, C]
    again: Prepared[X, C]


class RisingTwoFive(Prepared[X, Dom7], cost=16):
    """A ii-V is abandoned for the one a semitone higher."""

    example = "C | F#m7 B7 | Gm7 C7 | F | F | G7 | G7 | C"
    name, preparation = "rising ii-V", "V"

    below: TwoFive[MajorSeventh[X]]
    goal: TwoFive[X]


class TritoneTwoFive(Prepared[X, Dom7], cost=12):
    """A tritone substitute brings its own related ii."""

    example = "C Abm7 Db7 C"
    name, preparation = "substitute ii-V", "v"

    two: Prepared[Semitone[X], Min]
    goal: TritoneSub[X]


class Suspension(Prepared[X, Dom7], cost=1):
    """A dominant holds the fourth first, and then lets it fall to the third."""

    example = "C G7sus4 G7 C"
    preparation = "sus"

    sus: Leaf[X, Sus7] | Leaf[X, Sus]
    goal: Substituted[X, Dom7]


class PassingDiminished(Prepared[X, Min], cost=1, settled=True):
    """A diminished chord fills the gap between two chords, and slides down a semitone."""

    example = "C | Bbdim7 | Am7 | Am7 | Dm7 G7 | C"
    preparation = "passing"

    passing: Prepared[Semitone[X], Dim]
    goal: Prepared[X, Min]


class LeadingToneChord(Prepared[X, C], cost=6):
    """A diminished chord rises a semitone to its goal, and acts as its dominant."""

    example = "C | F | C#dim7 | Dm7 | G7 | C"
    name, preparation = "diminished dominant", "V"

    leading: Leaf[MajorSeventh[X], Dim]
    goal: Prepared[X, C]


class RisingDiminished(FromBelow, LeadingToneChord[X, C], cost=3, settled=True):
    """A diminished chord fills the gap between two chords, and rises a semitone."""

    example = "C | C#dim7 | Dm7 | G7 | C"
    name = "passing diminished"


class AuxiliaryDiminished(Inverted[X, Maj], cost=8):
    """A diminished chord on the same root delays a major chord, and slides into it."""

    example = "C | Gm7 C7 | Fdim7 Fmaj7 | G7 | C"
    preparation = "neighbour"

    leaning: Leaf[X, Dim]
    goal: Leaf[X, Maj]


class PassingStep(Prepared[X, Min], cost=14):
    """A minor chord passes down the scale, from the chord a semitone above it to the one a tone below."""

    example = "C Bm | Am7 | Dm7 G7 | C"
    name, preparation = "passing chord", "passing"

    # A rule of `Prepared` that named a degree would have to be compiled again for each key.
    passing: Leaf[Tone[X], Min]
    goal: Prepared[X, Min]

    @classmethod
    def may_start(cls, preceding: type[Quality], step: int, quality: type[Quality]) -> bool:
        """It passes only where the chord before it lies a semitone higher."""
        return step == DOWN_A_SEMITONE


class ExtendedDominant(Secondary[X, Dom7], cost=3, settled=True):
    """A dominant falls a fifth to another dominant, as in the bridge of rhythm changes."""

    example = "C | E7 | A7 | D7 | G7 | C"

    goal: Substituted[X, Dom7]


class ChromaticTwoFive(Prepared[X, Dom7], cost=14):
    """A ii slides down a semitone to the substitute for its V, which then leads its own way."""

    example = "C | Bbm7 A7 | Dm7 G7 | C"
    name, preparation = "ii-subV", "v"

    two: Prepared[Semitone[X], Min]
    goal: Leaf[X, Dom7]


class MinorFourFlatSeven(Harmony, Generic[X], cost=0, settled=True):
    """The iv of a chord falls a fifth to its bVII7."""

    example = "C | Cm7 F7 | Gmaj7 | Dm7 G7 | C"
    device, name, preparation = False, "iv-bVII", "v"

    four: Leaf[Fourth[X], Min]
    seven: Leaf[MinorSeventh[X], Dom7]


class SecondaryBackdoor(Prepared[X, Maj], cost=8):
    """A major chord other than the tonic is reached by its own iv and bVII7."""

    example = "C | Cm7 F7 | Gmaj7 | Dm7 G7 | C"
    name, preparation = "backdoor", "backdoor"

    way: MinorFourFlatSeven[X]
    goal: Leaf[X, Maj]


class PassingMinor(Prepared[X, Min], cost=12):
    """A minor seventh chord slides down a semitone into the next one."""

    example = "C Em7 Ebm7 Dm7 G7 C"
    name, preparation = "chromatic passing chord", "passing"

    passing: Prepared[Semitone[X], Min]
    goal: Prepared[X, Min]


class BorrowedFifth(Harmony, Generic[X], cost=7):
    """A chord from outside the key is set up by its own V7."""

    example = "C | Eb7 | Abmaj7 | G7 | C"
    name, preparation = "secondary dominant", "V"

    five: Substituted[Fifth[X], Dom7]
    goal: Leaf[X, Maj]


class TriadDominant(Substituted[X, Dom7], cost=10):
    """A plain major triad serves as a dominant, without the seventh."""

    example = "C E Am Dm G C"
    device = False
    name = "triad as dominant"

    by: Leaf[X, Triad]


class MinorCliche(Inverted[X, Min], cost=0):
    """A minor chord stays, while one voice moves through it by semitones."""

    example = "Cm: Cm Cm/B Cm/Bb G7 Cm"
    name, head, numerals = "line cliché", "start", _LINE

    start: Leaf[X, Min] | None  # in a loop it merges with the end before it
    moving: Leaf[X, MinorLine]
    end: Leaf[X, Min]


class MinorDescent(Inverted[X, Min], cost=0):
    """A minor chord stays, while its bass walks down to the sixth."""

    example = "Cm: Cm Cm/Bb Cm/A Ab G7 Cm"
    name, head = "line cliché", "start"
    numerals = {field: _LINE[field] for field in ("start", "end")}

    start: Inverted[X, Min]
    end: Leaf[X, MinorOverSixth]


class MajorCliche(Inverted[X, Maj], cost=0):
    """A major chord stays, while one voice moves through it by semitones."""

    example = "C C+ C6 Dm7 G7 C"
    name, head, numerals = "line cliché", "start", _LINE

    start: Leaf[X, Maj]
    moving: Leaf[X, MajorLine] | Leaf[X, Augmented]
    end: Leaf[X, Maj]
