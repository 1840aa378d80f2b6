"""ChordPro 6, OnSong and OpenSong."""

import pytest

from harmtrace.errors import HarmTraceError
from harmtrace.formats import read
from tests.formats.typed import heard, saved

OPENSONG = """<?xml version="1.0" encoding="UTF-8"?>
<song><title>River</title><key>F</key><time_sig>6/8</time_sig><capo print="true">3</capo>
<presentation>V1 C V2 C</presentation><lyrics>[V]
.F    Bb
1the river runs
2A B C
 ...and on
;C7 the second time
[C]
.C7   F
 [home]</lyrics></song>"""
ONSONG = """River
The Band
Key: [G]
Flow: V1 C V2 C C

Verse 1:
[G]la [C]la

Chorus:
D     G
He said: go

Verse 2:
[Em]Time: [C]flies
"""


@pytest.mark.parametrize(
    ("text", "chords", "warning"),
    [
        ("{t:X}{st:Y}\n{soc}[C]la [G]la{eoc}\n[Am]lo\n{chorus}", "C G Am C G", ""),
        ("{soc}\n[C]la\n{eoc}\n[G]la\n{c: Chorus}\n\n[Am]lo", "C G C Am", ""),
        ("{soc}\n[C]la\n{eoc}\n{soc}\n{c: Chorus 2}\n[G]la\n{eoc}", "C G", ""),
        ("{t: X}\n[Intro]\n| [C] | [G] [D] | x2", "C G D C G D", ""),
        ("{t: X}\n|: [C]la [G]la :|", "C G C G", ""),
        ("{t: X}\n[(G)]la [Am*]la [C-G]la [] [*soft]", "G Am C G", ""),
        ("{t: X}\n[C]la [slowly]la", "C", "remark"),
        ("{sot}\nC   G\ne|--0--3--|\n{eot}", "C G", ""),
        ("{sog}\nDm7 G7 | C\n|S dn up |\n{eog}", "Dm7 G7 C", ""),
        ('{start_of_verse cc="D G D"}\n[^]a [A7]b ^c\n{end_of_verse}', "D A7 D", ""),
        ('{sog cc="verse"}\n| C | G |\n{eog}\n{sov}\n[^]a [^]b [^]c\n{eov}', "C G C G X", "kept as X"),
        ("{meta: capo_on yes}\n{transpose-capo_on: 2}\n{transpose-bass: 3}\n[C]la", "D", ""),
        ("{start_of_verse-alto}\n{sot}\n{eot}\n[F]la\n{eov}\n[C]la", "C", "'alto' is left out"),
        ("{t: X}\n{c: Intro: C G}\n[F]la", "C G F", "comment are played"),
        ("{t: X}\n{c: or try G7 here}\n[F]la", "F", "left out"),
        ('{t: X}\n{start_of_abc}\n"G"GAB|\n{end_of_abc}\n[F]la', "F", "abc score"),
        (
            "{flow: Verse 1, Chorus, Verse 2, Transpose: 2, Chorus x2}\n[C]a\n\n{soc}\n[F]b\n{eoc}\n[G]c",
            "C F G G G",
            "",
        ),
        ("{flow: C}\n{sov}\n[C]a\n{eov}\n{soc}\n[F]b\n{eoc}", "F", "leaves out 'Verse'"),
        ("{flow: X Y}\n[C]a", "C", "does not fit"),
    ],
)
def test_chordpro(text, chords, warning):
    _, found, said = heard(text)
    assert found == chords
    assert warning in said and bool(said) == bool(warning)


def test_chordpro_values_lose_their_markup_and_escapes():
    (song,) = read('{title: <b>Caf\\u00e9</b>}\n{meta: name="key" value="G"}\n[G]la')
    assert (song.title, song.key.symbol) == ("Café", "G")


def test_onsong(tmp_path):
    song, chords, said = heard(saved(tmp_path, ONSONG, "river.onsong"))
    assert (song.title, song.extra, song.key.symbol) == ("River", {"artist": "The Band"}, "G")
    assert (chords, said) == ("G C D G Em C D G D G", "")
    assert heard(saved(tmp_path, ONSONG))[1] == chords
    assert heard(saved(tmp_path, f"```\n{ONSONG}```\n", "river.onsong"))[0] == song


def test_opensong(tmp_path):
    song, chords, said = heard(saved(tmp_path, OPENSONG, "River"))
    assert (chords, said) == ("F Bb C7 F F Bb C7 F", "")
    assert [section.name for section in song.sections] == ["Verse", "Chorus"] * 2
    assert (song.title, song.sounding_key.symbol, song.beat_unit) == ("River", "F", 8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE song [<!ENTITY a "C">]><song><lyrics>.&a;</lyrics></song>', "declares entities"),
        ("<song><title>X</title></song>", "not an OpenSong song"),
        pytest.param("<song><lyrics>" + ".C\n" * 200_001 + "</lyrics></song>", "200,000 lines", id="tall"),
    ],
)
def test_opensong_limits(text, message):
    with pytest.raises(HarmTraceError, match=message):
        read(text + "\n", "opensong")


def test_an_order_cannot_expand_without_bound():
    with pytest.raises(HarmTraceError, match="100,000 bars"):
        read("{flow: " + "Verse x1000, " * 200 + "}\n{sov}\n[C]la\n{eov}")


def test_real_opensong_files_are_read_with_german_names(data):
    for path in (data / "formats/opensong").iterdir():
        song, chords, _ = heard(path)
        assert song.title and song.sections and "X" not in chords, path.name
        for event in song.chords:
            assert not event.chord.text.startswith("B") or event.chord.symbol.startswith("Bb"), path.name
