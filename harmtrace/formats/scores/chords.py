"""Puts chords together from their parts: tones, a bass note, or another chord."""

from functools import lru_cache

from harmtrace.music import Chord, Interval, NoChord, Pitch


@lru_cache(maxsize=4096)
def chord_of(root: Pitch, tones: frozenset[Interval], bass: Interval) -> Chord:
    """Makes a chord. It is cached, as a score repeats a few chords and finding a new one's symbol is slow."""
    return Chord(root, tones, bass)


def sound_of(chord: Chord | NoChord) -> object:
    """Gives a value that is equal for chords which differ only in spelling, such as C#7 and Db7."""
    return (chord.root.pc, chord.semitones, chord.bass_semitones) if isinstance(chord, Chord) else chord.harte


def over_bass(chord: Chord | NoChord, bass: Pitch) -> Chord | NoChord:
    """Gives the chord over another bass note. A silence or an unknown chord stays as it is."""
    return (
        chord_of(chord.root, chord.intervals, chord.root.interval_to(bass))
        if isinstance(chord, Chord)
        else chord
    )


def polychord(lower: Chord, upper: Chord) -> Chord:
    """Gives the lower chord, with the upper one's tones as its extensions."""
    added = {lower.root.interval_to(upper.root.up(tone)) for tone in upper.intervals}
    added = {tone for tone in added if tone.semitones % 12 not in lower.semitones}
    raised = {Interval(tone.number + 7, tone.alter) if tone.number % 2 == 0 else tone for tone in added}
    return chord_of(lower.root, lower.intervals | raised, lower.bass)
