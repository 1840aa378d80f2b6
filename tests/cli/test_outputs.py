"""`-o` loses nothing, holds what its name says, and cannot drive a terminal."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import harmtrace as ht

HOSTILE = "a\x1b[31m\x1b]0;x\x07\x9b2J\x7fz"
WRITERS = {
    "analyse": ["analyse"],
    "convert": ["convert"],
    "search": ["search", "C G"],
    "evaluate": ["evaluate", "--measure", "csas"],
    "index": ["index"],
    "add": ["index", "--add"],
    "matrix": ["matrix"],
}


@pytest.fixture(autouse=True)
def songs(run):
    names = {"id": HOSTILE, "title": HOSTILE, "composer": HOSTILE, "sections": [[HOSTILE, 0]]}
    lines = [json.dumps(names | {"chords": [[chord, 4], ["?", 4], ["C", 4]]}) + "\n" for chord in "FG"]
    Path("songs.jsonl").write_text("".join(lines))
    Path("song.jsonl").write_text(lines[0])


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
@pytest.mark.parametrize(
    ("name", "number"), [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3), ("link", 1)]
)
def test_an_open_file_is_added_to(run, name, number):
    Path("link").symlink_to("/dev/stdout")
    script = f'echo old > log; "$@" {number}>> log; {{ "$@"; echo new >&{number}; }} {number}> other'
    subprocess.run(
        ["sh", "-ec", script, "sh", sys.executable, "-m", "harmtrace", "convert", "C G", "-o", name],
        check=True,
    )
    song = run("convert", "C G").out
    assert (Path("log").read_text(), Path("other").read_text()) == ("old\n" + song, song + "new\n")


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
def test_a_failed_input_leaves_the_output_alone_unless_forced(run, command):
    assert run(*command, "songs.jsonl", "typo.jsonl", "-o", "out").status == 1
    before = Path("out").read_bytes()
    result = run(*command, "songs.jsonl", "Dm A7", "typo.jsonl", "-o", "out")
    assert (result.status, Path("out").read_bytes()) == (1, before)
    assert "--force" in result.err
    assert run(*command, "songs.jsonl", "Dm A7", "typo.jsonl", "-o", "out", "--force").status == 1
    assert Path("out").read_bytes() != before


@pytest.mark.parametrize("suffix", [".ps", ".TSV", ".mscz", ".jpg"])
@pytest.mark.parametrize(
    "command",
    [
        *([*each, "C"] for each in WRITERS.values()),
        ["compare", "C", "G"],
        ["suggest", "C ?"],
        ["generate"],
        ["grammar"],
    ],
    ids=lambda command: command[0],
)
def test_a_format_that_is_not_written_is_refused(run, command, suffix):
    result = run(*command, "-o", f"x{suffix}")
    assert result.status == 2 and re.search(r"it writes \.\w+", result.err)
    assert not Path(f"x{suffix}").exists()


def test_a_suffix_gives_way_to_the_format_and_may_be_any_other_word(run):
    assert run("convert", "C", "-o", "x.mp3").status == 2
    assert run("convert", "C", "-o", "x.md", "--to", "chart").status == 0
    assert run("convert", "C", "-o", "x.2024").status == 0
    assert Path("x.2024").read_text() == run("convert", "C").out


@pytest.mark.parametrize(
    ("command", "formats"),
    [
        (["analyse", "song.jsonl"], "text json brackets html jams svg"),
        (["convert", "song.jsonl"], "jsonl chart chordpro lab"),
        (["compare", "song.jsonl", "song.jsonl"], "text html"),
        (["search", "song.jsonl", "songs.jsonl"], "text json html"),
        (["suggest", "song.jsonl"], "text json"),
        (["evaluate", "songs.jsonl", "--measure", "csas", "--per-query"], "text json html"),
    ],
)
def test_no_format_holds_a_control_code(run, command, formats):
    for format in formats.split():
        result = run(*command, "--format", format)
        assert result.status == run(*command, "--format", format, "-o", "out").status == 0
        assert not re.search("[\x07\x1b\x7f\x9b]", result.out + result.err + Path("out").read_text("utf-8"))


def test_json_keeps_a_control_code_as_data(run):
    run("convert", "song.jsonl", "-o", "out.jsonl")
    assert ht.read("out.jsonl")[0].title == HOSTILE


def test_a_terminal_gets_our_colours_and_no_one_elses(run, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    text = run("analyse", "song.jsonl").out
    assert "\x1b[0m" in text and "a\x1b[31m" not in text
    assert "\x1b" not in run("analyse", "song.jsonl", "--format", "html").out


def test_a_usage_error_keeps_an_argument_as_text(run):
    result = run("compare", "C", "G", HOSTILE)
    assert result.status == 2 and not re.search("[\x07\x1b\x9b]", result.err)
