"""These classes make up a plain context-free grammar, which is called the ground grammar.

A derivation is a list of *choices*. Each picks a production for the leftmost symbol that has none yet.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple, TypeAlias

import attrs

from harmtrace.generic.compile.depth import Nesting
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node, parts
from harmtrace.generic.types.reflect import read
from harmtrace.generic.types.shapes import GrammarError, Shape, Type

# Among the choices of a derivation, this one passes over a token.
DELETE = -1
# A word is one position of the input. It holds a token, or several with an extra cost for each.
Word: TypeAlias = Node | Mapping[Node, int]
# A route leads down to a symbol. Each step is a choice of production, and a place in its body.
Route: TypeAlias = tuple[tuple[int, int], ...]

# A context is a frame, with an index of the family that the root takes. In harmony it is a local key.
Context: TypeAlias = tuple[type[Index] | None, type[Index]]

# A token's kind is its class, followed by the classes of its indices.
Kind: TypeAlias = tuple[type, ...]

# A terminal's first production reads a token, and its second inserts one.
READ = 0


class Production(NamedTuple):
    """A production rewrites a symbol to the symbols of its body."""

    body: tuple[Symbol, ...]
    build: Callable[..., Any]  # makes its value from the values of the body
    cost: int = 0
    rule: Type | None = None  # None if it only stands for a subclass, a union or a tuple

    @property
    def size(self) -> float:
        """Gives the fewest leaves that its body can have."""
        return sum([part.size for part in self.body])


@attrs.define(eq=False, repr=False)
class Symbol:
    """A symbol stands for one ground shape at one depth of nesting."""

    shape: Shape
    nesting: Nesting = ()
    productions: list[Production] = attrs.Factory(list)
    first: int = 0  # the number of its first production, among those of the whole grammar
    terminal: bool = False
    span: int | None = None
    size: float = inf  # the fewest leaves that it can have
    filler_cost: float = inf  # of its cheapest derivation that reads no token
    filler: tuple[int, ...] = ()  # the choices of that derivation
    context: Context | None = None  # set by `without_frames`, unless several frames share the symbol


class Ground:
    """This is a ground grammar. It has a symbol for each instance of the root, and one for any of them."""

    def __init__(self, symbols: Sequence[Symbol], roots: dict[Type, Symbol], any_root: Symbol) -> None:
        self.symbols, self.roots, self.any_root = symbols, roots, any_root
        self.routes, self.ranked = memoised(_routes), memoised(_ranked)
        self.productions: list[Production] = []
        for symbol in symbols:
            symbol.first = len(self.productions)
            self.productions += symbol.productions

    def start(self, annotation: object = None) -> Symbol:
        """Gives the symbol for one instance of the root, such as `Root[A]`, or by default for any of them."""
        root = root_named(annotation, self.roots)
        return self.roots[root] if root else self.any_root


def root_named(annotation: object, roots: Collection[Type]) -> Type | None:
    """Gives the one of these roots that an annotation names, or None if the annotation is None."""
    if annotation is None:
        return None
    shape = annotation if isinstance(annotation, Type) else read(annotation, Node)
    if not (isinstance(shape, Type) and shape in roots):
        raise GrammarError(f"a tree starts from {' | '.join(map(str, roots))}, not from {shape}")
    return shape


def fits(token: Node, terminal: Node) -> bool:
    """Tells whether a terminal reads a token, which must have its class, and its indices or finer ones."""
    return refines(kind_of(token), kind_of(terminal))


def kind_of(token: Node) -> Kind:
    """Gives the class of a token and the classes of its indices."""
    return type(token), *[type(part) if isinstance(part, Index) else object for part in parts(token)]


def refines(kind: Kind, wanted: Kind) -> bool:
    """Tells whether a token of this kind may be read where the other is wanted."""
    return kind[0] is wanted[0] and all(map(issubclass, kind, wanted))


def _ranked(symbol: Symbol) -> list[tuple[float, int, int]]:
    """Gives the size, cost and place of each production, smallest and cheapest first."""
    return sorted((each.size, each.cost, at) for at, each in enumerate(symbol.productions))


def _routes(start: Symbol) -> dict[type[Node], Route]:
    """Gives, for each rule, the route to it in the smallest tree that has it."""
    found: dict[type[Node], Route] = {}
    seen, order = set[Symbol](), count()
    queue: list[tuple[float, int, int, Symbol | type[Node], Route]] = [(start.size, 0, 0, start, ())]
    while queue:
        size, cost, _, reached, route = heappop(queue)
        if not isinstance(reached, Symbol):
            found.setdefault(reached, route)
        elif reached not in seen:
            seen.add(reached)
            for choice, production in enumerate(reached.productions[: 1 if reached.terminal else None]):
                rank = size - reached.size + reached.terminal + production.size, cost + production.cost
                if production.rule:
                    heappush(queue, (*rank, next(order), production.rule.cls, (*route, (choice, -1))))
                for at, part in enumerate(production.body):
                    heappush(queue, (*rank, next(order), part, (*route, (choice, at))))
    return found
