"""Opens the analyses that earlier releases stored. Nothing else knows how those differ from today's."""

from collections.abc import Sequence
from keyword import iskeyword
from typing import Any, cast

from harmtrace.analysis.schema import AnalysisData
from harmtrace.generic import Node, Place, TreeError, data_parts, fields, fold, locate, memoised
from harmtrace.model import Degree, Harmony, Leaf, Mode, Model, Quality
from harmtrace.music import Key

# What the fields that came later hold in an analysis that lacks them.
_ANALYSIS = {"functional": True, "centred": False, "nodes": []}
_CHORD = {
    **dict.fromkeys(("also", "own_function", "confidence", "bass", "inversion", "scale", "cadence", "pivot")),
    "pinned": False,
}
_NODE = {"probability": None}


def with_later_fields(data: object) -> object:
    """Gives JSON data with the fields that it lacks. What is no analysis is left for the schema to refuse."""
    if not isinstance(data, dict):
        return data
    filled = _ANALYSIS | data
    for name, later in (("chords", _CHORD), ("nodes", _NODE)):
        if isinstance(entries := filled.get(name), list):
            filled[name] = [later | entry if isinstance(entry, dict) else entry for entry in entries]
    return filled


def unchecked_tree(data: AnalysisData, model: Model) -> Node:
    """Builds a tree that today's rules no longer allow. A rule that is gone gets a stand-in."""
    rules = {rule.__name__: rule for rule in model.rules}

    def decode(value: object, parts: list[object]) -> object:
        match value:
            case {"rule": str(name), "fields": dict(given)} if given and all(map(_is_name, (name, *given))):
                still_there = name in rules and fields(rules[name]).keys() == given.keys()
                rule: Any = rules[name] if still_there else _stand_in(name, tuple(given))
                return rule(**dict(zip(given, parts, strict=True)))
            case list():
                return tuple(parts)
            case str():
                indices = (model.families.called(value, family) for family in (Degree, Mode, Quality))
                return next((index() for index in indices if index), value)
            case None:
                return None
        raise TreeError(f"{value!r:.60} is no part of a tree")

    tree = cast(Node, fold(data["tree"], decode, data_parts))
    for place in locate(tree):
        match place.is_leaf and place.node:
            case False | Leaf(degree=Degree(), quality=Quality()):
                continue
        raise TreeError(f"{place.node!r:.60} is no chord")
    return tree


def stored_node_keys(data: AnalysisData, places: Sequence[Place]) -> tuple[Key, ...]:
    """Gives the key of each node of an unchecked tree, whose types cannot say it."""
    if data["nodes"]:
        return tuple(Key.parse(node["key"]) for node in data["nodes"])
    # Format 1 lists no nodes. Each takes the key of its head, or of the next chord that is played.
    keys = [data["key"]]
    for chords in reversed(data["leaves"]):
        keys.append(data["chords"][chords[0]]["key"] if chords else keys[-1])
    return tuple(map(Key.parse, (data["key"], *(keys[-1 - (place.head or 0)] for place in places[1:]))))


def _is_name(text: str) -> bool:
    return text.isidentifier() and not (iskeyword(text) or text.startswith("_") or text == "self")


@memoised
def _stand_in(rule: str, field_names: tuple[str, ...]) -> type[Node]:
    members = {"__annotations__": dict.fromkeys(field_names, Harmony | None), "__module__": __name__}
    return cast(type[Node], type(rule, (Harmony,), members))
