"""Aligning outlines in every key and in their other forms, and keeping the best."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmtrace._ext.align import Aligner
from harmtrace.measures.cover.outline import PASSAGE, TUNE, transposed
from harmtrace.measures.cover.weights import Weights
from harmtrace.measures.encoding import Encoded

Floats = NDArray[np.float64]

LONGER = 0.45  # how much the longer of two tunes counts, as it may only have a verse more
_TIE_BREAK = 0.0001  # among the songs that contain a passage, the shorter is the more like it


class Variant(NamedTuple):
    """How a query is set against a target: the key, and whether each is in its other form."""

    semitones: int
    query_other: bool = False
    target_other: bool = False


# In other forms only the keys that the key finder confuses are tried, which saves a third of the time.
VARIANTS = (
    *(Variant(semitones) for semitones in range(12)),
    *(Variant(semitones, other, not other) for other in (True, False) for semitones in (0, 3, 5, 7, 9)),
    Variant(0, True, True),
)


class Outlines(NamedTuple):
    """Many outlines, as written and in their other form, and what each scores against itself."""

    symbols: tuple[Encoded, Encoded]
    sizes: tuple[Floats, Floats]

    @classmethod
    def sized(cls, written: Encoded, other: Encoded, own_points: NDArray[np.int8]) -> "Outlines":
        sums = (np.append(0, own_points[side.codes].cumsum())[side.starts] for side in (written, other))
        size, other_size = (np.maximum(np.diff(each), 1).astype(np.float64) for each in sums)
        return cls((written, other), (size, other_size))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.symbols[0].starts)


def pairing(queries: Outlines, targets: Outlines) -> tuple[Floats, Floats]:
    """For each pair, from 0 to 1: how far both are whole tunes, and how far only one of them is."""
    a, b = (np.clip((side.lengths - PASSAGE) / (TUNE - PASSAGE), 0, 1) for side in (queries, targets))
    return np.minimum(a[:, None], b), np.abs(a[:, None] - b)


def shares(
    aligner: Aligner, queries: Outlines, targets: Outlines, variants: tuple[Variant, ...], weights: Weights
) -> Iterator[tuple[list[Variant], NDArray[np.int64], Floats, Floats]]:
    """For some variants: their points by query and target, the most that count, and the share that one is.

    The share is of both songs, or else of the passage alone.
    """
    whole, lopsided = pairing(queries, targets)
    as_tunes, as_passage = (1 - lopsided) * (0.5 - LONGER), lopsided * (0.5 - _TIE_BREAK)
    shorter_query = np.sign(targets.lengths - queries.lengths[:, None])
    # A passage's key is too unsure to hold against a match.
    elsewhere = weights.other_key**whole
    for target_other in (False, True):
        if not (group := [variant for variant in variants if variant.target_other == target_other]):
            continue
        points, done = _points(aligner, queries, targets.symbols[target_other], group), 0
        for (query_other, moved), run in groupby(group, lambda each: (each.query_other, each.semitones > 0)):
            a, b = queries.sizes[query_other][:, None], targets.sizes[target_other]
            ratio = np.log(b) - np.log(a)
            scale = np.exp(as_tunes * np.abs(ratio) + as_passage * shorter_query * ratio - ratio / 2) / a
            scale *= (weights.other_tempo if query_other or target_other else 1) * (elsewhere if moved else 1)
            some = list(run)
            # No song is more like another than like itself.
            yield some, points[done : (done := done + len(some))], np.minimum(a, b), scale


def _points(
    aligner: Aligner, queries: Outlines, targets: Encoded, variants: list[Variant]
) -> NDArray[np.int64]:
    sources = [queries.symbols[variant.query_other] for variant in variants]
    moved = Encoded.joined(
        [Encoded(transposed(s.codes, v.semitones), s.starts) for s, v in zip(sources, variants, strict=True)]
    )
    points = aligner.scores((moved.codes, moved.starts), (targets.codes, targets.starts))
    return points.reshape(len(variants), len(sources[0]), len(targets))
