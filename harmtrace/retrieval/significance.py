"""The figures of a retrieval experiment, and whether two measures differ by more than chance."""

from collections.abc import Sequence
from itertools import combinations
from math import inf, sqrt
from statistics import fmean

import numpy as np
import scipy
from attrs import frozen
from numpy.typing import NDArray

RESAMPLES = 2_000


@frozen
class Friedman:
    """The result of Friedman's test of whether any of the measures differ."""

    chi_squared: float
    degrees_of_freedom: int
    p: float


@frozen
class Contrast:
    """Tukey's HSD for two measures. `difference` is in mean rank, and positive if `a` does better."""

    a: str
    b: str
    difference: float
    p: float


def version_ranks(scores: NDArray[np.float64], query: int, work: Sequence[int]) -> tuple[int, ...]:
    """Gives the ranks of the query's other versions, from 1. Each comes after other tunes that it ties."""
    strangers = np.delete(scores, work)
    versions = np.sort(scores[[song for song in work if song != query]])[::-1]
    beaten = np.searchsorted(np.sort(strangers), versions)
    return tuple((len(strangers) - beaten + np.arange(1, len(versions) + 1)).tolist())


def average_precision(ranks: Sequence[int]) -> float:
    """Gives the mean of the precision at each of the ranks, in rising order, where a version was found."""
    return fmean(found / rank for found, rank in enumerate(ranks, 1))


def bootstrap_interval(values: Sequence[float], groups: Sequence[str], seed: int) -> tuple[float, float]:
    """Gives the mean's 95% interval. Whole groups are drawn, as a tune's versions rise and fall together."""
    _, group = np.unique(groups, return_inverse=True)
    sums, sizes = np.bincount(group, values), np.bincount(group)
    random = np.random.default_rng(seed)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    low, high = np.quantile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975])
    return float(low), float(high)


def rank_tests(
    names: Sequence[str], values: Sequence[Sequence[float]]
) -> tuple[Friedman, tuple[Contrast, ...]]:
    """Runs Friedman's test on a row of values for each measure, and Tukey's HSD on the same ranks.

    scipy's own Friedman test refuses two measures, and its HSD treats the rows as independent.
    """
    ranks = scipy.stats.rankdata(values, axis=0)
    measures, queries = ranks.shape
    means = ranks.mean(axis=1) - (measures + 1) / 2
    # The standard error of a mean rank, corrected for ties. If everything ties, nothing differs.
    error = sqrt(ranks.var(axis=0, ddof=1).mean() / queries) or inf
    chi_squared = float(np.sum((means / error) ** 2))

    def contrast(a: int, b: int) -> Contrast:
        difference = float(means[a] - means[b])
        p = scipy.stats.studentized_range.sf(abs(difference) / error, measures, inf)
        return Contrast(names[a], names[b], difference, float(p))

    friedman = Friedman(chi_squared, measures - 1, float(scipy.stats.chi2.sf(chi_squared, measures - 1)))
    return friedman, tuple(contrast(a, b) for a, b in combinations(range(measures), 2))
