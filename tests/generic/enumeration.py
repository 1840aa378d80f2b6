"""Small random grammars of rule classes, and every tree that they have, straight from the classes."""

from functools import cache
from math import inf
from random import Random
from types import new_class
from typing import Annotated, Generic, NamedTuple

from harmtrace.generic import From, Grammar, Node
from harmtrace.generic.compile.depth import nesting_inside
from harmtrace.generic.types.instances import field_shapes
from harmtrace.generic.types.reflect import is_terminal
from harmtrace.generic.types.shapes import FixedTuple, Framed, OneOf, OneOrMore
from tests.generic.robot import East, H, Left, North, South, West

HEADINGS = North, West, South, East


class Move(Node, Generic[H], cost=0):
    heading: H


TOKENS = [Move(heading()) for heading in HEADINGS]


def declared(name, *bases, fields=(), **keywords):
    body = {"__annotations__": {f"part{at}": each for at, each in enumerate(fields)}, "__module__": __name__}
    return new_class(name, bases, keywords, lambda names: names.update(body))


@cache
def random_grammar(seed, span=None):
    """No phrase can be empty or repeat over the same tokens, so an input has finitely many trees."""
    random = Random(seed)
    low, high = (
        declared(name, Node, Generic[H], span=span or random.randint(4, 5)) for name in ("Low", "High")
    )
    lower = declared("Lower", low[H])

    def index():
        return random.choice([H, H, Left[H], Left[Left[H]]])

    def field():
        phrase = random.choice([low, lower, high])[index()]
        move, framed = Move[index()], Annotated[low[North], From(random.choice([H, West]))]
        run = tuple[phrase, ...] | move | None
        return random.choice(
            [
                phrase,
                phrase | None,
                phrase | move,
                tuple[move, ...],
                tuple[move, phrase] | None,
                framed | None,
                run,
            ]
        )

    rules = [
        declared("Single", lower[H], fields=[Move[H]], cost=random.randint(0, 2)),
        declared("Raised", high[H], fields=[low[H]], cost=random.randint(0, 2)),
    ]
    for number in range(4):
        fields = [random.choice([Move, low])[index()], random.choice([Move, low, high])[index()]]
        fields.insert(random.randrange(3), field())
        limits = random.choice([{}, {"depth": 1}, {"depth": 2}, {} if span else {"span": 6}])
        base = random.choice([low, lower, high])[H]
        rules.append(declared(f"Rule{number}", base, fields=fields, cost=random.randint(2, 7), **limits))
    phrase = high[North] | Annotated[high[North], From(West)] | low[South]
    body = random.choice([[phrase], [tuple[phrase, ...]], [tuple[phrase, ...] | None, Move[East] | None]])
    root = declared("Root", Node, fields=body)
    return Grammar(root, [root, Move, *rules], temperature=random.choice([1, 1.5]))


class Tree(NamedTuple):
    """What the tests need to know of a tree, or of some fields of one."""

    tokens: tuple = ()
    stretches: tuple = ()  # each rule with its start and stop
    choices: tuple = ()  # what was chosen, with all that was on offer; None is anything but a rule

    def then(self, later):
        moved = tuple(
            (rule, start + len(self.tokens), stop + len(self.tokens)) for rule, start, stop in later.stretches
        )
        return Tree(self.tokens + later.tokens, self.stretches + moved, self.choices + later.choices)

    def cost(self, cost_of_rule):
        return sum(cost_of_rule(rule) for rule, _, _ in self.stretches)

    def chance(self, rarity):
        """Its chance of being drawn, if no span stopped any other."""
        chance = 1
        for chosen, offered in self.choices:
            chosen, *offered = (2 ** (-rarity(rule) / 2) if rule else 1 for rule in (chosen, *offered))
            chance *= chosen / sum(offered)
        return chance


ONE_MORE = Tree(choices=((None, (None, None)),))


@cache
def trees_by_input(grammar, longest):
    """Every tree of up to so many tokens, by those tokens."""

    def offers(shape, frame, nesting):
        """What can fill a field: each instance of a rule, None, or a tuple."""
        match shape:
            case OneOf(items):
                return [each for item in items for each in offers(item, frame, nesting)]
            case Framed(item, origin):
                return offers(item, frame.shift(origin.cls), nesting)
            case None | FixedTuple() | OneOrMore():
                return [(None, shape, frame)]
        return [
            (rule, instance, frame)
            for rule in grammar.rules
            if issubclass(rule, shape.cls) and nesting_inside(grammar, rule, nesting) is not None
            for instance in grammar.families.instances(rule, shape)
        ]

    @cache
    def field(shape, size, frame, nesting):
        offered = offers(shape, frame, nesting)
        return [
            Tree(choices=((rule, tuple(each[0] for each in offered)),)).then(tree)
            for rule, chosen, inner in offered
            for tree in filled(rule, chosen, size, inner, nesting)
        ]

    def filled(rule, shape, size, frame, nesting):
        match shape:
            case None:
                return row((), size, frame, nesting)
            case FixedTuple(items):
                return row(items, size, frame, nesting)
            case OneOrMore(item):
                return [
                    tree._replace(choices=tree.choices + ONE_MORE.choices * count)
                    for count in range(1, size + 1)
                    for tree in row((item,) * count, size, frame, nesting)
                ]
        if is_terminal(rule):
            return [Tree((Move(frame.shift(shape.args[0].cls)()),), ((rule, 0, 1),))] * (size == 1)
        if size > (rule.span or inf) or not (size or rule is grammar.root):
            return []
        trees = row(tuple(field_shapes(shape).values()), size, frame, nesting_inside(grammar, rule, nesting))
        return [tree._replace(stretches=(*tree.stretches, (rule, 0, size))) for tree in trees]

    @cache
    def row(shapes, size, frame, nesting):
        if not shapes:
            return [] if size else [Tree()]
        found = []
        for taken in range(size + 1):
            # A side that takes nothing is looked at first, so that recursion ends.
            if (field(shapes[0], 0, frame, nesting) if not taken else True) and (
                rests := row(shapes[1:], size - taken, frame, nesting)
            ):
                found += [
                    first.then(rest) for first in field(shapes[0], taken, frame, nesting) for rest in rests
                ]
        return found

    found = {}
    for size in range(longest + 1):
        for tree in field(grammar.ground.start().shape, size, North, ()):
            found.setdefault(tree.tokens, []).append(tree)
    return found
