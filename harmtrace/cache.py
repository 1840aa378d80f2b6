"""Bytes that are kept between runs, by key. Whatever goes wrong with them is a miss.

An entry is found only by the installation that stored it, so a key names only what else it depends on.
"""

import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import harmtrace

VARIABLE, OFF = "HARMTRACE_CACHE", "off"
MOST_BYTES, MOST_ENTRIES = 256 << 20, 1_000

_PACKAGE = Path(harmtrace.__file__).parent
_OURS = re.compile(r"\w+-[0-9a-f]{64}\.harmtrace(\.[0-9a-f]{8})?")  # an entry, or a draft of one
_CHECKSUM = 4  # bytes


def load(kind: str, key: str | bytes) -> bytes | None:
    """`kind` is a word for what the entry holds."""
    if (path := _path(kind, key)) is None:
        return None
    try:
        with path.open("rb") as stream:
            if sys.platform != "win32" and os.fstat(stream.fileno()).st_uid != os.geteuid():
                return None  # in a shared folder, someone else may have put it there
            checksum, data = stream.read(_CHECKSUM), stream.read()
    except OSError:
        return None
    if checksum != _checksum(path, data):
        return None
    with suppress(OSError):
        os.utime(path)
    return data


def store(kind: str, key: str | bytes, data: bytes) -> None:
    if (path := _path(kind, key)) is None or _CHECKSUM + len(data) > MOST_BYTES:
        return
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
                stream.writelines([_checksum(path, data), data])
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _trim(path.parent)


def kept(kind: str, key: str | bytes | None, make: Callable[[], bytes]) -> bytes:
    """The entry, which is made if there is none. Without a key it is made every time."""
    if key is None:
        return make()
    if (data := load(kind, key)) is None:
        store(kind, key, data := make())
    return data


@cache
def code_digest() -> str | None:
    """Changes when any file of the package is written. None if one was since this process imported it.

    The files are not read, which would take longer than most entries save.
    """
    try:
        files = sorted(_files(str(_PACKAGE)))
    except OSError:
        return None
    if any(changed > harmtrace._IMPORTED for *_, changed in files):
        return None
    return sha256(ascii((sys.version, files)).encode()).hexdigest()


def _files(folder: str) -> Iterator[tuple[str, int, int, int]]:
    for entry in list(os.scandir(folder)):
        if not entry.is_dir():
            status = entry.stat()
            yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        elif entry.name != "__pycache__":
            yield from _files(entry.path)


def _path(kind: str, key: str | bytes) -> Path | None:
    named = os.environ.get(VARIABLE)
    if named == OFF or not (code := code_digest()) or not (folder := Path(named) if named else _usual()):
        return None
    digest = sha256(code.encode())
    digest.update(key.encode(errors="surrogatepass") if isinstance(key, str) else key)
    return folder / f"{kind}-{digest.hexdigest()}.harmtrace"


def _usual() -> Path | None:
    from platformdirs import user_cache_path

    try:
        folder = user_cache_path("harmtrace", appauthor=False)
    except RuntimeError:  # no home
        return None
    return folder if folder.is_absolute() else None


def _checksum(path: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(_CHECKSUM)


def _trim(folder: Path) -> None:
    """The least recently used go first."""
    entries = []
    for entry in list(os.scandir(folder)):
        if _OURS.fullmatch(entry.name):
            with suppress(OSError):  # another process is trimming too
                entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    total = 0
    for count, (_, size, name) in enumerate(sorted(entries, reverse=True), 1):
        if (total := total + size) > MOST_BYTES or count > MOST_ENTRIES:
            with suppress(OSError):
                Path(name).unlink()
