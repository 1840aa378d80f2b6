"""The command `harmtrace accuracy`."""

import json
from typing import Annotated, Literal

import click

from harmtrace import learning
from harmtrace.cli.examples import LabelledSources, read_examples
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.messages import progress_bar
from harmtrace.cli.options import ModelName, Output, model_named
from harmtrace.cli.outputs import text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.suffixes import chosen_format


def accuracy(
    sources: LabelledSources,
    model: ModelName,
    folds: Annotated[
        int | None, option("N", "Fit and cross-validate, with each work in one fold.", type=click.IntRange(2))
    ],
    format: Annotated[
        Literal["text", "json"] | None, option(help="What to write. [default: by the suffix of -o, or text]")
    ],
    output: Output,
    inputs: InputOptions,
) -> None:
    """Score a model against the songs' labels: trees, keys, tonics, numerals, cadences and pins."""
    shown = chosen_format(format, output, "text", "json")
    grammar = model_named(model) if model else None
    with inputs:
        found = learning.accuracy(
            read_examples(sources, inputs, grammar), grammar, folds, progress=progress_bar
        )
        with text_output(output) as stream:
            print(
                found if shown == "text" else json.dumps({**found.figures, "songs": found.songs}), file=stream
            )
