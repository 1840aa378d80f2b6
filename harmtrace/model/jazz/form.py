"""These rules join stretches of tonic, dominant and other keys into one tree for the whole tune."""

from __future__ import annotations

from typing import Annotated, Generic

from harmtrace.generic import From
from harmtrace.model.categories import (
    SPAN, WIDE, Area, Dom, Harmony, InMode, Leaf, Piece, Prepared, Section, Sub, Ton,
)  # fmt: skip
from harmtrace.model.jazz.cadences import (
    Five,
    HalfCadence,
    Interruption,
    Onward,
    PerfectCadence,
    Prolongation,
)
from harmtrace.model.jazz.preparations import DOWN_A_FIFTH, DOWN_A_SEMITONE, NOT_DOWN_A_FIFTH, BorrowedFifth
from harmtrace.model.paper import TwoFive
from harmtrace.model.vocabulary import (
    II, III, VI, VII, C, Dim, Dom7, I, M, Maj, Major, Min, N, Quality, Sus7, Triad, VIb, X,
)  # fmt: skip


class Ending(InMode, Harmony, Generic[M], span=WIDE):
    """An ending is the last section of a tune that does not stop on its tonic."""


class Tail(InMode, Harmony, Generic[M], span=7):
    """A tail is what follows the last tonic."""


class Tune(Piece[M], cost=0):
    """A tune is heard in its home key, section by section."""

    example = "C G7 C"
    device = False

    sections: tuple[Ton[M] | Dom[M] | Sub[M] | Section[M], ...] | None
    last: Ton[M] | Ending[M]


class RepeatEnding(Ending[M], cost=0):
    """The tune closes, and leads back to its top."""

    example = "C | Dm7 G7 | C | Dm7 G7"
    device = False
    name, head = "close and repeat", "close"

    close: Ton[M] | ForeignEnding[M]
    tail: Tail[M]


class Turnaround(Tail[M], cost=1, span=5):
    """The last chords of a section lead round to the next one, or back to the top."""

    example = "Dm7 | G7 | C | Em7b5 A7"
    opens_on = ((I, Maj), (I, Min), (I, Dom7), (III, Min))

    back: Dom[M] | Section[M] | Sub[M]


class WayBack(Tail[M], cost=2):
    """After its last tonic the tune wanders, and ends on the way to its top."""

    example = "Cm: Cm | Fm | G7 | Cm | Fm7 Bb7 | Ebmaj7 Ab7 | Dm7b5 G7"
    device = False

    back: Dom[M] | Section[M] | Sub[M]


class ForeignEnding(Ending[M], cost=18):
    """The tune leaves home, and does not close there again."""

    example = "C | F | G | C | C | F | G | C | Db | Gb | Ab | Db | Bbm | Gb | Ab | Db | Gb | Ab | Db"
    device = False
    name, head = "ending away from home", "home"

    home: Ton[M]
    away: Section[M]


class OpenEnding(Ending[M], cost=20):
    """The passage stops before it reaches a tonic."""

    example = "Dm7 G7"
    device = False

    last: Dom[M] | Sub[M] | Section[M]


# Keys


class Modulation(Section[M], Generic[M, X, N], cost=17, depth=1):
    """The music moves to another key."""

    example = "C | C | F#m7 | B7 | Emaj7 | Emaj7 | Dm7 G7 | C"

    tonic: X
    mode: N
    area: Annotated[Area[N], From(X)]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """No key changes inside a ii-V, or between a dominant seventh and the chord that it resolves to."""
        is_two = issubclass(quality, Min) and not issubclass(quality, Maj | Dom7)
        leads = is_two if issubclass(following, Dom7) else issubclass(quality, Dom7)
        return not (leads and step == DOWN_A_FIFTH)

    @classmethod
    def may_start(cls, preceding: type[Quality], step: int, quality: type[Quality]) -> bool:
        """A key may start wherever one may end."""
        return cls.may_end(preceding, step, quality)


class KeyArea(Area[M], cost=0, settled=True):
    """The chords settle on a new tonic, and are counted from there."""

    example = "C | C | F#m7 | B7 | Emaj7 | Emaj7 | Dm7 G7 | C"
    device = False

    body: PerfectCadence[M] | Prolongation[M] | Interruption[M] | HalfCadence[M] | Onward[M]


class BareArea(Area[M], cost=24):
    """A key is held by its tonic alone, with no cadence."""

    example = "Cm: " + " | ".join(["Cm7"] * 16 + ["Dbm7"] * 8 + ["Cm7"] * 8)
    device = False
    name = "key area"
    aimless = True

    body: Ton[M]


class OpenArea(Area[M], cost=36):
    """The chords point to a key, and do not come to rest in it."""

    example = "Dm7 G7 | Dm7 G7 | Ebm7 Ab7 | Ebm7 Ab7"
    device = False
    name = "key area"
    aimless = True

    body: Dom[M] | Sub[M] | Section[M]


class ColtraneChanges(Dom[Major], cost=8, span=7):
    """The way to V falls through two keys a major third apart, each reached by its own V7."""

    example = "Dm7 Eb7 | Abmaj7 B7 | Emaj7 G7 | Cmaj7"
    name = "Coltrane changes"

    flat_six: Modulation[Major, VIb, Major] | BorrowedFifth[VIb]
    three: Modulation[Major, III, Major] | BorrowedFifth[III]
    five: Five[Major]


class Departure(Section[M], cost=4):
    """The music goes on to another key, or to chords with no function in this one."""

    example = "C | C | G7 | F#maj7 | C | C"
    device = False

    before: Ton[M] | Dom[M] | Sub[M]
    away: Section[M]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """A diminished chord that slides down to a minor one belongs with that chord."""
        return step != DOWN_A_SEMITONE or not (issubclass(quality, Dim) and issubclass(following, Min))


class Return(Ton[M], cost=11):
    """The tonic comes back after chords from outside the key."""

    example = "C | F#m7 B7 | C"
    device = False

    away: Section[M]
    tonic: Ton[M]


class Retransition(Dom[M], cost=3):
    """The way back leads through the dominant."""

    example = "C | C | F#m7 | B7 | Emaj7 | Emaj7 | Dm7 G7 | C"
    device = False

    away: Section[M]
    dom: Dom[M]


class Reentry(Sub[M], cost=9):
    """The way back leads through a subdominant."""

    example = "C | Gbmaj7 | F | G7 | C"
    device = False
    name = "re-entry"

    away: Section[M]
    sub: Sub[M]


class Sequence(Section[M], cost=6):
    """One key, cell or ii-V follows another, each standing by itself."""

    example = "C | Bm7 E7 | C#m7 F#7 | Ebm7 Ab7 | C"
    device = False

    first: Section[M]
    then: Section[M]


# Chords that lead nowhere


class Unresolved(Section[M], cost=12):
    """A dominant promises a chord of the key, and something else follows."""

    example = "C D7 C"
    name = "unresolved dominant"
    aimless = True
    function, preparation, unresolved = "Dom", "V", True
    leads_by = NOT_DOWN_A_FIFTH

    five: (
        TwoFive[I]  # alone, I7 is a tonic with a touch of the blues
        | Prepared[II, Dom7]
        | Prepared[III, Dom7]
        | Prepared[VI, Dom7]
        | Prepared[VII, Dom7]
    )


class RemoteUnresolved(Section[M], Generic[M, X], cost=22):
    """A dominant promises a chord from outside the key, and something else follows."""

    example = "C | Bbm7 Eb7 | C"
    name = "unresolved dominant"
    aimless = True
    function, preparation, unresolved = "Dom", "V", True
    leads_by = NOT_DOWN_A_FIFTH

    five: Prepared[X, Dom7]


class NonFunctional(Section[M], Generic[M, X, C], cost=34):
    """The chord is there for its sound, and has no function in the key."""

    example = "C F#maj7 C"
    name = "non-functional chord"
    aimless = True

    chord: Prepared[X, C]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """A seventh chord or a major triad that falls a fifth has a function."""
        return step != DOWN_A_FIFTH or not issubclass(quality, Dom7 | Triad)


class Parallel(Harmony, Generic[C], span=SPAN):
    """These are chords of one class, whatever their roots."""


class ParallelChord(Parallel[C], Generic[X, C], cost=47):
    """A chord takes its place in a row of chords of its class."""

    example = "Cmaj7 | Emaj7 | F#maj7 | Amaj7 | Bmaj7 | Dm7 G7 | Cmaj7"
    device, aimless = False, True

    chord: Leaf[X, C]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """Plain triads are all of one class anyway, and sus chords have a rule of their own."""
        return not issubclass(quality, Triad | Sus7)


class ParallelRow(Harmony, Generic[C], cost=0, span=SPAN):
    """Three or more chords have the same class."""

    example = "Cmaj7 | Emaj7 | F#maj7 | Amaj7 | Bmaj7 | Dm7 G7 | Cmaj7"
    device, aimless = False, True

    first: Parallel[C]
    second: Parallel[C]
    rest: tuple[Parallel[C], ...]


class ConstantStructure(Section[M], cost=6, span=SPAN):
    """Three or more chords of one kind move in parallel, with no regard to the key."""

    example = "Cmaj7 | Emaj7 | F#maj7 | Amaj7 | Bmaj7 | Dm7 G7 | Cmaj7"
    aimless = True

    chords: ParallelRow[Maj] | ParallelRow[Min]


class FloatingSus(Section[M], Generic[M, X], cost=12):
    """A sus chord that does not resolve is there for its colour, and is no dominant."""

    example = "C Eb7sus4 C"
    name = "non-functional sus chord"
    aimless = True

    chord: Leaf[X, Sus7]
