"""What must be the same in two readings of one song."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from harmtrace.formats import scan
from harmtrace.music import Chord, NoChord, Song, parse_chord
from harmtrace.music.metre import TOLERANCE


def sounds(chord: Chord) -> tuple[int, int, frozenset[int]]:
    """The pitch classes of the root, the bass and all tones."""
    root, bass = chord.root.pc, (chord.root.pc + chord.bass_semitones) % 12
    return root, bass, frozenset({bass, *((root + tone) % 12 for tone in chord.semitones)})


def heard(chord: Any) -> tuple[int, int, frozenset[int]]:
    """The same of one of music21's chords."""
    return chord.root().pitchClass, chord.bass().pitchClass, frozenset(chord.pitchClasses)


def same_changes(a: Song, b: Song) -> bool:
    """Whether the same chords start on the same beats. One that is struck again is no change."""

    def changes(song: Song) -> list[tuple[object, float]]:
        events = groupby(
            zip((event.chord for event in song.chords), song.onsets(), strict=True), lambda e: e[0]
        )
        return [*(next(run) for _, run in events), (None, song.beats)]

    ours, theirs = changes(a), changes(b)
    return len(ours) == len(theirs) and all(
        x == y and abs(at - then) <= 2 * TOLERANCE for (x, at), (y, then) in zip(ours, theirs, strict=True)
    )


class Agreement(NamedTuple):
    """The number of songs, the share of beats with the same root and triad, and that of equal lengths."""

    songs: int
    beats: float
    lengths: float


def agreement(folder: Path, format: str) -> Agreement:
    """Compares our reading of a format's real files with an independent reader's."""
    songs: dict[tuple[str, object], Song] = {}
    for path in (folder / format).iterdir():
        for song in scan(path, warn=lambda message: None):
            assert isinstance(song, Song), song
            songs.setdefault((path.name, format == "ireal" and song.title), song)
    lines = (folder / f"{format}.expected.jsonl").read_text(encoding="utf-8").splitlines()
    agreed = total = same_length = 0
    for record in map(json.loads, lines):
        song = songs[record["file"], format == "ireal" and record["title"].strip()]
        theirs = _per_beat((parse_chord(label), beats) for label, beats in record["chords"])
        ours = _per_beat((event.chord, event.beats) for event in song.chords)
        agreed += sum(a == b for a, b in zip(ours, theirs, strict=False))
        total += len(theirs)
        same_length += len(ours) == len(theirs)
    return Agreement(len(lines), agreed / total, same_length / len(lines))


def _per_beat(chords: Iterable[tuple[Chord | NoChord, float]]) -> list[object]:
    beats: list[object] = []
    end = 0.0
    for chord, length in chords:
        end += length
        while len(beats) < end - 0.001:
            beats.append((chord.root.pc, chord.triad) if isinstance(chord, Chord) else None)
    return beats
