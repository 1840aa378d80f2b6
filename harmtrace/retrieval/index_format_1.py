"""The reader of format 1, which docs/reference/index-files.md lays out. Nothing else knows of that format.

Only the songs are read, and the names of what was stored with them: earlier releases made the rest.
"""

import json
import struct
import zlib
from itertools import pairwise
from typing import Any

from harmtrace.errors import HarmTraceError
from harmtrace.formats.index_signature import MAGIC
from harmtrace.retrieval.index_file import StoredFeature
from harmtrace.retrieval.records import decompressed, song_in
from harmtrace.retrieval.song_ids import Entry, digest_of

# The magic and the format, then the offset, size and checksum of the manifest, which ends the file.
_HEADER = struct.Struct(f"<{len(MAGIC)}sIQQI")


def read_format_1(data: bytes) -> tuple[list[Entry], list[StoredFeature]]:
    """Gives the songs in a file's bytes, and its features, without fingerprints."""

    def section(offset: int, size: int, crc32: int) -> bytes:
        if zlib.crc32(found := data[offset : offset + size]) != crc32:
            raise HarmTraceError(f"the index is damaged: the checksum fails from byte {offset:,} on")
        return found

    def listed(name: str) -> Any:
        return json.loads(zlib.decompress(section(**manifest[name])))

    if len(data) < _HEADER.size:
        raise HarmTraceError(f"the index is truncated: it has only {len(data)} bytes")
    _, _, offset, size, crc32 = _HEADER.unpack_from(data)
    if len(data) < offset + size:
        raise HarmTraceError(f"the index is truncated: it has {len(data):,} of its {offset + size:,} bytes")
    try:
        manifest = json.loads(section(offset, size, crc32))
        songs, starts = section(**manifest["songs"]["items"]), section(**manifest["songs"]["starts"])
        records = [songs[start:stop] for [start], [stop] in pairwise(struct.iter_unpack("<q", starts))]
        if manifest.get("ids") and manifest.get("marks"):
            rows = zip(listed("ids"), listed("marks"), records, strict=True)
            entries = [Entry.checked([id, *digests], record) for id, digests, record in rows]
        else:
            entries = [Entry(song_in(each).id, digest_of(decompressed(each)), [], each) for each in records]
        names = [("codes", each["measure"], each.get("label")) for each in manifest["encodings"]]
        names += [("analyses", each["model"], None) for each in manifest.get("analyses", [])]
    except (zlib.error, struct.error, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise HarmTraceError("the index is damaged: its manifest does not fit its songs") from None
    return entries, [StoredFeature(kind, str(name), str(label or name), "") for kind, name, label in names]
