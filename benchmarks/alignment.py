"""Measures the speed of alignment on jazz.jsonl, beside pyopal in the same run.

    pip install -e ".[benchmarks]" && python -m benchmarks.alignment

Songs are analysed and encoded before any clock starts, for both libraries. pyopal takes one query at a
time in any case. A single query is scored against the codes of an open index, and includes starting a thread.
"""

import string
import sys
import time
import timeit
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyopal
from numpy.typing import NDArray
from scoring_matrices import ScoringMatrix

from benchmarks.common import corpus, cpu_name
from harmtrace.measures import Encoded, HarmTrace, Measure, TriadAlign, backend
from harmtrace.measures.matrix import similarities
from harmtrace.retrieval import Corpus, write_index

QUERY_STEP = 8  # every eighth chart is a query, which keeps pyopal's turns under a minute
ROUNDS = 2  # the fastest counts


def run_pyopal(queries: Encoded, targets: Encoded) -> tuple[list[float], NDArray[np.int64]]:
    """Gives the time and the scores of each query."""
    measure, symbols = TriadAlign(), np.arange(TriadAlign.alphabet_size, dtype=np.int32)
    letters = string.ascii_uppercase[: len(symbols)]

    def spell(songs: Encoded) -> list[str]:
        return ["".join(letters[code] for code in songs.song(at)) for at in range(len(songs))]

    table = ScoringMatrix(measure.points(symbols[:, None], symbols).tolist(), alphabet=letters)
    aligner = pyopal.Aligner(table, gap_open=-measure.gap, gap_extend=-measure.gap)
    database, texts = pyopal.Database(spell(targets), alphabet=aligner.alphabet), spell(queries)

    seconds, scores = [], []
    for text in texts:
        start = time.perf_counter()
        results = aligner.align(text, database, algorithm="sw")
        seconds.append(time.perf_counter() - start)
        scores.append([result.score for result in results])
    return seconds, np.array(scores, np.int64)


def report(name: str, queries: Encoded, targets: Encoded, seconds: float) -> float:
    speed = len(queries.codes) * len(targets.codes) / seconds / 1e9
    print(f"{name:<32}{seconds:8.3f} s{speed:8.1f} billion cells a second")
    return speed


def measure_speed(name: str, measure: Measure, queries: Encoded, targets: Encoded, jobs: int) -> float:
    times = timeit.repeat(lambda: similarities(measure, queries, targets, jobs), number=1, repeat=ROUNDS)
    return report(name, queries, targets, min(times))


def times_alone(measure: Measure, queries: Encoded, index: Corpus) -> NDArray[np.float64]:
    targets = index.encoded(measure)
    each = (partial(similarities, measure, queries[at : at + 1], targets, 1) for at in range(len(queries)))
    return np.array([min(timeit.repeat(work, number=1, repeat=ROUNDS)) for work in each])


def main() -> None:
    songs = corpus("jazz")
    sample = songs[::QUERY_STEP]
    print(f"{cpu_name()}, back end {backend()}, pyopal {pyopal.__version__}")
    print(f"{len(sample):,} queries against {len(songs):,} charts\n")

    triads, annotations = TriadAlign(), HarmTrace()
    queries, targets = (Encoded.of(map(triads.encode, some)) for some in (sample, songs))
    runs = [run_pyopal(queries, targets) for _ in range(ROUNDS)]
    seconds, expected = np.min([times for times, _ in runs], axis=0), runs[0][1]
    opal = report("pyopal, one core", queries, targets, seconds.sum())
    one_core = measure_speed("triadalign, one core", triads, queries, targets, 1)
    two_cores = measure_speed("triadalign, two cores", triads, queries, targets, 2)
    with TemporaryDirectory() as folder:
        write_index(path := Path(folder) / "jazz.hti", songs, triads, models=[])
        alone = times_alone(triads, queries, Corpus(path))
    report("triadalign, each query alone", queries, targets, alone.sum())
    annotated_queries, annotated_targets = (
        Encoded.of(map(annotations.encode, some)) for some in (sample, songs)
    )
    annotated = measure_speed("harmtrace, one core", annotations, annotated_queries, annotated_targets, 1)

    # Normalising is one-to-one for a given pair, so equal similarities mean equal scores.
    identical = np.array_equal(
        similarities(triads, queries, targets), triads.normalised(expected, queries, targets)
    )
    print(f"\nscores identical to pyopal's:   {'yes' if identical else 'NO'} ({expected.size:,} pairs)")
    print(f"triadalign against pyopal:      {one_core / opal:.2f} times")
    low, middle = np.percentile(seconds / alone, [5, 50])
    print(f"one query against pyopal:       {middle:.2f} times at the median, and {low:.2f} or more for 95%")
    print(f"harmtrace against triadalign:   {annotated / one_core:.2f} times")
    print(f"two cores against one:          {two_cores / one_core:.2f} times")
    sys.exit(not identical)


if __name__ == "__main__":
    main()
