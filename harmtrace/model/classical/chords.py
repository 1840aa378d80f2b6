"""These chord classes tell the inversions and the augmented sixths from other chords."""

from harmtrace.model import Dom7, Maj, Min, Quality, Triad
from harmtrace.music import Chord, Interval


def _has_sixth(chord: Chord) -> bool:
    return chord.intervals >= {Interval(3), Interval(6, 1)}


class MajorSix(Maj):
    """This is a major triad in first inversion."""

    sign, example, apart, suggested = "6", "C/E", True, True

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C/E."""
        return Triad.hears(chord, degree) and chord.bass_semitones == 4 and not _has_sixth(chord)


class MinorSix(Min):
    """This is a minor chord in first inversion."""

    sign, example, apart, suggested = "m6", "Cm/Eb", True, True

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as Cm/Eb or Cm7/Eb."""
        return chord.triad == "min" and chord.bass_semitones == 3


class InvertedSeventh(Dom7):
    """This is a dominant seventh chord over its third, its fifth or its seventh."""

    sign, example, apart, suggested = "65", "C7/E", True, True

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C7/E."""
        return (chord.triad, chord.seventh) == ("maj", "min7") and chord.bass_semitones in (4, 7, 10)


class FlatFiveSeventh(Dom7):
    """This is a dominant seventh chord with a flat fifth, which is how charts spell the French sixth."""

    sign, example, suggested = "7b5", "C7b5", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord such as C7b5."""
        return Dom7.hears(chord, degree) and chord.semitones == {0, 4, 6, 10} and not chord.bass_semitones


class Italian(Quality):
    """The Italian sixth has only a major third and an augmented sixth above its usual bass."""

    sign, example, numeral, suggested = "It", "C:(1,3,#6)", "It{figures}", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord that is spelt with an augmented sixth, and has no fifth or fourth."""
        return _has_sixth(chord) and not {6, 7} & chord.semitones


class French(Quality):
    """The French sixth adds an augmented fourth to the Italian one."""

    sign, example, numeral, suggested = "Fr", "C:(1,3,#4,#6)", "Fr{figures}", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord that is spelt with an augmented sixth and an augmented fourth."""
        return _has_sixth(chord) and chord.semitones & {6, 7} == {6}


class German(Quality):
    """The German sixth adds a perfect fifth to the Italian one, and so sounds like a dominant seventh."""

    sign, example, numeral, suggested = "Ger", "C:(1,3,5,#6)", "Ger{figures}", False

    @classmethod
    def hears(cls, chord: Chord, degree: int) -> bool:
        """Accepts a chord that is spelt with an augmented sixth and a perfect fifth."""
        return _has_sixth(chord) and 7 in chord.semitones
