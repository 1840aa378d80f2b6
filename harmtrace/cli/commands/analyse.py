"""The command `harmtrace analyse`."""

import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import click

from harmtrace.analysis import as_key, best_readings
from harmtrace.cli.handouts import check_handout
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.messages import summed_warnings
from harmtrace.cli.options import Jobs, ModelName, Output, Sources, usage
from harmtrace.cli.outputs import bytes_output, pen_for, text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.selection import SelectionOptions
from harmtrace.cli.suffixes import chosen_format
from harmtrace.cli.workers import map_in_order
from harmtrace.model import load_model
from harmtrace.model.loader import as_it_is_now
from harmtrace.music.pins import pins_in
from harmtrace.render.analysis_formats import (
    BINARIES,
    SCORES,
    TEXTS,
    WITH_A_SHEET,
    WITH_ALTERNATIVES,
    Job,
    score_of,
)
from harmtrace.render.parts import INSTRUMENTS, instrument_named
from harmtrace.render.sheet.sheet import PLAIN, Options


def analyse(
    sources: Sources,
    selection: SelectionOptions,
    key: Annotated[
        str | None, option("KEY|auto", "The home key, such as Eb or C:min. With auto, the file's is ignored.")
    ],
    model: ModelName,
    pin: Annotated[
        Sequence[str],
        option("BARS=KEY|BAR=NUMERAL", "Fix a key or a numeral, as in 5-8=F or 12=V7/ii. Repeat for more."),
    ],
    format: Annotated[
        str | None,
        option(
            type=click.Choice([*TEXTS, *BINARIES, *SCORES]),
            help="What to write. [default: by the suffix of -o, or text]",
        ),
    ],
    alternatives: Annotated[
        int, option("N", "Show other readings too.", type=click.IntRange(0, 100), default=0)
    ],
    depth: Annotated[
        int | None,
        option(
            "N",
            "Give the tune's skeleton: the tree down to this depth, and the chords that are left.",
            type=click.IntRange(0),
        ),
    ],
    nashville: Annotated[bool, option(help="Write chords as Nashville numbers.")],
    scales: Annotated[bool, option(help="Add each chord's scale.")],
    guide_tones: Annotated[bool, option(help="Add each chord's third and seventh.")],
    sung: Annotated[bool, option(help="Add the degrees of each chord that the melody sings.")],
    worksheet: Annotated[bool, option(help="A blank sheet, then its answer key.")],
    answer_key: Annotated[
        bool | None,
        option(
            names=["--answer-key/--no-answer-key"],
            default=None,
            help="Write a worksheet's answer key alone, or leave it out of --worksheet.",
        ),
    ],
    no_tree: Annotated[bool, option(help="Only the lead sheet.")],
    part: Annotated[
        Sequence[str], option("|".join(INSTRUMENTS), "For an instrument in this key. Repeat for more.")
    ],
    paper: Annotated[Literal["a4", "letter"] | None, option(help="Of a PDF. [default: a4]")],
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Explain each song as an analysed lead sheet, and a tree of tonics, dominants and preparations.

    As SVG or PNG, many songs make one picture, each below the last.
    """
    grammar = load_model(model := usage("--model", lambda: as_it_is_now(model)))
    choice = usage("--key", lambda: as_key(key, grammar))
    shown = chosen_format(
        format,
        output,
        "text",
        "json",
        "html",
        "svg",
        "pdf",
        "png",
        "jams",
        "csv",
        "romantext",
        "forest",
        *SCORES,
    )
    if alternatives and shown not in WITH_ALTERNATIVES:
        raise click.BadParameter(f"{shown} holds only the best reading", param_hint="--alternatives")
    options = Options(nashville, scales, guide_tones, worksheet, not no_tree, answer_key, sung)
    instruments = usage("--part", lambda: list(dict.fromkeys(map(instrument_named, part))))
    if (options != PLAIN or instruments) and shown not in WITH_A_SHEET:
        raise click.BadParameter(
            f"{shown} has no lead sheet for these options to change", param_hint="--format"
        )
    if alternatives and instruments:
        raise click.BadParameter("a part holds only the best reading", param_hint="--alternatives")
    if alternatives and depth is not None:
        raise click.BadParameter("a skeleton holds only the best reading", param_hint="--alternatives")
    if paper and shown != "pdf":
        raise click.BadParameter("only a PDF has a size of paper", param_hint="--paper")
    check_handout(shown, output)
    usage("--pin", lambda: [pins_in(text) for text in pin])
    read = partial(best_readings, count=1 + alternatives, key=choice, model=model, pins=pin)
    job = Job(
        read, depth, options, instruments, paper or "a4", pen_for(output), partial(map_in_order, jobs=jobs)
    )
    with inputs.in_key(choice):
        songs = selection.among(inputs, sources)
        if shown in SCORES:
            source = Path(sources[0]) if len(sources) == 1 and os.path.isfile(sources[0]) else None  # noqa: PTH113
            with summed_warnings() as warn:
                bytes_output(score_of(job, songs, source, shown, warn), output)
        elif shown in BINARIES:
            bytes_output(BINARIES[shown](job, songs), output)
        else:
            with (
                closing(TEXTS[shown](job, songs)) as pieces,
                text_output(output, penned=shown == "text") as out,
            ):
                out.writelines(pieces)
