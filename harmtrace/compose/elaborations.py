"""Makes changes richer, by replacing a small subtree with an idiom of its category that fits the bars."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import inf
from typing import NamedTuple

from harmtrace.compose.edits import Edit, Spans, TimedAnalysis, TimedChord
from harmtrace.compose.idioms import Idiom, Repertoire, alike, falls_a_fifth, slides, tones
from harmtrace.compose.timeline import inside, laid
from harmtrace.generic import Place, slot_of
from harmtrace.model import Diatonic, Ton
from harmtrace.model.realise import spelt
from harmtrace.music import Chord, Key
from harmtrace.music.kinds import DIMINISHED, SEVENTH, kind_of

_WIDEST = 2  # leaves of a subtree that is replaced
_LONG_IDIOM = 5  # chords of an idiom that may push into its neighbours, as Coltrane changes do
_TUNE_BARS = 8  # bars from which a song is taken to go round again
_HIGHEST_PRICE = 45  # an idiom is offered unasked up to this price
# What is added to an idiom's price for each thing that might cross the melody.
_OTHER_CLASS, _OTHER_CHORD, _LOST_TONE, _TONES_KEPT = 12, 6, 4, 2
_SUBSTITUTE = -4  # one dominant for another crowds no bar
_ROCKING = 14  # and for leaving a chord only to come straight back


class Site(NamedTuple):
    """A subtree that may be replaced, with its chords and their neighbours."""

    held: list[TimedChord]
    head: TimedChord
    key: Key
    before: TimedChord | None
    after: TimedChord | None
    opens_tune: bool  # then `before` is the tune's last chord


class Elaborations:
    """The edits that add a device to a song. Only a `named` device may replace a structural chord."""

    def __init__(
        self, timed: TimedAnalysis, repertoire: Repertoire, named: Collection[str], spans: Spans
    ) -> None:
        self._timed, self._grid, self._named = timed, timed.grid, named
        self._options: list[tuple[Site, Idiom]] = []
        seen = set()
        for place in timed.analysis.places:
            if place.parent and (site := self._site(place)) and _near(site, spans):
                most = self._most_chords(site)
                for idiom in _idioms(place, site, repertoire, inf if named else _HIGHEST_PRICE):
                    idiom = idiom._replace(device=idiom.kind) if idiom.kind in named else idiom
                    wanted = idiom.device in named or not named
                    fits = len(idiom.chords) <= most or (idiom.pure and len(idiom.chords) >= _LONG_IDIOM)
                    if idiom.device and wanted and fits:
                        new = place.start, place.stop, idiom.chords, idiom.device
                        if new not in seen:
                            seen.add(new)
                            self._options.append((site, idiom))

    def _most_chords(self, site: Site) -> int:
        """Gives a bound on an idiom's length, so that few are tried where the bars are full."""
        runs = [(site.held[0].start, site.held[-1].end)]
        if site.before and not (site.before.is_dominant or (site.head.is_dominant and len(site.held) == 1)):
            runs.append((site.before.start, site.before.end))
        return len(site.held) + max(len(inside(self._grid.halves, *run)) for run in runs)

    def edits(self) -> Iterator[Edit]:
        """Gives the edits in which these idioms fit the bars."""
        return (edit for site, idiom in self._options for edit in self._edits(site, idiom))

    def _site(self, place: Place) -> Site | None:
        timed = self._timed
        if place.head is None or place.stop - place.start > _WIDEST:
            return None
        held, key = timed.run(place.start, place.stop), timed.analysis.node_keys[place.number]
        if not held or (len(held) > 1 and not (place.head == place.stop - 1 and held[-1].is_dominant)):
            return None
        if any(each.annotation.at_rest for each in held[:-1]):  # only the head's replacement is weighed
            return None
        before, after = timed.around(place)
        first, last = timed.leaves[0], timed.leaves[-1]
        loops = len(self._grid.lines) > _TUNE_BARS and last and last.end == timed.edges[-1]
        opens = bool(loops and held[0].start == 0 and last and last.annotation.at_rest)
        after = first if loops and held[-1] is last else after
        return Site(held, held[place.head - place.start], key, last if opens else before, after, opens)

    def _edits(self, site: Site, idiom: Idiom) -> Iterator[Edit]:
        old, new = [held.chord for held in site.held], idiom.chords
        if site.after and not slides([new[-1], site.after.chord]):
            return
        keeps_head = alike(new[idiom.head], site.head.chord)
        extends = keeps_head and len(new) > len(old) and all(map(alike, new[::-1], old[::-1]))
        if extends and not (site.head.is_dominant and len(old) == 1) and not alike(new[0], old[0]):
            yield from self._lead_ins(site, idiom, new[: -len(old)])
        elif len(new) >= len(old) and not (len(new) == len(old) and all(map(alike, new, old))):
            risk = _OTHER_CHORD * (not extends) if keeps_head else self._risk(site, idiom)
            if risk is not None and (len(old) == 1 or (idiom.pure and not keeps_head)):
                yield from self._in_place(site, idiom._replace(price=idiom.price + risk))

    def _risk(self, site: Site, idiom: Idiom) -> float | None:
        """Gives the price of replacing the head by another chord, or None if the tune needs it."""
        old, new, before, after = site.head, idiom.chords[idiom.head], site.before, site.after
        if old.is_dominant:
            if not (after and (after.annotation.at_rest or falls_a_fifth(old.chord, after.chord))):
                return None
        elif not (idiom.outermost and after and old.start):
            return None
        elif idiom.device not in self._named:
            passing = (after.is_dominant or after.annotation.at_rest) and not (before and before.is_dominant)
            if old.annotation.function == Ton.function or not passing or len(idiom.chords) > 1:
                return None
        elif old.annotation.function != Ton.function and before and before.is_dominant:
            return None
        lost = max(_TONES_KEPT - len(tones(old.chord) & tones(new)), 0)
        other = new.chord_class != old.chord.chord_class and kind_of(new) is not DIMINISHED
        return _LOST_TONE * lost + _OTHER_CLASS * other + (_SUBSTITUTE if old.is_dominant else _OTHER_CHORD)

    def _lead_ins(self, site: Site, idiom: Idiom, added: Sequence[Chord]) -> Iterator[Edit]:
        """Fits chords that lead to a goal into the end of the chord before, so the goal keeps its beat."""
        goal, before, grid = site.held[0], site.before, self._grid
        room = []
        turns_round = len(added) > 1 and kind_of(added[-1]) is SEVENTH
        if before and not (
            before.is_dominant or alike(before.chord, added[0]) or site.opens_tune > turns_round
        ):
            room.append((before.start, before.end))
        # A chord that is held for bars can be led back to, halfway or at an even bar.
        lines = inside(grid.lines, goal.start, goal.end) if grid.is_line(goal.start) else []
        room += [(goal.start, line) for line in lines[1:8:2] or lines]
        for start, end in room:
            bars, halves = inside(grid.lines, start, end), inside(grid.halves, start, end)
            price = idiom.price + _ROCKING * (len(added) == 1 and start == goal.start)
            for points in (bars, halves) if len(halves) < 4 * len(added) else (bars,):
                if len(points) >= len(added) and grid.is_line(end):
                    chords = spelt(added, site.key, goal.chord)
                    yield _edit(idiom._replace(price=price), chords, points[-len(added) :], end)

    def _in_place(self, site: Site, idiom: Idiom) -> Iterator[Edit]:
        new, before, after, head = idiom.chords, site.before, site.after, site.head.chord
        if (before and alike(before.chord, new[0]) and not alike(new[0], site.held[0].chord)) or (
            after and alike(after.chord, new[-1]) and not alike(new[-1], site.held[-1].chord)
        ):
            return
        line = len({chord.root.pc for chord in new}) == 1 < len(new)
        starts, end = self._room(site, len(new), line)
        if starts:
            chords = [c.on(head.root) for c in new] if line else spelt(new, site.key, after and after.chord)
            if not line:
                chords = [head if alike(chord, head) else chord for chord in chords]
            yield _edit(idiom, chords, starts, end)

    def _room(self, site: Site, count: int, hurry: bool) -> tuple[list[float], float]:
        """Gives the starts of so many chords at the site, and their end. None start if they do not fit."""
        grid, before, after = self._grid, site.before, site.after
        start, end = site.held[0].start, site.held[-1].end
        if count == len(site.held):
            return [held.start for held in site.held], end
        starts = grid.spread(count, start, end, hurry)
        if (
            starts
            or count < _LONG_IDIOM
            or len(site.held) > 1
            or not before
            or before.is_dominant
            or site.opens_tune
        ):
            return starts, end
        later = inside(grid.lines, end, after.end)[:1] if after and after.start == end else []
        for stop in (end, *later):
            if len(points := inside(grid.halves, before.start, stop)) >= count and points[-count] <= start:
                return points[-count:], stop
        return [], end


def _near(site: Site, spans: Spans) -> bool:
    reach = [*site.held, *filter(None, [site.before])]
    return any(start < held.end and held.start < end for start, end in spans for held in reach)


def _idioms(place: Place, site: Site, repertoire: Repertoire, below: float) -> Iterator[Idiom]:
    """Gives the idioms that may replace a node. In a row of phrases, they may also come before it."""
    assert place.parent
    category, parent, chord = place.category, place.parent.node, site.head.chord
    if category and issubclass(category.cls, Diatonic):
        yield from repertoire.idioms(slot_of(parent, place.field or ""), site.key, below)
    elif category and getattr(category.cls, "function", None):
        yield from repertoire.idioms(category, site.key, below)
        if getattr(parent, "chained", False) and len(site.held) == 1:
            for idiom in repertoire.idioms(slot_of(parent, place.field or ""), site.key, below):
                if not alike(idiom.chords[-1], chord):
                    yield idiom._replace(chords=(*idiom.chords, chord), head=len(idiom.chords))


def _edit(idiom: Idiom, chords: Sequence[Chord], starts: Sequence[float], end: float) -> Edit:
    return Edit(starts[0], laid(chords, starts, end), idiom.device or "", idiom.price)
