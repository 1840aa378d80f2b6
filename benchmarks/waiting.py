"""How long a person waits for each reader, writer and command: from a terminal, in Python and over HTTP.

    python -m benchmarks.waiting [WORD]

Each is timed on a usual input and on ten times that. The usual song is one standard of 32 bars, the usual
songbook has 100 charts, and the usual folder has one real file. `WORD` picks the rows that have it in their
name. A time is the median of three runs after a first one, so the grammar is compiled and the server is up.
Songbooks are analysed afresh in each run, except where a row says that they are indexed.
"""

import json
import os
import subprocess
import sys
import time
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, suppress
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from attrs import evolve

import harmtrace as ht
from benchmarks.common import DATA, compile_bytecode, corpus, cpu_name, serving
from harmtrace import retrieval
from harmtrace.analysis import best_readings
from harmtrace.formats import song_to_json
from harmtrace.formats.scores.midi import write_midi
from harmtrace.formats.text.writer import write_chart
from harmtrace.render.analysis_formats import BINARIES, TEXTS, Job
from harmtrace.render.score import analysed_score
from harmtrace.render.sheet.sheet import PLAIN
from harmtrace.render.song_formats import WRITERS
from harmtrace.render.terminal import Pen

RUNS, SEED = 3, 27
_fresh = count()


class Case(NamedTuple):
    """One thing to do, as a command's arguments, as a call in Python, and perhaps as a request."""

    name: str
    arguments: str
    call: Callable[[], object]
    request: tuple[str, dict[str, object]] | None = None
    prepare: Callable[[], object] = lambda: None


def medley(songs: Sequence[ht.Song]) -> ht.Song:
    return ht.Song([event for song in songs for event in song.chords], title="Medley")


def write_songs(name: str, songs: Sequence[ht.Song]) -> None:
    Path(name).write_text("".join(song_to_json(song) + "\n" for song in songs), encoding="utf-8")


def upload(folder: Path, body: dict[str, object]) -> None:
    """Puts a folder's files in a request under new names, as the server remembers files that it has read."""
    body["files"] = [
        {"name": f"{next(_fresh)}{file.suffix}", "content": b64encode(file.read_bytes()).decode()}
        for file in sorted(folder.iterdir())
    ]


def readers(times: int) -> Iterator[Case]:
    """Reads real files of each format. The first is the one of median size."""
    for folder in (*sorted((DATA / "formats").glob("*/")), DATA / "corpora" / "lead-sheets"):
        files = sorted(
            (each for each in folder.rglob("*") if each.is_file()), key=lambda each: each.stat().st_size
        )
        (copies := Path(f"{folder.name}-{times}")).mkdir()
        for number, file in enumerate(islice(cycle(files), len(files) // 2, len(files) // 2 + times)):
            (copies / f"{number}{file.suffix}").write_bytes(file.read_bytes())
        body: dict[str, object] = {}
        yield Case(f"read {folder.name}", f"convert {copies}", partial(ht.read, copies),
                   ("workbench/open", body), partial(upload, copies, body))  # fmt: skip


def writers(song: ht.Song) -> Iterator[Case]:
    job, tune = (
        Job(partial(best_readings, count=1), None, PLAIN, (), "a4", Pen()),
        {"source": write_chart(song)},
    )

    def written(name: str) -> object:
        if name in WRITERS:
            return list(WRITERS[name]([song], lambda _: None))
        return BINARIES[name](job, [song]) if name in BINARIES else list(TEXTS[name](job, [song]))

    def case(command: str, name: str, call: Callable[[], object], saved_as: str = "") -> Case:
        request: dict[str, object] = {**tune, "format": saved_as or name}
        return Case(
            f"{command} to {name}", f"{command} tune.txt --format {name} -o out", call, ("api/save", request)
        )

    yield from (case("analyse", name, partial(written, name)) for name in (*TEXTS, *BINARIES))
    yield case("analyse", "musicxml", lambda: analysed_score(ht.analyse(song)), "score")
    yield from (case("convert", name, partial(written, name)) for name in WRITERS if " " not in name)
    yield case("convert", "midi", partial(write_midi, song))


def on_a_song(song: ht.Song, other: ht.Song, times: int) -> Iterator[Case]:
    tune: dict[str, object] = {"source": write_chart(song)}
    whole = tune | {"first": 0, "last": len(song.chords) - 1}
    gap, events = ht.parse_chord("?"), [*islice(cycle((*song.chords, *other.chords)), 100 * times)]
    gapped = ht.Song(ht.Event(gap, e.beats) if at % 5 == 2 else e for at, e in enumerate(events))
    Path("gaps.txt").write_text(" ".join(f"{event.chord.text};{event.beats:g}" for event in gapped.chords))
    Path("other.txt").write_text(write_chart(other))
    labels = sorted({event.chord.symbol for event in song.chords})
    matrix = [[1 + 3 * (label == event.chord.symbol) for label in labels] for event in song.chords]
    yield Case("analyse", "analyse tune.txt", partial(ht.analyse, song), ("api/analyse", tune))
    yield Case("analyse with a pin", "analyse tune.txt --pin 5-8=F", partial(ht.analyse, song, pins="5-8=F"),
               ("api/analyse", tune | {"pins": "5-8=F"}))  # fmt: skip
    yield Case("3 alternatives", "analyse tune.txt --alternatives 3", partial(best_readings, song, 4))
    yield Case("readings of a chord", "", lambda: ht.analyse(song).readings(5),
               ("workbench/readings", tune | {"first": 5, "last": 5}))  # fmt: skip
    yield Case("skeleton", "analyse tune.txt --depth 2", lambda: ht.analyse(song).reduced(2))
    yield Case("compare", "compare tune.txt other.txt", lambda: ht.compare(song, other).rows())
    yield Case("reharmonise, 3 versions", "reharmonise tune.txt --seed 1",
               partial(ht.reharmonise, song, seed=1), ("workbench/versions", whole))  # fmt: skip
    yield Case("suggest for 20 gaps", "suggest gaps.txt", partial(ht.suggest, gapped))
    yield Case("generate 24 bars", f"generate --bars {24 * times} --seed 1",
               partial(ht.generate, bars=24 * times, seed=1))  # fmt: skip
    yield Case("decode", "", partial(ht.decode, matrix, labels=labels))


def on_a_songbook(query: ht.Song, songs: Sequence[ht.Song], times: int) -> Iterator[Case]:
    def renew() -> None:
        """Gives the songs new ids, so that the cache does not know them."""
        number = next(_fresh)
        write_songs("book.jsonl", [evolve(song, id=f"{number}-{at}") for at, song in enumerate(songs)])

    def case(name: str, arguments: str, call: Callable[[str], object]) -> Case:
        return Case(name, arguments.replace("BOOK", "book.jsonl"), partial(call, "book.jsonl"), None, renew)

    Path("query.txt").write_text(chart := write_chart(query))
    Path("playlist.html").write_text("".join(WRITERS["ireal page"](songs, lambda _: None)), encoding="utf-8")
    title = f"playlist:{len(songs) // 2}"
    write_songs(
        "one-title.jsonl", [evolve(song, title="Blues", work=None, extra={}) for song in [*songs, *songs]]
    )
    write_songs("trees.jsonl", corpus("treebank")[: 10 * times])
    similar: dict[str, object] = {"source": chart, "first": 0, "last": len(query.chords) - 1}
    yield Case("one tune of a playlist", f"analyse playlist.html --title {title}",
               lambda: ht.analyse(ht.pick("playlist.html", title)))  # fmt: skip
    yield case("search", "search query.txt BOOK", lambda book: ht.Corpus(book).search(query))
    yield case("find", "find backdoor BOOK", partial(ht.find, "backdoor"))
    yield case("index", "index BOOK -o new.hti", partial(retrieval.write_index, "new.hti"))
    yield case("matrix", "matrix BOOK -o scores.npy", lambda book: ht.Corpus(book).matrix())
    yield case("evaluate", "evaluate BOOK", lambda book: retrieval.evaluate(ht.Corpus(book)))
    yield Case("search, indexed", "search query.txt book.hti", lambda: ht.Corpus("book.hti").search(query),
               ("workbench/similar", similar))  # fmt: skip
    yield Case("find, indexed", "find backdoor book.hti", partial(ht.find, "backdoor", "book.hti"),
               ("workbench/matches", {"pattern": "backdoor"}))  # fmt: skip
    yield Case("stats, indexed", "stats book.hti", partial(retrieval.stats, "book.hti"))
    yield Case(
        "gather 200 of one title", "gather one-title.jsonl", partial(retrieval.gather, "one-title.jsonl")
    )
    yield Case("accuracy on 10 trees", "accuracy trees.jsonl", partial(ht.accuracy, "trees.jsonl"))
    yield Case("fit to 10 trees", "fit trees.jsonl -o costs.json", partial(ht.fit, "trees.jsonl", "jazz"))


def timed(case: Case, work: Callable[[], object]) -> str:
    times = []
    with suppress(HTTPError, ht.HarmTraceError, subprocess.CalledProcessError):
        for _ in range(1 + RUNS):
            case.prepare()
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
            if times[-1] > RUNS and len(times) > 1:  # one more run tells enough of a slow one
                break
        return f"{median(times[1:]):.3f}"
    return "refused"


def through_each(case: Case, port: int) -> list[str]:
    def command() -> None:
        arguments = [sys.executable, "-m", "harmtrace", *case.arguments.split()]
        subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def request() -> None:
        assert case.request
        address, body = f"http://127.0.0.1:{port}/{case.request[0]}", json.dumps(case.request[1]).encode()
        build_opener(ProxyHandler({})).open(
            Request(address, body, {"Content-Type": "application/json"})
        ).read()

    ways = ((command, case.arguments), (case.call, True), (request, case.request))
    return [timed(case, work) if exists else "" for work, exists in ways]


def main(word: str = "") -> None:
    warnings.simplefilter("ignore", ht.HarmTraceWarning)
    compile_bytecode()
    jazz, rows = corpus("jazz"), dict[str, list[list[str]]]()
    standards = [song for song in jazz if len(song.bar_starts()) == 32 and 32 <= len(song.chords) <= 48]
    standards, start = Random(SEED).sample(standards, 20), Random(SEED).randrange(len(jazz) - 1000)
    for times in (1, 10):
        song, other = medley(standards[:times]), medley(standards[10 : 10 + times])
        songs = sorted(jazz, key=lambda each: each.work or "")[start : start + 100 * times]
        with TemporaryDirectory() as folder, chdir(folder):
            Path("tune.txt").write_text(write_chart(song))
            retrieval.write_index("book.hti", songs)
            cases = [*readers(times), *writers(song), *on_a_song(song, other, times)]
            with serving("book.hti") as port:
                for case in (*cases, *on_a_songbook(standards[0], songs, times)):
                    if word in case.name:
                        rows.setdefault(case.name, []).append(through_each(case, port))
    print(f"{cpu_name()}, {os.cpu_count()} cores. Seconds for the usual input, and for ten times that.\n")
    print(f"{'':<28}" + "".join(f"{heading:>18}" for heading in ("command", "Python", "HTTP")))
    for name, (usual, large) in rows.items():
        print(f"{name:<28}" + "".join(f"{a:>9}{b:>9}" for a, b in zip(usual, large, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
