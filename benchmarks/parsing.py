"""Analysis speed on one core: the mean over jazz.jsonl, and how it grows with length.

python -m benchmarks.parsing
"""

import time
from collections.abc import Callable
from functools import partial

from benchmarks.common import corpus, cpu_name
from harmtrace import Song
from harmtrace.analysis import analyse

ROUNDS = 3  # the fastest counts
TASKS: dict[str, Callable[[Song], object]] = {
    "jazz, key estimated": lambda song: analyse(song, "auto", "jazz"),
    "  each with its typed tree": lambda song: analyse(song, "auto", "jazz").tree,
    "  each with its JSON, which holds the probabilities": lambda song: analyse(
        song, "auto", "jazz"
    ).to_json(),
    "paper, key given": lambda song: analyse(song, song.key or "C", "paper"),
}


def seconds(analyse: Callable[[Song], object], songs: list[Song]) -> float:
    """The mean time for a song."""
    start = time.process_time()
    for song in songs:
        analyse(song)
    return (time.process_time() - start) / len(songs)


def growth(model: str, songs: list[Song]) -> str:
    chords, key = [event for song in songs for event in song.chords][:10_000], songs[0].key
    pieces = [Song(chords[start : start + 1000], key=key) for start in range(0, 10_000, 1000)]
    work = partial(analyse, model=model)
    rounds = [(seconds(work, pieces), seconds(work, [Song(chords, key=key)])) for _ in range(ROUNDS)]
    short, long = (1000 * min(times) for times in zip(*rounds, strict=True))
    return f"{model}: 1,000 chords {short:.0f} ms, 10,000 chords {long:.0f} ms: {long / short:.1f} times"


def main() -> None:
    songs = corpus("jazz")
    print(f"{cpu_name()}, one core, {len(songs):,} charts")
    for name, task in TASKS.items():
        seconds(task, songs[:20])  # so that compiling the model is not timed
        print(f"{name}: {1000 * seconds(task, songs):.2f} ms a chart", flush=True)
    for model, some in (("jazz", songs), ("classical", corpus("classical"))):
        chords = sum(len(song.chords) for song in some) / len(some)
        print(
            f"{model}: {1e6 * seconds(partial(analyse, model=model), some) / chords:.0f} microseconds a chord"
        )
    for model in ("jazz", "paper"):
        print(growth(model, songs))


if __name__ == "__main__":
    main()
