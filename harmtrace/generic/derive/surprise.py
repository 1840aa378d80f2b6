"""This module measures how surprising each token is, if trees are drawn by the rarities of their rules.

The chance that an input starts with some tokens comes from the usual chart, with a twin for each row. The
twin reads only the start of what its row would, and counts all the ways in which that could go on.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import pairwise
from math import inf, log2
from typing import NamedTuple

from harmtrace._ext import chart
from harmtrace.generic.compile.symbols import Word, root_named
from harmtrace.generic.compile.tables import GAP
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.shapes import GrammarError, Type

_NONE = -1
_MAX_ROUNDS, _TOLERANCE = 20_000, 1e-13
_Production = tuple[int, int, int, int, int]


class _Prefixes(NamedTuple):
    """These tables have a state that is reached after each prefix of an input. Their costs are in bits."""

    native: chart.Tables
    bits: array[float]
    rows: int  # The twin of a row comes this much later.
    stopped: int  # the state after a prefix
    ended: int  # the state after a whole input
    finite: float  # the bits of the chance that a tree ends at all


def surprise(grammar: Grammar, tokens: Sequence[Word], start: object = None) -> list[float]:
    """Gives the surprise of each token in bits, given the tokens before it, and then that of the end.

    A token of n bits had a chance of 2 ** -n, so the sum is minus the base-2 logarithm of the chance of the
    whole input. Nothing is repaired: a token that cannot follow those before it gets infinity, and the tokens
    after it are read as a new input.
    """
    root = root_named(start, as_grammar(grammar).plan.roots)
    tables, prefixes = grammar.tables(root, False), grammar.derived(_prefixes, root)
    words = [
        [*rows, *((row + prefixes.rows, cost) for row, cost in rows)] for rows in map(tables.word, tokens)
    ]
    found: list[float] = []
    while True:
        sums = chart.Chart(prefixes.native, prefixes.bits, rest := words[len(found) :], per_bit=1)
        try:
            stopped, ended = sums.arrivals([prefixes.stopped, prefixes.ended])
        except OverflowError:
            cause = "its rules nest on their left so readily that no token need ever come"
            raise GrammarError(cause) from None
        possible = [prefixes.finite, *(bits for bits in stopped[1:] if bits < inf)]
        found += [max(after - before, 0) for before, after in pairwise(possible)]
        if len(possible) > len(rest):
            return [*found, max(ended[-1] - possible[-1], 0)]
        found.append(inf)


def _prefixes(grammar: Grammar, root: Type | None) -> _Prefixes:
    tables = grammar.tables(root, False)
    spans, entries, states, moves = tables.native.described()
    each = (chance for symbol in grammar.ground.symbols for chance in grammar.chances(symbol))
    bits = tables.uses.totals(list(map(_bits, each)))
    rows, stopped, ended = len(spans), states, states + 1
    ends = list(map(_bits, _chances_of_ending(rows, entries, moves, bits)))

    twins: list[tuple[int, int, int, float]] = []
    for (head, left, right, _, _), cost in zip(entries, bits, strict=False):
        twins.append((head, left, right, cost))
        if left == _NONE:
            twins.append((rows + head, _NONE, _NONE, cost))
        elif right == _NONE:
            twins.append((rows + head, rows + left, _NONE, cost))
        else:
            twins += [
                (rows + head, left, rows + right, cost),
                (rows + head, rows + left, _NONE, cost + ends[right]),
            ]
    steps: list[tuple[int, int, int, float]] = []
    for (head, left, right, _, _), cost in zip(moves, bits[len(entries) :], strict=True):
        steps.append((head, left, ended if right == _NONE else right, cost))
        if left != _NONE:
            steps.append((head, rows + left, stopped, cost + ends[rows + right]))
    twins.sort(key=lambda twin: twin[0])
    plain = [
        [(head, left, right, _NONE, chart.FREE) for head, left, right, _ in some] for some in (twins, steps)
    ]
    native = chart.Tables(spans * 2, plain[0], states + 2, plain[1])
    return _Prefixes(
        native, array("d", [each[3] for each in twins + steps]), rows, stopped, ended, ends[rows]
    )


def _chances_of_ending(
    rows: int, entries: list[_Production], moves: list[_Production], bits: Sequence[float]
) -> list[float]:
    """Gives, for each row and then each state, the chance that it grows into a finite tree."""
    import numpy as np

    later = [
        (rows + head, left, right if right == _NONE else rows + right) for head, left, right, _, _ in moves
    ]
    heads, lefts, rights = np.array([entry[:3] for entry in entries] + later).T
    weights = np.exp2(-np.array(bits))
    weights[(heads == GAP) | (lefts == GAP)] = 0
    ends = np.append(np.zeros(heads.max() + 1), 1)  # The last stands for a part that is not there.
    for _ in range(_MAX_ROUNDS):
        before, ends = ends, np.append(np.bincount(heads, weights * ends[lefts] * ends[rights]), 1)
        if np.max(ends - before) < _TOLERANCE:
            break
    return [float(each) for each in ends]


def _bits(chance: float) -> float:
    return -log2(chance) if chance else inf
