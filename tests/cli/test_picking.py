import json

from click.testing import CliRunner

from harmtrace.cli.app import app

BOOK = "Title: One\nC | G7\nTitle: Two\n[A]\nF | C7\n[B]\nA7 | D7 | G7"


def test_a_passage_is_picked_by_section_or_by_bars():
    for passage in (["--section", "B"], ["--bars", "3-5"]):
        song = json.loads(CliRunner().invoke(app, ["convert", BOOK, "--title", "two", *passage]).stdout)
        assert song["chords"] == [["A:7", 4], ["D:7", 4], ["G:7", 4]]


def test_a_bad_range_is_wrong_usage():
    assert CliRunner().invoke(app, ["convert", BOOK, "--bars", "3to5"]).exit_code == 2
