"""This module writes trees for LaTeX's forest package and for NLTK."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, cast

from harmtrace.generic.derive.places import locate
from harmtrace.generic.derive.printer import label, notation
from harmtrace.generic.types.node import Index, Node, parts, type_of
from harmtrace.generic.types.shapes import Type

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_"}
    | {"{": r"\{", "}": r"\}", "\\": r"\textbackslash{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "'": r"\textquotesingle{}"}
    | {"~": r"\textasciitilde{}", "`": r"\textasciigrave{}"}
    | {"-": "-{}"}  # TeX would join two into a dash
    | {"♭": r"$\flat$", "♯": r"$\sharp$", "♮": r"$\natural$", "Δ": r"$\Delta$"}
)  # fmt: skip
_PENN = str.maketrans({"(": "-LRB-", ")": "-RRB-", " ": "_"})


class Labelled(NamedTuple):
    """This is a node as it is shown. With a list of these in pre-order, a caller chooses a tree's labels."""

    depth: int
    text: str
    is_word: bool = False  # whether it is a word of the input, and so one of NLTK's leaves


def to_forest(tree: Node | list[Labelled]) -> str:
    """Writes a tree as a `forest` environment for LaTeX, with the words on one line at the bottom."""
    lines = [
        f"{' ' * min(node.depth, 40)}[{{{_one_line(node.text).translate(_LATEX)}}}"
        + (", tier=word" if node.is_word else "")
        + "]" * closing
        for node, closing in _with_closings(tree)
    ]
    return "\n".join([r"\begin{forest}", *lines, r"\end{forest}"])


def to_nltk(tree: Node | list[Labelled]) -> str:
    """Writes a tree as one line for `nltk.Tree.fromstring`.

    As in the Penn Treebank, round brackets in a label become `-LRB-` and `-RRB-`. A space becomes `_`.
    """
    pieces = []
    for node, closing in _with_closings(tree):
        text = _one_line(node.text).translate(_PENN) or "_"
        text += " " * text.endswith("\\")  # NLTK would take it as an escape for the next bracket
        is_bare = node.is_word and node.depth > 0
        pieces.append((text if is_bare else f"({text}") + ")" * (closing - is_bare))
    return " ".join(pieces)


def _with_closings(tree: Node | list[Labelled]) -> Iterator[tuple[Labelled, int]]:
    """Yields each node, with the number of nodes that end where it does."""
    for node, following in pairwise([*_labelled(tree), Labelled(0, "")]):
        yield node, node.depth + 1 - following.depth


def _labelled(tree: Node | list[Labelled]) -> list[Labelled]:
    """Labels a tree. A terminal that carries values has them as its word, and any other is a word itself."""
    if isinstance(tree, list) and tree and isinstance(tree[0], Labelled):
        return tree
    found, depths = [], list[int]()
    for place in locate(cast(Node, tree)):
        node, parent = place.node, place.parent
        depths.append(depth := depths[parent.number] + 1 if parent else 0)
        values = [str(part) for part in parts(node) if not isinstance(part, Index)] if place.is_leaf else []
        text = _terminal(node) if place.is_leaf else label(node)
        if place.opens_frame and place.frame:
            text += f"@{notation(Type(place.frame))}"
        found.append(Labelled(depth, text, place.is_leaf and not values))
        found += [Labelled(depth + 1, " ".join(values), True)] if values else []
    return found


def _terminal(leaf: Node) -> str:
    if rule := type_of(leaf):
        return notation(rule)
    return " ".join(
        [type(leaf).__name__, *(notation(Type(type(p))) for p in parts(leaf) if isinstance(p, Index))]
    )


def _one_line(text: str) -> str:
    """Puts text on one line, and escapes what cannot be printed as Python does."""
    return "".join([sign if sign.isprintable() else ascii(sign)[1:-1] for sign in " ".join(text.split())])
