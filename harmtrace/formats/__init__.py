"""Reads songs from files, folders, standard input and inline text, and writes them as JSON."""

from harmtrace.formats.json.writer import song_to_json
from harmtrace.formats.registry import FORMATS
from harmtrace.formats.sources import HarmTraceWarning, Source, examples, one_song, read, scan
from harmtrace.music.notation import NOTATIONS

__all__ = [
    "FORMATS",
    "NOTATIONS",
    "HarmTraceWarning",
    "Source",
    "examples",
    "one_song",
    "read",
    "scan",
    "song_to_json",
]
