"""Whether text that has no telling suffix is a table."""

import csv
import re

from harmtrace.formats.document import Document
from harmtrace.formats.timed.clock import is_number
from harmtrace.music.labels import is_chord


def is_table(document: Document) -> bool:
    """It has a header of chords and their places, or mostly rows of numbers and one chord."""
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
