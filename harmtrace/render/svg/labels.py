"""Setting numerals, chord symbols and words, and reckoning their width without a font at hand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markupsafe import escape

from harmtrace.render.symbols import engraved
from harmtrace.render.terminal import inert

_NUMERAL = re.compile(r"(sub)?([b#]?[IViv]+)([^/?]*)(.*)")
_SYMBOL = re.compile(r"([(&]?(?:[A-G][b#]*|[b#]?[1-7])(?:m(?!aj))?)(.*?)((?:/[A-G][b#]*|/[b#]?[1-7])?)")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SMALL = 0.72
_PROSE = 0.96  # whole lines never come to the sum of the widths below, which are rounded up
# In ems, as in DejaVu Sans, which is the widest of the fonts that a reader is likely to get.
_WIDTHS = {" ijlI.,:'′!|": 0.32, "ftr/()-♭♯°": 0.48, "mwMW%@…": 1.0, "ABCDGHKNOQRUVXZ&#+<=>": 0.8}
_EMS = {character: ems for characters, ems in _WIDTHS.items() for character in characters}


class TextRun(NamedTuple):
    text: str
    scale: float = 1
    rise: float = 0  # in ems, as is `back`
    back: float = 0


class TextLabel(NamedTuple):
    runs: tuple[TextRun, ...]
    size: float
    bold: bool = False

    @property
    def width(self) -> float:
        ems = sum(_ems_of(run.text) * run.scale - run.back for run in self.runs)
        return ems * self.size * (1.15 if self.bold else 1)

    def scaled(self, factor: float) -> "TextLabel":
        return self._replace(size=round(self.size * factor, 1))

    def at(self, x: float, y: float, anchor: str = "middle") -> "PlacedText | None":
        """Places the label on the baseline `y`, unless it is empty."""
        return (
            PlacedText(self, round(x, 1), round(y, 1), anchor) if any(run.text for run in self.runs) else None
        )

    def spans(self):
        risen = 0.0
        for text, scale, rise, back in self.runs:
            if text:
                yield (
                    text,
                    round(-back * self.size, 1),
                    round((risen - rise) * self.size, 1),
                    round(scale * (scale != 1) * self.size, 1),
                )
                risen = rise


class PlacedText(NamedTuple):
    """A label at its place in a picture."""

    label: TextLabel
    x: float
    y: float
    anchor: str


def words(text: str, size: float, room: float = 1e4, bold: bool = False) -> TextLabel:
    """Anyone's text, cut short where it needs more room than there is."""
    text = inert(text)
    label = TextLabel((TextRun(text),), size, bold)
    if label.width <= room:
        return label
    kept = ""
    while TextLabel((TextRun(text[: len(kept) + 1] + "…"),), size, bold).width <= room:
        kept = text[: len(kept) + 1]
    return TextLabel((TextRun(kept.rstrip() + "…"),), size, bold)


def numeral(text: str, size: float) -> TextLabel:
    if not (match := _NUMERAL.fullmatch(text)):
        return words(text, size)
    sub, degree, figures, goal = match.groups("")
    raised = [TextRun(figures.replace("°", "o"), _SMALL, 0.36)]
    if figures == "64":
        raised = [TextRun("6", 0.6, 0.42), TextRun("4", 0.6, -0.1, back=0.36)]
    return TextLabel(
        (TextRun(sub, _SMALL), TextRun(engraved(degree)), *raised, TextRun(engraved(goal))), size
    )


def symbol(text: str, size: float, bold: bool = True) -> TextLabel:
    """A chord in letters or Nashville numbers, perhaps in brackets."""
    closing = ")" * text.startswith("(")
    if not (match := _SYMBOL.fullmatch(text.removesuffix(closing))):
        return words(text, size)
    root, figures, bass = map(engraved, match.groups(""))
    figures = figures.replace("⁶⁹", "6/9").translate(_LOWERED)
    return TextLabel((TextRun(root), TextRun(figures, _SMALL, 0.3), TextRun(bass + closing)), size, bold)


def paragraph(text: str, size: float, room: float, first: float = 0) -> Iterator[TextLabel]:
    """Anyone's text in lines. The first of them starts so far in."""
    line, used = list[str](), first
    for word in text.split():
        width = words(f"{word} ", size).width * _PROSE
        if line and used + width > room:
            yield words(" ".join(line), size, room / _PROSE)
            line, used = [], 0
        line, used = [*line, word], used + width
    if line:
        yield words(" ".join(line), size, room / _PROSE)


@lru_cache(maxsize=4096)
def _ems_of(text: str) -> float:
    return sum(map(_ems, text))


def _ems(character: str) -> float:
    return _EMS.get(character, 0.65 if character.isascii() or character == "ø" else 1.1)
