import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from harmtrace.retrieval import Index

CHORDS = [["C:maj7", 4], ["F:min7", 2], ["Bb:7", 2], ["C:maj7", 8]]
HOSTILE = "=<b>1</b>\x1b[2J"
FORMATS = ["text", "json", "csv", "html"]


@pytest.fixture(autouse=True)
def files(run):
    songs = [
        {"id": "a", "title": "Tune", "work": "w", "source": "book", "chords": CHORDS},
        {"id": "b", "title": HOSTILE, "work": "w", "source": HOSTILE, "@x": 1, "chords": CHORDS * 2},
    ]
    Path("songs.jsonl").write_text("".join(json.dumps(song) + "\n" for song in songs))


def test_a_match_says_where_it_is(run):
    match = json.loads(run("find", "iv7 bVII7 I", "songs.jsonl", "--format", "json").out.splitlines()[0])
    assert [match[name] for name in ("id", "title", "bars", "key")] == ["a", "Tune", [2, 3], "C:maj"]
    assert match["chords"] == ["F:min7", "Bb:7", "C:maj7"]
    lines = run("find", "backdoor", "songs.jsonl").out.splitlines()
    assert " ".join(lines[1].split()) == "Tune 2-3 C major Fm7 Bb7 Cmaj7 iv7 bVII7 Imaj7 a"
    assert lines[-1] == "backdoor: 3 matches in 2 of 2 songs"


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "command", [["find", "backdoor"], ["stats", "--by", "source"], ["stats", "--by", "tune"]]
)
def test_an_index_gives_the_same_and_text_stays_text(run, command, format):
    run("index", "songs.jsonl", "-o", "songs.hti")
    result = run(*command, "songs.hti", "--format", format)
    assert (result.status, result.err) == (0, "")
    assert (
        result.out.replace("songs.hti", "songs.jsonl") == run(*command, "songs.jsonl", "--format", format).out
    )
    assert "[2J" in result.out
    assert "\x1b" not in result.out
    assert format != "html" or "<b>" not in result.out
    assert format != "csv" or not any(
        c.startswith(("=", "@")) for r in csv.reader(io.StringIO(result.out)) for c in r
    )


def test_no_match_is_no_error(run):
    results = [run("find", "coltrane", "songs.jsonl", "--format", format) for format in FORMATS]
    assert {result.status for result in results} == {0}
    text, lines, table, page = (result.out for result in results)
    assert (text, lines) == ("Coltrane changes: no match in 2 songs\n", "")
    assert table.startswith("id,title,first_bar")
    assert "no match" in page


def test_a_bad_pattern_is_wrong_usage_before_anything_is_read(run):
    result = run("find", "backdoor", "absent.jsonl", "--model", "paper")
    assert result.status == 2
    assert "tritone substitution" in result.err


def test_a_model_of_your_own_is_stored_and_asked(run):
    Path("mine.py").write_text(
        "from harmtrace.model import *\n"
        "class RearEntrance(Dom[Major], cost=1):\n    four: Leaf[IV, Min]\n    seven: Leaf[VIIb, Dom7]\n"
        "MINE = PAPER + RearEntrance\n"
    )
    run("index", "songs.jsonl", "-o", "songs.hti", "--model", "mine.py:MINE")
    assert Index("songs.hti").models == ["paper+RearEntrance"]
    result = run("find", "rear", "songs.hti", "--model", "mine.py:MINE")
    assert (result.err, result.out.splitlines()[-1]) == ("", "rear entrance: 3 matches in 2 of 2 songs")


def test_an_index_without_analyses_still_answers(run):
    run("index", "songs.jsonl", "-o", "songs.hti", "--search-only")
    assert Index("songs.hti").models == []
    result = run("stats", "songs.hti", "--format", "json")
    assert json.loads(result.out)["devices"]["backdoor"] == {"count": 3, "songs": 2}
    assert not result.err


def test_the_page_plots_each_count(run):
    run("stats", "songs.jsonl", "--top", 2, "-o", "stats.html")
    assert Path("stats.html").read_text("utf-8").count("<rect") == 4  # two devices and two numerals


def test_evaluate_takes_a_matrix_and_never_replaces_it(run):
    np.save("mine.npy", np.eye(2))
    command = ["evaluate", "songs.jsonl", "--measure", "csas", "--matrix", "mine.npy", "--format", "json"]
    assert [each["measure"] for each in json.loads(run(*command).out)["results"]] == ["csas", "mine"]
    assert run(*command, "-o", "mine.npy").status == 2
    Path("mine.npy").write_text("C G")
    assert "no NumPy matrix" in run(*command).err
