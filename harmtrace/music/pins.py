"""Pins as a chart holds them: `5-8=F` for a key, `12=V7/ii` or `12.2=V7/ii` for a numeral."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.music.key import Key
from harmtrace.music.scanner import plain, quoted

FIELD = "pins"  # of a song's `extra`

_PIN = r"(\d{1,9})(?: ?- ?(\d{1,9})|\.([1-9]\d?))? ?= ?(\S.*)"
_OWN_MODE = r"([A-H][b#]?)([-: ]+[^\W\d]\w*)"


class Pin(NamedTuple):
    first: int
    last: int
    chord: int | None  # which of the bar's chords, from 1
    value: str

    def __str__(self) -> str:
        place = f".{self.chord}" if self.chord else f"-{self.last}" * (self.last != self.first)
        return f"{self.first}{place}={self.value}"

    def transpose(self, semitones: int) -> "Pin":
        return self.with_key(lambda key: key.transpose(semitones))

    def with_key(self, change: Callable[[Key], Key]) -> "Pin":
        """A numeral stays as it is. Of a mode that only some model knows, the tonic is changed."""
        with suppress(HarmTraceError):
            return self._replace(value=change(Key.parse(self.value)).symbol)
        if own := re.fullmatch(_OWN_MODE, self.value):
            return self._replace(value=f"{change(Key(own[1])).tonic}{own[2]}")
        return self


def pins_in(text: str) -> list[Pin]:
    pins = []
    for each in filter(None, map(str.strip, re.split(r"[,;](?![^()]*\))", text))):
        if not (parts := re.fullmatch(_PIN, plain(each))):
            raise HarmTraceError(f"cannot read the pin {quoted(each)}: write it like 5-8=F or 12=V7/ii")
        first, last, chord, value = parts.groups()
        pins.append(Pin(int(first), int(last or first), int(chord) if chord else None, value))
    return pins


def with_pins(extra: Any, change: Callable[[Pin], Pin | None]) -> Any:
    """A song's `extra` with each pin changed, or dropped where `change` gives None."""
    if not isinstance(extra.get(FIELD), str):
        return extra
    kept = ", ".join(str(pin) for pin in map(change, pins_in(extra[FIELD])) if pin)
    return {name: kept if name == FIELD else value for name, value in extra.items() if kept or name != FIELD}
