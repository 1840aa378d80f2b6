"""A reharmonisation as text: its sheet with the old chords over the new, and what changed where."""

from harmtrace.compose.changes import Change, devices_in
from harmtrace.compose.reharmoniser import FIELD
from harmtrace.music import Song
from harmtrace.render.sheet.sheet import plain_sheet
from harmtrace.render.terminal import Pen, inert, song_label
from harmtrace.render.text.chart import chart_lines, wrapped


def reharmonisation_text(version: Song, original: Song, pen: Pen) -> str:
    """Writes a version's idea and its sheet, and then each change with its bars."""
    heading = song_label(version) + (f", in {version.key.name}" if version.key else "")
    changes: list[Change] = version.extra[FIELD]
    lines = [pen(heading, "bold"), *wrapped(f"Its idea: {_named(changes)}."), ""]
    lines += chart_lines(plain_sheet(version, original), pen)
    for change in changes:
        first, last = change["bars"]
        where = f"Bar {first}" if first == last else f"Bars {first}-{last}"
        what = pen(_named([change]), "bold")
        lines += [f"{where:<11} {what}", f"{'':<11} {change['before']}  →  {change['after']}"]
    return "\n".join(lines) + "\n"


def _named(changes: list[Change]) -> str:
    return inert(", ".join(devices_in(changes)))
