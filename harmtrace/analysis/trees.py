"""From a heard song to the analyses that its trees give."""

from __future__ import annotations

from collections.abc import Iterator

from harmtrace.analysis.annotate import annotate
from harmtrace.analysis.chances import Chances
from harmtrace.analysis.evidence import Hearing, Masks, Veto
from harmtrace.analysis.lazy import Lazy
from harmtrace.analysis.made_by import MadeBy
from harmtrace.analysis.result import Analysis
from harmtrace.generic import Derivation


def analyses(hearing: Hearing, masks: Masks, without: frozenset[Veto] = frozenset()) -> Iterator[Analysis]:
    """Gives the analysis of each tree that the masks allow, from the cheapest up.

    `without` rules out more trees, to find other readings. Those never need a repair.
    """
    forest = hearing.forest(masks._replace(vetoes=masks.vetoes | without), repairs=not without)
    return (analysis_of(tree, hearing, masks) for tree in forest.derivations())


def analysis_of(tree: Derivation, hearing: Hearing, masks: Masks) -> Analysis:
    """Annotates one tree. Its probabilities are worked out when they are asked for."""
    held, model, home, chances = hearing.held, hearing.model, hearing.home, Chances(hearing, masks, tree)
    said = annotate(held, home.key, model, tree, hearing.leaves(tree), masks.pins, chances.confidence)
    return Analysis(
        held.written, model.name, home.key, home.source, tree, tree.cost,
        len(hearing.tokens), len(tree.deleted),
        *said, model.functions, model.turnarounds, home.guesses, home.centred,
        made_by=MadeBy(model, chances), probabilities=Lazy(chances.of_nodes),
    )  # fmt: skip
