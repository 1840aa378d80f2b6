"""Writes a song out in all twelve keys, for practice."""

from __future__ import annotations

from itertools import groupby

import attrs

from harmtrace.analysis import Analysis, KeyLike, analyse
from harmtrace.formats.arguments import SongLike
from harmtrace.model import ModelLike
from harmtrace.model.realise import spelt
from harmtrace.music import Chord, Event, Song
from harmtrace.music.annotations import DRILL

_FOURTH = 5


def drill(song: SongLike, key: KeyLike = None, model: ModelLike = None) -> list[Song]:
    """Gives the song in twelve keys, round the cycle of fourths from its home key, each spelt anew."""
    analysis = analyse(song, key, model)
    return [_moved(analysis, _FOURTH * step) for step in range(12)]


def _moved(analysis: Analysis, semitones: int) -> Song:
    song, home = analysis.song, analysis.key.transpose(semitones)
    events: list[Event] = []
    for (key, sounds), group in groupby(analysis.chords[::-1], lambda c: (c.key, isinstance(c.chord, Chord))):
        run = list(group)[::-1]
        chords = [each.chord.transpose(semitones) for each in run]
        if sounds and semitones:
            sounding = [chord for chord in chords if isinstance(chord, Chord)]
            chords = list(spelt(sounding, key.transpose(semitones), events[0].chord if events else None))
        events[:0] = [Event(chord, each.beats) for chord, each in zip(chords, run, strict=True)]
    return attrs.evolve(
        moved := song.transpose(semitones),
        chords=events,
        key=home,
        extra={**moved.extra, DRILL: song.title or "Drill"},
        id=song.id and f"{song.id}-{home.tonic}",
        title=f"{song.title or 'Drill'} in {home.name}",
    )
