"""This module compares trees. They are `==` if the same rules and indices are in the same places."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

import attrs

from harmtrace._ext.distance import edit_distance
from harmtrace.errors import HarmTraceError
from harmtrace.generic.types.node import (
    Node,
    TreePath,
    as_tree,
    children,
    compared_origins,
    fold,
    format_path,
    parts,
    steps,
    walk,
)

MAX_PAIRS = 10_000_000
MAX_STEPS = 2_000_000_000  # `distance` takes a few seconds for this many


@attrs.frozen
class Difference:
    """This is a place where two trees differ, with what each has there. None stands for nothing.

    `path` has the field names and tuple positions that lead there. The positions are those of the left tree.
    """

    path: TreePath
    left: object
    right: object

    def __str__(self) -> str:
        return f"{format_path(self.path)}: {self.left!r} != {self.right!r}"


def diff(left: Node, right: Node) -> list[Difference]:
    """Gives the highest places where two trees differ, from left to right. Equal trees have none."""
    found = []
    pending = [Difference((), as_tree(left), as_tree(right))]
    while pending:
        place = pending.pop()
        a, b = place.left, place.right
        if isinstance(a, tuple) and isinstance(b, tuple):
            inner = _unequal_items(a, b)
        elif isinstance(a, Node) and isinstance(b, Node) and _rule_of(a) == _rule_of(b):
            inner = list(zip(steps(a), parts(a), parts(b), strict=True))
        else:
            found += [place] if a != b else []
            continue
        pending += [Difference((*place.path, step), x, y) for step, x, y in reversed(inner)]
    return found


def _rule_of(node: Node) -> tuple[object, ...]:
    return type(node), compared_origins(node)


def _unequal_items(
    a: tuple[Hashable, ...], b: tuple[Hashable, ...]
) -> list[tuple[str | int, object, object]]:
    """Pairs the items that differ. Equal ones are lined up first, so an extra item shifts no others."""
    return [
        (min(start + offset, stop), x, y)
        for kind, start, stop, other_start, other_stop in SequenceMatcher(None, a, b, False).get_opcodes()
        if kind != "equal"
        for offset, (x, y) in enumerate(zip_longest(a[start:stop], b[other_start:other_stop]))
    ]


def similarity(left: Node, right: Node) -> float:
    """Gives the share of both trees' nodes that lie in the largest tree that embeds in both.

    It runs from 0, for trees with nothing in common, to 1 for equal trees. An embedding keeps rules, indices,
    left-to-right order and lowest common ancestors, and may stretch an edge into a path. So a subtree still
    counts where the other tree has wrapped it in more nodes. Trees with more than `MAX_PAIRS` pairs of nodes
    are refused.
    """
    return 2 * _common_size(left, right) / sum(1 for tree in (left, right) for _ in walk(tree))


def _common_size(left: Node, right: Node) -> int:
    """Gives the size of the largest tree that embeds in both."""
    lefts, rights = _bottom_up(left), _bottom_up(right)
    _check_pairs(len(lefts), len(rights))
    best: list[list[int]] = []  # by left node and right node, for the subtrees under them
    for label, below in lefts:
        rows = [best[child] for child in below]
        row = [max(sizes) for sizes in zip([0] * len(rights), *rows, strict=True)]
        for at, (other_label, other_below) in enumerate(rights):
            matched = 1 + _best_pairing(rows, other_below) if label == other_label else 0
            row[at] = max(row[at], matched, *[row[child] for child in other_below])
        best.append(row)
    return best[-1][-1]


def distance(left: Node, right: Node) -> int:
    """Gives the fewest nodes to delete, insert or relabel so that one tree becomes the other.

    The children of a deleted node take its place, in order. A node's label is its rule with its indices and
    values, and does not say in which field it stands. The algorithm is Zhang and Shasha's. Trees with more
    than `MAX_PAIRS` pairs of nodes, or that need more than `MAX_STEPS` steps, are refused.
    """
    if as_tree(left) == as_tree(right):
        return 0
    trees, numbers = (_bottom_up(left), _bottom_up(right)), dict[object, int]()
    _check_pairs(*map(len, trees))
    # Mirroring both trees keeps their distance, and one way round may take far fewer steps than the other.
    ways = [[_post_order(tree, mirrored, numbers) for tree in trees] for mirrored in (False, True)]
    first, second = min(ways, key=lambda way: way[0].steps * way[1].steps)
    if first.steps * second.steps > MAX_STEPS:
        sizes = f"{len(first.labels)} and {len(second.labels)} nodes"
        raise HarmTraceError(f"trees of {sizes} that branch as these do exceed {MAX_STEPS:,} steps")
    return edit_distance(first.labels, first.starts, second.labels, second.starts)


class _PostOrder(NamedTuple):
    labels: list[int]
    starts: list[int]  # for each node, the first node of its subtree
    steps: int  # this tree's factor in the work


def _post_order(
    tree: Sequence[tuple[object, list[int]]], mirrored: bool, numbers: dict[object, int]
) -> _PostOrder:
    labels: list[int] = []
    starts: list[int] = []

    def visit(node: int, below: list[int]) -> int:
        starts.append(below[0] if below else len(starts))
        labels.append(numbers.setdefault(tree[node][0], len(numbers)))
        return starts[-1]

    fold(len(tree) - 1, visit, lambda node: tree[node][1][:: -1 if mirrored else 1])
    highest = {start: node for node, start in enumerate(starts)}
    return _PostOrder(labels, starts, sum(node - start + 1 for start, node in highest.items()))


def _check_pairs(lefts: int, rights: int) -> None:
    if lefts * rights > MAX_PAIRS:
        raise HarmTraceError(f"trees of {lefts} and {rights} nodes exceed {MAX_PAIRS:,} node pairs")


def _bottom_up(tree: Node) -> list[tuple[object, list[int]]]:
    """Gives each node's label and the numbers of its children, with children before their parents."""
    numbered: list[tuple[object, list[int]]] = []
    orphans: list[int] = []
    for number, node in enumerate(reversed(list(walk(tree)))):
        label = *_rule_of(node), *[part for part in parts(node) if not isinstance(part, Node | tuple | None)]
        numbered.append((label, [orphans.pop() for _ in children(node)]))
        orphans.append(number)
    return numbered


def _best_pairing(rows: Sequence[Sequence[int]], columns: Sequence[int]) -> int:
    """Gives the greatest total size from pairing the children of two nodes in order."""
    totals = [0] * (len(columns) + 1)
    for row in rows:
        above, totals = totals, [0]
        for at, column in enumerate(columns):
            totals.append(max(totals[at], above[at + 1], above[at] + row[column]))
    return totals[-1]
