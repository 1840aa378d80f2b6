"""How tokens relate to one another, remembered from one input to the next."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import TypeAlias, TypeVar

from harmtrace.generic.types.node import Node

T = TypeVar("T")
Pair: TypeAlias = tuple[int, int]

_MOST = 512  # tokens that are remembered, as those that carry values need never repeat


class Relations:
    def __init__(self, relation: Callable[[Node, Node], Pair], kind: Callable[[Node], int]) -> None:
        self._anew = partial(_Memory, relation, kind)
        self._memory = self._anew()

    def among(self, tokens: Sequence[Node]) -> tuple[list[int], list[int], list[list[Pair]]]:
        """A code for each token, from 0, and by those codes their kinds and how any two relate."""
        if len(self._memory) > _MOST:
            self._memory = self._anew()
        return self._memory.among(tokens)


class _Memory:
    """Equal tokens share a number, by which they are far quicker to look up."""

    def __init__(self, relation: Callable[[Node, Node], Pair], kind: Callable[[Node], int]) -> None:
        self._relation, self._kind = relation, kind
        self._numbers: dict[Node, int] = {}
        self._known: dict[int, tuple[Node, int, dict[int, Pair]]] = {}  # with its kind, and its relations
        self._fresh = count()
        self._pairs: dict[Pair, Pair] = {}

    def __len__(self) -> int:
        return len(self._known)

    def among(self, tokens: Sequence[Node]) -> tuple[list[int], list[int], list[list[Pair]]]:
        numbers = {identity: self._number(token) for identity, token in by_identity(tokens).items()}
        codes = dict(zip(dict.fromkeys(numbers.values()), count(), strict=False))
        known, rows = [self._known[number] for number in codes], []
        for token, _, towards in known:
            if not towards.keys() >= codes.keys():
                for later in codes.keys() - towards.keys():
                    pair = self._relation(token, self._known[later][0])
                    towards[later] = self._pairs.setdefault(pair, pair)
            rows.append(list(map(towards.__getitem__, codes)))
        return [codes[numbers[id(token)]] for token in tokens], [kind for _, kind, _ in known], rows

    def _number(self, token: Node) -> int:
        if (number := self._numbers.get(token)) is None:
            self._known[number := next(self._fresh)] = token, self._kind(token), {}
            number = self._numbers.setdefault(token, number)
        return number


def by_identity(tokens: Sequence[T]) -> dict[int, T]:
    """By identity, which is far quicker to tell than equality."""
    return dict(zip(map(id, tokens), tokens, strict=True))
