"""The command `harmtrace fit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import click

from harmtrace import learning
from harmtrace.cli.examples import LabelledSources, holds_analyses, read_examples
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.messages import progress_bar
from harmtrace.cli.options import Force, From, ModelName, NotationNames, usage
from harmtrace.cli.outputs import is_an_input, text_output
from harmtrace.cli.suffixes import chosen_format
from harmtrace.learning.fit import PARTS, checked_parts
from harmtrace.model import costs_text, load_model
from harmtrace.model.loader import BASE, BUILT_IN


def fit(
    sources: LabelledSources,
    output: Annotated[
        Path,
        click.option(
            "-o",
            "--output",
            type=click.Path(path_type=Path, readable=False),
            required=True,
            metavar="FILE.json",
        ),
    ],
    model: ModelName,
    only: Annotated[
        Sequence[str],
        click.option(
            "--only",
            multiple=True,
            metavar="PART",
            help=f"Fit only this: {', '.join(PARTS)}. Repeat it for more.",
        ),
    ],
    fresh: Annotated[
        bool,
        click.option("--fresh", is_flag=True, help="Start from the classes, and not from fitted weights."),
    ],
    force: Force,
    from_: From,
    notation: NotationNames,
) -> None:
    """Fit all of a model's weights, from whichever labels each song has.

    The result of a built-in model is itself a --model. For your own, use with_costs(read_costs(FILE)).
    """
    chosen_format(None, output, "json")
    parts = usage("--only", lambda: checked_parts(only or PARTS))
    if any(output.exists() and holds_analyses(source) and output.samefile(source) for source in sources):
        raise is_an_input(output)
    grammar = usage("--model", lambda: load_model(model)) if model else None
    with Inputs(from_, output, force, notation) as inputs:
        examples = read_examples(sources, inputs, grammar)
        fitted = learning.fit(examples, grammar, only=parts, fresh=fresh, progress=progress_bar)
        base = fitted.name.removesuffix("-revised")
        with text_output(output) as stream:
            stream.write(costs_text(fitted, {BASE: base} if base in BUILT_IN else {}))
