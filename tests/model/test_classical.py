"""The common-practice model: its numerals, phrases and devices, and how commands follow its notation."""

import ast
import json
from pathlib import Path

import attrs
import pytest

import harmtrace as ht
import harmtrace.model
from harmtrace.generic import walk
from harmtrace.model import CLASSICAL, FiguredBass, classical, read_costs, write_costs

PERIOD = "C G7/D | C/E C | Dm/F F#dim7 | C/G G | C G7/D | C/E C7 | F Ab7 | C/G G7 | C"
CHORALE = (
    "Time = 4/4\n| C G/B C F | C/E Bdim/D C G | Am F G C | C/E F G7/F C/E | Am7 D7/F# G G | C/E D7 G G |"
    " G/B C Dm/F E | Am G/B C C7/E | F F#dim7 G G7/F | C/E Bdim/D C F | Dm7/F G7 C C |"
)


def read(chords, key="C", **options):
    return ht.analyse(chords, key, CLASSICAL, **options)


def numerals(analysis):
    return " ".join(chord.numeral for chord in analysis.chords)


@pytest.mark.parametrize(
    ("chords", "key", "expected"),
    [
        (PERIOD, "C", "I V43 I6 I ii6 viio7/V Cad64 V I V43 I6 V7/IV IV Ger65 Cad64 V7 I"),
        ("Am F C Dm Bm7b5/D E E7/D Am/C G#dim/B Am", "Am", "i VI III iv iiø65 V V42 i6 viio6 i"),
        ("C Fmaj7 D7/F# Gsus4 G C", "C", "I IVmaj7 V65/V V54 V I"),
        ("Cm Ab:(1,3,#6) G Ab:(1,3,#4,#6) G Db/F G7 Cm", "Cm", "i It6 V Fr43 V N6 V7 i"),
        ("C Ab Fm Dm7b5/F G C", "C", "I bVI iv iiø65 V I"),
        ("C E7 F G C", "C", "I V7/vi IV V I"),
        ("Cm Fm Eb+/G G Cm", "Cm", "i iv III+6 V i"),
        ("C G/D C/E F/C C F C/G G C", "C", "I V64 I6 IV64 I IV Cad64 V I"),
    ],
)
def test_numerals_are_figured(chords, key, expected):
    analysis = read(chords, key)
    assert numerals(analysis) == expected
    assert [chord.shown_numeral for chord in analysis.chords] == expected.split()


@pytest.mark.parametrize("rule", CLASSICAL.rules[1:], ids=lambda rule: rule.__name__)
def test_a_rules_example_uses_it(rule):
    key, _, chords = rule.example.rpartition(": ")
    assert rule in map(type, walk(read(chords, key or "C").tree))


def test_only_the_end_of_a_phrase_is_a_cadence():
    analysis = read(PERIOD)
    assert {at: chord.cadence for at, chord in enumerate(analysis.chords) if chord.cadence} == {
        7: "half",
        16: "authentic",
    }
    assert [(node.first, node.last) for node in analysis.nodes() if node.name == "phrase"] == [
        (0, 7),
        (8, 16),
    ]


def test_a_modulation_has_a_pivot_in_both_keys():
    analysis = read(classical.Modulation.example)
    chord = next(chord for chord in analysis.chords if chord.pivot)
    assert {chord.key.symbol, chord.pivot.key.symbol} == {"C", "G"}
    assert chord.pivot.numeral == FiguredBass.plain(chord.chord, chord.pivot.key) != chord.numeral


def test_it_is_chosen_for_a_chorale_and_not_for_a_few_typed_chords():
    assert ht.analyse(CHORALE).model == "classical"
    assert ht.analyse("C F C/G G7 C").model == "pop"
    assert {ht.analyse(song).model for song in ht.examples()} == {"jazz", "pop"}


def test_an_analysis_is_stored_and_opened_with_its_notation():
    analysis = read(CHORALE)
    again = ht.Analysis.from_json(analysis.to_json())
    assert again == analysis
    assert again.chords[1].notation is FiguredBass
    assert again.chords[1].shown_numeral == "V6"
    chances = {node.name: node.probability for node in reversed(analysis.nodes())}
    assert chances["phrase"] is None and chances["authentic cadence"] > 0


def test_pins_are_read_in_the_notation():
    assert read("Am | F | Dm | E | Am", "Am", pins="2=VI").chords[1].key.symbol == "Am"
    assert numerals(read("C | F | D7/F# | G | C", pins="3=V65")).split()[2] == "V65"


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("V43 I6", ["V43 I6"] * 2),
        ("Cad64 V7 I", ["Cad64 V I", "Cad64 V7 I"]),
        ("ii6 viio7/V", ["ii6 viio7/V"]),
        ("Ger65", ["Ger65"]),
        ("V65", []),
        ("half cadence", ["ii6 viio7/V Cad64 V"]),
        ("augmented sixth", ["Ger65"]),
    ],
)
def test_find_follows_the_notation(pattern, found):
    matches = ht.find(pattern, [ht.pick(PERIOD)], "classical")
    assert [" ".join(match.numerals) for match in matches] == found


def test_the_handout_has_no_jazz_words_and_romantext_has_the_same_numerals(run):
    text = run("analyse", PERIOD.replace("F Ab7", "Dm7 Ab7"), "--model", "classical").out
    assert "predominant" in text
    assert not any(word in text for word in ("ii-V", "turnaround", "secondary", "interchange", " over 2"))
    run("analyse", PERIOD, "--model", "classical", "-o", "period.rntxt")
    assert ht.pick("period.rntxt").extra["numerals"] == numerals(read(PERIOD)).split()


@pytest.mark.parametrize(
    ("numeral", "label", "agrees"),
    [
        ("V65", "V6/5", True),
        ("V42/IV", "V2/IV", True),
        ("N6", "bII6", True),
        ("iiø7", "ii/o7", True),
        ("Ger65", "Ger6", True),
        ("viio7/ii", "#viio7/ii", True),
        ("V7", "V", False),
        ("Cad64", "I64", False),
        ("V54", "V[no3][add4]", None),
    ],
)
def test_a_label_is_judged_in_any_usual_spelling(numeral, label, agrees):
    assert FiguredBass.agrees(numeral, label) is agrees


def test_labels_teach_where_phrases_end(tmp_path):
    song = ht.pick("C | F | G7 | C | Am | Dm/F | G | C | F | G7 | C")
    labelled = attrs.evolve(song, extra={"cadences": [None] * 6 + ["HC", None, None, None, "PAC"]})
    fitted = ht.fit([labelled] * 30, CLASSICAL, only="cadences", fresh=True)
    write_costs(fitted, tmp_path / "costs.json")
    analysis = ht.analyse(song, "C", CLASSICAL.with_costs(read_costs(tmp_path / "costs.json")))
    assert [chord.cadence for chord in analysis.chords] == [None] * 6 + [
        "half",
        None,
        None,
        None,
        "authentic",
    ]
    with pytest.raises(ht.HarmTraceError, match="weights of cadences"):
        CLASSICAL.with_costs({"(cadences)": {"any": [1]}})


def test_the_model_is_sound_and_uses_only_public_names():
    CLASSICAL.validate(CLASSICAL.rules)
    for file in Path(classical.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and is_outside(node.module):
                public = {"harmtrace.model": harmtrace.model, "harmtrace.music": harmtrace.music}[node.module]
                assert {name.name for name in node.names} <= set(public.__all__)


def is_outside(module):
    return module.startswith("harmtrace") and not module.startswith(classical.__name__)


def test_the_accuracy_command_scores_numerals_and_cadences(run):
    analysis = read(PERIOD)
    song = json.loads(analysis.to_json())["song"] | {
        "keys": ["C"] * 17,
        "numerals": numerals(analysis).replace("V43", "V4/3").split(),
        "cadences": [None] * 7 + ["HC"] + [None] * 8 + ["PAC"],
    }
    Path("period.jsonl").write_text(json.dumps(song))
    figures = json.loads(run("accuracy", "period.jsonl", "--model", "classical", "--format", "json").out)
    assert [figures[name] for name in ("numerals", "authentic_cadences", "half_cadences")] == [1, 1, 1]
