"""Normalises the text of a label, scans it, and quotes it in messages."""

import re

from harmtrace.errors import HarmTraceError

_LOOK_ALIKES = str.maketrans("♭♯＃−–—‐‑⁻⁺∆△▵º˚Ø∅⌀⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾", "b##------+ΔΔΔ°°øøø0123456789()")
# Cyrillic and Greek letters, and the full-width forms, come of typing without switching keyboards.
_LOOK_ALIKES |= str.maketrans("АВСЕНМасемΑΒΕΗ", "ABCEHMacemABEH")
_LOOK_ALIKES |= {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ON_BASS = r"(?<=\S)[ /]?(\()?on ?([A-H][b#]?)(?(1)\))$"


def plain(text: str) -> str:
    """Gives `text` with one spelling for each sign, and single spaces. The Japanese `GonB` becomes `G/B`."""
    text = " ".join(text.translate(_LOOK_ALIKES).replace("𝄫", "bb").replace("𝄪", "##").split())
    return re.sub(_ON_BASS, r"/\2", text) if "on" in text else text


def quoted(text: str) -> str:
    """Quotes input for a message, cut short and with control characters escaped."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


class AmbiguousLabel(HarmTraceError):
    """This is raised for a spelling that no common convention settles. The message names its readings."""


class Scanner:
    """A scanner reads a label from left to right, and knows where reading stopped."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    @property
    def rest(self) -> str:
        """Gives the text that is not read yet."""
        return self.text[self.position :]

    def take(self, pattern: str) -> str:
        """Consumes and returns what `pattern` matches here, which is "" if it does not."""
        match = re.compile(pattern).match(self.text, self.position)
        if not match:
            return ""
        self.position = match.end()
        return match.group()

    def expect(self, pattern: str) -> str:
        """Consumes and returns what `pattern` matches here, and raises an error if it does not match."""
        if found := self.take(pattern):
            return found
        raise self.unexpected()

    def unexpected(self) -> HarmTraceError:
        """Makes the error that says where reading stopped."""
        if not self.rest:
            return HarmTraceError("it ends too soon")
        return HarmTraceError(f"unexpected {quoted(self.rest)} at character {self.position + 1}")
