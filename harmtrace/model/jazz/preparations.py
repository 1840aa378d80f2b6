"""These rules say what may come before a chord on any degree, or stand in for it."""

from typing import Generic

from harmtrace.model.categories import Harmony, Inverted, Leaf, Prepared, Substituted
from harmtrace.model.paper import TritoneSub, TwoFive
from harmtrace.model.vocabulary import (
    Augmented, C, Dim, Dom7, Fifth, Maj, MajorLine, MajorSeventh, Min, MinorLine, Semitone, Sus, Sus7,
    Triad, X,
)  # fmt: skip

_LINE = dict.fromkeys(("start", "moving", "end"), "{roman}{figures}{bass}")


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


class PassingDiminished(Prepared[X, Min], cost=5):
    """A diminished chord fills the gap between two chords, and slides down a semitone."""

    example = "C | Bbdim7 | Am7 | Am7 | Dm7 G7 | C"
    preparation = "passing"

    passing: Prepared[Semitone[X], Dim]
    goal: Prepared[X, Min]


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


class MajorCliche(Inverted[X, Maj], cost=0):
    """A major chord stays, while one voice moves through it by semitones."""

    example = "C C+ C6 Dm7 G7 C"
    name, head, numerals = "line cliché", "start", _LINE

    start: Leaf[X, Maj]
    moving: Leaf[X, MajorLine] | Leaf[X, Augmented]
    end: Leaf[X, Maj]
