"""How an index is told from other sources."""

import os
from pathlib import Path

from harmtrace.formats.sources import Source
from harmtrace.store import header_of

SUFFIX = ".hti"
MAGIC = b"\x89HarmTrace\r\n"  # starts a file of format 1
SQLITE_MAGIC = b"SQLite format 3\0"  # starts those of later formats,
APPLICATION_ID = b"HTrc"  # whose header also has this, at byte 68


def is_index(source: Source) -> bool:
    """Tells whether a source is meant as an index, by its suffix or its header. It may still be damaged."""
    # Unlike pathlib, os.path does not raise on inline chords that are too long for a file name.
    if not (os.path.isfile(source) and os.access(source, os.R_OK)):  # noqa: PTH113
        return False
    return Path(source).suffix.lower() == SUFFIX or is_index_header(header_of(Path(source)))


def is_index_header(header: bytes) -> bool:
    """Tells whether a file that starts with these bytes is an index, of any format."""
    return header.startswith(MAGIC) or (header.startswith(SQLITE_MAGIC) and header[68:72] == APPLICATION_ID)
