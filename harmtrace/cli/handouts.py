"""Writes the pieces that a command has composed as an analysed handout."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from harmtrace.cli.outputs import bytes_output, text_output
from harmtrace.render.parts import Part
from harmtrace.render.sheet.sheet import Options

HANDOUTS = ("pdf", "svg", "png", "html")

_SHEET_ALONE = Options(tree=False)


def check_handout(format: str, output: Path | None) -> None:
    """Refuses to write a binary format to a terminal."""
    if format in ("pdf", "png", "mxl") and not output and sys.stdout.isatty():
        raise click.BadParameter(f"{format} is not for a terminal: name a file", param_hint="-o")


def write_handout(parts: Sequence[Part], format: str, output: Path | None) -> None:
    """Writes the lead sheets in one of `HANDOUTS`. The writers are slow to import, and are loaded here."""
    from harmtrace.render import printing
    from harmtrace.render.html.analysis import analysis_pieces, article, article_title
    from harmtrace.render.svg import handout_svg

    if format in ("pdf", "png"):
        printing.check_size(format.upper(), [len(part.analysis.song.bar_starts()) for part in parts])
        bytes_output((printing.pdf if format == "pdf" else printing.png)(parts, _SHEET_ALONE), output)
        return
    with text_output(output) as stream:
        if format == "svg":
            stream.write(handout_svg(parts, _SHEET_ALONE))
        else:
            titles = [article_title(part.analysis.song, "") for part in parts]
            stream.writelines(analysis_pieces(titles, (article(part, _SHEET_ALONE) for part in parts)))
        stream.write("\n")
