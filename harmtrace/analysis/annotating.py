"""From the skeleton of a tree to what is said of each chord, and of each chord that is only implied."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.generic import Skeleton
from harmtrace.keys import number_of, spelled
from harmtrace.model import Model, chord_for
from harmtrace.model.numerals import aims, naming, plain_numeral
from harmtrace.model.roles import Region, Role, read_tree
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
        named: Mapping[int, Key],
    ) -> None:
        """`named` has the keys that the user has spelt, by their numbers."""
        self._song, self._leaves, self._plain_first = song, leaves, model.plain_first
        self._regions, self._roles = read_tree(tree, model.mode_of(home))
        self._leaf_numbers = tree.leaf_numbers
        self._aims = aims(self._roles)
        self._keys = {region: _spelled(region, home, song, named) for region in set(self._regions)}

    def node_keys(self) -> tuple[Key, ...]:
        return tuple(map(self._keys.__getitem__, self._regions))

    def chords(
        self, confidences: Callable[[list[int]], Sequence[float | None]]
    ) -> tuple[AnnotatedChord, ...]:
        """A deleted chord takes the key, function and preparation of the chord before it."""
        events, leaf_of = self._song.chords, {at: leaf for leaf, own in enumerate(self._leaves) for at in own}
        first, leaf = next(iter(leaf_of.items()), (len(events), 0))
        roles = [self._roles[leaf := leaf_of.get(at, leaf)] for at in range(len(events))]
        numbers = {region: number_of(key) for region, key in self._keys.items()}
        sure = confidences([numbers[role.region] for role in roles])
        found = []
        for at, (event, role) in enumerate(zip(events, roles, strict=True)):
            chord, key = event.chord, self._keys[role.region]
            if not isinstance(chord, Chord):
                found.append(AnnotatedChord(chord, event.beats, key, "skipped"))
            elif (own := leaf_of.get(at)) is None:
                name = plain_numeral(chord, (chord.root.pc - key.tonic.pc) % 12)
                marks = (role.function, role.preparation) if at > first else (None, None)
                found.append(AnnotatedChord(chord, event.beats, key, "deleted", *marks, numeral=name))
            else:
                numeral, also, function = naming(role, chord, self._aims[own], self._plain_first)
                found.append(AnnotatedChord(
                    chord, event.beats, key, "parsed", role.function, role.preparation, role.transformation,
                    self._target(role), numeral, also, function, sure[at],
                ))  # fmt: skip
        return tuple(found)

    def implied(self, node_keys: Sequence[Key]) -> Iterator[AnnotatedChord]:
        for leaf in (leaf for leaf, own in enumerate(self._leaves) if not own):
            role, key = self._roles[leaf], node_keys[self._leaf_numbers[leaf]]
            chord = chord_for(role.degree, role.quality, key)
            numeral, _, function = naming(role, chord, self._aims[leaf], self._plain_first)
            yield AnnotatedChord(
                chord, 0, key, "skipped", role.function, numeral=numeral, own_function=function
            )

    def _target(self, role: Role) -> int | None:
        """The first chord of the leaf that it leads to, looking through any that were inserted."""
        goal = role.target
        while goal is not None and not self._leaves[goal]:
            goal = self._roles[goal].target
        return None if goal is None else self._leaves[goal][0]


def _spelled(region: Region, home: Key, song: Song, named: Mapping[int, Key]) -> Key:
    kind, chords = region.mode.key(), (event.chord for event in song.chords if isinstance(event.chord, Chord))
    key = spelled((home.tonic.pc + region.tonic) % 12, kind.mode, chords, home, kind.own_scale)
    return home if key == home else named.get(number_of(key), key)
