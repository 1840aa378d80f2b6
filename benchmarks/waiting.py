"""What a person waits for: whole commands on jazz.jsonl, in turns with the same commands of the release.

python -m benchmarks.waiting
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from benchmarks.common import DATA, RELEASE, ROOT, compile_bytecode, cpu_name, release

LONG_RUNS, SHORT_RUNS = 3, 25
CORPUS = str((DATA / "corpora" / "jazz.jsonl").resolve())
INDEX = "INDEX"  # stands for the one that each side writes for itself
_INDEXING = ["index", CORPUS, "-o", INDEX]
QUERY = "Cm7 F7 | Bbmaj7 Ebmaj7 | Am7b5 D7 | Gm6 | " * 2 + "Am7b5 D7 | Gm6 | Cm7 F7 | Bbmaj7 | " * 2


class Case(NamedTuple):
    name: str
    arguments: list[str]
    runs: int
    empty_cache: bool = False
    # The release keeps nothing and stores no analyses, so some cases are the same for it as the one before.
    in_release: Literal["run", "as before", "absent"] = "run"


CASES = [
    Case("analyse, first run", ["analyse", "Dm7 G7 C"], SHORT_RUNS, empty_cache=True),
    Case("analyse", ["analyse", "Dm7 G7 C"], SHORT_RUNS),
    Case("first search", ["search", QUERY, CORPUS], LONG_RUNS, empty_cache=True),
    Case("the same search again", ["search", QUERY, CORPUS], SHORT_RUNS, in_release="as before"),
    Case("index", _INDEXING, LONG_RUNS, empty_cache=True),
    Case("index --search-only", [*_INDEXING, "--search-only"], LONG_RUNS, True, "as before"),
    Case("search of the index", ["search", QUERY, INDEX], SHORT_RUNS),
    Case("the same by sections", ["search", QUERY, INDEX, "--sections"], LONG_RUNS, in_release="absent"),
]


class Seconds(NamedTuple):
    clock: float
    processor: float

    def __str__(self) -> str:
        return f"{self.clock:.2f} s ({self.processor:.2f} s on the processor)"


def timed(case: Case, checkout: Path, scratch: Path) -> Seconds:
    index, cache = str(scratch / f"{checkout.name}.hti"), scratch / f"{checkout.name}.cache"
    if case.empty_cache:
        shutil.rmtree(cache, ignore_errors=True)
    command = [sys.executable, "-m", "harmtrace", *(index if a == INDEX else a for a in case.arguments)]
    environment = os.environ | {"HARMTRACE_CACHE": str(cache)}
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL, check=True)
    return Seconds(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]))


def main() -> None:
    old = release()
    compile_bytecode(ROOT)
    print(f"{cpu_name()}, {os.cpu_count()} cores; medians, here and then at {RELEASE}")
    medians: dict[Path, Seconds] = {}
    with TemporaryDirectory() as scratch:
        for case in CASES:
            sides = [ROOT, old] if case.in_release == "run" else [ROOT]
            runs = [[timed(case, side, Path(scratch)) for side in sides] for _ in range(case.runs)]
            for side, times in zip(sides, zip(*runs, strict=True), strict=True):
                medians[side] = Seconds(*map(median, zip(*times, strict=True)))
            now, then = medians[ROOT], medians[old]
            ratios = f"{then.clock / now.clock:.1f} times faster ({then.processor / now.processor:.1f})"
            print(f"{case.name}: {now}" + f", {then}: {ratios}" * (case.in_release != "absent"), flush=True)


if __name__ == "__main__":
    main()
