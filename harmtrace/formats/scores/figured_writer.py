"""Writes a chord as a Roman numeral with figures, in the forms on which readers of RomanText agree."""

from functools import lru_cache

from harmtrace.formats.scores.figured import diatonic, read_numeral, scale_step
from harmtrace.music import Chord, Interval, Key, Pitch
from harmtrace.music.numerals import ROMAN
from harmtrace.music.pitch import accidentals

# By the tone in the bass
_TRIADS = {1: "", 3: "6", 5: "64"}
_SEVENTHS = {1: "7", 3: "65", 5: "43", 7: "42", 9: "97643", 11: "76542"}
# A bass from outside the chord takes this place in a stack of thirds, by its semitones above the root.
_BASSES = ("1", "b9", "9", "b3", "3", "11", "b5", "5", "#5", "bb7", "b7", "7")
_MINOR_SEVENTH, _MAJOR_SEVENTH = Interval(7, -1), Interval(7)


def write_degree(root: Pitch, key: Key, minor: bool) -> str:
    """Writes the numeral of a root in a major or minor key, in lower case for a `minor` chord.

    In a minor key, vi and vii stand on the raised degrees unless a sign says otherwise.
    """
    step = key.tonic.interval_to(root)
    alter = step.alter - scale_step(key, step.number).alter
    if key.is_minor and step.number >= 6:
        alter = 0 if alter == minor else alter - (alter <= 0)
    roman = ROMAN[step.number - 1]
    return accidentals(alter) + (roman.lower() if minor else roman)


@lru_cache(maxsize=16384)
def write_numeral(chord: Chord, key: Key) -> str:
    """Writes the plain figure for the chord's bass, and then its other differences in brackets."""
    bass = _bass(chord)
    stack = {tone.number: tone for tone in sorted(chord.intervals) if tone.number in (1, 3, 5, 7)}
    if (
        bass.number < 7
        and diatonic(chord.root, 7, key).alter not in (-1, 0)
        and chord.triad in ("min", "aug")
    ):
        stack.pop(7, None)  # readers differ on a plain 7 where the key's own is diminished, so it is added
    stack[bass.number] = bass
    plain = write_degree(chord.root, key, stack.get(3) == Interval(3, -1)) + _figures(
        stack, bass, chord.root, key
    )
    omitted, altered = [], []
    for tone in sorted(read_numeral(plain, key).intervals):
        if tone.number not in stack:
            omitted.append(f"[no{tone.number}]")
        elif alter := stack[tone.number].alter - tone.alter:
            altered.append(f"[{accidentals(alter)}{tone.number}]")
    sounding = {tone.semitones % 12 for tone in stack.values()}
    added = [
        f"[add{accidentals(tone.alter - diatonic(chord.root, tone.number, key).alter)}{tone.number}]"
        for tone in sorted(chord.intervals)
        if tone.semitones % 12 not in sounding
    ]
    return "".join((plain, *omitted, *altered, *added))


def _bass(chord: Chord) -> Interval:
    """Figures can put only an odd degree below the rest, so a sixth in the bass is a diminished seventh."""
    in_bass = (tone for tone in sorted(chord.intervals) if tone.semitones % 12 == chord.bass_semitones)
    bass = next((tone for tone in in_bass if tone.number in _SEVENTHS), None)
    if bass or not chord.bass_semitones:
        return bass or Interval(1)
    bass = Interval.parse(_BASSES[chord.bass_semitones])
    # These spellings keep the bass from taking the place of a tone of the chord.
    spare = {3: Interval(9, 1), 4: Interval(11, -1), 6: Interval(11, 1)}.get(chord.bass_semitones)
    return spare if spare and any(tone.number == bass.number for tone in chord.intervals) else bass


def _figures(stack: dict[int, Interval], bass: Interval, root: Pitch, key: Key) -> str:
    third, fifth, seventh = stack.get(3), stack.get(5), stack.get(7)
    figures = _SEVENTHS[bass.number] if seventh or bass.number > 5 else _TRIADS[bass.number]
    if third == Interval(3, -1):
        if fifth != Interval(5, -1):
            return figures
        return ("ø" if seventh in (_MINOR_SEVENTH, _MAJOR_SEVENTH) else "o") + figures
    if fifth == Interval(5, 1):
        return "+" + figures
    in_key = diatonic(root, 7, key)
    if seventh and bass.number <= 7:
        if seventh == in_key == _MAJOR_SEVENTH:
            return "maj" + figures
        if in_key != _MINOR_SEVENTH:  # a plain seventh would be the key's own
            return "d" + figures
    return figures
