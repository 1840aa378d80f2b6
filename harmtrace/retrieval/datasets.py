"""One corpus for evaluation out of several collections, with versions labelled and copies removed."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike

from attrs import evolve, field, frozen

from harmtrace.errors import HarmTraceError
from harmtrace.formats import HarmTraceWarning, Source, scan
from harmtrace.formats.index_signature import is_index
from harmtrace.formats.sources import INLINE
from harmtrace.music import Chord, Song
from harmtrace.music.titles import tunes_of
from harmtrace.retrieval.checkouts import DATASETS, ChartSource, chart_sources
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.song_ids import unique_ids
from harmtrace.retrieval.versions import copy_groups

# "CD2 - 07 - Title", "07 Title" and "04 Album  08 Title", but neither "502 Blues" nor "26-2"
_TRACK = re.compile(r"^(?:(?:CD\d+ - )?\d\d - |0\d (?!.*  )|\d\d .*?  \d\d )")
_ANY_TRACK = re.compile(r"^\d\d ")


@frozen
class Gathered:
    """A gathered corpus. `read` and `kept` count the songs of each source."""

    songs: Sequence[Song] = field(repr=False)
    read: Mapping[str, int]
    kept: Mapping[str, int]


def gather(places: Iterable[Source] | Source, only: Iterable[str] | str = ()) -> Gathered:
    """Makes a corpus from checkouts of public collections and any other sources. It warns of bad files.

    Of the checkouts, `only` takes "jazz", "pop", or the collections that it names.
    """
    return assembled(located(places, only, _warn), _readable)


def located(
    places: Iterable[Source] | Source, only: Iterable[str] | str, warn: Callable[[str], None]
) -> list[ChartSource]:
    """Gives what there is to read. It is sorted, so the same checkouts always make the same corpus."""
    names = [only] if isinstance(only, str) else list(only)
    given = [places] if isinstance(places, str | PathLike) else places
    found = {each for place in given for each in chart_sources(place, names, warn)}
    known = {dataset.style for dataset in DATASETS} | {each.source for each in found}
    if unknown := [name for name in names if name not in known]:
        sources = dict.fromkeys(dataset.source.format("NAME") for dataset in DATASETS)
        raise HarmTraceError(
            f"no checkout here has {unknown[0]!r}: choose from jazz, pop, {', '.join(sources)}"
        )
    if not found:
        raise HarmTraceError("these checkouts have no charts to gather")
    return sorted(found, key=lambda each: (each.rank, each.source, each.folder, each.path))


def assembled(
    found: Sequence[ChartSource], read: Callable[[list[str]], Iterable[tuple[Song, str]]]
) -> Gathered:
    """Makes the corpus. `read` gives the songs at some paths, each with its path."""
    by_path = {each.path: each for each in found}
    songs = [_labelled(song, by_path[path]) for song, path in read(list(by_path))]
    counts = Counter(song.extra["source"] for song in songs)
    songs = [song for song in songs if any(isinstance(event.chord, Chord) for event in song.chords)]
    tunes = tunes_of(["" if song.work else song.title or "" for song in songs])
    works = defaultdict[str, list[Song]](list)
    for song, id, tune in zip(songs, unique_ids([song.id for song in songs]), tunes, strict=True):
        work = song.work or tune or str(id)
        works[work].append(evolve(song, id=id, work=work))
    kept = [group[first] for _, group in sorted(works.items()) for first, *_ in copy_groups(group)]
    return Gathered(kept, counts, Counter(song.extra["source"] for song in kept))


def _labelled(song: Song, place: ChartSource) -> Song:
    """A song that has been gathered before keeps its source and its id."""
    if isinstance(song.extra.get("source"), str) and song.work:
        return song
    extra = {"stated_source" if name == "source" else name: value for name, value in song.extra.items()}
    name = f"{place.folder}{song.id}"
    id = name if name.partition(":")[0] == place.source else f"{place.source}/{name}"
    return evolve(song, id=id, title=_title(song, place), extra={"source": place.source} | extra)


def _title(song: Song, place: ChartSource) -> str | None:
    """A file that holds one song and no title is most likely called after it."""
    name = (song.id or "").rpartition("/")[2]
    is_named = not (re.search(r":\d+$", name) or name in (INLINE, "stdin") or place.folder)
    if not (title := song.title or (name if is_named else None)):
        return None
    title = title if " " in title else title.replace("_", " ")
    plain = _TRACK.sub("", title)
    return (_ANY_TRACK.sub("", title) if place.numbered and plain == title else plain) or title


def _readable(paths: list[str]) -> Iterator[tuple[Song, str]]:
    for path in paths:
        for result in Index(path) if is_index(path) else scan(path):
            if isinstance(result, HarmTraceError):
                _warn(str(result))
            else:
                yield result, path


def _warn(message: str) -> None:
    warnings.warn(message, HarmTraceWarning, stacklevel=3)
