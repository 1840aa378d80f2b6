"""Finds the key of a song whose file names a tonic with no mode, or with an unknown one."""

import re
from collections.abc import Callable

from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, Key, Pitch, Song
from harmtrace.music.scales import MAJOR, MINOR, SCALES, WORDS, mode_named
from harmtrace.music.scanner import plain, quoted

_TONIC_AND_MODE = re.compile(r"([A-Ga-g][b#]?)(?:: ?|[-_ ])(\w[^:]{0,40})")
_MODE = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join([*WORDS.values(), *SCALES])})(?![a-z])")


def stated_key(text: str, song: Song, warn: Callable[[str], None]) -> Key:
    """Reads a key. One in an unknown mode, such as "A:blues", keeps its tonic and gets the nearest mode."""
    try:
        return Key.parse(text)
    except HarmTraceError:
        if not (parts := _TONIC_AND_MODE.fullmatch(plain(text))):
            raise
    tonic = Pitch.parse(parts[1])
    key = Key(tonic, mode_in(parts[2]) or mode_heard(tonic, song) or MAJOR)
    warn(f"the mode {quoted(parts[2])} is not known, so the key is read as {key.name}")
    return key


def mode_in(name: str) -> str | None:
    """Finds a known mode within a longer name, such as "harmonic minor"."""
    return mode_named(word[0]) if (word := _MODE.search(name)) else None


def mode_heard(tonic: Pitch, song: Song) -> str | None:
    """Chooses major or minor by the third that the tonic's chords have for longer. A tie gives None."""
    major = minor = 0.0
    for event in song.chords:
        if isinstance(chord := event.chord, Chord) and chord.root.pc == tonic.pc:
            major += event.beats * (4 in chord.semitones)
            minor += event.beats * (3 in chord.semitones and 4 not in chord.semitones)
    return None if major == minor else MAJOR if major > minor else MINOR
