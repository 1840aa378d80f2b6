"""Passages that come back. Their evidence for keys is pooled, so that they are read alike each time."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, pairwise
from typing import NamedTuple

from harmtrace.model.key_features.spans import Span

_PASSAGE = 6  # chords that must come back,
_FREE = 2  # of which the last few may be read by what follows
# In another key it takes over a third of the song, within these numbers of chords, to be no mere sequence.
_LEAST_MOVED, _ENOUGH_MOVED = 4, 16


class Twins(NamedTuple):
    """For each span, the first that has its place in a passage that comes back, and how far it is moved."""

    firsts: list[int]
    semitones: list[int]


def twins(spans: Sequence[Span]) -> Twins:
    """Finds the twins. A span that has none is its own first."""
    codes: dict[object, int] = {}
    shapes = [(span.kind.sign, round(span.length, 2)) for span in spans]
    roots = [span.root for span in spans]
    steps = [(after - before) % 12 for before, after in pairwise(roots)]
    exact = list(map(codes.setdefault, zip(roots, shapes, strict=True), count()))
    moved = list(map(codes.setdefault, zip(shapes, steps, shapes[1:], strict=False), count(len(spans))))
    earliest = list(range(len(spans)))
    size = min(max(len(spans) // 3 + _FREE, _LEAST_MOVED), _ENOUGH_MOVED)
    for first, again in _returns(moved, size - 1):
        if roots[first] != roots[again] and first + size <= again:
            earliest[again : again + size] = map(
                min, earliest[again : again + size], earliest[first : first + size]
            )
    for first, again in _returns(exact, _PASSAGE):
        for step in range(_PASSAGE - _FREE):
            earliest[again + step] = min(earliest[again + step], earliest[first + step])
    return Twins(earliest, [(root - roots[first]) % 12 for root, first in zip(roots, earliest, strict=True)])


def _returns(row: list[int], size: int) -> list[tuple[int, int]]:
    """Gives each place where so many codes come back, after the place where they first stood."""
    passages = zip(*[row[step:] for step in range(size)], strict=False)
    firsts = map(dict[tuple[int, ...], int]().setdefault, passages, count())
    return [(first, again) for again, first in enumerate(firsts) if first < again]
