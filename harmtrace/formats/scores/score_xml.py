"""Loads the XML of a score, plain or from a zip archive, and reads the numbers in it."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from xml.etree.ElementTree import Element

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.xml import MAX_XML_BYTES, load_xml
from harmtrace.music.scanner import quoted

CONTAINER = "META-INF/container.xml"
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{0,30})?|\.\d{1,30})")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def load_score(document: Document, suffixes: tuple[str, ...]) -> Element:
    """Gives the tree of a plain XML file, or that of the main score in a zip archive such as .mxl."""
    return load_xml(main_score(document, suffixes)[1])


def main_score(document: Document, suffixes: tuple[str, ...]) -> tuple[str | None, Document]:
    """Gives the name and the content of the main score in a zip archive. A plain file has no such name."""
    with _opened(document) as archive:
        if archive is None:
            return None, document
        names = archive.namelist()
        paths = [path for path in names if path.endswith(suffixes) and path != CONTAINER]
        # A lone score is not looked up, as some programs write a broken container.
        if len(paths) != 1 and CONTAINER in names:
            container = load_xml(evolve(document, content=_unpacked(archive, CONTAINER)))
            listed = (rootfile.get("full-path", "") for rootfile in container.iter("rootfile"))
            paths = list(filter(set(paths or names).__contains__, listed))
        if not paths:
            raise HarmTraceError("the archive has no score")
        return paths[0], evolve(document, content=_unpacked(archive, paths[0]))


def members(document: Document) -> dict[str, bytes]:
    """Gives all the files in an archive by their names, or none for a plain file."""
    with _opened(document) as archive:
        if archive and sum(each.file_size for each in archive.infolist()) > MAX_XML_BYTES:
            raise HarmTraceError(f"an archive may unpack to at most {MAX_XML_BYTES // 2**20} MiB")
        return {name: _unpacked(archive, name) for name in archive.namelist()} if archive else {}


def load_member(document: Document, name: str) -> Element | None:
    """Gives the tree of another file in the archive, if there is one."""
    with _opened(document) as archive:
        if archive is None or name not in archive.namelist():
            return None
        return load_xml(evolve(document, content=_unpacked(archive, name)))


@contextmanager
def _opened(document: Document) -> Iterator[zipfile.ZipFile | None]:
    if not (isinstance(document.content, bytes) and document.content.startswith(b"PK")):
        yield None
        return
    try:
        with zipfile.ZipFile(BytesIO(document.content)) as archive:
            yield archive
    except _DAMAGE as error:
        raise HarmTraceError(f"the archive is damaged: {error}") from None


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    # Scores use only these, and zipfile puts no bound on what it unpacks from the others.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise HarmTraceError("the archive must be packed with deflate")
    with archive.open(name) as member:
        return member.read(MAX_XML_BYTES + 1)


def number(element: Element, path: str, default: float = 0) -> float:
    """Reads the decimal number in a child element."""
    if not (text := element.findtext(path, "").strip()):
        return default
    if not _NUMBER.fullmatch(text):
        raise HarmTraceError(f"<{path}> holds {quoted(text)}, which is not a number")
    return float(text)


def whole_number(element: Element, path: str, lowest: int, highest: int, default: int = 0) -> int:
    """Reads the whole number in a child element, which must lie from `lowest` to `highest`."""
    if (value := number(element, path, default)) % 1 or not lowest <= value <= highest:
        raise HarmTraceError(f"<{path}> must be a whole number from {lowest} to {highest}")
    return int(value)
