"""Turns a chord recogniser's probabilities into the chords that were likely played.

A chain in time, whose steps are derived from the model's rules, finds where the chords change and what they
could be. The model's chart then chooses among those candidates.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harmtrace.analysis import KeyLike, as_key
from harmtrace.analysis.evidence import Masks, hear
from harmtrace.compose import recogniser_output, recurrence
from harmtrace.compose.chord_chain import ChordChain, Floats, Vocabulary, normalised
from harmtrace.compose.recogniser_output import Candidates, Label
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Forest, Node, fits, tokens_of
from harmtrace.model import Model, ModelLike, load_model
from harmtrace.model.choice import default_model
from harmtrace.music import Chord, Event, Key, NoChord, Song

_MAPPING_TRUST, _MAPPING_BEATS = 4, 4
_CONTENDER = 6  # A chord is charted if the chain puts it within so many bits of the best.
# The chain has used the rules once already, so one of its bits counts as several of the chart's.
_CHAIN_BITS = 3


def decode(
    positions: Sequence[Candidates] | ArrayLike,
    key: KeyLike = None,
    model: ModelLike = None,
    trust: float | None = None,
    *,
    labels: Iterable[Label] | None = None,
    beats: ArrayLike | None = None,
) -> list[Chord | NoChord]:
    """Gives the chord that was likely played at each position. It is never one whose weight there is 0.

    `positions` is a matrix of probabilities, with a row for each beat or segment and a column for each of
    `labels`. Without `labels` it is a list of mappings from chords to weights. `beats` is the length of all
    rows, or of each. The weights are raised to the power `trust`. Both are 1 for a matrix and 4 for mappings.
    """
    if not (trust is None or (isinstance(trust, Real) and 0 < trust < inf)):
        raise HarmTraceError(f"trust must be above 0, not {trust!r}")
    if labels is None:
        weights, chords = recogniser_output.from_mappings(positions)
        trust, beats = trust or _MAPPING_TRUST, _MAPPING_BEATS if beats is None else beats
    else:
        weights, chords = recogniser_output.from_matrix(positions, labels)
    lengths = recogniser_output.lengths(1 if beats is None else beats, len(weights))
    if not any(isinstance(chord, Chord) for chord in chords) or not len(weights):
        return [chords[row.argmax()] for row in weights]

    vocabulary = Vocabulary(chords)
    sounds: list[Chord | NoChord] = [*vocabulary.chords, NoChord()]
    evidence = np.zeros((len(weights), len(sounds)))
    np.add.at(evidence.T, vocabulary.numbers, (weights / weights.max(axis=1, keepdims=True)).T)
    evidence = normalised((evidence / evidence.max(axis=1, keepdims=True)) ** float(trust or 1))
    if model is None:
        model = default_model(_song(sounds, evidence.argmax(axis=1), lengths)[0])
    model = load_model(model)
    given = as_key(key, model)

    chain = ChordChain(model, vocabulary, given if isinstance(given, Key) else None)
    metre, chances = _in_time(chain, evidence, lengths)
    chosen = _charted(chances, sounds, lengths, metre, given, model)
    # Several labels may be one sound, as C#7 and Db7 are.
    return [chords[at] for at in np.where(vocabulary.numbers == chosen[:, None], weights, -1).argmax(axis=1)]


def _in_time(chain: ChordChain, evidence: Floats, lengths: Floats) -> tuple[int, Floats]:
    """Gives the metre and each row's chance of each sound. The chain finds the bars, and then the repeats."""
    onsets = lengths.cumsum() - lengths
    beliefs = chain.beliefs(evidence, np.full(len(evidence), recurrence.rate_of_change(evidence)))
    beliefs = chain.beliefs(evidence, recurrence.metre_of(beliefs.changes, onsets)[1])
    metre, changes = recurrence.metre_of(beliefs.changes, onsets)
    return metre, chain.beliefs(evidence * recurrence.support(evidence, beliefs), changes).sounds


def _charted(
    chances: Floats,
    sounds: Sequence[Chord | NoChord],
    lengths: Floats,
    metre: int,
    key: KeyLike,
    model: Model,
) -> NDArray[np.int64]:
    """Gives each row's sound in the cheapest tree. The likeliest sounds set the timing and the keys."""
    chosen: NDArray[np.int64] = chances.argmax(axis=1)
    song, runs = _song(sounds, chosen, lengths, metre)
    hearing = hear(song, key, model)
    home = hearing.home.key
    absent = tuple(quality for quality in model.classes if not quality.occurs_in(song.chords, home))
    words: list[dict[Node, int]] = []
    meant: list[dict[Node, int]] = []  # the sound of each leaf but the first
    forest = hearing.forest(Masks())
    for token in hearing.tokens:
        rows = np.concatenate([runs[at] for at in token.chords])
        words.append({token.leaf: 0})
        meant.append({})
        with np.errstate(divide="ignore"):
            bits = -np.log2(chances[rows]).mean(axis=0)
        if len(token.chords) == 1:  # Chords that merge into one token stay as they are.
            bits -= bits.min()
            for number in np.argsort(bits, kind="stable")[1 : (bits < _CONTENDER).sum()].tolist():
                chord = sounds[number]
                if isinstance(chord, Chord) and (leaf := model.leaf(chord, home, absent)) not in words[-1]:
                    words[-1][leaf] = round(_CHAIN_BITS * forest.per_bit * bits[number])
                    meant[-1][leaf] = number

    parse = next(Forest(model, words, model.start(home), forest.setting).derivations()).parse
    for at, terminal in zip(parse.positions, tokens_of(parse.tree), strict=True):
        if at is not None:
            read = next((leaf for leaf in words[at] if fits(leaf, terminal)), None)
            if read in meant[at]:
                chosen[runs[hearing.tokens[at].chords[0]]] = meant[at][read]
    return chosen


def _song(
    sounds: Sequence[Chord | NoChord], chosen: NDArray[np.int64], lengths: Floats, metre: int = 4
) -> tuple[Song, list[NDArray[np.int64]]]:
    """Gives the song that has these sounds, and the rows of each of its chords."""
    runs = np.split(np.arange(len(chosen)), np.flatnonzero(np.diff(chosen)) + 1)
    events = [Event(sounds[chosen[run[0]]], float(lengths[run].sum())) for run in runs]
    return Song(events, beats_per_bar=metre), runs
