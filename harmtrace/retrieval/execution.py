"""How a long job is run. None of this changes its result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pkgutil import resolve_name
from typing import Any, TypeAlias, TypeVar

from attrs import frozen

from harmtrace.errors import HarmTraceError
from harmtrace.measures.workers import Threads, Workers
from harmtrace.progress import Progress, unseen

T = TypeVar("T")
Map: TypeAlias = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

CHUNK = 64  # songs in each call that a `map` makes


def chunks(items: Sequence[T]) -> list[Sequence[T]]:
    """Cuts songs into the batches that one call works on."""
    return [items[at : at + CHUNK] for at in range(0, len(items), CHUNK)]


@frozen(kw_only=True)
class Execution:
    """Where work is done. Scoring uses `jobs` threads, or the Dask cluster whose `scheduler` is named.

    Songs are encoded and analysed through `map`, a few in each call, except that `write_index` uses the
    cluster if there is one. The default starts no process, so a script needs no `__main__` guard.
    """

    jobs: int | None = None
    scheduler: str | None = None
    map: Map = map
    progress: Progress = unseen

    def workers(self) -> AbstractContextManager[Workers]:
        """Gives the threads or the cluster that score, for as long as a `with` block lasts."""
        return closing(Threads(self.jobs) if self.scheduler is None else self._cluster())

    @contextmanager
    def mapper(self) -> Iterator[Map]:
        """Gives the cluster's `map` if there is one, and otherwise this object's."""
        if self.scheduler is None:
            yield self.map
        else:
            with closing(self._cluster()) as cluster:
                yield cluster.map

    def _cluster(self) -> Any:
        try:
            cluster = resolve_name("harmtrace.retrieval.dask:Cluster")
        except ImportError:
            raise HarmTraceError("a scheduler needs Dask: pip install '.[dask]' in the checkout") from None
        return cluster(self.scheduler)


LOCAL = Execution()
