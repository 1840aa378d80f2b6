"""Fits the shipped weights of `classical` with `harmtrace.fit`, from nothing, and prints how good they are.

    python -m fitting.classical [--dry-run]

The figures are cross-validated by work.
"""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import harmtrace as ht
from benchmarks.common import corpus
from fitting.folds import FOLDS, fold_file, fold_of, is_dry_run
from fitting.labels import common_practice
from harmtrace.learning import Accuracy
from harmtrace.learning.figures import Share
from harmtrace.model import classical, read_costs, write_costs

# The labels are too coarse for the rules' costs: fitted to them, those lose half a point of the keys.
PARTS = ("keys", "cadences", "frequencies")


def write(fold: int | None) -> None:
    songs = [song for song in common_practice() if fold_of(song) != fold]
    file = Path(classical.__file__).with_name("costs.json") if fold is None else fold_file("classical", fold)
    write_costs(ht.fit(songs, "classical", only=PARTS, fresh=True), file)


def unseen(name: str) -> Accuracy:
    tallies: list[dict[str, Share]] = []
    for fold in range(FOLDS):
        if songs := [song for song in corpus(name) if fold_of(song) == fold]:
            model = classical.CLASSICAL.with_costs(read_costs(fold_file("classical", fold)))
            tallies += ht.accuracy(songs, model).tallies
    return Accuracy((), tuple(tallies))


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(write, range(FOLDS) if is_dry_run(__doc__) else [None, *range(FOLDS)]))
    for name in ("classical", "cadences"):
        print(f"{name}.jsonl:\n{unseen(name)}")
