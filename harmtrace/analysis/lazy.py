"""A value that is worked out only when it is asked for, as probabilities take longer than a tree does."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lazy(Generic[T]):
    """Stands for the result of a call. It is pickled as that result."""

    __slots__ = ("_arguments", "_function", "_results")

    def __init__(self, function: Callable[..., T], *arguments: object) -> None:
        self._function, self._arguments = function, arguments
        self._results: tuple[T, ...] = ()

    def get(self) -> T:
        """Gives the result, and makes the call if that has not been done."""
        self._results = self._results or (self._function(*self._arguments),)
        return self._results[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return value_of, (self.get(),)

    def __repr__(self) -> str:
        return repr(self.get())


def value_of(value: T | Lazy[T]) -> T:
    """Gives the value, and works it out if need be."""
    return value.get() if isinstance(value, Lazy) else value
