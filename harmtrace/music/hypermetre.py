"""Finds how strong each chord's onset is, from the beat up to the section.

Time is counted in units, which are bars doubled or halved until a chord lasts about one. A tune therefore has
the same hypermetre at any note values, and after any amount of silence.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise
from math import ceil, floor, inf, log2
from typing import NamedTuple

from harmtrace.music.chord import Chord, NoChord
from harmtrace.music.kinds import CLASSES
from harmtrace.music.song import Song

# The strengths of an onset. Those between UNIT and SECTION are two and four units.
OFF_BEAT, HALF, UNIT, SECTION, DOUBLE_SECTION, EDGE = 0, 1, 2, 5, 6, 7

_SHORTEST_MEAN = 0.62  # in units; the longest is twice that
_NEAR = 0.07  # of a unit: a chord that is pushed by less is on the beat
_MOTIF = 4  # units that must come back
# The cost of a section of so many units. Signs that a section starts are subtracted from it.
_LENGTHS = {8: 0.0, 4: 1.0, 6: 2.2, 10: 2.2, 2: 2.6, 7: 2.7, 9: 2.5, 5: 3.2, 3: 3.2, 1: 3.4}
_LONGEST = max(_LENGTHS)
_PICKUP, _LEFT_OVER, _LATE = 1.5, 0.8, 0.01
# The signs of a section are a change of chord, a repeated passage and the return of the opening.
_CHANGE, _REPEAT, _RETURN = 0.4, 0.7, 3.0


class Hypermetre(NamedTuple):
    """This holds the time in units and the strength of each chord's onset, and then of the song's end."""

    times: list[float]
    strengths: list[int]


def hypermetre(song: Song) -> Hypermetre:
    """Finds the hypermetre of a song, from its marked sections or else from the passages that return."""
    sounds = [_sound(event.chord) for event in song.chords]
    sounding = [at for at, sound in enumerate(sounds) if sound]
    if not sounding:
        return Hypermetre([0.0] * (len(song.chords) + 1), [EDGE] * (len(song.chords) + 1))
    first, stop = sounding[0], sounding[-1] + 1
    bars, marked = _in_bars(song, first, stop)
    changes = len(list(groupby(filter(None, sounds))))
    unit = 2.0 ** floor(log2(max(bars[stop] - bars[first], 1e-3) / changes / _SHORTEST_MEAN) + 1e-9)
    origin = ceil(bars[first] - _NEAR * unit) if unit >= 1 else bars[first] + (-bars[first] % unit)
    times = [(bar - origin) / unit for bar in bars]
    starts = [(bar - origin) / unit for bar in marked] or _sections(times, sounds, times[stop])
    inner = _strengths(times[first + 1 : stop], starts)
    return Hypermetre(times, [EDGE] * (first + 1) + inner + [EDGE] * (len(times) - stop))


@lru_cache(maxsize=4096)
def _sound(chord: Chord | NoChord) -> int:
    """Encodes a chord's root and class as one number, which is 0 for a silence."""
    return 1 + chord.root.pc + 12 * CLASSES.index(chord.chord_class) if isinstance(chord, Chord) else 0


def _in_bars(song: Song, first: int, stop: int) -> tuple[list[float], list[float]]:
    """Gives two lists of times in bars: the onsets followed by the end, and the marked sections' starts."""
    beats = [*song.onsets(), song.beats]
    marked = sorted({section.beat for section in song.sections}) if len(song.sections) > 1 else []
    if song.bars:
        lines = [*song.bars, max(song.beats, song.bars[-1] + song.beats_per_bar)]
        lines[0] = min(lines[1] - song.beats_per_bar, 0)  # a pickup is the end of a bar

        def places(beats: list[float]) -> list[float]:
            bars = [bisect_right(lines, beat, 0, len(lines) - 1) - 1 for beat in beats]
            return [
                at + (beat - lines[at]) / (lines[at + 1] - lines[at])
                for at, beat in zip(bars, beats, strict=True)
            ]

        return places(beats), places(marked)
    on_beat = sum([abs(2 * beat - round(2 * beat)) < 0.1 for beat in beats[first:stop]])
    if 2 * on_beat > stop - first:
        return [beat / song.beats_per_bar for beat in beats], [beat / song.beats_per_bar for beat in marked]
    from statistics import median  # slow to import, and most songs never come here

    # A recording drifts from any grid, so there each length is rounded by itself.
    lengths = [event.beats for event in song.chords]
    half = median(lengths[first:stop]) / 2
    bars = list(accumulate((max(round(length / half), 0.5) / 2 for length in lengths), initial=0.0))
    bars = [bar - bars[first] for bar in bars]
    return bars, [bars[bisect_right(beats, beat + half / 2) - 1] for beat in marked]


def _sections(times: Sequence[float], sounds: Sequence[int], end: float) -> list[float]:
    """Finds where sections start: mostly every eight units, and where an earlier passage comes back."""
    count = max(ceil(end - _NEAR), 1)
    last = len(sounds)
    heard = tuple([sounds[bisect_right(times, step / 2 + _NEAR, 0, last) - 1] for step in range(2 * count)])
    signs = [_CHANGE * (heard[2 * unit] != heard[2 * unit - 1]) for unit in range(count)]
    motifs: dict[tuple[int, ...], list[int]] = {}
    for unit in range(count - _MOTIF + 1):
        motifs.setdefault(heard[2 * unit : 2 * (unit + _MOTIF)], []).append(unit)
    for motif, units in motifs.items():
        # A passage starts where what came before it differs. The opening may follow a pickup.
        if (
            len(units) > 1
            and len(set(motif)) > 1
            and len({heard[max(2 * at - 2, 0) : 2 * at] for at in units}) > 1
        ):
            for unit in units:
                signs[unit] += _RETURN if units[0] in (0, count % _MOTIF) else _REPEAT
    costs, best = [0.0], [0]  # by unit: the cheapest sections up to it, and where the last one starts
    for stop in range(1, count + 1):
        sign, late = (signs[stop] if stop < count else 0), _LATE * stop / count
        cheapest, limit, start = inf, inf, 0
        for length, length_cost, weight in _endings(min(stop, _LONGEST + 1), stop == count):
            # An odd bar more often ends a later section.
            if (cost := costs[stop - length] + (length_cost and length_cost - late) - sign * weight) < limit:
                cheapest, limit, start = cost, cost - 1e-9, stop - length
        costs.append(cheapest)
        best.append(start)
    starts = [best[count]]
    while starts[-1]:
        starts.append(best[starts[-1]])
    return [float(start) for start in reversed(starts)]


@cache
def _endings(stop: int, last: bool) -> list[tuple[int, float, float]]:
    """Lists the sections that can end after `stop` units, as their lengths, costs and signs' weights."""
    found = []
    for length, length_cost in _LENGTHS.items():
        limits = [_PICKUP] * (length == stop) + [_LEFT_OVER] * last
        if length <= stop:
            found.append(
                (length, min([length_cost, *limits]), 1.0 if length == stop else min(length / 8, 1.0))
            )
    return found


def _section_strengths(starts: Sequence[float]) -> list[int]:
    """Gives the strength of each section's start. Sections pair off, but a short one stands alone."""
    levels = [DOUBLE_SECTION]
    for before, start in pairwise(starts):
        levels.append(SECTION if levels[-1] == DOUBLE_SECTION and 5 < start - before < 13 else DOUBLE_SECTION)
    return levels


def _strengths(times: Sequence[float], starts: Sequence[float]) -> list[int]:
    levels, stops, found = _section_strengths(starts), [*starts[1:], inf], []
    for time in times:
        section = bisect_right(stops, time + _NEAR)
        halves = round(2 * (offset := time - starts[section]))
        if abs(offset - halves / 2) > _NEAR:
            found.append(OFF_BEAT)
        elif halves:
            strength, most = (
                (halves & -halves).bit_length(),
                UNIT if stops[section] - time < 1 + _NEAR else SECTION,
            )
            found.append(strength if strength < most else most)  # an odd bar before a section is weak
        else:
            found.append(levels[section])
    return found
