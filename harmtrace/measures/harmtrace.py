"""The paper's measure, which aligns chords together with what the analysis says of them."""

from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from harmtrace.keys import stated_key
from harmtrace.measures.alignment import MAX_SETTING, Alignment
from harmtrace.measures.beats import per_beat
from harmtrace.measures.encoding import Codes
from harmtrace.measures.modelled import Modelled, ModelSetting
from harmtrace.model import Model
from harmtrace.music import Key, Song
from harmtrace.music.kinds import CLASSES
from harmtrace.music.pins import FIELD as PINS

if TYPE_CHECKING:
    from harmtrace.analysis import Analysis, AnnotatedChord


class HarmTrace(Alignment, Modelled):
    """Chords match by degree and class. Like preparations add up to 3 points, and a transformation 1."""

    name: ClassVar[str] = "harmtrace"

    model: ModelSetting = "paper"
    match: int = Field(default=2, ge=1, le=MAX_SETTING)
    _digits: tuple[int, ...] = ()  # kept when the model is left behind

    @property
    def digits(self) -> tuple[int, ...]:
        """Counts the values of each part of a symbol: chord, preparation, target and transformation."""
        if self._digits:
            return self._digits
        preparations, transformations = _marks(self.grammar)
        return 12 * len(CLASSES), len(preparations), 12, len(transformations)

    def symbol_count(self) -> int:
        """Gives the number of different symbols under this model."""
        return prod(self.digits)

    def for_scoring(self) -> Self:
        """Gives the measure without its model, but with the layout of that model's symbols."""
        copy = super().for_scoring()
        copy._digits = self.digits
        return copy

    def symbols(self, song: Song, key: Key) -> list[int | None]:
        """Gives each chord the paper's quintuple without the function, which its score does not use."""
        from harmtrace.analysis import analyse  # which a search with the default measure does not wait for

        return self._symbols(analyse(song, self._home(key), self.grammar))

    def encode_analysis(self, analysis: "Analysis") -> Codes:
        """Encodes the song, and parses it again only if the analysis may differ from the measure's."""
        song, model = analysis.song, self.grammar
        # With changes of key, a home key that is only likely gives other trees than one that is given.
        if (
            type(self) is HarmTrace
            and analysis.made_by.model is model
            and not model.modulations
            and PINS not in song.extra
            and analysis.key == self._home(stated_key(song))
        ):
            return per_beat(song, self._symbols(analysis))
        return self.encode(song)

    def _home(self, key: Key) -> Key | None:
        """Gives None if the model has no such mode, so that the analysis chooses among those it has."""
        return next((each for each in (key, key.plain) if self.grammar.knows(each)), None)

    def _symbols(self, analysis: "Analysis") -> list[int | None]:
        preparations, transformations = _marks(self.grammar)

        def symbol(chord: "AnnotatedChord") -> int | None:
            if chord.degree is None:
                return None
            kind, target = (
                (chord.preparation.kind, chord.preparation.target) if chord.preparation else (None, 0)
            )
            code = 12 * CLASSES.index(chord.chord_class) + chord.degree
            code = (code * len(preparations) + preparations.index(kind)) * 12 + target
            return code * len(transformations) + transformations.index(chord.transformation)

        return list(map(symbol, analysis.chords))

    def points(self, a: Codes, b: Codes) -> NDArray[np.int8]:
        """Gives the points for pairing two beats, with the bonuses for what the analysis says of them."""
        (chord_a, kind_a, target_a, change_a), (chord_b, kind_b, target_b, change_b) = map(
            self._split, (a, b)
        )
        prepared = (kind_a > 0) & (kind_b > 0)
        same_target = prepared & (target_a == target_b)
        same_preparation = same_target & (kind_a == kind_b)
        same_change = (change_a > 0) & (change_a == change_b)
        match = prepared.astype(np.int8) + same_target + same_preparation + same_change + np.int8(self.match)
        return np.where(chord_a == chord_b, match, np.int8(self.mismatch))

    def _split(self, symbols: Codes) -> list[NDArray[np.int8]]:
        digits = np.unravel_index(symbols.ravel(), self.digits)
        return [digit.astype(np.int8).reshape(symbols.shape) for digit in digits]


@lru_cache(maxsize=8)
def _marks(model: Model) -> tuple[tuple[str | None, ...], ...]:
    """Lists the model's preparations and its transformations. Having none is number 0."""
    return tuple(
        tuple(dict.fromkeys([None, *(getattr(rule, mark) for rule in model.rules)]))
        for mark in ("preparation", "transformation")
    )
