import pickle
from itertools import accumulate, groupby

import pytest
from attrs import evolve
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from harmtrace.cli.app import app
from harmtrace.formats import read, scan, song_to_json
from harmtrace.formats.text.writer import write_chart, write_chordpro
from harmtrace.music import Event, Key, NoChord, SectionStart, Song
from tests.music.strategies import chords


@st.composite
def songs(draw, irregular):
    lengths = st.sampled_from([1 / 3, 0.5, 1, 1.5, 2, 4, 9])
    events = draw(st.lists(st.builds(Event, chords | st.just(NoChord()), lengths), min_size=1, max_size=6))
    over = round(sum(event.beats for event in events), 6) % 1
    events += [Event(NoChord("X"), 1 - over)]
    song = Song(events, beats_per_bar=draw(st.integers(2, 6)))
    if irregular and song.beats > 2:
        starts = accumulate(draw(st.lists(st.integers(1, 5), min_size=30, max_size=30)), initial=0)
        song = evolve(song, bars=tuple(beat for beat in starts if beat < round(song.beats)))
    names = st.sampled_from(["A", "Verse 1", "Coda", "Très doux"])
    return evolve(
        song,
        id="a1",
        title=draw(st.sampled_from([None, "A # B | C", "Am I: x2"])),
        work=draw(st.sampled_from([None, "w"])),
        key=draw(st.none() | st.builds(Key.of, st.integers(0, 11), st.sampled_from(["maj", "min"]))),
        sections=tuple(SectionStart(draw(names), beat) for beat in song.bar_starts() if draw(st.booleans())),
    )


def merged(song):
    runs = groupby(song.chords, lambda event: event.chord)
    return evolve(song, chords=[Event(chord, round(sum(e.beats for e in run), 4)) for chord, run in runs])


@pytest.mark.parametrize("write", [write_chart, write_chordpro])
@settings(max_examples=50)
@given(song=songs(False) | songs(True))
def test_a_written_song_reads_back(write, song):
    assert [merged(each) for each in read(write(song))] == [merged(song)]


@settings(max_examples=25)
@given(song=songs(True))
def test_json_pickle_and_transposition_keep_every_field(song):
    song = evolve(song, chords=[evolve(event, seconds=(1.5, 2.25)) for event in song.chords], capo=2)
    assert read(song_to_json(song)) == [song] == [pickle.loads(pickle.dumps(song))]
    moved = song.transpose(3)
    assert (moved.bars, moved.sections, moved.chords[0].seconds) == (song.bars, song.sections, (1.5, 2.25))


@pytest.mark.parametrize("suffix", [".jsonl", ".txt", ".cho"])
def test_convert_writes_many_songs_by_suffix(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    result = CliRunner().invoke(app, ["convert", "C | G7", "Am", "--transpose", "-2", "-o", str(path)])
    assert result.exit_code == 0
    assert [[e.chord.symbol for e in song.chords] for song in read(path)] == [["Bb", "F7"], ["Gm"]]


def test_a_lab_file_holds_one_song():
    assert "D:maj" in CliRunner().invoke(app, ["convert", "C", "--format", "lab", "--transpose", "2"]).stdout
    assert CliRunner().invoke(app, ["convert", "C", "G", "--format", "lab"]).exit_code == 2


def test_a_header_does_not_pose_as_a_field():
    (song,) = read(song_to_json(read("Bars = 32\nC |")[0]))
    assert (song.bars, song.extra) == ((), {"stated_bars": "32"})


def test_a_tiny_chord_is_not_rounded_away():
    (song,) = read("C;4 G;.0000000001 |")
    assert len(read(write_chart(song))[0].chords) == 2


WRITERS = [write_chart, write_chordpro]


@pytest.mark.parametrize("write", [*WRITERS, song_to_json])
def test_no_control_code_is_written(write):
    text = "a\x1b[2J\x9b\x07\u202eb"
    song = evolve(read("C")[0], title=text, id=text, sections=(SectionStart(text, 0),), extra={"by": text})
    assert write(song).replace("\n", "").isprintable()


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    "changes",
    [
        {"beats_per_bar": 6, "beat_unit": 8},
        {"key": Key("D", "dorian")},
        {"capo": 2, "key": Key("G")},
        {"extra": {"pins": "1-2=F, 3=V7/ii", "composer": "A. N. Other", "first sung": 'in "Rome"'}},
        {"title": ":}{key: G} <b>[C]x</b> \\u0041 Key = F \\"},
        {"chords": read("C;0.5 | G;1.37 F;2.63 | C;0.2 F;3.8")[0].chords, "bars": (0, 0.5, 4.5)},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_more_reads_back(write, changes):
    song = evolve(read("F;6 Dm;6 B;6 C;6", notation="english")[0], **changes)
    said = []
    assert [merged(each) for each in scan(write(song), warn=said.append)] == [merged(song)]
    assert not said


@pytest.mark.parametrize("write", WRITERS)
def test_a_sections_name_does_not_repeat_it_again(write):
    song = evolve(read("C G")[0], sections=(SectionStart("Chorus x2", 0),))
    assert read(write(song))[0].chords == song.chords
