"""Fits the shipped weights of `jazz` and `pop` with `harmtrace.fit`, from nothing.

    python -m fitting.weights [--dry-run]

It also fits them without each fold, and keeps those under build/ for `fitting.accuracy`.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import harmtrace as ht
from fitting.folds import FOLDS, fold_file, fold_of, is_dry_run
from fitting.labels import is_tested, labelled
from harmtrace.learning import unfitted
from harmtrace.model import JAZZ, POP, Model, costs, key_weights, write_costs
from harmtrace.model.choice import default_model

# The classes' costs are chosen with care. With less trust, joins drown the rules, and line clichés are lost.
TRUST = {"rules": 400, "joins": 40}
FILES = {"jazz": "jazz/costs.json", "pop": "pop.json"}


def fitted(fold: int | None) -> dict[str, Model]:
    """`jazz` learns from every song. `pop` shares its weights, and counts its rules in its own songs."""
    songs = [
        song for some in labelled().values() for song in some if fold_of(song) != fold and not is_tested(song)
    ]
    jazz = ht.fit(songs, JAZZ, only=("keys", "rules", "joins"), fresh=True, trust=TRUST)
    shared = {rule: jazz.cost(rule) for rule in jazz.rules if rule in POP}
    pop = unfitted(POP).revised(costs=shared, joins=jazz.joins, key_weights=jazz.key_weights)
    return {
        name: ht.fit(
            [song for song in songs if default_model(song).name == name],
            model,
            only="frequencies",
            fresh=True,
        )
        for name, model in (("jazz", jazz), ("pop", pop))
    }


def write(fold: int | None) -> None:
    for name, model in fitted(fold).items():
        if fold is not None:
            write_costs(model, fold_file(name, fold))
            continue
        assert model.joins and model.key_weights
        write_costs(model.revised(joins=None, key_weights=None), Path(ht.model.__file__).parent / FILES[name])
        costs.JOINS_FILE.write_text(json.dumps(model.joins.to_data(), separators=(",", ":")) + "\n")
        key_weights.FILE.write_text(model.key_weights.text + "\n", "utf-8")


if __name__ == "__main__":
    dry_run = is_dry_run(__doc__)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write, range(FOLDS) if dry_run else [None, *range(FOLDS)]))
