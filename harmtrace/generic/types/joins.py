"""A join puts two neighbouring stretches of input under one node. This module holds the costs of joins.

They depend on where the join falls in time, how long its two sides last, and how their last tokens relate.
They do not depend on the rule.
"""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import ClassVar, NamedTuple

import attrs

from harmtrace._ext import chart
from harmtrace.generic.types.shapes import GrammarError

# A template has a weight for each combination of its variables' values. ext/joins.pxi explains the variables.
TEMPLATES = (
    # How the two heads relate
    "relation", "step", "step, left kind", "step, left kind, right kind", "left role, left kind, right role",
    "relation, right role", "relation, left wide, right wide", "relation, left kind, right kind, left wide",
    # What stands around them
    "relation, onward, right wide", "relation, after", "relation, before", "relation, opening, left wide",
    "right role, right kind, size", "relation, right opening, right wide", "relation, entry",
    # Metre and length
    "start, size", "end, size", "cut, size", "below inner", "below inner, relation", "over start, over end",
    "over start, relation", "relation, balance", "relation, size", "relation, right size",
    "cut rises, relation", "inner, start", "right onset, relation", "relation, heads rise", "balance",
)  # fmt: skip
SIZES = [prod(chart.VARIABLES[name][0] for name in template.split(", ")) for template in TEMPLATES]
_STARTS = dict(zip(TEMPLATES, accumulate(SIZES, initial=0), strict=False))
_MAX_WEIGHT = 2**15


class Timing(NamedTuple):
    """This places the tokens of an input in time, for a grammar that has `joins`.

    - `times` has the start of each token and then the end of the last, in any unit near a token's length.
    - `strengths` ranks each of those moments from 0 to 7. The two ends of the input have 7.
    - `roles` may give each token a further class, as a number from 0 to 31.
    """

    times: Sequence[float]
    strengths: Sequence[int]
    roles: Sequence[int] = ()


def _pairs(weights: Mapping[str, Sequence[int]]) -> tuple[tuple[int, int], ...]:
    found = []
    for template, flat in weights.items():
        size = SIZES[TEMPLATES.index(template)] if template in TEMPLATES else 0
        if len(flat) % 2 or not set(map(type, flat)) <= {int}:
            raise GrammarError("places and weights are whole numbers, in pairs", f"joins, {template}")
        for place, weight in zip(flat[::2], flat[1::2], strict=True):
            if not (0 <= place < size and abs(weight) < _MAX_WEIGHT):
                raise GrammarError("a weight is out of range", f"joins, {template}")
            found.append((_STARTS[template] + place, weight))
    return tuple(found)


@attrs.frozen(cache_hash=True, repr=False)
class JoinCosts:
    """A join costs `usual` plus one weight for each template. The weights are in sixteenths of a cost."""

    weights: tuple[tuple[int, int], ...] = ()  # the place and the value of each weight that is not 0
    usual: int = 40

    EVERY_JOIN: ClassVar[int] = SIZES[0]  # Each join has exactly one of this many first weights.

    @classmethod
    def from_data(cls, data: Mapping[str, Sequence[int]]) -> JoinCosts:
        """Reads what `to_data` gave, and raises a `GrammarError` for anything else."""
        try:
            return cls(_pairs(data))
        except (TypeError, AttributeError):
            raise GrammarError("joins map each template to a list of whole numbers") from None

    def to_data(self) -> dict[str, list[int]]:
        """Gives a flat list for each template, in which places and their weights alternate."""
        return {
            template: [
                n for at, weight in self.weights if start <= at < start + size for n in (at - start, weight)
            ]
            for (template, start), size in zip(_STARTS.items(), SIZES, strict=True)
        }

    def dense(self) -> array[int]:
        """Gives all the weights in order, including those that are 0."""
        weights = array("i", bytes(4 * sum(SIZES)))
        for place, weight in self.weights:
            weights[place] = weight
        return weights

    @cached_property
    def native(self) -> chart.JoinWeights:
        """Gives the weights in the form that the chart takes."""
        return self.native_with(self.dense())

    def native_with(self, weights: array[int]) -> chart.JoinWeights:
        """Gives other `dense` weights in the form that the chart takes."""
        return chart.JoinWeights([template.split(", ") for template in TEMPLATES], weights, self.usual)
