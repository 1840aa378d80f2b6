"""Tells whether an analysis explains its chords. Everything that is composed has to pass this test."""

from __future__ import annotations

from harmtrace.analysis import Analysis
from harmtrace.generic import Node
from harmtrace.model import Harmony


def is_aimless(rule: type[Node]) -> bool:
    """Tells whether a rule stands for chords that lead nowhere."""
    return issubclass(rule, Harmony) and rule.aimless


def unexplained(analysis: Analysis) -> set[int]:
    """Gives the chords that are deleted, non-functional or unresolved, or in a key that has no cadence."""
    aimless = (place for place in analysis.places if is_aimless(type(place.node)))
    found = {at for place in aimless for leaf in analysis.leaves[place.start : place.stop] for at in leaf}
    return found | {at for at, chord in enumerate(analysis.chords) if chord.status == "deleted"}


def is_sound(analysis: Analysis) -> bool:
    """Tells whether every chord is explained, and none had to be inserted."""
    return not (analysis.inserted or unexplained(analysis))


def faults(analysis: Analysis) -> tuple[int, ...]:
    """Counts deletions, insertions, aimless rules, unexplained chords, and chords without a function."""
    return (
        analysis.deleted,
        analysis.inserted,
        sum(is_aimless(type(place.node)) for place in analysis.places),
        len(unexplained(analysis)),
        sum(chord.status == "parsed" and not chord.own_function for chord in analysis.chords),
    )


def troubled(analysis: Analysis) -> set[float]:
    """Gives the beats of the chords that count among the `faults`, and of those next to an insertion."""
    chords, leaves = analysis.chords, analysis.leaves
    found = unexplained(analysis)
    found |= {at for at, chord in enumerate(chords) if chord.status == "parsed" and not chord.own_function}
    for at in (at for at, played in enumerate(leaves) if not played):
        found.update([chord for near in leaves[max(at - 1, 0) : at + 2] for chord in near][:1] or [0])
    onsets = analysis.song.onsets()
    return {round(onsets[at], 3) for at in found}
