"""These Hypothesis strategies generate well-formed harmony. The module needs the `hypothesis` extra."""

from __future__ import annotations

from functools import lru_cache
from typing import cast

from hypothesis import assume, note
from hypothesis import strategies as st

from harmtrace.analysis import analyse
from harmtrace.compose.soundness import is_aimless
from harmtrace.generic import Grammar, Node, Type, locate
from harmtrace.generic import strategies as generic
from harmtrace.model import Major, Minor, Model, ModelLike, load_model, realise
from harmtrace.music import Key, Song

__all__ = ["keys", "songs", "tokens", "trees"]

tokens = generic.tokens


def keys(model: ModelLike = None) -> st.SearchStrategy[Key]:
    """Generates the 24 major and minor keys, or the keys of a model's modes. They shrink towards C."""
    modes = [mode.key() for mode in (load_model(model).own_modes if model else (Major, Minor))]
    return st.builds(Key.transpose, st.sampled_from(modes), st.integers(0, 11))


def trees(model: Grammar | ModelLike = None, *, max_chords: int = 32) -> st.SearchStrategy[Node]:
    """Generates the typed trees of a model in any of its modes, or those of a plain grammar.

    A tree has at most `max_chords` leaves. For a model, a failing example is also shown as a chord chart.
    """
    grammar = model if isinstance(model, Grammar) else load_model(model)

    def noted(tree: Node) -> Node:
        if isinstance(grammar, Model):
            note(_ChordsOnDemand(tree, grammar))
        return tree

    return generic.trees(grammar, max_leaves=max_chords).map(noted)


class _ChordsOnDemand:
    """This prints as a tree's chords, which are worked out only for an example that is shown."""

    def __init__(self, tree: Node, model: Model) -> None:
        self._tree, self._model = tree, model

    def __repr__(self) -> str:
        root = cast(Type, locate(self._tree)[0].category)
        modes = (arg.cls for arg in root.args if isinstance(arg, Type))
        return repr(realise(self._tree, next(modes, self._model.modes[0]).key(), self._model))


def songs(model: ModelLike = None, *, max_chords: int = 32) -> st.SearchStrategy[Song]:
    """Generates songs of at most `max_chords` chords, which the model parses in their key with no repair.

    No `aimless` rule goes into them.
    """
    grammar = load_model(model)
    rules = _without_aimless(grammar)
    pieces = {m: generic.trees(rules, rules.start(m.key()), max_leaves=max_chords) for m in rules.own_modes}

    @st.composite
    def drawn(draw: st.DrawFn) -> Song:
        key = draw(keys(rules))
        song = realise(draw(pieces[grammar.mode_of(key)]), key, grammar)
        # Where costs are fitted, a piece of rare rules can be so unlikely that the parser prefers a repair.
        analysis = analyse(song, key, grammar)
        assume(analysis.deleted == analysis.inserted == 0)
        return song

    return drawn()


@lru_cache(maxsize=8)
def _without_aimless(model: Model) -> Model:
    aimless = [rule for rule in model.rules if is_aimless(rule)]
    return model.revised(minus=aimless, trusted=True) if aimless else model
