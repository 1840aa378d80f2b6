"""A chord class says which chords belong to it, how they are written, and when two neighbours merge."""

from __future__ import annotations

from collections.abc import Collection
from typing import ClassVar, TypeVar

from harmtrace.generic import Index
from harmtrace.music import Chord, Event, Interval, Key, kinds


class Quality(Index):
    """This is the family of chord classes. A subclass of a class refines it, and fits wherever that does.

    A class must have a `sign` for printed grammars, an `example` chord on C, and the method `hears`. It may
    also set these:

    - `numeral` is the template for its numerals, which may hold `{roman}`, `{figures}` and `{bass}`.
    - `apart` keeps it from merging with another class on the same root, so a rule must explain the change.
    - `yields` lets the chord before it keep its class when the two merge.
    - `at_home` says that it is heard only where it belongs to the key.
    - `suggested` says whether `suggest` offers it, and is not inherited.
    """

    sign: ClassVar[str]
    example: ClassVar[str]
    numeral: ClassVar[str] = "{roman}{figures}"
    apart: ClassVar[bool] = False
    yields: ClassVar[bool] = False
    at_home: ClassVar[bool] = False
    suggested: ClassVar[bool] = True

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Tells whether a chord, whose root lies `degree` semitones above the tonic, is of this class."""
        raise NotImplementedError

    @classmethod
    def occurs_in(cls, events: Collection[Event], key: Key) -> bool:
        """Tells whether a song in this key can have chords of this class at all."""
        return True

    @classmethod
    def heard_as(cls, chord: Chord) -> Chord:
        """Gives the chord whose root and figures count. By default that is the written one."""
        return chord

    @classmethod
    def after(cls, degree: int, earlier: int, its: type[Quality]) -> type[Quality]:
        """Gives the class that a chord on `degree` takes after one of class `its` on degree `earlier`."""
        return cls

    @classmethod
    def voiced(cls, degree: Interval, key: Key) -> type[Quality]:
        """Gives the class whose example is played for this class on a degree of a key."""
        return cls

    @classmethod
    def merged(cls, later: type[Quality]) -> type[Quality] | None:
        """Gives the class of this chord and a later one on its root together, or None if they stay apart."""
        if cls is later:
            return cls
        if cls.apart or later.apart or not (issubclass(cls, later) or issubclass(later, cls)):
            return None
        return cls if later.yields else later

    @classmethod
    def notation(cls, *args: str) -> str:
        """Writes the class as its `sign`."""
        return cls.sign


C = TypeVar("C", bound=Quality)


class Maj(Quality):
    """This class has the major chords, with or without a sixth or a major seventh."""

    sign, example = "", "Cmaj7"

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts any chord of the major class."""
        return chord.chord_class == "maj"


class Min(Quality):
    """This class has the minor chords, including the half-diminished ones."""

    sign, example = "m", "Cm7"

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts any chord of the minor class."""
        return chord.chord_class == "min"

    @classmethod
    def voiced(cls, degree: Interval, key: Key) -> type[Quality]:
        """Gives the half-diminished class where the scale has a flat fifth above the root."""
        in_scale = key.holds(key.tonic.pc + degree.semitones, frozenset({3, 6, 10}))
        raised = degree.alter >= 0 and degree.number > 3
        return HalfDim if cls is Min and in_scale and (raised or degree in key.scale) else cls


class Dom7(Quality):
    """This class has the dominant seventh chords, and others that pull as they do."""

    sign, example = "7", "C7"

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts any chord of the dominant class."""
        return chord.chord_class == "dom7"


class Dim(Quality):
    """This class has the diminished chords."""

    sign, example = "0", "Cdim7"

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts any chord of the diminished class."""
        return chord.chord_class == "dim"


class Triad(Maj):
    """A plain major triad can serve as a dominant, which one with a major seventh or a sixth cannot."""

    sign, example, suggested = "triad", "C", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a plain major triad over any bass."""
        return kinds.kind_of(chord) is kinds.MAJOR_TRIAD


class SixFour(Triad):
    """This is a major triad over its fifth."""

    sign, example, apart, suggested = "64", "C/G", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C/G."""
        return Triad.hears(chord, degree) and chord.bass_semitones == 7


class MinorSixFour(Min):
    """This is a minor triad over its fifth."""

    sign, example, apart, suggested = "m64", "Cm/G", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Cm/G."""
        return kinds.kind_of(chord) is kinds.MINOR_TRIAD and chord.bass_semitones == 7


class HalfDim(Min):
    """This is the half-diminished seventh chord."""

    sign, example, apart, suggested = "ø", "Cm7b5", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Cm7b5."""
        return kinds.kind_of(chord) is kinds.HALF_DIMINISHED


class Power(Triad, Min):
    """A chord without a third fits as either major or minor."""

    sign, example, yields, suggested = "5", "C5", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C5 or Csus4."""
        return kinds.kind_of(chord) is kinds.THIRDLESS


class Sus(Power):
    """A suspended triad has a fourth or a second in place of its third."""

    sign, example, apart, suggested = "sus", "Csus4", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Csus4 or Csus2."""
        return Power.hears(chord, degree) and chord.triad == "sus"


class Sus7(Dom7, Min):
    """A suspended seventh chord fits as either a dominant or a minor chord."""

    sign, example, apart, suggested = "7sus", "C7sus4", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C7sus4."""
        return Dom7.hears(chord, degree) and chord.triad == "sus"


class Augmented(Dom7):
    """An augmented triad serves as a dominant."""

    sign, example, suggested = "+", "C+", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts an augmented triad that has no seventh."""
        return (chord.triad, chord.seventh) == ("aug", "none")


class MinorLine(Min):
    """This is a step of a line cliché: a minor chord's root has fallen, or its fifth risen, a semitone."""

    sign, example, apart, suggested = "m.line", "Cm(maj7)", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Cm(maj7), Cm/B or Cm(b6)."""
        return chord.triad == "min" and bool({8, 11} & {*chord.semitones} or chord.bass_semitones == 11)


class MajorLine(Maj):
    """This is a step of a line cliché: a major chord stands over its major seventh."""

    sign, example, apart, suggested = "/7", "C/B", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C/B."""
        return Maj.hears(chord, degree) and chord.bass_semitones == 11


class OverFourth(Triad):
    """This is a major triad over its fourth, as when V stands over a tonic pedal."""

    sign, example, yields, suggested = "/4", "C/F", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C/F."""
        return chord.triad == "maj" and chord.seventh == "none" and chord.bass_semitones == 5


class OverSeventh(Triad):
    """This is a major triad over its minor seventh."""

    sign, example, yields, suggested = "/b7", "C/Bb", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C/Bb."""
        return Triad.hears(chord, degree) and chord.bass_semitones == 10


class MinorOverSeventh(Min):
    """This is a minor chord over its minor seventh."""

    sign, example, yields, suggested = "m/b7", "Cm/Bb", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Cm/Bb."""
        return chord.triad == "min" and chord.bass_semitones == 10


class MinorOverSixth(Min):
    """This is a minor chord over its major sixth, where a walking bass ends."""

    sign, example, apart, suggested = "m/6", "Cm/A", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Cm/A."""
        return chord.triad == "min" and chord.bass_semitones == 9


class BluesSeventh(Dom7):
    """This is I7 or IV7 whose seventh does not pull, in the Dorian mode or in a song that rests on I7."""

    sign, example, at_home, suggested = "7blues", "C7", True, False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a dominant seventh chord on I or IV."""
        return degree in (0, 5) and (chord.triad, chord.seventh) == ("maj", "min7")

    @classmethod
    def after(cls, degree: int, earlier: int, its: type[Quality]) -> type[Quality]:
        """Gives `Dom7` for I7 after a minor v, since it then pulls to IV after all."""
        after_minor = issubclass(its, Min) and not issubclass(its, Dom7 | Maj)
        return Dom7 if (degree, earlier) == (0, 7) and after_minor else cls

    @classmethod
    def occurs_in(cls, events: Collection[Event], key: Key) -> bool:
        """Tells whether the key is Dorian, or I7 is the song's usual tonic and takes much of its time."""
        tonics = [
            (e.beats, c) for e in events if isinstance(c := e.chord, Chord) and c.root.pc == key.tonic.pc
        ]
        sevenths = sum(beats for beats, chord in tonics if cls.hears(chord, 0))
        return (key.is_minor and 9 in key.steps) or sevenths > max(
            0.5 * sum(beats for beats, _ in tonics), 0.15 * sum(e.beats for e in events)
        )


class SlashSus(Sus7):
    """In a chord such as F/G or Dm7/G, the bass is the root of a suspended dominant."""

    sign, example, suggested = "/sus", "Bb/C", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a slash chord that sounds as another chord on its bass."""
        return kinds.sounding(chord) != chord

    @classmethod
    def heard_as(cls, chord: Chord) -> Chord:
        """Gives the suspended dominant on the bass."""
        return kinds.sounding(chord)


PAPER_CLASSES = (Maj, Min, Dom7, Dim)
FINER_CLASSES = (
    Triad, SixFour, MinorSixFour, HalfDim, Power, Sus, Sus7, Augmented, MinorLine, MajorLine, OverFourth,
    OverSeventh, MinorOverSeventh, MinorOverSixth, BluesSeventh, SlashSus,
)  # fmt: skip
