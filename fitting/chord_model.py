"""Fits what `suggest` knows of usual progressions, and prints its cross-validated figures.

python -m fitting.chord_model [--dry-run]
"""

import json
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import attrs
import jax
import numpy as np
from scipy import optimize

from benchmarks.common import corpus
from fitting import network
from fitting.folds import FOLDS, fold_of, is_dry_run
from harmtrace import Chord, Event, Song, parse_chord
from harmtrace.analysis import home_key
from harmtrace.compose import chord_model
from harmtrace.compose.chord_model import COLOUR, REACH, ROOT, UNKNOWN, ChordModel, Codes, Floats
from harmtrace.compose.suggestions import GAP, GRAMMAR, Filling, GappedSong, confidences
from harmtrace.keys import number_of
from harmtrace.model import JAZZ

GAPS = 1_200  # charts
NAMES = ("usual", *chord_model.ECHOES, *GRAMMAR)
# Charts often hold a chord or leave the key, but someone who asks for a chord wants a new one in the key.
BOUNDS = {"merges": (-np.inf, -1.0), "strays": (-np.inf, -1.0)}


class Chart(NamedTuple):
    """A song's fold and key, and the windows of chords that the network learns from it."""

    fold: int
    key: int
    windows: Codes


class Gap(NamedTuple):
    """A chord that was hidden, and the fillings that `suggest` offers for it."""

    fold: int
    fillings: list[Filling]
    hidden: int  # among them


def chart_of(song: Song) -> Chart:
    """Gives one window for each chord between four others, however often the song repeats them."""
    around = chord_model.windows(chord_model.heard(song), range(len(song.chords)))
    around = around[around[:, REACH, ROOT] != UNKNOWN]
    _, firsts = np.unique(around[:, REACH - 2 : REACH + 3, :COLOUR], axis=0, return_index=True)
    return Chart(fold_of(song), number_of(home_key(song, None, JAZZ)), around[np.sort(firsts)])


def trained(charts: Sequence[Chart]) -> list[Floats]:
    """Gives the layers of a network that is trained on these charts."""
    keys = np.repeat([chart.key for chart in charts], [len(chart.windows) for chart in charts])
    return network.train(np.concatenate([chart.windows for chart in charts]), keys)


def gap_in(song: Song, layers: Sequence[Floats], random: Random) -> Gap:
    """Hides one chord before anything is worked out, the key and the model included."""
    events = list(song.chords)
    at, chord = random.choice([(at, e.chord) for at, e in enumerate(events) if isinstance(e.chord, Chord)])
    events[at] = Event(parse_chord(GAP), events[at].beats)
    gapped = GappedSong(attrs.evolve(song, chords=events), ChordModel(layers, dict.fromkeys(NAMES, 1)))
    fillings = gapped.fillings([at])
    gapped.trials([at], fillings)
    offered = [(each.chords[0].root.pc, each.chords[0].chord_class) for each in fillings]
    return Gap(fold_of(song), fillings, offered.index((chord.root.pc, chord.chord_class)))


def fit(gaps: Sequence[Gap], names: Sequence[str]) -> dict[str, float]:
    """Gives the weights under which the hidden chords are likeliest. Only the evidence in `names` counts."""
    evidence = np.array([[[each.evidence[name] for name in names] for each in gap.fillings] for gap in gaps])
    hidden = np.arange(len(gaps)), np.array([gap.hidden for gap in gaps])

    def loss(weights: Any) -> Any:
        return weights @ weights / 2 - jax.nn.log_softmax(evidence @ weights, axis=1)[hidden].sum()

    bounds = [BOUNDS.get(name, (0, np.inf)) for name in names]
    with jax.enable_x64():
        best = optimize.minimize(jax.value_and_grad(loss), np.zeros(len(names)), jac=True, bounds=bounds).x
    return dict.fromkeys(NAMES, 0.0) | dict(zip(names, best.round(3).tolist(), strict=True))


def ranks(gaps: Sequence[Gap], names: Sequence[str]) -> list[int]:
    """Gives the cross-validated rank of each hidden chord. Ties count against it."""
    weights = [fit([gap for gap in gaps if gap.fold != fold], names) for fold in range(FOLDS)]
    shares = (confidences(gap.fillings, weights[gap.fold]) for gap in gaps)
    return [int((each >= each[gap.hidden]).sum()) for gap, each in zip(gaps, shares, strict=True)]


def main() -> None:
    """Prints the figures, and writes the chord model."""
    dry_run = is_dry_run(__doc__)
    jazz, random = corpus("jazz"), Random(0)
    charts = [chart_of(song) for song in (*jazz, *corpus("pop"))]
    without = [trained([chart for chart in charts if chart.fold != fold]) for fold in range(FOLDS)]
    gaps = [gap_in(song, without[fold_of(song)], random) for song in random.sample(jazz, GAPS)]
    for label, names in {
        "suggest": NAMES,
        "without the network": (*chord_model.ECHOES, *GRAMMAR),
        "without the model": ("usual", *chord_model.ECHOES),
        "without the song's repeats": ("usual", *GRAMMAR),
    }.items():
        found = ranks(gaps, names)
        first, top = (fmean(rank <= most for rank in found) for most in (1, 3))
        print(f"{label}: {first:.1%} first, {top:.1%} in the top 3")
    if dry_run:
        return
    layers = [np.round(layer / chord_model.STEP).astype(int).tolist() for layer in trained(charts)]
    data = {"weights": fit(gaps, NAMES), "layers": layers}
    chord_model.FILE.write_text(json.dumps(data, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
