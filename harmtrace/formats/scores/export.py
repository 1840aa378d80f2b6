"""Holds what the writers of scores share: the record of what a format cannot hold, and a song's tempo."""

import re
import warnings
from collections.abc import Callable
from textwrap import shorten

from harmtrace.formats.sources import HarmTraceWarning
from harmtrace.music import Song
from harmtrace.music.scanner import quoted

OptionalWarn = Callable[[str], None] | None

_SLOWEST, _FASTEST = 20, 600


class Losses:
    """This gathers what a format cannot hold, so that each kind of loss is reported once."""

    def __init__(self) -> None:
        self._cases: dict[str, dict[str, None]] = {}

    def add(self, what: str, case: object) -> None:
        """Records a loss of the kind `what`, and the chord, bar or other `case` that it affects."""
        self._cases.setdefault(what, {})[str(case)] = None

    def lines(self) -> list[str]:
        """Gives a line for each kind of loss, with its cases."""
        return [
            f"{what}: {shorten(', '.join(cases), 100, placeholder=' ...')}"
            for what, cases in self._cases.items()
        ]

    def report(self, song: Song, warn: OptionalWarn) -> None:
        """Passes each line to `warn`, or gives it as a `HarmTraceWarning` if there is no `warn`."""
        for line in self.lines():
            message = f"{quoted(song.title or song.id or 'song')}: {line}"
            if warn:
                warn(message)
            else:
                warnings.warn(message, HarmTraceWarning, stacklevel=3)


def tempo_of(song: Song) -> float | None:
    """Gives the stated tempo in crotchets a minute, or None if it is missing, in words or out of range."""
    stated = re.fullmatch(r"(?i)\s*(\d{1,3}(?:\.\d{1,9})?)\s*(?:bpm)?\s*", str(song.extra.get("tempo")))
    return float(stated[1]) if stated and _SLOWEST <= float(stated[1]) <= _FASTEST else None
