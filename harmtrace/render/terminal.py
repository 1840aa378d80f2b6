"""Text for a terminal: colour where it is wanted, and never a control code of the user's."""

import unicodedata
from typing import NamedTuple

from harmtrace.music import Song


def inert(text: str) -> str:
    """The text with whatever a terminal would obey written out, as Python writes it."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else repr(c)[1:-1] for c in text)


def name_of(song: Song) -> str:
    return inert(song.title or song.id or "")


class Pen(NamedTuple):
    colour: bool = False

    def __call__(self, text: str, style: str) -> str:
        """`style` is as rich has it: "bold", "red" or "#0072b2"."""
        if not (self.colour and text.strip()):
            return text
        from rich.color import ColorSystem  # output to a file or a pipe does without it
        from rich.style import Style

        return Style.parse(style).render(text, color_system=ColorSystem.EIGHT_BIT)
