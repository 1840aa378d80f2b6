"""Fits the choice of `classical` for a song that is given no model, and prints how often it is right.

    python -m fitting.choice [--dry-run]

It is a logistic regression. The figures are cross-validated by work.
"""

import json
from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import fmean

import attrs
import numpy as np
from scipy import optimize, sparse, special

from benchmarks.common import corpus
from fitting.folds import FOLDS, fold_of, is_dry_run
from harmtrace import Event, Song
from harmtrace.learning.descent import Vector
from harmtrace.model import choice

FIRMNESS, RAREST, SCALE = 0.02, 20, 100
OTHERS = 3  # how much more it matters to leave a lead sheet to its own models


def typed(song: Song) -> Song:
    """Gives a few chords of a song as people type them, with a bar for each."""
    random = Random(song.id)
    start = random.randrange(len(song.chords))
    chords = [Event(event.chord, 4) for event in song.chords[start : start + random.randint(3, 16)]]
    return Song(chords, work=song.work)


def excerpt(song: Song) -> Song:
    """Gives a few chords of a song, with their lengths."""
    random = Random(song.title)
    start = random.randrange(len(song.chords))
    return attrs.evolve(song, chords=song.chords[start : start + random.randint(3, 16)], bars=(), sections=())


def fitted(classical: Sequence[Song], others: Sequence[Song]) -> dict[str, int]:
    """Short progressions are among the others, since those are mostly jazz or pop."""
    songs = [*classical, *others, *map(typed, others), *map(excerpt, others)]
    rows = list(map(choice.repertoire_features, songs))
    counts = Counter(feature for features, _ in rows for feature in set(features))
    names = [choice.BIAS, *sorted(feature for feature, count in counts.items() if count >= RAREST)]
    number = {name: at for at, name in enumerate(names)}
    cells = [(share, at, number[f]) for at, (some, share) in enumerate(rows) for f in some if f in number]
    table = np.array([*cells, *((1.0, at, 0) for at in range(len(rows)))], float).T
    features, right = (
        sparse.csr_array((table[0], (table[1].astype(int), table[2].astype(int)))),
        np.arange(len(songs)) < len(classical),
    )
    weight = np.where(right, 1, OTHERS)

    def loss(weights: Vector) -> tuple[float, Vector]:
        odds = features @ weights
        value = weight @ np.logaddexp(0, np.where(right, -odds, odds)) + FIRMNESS * weights @ weights / 2
        return value, features.T @ (weight * (special.expit(odds) - right)) + FIRMNESS * weights

    found = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, np.rint(SCALE * found).astype(int).tolist(), strict=True))


def main() -> None:
    dry_run, songs = is_dry_run(__doc__), {name: corpus(name) for name in ("classical", "jazz", "pop")}
    classical, others = songs["classical"], songs["jazz"] + songs["pop"]
    unseen = [
        fitted(*([song for song in some if fold_of(song) != fold] for some in (classical, others)))
        for fold in range(FOLDS)
    ]
    for name, some in songs.items():
        share = fmean(choice.default_model(song, unseen[fold_of(song)]).name == "classical" for song in some)
        print(f"{share:.1%} of {name}.jsonl get classical")
    if not dry_run:
        choice.FILE.write_text(
            json.dumps(fitted(classical, others), indent=0, ensure_ascii=False) + "\n", "utf-8"
        )


if __name__ == "__main__":
    main()
