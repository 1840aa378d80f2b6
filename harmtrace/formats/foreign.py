"""Recognises the files that lie beside songs and are not songs, so that they are never read as chords."""

import re
from pathlib import PurePath

from harmtrace.formats.document import Document, ForeignFile

_NO_CHORDS_FROM_NOTES = "HarmTrace does not find chords from notes"
_SUFFIXES = {
    "a picture": "png jpg jpeg gif bmp tif tiff webp heic ico svg psd eps",
    "a recording": "mp3 wav flac ogg opus m4a aac aif aiff wma mp4 mov avi mkv webm",
    "a font": "ttf otf woff woff2",
    "an archive": "gz bz2 xz tar tgz 7z rar",
    "a program": "exe dll so dylib pyc class jar",
    "source code": "py pyi pyx ipynb js mjs jsx ts tsx css scss c h cc cpp hpp cs java kt swift go rs rb "
    "pl pm php lua hs sh bat ps1 sql vue dart sty cls",
    "a settings file": "yml yaml toml ini cfg conf lock",
    "a PDF": "pdf",
    "a word processor's document": "doc docx odt rtf pages",
    "a spreadsheet": "xls xlsx ods numbers",
    "a presentation": "ppt pptx odp",
    "MIDI": "mid midi kar",
    "Guitar Pro": "gp gp3 gp4 gp5 gpx",
    "Sibelius": "sib",
    "Finale": "mus musx",
    "LaTeX": "tex",
    "LilyPond": "ly ily",
    "Impro-Visor": "ls",
    "MMA": "mma",
}
_BY_SUFFIX = {f".{suffix}": kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_BYTES = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP",
    "a recording": rb"ID3[\2-\4]|RIFF....WAVE|fLaC|OggS|\0\0\0.ftyp",
    "a PDF": rb"%PDF-",
    "MIDI": rb"MThd",
    "Guitar Pro": rb".FICHIER GUITAR PRO",
    "a zip archive": rb"PK\x03\x04",
    "a word processor's document": rb"\{\\rtf|\xd0\xcf\x11\xe0",
    "UTF-16 without a byte-order mark": rb"(?:[\t-~]\0){2}|(?:\0[\t-~]){2}",
    "a binary file": rb"(?!\xff\xfe|\xfe\xff)(?:[^\0-\x08]*+.){3}",
}
_BY_TEXT = {
    "source code": r"\A#!/|\A<\?php|^#include [<\"]|^def \w+\(.*:$",
    "a web page": r"(?i:\A\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html|head|body|div)\b)",
    "OpenLyrics": r"<song [^>]*openlyrics",
    "XML of another kind": r"\A\s*+<(?:\?xml|!DOCTYPE|svg\b)",
    "LaTeX": r"\\(?:beginsong|documentclass|begin\{\w+\}|beginverse)|\\\[[A-H][^\]\n]{0,12}\]",
    "LilyPond": r"\\(?:version \"|chordmode|relative |score ?\{)",
    "Impro-Visor": r"(?:^\((?:title|meter|key|section|part)\b[^\n]*+\s++){2}\(",
}


def refuse_by_suffix(path: PurePath) -> None:
    """Raises `ForeignFile` if the suffix is that of a picture, a program or the like."""
    if kind := _BY_SUFFIX.get(path.suffix.lower()):
        raise _refusal(kind)


def has_foreign_suffix(path: PurePath) -> bool:
    """Tells whether the suffix is that of a picture, a program or the like."""
    return path.suffix.lower() in _BY_SUFFIX


def refuse_by_content(document: Document) -> None:
    """Raises `ForeignFile` if the start of a document shows that it holds something other than chords."""
    if isinstance(document.content, bytes):
        for kind, signature in _BY_BYTES.items():
            if re.match(signature, document.content[:4096], re.DOTALL):
                raise _refusal(kind)
    start = document.text[:4096].replace("\r", "\n")
    if re.search(r"[\n<\\]", start):  # a single line of chords has none of these
        for kind, pattern in _BY_TEXT.items():
            if re.search(pattern, start, re.MULTILINE):
                raise _refusal(kind)


def only_notes(what: str = "the score", hint: str = "") -> ForeignFile:
    """Gives the error for music without chords. `hint` may say how its format writes them."""
    return ForeignFile(f"{what} has only notes and no chord symbols{hint}; {_NO_CHORDS_FROM_NOTES}")


def _refusal(kind: str) -> ForeignFile:
    if kind == "MIDI":
        return ForeignFile(f"it is MIDI, which has only notes; {_NO_CHORDS_FROM_NOTES}")
    return ForeignFile(f"it is {kind}, which HarmTrace does not read")
