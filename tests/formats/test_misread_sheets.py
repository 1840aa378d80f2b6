"""Model-written song sheets, each of which stands for a kind of misreading."""

import json
from itertools import groupby
from pathlib import Path

import pytest

from harmtrace.errors import HarmTraceError
from harmtrace.formats import scan
from harmtrace.music import Key, parse_chord

FOLDER = Path(__file__).with_name("misread_sheets")
ROWS = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text("utf-8").splitlines()]


def outlines(chords):
    return [
        each
        for each, _ in groupby((c.root.pc, 3 in c.semitones, 8 in c.semitones, c.seventh) for c in chords)
    ]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_it_is_read_as_expected(row):
    said = []
    song, *others = scan(FOLDER / row["file"], warn=said.append)
    if "refused" in row:
        assert isinstance(song, HarmTraceError) and row["refused"] in song.cause
        return
    assert outlines(event.chord for event in song.chords) == outlines(map(parse_chord, row["chords"].split()))
    assert 1 + len(others) == row.get("songs", 1)
    assert song.title == row.get("title", song.title)
    assert "key" not in row or song.key == Key.parse(row["key"])
    assert not (said and row.get("quiet"))
