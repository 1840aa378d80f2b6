"""The command `harmtrace index`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import click

from harmtrace import retrieval
from harmtrace.cli.corpus_options import check_output, execution, measures_named
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.options import Jobs, ModelName
from harmtrace.cli.parameters import argument, option
from harmtrace.measures import DEFAULT_MEASURE
from harmtrace.music import Song
from harmtrace.retrieval.index_writer import check_index_place
from harmtrace.retrieval.parts import Sourced


def index(
    output: Annotated[Path, option("FILE", "Write here.", names=["-o", "--output"], required=True)],
    sources: Annotated[Sequence[str], argument("SOURCE...", "The songs to put in.")],
    add: Annotated[bool, option(help="Keep what FILE holds, and bring it up to date.")],
    replace: Annotated[bool, option(help="With --add, a song replaces one with its id from any file.")],
    remove: Annotated[
        Sequence[str], option("ID", "Take the song with this id out of FILE. Repeat for more.")
    ],
    measure: Annotated[Sequence[str], option("S", "Prepare for this measure too. Repeat for more.")],
    model: ModelName,
    search_only: Annotated[bool, option(help="Store no analyses for find and stats, which is quicker.")],
    scheduler: Annotated[str | None, option("ADDRESS", "Analyse and encode on this Dask cluster.")],
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Prepare a corpus for fast search, find and stats."""
    if not (sources or add or remove):
        raise click.BadParameter("give the songs to index", param_hint="SOURCE...")
    if replace and not add:
        raise click.BadParameter("it replaces single songs, so it needs --add", param_hint="--replace")
    check_output(output, "index", check_index_place)
    if not (sources or add or measure or model):
        retrieval.remove_from_index(output, remove)
        return
    measures = measures_named([DEFAULT_MEASURE, *measure], [model])
    with inputs:
        if not sources:
            retrieval.Index(output)  # which says what is wrong with the file
        read = inputs.with_sources(sources) if sources else ()
        songs = (Sourced(item, origin) if isinstance(item, Song) else item for item, _, origin in read)
        models = [] if search_only else [model]
        retrieval.write_index(
            output,
            songs,
            measures,
            execution(jobs, scheduler),
            add=add,
            replace=replace,
            remove=remove,
            models=models,
        )
