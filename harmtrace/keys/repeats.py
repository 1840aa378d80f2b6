"""Passages that come back. Their evidence for keys is pooled, so that they are read alike each time."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, pairwise
from typing import NamedTuple

from harmtrace.keys.weights import KEYS
from harmtrace.model.key_features.spans import Span

_PASSAGE = 6  # chords that must come back,
_FREE = 2  # of which the last few may be read by what follows
# In another key it takes over a third of the song, within these numbers of chords, to be no mere sequence.
_LEAST_MOVED, _ENOUGH_MOVED = 4, 16


class Twin(NamedTuple):
    """One of the chords that have the same place in a passage that comes back."""

    span: int
    semitones: int  # above the first of them


def twins(spans: Sequence[Span]) -> list[list[Twin]]:
    """Gives each group of twins, in the order of the song."""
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
    groups = defaultdict[int, list[Twin]](list)
    for at, first in enumerate(earliest):
        groups[first].append(Twin(at, (roots[at] - roots[first]) % 12))
    return [group for group in groups.values() if len(group) > 1]


def _returns(row: list[int], size: int) -> list[tuple[int, int]]:
    """Gives each place where so many codes come back, after the place where they first stood."""
    passages = zip(*[row[step:] for step in range(size)], strict=False)
    firsts = map(dict[tuple[int, ...], int]().setdefault, passages, count())
    return [(first, again) for again, first in enumerate(firsts) if first < again]


def pooled(surprises: array[int], groups: Sequence[Sequence[Twin]]) -> array[int]:
    """Gives each twin the mean of its group's surprises, counted from the likeliest key."""
    found = surprises[:]
    for group in groups:
        rows = [_transposed(surprises[KEYS * at : KEYS * (at + 1)], -up) for at, up in group]
        totals = list(map(sum, zip(*rows, strict=True)))
        least, size = min(totals) - sum(map(min, rows)), len(group)
        mean = array("i", [(total - least) // size for total in totals])
        for at, up in group:
            found[KEYS * at : KEYS * (at + 1)] = _transposed(mean, up)
    return found


def _transposed(by_key: array[int], semitones: int) -> array[int]:
    cut = -semitones % 12
    return by_key[cut:12] + by_key[:cut] + by_key[12 + cut :] + by_key[12 : 12 + cut] if cut else by_key
