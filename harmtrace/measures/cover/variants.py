"""Aligns outlines in every key and in their other forms, and keeps the best result."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from math import log
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from harmtrace._ext.align import Aligner, sums
from harmtrace.measures.cover.outline import ONE_CHORUS, PASSAGE, TUNE
from harmtrace.measures.cover.weights import CoverWeights
from harmtrace.measures.encoding import Codes, Encoded

Floats = NDArray[np.float64]

_TIE_BREAK = 0.0001  # among the songs that contain a passage, the shorter is the more like it
_WHOLENESS = np.clip((np.arange(TUNE + 1) - PASSAGE) / (TUNE - PASSAGE), 0, 1)  # by length
_MOVED = (np.indices((12, 12)).sum(axis=0) % 12).astype(np.int32)  # a degree, by semitones and degree


class Variant(NamedTuple):
    """One way to set a query against a target: a transposition, and whether each is in its other form."""

    semitones: int
    query_other: bool = False
    target_other: bool = False


Groups: TypeAlias = tuple[tuple[Variant, ...], ...]

# In other forms only the keys that the key finder confuses are tried, which saves a third of the time.
VARIANTS = (
    *(Variant(semitones) for semitones in range(12)),
    *(Variant(semitones, other, not other) for other in (True, False) for semitones in (0, 3, 5, 7, 9)),
    Variant(0, True, True),
)


class Outlines(NamedTuple):
    """Many outlines in `codes`. The other arrays have two rows: as written, and in the other form."""

    codes: Codes
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    sizes: Floats  # what each scores against itself

    @classmethod
    def sized(cls, forms: Encoded, self_points: NDArray[np.int8]) -> "Outlines":
        """Takes all the songs as written and then all in their other form, and works out their sizes."""
        sizes = np.maximum(sums((forms.codes, forms.starts), self_points), 1.0).reshape(2, -1)
        return cls(forms.codes, forms.starts[:-1].reshape(2, -1), forms.starts[1:].reshape(2, -1), sizes)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """Gives each song's half bars, as it is written."""
        lengths: NDArray[np.int64] = self.stops[0] - self.starts[0]
        return lengths

    @property
    def wholeness(self) -> Floats:
        """Gives each song a number from 0 for a passage to 1 for a whole tune."""
        return _WHOLENESS[np.minimum(self.lengths, TUNE)]

    @property
    def repaced(self) -> NDArray[np.bool_]:
        """Tells whether each song's other form has other note values, and is not just played twice."""
        return (self.lengths < TUNE) | (self.lengths > ONE_CHORUS)

    def forms(self) -> Encoded:
        """Gives a copy of the symbols alone, as `sized` takes them."""
        lengths = (self.stops - self.starts).ravel()
        bounds = np.append(0, lengths.cumsum())
        places = np.arange(bounds[-1]) + np.repeat(self.starts.ravel() - bounds[:-1], lengths)
        return Encoded(self.codes[places], bounds)


def pairing(queries: Outlines, targets: Outlines) -> tuple[Floats, Floats]:
    """Tells for each pair, from 0 to 1, how far both are whole tunes, and how far only one of them is."""
    a, b = queries.wholeness, targets.wholeness
    return np.minimum(a[:, None], b), np.abs(a[:, None] - b)


def weighted_alike(variants: Iterable[Variant]) -> Groups:
    """Groups the variants that have the same factor, so the kernel need keep only each group's best."""
    runs = groupby(variants, lambda each: (each.target_other, each.query_other, each.semitones > 0))
    return tuple(tuple(run) for _, run in runs)


def shares(
    aligner: Aligner, queries: Outlines, targets: Outlines, groups: Groups, weights: CoverWeights
) -> Iterator[Floats]:
    """Gives each group's best share of the possible points, by query and target.

    The possible points are a mean of the two songs' sizes, or the passage's size if only one is a passage.
    """
    whole, lopsided = pairing(queries, targets)
    as_tunes = (1 - lopsided) * (0.5 - weights.longer)
    by_ratio = lopsided * (0.5 - _TIE_BREAK) * np.sign(targets.lengths - queries.lengths[:, None]) - 0.5
    # A passage's key is too unsure to hold against a match.
    elsewhere = np.exp(whole * log(weights.other_key))
    query_logs, target_logs = np.log(queries.sizes)[..., None], np.log(targets.sizes)
    query_pace = _log_pace(queries, targets, weights)
    target_pace = _log_pace(targets, queries, weights).T
    forms = None
    for group, points in zip(groups, _points(aligner, queries, targets, groups), strict=True):
        form, other = int(group[0].query_other), int(group[0].target_other)
        if forms != (forms := (form, other)):
            ratio, size = target_logs[other] - query_logs[form], queries.sizes[form, :, None]
            exponent = as_tunes * np.abs(ratio) + by_ratio * ratio
            scale = np.exp(exponent + (query_pace if form else 0) + (target_pace if other else 0)) / size
            most = np.minimum(size, targets.sizes[other])  # no song is more like another than like itself
        share = np.minimum(points, most)
        share *= scale
        if group[0].semitones:
            share *= elsewhere
        yield share


def _log_pace(songs: Outlines, partners: Outlines, weights: CoverWeights) -> Floats:
    """Gives the log of the factor for matching each song in its other form, by song and partner."""
    usual, searched = log(weights.tunes.other_tempo), log(weights.passages.other_tempo)
    holding = songs.wholeness[:, None] * (1 - partners.wholeness)
    # A passage that is only there round the end of a chorus is not quite there.
    pace: Floats = holding * searched + (1 - holding) * (usual * songs.repaced)[:, None]
    return pace


def _points(
    aligner: Aligner, queries: Outlines, targets: Outlines, groups: Groups
) -> Iterator[NDArray[np.int64]]:
    """Gives each group's points. All variants that meet one form of the targets take a single pass."""
    moved, count = _in_every_key(queries.codes), len(queries.lengths)
    for other, (forms, semitones, numbers) in _passes(groups):
        offsets = semitones * len(queries.codes)
        points = aligner.scores(
            (moved, (queries.starts[forms] + offsets).ravel(), (queries.stops[forms] + offsets).ravel()),
            (targets.codes, targets.starts[other], targets.stops[other]),
            (numbers * count + np.arange(count)).ravel(),
        )
        yield from points.reshape(numbers[-1, 0] + 1, count, points.shape[1])


def _in_every_key(symbols: Codes) -> Codes:
    degrees = symbols % 12
    moved: Codes = _MOVED.take(degrees, axis=1) + (symbols - degrees)
    return moved.ravel()


@lru_cache(maxsize=16)
def _passes(groups: Groups) -> list[tuple[int, tuple[NDArray[np.intp], ...]]]:
    """Gives for each form of the target the variants' query forms, semitones and group numbers."""
    passes: list[tuple[int, tuple[NDArray[np.intp], ...]]] = []
    for other, run in groupby(groups, lambda group: group[0].target_other):
        rows = [(each.query_other, each.semitones, at) for at, group in enumerate(run) for each in group]
        table = np.array(rows, np.intp)
        passes.append((int(other), (table[:, 0], table[:, 1:2], table[:, 2:])))
    return passes
