"""The processes that do the jobs, so that one can be stopped at its time limit and holds up no other.

Quick workers follow the typing. Slow ones, which give way to them, do all that may take a while.
"""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from harmtrace import cache
from harmtrace.cores import end_with_parent, process_count
from harmtrace.errors import HarmTraceError
from harmtrace.workbench import editor
from harmtrace.workbench.bench import Bench, Lengthy, Models
from harmtrace.workbench.requests import Typing
from harmtrace.workbench.songbooks import Songbook

R = TypeVar("R")
T = TypeVar("T")

QUICK_SECONDS, SLOW_SECONDS = 5, 30
_MOST_QUICK, _SLOW = 6, 3  # workers
_MOST_WAITING = 100  # jobs of each kind

_bench: Bench  # in a worker


class Unanswered(Exception):
    """A job was not done, through no fault in the request's form. The message is for the user."""


class _Pool:
    def __init__(self, size: int, seconds: float, models: Sequence[str], songbook: Songbook | None) -> None:
        # Forking a server with threads is not safe. A fork server has none, and does the imports once.
        context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
        context.set_forkserver_preload([f"{__package__}.server"])
        self._pool = ProcessPool(size, initializer=_start, initargs=[models, songbook], context=context)
        self._seconds, self._waiting = seconds, 0

    async def run(self, job: Callable[[Bench, R], T], request: R) -> T:
        if self._waiting >= _MOST_WAITING:
            raise Unanswered("the server is too busy: try again in a moment")
        self._waiting += 1
        try:
            result: T = await asyncio.wrap_future(self._pool.submit(_do, self._seconds, job, request))
        except TimeoutError:
            cause = f"this took more than the {self._seconds:g} seconds that a request may take"
            raise Unanswered(f"{cause}: try a shorter tune or a smaller songbook") from None
        except ProcessExpired:
            raise Unanswered("the work was stopped, perhaps for lack of memory") from None
        finally:
            self._waiting -= 1
        return result

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


class Workers:
    """A pool of quick workers and one of slow ones. `models` are names, as `--model` takes them."""

    def __init__(self, models: Sequence[str], songbook: Songbook) -> None:
        self._quick = _Pool(min(process_count(None), _MOST_QUICK), QUICK_SECONDS, models, None)
        self._slow = _Pool(_SLOW, SLOW_SECONDS, models, songbook)

    async def start(self) -> None:
        """Starts them all, and waits until the editor can be answered."""
        await self.quickly(_nothing, None)
        self._waking = asyncio.create_task(self.slowly(_nothing, None))

    async def quickly(self, job: Callable[[Bench, R], T], request: R) -> T:
        """Does a job that is usually short."""
        try:
            return await self._quick.run(job, request)
        except Lengthy:
            return await self.slowly(job, request)

    async def slowly(self, job: Callable[[Bench, R], T], request: R) -> T:
        """Does a job that may take a while, or that needs the songbook."""
        return await self._slow.run(job, request)

    def close(self) -> None:
        """Ends them all."""
        self._quick.close()
        self._slow.close()


def _start(models: Sequence[str], songbook: Songbook | None) -> None:
    """Compiles the models and the templates, and from then on writes nothing to the disk."""
    global _bench
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the server's
    end_with_parent()
    if songbook and sys.platform != "win32":
        os.nice(10)
    warnings.simplefilter("ignore")  # what one user's songs cause is not for the server's terminal
    _bench = Bench(Models.load(models), songbook)
    for name in _bench.models.by_name:
        for source in ("Dm7 G7 | C", "Dm7b5 G7 | Cm"):
            with suppress(HarmTraceError):  # a user's model may lack the mode
                editor.editing(_bench, Typing(source=source, model=name))
    os.environ[cache.VARIABLE], sys.dont_write_bytecode = "off", True
    gc.freeze()
    gc.set_threshold(100_000)  # as for a command: a job makes many objects, and few cycles


def _do(job: Callable[[Bench, Any], T], request: object) -> T:
    return job(_bench, request)


def _nothing(bench: Bench, request: None) -> None:
    pass
