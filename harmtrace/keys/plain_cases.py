"""Keys that any musician hears, though they are too rare in the labelled songs to be learnt from them."""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from harmtrace.keys.finder import number_of
from harmtrace.keys.spans import Span
from harmtrace.music import Chord, Key, Song
from harmtrace.music.kinds import MAJOR_SEVENTH, MINOR_SEVENTH, SEVENTH
from harmtrace.music.scales import MAJOR, MINOR

_CELL = tuple(kind.family for kind in (MINOR_SEVENTH, SEVENTH, MAJOR_SEVENTH))
_LONG = 6  # bars


def plain_keys(song: Song, spans: Sequence[Span], home: Key) -> dict[int, int]:
    """For some chords their key, as 12 * minor + tonic."""
    stops = [*(span.first for span in spans[1:]), len(song.chords)]
    keys = (*_in_sequence(spans, home), *_held(song, spans, stops, home))
    return {chord: key for at, key in keys for chord in range(spans[at].first, stops[at])}


def _in_sequence(spans: Sequence[Span], home: Key) -> Iterator[tuple[int, int]]:
    """Where ii-V-Is follow one another and two leave the key, each has its own."""
    starts = {
        at
        for at, (two, five, one) in enumerate(zip(spans, spans[1:], spans[2:], strict=False))
        if five.kind is SEVENTH
        and (two.family, five.family, one.family) == _CELL
        and ((two.root - one.root) % 12, (five.root - one.root) % 12) == (2, 7)
    }
    for first in (at for at in starts if at - 3 not in starts and at + 3 in starts):
        goals = {at: spans[at + 2] for at in takewhile(starts.__contains__, count(first, 3))}
        if len({goal.root for goal in goals.values() if not home.holds(goal.root, goal.chord.semitones)}) > 1:
            yield from ((at + step, goal.root) for at, goal in goals.items() for step in range(3))


def _held(song: Song, spans: Sequence[Span], stops: Sequence[int], home: Key) -> Iterator[tuple[int, int]]:
    """A long chord from outside both modes of the key is a tonic. The home tonic beside it stays one."""
    beats = [event.beats if isinstance(event.chord, Chord) else 0 for event in song.chords]
    for at, span in enumerate(spans):
        if sum(beats[span.first : stops[at]]) >= _LONG * song.beats_per_bar and span.end - span.start >= 0.5:
            key = 12 * (3 in span.family.tones) + span.root
            restful = span.family.can_rest and {3, 4} & span.chord.semitones
            if restful and span.is_tonic_of(key) and _is_foreign(span, home):
                yield at, key
                beside = (near for near in (at - 1, at + 1) if 0 <= near < len(spans))
                yield from (
                    (near, number_of(home)) for near in beside if spans[near].is_tonic_of(number_of(home))
                )


def _is_foreign(span: Span, home: Key) -> bool:
    triad = frozenset(span.family.tones)
    return not any(Key(home.tonic, mode).holds(span.root, triad) for mode in (MAJOR, MINOR))
