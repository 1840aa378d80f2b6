"""What speaks for a home key: how long each chord sounds, where, and how it is approached."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import pairwise
from math import sqrt
from operator import attrgetter

from harmtrace.model.key_features.hits import Feature, FeatureHits
from harmtrace.model.key_features.spans import Span, cadences_in
from harmtrace.model.relations import is_dominant
from harmtrace.model.vocabulary import Major, Minor
from harmtrace.music import Key
from harmtrace.music.hypermetre import SECTION, UNIT

Features = dict[tuple[Feature, int], float]  # with its root

_START = attrgetter("start")
_EDGE = 4  # units that count as the opening, or as the ending
_FRAGMENT = 2  # different chords
FEWEST_CHORDS = 3  # for a mode to show, or a lack of function

# The last chord of a fragment is only where it stops. The labelled songs are whole, so fitting starts here.
_OPENS_FRAGMENT = "a triad opens a fragment {}"
HOME_BELIEFS = {_OPENS_FRAGMENT: 170}


def home_features(spans: list[Span]) -> FeatureHits:
    """Gives the features of a whole song, all at position 0."""
    found: Features = defaultdict(float)
    if spans:
        _add_time(found, spans)
        _add_landmarks(found, spans, *_add_motion(found, spans))
        first = spans[0].chord
        if first.seventh == "none" and first.triad in ("maj", "min") and _is_fragment(spans):
            found[(_OPENS_FRAGMENT, spans[0].family.sign), spans[0].root] = 1
    # The first few beats of a chord say more than the next few.
    return FeatureHits(
        [0] * len(found),
        [name for name, _ in found],
        [root for _, root in found],
        [*map(sqrt, found.values())],
    )


def centre(spans: list[Span], likeliest: int) -> Key | None:
    """Gives the key on the chord that the others circle, if the likeliest key has no V and hardly a I."""
    tonics = [at for at, span in enumerate(spans) if span.tonic_of == likeliest]
    in_passing = len(tonics) < 2 and not {0, len(spans) - 1}.intersection(tonics)
    if not in_passing or any(is_dominant(span.chord, (span.root - likeliest) % 12) for span in spans):
        return None
    time = Counter[int]({span.root: 1 for span in spans[:1]})
    for span in spans:
        time[span.root] += round(16 * span.length)
    centres = [span.chord for span in spans if span.root == time.most_common(1)[0][0]]
    if len(time) < FEWEST_CHORDS or len(centres) < 2:
        return None
    return (Minor if centres[0].semitones & {3, 4} == {3} else Major).key(centres[0].root)


def _is_fragment(spans: list[Span]) -> bool:
    return len({(span.root, span.kind.sign) for span in spans}) <= _FRAGMENT


def _add_time(found: Features, spans: list[Span]) -> None:
    """Adds how long each chord sounds: in all, at the edges, and at the start of a phrase."""
    total, alike = spans[-1].end, defaultdict[tuple[int, str], list[Span]](list)
    for span in spans:
        alike[span.root, span.kind.sign].append(span)
        if span.strength >= SECTION - 1:
            found[("phrase start {}", span.family.sign), span.root] += 4 / total
    notes = [0.0] * 12
    for (root, kind), same in alike.items():
        found[("time {}", kind), root] = share = sum([span.length for span in same]) / total
        found[("count {}", same[0].family.sign), root] += len(same) / len(spans)
        for step in same[0].family.tones:
            notes[(root + step) % 12] += share
    found.update({(("note",), note): share for note, share in enumerate(notes) if share})
    for name, start, end in (
        ("opening {}", 0, _EDGE),
        ("ending {}", total - _EDGE, total),
        ("last third {}", total * 2 / 3, total),
    ):
        for span in [span for span in spans if span.end > start and span.start < end]:
            within = (span.end if span.end < end else end) - (span.start if span.start > start else start)
            found[(name, span.family.sign), span.root] += within / (end - start)


def _add_motion(found: Features, spans: list[Span]) -> tuple[list[Span], list[Span]]:
    """Adds how chords are approached. Gives those that are reached from a fifth above, and by a ii-V."""
    arrivals = []
    for before, after in pairwise([*spans, spans[0]]):
        step, can_rest = (before.root - after.root) % 12, after.family.can_rest
        if step == 7 or (can_rest and step in (1, 2, 5, 10)):
            found[("{} {} above {}", before.family.sign, step, after.family.sign), after.root] += 1 / len(
                spans
            )
        if step == 7 and before.family.can_lead and can_rest and after.start:
            arrivals.append(after)
    closes = [goal for chords, goal in cadences_in(spans) if len(chords) > 2]
    for goal in closes:
        found[("cadence {}", goal.family.sign), goal.root] += 1 / len(spans)
    return arrivals, closes


def _add_landmarks(found: Features, spans: list[Span], arrivals: list[Span], closes: list[Span]) -> None:
    """Adds the single chords that tend to be the tonic, or to point at it."""

    def sounding(time: float) -> list[Span]:
        at = bisect_right(spans, time + 0.01, key=_START)
        return spans[at - 1 : at] if at and time < spans[-1].end else []

    resting = [span for span in spans if span.family.can_rest]
    plain = [span for span in resting if span.kind.at_rest]
    held = [span for span in resting if span.length >= 0.99]
    early = {span.root for span in resting if span.start < _EDGE}
    kinds = {(span.root, span.kind.sign): span for span in resting}.values()
    for name, some in {
        **{f"{bars} bars from the end": sounding(spans[-1].end - bars) for bars in (1, 2, 3, 4)},
        "bar seven": sounding(6),
        "first": spans[:1],
        "last": spans[-1:],
        "next to last": spans[-2:-1],
        "first at rest": plain[:1],
        "last at rest": plain[-1:],
        "last held": held[-1:],
        "last on an odd bar": [span for span in resting if span.strength > UNIT][-1:],
        "at both ends": [span for span in held[-1:] if span.root in early],
        "first arrival": arrivals[:1],
        "last arrival": arrivals[-1:],
        "last cadence": closes[-1:],
        "longest": sorted(kinds, key=lambda span: found[("time {}", span.kind.sign), span.root])[-1:],
        "most cadences": sorted(kinds, key=lambda s: found.get((("cadence {}", s.family.sign), s.root), 0))[
            -1:
        ],
    }.items():
        for span in some:
            found[("{} {}", name, span.family.sign), span.root] = 0.5
