"""Finding the choruses that are written out again."""

import numpy as np
from numpy.typing import NDArray

from harmtrace.measures.encoding import Codes

_SHORTEST_REPEAT, _LONGEST_REPEAT = 24, 512  # in half bars
_ALIKE = 0.95  # the share of a repeat that must be as before
_WHOLE = 0.75  # the share of it that must be there, where the song ends early
# However its differences are spread, a repeat has a run of this many equal half bars.
_RUN = bytes(int(_ALIKE / (1 - _ALIKE + 1 / (_WHOLE * _SHORTEST_REPEAT))))


def unrepeated(chords: Codes) -> tuple[NDArray[np.intp], int]:
    """The places that are kept, and how many of the others differ from what they repeat."""
    kept, differing, heard = np.arange(len(chords)), 0, chords.astype(np.uint8)
    for period in range(min(_LONGEST_REPEAT, int(len(heard) / (1 + _WHOLE))), _SHORTEST_REPEAT - 1, -1):
        while (width := min(period, len(heard) - period)) >= _WHOLE * period:
            changes = heard[period:] ^ heard[:-period]
            if _RUN not in changes.tobytes():  # as for most periods
                break
            running = np.concatenate([[0], np.cumsum(changes == 0)])
            alike = running[width:] - running[:-width]
            if alike[best := int(alike.argmax())] < _ALIKE * width:
                break
            repeat, differing = (
                slice(period + best, period + best + width),
                differing + width - int(alike[best]),
            )
            heard, kept = np.delete(heard, repeat), np.delete(kept, repeat)
    return kept, differing
