"""An analyst's labels stay with their chords, and a corpus is read as it is checked out."""

import json

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.analysis.transposition import transposed
from harmtrace.formats import scan, song_to_json
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.music import Chord, Key
from tests.formats.scores import song

PIECE = "Title: Air\nm1 C: I b3 V6/5\nm2 vi G: ii b3 V7 :||\nm4 NC\nm5 e: i b3 Ger65\nm6-7 = m4-5\n"
NOTES = (
    '<score-partwise><part-list><score-part id="P"/></part-list><part id="P"><measure number="1">'
    "<note><pitch><step>C</step><octave>4</octave></pitch><duration>4</duration></note></measure></part>"
    "</score-partwise>"
)


def labels(tune):
    return list(zip(tune.extra["keys"], tune.extra["numerals"], strict=True))


def assert_labels_spell_the_chords(tune):
    for event, (key, numeral) in zip(tune.chords, labels(tune), strict=True):
        assert isinstance(event.chord, Chord) == bool(key) == bool(numeral)
        if key:
            named = read_numeral(numeral, Key.parse(key))
            assert (named.root.pc, named.semitones) == (event.chord.root.pc, event.chord.semitones)


def test_labels_follow_repeats_pivots_held_chords_and_copies():
    repeated = [("C:maj", "I"), ("C:maj", "V6/5"), ("G:maj", "ii"), ("G:maj", "V7")]
    copied = [(None, None), ("E:min", "i"), ("E:min", "Ger65")]
    assert labels(tune := song(PIECE)) == [*repeated * 2, ("G:maj", "V7"), *copied * 2]
    assert {type(event.chord) for event in tune.chords} == {Chord, ht.NoChord}
    assert song(song_to_json(tune)) == tune


@pytest.mark.parametrize("semitones", range(1, 12))
def test_keys_move_with_the_chords(semitones):
    assert_labels_spell_the_chords(song(PIECE).transpose(semitones))
    assert_labels_spell_the_chords(transposed(song(PIECE), semitones))


def test_tonics_and_lists_of_keys_move_too():
    extra = {"keys": [["C:maj", "A:min"], None], "tonics": ["C", 11], "home_keys": ["C"]}
    moved = evolve(ht.pick("C G"), extra=extra).transpose(2).extra
    assert moved == {"keys": [["D:maj", "B:min"], None], "tonics": ["D", 1], "home_keys": ["D:maj"]}


def test_a_passage_keeps_its_own_labels_and_no_tree():
    passage = ht.pick(song(PIECE), bars=(4, 7))
    assert passage.extra["numerals"] == ["ii", "V7", "V7", None, "i", "Ger65"]
    assert_labels_spell_the_chords(passage)
    with_tree = evolve(ht.pick("C G C"), extra={"tree": [0, [1, 2]], "heads": [2, 2, None], "year": 1750})
    assert ht.pick(with_tree, bars=(2, 3)).extra == {"year": 1750}


def write(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text, encoding="utf-8")


def piece_folder(name, *analyses):
    beside = {
        "score.musicxml": NOTES,
        "remote.json": json.dumps({"score_mxl": "elsewhere"}),
        "template.txt": "Time Signature: 4/4\nm1 b1\nm2 b1\n",
        "feedback_on_analysis.txt": "Measure 3: C E G is a good match\n",
        "analysis_automatic.rntxt": PIECE,
        "Working/slices.tsv": "0\t1\tC\n",
    }
    return {f"{name}/{file}": text for file, text in (beside | dict.fromkeys(analyses, PIECE)).items()}


def test_when_in_rome_as_it_is_checked_out(tmp_path):
    files = {"README.md": "# Corpus", "Code/x.json": "{}", "Anthology/N6.csv": "composer,measure\nAnon,3\n"}
    files |= piece_folder("Corpus/Sonatas/Anon/Op1/1", "analysis.txt", "analysis_B.txt")
    files |= piece_folder("Corpus/Sonatas/Anon/Op1/2", "analysis.txt")
    write(tmp_path, files | piece_folder("Corpus/Songs/Anon/Air") | {"Corpus/Songs/contents.csv": "a,b\n1,2"})
    with pytest.warns(ht.HarmTraceWarning, match="only the analyses") as warnings:
        songs = ht.read(tmp_path)
    assert len(warnings) == 1
    assert [(each.id.removeprefix("Corpus/Sonatas/Anon/"), each.work) for each in songs] == [
        ("Op1/1/analysis", "Sonatas/Anon/Op1/1"),
        ("Op1/1/analysis_B", "Sonatas/Anon/Op1/1"),
        ("Op1/2/analysis", "Sonatas/Anon/Op1/2"),
    ]
    (alone,) = ht.read(tmp_path / "Corpus/Sonatas/Anon/Op1/2/analysis.txt")
    assert (alone.id, alone.work) == ("Op1/2/analysis", songs[2].work)
    assert {"keys", "numerals"} <= ht.accuracy(songs).figures.keys()


def test_a_copied_piece_is_read_with_the_charts_beside_it(tmp_path):
    write(tmp_path, piece_folder("Air", "analysis.txt") | {"Air/blues.txt": "C7 | F7 | C7"})
    found = scan(tmp_path, warn=lambda _: None)
    assert [(each.id, each.work) for each in found] == [("Air/analysis", "Air"), ("Air/blues", None)]


def test_a_chart_that_is_named_analysis_hides_nothing(tmp_path):
    write(tmp_path, {"analysis.txt": "C | G | C", "score.txt": "Am | E7 | Am"})
    assert [(each.id, each.work) for each in ht.read(tmp_path)] == [("analysis", None), ("score", None)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.musicxml", NOTES),
        ("a.mscx", '<museScore version="3.02"><Score><Staff><Measure/></Staff></Score></museScore>'),
        ("a.abc", "X:1\nK:C\nCDEF|"),
        ("a.krn", "**kern\n4c\n*-\n"),
        ("a.mid", "MThd"),
        ("a.tsv", "mc\tmn\tmc_onset\ttpc\tmidi\n1\t1\t0\t0\t60\n"),
    ],
)
def test_a_file_with_only_notes_says_so(tmp_path, name, text):
    write(tmp_path, {name: text, "b.txt": "C | G"})
    with pytest.raises(ht.HarmTraceError, match=r"only notes.*does not find chords from notes"):
        ht.read(tmp_path / name)
    with pytest.warns(ht.HarmTraceWarning, match="skipped: .*only notes"):
        assert len(ht.read(tmp_path)) == 1
