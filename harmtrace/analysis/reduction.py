"""The skeleton of a song: its tree down to a depth, and the chords that are left.

A *fork* is a node with several children. Its *level* is the least depth at which those children show.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import TYPE_CHECKING, Any

import attrs

from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.made_by import MadeBy
from harmtrace.analysis.sections import bar_spans, chord_spans, section_nodes
from harmtrace.analysis.surroundings import InSong
from harmtrace.generic import Node, Place, fields
from harmtrace.music import Event, Song
from harmtrace.music.pins import FIELD
from harmtrace.music.sections import headings
from harmtrace.music.song import SectionStart

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis


def fork_levels(analysis: Analysis) -> dict[Place, int]:
    """Gives each fork its level, from 1.

    All the forks that join sections are on level 1. Below them, a fork is a level deeper than the one above
    it, unless that one only repeats a chord, or has a rule that names this fork as its part.
    """
    sections, bars = section_nodes(analysis), bar_spans(analysis)
    middles = [(section.first_bar + section.last_bar) / 2 for section in sections]
    nodes = [analysis.places[each.node] for each in sections if each.node is not None]
    feet, holders = {node.chain()[-1] for node in nodes}, set[Place]()
    for node in nodes:
        while node.parent and node.parent not in holders:
            holders.add(node := node.parent)

    def joins_sections(fork: Place) -> bool:
        first, last = bars[fork.number] or (0, 0)
        spanned = bisect_right(middles, last) - bisect_left(middles, first)
        return fork in holders or (fork not in feet and spanned > 1)

    levels: dict[Place, int] = {}
    for place in (place for place in analysis.places if len(place.children) > 1):
        *between, above = [place, *place.context()]
        if above not in levels or (levels[above] == 1 and joins_sections(place)):
            levels[place] = 1
        elif levels[above] == 1 and joins_sections(above):
            levels[place] = 2
        else:
            is_part = all(each.parent and each.named_by(each.parent.cls) for each in between)
            levels[place] = levels[above] + (not is_part and not _only_repeats(above, analysis))
    return levels


def chord_levels(analysis: Analysis, levels: Mapping[Place, int]) -> list[int]:
    """Gives for each leaf the least depth at which it is left in the skeleton."""
    spans, depths = chord_spans(analysis), [0] * len(analysis.places)
    for place in analysis.places:
        main = place.children and _stand_in(place, spans)
        for child in place.children:
            depths[child.number] = depths[place.number] if child is main else levels[place]
    return [depths[place.number] for place in analysis.leaf_places]


def _only_repeats(fork: Place, analysis: Analysis) -> bool:
    heads = (analysis.leaf_chords[child.head] for child in fork.children if child.head is not None)
    return len({(chord.key, chord.degree, chord.shown_function) for chord in heads}) == 1


def _stand_in(place: Place, spans: Sequence[object]) -> Place:
    """Gives the child that stands for a node: its main one, unless nothing of that is played."""
    children = [*filter(None, [place.main]), *reversed(place.children)]
    return next((child for child in children if spans[child.number]), children[0])


def reduced(analysis: Analysis, depth: int) -> Analysis:
    """Folds each fork that is deeper than `depth` into its head chord, which takes all of its time."""
    levels, spans = fork_levels(analysis), chord_spans(analysis)
    if all(level <= depth for level in levels.values()):
        return analysis
    kept: list[Place] = []  # in pre-order
    folded: dict[int, tuple[int, int]] = {}  # for a leaf, the first and last chord whose time it takes
    pending = [analysis.places[0]]
    while pending:
        place = pending.pop()
        if levels.get(place.chain()[-1], 0) <= depth:
            kept += place.chain()
            pending += reversed(kept[-1].children)
        else:
            kept += _head_line(place, spans)
            if span := spans[place.number]:
                folded[kept[-1].start] = span

    leaves = [place.start for place in kept if place.is_leaf]
    chords, events, moved = _chords_left(analysis, folded)
    played = [tuple(dict.fromkeys(moved[at] for at in analysis.leaves[leaf])) for leaf in leaves]
    implied = tuple(analysis.leaf_chords[leaf] for leaf in leaves if not analysis.leaves[leaf])
    deleted = min(analysis.deleted, sum(chord.status == "deleted" for chord in chords))
    return attrs.evolve(
        analysis,
        song=_song(analysis.song, events),
        tree=_tree(kept),
        tokens=len(leaves) - len(implied) + deleted,
        deleted=deleted,
        leaves=tuple(played),
        chords=tuple(chords),
        implied=implied,
        node_keys=tuple(map(analysis.key_of, kept)),
        made_by=MadeBy(analysis.made_by.model),
        probabilities=(),
        stored_names=(),
    )


def _head_line(place: Place, spans: Sequence[object]) -> Iterator[Place]:
    """Yields the nodes from here down to the head chord that are still true of that chord alone."""
    line = [place]
    while line[-1].children:
        line.append(_stand_in(line[-1], spans))
    for each in line:
        foot = each.chain()[-1]
        names_a_fork = not foot.is_leaf and each.children[0] is foot and foot.named_by(each.cls)
        if not each.parent or (len(each.children) < 2 and not names_a_fork):
            yield each


def _tree(kept: Sequence[Place]) -> Node:
    """Builds a tree of just these places. It has no types, since a head may not fit its phrase's slot."""
    staying, built = set(kept), dict[Place, Node]()
    for place in reversed(kept):
        node: Any = place.node
        if place.children:
            parts = {name: getattr(node, name) for name in fields(place.cls)}
            for name in {child.field or "" for child in place.children}:
                below = [built[c] for c in place.children if c.field == name and c in built]
                parts[name] = tuple(below) if below and isinstance(parts[name], tuple) else (*below, None)[0]
            node = type(node)(**parts)
        built[place] = node
        while place.parent and place.parent not in staying:
            built[place := place.parent] = node
    return built[kept[0]]


def _chords_left(
    analysis: Analysis, folded: Mapping[int, tuple[int, int]]
) -> tuple[list[AnnotatedChord], list[Event], list[int]]:
    """Gives the skeleton's chords and events, and for each old chord the new one that has its time."""
    old, heads = analysis.chords, {first: (leaf, last) for leaf, (first, last) in folded.items()}
    chords, events, moved = list[AnnotatedChord](), list[Event](), list[int]()
    while (first := len(moved)) < len(old):
        head = last = first
        if first in heads:
            leaf, last = heads[first]
            head = max(analysis.leaves[leaf], key=lambda at: (not old[at].bass, old[at].beats))
        run = analysis.song.chords[first : last + 1]
        began, ended = run[0].seconds, run[-1].seconds
        beats = fsum(event.beats for event in run)
        moved += [len(chords)] * len(run)
        events.append(Event(old[head].chord, beats, began and ended and (began[0], max(began[0], ended[1]))))
        # A cadence or a pivot is lost where the chord moves, or where the one before it is gone.
        stays = head == first and (not chords or chords[-1].chord == old[first - 1].chord)
        chord = attrs.evolve(old[head], beats=beats)
        chords.append(chord if stays else attrs.evolve(chord, in_song=InSong(scale=chord.scale)))
    for at, chord in enumerate(chords):
        if chord.target is not None:
            chords[at] = attrs.evolve(
                chord, target=None if moved[chord.target] == at else moved[chord.target]
            )
    return chords, events, moved


def _song(song: Song, events: Sequence[Event]) -> Song:
    """Gives the skeleton the whole song's sections, which its few chords would no longer suggest."""
    starts = song.bar_starts()
    sections = song.sections or [
        SectionStart(name, starts[bar - 1]) for bar, (name, _) in headings(song).items()
    ]
    # Pins and lists speak of single chords, and no longer hold.
    extra = {
        n: value for n, value in song.extra.items() if n != FIELD and not isinstance(value, list | tuple)
    }
    return attrs.evolve(song, chords=events, sections=tuple(sections), extra=extra)
