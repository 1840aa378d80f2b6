import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harmtrace.errors import HarmTraceError
from harmtrace.formats import HarmTraceWarning, read, scan
from harmtrace.music import SectionStart, Song, parse_chord
from tests.music.strategies import chords, near_labels


def timed(text):
    (song,) = read(text)
    return " ".join(f"{event.chord.symbol};{event.beats:g}" for event in song.chords)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dm7 G7 C", "Dm7;4 G7;4 C;4"),
        ("Dm7 G7 | Cmaj7", "Dm7;2 G7;2 Cmaj7;4"),
        ("|C|F G||\n| Am |\nG F", "C;4 F;2 G;2 Am;4 G;2 F;2"),
        ("Dm7 G7 | % | %", "Dm7;2 G7;2 Dm7;2 G7;2 Dm7;2 G7;2"),
        ("C % % G | F", "C;1 C;1 C;1 G;1 F;4"),
        ("C % G", "C;4 C;4 G;4"),
        ("C;2 F G | C;3 | D;1.5 E;1/2", "C;2 F;1 G;1 C;3 D;1.5 E;0.5"),
        ("A7(#9, b13) Dm", "A7#9b13;4 Dm;4"),
        ("Dsus add b7 Fo omit5", "D7sus4;4 Fmno5;4"),
        ("C, Am - F\u00a0→\tG", "C;4 Am;4 F;4 G;4"),
        ("C:maj X N G:7", "C;4 X;4 N.C.;4 G7;4"),
        ("C | N.C. | G7", "C;4 N.C.;4 G7;4"),
        ("H7/D# Em", "B7/D#;4 Em;4"),
    ],
)
def test_chords_and_their_beats(text, expected):
    assert timed(text) == expected


def test_b_is_b_flat_in_a_chart_that_uses_h():
    with pytest.warns(HarmTraceWarning, match="B is read as Bb"):
        (song,) = read("H7 B Bm7 C/B Bb B:maj")
    assert " ".join(event.chord.symbol for event in song.chords) == "B7 Bb Bbm7 C/Bb Bb B"
    assert song.chords[1].chord.text == "B"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Dm7 G7 | Cmja7", "^chord 3: cannot read the chord 'Cmja7'.*did you mean Cmaj7"),
        ("C F\r\n\r\nG Q7", "^line 3, chord 2: "),
        ("% | C", "chord 1: % has nothing before it"),
        ("C;4 G | F", "chord 2: the other chords fill the bar"),
        ("C | | G", "column 5: the bar before it is empty"),
        ("C;two", "chord 1: 'two' is not a number of beats"),
        ("C;1/0", "not a number of beats"),
        ("C;0", "beats must be above 0"),
        ("C;900000 G;900000", "at most 1,000,000 beats"),
        (" ", "no chords"),
    ],
)
def test_errors_name_the_place_and_the_cause(text, message):
    with pytest.raises(HarmTraceError, match=message):
        read(text)


def test_repeats_cannot_expand_without_bound():
    with pytest.raises(HarmTraceError, match="at most 200,000 chords"):
        read("C " * 5000 + "| % " * 5000)


@given(st.lists(chords, min_size=1, max_size=5))
def test_symbols_read_back(written):
    (song,) = read(" ".join(chord.symbol for chord in written))
    assert [event.chord for event in song.chords] == written


@settings(max_examples=300)
@given(st.lists(near_labels | st.sampled_from(["|", "%", ";2", "\n", " C "]) | st.text(max_size=2)))
def test_any_text_gives_a_song_or_an_error(pieces):
    (result,) = scan("C " + "".join(pieces), warn=lambda message: None)
    assert isinstance(result, Song | HarmTraceError)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| C / / G | F/// | D //// |", "C;3 G;1 F;4 D;4"),
        ("C / / G / F", "C;3 G;2 F;4"),
        ("𝄆 C | G 𝄇\nNote: slow down\nVerse 2 Am F", "C;4 G;4 C;4 G;4 Am;2 F;2"),
        ("Time: 3/4\n| C | / / G |", "C;3 C;2 G;1"),
        ("| C | 2/4 G | 4/4 C |", "C;4 G;2 C;4"),
        ("|: C | G :| x3", "C;4 G;4 " * 2 + "C;4 G;4"),
        ("|: C :| |: G:|", "C;4 C;4 G;4 G;4"),
        ("|: C |1. G :|2. F |]", "C;4 G;4 C;4 F;4"),
        ("D |\nC | G | (2x)", "D;4 C;4 G;4 C;4 G;4"),
        ("| C Fine | G | D.C. al Fine", "C;4 G;4 C;4"),
        ("D | Segno C To Coda | G | D.S. al Coda\nCoda: F |", "D;4 C;4 G;4 C;4 F;4"),
        ("C Fine | D To Coda | E D.C. al Coda\nCoda: F |", "C;4 D;4 E;4 C;4 D;4 F;4"),
        ("C To Coda | D Fine | E DC al fine\nCoda: F |", "C;4 D;4 E;4 C;4 D;4 F;4"),
        ("[A] x2\nC |\n[B]\nG |\n[A]", "C;4 C;4 G;4 C;4"),
        ("# G7\nC# | F (slowly) (G7) # D7\n----\nC // G // // the end", "C#;4 F;2 G7;2 C;2 G;2"),
        ("A Foggy Day\nBridge\nBb |\nEnding\nF |", "Bb;4 F;4"),
    ],
)
def test_signs(text, expected):
    assert timed(text) == expected


@pytest.mark.parametrize("key_line", ["Key: Gm", "Key = G minor", "Key of Gm", "DBKeySig = Gm"])
def test_headers_sections_and_a_pickup(key_line):
    (song,) = read(f"Am I Blue\n{key_line}\nTimeSig = 3 4\nBy = Me\nD7;1 |\nVerse 1: Gm | Cm\nB:\nD7 |")
    assert (song.title, str(song.key), song.beats_per_bar) == ("Am I Blue", "G:min", 3)
    assert song.extra == {"by": "Me"}
    assert song.bars == (0, 1, 4, 7)
    assert song.sections == (SectionStart("Verse 1", 1), SectionStart("B", 7))


def test_a_bad_song_costs_only_itself():
    one, error, three = scan("Title: One\nC |\nTitle: Two\nQ |\nKey: G\nTitle: Three\nG |")
    assert (one.title, one.key, three.id, str(three.key)) == ("One", None, "inline:3", "G:maj")
    assert error.place == "song 2, line 4, chord 1"


@pytest.mark.parametrize(
    ("text", "warning"),
    [("Bb Blues\nC F", "read as a heading"), ("| C / / |", "has 3 beats"), ("C | G (or Em7)", "left out")],
)
def test_doubtful_readings_are_named(text, warning):
    with pytest.warns(HarmTraceWarning, match=warning):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("|: C :| x999999", "1,000 times"),
        ("C | G x999999", "1,000 times"),
        ("C;1000000000000 |", "at most 1,000,000"),
        ("Time: 99/4\nC", "line 1: cannot read the metre"),
        pytest.param("C " * 4_000_001, "8,000,000 characters", id="long"),
        pytest.param("| C | G |\n" * 50_001, "100,000 bars", id="many bars"),
        pytest.param("C\n" * 200_001, "200,000 lines", id="tall"),
    ],
)
def test_limits(text, message):
    with pytest.raises(HarmTraceError, match=message):
        read(text, "chart")


def test_many_songs_cannot_expand_without_bound(monkeypatch):
    monkeypatch.setattr("harmtrace.formats.sources.MAX_EXPANSION", 100)
    with pytest.raises(HarmTraceError, match="at most 100 chords to a file"):
        read("Title: A\n|: C :| x90\n" * 3)


def test_the_original_text_starts_with_its_key():
    (song,) = read("C:maj D:min;1 G:7;2\nC:maj;1")
    assert str(song.key) == "C:maj"
    assert timed("C:maj D:min;1 G:7;2 C:maj;1") == "Dm;1 G7;2 C;1"
    assert timed("C:maj D:min;1 G:7") == "C;4 Dm;1 G7;4"
    assert timed("C:maj;2 D:min;1") == "C;2 Dm;1"
    assert timed("Dm G7;2 C;2") == "Dm;4 G7;2 C;2"


def test_real_charts_agree_with_another_reader(data):
    def beats(chords):
        return [
            (getattr(c, "root", 0) and (c.root.pc, c.triad)) for c, n in chords for _ in range(round(n * 12))
        ]

    agreeing = []
    for line in (data / "formats/chart.expected.jsonl").read_text().splitlines():
        expected = json.loads(line)
        (song,) = read(data / "formats/chart" / expected["file"])
        assert (song.title, str(song.key)) == (expected["title"], expected["key"])
        assert song.beats_per_bar == expected["beats_per_bar"]
        theirs = beats((parse_chord(label), n) for label, n in expected["chords"])
        ours = beats((event.chord, event.beats) for event in song.chords)
        agreeing += [a == b for a, b in zip(ours, theirs, strict=True)]
    assert sum(agreeing) / len(agreeing) > 0.98  # the other reader calls 7alt augmented
