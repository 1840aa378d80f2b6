"""Runs the blocks of a matrix, on threads or on other workers."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol

from harmtrace.cores import job_count
from harmtrace.measures.encoding import Encoded
from harmtrace.measures.measure import Measure, Scorer, Scores

_AT_ONCE = 10**9  # cells, which are scored before anyone could interrupt them


class Workers(Protocol):
    """Anything that scores blocks of a matrix at the same time, such as threads or a cluster."""

    @property
    def count(self) -> int:
        """Tells how many blocks run at once."""

    def submit(self, measure: Measure, queries: Encoded, targets: Encoded, skip: int) -> Callable[[], Scores]:
        """Starts on a block, without its first `skip` targets. Calling the result waits for the scores."""

    def close(self) -> None:
        """Stops whatever is still running."""


class Threads:
    """Scores blocks on this machine. Even one long job gets a thread, so that Ctrl-C reaches the caller."""

    def __init__(self, jobs: int | None = None) -> None:
        self.count = job_count(jobs)
        self._pool = ThreadPoolExecutor(self.count)
        self._running: set[Scorer] = set()
        self._closed = False

    def submit(self, measure: Measure, queries: Encoded, targets: Encoded, skip: int) -> Callable[[], Scores]:
        """Starts on a block, and gives a function that waits for its scores."""
        if self.count == 1 and len(queries.codes) * len(targets.codes) < _AT_ONCE:
            return partial(self._score, measure, queries, targets[skip:])
        return self._pool.submit(self._score, measure, queries, targets[skip:]).result

    def close(self) -> None:
        """Cancels the blocks that are running or waiting."""
        self._closed = True
        for scorer in self._running.copy():
            scorer.cancel()
        self._pool.shutdown(cancel_futures=True)

    def _score(self, measure: Measure, queries: Encoded, targets: Encoded) -> Scores:
        scorer = measure.scorer(queries, targets)
        self._running.add(scorer)
        try:
            if self._closed:  # while this block was being set up
                raise InterruptedError
            return scorer.run()
        finally:
            self._running.discard(scorer)
