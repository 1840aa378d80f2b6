"""The Python API takes and gives the objects of music21 and pandas."""

import subprocess
import sys
from io import StringIO

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from tests.formats.test_dcml import MINUET, table

m21 = pytest.importorskip("music21")
pandas = pytest.importorskip("pandas")
Symbol, Numeral = m21.harmony.ChordSymbol, m21.roman.RomanNumeral

WALTZ = (
    "Title: Waltz\nTime: 3/4\nKey: Eb\nBb7;1 | Eb | Cm / F7/A | Bb7sus4 | % | N.C. | Fm7b5/Ab / Bb7b9 | Eb |"
)


def played(song):
    return " ".join(f"{event.chord.symbol};{event.beats:g}" for event in song.chords)


SYMBOLS = (
    "B-7=Bb7 B-m7=Bbm7 E-=Eb F#m7b5=F#m7b5 C7#9=C7#9 C7sus4=C7sus4 Cadd9=Cadd9 C/D=C/D C/E-=C/Eb A-/C=Ab/C "
    "CmM7=Cm(maj7) Cmaj7/B=Cmaj7/B Cm9=Cm9 C6=C6 Csus2=Csus2 Co7=Cdim7 C+=Caug Cpower=C5 C7b9/D-=C7b9/Db"
)


@pytest.mark.parametrize("pair", SYMBOLS.split())
def test_chord_symbols(pair):
    theirs, ours = pair.split("=")
    assert ht.pick([Symbol(theirs)]).chords == ht.pick(ours).chords


def test_a_seventh_that_is_added_to_a_suspension_is_minor():
    symbol = Symbol("Dsus4")
    symbol.addChordStepModification(m21.harmony.ChordStepModification("add", 7, 0))
    assert played(ht.pick(symbol)) == "D7sus4;4"


def test_a_list_may_mix_symbols_with_text_and_beats():
    song = ht.analyse([Symbol("Fm7"), (Symbol("B-7"), 2), ("Eb", 2), m21.harmony.NoChord()]).song
    assert (played(song), song.extra) == ("Fm7;4 Bb7;2 Eb;2 N.C.;4", {})


def test_numerals_are_kept_as_labels():
    song = ht.pick([Numeral("i", "b-"), Numeral("Ger65", "b-"), Numeral("V7/V", "D-")])
    assert [event.chord.harte for event in song.chords] == ["Bb:min", "Gb:maj(#6)", "Eb:7"]
    assert song.extra == {"keys": ["Bb:min", "Bb:min", "Db:maj"], "numerals": ["i", "Ger65", "V7/V"]}
    assert played(ht.analyse([Numeral("ii"), Numeral("V7", quarterLength=2)], "Eb").song) == "Fm;1 Bb7;2"


def test_a_stream_gives_offsets_metre_and_key():
    stream = m21.stream.Stream([m21.meter.TimeSignature("6/8"), m21.key.Key("g")])
    for offset, chord in ((0, Symbol("Gm")), (4.5, Symbol("D7")), (6, Symbol("Gm"))):
        stream.insert(offset, chord)
    song = ht.analyse(stream).song
    assert (played(song), song.key.harte, song.beats_per_bar, song.beat_unit) == (
        "Gm;9 D7;3 Gm;6",
        "G:min",
        6,
        8,
    )


def test_symbols_that_were_appended_get_a_bar_each():
    stream = m21.stream.Stream()
    stream.append([Symbol("C"), Symbol("C"), Symbol("G7")])
    assert played(ht.pick(stream)) == "C;4 C;4 G7;4"


def test_a_parsed_score_is_read_like_its_file():
    song = ht.pick(WALTZ)
    stream = m21.converter.parseData(write_musicxml(song), format="musicxml")
    for source in (stream, stream.parts[0], stream.recurse().getElementsByClass(Symbol)):
        read = ht.pick(source)
        assert played(read) == "Bb7;1 Eb;3 Cm;2 F7/A;1 Bb7sus4;3 Bb7sus4;3 N.C.;3 Fm7b5/Ab;2 Bb7b9;1 Eb;3"
        assert (read.bars, read.key, read.beats_per_bar) == (song.bars, song.key, 3)
    assert ht.pick(stream).title == "Waltz"


def test_parsed_romantext_keeps_pivots_and_held_chords():
    text = "Time Signature: 3/4\nm0 b3 C: V6\nm1 vi G: ii b3 V7\nm3 I"
    stream = m21.converter.parse(text, format="romantext")
    song = ht.pick(stream)
    assert played(song) == "G/B;1 Am;2 D7;4 G;2"  # music21 takes the pickup from the last bar
    assert song.extra == {"keys": ["C:maj", *["G:maj"] * 3], "numerals": ["V6", "ii", "V7", "I"]}
    assert "numerals" in ht.accuracy(stream).figures
    assert [each.id for each in ht.read(m21.stream.Opus([stream, ht.analyse("C").to_music21()]))] == [
        "inline:1",
        "inline:2",
    ]


def test_notes_are_refused_by_name():
    with pytest.raises(ht.HarmTraceError, match="the stream has only notes"):
        ht.analyse(m21.stream.Stream([m21.chord.Chord("C E G")]))
    with pytest.raises(ht.HarmTraceError, match="not a Note"):
        ht.analyse(m21.note.Note())


def test_an_analysis_as_a_stream():
    held = ht.pick([("G7", 1), ("Cm", 12), ("N", 6), ("Fm7", 3), ("Bb7", 3), ("Eb", 6)])
    song = evolve(held, beats_per_bar=6, beat_unit=8, bars=(0, 1, 7, 13, 19, 25))
    analysis = ht.analyse(song, "Cm", pins="1-3=Cm, 5-6=Eb")
    score = analysis.to_music21()
    found = [
        (
            each.measureNumber,
            each.offset,
            each.quarterLength,
            each.key.name,
            each.root().name,
            each.tie is not None,
        )
        for each in score[Numeral]
    ]
    assert found == [
        (0, 0, 0.5, "C minor", "G", False),
        (1, 0, 3, "C minor", "C", True),
        (2, 0, 3, "C minor", "C", True),
        (4, 0, 1.5, "E- major", "F", False),
        (4, 1.5, 1.5, "E- major", "B-", False),
        (5, 0, 3, "E- major", "E-", False),
    ]
    back = ht.pick(score)
    assert (back.chords, back.bar_starts()) == (analysis.song.chords, analysis.song.bar_starts())
    assert back.extra["numerals"] == ["V7", "i", None, "ii7", "V7", "I"]
    assert b"Eb: ii7" in m21.musicxml.m21ToXml.GeneralObjectExporter(score).parse()


def test_our_own_tables_read_back():
    for song in (ht.pick(WALTZ), *ht.examples()[:4]):
        for records in (song.records(), ht.analyse(song).records()):
            read = ht.pick(pandas.DataFrame(records))
            assert (read.chords, read.bar_starts()) == (song.chords, song.bar_starts())


def test_bars_and_beats_show_an_irregular_bar():
    song = ht.pick("G7;1 | C | F;2 | G7 / / Am | % | C")
    assert ht.pick(pandas.DataFrame(ht.analyse(song).records())).bars == song.bars


def test_tables_of_other_shapes():
    frame = pandas.DataFrame({"title": ["A", "A", "B"], "chord": ["Dm7", "G7", "C"], "beats": [2, 2, 4]})
    assert [played(song) for song in ht.read(frame)] == ["Dm7;2 G7;2", "C;4"]
    assert played(ht.pick(frame.set_index("title"), "B")) == "C;4"
    assert played(ht.analyse(frame.chord).song) == played(ht.pick(frame[["chord"]])) == "Dm7;4 G7;4 C;4"
    assert ht.Corpus(frame).search(frame[:2])[0].song.title == "A"
    with pytest.raises(ht.HarmTraceError, match="DataFrame: it holds 2 songs"):
        ht.analyse(frame)


def test_a_harmony_table():
    frame = pandas.read_csv(StringIO(table(MINUET)), sep="\t")
    assert ht.pick(frame) == ht.pick(table(MINUET))
    both = pandas.concat({"n1": frame, "n2": frame}, names=["piece", "i"])
    assert ht.accuracy(both).ids == ("n1", "n2")


def test_records_of_nodes_and_devices():
    analysis = ht.analyse([("C", 4), ("Fm7", 2), ("Bb7", 2), ("C", 8)])
    nodes = pandas.DataFrame(analysis.records("nodes"))
    assert list(nodes.rule) == [node.rule for node in analysis.nodes()]
    assert (nodes.depth[1:] == nodes.depth[nodes.parent[1:]].to_numpy() + 1).all()
    assert list(nodes.loc[0, ["first", "last", "first_bar", "last_bar", "beats"]]) == [0, 3, 1, 4, 16]
    (backdoor,) = (row for row in analysis.records("devices") if row["name"] == "backdoor")
    assert (backdoor["chords"], backdoor["first_bar"], backdoor["key"]) == ("Fm7 Bb7 C", 2, "C:maj")
    with pytest.raises(ht.HarmTraceError, match="choose from chords, nodes, devices"):
        analysis.records("bars")


def test_neither_library_is_imported_unasked():
    code = (
        "import sys, harmtrace as ht; ht.analyse(['G7', 'C']).records('nodes'); ht.accuracy('m1 C: I b3 V');"
        "sys.exit(bool({'music21', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
