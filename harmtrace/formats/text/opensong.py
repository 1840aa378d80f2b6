"""Reads OpenSong's XML, whose lyrics have `[V1]` for a section and a full stop before each line of chords."""

import re
from collections.abc import Iterator
from functools import partial

from attrs import evolve

from harmtrace.formats.document import Document, ForeignFile
from harmtrace.formats.text.lexer import TypedLine, on_line, typed_lines
from harmtrace.formats.text.sheet import SongSheet
from harmtrace.formats.text.songbook import filled_sheet, finished_song
from harmtrace.formats.xml import load_xml
from harmtrace.music import Song

# The chords are those that sound, and a capo only adds a second row of them in print.
_FIELDS = {
    **{name: name for name in ("title", "author", "copyright", "key", "tempo", "ccli", "aka")},
    "time_sig": "time",
    "timesig": "time",
    "presentation": "flow",
    "capo": "printed capo",
}
_PARTS = {
    "V": "Verse",
    "C": "Chorus",
    "B": "Bridge",
    "P": "Pre-chorus",
    "T": "Tag",
    "I": "Intro",
    "E": "Ending",
}


def read(document: Document) -> Iterator[Song]:
    """Yields the song of an OpenSong file."""
    root = load_xml(document)
    if root.tag != "song" or (lyrics := root.findtext("lyrics")) is None:
        raise ForeignFile("this XML is not an OpenSong song")
    headers = {
        field: " ".join(root.findtext(tag, "").split())
        for tag, field in _FIELDS.items()
        if root.findtext(tag)
    }
    # A line's first character says what it is, so the space before words must outlast the trimming.
    lines = typed_lines(evolve(document, content=re.sub(r"(?m)^[ \t](?=[ \t]*[\[.])", ";", lyrics)))
    rows = [
        line._replace(text=line.text.removeprefix(".").strip(), spaced=True)
        for line in lines
        if line.text[0] == "."
    ]
    key = [TypedLine(0, f"Key = {headers['key']}")] if "key" in headers else []
    sheet = filled_sheet(document, key + rows, partial(_fill, headers, lines), strict=False, guess=True)
    yield finished_song(document, sheet, [])


def _fill(headers: dict[str, str], lines: list[TypedLine], sheet: SongSheet) -> None:
    for field, value in headers.items():
        sheet.set(field, value)
    for line in lines:
        number, text, first = line.number, line.text, len(sheet.staff.labels)
        with on_line(number):
            if text.startswith("."):
                sheet.staff.read(text[1:], f"lyrics, line {number}, ", barred="|" in text)
                labels = sheet.staff.labels[first:]
                sheet.report_strays(line, labels, "chords and a remark", among_chords=True)
            elif tag := re.match(r"\[([^\]]{1,80})\]", text):
                sheet.section(_section_name(tag[1].strip()))
            else:
                sheet.has_words = True


def _section_name(tag: str) -> str:
    parts = re.fullmatch(r"([A-Z])(\d*)", tag.upper())
    return f"{_PARTS[parts[1]]} {parts[2]}".strip() if parts and parts[1] in _PARTS else tag
