"""The command `harmtrace generate`."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Annotated, Literal

import attrs
import typer

from harmtrace import compose
from harmtrace.cli.compose_options import Devices, Seed, chosen_seed, write_songs
from harmtrace.cli.options import ModelName, Output, usage
from harmtrace.cli.outputs import binary_output
from harmtrace.cli.suffixes import chosen_format
from harmtrace.compose import forms
from harmtrace.compose.devices import wished_devices
from harmtrace.formats.scores.midi import write_midi
from harmtrace.model import load_model
from harmtrace.music import SectionStart, Song

_DRILL_BARS = 4  # for each device


def generate(
    key: Annotated[str, typer.Option("--key", metavar="KEY")] = "C",
    model: ModelName = None,
    form: Annotated[str | None, typer.Option(metavar="|".join(forms.FORMS))] = None,
    bars: Annotated[
        int | None,
        typer.Option(
            min=1, max=forms.MAX_BARS, metavar="N", help="[default: the form's, 4 for a drill, or 16]"
        ),
    ] = None,
    devices: Devices = None,
    drill: Annotated[bool, typer.Option("--drill", help="Take each piece through all twelve keys.")] = False,
    count: Annotated[int, typer.Option(min=1, metavar="N")] = 1,
    seed: Seed = None,
    format: Annotated[
        Literal["chart", "text", "json", "midi"] | None,
        typer.Option(help="[default: by the suffix of -o, or chart]"),
    ] = None,
    output: Output = None,
) -> None:
    """Write pieces with a form, or a drill in all twelve keys."""
    grammar = usage("--model", lambda: load_model(model))
    home = usage("--key", lambda: grammar.key(key))
    form = usage("--form", lambda: forms.form_named(form))
    named = usage("--with", lambda: wished_devices(devices, grammar))
    bars = _DRILL_BARS * max(len(named), 1) if drill and not (bars or form) else bars
    usage("--bars", lambda: forms.parts_of(form, bars))
    shown = chosen_format(format, output, "chart", "json", "midi")
    if shown == "midi" and (output is None or count > 1):
        raise typer.BadParameter("MIDI needs -o FILE, and holds one piece", param_hint="--format")
    random = Random(seed := chosen_seed(seed))

    def piece(number: int) -> list[Song]:
        song = compose.generate(home, grammar, bars, random, form=form, devices=named)
        song = attrs.evolve(song, id=f"seed-{seed}-{number}", title=f"seed-{seed}-{number}")
        return compose.drill(song, home, grammar) if drill else [song]

    if shown == "midi" and output:
        with binary_output(output) as midi:
            midi.write(write_midi(_in_a_row(piece(1))))
    else:
        write_songs((song for number in range(1, count + 1) for song in piece(number)), shown, output)


def _in_a_row(songs: Sequence[Song]) -> Song:
    """A drill as one song, with a section for each key."""
    if len(songs) == 1:
        return songs[0]
    starts = accumulate((song.beats for song in songs), initial=0.0)
    sections = tuple(SectionStart(song.title or "", beat) for song, beat in zip(songs, starts, strict=False))
    return attrs.evolve(
        songs[0], chords=[event for song in songs for event in song.chords], sections=sections
    )
