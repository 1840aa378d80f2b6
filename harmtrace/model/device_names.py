"""This module finds the harmonic device that someone means by a name, such as "tritone sub"."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.generic import Node
from harmtrace.model.categories import devices_of, name_of
from harmtrace.model.model import Model

_OPTIONAL_WORD = re.compile(r"\W+(?:cadence|progression|chord)s?\W*$", re.IGNORECASE)
_SHORTEST_PART = 3


class Wanted(NamedTuple):
    """This names a device to look for, and one of its rules if only that rule will do."""

    name: str
    rule: str | None = None


def device_names(models: Sequence[Model]) -> list[str]:
    """Gives the names of all the devices of some models, in alphabetical order."""
    return sorted({name for model in models for name in model.devices}, key=str.casefold)


def device_of(rule: type[Node]) -> Wanted | None:
    """Gives the device that a rule stands for, or None for a category or a rule that is no device."""
    return Wanted(name_of(rule), rule.__name__) if rule in devices_of(rule) else None


def device_named(text: str, models: Sequence[Model]) -> Wanted | None:
    """Gives the device that a text names, or None.

    The text may be the name of the device or of its class, whatever its case and accents, and may be plural.
    It may also be a part of exactly one name. A part of several raises an error that lists them.
    """
    names = device_names(models)
    classes = (device_of(cls) for model in models for rule in model.rules for cls in devices_of(rule))
    known = {_plain(each.rule): each for each in classes if each and each.rule}
    known |= {_plain(name): Wanted(name) for name in names}
    for wanted in filter(None, map(_plain, (text, text.removesuffix("s"), _OPTIONAL_WORD.sub("", text)))):
        if found := known.get(wanted) or known.get(f"{wanted}cadence"):
            return found
        holding = [name for name in names if len(wanted) >= _SHORTEST_PART and wanted in _plain(name)]
        if len(holding) > 1:
            raise HarmTraceError(f"{text!r} may be any of these devices: {', '.join(holding)}")
        if holding:
            return Wanted(holding[0])
    return None


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
