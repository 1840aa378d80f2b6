"""Fitting the evidence for cadences, as a logistic regression over the kinds of cadence and none."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from harmtrace.keys.weights import SCALE
from harmtrace.learning.descent import Vector
from harmtrace.learning.rules import Lesson
from harmtrace.model.cadence_features import KINDS, ROW, CadenceWeights

_FIRMNESS = 4.0
_RAREST = 5  # chords: a feature of fewer gets no weights
_SLIGHTEST = 5  # hundredths of a nat: smaller weights are not worth keeping
# The F1 is highest where a cadence is named at a chance of about half the F1, and so of about a third.
_CADENCE_WEIGHT = 2.0


def fit_cadences(lessons: Sequence[Lesson], present: CadenceWeights, firmness: float) -> CadenceWeights:
    """Gives the weights under which the labels are likeliest. The present ones are the prior."""
    rows: list[list[str]] = []
    labels: list[int] = []
    styles: list[float] = []
    for example, hearing, _ in lessons:
        kinds = {hearing.held.heard_at(at): kind for at, kind in enumerate(example.cadences) if kind}
        by_span = {hearing.finder.span_at[at]: 1 + KINDS.index(kind) for at, kind in kinds.items()}
        rows += hearing.cadence_features()
        styles += [hearing.finder.style] * len(hearing.finder.spans)
        labels += [by_span.get(span, 0) for span in range(len(hearing.finder.spans))]
    counts = Counter(feature for row in rows for feature in row)
    names = sorted(feature for feature, count in counts.items() if count >= _RAREST or feature in present)
    if not names:
        return present
    number = {name: at for at, name in enumerate(names)}
    cells = [(at, number[feature]) for at, row in enumerate(rows) for feature in row if feature in number]
    features = sparse.csr_array((np.ones(len(cells)), np.transpose(cells)), shape=(len(rows), len(names)))
    right = np.eye(1 + len(KINDS))[labels]
    weight = np.where(right[:, :1], 1, _CADENCE_WEIGHT)
    start = np.array([present.get(name, [0] * ROW) for name in names]).ravel() / SCALE
    by_style = np.array(styles)[:, None]
    held = firmness * _FIRMNESS

    def loss(weights: Vector) -> tuple[float, Vector]:
        shared, styled = np.hsplit(features @ weights.reshape(-1, ROW), 2)
        scores = np.pad(shared + by_style * styled, ((0, 0), (1, 0)))
        logs, away = special.log_softmax(scores, axis=1), weights - start
        error = (weight * (np.exp(logs) - right))[:, 1:]
        slope = features.T @ np.hstack([error, by_style * error])
        return held * away @ away / 2 - np.sum(weight * right * logs), slope.ravel() + held * away

    found = np.rint(SCALE * optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x).astype(int)
    fitted = {**present, **dict(zip(names, found.reshape(-1, ROW).tolist(), strict=True))}
    return {name: row for name, row in fitted.items() if max(map(abs, row)) >= _SLIGHTEST}
