"""Defines a chord, and the silence or unknown chord that can stand in its place."""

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
    """A chord is a root, the intervals above it, and the interval up to its bass.

    The bass never changes the quality. `text` is the label as the user wrote it, and takes no part in
    equality.
    """

    root: Pitch
    intervals: frozenset[Interval]
    bass: Interval = UNISON
    text: str = field(default=Factory(lambda self: self.symbol, takes_self=True), eq=False)

    @cached_property
    def harte(self) -> str:
        """Gives the label in Harte syntax, such as `G:min7/b7`."""
        label = f"{self.root}:{write_harte(self.intervals)}"
        return label if self.bass == UNISON else f"{label}/{self.bass}"

    @cached_property
    def symbol(self) -> str:
        """Gives a lead-sheet symbol, such as `Gm7/F`, that reads back as this chord."""
        label = f"{self.root}{write_symbol(self.intervals)}"
        return label if self.bass == UNISON else f"{label}/{self.root.up(self.bass)}"

    @cached_property
    def semitones(self) -> frozenset[int]:
        """Gives the tones as 0 to 11 semitones above the root, without a bass from outside the chord."""
        return frozenset(interval.semitones % 12 for interval in self.intervals)

    @cached_property
    def bass_semitones(self) -> int:
        """Gives the bass as 0 to 11 semitones above the root."""
        return self.bass.semitones % 12

    @cached_property
    def triad(self) -> TriadKind:
        """Gives the kind of triad that the third and the fifth make."""
        if self._has(3):
            return "aug" if self._has(5, +1) else "maj"
        if self._has(3, -1):
            return "dim" if self._has(5, -1) else "min"
        if self._has(4) or self._has(2):
            return "sus"
        return "power" if self._has(5) else "none"

    @cached_property
    def seventh(self) -> Seventh:
        """Gives the kind of seventh, or "none"."""
        if self._has(7, -2):
            return "dim7"
        if self._has(7, -1):
            return "min7"
        return "maj7" if self._has(7) else "none"

    @cached_property
    def chord_class(self) -> ChordClass:
        """Gives the chord's class among the paper's four. A chord with no third or seventh is major."""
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
        """Gives the chord so many semitones higher, with the usual spelling of its new root."""
        return self.on(self.root.transpose(semitones))

    def on(self, root: Pitch) -> "Chord":
        """Gives the same kind of chord on another root."""
        return self if root == self.root else Chord(root, self.intervals, self.bass)

    def _has(self, number: int, alter: int = 0) -> bool:
        return Interval(number, alter) in self.intervals

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Chord {self.harte}>"


@frozen
class NoChord:
    """This is silence (N) or an unknown chord (X). Both keep their time and have no function."""

    harte: Literal["N", "X"] = "N"
    text: str = field(default=Factory(lambda self: self.symbol, takes_self=True), eq=False)

    @property
    def symbol(self) -> str:
        """Gives the lead-sheet symbol, which is `N.C.` or `X`."""
        return "N.C." if self.harte == "N" else "X"

    def transpose(self, semitones: int) -> "NoChord":
        """Gives the same value, as it has no pitch to move."""
        return self

    def __str__(self) -> str:
        return self.text
