"""Reads a chord label, in Harte syntax or as a lead-sheet symbol."""

import re
from difflib import get_close_matches
from functools import lru_cache

from harmtrace.errors import HarmTraceError
from harmtrace.music.chord import UNISON, Chord, NoChord
from harmtrace.music.harte import HARTE_AHEAD, read_harte
from harmtrace.music.pitch import DEGREE, NOTE, Interval, Pitch
from harmtrace.music.scanner import AmbiguousLabel, Scanner, plain, quoted
from harmtrace.music.symbols import read_symbol

MAX_LABEL_LENGTH = 200

_COMMON_ENDINGS = (
    *("m", "7", "m7", "maj7", "maj9", "min", "min7", "m6", "m9", "m7b5", "dim", "dim7", "aug", "m(maj7)"),
    *("sus2", "sus4", "7sus4", "add9", "6/9", "7b9", "7#9", "7#11", "7alt"),
    *(":maj", ":min", ":7", ":maj7", ":min7", ":dim", ":dim7", ":hdim7", ":aug", ":sus4"),
)


def parse_chord(text: str) -> Chord | NoChord:
    """Gives the chord that `text` names. Any other text is an error, which suggests a likely correction."""
    if not isinstance(text, str):
        raise HarmTraceError(f"a chord is text such as 'Dm7', not {type(text).__name__}")
    return _parsed(text)


@lru_cache(maxsize=16384)
def _parsed(text: str) -> Chord | NoChord:
    try:
        return _read(text)
    except HarmTraceError as error:
        correction = "" if isinstance(error, AmbiguousLabel) else _correction(plain(text[:MAX_LABEL_LENGTH]))
        hint = f"; did you mean {correction}?" if correction else ""
        raise HarmTraceError(f"cannot read the chord {quoted(text)}: {error.cause}{hint}") from None


def _read(text: str) -> Chord | NoChord:
    if len(text) > MAX_LABEL_LENGTH:
        raise HarmTraceError(f"it is longer than {MAX_LABEL_LENGTH} characters")
    label = plain(text)
    if label.startswith("(") and label.endswith(")"):  # an optional chord is played
        label = label[1:-1].strip()
    if re.fullmatch(r"N|(?i:n[./]? ?c\.?|no chord)", label):
        return NoChord("N", text)
    if label in ("X", "?"):
        return NoChord("X", text)
    if re.search(rf"\||/(?>{NOTE})[mM\d]", label):
        raise AmbiguousLabel("one chord over another is not read, so write a single chord over a bass note")
    if lower_case := re.fullmatch(r"([a-h][b#]?)(7?)", label):
        note, seventh = lower_case[1].capitalize(), lower_case[2]
        raise AmbiguousLabel(f"some charts mean {note}{seventh} by it and others {note}m{seventh}")

    body, bass = _split_bass(label)
    scan = Scanner(body)
    if not (name := scan.take(NOTE)):
        raise HarmTraceError("a chord starts with a capital letter from A to G")
    root = Pitch.parse(name)
    if ":" in body and scan.take(f":{HARTE_AHEAD}"):
        tones = read_harte(scan)
    else:
        scan.take(":(?=.)")  # corpora mix the notations: C:7b9
        tones = read_symbol(scan)
    return Chord(root, tones, root.interval_to(bass) if isinstance(bass, Pitch) else bass, text)


def _split_bass(label: str) -> tuple[str, Pitch | Interval]:
    """Splits a label into the chord and its bass. The slashes of C6/9 and Bm/maj7 bring no bass."""
    body, slash, bass = label.rpartition("/")
    bass = bass.strip()
    if slash and re.fullmatch(NOTE, bass.capitalize()):
        return body.strip(), Pitch.parse(bass)
    is_harte = ":" in body or re.fullmatch(NOTE, body)
    if slash and re.fullmatch(DEGREE if is_harte else "b?3|5|b7", bass):
        return body, Interval.parse(bass).simple
    return label, UNISON


def _correction(label: str) -> str:
    """Guesses what an unreadable label was meant to be, and gives "" if nothing comes close."""
    capitalised = label[:1].upper() + label[1:]
    guesses = [capitalised, capitalised + ")", label.strip("()[]{}.,;:/'\"")]
    if parts := re.fullmatch(rf"({NOTE})(.*?)(/{NOTE})?", capitalised):
        root, ending, bass = parts.groups("")
        guesses += [root + close + bass for close in get_close_matches(ending.lower(), _COMMON_ENDINGS)]
    return next(filter(is_chord, guesses), "")


@lru_cache(maxsize=16384)
def is_chord(label: str) -> bool:
    """Tells whether `parse_chord` can read a label."""
    try:
        _read(label)
    except HarmTraceError:
        return False
    return True
