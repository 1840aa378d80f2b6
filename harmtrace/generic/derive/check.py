"""This module checks at run time that a tree belongs to a grammar."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from harmtrace.generic.compile.depth import Nesting, limit_of, nesting_inside
from harmtrace.generic.grammar import Grammar, as_grammar
from harmtrace.generic.types.inference import Fault, Inference
from harmtrace.generic.types.node import Node
from harmtrace.generic.types.shapes import Type


def check(grammar: Grammar, tree: Node, start: object = None) -> Node:
    """Gives an equal tree in which each node's type arguments are filled in.

    It raises a `TreeError`, with the path to the fault, if a node does not fit its field, a rule is not in
    the grammar, or rules nest deeper than their `depth`.
    """
    root = as_grammar(grammar).ground.start(start).shape
    if isinstance(answer := _InGrammar(grammar).fit(tree, root), Fault):
        raise answer.error()
    return cast(Node, answer)


class _InGrammar(Inference):
    """Allows only a grammar's rules and indices, to its depths."""

    trusting = False

    def __init__(self, grammar: Grammar) -> None:
        super().__init__()
        self._grammar = grammar

    def instances(self, node: Node, goal: Type | None) -> Sequence[Type]:
        """Gives the types that the grammar allows for a node in a slot for `goal`."""
        return self._grammar.families.instances(type(node), goal)

    def inside(self, rule: type[Node], nesting: Nesting) -> Nesting | Fault:
        if rule not in self._grammar:
            return Fault(f"{rule.__name__} is not a rule of this grammar")
        if (inside := nesting_inside(self._grammar, rule, nesting)) is None:
            limit = cast(type[Node], limit_of(rule))
            return Fault(f"rules of {limit.__name__} may nest only {limit.depth} deep")
        return inside
