"""The arguments and options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from harmtrace.errors import HarmTraceError
from harmtrace.formats import FORMATS, NOTATIONS
from harmtrace.model.loader import BUILT_IN
from harmtrace.render.terminal import inert

T = TypeVar("T")

Sources = Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Files, folders, - or chords.")]
Output = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write here.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace the file of -o even if some input cannot be read.")
]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help=f"Read as one of {', '.join(FORMATS)}. [default: detect]"),
]
Notation = Annotated[
    str | None,
    typer.Option(
        "--notation", metavar="N", help=f"How typed chords are named: any of {', '.join(NOTATIONS)}."
    ),
]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, metavar="N", help="[default: all cores]")]
MODELS = f"{', '.join(BUILT_IN)}, costs.json, file.py:NAME or module:NAME."
ModelName = Annotated[str | None, typer.Option("--model", metavar="M", help=MODELS)]


def usage(option: str, convert: Callable[[], T]) -> T:
    """Reports an option that makes no sense as wrong usage, and not as bad input."""
    try:
        return convert()
    except HarmTraceError as error:
        raise typer.BadParameter(inert(str(error)), param_hint=option) from None
