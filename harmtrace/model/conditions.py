"""This module finds where the rules' conditions on their neighbours fail, such as `may_end`."""

from collections.abc import Iterable, Sequence
from inspect import getattr_static
from itertools import compress, count
from typing import TypeAlias

from harmtrace.generic import Node, memoised
from harmtrace.model.categories import Harmony
from harmtrace.model.vocabulary import Quality

Move: TypeAlias = tuple[type[Quality], int, type[Quality]]  # two classes, and the semitones between the roots
Bans: TypeAlias = dict[type[Node], list[int]]


class Condition:
    """This is one method of `Harmony`, for all the rules that may refuse a move by it."""

    def __init__(self, rules: Iterable[type[Node]], method: str) -> None:
        usual = getattr_static(Harmony, method)
        self._rules = [
            rule
            for rule in rules
            if issubclass(rule, Harmony) and (rule.leads_by or getattr_static(rule, method) is not usual)
        ]
        self._refused = memoised(lambda move: [not getattr(rule, method)(*move) for rule in self._rules])

    def failures(self, moves: Sequence[Move], first: int) -> Bans:
        """Gives the moves that each rule refuses. They are numbered from `first`."""
        by_rule = zip(self._rules, zip(*map(self._refused, moves), strict=True), strict=False)
        return {rule: list(compress(count(first), refused)) for rule, refused in by_rule if any(refused)}
