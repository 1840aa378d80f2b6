"""Lists the formats that can be read, and detects which one a document is in."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module
from typing import Any

from harmtrace.errors import HarmTraceError
from harmtrace.formats import foreign
from harmtrace.formats.document import Document, Format
from harmtrace.music import Song

_ONLY_CHORDS = r"[A-Za-z|][^\t\r\n:;<\[{*\\]*"


def _load(module: str, name: str) -> Any:
    return getattr(import_module(f"{__package__}.{module}"), name)


class _Formats(Mapping[str, Format]):
    """Imports a format when it is first asked for, so that a line of chords is read without the rest."""

    def __init__(self, *entries: Format | tuple[str, str]) -> None:
        """An entry is a format, or its name and where it is defined, as `module:NAME`."""
        self._entries = {entry.name if isinstance(entry, Format) else entry[0]: entry for entry in entries}

    def __getitem__(self, name: str) -> Format:
        entry = self._entries[name]
        if isinstance(entry, Format):
            return entry
        found: Format = _load(*entry[1].split(":"))
        self._entries[name] = found
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def _on_demand(
    name: str, module: str, suffixes: tuple[str, ...], recognises: Callable[[Document], bool]
) -> Format:
    """Makes a format whose module is imported only when a file needs its function `read`."""

    def read(document: Document) -> Iterator[Song | HarmTraceError]:
        yield from _load(module, "read")(document)

    return Format(name, suffixes, recognises, read)


def _shows(pattern: str) -> Callable[[Document], bool]:
    """Recognises a format by a pattern near the start of its text."""
    return lambda document: bool(re.search(pattern, document.text[:4096]))


def _is_score(member: bytes, root: str) -> Callable[[Document], bool]:
    """Recognises a zip archive by the name of a member, and plain XML by its root."""

    def recognises(document: Document) -> bool:
        if isinstance(document.content, bytes) and document.content.startswith(b"PK\3\4"):
            return member in document.content and b"META-INF/container.xml" in document.content
        return _shows(root)(document)

    return recognises


# A tune's number above another field, or a key field above a quoted chord and its note
_ABC = r'(?m)\A%abc|(?:^|\r)[^\S\r\n]*+(?:X:[\s\d]*+(?:%.*+\s++)*+[A-Z]:|K:.*+\s++.*"[A-G]\w*+"[A-Ga-g])'
_ROMANTEXT = (
    r"(?<!\S)m\d++\s++(?:(?:b[\d.]++|\|\|:?|NC)\s++){0,4}[A-Ga-g][b#-]?:\s++(?:(?:b[\d.]++|\|\|:)\s++){0,2}"
    r"(?:[b#]?[IViv]|N[C\d\s]|Cad|Ger|Fr)"
)
# The header of any of DCML's tables: of harmonies, of notes or measures, or of a corpus's pieces
_DCML = (
    r"\A(?=.*\bglobal_?key\b).*\blocal_?key\b"
    r'|\A.*(?:\bmc"?[\t,;]"?mn\b.*\b(?:tpc|act_dur|event)\b|\blast_mc\b)'
)


def _is_table(document: Document) -> bool:
    return bool(_load("timed.table.cells", "is_table")(document))


# Content is tried in this order, and a chart is whatever is left. Typed text comes last, as it has the
# least to be known by.
FORMATS = _Formats(
    ("biab", "scores.biab:BIAB"),
    _on_demand("musescore", "scores.musescore", (".mscx", ".mscz"), _is_score(b".mscx", "<museScore ")),
    _on_demand(
        "musicxml", "scores.musicxml.reader", (".musicxml", ".mxl"), _is_score(b"", "<score-(part|time)wise")
    ),
    ("ireal", "scores.ireal.reader:IREAL"),
    ("humdrum", "scores.humdrum:HUMDRUM"),
    ("jams", "timed.jams:JAMS"),
    ("treebank", "json.treebank:TREEBANK"),
    ("jsonl", "json.songs:JSONL"),
    _on_demand("abc", "scores.abc.reader", (".abc",), _shows(_ABC)),
    _on_demand("romantext", "scores.romantext.reader", (".rntxt",), _shows(_ROMANTEXT)),
    ("billboard", "timed.billboard:BILLBOARD"),
    _on_demand("dcml", "scores.dcml.reader", (".csv", ".tsv"), _shows(_DCML)),
    _on_demand("csv", "timed.table.reader", (".csv", ".tsv"), _is_table),
    ("lab", "timed.lab:LAB"),
    _on_demand("opensong", "text.opensong", (), _shows(r"\A[^<=]*+(?:<[?!][^>]*+>\s*+)*+<song\s*+>")),
    ("harmtrace", "text.songbook:ORIGINAL"),
    ("onsong", "text.songbook:ONSONG"),
    ("lyrics", "text.songbook:LYRICS"),
    ("chordpro", "text.songbook:CHORDPRO"),
    ("chart", "text.songbook:CHART"),
)
_TYPED = ("onsong", "lyrics", "chordpro", "chart")


def named(name: str) -> Format:
    """Gives the format with this name, or raises an error that lists the names."""
    if name not in FORMATS:
        raise HarmTraceError(f"unknown format {name!r}: choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def of_table(text: str) -> Format:
    """Gives the format for a text that is known to be a table."""
    return FORMATS["dcml" if re.search(_DCML, text[:4096]) else "csv"]


def of_music21(source: object) -> Format:
    """Gives a format that reads this object of music21, in the place of a document's content."""
    return Format("music21", (), bool, partial(_load("scores.music21_objects.streams", "read"), source))


def detect(document: Document) -> Format:
    """Gives the format that owns the document's suffix. Where none or several do, the content decides."""
    if isinstance(document.content, str) and re.fullmatch(_ONLY_CHORDS, document.content):
        return FORMATS["chart"]
    candidates = [format for format in FORMATS.values() if document.suffix in format.suffixes]
    *others, last = candidates or FORMATS.values()
    found = next((format for format in others if format.recognises(document)), last)
    if found.name in _TYPED:  # whose readers would make something of any text
        foreign.refuse_by_content(document)
    return found
