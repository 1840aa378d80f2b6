"""What all pages share: the frame around a report, and the names of songs and chords."""

from markupsafe import Markup

from harmtrace.music import Chord, NoChord, Song
from harmtrace.render.sheet.sheet import title_of
from harmtrace.render.symbols import engraved, lead_sheet
from harmtrace.render.templates import asset, stream

_OPENING = 4  # chords


def report_page(title: str, body: Markup, style_sheet: str = "", facts: str = "") -> str:
    """Gives a whole page without a script. `style_sheet` names a file that the body needs.

    `facts` stand under the title, and say how the report was made.
    """
    css = style_sheet and asset(style_sheet)
    return "".join(stream("html/page", title=title, facts=facts, body=body, css=css, script=""))


def chord_name(chord: Chord | NoChord) -> str:
    """Gives a chord's lead-sheet symbol, with real flats and sharps."""
    return engraved(lead_sheet(chord))


def display_title(song: Song) -> str:
    """Gives a song's title or id, or its first chords if it has neither."""
    opening = " ".join(chord_name(event.chord) for event in song.chords[:_OPENING])
    return title_of(song) or opening + " …" * (len(song.chords) > _OPENING)
