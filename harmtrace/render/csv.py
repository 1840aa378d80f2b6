"""Analyses as CSV, which a spreadsheet opens as text and numbers only."""

from collections.abc import Iterable, Iterator

from harmtrace.analysis import Analysis
from harmtrace.render.spreadsheet import csv_lines

COLUMNS = (
    *("id", "title", "index", "bar", "beat", "onset", "beats", "seconds", "end_seconds", "section"),
    *("symbol", "label", "key", "numeral", "also", "function", "own_function", "rule", "device", "devices"),
    *("scale", "guide_tones", "degree", "class", "bass", "inversion", "preparation", "transformation"),
    *("target", "confidence", "status", "pinned", "cadence", "pivot_key", "pivot_numeral", "borrowed_from"),
)


def csv_rows(analysis: Analysis) -> str:
    """Writes a line for each chord of one song."""
    song = {"id": analysis.song.id, "title": analysis.song.title}
    return csv_lines(map((song | record).get, COLUMNS) for record in analysis.records())


def csv_file(songs: Iterable[str]) -> Iterator[str]:
    """Yields the header, and then what `csv_rows` gave for each song. Each still needs a line end."""
    yield csv_lines([COLUMNS])
    yield from filter(None, songs)
