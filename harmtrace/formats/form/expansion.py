"""Lays written bars end to end, in the order of playing, to make a song."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import isclose
from textwrap import shorten

from harmtrace.formats.form.bar import WrittenBar, check_bars
from harmtrace.formats.form.notes import WrittenNote, melody_of
from harmtrace.music import Chord, Event, NoChord, Song
from harmtrace.music.song import BEAT_UNITS, SectionStart, check_length


def unroll(
    bars: Sequence[WrittenBar], beats_per_bar: int | None = None, warn: Callable[[str], None] | None = None
) -> Song:
    """Gives the song as it is played, without id, title or key. Its metre defaults to that of most bars."""
    events: list[Event] = []
    starts: list[float] = []
    sections: list[SectionStart] = []
    sung: list[tuple[float, list[WrittenNote]]] = []
    metres: Counter[tuple[int, int]] = Counter()
    chord: Chord | NoChord = NoChord()
    section = None
    now = 0.0
    for bar in as_played(bars, warn or (lambda message: None)):
        section = bar.section or section
        # A bar that a repeat sign cuts in two is one bar, and a section starts after such an upbeat.
        if not (bar.signature and starts[1:2] and isclose(now + bar.beats - starts[-1], bar.signature[0])):
            starts.append(round(now, 6))
            metres[bar.signature or (max(round(bar.beats), 1), 4)] += 1
            if section:
                sections.append(SectionStart(section, starts[-1]))
            section = None
        changes = bar.chords if bar.chords and bar.chords[0][0] == 0 else [(0, chord), *bar.chords]
        if len(changes) == 1:  # as in most bars; this saves a twentieth of reading a score
            chord = changes[0][1]
            events.append(Event(chord, bar.beats))
        else:
            ends = [beat for beat, _ in changes[1:]] + [bar.beats]
            for (beat, chord), end in zip(changes, ends, strict=True):
                events.append(Event(chord, end - beat))
        check_length(len(events))
        if bar.notes:
            sung.append((now, bar.notes))
        now += bar.beats
    count, unit = max(metres, key=metres.__getitem__, default=(4, 4))
    return Song(
        events,
        beats_per_bar=beats_per_bar or count,
        beat_unit=unit if unit in BEAT_UNITS else 4,
        bars=tuple(starts),
        sections=tuple(sections),
        melody=melody_of(sung),
    )


def as_played(bars: Sequence[WrittenBar], warn: Callable[[str], None]) -> Sequence[WrittenBar]:
    """Gives the bars in the order of playing, and warns of any that are never played."""
    check_bars(len(bars))
    if not any(bar.closes or bar.endings or bar.has_jump_sign for bar in bars):
        return bars
    from harmtrace.formats.form.playback import playing_order  # a line of chords starts faster without it

    order = playing_order(bars, warn)
    if missed := sorted(set(range(len(bars))) - set(order)):
        warn(f"bar {missed[0] + 1}: no repeat or jump leads here; bars left out: {len(missed)}")
    return [bars[index] for index in order]


def warn_of_alternatives(labels: Sequence[str], warn: Callable[[str], None]) -> None:
    """Warns that these alternative chords are left out, if there are any."""
    if labels:
        warn(f"alternative chords are left out: {shorten(' '.join(dict.fromkeys(labels)), 80)}")
