"""The fitted numbers of the key finders. They are hundredths of a nat."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from harmtrace._ext.chain import scores
from harmtrace.model.key_features.hits import Feature, FeatureHits, name_of
from harmtrace.model.key_weights import KeyWeights, shipped

SCALE = 100
KEYS = 24  # numbered 12 * minor + tonic


class _Rows(dict[Feature, int]):
    """The row of each feature, which is named only the first time. -1 where it has no weights."""

    def __init__(self, names: Iterable[str]) -> None:
        self._numbers = {name: number for number, name in enumerate(names)}

    def __missing__(self, feature: Feature) -> int:
        return self.setdefault(feature, self._numbers.get(name_of(feature), -1))


class Table:
    """For each feature, by its root's degree: 12 weights for major, 12 for minor, and what style adds."""

    def __init__(self, rows: Mapping[str, list[int]]) -> None:
        self._rows = _Rows(rows)
        self._weights = array("i")
        for row in rows.values():
            self._weights.fromlist(row)

    def scores(self, hits: FeatureHits, style: float, before: "array[int]", share: float = 1) -> "array[int]":
        """Gives scores by position and key, added to a `share` of those `before`.

        `style` runs from -1 for pop to 1 for jazz.
        """
        rows = list(map(self._rows.__getitem__, hits.features))
        return scores(
            self._weights, round(100 * style), before, hits.positions, rows, hits.roots, hits.strengths, share
        )


def no_scores(positions: int) -> "array[int]":
    """Gives a score of 0 for each key at each position."""
    return array("i", [0]) * (KEYS * positions)


class Changes:
    """What a change of key scores, and what style adds: by the two modes and the interval, and by place."""

    def __init__(self, moves: Sequence[Sequence[int]], strengths: Sequence[Sequence[int]]) -> None:
        self._both = moves, strengths
        self.blended = lru_cache(maxsize=64)(self._blended)

    def _blended(self, style: float) -> tuple[list[int], list[int]]:
        moves, strengths = ([round(a + style * b) for a, b in zip(*both, strict=True)] for both in self._both)
        return moves, strengths


class Weights(NamedTuple):
    """All of a model's weights for keys, ready for use."""

    local: Table  # the chords' own evidence
    changes: Changes
    home: Table
    given_home: Table  # what the home key adds to the evidence for local keys
    changes_given_home: Changes
    calibration: Sequence[int]  # the weights of the signs that a key is right

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Weights":
        """Makes them from the plain numbers that a model holds."""
        local, home, given_home = (Table(data[name]) for name in ("local", "home", "given_home"))
        return cls(
            local,
            Changes(*data["changes"]),
            home,
            given_home,
            Changes(*data["changes_given_home"]),
            data["calibration"],
        )


@lru_cache(maxsize=16)
def weights_of(given: KeyWeights | None) -> Weights:
    """Gives a model's weights, or else the shipped ones, ready for use."""
    return Weights.of((given or shipped()).data)
