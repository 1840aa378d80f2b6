"""Chords, and the two ways of having none."""

from functools import cached_property
from typing import Literal

from attrs import Factory, field, frozen

from harmtrace.music.harte import write_harte
from harmtrace.music.pitch import Interval, Pitch
from harmtrace.music.symbols import write_symbol

TriadKind = Literal["maj", "min", "dim", "aug", "sus", "power", "none"]
Seventh = Literal["none", "maj7", "min7", "dim7"]
ChordClass = Literal["maj", "min", "dom7", "dim"]

UNISON = Interval(1)


# With slots, cached properties would make every attribute slow to read.
@frozen(cache_hash=True, repr=False, slots=False)
class Chord:
    """A root, the intervals above it, and the interval up to the bass, which never changes the quality.

    `text` is the label as the user wrote it, and takes no part in equality.
    """

    root: Pitch
    intervals: frozenset[Interval]
    bass: Interval = UNISON
    text: str = field(default=Factory(lambda self: self.symbol, takes_self=True), eq=False)

    @cached_property
    def harte(self) -> str:
        label = f"{self.root}:{write_harte(self.intervals)}"
        return label if self.bass == UNISON else f"{label}/{self.bass}"

    @cached_property
    def symbol(self) -> str:
        """A lead-sheet spelling that reads back as this chord."""
        label = f"{self.root}{write_symbol(self.intervals)}"
        return label if self.bass == UNISON else f"{label}/{self.root.up(self.bass)}"

    @cached_property
    def semitones(self) -> frozenset[int]:
        """The tones as 0 to 11 semitones above the root. A bass from outside the chord is not one of them."""
        return frozenset(interval.semitones % 12 for interval in self.intervals)

    @cached_property
    def bass_semitones(self) -> int:
        return self.bass.semitones % 12

    @cached_property
    def triad(self) -> TriadKind:
        if self._has(3):
            return "aug" if self._has(5, +1) else "maj"
        if self._has(3, -1):
            return "dim" if self._has(5, -1) else "min"
        if self._has(4) or self._has(2):
            return "sus"
        return "power" if self._has(5) else "none"

    @cached_property
    def seventh(self) -> Seventh:
        if self._has(7, -2):
            return "dim7"
        if self._has(7, -1):
            return "min7"
        return "maj7" if self._has(7) else "none"

    @cached_property
    def chord_class(self) -> ChordClass:
        """The paper's four classes. Third and seventh decide, and a chord with neither is major."""
        match self.triad, self.seventh:
            case ("min", _) | ("dim", "min7"):
                return "min"
            case ("dim", _):
                return "dim"
            case (_, "min7") | ("aug", "none"):
                return "dom7"
            case _:
                return "maj"

    def transpose(self, semitones: int) -> "Chord":
        return self.on(self.root.transpose(semitones))

    def on(self, root: Pitch) -> "Chord":
        """The same kind of chord on another root."""
        return self if root == self.root else Chord(root, self.intervals, self.bass)

    def _has(self, number: int, alter: int = 0) -> bool:
        return Interval(number, alter) in self.intervals

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Chord {self.harte}>"


@frozen
class NoChord:
    """Silence (N) or an unknown chord (X). Both keep their time and have no function."""

    harte: Literal["N", "X"] = "N"
    text: str = field(default=Factory(lambda self: self.symbol, takes_self=True), eq=False)

    @property
    def symbol(self) -> str:
        return "N.C." if self.harte == "N" else "X"

    def transpose(self, semitones: int) -> "NoChord":
        return self

    def __str__(self) -> str:
        return self.text
