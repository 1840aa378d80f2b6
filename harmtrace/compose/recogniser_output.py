"""Checks a chord recogniser's output, and brings it into one form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from harmtrace.compose.chord_chain import Floats
from harmtrace.errors import HarmTraceError, expect
from harmtrace.music import Chord, NoChord, parse_chord

Label: TypeAlias = str | Chord | NoChord
Candidates: TypeAlias = Mapping[str, float] | Mapping[Chord, float]

_WEIGHTS = "weights must be finite and not negative, and one must be above 0"


class RecogniserOutput(NamedTuple):
    """A matrix of weights, with a row for each position and a column for each label."""

    weights: Floats
    labels: list[Chord | NoChord]


def from_mappings(positions: Sequence[Candidates] | ArrayLike) -> RecogniserOutput:
    """Reads a list of mappings from chords to weights."""
    if not isinstance(positions, Iterable) or getattr(positions, "ndim", 1) != 1:
        raise HarmTraceError("give a list of mappings from chords to weights, or a matrix with its labels")
    rows: list[Mapping[Any, float]] = []
    chords: dict[Label, Chord | NoChord] = {}
    for number, row in enumerate(positions, 1):
        try:
            if not isinstance(row, Mapping):
                raise HarmTraceError("it must map chords to weights, or else the matrix needs its labels")
            given = row.values()
            if not (all(isinstance(weight, Real) and 0 <= weight < inf for weight in given) and any(given)):
                raise HarmTraceError(_WEIGHTS)
            chords |= {label: _chord(label) for label in row}
        except HarmTraceError as error:
            raise error.at(f"position {number}") from None
        rows.append(row)
    weights = np.array([[row.get(label, 0) for label in chords] for row in rows], float)
    return RecogniserOutput(weights, list(chords.values()))


def from_matrix(matrix: object, labels: Iterable[Label]) -> RecogniserOutput:
    """Reads a matrix of weights that has a column for each label."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise HarmTraceError("labels must be a list of chords, one for each column")
    chords = []
    for number, label in enumerate(labels, 1):
        try:
            chords.append(_chord(label))
        except HarmTraceError as error:
            raise error.at(f"label {number}") from None
    weights = _numbers(matrix, "with labels, the matrix must be rows of numbers, all of one length")
    if weights.shape == (0,):
        return RecogniserOutput(weights, chords)
    if weights.shape[1:] != (len(chords),):
        hint = ": transpose it" * (weights.shape[::-1][1:] == (len(chords),))
        raise HarmTraceError(
            f"the matrix must have a column for each of the {len(chords)} labels, "
            f"but its shape is {weights.shape}{hint}"
        )
    sound = ((weights >= 0) & (weights < inf)).all(axis=1) & weights.any(axis=1)
    if not sound.all():
        hint = " (for logarithms, pass their exponentials)" * bool((weights < 0).any())
        raise HarmTraceError(_WEIGHTS + hint).at(f"row {sound.argmin() + 1}")
    return RecogniserOutput(weights, chords)


def lengths(beats: ArrayLike, rows: int) -> Floats:
    """Gives each row's beats, from one number for all or one for each."""
    found = _numbers(beats, "beats must be a number, or a list of numbers")
    if found.shape not in ((), (rows,)):
        raise HarmTraceError(f"beats must have a length for each of the {rows} rows, not shape {found.shape}")
    if not ((found > 0) & (found < inf)).all():
        raise HarmTraceError("beats are the lengths of the rows, so they must be finite and above 0")
    return np.full(rows, found)


def _chord(label: Label) -> Chord | NoChord:
    expect("a label", label, str | Chord | NoChord, "a chord or its name")
    return parse_chord(str(label)) if isinstance(label, str) else label


def _numbers(given: object, complaint: str) -> Floats:
    try:
        return np.asarray(given, float)
    except (TypeError, ValueError):
        raise HarmTraceError(complaint) from None
