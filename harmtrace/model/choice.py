"""This module chooses among the built-in models, for a song that is given none."""

import json
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from math import frexp
from operator import attrgetter
from pathlib import Path

from harmtrace.model.key_features.style import jazziness
from harmtrace.model.loader import ModelLike, load_model
from harmtrace.model.model import Model
from harmtrace.music import Chord, Song
from harmtrace.music.kinds import kind_of

CHOICES = ("jazz", "pop", "classical")
FILE = Path(__file__).with_name("choice.json")
BIAS = "any song"

_UNHEARD = 12  # chords that count as saying nothing, so that a short progression needs stronger signs


def default_model(song: Song, weights: Mapping[str, int] | None = None) -> Model:
    """Gives `classical` where fitted weights say so. Other `weights` may take the place of the shipped ones.

    Otherwise it gives `jazz` if half the chords or more have a sixth or a seventh, and else `pop`.
    """
    weights, (features, share) = weights or _shipped(), repertoire_features(song)
    if weights[BIAS] + share * sum(filter(None, map(weights.get, features))) > 0:
        return load_model("classical")
    return load_model("jazz" if jazziness(song) >= 0.5 else "pop")


def models_for(model: ModelLike) -> list[Model]:
    """Gives the model that is named, or else all those among which `default_model` chooses."""
    return list(map(load_model, CHOICES if model is None else [model]))


def repertoire_features(song: Song) -> tuple[list[str], float]:
    """Gives each chord's kind, bass, length and step from the one before, and what each of those counts."""
    features: list[str] = []
    root, sound = 0, "-"
    for chord, events in groupby(song.chords, attrgetter("chord")):
        if isinstance(chord, Chord):
            before, step, root = sound, (chord.root.pc - root) % 12, chord.root.pc
            sound = f"{kind_of(chord).sign}/{chord.bass_semitones}"
            _, octave = frexp(sum([event.beats for event in events]) / song.beats_per_bar)
            features += sound, f"{sound} lasts {octave}", f"{before} up {step * (before != '-')} {sound}"
    return features, 1 / (len(features) / 3 + _UNHEARD)


@cache
def _shipped() -> dict[str, int]:
    return dict(json.loads(FILE.read_bytes()))
