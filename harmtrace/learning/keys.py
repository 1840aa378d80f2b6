"""Fitting the evidence for keys: that for the home key, that of each chord, and what home adds to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from harmtrace.keys import HOMES_KEPT, KEYS, KeyFinder, number_of
from harmtrace.keys.weights import SCALE, Table, no_scores
from harmtrace.learning.chains import Array, Chain, Fitted, fit_chains
from harmtrace.learning.labels import Example
from harmtrace.model import Model
from harmtrace.model.key_weights import KeyWeights
from harmtrace.music.held import Held

# How likely a label is to name one particular wrong key, against the right one: for a song, and at a chord.
_WRONG, _LOCALLY_WRONG = 0.003, 0.01
_SECOND_CHOICE = 0.7  # the same for a key that is right but not the first
_UNSURE = 0.3  # the weight of a song whose home key is one of several
ROUNDS = 150  # at most, for each table
_PIECE, _PASSAGES = 7, (8, 16, 24)  # chords


class Heard:
    """An example as the key finder hears it. Its features are found once, however often it is fitted on."""

    def __init__(self, example: Example, model: Model) -> None:
        self.example, self._model, self._held = example, model, Held.of(example.song)
        self.finder = KeyFinder(self._held.heard, model)

    @cached_property
    def home(self) -> Chain:
        """This is the song as a chain of one position, labelled with its home key."""
        label = np.full((1, KEYS), _WRONG)
        label[0, list(self.example.homes)] = 1
        weight = _UNSURE if self.example.song.extra.get("home_keys") else 1
        return Chain(self.finder.features.home(), self.finder.style, [0], label, weight)

    @cached_property
    def local(self) -> Chain:
        """This is the song as a chain of spans, labelled with their local keys."""
        finder = self.finder
        label = np.full((len(finder.spans), KEYS), _LOCALLY_WRONG)
        for row, span in zip(label, finder.spans, strict=True):
            right = list(self.example.keys[self._held.runs[span.first][0]])
            row[right or slice(None)] = _SECOND_CHOICE
            row[right[:1]] = 1
        strengths = [span.strength for span in finder.spans]
        return Chain(finder.features.local(), finder.style, strengths, label, finder.features.weight)

    def given_home(self, weights: KeyWeights) -> Chain:
        """Gives the chain for what home adds to the other `weights`. An unlabelled home is estimated."""
        finder = KeyFinder(self._held.heard, self._model, weights)
        homes = [(home, 1.0) for home in self.example.homes[:1]]
        homes = homes or [(number_of(key), chance) for key, chance in finder.ranked(top=HOMES_KEPT)]
        known = np.reshape(finder.local_scores, (-1, KEYS)) * finder.features.discount / SCALE
        return self.local._replace(hits=finder.features.given_home(homes), known=known)


def fit_keys(
    songs: Sequence[Heard], model: Model, firmness: float, advance: Callable[[int], None]
) -> KeyWeights:
    """Gives the weights under which the labels are likeliest, where they have any to learn from."""
    data: dict[str, Any] = dict(model.present_key_weights.data)
    songs = [song for song in songs if song.finder.spans]

    def fitted(name: str, chains: Sequence[Chain], changes: str, rarest: float = 1) -> None:
        table = Table(data[name])
        chains = [chain._replace(known=_scores(table, chain)) for chain in chains]
        held = firmness * np.array(model.key_features.firmness[name])
        found = fit_chains(chains, held, data[changes], rarest, ROUNDS, advance)
        data[name] = _sum(data[name], found)
        data[changes] = found.changes

    if homes := [song.home for song in songs if song.example.homes]:
        fitted("home", homes, "changes")
    if local := [song for song in songs if song.example.keys]:
        # Tonics come from whole recordings, which go round the same chords, so each piece must show its key.
        pieces = [
            part
            for song in local
            for part in (song.local.cut(_PIECE) if song.example.only_tonics else [song.local])
        ]
        fitted("local", pieces, "changes", model.key_features.rarest * len(pieces))
        so_far = KeyWeights(dict(data))
        # People also type a few bars of triads, and no whole recording shows what home is worth in those.
        short = [
            Heard(passage, model)
            for song in local
            if song.example.only_tonics
            for passage in song.example.passages(_PASSAGES)
        ]
        chains = [song.given_home(so_far) for song in (*local, *short) if song.finder.spans]
        fitted("given_home", chains, "changes_given_home", model.key_features.rarest * len(chains))
    return KeyWeights(data)


def _scores(table: Table, chain: Chain) -> Array:
    """Adds what the table says of the chain's features to what is already known."""
    scores: Array = (
        np.reshape(table.scores(chain.hits, chain.style, no_scores(len(chain.strengths))), (-1, KEYS)) / SCALE
    )
    return scores if chain.known is None else scores + chain.known


def _sum(present: dict[str, list[int]], found: Fitted) -> dict[str, list[int]]:
    added = {name: np.add(row, present.get(name, 0)).tolist() for name, row in found.rows.items()}
    return present | {name: row for name, row in added.items() if any(row)}
