import pytest
from hypothesis import given

from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.music import Key, parse_chord
from tests.formats.scores import assert_songs_or_errors, damaged, played, sections, song
from tests.formats.timed import FUZZ, scanned

MAJOR = (
    "V6/5=G7/B V2=G7/F IV7=Fmaj7 Id7=C7 ii/o4/3=Dm7b5/Ab viio7/V=F#dim7 V7/V/V=A7 bVI=Ab Cad64=C/G V54=Gsus4"
)
MINOR = (
    "VII=Bb bVII=Bb viio6=Bdim/D #viio7=Bdim7 vi=Am VI7=Abmaj7 III+6=Ebaug/G N6=Db/F V9=G7b9 V/VI=Eb i7=Cm7"
)
CHANGED = "V7[b9]=G7b9 V[no3][add4]=Gsus4 I[add9]=Cadd9 V7[b5]=G7b5 It6=Ab:(1,3,#6) Ger7=Ab:(1,3,5,#6)/#6"


@pytest.mark.parametrize(
    ("key", "pair"),
    [(key, pair) for key, pairs in (("C", MAJOR), ("Cm", MINOR), ("C", CHANGED)) for pair in pairs.split()],
)
def test_numerals(key, pair):
    numeral, symbol = pair.split("=")
    assert read_numeral(numeral, Key.parse(key)) == parse_chord(symbol)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("m1 C: I b2.5 V b3 I G: IV b4 V7\nm3 I", "C;1.5 G;0.5 C;1 D7;5 G;4"),
        ("Time Signature: 6/8\nm1 bb: i b1.66 iv b2 V", "Bbm;2 Ebm;1 F;3"),
        ("Time Signature: 6/8\nm1 a: i b1.66.5 NC", "Am;2.5 N.C.;3.5"),
        ("m1 C: I\nm1var1 vi\nm2 V\nm3-4 = m1-2\nm5 = m1", "C;4 G;4 C;4 G;4 C;4"),
        ("m1 C: I\nm2 ||: ii\nm3a V :||\nm3b IV\nm4 I", "C;4 Dm;4 G;4 Dm;4 F;4 C;4"),
        ("m0 b4 C: V\nm1 I b3 IV :|| b4 ii\nm2 I", "G;1 C;2 F;1 G;1 C;2 F;1 Dm;1 C;4"),
        ("m0 b4 C: V\nm1 I :||\nm2 IV", "G;1 C;3 G;1 C;4 F;4"),
        ("Seventh Minor: flat\nm1 a: vii", "Gm;4"),
    ],
)
def test_measures(text, expected):
    warnings = []
    assert (played(text, warnings), warnings) == (expected, [])


PIECE = (
    "Composer: Anon\nTitle: Étude\nTime Signature: 3/4\nNote: m2 is odd\nForm: Verse\nm0 b3 f#: V\n"
    "m1 i b2 viio6/5 b3 V7/III :||\nForm: Chorus\nm2 A: I b2.5 Q\nm3-4 = m1-2\n"
)


def test_fields_and_an_unknown_numeral():
    piece = song(PIECE, warnings := [])
    assert (piece.title, str(piece.key), piece.extra["composer"]) == ("Étude", "F#:min", "Anon")
    assert (piece.beats_per_bar, piece.bars[:2], sections(piece)[-1][0]) == (3, (0, 1), "Chorus")
    assert warnings[0] == "line 9: cannot read the numeral 'Q'; it is kept as an unknown chord"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("m1 C: I b5 V", "line 1: a measure of 4/4 has no beat b5"),
        ("m2 C: I\nm1 V", "measure 1 comes after measure 2"),
        ("m1 C: I\nm2 = m7", "no measure 7"),
        ("m1 C: I\nm999999 V", "100,000 bars"),
        ("m1 C: I" + " ||" * 2000 + "\nm2 I" + " b1" * 20_000 + "\nm3-99 = m2-98", "1,000,000 words"),
        ("m1 C: I" + " " * 1_000_000, "1,000,000 characters"),
    ],
    ids=range(6),
)
def test_refusals(text, cause):
    with pytest.raises(HarmTraceError, match=cause):
        song(text)


@given(damaged(PIECE.encode(), [*"mb0129.-=/:[] \na#o+", "||:", ":||", "[no3]", "Ger", "var"]))
@FUZZ
def test_fuzz(content):
    assert_songs_or_errors(content, "romantext")


def test_samples(data):
    songs, warnings = scanned(data / "formats/romantext")
    assert (len(songs), warnings) == (12, [])
    assert all(each.key and each.title for each in songs)


@pytest.mark.parametrize(
    ("time", "measures", "expected"),
    [
        ("3/8", "m0 b3 C: V\nm1 I b2 IV", "G;1 C;1 F;2"),
        ("3/8", "m1 C: I b1.66 V", "C;2 G;1"),
        ("3/16", "m1 C: I b2.5 V", "C;1.5 G;1.5"),
        ("6/8", "m1 C: I b2 ii b4 V\nm2 I b6 V", "C;1 Dm;2 G;3 C;5 G;1"),
        ("6/4", "m1 C: I b4 V", "C;3 G;3"),
        ("9/8", "m1 C: I b7 V", "C;6 G;3"),
        ("12/8", "m1 C: I b4 IV b7 V", "C;3 F;3 G;6"),
        ("12/8", "m1 C: I b4 V", "C;9 G;3"),
        ("Slow 6/8", "m1 C: I b2 V", "C;1 G;5"),
        ("3/8", "m1 C: I b3 V\nTime Signature: 6/8\nm2 I b2 V", "C;2 G;1 C;3 G;3"),
    ],
)
def test_the_beats_that_are_named_show_how_a_compound_metre_is_counted(time, measures, expected):
    assert played(f"Time Signature: {time}\n{measures}") == expected


def test_one_stray_beat_does_not_recount_a_movement():
    with pytest.raises(HarmTraceError, match="no beat b3; to count 6 beats, write Time Signature: slow 6/8"):
        song("Time Signature: 6/8\nm1 C: I b2 V\nm2 I b2 V\nm3 I b3 V")
