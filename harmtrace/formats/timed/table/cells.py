"""From delimited text to its cells."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.timed.clock import is_number
from harmtrace.music.labels import is_chord

MAX_LENGTH = 16_000_000
MAX_ROWS = 500_000
MAX_CELLS = 4_000_000
MAX_COLUMNS = 1_000

_DELIMITERS = ",;\t"
_NO_ROW = re.compile(r"sep=.?|\\|```\w*")  # Excel's hint, Audacity's frequencies, Markdown's fence


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def split_rows(document: Document) -> list[Row]:
    """The rows that are not empty. The delimiter is the one that leaves the most numbers and chords."""
    text = document.text
    if len(text) > MAX_LENGTH:
        raise HarmTraceError(f"a table may have at most {MAX_LENGTH:,} characters")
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


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(
        StringIO(text.replace("\xa0", " "), newline=""), delimiter=delimiter, skipinitialspace=True
    )
    try:
        for cells in reader:
            cells = [normalize("NFC", " ".join(cell.split())) for cell in cells]
            if any(cells) and not _NO_ROW.fullmatch(cells[0]):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise HarmTraceError(f"invalid CSV: {error}", f"line {reader.line_num}") from None
