"""What speaks for a key at one chord: its kind and length, its neighbours, and where it falls."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, repeat
from math import sqrt
from typing import TypeVar

from harmtrace.keys.hits import Feature, Hits
from harmtrace.keys.spans import Span
from harmtrace.music import Chord, Key
from harmtrace.music.hypermetre import EDGE, SECTION, UNIT
from harmtrace.music.kinds import SEVENTH
from harmtrace.music.scales import MAJOR, MINOR

_LONGEST = 4  # units; holding a chord for longer says no more
_PLACES = [max(min(strength, SECTION), UNIT - 1) for strength in range(EDGE + 1)]

T = TypeVar("T")


def local_features(spans: Sequence[Span], jazziness: float) -> Hits:
    """Pop goes round a few chords in any order, so what its neighbours say of a chord counts for little."""
    hits, count = Hits(), len(spans)
    roots, lengths = [span.root for span in spans], [span.end - span.start for span in spans]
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
    hits.add_row(
        zip(repeat("{} lasts"), kinds), roots, [own if own < _LONGEST else _LONGEST for own in lengths]
    )
    for first, parts, goal in _cadences(spans):
        lasts, held = (
            ("a cadence that lasts on {}", goal.family.sign),
            min(goal.end - goal.start, _LONGEST) / 2,
        )
        for at, part in enumerate(parts, first):
            hits.add(at, ("{} of a cadence on {}", part, goal.kind.sign), goal.root)
            hits.add(at, lasts, goal.root, held)
    return hits


def home_features(spans: Sequence[Span], tonic: int, minor: bool, jazziness: float) -> Hits:
    """What the home key says of the local one: all the time, at both ends, and of chords from outside it."""
    hits, count, foreign = Hits(), len(spans), _foreign(tonic, minor)
    hits.add(0, ("starts at home {}", minor), tonic)
    hits.add(count - 1, ("ends at home {}", minor), tonic)
    hits.add_row(
        [("home {}", minor)] * count, [tonic] * count, [sqrt(span.end - span.start) for span in spans]
    )
    hits.add_row(
        [("{} is foreign {}", span.kind.sign, foreign[span.root, span.family.tones[1]]) for span in spans],
        [span.root for span in spans],
        [jazziness**2] * count,
    )
    for first, parts, goal in _cadences(spans):
        feature = "a cadence on {}, foreign {}", goal.family.sign, foreign[goal.root, goal.family.tones[1]]
        for at in range(first, first + len(parts)):
            hits.add(at, feature, goal.root, jazziness)
    return hits


def _turned(row: list[T], by: int) -> list[T]:
    """A tune goes round."""
    return row[by:] + row[:by]


@cache
def _foreign(tonic: int, minor: bool) -> dict[tuple[int, int], bool]:
    """By a chord's root and its third."""
    own = {(tonic + step) % 12 for step in (*Key("C", MINOR if minor else MAJOR).steps, 11)}
    return {(root, third): not {root, (root + third) % 12} <= own for root in range(12) for third in (3, 4)}


def _cadences(spans: Sequence[Span]) -> Iterator[tuple[int, tuple[str, ...], Span]]:
    """Each ii-V-I or V-I: where it starts, the part that each chord plays, and the last chord."""
    for at, (five, goal) in enumerate(pairwise(spans)):
        if five.kind is SEVENTH and (five.root - goal.root) % 12 in (1, 7) and goal.family.can_rest:
            if at and (spans[at - 1].root - goal.root) % 12 in (2, 5) and spans[at - 1].kind is not SEVENTH:
                yield at - 1, ("start", "middle", "end"), goal
            elif goal.kind.at_rest:
                yield at, ("short start", "short end"), goal


@lru_cache(maxsize=4096)
def _colours(chord: Chord) -> tuple[Feature, ...]:
    bass = [("over {}", chord.bass_semitones)] * bool(chord.bass_semitones)
    return *bass, *(("with {}", tone) for tone in (1, 2, 8, 9) if {tone, 10} <= chord.semitones)
