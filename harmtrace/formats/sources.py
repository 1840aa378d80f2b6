"""Reads the songs of a source, which is a file, a folder, "-", inline chords, or a stream or a table."""

import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path, PurePath
from typing import Any, BinaryIO, NamedTuple

from harmtrace.errors import HarmTraceError, expect
from harmtrace.formats import checkouts, foreign, registry
from harmtrace.formats.document import Document, ForeignFile, Format
from harmtrace.formats.notices import Notice, summed_up
from harmtrace.formats.objects import SongObject, is_music21, is_song_object
from harmtrace.music import Key, Song
from harmtrace.music.notation import DO_RE_MI, NUMERALS, Notation

MAX_FILE_BYTES = 128 * 2**20
MAX_EXPANSION = 500_000  # chords in a file, beyond one for each of its bytes
MAX_FAULTS_IN_A_ROW = 1_000  # after which a file is taken for junk
INLINE = "inline"  # the id of chords that come from no file

Source = str | os.PathLike[str]

_NEVER_IN_A_PATH = re.compile(r"[|\n{\0\ud800-\udfff]|://")
_PATH_SIGN = re.compile(
    r"""
      ^[/~.] | \\ | \S/$                    # ./tunes, tunes\blues, Tunes/
    | \.[A-Za-z]\w{1,7}$                    # blues.txt, but not N.C
    | (?:^|\s)[a-z][a-z_-]{2,}+\d*+/        # old/Blues, but not C:maj/3
    | /(?!major|omit)[a-z]{4}               # Charts/blues, but not Cm/maj7
    | ^(?:[a-z][a-z_-]{4}|[I-Zi-z][a-z]{3})\S*+$  # corpus, Tunes, but not dm7
    """,
    re.VERBOSE,
)


class HarmTraceWarning(UserWarning):
    """This warns that input was read, but in a way that its author should know about."""


class Origin(NamedTuple):
    """This names the file that a song was read from, and the start of the song's default id."""

    path: Path
    name: str


class ReadResult(NamedTuple):
    """This holds a song with its warnings.

    `result` may be an error instead, or None for something skipped.
    """

    result: Song | HarmTraceError | None
    notices: tuple[Notice, ...] = ()
    origin: Origin | None = None


def _warn(message: str) -> None:
    warnings.warn(message, HarmTraceWarning, stacklevel=2)


def warn_of(found: Iterable[ReadResult]) -> None:
    """Gives the warnings of these readings as `HarmTraceWarning`s, with a repeated one summed up."""
    for line in summed_up(notice for reading in found for notice in reading.notices):
        _warn(line)


def read(
    source: Source | SongObject,
    format: str | None = None,
    *,
    notation: str | None = None,
    key: Key | str | None = None,
) -> list[Song]:
    """Gives the songs in a source, and raises a `HarmTraceError` at the first fault.

    `format` is a name in `FORMATS`, and is detected if it is not given. `notation` and `key` are as in
    `scan`.
    """
    warn_of(found := faultless(readings(source, format, notation=notation, key=key)))
    return songs_of(found)


def faultless(found: Iterable[ReadResult]) -> list[ReadResult]:
    """Gives all the readings, or raises the first error among them, after its warnings."""
    kept = []
    for reading in found:
        if isinstance(reading.result, HarmTraceError):
            warn_of([reading])
            raise reading.result
        kept.append(reading)
    return kept


def songs_of(found: Iterable[ReadResult]) -> list[Song]:
    """Gives the songs among these readings."""
    return [reading.result for reading in found if isinstance(reading.result, Song)]


def one_song(source: Song | Source | SongObject, *, key: Key | str | None = None) -> Song:
    """Gives the only song in a source, or the `Song` that it is given. `key` is as in `read`."""
    if isinstance(source, Song):
        return source
    if not (isinstance(source, str | os.PathLike) or is_song_object(source)):
        raise HarmTraceError(f"expected chords, a path or a Song, not {type(source).__name__}")
    songs = read(source, key=key)
    if len(songs) != 1:
        place = type(source).__name__ if is_song_object(source) else str(source)
        raise HarmTraceError(
            f"it holds {len(songs)} songs, and one is needed here: choose it with `pick`", place
        )
    return songs[0]


def scan(
    source: Source | SongObject,
    format: str | None = None,
    *,
    notation: str | None = None,
    key: Key | str | None = None,
    warn: Callable[[str], None] = _warn,
) -> Iterator[Song | HarmTraceError]:
    """Yields the songs in a source, with an error in the place of each one that cannot be read.

    `format` is a name in `FORMATS`, and is detected if it is not given. `notation`, such as "german,
    lower-minor", says how typed chords are spelled where a song leaves it open. Numerals count from `key` in
    a song that states none. `warn` is called with each warning.
    """

    def results(found: Iterator[ReadResult]) -> Iterator[Song | HarmTraceError]:
        for result, notices, _ in found:
            for notice in notices:
                warn(str(notice))
            if result is not None:
                yield result

    return results(readings(source, format, notation=notation, key=key))


def readings(
    source: Source | SongObject,
    format: str | None = None,
    *,
    notation: str | None = None,
    key: Key | str | None = None,
    title: str | None = None,
) -> Iterator[ReadResult]:
    """Gives what `scan` does, but each song comes with its file and its warnings, of which none is shown.

    If the caller will pick a song by its `title`, a reader may save the time of reading the others.
    """
    reader = _SourceReader(
        registry.named(format) if format else None,
        Notation.parse(notation or ""),
        Key.parse(key) if isinstance(key, str) else key,
        title,
    )
    if not isinstance(source, str | os.PathLike):
        if not is_song_object(source):
            expect("a source", source, str | os.PathLike, "a path, or chords as text")
        return reader.music21(source) if is_music21(source) else reader.table(source)
    if source == "-":
        return reader.stream(sys.stdin.buffer, "stdin", place="standard input")
    if isinstance(source, str) and not _names_a_path(source):
        return reader.content(source, INLINE, place="")
    path = Path(source)
    return reader.tree(path) if os.path.isdir(path) else reader.file(path, path.stem)  # noqa: PTH112


def readings_of(content: bytes | str, file_name: str = "", key: Key | None = None) -> Iterator[ReadResult]:
    """Gives the `readings` of content that is in memory. Nothing is read from the disk, whatever it says.

    `file_name` only suggests its format and its songs' ids. Bytes are read as a file is, so that a slip in a
    chart is a warning. In text it is an error.
    """
    name = PurePath(file_name)
    try:
        foreign.refuse_by_suffix(name)
    except ForeignFile as error:
        return iter([ReadResult(error.at(file_name))])
    return _SourceReader(None, Notation(), key).content(content, name.stem or INLINE, file_name)


def examples() -> list[Song]:
    """Gives the model-written charts that ship in the package."""
    return read(Path(__file__).parents[1] / "examples.jsonl")


def _names_a_path(text: str) -> bool:
    # Unlike pathlib, os.path does not raise on text that is too long for a file name.
    if os.path.exists(text):  # noqa: PTH110
        return True
    if _NEVER_IN_A_PATH.search(text) or not _PATH_SIGN.search(text):
        return False
    words = text.split()[:100]  # "ii viio7/V V" and "do sol/si" are chords
    return len(words) < 2 or not any(all(map(Notation(names).reads, words)) for names in (NUMERALS, DO_RE_MI))


class _SourceReader(NamedTuple):
    """This reads sources with the user's options. Its methods yield their errors and raise none."""

    format: Format | None
    notation: Notation
    key: Key | None
    title: str | None = None

    def music21(self, source: object) -> Iterator[ReadResult]:
        return self._replace(format=registry.of_music21(source)).content("", INLINE, place="")

    def table(self, table: Any) -> Iterator[ReadResult]:
        """Reads a pandas table as the file that it would be saved as, with its index if that has names."""
        text = table.to_csv(sep="\t", index=any(table.index.names))
        return self._replace(format=self.format or registry.of_table(text)).content(text, INLINE, place="")

    def tree(self, top: Path) -> Iterator[ReadResult]:
        empty = True
        for reading in self.folder(top, top):
            if isinstance(error := reading.result, ForeignFile):
                yield ReadResult(None, (*reading.notices, Notice(error.place, f"skipped: {error.cause}")))
            else:
                empty = empty and reading.result is None
                yield reading
        if empty:
            yield ReadResult(HarmTraceError("the folder is empty of songs", str(top)))

    def folder(self, folder: Path, top: Path) -> Iterator[ReadResult]:
        try:
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
            formats = registry.FORMATS.values()
            companions = {each for path in paths for format in formats for each in format.companions(path)}
            aside = checkouts.passed_over(folder, paths)
            for path in aside:
                yield ReadResult(
                    None, (Notice(str(path), "skipped, as only the analyses of a corpus are read"),)
                )
            paths = sorted(set(paths).difference(companions, aside))
            names = _names([path for path in paths if path.is_file()])
            for path in paths:
                if path in names:
                    yield from self.file(path, (folder.relative_to(top) / names[path]).as_posix())
                elif path.is_dir() and not path.is_symlink():  # a link could lead in a circle
                    yield from self.folder(path, top)
                else:
                    cause = "skipped, as it is neither a plain file nor a plain folder"
                    yield ReadResult(None, (Notice(str(path), cause),))
        except OSError as error:
            yield ReadResult(_failure(error, folder))

    def file(self, path: Path, name: str) -> Iterator[ReadResult]:
        try:
            with path.open("rb") as stream:
                if not self.format:
                    foreign.refuse_by_suffix(path)
                yield from self.stream(stream, checkouts.telling_name(path, name), str(path), path)
        except OSError as error:
            yield ReadResult(_failure(error, path))
        except ForeignFile as error:
            yield ReadResult(error.at(str(path)))

    def stream(
        self, stream: BinaryIO, name: str, place: str, path: Path | None = None
    ) -> Iterator[ReadResult]:
        content = stream.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            yield ReadResult(HarmTraceError(f"a file may hold at most {MAX_FILE_BYTES // 2**20} MiB", place))
        else:
            yield from self.content(content, name, place, path)

    def content(
        self, content: bytes | str, name: str, place: str, path: Path | None = None
    ) -> Iterator[ReadResult]:
        """Reads one document. A format warns of a song just before it yields it, and of skipped ones last."""
        messages: list[str] = []
        origin, numbers = Origin(path, name) if path else None, count()

        def reading(result: Song | HarmTraceError | None) -> ReadResult:
            number = next(numbers)
            notices = tuple([Notice(place, message, number) for message in messages])
            messages.clear()
            placed = result.at(place) if place and isinstance(result, HarmTraceError) else result
            return ReadResult(placed, notices, origin)

        settings = self.notation, self.key, bool(self.format)
        document = Document(
            content, name, messages.append, path, *settings, file_name=place, title=self.title
        )
        try:
            empty, room, faults, doubt = True, MAX_EXPANSION + len(content), 0, ""
            for result in (self.format or registry.detect(document)).read(document):
                empty = False
                room -= len(result.chords) if isinstance(result, Song) else 0
                if room < 0:
                    raise HarmTraceError(f"repeats may add at most {MAX_EXPANSION:,} chords to a file")
                faults = 0 if isinstance(result, Song) else faults + 1
                if faults > MAX_FAULTS_IN_A_ROW:
                    raise HarmTraceError(f"the rest is skipped after {MAX_FAULTS_IN_A_ROW:,} faults in a row")
                if isinstance(result, Song) and not doubt:  # once is enough for a file
                    doubt = document.doubt_about_encoding(result)
                    messages += [doubt] if doubt else []
                yield reading(result)
            if empty:
                raise HarmTraceError("there are no chords to read")
        except HarmTraceError as error:
            yield reading(error)
        if messages:
            yield reading(None)


def _names(files: list[Path]) -> dict[Path, str]:
    """Names each file without its suffix, or with it where two songs would otherwise share an id."""
    songs = [file for file in files if not foreign.has_foreign_suffix(file)]
    claims = Counter(name for file in songs for name in {file.stem, file.name})
    return {file: file.stem if claims[file.stem] < 2 else file.name for file in files}


def _failure(error: OSError, path: Path) -> HarmTraceError:
    cause = "no such file or folder" if isinstance(error, FileNotFoundError) else str(error.strerror).lower()
    return HarmTraceError(cause, str(path))
