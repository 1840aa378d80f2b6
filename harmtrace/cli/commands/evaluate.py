"""The command `harmtrace evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import click

from harmtrace import retrieval
from harmtrace.cli.corpus_options import (
    Corpora,
    Keys,
    Scheduler,
    corpus_name,
    execution,
    measures_named,
    read_corpus,
)
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.options import MODELS, Jobs, Output
from harmtrace.cli.outputs import is_among, is_an_input, pen_for, text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.measures import MEASURES
from harmtrace.render.text.evaluation import evaluation_json, evaluation_text


def evaluate(
    corpus: Corpora,
    measure: Annotated[Sequence[str], option("S", "A measure to judge. Repeat for more. [default: all]")],
    model: Annotated[Sequence[str], option("M", f"{MODELS} Repeat to compare.")],
    matrix: Annotated[Sequence[Path], option("FILE.npy", "Your own scores of all pairs. Repeat for more.")],
    key: Keys,
    per_query: Annotated[bool, option(help="Add each query's results.")],
    seed: Annotated[int, option("N", "For the bootstrap.", type=click.IntRange(0), default=0)],
    format: Annotated[
        Literal["text", "json", "html"] | None,
        option(help="What to write. [default: by the suffix of -o, or text]"),
    ],
    scheduler: Scheduler,
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Run the paper's experiment: how well does each measure find the other versions of a tune?"""
    measures = measures_named(measure or list(MEASURES), model)
    shown = chosen_format(format, output, "text", "json", "html")
    with inputs:
        songs = read_corpus(inputs, corpus, key)
        if output and output.exists() and is_among(output, matrix):
            raise is_an_input(output)
        with text_output(output, penned=shown == "text") as stream:
            result = retrieval.evaluate(songs, [*measures, *(matrix)], execution(jobs, scheduler), seed)
            if shown == "json":
                print(evaluation_json(result, per_query), file=stream)
            elif shown == "html":
                from harmtrace.render.html.evaluation import evaluation_page

                print(evaluation_page(result, per_query, corpus_name(corpus)), file=stream)
            else:
                print(evaluation_text(result, per_query, pen_for(output)), file=stream)
