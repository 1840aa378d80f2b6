"""The parts of a corpus, which are whole indexes and the lists of songs between them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from os import PathLike
from typing import TypeAlias, cast

from attrs import frozen

from harmtrace.formats import Source
from harmtrace.formats.arguments import SongLike, is_many, readings_by_source
from harmtrace.formats.index_signature import is_index
from harmtrace.formats.objects import SongObject
from harmtrace.formats.sources import Origin, warn_of
from harmtrace.music import Song
from harmtrace.retrieval.index import Index


@frozen
class Sourced:
    """A song with the file that it was read from, by which an index knows a later edition of it."""

    song: Song
    origin: Origin | None


Collection: TypeAlias = Iterable[SongLike | Sourced | Index] | Song | Source | SongObject
CorpusPart: TypeAlias = list[Song] | Index


def items_in(collection: Collection) -> Iterator[Sourced | Index]:
    """Gives the songs as they are read, and the indexes unread."""
    many = is_many(collection) and not isinstance(collection, Index)
    for item in cast(Iterable[SongLike | Sourced | Index], collection if many else [collection]):
        if isinstance(item, str | PathLike) and is_index(item):
            item = Index(item)
        if isinstance(item, Sourced | Index):
            yield item
        elif isinstance(item, Song):
            yield Sourced(item, None)
        else:
            [found] = readings_by_source([item])
            warn_of(found)
            yield from (Sourced(song, origin) for song, _, origin in found if isinstance(song, Song))


def parts_of(collection: Collection) -> Iterator[CorpusPart]:
    """Gives each index, and each run of songs between them as a list."""
    for kind, items in groupby(items_in(collection), type):
        if issubclass(kind, Index):
            yield from cast(Iterator[Index], items)
        else:
            yield [item.song for item in cast(Iterator[Sourced], items)]
