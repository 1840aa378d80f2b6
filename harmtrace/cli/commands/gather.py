"""The command `harmtrace gather`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from harmtrace.cli.inputs import Inputs
from harmtrace.cli.messages import complain
from harmtrace.cli.options import Force, NotationNames, Output
from harmtrace.cli.outputs import text_output
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.formats import song_to_json
from harmtrace.music import Song
from harmtrace.render.terminal import Pen
from harmtrace.render.text.rows import aligned, counted
from harmtrace.retrieval.datasets import Gathered, assembled, located


def gather(
    places: Annotated[
        Sequence[str],
        argument("CHECKOUT...", "Checkouts, a folder of them, or any other sources.", required=True),
    ],
    only: Annotated[
        Sequence[str], option("NAME", "Of the checkouts, take jazz, pop or this collection. Repeat for more.")
    ],
    output: Output,
    force: Force,
    notation: NotationNames,
) -> None:
    """Make a corpus for `evaluate` from public collections: versions labelled, and copies removed."""
    chosen_format(None, output, "jsonl")
    found = located(places, only, partial(complain, kind="warning"))
    with Inputs(output, force, None, notation) as inputs:

        def read(paths: list[str]) -> Iterator[tuple[Song, str]]:
            for item, path, _ in inputs.with_sources(paths):
                yield from ((song, path) for song in ([item] if isinstance(item, Song) else item))

        gathered = assembled(found, read)
        with text_output(output) as stream:
            stream.writelines(song_to_json(song) + "\n" for song in gathered.songs)
        print(_report(gathered), file=sys.stderr)


def _report(gathered: Gathered) -> str:
    rows = ([name, f"{count:,}", f"{gathered.kept.get(name, 0):,}"] for name, count in gathered.read.items())
    several = [count for count in Counter(song.work for song in gathered.songs).values() if count > 1]
    sizes = f"{counted(sum(several), 'query', 'queries')} from {counted(len(several), 'work')}"
    table = aligned(["source", "read", "kept"], rows, Pen())
    return f"{table}\n\n{counted(len(gathered.songs), 'song')}; {sizes}"
