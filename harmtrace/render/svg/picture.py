"""A picture as a stack of blocks, and the blocks of text that sheets and trees share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from markupsafe import Markup

from harmtrace.model import Function
from harmtrace.render.svg.labels import paragraph, words
from harmtrace.render.symbols import engraved, engraved_prose
from harmtrace.render.templates import css_class, macro

SMALL_PRINT, LEADING = 10, 13.5


class Block(NamedTuple):
    """A strip of a picture that no page break may cut. It is drawn downwards from 0."""

    height: float
    content: Markup | None = None  # None for a gap
    keep_with_next: bool = False


class Colour(NamedTuple):
    """A harmonic function's class in style sheets, and its colour."""

    name: str
    value: str


class BandView(NamedTuple):
    """The tinted strip that shows a key area."""

    home: bool
    left: float
    top: float
    width: float
    height: float
    name: Markup


def picture(
    blocks: Sequence[Block], room: float, margin: float, names: Iterable[str], ends: float | None = None
) -> Markup:
    """Gives one `<svg>` with the blocks below one another. `names` are those of its songs.

    `ends` is the margin above and below, if that is not the same as at the sides.
    """
    ends = margin if ends is None else ends
    *tops, bottom = accumulate((block.height for block in blocks), initial=ends)
    placed = [(round(y, 1), block.content) for y, block in zip(tops, blocks, strict=True) if block.content]
    width, height = round(room + 2 * margin), round(bottom + ends)
    return macro("svg/picture", "picture")(placed, width, height, margin, names)


def colour_of(functions: Iterable[Function], symbol: str | None) -> Colour | None:
    """Gives the colour of the function that has this symbol, if one has."""
    return next((Colour(css_class(f.symbol), f.colour) for f in functions if f.symbol == symbol), None)


def heading(title: str, label: str, facts: str, room: float) -> Block:
    """Draws a title, with a label to its right and facts below it."""
    aside = words(engraved(label), 12, room / 2, bold=True)
    name = words(title, 21, room - aside.width - 12 * bool(label), bold=True)
    titles = list(filter(None, (name.at(0, 20, "start"), aside.at(room, 20, "end"))))
    top = 28 * bool(title)
    lines = [line.at(0, top + 11 + 14 * at, "start") for at, line in enumerate(paragraph(facts, 11, room))]
    content = macro("svg/picture", "heading")(titles, lines)
    return Block(top + 14 * len(lines) + 10, content, keep_with_next=True)


def prose(text: str, room: float, colour: Literal["faint", "repair"]) -> Iterator[Block]:
    """Draws a paragraph of small print, with a block for each line."""
    for line in paragraph(text, SMALL_PRINT, room):
        yield Block(LEADING, macro("svg/picture", "texts")([line.at(0, SMALL_PRINT, "start")], colour))


def definitions(glossary: Iterable[tuple[str, str]], room: float) -> Iterator[Block]:
    """Draws a block for each term, with the names in one column and their meanings in another."""
    entries = [(words(name, SMALL_PRINT, room / 3, bold=True), text) for name, text in glossary if text]
    indent = 10 + max((name.width for name, _ in entries), default=0)
    for name, text in entries:
        lines = paragraph(engraved_prose(text), SMALL_PRINT, room - indent)
        meaning = [line.at(indent, SMALL_PRINT + LEADING * at, "start") for at, line in enumerate(lines)]
        content = macro("svg/picture", "texts")([name.at(0, SMALL_PRINT, "start"), *meaning], "ink")
        yield Block(LEADING * len(meaning), content)


def with_notes(systems: Sequence[Block], notes: Iterable[Block]) -> list[Block]:
    """Adds the notes and keeps them with the last system, so that no page has only notes."""
    *kept, last = [*systems[-1:], *notes]
    return [*systems[:-1], *(block._replace(keep_with_next=True) for block in kept), last]
