"""The options that `generate`, `reharmonise` and `suggest` share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

from harmtrace.analysis import KeyLike, as_key
from harmtrace.cli.options import model_named, usage
from harmtrace.cli.outputs import text_output
from harmtrace.cli.parameters import option
from harmtrace.formats import song_to_json
from harmtrace.formats.text.writer import write_chart
from harmtrace.model import Model
from harmtrace.music import Song

Seed = Annotated[
    int | None, option("N", "The same seed gives the same result. [default: a new one, shown in each id]")
]
Devices = Annotated[
    Sequence[str],
    option(
        "DEVICE", "A device to use, such as backdoor, tritone or coltrane. May be repeated.", names=["--with"]
    ),
]


def model_and_key(model: str | None, key: str | None) -> tuple[Model | None, KeyLike]:
    """Reads `--model` and `--key`. Without a model, each song's chords choose one."""
    grammar = model_named(model)
    return grammar if model else None, usage("--key", lambda: as_key(key, grammar))


def chosen_seed(given: int | None) -> int:
    """Gives the seed of `--seed`, or else a new one."""
    return Random().randrange(10**6) if given is None else given


def write_songs(songs: Iterable[Song], format: str, output: Path | None) -> None:
    """Writes songs as JSON Lines or as charts."""
    with text_output(output) as stream:
        for number, song in enumerate(songs):
            stream.write(
                song_to_json(song) + "\n" if format == "json" else "\n" * (number > 0) + write_chart(song)
            )
