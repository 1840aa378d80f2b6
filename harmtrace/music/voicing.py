"""Turns a chord into notes to play, in close position over its bass."""

from harmtrace.music.chord import Chord

_LOWEST_BASS, _LOWEST_TONE = 40, 55


def voicing(chord: Chord) -> list[int]:
    """Gives MIDI notes. The upper ones stay within one octave, so they move little between chords."""
    bass = _LOWEST_BASS + (chord.root.pc + chord.bass_semitones - _LOWEST_BASS) % 12
    return [
        bass,
        *sorted(_LOWEST_TONE + (chord.root.pc + tone - _LOWEST_TONE) % 12 for tone in chord.semitones),
    ]
