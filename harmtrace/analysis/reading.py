"""One reading of a song: its tree, and what that says of each chord and node."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import Literal

import attrs

from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.generic import Derivation, Node, Place, Skeleton, locate, skeleton_of
from harmtrace.keys import KeyGuess
from harmtrace.model import Function, name_of
from harmtrace.music import Key, Song

VERSION = 2
_FUNCTIONAL = 2 / 3  # of its time

KeySource = Literal["given", "file", "estimated"]


@attrs.frozen
class TreeNode:
    """A node and its place. `first`, `last` and `head` are indices of chords, or None where none is played.

    `parent` is an index of nodes. A modulation has the key that it moves to.
    """

    rule: str
    name: str
    first: int | None
    last: int | None
    head: int | None
    key: Key
    parent: int | None
    node: Node = attrs.field(repr=False)


def _built(tree: Node | Derivation) -> Node:
    return tree if isinstance(tree, Node) else tree.parse.tree


@attrs.frozen(repr=False)
class Reading:
    song: Song
    model: str
    key: Key
    key_source: KeySource
    _tree: Node | Derivation = attrs.field(eq=_built)
    cost: int
    tokens: int
    deleted: int
    leaves: tuple[tuple[int, ...], ...]  # for each leaf of the tree its chords: none where it was inserted
    chords: tuple[AnnotatedChord, ...]
    implied: tuple[AnnotatedChord, ...]  # for each leaf that was inserted
    node_keys: tuple[Key, ...]  # for each node, in pre-order
    functions: tuple[Function, ...] = attrs.field(eq=False)
    keys: tuple[KeyGuess, ...] = ()  # the likeliest home keys, best first; none where the key was given
    centred: bool = False  # whether its key is only the chord that the others circle
    version: int = VERSION  # of the format that it was stored in

    @property
    def tree(self) -> Node:
        """It is built when it is first asked for, as much of what an analysis is used for needs none."""
        return _built(self._tree)

    @property
    def key_confidence(self) -> float | None:
        return self.keys[0].confidence if self.keys else None

    @property
    def key_changes(self) -> int:
        """How often the local key changes from one chord to the next, returns included."""
        return sum(before.key != after.key for before, after in pairwise(self.chords))

    @property
    def functional(self) -> bool:
        """Whether its chords mostly have a function in a key."""
        parsed = [chord for chord in self.chords if chord.status == "parsed"]
        explained = sum(chord.beats for chord in parsed if chord.function)
        return not self.centred and explained >= _FUNCTIONAL * sum(chord.beats for chord in parsed)

    @property
    def inserted(self) -> int:
        return len(self.implied)

    @cached_property
    def places(self) -> list[Place]:
        """The located tree, which counts in leaves."""
        return locate(self.tree)

    @cached_property
    def skeleton(self) -> Skeleton:
        """The same in numbers, for which no tree is built."""
        return skeleton_of(self.places) if isinstance(self._tree, Node) else self._tree.outline()[0]

    @cached_property
    def leaf_places(self) -> list[Place]:
        return [place for place in self.places if place.is_leaf]

    @cached_property
    def leaf_chords(self) -> list[AnnotatedChord]:
        """For each leaf its last chord or, where it was inserted, the chord that is implied."""
        implied = iter(self.implied)
        return [self.chords[own[-1]] if own else next(implied) for own in self.leaves]

    def function(self, symbol: str | None) -> Function | None:
        return next((function for function in self.functions if function.symbol == symbol), None)

    def nodes(self) -> list[TreeNode]:
        """The located tree, counted in chords: parents first, and left to right."""
        found: dict[Place, TreeNode] = {}
        for place in reversed(self.places):
            own = self.leaves[place.start] if place.is_leaf else ()
            below = [found[child] for child in place.children if found[child].first is not None]
            first, last = (
                (below[0].first, below[-1].last) if below else (own[0], own[-1]) if own else (None, None)
            )
            head = found[place.main].head if place.main else first
            rule, parent = type(place.node), place.parent.number if place.parent else None
            key = self.node_keys[(place.main if place.main and place.main.opens_frame else place).number]
            found[place] = TreeNode(rule.__name__, name_of(rule), first, last, head, key, parent, place.node)
        return list(found.values())[::-1]
