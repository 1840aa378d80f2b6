"""Finding the choruses that are written out again."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from harmtrace.measures.encoding import Codes

Places = NDArray[np.intp]

_SHORTEST_REPEAT, _LONGEST_REPEAT = 24, 512  # in half bars
_ALIKE = 0.95  # the share of a repeat that must be as before
_WHOLE = 0.75  # the share of it that must be there, where the song ends early
# However its differences are spread, a repeat has a run of this many equal half bars.
_RUN = bytes(int(_ALIKE / (1 - _ALIKE + 1 / (_WHOLE * _SHORTEST_REPEAT))))
_VAMP = 2  # chords. To move a vamp to another key is the form of a modal tune, and no repeat.


def transposed(symbols: Codes, semitones: int) -> Codes:
    return (symbols - symbols % 12 + (symbols + semitones) % 12).astype(np.int32)


def unrepeated(chords: Codes, tonics: NDArray[np.intp]) -> tuple[Places, int]:
    """The places that are kept, and how many of the others differ from what they repeat.

    A repeat may be higher or lower by the step from any local key to a later one. `tonics` are by place.
    """
    kept, differing, keys = np.arange(len(chords)), 0, dict.fromkeys(tonics.tolist())
    for step in sorted({0, *((later - earlier) % 12 for earlier, later in combinations(keys, 2))}):
        places, more = _unrepeated_at(chords[kept], step)
        kept, differing = kept[places], differing + more
    return kept, differing


def _unrepeated_at(chords: Codes, semitones: int) -> tuple[Places, int]:
    kept, differing = np.arange(len(chords)), 0
    heard, echo = chords.astype(np.uint8), transposed(chords, semitones).astype(np.uint8)
    for period in range(min(_LONGEST_REPEAT, int(len(heard) / (1 + _WHOLE))), _SHORTEST_REPEAT - 1, -1):
        while (width := min(period, len(heard) - period)) >= _WHOLE * period:
            changes = heard[period:] ^ echo[:-period]
            if _RUN not in changes.tobytes():  # as for most periods
                break
            running = np.concatenate([[0], np.cumsum(changes == 0)])
            alike = running[width:] - running[:-width]
            if alike[best := int(alike.argmax())] < _ALIKE * width:
                break
            repeat = slice(period + best, period + best + width)
            if semitones and len(set(heard[repeat].tolist())) <= _VAMP:
                break
            differing += width - int(alike[best])
            heard, echo, kept = np.delete(heard, repeat), np.delete(echo, repeat), np.delete(kept, repeat)
    return kept, differing
