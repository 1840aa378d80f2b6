"""What holds for every built-in model."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace import strategies
from harmtrace.generic import (
    GrammarError,
    check,
    cost_of,
    fields,
    parse,
    refit,
    sample,
    summary,
    tokens_of,
    walk,
)
from harmtrace.generic.strategies import trees
from harmtrace.model import JAZZ, PAPER, POP, Func, I, Leaf, Maj, Major, read_costs, realise, write_costs
from harmtrace.model.jazz import Modulation, SixTwoFive, TritoneTwoFive, TwoFiveCadence
from harmtrace.model.paper import SubFromMinor, TritoneSub
from tests.analysis.songs import any_songs
from tests.model.my_rules import MyBackdoor

DEFINED_RULES = [
    pytest.param(model, rule, id=f"{model.name}-{rule.__name__}")
    for model in (PAPER, JAZZ, POP)
    for rule in model.rules
    if rule.__module__.startswith(f"harmtrace.model.{model.name}")
]
FITTED = pytest.mark.parametrize("model", [JAZZ, POP], ids=lambda model: model.name)


@pytest.mark.parametrize(("model", "rule"), DEFINED_RULES)
def test_a_rule_has_a_one_line_docstring_and_an_example_that_uses_it(model, rule):
    assert summary(rule) == rule.__doc__.splitlines()[0] != ""
    key, _, chords = vars(rule)["example"].rpartition(": ")
    analysis = ht.analyse(chords, key or "C", model)
    assert (analysis.deleted, analysis.inserted) == (0, 0)
    assert rule in map(type, walk(analysis.tree))


@FITTED
@given(st.data(), strategies.keys())
def test_a_generated_piece_parses_at_no_more_than_its_cost(model, data, key):
    tree = data.draw(trees(model, model.start(key)))
    assert parse(model, list(tokens_of(tree)), model.start(key)).cost <= cost_of(model, tree)


@FITTED
def test_sampled_pieces_need_no_repair(model):
    key = ht.Key.parse("C")
    songs = (realise(sample(model, seed, model.start(key)), key) for seed in range(200))
    assert {(a.deleted, a.inserted) for a in (ht.analyse(song, key, model) for song in songs)} == {(0, 0)}


@FITTED
@settings(max_examples=50)
@given(any_songs(40), st.integers(1, 11))
def test_any_chords_get_a_tree_that_transposing_does_not_change(model, song, semitones):
    moved = song.transpose(semitones)
    before, after = ht.analyse(song, song.key, model), ht.analyse(moved, moved.key, model)
    assert check(model, before.tree, model.start(song.key)) == before.tree == after.tree
    assert [(c.numeral, c.target) for c in before.chords] == [(c.numeral, c.target) for c in after.chords]
    assert before.cost == after.cost >= cost_of(model, before.tree)


@FITTED
def test_nonsense_shows_up_as_nonsense(model):
    analysis = ht.analyse("C F#m Bbm Dmaj7 Abm Emaj7 Gm7b5 C#m Amaj7 Ebm C", "C", model)
    assert sum(chord.function is None for chord in analysis.chords) + analysis.key_changes >= 5


def test_taking_out_a_rule_takes_out_those_that_need_it():
    smaller = JAZZ - TritoneSub
    assert TritoneTwoFive not in smaller
    assert ht.analyse("Dm7 Db7 C", "C", smaller).chords[1].transformation is None


def test_a_rule_that_nothing_could_use_is_refused():
    class Stray(Func[Major]):
        chord: Leaf[I, Maj]

    with pytest.raises(GrammarError, match=r"Stray: no rule here has a place for a Func"):
        JAZZ + Stray


def test_a_hand_set_cost_works_beside_the_fitted_ones():
    mine = JAZZ + MyBackdoor
    assert (mine.cost(MyBackdoor), mine.cost(Modulation)) == (1, JAZZ.cost(Modulation))
    assert MyBackdoor in map(type, walk(ht.analyse("C Fm7 Bb7 C", "C", mine).tree))


def test_costs_refit_on_ones_own_analyses_and_can_be_saved(tmp_path):
    analyses = [ht.analyse("C Fm7 Bb7 C", "C", JAZZ)] * 200
    refitted = refit(JAZZ, [analysis.tree for analysis in analyses])
    assert refitted.cost(SubFromMinor) < JAZZ.cost(SubFromMinor)
    assert refitted.cost(TritoneSub) == JAZZ.cost(TritoneSub)
    assert ht.analyse("C Fm7 Bb7 C", "C", refitted).cost < analyses[0].cost
    write_costs(refitted, tmp_path / "costs.json")
    assert JAZZ.with_costs(read_costs(tmp_path / "costs.json")) == refitted
    with pytest.raises(GrammarError, match="Nonesuch"):
        JAZZ.with_costs({"Nonesuch": 1})


def test_a_rule_that_narrows_a_field_keeps_the_order_of_its_base():
    assert list(fields(SixTwoFive)) == list(fields(TwoFiveCadence)) == ["two", "five"]


def test_the_public_list_has_every_rule_and_index_under_its_own_name():
    public = {}
    exec("from harmtrace.model import *", public)
    for model in public["JAZZ"], public["POP"], public["PAPER"]:
        for cls in (*model.rules, *model.modes, *model.classes):
            assert public.get(cls.__name__) is cls, "add it to `__all__`"
    assert not public.keys() & {"Any", "Path", "attrs", "re"}


@pytest.mark.parametrize("name", ["Eb", "F#m", "D dorian"])
def test_a_key_may_be_given_by_its_name(name):
    key, song = ht.Key.parse(name), ht.pick("Dm7 G7 | C")
    tree = ht.analyse(song, name, JAZZ).tree
    calls = [
        JAZZ.start,
        JAZZ.mode_of,
        JAZZ.knows,
        lambda key: JAZZ.leaf(song.chords[0].chord, key),
        lambda key: JAZZ.tokens(song.chords, key),
        lambda key: ht.model.realise(tree, key),
        lambda key: ht.model.realise(tree, key, "jazz"),
        lambda key: ht.model.chord_for(7, ht.model.Dom7(), key),
        lambda key: ht.analysis.home_key(song, key, JAZZ),
        lambda key: ht.Song(song.chords, key=key),
    ]
    for call in calls:
        assert call(name) == call(key)
        with pytest.raises(ht.HarmTraceError, match="cannot read the key"):
            call("Q")


def test_the_public_list_has_the_names_that_the_manual_gives():
    page = (Path(__file__).parents[2] / "docs/reference/rule-classes.md").read_text("utf-8")
    named = {name for name in re.findall(r"`([A-Z]\w*)[`[]", page) if hasattr(ht.model, name)}
    assert named - set(ht.model.__all__) <= {"Annotated", "Generic"}
