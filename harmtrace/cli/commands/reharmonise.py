"""The command `harmtrace reharmonise`."""

from typing import Annotated, Literal

import attrs
import typer

from harmtrace import compose
from harmtrace.cli.compose_options import Devices, Seed, chosen_seed, model_and_key, write_songs
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.messages import summed_warnings
from harmtrace.cli.options import Force, From, ModelName, Notation, Output, usage
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.selection import Selection, Title
from harmtrace.cli.suffixes import chosen_format
from harmtrace.compose import reharmoniser
from harmtrace.compose.devices import wished_devices
from harmtrace.errors import HarmTraceError
from harmtrace.music import Song
from harmtrace.music.scanner import quoted
from harmtrace.render.text.reharmonisations import reharmonisation_text

_NOTHING = "found nothing to change that keeps the key and parses as well: try other devices or bars"


def reharmonise(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file, a folder, - or chords.")],
    title: Title = None,
    count: Annotated[int, typer.Option(min=1, max=reharmoniser.MAX_COUNT, metavar="N")] = 3,
    seed: Seed = None,
    devices: Devices = None,
    bars: Annotated[str | None, typer.Option(metavar="FIRST-LAST", help="Change only these bars.")] = None,
    section: Annotated[str | None, typer.Option(metavar="NAME", help="Change only this section.")] = None,
    amount: Annotated[reharmoniser.Amount, typer.Option(help="How far to go.")] = "medium",
    simplify: Annotated[bool, typer.Option("--simplify", help="Take devices out, and add none.")] = False,
    key: Annotated[str | None, typer.Option(metavar="KEY|auto")] = None,
    model: ModelName = None,
    format: Annotated[
        Literal["text", "chart", "json"] | None, typer.Option(help="[default: by the suffix of -o, or text]")
    ] = None,
    output: Output = None,
    force: Force = False,
    from_: From = None,
    notation: Notation = None,
) -> None:
    """Write other changes for a tune or passage, and say what changed where."""
    grammar, choice = model_and_key(model, key)
    usage("--with", lambda: wished_devices(devices, *reharmoniser.models_for(grammar)))
    within = Selection.parse(None, section, bars)
    shown, seed = chosen_format(format, output, "text", "json"), chosen_seed(seed)
    with Inputs(from_, output, force, notation, choice) as inputs, summed_warnings() as warn:
        songs, found = Selection(title, None, None).among(inputs, [source]), list[Song]()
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
                found.append(attrs.evolve(version, id=f"{song.id or 'song'}-seed-{seed}-{number}"))
        if not found:
            raise typer.Exit(1)
        if shown == "text":
            with text_output(output, penned=True) as stream:
                stream.write("\n".join(reharmonisation_text(song, pen_for(output)) for song in found))
        else:
            write_songs(found, shown, output)
