"""Elements in which every string is text, unless it is known to be markup."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from markupsafe import Markup, escape

from harmtrace.formats.sources import INLINE
from harmtrace.music import Chord, NoChord, Song
from harmtrace.render.spelling import engraved, lead_sheet
from harmtrace.render.terminal import inert

Content: TypeAlias = "str | Iterable[Content] | None"

_OPENING = 4


def tag(name: str, /, *content: Content, **attributes: str | float | None) -> Markup:
    """`class_` is written `class`, and `data_first` `data-first`. None leaves an attribute out."""
    pairs = "".join(
        f' {key.strip("_").replace("_", "-")}="{written(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{pairs}>" + ("" if name == "meta" else f"{written(content)}</{name}>"))


def written(content: Content) -> str:
    if isinstance(content, str):
        return str(content if isinstance(content, Markup) else escape(inert(content)))
    return "".join(map(written, content or ()))


def table(heads: Sequence[str], rows: Iterable[Sequence[Content]]) -> Markup:
    head = tag("thead", tag("tr", (tag("th", each, scope="col") for each in heads)))
    body = tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body), class_="ht-table")


def symbol(chord: Chord | NoChord) -> str:
    return engraved(lead_sheet(chord))


def title_of(song: Song) -> str:
    """A song with no name goes by its first chords."""
    opening = " ".join(symbol(event.chord) for event in song.chords[:_OPENING])
    return song.title or (song.id != INLINE and song.id) or opening + " …" * (len(song.chords) > _OPENING)
