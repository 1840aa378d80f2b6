"""`find` on an index of jazz.jsonl: its time as a whole process, and whether a plain scan agrees with it.

python -m benchmarks.finding
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import harmtrace as ht
from benchmarks.common import corpus, cpu_name
from harmtrace.analysis import AnnotatedChord
from harmtrace.music.kinds import sounding
from harmtrace.retrieval import write_index

RUNS = 5

Test = Callable[[AnnotatedChord], bool]
Place = tuple[int, int]  # a first and a last chord


def on(degree: int, *triads: str, sevenths: Sequence[str] = ()) -> Test:
    """By the chord's notes, and not by its numeral."""

    def fits(said: AnnotatedChord) -> bool:
        if not isinstance(said.chord, ht.Chord):
            return False
        chord = sounding(said.chord) if "sus" in (said.numeral or "") else said.chord
        has_sixth = chord.seventh == "none" and 9 in chord.semitones and chord.triad in ("maj", "min")
        return (
            (chord.root.pc - said.key.tonic.pc) % 12 == degree
            and ("half" if (chord.triad, chord.seventh) == ("dim", "min7") else chord.triad) in triads
            and (not sevenths or (chord.seventh in sevenths and not has_sixth))
        )

    return fits


def called(*numerals: str) -> Test:
    return lambda chord: chord.numeral in numerals or chord.also in numerals


def anything(chord: AnnotatedChord) -> bool:
    return True


_MAJOR, _MINOR = ("maj", "aug", "sus", "power", "none"), ("min", "half", "power")
_I, _IV, _V, _i, _iv = on(0, *_MAJOR), on(5, *_MAJOR), on(7, *_MAJOR), on(0, *_MINOR), on(5, *_MINOR)
_ii = on(2, *_MINOR, "dim")
# A device's name, or every row of chords that a pattern of numerals stands for
PATTERNS: dict[str, str | list[list[Test]]] = {
    "backdoor": "backdoor",
    "coltrane": "Coltrane changes",
    "tritone substitution": "tritone substitution",
    "line cliche": "line cliché",
    "iv bVII7 I": [[_iv, on(10, *_MAJOR, sevenths=("min7", "none")), _I]],
    "ii V I": [[_ii, _V, _I]],
    "iiø7 V i|I": [[on(2, "half"), _V, tonic] for tonic in (_i, _I)],
    "ii7/ii VI ii": [[called("ii/ii", "ii7/ii", "iiø7/ii"), on(9, *_MAJOR), _ii]],
    "I ? ii V": [[_I, anything, _ii, _V]],
    "IV iv * I": [[_IV, _iv, *[anything] * gap, _I] for gap in range(5)],
}


def scan(pattern: str, analysis: ht.Analysis) -> Iterator[Place]:
    """Tries every row at every chord."""
    if isinstance(rows := PATTERNS[pattern], str):
        yield from ((each.first, each.last) for each in analysis.devices() if each.name == rows)
        return
    played = ((at, chord) for at, chord in enumerate(analysis.chords) if chord.label != "N")
    steps = [
        list(run) for _, run in groupby(played, lambda p: (p[1].numeral, p[1].also, p[1].bass, p[1].key))
    ]
    chords, reached = [step[0][1] for step in steps], -1

    def ends(row: Sequence[Test], tonic: int, at: int) -> Iterator[int]:
        if at < len(chords) and chords[at].key.tonic.pc == tonic and row[0](chords[at]):
            yield from ends(row[1:], tonic, at + 1) if row[1:] else [at]
            yield from ends(row, tonic, at + 1) if row[0] is not anything else []

    for first, chord in enumerate(chords):
        if found := {last for row in rows for last in ends(row, chord.key.tonic.pc, first)}:
            last = min(end for end in found if end + 1 not in found)
            if last > reached:
                yield steps[first][0][0], steps[reached := last][-1][0]


def scanned(pattern: str, analyses: Sequence[ht.Analysis]) -> list[tuple[object, ...]]:
    return [
        (
            each.song.id,
            first,
            last,
            (bars[first], bars[last]),
            tuple(c.label for c in each.chords[first : last + 1]),
        )
        for each in analyses
        for bars in [each.song.chord_bars()]
        for first, last in scan(pattern, each)
    ]


def found(pattern: str, songs: ht.Corpus) -> list[tuple[object, ...]]:
    return [(each.id, each.first, each.last, each.bars, each.chords) for each in ht.find(pattern, songs)]


def seconds(*arguments: str) -> tuple[float, float]:
    """By the clock, and on the processor."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", "harmtrace", *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def report(commands: Sequence[Sequence[str]], index: str) -> None:
    """Prints each command's median times. They take turns, so that a busy machine slows them alike."""
    runs = [[seconds(*command) for command in commands] for _ in range(RUNS)]
    for command, times in zip(commands, zip(*runs, strict=True), strict=True):
        clock, processor = map(median, zip(*times, strict=True))
        name = " ".join(word for word in command if word != index)
        print(f"{name}: {clock:.2f} s, {processor:.2f} s on the processor", flush=True)


def main() -> None:
    songs = corpus("jazz")
    print(f"{cpu_name()}, {len(songs):,} charts, the median of {RUNS} runs")
    with TemporaryDirectory() as folder:
        write_index(path := str(Path(folder, "jazz.hti")), songs, [])
        finds = (("find", pattern, path) for pattern in ("backdoor", "iv bVII7 I", "ii V I"))
        report([("analyse", "Dm7 G7 C"), *finds, ("stats", path)], path)  # the first is a yardstick
        analyses = list(map(ht.analyse, songs))
        for pattern in PATTERNS:
            matches = found(pattern, ht.Corpus(path))
            verdict = "as" if matches == scanned(pattern, analyses) else "NOT AS"
            print(f"{pattern}: {len(matches):,} matches, {verdict} in a plain scan")


if __name__ == "__main__":
    main()
