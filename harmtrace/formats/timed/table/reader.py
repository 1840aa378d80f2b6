"""Chooses the layout of a table, and reads one that has a chord or a song on each row."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, mode

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, ForeignFile, warn_at
from harmtrace.formats.text.songbook import CHART
from harmtrace.formats.timed.lab import LAB, labelled_song
from harmtrace.formats.timed.pulse import interpolate
from harmtrace.formats.timed.table.cells import TableRow, split_rows
from harmtrace.formats.timed.table.columns import PLACING, ChordTable, find_columns, holds_other_data
from harmtrace.formats.timed.table.counted import counted_song, signature_in
from harmtrace.formats.timed.table.grid import read_grid
from harmtrace.formats.timed.timeline import TimedLabel, Warn, check_seconds, home_key
from harmtrace.music import Song
from harmtrace.music.scanner import quoted

_LONGEST_USUAL_CHORD = 200  # seconds


def read(document: Document) -> Iterator[Song | HarmTraceError]:
    """Yields the songs of a table, in whichever layout it has."""
    rows = split_rows(document)
    if table := find_columns(rows):
        return _read_records(table, document)
    if LAB.recognises(document):  # with spaces between its columns
        return LAB.read(document)
    if holds_other_data(rows):
        raise ForeignFile("no column of this table holds chords")
    return read_grid(rows, document)


def _read_records(table: ChordTable, document: Document) -> Iterator[Song | HarmTraceError]:
    """Reads a table in which each row is a chord, timed in seconds or in bars and beats, or a whole song."""
    for row in table.heading:
        document.warn(f"{row.place}: {quoted(_joined(row))} is read as a heading")
    table, songs = _by_song(table)
    are_charts, bare = _holds_charts(table), []
    for number, rows in enumerate(songs, 1):
        first, part = rows[0], evolve(table, rows=rows)
        if len(songs) > 1 and not any(row.cell(table.columns["chord"]) for row in rows):
            bare.append(first)
            continue
        try:
            song = _chart(part, document) if are_charts else _song(part, document.warn)
        except HarmTraceError as error:
            yield error
            continue
        titles = (
            _joined(row) for row in table.heading if sum(map(bool, row.cells)) < sum(map(bool, first.cells))
        )
        title = first.cell(table.columns.get("title")) or next(titles, None)
        usual_id = f"{document.name}:{number}" if len(songs) > 1 else document.name
        keys = (
            TimedLabel(0, 1, key, row.place) for row in rows if (key := row.cell(table.columns.get("key")))
        )
        yield evolve(
            song,
            id=first.cell(table.columns.get("id")) or usual_id,
            title=title,
            key=home_key(keys, song, document.warn) or song.key,
        )
    for row in bare:  # only now, or the warning would count as the next song's
        document.warn(f"{row.place}: {quoted(_joined(row))} has no chords, and is skipped")


def _joined(row: TableRow) -> str:
    return ", ".join(filter(None, row.cells))


def _by_song(table: ChordTable) -> tuple[ChordTable, list[list[TableRow]]]:
    """Groups the rows by song.

    An empty id or title is that of the row above, and one that changes with every chord only numbers them.
    """
    for role in ("id", "title"):
        songs: dict[str, list[TableRow]] = {}
        name = ""
        for row in table.rows:
            name = row.cell(table.columns.get(role)) or name
            songs.setdefault(name, []).append(row)
        if name and (len(songs) < len(table.rows) or len(songs) == 1 or _holds_charts(table)):
            return table, list(songs.values())
        table = evolve(
            table, columns={each: column for each, column in table.columns.items() if each != role}
        )
    if _holds_charts(table) and "section" not in table.columns:
        return table, [[row] for row in table.rows]
    return table, [table.rows] if table.rows else []


def _holds_charts(table: ChordTable) -> bool:
    """Tells whether a cell of chords is more than a bar: it is long, has bar lines, or has a name."""
    if PLACING & table.columns.keys():
        return False
    rows = table.rows[:100]
    column = next((table.columns[role] for role in ("section", "title", "id") if role in table.columns), None)
    named = [row.cell(column) for row in rows]
    cells = [row.cell(table.columns["chord"]) for row in rows]
    most = 1 if all(named) and all(a != b for a, b in pairwise(named)) else 4
    return any("|" in cell or len(cell.split()) > most for cell in cells)


def _song(table: ChordTable, warn: Warn) -> Song:
    """Beats are derived from seconds only where the table does not count them for every row."""
    roles = table.columns.keys()
    if "start" not in roles or ("end" not in roles and roles & {"bar", "beats"}):
        return counted_song(table)[0]  # a start with no end may be counted in beats too
    if "end" not in roles or not any(map(table.fills, (["beats"], ["bars"], ["bar", "beat"]))):
        return _timed(table, warn)
    untimed = {
        role: column for role, column in table.columns.items() if role not in ("start", "end", "duration")
    }
    return _with_seconds(*counted_song(evolve(table, columns=untimed)), table)


def _with_seconds(song: Song, onsets: list[float], table: ChordTable) -> Song:
    """Times the chords by the rows of the table, which start on the beats in `onsets`."""
    if not table.fills(["start"]):
        return song
    times = [table.number(row, "start") or 0 for row in table.rows]
    times.append(table.number(table.rows[-1], "end") or times[-1])
    for row, (start, end) in zip(table.rows, pairwise(times), strict=True):
        check_seconds(TimedLabel(start, end, "", row.place))
    beats = [*onsets, song.beats]
    spans = pairwise(round(interpolate(beat, beats, times, 0), 6) for beat in (*song.onsets(), song.beats))
    return evolve(
        song, chords=(evolve(event, seconds=span) for event, span in zip(song.chords, spans, strict=True))
    )


def _chart(table: ChordTable, document: Document) -> Song:
    cells = ((row.cell(table.columns.get("section")), table.label(row)) for row in table.rows)
    text = "\n".join(f"[{section}] {chords}" if section else chords for section, chords in cells)
    place = table.rows[0].place
    cell = evolve(document, content=text, warn=warn_at(place, document.warn))
    try:
        song = next(CHART.read(cell), HarmTraceError("there are no chords to read"))
    except HarmTraceError as error:
        song = error
    if isinstance(song, HarmTraceError):
        raise HarmTraceError(song.cause, ", ".join([place, *re.findall(r"chord \d+", song.place)]))
    return song


def _timed(table: ChordTable, warn: Warn) -> Song:
    spans: list[TimedLabel] = []
    sections: list[TimedLabel] = []
    for row in table.rows:
        start, end, duration = (table.number(row, role) for role in ("start", "end", "duration"))
        label = table.label(row)
        if start is None:
            raise HarmTraceError("the row has no start", row.place)
        if end is None and duration is not None:
            end = round(start + duration, 9)
        if label:
            spans.append(TimedLabel(start, end, label, row.place))
        name = row.cell(table.columns.get("section"))
        if name and name not in (span.label for span in sections[-1:]):
            sections.append(TimedLabel(start, None, name, row.place))
    metres = [metre for row in table.rows if (metre := signature_in(table, row))]
    metre = mode(metres) if metres else None
    if len(set(metres)) > 1:
        warn("seconds do not show where the metre changes, so the commonest holds: add a column of beats")
    if spans[1:] and median(b.start - a.start for a, b in pairwise(spans)) > _LONGEST_USUAL_CHORD:
        cause = "the times are too far apart for seconds: name milliseconds in a header, as in start_ms,chord"
        raise HarmTraceError(cause, spans[1].place)
    return labelled_song(spans, warn, sections, metre)
