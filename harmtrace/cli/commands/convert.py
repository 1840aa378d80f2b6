"""The command `harmtrace convert`."""

from functools import partial
from typing import Annotated, Literal

import click

from harmtrace.analysis import transposed
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.messages import summed_warnings
from harmtrace.cli.options import Jobs, Output, Sources
from harmtrace.cli.outputs import binary_output, text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.selection import SelectionOptions
from harmtrace.cli.suffixes import chosen_format, is_web_page
from harmtrace.cli.workers import map_in_order
from harmtrace.formats.scores.midi import write_midi
from harmtrace.render.song_formats import WRITERS

_HOLD_ONE_SONG = {"lab": ".lab", "musicxml": "MusicXML", "midi": "MIDI"}


def convert(
    sources: Sources,
    selection: SelectionOptions,
    format: Annotated[
        Literal["jsonl", "json", "chart", "chordpro", "lab", "ireal", "musicxml", "midi"] | None,
        option(names=["--format", "--to"], help="What to write. [default: by the suffix of -o, or jsonl]"),
    ],
    transpose: Annotated[int, option("N", "Semitones up, or down if negative.", default=0)],
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Write songs as JSON Lines, a plain chart, ChordPro, .lab, an iReal Pro link, MusicXML or MIDI."""
    chosen = chosen_format(format, output, "jsonl", "chart", "chordpro", "lab", "musicxml", "ireal", "midi")
    if chosen == "midi" and output is None:
        raise click.BadParameter("MIDI needs -o FILE", param_hint="--format")
    with inputs:
        songs = selection.among(inputs, sources)
        if chosen in _HOLD_ONE_SONG and len(songs) > 1:
            cause = f"a {_HOLD_ONE_SONG[chosen]} file holds one song, not {len(songs)}: pick it with --title"
            raise click.BadParameter(cause, param_hint="SOURCE")
        if transpose % 12:
            songs = list(map_in_order(partial(transposed, semitones=transpose), songs, jobs))
        if chosen == "midi" and output:
            with binary_output(output) as file:
                file.write(write_midi(songs[0]))
        else:
            page = chosen == "ireal" and is_web_page(output)
            write = WRITERS["ireal page" if page else "jsonl" if chosen == "json" else chosen]
            with summed_warnings() as warn, text_output(output) as stream:
                stream.writelines(write(songs, warn))
