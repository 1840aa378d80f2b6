"""Finds where in the bar a recording's chords change, and which of its passages come back."""

from __future__ import annotations

from math import ceil

import numpy as np

from harmtrace.compose.chord_chain import Beliefs, Floats, normalised

_PERIODS = {4: (2, 4, 8), 3: (3, 6, 12)}  # in beats, for each metre
_NEVER_SURE = 0.01
_OPENS, _CLOSES = 0.002, 0.1  # the chances, at each row, that a repeat at some distance starts, or ends
_VARIED = 0.05  # the chance that a repeat has another chord
_UNHEARD = 8  # rows' worth of belief that a song may have any chord
_TWINS = 8  # the rows that have a say in each other row
_STRETCH = 640  # Repeats are looked for within so many rows, which keeps the time linear.


def rate_of_change(evidence: Floats) -> float:
    """Gives the share of rows with a new chord that best explains how alike neighbouring rows are."""
    alike = (evidence[1:] * evidence[:-1]).sum(axis=1) * evidence.shape[1]
    rates = np.arange(_NEVER_SURE, 1, _NEVER_SURE)
    fit = np.log(rates + np.outer(alike, 1 - rates)).sum(axis=0) + np.log(rates * (1 - rates))
    return float(rates[fit.argmax()])


def metre_of(changed: Floats, onsets: Floats) -> tuple[int, Floats]:
    """Gives the beats in a bar, and each row's chance of a new chord, going by the other rows on its beat."""
    found = {}
    for metre, periods in _PERIODS.items():
        rates = np.full(len(changed), changed.sum() / (len(changed) + 1))
        for period in periods:  # What a shorter period says counts as one more row.
            _, beat, rows = np.unique(
                onsets.round(3) % period // 0.25, return_inverse=True, return_counts=True
            )
            rates = (np.bincount(beat, changed)[beat] - changed + rates) / rows[beat]
        found[metre] = rates.clip(_NEVER_SURE, 1 - _NEVER_SURE)
    return max(
        found.items(), key=lambda each: changed @ np.log(each[1]) + (1 - changed) @ np.log(1 - each[1])
    )


def support(evidence: Floats, beliefs: Beliefs) -> Floats:
    """Gives each row a factor for each sound, from the song's other chords and from the row's repeats."""
    stretches = np.array_split(np.arange(len(evidence)), ceil(len(evidence) / _STRETCH))
    return np.vstack([_support(evidence[at], beliefs.expected[at], beliefs.sounds[at]) for at in stretches])


def _support(evidence: Floats, expected: Floats, sounds: Floats) -> Floats:
    elsewhere = normalised(sounds.sum(axis=0) - sounds + _UNHEARD / sounds.shape[1])
    usual = elsewhere.mean(axis=0)
    # How much better one row's chord explains another row than the chain does by itself.
    odds = sounds @ _lift(evidence, (1 - 2 * _VARIED) * expected + 2 * _VARIED * usual).T
    repeats = _repeats((1 - _VARIED) * np.sqrt(odds * odds.T) + _VARIED)
    twins = np.argsort(-repeats, axis=1)[:, :_TWINS]
    chances = (1 - _VARIED) * np.take_along_axis(repeats, twins, axis=1)[:, :, None]
    said = (chances * _lift(evidence, usual)[twins] + 1 - chances).prod(axis=1)
    # The rules and the repeats have said much of what the other chords say, so those count for a third.
    return ((1 - _VARIED) * _lift(said, usual) + _VARIED) * np.cbrt(elsewhere)


def _lift(evidence: Floats, prior: Floats) -> Floats:
    """Gives the factor by which evidence raises the chance of each sound."""
    found: Floats = evidence / (evidence * prior).sum(axis=1, keepdims=True)
    return found


def _repeats(odds: Floats) -> Floats:
    """Gives the chance that one row repeats another, from the odds of the pairs before and after that pair.

    Each diagonal is a hidden chain of two states, which are in a repeat and out of it.
    """
    ahead, behind = np.full_like(odds, _OPENS / _CLOSES), np.ones_like(odds)
    for at in range(1, len(odds)):
        before, after = (ahead[at - 1] * odds[at - 1])[:-1], (behind[-at] * odds[-at])[1:]
        ahead[at, 1:] = (before * (1 - _CLOSES) + _OPENS) / (before * _CLOSES + 1 - _OPENS)
        behind[-at - 1, :-1] = (after * (1 - _CLOSES) + _CLOSES) / (after * _OPENS + 1 - _OPENS)
    np.fill_diagonal(ahead, 0)
    return 1 - 1 / (1 + ahead * behind)
