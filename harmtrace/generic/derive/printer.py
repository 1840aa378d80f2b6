"""This module writes trees and grammars as text. Each class says through `notation` how it is written."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeVar

from harmtrace.generic.derive.places import Place, locate
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node, as_tree, children, fold, is_leaf, parts, type_of
from harmtrace.generic.types.reflect import (
    category,
    fields,
    generic,
    is_part,
    is_terminal,
    lineage,
    parameters,
    parent,
    upcast,
)
from harmtrace.generic.types.shapes import WILDCARD, FixedTuple, Framed, OneOf, OneOrMore, Shape, Type, Value


@memoised
def notation(shape: Shape, exact: bool = False) -> str:
    """Writes a shape as in a tree or, if `exact`, as in a printed grammar."""
    inner = partial(notation, exact=exact)
    match shape:
        case OneOf(items):
            return f"({' | '.join(map(inner, items))})"
        case FixedTuple(items):
            return f"({' '.join(map(inner, items))})"
        case OneOrMore(item):
            return f"{inner(item)}+"
        case Framed(item, origin):
            return f"{inner(item)}@{inner(origin)}"
        case TypeVar():
            return shape.__name__
        case Value():
            return str(shape)
        case None:
            return "ε"
    if shape == WILDCARD:
        return "*"
    # An inherited notation expects the arguments of the class that declared it.
    method = "exact_notation" if exact else "notation"
    owner = next(cls for cls in shape.cls.__mro__ if {method, "notation"} & vars(cls).keys())
    seen = upcast(shape, owner) if parameters(owner) else shape
    return str(getattr(shape.cls, method)(*map(inner, seen.args)))


def label(node: Node) -> str:
    """Writes one node: a leaf with its indices and values, and any other node as its category."""
    rule = type_of(node)
    if not is_leaf(node):
        return notation(category(rule)) if rule else type(node).__name__
    indices = [notation(Type(type(part))) for part in parts(node) if isinstance(part, Index)]
    values = [repr(part) for part in parts(node) if not isinstance(part, Index)]
    return " ".join([notation(rule), *values] if rule else [type(node).__name__, *indices, *values])


def outline(root: Place) -> Iterator[tuple[str, list[Place]]]:
    """Yields a tree line by line, as the strokes that lead to a place and that place's `chain`."""
    pending = [("", "", root)]
    while pending:
        branch, trunk, place = pending.pop()
        yield branch, (chain := place.chain())
        for after, child in enumerate(reversed(chain[-1].children)):
            fork, stem = ("├ ", "│ ") if after else ("└ ", "  ")
            pending.append((trunk + fork, trunk + stem, child))


def pretty(tree: Node) -> str:
    """Draws a tree as text. Each line has a category, the rules that rewrite it, and perhaps a leaf."""
    lines = []
    for branch, chain in outline(locate(tree)[0]):
        words = [
            label(chain[0].node),
            *(label(p.node) if p.is_leaf else type(p.node).__name__ for p in chain),
        ]
        lines.append(branch + "  ".join(words[1:] if words[0] == words[1] else words))
    return "\n".join(lines)


def brackets(tree: Node, words: Iterable[str] = ()) -> str:
    """Writes a tree on one line, as `[category child ...]`. Any `words` replace the leaves, in order."""
    remaining = iter(words)

    def combine(node: Node, inner: list[str]) -> str:
        if is_leaf(node):
            return next(remaining, None) or label(node)
        return f"[{' '.join([label(node), *inner])}]"

    return fold(as_tree(tree), combine, children)


def rules(grammar: Grammar) -> str:
    """Writes a grammar with one production a line, and each rule's name, cost and summary."""
    classes = dict.fromkeys(cls for rule in as_grammar(grammar).rules for cls in reversed(lineage(rule)))
    rows = [(*written, cls) for cls in classes if (written := production(cls))]
    width = max(len(head) for head, _, _ in rows)
    lines = []
    for head, body, cls in rows:
        aside = f"{cls.__name__}, cost {grammar.cost(cls)}" if cls in grammar else ""
        lines.append(f"{head:<{width}} → {body:<36}  {aside}".rstrip())
        if aside and (text := summary(cls)):
            lines.append(f"{'':<{width}}     {text}")
    return "\n".join(lines)


def production(cls: type[Node]) -> tuple[str, str] | None:
    """Writes the left and right sides of the production that a class adds, or gives None if it adds none.

    A rule rewrites its category to its fields. A category or a terminal is an option for its base class.
    """
    applied, written = generic(cls), partial(notation, exact=True)
    if fields(cls) and not is_terminal(cls):
        shapes = [shape for shape in fields(cls).values() if is_part(shape)]
        alone = len(shapes) == 1 and isinstance(shapes[0], OneOf | FixedTuple)
        body = " ".join(map(written, shapes))
        return written(category(applied)), body[1:-1] if alone else body
    if parent(cls).abstract:
        return None
    head, body = written(upcast(applied, parent(cls))), written(applied)
    return (head, body) if head != body else None


def summary(cls: type) -> str:
    """Gives the first paragraph of a class's docstring on one line. An inherited docstring does not count."""
    return " ".join(inspect.cleandoc(vars(cls).get("__doc__") or "").split("\n\n")[0].split())
