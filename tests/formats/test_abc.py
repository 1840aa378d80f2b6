import pytest
from hypothesis import given

from harmtrace.errors import HarmTraceError
from harmtrace.music import Song
from tests.formats.scores import assert_songs_or_errors, damaged, played, results, sections, song
from tests.formats.timed import FUZZ, scanned


def tune(body, header="M:4/4\nL:1/4", key="G"):
    return f"X:1\nT:River\n{header}\nK:{key}\n{body}\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('"G"A3/2B/ c//d//e/ "D"z|', "G;3 D;1"),
        ('"G"A>"D"B "C"c<"G"d|', "G;1.5 D;0.5 C;0.5 G;1.5"),
        ('"G"(3ABc "D"(3:2:2A2B|', "G;2 D;2"),
        ('"G"[GBd]2 "D"[D/F/]2 "C"{ag}~.^c\'-|', "G;2 D;1 C;1"),
        ('"G"!trill!A2 +fermata+(BC)|"D"Z2|"C"x4|', "G;4 D;8 C;4"),
        ('"G"A4 & c2 "D"d2|', "G;2 D;2"),
        ('"G"A4"D"|A4|', "G;4 D;4"),
        ('"G"A2\\\n"D"B2| % "C"c4|\nw: a bad cab\n', "G;2 D;2"),
        ('"G"A4|[M:3/4][L:1/8]"D"A6|', "G;4 D;3"),
        ('"^Am""Chorus""G"A2 "Bridge 2""_slow"A2|', "G;4"),
        ('"D/f+"A "Gd"A "Da"A "em"A|"(C)"A2 "/B"A "a"A|', "D/F#;1 Gdim;1 Daug;1 Em;1 C;2 C/B;1 C/A;1"),
        ('"G"A2 “Em”B2|„D“A2 "^a “bad” egg"A2|', "G;2 Em;2 D;4"),
        ('|:"G"A4::"D"A4:|', "G;8 D;8"),
        ('"C"A4||"G"A4|"D"A4:|', "C;4 G;4 D;4 G;4 D;4"),
        ('"D"A|"C"A4||"G"A4|A3:|', "D;1 C;4 G;7 D;1 C;4 G;7"),
        ('"D"A|"C"A4|"G"A4:|', "D;1 C;4 G;4 C;4 G;4"),
        ('|:"G"A4|[1-2"D"A4:|[3"C"A4|]', "G;4 D;4 G;4 D;4 G;4 C;4"),
        ('"G"A4|1"D"A4:|2"C"A4:|', "G;4 D;4 G;4 C;4"),
        ('"G"A4|1"D"A4:|2"C"A4||"E"A4|1"F"A4:|2"A"A4|]', "G;4 D;4 G;4 C;4 E;4 F;4 E;4 A;4"),
        ('"G"A4!fine!||"D"A4!D.C.!|]', "G;4 D;4 G;4"),
        ('"C"A4|S"G"A4O|"D"A4"D.S. al Coda"||O"F"A4|]', "C;4 G;4 D;4 G;4 F;4"),
        ('V:1\n"G"A4|A4|\nV:2\nC4|"D"C4|\nV:1\n"C"A4|\nV:2\nC4|', "G;4 D;4 C;4"),
        ('"G"A4|\n\nLearned from a fiddler in Sligo\n%%begintext\nA bad egg\n%%endtext', "G;4"),
    ],
)
def test_music(body, expected):
    warnings = []
    assert (played(tune(body), warnings), warnings) == (expected, [])


@pytest.mark.parametrize(
    ("field", "key"),
    [
        ("Em", "E:min"),
        ("Ador", "A:dorian"),
        ("Bb Major clef=bass", "Bb:maj"),
        ("F# Mixolydian", "F#:mixolydian"),
        ("D =c", "D:mixolydian"),
        ("G bass", "G:maj"),
        ("none", "None"),
        ("HP", "None"),
    ],
)
def test_keys(field, key):
    assert str(song(tune('"G"A4|', key=field)).key) == key


@pytest.mark.parametrize(
    ("metre", "body", "expected"),
    [("6/8", "A6", (6, 8)), ("2/4", "A8", (2, 4)), ("C|", "A8", (2, 2)), ("(2+3)/8", "A10", (5, 8))],
)
def test_the_metre_sets_the_unit_length(metre, body, expected):
    read = song(tune(f'"G"{body}|', f"M:{metre}"))
    assert (read.beats_per_bar, read.beat_unit, read.beats) == (*expected, expected[0])


def test_parts_are_played_in_their_order_and_upbeats_fill_the_bar_before():
    text = tune('P:A\nd|"G"A4|A3||\nP:B\nd|"D"A4|A3||', "M:4/4\nL:1/4\nP:A(BA)2")
    assert sections(song(text)) == [("A", 0), ("B", 9), ("A", 17), ("B", 25), ("A", 33)]
    assert song(text).bars[:4] == (0, 1, 5, 9)


BOOK = (
    '%abc-2.1\nM:3/4\nL:1/4\n\nX:1\nT:Caf\\\'e &amp; Tea\nT:Another name\nC:Anon\nK:D\n"D"A3|"A7(Em)"A3|\n\n'
    'X:2\nT:Bare\nK:D\nA3|\n\nX:3\nM:x\nK:D\n"D"A3|\n\nX:4\nM:2/4\nK:D\n"D7b"A2|\n'
)


def test_a_tune_costs_only_itself():
    first, error, last = results(BOOK, warnings := [])
    assert (first.id, first.title, first.beats_per_bar) == ("tune:1", "Café & Tea", 3)
    assert first.extra == {"composer": "Anon"}
    assert str(error).startswith("tune 3, line 19: cannot read the metre 'x'")
    assert (last.id, last.beats_per_bar, last.chords[0].chord.harte) == ("tune:4", 2, "X")
    assert [word in text for word, text in zip(("Em", "D7b", "tune 2"), warnings, strict=True)] == [True] * 3


REFUSED = {
    "only notes and no chord symbols": lambda: tune("A4|"),
    "no K: field": lambda: "X:1\nT:River\n",
    "100,000 bars": lambda: tune('"G"Z999999|'),
    "1,000 of them": lambda: tune('P:A\n"G"A4|', "P:((A99)99)99"),
    "1,000,000 characters": lambda: tune("A" * 1_000_001),
    "20,000 tunes": lambda: "X:1\n" * 20_001,
    "16,000,000 characters": lambda: " " * 16_000_001,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(cause):
    with pytest.raises(HarmTraceError, match=cause):
        song(REFUSED[cause](), format="abc")


FUZZED = BOOK + tune('P:A\nd|:S"G"(3A>Bc [GB]2O|1"D"Z2:|2"C"A4 & c4!D.S.!||\nV:2\nO"/B"A/|', "P:A2")


@given(damaged(FUZZED.encode(), [*'|:[]"()0129/<>&!{}%\nZ', "K:", "V:", "P:", "[M:", "L:"]))
@FUZZ
def test_fuzz(content):
    assert_songs_or_errors(content, "abc")


def test_samples(data):
    songs, warnings = scanned(data / "formats/abc")
    assert len(songs) == 90 and all(isinstance(each, Song) and each.key for each in songs)
    assert [each for each in warnings if "no chord symbols" not in each] == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('|"G"|"C" "C" "C" "D"|\n|"Em"| |"G"', "G;4 C;3 D;1 Em;8 G;4"),
        ('|:"G"y|1"D"y:|2"C"y|]', "G;4 D;4 G;4 C;4"),
        ('"G"| :| |:"C"| :|', "G;16 C;16"),
        ('"G"|"D"|[M:3/4]"C"|', "G;4 D;4 C;3"),
        ('"G"A4|"Em"|"C"A4|', "G;4 Em;4 C;4"),
        ('"G"|:A4|"D"|"^slow"A4:|', "G;4 D;4 G;4 D;4"),
        ('|::"G"A4::|"D"A4:|', "G;12 D;8"),
    ],
)
def test_a_bar_of_chords_needs_no_notes(body, expected):
    assert (played(tune(body), warnings := []), warnings) == (expected, [])


def test_a_chord_after_the_last_note_is_reported():
    assert played(tune('"G"A4"D"|]'), warnings := []) == "G;4"
    assert "D is left out" in warnings[0]
