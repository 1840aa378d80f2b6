"""Which device someone means by a name."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.generic import Node
from harmtrace.model.categories import devices_of, name_of
from harmtrace.model.model import Model

_GENERIC = re.compile(r"\W+(?:cadence|progression|chord)s?\W*$", re.IGNORECASE)
_SHORTEST_PART = 3


class Wanted(NamedTuple):
    """A device, and one of its rules if only that one will do."""

    name: str
    rule: str | None = None


def device_names(models: Sequence[Model]) -> list[str]:
    return sorted({name for model in models for name in model.devices}, key=str.casefold)


def device_of(rule: type[Node]) -> Wanted | None:
    """None for a category, or a rule that is not worth pointing out."""
    return Wanted(name_of(rule), rule.__name__) if rule in devices_of(rule) else None


def device_named(text: str, models: Sequence[Model]) -> Wanted | None:
    """By its name or its class's, less case, accents and a plural; failing that, by a part of one name."""
    names = device_names(models)
    classes = (device_of(cls) for model in models for rule in model.rules for cls in devices_of(rule))
    known = {_plain(each.rule): each for each in classes if each and each.rule}
    known |= {_plain(name): Wanted(name) for name in names}
    for wanted in filter(None, map(_plain, (text, text.removesuffix("s"), _GENERIC.sub("", text)))):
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
