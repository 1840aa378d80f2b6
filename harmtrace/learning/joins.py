"""Fits the costs of joins to bracketed pieces: a conditional random field over all binary trees.

It knows neither rules nor music, only which weights each possible join would use.
"""

from collections.abc import Collection, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from harmtrace._ext.chart import FINENESS_OF_WEIGHTS
from harmtrace.generic import COST_PER_BIT, JoinCosts

Array = NDArray[np.float64]

# Joins weigh more than their chances say, as the rules' costs count some of the same things again.
SHARPNESS = 2.5
_WEIGHT_PER_NAT = -SHARPNESS * FINENESS_OF_WEIGHTS * COST_PER_BIT / log(2)
_SLIGHTEST = 4  # weights below this are not worth keeping
_SHRINK = 2  # holds the weights near the prior
_ROUNDS = 40


class Bracketed(NamedTuple):
    size: int
    places: Sequence[int]  # as `Joins.places` gives them
    brackets: Collection[tuple[int, int]]  # starts and stops, which no node may cross


class _Forest:
    """Every join of every piece, ordered by length so that all pieces are charted at once."""

    def __init__(self, pieces: Sequence[Bracketed]) -> None:
        offsets = np.cumsum([0, *((piece.size + 1) ** 2 for piece in pieces)])
        self.crossing = np.zeros(offsets[-1], bool)
        self.roots = offsets[:-1] + [piece.size for piece in pieces]
        columns = []
        for (size, _, brackets), offset in zip(pieces, offsets, strict=False):
            length, start, cut = np.indices((size + 1,) * 3).reshape(3, -1)
            length, start, cut = (
                each[(cut > 0) & (cut < length) & (start + length <= size)] for each in (length, start, cut)
            )
            ends = (start, start + length), (start, start + cut), (start + cut, start + length)
            columns.append([length, *(offset + i * (size + 1) + j for i, j in ends)])
            i, j = np.indices((size + 1,) * 2).reshape(2, -1)
            for a, b in brackets:
                self.crossing[offset : offset + len(i)] |= (i < a) & (a < j) & (j < b) | (a < i) & (i < b) & (
                    b < j
                )
        length, whole, left, right = np.concatenate(columns, axis=1)
        order = np.argsort(length, kind="stable")
        places = np.concatenate([np.asarray(piece.places) for piece in pieces]).reshape(len(order), -1)[order]
        self.used = np.flatnonzero(np.bincount(places.ravel()))
        numbers = np.zeros(self.used[-1] + 1, np.int32)
        numbers[self.used] = np.arange(len(self.used))
        starts = np.arange(0, places.size + 1, places.shape[1])
        self.features = sparse.csr_array((np.ones(places.size, np.float32), numbers[places.ravel()], starts))
        self.layers = []
        for size, part in enumerate(np.split(order, np.cumsum(np.bincount(length))[1:-1])[1:], 2):
            self.layers.append(
                (whole[part][:: size - 1], *(each[part].reshape(-1, size - 1) for each in (left, right)))
            )

    def expect(self, scores: Array, bracketed: bool) -> tuple[float, Array]:
        """By inside and outside: the log of the total over trees, and how much each join is expected."""
        inside, shares, done = np.zeros(len(self.crossing)), [], 0
        for whole, left, right in self.layers:
            each = (
                scores[done : (done := done + left.size)].reshape(left.shape) + inside[left] + inside[right]
            )
            share = np.exp(each - (best := each.max(1, keepdims=True)))
            total = share.sum(1, keepdims=True)
            inside[whole] = (best + np.log(total))[:, 0] - 1000 * bracketed * self.crossing[whole]
            shares.append(share / total)
        outside = np.zeros_like(inside)
        outside[self.roots] = 1
        for (whole, left, right), share in zip(reversed(self.layers), reversed(shares), strict=True):
            share *= outside[whole][:, None]
            outside[left] += share
            outside[right] += share
        return float(inside[self.roots].sum()), np.concatenate([share.ravel() for share in shares])


def fit_joins(pieces: Sequence[Bracketed], prior: JoinCosts) -> JoinCosts:
    """The costs under which the brackets are likeliest."""
    pieces = [piece for piece in pieces if piece.size > 2]
    if not pieces:
        return prior
    forest, weights = _Forest(pieces), np.array(prior.dense()) / _WEIGHT_PER_NAT
    usual = weights[forest.used]

    def loss(own: Array) -> tuple[float, Array]:
        scores = forest.features @ own.astype(np.float32)
        (free, expected), (right, wanted) = (forest.expect(scores, bracketed) for bracketed in (False, True))
        away, error = own - usual, (expected - wanted).astype(np.float32)
        return free - right + _SHRINK * away @ away / 2, error @ forest.features + _SHRINK * away

    weights[forest.used] = optimize.minimize(
        loss, usual, jac=True, method="L-BFGS-B", options={"maxiter": _ROUNDS}
    ).x
    whole = np.rint(weights * _WEIGHT_PER_NAT).astype(int)
    kept = np.flatnonzero(abs(whole) >= _SLIGHTEST)
    return JoinCosts(tuple(zip(kept.tolist(), whole[kept].tolist(), strict=True)), prior.usual)
