"""Reads music21's chord symbols and Roman numerals by their notes, as its text differs: `B-7` is B flat."""

from contextlib import suppress
from typing import Any

from music21 import harmony, roman

from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.chords import chord_of
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.formats.scores.labelled import Labels, labelled
from harmtrace.music import Chord, Interval, Key, NoChord, Pitch
from harmtrace.music.scales import MAJOR, MINOR, SCALES, mode_named
from harmtrace.music.scanner import quoted


def read_chord(element: Any, key: Key | None) -> Chord | NoChord:
    """Gives the chord of a symbol, or that of a numeral with its labels. One with no key is in `key`."""
    if isinstance(element, harmony.NoChord):
        return NoChord()
    if not element.pitches:
        raise HarmTraceError(f"music21 gives the chord {quoted(str(element.figure))} no notes")
    return _numeral(element, key) if isinstance(element, roman.RomanNumeral) else _symbol(element)


def key_of(key: Any) -> Key:
    """Gives the key for one of music21's keys or scales."""
    mode = mode_named(getattr(key, "mode", None) or key.type)
    return Key(_pitch(key.tonic), mode if mode in SCALES else MINOR if "minor" in mode else MAJOR)


def _pitch(pitch: Any) -> Pitch:
    return Pitch(Pitch.parse(pitch.step).letter, round(pitch.alter))


def _symbol(symbol: Any) -> Chord:
    """The kind tells a second from a ninth, and a tone of the chord from a bass that is foreign to it."""
    kind = harmony.CHORD_TYPES.get(harmony.CHORD_ALIASES.get(symbol.chordKind, symbol.chordKind), ["1"])
    numbers = [int(degree.lstrip("-#")) for degree in kind[0].split(",")]
    numbers += [change.degree for change in symbol.chordStepModifications if change.modType != "subtract"]
    by_step = {Interval(number).simple.number: number for number in numbers if number <= 13}
    root = _pitch(symbol.root())
    bass, tones = root.interval_to(_pitch(symbol.bass())), _tones(symbol, root)
    if bass.number not in by_step or sum(tone.number == bass.number for tone in tones) > 1:
        tones -= {bass} - {Interval(1)}
    if symbol.chordKind.startswith("suspended") and Interval(7) in tones:
        # MusicXML writes 7sus4 with an added seventh, which is minor there and which music21 makes major.
        tones = tones - {Interval(7)} | {Interval(7, -1)}
    placed = (Interval(by_step.get(tone.number, tone.number), tone.alter) for tone in tones)
    return chord_of(root, frozenset(placed), bass)


def _numeral(numeral: Any, key: Key | None) -> Chord:
    numeral = numeral.pivotChord or numeral
    if numeral.key is None and key:
        tonic = str(key.tonic)[0] + str(key.tonic)[1:].replace("b", "-")
        rules = {"sixthMinor": numeral.sixthMinor, "seventhMinor": numeral.seventhMinor}
        numeral = roman.RomanNumeral(numeral.figure, tonic.lower() if key.is_minor else tonic, **rules)
    key = key_of(numeral.key or numeral.impliedScale)
    root = _pitch(numeral.root())
    chord = chord_of(root, frozenset(_tones(numeral, root)), root.interval_to(_pitch(numeral.bass())))
    with suppress(HarmTraceError):  # where the notes agree, a numeral gives the same chord as in a file
        if _sound(ours := read_numeral(numeral.figure, key)) == _sound(chord):
            chord = ours
    return labelled(chord, Labels(key, numeral.figure))


def _tones(element: Any, root: Pitch) -> set[Interval]:
    return {root.interval_to(_pitch(pitch)) for pitch in element.pitches}


def _sound(chord: Chord) -> tuple[int, set[int]]:
    bass = chord.root.up(chord.bass).pc
    return bass, {bass, *(chord.root.up(tone).pc for tone in chord.intervals)}
