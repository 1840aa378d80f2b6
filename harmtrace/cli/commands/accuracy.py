"""The command `harmtrace accuracy`."""

import json
from typing import Annotated

import click

from harmtrace import learning
from harmtrace.cli.examples import LabelledSources, read_examples
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.messages import progress_bar
from harmtrace.cli.options import Force, From, ModelName, NotationNames, Output, usage
from harmtrace.cli.outputs import text_output
from harmtrace.cli.suffixes import chosen_format
from harmtrace.model import load_model


def accuracy(
    sources: LabelledSources,
    model: ModelName,
    folds: Annotated[
        int | None,
        click.option(
            "--folds",
            type=click.IntRange(2),
            metavar="N",
            help="Fit and cross-validate, with each work in one fold.",
        ),
    ],
    format: Annotated[str | None, click.option("--format", type=click.Choice(["text", "json"]))],
    output: Output,
    force: Force,
    from_: From,
    notation: NotationNames,
) -> None:
    """Score a model against the songs' labels: trees, keys, tonics, numerals, cadences and pins."""
    shown = chosen_format(format, output, "text", "json")
    grammar = usage("--model", lambda: load_model(model)) if model else None
    with Inputs(from_, output, force, notation) as inputs:
        found = learning.accuracy(
            read_examples(sources, inputs, grammar), grammar, folds, progress=progress_bar
        )
        with text_output(output) as stream:
            print(
                found if shown == "text" else json.dumps({**found.figures, "songs": found.songs}), file=stream
            )
