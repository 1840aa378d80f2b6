"""This module reads and writes files of costs, which hold all the fitted numbers of a model.

Such a file is a JSON object from the names of rules to their costs. Names in round brackets hold the rest:
the frequencies of the rules, and the weights of joins, of keys and of cadences.
"""

import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from harmtrace.errors import HarmTraceError
from harmtrace.files import writing
from harmtrace.generic import FREQUENCIES, JOINS, Grammar, JoinCosts

KEYS, CADENCES = "(keys)", "(cadences)"
JOINS_FILE = Path(__file__).with_name("joins.json")


def read_costs(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Reads a file of costs, and gives the mapping that a model's `with_costs` takes."""
    try:
        return dict(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise HarmTraceError(f"cannot read costs: {error}", str(path)) from None


def write_costs(model: Grammar, path: str | os.PathLike[str]) -> None:
    """Writes all of a model's fitted numbers to a file that `read_costs` can read."""
    with writing(Path(path)) as stream:
        stream.write(costs_text(model).encode())


def costs_text(model: Grammar, notes: Mapping[str, str] = {}) -> str:
    """Gives the text that `write_costs` writes, after any `notes`. Their names must be in round brackets."""
    costs: dict[str, object] = {**notes, **{rule.__name__: model.cost(rule) for rule in model.rules}}
    if rarities := {
        rule.__name__: model.rarity(rule) for rule in model.rules if model.rarity(rule) != model.cost(rule)
    }:
        costs[FREQUENCIES] = rarities
    if model.joins:
        costs[JOINS] = model.joins.to_data()
    if keys := getattr(model, "key_weights", None):
        costs[KEYS] = keys.data
    if cadences := getattr(model, "cadence_weights", None):
        costs[CADENCES] = cadences
    lines = (f"{json.dumps(name)}: {json.dumps(cost, separators=(',', ':'))}" for name, cost in costs.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def shipped_joins() -> JoinCosts:
    """Gives the costs of joins that a model has unless it is given others."""
    return JoinCosts.from_data(json.loads(JOINS_FILE.read_bytes()))
