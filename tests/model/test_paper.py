import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace import strategies
from harmtrace.generic import check, children, cost_of, fold, is_leaf, sample, walk
from harmtrace.generic.strategies import trees
from harmtrace.model import PAPER, Dom, Sub, Ton, realise
from tests.analysis.songs import BLUE_BOSSA, any_songs
from tests.generic.reference import cheapest_by_subsets


def analyse(chords, key="C"):
    return ht.analyse(chords, key or chords.key, PAPER)


def functions(analysis):
    """The tree with only its functions, and the first chord of each leaf."""
    names = (analysis.chords[positions[0]].chord.text for positions in analysis.leaves)

    def combine(node, inner):
        text = next(names) if is_leaf(node) else " ".join(inner)
        return f"{node.function}({text})" if isinstance(node, Ton | Dom | Sub) else text

    assert (analysis.deleted, analysis.inserted) == (0, 0)
    return fold(analysis.tree, combine, children)


def test_figure_1():
    assert functions(analyse("C F D7 G7 C")) == "Ton(C) Dom(Sub(F) Dom(D7 G7)) Ton(C)"


def test_figure_2():
    assert functions(analyse(BLUE_BOSSA, "Cm")) == (
        "Ton(Cm7) Dom(Sub(Fm7) Dom(Sub(Dm7b5) Dom(G7))) Ton(Cm7) "
        "Dom(Sub(Ebm7 Ab7 Dbmaj7) Dom(Sub(Dm7b5) Dom(G7))) Ton(Cm7)"
    )


@pytest.mark.parametrize(
    ("key", "chords", "expected"),
    [
        ("C", "Dm7 G7 C", "Dom(Sub(Dm7) Dom(G7)) Ton(C)"),
        ("Cm", "Dm7b5 G7 Cm", "Dom(Sub(Dm7b5) Dom(G7)) Ton(Cm)"),
        ("C", "C F C", "Ton(C F C)"),
        ("Cm", "Cm Fm Cm", "Ton(Cm Fm Cm)"),
        ("C", "Em G", "Ton(Em) Dom(G)"),
        ("Cm", "Eb G", "Ton(Eb) Dom(G)"),
        ("C", "Bm7b5 C", "Dom(Bm7b5) Ton(C)"),
        ("Cm", "Bb Cm", "Dom(Bb) Ton(Cm)"),
        ("C", "Db G7", "Dom(Sub(Db) Dom(G7))"),
        ("C", "Em F G", "Dom(Sub(Em F) Dom(G))"),
        ("Cm", "Eb Fm G", "Dom(Sub(Eb Fm) Dom(G))"),
        ("C", "D7 Dm7 G7", "Dom(Sub(D7 Dm7) Dom(G7))"),
        ("C", "Cm Fm Bb C", "Ton(Cm) Dom(Sub(Fm) Dom(Bb)) Ton(C)"),
        ("Cm", "F Bm7b5 C", "Dom(Sub(F) Dom(Bm7b5)) Ton(C)"),
        ("C", "Bm7b5 Em Am Dm G", "Dom(Sub(Bm7b5 Em Am Dm) Dom(G))"),
        ("Cm", "Bb Eb Ab Dm7b5 G", "Dom(Sub(Bb Eb Ab Dm7b5) Dom(G))"),
        ("C", "Em7 A7 Dm7 Db7 C", "Dom(Sub(Em7 A7 Dm7) Dom(Db7)) Ton(C)"),
        *(("C", f"{root}dim7 C", f"Dom({root}dim7) Ton(C)") for root in ("Ab", "B", "D", "F")),
    ],
)
def test_each_rule(key, chords, expected):
    assert functions(analyse(chords, key)) == expected


def test_preparations_nest_four_deep():
    four_deep, five_deep = analyse("B7 E7 A7 D7 G7"), analyse("Bb Bm7 E7 Am7 D7 Gm7 C7 F G")
    assert functions(four_deep) == "Dom(B7 E7 A7 D7 G7)"
    assert five_deep.inserted + five_deep.deleted > 0


@given(st.data(), strategies.keys())
def test_a_generated_piece_parses_with_no_repair_at_no_more_than_its_cost(data, key):
    tree = data.draw(trees(PAPER, PAPER.start(key)))
    analysis = ht.analyse(realise(tree, key), key, PAPER)
    assert (analysis.deleted, analysis.inserted, analysis.tokens) == (0, 0, len(analysis.chords))
    assert analysis.cost <= cost_of(PAPER, tree)


def test_the_sampler_reaches_every_rule():
    assert {type(node) for seed in range(1500) for node in walk(sample(PAPER, seed))} == set(PAPER.rules)


@given(any_songs(), st.integers(1, 11))
def test_transposing_changes_nothing(song, semitones):
    before, after = analyse(song, None), analyse(song.transpose(semitones), None)
    assert (before.tree, before.cost, before.leaves) == (after.tree, after.cost, after.leaves)


@settings(max_examples=40)
@given(any_songs(5) | strategies.songs(PAPER, max_chords=5))
def test_the_cost_equals_brute_force(song):
    tokens = [token.leaf for token in PAPER.tokens(song.chords, song.key)]
    assert analyse(song, None).cost == cheapest_by_subsets(PAPER, tokens, PAPER.start(song.key))


@given(any_songs(60))
def test_any_chords_get_a_tree(song):
    analysis = analyse(song, None)
    assert check(PAPER, analysis.tree, PAPER.start(song.key)) == analysis.tree
    assert [chord.chord for chord in analysis.chords] == [event.chord for event in song.chords]
