"""Finds measures by their names, and names them in results."""

from collections.abc import Iterable
from typing import TypeAlias, cast

from harmtrace.errors import HarmTraceError
from harmtrace.measures.cover import Cover, CustomCover
from harmtrace.measures.csas import Csas
from harmtrace.measures.harmtrace import HarmTrace
from harmtrace.measures.measure import Measure
from harmtrace.measures.modelled import Modelled
from harmtrace.measures.tpsd import Tpsd
from harmtrace.measures.triadalign import TriadAlign

MeasureLike: TypeAlias = str | Measure

MEASURES: dict[str, Measure] = {
    each.name: each for each in (Cover(), HarmTrace(), TriadAlign(), Csas(), Tpsd())
}
DEFAULT_MEASURE = Cover.name


def as_measure(measure: MeasureLike | None) -> Measure:
    """Gives the measure itself, or the one of that name with its default settings."""
    if isinstance(measure, Measure):
        return measure
    measure = DEFAULT_MEASURE if measure is None else measure
    if not isinstance(measure, str) or measure not in MEASURES:
        raise HarmTraceError(f"there is no measure {measure!r}; choose from {', '.join(MEASURES)}")
    return MEASURES[measure]


def as_measures(measures: Iterable[MeasureLike] | MeasureLike) -> list[Measure]:
    """Gives a list of different measures, from one or several measures or names."""
    several = isinstance(measures, Iterable) and not isinstance(measures, str | Measure)
    return list(
        dict.fromkeys(map(as_measure, cast(Iterable[MeasureLike], measures if several else [measures])))
    )


def label_of(measure: Measure) -> str:
    """Gives a built-in measure's name, or else its class with the settings that are not the default."""
    built_in = MEASURES.get(measure.name)
    if measure == built_in:
        return measure.name
    fields = type(measure).model_fields
    changed = [f"{k}={v!r}" for k, v in measure if k in fields and fields[k].repr and v != fields[k].default]
    if isinstance(measure, Modelled) and measure.model != fields["model"].default:
        changed.append(f"model={measure.grammar.name}")
    return f"{type(built_in if isinstance(measure, CustomCover) else measure).__name__}({', '.join(changed)})"
