"""How a long job is run. None of this changes its result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from itertools import chain
from pkgutil import resolve_name
from typing import Any, TypeVar

from attrs import frozen

from harmtrace.errors import HarmTraceError
from harmtrace.measures.workers import Threads, Workers
from harmtrace.music import Song
from harmtrace.progress import Progress, unseen

T = TypeVar("T")

CHUNK = 32  # songs in each call that `map` makes


def chunks(songs: Sequence[Song]) -> list[Sequence[Song]]:
    return [songs[at : at + CHUNK] for at in range(0, len(songs), CHUNK)]


@frozen(kw_only=True)
class Execution:
    """Blocks are scored on `jobs` threads, or on the Dask cluster whose `scheduler` is named.

    Songs are encoded and analysed through `map`, a few in each call. The default starts no process, so a
    script needs no `__main__` guard.
    """

    jobs: int | None = None
    scheduler: str | None = None
    map: Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]] = map
    progress: Progress = unseen

    def each(self, work: Callable[[Sequence[Song]], list[T]], songs: Sequence[Song]) -> Iterator[T]:
        """`work` gives a result for each of the songs that it is given."""
        return chain.from_iterable(self.map(work, chunks(songs)))

    def workers(self) -> AbstractContextManager[Workers]:
        if self.scheduler is None:
            return closing(Threads(self.jobs))
        try:
            cluster = resolve_name("harmtrace.retrieval.dask:Cluster")
        except ImportError:
            raise HarmTraceError("a scheduler needs Dask: pip install '.[dask]' in the checkout") from None
        return closing(cluster(self.scheduler))


LOCAL = Execution()
