"""The one place where pydantic checks outside data, and where its errors become ours."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

from harmtrace.errors import HarmTraceError

T = TypeVar("T")
Location: TypeAlias = tuple[str | int, ...]
Explain: TypeAlias = Callable[[str, Location], HarmTraceError]  # from pydantic's message and its place


def in_field(whole: str) -> Explain:
    """Places a fault by the fields that lead to it, as in `analysis.chords.2.key`."""
    return lambda message, location: HarmTraceError(message, ".".join(map(str, (whole, *location))))


def validated(shape: type[T], value: object, explain: Explain) -> T:
    """Gives `value` as a `shape`, which is any type that pydantic knows."""
    return guarded(lambda: cast(T, _adapter(cast(Hashable, shape)).validate_python(value)), explain)


def parsed(shape: type[T], text: str | bytes, explain: Explain) -> T:
    """Reads JSON text as a `shape`."""
    return guarded(lambda: cast(T, _adapter(cast(Hashable, shape)).validate_json(text)), explain)


def guarded(validate: Callable[[], T], explain: Explain) -> T:
    """Makes a call that validates, and raises the first fault that pydantic finds as our own error."""
    try:
        return validate()
    except _pydantic().ValidationError as error:
        fault = error.errors()[0]
    raise explain(fault["msg"][:1].lower() + fault["msg"][1:], fault["loc"])


@cache
def _adapter(shape: Hashable) -> Any:
    return _pydantic().TypeAdapter(shape)


def _pydantic() -> Any:
    import pydantic  # it takes longer to import than a chart takes to analyse

    return pydantic
