"""This module picks the scale for a chord, from its key and from what it does there."""

import re
from collections.abc import Sequence
from functools import lru_cache

from harmtrace.model.categories import Dom
from harmtrace.model.numerals import TRITONE, Numeral, as_named
from harmtrace.music import Chord, Key
from harmtrace.music.chord_scales import (
    TONES, ChordScale, Tones, key_tones, mode_of_key, nearest_scale, written_tones,
)  # fmt: skip
from harmtrace.music.kinds import MAJOR_TRIAD, MINOR_SEVENTH, SEVENTH, kind_of, sounding


def aims_at_minor(numeral: str) -> bool:
    """Tells whether a numeral is applied to a minor chord, as V7/ii is."""
    return bool(re.search(r"/[b#]?[iv]+$", numeral))


@lru_cache(maxsize=16384)
def chord_scale(
    chord: Chord,
    key: Key,
    numerals: tuple[str, ...],
    function: str | None,
    transformation: str | None,
    hint: str | None = None,
) -> ChordScale:
    """Gives the scale to play over a chord. Its role suggests the notes, and written tensions overrule it.

    `hint`, such as "D dorian", is the scale to expect where the chords around it say more than its role does.
    """
    if hint and (tones := TONES.get(hint.partition(" ")[2])):
        for each in (chord, sounding(chord)):
            if str(hinted := nearest_scale(each, tones)) == hint:
                return hinted
    chord = as_named(chord, "".join(numerals[:1]))
    in_key, is_seventh = key_tones(key, chord.root), chord.chord_class == "dom7"
    if is_seventh and transformation == TRITONE:
        return nearest_scale(chord, TONES["lydian dominant"])
    leads = function == Dom.function and (is_seventh or kind_of(chord) is MAJOR_TRIAD)
    expected = _towards_goal(numerals, in_key) if leads else None
    if expected and chord.triad == "sus":  # the key's minor third would hide that it is a dominant
        return nearest_scale(chord, TONES["phrygian"] if 1 in expected else expected)
    if chord.root.pc == key.tonic.pc and key.is_minor and chord.triad == "maj" and not is_seventh:
        expected = expected or TONES["ionian"]  # a Picardy third
    if {0, chord.bass_semitones, *written_tones(chord)} <= in_key and (chord.triad != "aug" or key.own_scale):
        return mode_of_key(key, chord.root)
    return nearest_scale(chord, expected or _colour(chord, in_key))


def scale_hints(chords: Sequence[tuple[Chord, Key]]) -> list[str | None]:
    """Names the scale to expect for those chords of a song whose surroundings decide it.

    A dominant that falls a fifth to another dominant is Mixolydian, as no minor goal colours it.
    A minor seventh chord on the tonic is Dorian, unless some chord in its key has the flat sixth.
    """
    darkened = {key for chord, key in chords if (key.tonic.pc + 8 - chord.root.pc) % 12 in chord.semitones}
    hints: list[str | None] = []
    later = following = None
    for chord, key in reversed(chords):
        following = later if later and later.root.pc != chord.root.pc else following
        kind, degree, later = kind_of(chord), (chord.root.pc - key.tonic.pc) % 12, chord
        if kind is SEVENTH and following and kind_of(following) is SEVENTH and not key.is_minor:
            hints.append(
                f"{chord.root} mixolydian" if (following.root.pc - chord.root.pc) % 12 == 5 else None
            )
        else:
            is_modal = kind is MINOR_SEVENTH and degree == 0 and key.is_minor and not key.own_scale
            hints.append(f"{chord.root} dorian" if is_modal and key not in darkened else None)
    return hints[::-1]


def _towards_goal(numerals: tuple[str, ...], in_key: Tones) -> Tones | None:
    """Gives the notes of a dominant that lies a fifth above its goal. Its thirteenth is the goal's third."""
    for text in numerals:
        if (numeral := Numeral.parse(text)) and (numeral.degree - numeral.goal) % 12 == 7:
            # Numerals do not say whether I is minor, and always call V major.
            to_minor = 9 not in in_key if numeral.goal in (0, 7) else aims_at_minor(text)
            if not to_minor:
                return TONES["mixolydian"]
            return TONES["mixolydian b13" if 2 in in_key or 0 not in in_key else "mixolydian b9 b13"]
    return None


def _colour(chord: Chord, in_key: Tones) -> Tones:
    """Gives the notes that are expected over a chord that has a note from outside its key."""
    if chord.chord_class == "dim":
        return TONES["whole-half diminished"]
    if chord.triad == "dim":
        return TONES["locrian"]
    if chord.triad == "min":
        has_major_seventh = chord.seventh == "maj7" or chord.bass_semitones == 11
        return in_key if {0, 3, 7} <= in_key and not has_major_seventh else TONES["dorian"]
    if chord.triad == "sus" and chord.seventh == "min7":
        return TONES["mixolydian"]
    if 0 in in_key:
        return in_key
    return TONES["lydian dominant" if chord.chord_class == "dom7" else "lydian"]
