"""From a tree to what is said of each chord of a song, and of each chord that is only implied."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

import attrs

from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.lazy import Lazy
from harmtrace.analysis.surroundings import Surroundings
from harmtrace.generic import Derivation, Node, locate
from harmtrace.keys import number_of, spelled
from harmtrace.model import Dim, Model, chord_for
from harmtrace.model.numerals import Aim, rises_by_semitone
from harmtrace.model.roles import Region, Role, read_tree
from harmtrace.music import Chord, Key, Song
from harmtrace.music.held import Held

Leaves: TypeAlias = Sequence[Sequence[int]]  # for each leaf its chords, and none where it was inserted
Confidence: TypeAlias = Callable[[int, int], float | None]  # that a heard chord is in the key of this number


class Pinned(NamedTuple):
    """The heard chords that pins hold, with the keys and the numerals that they name."""

    chords: frozenset[int] = frozenset()
    keys: Mapping[int, Key] = {}
    numerals: Mapping[int, str] = {}


class Annotations(NamedTuple):
    """The fields of an `Analysis` that have these names. They count the chords as they are written."""

    leaves: tuple[tuple[int, ...], ...]
    chords: tuple[AnnotatedChord, ...]
    implied: tuple[AnnotatedChord, ...]
    node_keys: tuple[Key, ...]


def annotate(
    song: Held,
    home: Key,
    model: Model,
    tree: Node | Derivation,
    leaves: Leaves,
    pins: Pinned,
    confidence: Confidence | None = None,
    node_keys: tuple[Key, ...] | None = None,
) -> Annotations:
    """Says what a tree makes of each written chord. `leaves` has the heard chords that each leaf stands for.

    A key is spelt as the pins spell it. A chord that is in no leaf and has no pin takes the key,
    function and preparation of the chord before it. `node_keys` is only for a stored tree whose rules are
    gone, and which so cannot say them.
    """
    heard, written, runs = song.heard.chords, song.written.chords, song.runs
    regions, roles, targets = read_tree(places := locate(tree), model.mode_of(home))
    spelt = {number_of(key): key for key in pins.keys.values()}
    keys = {region: _spelled(region, home, song.heard, spelt) for region in set(regions)}
    notation, plain_first = model.notation, model.plain_first
    aimed = notation.aims(roles, targets)

    leaf_of = {at: leaf for leaf, chords in enumerate(leaves) for at in chords}
    first, leaf = next(iter(leaf_of.items()), (len(heard), 0))
    chord_roles = [roles[leaf := leaf_of.get(at, leaf)] for at in range(len(heard))]
    numbers = {region: number_of(key) for region, key in keys.items()}
    written_leaves = _as_written(leaves, song)

    chords, around = [], Surroundings(song.written, model, tree, written_leaves)
    for at, role in enumerate(chord_roles):
        key, found = keys[role.region], leaf_of.get(at)
        sure = confidence and Lazy(confidence, at, numbers[role.region])
        goal = None if found is None else targets[found]
        while goal is not None and not leaves[goal]:  # it leads on through chords that are only implied
            goal = targets[goal]
        rises = isinstance(role.quality, Dim) and rises_by_semitone(
            [event.chord for event in heard[at : at + 2]]
        )
        for index in runs[at]:
            chord, beats = written[index].chord, written[index].beats
            if not isinstance(chord, Chord):
                chords.append(AnnotatedChord(chord, beats, key, "skipped"))
            elif found is None:
                marks = (role.function, role.preparation) if at > first else (None, None)
                numeral = notation.plain(chord, key)
                chords.append(
                    AnnotatedChord(chord, beats, key, "deleted", *marks, numeral=numeral, notation=notation)
                )
            else:
                numeral, also, function = notation.naming(role, chord, aimed[found], plain_first, rises)
                around.heard[index] = chord, key, function
                chords.append(AnnotatedChord(
                    chord, beats, key, "parsed", role.function, role.preparation, role.transformation,
                    None if goal is None else written_leaves[goal][0], numeral, also, function, sure,
                    False, Lazy(around.of, index), notation,
                ))  # fmt: skip
    for at in pins.chords:
        for index in runs[at]:
            chords[index] = _as_pinned(chords[index], pins.keys.get(at), pins.numerals.get(at))

    node_keys = node_keys or tuple(map(keys.__getitem__, regions))
    implied = [
        _implied(roles[place.start], node_keys[place.number], aimed[place.start], model)
        for place in (() if all(leaves) else places)
        if place.is_leaf and not leaves[place.start]
    ]
    return Annotations(written_leaves, tuple(chords), tuple(implied), node_keys)


def spellings_in(chords: Sequence[AnnotatedChord], home: Key) -> Pinned:
    """Gives the keys as these chords name them, since a pin may have chosen another spelling or mode."""
    counts = Counter(map(number_of, {chord.key for chord in chords} - {home}))
    return Pinned(
        keys={at: chord.key for at, chord in enumerate(chords) if counts[number_of(chord.key)] == 1}
    )


def _as_pinned(said: AnnotatedChord, key: Key | None, numeral: str | None) -> AnnotatedChord:
    if key and said.status == "deleted" and isinstance(said.chord, Chord):
        said = attrs.evolve(said, key=key, numeral=said.notation.plain(said.chord, key))
    if numeral and said.notation.is_written_as(said.also, numeral):
        said = attrs.evolve(said, numeral=said.also, also=said.numeral)
    return attrs.evolve(said, confidence=1.0, pinned=True)


def _as_written(leaves: Leaves, song: Held) -> tuple[tuple[int, ...], ...]:
    if song.heard is song.written:
        return tuple(map(tuple, leaves))
    runs = list(map(tuple, song.runs))
    return tuple(
        [runs[at[0]] if len(at) == 1 else tuple(chain(*[runs[each] for each in at])) for at in leaves]
    )


def _implied(role: Role, key: Key, aim: Aim | None, model: Model) -> AnnotatedChord:
    chord = chord_for(role.degree, role.quality, key)
    numeral, _, function = model.notation.naming(role, chord, aim, model.plain_first, False)
    return AnnotatedChord(
        chord,
        0,
        key,
        "skipped",
        role.function,
        numeral=numeral,
        own_function=function,
        notation=model.notation,
    )


def _spelled(region: Region, home: Key, song: Song, spelt: Mapping[int, Key]) -> Key:
    kind, chords = region.mode.key(), (event.chord for event in song.chords if isinstance(event.chord, Chord))
    key = spelled((home.tonic.pc + region.tonic) % 12, kind.mode, chords, home, kind.own_scale)
    return home if key == home else spelt.get(number_of(key), key)
