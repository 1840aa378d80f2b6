"""The command `harmtrace convert`."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import click
from attrs import evolve

from harmtrace.analysis import transposed
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.messages import complain, summed_warnings
from harmtrace.cli.options import Jobs, Output, Sources
from harmtrace.cli.outputs import binary_output, text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.selection import SelectionOptions
from harmtrace.cli.suffixes import chosen_format, is_web_page
from harmtrace.cli.workers import map_in_order
from harmtrace.formats import song_to_json
from harmtrace.formats.scores.ireal_writing import write_ireal, write_ireal_page
from harmtrace.formats.scores.midi import write_midi
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from harmtrace.formats.text.writer import write_chart, write_chordpro
from harmtrace.formats.timed.lab import write_lab
from harmtrace.keys import stated_key
from harmtrace.music import Song

_warn = partial(complain, kind="warning")

# Each writer, and what stands between two songs
_WRITERS: dict[str, tuple[Callable[[Song], str], str]] = {
    "jsonl": (lambda song: song_to_json(song) + "\n", ""),
    "chart": (write_chart, "\n"),
    "chordpro": (write_chordpro, "\n{new_song}\n"),
    "lab": (write_lab, ""),
    "musicxml": (partial(write_musicxml, warn=_warn), ""),
}
_HOLD_ONE_SONG = {"lab": ".lab", "musicxml": "MusicXML", "midi": "MIDI"}


def convert(
    sources: Sources,
    selection: SelectionOptions,
    format: Annotated[
        Literal["jsonl", "json", "chart", "chordpro", "lab", "ireal", "musicxml", "midi"] | None,
        option(names=["--format", "--to"], help="[default: by the suffix of -o, or jsonl]"),
    ],
    transpose: Annotated[int, option("N", "Semitones up, or down if negative.", default=0)],
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Write songs as JSON Lines, a plain chart, ChordPro, .lab, an iReal Pro link, MusicXML or MIDI."""
    chosen = chosen_format(format, output, *_WRITERS, "ireal", "midi")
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
            texts = _texts(songs, chosen, output)
            with text_output(output) as stream:
                stream.writelines(texts)


def _texts(songs: list[Song], format: str, output: Path | None) -> Iterable[str]:
    if format == "ireal":
        keyed = [evolve(song, key=stated_key(song)) for song in songs]  # the app transposes from it
        with summed_warnings() as warn:
            return [write_ireal_page(keyed, warn) if is_web_page(output) else write_ireal(keyed, warn) + "\n"]
    write, between = _WRITERS["jsonl" if format == "json" else format]
    return (between * (number > 0) + write(song) for number, song in enumerate(songs))
