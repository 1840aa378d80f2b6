"""A model's fitted evidence for keys, as plain numbers. `harmtrace.keys` says what they mean."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import attrs

from harmtrace.errors import HarmTraceError
from harmtrace.model.key_features.features import KeyFeatures

FILE = Path(__file__).with_name("keys.json")

TABLES = ("home", "local", "given_home")  # each has a row for each feature
CHANGES = ("changes", "changes_given_home")  # each has weights for the moves, and for the strengths of onsets
ROW, STRENGTHS, SIGNS = 48, 8, 8
_HEAVIEST = 100_000


@attrs.frozen(eq=False, repr=False, slots=False)
class KeyWeights:
    """A model's weights for keys. They are whole numbers, in hundredths of a nat."""

    data: Mapping[str, Any]

    @classmethod
    def checked(cls, data: Any) -> KeyWeights:
        """Takes what a file of costs holds."""
        try:
            rows = [(row, ROW) for name in TABLES for row in data[name].values()] + [
                (data["calibration"], SIGNS)
            ]
            for (moves, by_style), (strengths, theirs) in (data[name] for name in CHANGES):
                rows += [(moves, ROW), (by_style, ROW), (strengths, STRENGTHS), (theirs, STRENGTHS)]
            if all(
                len(row) == size and all(type(n) is int and abs(n) < _HEAVIEST for n in row)
                for row, size in rows
            ):
                return cls(data)
        except (KeyError, TypeError, ValueError, AttributeError):
            pass
        raise HarmTraceError("these are not the weights of keys that `fit` writes", "(keys)")

    @classmethod
    def unfitted(cls, features: type[KeyFeatures]) -> KeyWeights:
        """Weights that have learnt nothing. Keys seldom change, and the trees' word on them counts."""
        changes = [[[-400] * ROW, [0] * ROW], [[-400] * STRENGTHS, [0] * STRENGTHS]]
        tables = {name: _believed(features.beliefs.get(name, {})) for name in TABLES}
        return cls(tables | dict.fromkeys(CHANGES, changes) | {"calibration": [100] + [0] * (SIGNS - 1)})

    @cached_property
    def text(self) -> str:
        """This is the weights as JSON, with a line for each feature."""
        return json.dumps(self.data, separators=(",", ":"), ensure_ascii=False).replace('],"', '],\n"')

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KeyWeights) and self.data == other.data

    def __hash__(self) -> int:
        return hash(self.text)


def _believed(weights: Mapping[str, int]) -> dict[str, list[int]]:
    """Gives rows in which each feature speaks for the key, major or minor, whose tonic chord has it."""
    return {
        feature.format(family): [weight * (at == tonic) for at in range(ROW)]
        for feature, weight in weights.items()
        for family, tonic in (("M", 0), ("m", 12))
    }


@cache
def shipped() -> KeyWeights:
    """Gives the weights of a model that has none of its own."""
    return KeyWeights(json.loads(FILE.read_bytes()))
