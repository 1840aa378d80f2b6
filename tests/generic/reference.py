"""Slow and plain statements of what the parser and its kernel must compute."""

from decimal import Decimal
from functools import cache, cached_property, reduce
from itertools import groupby, product
from math import inf, log, prod
from operator import add, mul
from typing import NamedTuple

from harmtrace._ext.chart import FREE, TIMED, VARIABLES
from harmtrace.generic import is_leaf
from harmtrace.generic.compile.depth import nesting_inside
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.reflect import is_index, is_terminal
from harmtrace.generic.types.shapes import FixedTuple, OneOf, OneOrMore


def all_trees(grammar, size):
    """Every tree with exactly so many leaves, straight from the classes."""

    @cache
    def rows(shapes, size, nesting):
        if not shapes:
            return [] if size else [()]
        return [
            (first, *rest)
            for taken in range(size + 1)
            for first in values(shapes[0], taken, nesting)
            for rest in rows(shapes[1:], size - taken, nesting)
        ]

    @cache
    def values(shape, size, nesting):
        match shape:
            case None:
                return [] if size else [None]
            case OneOf(items):
                return [value for item in items for value in values(item, size, nesting)]
            case FixedTuple(items):
                return rows(items, size, nesting)
            case OneOrMore(item):
                return [row for count in range(1, size + 1) for row in rows((item,) * count, size, nesting)]
        if is_index(shape):
            return [] if size else [shape.cls()]
        return [
            rule(*row)
            for rule in grammar.rules
            if issubclass(rule, shape.cls) and size <= (grammar.span(rule) or inf) and size
            if (inside := nesting_inside(grammar, rule, nesting)) is not None
            for instance in grammar.families.instances(rule, shape)
            for row in rows(tuple(field_shapes(instance).values()), size - is_terminal(rule), inside)
        ]

    return values(grammar.ground.start().shape, size, ())


def cheapest_by_subsets(grammar, tokens, start=None):
    """The least cost over every subset of the tokens to keep. Spans are ignored, so keep the input short."""
    root = grammar.ground.start(start)
    symbols, costs = [root], {root: {}}
    for symbol in symbols:
        for part in {part for production in symbol.productions for part in production.body} - costs.keys():
            symbols.append(part)
            costs[part] = {}

    def offers(symbol):
        if symbol.terminal:
            leaf = symbol.productions[0].build()
            assert is_leaf(leaf)
            yield (), leaf.cost + grammar.insertion
            yield from (((at,), leaf.cost) for at, token in enumerate(tokens) if token == leaf)
            return
        for production in symbol.productions:
            for pieces in product(*(list(costs[part].items()) for part in production.body)):
                kept = sum((positions for positions, _ in pieces), ())
                if kept == tuple(sorted(set(kept))):
                    yield kept, production.cost + sum(cost for _, cost in pieces)

    changed = True
    while changed:
        changed = False
        for symbol in reversed(symbols):
            for kept, cost in offers(symbol):
                if cost < costs[symbol].get(kept, inf):
                    costs[symbol][kept], changed = cost, True
    return min(cost + grammar.deletion * (len(tokens) - len(kept)) for kept, cost in costs[root].items())


class Edge(NamedTuple):
    """One way to make an item from others. An item is a place, then a row or a state."""

    head: tuple
    parts: tuple
    cost: float
    number: int = -1  # of its production
    channel: int = -1
    stretch: tuple = ()
    join: tuple = ()  # the start, cut and stop of a timed one


def solve(edges, value, add, multiply, order=1):
    """The value of each item. Places are settled in order, each by going round until nothing changes."""
    values = {}

    def offered(some, found):
        for edge in some:
            if all(part in values for part in edge.parts):
                way = reduce(multiply, [values[part] for part in edge.parts], value(edge))
                found[edge.head] = add(found[edge.head], way) if edge.head in found else way
        return found

    for place, group in groupby(
        sorted(edges, key=lambda e: e.head[0], reverse=order < 0), lambda e: e.head[0]
    ):
        within, without = [], []
        for edge in group:
            (within if any(part[0] == place for part in edge.parts) else without).append(edge)
        given = found = offered(without, {})
        while any(
            item not in values or abs(new - values[item]) > abs(new) / 10**12 for item, new in found.items()
        ):
            values |= found
            found = offered(within, dict(given))
    return values


class PlainChart:
    """The kernel in ext/chart.pyx, as a list of every edge. Weights are decimals, which never underflow."""

    def __init__(self, numbers, costs, words, charges, joins, brackets, per_bit):
        self.spans, self.entries, _, self.moves = numbers
        self.costs, self.words, self.charges, self.joins = costs, words, charges, joins
        self.brackets, self.per_bit = {(start, stop): cost for start, stop, cost in brackets}, per_bit
        self.edges = [edge for edge in (*self.phrases(), *self.steps()) if edge.cost < inf]
        self.start = self.state(0, 0)

    def row(self, row, start, stop):
        return (0, stop - start, start), row

    def state(self, state, position):
        return (1, -position), state

    def entry_cost(self, number, start, cut, stop):
        head, left, right, channel, timing = self.entries[number]
        covering, closing, opening = self.charges.get(channel, (None, None, None))
        cost = self.costs[number] + (closing[stop - 1] if closing else 0) + (opening[start] if opening else 0)
        cost += 0 if covering is None else sum(covering[start:stop]) if covering else inf
        if left < 0:
            return cost + dict(self.words[start]).get(head, inf)
        if right >= 0 and timing != FREE:
            cost += self.brackets.get((start, stop), 0)
            if self.joins:
                cost += self.joins.cost(start, cut, stop) if timing == TIMED else self.joins.usual // 4
        return cost

    def move_cost(self, number, start):
        _, left, _, _, timing = self.moves[number - len(self.entries)]
        return self.costs[number] + (
            self.joins.seam(start) if self.joins and left >= 0 and timing == TIMED else 0
        )

    def phrases(self):
        for number, (head, left, right, channel, timing) in enumerate(self.entries):
            for start in range(len(self.words)):
                for stop in range(start + 1, min(start + self.spans[head], len(self.words)) + 1):
                    for cut in range(start + 1, stop) if right >= 0 else [stop]:
                        parts = (self.row(left, start, cut), self.row(right, cut, stop))[
                            : (left >= 0) + (right >= 0)
                        ]
                        join = (start, cut, stop) if right >= 0 and timing == TIMED else ()
                        cost = self.entry_cost(number, start, cut, stop)
                        yield Edge(
                            self.row(head, start, stop), parts, cost, number, channel, (start, stop), join
                        )

    def steps(self):
        size = len(self.words)
        for number, (head, left, right, channel, _) in enumerate(self.moves, len(self.entries)):
            for start in range(size + 1):
                for stop in (
                    range(start + 1, min(start + self.spans[left], size) + 1) if left >= 0 else [start]
                ):
                    parts = [self.row(left, start, stop)] * (left >= 0) + [self.state(right, stop)] * (
                        right >= 0
                    )
                    if right >= 0 or stop == size:
                        cost = self.move_cost(number, start)
                        yield Edge(
                            self.state(head, start), tuple(parts), cost, number, channel, (start, size)
                        )

    def cheapest(self):
        return solve(self.edges, lambda edge: edge.cost, min, add).get(self.start, inf)

    def weight(self, edge):
        return Decimal(2 ** (-edge.cost / self.per_bit))

    def as_cost(self, weight):
        return -self.per_bit * float(weight.ln()) / log(2) if weight else inf

    @cached_property
    def inside(self):
        return solve(self.edges, self.weight, add, mul)

    def total(self):
        return self.as_cost(self.inside.get(self.start))

    def backwards(self, edges):
        """The weight of the ways from the start to each item, leaving out what is below it."""
        turned = [Edge(self.start, (), Decimal(1))]
        for edge in edges:
            for at, part in enumerate(edge.parts):
                others = [self.inside.get(other, 0) for other in edge.parts[:at] + edge.parts[at + 1 :]]
                turned.append(Edge(part, (edge.head,), self.weight(edge) * prod(others)))
        return solve(turned, lambda edge: edge.cost, add, mul, order=-1)

    def uses(self):
        """Each edge, with how often a derivation uses it on average."""
        outside, total = self.backwards(self.edges), self.inside[self.start]
        for edge in self.edges:
            below = prod(self.inside.get(part, 0) for part in edge.parts)
            yield edge, float(outside.get(edge.head, 0) * self.weight(edge) * below / total)

    def arrivals(self, state):
        ways = self.backwards([edge for edge in self.edges if edge.number >= len(self.entries)])
        return [self.as_cost(ways.get(self.state(state, at))) for at in range(len(self.words) + 1)]

    def cost_of(self, events):
        """The cost of one derivation, as the kernel reports it."""
        position, total, open_entries = 0, 0, []
        for event in events:
            if event >= len(self.entries):
                total += self.move_cost(event, position)
            elif event >= 0:
                open_entries.append([position])
            else:
                start, cut, *_ = *open_entries.pop(), None
                position += self.entries[~event][1] < 0
                assert position - start <= self.spans[self.entries[~event][0]]
                total += self.entry_cost(~event, start, cut, position)
                if open_entries:
                    open_entries[-1].append(position)
        assert position == len(self.words)
        return total


class PlainJoins:
    """The kernel in ext/joins.pxi, with each variable stated for one join at a time."""

    def __init__(self, templates, weights, usual, tokens, pairs, edges):
        self.templates, self.weights, self.usual = templates, weights, usual
        self.tokens, self.pairs = tokens, pairs
        self.times, self.strengths = zip(*edges, strict=True)
        self.cost = cache(self._cost)

    def pair(self, a, b):
        return self.pairs[self.tokens[a][0]][self.tokens[b][0]] if a >= 0 and b < len(self.tokens) else (0, 0)

    def octave(self, start, stop):
        return sum(self.times[stop] - self.times[start] >= (23 << size) // 4 for size in range(8))

    def variables(self, i, k, j):
        def order(a, b):
            return 1 + (a > b) - (a < b)

        a, b, strength, inner = k - 1, j - 1, self.strengths, max(self.strengths[i + 1 : j])
        related = {
            "relation": (a, b), "onward": (a, k), "right opening": (k, b), "after": (b, j),
            "before": (i - 1, b), "opening": (i, b), "entry": (i - 1, i),
        }  # fmt: skip
        return {name: self.pair(*both)[0] for name, both in related.items()} | {
            "step": self.pair(a, b)[1],
            "left kind": self.tokens[a][1], "right kind": self.tokens[b][1],
            "left role": self.tokens[a][2], "right role": self.tokens[b][2],
            "left wide": a > i, "right wide": b > k,
            "right size": self.octave(k, j), "size": self.octave(i, j),
            "balance": self.octave(i, k) - self.octave(k, j) + 8,
            "start": strength[i], "cut": strength[k], "end": strength[j],
            "right onset": strength[b],
            "inner": inner, "below inner": inner - strength[k],
            "cut rises": order(strength[k], strength[i]), "heads rise": order(strength[b], strength[a]),
            "over start": order(inner, strength[i]), "over end": order(inner, strength[j]),
        }  # fmt: skip

    def places(self, i, k, j):
        values, first = self.variables(i, k, j), 0
        for template in self.templates:
            place, size = 0, 1
            for name in template:
                place, size = place * VARIABLES[name][0] + values[name], size * VARIABLES[name][0]
            yield first + place
            first += size

    def _cost(self, i, k, j):
        return self.usual + sum(self.weights[place] for place in self.places(i, k, j)) / 16

    def seam(self, position):
        return 2 * self.usual + 8 * (8 - self.strengths[position]) if position else 0
