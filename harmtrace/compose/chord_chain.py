"""A hidden Markov model of keys and chords, whose transitions are derived from a model's rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from harmtrace.generic import bigrams
from harmtrace.model import Model
from harmtrace.music import Chord, Key, NoChord, Pitch

Floats: TypeAlias = NDArray[np.float64]

_KEY_CHANGE = 0.05  # the chance that the key is drawn afresh at a change of chord
# The share of chords that do not depend on the one before, and also the share of those that are arbitrary.
_FREE = 0.2


class Vocabulary:
    """The labels' chords on all twelve roots. A sound is numbered root + 12 * shape; silence is last."""

    def __init__(self, labels: Sequence[Chord | NoChord]) -> None:
        shapes = {_shape(label): label for label in labels if isinstance(label, Chord)}
        places = {shape: 12 * at for at, shape in enumerate(shapes)}
        self.chords = [chord.on(Pitch.of(root)) for chord in shapes.values() for root in range(12)]
        self.silence = len(self.chords)
        self.numbers = np.array(
            [
                places[_shape(each)] + each.root.pc if isinstance(each, Chord) else self.silence
                for each in labels
            ]
        )

    def transposed(self, semitones: int) -> NDArray[np.int64]:
        """Gives the number of each sound when it is moved up."""
        chords = np.arange(self.silence)
        return np.append(chords - chords % 12 + (chords + semitones) % 12, self.silence)


def _shape(chord: Chord) -> object:
    return frozenset(chord.semitones), chord.bass_semitones


class Beliefs(NamedTuple):
    """The probabilities that the chain gives to each row of a recogniser's output."""

    expected: Floats  # the chance of each sound, given only the rows before
    sounds: Floats  # and given all the rows
    changes: Floats  # the chance that a new chord starts here


class ChordChain:
    """A state is a mode, a tonic and a sound. A `key` that is given is as likely as all the others."""

    def __init__(self, model: Model, vocabulary: Vocabulary, key: Key | None) -> None:
        keys = [mode.key() for mode in model.own_modes]
        self._steps = np.array([_steps(model, each, vocabulary.chords) for each in keys], np.float32)
        self._keys = np.ones((len(keys), 12, 1), np.float32)
        if key:
            alike = [model.start(each) == model.start(key) for each in keys]
            self._keys[alike, key.tonic.pc] += self._keys.size
        self._keys /= self._keys.sum()
        self._from_tonic = np.array([vocabulary.transposed(tonic) for tonic in range(12)])
        self._from_c = np.argsort(self._from_tonic)

    def beliefs(self, evidence: Floats, changes: Floats) -> Beliefs:
        """Runs forward and backward. `changes` has each row's chance of a new chord before it is heard."""
        heard = (evidence / evidence.max(axis=1, keepdims=True)).astype(np.float32)
        rates: list[float] = changes.tolist()
        ahead = np.empty((len(heard), *self._keys.shape[:2], heard.shape[1]), np.float32)
        ahead[0] = self._stepped(self._keys * np.ones_like(ahead[0]) / heard.shape[1], self._steps)
        for at in range(1, len(heard)):
            here = ahead[at - 1] * heard[at - 1]
            here /= here.sum()
            rekeyed = (1 - _KEY_CHANGE) * here + _KEY_CHANGE * self._keys * here.sum(axis=(0, 1))
            ahead[at] = (1 - rates[at]) * here + rates[at] * self._stepped(rekeyed, self._steps)

        sounds, changed = np.empty_like(evidence), np.ones_like(changes)
        behind, back = np.ones_like(ahead[0]), self._steps.swapaxes(1, 2)
        for at in reversed(range(len(heard))):
            behind *= heard[at]
            sounds[at] = (ahead[at] * behind).sum(axis=(0, 1))
            if at:
                moved, before = rates[at] * self._stepped(behind, back), ahead[at - 1] * heard[at - 1]
                moved = (1 - _KEY_CHANGE) * moved + _KEY_CHANGE * (self._keys * moved).sum(axis=(0, 1))
                behind = (1 - rates[at]) * behind + moved
                changed[at] = np.vdot(before, moved) / np.vdot(before, behind)
                behind /= behind.max()
        return Beliefs(normalised(ahead.sum(axis=(1, 2), dtype=float)), normalised(sounds), changed)

    def _stepped(self, states: NDArray[np.float32], steps: NDArray[np.float32]) -> NDArray[np.float32]:
        """Counts the sounds from each tonic, takes one step, and counts them from C again."""
        tonics = np.arange(12)[:, None]
        found: NDArray[np.float32] = (states[:, tonics, self._from_tonic] @ steps)[:, tonics, self._from_c]
        return found


def _steps(model: Model, key: Key, chords: Sequence[Chord]) -> Floats:
    """Gives the chance of each sound after each other, in a key on C."""
    pairs = np.pad(bigrams(model, [model.leaf(chord, key) for chord in chords], model.start(key)), (0, 1))
    np.fill_diagonal(pairs, 0)
    usual = (1 - _FREE) * normalised(pairs.sum(axis=0)) + _FREE / len(pairs)
    steps = (1 - _FREE) * normalised(pairs) + _FREE * usual
    steps[:, -1] = 1 / len(pairs)  # No rule speaks of silence, so it is as likely as the average chord.
    np.fill_diagonal(steps, 0)
    return normalised(steps)


def normalised(weights: Floats) -> Floats:
    """Scales each row to add up to 1, unless it is all zeros."""
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(totals, totals, 1)
