"""Makes changes plainer, by replacing a device with its head or with the plainest idiom of its category."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from harmtrace.compose.edits import Edit, TimedAnalysis, TimedChord
from harmtrace.compose.idioms import Repertoire, alike, falls_a_fifth, tones
from harmtrace.compose.timeline import laid
from harmtrace.generic import Place
from harmtrace.model import Diatonic, Dom, Ton, devices_of, name_of
from harmtrace.model.categories import wider_name_of
from harmtrace.model.realise import spelt

_MOST_BARS = 2  # that one edit takes out, or twice that for a device that is named
_PHRASE = 4  # bars, into whose first no chord is held over


def simplifications(timed: TimedAnalysis, repertoire: Repertoire, named: Collection[str]) -> Iterator[Edit]:
    """Gives the edits that take out a device: any device, or only those that are `named`."""
    for place in timed.analysis.places:
        names = [name_of(rule) for rule in devices_of(type(place.node))]
        names += filter(None, [wider_name_of(place.cls)] if names else [])
        device = next((name for name in names if not named or name in named), None)
        held, (before, _) = timed.run(place.start, place.start + 1), timed.around(place)
        # What a dominant resolves to must stay.
        resolved = held and before and before.is_dominant and falls_a_fifth(before.chord, held[0].chord)
        if device and (
            not resolved or (place.main and len(place.children) > 1 and place.main.start == place.start)
        ):
            edit = _plain(timed, repertoire, place, bool(named)) or _bare(timed, place, bool(named))
            if edit:
                yield edit._replace(device=device, removes=True)


def _plain(timed: TimedAnalysis, repertoire: Repertoire, place: Place, named: bool) -> Edit | None:
    """Replaces a substitute dominant, and whatever led only to it, with the plain dominant."""
    category, (_, after) = place.category, timed.around(place)
    if not (category and after and issubclass(category.cls, Dom | Diatonic)) or (
        place.main and place.main.category == category
    ):
        return None
    held, key = timed.run(place.start, place.stop), timed.analysis.node_keys[place.number]
    if not (held and held[-1].is_dominant and _is_short(timed, held, named)):
        return None
    plain = next((each.chords[0] for each in repertoire.idioms(category, key) if len(each.chords) == 1), None)
    if not plain or alike(plain, held[-1].chord) or not falls_a_fifth(plain, after.chord):
        return None
    scale = {(key.tonic.pc + step) % 12 for step in key.steps}
    if len(tones(plain) - scale) > len(tones(held[-1].chord) - scale) and not named:
        return None
    return Edit(held[0].start, laid(spelt([plain], key, after.chord), [held[0].start], held[-1].end), "")


def _bare(timed: TimedAnalysis, place: Place, named: bool) -> Edit | None:
    """Keeps only the head of a node. A cadence belongs to the tune, and goes only if it is `named`."""
    main, category = place.main, place.category
    if not (main and category) or len(place.children) < 2:
        return None
    if place.start == main.start:
        run = timed.run(main.stop - 1, place.stop)
        if not (run and _is_short(timed, run[1:], named)):
            return None
        return Edit(run[0].start, laid([run[0].chord], [run[0].start], run[-1].end), "")
    if issubclass(category.cls, Ton) and not (named or getattr(place.node, "preparation", None)):
        return None
    run = timed.run(place.start, main.start + 1)
    at_home = any(held.annotation.at_rest and held.annotation.key == timed.analysis.key for held in run[:-1])
    if not run or at_home or not _is_short(timed, run[:-1], named):
        return None
    return _without(timed, run, timed.around(place)[0])


def _without(timed: TimedAnalysis, run: Sequence[TimedChord], before: TimedChord | None) -> Edit | None:
    """Removes the lead-in to a goal. A dominant takes over its time, and otherwise the earlier chord does."""
    start, goal = run[0].start, run[-1]
    lines = [held.start for held in run if timed.grid.is_line(held.start)]
    arrival = (lines[0] if goal.is_dominant else lines[-1]) if lines else goal.start
    if arrival == start:
        return Edit(start, laid([goal.chord], [start], goal.end), "")
    if not before:
        return None
    opens_phrase = timed.song.metre.bar_at(start) % _PHRASE == 1
    if timed.grid.is_line(start) and (opens_phrase or before.is_dominant or before.annotation.preparation):
        return None
    if arrival == goal.start:
        return Edit(start, laid([before.chord], [start], arrival), "")
    return Edit(start, laid([before.chord, goal.chord], [start, arrival], goal.end), "")


def _is_short(timed: TimedAnalysis, run: Sequence[TimedChord], named: bool) -> bool:
    return sum(held.end - held.start for held in run) <= (1 + named) * _MOST_BARS * timed.song.beats_per_bar
