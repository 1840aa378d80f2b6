"""Where the public collections of docs/reference/corpora.md keep their charts."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harmtrace.formats import Source


class Dataset(NamedTuple):
    """A collection in a repository. The first of its `patterns` that finds files counts."""

    source: str  # {} is the name of the file
    style: str
    repository: str
    patterns: tuple[str, ...]
    numbered: bool = False  # its titles start with the number of a track


def _playlists(style: str, *patterns: str) -> Iterator[Dataset]:
    return (Dataset("ireal-{}", style, "ireal-musicxml", (f"test/data/{each}",)) for each in patterns)


# Of two copies the earlier is kept, so those with reliable keys and beats come first.
# The treebank is a style to itself: its tunes are iRb's, simplified, and too easy to find.
DATASETS = (
    Dataset("treebank", "treebank", "JazzHarmonyTreebank", ("treebank.json",)),
    *_playlists("jazz", "jazz*.txt", "dixieland*.txt"),
    Dataset("irb", "jazz", "JazzHarmonyTreebank", ("iRb_thru/*.jazz", "**/*.jazz")),
    Dataset("bunks", "jazz", "Jazz-Chord-Progressions-Corpus", ("SongDB/**/*.txt",)),
    Dataset("openewld", "jazz", "OpenEWLD", ("**/*.mxl",)),
    Dataset("biab", "jazz", "harmory", ("**/cover-song-data/[Rr][Bb]-*", "**/biab-cover_*.jams")),
    Dataset("realbook", "jazz", "harmory", ("**/real-book_*.jams",)),
    Dataset("jaah", "jazz", "harmory", ("**/jaah_*.jams",)),
    Dataset("billboard", "pop", "The-McGill-Billboard-Project", ("**/salami_chords.txt",)),
    *_playlists("pop", "pop*.txt", "country*.txt", "brendan.html"),
    Dataset("isophonics", "pop", "jams-data", ("**/[Ii]sophonics/**/*.jams",), numbered=True),
    Dataset("isophonics", "pop", "harmory", ("**/isophonics_*.jams",)),
    Dataset("casd", "pop", "CASD", ("**/*.jams",)),
)
# What to say of a checkout in which nothing is found
_EMPTY = {
    "The-McGill-Billboard-Project": "unpack billboard-2.0-salami_chords.tar.gz in it first",
    "parkR": "its changes are R data, which HarmTrace does not read",
    "openbook": "its charts are LilyPond, which HarmTrace does not read",
}
_REPOSITORIES = (*dict.fromkeys(dataset.repository for dataset in DATASETS), *_EMPTY)


class ChartSource(NamedTuple):
    """A file or folder to read. `folder` is what a song's id needs before its file's name to be unique."""

    path: str
    source: str
    rank: int = len(DATASETS)
    folder: str = ""
    numbered: bool = False


def chart_sources(place: Source, only: Sequence[str], warn: Callable[[str], None]) -> Iterator[ChartSource]:
    """Gives the charts in a checkout or a folder of checkouts. Anything else counts as one collection."""
    path = Path(os.path.abspath(place))  # noqa: PTH100 (a link goes by its own name)
    if repository := _repository(path):
        yield from _in_checkout(Path(place), repository, only, warn)
    elif os.path.isdir(path) and any(map(_repository, path.iterdir())):  # noqa: PTH112
        for each in sorted(Path(place).iterdir()):
            if each.is_dir() and not each.name.startswith("."):
                yield from chart_sources(each, only, warn)
            elif each.is_file() and not each.name.startswith("."):
                warn(f"{each}: skipped, as it lies beside the checkouts: name it to have it read")
    else:
        name = path.name if os.path.isdir(path) else path.stem  # noqa: PTH112
        yield ChartSource(os.fspath(place), name if os.path.exists(path) else "inline")  # noqa: PTH110


def _repository(path: Path) -> str | None:
    """Gives the repository that a folder holds. A download may have a suffix, as in harmory-main."""
    name = f"{path.name.casefold()}-"
    known = (each for each in _REPOSITORIES if name.startswith(f"{each.casefold()}-"))
    return next(known, None) if os.path.isdir(path) else None  # noqa: PTH112


def _in_checkout(
    top: Path, repository: str, only: Sequence[str], warn: Callable[[str], None]
) -> Iterator[ChartSource]:
    empty = True
    for rank, dataset in enumerate(DATASETS):
        if dataset.repository == repository:
            choices = (sorted(filter(Path.is_file, top.glob(pattern))) for pattern in dataset.patterns)
            files = next(filter(None, choices), [])
            shared = os.path.commonpath([file.parent for file in files] or [top])
            for file in files:
                empty, source = False, dataset.source.format(file.stem)
                if not only or dataset.style in only or source in only:
                    folder = "".join(f"{part}/" for part in file.parent.relative_to(shared).parts)
                    yield ChartSource(str(file), source, rank, folder, dataset.numbered)
    if empty:
        warn(
            f"{top}: skipped: {_EMPTY.get(repository, f'it has none of the charts that {repository} should')}"
        )
