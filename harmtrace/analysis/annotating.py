"""From the skeleton of a tree to what is said of each chord, and of each chord that is only implied."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.generic import Skeleton
from harmtrace.keys import number_of, spelled
from harmtrace.model import Model, chord_for
from harmtrace.model.numerals import aims, naming, plain_numeral
from harmtrace.model.roles import Region, read_tree
from harmtrace.music import Chord, Key, Song

Leaves: TypeAlias = Sequence[Sequence[int]]  # for each leaf its chords


class Annotator:
    def __init__(
        self,
        song: Song,
        home: Key,
        model: Model,
        tree: Skeleton,
        leaves: Leaves,
        named: Mapping[int, Key] = {},
    ) -> None:
        """`named` has the keys that the user has spelt, by their numbers."""
        self._song, self._leaves, self._plain_first = song, leaves, model.plain_first
        self._regions, self._roles = read_tree(tree, model.mode_of(home))
        self._leaf_numbers = tree.leaf_numbers
        self._aims = aims(self._roles)
        chords = [event.chord for event in song.chords if isinstance(event.chord, Chord)]
        self._keys = {region: _spelled(region, home, chords, named) for region in set(self._regions)}

    def node_keys(self) -> tuple[Key, ...]:
        return tuple(map(self._keys.__getitem__, self._regions))

    def chords(self, confidence: Callable[[int, Key], float | None]) -> Iterator[AnnotatedChord]:
        """A deleted chord takes the key, function and preparation of the chord before it."""
        leaf_of = {at: leaf for leaf, own in enumerate(self._leaves) for at in own}
        role = self._roles[next(iter(leaf_of.values()), 0)]
        function = preparation = None
        for at, event in enumerate(self._song.chords):
            chord, leaf = event.chord, leaf_of.get(at)
            if leaf is not None:
                role = self._roles[leaf]
                function, preparation = role.function, role.preparation
            key = self._keys[role.region]
            if not isinstance(chord, Chord):
                yield AnnotatedChord(chord, event.beats, key, "skipped")
            elif leaf is None:
                name = plain_numeral(chord, (chord.root.pc - key.tonic.pc) % 12)
                yield AnnotatedChord(chord, event.beats, key, "deleted", function, preparation, numeral=name)
            else:
                yield AnnotatedChord(
                    chord, event.beats, key, "parsed", function, preparation, role.transformation,
                    self._target(leaf), *naming(role, chord, self._aims[leaf], self._plain_first),
                    confidence(at, key),
                )  # fmt: skip

    def implied(self, node_keys: Sequence[Key]) -> Iterator[AnnotatedChord]:
        for leaf in (leaf for leaf, own in enumerate(self._leaves) if not own):
            role, key = self._roles[leaf], node_keys[self._leaf_numbers[leaf]]
            chord = chord_for(role.degree, role.quality, key)
            numeral, _, function = naming(role, chord, self._aims[leaf], self._plain_first)
            yield AnnotatedChord(
                chord, 0, key, "skipped", role.function, numeral=numeral, own_function=function
            )

    def _target(self, leaf: int) -> int | None:
        """The first chord of the leaf that it leads to, looking through any that were inserted."""
        goal = self._roles[leaf].target
        while goal is not None and not self._leaves[goal]:
            goal = self._roles[goal].target
        return None if goal is None else self._leaves[goal][0]


def _spelled(region: Region, home: Key, chords: list[Chord], named: Mapping[int, Key]) -> Key:
    kind = region.mode.key()
    key = spelled((home.tonic.pc + region.tonic) % 12, kind.mode, chords, home, kind.own_scale)
    return key if key == home else named.get(number_of(key), key)
