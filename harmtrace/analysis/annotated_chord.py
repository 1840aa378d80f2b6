"""What the analysis says of one chord."""

from __future__ import annotations

import re
from typing import Literal

import attrs

from harmtrace.analysis.lazy import Lazy, value_of
from harmtrace.analysis.surroundings import InSong, Pivot
from harmtrace.model import Ton
from harmtrace.model.chord_scales import chord_scale
from harmtrace.model.numerals import Notation, Numeral, as_named, bass_degree
from harmtrace.model.roles import Preparation
from harmtrace.music import Chord, ChordClass, Interval, Key, NoChord, Pitch
from harmtrace.music.chord_scales import ChordScale, guide_tones, holding

DOUBTFUL = 0.6
_PLAIN = re.compile(r"[b#]?[IViv]+[^/6]*")  # and so neither applied nor figured already

Status = Literal["parsed", "deleted", "skipped"]


def _cadence_and_pivot(in_song: InSong | Lazy[InSong]) -> object:
    return value_of(in_song)[:2]


@attrs.frozen(slots=False)  # a frozen class with slots takes twice as long to make
class AnnotatedChord:
    """A chord of the song, with what the analysis says of it.

    `key` is its local key, and `numeral` counts from there. `also` is a second numeral, if it has two roles.
    `function` is that of its phrase, and `own_function` is what it does towards its own goal.
    `target` is the index of the chord that it leads to.
    `status` says whether the tree holds it, deletes it, or skips it as a silence.
    """

    chord: Chord | NoChord
    beats: float
    key: Key
    status: Status
    function: str | None = None
    preparation: Preparation | None = None
    transformation: str | None = None
    target: int | None = None
    numeral: str | None = None
    also: str | None = None  # a second numeral, where it has two roles
    own_function: str | None = None  # towards its own goal; `function` is that of its phrase
    _confidence: float | Lazy[float | None] | None = attrs.field(default=None, eq=value_of)
    pinned: bool = False  # whether a pin holds it
    _in_song: InSong | Lazy[InSong] = attrs.field(default=InSong(), eq=_cadence_and_pivot, repr=False)
    notation: type[Notation] = attrs.field(default=Notation, eq=False, repr=False)  # of its numerals

    @property
    def parsed_numeral(self) -> Numeral | None:
        """This is what its numeral says of its root and its goal."""
        return self.notation.parse(self.numeral or "", self.key)

    @property
    def parsed_numerals(self) -> list[Numeral]:
        """This lists what its numeral and any second numeral say of its root and its goal."""
        parsed = (self.notation.parse(text, self.key) for text in (self.numeral, self.also) if text)
        return list(filter(None, parsed))

    @property
    def cadence(self) -> str | None:
        """This is "authentic", "half", "deceptive" or "plagal" where a phrase closes on this chord."""
        return value_of(self._in_song).cadence

    @property
    def pivot(self) -> Pivot | None:
        """This has the `key` and the `numeral` of its other reading, if it is a pivot between two keys."""
        return value_of(self._in_song).pivot

    @property
    def sung(self) -> tuple[Interval, ...]:
        """These are the degrees of the chord on which the melody stays for a beat or more."""
        return value_of(self._in_song).sung

    @property
    def confidence(self) -> float | None:
        """This is the chance that the chord is in this key."""
        return value_of(self._confidence)

    @property
    def label(self) -> str:
        """This is the chord in Harte syntax, such as "D:min7"."""
        return self.chord.harte

    @property
    def word(self) -> str:
        """This is the user's spelling, or the usual symbol if that would not stand as one word."""
        text = self.chord.text
        return text if text.isprintable() and " " not in text else self.chord.symbol

    @property
    def reading(self) -> tuple[object, ...]:
        """This holds what a musician sees: the key, the numeral, the function and the status."""
        return self.key, self.numeral, self.function, self.status

    @property
    def degree(self) -> int | None:
        """This counts the semitones from the local tonic up to the root. A silence has None."""
        return (self.chord.root.pc - self.key.tonic.pc) % 12 if isinstance(self.chord, Chord) else None

    @property
    def shown_function(self) -> str | None:
        """This is the chord's own function or, where it has none, that of its phrase."""
        return self.own_function or self.function

    @property
    def shown_numeral(self) -> str:
        """This is the numeral with the degree of its bass, such as "I/3", unless its figures show that."""
        bass, numeral = not self.notation.figured and self.bass, self.numeral or ""
        as_written = isinstance(self.chord, Chord) and as_named(self.chord, numeral) == self.chord
        return f"{numeral}/{bass}" if bass and as_written and _PLAIN.fullmatch(numeral) else numeral

    @property
    def doubtful(self) -> bool:
        """This tells whether the chord's key is so unsure that a reader should be told."""
        return self.confidence is not None and self.confidence < DOUBTFUL

    @property
    def at_rest(self) -> bool:
        """This tells whether the chord is the tonic of its key, and acts as that."""
        return self.degree == 0 and self.own_function == Ton.function

    @property
    def bass(self) -> str | None:
        """This is the bass as a degree of the key, or None where the bass is the root."""
        return bass_degree(self.chord, self.degree or 0) if isinstance(self.chord, Chord) else None

    @property
    def inversion(self) -> int | None:
        """This runs from 0 to 3, and is None where the bass is no note of the chord."""
        if not isinstance(chord := self.chord, Chord) or chord.bass_semitones not in chord.semitones:
            return None
        return {1: 0, 3: 1, 5: 2, 7: 3}.get(chord.bass.number)

    @property
    def chord_class(self) -> ChordClass | None:
        """This is the paper's class of the chord: "maj", "min", "dom7" or "dim"."""
        return self.chord.chord_class if isinstance(self.chord, Chord) else None

    @property
    def chord_scale(self) -> ChordScale | None:
        """This scale follows from its key, role, tensions and melody. It has a `name` and `notes`."""
        if not isinstance(self.chord, Chord):
            return None
        numerals = tuple(filter(None, (self.numeral, self.also)))
        found = chord_scale(
            self.chord,
            self.key,
            numerals,
            self.shown_function,
            self.transformation,
            value_of(self._in_song).scale,
        )
        return holding(found, as_named(self.chord, self.numeral or ""), self.sung) if self.sung else found

    @property
    def scale(self) -> str | None:
        """This names the chord-scale, as in "F lydian"."""
        return str(scale) if (scale := self.chord_scale) else None

    @property
    def guide_tones(self) -> tuple[Pitch, ...]:
        """These are its third and its seventh, or the notes that stand in for them."""
        return guide_tones(self.chord) if isinstance(self.chord, Chord) else ()
