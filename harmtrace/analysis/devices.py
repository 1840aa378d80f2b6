"""Where a tree holds something that musicians have a name for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import attrs

from harmtrace.generic import Node, Place, Type, memoised
from harmtrace.model import devices_of, name_of
from harmtrace.music import Key

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis


@attrs.frozen
class Device:
    """A place where the song uses something that has a name, such as a backdoor or a turnaround.

    `first` and `last` are indices of chords, and `node` is an index of the analysis's `nodes()`.
    """

    name: str
    rule: type[Node]
    first: int
    last: int
    key: Key
    node: int


def devices(analysis: Analysis) -> list[Device]:
    """Lists the devices as they start. Where two rules of one name share chords, the outer one counts."""
    found: list[Device] = []
    taken: dict[str, list[Device]] = {}
    for place in analysis.places:
        for rule, name in _named_in(place.rule):
            leaves = list(_asked_for(place, rule, analysis))
            chords = [at for leaf in leaves if leaf is not None for at in analysis.leaves[leaf]]
            if chords and None not in leaves:
                device = Device(name, rule, chords[0], chords[-1], analysis.key_of(place), place.number)
                if not _within(device, taken.setdefault(device.name, [])[-1:]):
                    taken[device.name].append(device)
                    found.append(device)
    return sorted(found, key=lambda device: (device.first, -device.last))


@memoised
def _named_in(rule: Type | type[Node]) -> list[tuple[type[Node], str]]:
    return [(each, name_of(each)) for each in devices_of(rule.cls if isinstance(rule, Type) else rule)]


def _within(inner: Device, others: Sequence[Device]) -> bool:
    return any(o.rule is not inner.rule and o.first <= inner.first and inner.last <= o.last for o in others)


def _asked_for(place: Place, rule: type[Node], analysis: Analysis) -> Iterator[int | None]:
    """Gives the leaves that the rule itself asks for. Of a whole phrase, that is one chord.

    None stands for a last part that does not start with the chord that the rule promises.
    """
    for child in place.children:
        start, stop, head = child.start, child.stop, child.head
        if len(place.children) == 1 or child.is_leaf:
            yield from range(start, stop)
        elif named := child.named_by(rule):
            yield from _of_named_rule(child, named, analysis)
        elif child is place.children[-1] and head is not None:
            opening, goal = analysis.leaf_chords[start], analysis.leaf_chords[head]
            arrives = opening.degree == goal.degree or opening.own_function == goal.own_function
            yield start if arrives else head if stop - start <= 2 else None
        else:
            yield head


def _of_named_rule(place: Place, rule: type[Node], analysis: Analysis) -> Iterator[int | None]:
    """Does the same for a part whose rule is named. A part that could be any rule gives its head."""
    while len(place.children) == 1 and (named := place.children[0].named_by(rule)):
        place, rule = place.children[0], named
    if len(place.children) > 1:
        yield from _asked_for(place, rule, analysis)
    elif place.main and place.main.opens_frame:
        yield from range(place.start, place.stop)
    else:
        yield place.head
