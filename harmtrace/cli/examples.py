"""The labelled songs and stored analyses that `fit` and `accuracy` read."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from harmtrace.analysis import Analysis
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.parameters import argument
from harmtrace.errors import HarmTraceError
from harmtrace.model import Model
from harmtrace.music import Song

LabelledSources = Annotated[
    Sequence[str], argument("SOURCE...", "Songs with labels, or analysis JSON.", required=True)
]


def read_examples(sources: Sequence[str], inputs: Inputs, model: Model | None) -> list[Analysis | Song]:
    """Reads the stored analyses among the sources, and then the songs."""
    stored = [source for source in sources if holds_analyses(source)]
    others = [source for source in sources if source not in stored]
    analyses = [each for source in stored for each in _analyses(Path(source), model)]
    return [*analyses, *(inputs.songs(others) if others else ())]


def holds_analyses(source: str) -> bool:
    """Tells whether a source is a file of analysis JSON."""
    try:
        with Path(source).open("rb") as stream:
            return {"version", "leaves", "song"} <= set(json.loads(stream.readline(2**26)).keys())
    except (OSError, ValueError, AttributeError, RecursionError):
        return False


def _analyses(path: Path, model: Model | None) -> Iterator[Analysis]:
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            yield from [Analysis.from_json(line, model)] if line.strip() else []
        except HarmTraceError as error:
            raise error.at(f"{path}, line {number}") from None
