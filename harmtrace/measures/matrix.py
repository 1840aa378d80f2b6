"""Scores many songs against many, in blocks that are put together a stripe of rows at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.measures.encoding import Encoded
from harmtrace.measures.measure import Measure, Scores
from harmtrace.measures.workers import Threads, Workers

# A block's queries share each look-up of scores, so more are better until their rows outgrow the cache.
BLOCK_QUERY_CODES = 32_768
# Enough targets to keep every lane busy beside a very long one, and a bound on a block's memory.
BLOCK_SONGS = 2_048
# For a few queries a block takes more, or setting it up would be much of its time.
FEW_QUERIES, FEW_QUERIES_CODES = 4, 2**20
STRIPE_PAIRS = 2**24  # a bound on a stripe's memory


class NoScore(HarmTraceError, ArithmeticError):
    """A score is NaN. It would otherwise drop its song from a ranking without a word."""


class Stripe(NamedTuple):
    """Consecutive rows of a matrix. If mirrored, they start at the diagonal and serve as columns too."""

    rows: slice
    scores: Scores
    mirrored: bool

    def write(self, matrix: NDArray[np.floating[Any]]) -> None:
        """Copies the scores to their places in the whole matrix."""
        if self.mirrored:
            matrix[self.rows, self.rows.start :] = self.scores
            matrix[self.rows.start :, self.rows] = self.scores.T
        else:
            matrix[self.rows] = self.scores


def check_scorable(measure: Measure, queries: Encoded, targets: Encoded) -> None:
    """Refuses at once a pair that would take minutes or hours."""
    if (
        cells := queries.derived("longest", _longest) * targets.derived("longest", _longest)
    ) > measure.max_cells:
        rows, columns = np.diff(queries.starts), np.diff(targets.starts)
        raise HarmTraceError(
            f"query {rows.argmax() + 1} and song {columns.argmax() + 1} are too long to score together: "
            f"they make {cells:,} pairs of symbols, and the limit of {measure.name} is {measure.max_cells:,}"
        )


def _longest(songs: Encoded) -> int:
    return int(np.diff(songs.starts).max(initial=0))


def similarities(
    measure: Measure,
    queries: Encoded,
    targets: Encoded,
    jobs: int | None = None,
    dtype: DTypeLike = np.float64,
) -> NDArray[Any]:
    """Gives a row of scores for each query and a column for each target, using `jobs` threads."""
    with closing(Threads(jobs)) as workers:
        return similarities_on(workers, measure, queries, targets, dtype)


def similarities_on(
    workers: Workers, measure: Measure, queries: Encoded, targets: Encoded, dtype: DTypeLike = np.float64
) -> NDArray[Any]:
    """Gives the same as `similarities`, using these workers."""
    result = np.empty((len(queries), len(targets)), dtype)
    for stripe in stripes(measure, queries, targets, workers):
        stripe.write(result)
    return result


def stripes(
    measure: Measure, queries: Encoded, targets: Encoded, workers: Workers, first_row: int = 0
) -> Iterator[Stripe]:
    """Gives the matrix from `first_row` down. If both sides are one object, it may be mirrored."""
    if not len(targets):
        return
    check_scorable(measure, queries, targets)
    mirrored = measure.symmetric and queries is targets
    columns = _columns(targets, _column_count(queries, targets, workers.count))
    started: deque[tuple[slice, list[Callable[[], Scores]]]] = deque()

    def finish_oldest() -> Stripe:
        rows, blocks = started.popleft()
        if np.isnan(scores := np.hstack([wait() for wait in blocks])).any():
            raise NoScore(f"{measure.name} gave a score that is not a number")
        return Stripe(rows, scores, mirrored)

    for rows in _row_spans(queries, first_row, len(targets)):
        some, left = queries[rows], rows.start if mirrored else 0
        needed = ((block, max(left - start, 0)) for start, block in columns if start + len(block) > left)
        started.append((rows, [workers.submit(measure, some, block, skip) for block, skip in needed]))
        # Wait for a stripe only once the later ones can keep every worker busy.
        while sum(len(blocks) for _, blocks in started) - len(started[0][1]) >= 2 * workers.count:
            yield finish_oldest()
    while started:
        yield finish_oldest()


def _row_spans(queries: Encoded, start: int, columns: int) -> Iterator[slice]:
    most = min(BLOCK_SONGS, ceil(STRIPE_PAIRS / columns))
    while start < len(queries):
        full = int(np.searchsorted(queries.starts, queries.starts[start] + BLOCK_QUERY_CODES))
        stop = min(full, start + most, len(queries))
        yield slice(start, stop)
        start = stop


def _column_count(queries: Encoded, targets: Encoded, workers: int) -> int:
    """Gives each worker equally many blocks, so that a single query keeps them all busy to the end."""
    blocks = len(targets) / BLOCK_SONGS
    if len(queries) < FEW_QUERIES:
        blocks = min(blocks, max(blocks / FEW_QUERIES, len(targets.codes) / FEW_QUERIES_CODES))
    return min(len(targets), workers * ceil(blocks / workers))


def _columns(targets: Encoded, count: int) -> list[tuple[int, Encoded]]:
    """Cuts the targets into equal blocks. They are kept, so a cluster can tell which it already has."""
    if count == 1:
        return [(0, targets)]
    spans = pairwise(len(targets) * span // count for span in range(count + 1))
    return targets.derived(count, lambda songs: [(start, songs[start:stop]) for start, stop in spans])
