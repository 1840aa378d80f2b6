"""Describes how hard a tune is to resemble by chance, from that tune alone."""

import numpy as np
from numpy.typing import NDArray

from harmtrace.measures.cover.outline import CHORDS, TUNE
from harmtrace.measures.encoding import Codes

_LAGS = (1, 2, 4, 8, 16, 32)  # in half bars
_LOG_LENGTHS = np.arange(3, 7, 0.5)
_EIGHT_BARS = 16
# For the steps between chords there are three kinds: major, dominant or sus, and the rest.
_PLAINER = np.arange(CHORDS) % 12 + 12 * np.array([0, 1, 2, 1, 1, 2]).repeat(12)
_PLAIN = 36
OVERALL = 9 + len(_LAGS) + len(_LOG_LENGTHS)  # the first features, which name no chord
FEATURES = OVERALL + CHORDS + _PLAIN**2
MOST = 0.7  # either way: a rarity is the log of a factor on the share


def rarity_features(symbols: Codes) -> NDArray[np.float64]:
    """Gives an outline's variety, repetition and length, and its share of each chord and each step."""
    chords, length = symbols % CHORDS, max(len(symbols), 1)
    plain = _PLAINER[chords]
    shares = np.bincount(chords, minlength=CHORDS) / length
    steps = np.bincount(plain[:-1] * _PLAIN + plain[1:], minlength=_PLAIN**2)
    used, moves = shares[shares > 0], np.count_nonzero(steps)
    variety = -used @ np.log(used), shares.max(), np.log1p(len(used)), np.log1p(moves), moves / length
    repetition = (np.count_nonzero(chords[lag:] == chords[:-lag]) / max(length - lag, 1) for lag in _LAGS)
    log_length = min(max(np.log(length), _LOG_LENGTHS[0]), _LOG_LENGTHS[-1])
    forms = length == TUNE, length % _EIGHT_BARS == 0
    return np.concatenate(
        [
            [1, *variety, *repetition, *forms, log_length],
            np.maximum(1 - 2 * np.abs(log_length - _LOG_LENGTHS), 0),
            np.sqrt(shares),
            np.sqrt(steps / length),
        ]
    )
