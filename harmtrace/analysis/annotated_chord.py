"""What the analysis says of one chord."""

from __future__ import annotations

import re
from typing import Literal

import attrs

from harmtrace.analysis.lazy import Lazy, value_of
from harmtrace.model import Ton
from harmtrace.model.chord_scales import chord_scale
from harmtrace.model.numerals import bass_degree
from harmtrace.model.roles import Preparation
from harmtrace.music import Chord, ChordClass, Key, NoChord, Pitch
from harmtrace.music.chord_scales import ChordScale, guide_tones
from harmtrace.music.kinds import sounding

DOUBTFUL = 0.6
_PLAIN = re.compile(r"[b#]?[IViv]+[^/6]*")  # and so neither applied nor figured already

Status = Literal["parsed", "deleted", "skipped"]


@attrs.frozen(slots=False)  # a frozen class with slots takes twice as long to make
class AnnotatedChord:
    """A chord of the input with the paper's quintuple. `degree` is in semitones above `key`, the local key.

    `target` is the index of the chord that this one leads to.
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

    @property
    def confidence(self) -> float | None:
        """The chance that it is in this key."""
        return value_of(self._confidence)

    @property
    def label(self) -> str:
        return self.chord.harte

    @property
    def word(self) -> str:
        """The user's spelling, unless it would not stand as one word."""
        text = self.chord.text
        return text if text.isprintable() and " " not in text else self.chord.symbol

    @property
    def reading(self) -> tuple[object, ...]:
        """What a musician sees of the analysis of this chord."""
        return self.key, self.numeral, self.function, self.status

    @property
    def degree(self) -> int | None:
        return (self.chord.root.pc - self.key.tonic.pc) % 12 if isinstance(self.chord, Chord) else None

    @property
    def shown_function(self) -> str | None:
        """Its own, or in an analysis from before that was known, that of its phrase."""
        return self.own_function or self.function

    @property
    def shown_numeral(self) -> str:
        """With its bass."""
        bass, numeral = self.bass, self.numeral or ""
        own = isinstance(self.chord, Chord) and sounding(self.chord) == self.chord
        return f"{numeral}/{bass}" if bass and own and _PLAIN.fullmatch(numeral) else numeral

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL

    @property
    def at_rest(self) -> bool:
        """Whether it is the tonic chord of its key, and acts as that."""
        return self.degree == 0 and self.own_function == Ton.function

    @property
    def bass(self) -> str | None:
        """As a degree of the key, where it is not the root."""
        return bass_degree(self.chord, self.degree or 0) if isinstance(self.chord, Chord) else None

    @property
    def inversion(self) -> int | None:
        """From 0 to 3, or None where the bass is no note of the chord."""
        if not isinstance(chord := self.chord, Chord) or chord.bass_semitones not in chord.semitones:
            return None
        return {1: 0, 3: 1, 5: 2, 7: 3}.get(chord.bass.number)

    @property
    def chord_class(self) -> ChordClass | None:
        return self.chord.chord_class if isinstance(self.chord, Chord) else None

    @property
    def chord_scale(self) -> ChordScale | None:
        """The scale that its key, role and tensions imply, with its `root`, `name` and `notes`."""
        if not isinstance(self.chord, Chord):
            return None
        numerals = tuple(filter(None, (self.numeral, self.also)))
        return chord_scale(self.chord, self.key, numerals, self.shown_function, self.transformation)

    @property
    def scale(self) -> str | None:
        """Such as "F lydian"."""
        return str(scale) if (scale := self.chord_scale) else None

    @property
    def guide_tones(self) -> tuple[Pitch, ...]:
        """Its third and seventh, or what stands in for them."""
        return guide_tones(self.chord) if isinstance(self.chord, Chord) else ()
