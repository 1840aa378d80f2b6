"""This module counts which token tends to follow which, if trees are drawn by the rarities of their rules.

The counts are expectations over all finite trees, and need no sampling. They take no account of spans.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from harmtrace.generic.compile.symbols import root_named
from harmtrace.generic.compile.tables import GAP
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.shapes import Type

Floats: TypeAlias = NDArray[np.float64]

_MAX_ROUNDS, _TOLERANCE = 500, 1e-6


def bigrams(grammar: Grammar, tokens: Sequence[Node], start: object = None) -> Floats:
    """Gives a matrix of how often, in an average tree, `tokens[row]` comes just before `tokens[column]`.

    Tokens that fit the same terminal share its counts evenly.
    """
    root = root_named(start, as_grammar(grammar).plan.roots)
    tables, pairs = grammar.tables(root, False), grammar.derived(_of_terminals, root)
    places = {row: at for at, (row, _) in enumerate(tables.terminals)}
    shares = np.zeros((len(places), len(tokens)))
    for at, token in enumerate(tokens):
        shares[[places[row] for row, _ in tables.word(token)], at] = 1
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
    return shares.T @ pairs @ shares


def _of_terminals(grammar: Grammar, root: Type | None) -> Floats:
    """Gives the same matrix for the terminals of the tables."""
    from scipy import sparse  # slow to import, and the result is kept

    tables = grammar.tables(root, False)
    spans, entries, states, moves = tables.native.described()
    rows, size = len(spans), len(spans) + states + 1
    # Rows and states are symbols alike. The last symbol stands for a part that is not there.
    later = [(rows + head, left, right if right < 0 else rows + right) for head, left, right, _, _ in moves]
    heads, lefts, rights = np.array([entry[:3] for entry in entries] + later).T % size
    each = [chance for symbol in grammar.ground.symbols for chance in grammar.chances(symbol)]
    weights = np.exp(tables.uses.totals(np.log(np.maximum(each, 1e-300)).tolist()))
    weights[(heads == GAP) | (lefts == GAP)] = 0
    terminals = [row for row, _ in tables.terminals]
    nothing, read = np.zeros(size), np.zeros((size, len(terminals)))
    nothing[-1], read[terminals, range(len(terminals))] = 1, 1

    # Leaving out the trees that never end changes the chance of each production.
    ends = _fixed_point(
        lambda ends: nothing + np.bincount(heads, weights * ends[lefts] * ends[rights], size), nothing
    )
    weights *= ends[lefts] * ends[rights] / np.maximum(ends[heads], 1e-300)
    silent = weights * ~np.isin(heads, terminals)
    empty = _fixed_point(
        lambda no: nothing + np.bincount(heads, silent * no[lefts] * no[rights], size), nothing
    )

    def down(to_left: Floats, to_right: Floats) -> sparse.csr_array:
        places = np.tile(heads, 2), np.concatenate([lefts, rights])
        return sparse.csr_array((np.concatenate([to_left, to_right]), places), shape=(size, size))

    leftmost, rightmost = down(weights, weights * empty[lefts]), down(weights * empty[rights], weights)
    firsts = _fixed_point(lambda found: read + leftmost @ found, read)
    lasts = _fixed_point(lambda found: read + rightmost @ found, read)
    above, top = down(weights, weights).T, np.eye(1, size, rows)[0]
    uses = _fixed_point(lambda found: top + above @ found, top)[heads] * weights
    return np.asarray((lasts[lefts].T * uses) @ firsts[rights])


def _fixed_point(step: Callable[[Floats], Floats], found: Floats) -> Floats:
    """Repeats a step that only ever raises the numbers, until it hardly does."""
    for _ in range(_MAX_ROUNDS):
        before, found = found, step(found)
        if (found - before).max() < _TOLERANCE:
            break
    return found
