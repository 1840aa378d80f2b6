"""Text for a terminal: colour where it is wanted, and never a control code of the user's."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from harmtrace.model import Function
    from harmtrace.music import Song


def inert(text: str) -> str:
    """Writes out the control characters of a text as Python does, so that a terminal does not obey them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else repr(c)[1:-1] for c in text)


def song_label(song: Song) -> str:
    """Gives a song's title or id, safe for a terminal."""
    return inert(song.title or song.id or "")


def terminal_colour(function: Function | None) -> str:
    """Gives a function's colour, lightened so that it can be read on a dark ground too."""
    if not function:
        return ""
    channels = bytes.fromhex(function.colour[1:])
    return "#" + bytes(int(level + 0.2 * (255 - level)) for level in channels).hex()


class Pen(NamedTuple):
    """Styles text for a terminal if `colour` is set, and otherwise leaves it plain."""

    colour: bool = False

    def __call__(self, text: str, style: str) -> str:
        """Gives the text in one of rich's styles, such as "bold", "red" or "#0072b2"."""
        if not (self.colour and text.strip()):
            return text
        from rich.color import ColorSystem  # Output to a file or a pipe does without this import.
        from rich.style import Style

        return Style.parse(style).render(text, color_system=ColorSystem.EIGHT_BIT)
