"""Finds the choruses that are written out again."""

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
    """Moves the degree of each symbol up, and keeps the rest."""
    return (symbols - symbols % 12 + (symbols + semitones) % 12).astype(np.int32)


def unrepeated(chords: Codes, tonics: NDArray[np.intp]) -> tuple[Places, int]:
    """Gives the places that repeat nothing, and counts the others that differ from what they repeat.

    A repeat may be higher or lower by the step from any local key to a later one. `tonics` are by place.
    """
    kept, differing, keys = np.arange(len(chords)), 0, dict.fromkeys(tonics.tolist())
    for step in sorted({0, *((later - earlier) % 12 for earlier, later in combinations(keys, 2))}):
        places, more = _unrepeated_at(chords[kept], step)
        kept, differing = kept[places], differing + more
    return kept, differing


def _unrepeated_at(chords: Codes, semitones: int) -> tuple[Places, int]:
    kept, differing, longest = np.arange(len(chords)), 0, _LONGEST_REPEAT
    while found := _repeat(chords[kept], semitones, longest):
        longest, repeat, unlike = found
        kept, differing = np.delete(kept, repeat), differing + unlike
    return kept, differing


def _repeat(chords: Codes, semitones: int, longest: int) -> tuple[int, slice, int] | None:
    """Finds the longest repeat, and gives its period, its places, and how many of those differ."""
    count = len(chords)
    heard = chords.astype(np.uint8).tobytes()
    echo = transposed(chords, semitones).astype(np.uint8).tobytes() if semitones else heard
    # As numbers they are shifted and compared far sooner than as such short arrays.
    later, earlier = int.from_bytes(heard, "little"), int.from_bytes(echo, "little")
    for period in range(min(longest, int(count / (1 + _WHOLE))), _SHORTEST_REPEAT - 1, -1):
        width = min(period, count - period)
        changes = (later >> 8 * period ^ earlier).to_bytes(count, "little")[: count - period]
        if changes.count(0) < _ALIKE * width or _RUN not in changes:  # as for most periods
            continue
        running = np.concatenate([[0], np.cumsum(np.frombuffer(changes, np.uint8) == 0)])
        alike = running[width:] - running[:-width]
        best = int(alike.argmax())
        repeat = slice(period + best, period + best + width)
        if alike[best] >= _ALIKE * width and (not semitones or len(set(heard[repeat])) > _VAMP):
            return period, repeat, width - int(alike[best])
    return None
