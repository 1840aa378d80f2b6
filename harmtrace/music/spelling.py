"""Transposes a song so that each key area, and each chord in it, is spelt as a player would want to read it.

Notes are placed on the line of fifths, where C is 0, G is 1 and F is -1.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from attrs import evolve

from harmtrace.music.annotations import with_labelled_keys
from harmtrace.music.chord import Chord
from harmtrace.music.key import Key
from harmtrace.music.melody import transposed_melody
from harmtrace.music.pins import with_pins
from harmtrace.music.pitch import Pitch
from harmtrace.music.song import Song

_MOST_IN_A_SIGNATURE = 6
# The cost of a spelling, against 1 for each fifth that it lies from its key.
_AWKWARD, _NOT_THE_KEYS, _PAST_ANY_SIGNATURE, _NOT_THE_AUTHORS = 40, 12, 4, 1
# By the semitones up to the next root: the fifths that it should lie away, and the cost if it does not.
_MOVES = {0: (0, 14), 5: (-1, 14), 7: (1, 6), 1: (-5, 3), 11: (5, 3), 2: (2, 2), 10: (-2, 2)}
_LEADING_NOTE = 4  # times as much: a diminished chord is named after where it goes


def spelt_by_key(song: Song, semitones: int, home: Key, keys: Sequence[Key]) -> Song:
    """Transposes a song, given its home key and the local key of each event."""
    placed = {at: event.chord for at, event in enumerate(song.chords) if isinstance(event.chord, Chord)}
    areas: dict[Key, list[Chord]] = {}
    for at, chord in placed.items():
        areas.setdefault(_usual(keys[at]), []).append(chord)

    def moved_key(key: Key, near: Key) -> Key:
        chords = areas.get(_usual(key), [])

        def cost(new: Key) -> tuple[int, int]:
            reading = sum(min(_cost(option, new) for option in _options(c, semitones)) for c in chords)
            return reading, abs(new.sharps - near.sharps)

        return min(_signatures(key.transpose(semitones)), key=cost)

    new_home = moved_key(home, home.transpose(semitones))
    moved = {key: new_home if key == _usual(home) else moved_key(key, new_home) for key in areas}

    def renamed(key: Key) -> Key:
        if _usual(key.plain) == _usual(home.plain):
            return evolve(key, tonic=new_home.tonic)
        return moved.get(_usual(key)) or moved_key(key, new_home)

    choices = []
    for at, chord in placed.items():
        key = moved[_usual(keys[at])]
        authors = key.tonic.up(keys[at].tonic.interval_to(chord.root))
        options = _options(chord, semitones)
        choices.append({new: _cost(new, key) + _NOT_THE_AUTHORS * (new.root != authors) for new in options})
    spelt = dict(zip(placed, _cheapest(choices), strict=True))
    return evolve(
        song,
        chords=[evolve(event, chord=spelt.get(at, event.chord)) for at, event in enumerate(song.chords)],
        key=song.key and renamed(song.key),
        melody=transposed_melody(song.melody, semitones, home.tonic.interval_to(new_home.tonic)),
        extra=with_labelled_keys(with_pins(song.extra, lambda pin: pin.with_key(renamed)), renamed),
    )


@lru_cache(maxsize=256)
def _usual(key: Key) -> Key:
    return Key.of(key.tonic.pc, key.mode, key.own_scale)


def _signatures(usual: Key) -> list[Key]:
    """Gives the spellings of a key that have a usable signature. Only keys such as F# and Gb have two."""
    others = (evolve(usual, tonic=tonic) for tonic in _names(usual.tonic.pc))
    return [usual, *(key for key in others if abs(key.sharps) <= _MOST_IN_A_SIGNATURE)]


def _names(pc: int) -> list[Pitch]:
    return [pitch for letter in range(7) for alter in (-1, 0, 1) if (pitch := Pitch(letter, alter)).pc == pc]


@lru_cache(maxsize=4096)
def _options(chord: Chord, semitones: int) -> tuple[Chord, ...]:
    """Gives the spellings of a transposed chord. A bass keeps its interval unless that is hard to read."""
    options = []
    for root in _names((chord.root.pc + semitones) % 12):
        bass = root.up(chord.bass)
        if bass.is_awkward and (abs(bass.alter) > 1 or chord.bass not in chord.intervals):
            bass = Pitch.of(bass.pc)
        options.append(Chord(root, chord.intervals, root.interval_to(bass)))
    return tuple(options)


@lru_cache(maxsize=16384)
def _cost(chord: Chord, key: Key) -> int:
    """Prices a spelling in a key, by the signature in which the chord would be I, V7, ii or vii."""
    signature = chord.root.fifths - {"min": 2, "dim": 4}.get(chord.triad, chord.chord_class == "dom7")
    in_key = {note.pc: note for note in map(key.tonic.up, key.scale)}.get(chord.root.pc)
    cost = abs(signature - key.sharps) + _AWKWARD * chord.root.is_awkward
    cost += _PAST_ANY_SIGNATURE * max(abs(signature) - _MOST_IN_A_SIGNATURE, 0)
    return cost + _NOT_THE_KEYS * (in_key not in (None, chord.root))


def _move_cost(chord: Chord, then: Chord) -> int:
    step = (then.root.pc - chord.root.pc) % 12
    fifths, cost = _MOVES.get(step, (0, 0))
    leans = chord.chord_class == "dim" and step in (1, 11)
    return cost * (then.root.fifths - chord.root.fifths != fifths) * (_LEADING_NOTE if leans else 1)


def _cheapest(choices: Sequence[dict[Chord, int]]) -> list[Chord]:
    """Chooses a spelling for each chord, so that a ii-V is never half in sharps and half in flats."""
    totals = [dict(costs) for costs in choices]
    for later, earlier in pairwise(reversed(totals)):
        for chord in earlier:
            earlier[chord] += min(cost + _move_cost(chord, then) for then, cost in later.items())
    path: list[Chord] = []
    for costs in totals:
        path.append(min(costs, key=lambda then: costs[then] + (_move_cost(path[-1], then) if path else 0)))
    return path
