"""Measures how far `decode` improves on a simulated chord recogniser, beside a hidden Markov model.

python -m benchmarks.decoding [--charts N] [--noise SIGMA] [--seed N]
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from itertools import groupby
from random import Random
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from benchmarks.common import corpus, cpu_name
from fitting.folds import FOLDS, fold_of
from harmtrace import Chord, Song, decode, parse_chord
from harmtrace.analysis import home_key
from harmtrace.keys import KEYS, number_of
from harmtrace.model import load_model
from harmtrace.music import Pitch

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

KINDS = {"maj": "maj7", "min": "m7", "dom7": "7", "dim": "dim7"}
STYLES = {"jazz": KINDS, "pop": KINDS | {"maj": "", "min": "m", "dim": "dim"}}  # each class's template
SILENCE = 12 * len(KINDS)  # A chord's number is its root + 12 * its class.
SMOOTHING = 0.1


class Chart(NamedTuple):
    fold: int
    key: int
    chords: Numbers  # one for each row
    beats: Numbers


def labels_of(style: str) -> list[str]:
    return [f"{Pitch.of(root)}{kind}" for kind in STYLES[style].values() for root in range(12)] + ["N"]


def by_segment(song: Song, style: str) -> Chart:
    """Gives a row for each chord, however long it is held. Changes are moved to the nearest beat."""
    numbers = [
        chord.root.pc + 12 * list(KINDS).index(chord.chord_class) if isinstance(chord, Chord) else SILENCE
        for chord in (event.chord for event in song.chords)
    ]
    beats = np.repeat(numbers, np.diff(np.round([*song.onsets(), song.beats]).astype(int)))
    chords, lengths = np.array([(chord, len(list(run))) for chord, run in groupby(beats)]).T
    return Chart(fold_of(song), number_of(home_key(song, None, load_model(style))), chords, lengths)


def by_beat(chart: Chart) -> Chart:
    return chart._replace(chords=np.repeat(chart.chords, chart.beats), beats=np.ones(chart.beats.sum(), int))


def recognised(chart: Chart, labels: Sequence[str], noise: float, random: np.random.Generator) -> Floats:
    """Adds noise to each row's twelve pitch classes, and gives the probability of each label."""
    templates = np.zeros((len(labels), 12))
    for template, chord in zip(templates, map(parse_chord, labels), strict=True):
        if isinstance(chord, Chord):
            template[[(chord.root.pc + tone) % 12 for tone in chord.semitones]] = 1
    heard = templates[chart.chords] + random.normal(0, noise, (len(chart.chords), 12))
    return np.asarray(softmax(-((heard[:, None] - templates) ** 2).sum(axis=2) / (2 * noise**2), axis=1))


class Markov:
    """Bigrams of chords that are counted from the key, in major and in minor."""

    def __init__(self, charts: Sequence[Chart]) -> None:
        chords = np.arange(SILENCE)
        from_key = [np.append(chords - chords % 12 + (chords - key) % 12, SILENCE) for key in range(KEYS)]
        counts = np.full((2, SILENCE + 1, SILENCE + 1), SMOOTHING)
        for chart in charts:
            from_tonic = from_key[chart.key][chart.chords]
            np.add.at(counts[chart.key // 12], (from_tonic[:-1], from_tonic[1:]), 1)
        by_key = np.array([counts[key // 12][np.ix_(order, order)] for key, order in enumerate(from_key)])
        self.first = by_key.sum(axis=2) / by_key.sum(axis=(1, 2))[:, None]
        self.moves = by_key / by_key.sum(axis=2, keepdims=True)

    def decode(self, matrix: Floats) -> Numbers:
        """Gives each row's likeliest chord, in the key under which the whole input is likeliest."""
        ahead, forward, likelihoods = self.first, [], np.zeros(KEYS)
        for row in matrix:
            totals = (here := ahead * row).sum(axis=1, keepdims=True)
            likelihoods += np.log(totals[:, 0])
            forward.append(here / totals)
            ahead = (forward[-1][:, None] @ self.moves)[:, 0]
        key, behind, found = likelihoods.argmax(), np.ones(SILENCE + 1), []
        for row, before in zip(matrix[::-1], forward[::-1], strict=True):
            found.append((before[key] * behind).argmax())
            behind = self.moves[key] @ (row * behind)
            behind /= behind.sum()
        return np.array(found[::-1])


def compare(
    name: str, charts: Sequence[Chart], tried: Sequence[int], labels: list[str], noise: float
) -> None:
    """Prints the share of rows that are right, which is averaged over the charts."""
    markovs = [Markov([chart for chart in charts if chart.fold != fold]) for fold in range(FOLDS)]
    numbers = {parse_chord(label): at for at, label in enumerate(labels)}
    random, right, seconds = np.random.default_rng(0), [], []
    for chart in (charts[at] for at in tried):
        matrix, start = recognised(chart, labels, noise, random), perf_counter()
        theirs, middle = markovs[chart.fold].decode(matrix), perf_counter()
        ours = decode(matrix, labels=labels, beats=chart.beats)
        seconds.append((middle - start, perf_counter() - middle))
        found = matrix.argmax(axis=1), theirs, np.array([numbers[chord] for chord in ours])
        right.append([np.mean(each == chart.chords) for each in found])
    (heard, markov, decoded), times = np.transpose(right), 1000 * np.median(seconds, axis=0)
    gain = decoded - markov
    print(
        f"{name}: as heard {heard.mean():.3f}, HMM {markov.mean():.3f} in {times[0]:.0f} ms, "
        f"decode {decoded.mean():.3f} in {times[1]:.0f} ms, "
        f"gain {gain.mean():+.3f} ± {gain.std(ddof=1) / len(gain) ** 0.5:.3f}"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--charts", type=int, default=200, help="how many of each style are decoded")
    parser.add_argument("--noise", type=float, default=0.5, help="its standard deviation")
    parser.add_argument("--seed", type=int, default=1, help="picks the charts")
    options = parser.parse_args()
    print(cpu_name())
    for style in STYLES:
        charts = [by_segment(song, style) for song in corpus(style)]
        tried = Random(options.seed).sample(range(len(charts)), options.charts)
        for name, rows in (("beat", list(map(by_beat, charts))), ("segment", charts)):
            compare(f"{style} by {name}", rows, tried, labels_of(style), options.noise)


if __name__ == "__main__":
    main()
