"""How tokens relate to one another, remembered from one input to the next."""

from collections.abc import Callable, Iterable

from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Node

_MOST = 1024  # tokens that carry values need never repeat


class Related:
    """Stands for all equal tokens, and is far quicker to look up than they are."""

    def __init__(self, token: Node, kind: int, relation: Callable[[Node, Node], tuple[int, int]]) -> None:
        self.token, self.kind = token, kind
        self.towards = memoised(lambda later: relation(token, later.token))


class Relations:
    def __init__(
        self, relation: Callable[[Node, Node], tuple[int, int]], kind: Callable[[Node], int]
    ) -> None:
        self._relation, self._kind = relation, kind
        self._known: dict[Node, Related] = {}

    def of(self, tokens: Iterable[Node]) -> list[Related]:
        if len(self._known) > _MOST:
            self._known = {}
        known = self._known
        return [
            known.get(token) or known.setdefault(token, Related(token, self._kind(token), self._relation))
            for token in tokens
        ]
