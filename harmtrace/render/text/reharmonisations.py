"""A reharmonisation as text: its sheet with the old chords over the new, and what changed where."""

from collections import Counter

from harmtrace.compose.changes import Change
from harmtrace.compose.reharmoniser import FIELD
from harmtrace.music import Song
from harmtrace.render.sheet.sheet import plain_sheet
from harmtrace.render.terminal import Pen, inert, song_label
from harmtrace.render.text.chart import chart_lines, wrapped


def reharmonisation_text(version: Song, original: Song, pen: Pen) -> str:
    """Writes a version's idea and its sheet, and then each change with its bars."""
    heading = song_label(version) + (f", in {version.key.name}" if version.key else "")
    changes: list[Change] = version.extra[FIELD]
    idea = ", ".join(name for name, _ in Counter(map(_named, changes)).most_common())
    lines = [pen(heading, "bold"), *wrapped(f"Its idea: {idea}."), ""]
    lines += chart_lines(plain_sheet(version, original), pen)
    for change in changes:
        first, last = change["bars"]
        where = f"Bar {first}" if first == last else f"Bars {first}-{last}"
        what = pen(_named(change), "bold")
        lines += [f"{where:<11} {what}", f"{'':<11} {change['before']}  →  {change['after']}"]
    return "\n".join(lines) + "\n"


def _named(change: Change) -> str:
    return inert(change["device"]) + " taken out" * change["removed"]
