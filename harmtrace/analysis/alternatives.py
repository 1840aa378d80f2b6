"""Other readings of a song, found by ruling out one rule after another at one chord."""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise
from random import Random

from harmtrace.analysis.evidence import Hearing, Masks, Veto
from harmtrace.analysis.result import Analysis
from harmtrace.analysis.trees import analyses, analysis_of
from harmtrace.generic import Node

MAX_CHORDS_TRIED = 200_000  # over all the parses of a song, as each costs as much as the first
_CHORDS_PER_STEP, _FEWEST_PLACES = (
    3_000,
    6,
)  # so every chord of a standard is doubted, and a few of a long song
_DRAWS = 8
_NEAR = 4  # leaves


def alternatives(best: Analysis, hearing: Hearing, masks: Masks) -> Iterator[Analysis]:
    """Gives the cheapest that it has found so far. In a long song it looks first where doubt is most."""
    found: list[tuple[int, int, frozenset[Veto], Analysis]] = []
    vetoes, last, places = frozenset[Veto](), best, [leaf[0] for leaf in best.leaves if leaf]
    tried, seen = {vetoes}, {tuple(chord.reading for chord in best.chords)}
    affordable = max(_CHORDS_PER_STEP // max(len(best.chords), 1), _FEWEST_PLACES)
    if len(places) > affordable:
        places = _most_doubtful(places, best, hearing, masks)
    waiting, places = places[affordable:], places[:affordable]
    while True:
        doubts = ((rule, hearing.held.heard_at(at)) for at in places for rule in _doubted(last, at))
        for wider in (vetoes | {veto} for veto in doubts):
            if wider not in tried and len(tried) * len(best.chords) < MAX_CHORDS_TRIED:
                tried.add(wider)
                other = next(analyses(hearing, masks, wider), None)
                if other and (reading := tuple(chord.reading for chord in other.chords)) not in seen:
                    seen.add(reading)
                    heappush(found, (other.cost, len(tried), wider, other))
        if found:
            *_, vetoes, last = heappop(found)
            yield last
            changed = [at for at, chord in enumerate(last.chords) if chord.reading != best.chords[at].reading]
            places = changed[: affordable // _FEWEST_PLACES]
        elif waiting:
            vetoes, last, waiting, places = frozenset(), best, waiting[affordable:], waiting[:affordable]
        else:
            return


def _most_doubtful(places: list[int], best: Analysis, hearing: Hearing, masks: Masks) -> list[int]:
    """Orders chords by how often they are read otherwise in trees that are drawn by their chances."""
    forest, random = hearing.forest(masks), Random(0)
    doubts = Counter[int]()
    for _ in range(_DRAWS):
        drawn = analysis_of(forest.sample(random), hearing, masks).chords
        differs = [new.reading != old.reading for new, old in zip(drawn, best.chords, strict=True)]
        # One chord stands for a run, as ruling out its rule tends to change them all.
        doubts.update(at for at, (before, here) in enumerate(pairwise([False, *differs])) if here > before)
    return sorted(places, key=lambda at: -doubts[at])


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
