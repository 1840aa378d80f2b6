"""The tables of an index, as in docs/reference/index-files.md. Every later release must read them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.formats.index_signature import APPLICATION_ID
from harmtrace.retrieval.song_ids import Entry, digest_of, lookup_keys
from harmtrace.store import DamagedStore, Store, checksum, transaction

FORMAT = 2
BLOCK = 1_024  # positions. A question reads few large entries, and a change to one song rewrites one block.
MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    OverflowError,
    RecursionError,
)  # what reading unexpected data raises

_SCHEMA = (
    "CREATE TABLE songs (position INTEGER PRIMARY KEY, names TEXT, checksum INTEGER, record BLOB)",
    "CREATE TABLE lookup (key INTEGER, position INTEGER, PRIMARY KEY (key, position)) WITHOUT ROWID",
)


class StoredFeature(NamedTuple):
    """What an index says of something that it stores for each song. With no fingerprint it has no tables."""

    kind: str  # "codes" or "analyses"
    name: str  # of the measure or the model
    label: str  # the same, with any settings that are not the default
    fingerprint: str


class BlockInfo(NamedTuple):
    """How many songs have positions in a block, and a digest that tells which."""

    songs: int
    digest: str

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "BlockInfo":
        """Describes the block that holds these songs."""
        return cls(len(entries), digest_of(json.dumps([entry[:2] for entry in entries]).encode()))


class Manifest(NamedTuple):
    """What an index holds."""

    blocks: tuple[BlockInfo, ...] = ()
    features: tuple[StoredFeature, ...] = ()


class IndexFile:
    """An index during one transaction."""

    def __init__(self, store: Store) -> None:
        self.store, self._sql = store, store.sql

    def manifest(self) -> Manifest:
        """Reads what the index holds."""
        blocks, features = json.loads(self.entry("manifest"))
        if not all(type(songs) is int and 0 <= songs <= BLOCK for songs, _ in blocks):
            raise DamagedStore("its manifest is not valid")
        return Manifest(
            tuple(map(BlockInfo._make, blocks)), tuple(StoredFeature(*map(str, each)) for each in features)
        )

    def entry(self, key: str) -> bytes:
        """Gives the bytes under a key that must be there."""
        if (data := self.store.get(key)) is None:
            raise DamagedStore("a part of it is missing")
        return data

    def ids(self, block: int) -> list[str | None]:
        """Gives the ids of a block's songs."""
        ids = list(json.loads(self.entry(f"ids/{block}")))
        if not set(map(type, ids)) <= {str, type(None)}:
            raise DamagedStore("its ids are not valid")
        return ids

    def songs(self, block: int, skip: int = 0, count: int = BLOCK) -> dict[int, Entry]:
        """Gives a block's songs by position, or `count` of them after the first `skip`."""
        bounds = block * BLOCK, (block + 1) * BLOCK - 1
        return self._songs(
            "position BETWEEN ? AND ? ORDER BY position LIMIT ? OFFSET ?", *bounds, count, skip
        )

    def songs_with(self, keys: Iterable[int]) -> dict[int, Entry]:
        """Gives the songs that have any of these lookup keys, by position and in order."""
        query = "SELECT position FROM lookup WHERE key = ?"
        positions = {int(position) for key in keys for [position] in self._sql.execute(query, [key])}
        return {at: self._songs("position = ?", at)[at] for at in sorted(positions)}

    def end(self) -> int:
        """Gives the position after the last song."""
        return int(self._sql.execute("SELECT coalesce(max(position) + 1, 0) FROM songs").fetchone()[0])

    def write(
        self, before: Manifest, changes: Mapping[int, Entry | None], features: Sequence[StoredFeature]
    ) -> None:
        """Fills or empties positions, and lists the features, whose tables the caller then writes."""
        self._write_songs(changes)
        blocks = dict(enumerate(before.blocks))
        for block in sorted({position // BLOCK for position in changes}):
            entries = list(self.songs(block).values())
            blocks[block] = BlockInfo.of(entries)
            self.store.put(f"ids/{block}", json.dumps([entry.id for entry in entries]).encode())
        for dropped in {each.fingerprint for each in before.features} - {
            each.fingerprint for each in features
        }:
            self.store.delete(f"{dropped}/")
        self.store.put("manifest", json.dumps([list(blocks.values()), features]).encode())
        self._sql.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
        self._sql.execute(f"PRAGMA user_version = {FORMAT}")

    def _write_songs(self, changes: Mapping[int, Entry | None]) -> None:
        end = self.end()
        old = {at: entry for at in changes if at < end for entry in self._songs("position = ?", at).values()}
        new = {at: entry for at, entry in changes.items() if entry}
        self._sql.executemany("DELETE FROM songs WHERE position = ?", zip(old))
        self._sql.executemany("DELETE FROM lookup WHERE key = ? AND position = ?", _lookup_rows(old))
        self._sql.executemany("INSERT INTO songs VALUES (?, ?, ?, ?)", map(_song_row, new.items()))
        self._sql.executemany("REPLACE INTO lookup VALUES (?, ?)", _lookup_rows(new))

    def _songs(self, condition: str, *values: int) -> dict[int, Entry]:
        found = {}
        for position, names, stored, record in self._sql.execute(
            f"SELECT * FROM songs WHERE {condition}", values
        ):
            if stored != checksum(f"{position} {names}", record):
                raise DamagedStore("a song's checksum fails")
            found[position] = Entry.checked(json.loads(names), record)
        return found


@contextmanager
def opened(file: Path, name: Path, *, write: bool = False) -> Iterator[IndexFile]:
    """Opens an index for one transaction. Errors call it by `name`, as `file` may be a copy or a draft."""
    try:
        with transaction(file, _SCHEMA, write=write) as store:
            yield IndexFile(store)
    except (DamagedStore, *MALFORMED) as error:
        cause = error.cause if isinstance(error, DamagedStore) else "it holds data of the wrong kind"
        raise HarmTraceError(f"the index is damaged or truncated: {cause}", str(name)) from None
    except HarmTraceError as error:
        raise type(error)(error.cause, error.place or str(name)) from None


def _song_row(song: tuple[int, Entry]) -> tuple[int, str, int, bytes]:
    position, (id, content, marks, record) = song
    names = json.dumps([id, content, *marks], separators=(",", ":"))
    return position, names, checksum(f"{position} {names}", record), record


def _lookup_rows(songs: Mapping[int, Entry]) -> list[tuple[int, int]]:
    """Gives them in the table's order, in which they are much quicker to write."""
    return sorted((key, position) for position, entry in songs.items() for key in lookup_keys(entry))
