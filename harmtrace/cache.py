"""Bytes that are kept between runs, by key. Whatever goes wrong with them is a miss.

An entry is found only by the installation that stored it, so a key names only what else it depends on.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import harmtrace
from harmtrace.errors import HarmTraceError
from harmtrace.store import DamagedStore, Store, transaction

VARIABLE = "HARMTRACE_CACHE"
# In any case, these are switches and not folders.
_OFF = {"off", "0", "false", "f", "no", "n", "none", "null", "never", "disable", "disabled"}
_ON = {"", "on", "1", "true", "t", "yes", "y", "always", "enable", "enabled", "auto", "default"}
MOST_BYTES = 256 << 20

_PACKAGE = Path(harmtrace.__file__).parent
_SCHEMA = ("CREATE TABLE uses (key TEXT PRIMARY KEY, size INTEGER, time REAL)",)
_OVER_THE_LIMIT = """
    SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY time DESC) AS total FROM uses) WHERE total > ?
"""
_RECENT_SECONDS = 600  # a use is noted no more often, so that readers seldom have to write
_PATIENCE_SECONDS = 2


def load(kind: str, key: str | bytes) -> bytes | None:
    """Gives an entry, if there is one. `kind` is a word for what it holds."""
    name, data, now = _name(kind, key), None, time.time()
    with suppress(OSError, HarmTraceError):
        with _opened(write=False) as entries:
            data = entries.get(name)
            query = "SELECT 1 FROM uses WHERE key = ? AND time < ?"
            is_old = entries.sql.execute(query, [name, now - _RECENT_SECONDS]).fetchall()
        if is_old:
            with _opened(write=True) as entries:
                entries.sql.execute("UPDATE uses SET time = ? WHERE key = ?", [now, name])
    return data


def store(kind: str, key: str | bytes, data: bytes) -> None:
    """Keeps an entry. To make room, those that were least recently used are dropped."""
    if len(data) > MOST_BYTES:
        return
    with suppress(OSError, HarmTraceError), _opened(write=True) as entries:
        entries.put(name := _name(kind, key), data)
        entries.sql.execute("REPLACE INTO uses VALUES (?, ?, ?)", [name, len(data), time.time()])
        for table in ("entries", "uses"):
            entries.sql.execute(f"DELETE FROM {table} WHERE key IN ({_OVER_THE_LIMIT})", [MOST_BYTES])


def kept(kind: str, key: str | bytes, make: Callable[[], bytes]) -> bytes:
    """Gives an entry, and first makes it if there is none."""
    if (data := load(kind, key)) is None:
        store(kind, key, data := make())
    return data


def is_on() -> bool:
    """Tells whether entries are kept."""
    return _folder() is not None


@cache
def code_digest() -> str | None:
    """Gives a digest of the package's code and weights, which is the same on every machine.

    It is None if they were edited after this process imported the package.
    """

    def digest() -> bytes:
        sources = (Path(file) for file in _files(str(_PACKAGE)) if file.endswith((".py", ".json", ".jsonl")))
        return sha256(b"".join(sorted(sha256(file.read_bytes()).digest() for file in sources))).digest()

    return kept("code", "", digest).hex() if _installation() else None


@cache
def _installation() -> str | None:
    """Changes when any file of the package is written, and is None if one was since it was imported.

    The files are not read, which would take longer than most entries save.
    """
    try:
        found = [(file, os.stat(file)) for file in sorted(_files(str(_PACKAGE)))]  # noqa: PTH116
    except OSError:
        return None
    now = time.time_ns()  # a later time comes from another machine's clock
    if any(harmtrace._IMPORTED < status.st_ctime_ns <= now for _, status in found):
        return None
    stamps = [(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for file, status in found]
    return sha256(ascii((sys.version, stamps)).encode()).hexdigest()


def _files(folder: str) -> Iterator[str]:
    for entry in list(os.scandir(folder)):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files(entry.path)


def _name(kind: str, key: str | bytes) -> str:
    text = key.encode(errors="surrogatepass") if isinstance(key, str) else key
    return f"{kind}/{sha256(f'{_installation()}'.encode() + text).hexdigest()}"


def _folder() -> Path | None:
    named = os.environ.get(VARIABLE, "")
    if (switch := named.strip().lower()) in _OFF or not _installation():
        return None
    if switch not in _ON:
        return Path(os.path.expanduser(named))  # noqa: PTH111 (pathlib's raises where there is no home)
    from platformdirs import user_cache_path

    try:
        folder = user_cache_path("harmtrace", appauthor=False)
    except RuntimeError:  # no home
        return None
    return folder if folder.is_absolute() else None


@contextmanager
def _opened(write: bool) -> Iterator[Store]:
    """Opens the user's file. Some entries are pickles, so it lies in a folder that no one else can write."""
    if (shared := _folder()) is None:
        raise HarmTraceError("the cache is off")
    user = 0 if sys.platform == "win32" else os.geteuid()
    file = shared / f"harmtrace-{user}" / "cache.sqlite"
    if write:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
    status = file.parent.lstat()
    if sys.platform != "win32" and (status.st_uid != user or status.st_mode & 0o077):
        raise HarmTraceError("the cache's folder is not private")
    if write:
        with suppress(FileExistsError):
            file.touch(0o600, exist_ok=False)
    elif not file.stat().st_size:
        raise HarmTraceError("the cache is empty")
    try:
        with transaction(file, _SCHEMA, write=write, durable=False, seconds=_PATIENCE_SECONDS) as entries:
            yield entries
    except DamagedStore:
        file.unlink()
        raise
