"""Reads the chord that a MusicXML `<harmony>` element names."""

import re
from functools import reduce
from xml.etree.ElementTree import Element

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.chords import chord_of, polychord
from harmtrace.formats.scores.figured import AUGMENTED_SIXTHS, read_numeral, scale_step
from harmtrace.formats.scores.score_xml import number, whole_number
from harmtrace.formats.scores.signature import MAX_FIFTHS, KeySignature
from harmtrace.music import Chord, Interval, Key, NoChord, Pitch, parse_chord
from harmtrace.music.labels import is_chord
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import quoted

MAX_STACKED = 8
UNKNOWN = "?"  # as the text of the kind `none`

# In Harte syntax
KINDS = {
    "major": "maj",
    "minor": "min",
    "augmented": "aug",
    "diminished": "dim",
    "dominant": "7",
    "major-seventh": "maj7",
    "minor-seventh": "min7",
    "diminished-seventh": "dim7",
    "augmented-seventh": "aug7",
    "half-diminished": "hdim7",
    "major-minor": "minmaj7",
    "major-sixth": "maj6",
    "minor-sixth": "min6",
    "dominant-ninth": "9",
    "major-ninth": "maj9",
    "minor-ninth": "min9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "min11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "min13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    "Neapolitan": "maj",
    "Tristan": "(1,#4,#6,#9)",
    "pedal": "1",
    "power": "5",
}
_SIXTHS = {"Italian": "It", "French": "Fr", "German": "Ger"}
_RAISED = {"harmonic minor": (7,), "melodic minor": (6, 7)}


def read_harmony(harmony: Element, key: Key | None) -> Chord | NoChord:
    """Reads a `<harmony>` in the key in force.

    Stacked numerals are secondary, and stacked roots a polychord.
    """
    chords = []
    for part in reversed(_stacked(harmony)):
        if not isinstance(chord := _chord(part, key), Chord):
            return chord
        key = Key(chord.root, MAJOR if Interval(3) in chord.intervals else MINOR)
        chords.append(chord)
    return chords[-1] if harmony.find("root") is None else reduce(polychord, chords)


def _stacked(harmony: Element) -> list[Element]:
    if len(harmony.findall("kind")) == 1:
        return [harmony]
    parts: list[Element] = []
    for child in harmony:
        if not parts or child.tag in ("root", "numeral", "function"):
            parts.append(Element("harmony"))
        parts[-1].append(child)
    if not 1 <= len(parts) <= MAX_STACKED:
        raise HarmTraceError(f"a <harmony> needs from 1 to {MAX_STACKED} chords")
    return parts


def _chord(harmony: Element, key: Key | None) -> Chord | NoChord:
    if (element := harmony.find("kind")) is None:
        raise HarmTraceError("a <harmony> needs a <kind>")
    kind, text = (element.text or "").strip(), element.get("text", "").strip()
    if kind == "none":
        return NoChord("X" if text == UNKNOWN else "N")
    root = _pitch(harmony, "root") or _numbered_root(harmony, key)
    has_degrees = harmony.find("degree") is not None
    if kind in _SIXTHS:
        named = Chord(root, AUGMENTED_SIXTHS[_SIXTHS[kind]])
    elif kind in KINDS:
        named = _parsed(f"{root}:{KINDS[kind]}")
    elif kind == "other" and has_degrees and not (text and is_chord(f"{root} {text}")):
        named = _parsed(f"{root}:1")
    elif text or kind:
        named = _parsed(f"{root} {text or kind}")  # the space keeps the flat of "b5" from the root
    else:
        raise HarmTraceError("the <kind> is empty")
    tones = set(named.intervals)
    is_spelled = kind not in KINDS and bool(text) and not (kind == "other" and len(tones) == 1)
    for degree in harmony.iterfind("degree"):
        if not (is_spelled and kind == "other" and degree.get("print-object") == "no"):  # it is in the text
            _apply(degree, tones, named.intervals, is_spelled)
    if not tones:
        raise HarmTraceError("the chord has no tones left")
    if bass := _pitch(harmony, "bass"):
        return chord_of(root, frozenset(tones), root.interval_to(bass))
    inversion = int(number(harmony, "inversion")) % len(tones)
    return chord_of(root, frozenset(tones), sorted(tones)[inversion].simple if inversion else named.bass)


def _parsed(label: str) -> Chord:
    if not isinstance(chord := parse_chord(label), Chord):
        raise HarmTraceError(f"{quoted(label)} is no chord")
    return chord


def _numbered_root(harmony: Element, key: Key | None) -> Pitch:
    numeral, function = harmony.find("numeral"), harmony.findtext("function", "").strip()
    if numeral is None and not function:
        raise HarmTraceError("a <harmony> needs a <root>, a <numeral> or a <function>")
    mode = harmony.findtext("numeral/numeral-key/numeral-mode", "").strip()
    if mode:
        fifths = whole_number(harmony, "numeral/numeral-key/numeral-fifths", -MAX_FIFTHS, MAX_FIFTHS)
        key = KeySignature(fifths, mode.split()[-1]).written_key()
    if key is None:
        raise HarmTraceError("a numeral needs a key signature")
    if numeral is not None:
        step = scale_step(key, whole_number(numeral, "numeral-root", 1, 7))
        alter = whole_number(numeral, "numeral-alter", -2, 2) + (step.number in _RAISED.get(mode, ()))
    elif nashville := re.fullmatch(r"([b#]?)([1-7])", function):
        step, alter = scale_step(key, int(nashville[2])), Interval.parse(function).alter
    else:
        return read_numeral(function, key).root
    return key.tonic.up(evolve(step, alter=step.alter + alter))


def _pitch(harmony: Element, name: str) -> Pitch | None:
    if (step := harmony.findtext(f"{name}/{name}-step")) is None:
        return None
    pitch = Pitch.parse(step.strip())
    return Pitch(pitch.letter, pitch.alter + whole_number(harmony, f"{name}/{name}-alter", -2, 2))


def _apply(degree: Element, tones: set[Interval], of_kind: frozenset[Interval], is_spelled: bool) -> None:
    """Applies a `<degree>`. An added one counts from a dominant chord, and an altered one from the kind."""
    value, alter = whole_number(degree, "degree-value", 1, 13), whole_number(degree, "degree-alter", -2, 2)
    in_kind = {tone for tone in of_kind if tone.number == value}
    dominant = -1 if value == 7 else 0
    match degree.findtext("degree-type", "add").strip():
        case "add" | "alter" if is_spelled and any(tone.alter == alter != 0 for tone in in_kind):
            pass  # the kind's text has said so already
        case "add":
            # Programs write the minor seventh as 7 lowered too, and never mean a diminished one by it.
            tones.add(Interval(value, max(dominant + alter, -1) if value == 7 else alter))
        case "alter":
            tones -= in_kind | {Interval(value)}
            tones.add(Interval(value, (min(in_kind).alter if in_kind else dominant) + alter))
        case "subtract":
            tones -= in_kind or {tone for tone in tones if tone.number == value}
        case other:
            raise HarmTraceError(f"there is no <degree-type> {quoted(other)}")
