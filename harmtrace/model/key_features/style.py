"""How a song's style bears on its evidence for keys."""

from harmtrace.music import Chord, Song

_POP, _JAZZ = 0.5, 0.9  # shares of sixths and sevenths
_SHORT, _LONG = 12, 32  # chords


def jazziness(song: Song) -> float:
    """Gives the share of chords that have a sixth or a seventh."""
    rich = [len(chord.semitones) > 3 for event in song.chords if isinstance(chord := event.chord, Chord)]
    return sum(rich) / max(len(rich), 1)


def repetitiveness(jazziness: float, chords: int) -> float:
    """Tells, from 0 to 1, how far a song is a long run of triads, which keeps giving the same evidence."""
    return _ramp(jazziness, _JAZZ, _POP) * _ramp(chords, _SHORT, _LONG)


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0), 1)
