"""The features that a song has, gathered a column at a time, which is far quicker than one by one."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, TypeAlias

import attrs

# A template for its name, and what fills that.
Feature: TypeAlias = tuple[Any, ...]


def name_of(feature: Feature) -> str:
    """Gives the name under which a feature's weights are stored."""
    return str(feature[0]).format(*feature[1:])


@attrs.define(eq=False, repr=False)
class FeatureHits:
    """Where features occur. Each hit has a position, a feature, a root to count from, and a strength."""

    positions: list[int] = attrs.Factory(list)
    features: list[Feature] = attrs.Factory(list)
    roots: list[int] = attrs.Factory(list)
    strengths: list[float] = attrs.Factory(list)

    def add(self, position: int, feature: Feature, root: int, strength: float = 1.0) -> None:
        """Adds one hit."""
        self.positions.append(position)
        self.features.append(feature)
        self.roots.append(root)
        self.strengths.append(strength)

    def add_row(self, features: Iterable[Feature], roots: Sequence[int], strengths: Iterable[float]) -> None:
        """Adds a hit at each position."""
        self.positions += range(len(roots))
        self.features += features
        self.roots += roots
        self.strengths += strengths

    def scale(self, factor: float) -> None:
        """Multiplies the strength of every hit so far."""
        if factor != 1:
            self.strengths = [strength * factor for strength in self.strengths]

    def between(self, start: int, stop: int) -> "FeatureHits":
        """Gives those at some of the positions, which are then counted from the first."""
        kept = [start <= position < stop for position in self.positions]
        positions = [position - start for position in compress(self.positions, kept)]
        return FeatureHits(
            positions,
            list(compress(self.features, kept)),
            list(compress(self.roots, kept)),
            list(compress(self.strengths, kept)),
        )
