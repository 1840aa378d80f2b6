"""A Dask cluster, which scores the blocks of a matrix and analyses songs for an index."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, cast
from weakref import WeakKeyDictionary

import cloudpickle
from distributed import Client, Future, KilledWorker
from distributed.comm import CommClosedError, resolve_address

from harmtrace.cache import code_digest
from harmtrace.errors import HarmTraceError
from harmtrace.measures import Encoded, Measure
from harmtrace.measures.measure import Scores

CONNECT_SECONDS = 10
FETCH_SECONDS = 2
WORKER_SECONDS = 15  # for one to join or come back
ANSWER_SECONDS = 30  # for the scheduler to say how many workers it has
_TASKS_PER_THREAD = 8


def _is_news(record: logging.LogRecord) -> bool:
    """Dask logs a traceback when a client closes while it tries to reconnect, which our own error covers."""
    return not (isinstance(record.msg, asyncio.CancelledError) or record.funcName == "_reconnect")


logging.getLogger("distributed.client").addFilter(_is_news)


class Cluster:
    """A connection to a scheduler. It turns every failure of the cluster into a `HarmTraceError`."""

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
        """Starts on a block, without its first `skip` targets. Calling the result waits for the scores."""
        with self._connected():
            block = self._send(queries), self._send(targets), skip
            future = self._client.submit(_score, measure.for_scoring(), code_digest(), *block, pure=False)

        def wait() -> Scores:
            with self._connected():
                return cast(Scores, self._fetch(future))

        return wait

    def map(self, work: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        """Gives what `work` makes of each item, in order. Only a few tasks for each thread are under way."""
        pickled = cloudpickle.dumps(work)  # so that the scheduler need not load the user's model
        pending: deque[Future] = deque()
        with self._connected():
            for item in items:
                pending.append(self._client.submit(_call, code_digest(), pickled, item, pure=False))
                if len(pending) > _TASKS_PER_THREAD * self.count:
                    yield self._fetch(pending.popleft())
            while pending:
                yield self._fetch(pending.popleft())

    def close(self) -> None:
        """Disconnects, which cancels whatever is still running."""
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
                cause = f"the cluster gave up on a task: {' '.join(str(error).split())}"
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

    def _fetch(self, future: Future) -> Any:
        """Gives a task's result, and asks again if that is ready but does not come.

        A request that crosses a worker's death leaves the scheduler dialling that worker until its connection
        timeout, though another has long had the result. A new request goes to whoever has it now.
        """
        patience = FETCH_SECONDS
        while (error := self._outcome(future)) is None:
            try:
                return future.result(patience)
            except TimeoutError:
                self._threads()  # which raises if the scheduler is silent too
                patience *= 2  # the network may just be slow
        raise error

    def _outcome(self, future: Future) -> BaseException | None:
        """Gives what a task raised, if anything. It may take any time, while there is a worker to do it."""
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
        """Sends codes once. They go as a task, which unlike scattered data outlives its worker."""
        if songs not in self._sent:
            self._sent[songs] = self._client.submit(Encoded, songs.codes, songs.starts, pure=False)
        return self._sent[songs]


def _score(measure: Measure, code: str | None, queries: Encoded, targets: Encoded, skip: int) -> Scores:
    _check_version(code)
    return measure.scorer(queries, targets[skip:]).run()


def _call(code: str | None, work: bytes, item: object) -> object:
    _check_version(code)
    try:
        function = cloudpickle.loads(work)
    except (HarmTraceError, ImportError, AttributeError) as error:
        raise HarmTraceError(f"a worker cannot load the model or the measure: {error}") from None
    return function(item)


def _check_version(code: str | None) -> None:
    if code_digest() != code:
        raise HarmTraceError("a worker has another version of HarmTrace, whose results may differ")
