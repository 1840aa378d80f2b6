"""This is the error-correcting parser. It finds the cheapest trees for any tokens, and their chances."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

from harmtrace.generic.compile.symbols import Word
from harmtrace.generic.derive.derivation import Parse
from harmtrace.generic.derive.forest import Forest, Setting, Stretch
from harmtrace.generic.grammar import Grammar

_NEGLIGIBLE = 1e-12


def parse(
    grammar: Grammar, tokens: Sequence[Word], start: object = None, setting: Setting | None = None
) -> Parse:
    """Gives the cheapest typed tree for some tokens, deleting and inserting tokens where it must.

    - `tokens` are instances of the grammar's terminals. A position may instead offer several, as a mapping
      from each to an extra cost.
    - `start` picks one instance of a generic root, such as `Root[A]`.
    - `setting` adds timing, evidence and constraints.

    The result has the `tree`, its `cost`, and what was `deleted` and `inserted`.
    """
    return next(parses(grammar, tokens, start, setting))


def parses(
    grammar: Grammar, tokens: Sequence[Word], start: object = None, setting: Setting | None = None
) -> Iterator[Parse]:
    """Yields the parses from the cheapest up. The parameters are as for `parse`.

    Each is found only when it is asked for, so `islice` gives the k best. A subtree that is wholly inserted
    appears only in its cheapest form.
    """
    return (derivation.parse for derivation in Forest(grammar, tokens, start, setting).derivations())


def posteriors(
    grammar: Grammar, tokens: Sequence[Word], start: object = None, setting: Setting | None = None
) -> dict[Stretch, float]:
    """Maps `(rule, start, stop)` to the chance that the rule covers exactly those tokens.

    The parameters are as for `parse`. The chances are over the trees that need no repair, or over all parses
    if there are none. A tree that costs 2 more is half as likely, unless the grammar has a `temperature`.
    Chances below 1e-12 are left out.
    """
    setting = setting or Setting()
    forest = Forest(grammar, tokens, start, setting._replace(repairs=False))
    if forest.bits == inf:
        forest = Forest(grammar, tokens, start, setting)
    return forest.expectation(_NEGLIGIBLE).stretches
