"""The text in pictures: numerals, chord symbols and words, whose widths are estimated without a font."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from harmtrace.render.symbols import engraved
from harmtrace.render.terminal import inert

_NUMERAL = re.compile(r"(sub)?([b#]?[IViv]+(?!t)|[A-Z][a-z]*)([^/? ]*)(.*?)( over [b#]?\d)?(\??)")
_STACKED = re.compile(r"(\D*)([4-7])([2-5])")  # two figures, as in V65
_SYMBOL = re.compile(r"([(&]?(?:[A-G][b#]*|[b#]?[1-7])(?:m(?!aj))?)(.*?)((?:/[A-G][b#]*|/[b#]?[1-7])?)")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SMALL = 0.72
_PROSE = 0.96  # A whole line is narrower than the sum of the widths below, which are rounded up.
# These widths are in ems, as in DejaVu Sans, the widest font that a reader is likely to get.
_WIDTHS = {
    " \N{NO-BREAK SPACE}ijlI.,:'′!|": 0.32,
    "ftr/()-♭♯°": 0.48,
    "mwMW%@…": 1.0,
    "ABCDGHKNOQRUVXZ&#+<=>": 0.8,
}
_EMS = {character: ems for characters, ems in _WIDTHS.items() for character in characters}


class TextRun(NamedTuple):
    """A piece of a label that has one size and one height above the baseline."""

    text: str
    scale: float = 1
    rise: float = 0  # ems above the baseline
    back: float = 0  # ems to the left, to stand under the run before it


class TextLabel(NamedTuple):
    """One line of text that has no place yet."""

    runs: tuple[TextRun, ...]
    size: float
    bold: bool = False

    @property
    def width(self) -> float:
        """Gives its estimated width, which errs on the wide side."""
        return _ems_of(self.runs) * self.size * (1.15 if self.bold else 1)

    def scaled(self, factor: float) -> "TextLabel":
        """Gives the same label in a size so many times as large."""
        return self._replace(size=round(self.size * factor, 1))

    def at(self, x: float, y: float, anchor: str = "middle") -> Markup:
        """Gives the label as a `<text>` element on the baseline `y`, or nothing if it is empty."""
        rest = _after_its_place(self, anchor)
        return Markup(rest and f'<text x="{x:.1f}" y="{y:.1f}" {rest}')


@lru_cache(maxsize=4096)
def _after_its_place(label: TextLabel, anchor: str) -> str:
    # This is the only markup outside the templates. A song has about 500 labels, and a macro for them
    # made its picture take a fifth longer.
    spans, risen = "", 0.0
    for text, scale, rise, back in (run for run in label.runs if run.text):
        moves = {"dx": -back, "dy": risen - rise, "font-size": scale * (scale != 1)}
        style = "".join(f' {name}="{ems * label.size:.1f}"' for name, ems in moves.items() if ems)
        spans += f"<tspan{style}>{escape(text)}</tspan>" if style else str(escape(text))
        risen = rise
    style = f'font-size="{label.size:g}" text-anchor="{anchor}"' + ' font-weight="bold"' * label.bold
    return spans and f'{style} fill="currentColor">{spans}</text>'


@lru_cache(maxsize=4096)
def words(text: str, size: float, room: float = 1e4, bold: bool = False) -> TextLabel:
    """Makes a label of any text, cut short if it needs more than `room`."""
    text = inert(text)
    label = TextLabel((TextRun(text),), size, bold)
    if label.width <= room:
        return label
    kept = ""
    while TextLabel((TextRun(text[: len(kept) + 1] + "…"),), size, bold).width <= room:
        kept = text[: len(kept) + 1]
    return TextLabel((TextRun(kept.rstrip() + "…"),), size, bold)


# Laying out a sheet asks for the same few numerals and symbols many times.
@lru_cache(maxsize=1024)
def numeral(text: str, size: float) -> TextLabel:
    """Makes a label of a Roman numeral, with its figures raised."""
    if not (match := _NUMERAL.fullmatch(text)):
        return words(text, size)
    sub, degree, figures, goal, bass, doubt = match.groups("")
    raised = [TextRun(figures.replace("°", "o"), _SMALL, 0.36)]
    if stacked := _STACKED.fullmatch(figures):
        sign, upper, lower = stacked.groups()
        raised = [
            TextRun(sign, _SMALL, 0.36),
            TextRun(upper, 0.6, 0.42),
            TextRun(lower, 0.6, -0.1, back=0.36),
        ]
    after = (
        TextRun(engraved(goal)),
        TextRun(engraved(bass).replace(" ", "\N{NO-BREAK SPACE}", 1), _SMALL),
        TextRun(doubt),
    )
    return TextLabel((TextRun(sub, _SMALL), TextRun(engraved(degree)), *raised, *after), size)


@lru_cache(maxsize=1024)
def symbol(text: str, size: float, bold: bool = True) -> TextLabel:
    """Makes a label of a chord in letters or Nashville numbers, with its figures raised."""
    closing = ")" * text.startswith("(")
    if not (match := _SYMBOL.fullmatch(text.removesuffix(closing))):
        return words(text, size)
    root, figures, bass = map(engraved, match.groups(""))
    figures = figures.replace("⁶⁹", "6/9").translate(_LOWERED)
    return TextLabel((TextRun(root), TextRun(figures, _SMALL, 0.3), TextRun(bass + closing)), size, bold)


def paragraph(text: str, size: float, room: float) -> Iterator[TextLabel]:
    """Breaks any text into lines that fit the room."""
    line, used = list[str](), 0.0
    for word in text.split():
        width = words(f"{word} ", size).width * _PROSE
        if line and used + width > room:
            yield words(" ".join(line), size, room / _PROSE)
            line, used = [], 0
        line, used = [*line, word], used + width
    if line:
        yield words(" ".join(line), size, room / _PROSE)


def wrapped(name: str, size: float, room: float) -> Iterator[TextLabel]:
    """Breaks a name into lines, and loses none of it. A word that is wider than the room is set smaller."""
    line = ""
    for word in [*name.split(), None]:
        if line and (word is None or words(f"{line} {word}", size).width > room):
            label, line = words(line, size), ""
            yield label.scaled(min(room / label.width - 0.01, 1))
        line = f"{line} {word or ''}".strip()


@lru_cache(maxsize=4096)
def _ems_of(runs: tuple[TextRun, ...]) -> float:
    return sum(sum(map(_ems, run.text)) * run.scale - run.back for run in runs)


def _ems(character: str) -> float:
    return _EMS.get(character, 0.65 if character.isascii() or character == "ø" else 1.1)
