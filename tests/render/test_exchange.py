"""Analyses as records, CSV and RomanText."""

import csv
import io

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.analysis import AnnotatedChord
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.music import Chord, Event, Key
from harmtrace.render.csv import COLUMNS, csv_file, csv_rows
from harmtrace.render.romantext import figure, romantext, romantext_file
from tests.formats.sounds import heard, sounds
from tests.model.my_vocabulary import RICH
from tests.music.strategies import chords

CHART = """Title: Evening
Key: C
G7;1 |
[A]
C6 | Em7 A7b9 | Dm7;1.5 Db7;2.5 | C/E F/G |
[B]
Fm7 Bb7 | 3/4 Cmaj7 / Eb7 | Dm7 G7sus4 N.C. | 4/4 C |
"""


def table(*analyses):
    return list(csv.DictReader(io.StringIO("\n".join(csv_file(map(csv_rows, analyses))))))


def as_romantext(*analyses):
    return romantext_file([romantext(analysis) for analysis in analyses])


def test_a_record_has_its_place_rule_and_device():
    records = ht.analyse(CHART).records()
    wanted = {
        "index": 9, "bar": 6, "beat": 3, "seconds": None, "section": "B", "symbol": "Bb7",
        "rule": "Backdoor", "device": "backdoor", "scale": "Bb lydian dominant", "guide_tones": "D Ab",
    }  # fmt: skip
    assert {name: records[9][name] for name in wanted} == wanted
    assert "backdoor" in records[8]["devices"].split("; ")
    assert {*records[0], "id", "title"} == set(COLUMNS)


def test_seconds_and_a_users_rule_are_recorded():
    [song] = ht.read("Cm Cm(maj7) Cm7 G7 Cm")
    timed = evolve(
        song, chords=[Event(e.chord, 4, (2 * n + 0.5, 2 * n + 2.5)) for n, e in enumerate(song.chords)]
    )
    row = table(ht.analyse(timed, "Cm", RICH))[1]
    assert (row["seconds"], row["end_seconds"], row["device"]) == ("2.5", "4.5", "line cliché")


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_a_cell_is_never_a_formula(title):
    row = table(ht.analyse(evolve(ht.read("Dm7 G7 C")[0], title=title)))[0]
    assert row["title"][0] == "'"
    assert row["title"].isprintable()


def test_many_songs_share_one_header():
    rows = table(ht.analyse('Title: a, "b"\nG7 C'), ht.analyse("F C"))
    assert [(row["title"], row["index"]) for row in rows] == [
        ('a, "b"', "0"),
        ('a, "b"', "1"),
        ("", "0"),
        ("", "1"),
    ]


def test_romantext_reads_as_an_analyst_would_write_it():
    assert as_romantext(ht.analyse(CHART)).splitlines() == [
        *("Analyst: HarmTrace", "Title: Evening", "", "Time Signature: 4/4", "m0 b4 C: V7", "Form: A"),
        *("m1 I[add6]", "m2 iii7 b3 V7[add9]/ii", "m3 ii7 b2.5 bIId7", "m4 I6 b3 IV97643[no7][no11]"),
        *("Form: B", "m5 iv7 b3 bVIId7", "Time Signature: 3/4", "m6 Imaj7 b3 bIId7/ii"),
        *("m7 ii7 b2 V7[no3][add4] b3 NC", "Time Signature: 4/4", "m8 I"),
    ]


def test_minor_keys_count_from_their_own_scale():
    chart = "Cm Bb Eb Ab Am7b5 Abm Bdim7 Cm"
    figures = [
        figure(AnnotatedChord(e.chord, 4, Key("C", "min"), "parsed")) for e in ht.read(chart)[0].chords
    ]
    assert figures == ["i", "VII", "III", "VI", "viø7", "bvi", "viio7", "i"]


def test_what_romantext_cannot_hold_is_noted():
    text = as_romantext(ht.analyse("Dm7 | X | G7;2.5 | Dm7", "D dorian"))
    assert [line.rpartition(": ")[2] for line in text.splitlines() if "Note" in line] == [
        "D dorian",
        "2",
        "3",
    ]


def test_movements_read_back_as_songs():
    analyses = [ht.analyse(CHART), ht.analyse("Title: Jig\nTime: 6/8\nAm;3 Dm;2 E7;1 | Am")]
    for song, analysis in zip(ht.read(as_romantext(*analyses), "romantext"), analyses, strict=True):
        assert (song.title, song.key, song.bars) == (analysis.song.title, analysis.key, analysis.song.bars)
        assert song.onsets() == analysis.song.onsets()
    music21 = pytest.importorskip("music21")
    opus = music21.converter.parseData(as_romantext(*analyses), format="romantext")
    for score, analysis in zip(opus.scores, analyses, strict=True):
        song = analysis.song
        assert [
            (each.offset, heard(each)) for each in score.flatten().getElementsByClass("RomanNumeral")
        ] == [
            (onset * 4 / song.beat_unit, sounds(event.chord))
            for onset, event in zip(song.onsets(), song.chords, strict=True)
            if isinstance(event.chord, Chord)
        ]


@given(chords, st.sampled_from(["C", "F#", "Ebm", "Am"]).map(Key.parse))
def test_any_chords_figure_has_its_root_and_bass(chord, key):
    assert sounds(read_numeral(figure(AnnotatedChord(chord, 4, key, "parsed")), key))[:2] == sounds(chord)[:2]


def test_music21_reads_real_charts(data):
    music21 = pytest.importorskip("music21")
    for song in ht.read("\n".join((data / "corpora/jazz.jsonl").read_text("utf-8").splitlines()[::700])):
        score = music21.converter.parseData(as_romantext(ht.analyse(song)), format="romantext")
        found = {heard(each)[:2] for each in score["RomanNumeral"]}
        assert found == {sounds(event.chord)[:2] for event in song.chords if isinstance(event.chord, Chord)}
