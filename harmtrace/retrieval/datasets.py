"""Making one corpus for evaluation out of several collections: versions labelled, and copies removed."""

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
from harmtrace.retrieval.checkouts import SHELVES, Find, finds
from harmtrace.retrieval.copies import copy_groups
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.song_ids import unique_ids

# "CD2 - 07 - Title", "07 Title" and "04 Album  08 Title", but neither "502 Blues" nor "26-2"
_TRACK = re.compile(r"^(?:(?:CD\d+ - )?\d\d - |0\d (?!.*  )|\d\d .*?  \d\d )")
_ANY_TRACK = re.compile(r"^\d\d ")


@frozen
class Gathered:
    """`read` and `kept` count the songs of each source."""

    songs: Sequence[Song] = field(repr=False)
    read: Mapping[str, int]
    kept: Mapping[str, int]


def gather(places: Iterable[Source] | Source, only: Iterable[str] | str = ()) -> Gathered:
    """From checkouts of public collections, and any other sources. A bad file costs a warning.

    Of the checkouts, `only` takes "jazz", "pop", or the collections that it names.
    """
    return assembled(located(places, only, _warn), _readable)


def located(
    places: Iterable[Source] | Source, only: Iterable[str] | str, warn: Callable[[str], None]
) -> list[Find]:
    """In an order of their own, so that the same checkouts always make the same corpus."""
    names = [only] if isinstance(only, str) else list(only)
    given = [places] if isinstance(places, str | PathLike) else places
    found = {each for place in given for each in finds(place, names, warn)}
    known = {shelf.style for shelf in SHELVES} | {each.source for each in found}
    if unknown := [name for name in names if name not in known]:
        sources = dict.fromkeys(shelf.source.format("NAME") for shelf in SHELVES)
        raise HarmTraceError(
            f"no checkout here has {unknown[0]!r}: choose from jazz, pop, {', '.join(sources)}"
        )
    if not found:
        raise HarmTraceError("these checkouts have no charts to gather")
    return sorted(found, key=lambda each: (each.rank, each.source, each.folder, each.path))


def assembled(found: Sequence[Find], read: Callable[[list[str]], Iterable[tuple[Song, str]]]) -> Gathered:
    """`read` gives the songs at some paths, each with its path."""
    by_path = {each.path: each for each in found}
    songs = [_labelled(song, by_path[path]) for song, path in read(list(by_path))]
    counts = Counter(song.extra["source"] for song in songs)
    songs = [song for song in songs if any(isinstance(event.chord, Chord) for event in song.chords)]
    tunes = tunes_of(["" if song.work else song.title or "" for song in songs])
    works = defaultdict[str, list[Song]](list)
    for song, id, tune in zip(songs, unique_ids([song.id for song in songs]), tunes, strict=True):
        work = song.work or tune or str(id)
        works[work].append(evolve(song, id=id, work=work))
    kept = [own[first] for _, own in sorted(works.items()) for first, *_ in copy_groups(own)]
    return Gathered(kept, counts, Counter(song.extra["source"] for song in kept))


def _labelled(song: Song, find: Find) -> Song:
    """A song that has been gathered before keeps its source and its id."""
    if isinstance(song.extra.get("source"), str) and song.work:
        return song
    extra = {"stated_source" if name == "source" else name: value for name, value in song.extra.items()}
    name = f"{find.folder}{song.id}"
    id = name if name.partition(":")[0] == find.source else f"{find.source}/{name}"
    return evolve(song, id=id, title=_title(song, find), extra={"source": find.source} | extra)


def _title(song: Song, find: Find) -> str | None:
    """A file that holds one song and no title is most likely called after it."""
    name = (song.id or "").rpartition("/")[2]
    is_named = not (re.search(r":\d+$", name) or name in (INLINE, "stdin") or find.folder)
    if not (title := song.title or (name if is_named else None)):
        return None
    title = title if " " in title else title.replace("_", " ")
    plain = _TRACK.sub("", title)
    return (_ANY_TRACK.sub("", title) if find.numbered and plain == title else plain) or title


def _readable(paths: list[str]) -> Iterator[tuple[Song, str]]:
    for path in paths:
        for result in Index(path) if is_index(path) else scan(path):
            if isinstance(result, HarmTraceError):
                _warn(str(result))
            else:
                yield result, path


def _warn(message: str) -> None:
    warnings.warn(message, HarmTraceWarning, stacklevel=3)
