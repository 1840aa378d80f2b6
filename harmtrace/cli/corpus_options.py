"""The options that the commands on a corpus share."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import click

from harmtrace import retrieval
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.messages import progress_bar
from harmtrace.cli.options import usage
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.cli.workers import map_in_order
from harmtrace.files import holds_data
from harmtrace.formats import examples
from harmtrace.measures import Measure, as_measure
from harmtrace.measures.modelled import Modelled
from harmtrace.retrieval import Execution
from harmtrace.retrieval.execution import CHUNK
from harmtrace.retrieval.index import Index, IndexChanged

T = TypeVar("T")
_NAMED = 3  # sources, in the name of a corpus

MeasureName = Annotated[
    str | None, option("S", "The measure: cover (default), harmtrace, triadalign, csas or tpsd.")
]
Scheduler = Annotated[str | None, option("ADDRESS", "Score on this Dask cluster.")]


def measures_named(names: Sequence[str | None], models: Sequence[str | None] = ()) -> list[Measure]:
    """Gives the measures with these names. One that takes a model comes once for each model."""
    plain = [usage("--measure", partial(as_measure, name)) for name in names]
    if not (given := list(filter(None, models))):
        return plain
    if not any(isinstance(measure, Modelled) for measure in plain):
        cause = f"{plain[0].name} uses no grammar: choose --measure cover or harmtrace"
        raise click.BadParameter(cause, param_hint="--model")
    return [
        usage("--model", partial(measure.with_model, model)) if isinstance(measure, Modelled) else measure
        for measure in plain
        for model in given
    ]


def execution(jobs: int | None, scheduler: str | None = None) -> Execution:
    """Gives the way that commands work: in processes, and with a progress bar."""
    return Execution(
        jobs=jobs,
        scheduler=scheduler,
        map=partial(map_in_order, jobs=jobs, songs_each=CHUNK),
        progress=progress_bar,
    )


Corpora = Annotated[Sequence[str], argument("CORPUS...", "Sources and indexes.", required=True)]
Keys = Annotated[Literal["auto"] | None, option(help="Estimate every key. [default: as stated]")]


def check_output(output: Path, format: str, check_place: Callable[[Path], None]) -> None:
    """Refuses an output that holds another kind of file, or whose suffix names another format."""
    usage("-o", lambda: check_place(output))
    if not holds_data(output):  # one that is there is of the right kind, whatever it is called
        chosen_format(None, output, format)


CorporaOrExamples = Annotated[
    Sequence[str], argument("[CORPUS...]", "Sources and indexes. [default: the built-in examples]")
]
ReportFormat = Annotated[
    Literal["text", "json", "csv", "html"] | None,
    option(help="What to write. [default: by the suffix of -o, or text]"),
]
REPORT_FORMATS = ("text", "json", "csv", "html")


def read_corpus(inputs: Inputs, sources: Sequence[str], key: str | None = None) -> retrieval.Corpus:
    """Gives the songs of the sources, or else the built-in examples. A `key` of "auto" drops their keys."""
    corpus = retrieval.Corpus(inputs.stream(sources) if sources else examples())
    return corpus.without_keys() if key else corpus


def corpus_name(sources: Sequence[str]) -> str:
    """Names a corpus on a page, which may be passed on, and so leaves out the folders of its files."""
    # os.path, unlike pathlib, takes inline chords that are too long for a file name.
    names = [Path(each).resolve().name if os.path.exists(each) else "the given chords" for each in sources]  # noqa: PTH110
    more = f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
    return ", ".join(dict.fromkeys(names[:_NAMED])) + more or "the built-in examples"


def answer(question: Callable[[retrieval.Corpus], T], corpus: retrieval.Corpus) -> T:
    """Puts a question to a corpus, and starts again if another program takes songs out of an index in it."""
    while True:
        try:
            return question(corpus)
        except IndexChanged:
            parts = ([Index(part.path)] if isinstance(part, Index) else part for part in corpus.parts)
            corpus = retrieval.Corpus(item for part in parts for item in part)
