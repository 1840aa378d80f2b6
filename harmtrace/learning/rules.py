"""Fitting the costs of rules and joins, given the evidence for keys.

The model is a conditional random field over derivations. Labels are masks on the chart, and a song's loss
is the log of the weight of all its trees, less that of the trees under its masks. Labels of keys alone
compare the cheapest trees instead.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from math import log
from random import Random
from typing import NamedTuple

import numpy as np

from harmtrace.analysis.evidence import Hearing, Masks
from harmtrace.analysis.trees import analysis_of
from harmtrace.generic import (
    FREQUENCIES,
    Derivation,
    Forest,
    Grammar,
    JoinCosts,
    Tuning,
    fitted_rarities,
    locate,
)
from harmtrace.learning.descent import Vector, descend
from harmtrace.learning.figures import of_names
from harmtrace.learning.labels import Example
from harmtrace.model import Model

# What a label is worth, as a cost. Labels may be wrong, or ask for what no rule gives, so none is binding.
_BRACKET, _KEY = 14, 14
_SPREAD = 4.0  # how far a cost is expected to lie from the present one
_SLIGHTEST = 4  # sixteenths: a smaller weight of a join is not worth keeping
_LEVELLING, _SOME_JOINS = 0.05, 20  # the share of an excess that a song of so many joins takes away
_DRAWS = 12  # trees, among which numerals and cadences choose
PASSES, BATCH = 4, 4


class Lesson(NamedTuple):
    """An example as the model hears it, with the masks of its labels."""

    example: Example
    hearing: Hearing
    masks: Masks

    @classmethod
    def of(cls, example: Example, hearing: Hearing) -> Lesson:
        """Turns the example's keys and brackets into masks on its heard chords."""
        runs, heard_at = hearing.held.runs, hearing.held.heard_at
        keys = {at: right for at, run in enumerate(runs) if example.keys and (right := example.keys[run[0]])}
        brackets = {(heard_at(first), heard_at(last)) for first, last in example.brackets}
        return cls(
            example,
            hearing,
            Masks(keys if hearing.has_a_choice_of_keys else {}, _KEY, brackets=brackets, other_node=_BRACKET),
        )

    def under(self, model: Model) -> Lesson:
        """Gives the same lesson for a model with other costs."""
        return self._replace(hearing=self.hearing.under(model))

    @property
    def teaches_costs(self) -> bool:
        """This tells whether the labels prefer some of the song's trees to others."""
        return bool(self.masks.keys or self.masks.brackets or self.example.numerals or self.example.cadences)


def fit_costs(
    lessons: Sequence[Lesson],
    model: Model,
    firmness: Mapping[str, float],
    only: Collection[str],
    advance: Callable[[int], None],
) -> Model:
    """Gives the model with the costs under which the labels are likeliest. Only brackets move the joins."""
    tuning, rules, random = Tuning(model), len(model.rules), Random(0)
    of_rules, of_joins = (_SPREAD * (part in only) / firmness[part] ** 0.5 for part in ("rules", "joins"))
    spread = np.full(len(tuning.start), of_joins)
    spread[:rules] = [0 if rule.settled else of_rules for rule in model.rules]
    # No cost is negative, and a free rule could close a free cycle.
    least = np.full(len(tuning.start), -np.inf)
    least[:rules] = np.minimum(tuning.start[:rules], 1)

    level = _Level(model, len(spread)) if "joins" in only else None

    def tried(costs: Vector) -> Vector:
        allowed: Vector = np.maximum(costs, least)
        return allowed + level.shift if level else allowed

    def slope(costs: Vector, some: Sequence[Lesson]) -> Vector:
        tuning.set(costs := tried(costs))
        total = np.zeros(len(costs))
        for lesson in some:
            free, masked = (lesson.hearing.forest(masks, tuning) for masks in (Masks(), lesson.masks))
            if lesson.masks.brackets:
                wanted, expected = _counts(masked, tuning), _counts(free, tuning)
                total += level.held(wanted, expected, costs) if level else wanted - expected
            elif lesson.masks.keys:
                # Summed, the home key has far more trees than any other, which skews the cost of a change.
                total[:rules] += _uses(next(masked.derivations()), model) - _uses(
                    next(free.derivations()), model
                )
            if lesson.example.numerals or lesson.example.cadences:
                total[:rules] += _by_names(masked, lesson, random)
        return total * log(2) / free.per_bit

    costs = descend(tuning.start, spread, lessons, slope, PASSES, BATCH, advance)
    by_rule, joins = tuning.settings(tried(costs), _SLIGHTEST)
    moved = "joins" in only and any(lesson.masks.brackets for lesson in lessons)
    return model.revised(costs=by_rule, joins=joins if moved else model.joins, trusted=True)


class _Level:
    """Keeps the joins in trees as dear, on average, as the `usual` one.

    Brackets say only which joins are better. If all drifted together, rules of three fields would lose
    to rules of two, and so would repairs and seams.
    """

    def __init__(self, model: Model, size: int) -> None:
        self._first = len(model.rules)
        self._every_join = slice(self._first, self._first + JoinCosts.EVERY_JOIN)
        self.shift = np.zeros(size)

    def held(self, wanted: Vector, expected: Vector, costs: Vector) -> Vector:
        """Gives the difference of two counts as if both had as many joins, and corrects `shift`."""
        joins = slice(self._first, None)
        if (made := expected[self._every_join].sum()) and (asked := wanted[self._every_join].sum()):
            wanted[joins] *= made / asked
            excess = expected[joins] @ costs[joins] / made
            self.shift[self._every_join] -= _LEVELLING * excess * min(made / _SOME_JOINS, 1)
        return wanted - expected


def _counts(forest: Forest, tuning: Tuning) -> Vector:
    """Gives how often the trees are expected to use each rule, and then each weight of a join."""
    found, rules = np.zeros(len(tuning.start)), len(forest.grammar.rules)
    found[:rules] = tuning.rules(forest.expectation(join_counts=found[rules:]))
    return found


def _uses(tree: Derivation, model: Grammar) -> Vector:
    """Gives how often one tree uses each rule."""
    counts = Counter(place.cls for place in locate(tree))
    return np.array([counts[rule] for rule in model.rules], float)


def _by_names(forest: Forest, lesson: Lesson, random: Random) -> Vector:
    """Gives how much more each rule is used by the trees that have the right numerals and cadences.

    Those depend on too much of a tree to be masks, so trees are drawn and weighed by how many are right.
    """
    example, trees = lesson.example, [forest.sample(random) for _ in range(_DRAWS)]
    labels = {"numerals": sum(map(bool, example.numerals)), "cadences": sum(map(bool, example.cadences))}
    tallies = (of_names(example, analysis_of(tree, lesson.hearing, Masks())) for tree in trees)
    shares = ([(count, *each[name]) for name, count in labels.items() if name in each] for each in tallies)
    right = np.array([sum(count * part / whole for count, part, whole in each if whole) for each in shares])
    uses = np.array([_uses(tree, forest.grammar) for tree in trees])
    weights = np.exp2((right - right.max()) * _KEY / forest.per_bit)
    found: Vector = (weights / weights.sum() - 1 / _DRAWS) @ uses
    return found


def fit_frequencies(
    lessons: Sequence[Lesson], model: Model, trust: float, advance: Callable[[int], None]
) -> Model:
    """Gives the model with the rarity of each rule as its songs' trees are expected to have it."""
    tuning, counts = Tuning(model), np.zeros(len(model.ground.productions))
    for lesson in lessons:
        counts += tuning.productions(lesson.under(model).hearing.forest(lesson.masks).expectation())
        advance(1)
    rarities = {rule.__name__: rarity for rule, rarity in fitted_rarities(model, counts, trust).items()}
    return model.revised(costs={FREQUENCIES: rarities}, trusted=True)
