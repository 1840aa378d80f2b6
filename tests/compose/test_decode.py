import numpy as np
import pytest

import harmtrace as ht
from harmtrace.generic import bigrams
from harmtrace.model import JAZZ
from tests.analysis.bright_three import BrightThree

ROOTS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]
LABELS = [root + kind for kind in ("maj7", "m7", "7") for root in ROOTS] + ["N"]


def matrix(rows):
    """A row is a chord that is likely, or a mapping from chords to weights."""
    given = [{row: 0.9} if isinstance(row, str) else row for row in rows]
    return np.array([[row.get(label, 1e-6) for label in LABELS] for row in given])


def decoded(rows, **options):
    return [chord.text for chord in ht.decode(matrix(rows), labels=LABELS, **options)]


def test_a_held_chord_outlasts_a_misheard_beat():
    played = [chord for chord in ("N", "Dm7", "G7", "Cmaj7", "Cmaj7") for _ in range(4)]
    heard = [*played[:5], {"Fmaj7": 0.7, "Dm7": 0.3}, *played[6:]]
    assert decoded(heard) == played


@pytest.mark.parametrize("metre", [3, 4])
def test_a_chord_changes_on_the_bar_line(metre):
    bars = ["Cmaj7", "Am7", "Dm7", "G7", "Em7", "A7", "Fmaj7", "Bb7", "Ebmaj7", "Abmaj7", "Db7", "Cm7"]
    played = [chord for chord in bars for _ in range(metre)]
    heard = [*played[: 6 * metre], {"A7": 0.7, "Fmaj7": 0.3}, *played[6 * metre + 1 :]]
    assert decoded(heard) == played


def test_a_repeat_settles_a_doubtful_chord():
    def phrase(chord):
        return ["Cmaj7", "E7", "Am7", "D7", "Dm7", chord, "Cmaj7", "Fmaj7"]

    doubtful = phrase({"Db7": 0.5, "G7": 0.5})
    assert decoded(doubtful, beats=4) == phrase("G7")
    assert decoded(phrase("Db7") * 2 + doubtful, beats=[4] * 24) == phrase("Db7") * 3


def test_a_users_rule_changes_what_is_decoded():
    heard = ["Cmaj7", "Dm7", {"Emaj7": 0.6, "Em7": 0.4}, "Cmaj7"]
    assert decoded(heard, key="C", beats=4, model=JAZZ)[2] == "Em7"
    assert decoded(heard, key="C", beats=4, model=JAZZ + BrightThree)[2] == "Emaj7"


def test_a_rules_rarity_changes_the_bigrams():
    def after_two(model):
        leaves = [model.leaf(ht.parse_chord(chord), "C") for chord in ("Dm7", "G7", "Emaj7")]
        _, five, three = bigrams(model, leaves, model.start("C"))[0]
        return three / five

    mine = JAZZ + BrightThree
    rare = mine.with_costs({"(frequencies)": {"BrightThree": 20}})
    assert after_two(JAZZ) < after_two(rare) < after_two(mine)


def test_a_chord_without_weight_is_never_chosen_in_a_long_input():
    random = np.random.default_rng(0)
    weights = random.random((700, len(LABELS))) ** 40 * (random.random((700, len(LABELS))) < 0.2)
    weights[:, 5] += 1e-30
    found = ht.decode(weights, labels=LABELS, beats=random.random(700) + 0.1)
    assert all(row[LABELS.index(chord.text)] for row, chord in zip(weights, found, strict=True))


@pytest.mark.parametrize(
    ("weights", "labels", "expected"),
    [
        ([], ["C"], []),
        ([[1]], ["C"], ["C"]),
        ([[1], [1]], ["N"], ["N", "N"]),
        ([[0, 1], [0, 1]], ["C:maj", "N"], ["N", "N"]),
        ([[1, 2], [1, 2]], np.array(["C#7", "Db7"]), ["Db7", "Db7"]),
    ],
)
@pytest.mark.parametrize("model", [None, "paper"])
def test_the_smallest_inputs(weights, labels, expected, model):
    assert [chord.text for chord in ht.decode(weights, labels=labels, model=model)] == expected


@pytest.mark.parametrize(
    ("weights", "options", "message"),
    [
        (np.ones((2, 2)), {"labels": None}, "with its labels"),
        ([[1, 1]], {"labels": None}, "needs its labels"),
        ([[1, 1]], {"labels": "CG"}, "a list of chords"),
        ([[1, 1]], {"labels": ["C", "Cx"]}, "label 2"),
        (np.ones((2, 3)), {}, "transpose it"),
        ([1, 1], {}, "a column for each"),
        ([[1, 1], [1]], {}, "all of one length"),
        ([[1, 1], [-1, -2]], {}, "row 2.*logarithms"),
        ([[1, 1], [0, 0]], {}, "row 2"),
        ([[np.nan, 1]], {}, "row 1"),
        ([[1, 1]], {"beats": [1, 1]}, "each of the 1 rows"),
        ([[1, 1]], {"beats": [0]}, "above 0"),
        ([[1, 1]], {"trust": 0}, "trust"),
    ],
)
def test_a_bad_matrix_is_explained(weights, options, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.decode(weights, **{"labels": ["C", "G"]} | options)


def test_decoding_prefers_the_harmonic_sequence():
    positions = [{"Cmaj7": 0.9, "Em7": 0.1}, {"Dm7": 1}, {"F#m7": 0.55, "G7": 0.45}, {"N": 1}, {"Cmaj7": 1}]
    assert [chord.text for chord in ht.decode(positions, "C")] == ["Cmaj7", "Dm7", "G7", "N", "Cmaj7"]


def test_decoding_keeps_what_the_recogniser_is_sure_of():
    positions = [{"C": 1}, {"Dm7": 1}, {"Db7": 0.99, "G7": 0.01}, {"Db7": 0.9, "G7": 0.1}, {"C": 1}]
    assert [chord.text for chord in ht.decode(positions, "C")] == ["C", "Dm7", "Db7", "Db7", "C"]


@pytest.mark.parametrize("position", [{}, {"C": -1}, {"C": float("nan")}, {"Cx": 1}])
def test_bad_candidates_are_placed(position):
    with pytest.raises(ht.HarmTraceError, match="position 2"):
        ht.decode([{"C": 1}, position])
