"""An SQLite file of checksummed bytes by key. Indexes and the cache are such files, with more tables."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock

from harmtrace.errors import HarmTraceError

_ENTRIES = "CREATE TABLE entries (key TEXT PRIMARY KEY, checksum INTEGER, data BLOB)"
_PAGE_BYTES = 16_384  # entries are large, and each page is one read
HEADER_BYTES = 100
_TROUBLES = {
    sqlite3.SQLITE_BUSY: "another program keeps it locked",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "it cannot be read or written, perhaps for lack of space",
    sqlite3.SQLITE_READONLY: "it cannot be written",
}

# When a process closes a file, POSIX drops all its locks on that file, SQLite's too. So threads take turns.
TURNS = RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=TURNS.acquire, after_in_parent=TURNS.release, after_in_child=TURNS.release)


class DamagedStore(HarmTraceError):
    """The file does not hold what was written to it."""


class Store:
    """One transaction. `sql` is its connection, for the tables other than `entries`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection

    def get(self, key: str) -> bytes | None:
        """Gives the bytes that are stored under a key, if there are any."""
        for stored, data in self.sql.execute("SELECT checksum, data FROM entries WHERE key = ?", [key]):
            if not isinstance(data, bytes) or stored != checksum(key, data):
                raise DamagedStore("a checksum fails")
            return data
        return None

    def put(self, key: str, data: bytes) -> None:
        """Stores bytes under a key, in place of any that are there."""
        self.sql.execute("REPLACE INTO entries VALUES (?, ?, ?)", [key, checksum(key, data), data])

    def delete(self, prefix: str) -> None:
        """Deletes the entries whose keys start with a prefix."""
        self.sql.execute("DELETE FROM entries WHERE key >= ? AND key < ?", [prefix, f"{prefix}~"])


def checksum(name: str, data: bytes) -> int:
    """Gives the CRC-32 of a name followed by its data. SQLite itself does not notice damaged values."""
    return zlib.crc32(data, zlib.crc32(name.encode()))


def header_of(path: Path) -> bytes:
    """Gives a file's first bytes, without disturbing a transaction in it."""
    with TURNS, path.open("rb") as stream:
        return stream.read(HEADER_BYTES)


@contextmanager
def transaction(
    path: Path, schema: tuple[str, ...], *, write: bool = False, durable: bool = True, seconds: float = 120
) -> Iterator[Store]:
    """Opens a file that exists, for one transaction, and waits up to `seconds` for other processes.

    `schema` has the statements that make its other tables. A writer runs them if the file is empty.
    Unless the transaction is `durable`, it does not wait for the disk.
    """
    address = f"{path.absolute().as_uri()}?mode=rw"  # even a reader must undo a killed writer's changes
    with (
        TURNS,
        _explained(),
        closing(sqlite3.connect(address, timeout=seconds, isolation_level=None, uri=True)) as sql,
    ):
        sql.executescript(
            f"PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = {durable:d};"
            f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA synchronous = {'FULL' if durable else 'OFF'};"
        )
        sql.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        found = {statement for [statement] in sql.execute("SELECT sql FROM sqlite_master") if statement}
        if write and not found:
            for statement in (_ENTRIES, *schema):
                sql.execute(statement)
        elif found != {_ENTRIES, *schema}:  # a view or a trigger would run a stranger's SQL
            raise DamagedStore("it has other tables than it should")
        yield Store(sql)
        sql.execute("COMMIT")


@contextmanager
def temporary_store() -> Iterator[Store]:
    """Gives a store whose file has no name, so that even a killed process leaves nothing behind."""
    with _explained("a temporary file"), closing(sqlite3.connect("")) as sql:
        sql.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = OFF; {_ENTRIES}")
        yield Store(sql)


@contextmanager
def _explained(place: str = "") -> Iterator[None]:
    """Turns SQLite's errors into ours."""
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:  # the latter if SQLite quotes a damaged name
        if cause := _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise HarmTraceError(cause, place) from None
        raise DamagedStore("SQLite cannot read it", place) from None
