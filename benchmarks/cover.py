"""What `cover` costs: encoding, its matrix beside TriadAlign's, and a query in 100,000 different songs.

    python -m benchmarks.cover [--dask]

Each of those songs is the start of one jazz chart and the end of another, and no two have the same outline.
Analysing them all would take minutes, so a song's outline is spliced from its parents' at the same place.
With --dask, the queries also run on a local cluster. The index is left in build/.
"""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.common import ROOT, corpus, cpu_name
from harmtrace import Corpus, Song
from harmtrace.analysis import gists
from harmtrace.measures import Cover, Encoded, TriadAlign, backend
from harmtrace.measures.cover.outline import TUNE, Outline, outline
from harmtrace.measures.encoding import Codes
from harmtrace.measures.matrix import similarities
from harmtrace.retrieval import Execution, write_index
from harmtrace.retrieval.execution import chunks

SONGS, BATCH, QUERIES, ENCODED = 100_000, 2_000, 40, 200
INDEX = ROOT / "build" / "spliced.hti"


def seconds(work: Callable[..., object], *args: object) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def spliced(songs: list[Song], outlines: list[Outline]) -> Iterator[tuple[Song, Outline]]:
    in_c = [song.transpose(-own.tonic).chords for song, own in zip(songs, outlines, strict=True)]
    parents = [at for at, own in enumerate(outlines) if len(own.symbols) >= TUNE]
    random, seen = Random(0), set[bytes]()
    while True:
        (a, b), share = random.sample(parents, 2), random.uniform(0.25, 0.75)
        first, second = outlines[a], outlines[b]
        stop, start = (int(share * len(each.symbols)) for each in (first, second))
        by_half_bar: dict[str, Any] = {
            name: np.concatenate([value[:stop], getattr(second, name)[start:]])
            for name, value in first._asdict().items()
            if isinstance(value, np.ndarray)
        }
        child = first._replace(**by_half_bar, identity=len(seen))
        if (symbols := child.symbols.tobytes()) not in seen:
            seen.add(symbols)
            chords = in_c[a][: first.chords[stop]] + in_c[b][second.chords[start] :]
            yield Song(chords, id=f"spliced-{len(seen)}"), child


def write_spliced(songs: list[Song], outlines: list[Outline]) -> None:
    children, encode, ready = spliced(songs, outlines), Cover.encode_all, dict[str | None, Codes]()

    def with_codes_ready() -> Iterator[Song]:
        for _ in range(SONGS // BATCH):
            batch = list(islice(children, BATCH))
            encoded = Cover().encode_outlines([own for _, own in batch])
            ready.update((song.id, encoded.song(at)) for at, (song, _) in enumerate(batch))
            yield from (song for song, _ in batch)

    def codes(measure: Cover, some: Sequence[Song]) -> Encoded:
        if all(song.id in ready for song in some):
            return Encoded.of(ready.pop(song.id) for song in some)
        return encode(measure, some)

    INDEX.parent.mkdir(exist_ok=True)
    with patch.object(Cover, "encode_all", codes):
        write_index(INDEX, with_codes_ready(), models=[])
    assert not ready, "the songs were analysed after all"


def time_encoding(songs: list[Song]) -> None:
    cover = Cover()
    ready = dict(zip(map(id, songs), gists(songs, "auto", cover.model), strict=True))
    with patch(f"{outline.__module__}.gists", lambda some, *_: [ready[id(song)] for song in some]):
        alone, together = (
            min(timeit.repeat(work, number=1, repeat=10)) / len(songs) * 1000
            for work in (lambda: [*map(cover.encode, songs)], lambda: [*map(cover.encode_all, chunks(songs))])
        )
    print(f"encoding a chart, beyond its analysis: {together:.2f} ms in a corpus, {alone:.2f} ms alone")


def time_matrices(songs: list[Song], outlines: list[Outline]) -> None:
    triads, covers = Encoded.of(map(TriadAlign().encode, songs)), Cover().encode_outlines(outlines)
    plain = seconds(similarities, TriadAlign(), triads, triads)
    cover = seconds(similarities, Cover(), covers, covers)
    print(f"matrix: triadalign {plain:.1f} s, cover {cover:.1f} s: {cover / plain:.2f} times")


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
    songs = corpus("jazz")
    print(f"{cpu_name()}, back end {backend()}")
    time_encoding(Random(0).sample(songs, ENCODED))
    with ProcessPoolExecutor() as pool:
        outlines = list(pool.map(partial(outline, model=Cover().model), songs, chunksize=64))
    time_matrices(songs, outlines)
    write_spliced(songs, outlines)
    print(f"an index of {SONGS:,}: {INDEX.stat().st_size / 1e6:.0f} MB", flush=True)
    subprocess.run([sys.executable, "-m", "benchmarks.cover", "--queries", *sys.argv[1:]], check=True)


if __name__ == "__main__":
    time_queries() if "--queries" in sys.argv else main()
