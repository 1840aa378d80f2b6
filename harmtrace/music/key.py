"""Defines a key, which is a tonic and a mode."""

import re
from collections.abc import Mapping
from functools import cached_property

from attrs import field, frozen

from harmtrace.errors import HarmTraceError
from harmtrace.music.pitch import Interval, Pitch
from harmtrace.music.scales import MAJOR, MINOR, SCALES, WORDS, Scale, mode_named, scale
from harmtrace.music.scanner import plain, quoted

_KEY = r"(?P<tonic>[A-Ha-h](?:bb?|##?)?)(?:(?:[-: ]|: )?(?P<mode>-|[^\W\d]\w*)(?:\((?P<scale>[^()]*)\))?)?"
_MINOR_TONICS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B")


def _as_pitch(tonic: Pitch | str) -> Pitch:
    if not isinstance(tonic, Pitch | str):
        raise HarmTraceError(f"a tonic is a note such as 'Eb', not {type(tonic).__name__}")
    return Pitch.parse(tonic) if isinstance(tonic, str) else tonic


def _as_mode(mode: str) -> str:
    return mode_named(str(mode))


@frozen(cache_hash=True, repr=False, slots=False)
class Key:
    """A key is a tonic and a mode.

    `mode` is `maj`, `min`, a church mode such as `dorian`, or any other name if `own_scale` gives its scale.
    """

    tonic: Pitch = field(converter=_as_pitch)
    mode: str = field(default=MAJOR, converter=_as_mode)
    own_scale: Scale = ()

    def __attrs_post_init__(self) -> None:
        if not (self.own_scale or self.mode in SCALES):
            known = ", ".join(WORDS.get(mode, mode) for mode in SCALES)
            raise HarmTraceError(f"there is no mode {quoted(self.mode)}: choose from {known}")
        if self.own_scale == SCALES.get(self.mode):  # so that equal keys compare equal
            object.__setattr__(self, "own_scale", ())

    @classmethod
    def parse(cls, text: str, modes: Mapping[str, Scale] = SCALES) -> "Key":
        """Reads "C", "Cm", "C:min", "F#-", "b flat minor", "D dorian" and their like, and any of `modes`."""
        if not isinstance(text, str):
            raise HarmTraceError(f"a key is text such as 'Eb' or 'D dorian', not {type(text).__name__}")
        parts = re.fullmatch(_KEY, re.sub("(?i)[- ]?sharp", "#", re.sub("(?i)[- ]?flat", "b", plain(text))))
        mode = mode_named(parts["mode"] or MAJOR) if parts else ""
        if not parts or not (parts["scale"] or mode in modes or mode in SCALES):
            raise HarmTraceError(f"cannot read the key {quoted(text)}: write it like C, F#m or D dorian")
        if parts["tonic"].islower() and not parts["mode"]:
            name = parts["tonic"].capitalize()
            raise HarmTraceError(f"the key {quoted(text)} may be major or minor: write {name} or {name}m")
        return cls(parts["tonic"], mode, scale(parts["scale"]) if parts["scale"] else modes.get(mode, ()))

    @classmethod
    def of(cls, pc: int, mode: str, scale: Scale = ()) -> "Key":
        """Gives the key on a pitch class, spelled with the fewest sharps or flats."""
        usual = cls(Pitch.of(pc), mode, scale)
        if usual.mode == MINOR:
            return cls(_MINOR_TONICS[pc % 12], mode, scale)
        return min(usual, cls(_MINOR_TONICS[pc % 12], mode, scale), key=lambda key: abs(key.sharps))

    @property
    def scale(self) -> Scale:
        """Gives the degrees of the key's scale, rising from the tonic."""
        return self.own_scale or SCALES[self.mode]

    @property
    def name(self) -> str:
        """Gives the key in words, such as "Eb major"."""
        return f"{self.tonic} {WORDS.get(self.mode, self.mode)}"

    @cached_property
    def harte(self) -> str:
        """Writes the key like `Eb:maj`.

        A user's mode comes with its scale, so that it reads back anywhere.
        """
        degrees = f"({','.join(map(str, self.own_scale))})" if self.own_scale else ""
        return f"{self.tonic}:{self.mode}{degrees}"

    @property
    def symbol(self) -> str:
        """Writes the key as a chart states it: Eb, F#m or D dorian."""
        if self.own_scale:
            return str(self)
        return {MAJOR: f"{self.tonic}", MINOR: f"{self.tonic}m"}.get(self.mode, self.name)

    @cached_property
    def is_minor(self) -> bool:
        """Tells whether the key's third is minor, as it is in the Dorian mode too."""
        return Interval(3, -1) in self.scale and Interval(3) not in self.scale

    @property
    def plain(self) -> "Key":
        """Gives the major or minor key with the same tonic and third."""
        return self if self.mode in WORDS else Key(self.tonic, MINOR if self.is_minor else MAJOR)

    @cached_property
    def steps(self) -> tuple[int, ...]:
        """Gives the scale in semitones above the tonic."""
        return tuple(degree.semitones % 12 for degree in self.scale)

    @property
    def sharps(self) -> int:
        """Counts the sharps in the key signature. Flats count as negative."""
        return self.tonic.fifths + sum(degree.alter for degree in self.scale)

    def holds(self, root: int, semitones: frozenset[int]) -> bool:
        """Tells whether the scale has all these tones above a root, which is a pitch class."""
        return {(root + tone - self.tonic.pc) % 12 for tone in semitones} <= set(self.steps)

    def transpose(self, semitones: int) -> "Key":
        """Gives the key so many semitones higher, spelled with the fewest sharps or flats."""
        return Key.of(self.tonic.pc + semitones, self.mode, self.own_scale) if semitones % 12 else self

    def __str__(self) -> str:
        return self.harte

    def __repr__(self) -> str:
        return f"<Key {self.name}>"
