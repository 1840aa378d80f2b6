"""What the commands that measure similarity share."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer

from harmtrace.cli.messages import progress_bar
from harmtrace.cli.options import usage
from harmtrace.cli.workers import map_in_order
from harmtrace.measures import Measure, as_measure
from harmtrace.measures.modelled import Modelled
from harmtrace.retrieval import Execution
from harmtrace.retrieval.execution import CHUNK

MeasureName = Annotated[
    str | None,
    typer.Option("--measure", metavar="S", help="cover (default), harmtrace, triadalign, csas or tpsd."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask cluster.")]


def measures_named(names: Sequence[str | None], models: Sequence[str | None] = ()) -> list[Measure]:
    """Each measure that analyses songs comes once for each model."""
    plain = [usage("--measure", partial(as_measure, name)) for name in names]
    if not (given := list(filter(None, models))):
        return plain
    if not any(isinstance(measure, Modelled) for measure in plain):
        cause = f"{plain[0].name} uses no grammar: choose --measure cover or harmtrace"
        raise typer.BadParameter(cause, param_hint="--model")
    return [
        usage("--model", partial(measure.with_model, model)) if isinstance(measure, Modelled) else measure
        for measure in plain
        for model in given
    ]


def execution(jobs: int | None, scheduler: str | None = None) -> Execution:
    return Execution(
        jobs=jobs,
        scheduler=scheduler,
        map=partial(map_in_order, jobs=jobs, songs_each=CHUNK),
        progress=progress_bar,
    )
