"""This module edits trees, without recursion. A typed tree stays typed, or the edit is refused."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from numbers import Integral
from typing import Any, TypeAlias, cast

from harmtrace.generic.derive.places import Place, locate
from harmtrace.generic.types.inference import Fault, Inference, TreeError
from harmtrace.generic.types.node import (
    Node,
    TreePath,
    as_tree,
    children,
    origins_of,
    parts,
    path_to,
    type_of,
)
from harmtrace.generic.types.reflect import category

Change: TypeAlias = Callable[[Any], Node | None]  # None leaves the node as it is

MAX_REWRITES = 100_000


def transform(tree: Node, change: Change) -> Node:
    """Gives a new tree in which `change` has been applied once to each node, from the leaves up.

    `change(node)` gives the node to put there, or None to keep it. It sees each node with its children
    already changed. It may answer with nodes that are built by hand, whose type arguments are then filled in.
    If the result does not fit together, a `TreeError` names the path to the fault.
    """
    return _changed(tree, change, None)


def rewrite(tree: Node, change: Change, limit: int = MAX_REWRITES) -> Node:
    """Works like `transform`, but goes on within each result until `change` gives None everywhere.

    More than `limit` changes raise a `TreeError`, since changes can undo each other for ever.
    """
    return _changed(tree, change, limit)


def replace(tree: Node, place: Place | int, node: Node) -> Node:
    """Gives a new tree with `node` at one place, which is one of `locate(tree)` or its number.

    The nodes above keep their types, so a `TreeError` is raised if `node` does not fit the slot.
    """
    place, node = _place_in(as_tree(tree), place), as_tree(node)
    inference = Inference(root := type_of(tree))
    if root and not place.parent:
        return _or_raise(inference.fit(node, category(root)))
    while parent := place.parent:
        below = children(parent.node)
        below[parent.children.index(place)] = node
        node = _with_children(parent.node, below)
        if rule := type_of(parent.node):
            node = _or_raise(inference.as_one_of(node, [rule]), parent)
        place = parent
    return node if root else _or_raise(inference.like(node, None))


def _changed(tree: Node, change: Change, limit: int | None) -> Node:
    """Does the work of `rewrite` or, if there is no limit, that of `transform`."""
    inference, count = Inference(root := type_of(as_tree(tree))), 0
    finished: dict[int, Node] = {}  # subtrees in which nothing is left to rewrite, by identity

    def in_place_of(old: Node, new: Node) -> Node:
        """Types a new node if it can. If not, its parent may still type it, or it may change again."""
        if not root or type_of(new):
            return new
        if type(new) is type(old) and not origins_of(new):
            new = _with_children(new, children(new), like=old)
        return found if isinstance(found := inference.like(new, type_of(old)), Node) else new

    results: list[Node] = []
    pending: list[tuple[Node, list[Node] | None]] = [(tree, None)]
    while pending:
        node, below = pending.pop()
        if id(node) in finished:
            results.append(node)
        elif below is None:
            pending.append((node, below := children(node)))
            pending += [(child, None) for child in reversed(below)]
        else:
            changed = [results.pop() for _ in below][::-1]
            if any(new is not old for new, old in zip(changed, below, strict=True)):
                node = in_place_of(node, _with_children(node, changed))
            if (answer := change(node)) is None:
                results.append(node if limit is None else finished.setdefault(id(node), node))
            elif not isinstance(answer, Node):
                raise TreeError(f"a change must give a node or None, not {type(answer).__name__}")
            elif limit is None:
                results.append(in_place_of(node, answer))
            elif (count := count + 1) <= limit:
                pending.append((in_place_of(node, answer), None))
            else:
                cause = f"{type(node).__name__} is still being rewritten after {limit:,} changes"
                raise TreeError(f"{cause}: give None where there is nothing to change, or raise `limit`")
    [result] = results
    return _or_raise(inference.like(result, root)) if root and not type_of(result) else result


def _with_children(node: Node, below: Sequence[Node], like: Node | None = None) -> Node:
    """Gives an untyped copy with other children. It has the origins of `like`, or else of the node."""

    def refilled(value: object, remaining: Iterator[Node]) -> object:
        if isinstance(value, tuple):
            return tuple([refilled(item, remaining) for item in value])
        return next(remaining) if isinstance(value, Node) else value

    copy = type(node)(*cast(tuple[object, ...], refilled(parts(node), iter(below))))
    origins = origins_of(like or node)
    if origins and not like and len(origins.children) == len(below):
        origins = origins._replace(children=tuple(below))
    vars(copy)["_origins"] = origins
    return copy


def _place_in(tree: Node, place: Place | int) -> Place:
    places = locate(tree)
    if isinstance(place, Place):
        root = place
        while root.parent:
            root = root.parent
        if root.node != tree:
            raise TreeError("the place is in another tree: take it from `locate(tree)`")
        return places[place.number]
    if not (isinstance(place, Integral) and 0 <= place < len(places)):
        raise TreeError(
            f"a place is one of `locate(tree)` or a number below {len(places)}, not {place!r:.60}"
        )
    return places[place]


def _or_raise(answer: object, place: Place | None = None) -> Node:
    if not isinstance(answer, Fault):
        return cast(Node, answer)
    paths: list[TreePath] = []
    while place and (parent := place.parent):
        paths.append(path_to(parent.node, parent.children.index(place)))
        place = parent
    raise answer.error(*[step for path in reversed(paths) for step in path])
