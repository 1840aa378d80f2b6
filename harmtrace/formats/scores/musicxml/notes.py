"""Reads the pitch of a MusicXML note, and writes a melody as the notes and rests of a measure."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from harmtrace.music import Interval, Key, Note, Pitch
from harmtrace.music.melody import midi_number, notes_between, octave_of
from harmtrace.music.metre import TOLERANCE

DIVISIONS = 960  # of a quarter note
WHOLE = 4 * DIVISIONS
TYPES = {
    WHOLE >> n: name for n, name in enumerate(("whole", "half", "quarter", "eighth", "16th", "32nd", "64th"))
}
_SHORTEST = min(TYPES)
# By semitones above the tonic, for a note whose score gave it no name
_USUAL = tuple(map(Interval.parse, ("1", "b2", "2", "b3", "3", "4", "#4", "5", "b6", "6", "b7", "7")))


def read_pitch(note: Element, transposition: int) -> tuple[int, Pitch] | None:
    """Gives a note's sounding MIDI number and name, or None for a rest, a slash or a cue."""
    pitch = note.find("pitch")
    if pitch is None or note.find("cue") is not None or note.findtext("notehead") == "slash":
        return None
    return _pitch(pitch.findtext("step"), pitch.findtext("alter"), pitch.findtext("octave"), transposition)


@lru_cache(maxsize=1024)
def _pitch(step: str | None, alter: str | None, octave: str | None, shift: int) -> tuple[int, Pitch] | None:
    try:
        name = Pitch(Pitch.parse((step or "").strip()).letter, round(float(alter or 0)))
        return midi_number(name, int(octave or "")) + shift, name.transpose(shift)
    except (ValueError, OverflowError):  # the chords are still worth reading
        return None


class Stroke(NamedTuple):
    """This is one written note or rest, with its times in divisions from the bar line."""

    start: int
    duration: int
    note: Note | None = None
    ties: tuple[str, ...] = ()


def strokes(melody: Sequence[Note], start: float, beats: float, length: int) -> Iterator[Stroke]:
    """Fills a bar of `length` divisions with the melody from the beat `start` on, and with rests."""
    now = 0
    for note in notes_between(melody, start, start + beats, cut=False):
        first, last = (round((beat - start) * length / beats) for beat in (note.start, note.end))
        first, last = max(first, now), min(last, length)
        if first < last:
            yield from (Stroke(at, duration) for at, duration in _values(now, first))
            for at, duration in _values(first, last):
                goes_on = at + duration < last or note.end > start + beats + TOLERANCE
                ties = ("stop",) * (at > first or note.start < start - TOLERANCE) + ("start",) * goes_on
                yield Stroke(at, duration, note, ties)
            now = last
    yield from (Stroke(at, duration) for at, duration in _values(now, length))


def _values(start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cuts a stretch into note values that show the beat, and that keep a tuplet's notes to themselves."""
    while start < end:
        if start % _SHORTEST:
            line = start + DIVISIONS - start % DIVISIONS
            duration = min(end, line) - start
            if (whole := end - start) * 3 // 2 in TYPES and whole * 3 % 2 == 0:
                duration = whole
        elif end % _SHORTEST and (end - start < DIVISIONS or (end - start) * 3 / 2 in TYPES):
            duration = end - start
        else:
            room = end - start - (end % DIVISIONS if end % _SHORTEST else 0)
            fitting = (
                dotted
                for value in TYPES
                for dotted in (value * 3 // 2, value)
                if dotted <= room and dotted % _SHORTEST == 0 and start % max(value // 2, _SHORTEST) == 0
            )
            duration = next(fitting, end - start)
        yield start, duration
        start += duration


def write_stroke(measure: Element, stroke: Stroke, key: Key | None) -> None:
    """Adds a note or a rest to a measure."""
    start, duration, note, ties = stroke
    element = SubElement(measure, "note")
    if note:
        tonic = key.tonic if key else Pitch(0)
        name = note.spelling or tonic.up(_USUAL[(note.pitch - tonic.pc) % 12]).readable
        add(pitch := SubElement(element, "pitch"), "step", Pitch(name.letter))
        if name.alter:
            add(pitch, "alter", name.alter)
        add(pitch, "octave", octave_of(note.pitch, name))
    else:
        SubElement(element, "rest")
    add(element, "duration", duration)
    element.extend(Element("tie", type=tie) for tie in ties)
    marks = [Element("tied", type=tie) for tie in ties]
    if not write_value(element, duration):
        value = min((each for each in TYPES if each > duration), default=WHOLE)
        add(element, "type", TYPES[value])
        add(
            ratio := SubElement(element, "time-modification"),
            "actual-notes",
            Fraction(value, duration).numerator,
        )
        add(ratio, "normal-notes", Fraction(value, duration).denominator)
        ends = {"start": start, "stop": start + duration}
        marks += [Element("tuplet", type=end) for end, at in ends.items() if at % _SHORTEST == 0]
    if marks:
        SubElement(element, "notations").extend(marks)


def write_value(note: Element, duration: int) -> bool:
    """Gives a note the plain or dotted type that has this duration, and tells whether there is one."""
    if duration in TYPES:
        add(note, "type", TYPES[duration])
    elif duration % 3 == 0 and duration // 3 * 2 in TYPES:
        add(note, "type", TYPES[duration // 3 * 2])
        SubElement(note, "dot")
    return note.find("type") is not None


def add(parent: Element, tag: str, value: object, **attributes: str) -> None:
    """Adds a child that holds some text."""
    SubElement(parent, tag, attributes).text = str(value)
