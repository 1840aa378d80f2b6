"""Where commands read from."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

from click.exceptions import Exit, UsageError

import harmtrace
from harmtrace.cli.messages import complain, warn_of
from harmtrace.cli.options import Force, From, NotationNames, Output, usage
from harmtrace.cli.outputs import is_among, is_an_input
from harmtrace.cli.parameters import Group
from harmtrace.errors import HarmTraceError
from harmtrace.files import holds_data
from harmtrace.formats import registry, scan
from harmtrace.formats.index_signature import is_index
from harmtrace.formats.notices import Notice
from harmtrace.formats.sources import Origin, ReadResult, readings
from harmtrace.music import Key, Song
from harmtrace.music.labels import is_chord


class Inputs:
    """Reads sources, reporting each fault as it comes. Leaving the block after one exits with status 1.

    If the output would replace a file, it exits as soon as the sources are read, unless it is forced.
    """

    def __init__(self, output: Output, force: Force, from_: From, notation: NotationNames) -> None:
        usage("--notation", lambda: scan("C", notation=notation))
        if from_:
            usage("--from", lambda: registry.named(from_))
        self._format, self._output, self._force, self._notation = from_, output, force, notation
        self._key: Key | None = None
        self._read = self._failed = 0
        self._warned: set[Notice] = set()

    def in_key(self, key: object) -> "Inputs":
        """Reads chords that are written as numerals in the choice of `--key`, if that is a key."""
        self._key = key if isinstance(key, Key) else None
        return self

    def stream(self, sources: Iterable[str]) -> Iterator["Song | harmtrace.retrieval.Index"]:
        """Gives songs as they are read, and indexes unread."""
        return (item for item, _, _ in self.with_sources(sources))

    def with_sources(
        self, sources: Iterable[str]
    ) -> Iterator[tuple["Song | harmtrace.retrieval.Index", str, Origin | None]]:
        """Gives the same, each with the source that named it and its file. Warnings follow at the end."""
        notices: list[Notice] = []
        try:
            for item, source in self._items(sources):
                if not isinstance(item, ReadResult):
                    yield item, source, None
                    continue
                notices += item.notices
                if isinstance(item.result, Song):
                    yield item.result, source, item.origin
        finally:
            self._warn(notices)

    def songs(self, sources: Iterable[str]) -> list[Song]:
        """Gives all the songs, those of indexes too."""
        return [
            song for item in self.stream(sources) for song in ([item] if isinstance(item, Song) else item)
        ]

    def readings(self, sources: Iterable[str], title: str | None = None) -> list[ReadResult]:
        """Gives the songs with their warnings, for a caller that will `warn_of` those that it uses.

        With a `title`, songs that do not fit it may be left out.
        """
        found: list[ReadResult] = []
        try:
            for item, _ in self._items(sources, title):
                found += [item] if isinstance(item, ReadResult) else map(ReadResult, item)
        except Exit:
            self.warn_of(found)  # they say why there are no songs
            raise
        return found

    def warn_of(self, found: Iterable[ReadResult]) -> None:
        """Shows the warnings that reading these songs gave."""
        self._warn([notice for reading in found for notice in reading.notices])

    def _warn(self, notices: Sequence[Notice]) -> None:
        """A song that is read twice, as a query and in the corpus, is warned of once."""
        warn_of([notice for notice in notices if notice not in self._warned])
        self._warned.update(notices)

    def _items(
        self, sources: Iterable[str], title: str | None = None
    ) -> Iterator[tuple["ReadResult | harmtrace.retrieval.Index", str]]:
        before, named = self._read, list(sources)
        if len(named) > 1 and all(is_chord(each) and not Path(each).exists() for each in named):
            raise UsageError(
                'each chord would be a song of its own: put quotes around them, as in "Dm7 G7 C"'
            )
        for source in named:
            self._protect(source)
            for item in self._scan(source, title):
                if not isinstance(item, ReadResult):
                    self._read += len(item)
                elif isinstance(item.result, HarmTraceError):
                    self.warn_of([item])
                    complain(str(item.result))
                    self._failed += 1
                    continue
                elif item.result is not None:
                    self._read += 1
                yield item, source
        if self._read == before:  # and so no output is replaced by an empty one
            raise Exit(1)
        if self._failed and self._output and holds_data(self._output) and not self._force:
            cause = f"left as it is, since {self._failed} could not be read; --force writes the rest"
            raise HarmTraceError(cause, str(self._output))

    def _scan(self, source: str, title: str | None) -> Iterable["ReadResult | harmtrace.retrieval.Index"]:
        if not is_index(source):
            return readings(source, self._format, notation=self._notation, key=self._key, title=title)
        try:
            return [harmtrace.retrieval.Index(source)]
        except HarmTraceError as error:
            return [ReadResult(error)]

    def _protect(self, source: str) -> None:
        if self._output and self._output.is_file() and _reads(source, self._output):
            raise is_an_input(self._output)

    def __enter__(self) -> "Inputs":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._failed and kind is None:
            complain(f"{self._failed} could not be read, {self._read} could")
            raise Exit(1)


InputOptions = Annotated[Inputs, Group(Inputs)]


def _reads(source: str, file: Path) -> bool:
    """Tells whether reading a source opens a file: by name, in a folder, as a key file, or as `- < file`."""
    if source == "-":
        try:
            return os.path.samestat(os.fstat(sys.stdin.fileno()), file.stat())
        except OSError:  # standard input is no file
            return False
    # os.path, unlike pathlib, takes inline chords that are too long for a file name.
    if not os.path.exists(source):  # noqa: PTH110
        return False
    path = Path(source)
    beside = (each for format in registry.FORMATS.values() for each in format.companions(path))
    return path.resolve() in file.resolve().parents or is_among(file, (path, *beside))
