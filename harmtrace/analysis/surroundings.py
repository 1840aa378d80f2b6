"""What the rest of the song says of a chord: its cadence, its other key, its scale and its melody."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from harmtrace.analysis.form import phrases_of
from harmtrace.generic import Derivation, Node, locate
from harmtrace.model import Dom, Model
from harmtrace.model.chord_scales import scale_hints
from harmtrace.music import Chord, Interval, Key, Song
from harmtrace.music.kinds import THIRDLESS, kind_of
from harmtrace.music.sung import sung_degrees

_HALF = "half"


class Pivot(NamedTuple):
    """A chord where the key changes, as it is read in the other of the two keys."""

    key: Key
    numeral: str


class InSong(NamedTuple):
    """What is known of a chord only from its surroundings."""

    cadence: str | None = None
    pivot: Pivot | None = None
    scale: str | None = None  # such as "D dorian", where its key and its numeral do not decide the scale
    sung: tuple[Interval, ...] = ()


_NOTHING = InSong()


class HeardChord(NamedTuple):
    """What the tree says of a chord that it holds."""

    chord: Chord
    key: Key
    function: str | None

    @property
    def degree(self) -> int:
        """This counts the semitones from the tonic up to the root."""
        return (self.chord.root.pc - self.key.tonic.pc) % 12


class Surroundings:
    """This finds a song's cadences, pivots and expected scales, all at once and only when asked."""

    def __init__(
        self, song: Song, model: Model, tree: Node | Derivation, leaves: Sequence[Sequence[int]]
    ) -> None:
        self._song, self._model, self._tree, self._leaves = song, model, tree, leaves
        self.heard: dict[int, tuple[Chord, Key, str | None]] = {}  # by index; the annotator fills it

    def of(self, index: int) -> InSong:
        """Gives what the surroundings say of the chord at this index."""
        return self._found.get(index, _NOTHING)

    @cached_property
    def _found(self) -> dict[int, InSong]:
        heard = {index: HeardChord(*said) for index, said in self.heard.items()}
        hints = scale_hints([(each.chord, each.key) for each in heard.values()])
        scales = {index: hint for index, hint in zip(heard, hints, strict=True) if hint}
        cadences = self._of_rules(heard) if self._model.phrase_endings else self._of_four_bars(heard)
        pivots = self._pivots(heard)
        sung = {at: degrees for at, degrees in enumerate(sung_degrees(self._song)) if degrees}
        return {
            at: InSong(cadences.get(at), pivots.get(at), scales.get(at), sung.get(at, ()))
            for at in {*cadences, *pivots, *scales, *sung}
        }

    def _of_rules(self, heard: dict[int, HeardChord]) -> dict[int, str]:
        """A rule that ends a phrase closes on its last leaf, once any suspension there has resolved."""
        found: dict[int, str] = {}
        for place in locate(self._tree):
            if place.head is not None and getattr(place.cls, "ends_phrase", False):
                chords = sorted(
                    self._leaves[place.stop - 1], key=lambda at: kind_of(heard[at].chord) is THIRDLESS
                )
                found |= dict.fromkeys(chords[:1], str(getattr(place.cls, "closes_as", None)))
        return found

    def _of_four_bars(self, heard: dict[int, HeardChord]) -> dict[int, str]:
        """A phrase closes on the last tonic that a cadence reaches in its last two bars, or else on V."""
        kinds: dict[int, str] = {}
        for place in locate(self._tree):
            if (kind := getattr(place.cls, "closes_as", None)) and place.head is not None:
                kinds.update(dict.fromkeys(self._leaves[place.head][:1], kind))
        first_of = {index: leaf[0] for leaf in self._leaves for index in leaf}
        found = {}
        for phrase in phrases_of(self._song):
            close = [first_of[index] for index in phrase.close if index in first_of]
            closing = [at for at in close if at in kinds and _closes(kinds[at], heard[at], at == close[-1])]
            for at in [at for at in closing if kinds[at] != _HALF][-1:] or closing:
                found[at] = kinds[at]
        return found

    def _pivots(self, heard: dict[int, HeardChord]) -> dict[int, Pivot]:
        """The pivot is the first chord of the new key, or else the last of the old, if it lies in both."""
        found = {}
        for last, first in pairwise(heard):
            old, new = heard[last].key, heard[first].key
            for at, other in ((first, old), (last, new)) if old != new else ():
                chord = heard[at].chord
                if all(key.holds(chord.root.pc, chord.semitones) for key in (old, new)):
                    found[at] = Pivot(other, self._model.notation.plain(chord, other))
                    break
        return found


def _closes(kind: str, goal: HeardChord, is_last: bool) -> bool:
    """A half cadence stops on V itself. A deceptive one avoids the tonic, and any other must reach it."""
    if kind == _HALF:
        return is_last and goal.degree == 7 and goal.function == Dom.function
    return (goal.degree == 0) != (kind == "deceptive")
