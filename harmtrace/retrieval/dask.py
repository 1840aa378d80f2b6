"""Scoring blocks on Dask distributed."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import cast
from weakref import WeakKeyDictionary

from distributed import Client, Future, KilledWorker
from distributed.comm import CommClosedError, resolve_address

from harmtrace import measures
from harmtrace.errors import HarmTraceError
from harmtrace.measures import Encoded, Measure
from harmtrace.measures.measure import Scores

CONNECT_SECONDS = 10
FETCH_SECONDS = 2
WORKER_SECONDS = 15  # for one to join or come back
ANSWER_SECONDS = 30  # for the scheduler to say how many workers it has


def _is_news(record: logging.LogRecord) -> bool:
    """Dask logs a traceback when a client closes while it tries to reconnect, which our own error covers."""
    return not (isinstance(record.msg, asyncio.CancelledError) or record.funcName == "_reconnect")


logging.getLogger("distributed.client").addFilter(_is_news)


class Cluster:
    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        try:
            resolve_address(scheduler)  # a client that is given a malformed address hangs on exit
            self._client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise HarmTraceError(f"cannot reach the scheduler: {error}", scheduler) from None
        self._sent: WeakKeyDictionary[Encoded, Future] = WeakKeyDictionary()
        try:
            with self._connected():
                self.count = max(self._threads(), 1)
        except HarmTraceError:
            self.close()
            raise

    def submit(self, measure: Measure, queries: Encoded, targets: Encoded, skip: int) -> Callable[[], Scores]:
        with self._connected():
            block = self._send(queries), self._send(targets), skip
            future = self._client.submit(_score, measure.for_scoring(), _scoring_code(), *block, pure=False)

        def wait() -> Scores:
            with self._connected():
                return self._fetch(future)

        return wait

    def close(self) -> None:
        with suppress(OSError):  # a scheduler that is lost takes no leave
            self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Without its scheduler, Dask raises all kinds of error, depending on when it finds out."""
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except Exception as error:
            if self._client.status != "running" or isinstance(error, CommClosedError):
                raise self._lost() from None
            if isinstance(error, CancelledError | KilledWorker | OSError):
                cause = f"the cluster gave up on a block: {' '.join(str(error).split())}"
                raise HarmTraceError(cause, self._scheduler) from None
            raise

    def _lost(self) -> HarmTraceError:
        cause = "the connection to the scheduler was lost: see that it is running, and try again"
        return HarmTraceError(cause, self._scheduler)

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads(callback_timeout=ANSWER_SECONDS).values())
        except OSError:
            raise self._lost() from None

    def _fetch(self, future: Future) -> Scores:
        """Asks again for scores that are ready but do not come.

        A request that crosses a worker's death leaves the scheduler dialling that worker until its connection
        timeout, though another has long had the scores. A new request goes to whoever has them now.
        """
        patience = FETCH_SECONDS
        while (error := self._outcome(future)) is None:
            try:
                scores: Scores = future.result(patience)
            except TimeoutError:
                self._threads()  # which raises if the scheduler is silent too
                patience *= 2  # the network may just be slow
            else:
                return scores
        raise error

    def _outcome(self, future: Future) -> BaseException | None:
        """What a block raised, if anything. It may take any time, while there is a worker to do it."""
        deadline = time.monotonic() + WORKER_SECONDS
        while True:
            try:
                return cast(BaseException | None, future.exception(FETCH_SECONDS))
            except TimeoutError:
                if self._threads():
                    deadline = time.monotonic() + WORKER_SECONDS
                elif time.monotonic() > deadline:
                    cause = f"the cluster has had no workers for {WORKER_SECONDS} seconds"
                    raise HarmTraceError(f"{cause}: start one with `dask worker`", self._scheduler) from None

    def _send(self, songs: Encoded) -> Future:
        """Once only, and as a task: unlike scattered data, that outlives the worker that holds it."""
        if songs not in self._sent:
            self._sent[songs] = self._client.submit(Encoded, songs.codes, songs.starts, pure=False)
        return self._sent[songs]


@cache
def _scoring_code() -> str:
    files = sorted(Path(measures.__file__).parent.rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _score(measure: Measure, code: str, queries: Encoded, targets: Encoded, skip: int) -> Scores:
    if _scoring_code() != code:
        raise HarmTraceError(f"a worker has another version of HarmTrace, whose {measure.name} may differ")
    return measure.scorer(queries, targets[skip:]).run()
