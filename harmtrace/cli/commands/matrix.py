"""The command `harmtrace matrix`."""

from pathlib import Path
from typing import Annotated

from harmtrace import retrieval
from harmtrace.cli.corpus_options import (
    Corpora,
    Keys,
    MeasureName,
    Scheduler,
    check_output,
    execution,
    measures_named,
    read_corpus,
)
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.options import Jobs, ModelName
from harmtrace.cli.parameters import option
from harmtrace.retrieval.matrix_file import check_matrix_place


def matrix(
    corpus: Corpora,
    output: Annotated[Path, option("FILE.npy", "Write here.", names=["-o", "--output"], required=True)],
    queries: Annotated[str | None, option("SOURCE", "The songs of the rows. [default: every song]")],
    measure: MeasureName,
    model: ModelName,
    key: Keys,
    scheduler: Scheduler,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Write float32 similarities: a row for each query, and a column for each song.

    FILE.npy.ids.json names the rows and columns. If it is interrupted, the same command goes on
    where it stopped.
    """
    check_output(output, "matrix", check_matrix_place)
    [chosen] = measures_named([measure], [model])
    with inputs:
        songs, rows = (
            read_corpus(inputs, corpus, key),
            read_corpus(inputs, [queries], key) if queries else None,
        )
        retrieval.write_matrix(output, songs, rows, chosen, execution(jobs, scheduler))
