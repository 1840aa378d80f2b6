"""Spells the chords that Roman numerals and Nashville numbers name by their place in a key."""

import re

from harmtrace.music.key import Key
from harmtrace.music.pitch import Interval, Pitch

ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")

_DEGREE = r"[b#]?(?:VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i|[1-7])"
_NUMERAL = rf"({_DEGREE})(.*?)(?:(?<!6)/([b#]?[1-7])|/([b#]?[IViv]+))?"
_NAMES_ITS_THIRD = r"m(?!aj)|-|dim|[o°øh]|sus"


def is_numeral(label: str) -> bool:
    """Tells whether a label starts with a degree."""
    return bool(re.match(_DEGREE, label))


def spell_numeral(label: str, key: Key) -> str | None:
    """Gives the lead-sheet symbol for `vi7`, `V7/ii`, `6m` or `5/7`. Its ending may still be unreadable."""
    if not (parts := re.fullmatch(_NUMERAL, label)):
        return None
    degree, ending, bass, target = parts.groups("")
    if target:
        if not re.fullmatch(_DEGREE, target):
            return None
        key = Key(_note(target, key))
    is_diminished = bool(re.match(r"dim|[o°ø]", ending))
    if is_diminished and degree.upper() in ("VII", "7"):  # the leading note, in a minor key too
        key = Key(key.tonic)
    if degree.lstrip("b#").islower() and not re.match(_NAMES_ITS_THIRD, ending):
        ending = f"m{ending}"
    # The space keeps a flat in the ending from joining the root.
    return f"{_note(degree, key)} {ending}".strip() + (f"/{_note(bass, key)}" if bass else "")


def _note(degree: str, key: Key) -> Pitch:
    """Gives the note on a degree of the key. A flat counts from the major scale, so bVII suits any mode."""
    name = degree.lstrip("b#").upper()
    number = int(name) if name.isdigit() else ROMAN.index(name) + 1
    in_key = next((step.alter for step in key.scale if step.number == number), 0)
    return key.tonic.up(Interval(number, {"b": -1, "#": min(in_key + 1, 1)}.get(degree[0], in_key)))
