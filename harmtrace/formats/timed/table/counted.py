"""Reads tables that place their chords by bar and beat, or give each a number of beats."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from math import ceil
from statistics import mode

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form import WrittenBar, check_bars, time_signature, unroll
from harmtrace.formats.timed.table.cells import TableRow
from harmtrace.formats.timed.table.columns import ChordTable
from harmtrace.formats.timed.timeline import TimedLabel
from harmtrace.music import Chord, Event, NoChord, SectionStart, Song
from harmtrace.music.labels import is_chord
from harmtrace.music.metre import TOLERANCE, Metre
from harmtrace.music.scanner import quoted
from harmtrace.music.song import MAX_BEATS_PER_BAR, check_length


def counted_song(table: ChordTable) -> tuple[Song, list[float]]:
    """Gives the song of a table, and the beat on which each row starts."""
    check_length(len(table.rows))
    if table.columns.keys() & {"beats", "bars", "duration", "end"}:
        return _by_lengths(table)
    bars, onsets = _written_bars(table)
    if not any(bar.chords for bar in bars):
        raise HarmTraceError("there are no chords to read")
    return unroll(bars), onsets


def _by_lengths(table: ChordTable) -> tuple[Song, list[float]]:
    onsets: list[float] = []
    events: list[Event] = []
    sections: list[SectionStart] = []
    numbered: list[tuple[float, float]] = []
    stated = signature_in(table, table.rows[0])
    changes: list[tuple[float, int]] = []  # where the metre changes, and to how many beats
    now, size = 0.0, stated[0] if stated else 4
    for row in table.rows:
        if (signature := signature_in(table, row)) and signature[0] != size:
            changes.append((now, size := signature[0]))
        beats = table.number(row, "beats") or table.number(row, "duration")
        beats = beats or (table.number(row, "bars") or 0) * size
        chords = _chords(table, row)
        if not (beats and chords):
            raise HarmTraceError(
                "a row needs a chord and its number of beats, or a start in seconds", row.place
            )
        name = row.cell(table.columns.get("section"))
        if name and name not in (section.name for section in sections[-1:]):
            sections.append(SectionStart(name, now))
        try:
            events += [Event(chord, beats / len(chords)) for chord in chords]
        except HarmTraceError as error:
            raise error.at(row.place) from None
        if (bar := table.number(row, "bar")) is not None:
            numbered.append((now, bar))
        onsets.append(now)
        now += beats
    song = Song(events, sections=tuple(sections))
    opening = [(beat, bar) for beat, bar in numbered[:1000] if not changes or beat < changes[0][0]]
    count, upbeat = _metre(opening, stated[:1] if stated else (4, *range(2, 13)))
    bars = [0.0] if upbeat else []
    for (start, size), (end, _) in pairwise([(upbeat, count), *changes, (now, 0)]):
        bars += (start + line for line in Metre.regular(end - start, size).starts)
    if not stated and (shown := _shown_bars(table, onsets)):
        bars = list(shown)
        lengths = [round(stop - start) for start, stop in pairwise(shown)]
        count = min(max(mode(reversed(lengths)), 1), MAX_BEATS_PER_BAR) if lengths[1:] else count
        bars += (shown[-1] + line for line in Metre.regular(now - shown[-1], count).starts[1:])
    return evolve(song, beats_per_bar=count, beat_unit=stated[1] if stated else 4, bars=tuple(bars)), onsets


def _shown_bars(table: ChordTable, onsets: list[float]) -> list[float]:
    """Gives the bar lines up to the last row, if each row has a bar and a beat that fit the lengths."""
    if not table.fills(["bar", "beat"]):
        return []
    starts: dict[float, float] = {}
    for row, onset in zip(table.rows, onsets, strict=True):
        bar, beat = (table.number(row, role) or 0 for role in ("bar", "beat"))
        start = max(round(onset + 1 - beat, 4), 0)
        if beat < 1 or abs(starts.setdefault(bar, start) - start) > TOLERANCE:
            return []
    lines: list[float] = []
    for (number, start), (following, stop) in pairwise(starts.items()):
        gap = ceil(following - number)
        # Bars in which no row starts are known only if they share the time in whole beats.
        if not (gap > 0 and stop > start) or (gap > 1 and (stop - start) % gap):
            return []
        check_bars(len(lines) + gap)
        lines += (start + step * (stop - start) / gap for step in range(gap))
    return [*lines, max(starts.values())]


def _metre(numbered: list[tuple[float, float]], counts: Sequence[int]) -> tuple[int, float]:
    """Finds the beats in a bar and in the upbeat that put the most rows in the bars which they name."""
    first = numbered[0][1] if numbered else 0
    second = next((beat for beat, bar in numbered if bar != first), 0)

    def fit(metre: tuple[int, float]) -> int:
        count, upbeat = metre
        return sum(
            (beat - upbeat + TOLERANCE) // count + bool(upbeat) + first == bar for beat, bar in numbered
        )

    return max(((count, upbeat) for upbeat in (0, second) for count in counts if upbeat < count), key=fit)


def _written_bars(table: ChordTable) -> tuple[list[WrittenBar], list[float]]:
    """Gives the bars, and the beat on which each row starts. An unlisted bar holds the chord before it."""
    positions = _positions(table)
    first, highest = positions[0][0], max(beat or 0 for _, beat, _ in positions)
    time, section = (max(int(min(highest, 100)) + 1, 4), 4), ""
    bars: list[WrittenBar] = []
    for number, group in groupby(positions, key=lambda position: position[0]):
        rows = [(beat, row) for _, beat, row in group]
        head = rows[0][1]
        if number % 1 or not len(bars) <= number - first:
            raise HarmTraceError("bars are whole numbers, in rising order", head.place)
        check_bars(int(min(number - first, 1e9)))
        bars += [WrittenBar(time[0], signature=time)] * (int(number - first) - len(bars))
        time = signature_in(table, head) or time_signature(*time)
        name = head.cell(table.columns.get("section")) or section
        bars.append(
            WrittenBar(time[0], _placed(table, rows, time[0]), name if name != section else None, time)
        )
        section = name
    lines = list(accumulate((bar.beats for bar in bars), initial=0.0))
    return bars, [lines[int(number - first)] + (beat or 0) for number, beat, _ in positions]


def _positions(table: ChordTable) -> list[tuple[float, float | None, TableRow]]:
    """Gives the bar of each row, and its beat from 0. Without either column, each row is a bar."""
    beats = [table.number(row, "beat") for row in table.rows]
    origin = 0 if 0 in beats else 1
    beats = [None if beat is None else beat - origin for beat in beats]
    known = [beat for beat in beats if beat is not None]
    if "bar" not in table.columns and len(known) == len(beats) and all(a < b for a, b in pairwise(known)):
        count, _ = signature_in(table, table.rows[0]) or (4, 4)  # the beats run on through the song
        return [(beat // count, beat % count, row) for beat, row in zip(known, table.rows, strict=True)]
    positions = []
    numbers = (number for row in table.rows if (number := table.number(row, "bar")) is not None)
    bar, before = next(numbers, 1.0) - 1, None  # rows above the first number are the bar before it
    for beat, row in zip(beats, table.rows, strict=True):
        if "bar" not in table.columns:
            bar += beat is None or before is None or beat <= before
        elif (number := table.number(row, "bar")) is not None:
            bar = number
        positions.append((bar, beat, row))
        before = beat
    return positions


def _placed(
    table: ChordTable, rows: list[tuple[float | None, TableRow]], beats: int
) -> list[tuple[float, Chord | NoChord]]:
    """Places the chords of one bar on their beats. If the rows give none, the chords share the bar."""
    starts = [beats * index / len(rows) if beat is None else beat for index, (beat, _) in enumerate(rows)]
    placed = []
    for (_, row), (start, end) in zip(rows, pairwise([*starts, beats]), strict=True):
        if not 0 <= start < end:
            raise HarmTraceError(f"the beats of a bar must rise, and it has {beats}", row.place)
        chords = _chords(table, row)
        placed += [(start + (end - start) * index / len(chords), chord) for index, chord in enumerate(chords)]
    return placed


def _chords(table: ChordTable, row: TableRow) -> list[Chord | NoChord]:
    """Gives the chords of a row. An empty cell, % or / has none, and so holds the chord before it."""
    cell = table.label(row)
    labels = [cell] if is_chord(cell) else [] if cell in ("%", "/", "-") else cell.split()
    return [TimedLabel(0, None, label, row.place).chord() for label in labels]


def signature_in(table: ChordTable, row: TableRow) -> tuple[int, int] | None:
    """Reads the time signature of a row, if it has one."""
    if not (text := row.cell(table.columns.get("metre"))):
        return None
    if not (parts := re.fullmatch(r"(\d\d?)(?:/(1|2|4|8|16))?", text)):
        raise HarmTraceError(f"cannot read the metre {quoted(text)}: write it like 3/4", row.place)
    return time_signature(int(parts[1]), int(parts[2] or 4))
