"""A derivation is a flat list of choices. This module builds the typed tree that it describes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, cast

import attrs

from harmtrace._ext.places import Linker
from harmtrace.generic.compile.plan import Plan
from harmtrace.generic.compile.symbols import Word
from harmtrace.generic.types.node import Index, Node, parts, type_of, typed
from harmtrace.generic.types.shapes import Type


@attrs.frozen
class Parse:
    """A parse is a typed tree, with the repairs by which it differs from the input.

    - `cost` is the total for its rules, its repairs, and whatever the `Setting` adds.
    - `positions` has, for each leaf, the position of the token that it read, or None if it was inserted.
    - `deleted` has the positions of the tokens that no leaf read.
    """

    tree: Node
    cost: int
    positions: tuple[int | None, ...]
    deleted: tuple[int, ...]

    @property
    def inserted(self) -> tuple[int, ...]:
        """Gives the numbers of the leaves that read no token, counted from the left."""
        return tuple(leaf for leaf, position in enumerate(self.positions) if position is None)


class Derivation:
    """A derivation is a parse whose tree is built only when it is asked for. It is pickled as that tree.

    Its `cost`, `positions` and `deleted` are as in a `Parse`.
    """

    def __init__(
        self, plan: Plan, root: Type | None, choices: list[int], tokens: Sequence[Word], cost: int = 0
    ) -> None:
        self._plan, self._start, self._choices, self.cost = plan, plan.starts[root], choices, cost
        self._tokens = tokens
        _, self._terminals, self.positions, self.deleted = plan.native.follow(self._start, choices)

    @cached_property
    def leaves(self) -> list[Node]:
        """Gives the tree's leaves. One that was inserted, or read one of several tokens, has plain values."""
        builders, tokens = self._plan.builders, self._tokens
        return [
            _leaf(builders[terminal][0], token)
            if at is not None and isinstance(token := tokens[at], Node)
            else builders[terminal][0]()
            for terminal, at in zip(self._terminals, self.positions, strict=True)
        ]

    @cached_property
    def nodes(self) -> list[Node]:
        """Builds the tree, and gives its nodes in pre-order."""
        steps, terminals, _, _ = self._plan.native.follow(self._start, self._choices)
        leaves, builders, rules = list(self.leaves), self._plan.builders, self._plan.rules
        values: list[Any] = []
        nodes = []
        for step in reversed(steps):
            build, arity = builders[step]
            if arity == 1:
                values[-1] = build(values[-1])
            elif terminals and step == terminals[-1]:
                values.append(leaves.pop())
                terminals.pop()
            else:
                values.append(build(*[values.pop() for _ in range(arity)]))
            if rules[step]:
                nodes.append(values[-1])
        return nodes[::-1]

    @property
    def parse(self) -> Parse:
        """Builds the tree, and gives it with its cost and repairs."""
        return Parse(self.nodes[0], self.cost, tuple(self.positions), tuple(self.deleted))

    def add_to(self, linker: Linker[Any]) -> None:
        """Gives the linker each node's rule and parent, without building the node. See `locate`."""
        self._plan.native.follow(self._start, self._choices, linker)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.nodes[0].__reduce__()


@lru_cache(maxsize=4096)
def _leaf(build: Callable[[], Node], token: Node) -> Node:
    """Gives the leaf that read a token. It has the token's values, and its indices if they are unshifted."""
    pairs = zip(parts(token), parts(terminal := build()), strict=True)
    values = [
        plain if isinstance(plain, Index) and not isinstance(part, type(plain)) else part
        for part, plain in pairs
    ]
    return typed(cast(Type, type_of(terminal)), *values)
