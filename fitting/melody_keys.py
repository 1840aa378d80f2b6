"""Measures what the melody would add to the chords as evidence for the home key.

python -m fitting.melody_keys

A lead sheet's signature is the truth, so both its major key and its relative minor count as right.
"""

import numpy as np
from scipy import optimize, special

import harmtrace as ht
from benchmarks.common import DATA
from fitting.folds import FOLDS, fold_of
from harmtrace.keys import KEYS, KeyFinder, number_of
from harmtrace.model.choice import default_model

_FIRMNESS = 1  # of the prior that holds the weights of the melody at zero


def evidence(song: ht.Song) -> np.ndarray:
    """Gives a row for each key: its log chance by the chords, and the melody's time and end by degree."""
    time = np.bincount([n.pitch % 12 for n in song.melody], [n.length for n in song.melody], 12)
    notes = np.array([np.sqrt(time / time.sum()), np.eye(12)[song.melody[-1].pitch % 12]])
    chances = {number_of(key): chance for key, chance in KeyFinder(song, default_model(song)).ranked(None)}
    rows = np.zeros((KEYS, 2, notes.size))
    for key in range(KEYS):
        rows[key, key // 12] = np.roll(notes, -key, axis=1).ravel()
    return np.column_stack(
        [np.log([chances.get(key, 0) + 1e-6 for key in range(KEYS)]), rows.reshape(KEYS, -1)]
    )


def fitted(rows: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Gives the weights under which the right keys are likeliest."""

    def loss(weights: np.ndarray) -> float:
        chances = special.softmax(rows @ weights, axis=1)
        return float(_FIRMNESS * weights[1:] @ weights[1:] / 2 - np.log((chances * right).sum(axis=1)).sum())

    return np.asarray(optimize.minimize(loss, np.eye(rows.shape[2])[0]).x)


def main() -> None:
    """Prints the share of sheets whose key is found, by the chords alone and with the melody."""
    found = ht.formats.scan(DATA / "corpora" / "lead-sheets", warn=lambda _: None)
    keyed = [
        (song, song.key.sharps) for song in found if isinstance(song, ht.Song) and song.key and song.melody
    ]
    rows, folds = np.array([evidence(song) for song, _ in keyed]), np.array([fold_of(s) for s, _ in keyed])
    majors = np.array([7 * sharps % 12 for _, sharps in keyed])
    right = np.eye(KEYS)[majors] + np.eye(KEYS)[12 + (majors + 9) % 12]
    scores = np.zeros(right.shape)
    for fold in range(FOLDS):
        scores[folds == fold] = rows[folds == fold] @ fitted(rows[folds != fold], right[folds != fold])
    for name, each in (("the chords", rows[:, :, 0]), ("the chords and the melody", scores)):
        print(f"{name}: {right[np.arange(len(keyed)), each.argmax(axis=1)].sum():.0f} of {len(keyed)} right")


if __name__ == "__main__":
    main()
