"""Aligning outlines in every key and in their other forms, and keeping the best."""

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
    """How a query is set against a target: the key, and whether each is in its other form."""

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
    """Many outlines, anywhere in `codes`. The rest have two rows: as written, and in the other form."""

    codes: Codes
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    sizes: Floats  # what each scores against itself

    @classmethod
    def sized(cls, forms: Encoded, own_points: NDArray[np.int8]) -> "Outlines":
        """From all the songs as written, and then all in their other form."""
        sizes = np.maximum(sums((forms.codes, forms.starts), own_points), 1.0).reshape(2, -1)
        return cls(forms.codes, forms.starts[:-1].reshape(2, -1), forms.starts[1:].reshape(2, -1), sizes)

    @property
    def lengths(self) -> NDArray[np.int64]:
        lengths: NDArray[np.int64] = self.stops[0] - self.starts[0]
        return lengths

    @property
    def wholeness(self) -> Floats:
        """From 0 for a passage to 1 for a tune."""
        return _WHOLENESS[np.minimum(self.lengths, TUNE)]

    @property
    def repaced(self) -> NDArray[np.bool_]:
        """Whether the other form is at other note values, and not just played twice."""
        return (self.lengths < TUNE) | (self.lengths > ONE_CHORUS)

    def forms(self) -> Encoded:
        """A copy of the symbols alone, as `sized` takes them."""
        lengths = (self.stops - self.starts).ravel()
        bounds = np.append(0, lengths.cumsum())
        places = np.arange(bounds[-1]) + np.repeat(self.starts.ravel() - bounds[:-1], lengths)
        return Encoded(self.codes[places], bounds)


def pairing(queries: Outlines, targets: Outlines) -> tuple[Floats, Floats]:
    """For each pair, from 0 to 1: how far both are whole tunes, and how far only one of them is."""
    a, b = queries.wholeness, targets.wholeness
    return np.minimum(a[:, None], b), np.abs(a[:, None] - b)


def weighted_alike(variants: Iterable[Variant]) -> Groups:
    """Of such a group only the most points matter, so the kernel keeps no others."""
    runs = groupby(variants, lambda each: (each.target_other, each.query_other, each.semitones > 0))
    return tuple(tuple(run) for _, run in runs)


def shares(
    aligner: Aligner, queries: Outlines, targets: Outlines, groups: Groups, weights: CoverWeights
) -> Iterator[Floats]:
    """For each group its best share, by query and target: of both songs, or else of the passage alone."""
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
        own, other = int(group[0].query_other), int(group[0].target_other)
        if forms != (forms := (own, other)):
            ratio, size = target_logs[other] - query_logs[own], queries.sizes[own, :, None]
            exponent = as_tunes * np.abs(ratio) + by_ratio * ratio
            scale = np.exp(exponent + (query_pace if own else 0) + (target_pace if other else 0)) / size
            most = np.minimum(size, targets.sizes[other])  # no song is more like another than like itself
        share = np.minimum(points, most)
        share *= scale
        if group[0].semitones:
            share *= elsewhere
        yield share


def _log_pace(songs: Outlines, partners: Outlines, weights: CoverWeights) -> Floats:
    """For each song and partner, the log of what is left of a match with the song in its other form."""
    usual, searched = log(weights.tunes.other_tempo), log(weights.passages.other_tempo)
    holding = songs.wholeness[:, None] * (1 - partners.wholeness)
    # A passage that is only there round the end of a chorus is not quite there.
    pace: Floats = holding * searched + (1 - holding) * (usual * songs.repaced)[:, None]
    return pace


def _points(
    aligner: Aligner, queries: Outlines, targets: Outlines, groups: Groups
) -> Iterator[NDArray[np.int64]]:
    """All the variants that meet one form of the targets go through them in one pass."""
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
    """The target's form, and for each variant the query's form, its semitones and the number of its group."""
    passes: list[tuple[int, tuple[NDArray[np.intp], ...]]] = []
    for other, run in groupby(groups, lambda group: group[0].target_other):
        rows = [(each.query_other, each.semitones, at) for at, group in enumerate(run) for each in group]
        table = np.array(rows, np.intp)
        passes.append((int(other), (table[:, 0], table[:, 1:2], table[:, 2:])))
    return passes
