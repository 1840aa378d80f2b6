"""The command `harmtrace index`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import click

from harmtrace import retrieval
from harmtrace.cli.corpus_options import (
    check_output,
    execution,
    measures_named,
)
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.options import Force, From, Jobs, ModelName, NotationNames
from harmtrace.measures import DEFAULT_MEASURE
from harmtrace.music import Song
from harmtrace.retrieval.index_writer import check_index_place
from harmtrace.retrieval.parts import Sourced


def index(
    output: Annotated[
        Path,
        click.option(
            "-o", "--output", type=click.Path(path_type=Path, readable=False), required=True, metavar="FILE"
        ),
    ],
    sources: Annotated[Sequence[str], click.argument("sources", metavar="SOURCE...", nargs=-1)],
    add: Annotated[
        bool, click.option("--add", is_flag=True, help="Keep what FILE holds, and bring it up to date.")
    ],
    replace: Annotated[
        bool,
        click.option(
            "--replace", is_flag=True, help="With --add, a song replaces one with its id from any file."
        ),
    ],
    remove: Annotated[
        Sequence[str],
        click.option(
            "--remove",
            multiple=True,
            metavar="ID",
            help="Take the song with this id out of FILE. Repeat for more.",
        ),
    ],
    measure: Annotated[
        Sequence[str],
        click.option(
            "--measure", multiple=True, metavar="S", help="Prepare for this measure too. Repeat for more."
        ),
    ],
    model: ModelName,
    search_only: Annotated[
        bool,
        click.option(
            "--search-only", is_flag=True, help="Store no analyses for find and stats, which is quicker."
        ),
    ],
    scheduler: Annotated[
        str | None,
        click.option("--scheduler", metavar="ADDRESS", help="Analyse and encode on this Dask cluster."),
    ],
    force: Force,
    from_: From,
    notation: NotationNames,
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
    with Inputs(from_, output, force, notation) as inputs:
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
