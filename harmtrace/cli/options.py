"""The arguments and options that commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import click

from harmtrace.errors import HarmTraceError
from harmtrace.formats import FORMATS, NOTATIONS
from harmtrace.model.loader import BUILT_IN
from harmtrace.render.terminal import inert

T = TypeVar("T")

Sources = Annotated[
    Sequence[str],
    click.argument(
        "sources", metavar="SOURCE...", nargs=-1, required=True, help="Files, folders, - or chords."
    ),
]
Output = Annotated[
    Path | None,
    click.option(
        "-o", "--output", type=click.Path(path_type=Path, readable=False), metavar="FILE", help="Write here."
    ),
]
Force = Annotated[
    bool,
    click.option("--force", is_flag=True, help="Replace the file of -o even if some input cannot be read."),
]
From = Annotated[
    str | None,
    click.option(
        "--from", "from_", metavar="FORMAT", help=f"Read as one of {', '.join(FORMATS)}. [default: detect]"
    ),
]
NotationNames = Annotated[
    str | None,
    click.option(
        "--notation", metavar="N", help=f"How typed chords are named: any of {', '.join(NOTATIONS)}."
    ),
]
Jobs = Annotated[
    int | None, click.option("--jobs", type=click.IntRange(1), metavar="N", help="[default: all cores]")
]
MODELS = f"{', '.join(BUILT_IN)}, costs.json, file.py:NAME or module:NAME."
ModelName = Annotated[str | None, click.option("--model", metavar="M", help=MODELS)]


def usage(option: str, convert: Callable[[], T]) -> T:
    """Reports an option that makes no sense as wrong usage, and not as bad input."""
    try:
        return convert()
    except HarmTraceError as error:
        raise click.BadParameter(inert(str(error)), param_hint=option) from None
