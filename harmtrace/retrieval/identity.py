"""Which songs are the same song, and what to call those that only share an id."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import NamedTuple

from harmtrace.formats import Source
from harmtrace.formats.sources import INLINE

_NO_NAME = re.compile(rf"(?:{INLINE}|stdin)(?::\d+)?")
_NAME_AND_PLACE = re.compile(r"(.*?)(?::(\d+))?", re.DOTALL)
_ALWAYS_NUMBERED = (".jsonl", ".ndjson")  # so an id that is just the file's name is a stated one


class Entry(NamedTuple):
    """A song in an index. Its `content` is a copy's too, and an edition of it shares one of its `marks`."""

    id: str | None
    content: str
    marks: Sequence[str]


class Origin:
    """The source that songs were read from, if that is known."""

    def __init__(self, source: Source | None = None) -> None:
        # os.path, unlike pathlib, takes inline chords that are too long for a file name.
        self._path = Path(source) if source and source != "-" and os.path.exists(source) else None  # noqa: PTH110

    def entry(self, id: str | None, title: str | None, record: bytes) -> Entry:
        marks = self._marks(id, " ".join((title or "").casefold().split()))
        return Entry(id, _digest(record), [_digest(ascii(mark).encode()) for mark in marks])

    def _marks(self, id: str | None, title: str) -> list[tuple[str, ...]]:
        """An id that was made from a file's name says nothing of songs from other files."""
        if id is None or _NO_NAME.fullmatch(id):
            return []
        name, place = _NAME_AND_PLACE.fullmatch(id).groups()  # type: ignore[union-attr]
        if (files := self._files.get(id)) and not files[0].lower().endswith(_ALWAYS_NUMBERED):
            return [mark for file in files for mark in (("file", file), ("in", file, title or "1"))]
        if place and (files := self._files.get(name)):  # a title outlasts a change of order
            return [("in", file, title or place) for file in files]
        within: list[tuple[str, ...]] = [("source", self._real_path, id)] if self._path else []
        if within and id.isdecimal() and not title:  # two collections may well both have a song 1
            return within
        return [*within, ("id", id, title)]

    @cached_property
    def _real_path(self) -> str:
        return os.path.realpath(self._path or "")

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The files that each default id may stand for."""
        found = defaultdict[str, list[str]](list)
        if self._path and self._path.is_dir():
            for file in filter(os.path.isfile, sorted(self._path.rglob("*"))):
                name = file.relative_to(self._path)
                for each in {name, name.with_suffix("")}:
                    found[each.as_posix()].append(os.path.realpath(file))
        elif self._path and self._path.is_file():
            found[self._path.stem].append(os.path.realpath(self._path))
        return found


def unique_ids(ids: Sequence[str | None]) -> list[str | None]:
    """The first song with an id keeps it, and later ones become `id~2`, `id~3` and so on."""
    taken, seen = set(ids), set[str]()
    numbers = defaultdict[str, Iterable[int]](lambda: count(2))
    unique: list[str | None] = []
    for id in ids:
        if id is not None:
            if id in seen:
                id = next(name for number in numbers[id] if (name := f"{id}~{number}") not in taken)
                taken.add(id)
            seen.add(id)
        unique.append(id)
    return unique


class Merged(NamedTuple):
    kept: list[int]  # positions among the new entries and then the stored ones, in the order of the index
    ids: list[str | None]
    replaced: list[str | None]  # the ids of stored songs that gave way to another edition
    renamed: list[str | None]  # the new ids of songs that only shared one


def merged(new: Sequence[Entry], stored: Sequence[Entry]) -> Merged:
    """Copies count once. A new edition takes the place and id of a stored song, never of a new one."""
    places = _distinct(stored)
    free, heirs = set(places.values()), dict[int, int]()
    by_mark = defaultdict[str, deque[int]](deque)
    for place in places.values():
        for mark in stored[place].marks:
            by_mark[mark].append(place)

    def claim(place: int, at: int) -> None:
        free.remove(place)
        heirs[place] = at

    def earlier_edition(entry: Entry) -> int | None:
        for mark in entry.marks:
            while by_mark[mark]:
                if (place := by_mark[mark].popleft()) in free:
                    return place
        return None

    arrivals = _distinct(new)
    for content in arrivals.keys() & places.keys():
        claim(places[content], arrivals.pop(content))
    added, replaced = [], []
    for at in arrivals.values():
        if (earlier := earlier_edition(new[at])) is None:
            added.append(at)
        else:
            claim(earlier, at)
            replaced.append(stored[earlier].id)
    wanted = [stored[place].id for place in places.values()] + [new[at].id for at in added]
    ids = unique_ids(wanted)
    kept = [heirs.get(place, len(new) + place) for place in places.values()] + added
    return Merged(kept, ids, replaced, [id for id, old in zip(ids, wanted, strict=True) if id != old])


def _distinct(entries: Sequence[Entry]) -> dict[str, int]:
    first: dict[str, int] = {}
    for at, entry in enumerate(entries):
        first.setdefault(entry.content, at)
    return first


def _digest(data: bytes) -> str:
    """Short, and it keeps the names of the user's folders out of a file that may be shared."""
    return blake2b(data, digest_size=10).hexdigest()
