"""Finds the scale that is played over a chord, and the chord's guide tones."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from harmtrace.music.chord import Chord
from harmtrace.music.key import Key
from harmtrace.music.kinds import sounding
from harmtrace.music.pitch import Interval, Pitch
from harmtrace.music.scales import MAJOR, SCALES, Scale, scale

Tones = frozenset[int]  # in semitones above a root

# Where two suit a chord equally well, the earlier one is taken.
CHORD_SCALES: dict[str, Scale] = {
    "ionian": SCALES[MAJOR],
    **{name: SCALES[name] for name in ("mixolydian", "lydian", "dorian", "aeolian", "phrygian", "locrian")},
    "lydian dominant": scale("1 2 3 #4 5 6 b7"),
    "mixolydian b13": scale("1 2 3 4 5 b6 b7"),
    "mixolydian b9 b13": scale("1 b2 3 4 5 b6 b7"),
    "whole tone": scale("1 2 3 #4 #5 b7"),
    "altered": scale("1 b2 #2 3 #4 b6 b7"),
    "half-whole diminished": scale("1 b2 #2 3 #4 5 6 b7"),
    "whole-half diminished": scale("1 2 b3 4 b5 b6 6 7"),
    "melodic minor": scale("1 2 b3 4 5 6 7"),
    "harmonic minor": scale("1 2 b3 4 5 b6 7"),
    "dorian b9": scale("1 b2 b3 4 5 6 b7"),
    "dorian #11": scale("1 2 b3 #4 5 6 b7"),
    "locrian natural 9": scale("1 2 b3 4 b5 b6 b7"),
    "lydian augmented": scale("1 2 3 #4 #5 6 7"),
    "lydian #9": scale("1 #2 3 #4 5 6 7"),
}
TONES = {name: frozenset(step.semitones for step in steps) for name, steps in CHORD_SCALES.items()}

# What it costs to give up each expected note. The ninth and thirteenth tell most about the key.
_WORTH = (0, 3, 3, 2, 2, 1, 1, 2, 3, 3, 3, 3)
_FIFTH, _ELEVENTH, _SHARP_ELEVENTH = Interval(5), Interval(11), Interval(11, 1)


class ChordScale(NamedTuple):
    """A chord scale is a named scale on the root of a chord."""

    root: Pitch
    name: str
    steps: Scale

    @property
    def notes(self) -> tuple[Pitch, ...]:
        """Gives the notes from the root upwards, without double sharps or flats."""
        return tuple(self.root.up(step).readable for step in self.steps)

    @property
    def tones(self) -> Tones:
        """Gives the notes as semitones above the root."""
        return frozenset(step.semitones % 12 for step in self.steps)

    def adding(self, degrees: Iterable[Interval]) -> "ChordScale":
        """Gives the scale with some more notes, which its name then lists."""
        added = sorted(degrees)
        steps = sorted({*self.steps, *(tone.simple for tone in added)}, key=lambda step: step.semitones)
        return ChordScale(self.root, self.name + "".join(f" add {tone}" for tone in added), tuple(steps))

    def __str__(self) -> str:
        return f"{self.root} {self.name}"


@lru_cache(maxsize=4096)
def written_tones(chord: Chord) -> Tones:
    """Gives the tones that are played. A thirteenth chord with a major third leaves out its eleventh."""
    implied = {_ELEVENTH} if {Interval(3), Interval(13)} <= chord.intervals else set()
    return frozenset(tone.semitones % 12 for tone in chord.intervals - implied)


@lru_cache(maxsize=4096)
def key_tones(key: Key, root: Pitch) -> Tones:
    """Gives the notes of a key as semitones above a root."""
    return frozenset((key.tonic.pc + step - root.pc) % 12 for step in key.steps)


def mode_of_key(key: Key, root: Pitch) -> ChordScale:
    """Gives the scale that has the notes of a key and starts on `root`, which is one of them."""
    tones, start = key_tones(key, root), key.steps.index((root.pc - key.tonic.pc) % 12)
    name = next((name for name, known in TONES.items() if known == tones), None)
    if key.own_scale and start == 0:
        return ChordScale(root, key.mode, key.scale)
    if name:
        return ChordScale(root, name, CHORD_SCALES[name])
    notes = [key.tonic.up(step) for step in key.scale[start:] + key.scale[:start]]
    return ChordScale(root, f"mode {start + 1} of {key.name}", tuple(map(notes[0].interval_to, notes)))


@lru_cache(maxsize=4096)
def nearest_scale(chord: Chord, expected: Tones) -> ChordScale:
    """Finds the scale that holds the chord and keeps most of the expected notes."""
    needed, barred = set(written_tones(chord)), set[int]()
    if chord.triad == "aug":
        barred.add(_FIFTH.semitones)
    elif (chord.triad, chord.seventh) == ("maj", "min7"):
        needed.discard(_FIFTH.semitones)  # which gives way to altered tensions
        if _SHARP_ELEVENTH in chord.intervals and not needed & {1, 3}:
            needed.add(2)
    if chord.triad == "min":
        barred.add(4)

    def distance(name: str) -> tuple[int, ...]:
        tones = TONES[name]
        clashes = len(needed - tones) + len(barred & tones)
        return clashes, chord.bass_semitones not in tones, sum(_WORTH[tone] for tone in expected - tones)

    name = min(TONES, key=distance)
    added = [tone for tone in chord.intervals if tone.semitones % 12 in needed - TONES[name]]
    return ChordScale(chord.root, name, CHORD_SCALES[name]).adding(added)


@lru_cache(maxsize=4096)
def holding(found: ChordScale, chord: Chord, sung: tuple[Interval, ...]) -> ChordScale:
    """Makes a scale that was `found` for a chord hold the degrees that are sung.

    Over a dominant, a sung tension counts as a written one. Any other scale gives up only as many notes as
    the melody brings, and otherwise they are added to it, as a blue note is.
    """
    if not (missing := [degree for degree in sung if degree.semitones % 12 not in found.tones]):
        return found
    needed = written_tones(chord) | {degree.semitones % 12 for degree in sung}
    other = nearest_scale(Chord(chord.root, chord.intervals.union(sung), chord.bass), found.tones)
    is_near = chord.chord_class == "dom7" or len(found.tones - other.tones) <= len(missing)
    is_whole = other.name in TONES and needed - other.tones <= {_FIFTH.semitones} - {
        d.semitones for d in sung
    }
    return other if is_whole and is_near else found.adding(missing)


def guide_tones(chord: Chord) -> tuple[Pitch, ...]:
    """Gives the third and the seventh.

    A suspended note stands in for the third, and a sixth for the seventh.
    """
    chord = sounding(chord)
    # Of b3 and 3, the first is a sharp ninth.
    by_number = {tone.number: tone for tone in sorted(chord.intervals)}
    third = by_number.get(3) or by_number.get(4) or by_number.get(2)
    seventh = by_number.get(7) or by_number.get(6)
    return tuple(chord.root.up(tone).readable for tone in (third, seventh) if tone)
