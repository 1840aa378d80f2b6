"""The command `harmtrace compare`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

import click

from harmtrace.cli.corpus_options import MeasureName, measures_named
from harmtrace.cli.inputs import InputOptions, Inputs
from harmtrace.cli.messages import complain
from harmtrace.cli.options import ModelName, Output
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.selection import Selection
from harmtrace.cli.suffixes import chosen_format
from harmtrace.errors import HarmTraceError
from harmtrace.formats.sources import INLINE, ReadResult, songs_of
from harmtrace.music import Song
from harmtrace.music.excerpts import titled
from harmtrace.music.scanner import quoted
from harmtrace.render.text.search import comparison_text

_TWICE = "Give it twice for A and then B."


def compare(
    a: Annotated[str, argument("A", "The first song.")],
    b: Annotated[str, argument("B", "The second song.")],
    title: Annotated[Sequence[str], option("TEXT", f"Pick a tune by title or id. {_TWICE}")],
    section: Annotated[Sequence[str], option("NAME", f"Only this section. {_TWICE}")],
    bars: Annotated[Sequence[str], option("FIRST-LAST", f"Only these bars. {_TWICE}")],
    measure: MeasureName,
    model: ModelName,
    format: Annotated[
        Literal["text", "html"] | None, option(help="What to write. [default: by the suffix of -o, or text]")
    ],
    output: Output,
    inputs: InputOptions,
) -> None:
    """Score two songs, and show both whole, bar against bar."""
    given = (
        _for_both(values, name)
        for values, name in ((title, "--title"), (section, "--section"), (bars, "--bars"))
    )
    selections = [Selection.parse(*options) for options in zip(*given, strict=True)]
    [chosen] = measures_named([measure], [model])
    shown = chosen_format(format, output, "text", "html")
    with inputs:
        found = [inputs.readings([source]) for source in (a, b)]
        if title and len(title) == 1:
            selections = _sharing_a_title(title[0], selections, found, (a, b))
        first, second = map(partial(_picked, inputs), selections, found, (a, b))
        comparison = chosen.compare(first, second)
        if shown == "html":
            from harmtrace.render.html.search import comparison_page

            text = comparison_page(first, second, comparison, chosen)
        else:
            text = comparison_text(first, second, comparison, pen_for(output))
        with text_output(output, penned=shown == "text") as stream:
            print(text, file=stream)


def _for_both(values: Sequence[str], option: str) -> tuple[str | None, str | None]:
    if values and len(values) > 2:
        raise click.BadParameter("give it once for both songs, or twice for A and then B", param_hint=option)
    return (values[0], values[-1]) if values else (None, None)


def _sharing_a_title(
    title: str, selections: list[Selection], found: Sequence[list[ReadResult]], sources: Sequence[str]
) -> list[Selection]:
    """One title may be meant for A or B alone, if the other holds a single song. A warning says so."""
    songs = list(map(songs_of, found))
    lacking = [at for at, each in enumerate(songs) if not titled(each, title)]
    if len(lacking) != 1 or len(songs[at := lacking[0]]) != 1:
        return selections
    [only] = songs[at]
    if only.title or only.id != INLINE:  # nobody expects typed chords to have the title
        cause = f"no song has the title or id {title!r}, so its only song is taken"
        complain(f"{sources[at]}: {cause}: {quoted(only.title or str(only.id))}", "warning")
    return [each._replace(title=None) if place == at else each for place, each in enumerate(selections)]


def _picked(inputs: Inputs, selection: Selection, found: list[ReadResult], source: str) -> Song:
    try:
        return selection.one(inputs, found)
    except HarmTraceError as error:
        raise error.at(source) from None
