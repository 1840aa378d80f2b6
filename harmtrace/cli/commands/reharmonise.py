"""The command `harmtrace reharmonise`."""

from typing import Annotated

import attrs
import click
from click.exceptions import Exit

from harmtrace import compose
from harmtrace.analysis import analyse
from harmtrace.cli.compose_options import Devices, Seed, chosen_seed, model_and_key, write_songs
from harmtrace.cli.handouts import HANDOUTS, check_handout, write_handout
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.messages import summed_warnings
from harmtrace.cli.options import ModelName, Output, usage
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.selection import Selection, Title
from harmtrace.cli.suffixes import chosen_format
from harmtrace.compose import reharmoniser
from harmtrace.compose.devices import wished_devices
from harmtrace.errors import HarmTraceError
from harmtrace.music import Song
from harmtrace.music.scanner import quoted
from harmtrace.render.parts import Part
from harmtrace.render.text.reharmonisations import reharmonisation_text

_NOTHING = "found nothing to change that keeps the key and parses as well: try other devices or bars"


def reharmonise(
    source: Annotated[str, argument("SOURCE", "A file, a folder, - or chords.")],
    title: Title,
    count: Annotated[
        int,
        option("N", "How many versions to write.", type=click.IntRange(1, reharmoniser.MAX_COUNT), default=3),
    ],
    seed: Seed,
    devices: Devices,
    bars: Annotated[str | None, option("FIRST-LAST", "Change only these bars.")],
    section: Annotated[str | None, option("NAME", "Change only this section.")],
    amount: Annotated[reharmoniser.Amount, option(default="medium", help="How far to go.")],
    simplify: Annotated[bool, option(help="Take devices out, and add none.")],
    key: Annotated[
        str | None, option("KEY|auto", "The home key, such as Eb or C:min. With auto, the file's is ignored.")
    ],
    model: ModelName,
    format: Annotated[
        str | None,
        option(
            type=click.Choice(["text", "chart", "json", *HANDOUTS]),
            help="What to write. [default: by the suffix of -o, or text]",
        ),
    ],
    output: Output,
    inputs: InputOptions,
) -> None:
    """Write other changes for a tune or passage, and say what changed where."""
    grammar, choice = model_and_key(model, key)
    usage("--with", lambda: wished_devices(devices, grammar))
    within = Selection.parse(None, section, bars)
    shown, seed = chosen_format(format, output, "text", "json", *HANDOUTS), chosen_seed(seed)
    check_handout(shown, output)
    with inputs.in_key(choice), summed_warnings() as warn:
        songs, found = Selection(title, None, None).among(inputs, [source]), list[tuple[Song, Song]]()
        for song in songs:
            name = song.title or song.id or source
            try:
                versions = compose.reharmonise(
                    song, choice, grammar, count, seed,
                    devices=devices, bars=within.bars, section=section, amount=amount, simplify=simplify,
                )  # fmt: skip
            except HarmTraceError as error:
                if len(songs) == 1:
                    raise
                warn(f"{quoted(name)}: {error}")
                continue
            if not versions and len(songs) == 1:
                raise HarmTraceError(_NOTHING)
            if len(versions) < count:
                warn(f"{quoted(name)}: {f'found only {len(versions)}' if versions else _NOTHING}")
            for number, version in enumerate(versions, 1):
                found.append((attrs.evolve(version, id=f"{song.id or 'song'}-seed-{seed}-{number}"), song))
        if not found:
            raise Exit(1)
        if shown == "text":
            with text_output(output, penned=True) as stream:
                stream.write("\n".join(reharmonisation_text(*pair, pen_for(output)) for pair in found))
        elif shown in HANDOUTS:
            write_handout(
                [Part(analyse(new, choice, grammar), original=old) for new, old in found], shown, output
            )
        else:
            write_songs((version for version, _ in found), shown, output)
