"""Lists the moves that a song allows. A move is an edit that suits the melody, made in every repeat."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from harmtrace.compose.chord_model import usualness_of_runs
from harmtrace.compose.edits import Edit, Spans, TimedAnalysis
from harmtrace.compose.idioms import alike, falls_a_fifth, tones
from harmtrace.compose.repeats import Repeats
from harmtrace.music import Chord, Event
from harmtrace.music.kinds import SEVENTH, kind_of
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.tensions import held_notes, under_melody

_WAYS = 3  # of making one device in one stretch that are compared
_PER_PRICE = 0.21  # in nats, against how usual the chords are


class Move(NamedTuple):
    """The same edit in each repeat of a passage, the `bars` that these touch, and its worth in nats."""

    edits: tuple[Edit, ...]
    bars: frozenset[int]
    worth: float = 0

    @property
    def device(self) -> str:
        """This is the name of the device that it adds or takes out."""
        return self.edits[0].device


def moves(timed: TimedAnalysis, edits: Iterable[Edit], spans: Spans) -> list[Move]:
    """Makes moves of the edits that lie inside `spans` and fit wherever their bars come back there."""
    repeats, ways = Repeats(timed.song), dict[object, dict[tuple[Event, ...], Move]]()
    places: dict[tuple[float, float], list[float]] = {}
    for edit in sorted(edits, key=lambda edit: edit.price):
        if (stretch := (edit.start, edit.end)) not in places:
            places[stretch] = _places(timed, repeats, spans, *stretch)
        if not (starts := places[stretch]):
            continue
        found = ways.setdefault((edit.device, starts[0], edit.end - edit.start), {})
        if len(found) < _WAYS and edit.events not in found and (edit.removes or _keeps_colour(timed, edit)):
            events = _sung_over(timed, edit.events, starts)
            if events and _spares_tonics(timed, edit, starts):
                copies = tuple(edit._replace(start=start, events=events) for start in starts)
                bars = frozenset(bar for each in copies for bar in repeats.bars(each.start, each.end))
                found[edit.events] = Move(copies, bars)
    return [move for found in ways.values() for move in found.values()]


def _places(timed: TimedAnalysis, repeats: Repeats, spans: Spans, start: float, end: float) -> list[float]:
    """Gives the starts of a stretch in all its repeats, or none unless they all lead to the same root."""
    starts = [
        each
        for each in repeats.starts(start, end)
        if any(first - TOLERANCE < each and each + end - start < last + TOLERANCE for first, last in spans)
    ]
    goals = (timed.chord_at((each + end - start + TOLERANCE) % timed.edges[-1]) for each in starts)
    roots = {goal.root.pc if isinstance(goal, Chord) else None for goal in goals}
    return starts if len(roots) == 1 and any(abs(each - start) < TOLERANCE for each in starts) else []


def _keeps_colour(timed: TimedAnalysis, edit: Edit) -> bool:
    """Tells whether an edit spares the chords that give a tune its character.

    Those are the chords from outside their key, except one that only falls a fifth and gives way to others
    that are as far outside it.
    """
    new = [event.chord for event in edit.events if isinstance(event.chord, Chord)]
    for at in timed.indices(edit.start, edit.end):
        old, key = timed.analysis.chords[at].chord, timed.analysis.chords[at].key
        is_replaced = edit.start - TOLERANCE < timed.edges[at] and not any(alike(old, each) for each in new)
        if is_replaced and isinstance(old, Chord) and not key.holds(old.root.pc, old.semitones):
            scale = {(key.tonic.pc + step) % 12 for step in key.steps}
            goal = timed.chord_after(at)
            if not (isinstance(goal, Chord) and falls_a_fifth(old, goal) and kind_of(old) is SEVENTH):
                return False
            if len(set().union(*map(tones, new)) - scale) < len(tones(old) - scale):
                return False
    return True


def _spares_tonics(timed: TimedAnalysis, edit: Edit, starts: Sequence[float]) -> bool:
    """Tells whether no repeat loses a tonic, unless the edit is meant to replace one.

    A bar that only holds the tonic over may come back as the one bar in which it sounds.
    """

    def loses_tonic(copy: Edit) -> bool:
        covered = timed.within(copy.start, copy.end)
        tonics = (held.chord for held in covered if held.annotation.at_rest)
        return not all(any(alike(tonic, event.chord) for event in copy.events) for tonic in tonics)

    return loses_tonic(edit) or not any(loses_tonic(edit._replace(start=start)) for start in starts)


def _sung_over(timed: TimedAnalysis, events: tuple[Event, ...], starts: Sequence[float]) -> tuple[Event, ...]:
    """Gives the chords with the tensions that the melody asks for in any repeat, or none if one clashes."""
    if not timed.song.melody:
        return events
    found = []
    for event, offset in zip(events, accumulate((e.beats for e in events), initial=0.0), strict=False):
        stretches = [(start + offset, start + offset + event.beats) for start in starts]
        chord = event.chord
        is_new = any(timed.song.chords[at].chord != chord for at in timed.indices(*stretches[0]))
        if is_new and isinstance(chord, Chord):
            held = frozenset().union(*(held_notes(timed.song, *each) for each in stretches))
            if not (fitted := under_melody(chord, held)):
                return ()
            chord = fitted
        found.append(Event(chord, event.beats))
    return tuple(found)


def valued(timed: TimedAnalysis, found: Sequence[Move], colour: float) -> Iterator[Move]:
    """Gives each move its worth: how usual its chords are, less its price, plus `colour` for a new note."""
    firsts, key = [move.edits[0] for move in found], timed.analysis.key
    usual = usualness_of_runs(timed.song, key, [timed.in_context(edit) for edit in firsts])
    for move, edit, worth in zip(found, firsts, usual, strict=True):
        old = {timed.song.chords[at].chord for at in timed.indices(edit.start, edit.end)}
        new = (event.chord for event in edit.events if event.chord not in old)
        foreign = any(isinstance(c, Chord) and not key.holds(c.root.pc, c.semitones) for c in new)
        yield move._replace(worth=worth - _PER_PRICE * edit.price + colour * foreign)
