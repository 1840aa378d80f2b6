"""The bytes of an index, as docs/index-files.md lays them out. Every later release must read them."""

import json
import struct
import zlib
from functools import lru_cache

from attrs import evolve
from pydantic import BaseModel, NonNegativeInt

from harmtrace.errors import HarmTraceError
from harmtrace.formats.index_signature import MAGIC
from harmtrace.formats.json.songs import song_from_data
from harmtrace.formats.json.writer import song_to_data
from harmtrace.music import Event, Song

VERSION = 1
# The magic and the version, then the offset, size and checksum of the manifest, which ends the file.
HEADER = struct.Struct(f"<{len(MAGIC)}sIQQI")
ALIGNMENT = 8
CODE, START = "<i4", "<i8"


class Extent(BaseModel):
    offset: NonNegativeInt
    size: NonNegativeInt
    crc32: int


class Column(BaseModel):
    """Something for each song, end to end, and where each song's share starts."""

    items: Extent
    starts: Extent


class Encoding(Column):
    measure: str
    fingerprint: str
    label: str | None = None  # the measure with its settings, where they are not the default


class Analyses(Column):
    model: str
    fingerprint: str


class Manifest(BaseModel):
    songs: Column
    encodings: list[Encoding]
    ids: Extent | None = None  # the first release wrote none of these three
    marks: Extent | None = None
    analyses: list[Analyses] = []


def pack(song: Song) -> bytes:
    """Each song is compressed by itself, so it is read by itself and has a checksum of its own."""
    record = {"song": song_to_data(song), "spellings": [event.chord.text for event in song.chords]}
    try:
        return zlib.compress(json.dumps(record, separators=(",", ":")).encode())
    except (TypeError, ValueError) as error:
        raise HarmTraceError(f"an index holds only JSON: {error}", f"song {song.id!r}") from None


def unpack(packed: bytes) -> Song:
    record = json.loads(zlib.decompress(packed))
    song = song_from_data(record["song"])
    return evolve(
        song, chords=[_spelled(*pair) for pair in zip(song.chords, record["spellings"], strict=True)]
    )


def title_in(packed: bytes) -> str | None:
    title: str | None = json.loads(zlib.decompress(packed))["song"].get("title")
    return title


@lru_cache(maxsize=65536)
def _spelled(event: Event, text: str) -> Event:
    return Event(evolve(event.chord, text=text), event.beats)
