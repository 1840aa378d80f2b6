"""The command `harmtrace suggest`."""

import json
from typing import Annotated, Literal

import click

from harmtrace import compose
from harmtrace.cli.compose_options import model_and_key
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.options import ModelName, Output
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.render.text.suggestions import suggestions_text


def suggest(
    source: Annotated[str, argument("SOURCE", 'Such as "Dm7 ? Cmaj7".')],
    top: Annotated[
        int, option("N", "How many chords to offer for each gap.", type=click.IntRange(1), default=5)
    ],
    key: Annotated[
        str | None, option("KEY|auto", "The home key, such as Eb or C:min. With auto, the file's is ignored.")
    ],
    model: ModelName,
    format: Annotated[
        Literal["text", "json"] | None, option(help="What to write. [default: by the suffix of -o, or text]")
    ],
    output: Output,
    inputs: InputOptions,
) -> None:
    """Rank the chords that fit each ?, with a reason for each."""
    grammar, choice = model_and_key(model, key)
    as_json = chosen_format(format, output, "text", "json") == "json"
    with inputs.in_key(choice):
        songs = inputs.songs([source])
        with text_output(output, penned=not as_json) as stream:
            for song in songs:
                found = compose.suggest(song, choice, grammar, top)
                if as_json:
                    records = ({"id": song.id} | each.record() for each in found)
                    stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
                else:
                    print(suggestions_text(song, found, pen_for(output)), file=stream)
