"""Reads a chart's pins, which fix a key (`5-8=F`) or a numeral (`12=V7/ii`) for the analysis."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.music.key import Key
from harmtrace.music.scanner import plain, quoted

FIELD = "pins"  # of a song's `extra`

_PIN = r"(\d{1,9})(?: ?- ?(\d{1,9})|\.([1-9]\d?))? ?= ?(\S.*)"
_TONIC_AND_MODE = r"([A-H][b#]?)([-: ]+[^\W\d]\w*)"


class Pin(NamedTuple):
    """A pin fixes the key or the numeral in `value` for the bars from `first` to `last`."""

    first: int
    last: int
    chord: int | None  # which of the bar's chords, from 1
    value: str

    def __str__(self) -> str:
        place = f".{self.chord}" if self.chord else f"-{self.last}" * (self.last != self.first)
        return f"{self.first}{place}={self.value}"

    def transpose(self, semitones: int) -> "Pin":
        """Gives the pin with its key, if it has one, so many semitones higher."""
        return self.with_key(lambda key: key.transpose(semitones))

    def with_key(self, change: Callable[[Key], Key]) -> "Pin":
        """Gives the pin with `change` applied to its key.

        A numeral stays, and a user's mode keeps its name.
        """
        with suppress(HarmTraceError):
            return self._replace(value=change(Key.parse(self.value)).symbol)
        if parts := re.fullmatch(_TONIC_AND_MODE, self.value):
            return self._replace(value=f"{change(Key(parts[1])).tonic}{parts[2]}")
        return self


def pins_in(text: str) -> list[Pin]:
    """Reads a list of pins that commas or semicolons separate."""
    pins = []
    for each in filter(None, map(str.strip, re.split(r"[,;](?![^()]*\))", text))):
        if not (parts := re.fullmatch(_PIN, plain(each))):
            raise HarmTraceError(f"cannot read the pin {quoted(each)}: write it like 5-8=F or 12=V7/ii")
        first, last, chord, value = parts.groups()
        pins.append(Pin(int(first), int(last or first), int(chord) if chord else None, value))
    return pins


def with_pins(extra: Any, change: Callable[[Pin], Pin | None]) -> Any:
    """Gives a song's `extra` with each pin changed, or dropped where `change` gives None."""
    if not isinstance(extra.get(FIELD), str):
        return extra
    kept = ", ".join(str(pin) for pin in map(change, pins_in(extra[FIELD])) if pin)
    return {name: kept if name == FIELD else value for name, value in extra.items() if kept or name != FIELD}
