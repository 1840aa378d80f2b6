"""Reads a spreadsheet with a bar to a cell, as the plain chart that has the same bars."""

import re
from collections.abc import Callable, Iterator

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.form import check_bars
from harmtrace.formats.text.songbook import CHART
from harmtrace.formats.timed.table.cells import TableRow
from harmtrace.music import Song
from harmtrace.music.notation import DO_RE_MI, ENGLISH, GERMAN, Notation

_NOTATIONS = tuple(Notation(names) for names in (ENGLISH, DO_RE_MI, GERMAN))
_NUMBERING = re.compile(r"(?i)(?:bars?|measures?|m\.?)? ?\d+(?: ?- ?\d+)?\.?")


def read_grid(rows: list[TableRow], document: Document) -> Iterator[Song | HarmTraceError]:
    """Yields the songs of a grid. Each row stays on its line, so that messages name the right one."""
    check_bars(sum(len(_used(row)) for row in rows))
    rows = _without_remarks(rows, document.warn)
    music = [row for row in rows if _is_music(row)]
    first = min((_used(row)[0] for row in music), default=0)
    has_labels = _has_labels(music, first)
    first += has_labels
    width = max((_used(row)[-1] + 1 for row in music), default=0)
    lines = [""] * (rows[-1].line if rows else 0)
    latest = "N.C."
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        if not _is_music(row):
            lines[row.line - 1] = _heading([cell for cell in row.cells if cell])
            continue
        label = row.cell(first - 1) if has_labels else ""
        # Empty cells at the end of a row hold its chord, except where they only fill up a section's last row.
        goes_on = (
            following and _is_music(following) and not (has_labels and _is_name(following.cell(first - 1)))
        )
        bars = []
        for cell in row.cells[first : width if goes_on else _used(row)[-1] + 1]:
            bars.append(cell or latest)
            latest = next(reversed(_chords(cell)), latest)
        lines[row.line - 1] = (f"[{label.strip('[]:')}] " if _is_name(label) else "") + _barred(bars)
    return CHART.read(evolve(document, content="\n".join(lines)))


def _without_remarks(rows: list[TableRow], warn: Callable[[str], None]) -> list[TableRow]:
    """Drops a last column that holds words and not bars."""
    music = [row for row in rows if _is_music(row)]
    last = max((_used(row)[-1] for row in music), default=0)
    remarks = [row for row in music if row.cell(last)]
    if not last or not all(_is_prose(row.cell(last)) for row in remarks):
        return rows
    warn(f"{remarks[0].place}: column {last + 1} is read as remarks, not as bars")
    return [TableRow(row.line, row.cells[:last]) for row in rows if any(row.cells[:last])]


def _is_prose(cell: str) -> bool:
    return not _is_bar(cell) and bool(re.search(r"[^\W\d]{4}", cell))


def _chords(cell: str) -> list[str]:
    words = (word.strip("|:()").partition(";")[0] for word in cell.split())
    return [word for word in words if any(notation.reads(word) for notation in _NOTATIONS)]


def _is_bar(cell: str) -> bool:
    return (
        bool(cell)
        and 2 * len(_chords(cell)) >= len(re.findall(r"(?<!\S)\S*[^\W\d]\S*", cell))
        and not _NUMBERING.fullmatch(cell)
    )


def _is_music(row: TableRow) -> bool:
    cells = [cell for cell in row.cells if cell]
    if re.fullmatch(r"(?i)(?:title|key|time|capo|met(?:er|re))\W*", cells[0]):
        return False
    return 2 * sum(map(_is_bar, cells)) >= len(cells)


def _used(row: TableRow) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _has_labels(music: list[TableRow], column: int) -> bool:
    """Tells whether the first column names or numbers the rows. Letters do beside rows of 4 or 8 bars."""
    cells = [row.cell(column) for row in music if row.cell(column)]
    if any(not _is_bar(cell) or re.fullmatch(r"\[.*\]|[^|]*:", cell) for cell in cells):
        bars = [cell for cell in cells if _is_bar(cell) and not re.fullmatch(r"\W?[A-G]\d?\W*", cell)]
        return 2 * len(bars) < len(cells)
    width = max((_used(row)[-1] - column for row in music), default=0)
    return width in (4, 8) and bool(re.fullmatch("A+B[A-D]*", "".join(cells)))


def _is_name(label: str) -> bool:
    return label.lower() not in ("", "chord", "chords") and not _NUMBERING.fullmatch(label)


def _heading(cells: list[str]) -> str:
    """Writes a row as a header, whose value may be in the next cell. A row of column numbers gives ""."""
    if all(map(_NUMBERING.fullmatch, cells[1:] or cells)) and len(cells) != 2:
        return ""
    return f"{cells[0].rstrip(':')}: {cells[1]}" if len(cells) == 2 else ", ".join(cells)


def _barred(bars: list[str]) -> str:
    """A cell may bring its own bar lines, as in `|: C` and `G :|`."""
    return re.sub(r"\| \|", "|", "| " + " | ".join(bars) + " |")
