"""Reading an index. The file is mapped into memory, and a song is parsed only when it is asked for."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.formats import Source, examples
from harmtrace.formats.index_signature import MAGIC
from harmtrace.measures import Encoded, Measure
from harmtrace.measures.matrix import similarities
from harmtrace.measures.naming import fingerprint_of
from harmtrace.music import Song
from harmtrace.retrieval.layout import CODE, HEADER, START, VERSION, Column, Extent, Manifest, unpack
from harmtrace.retrieval.song_ids import Entry, entry_of
from harmtrace.retrieval.summary import Summary
from harmtrace.validation import parsed

T = TypeVar("T")

_UNREADABLE = (zlib.error, ValueError, LookupError, TypeError, AttributeError, HarmTraceError)
UNSCORABLE = (ValueError, LookupError, ArithmeticError)  # what a measure raises on codes that it never made


class Index:
    """The songs in an index file, and the encodings and analyses stored with them."""

    def __init__(self, path: Source) -> None:
        self.path = Path(path)
        try:
            with self.path.open("rb") as stream:
                manifest = self._locate_manifest(stream.read(HEADER.size))
                self._data = np.asarray(np.memmap(stream, np.uint8, "r"))
        except OSError as error:
            raise self._error(str(error.strerror).lower()) from None
        if len(self._data) < (size := manifest.offset + manifest.size):
            raise self._error(f"the index is truncated: it has {len(self._data):,} of its {size:,} bytes")
        invalid = self._error("the index is damaged: its manifest is not valid")
        self._manifest = parsed(Manifest, self._checked(manifest).tobytes(), lambda *_: invalid)
        self._starts = self._starts_of(
            self._manifest.songs, len(self._bytes(self._manifest.songs.items))
        ).copy()

    @property
    def measures(self) -> list[str]:
        """The names of the measures whose encodings are stored."""
        return [stored.measure for stored in self._manifest.encodings]

    @property
    def labels(self) -> list[str]:
        """The same, with their settings and models where those are not the default."""
        return [stored.label or stored.measure for stored in self._manifest.encodings]

    @property
    def models(self) -> list[str]:
        """The names of the models whose analyses are stored. "default" is whichever suits each song."""
        return [stored.model for stored in self._manifest.analyses]

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[Song]:
        return (self[at] for at in range(len(self)))

    def __getitem__(self, at: int) -> Song:
        return self._read(range(len(self))[at], unpack)

    def ids(self) -> list[str | None]:
        if self._manifest.ids is None:
            return [entry.id for entry in self.entries()]
        return self._list(self._manifest.ids, lambda id: isinstance(id, str | None))

    def entries(self) -> list[Entry]:
        """What tells each song from others."""
        if self._manifest.ids is None or self._manifest.marks is None:
            return [self._read(at, _entry) for at in range(len(self))]
        rows = self._list(self._manifest.marks, lambda row: row[0] and all(isinstance(x, str) for x in row))
        return [Entry(id, content, marks) for id, (content, *marks) in zip(self.ids(), rows, strict=True)]

    def unmap(self) -> None:
        """Goes on from a copy in memory, since Windows cannot replace a file that is mapped."""
        self._data = self._data.copy()

    def packed(self) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        """The songs as they are stored, with their starts, to be copied into another index."""
        return self._checked(self._manifest.songs.items), self._starts

    def records(self) -> Iterator[bytes]:
        """The same, one by one."""
        return _each(*self.packed())

    def encoded(self, measure: Measure) -> Encoded | None:
        """The stored encoding, unless the measure would now make another."""
        fingerprint = fingerprint_of(measure)
        for stored in self._manifest.encodings:
            if stored.fingerprint == fingerprint:
                codes = self._checked(stored.items, CODE).view(CODE)
                encoded = Encoded(codes, self._starts_of(stored, len(codes)))
                if len(encoded) != len(self):
                    raise self._error("the index is damaged: its songs and their codes differ in number")
                return encoded
        return None

    def check_codes(self, measure: Measure) -> None:
        """Refuses stored codes that the measure cannot score. It takes as long as a search."""
        if (stored := self.encoded(measure)) is None:
            return
        query = Encoded.of([measure.encode(examples()[0])])
        similarities(measure, query, query)  # a fault that shows here is the measure's
        try:
            similarities(measure, query, stored)
        except UNSCORABLE:
            raise self._mendable(f"its codes for {measure.name} are not valid") from None

    def packed_summaries(self, fingerprint: str) -> tuple[NDArray[np.uint8], NDArray[np.int64]] | None:
        """The analyses that are stored under a fingerprint, with their starts."""
        for stored in self._manifest.analyses:
            if stored.fingerprint == fingerprint:
                items = self._checked(stored.items)
                if len(starts := self._starts_of(stored, len(items))) != len(self._starts):
                    raise self._error("the index is damaged: its songs and their analyses differ in number")
                return items, starts
        return None

    def summaries(self, fingerprint: str) -> Iterator[Summary] | None:
        packed = self.packed_summaries(fingerprint)
        return None if packed is None else self._summaries(*packed)

    def _summaries(self, items: NDArray[np.uint8], starts: NDArray[np.int64]) -> Iterator[Summary]:
        damage = self._mendable("its analyses cannot be read")
        try:
            yield from (Summary(each, damage) for each in _each(items, starts))
        except _UNREADABLE:
            raise damage from None

    def _read(self, at: int, parse: Callable[[bytes], T]) -> T:
        records = self._bytes(self._manifest.songs.items)
        try:
            return parse(records[self._starts[at] : self._starts[at + 1]].tobytes())
        except _UNREADABLE:
            raise self._error(f"the index is damaged: song {at + 1} cannot be read") from None

    def _list(self, section: Extent, fits: Callable[[Any], bool]) -> list[Any]:
        """A section that has a JSON value for each song."""
        data = self._checked(section).tobytes()
        with suppress(*_UNREADABLE):
            if len(values := list(json.loads(zlib.decompress(data)))) == len(self) and all(map(fits, values)):
                return values
        raise self._error("the index is damaged: its ids do not fit its songs")

    def _locate_manifest(self, header: bytes) -> Extent:
        if not MAGIC.startswith(header[: len(MAGIC)]):
            raise self._error("this is not a HarmTrace index")
        if len(header) < HEADER.size:
            raise self._error(f"the index is truncated: it has only {len(header)} bytes")
        _, version, offset, size, crc32 = HEADER.unpack(header)
        if version > VERSION:
            raise self._error(f"the index has format {version}, which needs a newer HarmTrace than this one")
        return Extent(offset=offset, size=size, crc32=crc32)

    def _starts_of(self, column: Column, items: int) -> NDArray[np.int64]:
        starts = self._checked(column.starts, START).view(START)
        if not len(starts) or starts[0] or starts[-1] != items or (np.diff(starts) < 0).any():
            raise self._error("the index is damaged: its songs are out of place")
        return starts

    def _bytes(self, section: Extent) -> NDArray[np.uint8]:
        return self._data[section.offset : section.offset + section.size]

    def _checked(self, section: Extent, dtype: str = "u1") -> NDArray[np.uint8]:
        data = self._bytes(section)
        if zlib.crc32(data.data) != section.crc32 or len(data) % np.dtype(dtype).itemsize:
            raise self._error(f"the index is damaged: the checksum fails from byte {section.offset:,} on")
        return data

    def _mendable(self, cause: str) -> HarmTraceError:
        remedy = "index its sources again, or get its songs out with `harmtrace convert`"
        return self._error(f"the index is damaged: {cause}; {remedy}")

    def _error(self, cause: str) -> HarmTraceError:
        return HarmTraceError(cause, str(self.path))


def _each(items: NDArray[np.uint8], starts: NDArray[np.int64]) -> Iterator[bytes]:
    return (items[start:stop].tobytes() for start, stop in pairwise(starts.tolist()))


def _entry(packed: bytes) -> Entry:
    record = zlib.decompress(packed)
    song = json.loads(record)["song"]
    return entry_of(song.get("id"), song.get("title"), record)
