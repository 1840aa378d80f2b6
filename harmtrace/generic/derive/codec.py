"""This module turns trees into JSON data and back.

A node is `{"rule": name, "fields": {...}}`, an index is its name, and a tuple is a list. Where a node's
fields do not show what its children are counted from, `"from"` has an index or null for each child.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar, cast

from harmtrace.generic.derive.check import check
from harmtrace.generic.derive.derivation import Derivation
from harmtrace.generic.derive.places import Place
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.inference import TreeError
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import (
    Index,
    Node,
    as_tree,
    children,
    field_names,
    fold,
    origins_of,
    walk,
    with_origins,
)
from harmtrace.generic.types.origins import hides_origins, hints_for
from harmtrace.generic.types.reflect import bounds, fields, is_index, is_terminal
from harmtrace.generic.types.shapes import Framed, OneOf, OneOrMore, Shape, Type, frames_in


def to_data(tree: Node) -> dict[str, Any]:
    """Gives a tree as dictionaries, lists and plain values, which `json.dumps` can write."""
    root: list[Any] = [as_tree(tree)]
    pending: list[tuple[Any, str | int]] = [(root, 0)]  # the slots that do not hold data yet
    while pending:
        holder, slot = pending.pop()
        if isinstance(value := holder[slot], Node):
            inner: dict[str, object] = {}
            holder[slot] = {"rule": type(value).__name__, "fields": inner}
            if origins_of(value) and hides_origins(type(value)):
                holder[slot]["from"] = [getattr(origin, "__name__", None) for origin in hints_for(value)]
            for name in field_names(type(value)):
                inner[name] = getattr(value, name)
                pending.append((inner, name))
        elif isinstance(value, Index):
            holder[slot] = type(value).__name__
        elif isinstance(value, tuple):
            holder[slot] = items = list(value)
            pending += [(items, at) for at in range(len(items))]
    return cast(dict[str, Any], root[0])


class _Skeleton(NamedTuple):
    """This is a rule's data before it has children."""

    name: str
    fields: dict[str, str | None]
    tuples: frozenset[str]  # the fields that hold several nodes


def located_data(places: Sequence[Place]) -> dict[str, Any]:
    """Gives `to_data` of the tree that has these places. Equal leaves may share their data.

    For a derivation it builds no typed tree, which halves the time.
    """
    tree = places[0].source
    skeletons = [
        skeleton for place in places if isinstance(place.rule, Type) and (skeleton := _skeleton(place.rule))
    ]
    if not isinstance(tree, Derivation) or len(skeletons) < len(places):
        return to_data(places[0].node)
    leaves = {leaf: to_data(leaf) for leaf in set(tree.leaves)}
    found: list[dict[str, Any]] = []
    for place, skeleton in zip(places, skeletons, strict=True):
        if place.is_leaf:
            found.append(data := leaves[tree.leaves[place.start]])
        else:
            found.append(data := {"rule": skeleton.name, "fields": skeleton.fields.copy()})
        if parent := place.parent:
            fields, field = found[parent.number]["fields"], place.field
            if fields[field]:
                fields[field].append(data)
            else:
                fields[field] = [data] if field in skeletons[parent.number].tuples else data
    return found[0]


@memoised
def _skeleton(rule: Type) -> _Skeleton | None:
    """Gives None if the places of a rule's children do not tell all, as with a tuple of tuples."""
    fields: dict[str, str | None] = {}
    tuples = set()
    for name, shape in field_shapes(rule).items():
        fields[name] = cast(Type, shape).cls.__name__ if is_index(shape) else None
        options = [option for option in _options(shape) if option is not None]
        if all(isinstance(option, OneOrMore) and _is_one(option.item) for option in options):
            tuples.add(name)
        elif not (is_terminal(rule.cls) or all(map(_is_one, options))):
            return None
    return None if hides_origins(rule.cls) else _Skeleton(rule.cls.__name__, fields, frozenset(tuples))


def _is_one(shape: Shape) -> bool:
    """Tells whether a shape always holds exactly one node or index."""
    return all(isinstance(option, Type) for option in _options(shape))


def _options(shape: Shape) -> list[Shape]:
    """Gives the members of a union, or else the shape itself, without any `From`."""
    if isinstance(shape, OneOf):
        return [option for item in shape.items for option in _options(item)]
    return _options(shape.item) if isinstance(shape, Framed) else [shape]


def from_data(grammar: Grammar, data: object, start: object = None) -> Node:
    """Gives the typed tree for what `to_data` wrote.

    It raises a `TreeError` if the grammar does not allow the tree. Names are only looked up in the grammar,
    so the data cannot cause any import.
    """
    rules = {rule.__name__: rule for rule in as_grammar(grammar).rules}

    def decode(value: object, inner: list[object]) -> object:
        match value:
            case {"rule": str(name), "fields": dict(given), **rest}:
                if name not in rules:
                    raise TreeError(f"the grammar has no rule named {name!r}")
                if set(given) != set(field_names(rules[name])):
                    raise TreeError(f"the fields of {name} are {', '.join(field_names(rules[name]))}")
                node = cast(Any, rules[name])(
                    **{f: _index(grammar, rules[name], f, v) for f, v in zip(given, inner, strict=True)}
                )
                return _with_written_origins(grammar, node, rest["from"]) if "from" in rest else node
            case list():
                return tuple(inner)
        return value

    tree = check(grammar, written := cast(Node, fold(data, decode, data_parts)), start)
    for given, found in zip(walk(written), walk(tree), strict=True):
        if origins_of(given) and hints_for(given) != hints_for(found):
            raise TreeError(f"{type(given).__name__} cannot count its children from what `from` says")
    return tree


def _with_written_origins(grammar: Grammar, node: Node, names: object) -> Node:
    """Gives the node with the origins that its `"from"` names."""
    rule = type(node)
    allowed: dict[object, type[Index] | None] = {None: None} | {
        framed.origin.cls.__name__: framed.origin.cls
        for instance in grammar.families.instances(rule)
        for shape in field_shapes(instance).values()
        for framed in frames_in(shape)
        if isinstance(framed.origin, Type)
    }
    if not (
        isinstance(names, list) and len(names) == len(children(node)) and all(map(list(allowed).count, names))
    ):
        options = ", ".join(str(name or "null") for name in allowed)
        raise TreeError(f"`from` in {rule.__name__} must have one of these for each child: {options}")
    return with_origins(node, *[allowed[name] for name in names])


def data_parts(value: object) -> list[object]:
    """Gives the fields of a node, or the items of a list, in what `to_data` wrote. `fold` takes it."""
    match value:
        case {"fields": dict(given)}:
            return list(given.values())
        case list():
            return value
    return []


def _index(grammar: Grammar, rule: type[Node], field: str, value: object) -> object:
    """Gives the index that a field's value names. Any other value is left for `check` to judge."""
    shape = fields(rule)[field]
    if not (isinstance(value, str) and isinstance(shape, Type | TypeVar) and is_index(shape)):
        return value
    families = bounds(shape) if isinstance(shape, TypeVar) else [shape.cls]
    found = next(filter(None, (grammar.families.called(value, family) for family in families)), None)
    return found() if found else value
