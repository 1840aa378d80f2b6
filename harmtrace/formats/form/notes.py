"""Defines a note as it is written in a bar, and joins the notes of played bars into a melody."""

from collections.abc import Iterable
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.music import Note, Pitch
from harmtrace.music.melody import HIGHEST, MAX_NOTES, Melody
from harmtrace.music.metre import TOLERANCE


class WrittenNote(NamedTuple):
    """This is a note on a `beat` of its bar. It is `tied` if a tie leads from it to the next note."""

    beat: float
    length: float
    pitch: int
    spelling: Pitch | None
    tied: bool


def top_line(notes: Iterable[WrittenNote]) -> list[WrittenNote]:
    """Keeps the highest of the notes that start together, and none that MIDI has no number for."""
    highest: dict[float, WrittenNote] = {}
    for note in notes:
        is_sound = 0 <= note.pitch <= HIGHEST and note.length > TOLERANCE and note.beat >= 0
        if is_sound and note.pitch > highest.setdefault(note.beat, note).pitch:
            highest[note.beat] = note
    return sorted(highest.values())


def melody_of(bars: Iterable[tuple[float, list[WrittenNote]]]) -> Melody:
    """Gives the melody of some bars, each of which comes with its first beat. Tied notes become one."""
    melody: list[Note] = []
    last, end, is_tied = Note(0, -1, 0), 0.0, False
    for line, notes in bars:
        for beat, length, pitch, spelling, tied in notes:
            start = line + beat
            if start < last.start + TOLERANCE:  # of a bar that has more notes than it has room for
                continue
            if is_tied and pitch == last.pitch and start < end + TOLERANCE:
                melody[-1] = last = last._replace(length=start + length - last.start)
            else:
                if start < end - TOLERANCE:
                    melody[-1] = last._replace(length=start - last.start)
                melody.append(last := Note(pitch, start, length, spelling))
            end, is_tied = start + length, tied
        if len(melody) > MAX_NOTES:
            raise HarmTraceError(f"a melody may have at most {MAX_NOTES:,} notes")
    return Melody(melody)
