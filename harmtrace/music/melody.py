"""Defines the notes of a melody, and finds those that sound in a stretch of time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.pitch import Interval, Pitch

MAX_NOTES = 1_000_000
HIGHEST = 127

_START = attrgetter("start")


class Note(NamedTuple):
    """A note of a melody. Its `pitch` is a MIDI number, so middle C is 60, and its times are in beats.

    `spelling` is its name in the score, such as Bb and not A#, where that is known.
    """

    pitch: int
    start: float
    length: float
    spelling: Pitch | None = None

    @property
    def end(self) -> float:
        """This is the beat on which it stops."""
        return self.start + self.length


class Melody(tuple[Note, ...]):
    """These notes are known to follow one another, so that copying a song need not check them again."""


def as_melody(notes: Iterable[Sequence[Any]]) -> tuple[Note, ...]:
    """Checks that some notes, or triples of numbers, make a melody, which has one note at a time."""
    if type(notes) is Melody or notes == ():
        return notes
    try:
        melody = Melody([note if type(note) is Note else _note(*note) for note in notes])
    except (TypeError, ValueError, OverflowError):
        raise HarmTraceError("a melody is a list of notes, each with a pitch, a start and a length") from None
    if len(melody) > MAX_NOTES:
        raise HarmTraceError(f"a melody may have at most {MAX_NOTES:,} notes")
    end = 0.0
    for number, (pitch, start, length, _) in enumerate(melody, 1):
        if not 0 <= pitch <= HIGHEST:
            raise HarmTraceError(f"a pitch is a MIDI number from 0 to {HIGHEST}", f"note {number}")
        if not end - TOLERANCE <= start < start + length < float("inf"):
            raise HarmTraceError(
                "a note must have a length, and start after the one before", f"note {number}"
            )
        end = start + length
    return melody


def _note(pitch: float, start: float, length: float, name: Pitch | str | None = None) -> Note:
    spelling = Pitch.parse(name) if isinstance(name, str) else name
    if pitch != int(pitch) or (spelling is not None and getattr(spelling, "pc", None) != pitch % 12):
        raise ValueError(pitch)
    return Note(int(pitch), float(start), float(length), spelling)


def midi_number(name: Pitch, octave: int) -> int:
    """Gives the number of a written note. Middle C is in octave 4, and so is the B sharp above it."""
    return 12 * (octave + 1) + Pitch(name.letter).pc + name.alter


def octave_of(pitch: int, name: Pitch) -> int:
    """Gives the octave in which a MIDI number is written with this name."""
    return (pitch - name.alter) // 12 - 1


def notes_between(melody: Sequence[Note], start: float, end: float, cut: bool = True) -> list[Note]:
    """Gives the notes that sound between two beats. Each is cut to that time, unless `cut` is false."""
    first = max(bisect_right(melody, start, key=_START) - 1, 0)
    found = []
    for note in melody[first : bisect_left(melody, end, key=_START)]:
        if (length := min(note.end, end) - max(note.start, start)) > TOLERANCE:
            is_whole = not cut or (start <= note.start and note.end <= end)
            found.append(note if is_whole else note._replace(start=max(note.start, start), length=length))
    return found


def transposed_melody(melody: Sequence[Note], semitones: int, interval: Interval) -> list[Note]:
    """Moves a melody by so many semitones, and its spellings by the same `interval`."""
    return [
        Note(pitch + semitones, start, length, spelling and spelling.up(interval).readable)
        for pitch, start, length, spelling in melody
    ]
