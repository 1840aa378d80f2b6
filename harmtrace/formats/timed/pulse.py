"""Finds where the beats of a recording fall, as annotated or as the lengths of its chords suggest."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import exp, log
from statistics import median, mode

from attrs import evolve, frozen

from harmtrace.errors import HarmTraceError
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.song import MAX_BEATS

USUAL_BEAT = 0.5  # seconds

# For each metre, the share of chords that last so many beats.
_LENGTHS = {
    4: {1: 0.1, 2: 0.3, 3: 0.02, 4: 0.38, 6: 0.03, 8: 0.12, 12: 0.02, 16: 0.03},
    3: {1: 0.06, 2: 0.04, 3: 0.5, 6: 0.27, 9: 0.05, 12: 0.08},
}
_METRE_COSTS = {4: 0.0, 3: 0.6}
_PERIODS = [USUAL_BEAT * 1.01**step for step in range(-110, 111)]
_SPREAD = 0.03  # of a chord's length, as musicians and annotators are not exact
_STRAY = 0.01  # the likelihood of a length that fits no count of beats
_TEMPO_PULL = 1.2  # towards the usual beat: lengths alone cannot tell a tempo from its double

# For each metre, the cost of a change of chord on each half beat of the bar.
_PLACE_COSTS = {4: (0, 5, 3, 5, 1, 5, 3, 4), 3: (0, 5, 3, 5, 2.5, 5)}


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float], slope: float) -> float:
    """Follows the line through rising points, and `slope` beyond its ends."""
    after = bisect_right(xs, x)
    at = max(after - 1, 0)
    if 0 < after < len(xs):
        slope = (ys[after] - ys[at]) / (xs[after] - xs[at])
    return ys[at] + (x - xs[at]) * slope


@frozen
class Pulse:
    """A pulse maps seconds to beats.

    It has rising `times`, the beat at each, and the beats known to start a bar. `period` is a beat's length.
    """

    times: Sequence[float]
    beats: Sequence[float]
    period: float
    downbeats: Sequence[float]
    beats_per_bar: int
    beat_unit: int = 4

    def beat_at(self, time: float) -> float:
        """Gives the beat, with its fraction, at a time in seconds."""
        return interpolate(time, self.times, self.beats, 1 / self.period)

    def bars(self, start: float, end: float) -> tuple[float, ...]:
        """Gives the bar lines between two beats, counted from `start`. They run on where none are known."""
        first, last, step = self.downbeats[0], self.downbeats[-1], self.beats_per_bar
        check_song_beats(max(end, last) - min(start, first))
        before = [first - step * n for n in range(int((first - start) / step), 0, -1)]
        after = [last + step * n for n in range(1, int((end - last) / step) + 1)]
        lines = (round(beat - start, 6) for beat in (*before, *self.downbeats, *after))
        return (0.0, *(line for line in lines if 0 < line < end - start - TOLERANCE))


def check_song_beats(beats: float) -> None:
    """Refuses a song that lasts too many beats, before its bars are listed."""
    if not beats <= MAX_BEATS:
        raise HarmTraceError(f"a song may last at most {MAX_BEATS:,} beats")


def annotated_pulse(times: Sequence[float], downbeats: Sequence[float]) -> Pulse:
    """Gives the pulse of two or more beats at rising times. Those numbered in `downbeats` start a bar."""
    lengths = [round(b - a) for a, b in pairwise(downbeats)]
    period = median(b - a for a, b in pairwise(times))
    return Pulse(times, range(len(times)), period, downbeats or [0], mode(lengths or [4]))


def estimated_pulse(
    rows: Sequence[float], changes: Sequence[float], stated: tuple[int, int] | None = None
) -> Pulse:
    """Finds the likeliest pulse, given the times that bound a file's rows and those that bound its chords.

    A bar of a `stated` time signature is found as one of three or four beats, and then divided anew.
    """
    if len(rows) >= 2 * len(changes) and _are_beats(rows):
        beats = [bisect_right(rows, time) - 1 for time in changes[:-1]]
        counts = stated[:1] if stated else _LENGTHS
        places = Counter((beat % metre, metre) for metre in counts for beat in beats)
        first, metre = max(places, key=lambda place: places[place] * place[1])
        return evolve(annotated_pulse(rows, [first, first + metre]), beat_unit=stated[1] if stated else 4)
    lengths = [b - a for a, b in pairwise(changes)]
    metres = [3 if stated[0] in (3, 9) else 4] if stated else list(_LENGTHS)
    period, metre = _tempo([b - a for a, b in pairwise(rows)], metres)
    check_song_beats((changes[-1] - changes[0]) / period)
    halves = _place([2 * length / period for length in lengths], _PLACE_COSTS[metre])
    count, unit = stated or (metre, 4)
    return Pulse(
        changes, [half * count / metre / 2 for half in halves], period * metre / count, [0], count, unit
    )


def _are_beats(rows: Sequence[float]) -> bool:
    """Tells whether the rows are evenly spaced beats, as some annotators label every beat."""
    steps = [b - a for a, b in pairwise(rows)]
    usual = median(steps)
    return 0.25 <= usual < 0.9 and sum(abs(step - usual) < 0.1 * usual for step in steps) > 0.8 * len(steps)


def _tempo(lengths: Sequence[float], metres: Sequence[int]) -> tuple[float, int]:
    """Finds the beat's length and the metre under which the rows have the most usual lengths."""
    counts = Counter(round(log(length), 2) for length in lengths)

    def cost(period: float, metre: int) -> float:
        usual = [(log(beats * period), share) for beats, share in _LENGTHS[metre].items()]
        fit = sum(
            count * log(_STRAY + sum(s * exp(-(((length - at) / _SPREAD) ** 2) / 2) for at, s in usual))
            for length, count in counts.items()
        )
        return _METRE_COSTS[metre] + _TEMPO_PULL * log(period / USUAL_BEAT) ** 2 - fit / len(lengths)

    return min(((period, metre) for metre in metres for period in _PERIODS), key=lambda pair: cost(*pair))


def _place(lengths: Sequence[float], place_costs: Sequence[float]) -> list[int]:
    """Puts each change on a half beat that is strong and near its length, which is given in half beats.

    Rounding each length alone would let one slip shift all later bar lines. This is Viterbi's algorithm, with
    the place in the bar as its state.
    """
    bar = len(place_costs)
    costs = dict(enumerate(place_costs))
    choices = []
    for length in lengths:
        slack = 0.3 + 0.02 * length
        counts = range(max(round(length) - 2, 1), round(length) + 3)
        misfits = [(((count - length) / slack) ** 2 / 2, count) for count in counts]
        best = [min((costs[(to - n) % bar] + misfit, n) for misfit, n in misfits) for to in range(bar)]
        costs = {to: cost + place_costs[to] for to, (cost, _) in enumerate(best)}
        choices.append([count for _, count in best])
    place, chosen = min(costs, key=costs.__getitem__), []
    for choice in reversed(choices):
        chosen.append(choice[place])
        place = (place - choice[place]) % bar
    return list(accumulate(reversed(chosen), initial=place))
