"""One reading of a song: its tree, and what that says of each chord and node."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, Literal, TypeAlias

import attrs

from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.analysis.later import Later, now
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Derivation, Node, Place, locate
from harmtrace.keys import KeyGuess
from harmtrace.model import Function, Model, ModelLike, load_model, name_of
from harmtrace.model.loader import BUILT_IN
from harmtrace.music import Key, Song

VERSION = 2
_FUNCTIONAL = 2 / 3  # of its time

KeySource = Literal["given", "file", "estimated"]
_NodeRow: TypeAlias = tuple[str, str, int | None, int | None, int | None, Key, int | None]


@attrs.frozen(slots=False)  # a frozen class with slots takes twice as long to make
class TreeNode:
    """What is reported of a `Place`, counted in chords where that counts in leaves.

    `first`, `last` and `head` are indices of chords, or None where none is played. `parent` is an index of
    nodes. A modulation has the key that it moves to.
    """

    rule: str
    name: str
    first: int | None
    last: int | None
    head: int | None
    key: Key
    parent: int | None
    node: Node = attrs.field(repr=False)
    _probabilities: Callable[[], Sequence[float | None]] = attrs.field(eq=False, repr=False)
    _number: int = attrs.field(repr=False)

    @property
    def probability(self) -> float | None:
        """The chance that this rule covers these chords, in any of the song's trees."""
        return next(iter(self._probabilities()[self._number : self._number + 1]), None)


def model_named(name: str, given: ModelLike) -> Model:
    """The given model, or else a built-in one. No other name is followed, so a file never runs code."""
    built_in = name.removesuffix("-revised")  # other costs leave the rules as they are
    if given is None and built_in not in BUILT_IN:
        raise HarmTraceError(f"this analysis was made with the model {name!r}: pass it as `model`")
    return load_model(given or built_in)


def _built(tree: Node | Derivation) -> Node:
    return tree if isinstance(tree, Node) else tree.nodes[0]


@attrs.frozen
class MadeBy:
    """The model of a reading, and its trees. A pickle leaves them out, as they may not open elsewhere."""

    model: Model | None = None
    chances: Any = None

    def __reduce__(self) -> tuple[type[MadeBy], tuple[()]]:
        return MadeBy, ()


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
    made_by: MadeBy = attrs.field(default=MadeBy(), eq=False, kw_only=True)
    # For each node, or for none in a tree that was edited or stored without them.
    _probabilities: Sequence[float | None] | Later[Sequence[float | None]] = attrs.field(
        default=(), eq=False, kw_only=True
    )

    def probabilities(self) -> Sequence[float | None]:
        """Gives the `probability` of each of the `nodes`, if they have any."""
        return self._known_probabilities

    @cached_property
    def _known_probabilities(self) -> Sequence[float | None]:
        return now(self._probabilities)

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
        return max(len(list(groupby([chord.key for chord in self.chords]))) - 1, 0)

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
        return locate(self._tree)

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

    def key_of(self, place: Place) -> Key:
        """The key of a node. A modulation has the key that it moves to."""
        return self.node_keys[(main if (main := place.main) and main.opens_frame else place).number]

    def nodes(self) -> list[TreeNode]:
        """The located tree, counted in chords: parents first, and left to right."""
        return [
            TreeNode(*row, place.node, self.probabilities, place.number)
            for row, place in zip(self.node_rows(), self.places, strict=True)
        ]

    def node_rows(self) -> Iterator[_NodeRow]:
        """Gives the fields of each of the `nodes` up to `parent`, which need no typed tree."""
        played = [at for chords in self.leaves for at in chords]
        before = list(accumulate(map(len, self.leaves), initial=0))  # how many are played before each leaf
        heads: dict[int | None, int] = {leaf: chords[0] for leaf, chords in enumerate(self.leaves) if chords}
        for place in self.places:
            start, stop, rule, parent = before[place.start], before[place.stop], place.cls, place.parent
            first, last = (played[start], played[stop - 1]) if start < stop else (None, None)
            above = parent.number if parent else None
            yield rule.__name__, name_of(rule), first, last, heads.get(place.head), self.key_of(place), above
