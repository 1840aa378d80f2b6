"""A reharmonisation as text: its chart, and what changed where."""

from harmtrace.compose.reharmoniser import FIELD, Change
from harmtrace.formats.text.writer import write_chart
from harmtrace.music import Song
from harmtrace.render.terminal import Pen, inert, song_label


def reharmonisation_text(song: Song, pen: Pen) -> str:
    """Writes a reharmonised song's chart, and then each change with its bars."""
    _, _, chart = write_chart(song).partition("\n\n")
    heading = song_label(song) + (f", in {song.key.name}" if song.key else "")
    changes: list[Change] = song.extra[FIELD]
    lines = [pen(heading, "bold"), "", chart]
    for change in changes:
        first, last = change["bars"]
        where = f"Bar {first}" if first == last else f"Bars {first}-{last}"
        what = inert(change["device"]) + " taken out" * change["removed"]
        lines += [f"{where:<11} {pen(what, 'bold')}", f"{'':<11} {change['before']}  →  {change['after']}"]
    return "\n".join(lines) + "\n"
