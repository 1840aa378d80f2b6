"""What the cache knows a measure by."""

from pydantic import BaseModel

from harmtrace import cache
from harmtrace.measures.measure import Measure
from harmtrace.measures.modelled import Modelled
from harmtrace.model import Model
from harmtrace.model.digest import cache_key
from harmtrace.model.loader import is_built_in


def fingerprint_of(measure: Measure) -> str:
    """It takes analyses to make, so it is kept where none of the user's code has a part in it."""
    built_in = not isinstance(measure, Modelled) or is_built_in(measure.grammar)
    key = _settings(measure) if built_in else None
    return cache.kept("fingerprint", key, lambda: measure.fingerprint.encode()).decode()


def encoding_key(measure: Measure) -> str | None:
    """None for a class or a function of the user's, which may depend on anything."""
    model = cache_key(measure.grammar) if isinstance(measure, Modelled) else "no model"
    return model and (settings := _settings(measure)) and f"{settings} {model} {fingerprint_of(measure)}"


def _settings(measure: Measure) -> str | None:
    return f"{type(measure)} {dict(measure)}" if _is_plain(measure) else None


def _is_plain(value: object) -> bool:
    if isinstance(value, BaseModel):
        return type(value).__module__.startswith("harmtrace.") and _is_plain(tuple(vars(value).values()))
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, (float, int, str, Model))
