"""Odd sizes and rough treatment: each gives a result or a one-line error, and loses nothing."""

import json
import math
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

import attrs
import psutil
import pytest

import harmtrace as ht
from harmtrace.analysis import best_readings
from harmtrace.cli import workers as workers_module
from harmtrace.cores import process_count
from harmtrace.formats import examples, scan, song_to_json
from harmtrace.formats.document import MAX_LINE_LENGTH
from harmtrace.formats.index_signature import MAGIC
from harmtrace.model import JAZZ

COMMAND = [sys.executable, "-m", "harmtrace"]
MEASURES = ["cover", "harmtrace", "triadalign", "csas", "tpsd"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, signals and resource limits")


@pytest.fixture
def many(tmp_path):
    """More songs than a pipe holds, and enough for worker processes."""
    path = tmp_path / "many.jsonl"
    songs = (attrs.evolve(song, id=str(number)) for number, song in enumerate([*examples()] * 30))
    path.write_text("".join(song_to_json(song) + "\n" for song in songs), encoding="utf-8")
    return path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def is_one_error(text):
    return text.startswith("harmtrace: error: ") and text.count("\n") == 1


@pytest.mark.parametrize(
    "command", ["analyse", "convert", "search", "suggest", "index", "matrix", "evaluate"]
)
def test_empty_input_is_an_error_and_writes_nothing(run, command):
    result = run(command, "", "-o", "out")
    assert result.status == 1 and is_one_error(result.err)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("chords", ["C", "N"])
@pytest.mark.parametrize("format", ["text", "json", "brackets", "html", "jams", "svg"])
def test_the_least_song_is_analysed(run, chords, format):
    result = run("analyse", chords, "--format", format)
    assert (result.status, result.err) == (0, "") and result.out.strip()


@pytest.mark.parametrize("chords", ["C", "N"])
@pytest.mark.parametrize("measure", MEASURES)
def test_the_least_song_is_searched_for(run, chords, measure):
    result = run("search", chords, "--measure", measure, "--top", 2, "--format", "json")
    assert result.status == 0
    assert [math.isfinite(json.loads(line)["score"]) for line in result.out.splitlines()] == [True, True]


def test_a_thousand_two_fives_keep_every_chord():
    analysis = ht.analyse("Dm7 G7 | " * 1000 + "C")
    assert [chord.status for chord in analysis.chords] == ["parsed"] * 2001
    assert ht.Analysis.from_json(analysis.to_json()) == analysis


def test_alternatives_stop_at_their_budget(monkeypatch):
    [song] = ht.read("Em7 A7 | Dm7 G7 | C")
    monkeypatch.setitem(best_readings.__globals__, "MAX_CHORDS_TRIED", 4)
    assert best_readings(song, 100) == [ht.analyse(song)]


@pytest.mark.parametrize("measure", ["triadalign", "csas", "tpsd"])
def test_a_pair_that_would_take_hours_is_refused(run, measure):
    Path("long.jsonl").write_text('{"chords": [["C", 200000]]}')
    result = run("matrix", "long.jsonl", "--measure", measure, "-o", "out.npy")
    assert result.status == 1 and is_one_error(result.err) and "too long" in result.err
    assert names(Path()) == ["long.jsonl"]


def test_endless_bar_lines_are_refused():
    with pytest.raises(ht.HarmTraceError, match="bar lines"):
        ht.read("C " + ":| " * 20_000)


def test_an_endless_line_is_refused():
    with pytest.raises(ht.HarmTraceError, match="line 1: a line may have"):
        ht.read("{" * (MAX_LINE_LENGTH + 1), "jsonl")


def test_a_file_of_junk_is_given_up():
    results = list(scan("{}\n" * 5000, "jsonl"))
    assert len(results) == 1001 and "the rest is skipped" in str(results[-1])


@pytest.mark.parametrize("args", [["analyse", "C"], ["grammar"], ["generate", "--format", "midi"]])
def test_a_model_file_is_never_overwritten(run, args):
    code = "from harmtrace.model import PAPER as MINE\n"
    Path("mine.py").write_text(code)
    assert run(*args, "--model", "mine.py:MINE", "-o", "mine.py").status == 2
    assert Path("mine.py").read_text() == code


def test_a_key_file_and_standard_input_are_never_overwritten(run, monkeypatch):
    Path("song.lab").write_text("0 2 G:7\n2 4 C\n")
    Path("song.key").write_text("C")
    assert run("convert", "song.lab", "-o", "song.key").status == 2
    with Path("song.key").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert run("analyse", "-", "-o", "song.key").status == 2
    assert Path("song.key").read_text() == "C"


@linux
def test_a_closed_pipe_ends_the_command_quietly(many):
    with subprocess.Popen(
        [*COMMAND, "convert", many], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        child.stdout.close()
        assert child.stderr.read() == b""


@linux
@pytest.mark.parametrize("args", [[], ["-o", "/dev/full"]])
def test_a_full_disk_is_one_error(args):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [*COMMAND, "convert", "C", *args], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert result.returncode == 1 and is_one_error(result.stderr)


@linux
@pytest.mark.parametrize("command", ["convert", "index", "matrix"])
def test_a_write_that_fails_halfway_keeps_the_old_file(tmp_path, command):
    source, output = Path(ht.__file__).with_name("examples.jsonl"), tmp_path / "out"
    old = {"convert": b"old", "index": MAGIC, "matrix": b"\x93NUMPY"}[command]
    output.write_bytes(old)
    limited = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh", sys.executable, "-B", "-m", "harmtrace"]
    result = subprocess.run([*limited, command, source, "-o", output], capture_output=True, text=True)
    assert result.returncode == 1 and is_one_error(result.stderr)
    assert names(tmp_path) == ["out"] and output.read_bytes() == old


@contextmanager
def at_work(command, source, output):
    """The command and its two workers, once those have started."""
    with subprocess.Popen(
        [*COMMAND, command, source, "--jobs", "2", "-o", output],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as child:
        workers = []
        while len(workers) < 2 or any(worker.num_threads() < 2 for worker in workers):
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.01)
            workers = psutil.Process(child.pid).children()
        yield child, workers


@linux
@pytest.mark.parametrize("command", ["analyse", "index"])
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_keeps_the_old_file_and_leaves_no_worker_or_draft(many, command, name, status):
    output = many.with_name("out")
    output.write_bytes(MAGIC)
    with at_work(command, many, output) as (child, _):
        (os.killpg if name == "SIGINT" else os.kill)(child.pid, signal.Signals[name])
        _, said = child.communicate(timeout=120)  # it ends when the workers too have closed it
    assert (child.returncode, said.strip()) == (status, "")
    assert names(many.parent) == ["many.jsonl", "out"] and output.read_bytes() == MAGIC


@linux
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_is_not_lost_while_workers_start(many, name, status):
    program = (
        "import os, signal, harmtrace.cli;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.{name}));"
        "harmtrace.cli.main()"
    )
    command = [sys.executable, "-c", program, "analyse", many, "--jobs", "2", "-o", many.with_name("out")]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr.strip(), names(many.parent)) == (status, "", ["many.jsonl"])


@linux
def test_a_killed_worker_is_one_error(many):
    with at_work("analyse", many, many.with_name("out")) as (child, workers):
        workers[0].kill()
        _, said = child.communicate(timeout=120)
    assert child.returncode == 1 and is_one_error(said) and "worker" in said
    assert names(many.parent) == ["many.jsonl"]


def test_workers_that_cannot_fork_give_the_same(monkeypatch):
    songs = [*examples()] * 4
    monkeypatch.setattr(workers_module, "sys", SimpleNamespace(platform="darwin"))
    assert list(workers_module.map_in_order(song_to_json, songs, 2)) == list(map(song_to_json, songs))


def test_a_pool_is_no_larger_than_windows_allows(monkeypatch):
    assert process_count(8) == 8
    monkeypatch.setattr(sys, "platform", "win32")
    assert process_count(128) == 61


def test_threads_share_a_grammar_and_a_corpus_from_their_first_use():
    songs = examples()[:8]
    model, corpus = attrs.evolve(JAZZ, deletion=JAZZ.deletion + 1), ht.Corpus(songs)

    def work(song):
        return ht.analyse(song, model=model).to_json(), corpus.search(song, 2)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, songs * 2)) == [*map(work, songs)] * 2


def test_values_and_errors_cross_to_a_fresh_process():
    songs = examples()[:3]
    corpus = ht.Corpus(songs)
    hits = corpus.search(songs[0])
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(ht.analyse, songs[0], model=JAZZ).result() == ht.analyse(songs[0])
        assert pool.submit(corpus.search, songs[0]).result() == hits
        with pytest.raises(ht.HarmTraceError, match="no chords"):
            pool.submit(ht.analyse, "").result()
