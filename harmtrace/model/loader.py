"""This module finds a model by the name that a user gives."""

import json
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

from harmtrace.errors import HarmTraceError, expect
from harmtrace.model.costs import read_costs
from harmtrace.model.model import Model
from harmtrace.model.model_file import module_of

BUILT_IN = ("jazz", "pop", "classical", "paper")
DEFAULT = "jazz"
BASE = "(model)"  # In a file of costs, this key names the built-in model that they are for.

ModelLike: TypeAlias = Model | str | None
M = TypeVar("M", bound=ModelLike)


class _LoadedName(str):
    """This is a model's name that keeps the model it stood for. Another process loads the model anew."""

    model: Model

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and getattr(other, "model", self.model) == self.model

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce__(self) -> tuple[Any, ...]:
        return as_it_is_now, (str(self),)


def as_it_is_now(model: M) -> M:
    """Ties a name to its present model, so that an edit to the file cannot change a job that is under way."""
    if not isinstance(model, str) or isinstance(model, _LoadedName) or model in BUILT_IN:
        return model
    name = _LoadedName(model)
    name.model = load_model(model)
    return cast(M, name)


def load_model(model: ModelLike = None) -> Model:
    """Gives the model that a name stands for. A `Model` is given back as it is, and None means "jazz".

    - "jazz", "pop", "classical" and "paper" are the built-in models.
    - "costs.json" is a built-in model with the costs that `harmtrace fit` wrote to that file.
    - "file.py:NAME" runs the file and takes its variable NAME. The file is run again once it has been edited,
      or a module beside it that it imports has.
    - "module:NAME" imports the module in the usual way.
    """
    if isinstance(model, Model):
        return model
    if isinstance(model, _LoadedName):
        return model.model
    expect("model", model, str | None, "a Model or its name")
    name = DEFAULT if model is None else model
    if name.lower().endswith(".json"):
        return _fitted(name, json.dumps(read_costs(name)))
    if name in BUILT_IN:
        name = f"harmtrace.model.{name}:{name.upper()}"
    source, _, attribute = name.rpartition(":")
    if not source:
        known = ", ".join(BUILT_IN)
        raise HarmTraceError(f"there is no model {name!r}: give {known}, file.py:NAME or module:NAME")
    try:
        module = module_of(Path(source).resolve()) if source.endswith(".py") else import_module(source)
    except HarmTraceError as error:
        raise error.at(source) from error
    except Exception as error:  # the user's code may raise anything
        raise HarmTraceError(f"cannot load it: {type(error).__name__}: {error}", source) from error
    found = getattr(module, attribute, None)
    if not isinstance(found, Model):
        raise HarmTraceError(f"{attribute} must be a model, such as `{attribute} = JAZZ + MyRule`", source)
    return found


def is_built_in(model: Model) -> bool:
    """Tells whether a model is one of the built-in ones, unchanged."""
    return model.name in BUILT_IN and model is load_model(model.name)


@lru_cache(maxsize=8)
def _fitted(path: str, text: str) -> Model:
    """Loads a file of costs. It may name only a built-in model, as data must never choose what code runs."""
    if (costs := json.loads(text)).get(BASE) not in BUILT_IN:
        raise HarmTraceError("these costs name no built-in model: give them to `with_costs` in yours", path)
    try:
        return load_model(costs[BASE]).with_costs(costs)
    except HarmTraceError as error:
        raise error.at(path) from None
