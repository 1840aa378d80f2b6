"""Defines what a format's reader is given, and what it has to provide."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path, PurePath

from attrs import field, frozen

from harmtrace.errors import HarmTraceError
from harmtrace.music import Key, Song
from harmtrace.music.excerpts import closest
from harmtrace.music.notation import Notation
from harmtrace.music.scanner import quoted

MAX_LINE_LENGTH = 20_000_000
# No writer lets through characters that a terminal obeys, that end a line or that cannot be encoded.
CONTROLS = r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def one_line(text: str) -> str:
    """Puts text on one line, with any control codes written as Python's escapes."""
    return re.sub(CONTROLS, lambda control: ascii(control[0])[1:-1], " ".join(text.split()))


def warn_at(place: str, warn: Callable[[str], None]) -> Callable[[str], None]:
    """Gives a function that puts `place` in front of each warning and passes it on to `warn`."""
    return lambda message: warn(f"{place}: {message}")


class ForeignFile(HarmTraceError):
    """This is raised for a file that holds no songs in any known format. In a folder it is skipped."""


@frozen
class Document:
    """A document is the content of a file, of standard input or of inline text."""

    content: bytes | str
    name: str  # the id of its song, or the start of each id if it holds many
    warn: Callable[[str], None]
    path: Path | None = None
    notation: Notation = field(factory=Notation)  # as far as the user has given it
    key: Key | None = None  # for numerals in a song that states none
    format_is_given: bool = False
    file_name: str = ""  # which content without a `path` may still have
    title: str | None = None  # of the one song that is wanted

    @property
    def suffix(self) -> str:
        """Gives the file's suffix in lower case, or "" if there is no file."""
        return (self.path or PurePath(self.file_name)).suffix.lower()

    @property
    def text(self) -> str:
        """Gives the content as text, in the encoding that it seems to have."""
        return self._decoded[0]

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        """Gives the text and its encoding."""
        if isinstance(self.content, str):
            return self.content, "utf-8"
        from ftfy import guess_bytes  # slow to import, and inline chords do without it

        try:
            return guess_bytes(self.content.removeprefix(BOM_UTF8))
        except UnicodeDecodeError as error:
            cause = f"the text cannot be read in the encoding {error.encoding} ({error.reason})"
            raise HarmTraceError(f"{cause}: save it as UTF-8") from None

    def doubt_about_encoding(self, song: Song) -> str:
        """Gives a warning if some of a song's text depends on a guessed encoding, and otherwise ""."""
        for text in (song.title, *song.extra.values(), *(section.name for section in song.sections)):
            if isinstance(text, str) and not text.isascii():
                encoding = self._decoded[1].removeprefix("sloppy-")
                if not encoding.startswith("utf") and text in self.text:
                    return (
                        f"the file is not UTF-8, so its encoding is taken to be {encoding}; "
                        f"if {quoted(text)} is wrong, save it as UTF-8"
                    )
        return ""

    def wanted(self, names: Iterable[tuple[str, str | None]]) -> set[int] | None:
        """Gives the numbers of the songs to read, of those with these titles and ids. None means all."""
        return None if self.title is None else {at + 1 for at in closest(list(names), self.title)} or None

    def check_length(self, limit: int, what: str) -> None:
        """Refuses a text of more than `limit` characters. `what` names it, as in "an ABC file"."""
        if len(self.text) > limit:
            raise HarmTraceError(f"{what} may have at most {limit:,} characters")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yields the lines that are not blank, each with its number."""
        for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", self.text), 1):
            if line.end() - line.start() > MAX_LINE_LENGTH:  # before it is copied
                raise HarmTraceError(
                    f"a line may have at most {MAX_LINE_LENGTH:,} characters", f"line {number}"
                )
            if text := line[1].strip():
                yield number, text


@frozen
class Format:
    """A format has a name, the suffixes that it owns, a test of content and a reader.

    `read` yields an error for a bad song that it can go on from, and raises one otherwise.
    """

    name: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Document], bool]
    read: Callable[[Document], Iterator[Song | HarmTraceError]]
    companions: Callable[[Path], list[Path]] = lambda _: []  # read with a file, and so not on their own
