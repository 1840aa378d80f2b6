import pytest
from hypothesis import given

import harmtrace as ht
from harmtrace.formats.scores.dcml.numerals import local_key, read_label
from harmtrace.formats.scores.figured import read_numeral
from tests.formats.scores import assert_songs_or_errors, damaged, played, results, song
from tests.formats.test_labels_on_songs import assert_labels_spell_the_chords, write
from tests.formats.timed import FUZZ

MAJOR = (
    "V2=V2=G7/F IV7=IVd7=F7 IVM7=IVM7=Fmaj7 vii%7=viiø7=Bm7b5 #viio7/ii=viio7/ii=C#dim7 V7/V/V=V7/V/V=A7 "
    "V(64)=Cad64=C/G V(64)/vi=Cad64/vi=Am/E V(4)=V[no3][add4]=Gsus4 V7(b9)=V7[addb9]=G7b9 V7(b5)=V7[b5]=G7b5 "
    "I(+6)=I[add6]=C6 I(-3)=I[no3]=C5 V+7=V+7=Gaug7 Ger=Ger65=Ab:(1,3,5,#6) It6/ii=It6/ii=Bb:(1,3,#6) "
    "Fr=Fr43=Ab:(1,3,#4,#6) .C.V[I6]|IAC}{=I6=C/E viio6-V43=viio6=Bdim/D "
    "ii6(2)=ii6[no1][add2]=D:min(*1,2)/b3"
)
MINOR = (
    "#viio6=viio6=Bdim/D vii=bvii=Bbm VII7=VII7=Bb7 #vi=vi=Am vi=bvi=Abm #VI=#VI=A VI7=VId7=Ab7 "
    "V(64)=Cad64=Cm/G V7(9)=V7[add9]=G7b9 III+M7=III+M7=Eb:(1,3,#5,7) V/#vi=V/vi=E i(^2)=i[no3][add2]=Csus2 "
    "bII6=bII6=Db/F"
)


@pytest.mark.parametrize(
    ("home", "case"), [(home, case) for home, cases in (("C", MAJOR), ("c", MINOR)) for case in cases.split()]
)
def test_labels(home, case):
    label, numeral, symbol = case.split("=")
    key, chord = local_key(home, ""), ht.parse_chord(symbol)
    assert read_label(label, key) == (chord, numeral)
    assert read_numeral(numeral, key) == chord


def test_a_suspension_may_be_in_the_bass():
    assert read_label("V6(4)", local_key("C", "I"))[0].symbol == "Gsus4/C"


@pytest.mark.parametrize("case", ["bb I Bb:maj", "b i B:min", "f# III A:maj", "C V/V D:maj", "c #vi A:min"])
def test_local_keys(case):
    home, degrees, key = case.split()
    assert local_key(home, degrees).harte == key


def table(text, without=()):
    rows = [["" if cell == "." else cell for cell in line.split()] for line in text.strip().splitlines()]
    kept = [at for at, name in enumerate(rows[0]) if name not in without]
    return "".join("\t".join(row[at] for at in kept) + "\n" for row in rows)


MINUET = """
mc mn quarterbeats duration_qb mc_onset mn_onset timesig volta label   globalkey localkey chord cadence
1  0  0            1.0         0        1/2      3/4     .     g.V{    g         i        V     .
2  1  1            6.0         0        0        3/4     .     i[i     g         i        i     .
4  3  7            2.0         0        0        3/4     .     III.V(64) g       III      V(64) .
4  3  9            1.0         1/2      1/2      3/4     .     V7      g         III      V7    .
5  4  .            .           0        0        3/4     1     vi      g         III      vi    .
6  4  10           3.0         0        0        3/4     2     I       g         III      I     .
6  4  11           0.0         1/4      1/4      3/4     2     |PAC}   g         III      .     PAC
7  5  13           1.5         0        0        6/8     .     @none   g         III      @none .
7  5  29/2         1.5         3/8      3/8      6/8     .     i.V|HC  g         i        V     HC
"""


@pytest.mark.parametrize("without", [(), ("quarterbeats", "duration_qb"), ("chord", "cadence")])
def test_a_table(without):
    tune = song(text := table(MINUET, without), warnings := [])
    assert (played(text), warnings) == ("D;1 Gm;6 Bb/F;2 F7;1 Bb;3 N.C.;3 D;3", [])
    assert (tune.key.harte, tune.beats_per_bar, tune.bars) == ("G:min", 3, (0, 1, 4, 7, 10, 13))
    assert tune.extra["keys"] == ["G:min", "G:min", "Bb:maj", "Bb:maj", "Bb:maj", None, "G:min"]
    assert tune.extra["cadences"] == [None, None, None, None, "PAC", None, "HC"]
    assert_labels_spell_the_chords(tune)


def test_the_first_tables_count_beats_and_hold_many_pieces():
    text = """
    chord    measure beat timesig op no mov global_key local_key
    .Eb.I    1       1.0  2/4     1  2  1   Eb         I
    V7\\\\   2       2.5  2/4     1  2  1   Eb         I
    .c.i     1       1.0  3/4     1  2  2   c          i
    """
    first, second = results(table(text))
    assert [(event.chord.symbol, event.beats) for event in first.chords] == [("Eb", 3.5), ("Bb7", 0.5)]
    assert (first.id, second.id, second.beats, "cadences" in first.extra) == ("1/2/1", "1/2/2", 3, False)


def test_an_early_table_loses_no_chord_where_a_bar_is_cut_in_two():
    text = "mc mn onset timesig globalkey localkey chord\n1 1 0 2/4 C I I\n2 1 0 2/4 C I V\n3 2 0 2/4 C I I"
    assert song(table(text)).extra["numerals"] == ["I", "V", "I"]


def test_faults_name_their_line():
    assert "X;1" in played(table(MINUET.replace("V7 ", "Q7 ")), warnings := [])
    assert warnings == ["line 5: cannot read the label 'Q7'; it is kept as an unknown chord"]
    for old, new, cause in (
        ("29/2", "2", "comes before"),
        ("29/2", "x", "not a number"),
        (" g  ", " q ", "key"),
    ):
        with pytest.raises(ht.HarmTraceError, match=rf"line \d+: .*{cause}"):
            song(table(MINUET.replace(old, new)))


def test_a_checkout_gives_each_piece_once(tmp_path):
    text, metadata = (
        table(MINUET),
        "piece\tlast_mc\tcomposer\tworkTitle\tmovementNumber\nn1\t7\tAnon\tSuite\t1\n",
    )
    files = {"harmonies/n1.harmonies.tsv": text, "harmonies/n2.tsv": text, "reviewed/n1_reviewed.tsv": text}
    files |= dict.fromkeys(("harmonies/n1.resource.json", "MS3/n1.mscx", "notes/n1.tsv", "README.md"), "{}")
    write(tmp_path / "suites", files | {"metadata.tsv": metadata})
    write(tmp_path, {"concatenated_metadata.tsv": metadata, "all.datapackage.json": "{}"})
    for top, prefix in (
        (tmp_path, "suites/"),
        (tmp_path / "suites", ""),
        (tmp_path / "suites/harmonies", ""),
    ):
        with pytest.warns(ht.HarmTraceWarning, match="only the analyses") as warnings:
            songs = ht.read(top)
        assert len(warnings) == 1
        assert [(each.id, each.work, each.title) for each in songs] == [
            (f"{prefix}n1", "suites/n1", "Suite, 1"),
            (f"{prefix}n2", "suites/n2", None),
        ]
    assert {"keys", "numerals", "cadences"} <= ht.accuracy(songs).figures.keys()


PIECES = ["\t", "\n", "0", "-1", "999999999", "1/0", "(", "/V", "#", "@none", "1/999"]


@FUZZ
@given(damaged(table(MINUET).encode(), PIECES) | damaged(table(MINUET, ["quarterbeats"]).encode(), PIECES))
def test_damaged_tables(content):
    assert_songs_or_errors(content, "dcml")
