"""Defines pitches, chords, keys and songs as immutable values."""

from harmtrace.music.chord import Chord, ChordClass, NoChord, Seventh, TriadKind
from harmtrace.music.key import Key
from harmtrace.music.labels import parse_chord
from harmtrace.music.melody import Note
from harmtrace.music.pitch import Interval, Pitch
from harmtrace.music.song import Event, SectionStart, Song

__all__ = [
    "Chord",
    "ChordClass",
    "Event",
    "Interval",
    "Key",
    "NoChord",
    "Note",
    "Pitch",
    "SectionStart",
    "Seventh",
    "Song",
    "TriadKind",
    "parse_chord",
]
