"""The JSON data of a derivation, read from its places. Building its typed tree first takes twice as long."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from harmtrace.generic.derive.codec import to_data
from harmtrace.generic.derive.derivation import Derivation
from harmtrace.generic.derive.located import Place
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.origins import hides_origins
from harmtrace.generic.types.reflect import is_index, is_terminal
from harmtrace.generic.types.relations import by_identity
from harmtrace.generic.types.shapes import Choice, Framed, Many, Shape, Type


class _Form(NamedTuple):
    """A rule's data before it has children."""

    name: str
    fields: dict[str, str | None]
    tuples: frozenset[str]  # the fields that hold several nodes


def located_data(places: Sequence[Place]) -> dict[str, Any]:
    """Gives `to_data` of the tree that has these places. Equal leaves may share their data."""
    tree = places[0].source
    forms = [form for place in places if isinstance(place.rule, Type) and (form := _form(place.rule))]
    if not isinstance(tree, Derivation) or len(forms) < len(places):
        return to_data(places[0].node)
    leaves = {identity: to_data(leaf) for identity, leaf in by_identity(tree.leaves).items()}
    found: list[dict[str, Any]] = []
    for place, form in zip(places, forms, strict=True):
        if place.is_leaf:
            found.append(data := leaves[id(tree.leaves[place.start])])
        else:
            found.append(data := {"rule": form.name, "fields": form.fields.copy()})
        if parent := place.parent:
            fields, field = found[parent.number]["fields"], place.field
            if fields[field]:
                fields[field].append(data)
            else:
                fields[field] = [data] if field in forms[parent.number].tuples else data
    return found[0]


@memoised
def _form(rule: Type) -> _Form | None:
    """Gives None if the places of its children do not tell all, as with a tuple of tuples."""
    fields: dict[str, str | None] = {}
    tuples = set()
    for name, shape in field_shapes(rule).items():
        fields[name] = cast(Type, shape).cls.__name__ if is_index(shape) else None
        options = [option for option in _options(shape) if option is not None]
        if all(isinstance(option, Many) and _is_one(option.item) for option in options):
            tuples.add(name)
        elif not (is_terminal(rule.cls) or all(map(_is_one, options))):
            return None
    return None if hides_origins(rule.cls) else _Form(rule.cls.__name__, fields, frozenset(tuples))


def _is_one(shape: Shape) -> bool:
    """Whether it always holds exactly one node or index."""
    return all(isinstance(option, Type) for option in _options(shape))


def _options(shape: Shape) -> list[Shape]:
    """The members of a union, or else the shape itself, without any `From`."""
    if isinstance(shape, Choice):
        return [option for item in shape.items for option in _options(item)]
    return _options(shape.item) if isinstance(shape, Framed) else [shape]
