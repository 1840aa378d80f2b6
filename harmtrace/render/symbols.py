"""Chord symbols as a reader sees them: on a lead sheet, as Nashville numbers, and with real accidentals."""

import re
from collections.abc import Iterable
from functools import lru_cache

from harmtrace.music import Chord, Key, NoChord, Pitch

# Only this may follow the flat of a root or a numeral, so that "arabic" or "Abschluss" keeps its b.
_ENDING = r"(?=b?(?:m|sus|dim|aug|add|alt|[oh]?(?![a-z])))"
_FLAT = re.compile(
    rf"(?<=[A-G♭])b{_ENDING}|(?<!su)b(?=b?[\dIV])|(?:(?<![a-z])|(?<=sub))b(?=b?[iv]+{_ENDING})"
)
_BEFORE_NUMERAL = re.compile(r"(?<!\w)[b#](?=(?:[IV]+|[iv]+)(?![A-Za-z]))")
_SIGNS = str.maketrans("b#", "♭♯")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NUMBERS = ("1", "b2", "2", "b3", "3", "4", "#4", "5", "b6", "6", "b7", "7")


@lru_cache(maxsize=4096)
def engraved(text: str) -> str:
    """Writes a chord, numeral or key with real flats and sharps."""
    return _FLAT.sub("♭", text).replace("♭b", "♭♭").replace("#", "♯")


@lru_cache(maxsize=1024)
def engraved_prose(text: str) -> str:
    """Engraves only the numerals in a sentence, because its other words may have a "b" in them."""
    return _BEFORE_NUMERAL.sub(lambda sign: sign[0].translate(_SIGNS), text)


def numeral_row(numerals: Iterable[str]) -> str:
    """Writes numerals one after another, with commas between them where one has its bass in words."""
    from harmtrace.analysis.outline import bass_in_words  # `search` does without the analyser

    words = list(map(bass_in_words, numerals))
    return (", " if any(" " in word for word in words) else " ").join(words)


def lead_sheet(chord: Chord | NoChord) -> str:
    """Gives a chord's usual symbol, whatever the file's notation, with no double accidental in the bass."""
    if not isinstance(chord, Chord) or abs((bass := chord.root.up(chord.bass)).alter) < 2:
        return chord.symbol
    return f"{chord.root}{_ending(chord)}/{Pitch.of(bass.pc)}"


def nashville(chord: Chord | NoChord, key: Key) -> str:
    """Gives a chord's number in the major scale of the key. A figure after it is raised: 5⁷, not 57."""
    if not isinstance(chord, Chord):
        return chord.symbol
    ending = re.sub(r"^\d+(?:/9)?", lambda figure: figure[0].translate(_RAISED), _ending(chord))
    bass = f"/{_number(chord.root.up(chord.bass), key)}" if chord.bass_semitones else ""
    return _number(chord.root, key) + ending.replace("⁶/", "⁶") + bass


def _ending(chord: Chord) -> str:
    return Chord(chord.root, chord.intervals).symbol.removeprefix(str(chord.root))


def _number(note: Pitch, key: Key) -> str:
    """Keeps a note's spelling, so that a rising #1 stays one, unless that gives an odd name such as b4."""
    spelt = str(key.tonic.interval_to(note))
    return spelt if spelt in ("#1", "#2", "b5", "#5") else _NUMBERS[(note.pc - key.tonic.pc) % 12]
