"""The one exception that bad input causes."""

from math import inf
from numbers import Integral
from types import UnionType


class HarmTraceError(Exception):
    """Bad input. The message names the file, the place and the cause, as far as each is known."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause

    def at(self, place: str) -> "HarmTraceError":
        """Gives the same error inside a wider place: a file around a line, or a line around a chord."""
        return type(self)(self.cause, f"{place}, {self.place}" if self.place else place)


def expect(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    """Refuses an argument of the wrong type."""
    if not isinstance(value, kind):
        raise HarmTraceError(f"{name} must be {wanted}, not {value!r:.40}")


def expect_count(name: str, value: object, most: float = inf) -> None:
    """Refuses an argument that is no whole number from 1 up to `most`."""
    if not (isinstance(value, Integral) and 1 <= int(value) <= most):
        wanted = "1 or more" if most == inf else f"from 1 to {most}"
        raise HarmTraceError(f"{name} must be {wanted}, not {value!r:.40}")
