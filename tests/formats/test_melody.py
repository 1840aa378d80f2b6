import json
import zipfile
from io import BytesIO
from pathlib import Path

import mido
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from music21 import converter, harmony

import harmtrace as ht
from harmtrace.formats import song_to_json
from harmtrace.formats.scores.midi import write_midi
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from tests.formats.scores import song


def abc(music, key="C"):
    return song(f"X:1\nM:4/4\nL:1/4\nK:{key}\n{music}\n")


def notes(tune):
    return [(note.pitch, round(note.start, 3), round(note.length, 3)) for note in tune.melody]


def note(step, duration, more="", octave=4):
    pitch = f"<pitch><step>{step}</step><octave>{octave}</octave></pitch>"
    return f"<note>{pitch}<duration>{duration}</duration>{more}</note>"


def symbol(root, kind="major"):
    return f"<harmony><root><root-step>{root}</root-step></root><kind>{kind}</kind></harmony>"


def score(*parts):
    measures = ("".join(f"<measure>{each}</measure>" for each in part) for part in parts)
    return f"<score-partwise>{''.join(f'<part>{each}</part>' for each in measures)}</score-partwise>"


REPEAT = '<barline><repeat direction="backward"/></barline>'
LYRIC = "<lyric><text>là\xa0&amp;</text></lyric>"
SCORE = '<?xml version="1.0" encoding="ISO-8859-1"?><!-- <harmony> -->' + score(
    [
        symbol("D", "minor-seventh") + note("F", 4, LYRIC),
        symbol("G", "dominant") + note("B", 4) + REPEAT,
        symbol("C") + note("E", 4),
    ]
)


@pytest.mark.parametrize(
    ("music", "key", "expected"),
    [
        ('"D"F c2 z', "D", [(66, 0, 1), (73, 1, 2)]),
        ('"C"^F f =F F,|F4', "C", [(66, 0, 1), (78, 1, 1), (65, 2, 1), (53, 3, 1), (65, 4, 4)]),
        ('"C"z2 ^F2-|F2 F2', "C", [(66, 2, 4), (65, 6, 2)]),
        ('"C"C>D (3E/F/G/ [CEg]', "C",
         [(60, 0, 1.5), (62, 1.5, 0.5), (64, 2, 0.333), (65, 2.333, 0.333), (67, 2.667, 0.333), (79, 3, 1)]),
        ('|:"C"{d}C4:|[K:F]B4', "C", [(60, 0, 4), (60, 4, 4), (70, 8, 4)]),
        ('"Dm"B c z2 & E4', "Dm ^c", [(70, 0, 1), (73, 1, 1)]),
    ],
)  # fmt: skip
def test_abc_notes(music, key, expected):
    assert notes(abc(music, key)) == expected


def test_musicxml_gives_the_top_of_the_first_voice_through_repeats_and_ties():
    second_voice = "<backup><duration>4</duration></backup>" + note("A", 4, "<voice>2</voice>", 5)
    first = symbol("C") + note("C", 2) + note("E", 2, "<chord/>") + note("G", 2, '<tie type="start"/>')
    tune = song(score([first + second_voice, note("G", 4) + REPEAT]))
    assert notes(tune) == [(64, 0, 2), (67, 2, 6), (64, 8, 2), (67, 10, 6)]


def test_the_part_with_lyrics_is_the_melody_and_sounds_at_concert_pitch():
    in_b_flat = "<attributes><transpose><chromatic>-2</chromatic></transpose></attributes>"
    [sung] = song(score([symbol("C") + note("C", 4)], [in_b_flat + note("C", 4, LYRIC)])).melody
    assert (sung.pitch, str(sung.spelling)) == (58, "Bb")


def test_musescore_notes():
    def chord(pitch, tpc, more=""):
        return f"<Chord><durationType>half</durationType><Note>{more}<pitch>{pitch}</pitch><tpc>{tpc}</tpc></Note></Chord>"  # noqa: E501

    tie = '<Spanner type="Tie"><Tie/></Spanner>'
    voices = f"<voice><Harmony><root>14</root></Harmony>{chord(70, 12, tie)}{chord(70, 12)}</voice>"
    voices += f"<voice>{chord(72, 14)}</voice>"
    tune = song(
        f'<museScore version="3.02"><Score><Staff><Measure>{voices}</Measure></Staff></Score></museScore>'
    )
    assert notes(tune) == [(70, 0, 4)] and str(tune.melody[0].spelling) == "Bb"


def test_slashes_are_no_melody():
    assert song(write_musicxml(ht.pick("C | G7"))).melody == ()


@given(st.lists(st.tuples(st.none() | st.integers(48, 84), st.integers(1, 60)), min_size=1, max_size=12))
def test_any_rhythm_comes_back_from_musicxml(rhythm):
    melody, now = [], 0
    for pitch, twelfths in rhythm:
        melody += [(pitch, now / 12, twelfths / 12)] * bool(pitch)
        now += twelfths
    tune = evolve(ht.pick(" | ".join(["C G7"] * (now // 48 + 1))), melody=melody)
    back = song(write_musicxml(tune))
    assert (notes(back), back.chords) == (notes(tune), tune.chords)


def test_music21_reads_the_notes_that_we_write():
    tune = abc('"Bb"B,>_d (3E/F/G/ A-|"F7"A3 z', "Bb")
    read = converter.parseData(write_musicxml(tune)).stripTies().flatten().notes
    found = [(n.pitch.midi, round(float(n.offset), 3), round(float(n.quarterLength), 3))
             for n in read if not isinstance(n, harmony.Harmony)]  # fmt: skip
    assert found == notes(tune)


def test_the_melody_survives_json_an_index_and_an_analysis(tmp_path):
    tune = abc('"D"F2 _B2|"A7"A4', "D")
    ht.retrieval.write_index(tmp_path / "a.hti", [tune])
    stored = ht.Analysis.from_json(ht.analyse(tune).to_json()).song
    for back in (song(song_to_json(tune)), ht.retrieval.Index(tmp_path / "a.hti")[0], stored):
        assert back.melody == tune.melody != ()


@pytest.mark.parametrize("value", ["traditional", [[1, 2]], [], {"by": "Anon"}])
def test_a_field_of_the_users_that_is_called_melody_stays(value):
    tune = song(json.dumps({"chords": [["C", 4]], "melody": value}))
    assert (tune.melody, json.loads(song_to_json(tune))["melody"]) == ((), value)


def test_midi_has_the_melody_on_a_channel_of_its_own():
    [track] = mido.MidiFile(file=BytesIO(write_midi(evolve(abc('"C"E E G2'), capo=2)))).tracks
    played = [(each.type, each.note) for each in track if getattr(each, "channel", 0) == 1]
    assert played == [(kind, pitch) for pitch in (66, 66, 69) for kind in ("note_on", "note_off")]


def test_a_score_comes_back_whole_with_its_analysis(run):
    Path("in.xml").write_bytes(SCORE.encode("latin-1"))
    assert run("analyse", "in.xml", "-o", "out.musicxml").err == ""
    text = Path("out.musicxml").read_text("utf-8")
    pieces = text.replace("</direction>", "<direction").split("<direction ")
    assert [each.split("</words>")[0].split(">")[-1] for each in pieces[1:] if "bold" in each] == [
        "C major: ii7",
        "V7",
        "I",
    ]
    kept = pieces[0] + "".join(each.rpartition("<direction")[2] for each in pieces[1:])
    assert kept == SCORE.replace("ISO-8859-1", "UTF-8")
    assert song(text).chords == song(SCORE).chords
    run("analyse", "out.musicxml", "-o", "again.musicxml")
    assert Path("again.musicxml").read_text("utf-8") == text


def test_a_packed_score_keeps_its_other_files(run):
    with zipfile.ZipFile("in.mxl", "w") as archive:
        archive.writestr("tune.xml", SCORE.encode("latin-1"))
        archive.writestr("cover.png", "picture")
    run("analyse", "in.mxl", "-o", "out.mxl")
    with zipfile.ZipFile("out.mxl") as archive:
        assert archive.read("cover.png") == b"picture" and b"V7" in archive.read("tune.xml")
    assert ht.read("out.mxl")[0].melody == song(SCORE).melody


def test_other_sources_get_a_lead_sheet_and_hear_of_what_it_lacks(run):
    assert run("analyse", "Dm7 | G7 | C", "-o", "chords.musicxml").err == ""
    Path("tune.abc").write_text('X:1\nL:1/4\nK:C\n"G7"D4|"C"C4|')
    assert "lyrics" in run("analyse", "tune.abc", "-o", "tune.musicxml").err
    assert all("V7</words>" in Path(f"{name}.musicxml").read_text("utf-8") for name in ("chords", "tune"))
    assert notes(ht.read("tune.musicxml")[0]) == [(62, 0, 4), (60, 4, 4)]


def test_a_score_holds_one_song(run):
    Path("two.txt").write_text("Title: A\nC | G7\n\nTitle: B\nF | C7\n")
    assert "--title" in run("analyse", "two.txt", "-o", "out.musicxml").err
