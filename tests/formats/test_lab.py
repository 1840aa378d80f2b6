import random
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.formats import examples
from harmtrace.formats.timed.lab import write_lab
from harmtrace.music import Event, Key, Song, parse_chord
from tests.formats.timed import FUZZ, chords, mutations, scanned

LAB = "0.0 1.21 C:min7\n1.21 2.39 F:7\n2.39 4.8 Bb:maj7\n4.8 7.22 F#:dim7\n7.22 9.6 N\n"
CHORDS = [("C:min7", 2), ("F:7", 2), ("Bb:maj7", 4), ("F#:dim7", 4), ("N", 4)]


def played(song, beat):
    """The song as a .lab of a slightly unsteady performance."""
    noise = random.Random(1)
    times = [1 + beat * at + noise.uniform(0, 0.04) for at in (*song.onsets(), song.beats)]
    return "".join(
        f"{a} {b} {e.chord.harte}\n" for (a, b), e in zip(pairwise(times), song.chords, strict=True)
    )


def test_beats_are_derived_and_seconds_kept():
    [song], warnings = scanned(LAB)
    assert (chords(song), song.chords[1].seconds, song.bars, warnings) == (CHORDS, (1.21, 2.39), (), [])


@pytest.mark.parametrize(
    "content",
    [
        *(LAB.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        *(
            LAB.replace(*pair).encode()
            for pair in (("\n", "\r\n\r\n"), (" ", "\t"), (" ", "\xa0"), (".", ","))
        ),
        LAB.replace("b", "♭").replace("#", "♯").encode(),
        f"Café blues\n\n{LAB}".encode("cp1252"),
        f"12 Bar Blues\nstart end chord\n# a comment\n{LAB}".encode(),
    ],
)
def test_saved_in_other_ways(tmp_path, content):
    (tmp_path / "tune.txt").write_bytes(content)
    [song], _ = scanned(tmp_path / "tune.txt")
    assert song.chords == ht.read(LAB)[0].chords


@pytest.mark.parametrize(
    ("above", "title"), [("Take 5 Cm\n#TODO check\n", "Take 5 Cm"), ("start end chord\n(s) (s)\n", None)]
)
def test_the_title_is_the_first_line_above_the_columns(above, title):
    [song], _ = scanned(above + LAB, "lab")
    assert (song.title, chords(song)) == (title, CHORDS)


def test_two_columns():
    [song], warnings = scanned("0 C\n2 F\n4 G:7\n")
    assert chords(song) == [("C:maj", 4), ("F:maj", 4), ("G:7", 4)]
    assert warnings == ["line 3: the last chord has no end, and is given the median length"]


def test_gaps_overlaps_and_instants_are_named():
    [song], warnings = scanned("0 2 C\n4 7 F\n6 6 D\n6 8 G\n")
    assert chords(song) == [("C:maj", 4), ("N", 4), ("F:maj", 4), ("G:maj", 4)]
    assert [warning[:6] for warning in warnings] == ["line 1", "line 2", "line 3"]


def test_a_waltz_with_a_pickup():
    [song] = ht.read(played(ht.read("G7;1 C;3 F;3 C;6 G7;3 C;3 F;2 G7;1 C;6 G7;3 C;6")[0], 0.5))
    assert (song.beats_per_bar, song.bars[:3], song.beats) == (3, (0, 1, 4), 37)


def test_a_row_for_each_beat_gives_the_beat():
    labels = [label for label in "CFGC" for _ in range(8)]
    [song] = ht.read("".join(f"{n * 0.55} {(n + 1) * 0.55} {label}\n" for n, label in enumerate(labels)))
    assert {event.beats for event in song.chords} == {1}


@pytest.mark.parametrize(("beat", "top"), [(0.3, 3), (0.5, 1), (0.8, 1)])  # the fastest is read at half speed
def test_a_performance_finds_its_lead_sheet(beat, top):
    songs = examples()
    corpus = ht.Corpus(songs)
    for song in songs[::6]:
        hits = corpus.search(ht.read(played(song, beat))[0], top=top)
        assert (song.work or song.id) in [hit.song.work or hit.song.id for hit in hits]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.key", "G dorian"), ("a_key.lab", "0 1 Silence\n1 3 Key Bb\n3 9 Key\tG:dorian\n")],
)
def test_a_key_file_beside_it(tmp_path, name, text):
    (tmp_path / "a.lab").write_text(LAB)
    (tmp_path / name).write_text(text)
    assert [song.key for song in ht.read(tmp_path)] == [Key.parse("G dorian")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 2 Q\n2 4 C\n", "line 1: cannot read the chord 'Q'"),
        ("0 2 C\nverse\n", "line 2: expected a start"),
        ("0 2 C\n#DIV/0!\t4\tF\n4 6 G\n", "line 2: expected a start"),
        ("#N/A C\n2 F\n", "line 1: expected a start"),
        ("Blues\nNaN 2 C\n2 4 F\n", "line 2: expected a start"),
        ("0;2;C\n2;4;F\n", "give the format csv"),
        ('"0"\t"2"\t"C"\n', "give the format csv"),
        ("4 2 C\n", "line 1: it ends at 2"),
        ("0 1e12 C\n", "at most 1,000,000 seconds"),
        ("0 1e999 C\n", "at most 1,000,000 seconds"),
        ("-999999 999999 C\n", "at most 1,000,000 beats"),
        ("A title\n", "no chords"),
    ],
)
def test_faults(text, message):
    [error], _ = scanned(text, "lab")
    assert message in str(error)


@given(
    st.lists(st.tuples(st.sampled_from(["C:maj", "Eb:min7/b3", "N", "X"]), st.floats(0.1, 20)), min_size=1)
)
@FUZZ
def test_write_then_read_keeps_chords_and_seconds(rows):
    spans = pairwise(accumulate((length for _, length in rows), initial=0.0))
    song = Song(Event(parse_chord(label), 1, span) for (label, _), span in zip(rows, spans, strict=True))
    [back] = ht.read(write_lab(song))
    assert [(e.chord, e.seconds) for e in back.chords] == [(e.chord, e.seconds) for e in song.chords]


def test_a_chart_is_written_at_120():
    [song] = ht.read("Dm7 G7 | C")
    assert write_lab(song) == "0.0\t1.0\tD:min7\n1.0\t2.0\tG:7\n2.0\t4.0\tC:maj\n"
    assert chords(ht.read(write_lab(song))[0]) == chords(song)


@given(mutations(LAB.replace("\n", " \n ")))
@FUZZ
def test_fuzz(text):
    assert all(isinstance(result, Song | ht.HarmTraceError) for result in scanned(text, "lab")[0])


def test_samples_keep_every_chord(data):
    for path in sorted((data / "formats/lab").iterdir()):
        [song], _ = scanned(path)
        written = [parse_chord(line.split()[-1]) for line in path.read_text().splitlines() if line.strip()]
        assert [event.chord for event in song.chords] == written, path
