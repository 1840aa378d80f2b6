import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import harmtrace as ht
from harmtrace.formats import song_to_json
from harmtrace.measures import backend
from tests.analysis.songs import BLUE_BOSSA
from tests.model import my_rules

SONG = '{"id": "a", "title": "Two five", "key": "C:maj", "chords": [["Dm7", 2], ["G7", 2], ["C", 4]]}\n'


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_analyse_draws_the_tree(run):
    result = run("analyse", BLUE_BOSSA, "--key", "C:min", "--model", "paper")
    assert (result.status, result.err) == (0, "")
    assert "C minor" in result.out
    assert "Neapolitan" in result.out
    assert "\x1b" not in result.out


def test_brackets(run):
    result = run("analyze", "C G7", "--key", "C", "--model", "paper", "--format", "brackets")
    assert result.out == "[Piece_Maj [Ton_Maj [I C]] [Dom_Maj [V^7 G7]]]\n"


def test_the_suffix_of_the_output_picks_the_format(run):
    assert run("analyse", "Dm7 G7 C", "-o", "out.json").out == ""
    assert ht.Analysis.from_json(Path("out.json").read_text()).key == ht.Key.parse("C")


def test_many_songs_give_the_same_on_any_number_of_cores(run):
    Path("many.jsonl").write_text("".join(song_to_json(song) + "\n" for song in ht.examples() * 5))
    one, two = (run("analyse", "many.jsonl", "--format", "json", "--jobs", jobs).out for jobs in (1, 2))
    assert one == two
    assert [line["id"] for line in lines(one)] == [song.id for song in ht.examples() * 5]


def test_a_users_model(run):
    model = f"{my_rules.__file__}:MINE"
    assert "MyBackdoor" in run("analyse", "C Fm7 Bb7 C", "--key", "C", "--model", model).out
    assert "by the back door" in run("grammar", "--model", model).out


def test_grammar_is_in_the_papers_notation(run):
    rules = [" ".join(line.split()) for line in run("grammar", "--model", "paper").out.splitlines()]
    for spec in (
        "Piece_M → Func_M+",
        "Func_M → Ton_M",
        "Dom_M → Sub_M Dom_M",
        "Prep(X^C) → Prep(V/X^7) Prep(X^C)",
        "Subst(X^7) → Subst(Vb/X^7)",
    ):
        assert any(rule.startswith(spec) for rule in rules)


def test_a_bad_song_is_reported_and_the_rest_goes_on(run):
    Path("songs.jsonl").write_text(SONG + SONG.replace("G7", "Gx") + SONG)
    result = run("convert", "songs.jsonl", "absent.jsonl")
    assert result.status == 1
    assert [song["chords"][0] for song in lines(result.out)] == [["D:min7", 2]] * 2
    assert "songs.jsonl, line 2" in result.err
    assert "absent.jsonl: no such file" in result.err


@pytest.mark.parametrize(
    "args",
    [
        ("analyse",),
        ("analyse", "C", "--key", "Q"),
        ("analyse", "C", "--model", "baroque"),
        ("analyse", "C", "--from", "tape"),
        ("search", "C", "--measure", "vibes"),
        ("search", "C", "--top", "0"),
        ("matrix", "C"),
    ],
)
def test_wrong_usage_exits_with_2(run, args):
    assert run(*args).status == 2


@pytest.mark.parametrize("command", ["analyse", "search"])
def test_chords_without_quotes_are_not_taken_for_songs(run, command):
    result = run(command, "C", "Am", "F", "G")
    assert (result.status, result.out) == (2, "")
    assert "put quotes around them" in result.err


def test_files_may_be_named_like_chords(run):
    for name in "AB":
        Path(name).write_text("Dm7 G7 | C")
    assert len(lines(run("analyse", "A", "B", "--format", "json").out)) == 2


@pytest.mark.parametrize("format", ["svg", "jams", "csv", "romantext"])
def test_a_format_with_room_for_one_reading_refuses_alternatives(run, format):
    assert run("analyse", "Dm7 G7 C", "--format", format, "--alternatives", 1).status == 2


def test_an_input_is_never_overwritten(run):
    Path("songs.jsonl").write_text(SONG)
    assert run("analyse", "songs.jsonl", "-o", "songs.jsonl").status == 2
    assert run("analyse", ".", "-o", "songs.jsonl").status == 2
    assert run("analyse", "Gx", "-o", "songs.jsonl").status == 1
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("songs.jsonl", SONG)]


def test_a_title_stays_text(run):
    Path("songs.jsonl").write_text(SONG.replace("Two five", "[red]\\u001b[2J"))
    for args in (
        ("analyse", "songs.jsonl"),
        ("search", "C", "songs.jsonl"),
        ("compare", "Dm7 G7 C", "songs.jsonl"),
    ):
        assert "[red]\\x1b[2J" in run(*args).out


def test_search_finds_an_example(run):
    blues = next(song for song in ht.examples() if "blues" in song.title.lower())
    Path("query.jsonl").write_text(song_to_json(blues.transpose(3)))
    hits = lines(run("search", "query.jsonl", "--top", "3", "--format", "json").out)
    assert [hit["rank"] for hit in hits] == [1, 2, 3]
    assert (hits[0]["id"], hits[0]["title"]) == (blues.id, blues.title)


def test_compare_shows_the_bars(run):
    result = run("compare", "C | Dm7 | G7 | C", "D | Em7 | Eb7 | D", "--measure", "triadalign")
    assert "3 G7 ~ 3 Eb7 tritone substitute" in " ".join(result.out.split())


def test_matrix(run):
    Path("songs.jsonl").write_text("".join(song_to_json(song) + "\n" for song in ht.examples()[:4]))
    assert run("matrix", "songs.jsonl", "--queries", "Dm7 G7 C", "-o", "scores.npy").status == 0
    scores = np.load("scores.npy")
    assert scores.dtype == np.float32
    assert np.allclose(scores, [[ht.similarity("Dm7 G7 C", song) for song in ht.examples()[:4]]])


def test_version_names_the_back_end(run):
    assert backend() in run("--version").out


def test_analysing_imports_nothing_heavy():
    code = "import sys, harmtrace.cli.app; harmtrace.analyse('C G'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pydantic", "scipy", "hypothesis"} & set(modules.split())
