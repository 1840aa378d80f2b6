"""What a large corpus costs: its index, the commands on it, and a query under `cover`.

    python -m benchmarks.large_corpus [--million] [--dask]

Each of the 100,000 songs is the start of one jazz chart and the end of another, and no two are equal. With
--million there are ten times as many, indexed for search alone, and the first pass is checked.
With --dask, the queries also run on a local cluster. The songs and their index are left in build/.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean, median

import numpy as np

from benchmarks import finding
from benchmarks.common import ROOT, corpus, cpu_name
from harmtrace import Corpus, Song, pick
from harmtrace.formats import song_to_json
from harmtrace.measures import Cover, backend, shortlist
from harmtrace.measures.cover.rough import RoughCover
from harmtrace.retrieval import Execution, evaluate

IS_MILLION = "--million" in sys.argv
SONGS, QUERIES, IN_A_FILE = 1_000_000 if IS_MILLION else 100_000, 100, 50_000
SOURCE = ROOT / "build" / f"spliced-{SONGS}"
INDEX = SOURCE.with_suffix(".hti")


def seconds(work: Callable[..., object], *args: object) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def spliced(songs: list[Song]) -> Iterator[Song]:
    """Joins charts whose stated keys have the same tonic, at the same share of their chords."""
    in_c = [song.transpose(-song.key.tonic.pc).chords for song in songs if song.key]
    random, seen = Random(0), set[int]()
    while True:
        (first, second), share = random.sample(in_c, 2), random.uniform(0.25, 0.75)
        if (
            code := hash(chords := first[: int(share * len(first))] + second[int(share * len(second)) :])
        ) not in seen:
            seen.add(code)
            yield Song(chords, id=f"spliced-{len(seen)}")


def time_commands() -> None:
    """Times whole processes."""
    index, options = str(INDEX), ["--search-only"] * IS_MILLION
    clock, processor = finding.seconds("index", str(SOURCE), "-o", index, *options)
    print(f"index: {clock:.0f} s, {processor:.0f} s on the processor, {INDEX.stat().st_size / 1e6:.0f} MB")
    commands = [
        ("index", "Dm7 G7 | Cmaj7", "--add", "-o", index, *options),
        ("index", "--remove", "inline", "-o", index),
        ("search", "Cmaj7 | Am7 | Dm7 | G7 | Em7 | A7 | Dm7 G7 | C", index),
        *[("find", "backdoor", index), ("find", "iv bVII7 I", index), ("stats", index)] * (not IS_MILLION),
    ]
    finding.report(commands, index)


def time_queries() -> None:
    """Runs in a process of its own, so that the memory is the search's alone."""
    first, *others = Random(2).sample(corpus("jazz"), 1 + QUERIES)

    def report(name: str, search: Callable[[Song], object]) -> None:
        times = [seconds(search, song) for song in others]
        print(
            f"a query {name}: median {median(times):.3f} s, slowest of {QUERIES} {max(times):.3f} s",
            flush=True,
        )

    start = time.perf_counter()
    index = Corpus(INDEX)
    index.search(first)
    print(f"opening the index, loading the model and the first query: {time.perf_counter() - start:.2f} s")
    report("on all cores", index.search)
    # Not ru_maxrss, which starts from the parent's.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    print(f"peak memory: {peak / 1024:.0f} MB")
    if IS_MILLION:
        check_first_pass(index, others)
    if "--dask" in sys.argv:
        from distributed import LocalCluster

        local = {"dashboard_address": "127.0.0.1:0", "host": "127.0.0.1", "threads_per_worker": 1}
        with (
            LocalCluster(n_workers=2, **local) as cluster,
            Execution(scheduler=cluster.scheduler_address).workers() as workers,
        ):
            search = partial(index.search, workers=workers)
            print(f"the first query on two Dask workers: {seconds(search, first):.2f} s")
            report("on two Dask workers", search)


def check_first_pass(index: Corpus, tunes: list[Song]) -> None:
    """Prints how much of the exact top ten is kept, and what the first pass costs in precision."""
    passages = [pick(song, bars=(5, 12)) for song in tunes[:30] if len(song.bar_starts()) >= 12]
    for name, queries in (
        ("jazz", tunes),
        ("pop", Random(2).sample(corpus("pop"), 30)),
        ("eight-bar", passages),
    ):
        kept = []
        for query in queries:
            tenth = np.sort(index.matrix([query])[0])[-10]
            kept.append(fmean(np.float32(hit.score) >= tenth for hit in index.search(query)))
        print(f"{len(queries)} {name} queries keep {fmean(kept):.1%} of the exact top ten", flush=True)
    # The spliced songs have no versions, so the same share of each real corpus is scored exactly.
    for name in ("jazz", "pop"):
        songs, measure = Corpus(corpus(name)), Cover()
        exact, rough = songs.matrix(measure=measure), songs.matrix(measure=RoughCover())
        level = np.quantile(rough, 1 - shortlist.SHARE, axis=1, keepdims=True)
        table = evaluate(songs, {"exact": exact, "two passes": np.where(rough >= level, exact, rough - 1)})
        print(f"MAP on {name}:", ", ".join(f"{each.measure} {each.map:.4f}" for each in table.results))


def main() -> None:
    print(f"{cpu_name()}, back end {backend()}", flush=True)
    shutil.rmtree(SOURCE, ignore_errors=True)
    SOURCE.mkdir(parents=True)
    songs = spliced(corpus("jazz"))
    for number in range(SONGS // IN_A_FILE):
        with (SOURCE / f"{number}.jsonl").open("w", encoding="utf-8") as stream:
            stream.writelines(song_to_json(song) + "\n" for song in islice(songs, IN_A_FILE))
    time_commands()
    sys.stdout.flush()
    subprocess.run([sys.executable, "-m", "benchmarks.large_corpus", "--queries", *sys.argv[1:]], check=True)


if __name__ == "__main__":
    time_queries() if "--queries" in sys.argv else main()
