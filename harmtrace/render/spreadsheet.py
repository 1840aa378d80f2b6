"""CSV in which a spreadsheet never takes text for a formula."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

from harmtrace.render.terminal import inert


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """Writes rows as CSV, without the last line end. None is an empty cell."""
    csv.writer(text := StringIO(), lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().removesuffix("\n")


def csv_text(records: Sequence[Mapping[str, object]], heads: Iterable[str] = ()) -> str:
    """Writes records under a header of their fields, which starts with `heads` even without records."""
    names = list(dict.fromkeys([*heads, *(name for record in records for name in record)]))
    return csv_lines([names, *([record.get(name) for name in names] for record in records)]) + "\n"


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    like_formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return "'" * like_formula + inert(value)
