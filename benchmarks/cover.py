"""What a corpus of 100,000 songs costs: its index, the commands on it, and a query under `cover`.

    python -m benchmarks.cover [--dask]

Each of those songs is the start of one jazz chart and the end of another, and no two are equal.
With --dask, the queries also run on a local cluster. The songs and their index are left in build/.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks import finding
from benchmarks.common import ROOT, corpus, cpu_name
from harmtrace import Corpus, Event, Song
from harmtrace.formats import song_to_json
from harmtrace.measures import Cover, TriadAlign, backend
from harmtrace.retrieval import Execution

SONGS, QUERIES = 100_000, 40
SOURCE, INDEX = ROOT / "build" / "spliced.jsonl", ROOT / "build" / "spliced.hti"


def seconds(work: Callable[..., object], *args: object) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def spliced(songs: list[Song]) -> Iterator[Song]:
    """Joins charts whose stated keys have the same tonic, at the same share of their chords."""
    in_c = [song.transpose(-song.key.tonic.pc).chords for song in songs if song.key]
    random, seen = Random(0), set[tuple[Event, ...]]()
    while True:
        (first, second), share = random.sample(in_c, 2), random.uniform(0.25, 0.75)
        if (chords := first[: int(share * len(first))] + second[int(share * len(second)) :]) not in seen:
            seen.add(chords)
            yield Song(chords, id=f"spliced-{len(seen)}")


def time_commands() -> None:
    """Times whole processes."""
    index = str(INDEX)
    clock, processor = finding.seconds("index", str(SOURCE), "-o", index)
    print(f"index: {clock:.0f} s, {processor:.0f} s on the processor, {INDEX.stat().st_size / 1e6:.0f} MB")
    commands = [
        ("index", "Dm7 G7 | Cmaj7", "--add", "-o", index),
        ("index", "--remove", "inline", "-o", index),
        ("search", "Cmaj7 | Am7 | Dm7 | G7 | Em7 | A7 | Dm7 G7 | C", index),
        ("find", "backdoor", index),
        ("find", "iv bVII7 I", index),
        ("stats", index),
    ]
    finding.report(commands, index)


def time_matrices() -> None:
    songs = Corpus(corpus("jazz"))
    for measure in (Cover(), TriadAlign()):
        songs.encoded(measure)
        print(f"the matrix of jazz.jsonl under {measure.name}: {seconds(songs.matrix, None, measure):.1f} s")


def time_queries() -> None:
    """Runs in a process of its own, so that the memory is the search's alone."""
    first, *others = Random(0).sample(corpus("jazz"), 1 + QUERIES)

    def report(name: str, search: Callable[[Song], object]) -> None:
        times = [seconds(search, song) for song in others]
        print(f"a query {name}: median {median(times):.3f} s, slowest of {QUERIES} {max(times):.3f} s")

    start = time.perf_counter()
    index = Corpus(INDEX)
    index.search(first)
    print(f"opening the index, loading the model and the first query: {time.perf_counter() - start:.2f} s")
    report("on all cores", index.search)
    report("on one core", partial(index.search, jobs=1))
    # Not ru_maxrss, which starts from the parent's.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    print(f"peak memory: {peak / 1024:.0f} MB")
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


def main() -> None:
    print(f"{cpu_name()}, back end {backend()}")
    time_matrices()
    SOURCE.parent.mkdir(exist_ok=True)
    with SOURCE.open("w", encoding="utf-8") as stream:
        stream.writelines(song_to_json(song) + "\n" for song in islice(spliced(corpus("jazz")), SONGS))
    time_commands()
    subprocess.run([sys.executable, "-m", "benchmarks.cover", "--queries", *sys.argv[1:]], check=True)


if __name__ == "__main__":
    time_queries() if "--queries" in sys.argv else main()
