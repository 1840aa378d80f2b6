"""This module types `functools.cache` so that a function keeps its signature and may take classes."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def memoised(function: F) -> F:
    """Makes a function remember all its results, as `functools.cache` does."""
    return cast(F, cache(function))
