import json
import re
from pathlib import Path

import mir_eval.chord
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, NoChord, parse_chord
from tests.music.strategies import chords, near_labels

# Model-labelled: each Harte label, and spellings of it.
SPELLINGS = {
    "C:maj": ["C", "CM", "Cmaj", "C major", "C:(3,5)", "C/C", "C♮"],
    "Ab:7": ["Ab7", "A♭⁷", "Abdom7", "Ab(7)", " Ab7 "],
    "D:min7": ["D-7", "Dm7", "Dmi7", "DMI7", "Dmin7", "D–7", "D minor 7", "D:m7", "Dm/7"],
    "F:maj7": ["FΔ", "F^", "F△7", "FM7", "Fma7", "Fj7", "F7M", "Fmaj(7)", "F major 7", "F:maj(7)"],
    "E:hdim7": ["Eh7", "Eø", "E∅7", "Em7b5", "Em7-5", "Em7(5-)", "Em7/b5", "E:hdim", "E:min7b5"],
    "B:dim7": ["Bo7", "B°7", "Bdim7", "B07", "Bdim(7)", "Hdim7"],
    "A:minmaj7": ["AmM7", "Am(maj7)", "Amma7", "Aminmaj7", "A-Δ", "Am7M", "Am(+7)", "Am♮7", "Am(addM7)"],
    "F:aug": ["F+", "Faug", "F+5", "F(#5)", "F:(3,#5)"],
    "D:aug(b7)": ["D:aug7", "D7+", "D+7", "D7#5", "D7aug", "D7(5+)", "D7/5+"],
    "D:sus4(b7)": ["Dsus add b7", "D7sus", "Dsus7", "D7sus4", "D7(4)", "D7/4"],
    "C:7(4)": ["C7add3sus", "C7add4"],
    "C:7(#9)": ["C:7(s9)", "C7#9", "C7+9", "C7(9+)", "C9#9"],
    "A:7(#9,b13)": ["A7(#9, b13)", "A7#9b13", "A7(#9)(b13)", "A:7(#9, b13)"],
    "A:min(9)": ["Amadd9", "Am(9)", "Am add 9"],
    "C:maj6(9)": ["C69", "C6/9", "C6add9", "CΔ69", "Cmaj6/9"],
    "G:min7/b7": ["Gm7/F", "Gm7/f", "Gm7/b7", "G:min7/F"],
    "B:7/3": ["H7/D#", "B7/3"],
    "Eb:maj/2": ["Eb/F", "Eb:maj/9"],
    "G:5": ["G5", "G(no3)", "G no3rd", "G:min(*3)", "G:(1,5)"],
    "F:min(*5)": ["Fo omit5", "Fm(no5)", "F:dim(*b5)"],
    "N": ["N.C.", "NC", "n.c.", "N/C"],
}


def rows(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")][1:]


def documented_readings():
    """The table of ambiguous spellings in the manual, as label and Harte label (or "refused")."""
    manual = (Path(__file__).parents[2] / "docs/reference/chords.md").read_text(encoding="utf-8")
    table = manual.split("## Spellings with several readings")[1].split("\n## ")[0]
    found = re.findall(r"^\| (`.+?`) \| `?(.+?)`? \|", table, re.MULTILINE)
    return {
        label.replace("\\|", "|"): reading
        for labels, reading in found
        for label in re.findall("`(.+?)`", labels)
    }


def encoded(label):
    root, bitmap, bass = mir_eval.chord.encode(label, reduce_extended_chords=True)
    return root, set(np.flatnonzero(bitmap)), bass


@pytest.mark.parametrize("harte", SPELLINGS)
def test_spellings_of_one_chord_are_equal_and_keep_their_text(harte):
    for text in [harte, *SPELLINGS[harte]]:
        chord = parse_chord(text)
        assert (chord.harte, chord.text) == (harte, text)
        assert chord == parse_chord(harte)
        assert hash(chord) == hash(parse_chord(harte))


@pytest.mark.parametrize(
    ("chord_class", "labels"),
    [
        ("maj", "C C6 Cmaj7#5 Csus4 C5 G:1 C:maj/2 C/Bb Cadd9"),
        ("min", "Cm A:min6 C:min7(9) Cm7b5 C:min7(b5) Cm(maj7) E:min/3"),
        ("dom7", "C7 D7alt C7sus4 Caug C7#5 C7b5 C7#9 C13"),
        ("dim", "Cdim Cdim7 Cdim(maj7)"),
    ],
)
def test_third_and_seventh_decide_the_class(chord_class, labels):
    assert {parse_chord(label).chord_class for label in labels.split()} == {chord_class}


@pytest.mark.parametrize("symbol", ["Dm7b5/Ab", "G7#9#11b13", "C6/9", "E7alt", "F#dim7", "Bb13sus4", "C(b5)"])
def test_symbol_is_the_usual_spelling(symbol):
    assert parse_chord(parse_chord(symbol).harte).symbol == symbol


@pytest.mark.parametrize(
    "text",
    [
        *("Bridge", "Coda", "Ending", "Am I", "Chorus", "Add", "Bad", "Do.", "", "C:", "C/", "C77", "C8"),
        *("C64", "C3", "Cm5", "C7(b9", "C:maj(14)", "C:maj()", "C/I", "CMM7", "C7b", "C" * 10**6),
    ],
    ids=lambda text: text[:12],
)
def test_other_text_is_refused(text):
    with pytest.raises(HarmTraceError, match="cannot read the chord"):
        parse_chord(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Cmja7", "did you mean Cmaj7?"),
        ("Gsuss4/D", "unexpected 's4' at character 5; did you mean Gsus4/D?"),
        ("dm7", "did you mean Dm7?"),
        ("A7(b9", "did you mean A7(b9)?"),
        ("F:mnor7", "did you mean F:min7?"),
        ("g7", "some charts mean G7 by it and others Gm7"),
    ],
)
def test_errors_point_to_the_fault_and_the_fix(text, message):
    with pytest.raises(HarmTraceError) as error:
        parse_chord(text)
    assert message in str(error.value)


@pytest.mark.parametrize(("label", "reading"), documented_readings().items())
def test_the_manual_gives_the_real_readings(label, reading):
    if reading == "refused":
        with pytest.raises(HarmTraceError, match=r"some charts mean|one chord over another"):
            parse_chord(label)
    else:
        assert parse_chord(label).harte == reading


def test_the_manual_covers_every_ambiguous_spelling(data):
    assert {row[0] for row in rows(data / "labels/ambiguous.tsv")} <= set(documented_readings())


def test_every_labelled_symbol(data):
    for label, root, triad, seventh, bass, _ in rows(data / "labels/chord_symbols.tsv"):
        chord = parse_chord(label)
        if root == "-":
            assert chord == NoChord("N")
        else:
            found = chord.root.pc, chord.triad, chord.seventh, (chord.root.pc + chord.bass_semitones) % 12
            assert found == (int(root), triad, seventh, int(bass)), label
            assert encoded(chord.harte)[0] == chord.root.pc


def test_corpus_labels_agree_with_mir_eval(data):
    lines = [line for path in data.glob("corpora/*.jsonl") for line in path.read_bytes().splitlines()]
    for label in {label for line in lines for label, _ in json.loads(line)["chords"]}:
        chord = parse_chord(label)
        assert encoded(chord.harte) == encoded(label), label
        assert parse_chord(chord.symbol) == chord
        if isinstance(chord, Chord):
            tones = chord.semitones | {chord.bass_semitones}
            assert (chord.root.pc, tones, chord.bass_semitones) == encoded(label), label


@settings(max_examples=400)
@given(chords)
@example(parse_chord("C:1(bb5)"))
def test_written_labels_read_back(chord):
    assert parse_chord(chord.harte) == chord
    assert parse_chord(chord.symbol) == chord
    assert encoded(chord.harte)[0] == chord.root.pc


@settings(max_examples=500)
@given(st.text() | near_labels | near_labels.map("C".__add__))
def test_any_text_is_a_chord_or_a_clear_error(text):
    try:
        chord = parse_chord(text)
    except HarmTraceError as error:
        assert error.cause.startswith("cannot read the chord")
    else:
        assert parse_chord(chord.harte) == chord
