"""A pool of processes for work that is done in Python.

It is built on concurrent.futures, and not on loky, which never forks. Each of loky's workers imports the
package and loads the model again, so its pool took 0.55 s to give a first analysis, against 0.04 s here.
"""

import gc
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

from harmtrace.cli.signals import ENDINGS, uninterrupted
from harmtrace.cores import end_with_parent, process_count
from harmtrace.errors import HarmTraceError

T = TypeVar("T")
R = TypeVar("R")

_WORTH_A_PROCESS = 64  # songs; one takes about as long to start as these take to analyse
_CHUNK = 32  # songs; at the end, some workers wait while another finishes so many

# What a worker was started with.
_work: Callable[[Any], Any]
_inherited: Sequence[Any]


def map_in_order(
    work: Callable[[T], R], items: Sequence[T], jobs: int | None, songs_each: int = 1
) -> Generator[R, None, None]:
    """Gives what `work` makes of each item, in order. Few songs are done in this process."""
    size = max(_CHUNK // songs_each, 1)
    processes = min(process_count(jobs), len(items) * songs_each // _WORTH_A_PROCESS)
    if processes < 2:
        yield from map(work, items)
        return
    from concurrent import futures
    from multiprocessing import get_context

    # A forked worker has the items without pickling, and all that the first of them loaded and compiled.
    # Only on Linux is it safe to fork, and since Python 3.14 it must be asked for.
    forks = sys.platform == "linux"
    yield from map(work, items[:forks])
    context = get_context("fork" if forks else "spawn")
    pool = futures.ProcessPoolExecutor(processes, context, _start_worker, (work, items if forks else ()))
    try:
        # Only so many chunks are under way, or else their results would pile up before a slow reader.
        pending: deque[futures.Future[list[R]]] = deque()
        for start in range(forks, len(items), size):
            chunk = slice(start, start + size)
            with uninterrupted():  # it may start workers, and a half-started pool cannot be shut down
                pending.append(pool.submit(_each, chunk if forks else items[chunk]))
            if len(pending) > 2 * processes:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except futures.BrokenExecutor:
        raise HarmTraceError("a worker was killed, perhaps for lack of memory: try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _each(chunk: slice | Sequence[Any]) -> list[Any]:
    return list(map(_work, _inherited[chunk] if isinstance(chunk, slice) else chunk))


def _start_worker(work: Callable[[T], R], items: Sequence[T]) -> None:
    global _work, _inherited
    _work, _inherited = work, items
    gc.freeze()  # a collection would copy every page that it shares with the parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's
    for number in ENDINGS:
        if callable(signal.getsignal(number)):  # the parent's handler, which came with the fork
            signal.signal(number, signal.SIG_DFL)
    end_with_parent()
