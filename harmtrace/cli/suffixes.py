"""Which format the suffix of `-o` asks for."""

from itertools import chain
from pathlib import Path

import click

from harmtrace.formats import FORMATS
from harmtrace.formats.index_signature import SUFFIX

_JSON = (".json", ".jsonl", ".ndjson")
_WRITTEN = {
    "text": (".txt",),
    "chart": (".txt",),
    "json": _JSON,
    "jsonl": _JSON,
    "html": (".html", ".htm"),
    "svg": (".svg",),
    "jams": (".jams",),
    "lab": (".lab",),
    "midi": (".mid", ".midi"),
    "pdf": (".pdf",),
    "png": (".png",),
    "csv": (".csv",),
    "romantext": (".rntxt",),
    "forest": (".tex",),
    "musicxml": (".musicxml", ".xml"),
    "mxl": (".mxl",),
    "ireal": (".html", ".htm"),
    "index": (SUFFIX,),
    "matrix": (".npy",),
}
_NEVER_WRITTEN = """
    .ps .eps .jpg .jpeg .gif .webp .bmp .tif .tiff .dot
    .md .rst .rtf .doc .docx .odt .ppt .pptx .epub .xhtml .ipynb
    .tsv .xls .xlsx .ods .yaml .yml .toml .parquet .feather .arrow .npz .mat .h5 .hdf5 .pkl .pickle
    .db .sqlite .zip .gz .bz2 .xz .zst .tar .wav .mp3 .flac .ogg .m4a .aiff .mp4
    .mscx .mscz .mei .abc .ly .krn .sib .gp .gp5 .gpx .mma .sgu .mgu .onsong
"""


def is_web_page(output: Path | None) -> bool:
    """Tells whether the output is named as an HTML file."""
    return output is not None and output.suffix.lower() in _WRITTEN["html"]


def chosen_format(given: str | None, output: Path | None, *formats: str) -> str:
    """Gives the format that was asked for, or else the one that the suffix names, or else the first."""
    suffix = output.suffix.lower() if output else ""
    if given or not suffix:
        return given or formats[0]
    written = {format: _WRITTEN.get(format) or FORMATS[format].suffixes for format in formats}
    for format, suffixes in written.items():
        if suffix in suffixes:
            return format
    others = chain(_NEVER_WRITTEN.split(), *_WRITTEN.values(), *(each.suffixes for each in FORMATS.values()))
    if suffix not in others:  # such as .out or .2024, which is only part of a name
        return formats[0]
    known = ", ".join(chain(*written.values()))
    raise click.BadParameter(f"this command does not write {suffix}; it writes {known}", param_hint="-o")
