"""The command `harmtrace index`."""

from pathlib import Path
from typing import Annotated

import typer

from harmtrace import retrieval
from harmtrace.cli.corpus_options import (
    check_output,
    execution,
    measures_named,
)
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.options import Force, From, Jobs, ModelName, Notation
from harmtrace.measures import DEFAULT_MEASURE
from harmtrace.music import Song
from harmtrace.retrieval.batches import Sourced
from harmtrace.retrieval.indexing import check_index_place


def index(
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE")],
    sources: Annotated[list[str] | None, typer.Argument(metavar="SOURCE...")] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Keep what FILE holds, and bring it up to date.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="With --add, a song replaces one with its id from any file.")
    ] = False,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="S", help="Prepare for this measure too. Repeat for more.")
    ] = None,
    model: ModelName = None,
    search_only: Annotated[
        bool, typer.Option("--search-only", help="Store no analyses for find and stats, which is quicker.")
    ] = False,
    force: Force = False,
    from_: From = None,
    notation: Notation = None,
    jobs: Jobs = None,
) -> None:
    """Prepare a corpus for fast search, find and stats."""
    if not sources and not add:
        raise typer.BadParameter("give the songs to index", param_hint="SOURCE...")
    if replace and not add:
        raise typer.BadParameter("it replaces single songs, so it needs --add", param_hint="--replace")
    check_output(output, "index", check_index_place)
    measures = measures_named([DEFAULT_MEASURE, *(measure or ())], [model])
    with Inputs(from_, output, force, notation) as inputs:
        read = inputs.with_sources(sources) if sources else [(retrieval.Index(output), "", None)]
        songs = (Sourced(item, origin) if isinstance(item, Song) else item for item, _, origin in read)
        models = [] if search_only else [model]
        retrieval.write_index(
            output, songs, measures, execution(jobs), add=add, replace=replace, models=models
        )
