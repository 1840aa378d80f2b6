"""Finds the turnarounds. No single node holds one, as its tonic belongs to the cadence before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.form import Phrase, phrases_of
from harmtrace.generic import Place
from harmtrace.model import DEGREES, Dom, Harmony
from harmtrace.music import Chord

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis

_EXCERPT = 3  # phrases


class TurnaroundPlace(NamedTuple):
    """A turnaround's rule, its first and last chord, and the highest node that holds its way back."""

    rule: type[Harmony]
    first: int
    last: int
    place: Place


def turnarounds(analysis: Analysis) -> Iterator[TurnaroundPlace]:
    """Gives the way to the dominant that ends each section, from a chord that some rule `opens_on`.

    An excerpt of a few phrases may also end on the tonic that its turnaround leads to.
    """
    leaf_of = {at: leaf for leaf, held in enumerate(analysis.leaves) for at in held}
    phrases = phrases_of(analysis.song) if analysis.turnaround_rules else []
    for phrase in (phrase for phrase in phrases if phrase.ends_section):
        heard = [at for at in phrase.chords if at in leaf_of]
        while len(phrases) <= _EXCERPT and heard and analysis.chords[heard[-1]].at_rest:
            heard.pop()
        for rule in analysis.turnaround_rules:
            if (first := _start(rule, analysis.chords, heard, phrase)) is None:
                continue
            place = analysis.leaf_places[leaf_of[heard[-1]]]
            while (above := place.parent) and above.stop == place.stop and above.start >= leaf_of[first]:
                place = above
            yield TurnaroundPlace(rule, first, heard[-1], place)


def turnaround_nodes(analysis: Analysis) -> dict[int, type[Harmony]]:
    """Gives the nodes that are named for a turnaround, by their numbers. A single chord keeps its name."""
    found = turnarounds(analysis)
    return {each.place.number: each.rule for each in found if not each.place.chain()[-1].is_leaf}


def _start(
    rule: type[Harmony], chords: Sequence[AnnotatedChord], heard: Sequence[int], phrase: Phrase
) -> int | None:
    """A turnaround has three roots in the last two bars of its phrase, or four in all of that."""
    if not heard or (dominant := chords[heard[-1]]).own_function != Dom.function:
        return None
    runs = [list(run) for _, run in groupby(heard, lambda at: (chords[at].key, chords[at].degree))]
    for roots, run in enumerate(reversed(runs), 1):
        chord, degree = chords[run[0]].chord, chords[run[0]].degree or 0
        if chords[run[0]].key != dominant.key or not isinstance(chord, Chord):
            break
        opens = any(each is DEGREES[degree] and kind.hears(chord, degree) for each, kind in rule.opens_on)
        if opens and (roots >= 4 or (roots == 3 and run[-1] in phrase.close)):
            return run[0]
    return None
