"""Where a tree holds something that musicians have a name for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from harmtrace.analysis.reading import Reading
from harmtrace.generic import NOWHERE, Node, Skeleton, Type, memoised
from harmtrace.model import devices_of, name_of
from harmtrace.music import Key


@attrs.frozen
class Device:
    """`first` and `last` are indices of chords, and `node` an index of `nodes()`."""

    name: str
    rule: type[Node]
    first: int
    last: int
    key: Key
    node: int


def devices(reading: Reading) -> list[Device]:
    """In the order in which they start. Where two rules of one name share chords, the outer one counts."""
    found: list[Device] = []
    taken: dict[str, list[Device]] = {}
    tree = reading.skeleton
    parts = _Parts(reading, tree, tree.children())
    for node, named in enumerate(map(_named_in, tree.rules)):
        for rule, name in named:
            leaves = list(parts.asked_for(node, rule))
            chords = [at for leaf in leaves if leaf is not None for at in reading.leaves[leaf]]
            if chords and None not in leaves:
                key = reading.node_keys[main if tree.opens_frame(main := tree.mains[node]) else node]
                device = Device(name, rule, chords[0], chords[-1], key, node)
                if not _within(device, taken.setdefault(device.name, [])[-1:]):
                    taken[device.name].append(device)
                    found.append(device)
    return sorted(found, key=lambda device: (device.first, -device.last))


@memoised
def _named_in(rule: Type | type[Node]) -> list[tuple[type[Node], str]]:
    return [(each, name_of(each)) for each in devices_of(rule.cls if isinstance(rule, Type) else rule)]


def _within(inner: Device, others: Sequence[Device]) -> bool:
    return any(o.rule is not inner.rule and o.first <= inner.first and inner.last <= o.last for o in others)


class _Parts(NamedTuple):
    reading: Reading
    tree: Skeleton
    children: list[list[int]]

    def asked_for(self, node: int, rule: type[Node]) -> Iterator[int | None]:
        """The leaves that the rule itself asks for. Of a whole phrase, only the chord next to the others.

        None stands for a last part that does not start with the chord that the rule promises.
        """
        tree, children = self.tree, self.children[node]
        for child in children:
            start, stop, head = tree.starts[child], tree.stops[child], self._head(child)
            if len(children) == 1 or (head is not None and not self.children[child]):
                yield from range(start, stop)
            elif named := tree.named_by(child, rule):
                yield from self._named(child, named)
            elif child == children[-1] and head is not None:
                opening, goal = self.reading.leaf_chords[start], self.reading.leaf_chords[head]
                arrives = opening.degree == goal.degree or opening.own_function == goal.own_function
                yield start if arrives else head if stop - start <= 2 else None
            else:
                yield head

    def _named(self, node: int, rule: type[Node]) -> Iterator[int | None]:
        """An only child that could be any of its category counts with its head alone."""
        tree, children = self.tree, self.children
        while len(children[node]) == 1 and (named := tree.named_by(children[node][0], rule)):
            node, rule = children[node][0], named
        if len(children[node]) > 1:
            yield from self.asked_for(node, rule)
        elif tree.opens_frame(tree.mains[node]):
            yield from range(tree.starts[node], tree.stops[node])
        else:
            yield self._head(node)

    def _head(self, node: int) -> int | None:
        return None if (head := self.tree.heads[node]) == NOWHERE else head
