"""This module turns a tree back into chords that could be played, and spells them by what they do."""

from collections.abc import Sequence
from functools import lru_cache
from typing import cast

from harmtrace.generic import Node, tokens_of
from harmtrace.model.categories import AnyLeaf
from harmtrace.model.loader import ModelLike, load_model
from harmtrace.model.model import Model
from harmtrace.model.vocabulary import DEGREES, Dim, Min, Quality
from harmtrace.music import Chord, Event, Interval, Key, NoChord, Pitch, Song, parse_chord
from harmtrace.music.scales import MINOR, scale

_CHROMATIC = {degree.semitones: degree for degree in scale("1 b2 2 b3 3 4 #4 5 b6 6 b7 7")}
# A root is spelt from the next one if it lies one of these intervals above it.
_LEADS = {degree.semitones: degree for degree in scale("1 b2 5 7")}
_MOST_SIGNS = 7


def chord_for(degree: int, quality: Quality, key: Key | str, model: ModelLike = None) -> Chord:
    """Gives the plainest chord of a class, whose root lies `degree` semitones above the key's tonic.

    `quality` is an instance, such as `Dom7()`. A `model` supplies its `voicings` and the names of its modes.
    """
    key, model = _named(key, model)
    interval = _interval(degree, key)
    kind = quality.voiced(interval, key)
    chord = cast(Chord, parse_chord(model.voicings.get(kind, kind.example) if model else kind.example))
    return _on(chord, _readable(key.tonic.up(interval)))


def chord_of(token: Node, key: Key, model: Model | None = None) -> Chord:
    """Gives the plainest chord for a token in a key."""
    leaf = cast(AnyLeaf, token)
    return chord_for(DEGREES.index(type(leaf.degree)), leaf.quality, key, model)


def realise(tree: Node, key: Key | str, model: ModelLike = None) -> Song:
    """Gives a typed tree's chords as a song in a key, with four beats to each chord.

    A `model` supplies its `voicings` and the names of its modes.
    """
    key, model = _named(key, model)
    chords = spelt([chord_of(token, key, model) for token in tokens_of(tree)], key)
    return Song([Event(chord, 4) for chord in chords], key=key)


def _named(key: Key | str, name: ModelLike) -> tuple[Key, Model | None]:
    """Loads a key and a model from their names. The key may have a mode that only the model knows."""
    model = None if name is None else load_model(name)
    return key if isinstance(key, Key) else model.key(key) if model else Key.parse(key), model


def spelt(chords: Sequence[Chord], key: Key, following: Chord | NoChord | None = None) -> list[Chord]:
    """Spells each root from the key or from where it leads: C#dim7 rises to Dm7, and Ebdim7 falls to it."""
    found = []
    for chord in reversed(chords):
        following = _spelt(chord, key, following)
        found.append(following)
    return found[::-1]


@lru_cache(maxsize=16384)
def _spelt(chord: Chord, key: Key, following: Chord | NoChord | None) -> Chord:
    return _on(chord, _readable(_root(chord, key, following)))


def _on(chord: Chord, root: Pitch) -> Chord:
    """Gives the same chord on another root."""
    return Chord(root, chord.intervals, chord.bass)


def _root(chord: Chord, key: Key, following: Chord | NoChord | None) -> Pitch:
    degree = (chord.root.pc - key.tonic.pc) % 12
    root, foreign = key.tonic.up(_interval(degree, key)), degree not in key.steps
    if not degree or key.holds(chord.root.pc, chord.semitones):
        return root
    diminished = Dim.hears(chord, degree)
    if isinstance(following, Chord):
        step = (chord.root.pc - following.root.pc) % 12
        if step in _LEADS and (diminished or step in (0, 7) or (step == 1 and foreign)):
            root = following.root.up(_LEADS[step])
    # Dbm7 and A#7 belong to keys that nobody reads.
    if Min.hears(chord, degree):
        return Key.of(root.pc, MINOR).tonic if Key(root, MINOR).sharps < -_MOST_SIGNS else root
    return Pitch.of(root.pc) if Key(root).sharps > _MOST_SIGNS and foreign and not diminished else root


def _interval(degree: int, key: Key) -> Interval:
    return next((interval for interval in key.scale if interval.semitones == degree), _CHROMATIC[degree])


def _readable(root: Pitch) -> Pitch:
    """Respells a root that no lead sheet has, such as Fb, B# or a double flat."""
    usual = Pitch.of(root.pc)
    return root if abs(root.alter) < 2 and usual.alter else usual
