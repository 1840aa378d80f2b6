"""Which songs of a corpus are versions of one tune, and which are mere copies.

Near-duplicates are charts that play the same chords at the same times, in whatever key.
"""

from collections.abc import Iterable
from hashlib import sha256
from itertools import groupby
from math import fsum

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from harmtrace.music import Chord, Song
from harmtrace.music.kinds import CLASSES
from harmtrace.music.titles import tunes_of

ALIKE = 0.95  # the share of their beats on which two near-duplicates agree
_CHORDS, _ROUNDING = 12 * len(CLASSES), 1e-4
_IN_EVERY_KEY = np.array(
    [[*(c - c % 12 + (c + up) % 12 for c in range(_CHORDS)), _CHORDS] for up in range(12)]
)

Beats = NDArray[np.int16]  # for each, 12 * class + root, or -1 where no chord is known


@frozen
class Query:
    """A song as an evaluation knows it."""

    position: int  # in the corpus, from 0
    id: str | None
    title: str | None
    work: str  # empty if nothing names it


def distinct_songs(songs: Iterable[Song]) -> list[Query]:
    """Gives the songs with their works, less any that has the work and the chords of an earlier one."""
    rows = [(Query(at, song.id, song.title, song.work or ""), _chords(song)) for at, song in enumerate(songs)]
    tunes = tunes_of(["" if version.work else version.title or "" for version, _ in rows])
    first: dict[tuple[str, bytes], Query] = {}
    for (version, chords), tune in zip(rows, tunes, strict=True):
        work = version.work or tune
        first.setdefault((work, chords), evolve(version, work=work))
    return list(first.values())


def _chords(song: Song) -> bytes:
    """Gives a digest that is the same in any format, though one repeats a chord that another holds."""
    runs = groupby(song.chords, lambda event: event.chord.harte)
    held = [(label, round(fsum(event.beats for event in run), 2)) for label, run in runs]
    return sha256(repr(held).encode()).digest()


def copy_groups(songs: Iterable[Song], alike: float = ALIKE) -> list[list[int]]:
    """Gives groups of positions. A song joins the first group whose first song it nearly duplicates."""
    charts = list(map(_beats, songs))
    groups: list[list[int]] = []
    firsts = np.zeros((len(charts), _CHORDS + 1), np.float32)  # the profile of each group's first song
    for at, beats in enumerate(charts):
        profile = _profile(beats)
        # Two charts agree on no more of their time than this, which rules out nearly all groups at once.
        most = (profile[_IN_EVERY_KEY] @ firsts[: len(groups)].T).max(axis=0)
        near = (groups[group] for group in np.flatnonzero(most >= alike - _ROUNDING))
        if joined := next((g for g in near if _agreement(charts[g[0]], beats, alike) >= alike), None):
            joined.append(at)
        else:
            firsts[len(groups)] = profile
            groups.append([at])
    return groups


def _profile(beats: Beats) -> NDArray[np.float32]:
    """Gives the square root of each chord's share of the time. The last is that of no chord."""
    counts = np.bincount(beats % (_CHORDS + 1), minlength=_CHORDS + 1)
    return np.asarray(np.sqrt(counts / max(len(beats), 1)), np.float32)


def _beats(song: Song) -> Beats:
    """Gives what sounds on each beat, from the first chord to the last."""
    chords = (event.chord for event in song.chords)
    codes = [12 * CLASSES.index(c.chord_class) + c.root.pc if isinstance(c, Chord) else -1 for c in chords]
    times = np.arange(0.25, song.beats)  # a little after each beat, as a chord may come early or late
    beats = np.array(codes, np.int16)[np.searchsorted(song.onsets(), times, "right") - 1]
    sounding = np.flatnonzero(beats >= 0)
    return beats[sounding[0] : sounding[-1] + 1] if len(sounding) else beats[:0]


def _agreement(a: Beats, b: Beats, least: float) -> float:
    """Gives the share of equal beats at the best transposition. The longer song may repeat the shorter."""
    short, long = sorted((a, b), key=len)
    if not len(short):
        return 0
    whole = len(short) * round(len(long) / len(short))
    shared, total = sorted((whole, len(long)))
    if shared < least * total:
        return 0
    short, long = np.resize(short, shared), long[:shared]
    same_class = (short // 12 == long // 12) & (short >= 0)
    intervals = np.bincount((long - short)[same_class] % 12, minlength=1)
    return float(intervals.max() + np.sum((short < 0) & (long < 0))) / total
