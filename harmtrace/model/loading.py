"""Finding a model by the name that a user gives."""

import importlib
import importlib.util
import json
import sys
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from harmtrace.errors import HarmTraceError, expect
from harmtrace.model.costs import read_costs
from harmtrace.model.model import Model

BUILT_IN = ("jazz", "pop", "paper")
DEFAULT = "jazz"
BASE = "(model)"  # in a file of costs, the built-in model that they are for

ModelLike: TypeAlias = Model | str | None


def load_model(model: ModelLike = None) -> Model:
    """By name, from fitted `costs.json`, or from `file.py:NAME` or `module:NAME`, which this runs."""
    if isinstance(model, Model):
        return model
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
        module = _run(Path(source).resolve()) if source.endswith(".py") else importlib.import_module(source)
    except HarmTraceError as error:
        raise error.at(source) from error
    except Exception as error:  # the user's code may raise anything
        raise HarmTraceError(f"cannot load it: {type(error).__name__}: {error}", source) from error
    found = getattr(module, attribute, None)
    if not isinstance(found, Model):
        raise HarmTraceError(f"{attribute} must be a model, such as `{attribute} = PAPER + MyRule`", source)
    return found


def is_built_in(model: Model) -> bool:
    return model.name in BUILT_IN and model is load_model(model.name)


@lru_cache(maxsize=8)
def _fitted(path: str, text: str) -> Model:
    """Only a built-in name is followed: a file must never choose what code runs."""
    if (costs := json.loads(text)).get(BASE) not in BUILT_IN:
        raise HarmTraceError("these costs name no built-in model: give them to `with_costs` in yours", path)
    try:
        return load_model(costs[BASE]).with_costs(costs)
    except HarmTraceError as error:
        raise error.at(path) from None


@cache
def _run(path: Path) -> ModuleType:
    # Reflection finds a class's names through its module, so the module must be registered.
    spec = importlib.util.spec_from_file_location(f"<{path}>", path)
    assert spec
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    # Not through Python's bytecode, which misses an edit that keeps the file's size within a second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
