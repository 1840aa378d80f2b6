"""What made an analysis, which is needed to edit it or to ask for more of its probabilities."""

from __future__ import annotations

from typing import NamedTuple

from harmtrace.analysis.chances import Chances
from harmtrace.errors import HarmTraceError
from harmtrace.model import Model, ModelLike, load_model
from harmtrace.model.loader import BUILT_IN


class MadeBy(NamedTuple):
    """The model of an analysis, and its trees. A pickle leaves them out, as they may not open elsewhere."""

    model: Model | None = None
    chances: Chances | None = None

    def __reduce__(self) -> tuple[type[MadeBy], tuple[()]]:
        return MadeBy, ()


def model_named(name: str, given: ModelLike) -> Model:
    """Gives the given model, or else a built-in one. No other name is followed, so a file never runs code."""
    built_in = name.removesuffix("-revised")  # other costs leave the rules as they are
    if given is None and built_in not in BUILT_IN:
        raise HarmTraceError(f"this analysis was made with the model {name!r}: pass it as `model`")
    return load_model(given or built_in)
