"""The arguments and options that commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import click

from harmtrace.cli.parameters import argument, option
from harmtrace.errors import HarmTraceError
from harmtrace.formats import FORMATS, NOTATIONS
from harmtrace.model import Model, load_model
from harmtrace.model.loader import BUILT_IN
from harmtrace.render.terminal import inert

T = TypeVar("T")

Sources = Annotated[Sequence[str], argument("SOURCE...", "Files, folders, - or chords.", required=True)]
Output = Annotated[Path | None, option("FILE", "Write here.", names=["-o", "--output"])]
Force = Annotated[bool, option(help="Replace the file of -o even if some input cannot be read.")]
From = Annotated[str | None, option("FORMAT", f"Read as one of {', '.join(FORMATS)}. [default: detect]")]
NotationNames = Annotated[
    str | None, option("N", f"How typed chords are named: any of {', '.join(NOTATIONS)}.")
]
Jobs = Annotated[int | None, option("N", "How many cores to use. [default: all]", type=click.IntRange(1))]
MODELS = f"The grammar: {', '.join(BUILT_IN)}, costs.json, file.py:NAME or module:NAME."
ModelName = Annotated[str | None, option("M", MODELS)]


def usage(name: str, convert: Callable[[], T]) -> T:
    """Reports an option that makes no sense as wrong usage, and not as bad input."""
    try:
        return convert()
    except HarmTraceError as error:
        raise click.BadParameter(inert(str(error)), param_hint=name) from None


def model_named(name: str | None) -> Model:
    """Loads the model of `--model`, or else the default one."""
    return usage("--model", lambda: load_model(name))
