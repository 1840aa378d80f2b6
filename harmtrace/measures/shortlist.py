"""Scores one query against a corpus. In a very large one, only the promising songs are scored exactly."""

import numpy as np
from numpy.typing import NDArray

from harmtrace.measures.encoding import Encoded
from harmtrace.measures.matrix import check_scorable, similarities, similarities_on
from harmtrace.measures.measure import Measure
from harmtrace.measures.workers import Workers

ALWAYS_EXACT = 250_000  # songs; so many are scored exactly in the time that a million are estimated
SHARE = 0.02  # of a larger corpus, which is scored exactly
_PER_HIT = 100  # and at least so many songs for each hit that is wanted


def best_scores(
    workers: Workers, measure: Measure, query: Encoded, targets: Encoded, top: int
) -> NDArray[np.float64]:
    """Gives each target's score, or minus infinity if a first pass has ruled it out of the `top`."""
    count, rough = max(round(SHARE * len(targets)), _PER_HIT * top), measure.rough()
    if rough is None or len(targets) <= max(ALWAYS_EXACT, 2 * count):
        return np.asarray(similarities_on(workers, measure, query, targets)[0])
    check_scorable(measure, query, targets)
    [estimates] = similarities_on(workers, rough, query, targets)
    promising = np.sort(np.argpartition(estimates, -count)[-count:])
    scores = np.full(len(targets), -np.inf)
    scores[promising] = similarities(measure, query, targets.take(promising), workers.count)[0]
    return scores
