"""These Hypothesis strategies work for any grammar. The module needs the `hypothesis` extra."""

from __future__ import annotations

from collections.abc import Sized
from functools import lru_cache
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from harmtrace.generic.derive.places import tokens_of
from harmtrace.generic.derive.sampler import grow, least_tree
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.node import Node, leaves
from harmtrace.generic.types.shapes import GrammarError, Value


def trees(grammar: Grammar, start: object = None, *, max_leaves: int = 32) -> st.SearchStrategy[Node]:
    """Generates well-formed, typed trees of a grammar, with at most `max_leaves` leaves.

    They shrink towards fewer leaves and then cheaper rules, and stay well-formed as they do.
    """
    least = {
        rule: each for rule, each in _least_trees(as_grammar(grammar), start).items() if each[0] <= max_leaves
    }
    smallest_first = list(dict.fromkeys(tree for _, tree in sorted(least.values(), key=lambda each: each[0])))
    # Moving a rule into simpler surroundings changes many choices at once, which shrinking never tries. So
    # the least tree for each rule has a byte, and the first 0 picks it. A draw for each would shrink slowly.
    offers = st.binary(min_size=len(smallest_first), max_size=len(smallest_first))
    # Some trees are grown around a given rule, so that the deepest is met as soon as any.
    featured = st.sampled_from([None, *least])

    @st.composite
    def drawn(draw: st.DrawFn) -> Node:
        def choose(_: object, options: Sized, __: int) -> int:
            return draw(st.integers(0, len(options) - 1))

        if (picked := draw(offers).find(0)) >= 0:
            return smallest_first[picked]
        rule = draw(featured)
        # A recursive grammar fills whatever room it has, so the room is drawn too.
        fewest = least[rule][0] if rule else int(grammar.ground.start(start).size)
        room = draw(st.integers(min(fewest, max_leaves), max_leaves))
        try:
            return grow(grammar, choose, lambda value: draw(_values(value)), start, room, rule)
        except GrammarError:
            assume(rule is None and room == max_leaves)
            raise

    return drawn()


@lru_cache(maxsize=16)
def _least_trees(grammar: Grammar, start: Any) -> dict[type[Node], tuple[int, Node]]:
    """Gives each rule's least tree with its size. Tests often build their strategy anew for each example."""
    found = ((rule, least_tree(grammar, rule, start)) for rule in grammar.rules)
    return {rule: (len(leaves(tree)), tree) for rule, tree in found if tree}


def tokens(grammar: Grammar, start: object = None, *, max_leaves: int = 32) -> st.SearchStrategy[list[Node]]:
    """Generates lists of at most `max_leaves` tokens that the grammar derives without repairs."""
    return trees(grammar, start, max_leaves=max_leaves).map(lambda tree: list(tokens_of(tree)))


def _values(value: Value) -> st.SearchStrategy[object]:
    if value.options:
        return st.sampled_from(value.options)
    return (
        st.floats(allow_nan=False, allow_infinity=False) if value.kind is float else st.from_type(value.kind)
    )
