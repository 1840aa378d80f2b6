"""A digest of a model's declarations, by which stored results are told from stale ones."""

import sys
from collections.abc import Mapping
from hashlib import sha256
from typing import TypeVar, get_args, get_origin

import attrs

from harmtrace.generic import Node, fields
from harmtrace.model.loader import is_built_in
from harmtrace.model.model import Model

_PLAIN = (type(None), bool, int, float, str, bytes)
_LIBRARIES = ("harmtrace", "builtins", "typing", "types", "abc")
# Python and attrs add these to a class, from what else it declares.
_DERIVED = {
    "__module__", "__dict__", "__weakref__", "__firstlineno__", "__static_attributes__", "__match_args__",
    "__annotations__", "__annotate_func__", "__annotations_cache__",
    "__attrs_attrs__", "__attrs_props__", "__attrs_own_setattr__", "__replace__",
}  # fmt: skip


class _NotData(Exception):
    """A value is a function, or an object that may have one."""


def digest(model: Model) -> str | None:
    """Gives a digest of all that a model adds to HarmTrace's code, or None if that is not plain data.

    Rules, costs and settings are data. A method of the user's, such as a chord class's `hears`, may read
    anything, so no digest can vouch for it.
    """
    if is_built_in(model):
        return model.name
    costs = [(model.cost(rule), model.span(rule)) for rule in model.rules]
    try:
        return sha256(ascii(_described((model.name, model, costs), {})).encode()).hexdigest()
    except _NotData:
        return None


def _described(value: object, seen: dict[type, int]) -> object:
    """Gives a value as nested lists of plain data. `seen` numbers the user's classes that were described."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, type):
        if _is_library_class(value):
            return f"{value.__module__}.{value.__qualname__}"
        if value in seen:
            return ["class", seen[value]]
        seen[value] = len(seen)
    elif not _is_library_class(type(value)):
        raise _NotData
    return [type(value).__name__, *(_described(part, seen) for part in _parts(value))]


def _parts(value: object) -> list[object]:
    if isinstance(value, type):
        declared = {name: each for name, each in vars(value).items() if name not in _DERIVED}
        if issubclass(value, Node):
            declared["__init__"] = fields(value)  # attrs writes the constructor from them
        return [value.__name__, type(value), value.__bases__, declared]
    if isinstance(value, tuple | list):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, TypeVar):
        return [value.__name__, value.__bound__, value.__constraints__]
    if origin := get_origin(value):
        return [origin, *get_args(value)]
    if attrs.has(kind := type(value)):
        return [getattr(value, field.name) for field in attrs.fields(kind) if field.init]
    raise _NotData


def _is_library_class(cls: type) -> bool:
    """A class that is made by `exec` or by a factory may name a module that does not have it."""
    is_there = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    return is_there and cls.__module__.partition(".")[0] in _LIBRARIES
