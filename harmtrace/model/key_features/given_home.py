"""What the home key says of the local one: all the time, at both ends, and of chords from outside it."""

from collections.abc import Sequence
from functools import cache
from itertools import islice, takewhile
from math import sqrt

from harmtrace.model.key_features.hits import FeatureHits
from harmtrace.model.key_features.spans import CadencePlace, Span, cadences_in
from harmtrace.music import Key
from harmtrace.music.hypermetre import UNIT
from harmtrace.music.kinds import MAJOR_TRIAD, MINOR_SEVENTH, MINOR_SIXTH, SEVENTH, THIRDLESS
from harmtrace.music.scales import MAJOR, MINOR

_HELD = 6  # bars
_BORROWED = (MAJOR_TRIAD, THIRDLESS, SEVENTH)
_LEAST_RUN = 4  # units
_PULL_CHORDS = 32  # a pull's weight is that of so many chords
_UNLIKELY = 0.03  # a home key that is less likely is not worth a feature at every chord

_IN_SEQUENCE = "one of several foreign cadences in a row, on {}"
_LONG_HELD = "a long chord that is foreign or the home tonic {}"
_FOREIGN_CADENCE = "a ii-V-I that rests on a foreign {}"
_FOUR_AFTER_CADENCE = "IV after a cadence on {}"
_ON_A_SIXTH = "a ii-V-i that rests on a sixth chord {}"
_BACKDOOR = "a backdoor cadence on {}"
_OPENING = "the home tonic opens the song {}"
_PARALLEL_RUN = "a run of the parallel key's chords, from its tonic {}"
_WALKING = "the bass walks down from a foreign {}"
_CLOSING = "the home tonic closes the song {}"
_WHOLE_SONG = "a share of the song is at home {}"
_RUN = "a run of a foreign key's chords, from its tonic {}"
_PULL = "a likely home key {}"
# Any musician hears a tonic in these, but the labelled songs have too few of them. Fitting starts here.
BELIEFS_GIVEN_HOME = {
    _IN_SEQUENCE: 300,
    _LONG_HELD: 2000,
    _FOREIGN_CADENCE: 150,
    _FOUR_AFTER_CADENCE: 150,
    _ON_A_SIXTH: 300,
    _BACKDOOR: 150,
    _OPENING: 500,
    _CLOSING: 500,
    _WALKING: 800,
    _WHOLE_SONG: 700,
    _RUN: 300,
    _PARALLEL_RUN: 300,
    _PULL: 250,
}


def given_home_features(
    spans: Sequence[Span], homes: Sequence[tuple[int, float]], jazziness: float, repetitiveness: float
) -> FeatureHits:
    """Gives the features, for the numbers of the likeliest home keys with their chances, the best first.

    In a repetitive song the home key is less sure, so each likely one pulls, and no single chord decides.
    """
    hits, home = FeatureHits(), homes[0][0]
    if repetitiveness < 1:
        cadences = cadences_in(spans)
        _add_each_chord(hits, spans, home, jazziness)
        _add_cadences(hits, spans, cadences, home, jazziness)
        _add_backdoors(hits, spans, jazziness)
        _add_sequences(hits, spans, cadences, home, jazziness)
        _add_turnaround(hits, spans, home, jazziness)
        _add_long_chords(hits, spans, home)
        hits.scale(1 - repetitiveness)
    _add_runs(hits, spans, home)
    for key, chance in homes:
        if repetitiveness and chance > _UNLIKELY:
            pull, count = chance * repetitiveness / _PULL_CHORDS, len(spans)
            hits.add_row([(_PULL, "Mm"[key // 12])] * count, [key % 12] * count, [pull] * count)
    return hits


def _add_each_chord(hits: FeatureHits, spans: Sequence[Span], home: int, jazziness: float) -> None:
    count, tonic, minor, foreign = len(spans), home % 12, home >= 12, _foreign(home)
    hits.add(0, ("starts at home {}", minor), tonic)
    for at, feature in ((0, _OPENING), (count - 1, _CLOSING)):
        if spans[at].tonic_of == home:
            hits.add(at, (feature, spans[at].family.sign), tonic)
    hits.add(count - 1, ("ends at home {}", minor), tonic)
    hits.add_row([(_WHOLE_SONG, "Mm"[minor])] * count, [tonic] * count, [1 / count] * count)
    hits.add_row([("home {}", minor)] * count, [tonic] * count, [sqrt(span.length) for span in spans])
    hits.add_row(
        [("{} is foreign {}", span.kind.sign, span.triad in foreign) for span in spans],
        [span.root for span in spans],
        [jazziness**2] * count,
    )


def _add_cadences(
    hits: FeatureHits, spans: Sequence[Span], cadences: Sequence[CadencePlace], home: int, jazziness: float
) -> None:
    """A whole cadence on a foreign chord makes a key, and any cadence's key may take in the IV after it."""
    for chords, goal in cadences:
        is_foreign, sign = goal.triad in _foreign(home), goal.family.sign
        for at in chords:
            hits.add(at, ("a cadence on {}, foreign {}", sign, is_foreign), goal.root, jazziness)
            if is_foreign and len(chords) > 2 and goal.kind.at_rest:
                hits.add(at, (_FOREIGN_CADENCE, sign), goal.root, jazziness)
            if len(chords) > 2 and goal.kind is MINOR_SIXTH:
                hits.add(at, (_ON_A_SIXTH, sign), goal.root, jazziness * min(goal.length, 2) / 2)
        for after in spans[chords.stop : chords.stop + 1]:
            if after.kind.at_rest and (after.root - goal.root) % 12 == 5:
                hits.add(chords.stop, (_FOUR_AFTER_CADENCE, sign), goal.root, jazziness)


def _add_backdoors(hits: FeatureHits, spans: Sequence[Span], jazziness: float) -> None:
    """iv7 and bVII7 lead to a major tonic, as a ii-V does."""
    for at in [at for at, span in enumerate(spans[1:-1], 1) if span.kind is SEVENTH]:
        four, seven, goal = spans[at - 1 : at + 2]
        steps = (four.root - goal.root) % 12, (seven.root - goal.root) % 12
        if steps == (5, 10) and four.kind is MINOR_SEVENTH and goal.family is MAJOR_TRIAD.family:
            for each in range(at - 1, at + 2):
                hits.add(each, (_BACKDOOR, goal.family.sign), goal.root, jazziness)


def _add_sequences(
    hits: FeatureHits, spans: Sequence[Span], cadences: Sequence[CadencePlace], home: int, jazziness: float
) -> None:
    """Cadences on several foreign chords in a row each make a key, as in Giant Steps."""
    for run in _in_a_row(cadences):
        if len({goal.root for _, goal in run if goal.triad in _foreign(home)}) > 1:
            for chords, goal in run:
                for at in chords:
                    hits.add(at, (_IN_SEQUENCE, goal.family.sign), goal.root, jazziness)
            if (before := run[0].chords[0] - 1) >= 0 and spans[before].tonic_of == home:
                hits.add(before, (_IN_SEQUENCE, spans[before].family.sign), home % 12, jazziness)


def _add_turnaround(hits: FeatureHits, spans: Sequence[Span], home: int, jazziness: float) -> None:
    """The last chords of a tune may make a cadence on its first."""
    count = len(spans)
    for chords, goal in cadences_in([*spans[-2:], spans[0]] if count > 2 else ()):
        if goal is spans[0] and goal.tonic_of == home:
            for at in (*range(count - 2 + chords[0], count), 0):
                hits.add(at, ("{} chords lead back to the top", len(chords)), home % 12, jazziness)


def _add_long_chords(hits: FeatureHits, spans: Sequence[Span], home: int) -> None:
    """A chord that is long, or over a walking bass, is a tonic, unless home or its parallel has it."""
    remote = _foreign(home) & _foreign((home + 12) % 24)
    for at, span in enumerate(spans):
        if span.bars >= _HELD and (span.tonic_of == home or span.tonic_of in remote):
            hits.add(at, (_LONG_HELD, "Mm"[span.triad // 12]), span.root)
        if span.walks and span.triad in remote:
            hits.add(at, (_WALKING, span.family.sign), span.root)


def _add_runs(hits: FeatureHits, spans: Sequence[Span], home: int) -> None:
    """A key needs no cadence where a phrase starts on its tonic, and stays among its chords."""
    foreign, stop = _foreign(home), 0
    for first, tonic in enumerate(spans):
        if first >= stop and tonic.strength > UNIT + 1 and tonic.kind.at_rest and tonic.tonic_of in foreign:
            run = _within_key(spans, first)
            signs = [span for span in run if span.triad in foreign]
            # Rock borrows any major triad without leaving home, so one sign must be some other chord.
            is_shown = len({span.triad for span in signs}) > 1 and any(
                span.kind not in _BORROWED for span in signs
            )
            if is_shown and run[-1].end - tonic.start >= _LEAST_RUN:
                stop, feature = first + len(run), _PARALLEL_RUN if tonic.root == home % 12 else _RUN
                for at, span in enumerate(run, first):
                    hits.add(at, (feature, tonic.family.sign), tonic.root, min(span.length, _LEAST_RUN))


def _within_key(spans: Sequence[Span], first: int) -> list[Span]:
    """Gives the spans from one onwards, for as long as they belong to the key on that one."""
    outside = _foreign(spans[first].triad)
    return list(takewhile(lambda span: span.triad not in outside, islice(spans, first, None)))


def _in_a_row(cadences: Sequence[CadencePlace]) -> list[list[CadencePlace]]:
    """Groups the cadences that follow one another at once."""
    runs: list[list[CadencePlace]] = []
    for cadence in cadences:
        if not runs or runs[-1][-1].chords.stop != cadence.chords.start:
            runs.append([])
        runs[-1].append(cadence)
    return runs


@cache
def _foreign(key: int) -> frozenset[int]:
    """Gives the triads whose root or third lies outside a key. Both are numbered 12 * minor + root."""
    notes = {(key + step) % 12 for step in (*Key("C", MINOR if key >= 12 else MAJOR).steps, 11)}
    return frozenset(
        triad for triad in range(24) if not {triad % 12, (triad + 4 - triad // 12) % 12} <= notes
    )
