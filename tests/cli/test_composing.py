import json
from pathlib import Path

import mido
import pytest

import harmtrace as ht


def by_beat(song):
    return song.key, [event.chord for event in song.chords for _ in range(int(event.beats))]


def test_generate_writes_the_same_pieces_as_a_chart_and_as_json(run):
    options = "generate", "--key", "Gm", "--bars", 8, "--count", 3, "--seed", 4
    assert run(*options, "-o", "pieces.txt").status == run(*options, "-o", "pieces.jsonl").status == 0
    charts, records = ht.read("pieces.txt"), ht.read("pieces.jsonl")
    assert list(map(by_beat, charts)) == list(map(by_beat, records))
    assert [song.beats for song in records] == [32] * 3


def test_generate_writes_midi_only_to_a_file(run):
    assert run("generate", "-o", "piece.mid").status == 0
    assert Path("piece.mid").read_bytes().startswith(b"MThd")
    assert run("generate", "--format", "midi").status == 2


def test_suggest(run):
    assert run("suggest", "Dm7 ? Cmaj7").out.splitlines()[1].split()[:2] == ["1", "G7"]
    [record] = map(
        json.loads, run("suggest", "Dm7 | ? | Cmaj7", "--top", 1, "--format", "json").out.splitlines()
    )
    assert (record["position"], record["label"], record["numeral"]) == (1, "G:7", "V7")


def test_suggest_shows_neighbouring_gaps_on_one_line(run):
    assert run("suggest", "Cmaj7 | ? ? | Fmaj7").out.splitlines()[1].split()[:3] == ["1", "Gm7", "C7"]


def test_generate_a_form_with_a_device(run):
    [song] = ht.read(run("generate", "--form", "aaba", "--with", "backdoor", "--seed", 1).out)
    assert "".join(section.name for section in song.sections) == "AABA"
    assert "backdoor" in [device.name for device in ht.analyse(song).devices()]


def test_a_drill_is_twelve_charts_or_one_midi_file(run):
    options = "generate", "--drill", "--with", "tritone", "--seed", 1
    songs = ht.read(run(*options).out)
    assert (len({song.key.tonic.pc for song in songs}), {song.beats for song in songs}) == (12, {16})
    assert (
        run(*options, "-o", "drill.mid").status == run("generate", "--bars", 4, "-o", "one.mid").status == 0
    )
    assert mido.MidiFile("drill.mid").length > 10 * mido.MidiFile("one.mid").length


@pytest.mark.parametrize(
    "args",
    [
        ["generate", "--form", "rondo"],
        ["generate", "--form", "blues", "--bars", 16],
        ["generate", "--with", "polka"],
        ["reharmonise", "C G7 C", "--with", "polka"],
        ["reharmonise", "C G7 C", "--bars", "x"],
        ["reharmonise", "C G7 C", "-o", "new.csv"],
    ],
)
def test_an_option_that_makes_no_sense_is_wrong_usage(run, args):
    assert run(*args).status == 2


def test_reharmonise_says_what_changed_where(run):
    out = run("reharmonize", "Cmaj7 | Dm7 G7 | Cmaj7", "--with", "tritone", "--bars", 2, "--count", 1).out
    assert "Dm7     Db7" in out
    assert "Bar 2 tritone substitution Dm7 G7 → Dm7 Db7" in " ".join(out.split())


def test_reharmonise_writes_songs(run):
    options = "reharmonise", "Cmaj7 | A7 | Dm7 | G7 | Cmaj7", "--count", 2, "--seed", 5
    records, charts = (ht.read(run(*options, "--format", format).out) for format in ("json", "chart"))
    assert list(map(by_beat, charts)) == list(map(by_beat, records))
    assert [song.id for song in records] == ["inline-seed-5-1", "inline-seed-5-2"]
    assert all(song.beats == 20 and song.extra["changes"] for song in records)


def test_reharmonise_keeps_the_file_where_it_finds_nothing(run):
    Path("new.txt").write_text("mine")
    result = run("reharmonise", "C", "--simplify", "-o", "new.txt")
    assert (result.status, Path("new.txt").read_text()) == (1, "mine")
    assert "nothing to change" in result.err
