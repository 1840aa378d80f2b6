"""Work that two analyses of one song have in common, such as those with and without the file's key."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from harmtrace.generic import Derivation
from harmtrace.keys import KeyFinder
from harmtrace.music import Song


class Work(NamedTuple):
    finder: KeyFinder
    cheapest: dict[Hashable, list[Derivation]] | None = None  # by all that the parser is given; one or none


_DONE: ContextVar[dict[int, Work] | None] = ContextVar("done", default=None)


@contextmanager
def sharing_work() -> Iterator[None]:
    """Within it, a song is not heard or parsed twice in the same way. It holds every song until it ends."""
    token = _DONE.set({})
    try:
        yield
    finally:
        _DONE.reset(token)


def work_on(song: Song) -> Work:
    if (done := _DONE.get()) is None:
        return Work(KeyFinder(song))
    return done.setdefault(id(song), Work(KeyFinder(song), {}))
