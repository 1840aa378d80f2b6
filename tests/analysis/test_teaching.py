"""Pins, and fitting."""

import json

import attrs
import pytest

import harmtrace as ht
from harmtrace.model import JAZZ, PAPER, TritoneSub
from tests.model.my_rules import MINE

TUNE = "Cmaj7 | Am7 | Dm7 G7 | Cmaj7 | Gm7 | C7 | Fmaj7 | Fmaj7 | Em7 A7 | Dm7 | G7 | Cmaj7"


def test_a_key_is_pinned_and_the_tree_is_found_around_it():
    chords = ht.analyse(TUNE, pins="5-8=F").chords
    assert [(c.key.symbol, c.numeral, c.confidence) for c in chords[5:8]] == [
        ("F", "ii7", 1),
        ("F", "V7", 1),
        ("F", "Imaj7", 1),
    ]
    assert chords[0].key.symbol == chords[-1].key.symbol == "C"
    assert ht.analyse(TUNE, pins="5-8=C").chords[5].numeral == "ii7/IV"


@pytest.mark.parametrize(
    ("chords", "pin", "at", "numeral", "key"),
    [
        (TUNE, "7=Imaj7", 7, "Imaj7", "F"),
        (TUNE, "9=ii7/ii", 9, "ii7/ii", "C"),
        (TUNE, "9.2=V7", 10, "V7", "D"),
        ("Cmaj7 | Fm7 | Bb7 | Cmaj7", "3=V7/bIII", 2, "V7/bIII", "C"),
        ("Cmaj7 | C7 | Fmaj7 | G7 | Cmaj7", "2=I7", 1, "I7", "C"),
        ("Cmaj7 | F#7 | Cmaj7", "2=#IV7", 1, "bV7", "C"),
    ],
)
def test_a_numeral_is_pinned(chords, pin, at, numeral, key):
    chord = ht.analyse(chords, pins=[pin]).chords[at]
    assert (chord.numeral, str(chord.key.tonic)) == (numeral, key)


def test_a_pin_that_agrees_with_the_analysis_changes_no_other_bar():
    tune = (
        "Cmaj7 | Dm7 G7 | Cmaj7 | Gm7 C7 | Fmaj7 | Fm7 Bb7 | Ebmaj7 | Bbm7 Eb7 | Abmaj7 | Dm7 G7 | Cmaj7 | %"
    )
    free, pinned = ([c.reading for c in ht.analyse(tune, pins=pins).chords] for pins in (None, "12=C"))
    assert pinned == free


@pytest.mark.parametrize("key", ["F", "Cm", "F#", "Bbm", "E"])
@pytest.mark.parametrize("first", [1, 4, 7, 11])
def test_a_key_pin_is_never_refused_and_stays_near_its_bars(key, first):
    free, pinned = (ht.analyse(TUNE, pins=pins).chords for pins in (None, f"{first}-{first + 1}={key}"))
    for bar, before, after in zip(ht.pick(TUNE).chord_bars(), free, pinned, strict=True):
        assert after.pinned == (first <= bar <= first + 1)
        if after.pinned:
            assert after.key == ht.Key.parse(key)
        elif not first - 2 <= bar < first:
            assert after.key.tonic.pc == before.key.tonic.pc


def test_a_numeral_pin_that_is_nearly_right_lists_what_is_possible():
    with pytest.raises(ht.HarmTraceError, match=r"it can be .*V7/ii"):
        ht.analyse("Cmaj7 | A7 | Dm7 | G7 | Cmaj7", "C", pins="2=V7/II")


def test_the_heading_follows_a_pin_over_the_whole_song():
    assert ht.analyse("C | G | Am | F", pins="1-4=Am").key.name == "A minor"


@pytest.mark.parametrize(
    ("pin", "model", "message"),
    [
        ("five=F", None, "write it like 5-8=F"),
        ("5-80=F", None, "bars 1 to 12"),
        ("5=H minorish", None, "cannot read the key"),
        ("2=V7", None, "Am7 cannot be V7"),
        ("1-2=I", None, "one bar"),
        ("3.3=V7", None, "no such chord"),
        ("1=subV7/ii", None, "it can be"),
        ("5-8=F", "paper", "cannot read this in F major"),
    ],
)
def test_a_pin_that_cannot_hold_is_explained(pin, model, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.analyse(TUNE, "C", model, pins=pin)


def test_a_pin_on_bars_without_any_chord_is_explained():
    with pytest.raises(ht.HarmTraceError, match="no such chord"):
        ht.analyse(ht.Song([], bars=(0, 3)), pins="2=C")


@pytest.mark.parametrize(
    ("chords", "key"),
    [("Abm7 | Db7 | Gbmaj7 | Gbmaj7", "F#"), ("Dm7 | G7 | Dm7 | Dm7", "D dorian")],
)
def test_a_pinned_spelling_or_mode_survives_json(chords, key):
    analysis = ht.analyse(f"C | F | G7 | C | {chords} | G7 | C | G7 | C", "C", pins=f"5-8={key}")
    assert ht.Key.parse(key) in analysis.node_keys
    assert ht.Analysis.from_json(analysis.to_json()) == analysis


@pytest.mark.parametrize("suffix", ["txt", "cho", "jsonl"])
def test_pins_in_a_chart_survive_conversion(run, tmp_path, suffix):
    (tmp_path / "tune.txt").write_text(f"Pin: 5-8=F\nPin: 9=ii7/ii\n{TUNE}")
    assert run("convert", "tune.txt", "--transpose", 2, "--bars", "3-12", "-o", f"out.{suffix}").status == 0
    assert ht.read(tmp_path / f"out.{suffix}")[0].extra["pins"] == "3-6=G, 7=ii7/ii"
    pinned = json.loads(run("analyse", f"out.{suffix}", "--format", "json", "--pin", "1-2=D").out)
    assert [chord["key"] for chord in pinned["chords"][2:5]] == ["D:maj", "G:maj", "G:maj"]


def spans(analysis):
    return {(node.first, node.last) for node in analysis.nodes()}


@pytest.mark.parametrize("model", [JAZZ, JAZZ + MINE.rules[-1]], ids=repr)
def test_an_experts_tree_is_learnt(model):
    song = ht.pick("Cmaj7 | Fmaj7 | Dm7 | G7 | Cmaj7")
    odd = attrs.evolve(song, extra={"tree": [[[0, 1], [2, 3]], 4]})
    assert (0, 1) not in spans(ht.analyse(song, model=model))
    assert (0, 1) in spans(ht.analyse(song, model=ht.fit([odd] * 30, model)))


def test_analyses_make_their_rules_commoner():
    fitted = ht.fit([ht.analyse("Cmaj7 Dm7 Db7 Cmaj7")] * 40)
    assert fitted.rarity(TritoneSub) < JAZZ.rarity(TritoneSub)
    assert ht.fit([ht.analyse("C Am Dm G7 C", model=PAPER)]).joins is None


@pytest.mark.parametrize("examples", [[], [5], [attrs.evolve(ht.pick("C G C"), extra={"tree": [0, [2, 1]]})]])
def test_bad_examples_are_refused(examples):
    with pytest.raises(ht.HarmTraceError):
        ht.fit(examples)


def test_the_command_writes_a_model(run, tmp_path):
    run("analyse", TUNE, "--pin", "5-8=F", "-o", "corrected.jsonl")
    (tmp_path / "pinned.txt").write_text(f"Pin: 5-8=F\n{TUNE}")
    assert run("fit", "corrected.jsonl", "pinned.txt", "-o", "mine.json").status == 0
    stored = run("analyse", TUNE, "--model", "mine.json", "--format", "json").out
    assert ht.Analysis.from_json(stored).model == "jazz-revised"
    assert run("fit", "corrected.jsonl", "-o", "corrected.jsonl").status == 2
