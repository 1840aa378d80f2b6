"""How a harmonic function looks. Its word and its colour are the model's."""

import re

from harmtrace.model import Function


def terminal_colour(function: Function | None) -> str:
    """Lightened, to read on a dark ground too."""
    if not function:
        return ""
    return "#" + bytes(int(own + 0.2 * (255 - own)) for own in bytes.fromhex(function.colour[1:])).hex()


def class_of(function: str) -> str:
    """Its name in style sheets."""
    return re.sub("[^a-z0-9]", lambda other: f"_{ord(other[0]):x}", function.lower())
