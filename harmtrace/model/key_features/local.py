"""What speaks for a key at one chord: its kind and length, its neighbours, and where it falls."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import TypeVar

from harmtrace.model.key_features.hits import Feature, FeatureHits
from harmtrace.model.key_features.spans import Span, cadences_in
from harmtrace.music import Chord
from harmtrace.music.hypermetre import EDGE, SECTION, UNIT

_LONGEST = 4  # units; holding a chord for longer says no more
_PLACES = [max(min(strength, SECTION), UNIT - 1) for strength in range(EDGE + 1)]
_PARTS = {2: ("short start", "short end"), 3: ("start", "middle", "end")}

T = TypeVar("T")


def local_features(spans: Sequence[Span], jazziness: float) -> FeatureHits:
    """Gives the features of each span. In pop, which loops in any order, its neighbours say little."""
    hits, count = FeatureHits(), len(spans)
    roots, lengths = [span.root for span in spans], [span.length for span in spans]
    kinds, families = [span.kind.sign for span in spans], [span.family.sign for span in spans]
    came, goes = ([(a - b) % 12 for a, b in zip(_turned(roots, by), roots, strict=True)] for by in (-1, 1))
    places = [_PLACES[span.strength] if at else EDGE for at, span in enumerate(spans)]
    for template, strength, *columns in (
        ("{} from {} {}", 0.15 + jazziness, kinds, came, _turned(families, -1)),
        ("{} to {} {}", 0.15 + jazziness, kinds, goes, _turned(families, 1)),
        ("{} between {} {}", jazziness, families, came, goes),
        ("{}", 1.0, kinds),
        ("{} on {}", 1.0, families, places),
    ):
        hits.add_row(zip(repeat(template), *columns), roots, [strength] * count)
    for at, span in enumerate(spans):
        after = (at + 1) % count
        for colour in _colours(span.chord):
            hits.add(at, colour, span.root)
        if not after or spans[after].strength >= SECTION:
            hits.add(at, ("{} ends {}", families[at], not after), span.root)
        if lengths[at - 1] + 0.01 < lengths[at] > lengths[after] + 0.01:
            hits.add(at, ("{} is longer", families[at]), span.root)
    hits.add_row(zip(repeat("{} lasts"), kinds), roots, [min(length, _LONGEST) for length in lengths])
    for chords, goal in cadences_in(spans):
        for at, part in zip(chords, _PARTS[len(chords)], strict=True):
            hits.add(at, ("{} of a cadence on {}", part, goal.kind.sign), goal.root)
            hits.add(
                at,
                ("a cadence that lasts on {}", goal.family.sign),
                goal.root,
                min(goal.length, _LONGEST) / 2,
            )
    return hits


def _turned(row: list[T], by: int) -> list[T]:
    """Rotates a row, since a tune's end leads back to its start."""
    return row[by:] + row[:by]


@lru_cache(maxsize=4096)
def _colours(chord: Chord) -> tuple[Feature, ...]:
    bass = [("over {}", chord.bass_semitones)] * bool(chord.bass_semitones)
    return *bass, *(("with {}", tone) for tone in (1, 2, 8, 9) if {tone, 10} <= chord.semitones)
