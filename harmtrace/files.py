"""Writing a file so that it is either whole or untouched."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from harmtrace.errors import HarmTraceError


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the place of `path` if the block ends well. Other streams are added to."""
    if is_stream(path):
        number = _descriptor(path)
        # Opening /dev/stdout anew would empty the file that the shell opened, or write over its start.
        with _blaming(path), path.open("wb") if number is None else os.fdopen(os.dup(number), "wb") as stream:
            yield stream
        return
    with spool(path) as stream:
        yield stream
        stream.seek(0)
        with replacing(path) as draft, draft.open("wb") as copy:
            shutil.copyfileobj(stream, copy)


@contextmanager
def spool(path: Path) -> Iterator[IO[bytes]]:
    """Room for what will go into `path`. It has no name, so even a killed process leaves nothing behind."""
    from tempfile import TemporaryFile  # slow to import

    # Beside the file, since the system's folder for such things may be held in memory.
    with _blaming(path), TemporaryFile(dir=writable(path).parent) as stream:
        yield stream


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of the plain file `path` if the block ends well."""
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
    """The file behind any links. A rename would get round its being read-only."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    return Path(os.path.realpath(path))


def keep_mode(target: Path, draft: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or a file that this process was given open: none can be replaced."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def holds_data(path: Path) -> bool:
    """Whether writing there would cost something."""
    return path.exists() and not is_stream(path) and path.stat().st_size > 0


def check_kind(path: Path, start: bytes, kind: str) -> None:
    """Refuses a place for a file of this kind if it holds anything else. Such a file begins with `start`."""
    if is_stream(path):
        raise HarmTraceError(f"{kind} needs a plain file to go to", str(path))
    if holds_data(path):
        with path.open("rb") as stream:
            if stream.read(len(start)) != start:
                raise HarmTraceError(f"this is not {kind}, so it is not replaced by one", str(path))


def _descriptor(path: Path) -> int | None:
    """The N of /dev/fd/N, also where links such as /dev/stdout lead to it."""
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
    """The user knows the file, and not its drafts."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise
