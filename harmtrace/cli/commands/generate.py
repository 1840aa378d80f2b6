"""The command `harmtrace generate`."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Annotated

import attrs
import click

from harmtrace import compose
from harmtrace.analysis import analyse
from harmtrace.cli.compose_options import Devices, Seed, chosen_seed, write_songs
from harmtrace.cli.handouts import HANDOUTS, check_handout, write_handout
from harmtrace.cli.options import ModelName, Output, model_named, usage
from harmtrace.cli.outputs import bytes_output
from harmtrace.cli.parameters import option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.compose import forms
from harmtrace.compose.devices import wished_devices
from harmtrace.formats.scores.midi import write_midi
from harmtrace.music import SectionStart, Song
from harmtrace.render.parts import Part

_DRILL_BARS = 4  # for each device


def generate(
    key: Annotated[str, option("KEY", "The home key.", default="C")],
    model: ModelName,
    form: Annotated[str | None, option("|".join(forms.FORMS), "The form of the piece.")],
    bars: Annotated[
        int | None,
        option(
            "N",
            "Its length. [default: the form's, 4 for a drill, or 16]",
            type=click.IntRange(1, forms.MAX_BARS),
        ),
    ],
    devices: Devices,
    drill: Annotated[bool, option(help="Take each piece through all twelve keys.")],
    count: Annotated[int, option("N", "How many pieces to write.", type=click.IntRange(1), default=1)],
    seed: Seed,
    format: Annotated[
        str | None,
        option(
            type=click.Choice(["chart", "text", "json", "midi", *HANDOUTS]),
            help="What to write. [default: by the suffix of -o, or chart]",
        ),
    ],
    output: Output,
) -> None:
    """Write pieces with a form, or a drill in all twelve keys."""
    grammar = model_named(model)
    home = usage("--key", lambda: grammar.key(key))
    form = usage("--form", lambda: forms.form_named(form))
    named = usage("--with", lambda: wished_devices(devices, grammar))
    bars = _DRILL_BARS * max(len(named), 1) if drill and not (bars or form) else bars
    usage("--bars", lambda: forms.parts_of(form, bars))
    shown = chosen_format(format, output, "chart", "json", "midi", *HANDOUTS)
    check_handout(shown, output)
    if shown == "midi" and (output is None or count > 1):
        raise click.BadParameter("MIDI needs -o FILE, and holds one piece", param_hint="--format")
    random = Random(seed := chosen_seed(seed))

    def piece(number: int) -> list[Song]:
        song = compose.generate(home, grammar, bars, random, form=form, devices=named)
        song = attrs.evolve(song, id=f"seed-{seed}-{number}", title=f"seed-{seed}-{number}")
        if drill and shown in HANDOUTS:
            song = attrs.evolve(song, title=f"Drill: {', '.join(named) or song.title}")
        return compose.drill(song, home, grammar) if drill else [song]

    songs = (song for number in range(1, count + 1) for song in piece(number))
    if shown == "midi":
        bytes_output(write_midi(_in_a_row(list(songs))), output)
    elif shown in HANDOUTS:
        write_handout([Part(analyse(song, song.key, grammar)) for song in songs], shown, output)
    else:
        write_songs(songs, shown, output)


def _in_a_row(songs: Sequence[Song]) -> Song:
    """A drill as one song, with a section for each key."""
    if len(songs) == 1:
        return songs[0]
    starts = accumulate((song.beats for song in songs), initial=0.0)
    sections = tuple(SectionStart(song.title or "", beat) for song, beat in zip(songs, starts, strict=False))
    return attrs.evolve(
        songs[0], chords=[event for song in songs for event in song.chords], sections=sections
    )
