import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.music import Event, Key, SectionStart, Song, parse_chord
from harmtrace.render.jams import annotations, jams_text
from tests.formats.timed import FUZZ, chords, mutations, scanned

ROWS = [(0, 1, "D:min7"), (1, 1, "G:7"), (2, 2, "C"), (4, 2, "A:7")]
CHORDS = [("D:min7", 2), ("G:7", 2), ("C:maj", 4), ("A:7", 4)]


def annotation(namespace, rows, annotator=""):
    data = [
        {"time": time, "duration": duration, "value": value, "confidence": 1}
        for time, duration, value in rows
    ]
    return {"namespace": namespace, "data": data, "annotation_metadata": {"annotator": {"name": annotator}}}


def jams(*annotations, duration=6):
    return json.dumps({"annotations": annotations, "file_metadata": {"title": "Tune", "duration": duration}})


IN_BARS = jams(annotation("chord_harte", [(1.1, 2, "C"), (1.3, 1, "G"), (2.1, 6, "F"), (4.1, 3, "C")]))
ANNOTATED = jams(
    annotation("chord", ROWS),
    annotation("beat", [(n / 3, 0, (n + 2) % 3 + 1) for n in range(15)]),
    annotation("key_mode", [(0, 1, "F"), (1, 5, "A:minor")]),
    annotation("segment_open", [(0, 2, "intro"), (2, 4, "verse")]),
)


@pytest.mark.parametrize("namespace", ["chord", "chord_harte"])
def test_both_namespaces(namespace):
    [song], warnings = scanned(jams(annotation(namespace, ROWS)))
    assert (chords(song), song.title, song.chords[1].seconds, warnings) == (CHORDS, "Tune", (1, 2), [])


def test_the_dense_layout():
    dense = dict(zip(("time", "duration", "value"), zip(*ROWS, strict=True), strict=True))
    assert chords(ht.read(jams({"namespace": "chord", "data": dense}))[0]) == CHORDS


def test_beats_keys_and_sections():
    [song] = ht.read(ANNOTATED)
    assert [event.beats for event in song.chords] == [3, 3, 6, 6]
    assert (song.beats_per_bar, song.bars, song.key) == (3, (0, 1, 4, 7, 10, 13, 16), Key.parse("Am"))
    assert song.sections == (SectionStart("intro", 0), SectionStart("verse", 6))


def test_a_null_duration_and_end_times_are_named():
    rows = [(time, time + duration, label) for time, duration, label in ROWS]
    [song], warnings = scanned(jams(annotation("chord", rows), duration=None))
    assert chords(song) == CHORDS
    assert "no duration" in warnings[0]
    assert "end times" in warnings[1]


def test_times_in_bars():
    [song], [warning] = scanned(IN_BARS)
    assert chords(song) == [("C:maj", 2), ("G:maj", 1), ("F:maj", 6), ("C:maj", 3)]
    assert (song.beats_per_bar, song.bars, song.chords[0].seconds) == (3, (), None)
    assert "bars" in warning


def test_each_annotator_gives_a_song_and_a_bad_one_costs_only_itself():
    text = jams(
        annotation("chord", ROWS, "Ann"),
        annotation("chord_harte", ROWS, "Ann"),
        annotation("chord", [(0, 1, "Q")], "Bob"),
        annotation("chord", ROWS, "Cy"),
        annotation("key_mode", [(0, 6, "C")], "Cy"),
    )
    (ann, error, cy), [warning] = scanned(text)
    assert (ann.id, ann.key, cy.key, cy.extra) == ("inline:1", None, Key.parse("C"), {"annotator": "Cy"})
    assert error.place == "annotation 3, chord observation 1"
    assert "annotation 2 is left out" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (jams(annotation("beat", [])), "no annotation in the namespace chord"),
        (jams(annotation("chord", [])), "no chords"),
        (jams(annotation("chord", [(0, 1e12, "C")])), "at most 1,000,000 seconds"),
        (jams(annotation("chord", [("soon", 1, "C")])), "chord observation 1 time"),
        (jams(annotation("chord", ROWS), annotation("beat", [(0, 0, 1), (1e-9, 0, 2)])), "1,000,000 beats"),
        (jams(*[annotation("chord", [])] * 50_001), "50,000 annotations"),
        (jams(*[annotation("chord", ROWS)] * 999, annotation("beat", [(0, 0, 1)] * 3004)), "may share"),
        ("[" * 5000 + "\n", "invalid JSON"),
    ],
    ids=range(8),
)
def test_faults(text, message):
    [error], _ = scanned(text, "jams")
    assert message in str(error)


def test_many_long_songs_are_refused():
    long = annotation("chord", [(0, 200_000, "C")])
    (*songs, error), _ = scanned(jams(*[long] * 6, annotation("beat", [(0, 0, 1), (0.5, 0, 2)])))
    assert (len(songs), "beats in all" in error.cause) == (5, True)


@given(mutations(ANNOTATED) | mutations(IN_BARS))
@FUZZ
def test_fuzz(text):
    assert all(isinstance(result, Song | ht.HarmTraceError) for result in scanned(text, "jams")[0])


_EVENTS = st.builds(
    Event,
    st.sampled_from(["C", "Dm7", "G7/B", "N"]).map(parse_chord),
    st.sampled_from([0.25, 1, 1.5, 2, 4, 7]),
)


@given(st.lists(st.lists(_EVENTS, max_size=6), min_size=1, max_size=2), st.integers(2, 5))
@settings(max_examples=20)
def test_write_then_read(lists, metre):
    last = Event(parse_chord("C"), 12)
    songs = [Song([*events, last], title=str(n), beats_per_bar=metre) for n, events in enumerate(lists)]
    analyses = [ht.analyse(song) for song in songs]
    backs = ht.read(jams_text([annotations(analysis) for analysis in analyses]))
    assert [(chords(back), back.title, back.key, back.bar_starts()) for back in backs] == [
        (chords(each.song), each.song.title, each.key, each.song.bar_starts()) for each in analyses
    ]


def test_samples(data):
    results, _ = scanned(data / "formats/jams")
    assert [result for result in results if not isinstance(result, Song)] == []
    assert len({song.id.split(":")[0] for song in results}) == len(list((data / "formats/jams").iterdir()))
