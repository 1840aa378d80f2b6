"""The Chord Sequence Alignment System, as the paper describes it."""

from typing import ClassVar, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from harmtrace.measures.alignment import MAX_SETTING, Alignment
from harmtrace.measures.encoding import Encoded
from harmtrace.measures.measure import Scores
from harmtrace.music import Chord, Key, Song
from harmtrace.music.chord import TriadKind

_TRIADS = get_args(TriadKind)


class Csas(Alignment):
    """Chords match if they have the same degree and triad. The score is the alignment's plain total."""

    name: ClassVar[str] = "csas"
    alphabet_size: ClassVar[int] = 12 * len(_TRIADS)

    match: int = Field(default=2, ge=1, le=MAX_SETTING)
    mismatch: int = Field(default=-2, ge=-MAX_SETTING, le=0)
    gap: int = Field(default=-1, ge=-MAX_SETTING, le=0)

    def symbols(self, song: Song, key: Key) -> list[int | None]:
        """Gives each chord a symbol for its degree and its triad."""
        return [
            (event.chord.root.pc - key.tonic.pc) % 12 + 12 * _TRIADS.index(event.chord.triad)
            if isinstance(event.chord, Chord)
            else None
            for event in song.chords
        ]

    def normalised(self, totals: NDArray[np.int64], queries: Encoded, targets: Encoded) -> Scores:
        """Leaves the totals as they are."""
        return totals.astype(np.float64)
