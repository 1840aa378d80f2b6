"""The songs, codes and analyses of an index that is being written, before it is settled which stay."""

import json
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import IO, Any

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from harmtrace.formats.index_signature import MAGIC
from harmtrace.measures import Measure
from harmtrace.measures.naming import fingerprint_of
from harmtrace.measures.registry import label_of
from harmtrace.model import ModelLike
from harmtrace.music import Song
from harmtrace.retrieval import layout
from harmtrace.retrieval.batches import Sourced, codes_of
from harmtrace.retrieval.execution import Execution
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.keeping import BATCH_SONGS, Work
from harmtrace.retrieval.song_ids import Entry, Home, entry_of
from harmtrace.retrieval.summarising import fingerprint_for, label_for, summarise


def _all_of(tasks: Sequence[Work], songs: Sequence[Song]) -> list[tuple[bytes, ...]]:
    """All of a song's work is one call, in one worker."""
    return list(zip(*(task(songs) for task in tasks), strict=True))


def _records_of(songs: Sequence[Song]) -> list[bytes]:
    return list(map(layout.pack, songs))


class Spools:
    def __init__(self, new_spool: Callable[[], IO[bytes]], execution: Execution) -> None:
        self._new_spool, self._execution = new_spool, execution
        self._records = _Column(new_spool(), "u1")
        self._codes: dict[Measure, _Column] = {}
        self._analyses: dict[str, tuple[ModelLike, _Column]] = {}  # by fingerprint
        self._tasks: dict[_Column, Work] = {self._records: _records_of}
        self._home = cache(Home.of)
        self.entries: list[Entry] = []

    def prepare(self, measures: Iterable[Measure], models: Iterable[ModelLike]) -> None:
        """From now on there are these codes and analyses, also of the songs that have come already."""
        new: dict[_Column, Work] = {}
        for measure in measures:
            if measure not in self._codes:
                column = self._codes[measure] = _Column(self._new_spool(), layout.CODE)
                new[column] = partial(codes_of, measure)
        for model in models:
            if (fingerprint := fingerprint_for(model)) not in self._analyses:
                self._analyses[fingerprint] = model, (column := _Column(self._new_spool(), "u1"))
                new[column] = partial(summarise, model=model)
        self._tasks |= new
        self._fill(new, map(layout.unpack, self._records.items(range(len(self.entries)))))

    def append(self, part: list[Sourced] | Index) -> None:
        if isinstance(part, Index):
            self._append_index(part)
            return
        self._fill(self._tasks, [each.song for each in part])
        records = self._records.items(range(len(self.entries), len(self.entries) + len(part)))
        for each, record in zip(part, records, strict=True):
            song, home = each.song, self._home(each.origin)
            self.entries.append(entry_of(song.id, song.title, zlib.decompress(record), home))

    def title_at(self, at: int) -> str | None:
        [record] = self._records.items([at])
        return layout.title_in(record)

    def write(self, stream: IO[bytes], kept: Sequence[int], ids: Sequence[str | None]) -> None:
        """The index of the songs at these positions, under these ids."""
        records = [self._record_named(at, id) for at, id in zip(kept, ids, strict=True)]
        marks = [[self.entries[at].content, *self.entries[at].marks] for at in kept]
        stream.write(bytes(layout.HEADER.size))
        manifest = layout.Manifest(
            songs=layout.Column(**self._records.copy_to(stream, records)),
            encodings=[
                layout.Encoding(
                    measure=measure.name,
                    fingerprint=fingerprint_of(measure),
                    label=label_of(measure),
                    **column.copy_to(stream, kept),
                )
                for measure, column in self._codes.items()
            ],
            analyses=[
                layout.Analyses(
                    model=label_for(model), fingerprint=fingerprint, **column.copy_to(stream, kept)
                )
                for fingerprint, (model, column) in self._analyses.items()
            ],
            ids=_write_section(stream, [zlib.compress(json.dumps(ids).encode())]),
            marks=_write_section(stream, [zlib.compress(json.dumps(marks).encode())]),
        )
        end = _write_section(stream, [manifest.model_dump_json().encode()])
        stream.seek(0)
        stream.write(layout.HEADER.pack(MAGIC, layout.VERSION, end.offset, end.size, end.crc32))

    def _append_index(self, index: Index) -> None:
        stored: dict[_Column, tuple[NDArray[Any], NDArray[np.int64]]] = {self._records: index.packed()}
        self.entries += index.entries()
        for measure, column in self._codes.items():
            if (encoded := index.encoded(measure)) is not None:
                stored[column] = encoded.codes, encoded.starts
        for fingerprint, (_, column) in self._analyses.items():
            if packed := index.packed_summaries(fingerprint):
                stored[column] = packed
        for column, (items, starts) in stored.items():
            column.extend(items, starts)
        self._fill({column: task for column, task in self._tasks.items() if column not in stored}, index)

    def _fill(self, tasks: dict["_Column", Work], songs: Iterable[Song]) -> None:
        songs = iter(songs)
        while tasks and (batch := list(islice(songs, BATCH_SONGS))):
            for results in self._execution.each(partial(_all_of, [*tasks.values()]), batch):
                for column, result in zip(tasks, results, strict=True):
                    column.append(result)

    def _record_named(self, at: int, id: str | None) -> int:
        if id == self.entries[at].id:
            return at
        [record] = self._records.items([at])
        return self._records.append(layout.pack(evolve(layout.unpack(record), id=id)))


class _Column:
    """A `layout.Column` that is still growing."""

    def __init__(self, spool: IO[bytes], dtype: str) -> None:
        self._spool, self._dtype, self._starts = spool, np.dtype(dtype), array("q", [0])

    def append(self, item: bytes) -> int:
        self._go_to(-1)
        self._starts.append(self._starts[-1] + self._spool.write(item) // self._dtype.itemsize)
        return len(self._starts) - 2

    def extend(self, items: NDArray[Any], starts: NDArray[np.int64]) -> None:
        self._go_to(-1)
        self._spool.write(items.astype(self._dtype, copy=False).data)
        self._starts.extend(starts[1:] + self._starts[-1])

    def items(self, positions: Iterable[int]) -> Iterator[bytes]:
        for at in positions:
            self._go_to(at)
            yield self._spool.read((self._starts[at + 1] - self._starts[at]) * self._dtype.itemsize)

    def copy_to(self, stream: IO[bytes], positions: Sequence[int]) -> dict[str, layout.Extent]:
        sizes = (self._starts[at + 1] - self._starts[at] for at in positions)
        return {
            "items": _write_section(stream, self.items(positions)),
            "starts": _write_section(stream, [np.cumsum([0, *sizes]).astype(layout.START).tobytes()]),
        }

    def _go_to(self, at: int) -> None:
        self._spool.seek(self._starts[at] * self._dtype.itemsize)


def _write_section(stream: IO[bytes], chunks: Iterable[bytes]) -> layout.Extent:
    stream.write(bytes(-stream.tell() % layout.ALIGNMENT))
    offset, crc32 = stream.tell(), 0
    for chunk in chunks:
        stream.write(chunk)
        crc32 = zlib.crc32(chunk, crc32)
    return layout.Extent(offset=offset, size=stream.tell() - offset, crc32=crc32)
