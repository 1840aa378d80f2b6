"""Turns chords, keys and sections that are timed in seconds into a song in beats."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import warn_at
from harmtrace.formats.modes import stated_key
from harmtrace.formats.timed.pulse import USUAL_BEAT, Pulse, estimated_pulse
from harmtrace.music import Chord, Event, Key, NoChord, SectionStart, Song, parse_chord
from harmtrace.music.song import check_length

MAX_SECONDS = 1_000_000
TOLERANCE = 0.05  # seconds: a smaller gap or overlap comes from rounding
_INSTANT = 1e-6

Warn = Callable[[str], None]

TIME = r"(?:(?:\d{1,4}:){1,2}\d\d(?:[.,]\d++)?|[-+]?(?:\d++[.,]?\d*+|\.\d++)(?:[eE][-+]?\d++)?)"


class TimedLabel(NamedTuple):
    """This is a label with its start and end in seconds. Without an end, it lasts until the next."""

    start: float
    end: float | None
    label: str
    place: str

    @property
    def length(self) -> float:
        """Gives the length in seconds, or 0 if there is no end."""
        return 0 if self.end is None else self.end - self.start

    def chord(self) -> Chord | NoChord:
        """Reads the label as a chord. An error names the label's place."""
        try:
            return parse_chord(self.label)
        except HarmTraceError as error:
            raise error.at(self.place) from None


class _TimedChord(NamedTuple):
    start: float
    end: float
    chord: Chord | NoChord


def timed_song(
    chords: Sequence[TimedLabel],
    warn: Warn,
    pulse: Pulse | None = None,
    sections: Iterable[TimedLabel] = (),
    metre: tuple[int, int] | None = None,
) -> Song:
    """Makes a song whose chords keep their seconds. A missing pulse is estimated, in any `metre` given."""
    sounds = _sounds(chords, warn)
    times = [*(sound.start for sound in sounds), sounds[-1].end]
    if pulse is None:
        changes = [next(run).start for _, run in groupby(sounds, key=lambda sound: sound.chord)]
        pulse = estimated_pulse(times, [*changes, times[-1]], metre)
    beats = _snapped([pulse.beat_at(time) for time in times])
    start, end = beats[0], beats[-1]
    bars = pulse.bars(start, end)
    marks = ((round(2 * pulse.beat_at(span.start)) / 2, span.label) for span in sorted(sections, key=_start))
    return Song(
        [
            Event(sound.chord, max(round(b - a, 6), _INSTANT), (sound.start, sound.end))
            for sound, (a, b) in zip(sounds, pairwise(beats), strict=True)
        ],
        beats_per_bar=pulse.beats_per_bar,
        beat_unit=pulse.beat_unit,
        bars=bars,
        sections=tuple(SectionStart(name, max(beat - start, 0.0)) for beat, name in marks if beat < end),
    )


def seconds_of(song: Song) -> list[tuple[float, float]]:
    """Gives each chord's start and end: from 0 on, for longer than an instant, and without overlaps.

    They are as recorded where the song's seconds allow it, and otherwise at 120 beats a minute.
    """
    recorded = [event.seconds for event in song.chords if event.seconds]
    if recorded and len(recorded) == len(song.chords):
        limits = [*(start for start, _ in recorded[1:]), recorded[-1][1]]
        spans = [
            (max(start, 0.0), min(end, limit)) for (start, end), limit in zip(recorded, limits, strict=True)
        ]
        if all(start < end for start, end in spans):
            return spans
    return list(pairwise(round(beat * USUAL_BEAT, 12) for beat in (*song.onsets(), song.beats)))


def home_key(spans: Iterable[TimedLabel], song: Song, warn: Warn) -> Key | None:
    """Gives the key that lasts longest."""
    groups: defaultdict[Key | str, list[TimedLabel]] = defaultdict(list)
    for span in spans:
        name = re.sub("(?i)^key[:= \t]+", "", span.label)
        try:
            groups[Key.parse(name)].append(span)
        except HarmTraceError:
            if name.lower() not in ("n", "silence"):
                groups[name].append(span)
    for key in sorted(groups, key=lambda key: -sum(span.length for span in groups[key])):
        note = warn_at(groups[key][0].place, warn)
        try:
            return key if isinstance(key, Key) else stated_key(key, song, note)
        except HarmTraceError as error:
            note(f"{error}; it is left out")
    return None


def check_seconds(span: TimedLabel) -> None:
    """Refuses a label whose times are too large, or that ends before it starts."""
    if not all(abs(time) <= MAX_SECONDS for time in (span.start, span.end or 0)):
        raise HarmTraceError(f"a time may be at most {MAX_SECONDS:,} seconds", span.place)
    if span.end is not None and span.end < span.start - _INSTANT:
        raise HarmTraceError(f"it ends at {span.end:g}, before it starts at {span.start:g}", span.place)


def _start(span: TimedLabel) -> float:
    return span.start


def _sounds(spans: Sequence[TimedLabel], warn: Warn) -> list[_TimedChord]:
    """Lays the chords end to end. Each kind of repair is reported once, with its first place."""
    check_length(len(spans))
    for span in spans:
        check_seconds(span)
    spans = sorted(spans, key=_start)
    if 2 * sum(span.end == span.start for span in spans) > len(spans):  # labels on points, as in Audacity
        spans = [span._replace(end=None) if span.end == span.start else span for span in spans]
    usual = median([b.start - a.start for a, b in pairwise(spans)] or [4 * USUAL_BEAT])
    sounds = []
    mended = defaultdict(list)
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        chord, end = span.chord(), span.end
        if end is None:
            end = following.start if following else span.start + usual
            if not following and isinstance(chord, Chord):
                mended["the last chord has no end, and is given the median length"].append(span.place)
        limit = following.start if following else end
        if min(end, limit) - span.start < _INSTANT:
            mended["a chord of no length is left out"].append(span.place)
        elif end > limit + TOLERANCE:
            mended["a chord that overlaps the next is cut short"].append(span.place)
            sounds.append(_TimedChord(span.start, limit, chord))
        else:
            sounds.append(_TimedChord(span.start, min(end, limit), chord))
        if end < limit - TOLERANCE:
            mended["the gap after a chord is read as N"].append(span.place)
            sounds.append(_TimedChord(end, limit, parse_chord("N")))
    if not sounds:
        raise HarmTraceError("there are no chords to read")
    for what, (first, *others) in mended.items():
        warn(f"{first}: {what}" + (f" (and {len(others)} more)" if others else ""))
    return sounds


def _snapped(beats: Sequence[float]) -> list[float]:
    """Moves beats to the nearest half beat. Exact triplets stay, as do those that would collide."""
    snapped = []
    for half, near in groupby(beats, key=lambda beat: round(2 * beat) / 2):
        group = list(near)
        nearest = min(group, key=lambda beat: abs(beat - half))
        is_exact = abs(12 * nearest - round(12 * nearest)) < 1e-4
        snapped += [half if beat == nearest and not is_exact else beat for beat in group]
    return snapped


def is_number(text: str) -> bool:
    """Tells whether a text is a number or a time, such as 62.5, 62,5 or 1:02.5."""
    return bool(re.fullmatch(TIME, text))


def seconds(time: str) -> float:
    """Gives the seconds in a text that `is_number` accepts."""
    *larger, last = map(float, time.replace(",", ".").split(":"))
    return (
        round(last + sum(each * 60**power for power, each in enumerate(larger[::-1], 1)), 9)
        if larger
        else last
    )
