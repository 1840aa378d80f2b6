"""The analysis of a song: its tree, what that says of each chord and node, and the forms that it takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from numbers import Integral
from typing import Any, Final, Literal, TypeAlias

import attrs

from harmtrace.analysis import outline, reduction
from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.chances import Chances, ChordReading, PassageReading
from harmtrace.analysis.devices import Device, devices
from harmtrace.analysis.evidence import Masks, hear
from harmtrace.analysis.home import KeySource
from harmtrace.analysis.lazy import Lazy, value_of
from harmtrace.analysis.made_by import MadeBy, model_named
from harmtrace.analysis.node_names import node_name
from harmtrace.analysis.sections import SectionNode, chord_spans, section_nodes
from harmtrace.analysis.turnarounds import turnaround_nodes
from harmtrace.display import Displayed, music21_score
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Derivation, Node, Place, locate, to_forest, to_nltk
from harmtrace.keys import KeyGuess
from harmtrace.model import Function, Harmony, ModelLike, name_of
from harmtrace.music import Key, Song

VERSION: Final = 2
_FUNCTIONAL = 2 / 3  # of its time

_NodeRow: TypeAlias = tuple[str, str, int | None, int | None, int | None, Key, int | None]


@attrs.frozen(slots=False)  # a frozen class with slots takes twice as long to make
class TreeNode:
    """A node of an analysis's tree, with the chords that it covers.

    `rule` is the name of its class, `name` what a musician calls it, and `node` the typed node itself.
    `first`, `last` and `head` are indices of chords, or None where none is played. `parent` is an index of
    nodes. A modulation has the `key` that it moves to. `section` is the name that the file gives to
    the section for which this node stands, or None.
    """

    rule: str
    name: str
    first: int | None
    last: int | None
    head: int | None
    key: Key
    parent: int | None
    section: str | None
    node: Node = attrs.field(repr=False)
    _probabilities: Callable[[], Sequence[float | None]] = attrs.field(eq=False, repr=False)
    _number: int = attrs.field(repr=False)

    @property
    def probability(self) -> float | None:
        """This is the chance that the rule covers these chords, in any of the song's trees."""
        return next(iter(self._probabilities()[self._number : self._number + 1]), None)


def _built(tree: Node | Derivation) -> Node:
    return tree if isinstance(tree, Node) else tree.nodes[0]


@attrs.frozen(repr=False)
class Analysis(Displayed):
    """The explanation of one song, as `analyse` gives it. Printing it draws the tree.

    `key` is the home key, and `key_source` says whether it was given, taken from the file or estimated.
    `chords` has an entry for each chord of the song. `tokens` counts the chords that are left when like
    neighbours merge, and `deleted` those of them that the tree leaves out. A lower `cost` is a better fit.
    """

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
    turnaround_rules: tuple[type[Harmony], ...] = attrs.field(eq=False)
    keys: tuple[KeyGuess, ...] = ()  # the likeliest home keys, best first; none where the key was given
    centred: bool = False  # whether its key is only the chord that the others circle
    version: Literal[1, 2] = VERSION  # of the format that it was stored in
    made_by: MadeBy = attrs.field(default=MadeBy(), eq=False, kw_only=True)
    # For each node, or for none in a tree that was edited or stored without them.
    _probabilities: Sequence[float | None] | Lazy[Sequence[float | None]] = attrs.field(
        default=(), eq=False, kw_only=True
    )
    # A stored analysis keeps the names that its nodes had, though their rules may have others by now.
    _stored_names: Sequence[str] = attrs.field(default=(), eq=False, kw_only=True)

    # The whole song

    @property
    def key_confidence(self) -> float | None:
        """This is the chance that the home key is right, or None where it was given."""
        return self.keys[0].confidence if self.keys else None

    @property
    def key_changes(self) -> int:
        """This counts how often the local key changes from one chord to the next, returns included."""
        return max(len(list(groupby([chord.key for chord in self.chords]))) - 1, 0)

    @property
    def functional(self) -> bool:
        """This tells whether the chords mostly have a function in a key."""
        parsed = [chord for chord in self.chords if chord.status == "parsed"]
        explained = sum(chord.beats for chord in parsed if chord.function)
        return not self.centred and explained >= _FUNCTIONAL * sum(chord.beats for chord in parsed)

    @property
    def inserted(self) -> int:
        """This counts the chords that the tree needs, but that are not played."""
        return len(self.implied)

    def repairs(self) -> list[str]:
        """Describes each deletion and insertion in plain words."""
        return list(outline.repairs(self))

    def devices(self) -> list[Device]:
        """Lists each backdoor, turnaround and the like, with its chords."""
        return devices(self)

    def function(self, symbol: str | None) -> Function | None:
        """Gives the model's function with this symbol, such as "Dom", which has a name and a colour."""
        return next((function for function in self.functions if function.symbol == symbol), None)

    # The tree

    @property
    def tree(self) -> Node:
        """This is the typed tree. It is built when it is first asked for."""
        return _built(self._tree)

    @cached_property
    def places(self) -> list[Place]:
        """These are the tree's nodes with their parents and their leaves, parents first."""
        return locate(self._tree)

    @cached_property
    def leaf_places(self) -> list[Place]:
        """These are the places of the leaves, from left to right."""
        return [place for place in self.places if place.is_leaf]

    @cached_property
    def leaf_chords(self) -> list[AnnotatedChord]:
        """This has each leaf's last chord or, where the leaf was inserted, the chord that is implied."""
        implied = iter(self.implied)
        return [self.chords[leaf[-1]] if leaf else next(implied) for leaf in self.leaves]

    def key_of(self, place: Place) -> Key:
        """Gives the key of a node. A modulation has the key that it moves to."""
        return self.node_keys[(main if (main := place.main) and main.opens_frame else place).number]

    def nodes(self) -> list[TreeNode]:
        """Lists the tree's nodes with the chords that they cover: parents first, and left to right."""
        return [
            TreeNode(*row, self.section_names.get(place.number), place.node, self.probabilities, place.number)
            for row, place in zip(self.node_rows(), self.places, strict=True)
        ]

    def node_rows(self) -> Iterator[_NodeRow]:
        """Gives the fields of each of the `nodes` up to `parent`, which need no typed tree."""
        heads: dict[int | None, int] = {leaf: chords[0] for leaf, chords in enumerate(self.leaves) if chords}
        names = dict(enumerate(self._stored_names)) or {
            number: name_of(rule) for number, rule in turnaround_nodes(self).items()
        }
        for place, span in zip(self.places, chord_spans(self), strict=True):
            first, last = span or (None, None)
            name = names.get(place.number) or node_name(place, self.leaf_chords)
            above = place.parent.number if place.parent else None
            yield place.cls.__name__, name, first, last, heads.get(place.head), self.key_of(place), above

    def sections(self) -> list[SectionNode]:
        """Lists the sections that the file names, each with its bars and the node that stands for it."""
        return section_nodes(self) if self.song.sections else []

    @cached_property
    def section_names(self) -> dict[int, str]:
        """This has the name of each node that stands for a section, by the node's index."""
        return {section.node: section.name for section in self.sections() if section.node is not None}

    def reduced(self, depth: int) -> Analysis:
        """Gives the song's skeleton: the tree down to this depth, and the chords that are left.

        Depth 0 leaves one chord, and depth 1 a chord for each section. Each takes the time of all the chords
        that it stands for, and keeps the key and the numeral that it has in the whole song.
        """
        if not (isinstance(depth, Integral) and depth >= 0):
            raise HarmTraceError(f"a depth is a whole number from 0, not {depth!r}")
        return reduction.reduced(self, depth)

    def with_tree(self, tree: Node, model: ModelLike = None) -> Analysis:
        """Gives the analysis of an edited tree, without parsing. Where its leaves differ, so does the song.

        Pass a `model` if the tree has rules that this analysis's model lacks.
        """
        from harmtrace.analysis.tree_edits import with_tree

        return attrs.evolve(with_tree(self, tree, model), version=VERSION)

    # Probabilities

    def probabilities(self) -> Sequence[float | None]:
        """Gives the `probability` of each of the `nodes`, if they have any."""
        return self._known_probabilities

    def surprises(self) -> list[float | None]:
        """Gives the bits of each chord, given the home key and the chords before it.

        A silence has None, and so has a chord that only carries on the one before it.
        """
        return self._chances().surprises()

    def readings(self, index: int) -> list[ChordReading]:
        """Gives the likeliest keys and numerals of the chord at this index, each with its probability."""
        return self._chances().readings(self._checked(index))

    def passage_readings(self, first: int, last: int) -> list[PassageReading]:
        """Gives the likeliest readings of the chords from the index `first` to `last`, taken together."""
        return self._chances().passage_readings(self._checked(first), self._checked(last))

    def _checked(self, index: int) -> int:
        if not (isinstance(index, Integral) and -len(self.chords) <= index < len(self.chords)):
            raise HarmTraceError(
                f"there is no chord {index!r}: the song has {len(self.chords)}, counted from 0"
            )
        return index % len(self.chords)

    @cached_property
    def _known_probabilities(self) -> Sequence[float | None]:
        return value_of(self._probabilities)

    def _chances(self) -> Chances:
        """A stored or edited analysis is heard again, in its home key."""
        model, chances = self.made_by
        return chances or Chances(hear(self.song, self.key, model_named(self.model, model)), Masks())

    # Other forms

    def brackets(self) -> str:
        """Gives the tree on one line, in the paper's labelled brackets."""
        return outline.brackets(self)

    def to_forest(self) -> str:
        """Gives the tree as an environment for LaTeX's forest package."""
        return to_forest(outline.labelled(self, outline.numeral_for_reader))

    def to_nltk(self) -> str:
        """Gives the tree on one line, for `nltk.Tree.fromstring`. Its leaves are the chords."""
        return to_nltk(outline.labelled(self))

    def to_music21(self) -> Any:
        """Gives a music21 score, with measures, chord symbols, and Roman numerals in their local keys."""
        return music21_score(self)

    def records(self, of: Literal["chords", "nodes", "devices"] = "chords") -> list[dict[str, object]]:
        """Gives a row for each of the chords, nodes or devices, in the form that `pandas.DataFrame` takes."""
        from harmtrace.analysis.table import records

        return records(self, of)

    def to_json(self, alternatives: Sequence[Analysis] = ()) -> str:
        """Gives one line of JSON, which may hold other analyses of the song too."""
        from harmtrace.analysis.json import to_json

        return to_json(self, alternatives)

    @staticmethod
    def from_json(text: str | bytes, model: ModelLike = None) -> Analysis:
        """Restores what `to_json` wrote, in any release. A tree with rules of your own needs your model."""
        from harmtrace.analysis.json import from_json

        return from_json(Analysis, text, model)

    def __str__(self) -> str:
        return "\n".join(map(str, outline.lines(self)))

    def __repr__(self) -> str:
        return f"<Analysis of {self.song.title or self.song.id or 'a song'!r} in {self.key.name}>"
