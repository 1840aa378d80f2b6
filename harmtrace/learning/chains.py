"""Log-linear models over the 24 keys: one key for a song, or a chain of them along it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from harmtrace._ext.chain import expect
from harmtrace.keys.weights import KEYS, SCALE
from harmtrace.model.key_features.hits import FeatureHits, name_of
from harmtrace.music.hypermetre import EDGE

Array = NDArray[np.float64]

_KEY = np.arange(KEYS)
_TURNED = _KEY // 12 * 12 + (np.arange(12)[:, None] - _KEY) % 12  # by root and key, the place of its weight
_CHANGES = 2 * KEYS + EDGE + 1  # parameters: the moves, then the strengths
_FAR = 200  # a trial step of the search can go so far that its odds would overflow, or vanish


class Chain(NamedTuple):
    """One song's positions with their features and labels. A chain of one position is a home key."""

    hits: FeatureHits
    style: float
    strengths: Sequence[int]  # of each position
    label: Array  # by position and key, how likely the label is if that key is right
    trust: float = 1
    known: Array | None = None  # scores that are already fixed

    def cut(self, length: int) -> list["Chain"]:
        """Cuts it into pieces of about this length."""
        edges = np.linspace(0, len(self.strengths), max(round(len(self.strengths) / length), 1) + 1).astype(
            int
        )
        return [
            self._replace(
                hits=self.hits.between(start, stop),
                strengths=self.strengths[start:stop],
                label=self.label[start:stop],
            )
            for start, stop in pairwise(edges)
        ]


class Fitted(NamedTuple):
    """What a fit finds: the weights to add for each feature, and the new weights of changes of key."""

    rows: dict[str, list[int]]
    changes: list[list[list[int]]]


class _Problem:
    """The examples end to end, with a row for each position."""

    def __init__(self, examples: Sequence[Chain], rarest: float) -> None:
        lengths = [len(each.strengths) for each in examples]
        self.stops, self.owner = (
            np.cumsum(lengths, dtype=np.intc),
            np.repeat(np.arange(len(examples)), lengths),
        )
        self.style, self.trust = np.array([(each.style, each.trust) for each in examples]).T
        self.strength = np.concatenate([each.strengths for each in examples])
        self.label = np.concatenate([each.label for each in examples])
        self.known = np.concatenate([0 * e.label if e.known is None else e.known for e in examples])

        songs = Counter(feature for each in examples for feature in set(each.hits.features))
        kept = sorted((feature for feature, count in songs.items() if count >= rarest), key=name_of)
        self.names, number = list(map(name_of, kept)), {feature: at for at, feature in enumerate(kept)}
        cells = np.concatenate([
            [
                12 * (start + np.array(each.hits.positions)) + each.hits.roots,
                [number.get(feature, -1) for feature in each.hits.features],
                each.hits.strengths,
            ]
            for start, each in zip(self.stops - lengths, examples, strict=True)
        ], axis=1).T  # fmt: skip
        cells = cells[cells[:, 1] >= 0]
        anchored, rows = np.unique(cells[:, 0].astype(int), return_inverse=True)
        shared = sparse.csr_array((cells[:, 2], (rows, cells[:, 1].astype(int))))
        style = sparse.diags_array(self.style[self.owner[anchored // 12]])
        self.features = sparse.hstack([shared, style @ shared]).tocsr()
        self.turned = _TURNED[anchored % 12]
        where = (anchored // 12, np.arange(len(anchored)))
        self.gather = sparse.csr_array(
            (np.ones(len(anchored)), where), shape=(len(self.owner), len(anchored))
        )

    def loss(self, weights: Array, changes: Array) -> tuple[float, Array, Array]:
        scores = self.known + self.gather @ np.take_along_axis(self.features @ weights, self.turned, 1)
        odds = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -_FAR))
        free, right = (self._expect(each, changes) for each in (odds, odds * self.label))
        error = np.asarray(self.gather.T @ (free[1] - right[1]))
        back = np.empty_like(error)
        np.put_along_axis(back, self.turned, error, 1)
        return free[0] - right[0], self.features.T @ back, free[2] - right[2]

    def _expect(self, odds: Array, changes: Array) -> tuple[float, Array, Array]:
        """Gives the log of the total, the expected keys, and the expected uses of the weights of changes."""
        blended = np.exp(np.clip(changes[0] + self.style[:, None] * changes[1], -_FAR, _FAR))
        chances = odds.copy()
        moves, changed = blended[:, : 2 * KEYS].copy(), blended[self.owner, 2 * KEYS + self.strength]
        totals = expect(chances, moves, changed, self.stops)
        by_strength = np.zeros((len(moves), EDGE + 1))
        np.add.at(by_strength, (self.owner, self.strength), changed)
        uses = np.stack([self.trust, self.trust * self.style]) @ np.hstack([moves, by_strength])
        return float(self.trust @ totals), self.trust[self.owner, None] * chances, uses


def fit_chains(
    examples: Sequence[Chain],
    shrink: Array,
    changes: Sequence[Sequence[Sequence[int]]],
    rarest: float,
    rounds: int,
    advance: Callable[[int], None],
) -> Fitted:
    """Gives what to add to the rows, and the new `changes`, so that the labels are likeliest.

    `shrink` holds back the weights that all songs share, and those of style.
    """
    problem = _Problem(examples, rarest)
    size = 2 * len(problem.names) * KEYS
    held = np.concatenate([np.repeat(shrink, size // 2), np.full(2 * _CHANGES, 0.5)])
    usual = np.zeros(len(held))
    usual[size:] = np.hstack(changes).ravel() / SCALE
    # Common features have steep slopes. Evening those out lets the search end in far fewer rounds.
    steep = np.repeat(problem.features.power(2).sum(0), KEYS) * 0.002
    stretch = 1 / np.sqrt(held + np.concatenate([steep, np.ones(2 * _CHANGES)]))

    def loss(step: Array) -> tuple[float, Array]:
        away = step * stretch
        at = usual + away
        value, *slopes = problem.loss(at[:size].reshape(-1, KEYS), at[size:].reshape(2, -1))
        return value + held @ away**2 / 2, stretch * (
            np.concatenate([s.ravel() for s in slopes]) + held * away
        )

    found = optimize.minimize(
        loss,
        0 * usual,
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": rounds},
        callback=lambda _: advance(1),
    )
    advance(rounds - found.nit)
    best = np.rint(SCALE * (usual + found.x * stretch)).astype(int)
    weights, moves = np.hstack(best[:size].reshape(2, -1, KEYS)), best[size:].reshape(2, -1)
    rows = dict(zip(problem.names, weights.tolist(), strict=True))
    return Fitted(rows, [moves[:, : 2 * KEYS].tolist(), moves[:, 2 * KEYS :].tolist()])
