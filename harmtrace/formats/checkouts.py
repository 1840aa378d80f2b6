"""Knows the folders of When in Rome and of DCML's corpora, which hold much besides analyses."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

_ANALYSIS = re.compile(r"analysis(?:_(?!automatic)\w+)?\.(?:txt|rntxt)")
_SIGN_OF_A_PIECE = re.compile(r"(?:analysis\w*|template)\.(?:txt|rntxt)")
# What When in Rome keeps beside an analysis: scores, a program's own analysis, and tables made from them.
_BESIDE_AN_ANALYSIS = re.compile(
    r"(?i)working$|(?:analysis|score|remote|template|feedback|automatic|human|slices|profiles|keys_and|lc\d+)"
    r"(?:_.*)?\.\w+$"
)
_HARMONIES = "harmonies"


def passed_over(folder: Path, paths: Sequence[Path]) -> list[Path]:
    """Gives those of a folder's paths that are part of a corpus, but hold none of its analyses."""
    names = {path.name for path in paths}
    if _is_dcml_checkout(folder):
        return [path for path in paths if path.name != _HARMONIES]
    if folder.name == _HARMONIES and _has_harmony_tables(folder):
        return [path for path in paths if path.suffix == ".json"]  # they describe the tables' columns
    if any(name.endswith("metadata.tsv") for name in names) and any(map(_is_dcml_checkout, paths)):
        return [path for path in paths if not _is_dcml_checkout(path)]  # a corpus of corpora
    if _is_when_in_rome(folder):
        return [path for path in paths if path.name != "Corpus"]
    others = [path for path in paths if not _ANALYSIS.fullmatch(path.name)]
    corpus = _corpus_above(folder)
    if corpus and _is_when_in_rome(corpus.parent):
        return [path for path in others if path.name == "Working" or not path.is_dir()]
    signs = (path for path in paths if _SIGN_OF_A_PIECE.fullmatch(path.name))
    if "remote.json" in names or any(_starts_with(path, rb"(?m)^m\d+\w* ") for path in signs):
        return [path for path in others if _BESIDE_AN_ANALYSIS.match(path.name)]
    return []


def telling_name(path: Path, name: str) -> str:
    """Gives the start of the ids in a file, from its usual `name`, so that it names the piece."""
    if path.suffix == ".tsv" and path.absolute().parent.name == _HARMONIES and _is_harmony_table(path):
        return re.sub(rf"(?:^|(?<=/)){_HARMONIES}/(?=[^/]*$)|\.{_HARMONIES}$", "", name)
    if "/" not in name and _ANALYSIS.fullmatch(path.name) and _starts_with(path, rb"(?m)^m\d+\w* "):
        folder = path.resolve().parent  # a movement's folder is only a number
        return "/".join([*folder.parts[1:][-1 - folder.name.isdigit() :], name])
    return name


def work_of_analysis(path: Path | None, name: str) -> str | None:
    """Names the piece whose folder holds this `analysis.txt`, or a version such as `analysis_B.txt`."""
    if not (path and _ANALYSIS.fullmatch(path.name)):
        return None
    corpus = _corpus_above(folder := path.resolve().parent)
    below = folder.relative_to(corpus) if corpus and corpus != folder else PurePosixPath(name).parent
    return below.as_posix()


def _corpus_above(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if each.name == "Corpus"), None)


def _is_when_in_rome(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in ("Corpus", "Anthology", "Code"))


def _is_dcml_checkout(folder: Path) -> bool:
    beside = (folder / name for name in ("metadata.tsv", "MS3", "notes", "measures"))
    return _has_harmony_tables(folder / _HARMONIES) and any(path.exists() for path in beside)


def _has_harmony_tables(folder: Path) -> bool:
    with suppress(OSError):
        return any(map(_is_harmony_table, folder.glob("*.tsv")))
    return False


def _is_harmony_table(path: Path) -> bool:
    return _starts_with(path, rb"\A.*\bglobal_?key\b")


def _starts_with(path: Path, pattern: bytes) -> bool:
    with suppress(OSError):  # reading the file reports it
        if path.is_file():
            with path.open("rb") as stream:
                return bool(re.search(pattern, stream.read(8192)))
    return False
