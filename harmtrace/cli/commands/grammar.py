"""The command `harmtrace grammar`."""

from harmtrace.cli.options import ModelName, Output, model_named
from harmtrace.cli.outputs import text_output
from harmtrace.cli.suffixes import chosen_format
from harmtrace.generic import rules


def grammar(model: ModelName = None, output: Output = None) -> None:
    """Print a model's rules in the paper's notation."""
    chosen_format(None, output, "text")
    text = rules(model_named(model))
    with text_output(output) as stream:
        print(text, file=stream)
