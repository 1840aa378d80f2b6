"""Says which degrees of each chord the melody sings."""

from collections.abc import Sequence
from itertools import pairwise

from harmtrace.music.chord import Chord
from harmtrace.music.melody import Note, notes_between
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.pitch import Interval
from harmtrace.music.song import Song

# By semitones, for a note that the chord does not have
_DEGREES = tuple(map(Interval.parse, ("1", "b9", "9", "#9", "3", "11", "#11", "5", "b13", "13", "b7", "7")))


def sung_degrees(song: Song, or_longest: bool = False) -> list[tuple[Interval, ...]]:
    """Gives for each chord the degrees of its strong notes, which last a beat or more under it.

    With `or_longest`, a chord that has only quicker notes gets the first of the longest.
    """
    if not song.melody:
        return [()] * len(song.chords)
    beat, found = max(song.beat_unit / 4, 1), list[tuple[Interval, ...]]()  # a quaver is no beat to hold
    for event, (start, end) in zip(song.chords, pairwise([*song.onsets(), song.beats]), strict=True):
        notes = notes_between(song.melody, start, end)
        strong = [note for note in notes if note.length >= beat - TOLERANCE]
        if or_longest and notes and not strong:
            strong = [max(notes, key=lambda note: round(note.length, 2))]
        found.append(_degrees(event.chord, strong) if isinstance(event.chord, Chord) else ())
    return found


def _degrees(chord: Chord, notes: Sequence[Note]) -> tuple[Interval, ...]:
    written = {tone.semitones % 12: tone for tone in chord.intervals}
    above = dict.fromkeys((note.pitch - chord.root.pc) % 12 for note in notes)
    return tuple(written.get(semitones) or _DEGREES[semitones] for semitones in above)
