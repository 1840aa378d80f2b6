"""Recognises delimited text, and cuts it into cells."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.timed.timeline import is_number
from harmtrace.music.labels import is_chord

MAX_LENGTH = 16_000_000
MAX_ROWS = 500_000
MAX_CELLS = 4_000_000
MAX_COLUMNS = 1_000

_DELIMITERS = ",;\t"
_NO_ROW = re.compile(r"sep=.?|\\|```\w*")  # Excel's hint, Audacity's frequencies, Markdown's fence


class TableRow(NamedTuple):
    """This is a row of a table, with the number of its line."""

    line: int
    cells: list[str]

    @property
    def place(self) -> str:
        """Names the row for a message."""
        return f"line {self.line}"

    def cell(self, column: int | None) -> str:
        """Gives the text in a column, or "" if the row has no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def split_rows(document: Document) -> list[TableRow]:
    """Gives the rows that are not empty. The delimiter is the one that leaves the most numbers and chords."""
    document.check_length(MAX_LENGTH, "a table")
    text = document.text
    if max(map(text.count, "\r\n")) > MAX_ROWS or max(map(text.count, _DELIMITERS)) > MAX_CELLS:
        raise HarmTraceError(f"a table may have at most {MAX_ROWS:,} rows and {MAX_CELLS:,} cells")
    sample = text[:20_000]
    rows = list(_rows(text, max(_DELIMITERS, key=lambda each: (_fit(sample, each), each in sample))))
    if wide := next((row for row in rows if len(row.cells) > MAX_COLUMNS), None):
        raise HarmTraceError(f"a row may have at most {MAX_COLUMNS:,} cells", wide.place)
    return rows


def _fit(sample: str, delimiter: str) -> int:
    try:
        cells = [cell for row in islice(_rows(sample, delimiter), 50) for cell in row.cells if cell]
    except HarmTraceError:
        return -len(sample)
    # A delimiter that is left in a cell counts against it, as that of "C;2" or "0,5" does not.
    readable = [
        is_number(cell) or all(map(is_chord, re.sub(r";[\d./]+", "", cell).split())) for cell in cells
    ]
    return sum(
        1 if is_read else -sum(map(cell.count, _DELIMITERS))
        for cell, is_read in zip(cells, readable, strict=True)
    )


def _rows(text: str, delimiter: str) -> Iterator[TableRow]:
    reader = csv.reader(
        StringIO(text.replace("\xa0", " "), newline=""), delimiter=delimiter, skipinitialspace=True
    )
    try:
        for cells in reader:
            cells = [normalize("NFC", " ".join(cell.split())) for cell in cells]
            if any(cells) and not _NO_ROW.fullmatch(cells[0]):
                yield TableRow(reader.line_num, cells)
    except csv.Error as error:
        raise HarmTraceError(f"invalid CSV: {error}", f"line {reader.line_num}") from None


def is_table(document: Document) -> bool:
    """Tells whether a text has a header of chords and their places, or mostly rows of numbers and a chord."""
    lines = [line for line in document.text[:4096].splitlines() if line.strip(" ,;\t")][:12]
    for delimiter in filter("".join(lines).__contains__, ",;\t"):
        rows = [[cell.strip(' "\xa0') for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
        is_lab = delimiter == "\t" and not any('"' in line for line in lines)
        records = sum(
            _is_record(row) and not (is_lab and len(row) <= 3 and is_chord(row[-1])) for row in rows
        )
        if any(map(_is_header, rows[:-1])) or (records > 1 and 2 * records > len(rows)):
            return True
    return False


def _is_header(cells: list[str]) -> bool:
    def names(pattern: str) -> bool:
        return any(
            re.fullmatch(rf"(?i)(\w{{1,5}}[ _])?({pattern})s?([ _]?\(?\w{{1,7}}\)?)?", cell) for cell in cells
        )

    return len(cells) > 1 and names("chord|label") and names("start|onset|time|bar|measure|beat")


def _is_record(cells: list[str]) -> bool:
    has_place = any(map(is_number, cells[:2])) and not is_chord(cells[0])
    return has_place and 1 <= sum(map(is_chord, cells)) <= sum(map(is_number, cells))
