"""Ways to write a file so that it is either whole or untouched."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from harmtrace.errors import HarmTraceError
from harmtrace.store import header_of


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Gives a stream whose bytes replace the file if the block ends well. A pipe or device is added to."""
    if is_stream(path):
        number = _descriptor(path)
        # Opening /dev/stdout anew would empty the file that the shell opened, or write over its start.
        with _blaming(path), path.open("wb") if number is None else os.fdopen(os.dup(number), "wb") as stream:
            yield stream
        return
    from shutil import copyfileobj  # both are slow to import
    from tempfile import TemporaryFile

    # This file has no name, so even a killed process leaves nothing behind. It lies beside the target,
    # since the system's folder for temporary files may be held in memory.
    with _blaming(path), TemporaryFile(dir=writable(path).parent) as stream:
        yield stream
        stream.seek(0)
        with replacing(path) as draft, draft.open("wb") as copy:
            copyfileobj(stream, copy)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty draft, which takes the place of the plain file `path` if the block ends well."""
    target = writable(path)
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    with _blaming(path):
        try:
            draft.touch(exist_ok=False)
            keep_mode(target, draft)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def writable(path: Path) -> Path:
    """Gives the file behind any links. It refuses a read-only one, which a rename would replace anyway."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    return Path(os.path.realpath(path))


def keep_mode(target: Path, draft: Path) -> None:
    """Gives a draft the permissions of the file that it will replace."""
    if target.exists():
        draft.chmod(stat.S_IMODE(target.stat().st_mode))


def is_stream(path: Path) -> bool:
    """Tells whether a path is a device, a pipe or an inherited descriptor, none of which can be replaced."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def holds_data(path: Path) -> bool:
    """Tells whether a path is a plain file that is not empty."""
    return path.exists() and not is_stream(path) and path.stat().st_size > 0


def check_kind(path: Path, kind: str, recognises: Callable[[bytes], bool]) -> None:
    """Refuses a place for a file of some kind, unless it is free or holds one whose header is recognised."""
    if is_stream(path):
        raise HarmTraceError(f"{kind} needs a plain file to go to", str(path))
    if holds_data(path) and not recognises(header_of(path)):
        raise HarmTraceError(f"this is not {kind}, so it is not replaced by one", str(path))


@contextmanager
def turn_at(path: Path) -> Iterator[None]:
    """Waits for a file's other writers, in any process. The system frees the lock of one that is killed."""
    from filelock import FileLock  # slow to import

    target = path.resolve()
    lock = target.with_name(f".{target.name[:100]}.lock")
    if not target.parent.exists():  # filelock would make it
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    with _blaming(path), FileLock(lock):
        try:
            yield
        finally:
            if os.name == "posix":  # a waiter sees that it is gone and starts again; Windows clears up itself
                lock.unlink(missing_ok=True)


def _descriptor(path: Path) -> int | None:
    """Gives the N of /dev/fd/N, also where links such as /dev/stdout lead to it."""
    seen = set()
    while (path := Path(os.path.realpath(path.parent), path.name)) not in seen:
        seen.add(path)
        if path.name.isdecimal() and path.parent == Path("/dev/fd").resolve():
            return int(path.name)
        if path.is_symlink():
            path = path.parent / path.readlink()
    return None


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Makes errors name the file that the user knows, and not one of its drafts."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise
