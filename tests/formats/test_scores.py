"""iReal Pro, MusicXML, Band-in-a-Box and Humdrum, on model-written fixtures and on real files."""

import io
import zipfile
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmtrace.errors import HarmTraceError
from harmtrace.formats import scan
from harmtrace.music import parse_chord
from tests.formats.scores import (
    assert_songs_or_errors,
    damaged,
    played,
    results,
    sections,
    song,
    with_odd_values,
)
from tests.formats.sounds import agreement
from tests.formats.timed import FUZZ


def ireal(chart):
    return "irealbook://" + quote(f"Tune=Nobody=Swing=A-=n={chart}")


@pytest.mark.parametrize(
    ("chart", "expected"),
    [
        ("{C^7 |G7 <3x>}F^7 Z", "Cmaj7;4 G7;4 " * 3 + "Fmaj7;4"),
        ("[C^7 |W/B |SA-7 |G7 UZ", "Cmaj7;4 Cmaj7/B;4 Am7;4 G7;4"),
        ("|D-7 G7 |", "Dm7;2 G7;2"),
        ("|C,F,G |n |ppE7 |", "C;1 F;1 G;2 N.C.;4 G;2 E7;2"),
        ("T34C G |T24 x |T68F Z", "C;2 G;1 C;1.33333 G;0.666667 F;6"),
        ("C |G | r|  |F Z", "C;4 G;4 C;4 G;4 F;4"),
        ("{C |N1D |N1E }    |N2F Z", "C;4 D;4 E;4 C;4 F;4"),
        ("{C |N1D }N2E }N3F Z", "C;4 D;4 C;4 E;4 C;4 F;4"),
        ("{C |N1D <3x>}N2E Z", "C;4 D;4 C;4 D;4 C;4 E;4"),
        ("{C {D |E }F }", "C;4 D;4 E;4 D;4 E;4 F;4 " * 2),
        ("{C |D <Fine>}<D.C. al Fine>E |F Z", "C;4 D;4 C;4 D;4 E;4 F;4 C;4 D;4"),
        ("C |SD Q|E <D.S. al Coda>][QF Z", "C;4 D;4 E;4 D;4 F;4"),
        ("{C |N1D }N2E <D.C. al 3rd End.>]N3F Z", "C;4 D;4 C;4 E;4 C;4 F;4"),
        ("{C Q|D }QE Z", "C;4 D;4 C;4 E;4"),
        ("SC |D <D.S.>Z", "C;4 D;4 C;4 D;4"),
        ("{C <3x>][D }E Z", "C;4 D;4 " * 3 + "E;4"),
        ("{C |D }<3x>  [E Z", "C;4 D;4 " * 3 + "E;4"),
        ("{C |N1D }N2E }N3F }N0G Z", "C;4 D;4 C;4 E;4 C;4 F;4 C;4 G;4"),
        ("{C |N1D }N2E ][F |G }", "C;4 D;4 C;4 E;4 F;4 G;4"),
        ("C Q|D Z[QE Z", "C;4 D;4 E;4"),
        ("C <Fine>]D <D.C. al Fine>][QE Z", "C;4 D;4 C;4 E;4"),
        ("C |D <D.C. on cue>Z", "C;4 D;4"),
        ("C6/9 Dø7 |E7b Z", "C6/9;2 Dm7b5;2 X;4"),
        ("*AC*mM7* *BZ", "Cm(maj7);4"),
    ],
)
def test_ireal_charts(chart, expected):
    assert played(ireal(chart)) == expected.strip()


def test_ireal_keeps_bars_sections_and_names():
    tune = song(ireal("[*iT24C ]{*AT44F |G }"))
    assert (tune.title, str(tune.key), tune.beats_per_bar) == ("Tune", "A:min", 4)
    assert tune.bars == (0, 2, 6, 10, 14)
    assert [(section.name, section.beat) for section in tune.sections] == [("Intro", 0), ("A", 2), ("A", 10)]


def test_ireal_names_what_it_leaves_out():
    warnings = []
    assert played(ireal("C (Db7)|G*what* ?|"), warnings) == "C;4 X;4"
    assert all(word in " ".join(warnings) for word in ("Db7", "Gwhat", "'?'"))


SONGS = (
    "It's One===Swing=C==1r34LbKcu7[C^7XyQKcl LZG7 Z==0=0==="
    "Two=B==Swing=C==1r34LbKcu7x Z==0=0===Three=C==Swing=F==1r34LbKcu7F Z==0=0===List"
)
PLAYLIST = f'<a href="irealb://{quote(SONGS)}">List</a>'


def test_bars_that_are_never_played_are_named():
    warnings = []
    assert played(ireal("C <Fine>]D <D.C. al Fine>]E Z"), warnings) == "C;4 D;4 C;4"
    assert "bar 3: no repeat or jump leads here" in warnings[0]


def test_ireal_unscrambles_blocks_of_fifty():
    chart = "[T44C^7 A-7 |D-7 G7 |E-7 A7 |D-7 G7 |C6 F7 |Bb7 Eb7 |C6 Z"
    block = list(chart[:50])
    for place in (*range(5), *range(10, 24)):
        block[place], block[49 - place] = block[49 - place], block[place]
    assert played(f"irealb://T=C==S=C==1r34LbKcu7{''.join(block)}{chart[50:]}") == played(ireal(chart))


def test_a_bad_song_in_a_playlist_costs_only_itself():
    first, bad, last = results(PLAYLIST)
    assert (first.title, first.beats, last.id) == ("It's One", 12, "tune:3")
    assert str(bad) == "song 2 'Two', bar 1: the repeat sign has too few bars before it"


def harmony(step, kind="major", more=""):
    return f"<harmony><root><root-step>{step}</root-step></root><kind>{kind}</kind>{more}</harmony>"


def note(beats=4):
    return f"<note><rest/><duration>{beats * 2}</duration></note>"


def degree(value, alter, kind):
    parts = {"value": value, "alter": alter, "type": kind}
    return f"<degree>{''.join(f'<degree-{k}>{v}</degree-{k}>' for k, v in parts.items())}</degree>"


def score(*parts, key="<fifths>0</fifths>"):
    start = f"<attributes><divisions>2</divisions><key>{key}</key></attributes>"
    body = "".join(
        "<part>\n"
        + "".join(f'<measure number="{n}">{start}{text}</measure>\n' for n, text in enumerate(part, 1))
        + "</part>"
        for part in parts
    )
    head = '<?xml version="1.0" encoding="UTF-8"?>\n'
    return f"{head}<score-partwise><movement-title>Café</movement-title>{body}</score-partwise>"


def zipped(text):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        container = '<container><rootfile full-path="b.xml"/></container>'
        for name, content in {"META-INF/container.xml": container, "a.xml": "<a/>", "b.xml": text}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return stream.getvalue()


SCORE = score(
    [
        note(1),
        '<barline><repeat direction="forward"/></barline>'
        + harmony("C")
        + harmony("A", "minor", "<offset>6</offset>")
        + note(),
        '<barline><ending number="1" type="start"/><repeat direction="backward"/></barline>'
        + harmony("D", "minor-seventh")
        + harmony("G", "dominant", degree(9, -1, "add"))
        + note(),
        '<barline><ending number="2" type="start"/></barline>' + harmony("C") + note(),
    ]
)


def test_musicxml_pickup_offset_and_endings():
    assert played(SCORE) == "N.C.;1 C;3 Am;1 Dm7;2 G7b9;2 C;3 Am;1 C;4"
    assert (song(SCORE).bars, song(SCORE).title) == ((0, 1, 5, 9, 13), "Café")


@pytest.mark.parametrize(
    "saved",
    [
        zipped(SCORE),
        *(SCORE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(SCORE.replace("\n", end).encode() for end in ("\r\n", "\n\n\t")),
        SCORE.replace(" ", "\xa0").encode(),
        f"\n\n{SCORE}".encode(),
        f"My tune\n\n{SCORE}".encode(),
    ],
    ids=range(9),
)
def test_musicxml_however_it_is_saved(saved):
    assert song(saved) == song(SCORE)


@pytest.mark.parametrize(
    ("kind", "more", "label"),
    [
        ("suspended-fourth", degree(7, 0, "add"), "G:sus4(b7)"),
        ("minor-seventh", degree(5, -1, "alter"), "G:hdim7"),
        ("dominant", degree(3, 0, "subtract"), "G:(1,5,b7)"),
        ("major", "<bass><bass-step>F</bass-step><bass-alter>1</bass-alter></bass>", "G/F#"),
        ("minor", "<inversion>1</inversion>", "Gm/Bb"),
        ("none", "", "N"),
    ],
)
def test_musicxml_chords(kind, more, label):
    assert song(score([harmony("G", kind, more) + note()])).chords[0].chord.harte == parse_chord(label).harte


def numeral(root, kind="major", more=""):
    return f"<numeral><numeral-root>{root}</numeral-root>{more}</numeral><kind>{kind}</kind>"


HARMONIC = "<numeral-fifths>0</numeral-fifths><numeral-mode>harmonic minor</numeral-mode>"


@pytest.mark.parametrize(
    ("content", "label"),
    [
        (numeral(5, "dominant") + "<inversion>1</inversion>", "C7/E"),
        (numeral(7, more="<numeral-alter>-1</numeral-alter>"), "Eb"),
        (numeral(7, "diminished", f"<numeral-key>{HARMONIC}</numeral-key>"), "G#dim"),
        (numeral(5, "dominant") + numeral(2, "minor"), "D7"),
        ("<function>IV</function><kind>major</kind>", "Bb"),
        (
            (harmony("D") + harmony("C", "dominant")).replace("</harmony><harmony>", "")[9:-10],
            "C:7(9,#11,13)",
        ),
    ],
)
def test_musicxml_numerals_and_polychords(content, label):
    text = score([f"<harmony>{content}</harmony>{note()}"], key="<fifths>-1</fifths>")
    assert song(text).chords[0].chord == parse_chord(label)


def words(text, sign=""):
    return f"<direction><direction-type>{sign}<words>{text}</words></direction-type></direction>"


def test_musicxml_jumps_that_are_only_printed():
    measures = [
        harmony("C") + note() + "<barline><segno/></barline>",
        harmony("D") + note() + words("To Coda", "<coda/>"),
        harmony("E") + note() + words("D.S. al Coda", "<segno/><coda/>"),
        words("Coda") + harmony("F") + note(),
    ]
    assert played(score(measures)) == "C;4 D;4 E;4 D;4 F;4"


def test_musicxml_measure_repeats():
    sign = (
        '<attributes><measure-style><measure-repeat type="{}">1</measure-repeat></measure-style></attributes>'
    )
    measures = [
        harmony("C") + harmony("G") + note(),
        sign.format("start") + note(),
        sign.format("stop") + note(),
    ]
    assert played(score(measures)) == "C;2 G;2 C;2 G;6"


def test_six_eight_stays_six_eight():
    time = "<attributes><time><beats>6</beats><beat-type>8</beat-type></time></attributes>"
    for content in (ireal("T68C Z"), score([time + harmony("C") + note(3)]), "**jazz\n*M6/8\n2.C\n"):
        assert (song(content).beats, song(content).beats_per_bar, song(content).beat_unit) == (6, 6, 8)


def test_musicxml_timewise_in_six_eight():
    time = "<time><beats>6</beats><beat-type>8</beat-type></time>"
    time = f"<attributes><divisions>2</divisions>{time}</attributes>"
    part = f'<part id="1">{time}{harmony("C")}{note(2)}{harmony("G")}{note(1)}</part>'
    assert played(f"<score-timewise><measure>{part}</measure></score-timewise>") == "C;4 G;2"


def test_musicxml_parts_are_merged_at_sounding_pitch():
    clarinet = "<attributes><transpose><chromatic>-2</chromatic></transpose></attributes>"
    upper = [harmony("C") + note(), note() + '<sound dacapo="yes"/>']
    lower = [clarinet + harmony("E") + note(), harmony("A") + note()]
    warnings = []
    assert played(score(upper, lower), warnings) == "C;4 G;4 C;4 G;4"
    assert warnings == ["measure 1: D is left out, as another part has C"]


@pytest.mark.parametrize(
    ("mode", "last", "key"),
    [
        ("", ("D", "minor"), "D:min"),
        ("", ("F", "major"), "F:maj"),
        ("", ("C", "major"), "None"),
        ("major", ("D", "minor"), "D:min"),
        ("minor", ("F", "major"), "D:min"),
        ("dorian", ("C", "major"), "G:dorian"),
    ],
)
def test_musicxml_keys(mode, last, key):
    assert (
        str(song(score([harmony(*last) + note()], key=f"<fifths>-1</fifths><mode>{mode}</mode>")).key) == key
    )


def biab(style=1, spare=1, kind=64, bars=0):
    def padded(entries, length):
        full, rest = divmod(length - len(entries), 255)
        return b"".join(bytes([e]) if e else b"\0\1" for e in entries) + b"\0\xff" * full + bytes([0, rest])

    head = b"G\4Tune\0\0" + bytes([style, 27, 120, 0])
    parts = padded([1] * spare + [1, 2], 255 + spare)
    chords = padded([19, 0, kind, 0, 1, *[0, 0, 0, 1] * bars], 1020) + padded(
        [3, 0, 8, 0, 1 + 18 * 4, *[0, 0, 0, 1] * bars], 1020 + spare
    )
    return head + parts + chords + bytes([1, 3, 2])


@pytest.mark.parametrize("spare", [0, 1])
def test_biab(spare):
    tune = song(biab(spare=spare))
    assert played(biab(spare=spare)) == "Dm7;2 G7;2 C/E;8"
    assert (tune.title, str(tune.key), tune.extra["chorus"]) == ("Tune", "A:min", [1, 3])
    assert [(section.name, section.beat) for section in tune.sections] == [("A", 0), ("B", 4)]


def test_biab_waltz_and_unknown_type():
    warnings = []
    assert played(biab(style=8, kind=250), warnings) == "Dm7;2 X;1 C/E;6"
    assert "type 250" in warnings[0]


@pytest.mark.parametrize(("style", "metre"), [(b"JAZWALTZ", 3), (b"J_WESWLZ", 3), (b"JAZZWALK", 4)])
def test_biab_knows_a_users_waltz_by_its_name(style, metre):
    assert song(biab(bars=4) + b"B\x0c" + style + b".STY").beats_per_bar == metre
    assert song(biab() + b"B\x0c" + style + b".STY").beats_per_bar == 4


HUMDRUM = (
    "!!!OTL: Tune\n**jazz\n*>[A,N1,A,N2]\n*>A\n*M3/4\n*b-:\n2.B-:min7(D-6)\n=\n"
    "*>N1\n4.Ch7\n4.F7b9/E-\n=\n*>N2\n2r\n4G-:maj7\n==\n*-\n"
)


def test_humdrum():
    warnings = []
    assert played(HUMDRUM, warnings) == "Bbm7;3 Cm7b5;1.5 F7b9/Eb;1.5 Bbm7;3 N.C.;2 Gbmaj7;1"
    assert warnings == ["alternative chords are left out: D-6"]
    tune = song(HUMDRUM)
    assert (tune.title, str(tune.key), tune.beats_per_bar) == ("Tune", "Bb:min", 3)


def test_humdrum_beside_a_melody_with_repeat_signs():
    assert played("**kern\t**jazz\n1c\t1F\n=|:\t=|:\n1c\t1C\n1d\t1G\n=:|\t=:|\n") == "F;4 C;4 G;4 C;4 G;4"


def test_humdrum_follows_its_spine_and_reads_a_mode():
    text = "**kern\t**jazz\n*\t*d:dor\n*^\t*\n1c\t1e\t1D:min\n*v\t*v\t*\n1c\t1G\n"
    assert (played(text), str(song(text).key)) == ("Dm;4 G;4", "D:dorian")


REFUSED = {
    "1,000 times": lambda: ireal("{C <999999x>}"),
    "100,000 bars": lambda: ireal("{C {D {E <999x>}F <999x>}G <999x>}"),
    "time signature": lambda: ireal("T00C Z"),
    "64 MiB": lambda: zipped(b" " * (64 * 2**20 + 1)),
    "entities": lambda: '<!DOCTYPE a [<!ENTITY b "c">]><score-partwise>&b;</score-partwise>',
    "elements and attributes": lambda: "<score-partwise" + ' a=""' * 1_000_001 + "/>",
    "100 deep": lambda: "<score-partwise>" + "<a>" * 200 + "</a>" * 200 + "</score-partwise>",
    "1,000,000": lambda: score([harmony("C") + note(10**12)]),
    "no chord symbols": lambda: score([note()]),
    "ends before": lambda: biab()[:-2],
    "no section": lambda: HUMDRUM.replace("*>N2", "*>N3"),
    "line 7": lambda: HUMDRUM.replace("2.B-", "B-"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(cause):
    with pytest.raises(HarmTraceError, match=cause):
        song(REFUSED[cause]())


FUZZED = [
    ("ireal", b"irealbook://T=C=S=C=n={*AT34SC^7 W/B Q|N1x }N2 r| |p(D)<3x><D.S. al 2nd End.>][QF*7* Z"),
    ("ireal", PLAYLIST.encode()),
    ("musicxml", SCORE.encode()),
    ("musicxml", zipped(SCORE)),
    ("biab", biab()),
    ("humdrum", HUMDRUM.encode()),
]
PIECES = [*"{}[]|QSxr09-.=\n\t", "N1", "N2", "N3", "<D.C.>", "²"]


@pytest.mark.parametrize(("format", "content"), FUZZED, ids=[format for format, _ in FUZZED])
@given(data=st.data())
@FUZZ
def test_damage_raises_nothing_else(format, content, data):
    assert_songs_or_errors(data.draw(damaged(content, PIECES)), format)


JUMPING = score(
    [
        '<sound segno="a"/><attributes><time><beats>3</beats><beat-type>8</beat-type></time></attributes>'
        + harmony("C", "other", degree(3, -1, "add") + "<inversion>1</inversion>")
        + note()
        + '<sound tocoda="b" time-only="2"/>',
        f"<harmony>{numeral(5, more=f'<numeral-key>{HARMONIC}</numeral-key>')}</harmony>{note()}"
        '<barline><repeat direction="backward" times="3"/></barline><sound dalsegno="a"/>',
        '<sound coda="b"/><harmony><function>V</function><kind text="7">other</kind></harmony>',
    ]
)


@given(with_odd_values(SCORE) | with_odd_values(JUMPING))
@FUZZ
def test_odd_values_in_musicxml_raise_nothing_else(content):
    assert_songs_or_errors(content, "musicxml")


@pytest.mark.parametrize("format", ["ireal", "musicxml", "biab", "humdrum"])
def test_real_files_agree_with_an_independent_reader(data, format):
    found = agreement(data / "formats", format)
    assert found.beats >= 0.97
    assert found.lengths >= 0.9


def test_every_bar_of_the_real_playlists_is_reached(data):
    warnings = []
    songs = list(scan(data / "formats/ireal", warn=warnings.append))
    assert len(songs) == 359
    assert [each for each in warnings if "leads here" in each or "no segno" in each] == []


@pytest.mark.parametrize("together", [False, True], ids=["two parts", "two staves"])
def test_musicxml_chords_that_differ_only_in_spelling_are_one(together):
    sharp, flat = (
        harmony(step, "dominant").replace("</root>", f"<root-alter>{alter}</root-alter></root>")
        for step, alter in (("C", 1), ("D", -1))
    )
    parts = [[sharp + flat + note()]] if together else [[sharp + note()], [flat + note()]]
    assert (played(score(*parts), warnings := []), warnings) == ("C#7;4", [])


@pytest.mark.parametrize(
    ("chart", "expected", "starts"),
    [
        ("*A[C   |D *B[E   Z", "C;4 D;4 E;4", [("A", 0), ("B", 8)]),
        ("*A{C   *B}D   Z", "C;8 D;4", [("A", 0), ("A", 4), ("B", 8)]),
        ("[C  *B |D   Z", "C;4 D;4", [("B", 4)]),
        ("[C*A   |D *BE Z", "C;4 D;2 E;2", [("A", 0), ("B", 4)]),
        ("[C   S[D   |E<D.S.>   Z", "C;4 D;4 E;4 D;4 E;4", []),
        ("{C   N1|D   N2}E   Z", "C;4 D;4 C;4 E;4", []),
        ("<3x>{C   |D   }", "C;4 D;4 C;4 D;4 C;4 D;4", []),
    ],
)
def test_ireal_signs_before_a_bar_line_belong_to_the_next_bar(chart, expected, starts):
    assert (played(ireal(chart)), sections(song(ireal(chart)))) == (expected, starts)


def test_an_unknown_mode_costs_neither_the_song_nor_its_tonic():
    for content in (ireal("A-7 Z").replace("A-%3Dn", "A%20blues%3Dn"), "**jazz\n*A:blu\n1A:min7\n"):
        assert (str(song(content, warnings := []).key), len(warnings)) == ("A:min", 1)
