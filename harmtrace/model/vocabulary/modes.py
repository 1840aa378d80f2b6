"""This module has the modes, as types that rules are written for."""

from collections.abc import Mapping
from typing import ClassVar, TypeAlias, TypeVar

from harmtrace.generic import Index, memoised
from harmtrace.music import Key, Pitch
from harmtrace.music.scales import scale

Sound: TypeAlias = tuple[int, frozenset[int]]  # a chord's degree, and its notes in semitones above its root

_STRAY = 0.03  # the share of a song's time that may lie outside its mode
_TELLING = 0.08  # the share in which each of the mode's telltale notes must sound


class Mode(Index):
    """This is the family of modes. A key's mode is named after the class.

    A subclass of another mode has that mode's rules too. A class may set these:

    - `scale` lists its degrees, as in "1 b2 3 4 5 b6 b7". A class named after a church mode needs none.
    - `telltale` lists degrees that show a song to be in this mode and not in its base, when they sound in
      chords other than the tonic. A refinement without any is never guessed.
    - `functions` has, by semitones above the tonic, the function that a chord keeps in a chain of fifths.
    """

    inherits_rules = True

    scale: ClassVar[str] = ""
    telltale: ClassVar[str] = ""
    functions: ClassVar[Mapping[int, str]] = {}

    @classmethod
    @memoised
    def is_minor(cls) -> bool:
        """Tells whether the mode has a minor third."""
        return cls.key().is_minor

    @classmethod
    @memoised
    def key(cls, tonic: Pitch | str = "C") -> Key:
        """Gives the key that has this mode on a tonic."""
        return Key(tonic, cls.__name__, scale(cls.scale) if cls.scale else ())

    @classmethod
    def shows_in(cls, time: Mapping[Sound, float]) -> bool:
        """Tells whether chords that last for these times keep to this scale and hold its telltale notes."""
        key, total = cls.key(), sum(time.values())
        if sum(beats for sound, beats in time.items() if not key.holds(*sound)) > _STRAY * total:
            return False

        def time_of(note: int) -> float:
            return sum(beats for (root, tones), beats in time.items() if root and (note - root) % 12 in tones)

        return min(time_of(note.semitones) for note in scale(cls.telltale)[1:]) > _TELLING * total

    @classmethod
    def notation(cls, *args: str) -> str:
        """Writes the mode as its first three letters."""
        return cls.__name__[:3]


class Major(Mode):
    """This is the major mode."""

    functions = {4: "Ton", 9: "Ton"}


class Minor(Mode):
    """This is the minor mode, with either form of its sixth and seventh."""

    functions = {3: "Ton", 8: "Sub"}


class Dorian(Minor):
    """Dorian is minor with a major sixth."""

    telltale = "6"


class Aeolian(Minor):
    """Aeolian is the natural minor, without a leading note."""

    telltale = "b6 b7"


class Phrygian(Minor):
    """Phrygian is minor with a flat second."""


class Mixolydian(Major):
    """Mixolydian is major with a flat seventh."""

    telltale = "b7"


class Lydian(Major):
    """Lydian is major with a sharp fourth."""


CHURCH_MODES = (Mixolydian, Dorian, Aeolian, Phrygian, Lydian)

M = TypeVar("M", bound=Mode)
N = TypeVar("N", bound=Mode)
