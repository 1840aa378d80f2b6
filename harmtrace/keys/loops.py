"""What a change of key costs in a song that goes round a few triads, in hundredths of a nat.

Such a song gives the same evidence over and over, so charges that are fitted by likelihood come out too low.
These are not fitted: they were chosen on the songs with experts' local tonics.
"""

from harmtrace.music.hypermetre import EDGE, SECTION

PULL = 15  # at each chord, towards a home key that is certain

_PARALLEL, _LIFT, _OTHER, _CLOSE = 500, 300, 550, 850  # a close key shares nearly all its chords
_BY_INTERVAL = (_PARALLEL, _LIFT, _LIFT, *(_CLOSE, _OTHER) * 4, _OTHER)
_WITHIN_A_SECTION = 320
_CHARGES = (_BY_INTERVAL * 4, [_WITHIN_A_SECTION * (strength < SECTION) for strength in range(EDGE + 1)])

_POP, _JAZZ = 0.5, 0.9  # shares of sixths and sevenths
_SHORT, _LONG = 12, 32  # chords


def share(jazziness: float, chords: int) -> float:
    """How far these charges take the place of the fitted ones."""
    return _ramp(jazziness, _JAZZ, _POP) * _ramp(chords, _SHORT, _LONG)


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0), 1)


def mixed(fitted: tuple[list[int], list[int]], share: float) -> tuple[list[int], list[int]]:
    """The scores of the moves, and of the strengths on which they fall."""
    if not share:
        return fitted
    moves, strengths = (
        [round((1 - share) * score - share * charge) for score, charge in zip(*both, strict=True)]
        for both in zip(fitted, _CHARGES, strict=True)
    )
    return moves, strengths
