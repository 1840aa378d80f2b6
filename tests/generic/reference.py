"""Slow and plain statements of what the parser and its kernel must compute."""

from functools import cache, partial
from itertools import product
from math import inf

from harmtrace._ext.chart import COST_LIMIT, FREE, TIMED, UNTIMED, VARIABLES
from harmtrace.generic import is_leaf
from harmtrace.generic.compile.depth import enter
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.reflect import is_index, is_terminal
from harmtrace.generic.types.shapes import Choice, Many, Row


def all_trees(grammar, size):
    """Every tree with exactly so many leaves, straight from the classes."""

    @cache
    def rows(shapes, size, nesting):
        if not shapes:
            return [] if size else [()]
        return [
            (first, *rest)
            for own in range(size + 1)
            for first in values(shapes[0], own, nesting)
            for rest in rows(shapes[1:], size - own, nesting)
        ]

    @cache
    def values(shape, size, nesting):
        match shape:
            case None:
                return [] if size else [None]
            case Choice(items):
                return [value for item in items for value in values(item, size, nesting)]
            case Row(items):
                return rows(items, size, nesting)
            case Many(item):
                return [row for count in range(1, size + 1) for row in rows((item,) * count, size, nesting)]
        if is_index(shape):
            return [] if size else [shape.cls()]
        return [
            rule(*row)
            for rule in grammar.rules
            if issubclass(rule, shape.cls) and size <= (grammar.span(rule) or inf) and size
            if (inside := enter(grammar, rule, nesting)) is not None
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


def place_cost(production, start, cut, stop, charges, joins):
    """What an entry adds for where it stands. A ban is among the charges, as its channel and token."""
    *_, right, _, channel, timing = production
    costs = charges.get(channel, [0] * stop)
    charge = sum(costs[start:stop]) if costs and (channel, stop - 1) not in charges else inf
    if joins and right >= 0:
        charge += {FREE: 0, TIMED: joins.cost(start, cut, stop), UNTIMED: joins.usual // 4}[timing]
    return charge if charge < COST_LIMIT else inf


def chart_cost(spans, entries, states, moves, words, charges, joins):
    """The kernel in ext/chart.pyx, on the same integers."""
    inside = {}
    for length in range(1, max(spans) + 1):
        for start in range(len(words) - length + 1):
            inside[start, length] = cell = [inf] * len(spans)
            for row, cost in words[start] if length == 1 else []:
                cell[row] = min(cell[row], cost)
            for _ in spans:
                for entry in entries:
                    head, left, right, cost, *_ = entry
                    extra = partial(
                        place_cost, entry, start, stop=start + length, charges=charges, joins=joins
                    )
                    if left >= 0 and length <= spans[head]:
                        splits = (
                            inside[start, at][left]
                            + inside[start + at, length - at][right]
                            + extra(start + at)
                            for at in range(1, length)
                        )
                        cell[head] = min(
                            cell[head],
                            cost + (cell[left] + extra(start) if right < 0 else min(splits, default=inf)),
                        )

    remaining = [[inf] * states for _ in range(len(words) + 1)]
    for start in reversed(range(len(words) + 1)):
        for _, (head, left, right, cost, _, timing) in product(range(states), moves):
            for length in [0] if left < 0 else range(1, min(spans[left], len(words) - start) + 1):
                at_end = 0 if start + length == len(words) else inf
                rest = at_end if right < 0 else remaining[start + length][right]
                total = cost + rest + (inside[start, length][left] if length else 0)
                total += joins.seam(start) if joins and length and timing == TIMED else 0
                remaining[start][head] = min(remaining[start][head], total)
    return remaining[0][0]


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
        sixteenths = sum(self.weights[place] for place in self.places(i, k, j))
        return min(max(self.usual + (sixteenths + 8) // 16, 0), 255)

    def seam(self, position):
        return 2 * self.usual + 8 * (8 - self.strengths[position]) if position else 0
