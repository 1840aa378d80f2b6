"""Other readings of a song, found by ruling out one rule after another at one chord."""

from collections.abc import Iterator
from heapq import heappop, heappush

from harmtrace.analysis.evidence import Hearing, Masks, Veto
from harmtrace.analysis.result import Analysis
from harmtrace.analysis.trees import analyses
from harmtrace.generic import Node

MAX_CHORDS_TRIED = 200_000  # over all the parses of a song, as each costs as much as the first
_NEAR = 4  # leaves


def alternatives(best: Analysis, hearing: Hearing, masks: Masks) -> Iterator[Analysis]:
    """Gives them from the cheapest up."""
    found: list[tuple[int, int, frozenset[Veto], Analysis]] = []
    vetoes, last, places = frozenset[Veto](), best, [leaf[0] for leaf in best.leaves if leaf]
    tried, seen = {vetoes}, {tuple(chord.reading for chord in best.chords)}
    while True:
        doubts = ((rule, hearing.held.heard_at(at)) for at in places for rule in _doubted(last, at))
        for wider in (vetoes | {veto} for veto in doubts):
            if wider not in tried and len(tried) * len(best.chords) < MAX_CHORDS_TRIED:
                tried.add(wider)
                other = next(analyses(hearing, masks, wider), None)
                if other and (reading := tuple(chord.reading for chord in other.chords)) not in seen:
                    seen.add(reading)
                    heappush(found, (other.cost, len(tried), wider, other))
        if not found:
            return
        *_, vetoes, last = heappop(found)
        places = [at for at, chord in enumerate(last.chords) if chord.reading != best.chords[at].reading]
        yield last


def _doubted(analysis: Analysis, at: int) -> list[type[Node]]:
    """Gives the rules that decide a chord's numeral and, where it opens a key area, those that change key."""
    rules = rules_near(analysis, at)
    if analysis.chords[at].key not in (analysis.key, analysis.chords[at - 1].key):
        rules += dict.fromkeys(p.parent.cls for p in analysis.places if p.opens_frame and p.parent)
    return rules


def rules_near(analysis: Analysis, chord: int) -> list[type[Node]]:
    """Gives the rules that can decide a chord's numeral, up to the one that gives it a function."""
    leaves = zip(analysis.leaves, analysis.leaf_places, strict=True)
    place = next((place.parent for chords, place in leaves if chord in chords), None)
    found: list[type[Node]] = []
    while place and (not found or place.stop - place.start <= _NEAR or len(place.children) == 1):
        found.append(place.cls)
        place = place.parent if getattr(found[-1], "function", None) is None else None
    return found
