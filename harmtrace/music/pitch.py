"""Defines spelled notes and the intervals between them."""

import re
from functools import cached_property, lru_cache

from attrs import frozen

from harmtrace.errors import HarmTraceError
from harmtrace.music.scanner import plain, quoted

NOTE = r"[A-H](?:b+|#+|♮)?"
DEGREE = r"(?:b+|#+)?(?:1[0-3]|[1-9])"

_LETTERS = "CDEFGAB"
_MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)
_USUAL_NAMES = ("C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")


def _height(steps: int) -> int:
    """Gives the semitones in so many steps up a major scale."""
    octaves, step = divmod(steps, 7)
    return 12 * octaves + _MAJOR_SCALE[step]


def _alteration(text: str) -> int:
    return text.count("#") - text.count("b")


def accidentals(alter: int) -> str:
    """Writes an alteration as sharps, or as flats if it is negative."""
    return "#" * alter + "b" * -alter


@frozen(order=True)
class Interval:
    """An interval is a degree of the major scale, raised or lowered: `b7` is `Interval(7, -1)`."""

    number: int
    alter: int = 0

    @classmethod
    @lru_cache(maxsize=256)
    def parse(cls, text: str) -> "Interval":
        """Reads a degree such as "3", "b7" or "#11"."""
        if not re.fullmatch(DEGREE, text):
            raise HarmTraceError(f"{quoted(text)} is not a degree such as 3, b7 or #11")
        return cls(int(text.lstrip("b#")), _alteration(text))

    @property
    def semitones(self) -> int:
        """Gives the size in semitones, which may pass an octave."""
        return _height(self.number - 1) + self.alter

    @property
    def simple(self) -> "Interval":
        """Gives the same interval within an octave, so that a ninth becomes a second."""
        return Interval((self.number - 1) % 7 + 1, self.alter)

    def __str__(self) -> str:
        return f"{accidentals(self.alter)}{self.number}"


def intervals(degrees: str) -> frozenset[Interval]:
    """Reads a list of intervals such as "1 b3 5"."""
    return frozenset(map(Interval.parse, degrees.split()))


@frozen(cache_hash=True, slots=False)
class Pitch:
    """A pitch is a note name without an octave. `letter` counts from C, and `alter` is sharps less flats."""

    letter: int
    alter: int = 0

    @classmethod
    def parse(cls, text: str) -> "Pitch":
        """Reads "Eb", "F♯" and their like. H is B."""
        name = plain(text).capitalize()
        if not re.fullmatch(NOTE, name):
            raise HarmTraceError(f"{quoted(text)} is not a note such as C, F# or Bb")
        return cls(_LETTERS.index(name[0].replace("H", "B")), _alteration(name))

    @classmethod
    def of(cls, pc: int) -> "Pitch":
        """Gives the usual spelling of a pitch class, which has flats except in F#."""
        return cls.parse(_USUAL_NAMES[pc % 12])

    @cached_property
    def pc(self) -> int:
        """Gives the pitch class, from 0 for C to 11 for B."""
        return (_MAJOR_SCALE[self.letter] + self.alter) % 12

    @property
    def fifths(self) -> int:
        """Gives the place on the line of fifths, which is 1 for G and -2 for Bb."""
        return (2 * self.letter + 1) % 7 - 1 + 7 * self.alter

    @property
    def is_awkward(self) -> bool:
        """Tells whether it is Cb, Fb, E# or B#, or has a double sharp or flat."""
        return not -6 <= self.fifths <= 10

    @property
    def readable(self) -> "Pitch":
        """Gives the same note without a double sharp or flat."""
        return self if abs(self.alter) < 2 else Pitch.of(self.pc)

    def transpose(self, semitones: int) -> "Pitch":
        """Gives the note so many semitones higher, in its usual spelling."""
        return Pitch.of(self.pc + semitones) if semitones % 12 else self

    def up(self, interval: Interval) -> "Pitch":
        """Gives the note that lies `interval` above this one, spelled exactly."""
        steps = self.letter + interval.number - 1
        return Pitch(steps % 7, _height(self.letter) + self.alter + interval.semitones - _height(steps))

    def interval_to(self, other: "Pitch") -> Interval:
        """Gives the interval within an octave that leads up to `other`."""
        number = (other.letter - self.letter) % 7 + 1
        return Interval(number, other.alter - self.up(Interval(number)).alter)

    def __str__(self) -> str:
        return _LETTERS[self.letter] + accidentals(self.alter)
