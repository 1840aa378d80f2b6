"""The command `harmtrace fit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from harmtrace import learning
from harmtrace.cli.examples import LabelledSources, holds_analyses, read_examples
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.messages import progress_bar
from harmtrace.cli.options import ModelName, model_named, usage
from harmtrace.cli.outputs import is_an_input, text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.learning.fit import PARTS, checked_parts
from harmtrace.model import costs_text
from harmtrace.model.loader import BASE, BUILT_IN


def fit(
    sources: LabelledSources,
    output: Annotated[Path, option("FILE.json", "Write here.", names=["-o", "--output"], required=True)],
    model: ModelName,
    only: Annotated[Sequence[str], option("PART", f"Fit only this: {', '.join(PARTS)}. Repeat it for more.")],
    fresh: Annotated[bool, option(help="Start from the classes, and not from fitted weights.")],
    inputs: InputOptions,
) -> None:
    """Fit all of a model's weights, from whichever labels each song has.

    The result of a built-in model is itself a --model. For your own, use with_costs(read_costs(FILE)).
    """
    chosen_format(None, output, "json")
    parts = usage("--only", lambda: checked_parts(only or PARTS))
    if any(output.exists() and holds_analyses(source) and output.samefile(source) for source in sources):
        raise is_an_input(output)
    grammar = model_named(model) if model else None
    with inputs:
        examples = read_examples(sources, inputs, grammar)
        fitted = learning.fit(examples, grammar, only=parts, fresh=fresh, progress=progress_bar)
        base = fitted.name.removesuffix("-revised")
        with text_output(output) as stream:
            stream.write(costs_text(fitted, {BASE: base} if base in BUILT_IN else {}))
