"""What is written as .lab, JAMS and MIDI is read back, here and by the field's own libraries."""

import io
from itertools import accumulate, pairwise

import attrs
import mido
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.formats.scores.midi import write_midi
from harmtrace.formats.timed.jams_sandbox import key_mode
from harmtrace.formats.timed.lab import write_lab
from harmtrace.music import Event, Key, Song, parse_chord
from harmtrace.render.jams import annotations, jams_text
from tests.formats.timed import scanned

OVERLAPS = Song(Event(parse_chord("C"), 4, span) for span in [(-0.1, 2.02), (2, 4), (3.9, 5)])
JIG = attrs.evolve(ht.read("G7;1 | C;6 | F;3 G7;3 | C;6")[0], beats_per_bar=6, beat_unit=8)


def as_jams(*songs):
    return jams_text([annotations(ht.analyse(song)) for song in songs])


@pytest.mark.parametrize(
    "source",
    ["0 2.02 C:maj\n2 4 G:7\n", "0 0.1 C:maj\n0.1 0.3 F:maj\n0.3 2.3 G:7\n2.3 4 C:maj\n", OVERLAPS, JIG],
    ids=range(4),
)
def test_mir_eval_and_jams_accept_it(source):
    jams, mir_eval = pytest.importorskip("jams"), pytest.importorskip("mir_eval")
    song = source if isinstance(source, Song) else ht.read(source)[0]
    lab = mir_eval.io.load_labeled_intervals(io.StringIO(write_lab(song)))
    assert mir_eval.chord.evaluate(*lab, *lab)["root"] == pytest.approx(1)
    [chords] = jams.load(io.StringIO(as_jams(song)), validate=True).search(namespace="chord")
    assert jams.eval.chord(chords, chords)["root"] == pytest.approx(1)


@given(st.lists(st.floats(0.01, 20), min_size=2, max_size=8))
@settings(max_examples=30)
def test_a_time_and_its_duration_never_pass_the_next_time(lengths):
    song = Song(Event(parse_chord("C"), 4, span) for span in pairwise(accumulate(lengths, initial=0.0)))
    rows = annotations(ht.analyse(song))[0]["data"]
    assert all(0 <= b["time"] - (a["time"] + a["duration"]) < 1e-12 for a, b in pairwise(rows))


def test_two_hundred_songs_read_back_with_their_names():
    analysis = ht.analyse(attrs.evolve(JIG, title="Jig", work="jig", capo=2))
    written = [annotations(analysis) for _ in range(200)]
    for number, each in enumerate(written):
        each[0]["sandbox"]["id"] = f"jig {number}"
    songs, warnings = scanned(jams_text(written))
    expected = [attrs.evolve(analysis.song, id=f"jig {n}", key=analysis.key, extra={}) for n in range(200)]
    untimed = [attrs.evolve(song, chords=[Event(e.chord, e.beats) for e in song.chords]) for song in songs]
    assert (untimed, warnings) == (expected, [])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("D dorian", "D:dorian"),
        ("A aeolian", "A:aeolian"),
        ("F##m", "G:minor"),
        ("E:hijaz(b2,3,4,5,b6,b7)", "E:major"),
        ("C:blues(b3,4,b5,5,b7)", "C:minor"),
        ("G:adonai(2,3,4,5,6,b7)", "G:mixolydian"),
    ],
)
def test_any_key_is_a_valid_key_mode_and_reads_back(key, value):
    key = Key.parse(key)
    assert key_mode(key) == value
    written = annotations(ht.analyse("C"))
    written[0]["sandbox"]["key"], written[1]["data"][0]["value"] = str(key), value
    assert ht.read(jams_text([written]))[0].key == key


def test_a_pause_in_the_recording_adds_no_beats():
    song = Song([Event(parse_chord("G7"), 0.5, (1, 1.1)), Event(parse_chord("C"), 4, (9, 11))], bars=(0, 0.5))
    [back], warnings = scanned(as_jams(song))
    assert (back.chords, back.bars, warnings) == (song.chords, song.bars, [])


def test_an_edited_annotation_overrules_the_sandbox():
    written = annotations(ht.analyse(JIG))
    written[0]["data"][2]["duration"] -= 0.5
    written[0]["data"][3] |= {"time": 4.5, "duration": 2}
    written[1]["data"][0]["value"] = "F:lydian"
    [back] = ht.read(jams_text([written]))
    assert ([event.beats for event in back.chords], str(back.key)) == ([1, 6, 2, 4, 6], "F:lydian")
    assert (back.beats_per_bar, back.beat_unit) == (6, 8)


def test_midi_keeps_the_time_signature_and_the_pickup():
    file = mido.MidiFile(file=io.BytesIO(write_midi(JIG)))
    track = file.tracks[0]
    ticks = accumulate(message.time for message in track)
    signatures = [
        (tick, message.numerator, message.denominator)
        for tick, message in zip(ticks, track, strict=True)
        if message.type == "time_signature"
    ]
    assert signatures == [(0, 1, 8), (file.ticks_per_beat / 2, 6, 8)]
    assert file.length == pytest.approx(JIG.beats / 3 / 2, rel=1e-5)  # a dotted crotchet in half a second
