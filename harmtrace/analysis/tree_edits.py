"""The analysis of an edited tree. Nothing is parsed: the song is made to follow the tree.

The song keeps its length, its bars, and every chord that it can.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import attrs

from harmtrace.analysis.annotate import annotate, spellings_in
from harmtrace.analysis.made_by import MadeBy, model_named
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Node, Place, check, cost_of, fits, locate, tokens_of
from harmtrace.model import Model, ModelLike
from harmtrace.model.realise import chord_of, spelt
from harmtrace.music import Chord, Event, NoChord, Song
from harmtrace.music.held import Held
from harmtrace.music.metre import TOLERANCE

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis

# Leaves are lined up by each of these in turn, the surest first.
_LIKENESSES: list[Callable[[Any], Hashable]] = [
    attrgetter(name) for name in ("holder", "token", "token.degree")
]


class _EditedSong(NamedTuple):
    song: Song
    leaves: list[list[int]]  # the chords of each leaf of the new tree
    sources: list[int]  # for each chord, the old one whose time it has
    explained: int  # how many tokens that were deleted now have a leaf


class _Unit(NamedTuple):
    """A leaf of either tree, or some chords that the old one left out."""

    token: Node
    holder: Hashable  # equal for the same leaf of a subtree that the edit has not touched
    chords: Sequence[int] = ()
    deleted: bool = False


@attrs.define
class _Piece:
    """An old chord's time, or a part of it, and what now sounds there."""

    source: int
    beats: float
    chord: Chord | NoChord
    leaf: int | None = None
    removed: bool = False


def with_tree(before: Analysis, tree: Node, given: ModelLike) -> Analysis:
    """Gives the new analysis. A chord that stays in its key keeps its confidence."""
    model = model_named(before.model, given or before.made_by.model)
    checked = check(model, tree, model.start(before.key))
    song, leaves, sources, explained = _song_for(before, tree, checked, model)
    said = annotate(
        Held.apart(song), before.key, model, checked, leaves, spellings_in(before.chords, before.key)
    )
    chords = tuple(
        attrs.evolve(new, confidence=old.confidence, pinned=old.pinned)
        if (old.chord, old.key, old.status) == (new.chord, new.key, new.status)
        else new
        for new, old in zip(said.chords, map(before.chords.__getitem__, sources), strict=True)
    )
    deleted = max(before.deleted - explained, 0)
    cost = _cost(model, checked, len(said.implied), deleted) - _cost(
        model, before.tree, before.inserted, before.deleted
    )
    return attrs.evolve(
        before,
        song=song,
        model=before.model if given is None else model.name,
        tree=checked,
        cost=before.cost + cost,
        tokens=len(leaves) - len(said.implied) + deleted,
        deleted=deleted,
        leaves=said.leaves,
        chords=chords,
        implied=said.implied,
        node_keys=said.node_keys,
        functions=model.functions,
        turnaround_rules=model.turnarounds,
        made_by=MadeBy(model),
        probabilities=(),
        stored_names=(),
    )


def _cost(model: Model, tree: Node, inserted: int, deleted: int) -> int:
    return cost_of(model, tree) + inserted * model.insertion + deleted * model.deletion


def _song_for(before: Analysis, edited: Node, checked: Node, model: Model) -> _EditedSong:
    """Gives the new song. `edited` shares subtrees with the old tree, and its copy `checked` does not."""
    old = _old_units(before, model)
    new = list(map(_Unit, tokens_of(checked), _holders(locate(edited))))
    matched = dict(_lined_up(old, new, range(len(old)), range(len(new)), _LIKENESSES))
    events = before.song.chords
    pieces = [
        [_Piece(at, chord.beats, chord.chord, removed=chord.status == "parsed")]
        for at, chord in enumerate(before.chords)
    ]
    voiced = {unit.token: cast(Chord, events[unit.chords[0]].chord) for unit in old[::-1] if unit.chords}
    added: list[tuple[int, Chord]] = []
    for leaf, chord in enumerate(_chords(new, voiced, before, model)):
        if (unit := matched.get(leaf)) is None:
            added.append((leaf, chord))
        elif unit.chords:
            changed = not fits(unit.token, new[leaf].token)
            for at in unit.chords:
                pieces[at] = [_Piece(at, events[at].beats, chord if changed else events[at].chord, leaf)]
            _make_room(pieces, unit.chords[0], added, prefer_next=changed)
            added = []
    _make_room(pieces, len(pieces), added, prefer_next=False)

    kept = _held_over([piece for parts in pieces for piece in parts], before.song)
    leaves: list[list[int]] = [[] for _ in new]
    for at, piece in enumerate(kept):
        if piece.leaf is not None:
            leaves[piece.leaf].append(at)
    explained = sum(unit.deleted for unit in matched.values())
    return _EditedSong(_song(kept, before.song), leaves, [piece.source for piece in kept], explained)


def _old_units(before: Analysis, model: Model) -> list[_Unit]:
    """Lists them in the order of the song. An inserted leaf stands just after the one before it."""
    leaves = list(map(_Unit, tokens_of(before.tree), _holders(before.places), before.leaves))
    ends = accumulate([unit.chords[-1] if unit.chords else -1 for unit in leaves], max)
    units = list(zip(ends, leaves, strict=True))
    heard = [
        (at, model.leaf(chord.chord, before.key) if chord.status == "deleted" else None)
        for at, chord in enumerate(before.chords)
        if isinstance(chord.chord, Chord)
    ]
    for token, run in groupby(heard, lambda pair: pair[1]):
        if token:
            chords = [at for at, _ in run]
            units.append((chords[0], _Unit(token, object(), chords, deleted=True)))
    return [unit for _, unit in sorted(units, key=lambda pair: pair[0])]


def _holders(places: Sequence[Place]) -> list[Hashable]:
    leaves = [(place, place.parent or place) for place in places if place.is_leaf]
    return [(id(parent.node), leaf.start - parent.start) for leaf, parent in leaves]


def _lined_up(
    old: Sequence[_Unit],
    new: Sequence[_Unit],
    olds: Sequence[int],
    news: Sequence[int],
    likenesses: Sequence[Callable[[Any], Hashable]],
) -> Iterator[tuple[int, _Unit]]:
    """Pairs some of the new leaves, each with the old unit whose place it takes."""
    if not likenesses:  # chords lead on, so what is left pairs from the end
        played = [old[at] for at in olds if old[at].chords and not old[at].deleted]
        yield from zip(reversed(news), reversed(played), strict=False)
        return
    if len(likenesses) == 1:  # only the very same chord explains a deleted one, or is still implied
        olds = [at for at in olds if old[at].chords and not old[at].deleted]
    likeness, done = likenesses[0], (0, 0)
    blocks = _common_blocks([likeness(old[at]) for at in olds], [likeness(new[at]) for at in news])
    for start, new_start, size in blocks:
        yield from _lined_up(old, new, olds[done[0] : start], news[done[1] : new_start], likenesses[1:])
        yield from ((news[new_start + step], old[olds[start + step]]) for step in range(size))
        done = start + size, new_start + size


def _common_blocks(first: list[Hashable], second: list[Hashable]) -> list[tuple[int, int, int]]:
    """Gives the start in each list, and the length, of each shared run. The last reaches both ends."""
    shorter, head, tail = min(len(first), len(second)), 0, 0
    while head < shorter and first[head] == second[head]:  # difflib is slow on long songs that hardly differ
        head += 1
    while tail < shorter - head and first[-1 - tail] == second[-1 - tail]:
        tail += 1
    middle = SequenceMatcher(None, first[head : len(first) - tail], second[head : len(second) - tail], False)
    inner = [(head + a, head + b, size) for a, b, size in middle.get_matching_blocks() if size]
    return [(0, 0, head), *inner, (len(first) - tail, len(second) - tail, tail)]


def _chords(new: Sequence[_Unit], voiced: dict[Node, Chord], before: Analysis, model: Model) -> list[Chord]:
    """Gives each leaf a chord: as the song has it, or else the plainest, spelt by where it leads."""
    found: list[Chord] = []
    for unit in reversed(new):
        following = found[-1] if found else None
        found += (
            [voiced[unit.token]]
            if unit.token in voiced
            else spelt([chord_of(unit.token, before.key, model)], before.key, following)
        )
    return found[::-1]


def _make_room(
    pieces: list[list[_Piece]], at: int, added: Sequence[tuple[int, Chord]], prefer_next: bool
) -> None:
    """Puts new leaves before the old chord `at`. They share half of the longer of their neighbours."""
    if not added:
        return
    if not pieces:
        raise HarmTraceError("the song has no time for the tree's chords: make a song with `realise`")
    sides = [(pieces[at - 1], -1)] * (at > 0) + [(parts, 0) for parts in pieces[at : at + 1]]
    parts, side = sides[-1] if prefer_next else max(sides, key=lambda each: _room(each[0][each[1]]))
    host = parts[side]
    host.beats, spare = _shares(host.beats, 2)
    shares = _shares(spare, len(added))
    fresh = [
        _Piece(host.source, beats, chord, leaf) for beats, (leaf, chord) in zip(shares, added, strict=True)
    ]
    parts[:] = parts + fresh if side else fresh + parts


def _room(piece: _Piece) -> tuple[bool, float]:
    return isinstance(piece.chord, Chord), piece.beats


def _shares(beats: float, count: int) -> list[float]:
    """Divides a length, in whole beats where there are enough. The first share gets what is left over."""
    each = beats // count or beats / count
    return [beats - each * (count - 1), *[each] * (count - 1)]


def _held_over(pieces: list[_Piece], song: Song) -> list[_Piece]:
    """A chord that has lost its leaf gives its time to a neighbour in its bar, or else to the one before."""
    bars, kept = song.chord_bars(), list[_Piece]()
    for removed, group in groupby(range(len(pieces)), lambda at: pieces[at].removed):
        run = list(group)
        following = pieces[run[-1] + 1] if run[-1] + 1 < len(pieces) else None
        for piece in map(pieces.__getitem__, run):
            bar = bars[piece.source]
            if not removed or not (kept or following):
                kept.append(piece)
            elif kept and bars[kept[-1].source] == bar:
                kept[-1].beats += piece.beats
            elif following and bars[following.source] == bar:
                following.beats += piece.beats
            else:
                heir = kept[-1] if kept else cast(_Piece, following)
                kept.append(_Piece(piece.source, piece.beats, heir.chord, heir.leaf))
    return kept


def _song(pieces: Sequence[_Piece], song: Song) -> Song:
    old = song.chords
    if [(piece.chord, piece.beats) for piece in pieces] == [(event.chord, event.beats) for event in old]:
        return song
    edges = pairwise(accumulate([piece.beats for piece in pieces], initial=0.0))
    onsets = song.onsets()
    events = [
        Event(piece.chord, piece.beats, _seconds(old, onsets, *span))
        for piece, span in zip(pieces, edges, strict=True)
    ]
    # Lists speak of single chords, as numerals or a tree do, and no longer hold.
    extra = {name: value for name, value in song.extra.items() if not isinstance(value, list | tuple)}
    return attrs.evolve(song, chords=events, extra=extra)


def _seconds(
    old: Sequence[Event], onsets: Sequence[float], start: float, end: float
) -> tuple[float, float] | None:
    """Tells when these beats sound in a recording, if the tempo is steady within each old chord."""
    times = []
    for beat, nudge in (start, TOLERANCE), (end, -TOLERANCE):
        event = old[at := max(bisect_right(onsets, beat + nudge) - 1, 0)]
        if not event.seconds:
            return None
        began, ended = event.seconds
        times.append(round(began + (ended - began) * (beat - onsets[at]) / event.beats, 6))
    return times[0], max(times)
