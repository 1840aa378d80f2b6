"""An open index: its songs, and the tables that are stored with them."""

import os
import weakref
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats import Source
from harmtrace.formats.index_signature import MAGIC, SQLITE_MAGIC, is_index_header
from harmtrace.music import Song
from harmtrace.retrieval.index_file import FORMAT, BlockInfo, IndexFile, Manifest, opened
from harmtrace.retrieval.index_format_1 import read_format_1
from harmtrace.retrieval.records import song_in
from harmtrace.retrieval.song_ids import Entry
from harmtrace.retrieval.table import SongTable
from harmtrace.store import HEADER_BYTES, TURNS, DamagedStore, header_of

_OPEN: "weakref.WeakSet[Index]" = weakref.WeakSet()


class IndexChanged(HarmTraceError):
    """Another program removed or replaced songs that an open index needs."""


class Index:
    """The songs that an index file held when it was opened. It can be iterated and indexed for them.

    It keeps no file open. If another program removes or replaces songs, reading them raises an error.
    """

    def __init__(self, path: Source) -> None:
        self.path = Path(path)
        self.target = self.file = self.path.resolve()  # `file` is what is read, which may be a private copy
        try:
            self._open(header_of(self.target))
        except OSError as error:
            raise self.error(str(error.strerror).lower()) from None
        except HarmTraceError as error:
            raise self.error(error.cause) from None
        with TURNS:
            _OPEN.add(self)

    def _open(self, header: bytes) -> None:
        if header.startswith(MAGIC):
            entries, features = read_format_1(self.target.read_bytes())
            self.file = self._private_file()
            with opened(self.file, self.path, write=True) as file:
                file.write(Manifest(), dict(enumerate(entries)), features)
        elif not is_index_header(header):
            starts_well = any(magic.startswith(header[: len(magic)]) for magic in (MAGIC, SQLITE_MAGIC))
            is_cut = starts_well and len(header) < HEADER_BYTES
            raise HarmTraceError("the index is truncated" if is_cut else "this is not a HarmTrace index")
        elif (format := int.from_bytes(header[60:64])) > FORMAT:  # SQLite's user_version
            raise HarmTraceError(f"the index has format {format}, which needs a newer HarmTrace")
        with opened(self.file, self.path) as file:
            [[page]] = file.store.sql.execute("PRAGMA page_size")
            if self.file.stat().st_size % page:  # SQLite itself notices only whole pages that are missing
                raise DamagedStore("its last page is not whole")
            self.manifest, self._manifest_text = file.manifest(), file.entry("manifest")
        self._starts = list(accumulate((block.songs for block in self.manifest.blocks), initial=0))

    @property
    def measures(self) -> list[str]:
        """The names of the measures whose encodings are stored."""
        return [each.name for each in self.manifest.features if each.kind == "codes"]

    @property
    def labels(self) -> list[str]:
        """The names of the same measures, with their settings and models where those are not the default."""
        return [each.label for each in self.manifest.features if each.kind == "codes"]

    @property
    def models(self) -> list[str]:
        """The names of the models whose analyses are stored. "default" is whichever suits each song."""
        return [each.name for each in self.manifest.features if each.kind == "analyses"]

    @property
    def blocks(self) -> list[int]:
        """The numbers of the blocks that hold songs."""
        return [number for number, block in enumerate(self.manifest.blocks) if block.songs]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Song]:
        return (self._song(entry) for block in self.blocks for entry in self.entries(block))

    def __getitem__(self, at: int) -> Song:
        at = range(len(self))[at]
        block = bisect_right(self._starts, at) - 1
        with self._reading([block]) as file:
            [entry] = file.songs(block, at - self._starts[block], 1).values()
        return self._song(entry)

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = {name: getattr(self, name) for name in ("manifest", "_manifest_text", "_starts")}
        return Index, (self.target,), snapshot

    def ids(self) -> list[str | None]:
        """Gives the id of each song."""
        with self._reading(self.blocks) as file:
            ids = [id for block in self.blocks for id in file.ids(block)[: self._count(block)]]
            return _all(ids, len(self))

    def entries(self, block: int) -> list[Entry]:
        """Gives the songs of a block as they are stored."""
        with self._reading([block]) as file:
            return _all(list(file.songs(block, 0, self._count(block)).values()), self._count(block))

    def has(self, fingerprint: str | None) -> bool:
        """Tells whether tables are stored under a fingerprint."""
        return bool(fingerprint) and any(each.fingerprint == fingerprint for each in self.manifest.features)

    def table(self, fingerprint: str, block: int) -> SongTable:
        """Gives the table of a block's songs that is stored under a fingerprint."""
        with self._reading([block], fingerprint) as file:
            table = SongTable.from_bytes(file.entry(f"{fingerprint}/{block}"))
            return table if len(table) == self._count(block) else table.take(range(self._count(block)))

    def error(self, cause: str) -> HarmTraceError:
        """Gives an error that names the file."""
        return HarmTraceError(cause, str(self.path))

    def _count(self, block: int) -> int:
        """Gives how many of a block's songs are this object's. Any after them were added later."""
        return self.manifest.blocks[block].songs

    @contextmanager
    def _reading(self, blocks: Sequence[int], fingerprint: str | None = None) -> Iterator[IndexFile]:
        """Opens the file, which must still have the same songs in these blocks, and any feature named."""
        with opened(self.file, self.path) as file:
            if file.entry("manifest") != self._manifest_text and not self._holds(file, blocks, fingerprint):
                raise IndexChanged("another program changed the index after it was opened: open it again")
            yield file

    def _holds(self, file: IndexFile, blocks: Sequence[int], fingerprint: str | None) -> bool:
        now = file.manifest()
        for at in blocks:
            info = self.manifest.blocks[at]
            has_changed = info not in now.blocks[at : at + 1]
            if has_changed and info != BlockInfo.of(list(file.songs(at, 0, info.songs).values())):
                return False
        return fingerprint in (None, *(each.fingerprint for each in now.features))

    def _song(self, entry: Entry) -> Song:
        try:
            song = song_in(entry.record)
        except HarmTraceError as error:
            raise self.error(error.cause) from None
        return song if song.id == entry.id else evolve(song, id=entry.id)

    def _private_file(self) -> Path:
        """Gives an empty file, which lasts as long as this object."""
        from tempfile import mkstemp  # slow to import

        descriptor, name = mkstemp(prefix="harmtrace-", suffix=".hti")
        os.close(descriptor)
        weakref.finalize(self, Path(name).unlink, missing_ok=True)
        return Path(name)


def detach_readers(target: Path, writer: Index | None) -> None:
    """Lets this process's other open indexes of a file go on from copies, as it is about to lose songs."""
    from shutil import copyfile

    with TURNS:
        for index in list(_OPEN):
            if index.file == target and index is not writer:
                with suppress(OSError):
                    index.file = copyfile(target, index._private_file())


def _all(items: list[Any], count: int) -> list[Any]:
    if len(items) != count:
        raise DamagedStore("some of its songs are missing")
    return items
