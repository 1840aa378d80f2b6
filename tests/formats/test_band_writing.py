"""iReal Pro, MusicXML and MIDI, as they are written."""

import io
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

import mido
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.formats import HarmTraceWarning
from harmtrace.formats.scores.ireal_writing import write_ireal, write_ireal_page
from harmtrace.formats.scores.midi import write_midi
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from harmtrace.music import Event, Key, SectionStart, Song, parse_chord
from tests.formats.sounds import heard, same_changes, sounds
from tests.music.strategies import chords

CHART = """Title: Evening
Composer: Nobody
Key: Eb
[A]
Ebmaj7 | % | Gm7 C7b9 | Fm7 / / E7 | Eb6 Eb/G Ab Adim7 | Eb/Bb | Ab/Bb | Bb7sus4 / Bb7alt / |
[B]
Abm7 Db7 | 3/4 Dm7b5 / G7 | Cm Cm/Bb / | 4/4 N.C. | Eb6/9 |
"""
[TUNE] = ht.read(CHART)
WRITERS = {"ireal": lambda song, warn: write_ireal([song], warn), "musicxml": write_musicxml}


def back(name, song):
    said = []
    return ht.read(WRITERS[name](song, said.append), name)[0], " ".join(said)


def chart_of(text):
    return unquote(write_ireal(ht.read(text), print)).split("=n=")[1]


@pytest.mark.parametrize("name", WRITERS)
def test_a_tune_reads_back_whole(name):
    song, said = back(name, TUNE)
    assert evolve(song, id=TUNE.id, extra={"composer": song.extra["composer"]}) == TUNE
    assert not said


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("metre", ["2/2", "3/4", "5/4", "6/8", "7/8", "12/8"])
def test_metres_read_back(name, metre):
    count = int(metre.split("/")[0])
    [song] = ht.read(f"Time: {metre}\nC | F;1 G;{count - 1} | Am;{count - 1} D7;1 | G |")
    again, said = back(name, song)
    assert (again.chords, f"{again.beats_per_bar}/{again.beat_unit}", said) == (song.chords, metre, "")


@st.composite
def songs(draw):
    lengths = st.sampled_from([0.25, 1 / 3, 0.5, 1, 1, 1.5, 2, 2, 3, 4, 4, 9])
    events = draw(
        st.lists(st.builds(Event, chords | st.just(parse_chord("N")), lengths), min_size=1, max_size=12)
    )
    count, unit = draw(st.sampled_from([(4, 4), (3, 4), (6, 8), (3, 8), (2, 2), (11, 4), (1, 4)]))
    pickup = draw(st.sampled_from([0.5, 1, 2, count]))
    starts = (pickup + count * bar for bar in range(int(sum(event.beats for event in events))))
    bars = (0, *(start for start in starts if start < sum(event.beats for event in events) - 0.02))
    return Song(events, beats_per_bar=count, beat_unit=unit, bars=bars)


@settings(max_examples=60)
@given(songs(), st.sampled_from(sorted(WRITERS)))
def test_nothing_changes_in_silence(song, name):
    again, said = back(name, song)
    changes = ("respelt", "change their length", "chords move", "filled up", "no tones")
    assert same_changes(song, again) or any(words in said for words in changes)


@pytest.mark.parametrize("name", WRITERS)
def test_real_charts_read_back(name, data):
    lines = (data / "corpora/jazz.jsonl").read_text("utf-8").splitlines()
    sample = ht.read("\n".join([line for line in lines if "ireal-jazz1460" in line][::20]))
    assert [song.title for song in sample if not same_changes(song, back(name, song)[0])] == []


def test_an_ireal_chart_is_laid_out_as_the_app_does():
    assert chart_of("[A]\nCmaj7 | % | Dm7 G7 | C F G Am |\n[Bridge]\nF#m7b5 | N.C. |") == (
        "[*AT44C^7   | x  |D-7 G7 |sC,F,G,A-,l][*B<*72Bridge>F#h7   |n   Z"
    )


def test_a_long_ireal_chart_takes_repeats_and_then_narrow_bars():
    strain = " ".join(f"{root}{kind}" for root in "CDEFGAB" for kind in ("", "m", "7", "m7"))
    assert chart_of(f"{strain} {strain} {strain}").endswith("|B7   |<3x>B-7   }")
    assert chart_of(f"{strain} {strain.replace('7', '9')}").startswith("[T44C |C- |")
    [song] = ht.read(f"C6 {strain} {strain} F G {strain} {strain} {strain} C")
    assert back("ireal", song)[0].chords == song.chords


@pytest.mark.parametrize(
    ("chart", "words", "is_same"),
    [
        ("Bb9add13/D | F", "as text: Bb9add13/D as Bb13/D", True),
        ("C;1.5 G;2.5 | F", "only on beats", True),
        ("G7;1 | C | F", "bar lines move: 1", True),
        ("Time: 11/4\nC | F", "bar lines move: 1, 2", True),
        ("Key: D dorian\nDm | G", "D dorian is written as D minor", True),
        ("Title: a = b\nC | G", "hyphen", True),
        ("C | X", "unknown chord", False),
        ("C | Ebb", "respelt: Ebb", False),
        ("G7;0.5 | C", "change their length: 1", False),
        ("C;1.13 G;2.87 | F", "chords move", False),
        ("C;1", "filled up", False),
    ],
)
def test_what_ireal_cannot_hold_is_said(chart, words, is_same):
    [song] = ht.read(chart)
    again, said = back("ireal", song)
    assert (words in said, same_changes(song, again)) == (True, is_same)
    with pytest.warns(HarmTraceWarning):
        write_ireal([song])


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("section", ["D.C. al Fine", "Fine", "3x", "Coda", "a>|G7<b", "*A*", "exactly m7"])
def test_a_sections_name_is_never_played(name, section):
    song = evolve(TUNE, sections=(SectionStart("A", 0), SectionStart(section, 16)))
    assert back(name, song)[0].chords == song.chords


def test_a_users_text_stays_text():
    song = evolve(TUNE, title='<script>"&\x1b\uffff irealb://x', extra={"composer": "</creator>\0"})
    page = write_ireal_page([song, TUNE])
    assert "<script>" not in page
    titles = [r'<script>"&\x1b\uffff irealb://x', "Evening"]
    assert [each.title for each in ht.read(page, "ireal")] == titles
    assert back("musicxml", song)[0].title == titles[0]


@pytest.mark.parametrize("name", WRITERS)
def test_an_endless_song_is_refused(name):
    with pytest.raises(ht.HarmTraceError, match="20,000 beats"):
        back(name, Song([Event(parse_chord("C"), 900_000)]))


def test_musicxml_keeps_a_pickup_an_unknown_chord_and_the_key_that_was_meant():
    [song] = ht.read("Key: C\nG7;1.5 | C;2.5 X;1.5 | Am |")
    again, said = back("musicxml", song)
    assert (again.chords, again.bars, again.key, said) == (song.chords, song.bars, Key("C"), "")


def test_music21_hears_the_same_chords_in_musicxml():
    music21 = pytest.importorskip("music21")
    score = music21.converter.parseData(write_musicxml(TUNE), format="musicxml")
    found = [
        (each.offset, heard(each)) for each in score.flatten().getElementsByClass("Harmony") if each.pitches
    ]
    pairs = zip(TUNE.onsets(), TUNE.chords, strict=True)
    assert found == [(onset, sounds(event.chord)) for onset, event in pairs if event.chord.harte != "N"]
    assert (score.metadata.title, score.metadata.composer) == ("Evening", "Nobody")
    assert [each.ratioString for each in score["TimeSignature"]] == ["4/4", "3/4", "4/4"]


def test_midi_names_the_song_and_sounds_with_its_capo():
    song = evolve(TUNE, capo=2, extra={"tempo": "90"})
    file = mido.MidiFile(file=io.BytesIO(write_midi(song)))
    first = {message.type: message for message in reversed(file.tracks[0])}
    assert (first["track_name"].name, first["key_signature"].key) == ("Evening", "F")
    assert (first["marker"].text, first["note_on"].note % 12) == ("[A]", 5)
    assert file.length == pytest.approx(song.beats / 1.5, rel=1e-4)


def test_musicxml_has_nothing_that_musescore_prints_wrongly():
    [song] = ht.read("Tempo: 96\nN.C. | G7alt | X | Cm(maj9) |")
    score = fromstring(write_musicxml(song))
    assert score.findall(".//sound") == score.findall(".//direction/sound[@tempo='96']") != []
    silence, altered, unknown, ninth = score.iter("harmony")
    assert (silence.find("root"), unknown.find("root"), silence.find("kind").get("text")) == (
        None,
        None,
        "N.C.",
    )
    assert (altered.findtext("kind"), altered.find("kind").get("text")) == ("other", "7alt")
    assert min(int(value.text) for value in altered.iter("degree-value")) > 13  # or it would be printed
    assert ninth.find("kind").get("text") == "m(maj9)"
    assert back("musicxml", song)[0].chords == song.chords


@pytest.mark.parametrize("name", WRITERS)
def test_a_capo_reads_back(name):
    assert back(name, evolve(TUNE, capo=3))[0].capo == 3


def midi_events(chart, kind):
    [track] = mido.MidiFile(file=io.BytesIO(write_midi(ht.read(chart)[0]))).tracks
    ticks = accumulate(message.time for message in track)
    return [(tick / 480, message) for tick, message in zip(ticks, track, strict=True) if message.type == kind]


@pytest.mark.parametrize(
    ("chart", "expected"),  # the crotchet on which each signature starts, and its click in MIDI clocks
    [
        ("G7;0.5 | C | F |", [(0, "1/8", 24), (0.5, "4/4", 24)]),
        ("G7;1.5 | C | F;2.5 |", [(0, "3/8", 24), (1.5, "4/4", 24), (5.5, "5/8", 24)]),
        ("C | F | 3/4 G |", [(0, "4/4", 24), (8, "3/4", 24)]),
        ("C | F | 6/4 G |", [(0, "4/4", 24), (8, "6/4", 24)]),
        ("Time: 6/8\nG7;1 | C | F |", [(0, "1/8", 36), (0.5, "6/8", 36)]),
        ("Time: 12/8\nC | 7/8 F | 12/8 G | C |", [(0, "12/8", 36), (6, "7/8", 12), (9.5, "12/8", 36)]),
        ("Time: 2/2\nG7;0.5 | C | F |", [(0, "1/4", 48), (1, "2/2", 48)]),
    ],
)
def test_midi_signatures_fit_every_bar(chart, expected):
    found = midi_events(chart, "time_signature")
    assert [(at, f"{m.numerator}/{m.denominator}", m.clocks_per_click) for at, m in found] == expected


def test_midi_chords_stay_on_the_bar_lines_after_a_pickup_that_no_signature_fits():
    _, (line, _) = midi_events("G7;0.333 | C | F |", "time_signature")
    assert [at for at, _ in midi_events("G7;0.333 | C | F |", "marker")] == [0, line, line + 4, line + 8]


@pytest.mark.parametrize(
    ("chart", "cells"),
    [
        ("Time: 3/4\nC;2 G;1", "[T34C  GZ"),
        ("Time: 3/4\nC;1 G;2", "[T34sC,G  lZ"),
        ("Time: 5/4\nC;3 G;2", "[T54C G Z"),
        ("Time: 5/4\nC;2 G;3", "[T54C G  Z"),
    ],
)
def test_ireal_cells_mean_the_same_as_shares_and_as_beats(chart, cells):
    assert chart_of(chart) == cells


def test_an_ireal_playlist_has_the_form_that_the_app_exports():
    songs = [TUNE, evolve(TUNE, title="Morning", sections=(SectionStart("Outro 🎷", 16),))]
    link = write_ireal(songs)
    *records, name = unquote(link.removeprefix("irealb://")).split("===")
    assert [record.split("=")[:5] for record in records] == [
        [song.title, "Nobody", "", "Medium Swing", "Eb"] for song in songs
    ]
    assert (name, "🎷" in unquote(link)) == ("HarmTrace", False)
    assert [song.chords for song in ht.read(link)] == [TUNE.chords] * 2


def test_convert_writes_for_the_band(run):
    for name in ("a.html", "a.musicxml", "a.mid"):
        assert run("convert", CHART, "-o", name).status == 0
    assert ht.read("a.html")[0].chords == ht.read("a.musicxml")[0].chords == TUNE.chords
    assert Path("a.mid").read_bytes() == write_midi(TUNE)
    playlist = run("convert", CHART, "Am7 D7 | G7#9b13 | C", "--format", "ireal")
    assert [song.key.symbol for song in ht.read(playlist.out)] == ["Eb", "C"]
    assert "warning: 'inline': iReal Pro lacks these chords" in playlist.err
    assert "needs -o" in run("convert", CHART, "--format", "midi").err
    assert "holds one song" in run("convert", CHART, "C G", "--format", "musicxml").err
