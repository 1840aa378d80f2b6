"""The command `harmtrace evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from harmtrace import retrieval
from harmtrace.cli.corpus_options import (
    Corpora,
    Keys,
    Scheduler,
    execution,
    measures_named,
    read_corpus,
)
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.options import MODELS, Force, From, Jobs, Notation, Output
from harmtrace.cli.outputs import is_among, is_an_input, pen_for, text_output
from harmtrace.cli.suffixes import chosen_format
from harmtrace.measures import MEASURES
from harmtrace.render.text.evaluation import evaluation_json, evaluation_text


def evaluate(
    corpus: Corpora,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="S", help="Repeat for more. [default: all]")
    ] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="M", help=f"{MODELS} Repeat to compare.")] = None,
    matrix: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.npy", help="Your own scores of all pairs. Repeat for more."),
    ] = None,
    key: Keys = None,
    per_query: Annotated[bool, typer.Option("--per-query", help="Add each query's results.")] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the bootstrap.")] = 0,
    format: Literal["text", "json", "html"] | None = None,
    scheduler: Scheduler = None,
    output: Output = None,
    force: Force = False,
    from_: From = None,
    notation: Notation = None,
    jobs: Jobs = None,
) -> None:
    """Run the paper's experiment: how well does each measure find the other versions of a tune?"""
    measures = measures_named(measure or list(MEASURES), model or ())
    shown = chosen_format(format, output, "text", "json", "html")
    with Inputs(from_, output, force, notation) as inputs:
        songs = read_corpus(inputs, corpus, key)
        if output and output.exists() and is_among(output, matrix or ()):
            raise is_an_input(output)
        with text_output(output, penned=shown == "text") as stream:
            result = retrieval.evaluate(songs, [*measures, *(matrix or ())], execution(jobs, scheduler), seed)
            if shown == "json":
                print(evaluation_json(result, per_query), file=stream)
            elif shown == "html":
                from harmtrace.render.html.evaluation import evaluation_page

                print(evaluation_page(result, per_query), file=stream)
            else:
                print(evaluation_text(result, per_query, pen_for(output)), file=stream)
