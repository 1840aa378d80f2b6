"""Where a tree holds something that musicians have a name for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import attrs

from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.node_names import CHROMATIC_DOMINANT, plain_name
from harmtrace.analysis.turnarounds import turnarounds
from harmtrace.generic import Node, Place, memoised
from harmtrace.model import Dom, Major, Minor, Ton, devices_of, name_of
from harmtrace.model.categories import wider_name_of
from harmtrace.music import Key

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis


@attrs.frozen
class Device:
    """A place where the song uses something that has a name, such as a backdoor or a turnaround.

    `first` and `last` are indices of chords, and `node` is an index of the analysis's `nodes()`. The last
    chord is the one that it resolves to, if that comes next. A `general` device has a wider name, such as
    "modal interchange", and may stand beside one with a rule's own name. `source` is the key that a chord
    is borrowed from.
    """

    name: str
    rule: type[Node]
    first: int
    last: int
    key: Key
    node: int
    general: bool = False
    source: Key | None = None


def devices(analysis: Analysis) -> list[Device]:
    """Lists the devices as they start. Where two rules of one name share chords, the outer one counts."""
    found: list[Device] = []
    taken: dict[str, list[Device]] = {}
    for device in (*_of_rules(analysis), *_turnarounds(analysis)):
        if not _within(device, taken.setdefault(device.name, [])[-1:]):
            taken[device.name].append(device)
            found.append(device)
    return sorted(
        [_resolved(device, analysis) for device in found], key=lambda each: (each.first, -each.last)
    )


def _of_rules(analysis: Analysis) -> Iterator[Device]:
    across_nodes = set(map(name_of, analysis.turnaround_rules))
    for place in analysis.places:
        for rule, name, general in _named_in(place.cls):
            if name in across_nodes:
                continue
            leaves = list(_asked_for(place, rule, analysis))
            chords = [at for leaf in leaves if leaf is not None for at in analysis.leaves[leaf]]
            if chords and None not in leaves and _stands_where_it_should(rule, place, analysis):
                key, mode = analysis.key_of(place), getattr(rule, "borrowed_from", None)
                said = name if general or rule is not place.cls else plain_name(place, analysis.leaf_chords)
                source = mode and mode.key(key.tonic)
                # A node that had to be renamed as some mere dominant is not the device that its rule names.
                if said == name or said not in (CHROMATIC_DOMINANT, Dom.name):
                    yield Device(said, rule, chords[0], chords[-1], key, place.number, general, source)


@memoised
def _named_in(rule: type[Node]) -> list[tuple[type[Node], str, bool]]:
    """Gives each rule that names a node of this one, with the name, and whether that is a wider name."""
    named = [(each, name_of(each), False) for each in devices_of(rule)]
    wider = wider_name_of(rule)
    return [*named, (rule, wider, True)] if wider else named


def _stands_where_it_should(rule: type[Node], place: Place, analysis: Analysis) -> bool:
    """A cadence counts only where it closes a phrase."""
    if not (kind := getattr(rule, "closes_as", None)):
        return True
    return place.head is not None and any(
        analysis.chords[at].cadence == kind for at in analysis.leaves[place.head]
    )


def _turnarounds(analysis: Analysis) -> Iterator[Device]:
    for rule, first, last, place in turnarounds(analysis):
        yield Device(name_of(rule), rule, first, last, analysis.chords[first].key, place.number)


def _resolved(device: Device, analysis: Analysis) -> Device:
    """Adds the next chord, where a dominant or a passing chord at the end of the device resolves to it."""
    last, after = analysis.chords[device.last], device.last + 1
    rule = device.rule
    stops_there = getattr(rule, "closes_as", None) == "half" or getattr(rule, "unresolved", False)
    if stops_there or after == len(analysis.chords):
        return device
    following = analysis.chords[after]
    if last.own_function == Dom.function:
        is_target = last.target is not None and following.chord == analysis.chords[last.target].chord
        resolves = is_target or (following.key == last.key and _is_plain(last) and _may_be_tonic(following))
    else:
        passes = last.chord_class == "dim" and bool(getattr(rule, "leads_by", ()))
        resolves = passes and following.status == "parsed"
    return attrs.evolve(device, last=after) if resolves else device


def _is_plain(chord: AnnotatedChord) -> bool:
    return "/" not in (chord.numeral or "")


def _may_be_tonic(chord: AnnotatedChord) -> bool:
    """Tells whether a chord is the tonic, or one that stands in for it, as iii does."""
    usual = (Minor if chord.key.is_minor else Major).functions.get(chord.degree or 0)
    return chord.at_rest or (usual == Ton.function and _is_plain(chord))


def _within(inner: Device, others: Sequence[Device]) -> bool:
    return any(o.rule is not inner.rule and o.first <= inner.first and inner.last <= o.last for o in others)


def _asked_for(place: Place, rule: type[Node], analysis: Analysis) -> Iterator[int | None]:
    """Gives the leaves that the rule itself asks for. Of a whole phrase, that is one chord.

    None stands for a last part that does not start with the chord that the rule promises.
    """
    for child in place.children:
        start, stop, head = child.start, child.stop, child.head
        if child.is_leaf:
            yield from range(start, stop)
        elif len(place.children) == 1:
            yield from range(start, stop) if child.opens_frame else _without_preparations(child, analysis)
        elif named := child.named_by(rule):
            yield from _of_named_rule(child, named, analysis)
        elif child is place.children[-1] and head is not None and not getattr(rule, "ends_phrase", False):
            opening, goal = analysis.leaf_chords[start], analysis.leaf_chords[head]
            stands_in = opening.own_function == goal.own_function and opening.chord_class != "dim"
            arrives = opening.degree == goal.degree or stands_in
            yield start if arrives else head if stop - start <= 2 else None
        else:
            yield head


def _without_preparations(place: Place, analysis: Analysis) -> Iterator[int]:
    """Gives a part's leaves, apart from those that only prepare its head, as V7/bVI does a borrowed bVI."""
    chords = analysis.leaf_chords
    shared = None if place.head is None else chords[place.head].preparation
    return (leaf for leaf in range(place.start, place.stop) if chords[leaf].preparation == shared)


def _of_named_rule(place: Place, rule: type[Node], analysis: Analysis) -> Iterator[int | None]:
    """Gives the leaves that a part's named rule asks for, or only the head where any rule would do."""
    while len(place.children) == 1 and (named := place.children[0].named_by(rule)):
        place, rule = place.children[0], named
    if len(place.children) > 1:
        yield from _asked_for(place, rule, analysis)
    elif place.main and place.main.opens_frame:
        yield from range(place.start, place.stop)
    else:
        yield place.head
