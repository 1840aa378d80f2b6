import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.errors import HarmTraceError
from harmtrace.formats import read, scan, sources
from harmtrace.music import Song

LONG = pytest.param("C/E " * 2000, id="longer than a file name")


@pytest.mark.parametrize(
    "text", ["C/E", "Dm7/G", "Bm/maj7", "C6/9", "C:maj/3", "Cdim/Eb", "N.C.", "B7alt.", "Cmaj7", LONG]
)
def test_chords_are_not_taken_for_paths(text):
    (song,) = read(text)
    assert [event.chord.text for event in song.chords] == text.split()


@pytest.mark.parametrize(
    "text", ["tunes.jsonl", "All of Me.txt", "./C", "old/Blues", "Charts/blues", "Charts/", "corpus", "Tunes"]
)
def test_a_missing_path_is_not_a_bad_chord(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(HarmTraceError, match="no such file or folder"):
        read(text)


def test_a_folder_is_read_in_order_and_past_bad_files(tmp_path):
    files = {"c.txt": '{"chords": []}', "a.txt": "C", "b/a.txt": "G", "b/bad.txt": "C Q", ".hidden": "Q"}
    (tmp_path / "b").mkdir()
    (tmp_path / "b/loop").symlink_to(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    said = []
    a, nested, error, c = scan(tmp_path, warn=said.append)
    assert [a.id, nested.id, c.id] == ["a", "b/a", "c:1"]
    assert error.place == f"{tmp_path / 'b/bad.txt'}, chord 2"
    assert len(said) == 1 and "loop: skipped" in said[0]


def test_empty_sources_are_errors(tmp_path):
    with pytest.raises(HarmTraceError, match="folder is empty"):
        read(tmp_path)
    (tmp_path / "none.jsonl").touch()
    with pytest.raises(HarmTraceError, match=r"none\.jsonl: there are no chords"):
        read(tmp_path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("B♭ | FΔ\n".encode())))
    assert read("-")[0].chords == read("Bb Fmaj7")[0].chords


def test_a_named_format_overrides_the_suffix(tmp_path):
    path = tmp_path / "tune.json"
    path.write_text("C G")
    assert len(read(path, "chart")[0].chords) == 2
    with pytest.raises(HarmTraceError, match=r"unknown format 'midi': choose from .*jsonl"):
        read(path, "midi")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, encoding) for text in ("B♭", "FΔ", "C°7") for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        *((text, "cp1252") for text in ("C°7", "C° Dø\r\n", "Bø\u00a0E7")),
        *(('{"title": "Café", "chords": [["Bø", 4]]}', encoding) for encoding in ("utf-8", "cp1252")),
    ],
)
@pytest.mark.filterwarnings("ignore:.*its encoding is taken to be")
def test_encodings(tmp_path, text, encoding):
    path = tmp_path / "inline.txt"
    path.write_bytes(text.encode(encoding))
    assert read(path) == read(text)


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "huge.jsonl"
    with path.open("wb") as file:
        file.truncate(sources.MAX_FILE_BYTES + 1)
    with pytest.raises(HarmTraceError, match="at most 128 MiB"):
        read(path)


@given(start=st.sampled_from([b"", b"C ", b'{"', b"\xff\xfe"]), rest=st.binary())
def test_any_bytes_give_songs_or_errors(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "bytes"
    path.write_bytes(start + rest)
    results = list(scan(path))
    assert results and all(isinstance(result, Song | HarmTraceError) for result in results)


def test_inline_chords_load_no_heavy_library():
    code = "import sys, harmtrace.formats as f; f.read('Dm7 G7 C'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "ftfy", "mido", "numpy", "xml", "harmtrace.formats.scores"} & set(loaded.split())


def test_files_with_one_stem_get_different_ids(tmp_path):
    for name in ("a.txt", "a.cho", "b.txt", "b.pdf"):
        (tmp_path / name).write_text("C G")
    assert [song.id for song in scan(tmp_path, warn=lambda message: None)] == ["a.cho", "a.txt", "b"]


FOREIGN = [
    ("cover.png", b"\x89PNG\r\n", "a picture"),
    ("cover.cho", b"\x89PNG\r\n\x1a\n[C]", "a picture"),
    ("scan", b"%PDF-1.4\nA\n", "a PDF"),
    ("tune.txt", b"MThd\0\0\0\6", "MIDI"),
    ("tool.py", b"x = y[A]\n", "source code"),
    ("build", b"#!/bin/sh\nA || B\n", "source code"),
    ("book.txt", b"\\beginsong{River}\n\\[F]la", "LaTeX"),
    ("page.html", b"<!DOCTYPE html><p>C G</p>", "a web page"),
    ("song.xml", b'<song xmlns="http://openlyrics.info/namespace/2009/song">', "OpenLyrics"),
    ("package.json", b'{"name": "songs"}', "JSON without"),
    ("LICENSE", b"Use it as you like.\nA copy is free.\n", "no chords"),
    ("notes.txt", b"Some words of prose.\n" * 50 + b"F\nis a grade\n", "too few chords"),
]


@pytest.mark.parametrize(("name", "content", "kind"), FOREIGN, ids=[name for name, *_ in FOREIGN])
def test_a_foreign_file_is_refused_by_name_or_skipped(tmp_path, name, content, kind):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(HarmTraceError, match=kind):
        read(tmp_path / name)
    (tmp_path / "blues.txt").write_text("C7 F7")
    said = []
    assert [song.id for song in scan(tmp_path, warn=said.append)] == ["blues"]
    assert len(said) == 1 and f"{name}: skipped" in said[0] and kind in said[0]


def test_a_named_format_reads_a_file_whatever_its_suffix(tmp_path):
    (tmp_path / "blues.c").write_text("C7 F7")
    assert len(read(tmp_path / "blues.c", "chart")[0].chords) == 2


def test_a_title_spares_reading_the_rest_of_a_playlist(tmp_path):
    links = [
        f"irealbook://{title}=Anon=Swing=C=n={chart}" for title, chart in (("Bad", "x"), ("One", "[C |G7 Z"))
    ]
    (playlist := tmp_path / "list.txt").write_text("\n".join(links))
    assert ht.pick(playlist, "one") == ht.pick(playlist, "list:2")
    assert ht.pick(playlist, "one").id == "list:2"
    with pytest.raises(HarmTraceError, match="Bad"):
        ht.pick(playlist, "bad")
