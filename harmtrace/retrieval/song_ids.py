"""Which songs are the same song, and what to call those that only share an id."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from hashlib import blake2b
from itertools import count, zip_longest
from typing import NamedTuple, TypeAlias

from harmtrace.formats.sources import INLINE, Origin

_NO_NAME = re.compile(rf"(?:{INLINE}|stdin)(?::\d+)?")
_NAME_AND_PLACE = re.compile(r"(.*?)(?::(\d+))?", re.DOTALL)
_ALWAYS_NUMBERED = (".jsonl", ".ndjson")  # so an id that is just the file's name is a stated one
_INODE = "@"  # starts the mark that tells a file that was moved from a copy of it

_Names: TypeAlias = Callable[[int], Sequence[Hashable]]  # by which the song at a position may be paired


class Entry(NamedTuple):
    """A song in an index. A copy has the same `content`, and an edition from its file shares a mark."""

    id: str | None
    content: str
    marks: Sequence[str]


class Home(NamedTuple):
    """A plain file that songs were read from, by its real path, and the name in their default ids."""

    file: str
    name: str
    inode: int

    @classmethod
    def of(cls, origin: Origin | None) -> "Home | None":
        if not (origin and origin.path.is_file()):
            return None
        return cls(os.path.realpath(origin.path), origin.name, origin.path.stat().st_ino)

    def marks(self, id: str, title: str) -> list[tuple[str, ...]]:
        """Gives what names the song within this file, the surest first."""
        name, place = _name_and_place(id)
        if id == self.name and not self.file.lower().endswith(_ALWAYS_NUMBERED):
            return [("file", self.file), ("in", self.file, title or "1")]
        if place and name == self.name:  # a title outlasts a change of order
            return [("in", self.file, title or place)]
        return [("titled", self.file, id, title), ("source", self.file, id)]


def entry_of(id: str | None, title: str | None, record: bytes, home: Home | None = None) -> Entry:
    if home is None or id is None:
        return Entry(id, _digest(record), [])
    inode = _INODE + _mark((str(home.inode),))
    return Entry(id, _digest(record), [*map(_mark, home.marks(id, _plain(title))), inode])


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


def merged(
    new: Sequence[Entry], stored: Sequence[Entry], title_at: Callable[[int], str | None], replace: bool
) -> Merged:
    """Copies count once. A new edition takes the place and id of a stored song, never of a new one.

    An edition comes from the stored song's own file or, with `replace`, has its id. `title_at` takes a
    position among the new entries and then the stored ones.
    """
    places, arrivals = _distinct(stored), _distinct(new)
    heirs = {places[content]: arrivals.pop(content) for content in arrivals.keys() & places.keys()}
    copies, order, added = set(heirs), list(places.values()), list(arrivals.values())

    def pair_off(seekers: list[int], of_new: _Names, of_stored: _Names) -> None:
        free = [place for place in order if place not in heirs] if seekers else []
        heirs.update(_paired(seekers, of_new, free, of_stored) if free else {})

    pair_off(added, lambda at: _marks_of_file(new[at], title_at(at)), lambda place: stored[place].marks)
    if replace:
        # A song that an earlier addition had to number gives up that place if it now gets its own id.
        numbered = {at: place for place, at in heirs.items() if _is_numbered(stored[place].id, new[at].id)}
        seekers = sorted({*added}.difference(heirs.values()).union(numbered))
        lists = {_name_and_place(new[at].id or "")[0] for at in seekers}

        def names(entry: Entry, at: int) -> list[Hashable]:
            if entry.id is None or _NO_NAME.fullmatch(entry.id):
                return []
            name, place = _name_and_place(_unnumbered(entry.id))
            title = _plain(title_at(at)) if place and name in lists else ""
            return [(name, title) if title else entry.id, entry.id]

        pair_off(seekers, lambda at: names(new[at], at), lambda place: names(stored[place], len(new) + place))
        given_up = {numbered[at] for place, at in heirs.items() if numbered.get(at, place) != place}
        order = [place for place in order if place not in given_up]
    added = sorted({*added}.difference(heirs.values()))
    replaced = [stored[place].id for place in order if place in heirs and place not in copies]
    for place in copies:
        if not _takes_over(new[heirs[place]], stored[place], replace):
            del heirs[place]
    wanted = [stored[place].id for place in order] + [new[at].id for at in added]
    ids = unique_ids(wanted)
    kept = [heirs.get(place, len(new) + place) for place in order] + added
    return Merged(kept, ids, replaced, [id for id, old in zip(ids, wanted, strict=True) if id != old])


def _paired(seekers: list[int], of_seeker: _Names, places: list[int], of_place: _Names) -> dict[int, int]:
    """Gives places to the seekers that share a name with them. All try one name before any tries its next."""
    named = defaultdict[Hashable, deque[int]](deque)
    for place in places:
        for name in of_place(place):
            named[name].append(place)
    pairs, waiting = dict[int, int](), set(seekers)
    for names in zip_longest(*map(of_seeker, seekers)):
        for at, name in zip(seekers, names, strict=True):
            while at in waiting and named[name]:
                if pairs.setdefault(named[name].popleft(), at) == at:
                    waiting.remove(at)
    return pairs


def _takes_over(copy: Entry, stored: Entry, replace: bool) -> bool:
    """A song stays with its own file, even if that has moved, or else an edit to a copy would replace it."""
    has_a_file = any(mark.startswith(_INODE) for mark in stored.marks)
    return bool(copy.marks) and (replace or not has_a_file or not set(copy.marks).isdisjoint(stored.marks))


def _marks_of_file(entry: Entry, title: str | None) -> list[str]:
    """A song from an older index may have a mark of its id and title alone, which names no file."""
    ids = {entry.id or "", _unnumbered(entry.id or "")}
    fileless = {_mark(("id", id, _plain(title))) for id in ids}
    return [mark for mark in entry.marks if mark not in fileless and not mark.startswith(_INODE)]


def _name_and_place(id: str) -> tuple[str, str | None]:
    return _NAME_AND_PLACE.fullmatch(id).group(1, 2)  # type: ignore[union-attr,return-value]


def _unnumbered(id: str) -> str:
    return re.sub(r"~\d+$", "", id)


def _is_numbered(stored: str | None, given: str | None) -> bool:
    return stored is not None and stored != given and _unnumbered(stored) == given


def _plain(title: str | None) -> str:
    return " ".join((title or "").casefold().split())


def _mark(words: tuple[str, ...]) -> str:
    return _digest(ascii(words).encode())


def _distinct(entries: Sequence[Entry]) -> dict[str, int]:
    first: dict[str, int] = {}
    for at, entry in enumerate(entries):
        first.setdefault(entry.content, at)
    return first


def _digest(data: bytes) -> str:
    """Short, and it keeps the names of the user's folders out of a file that may be shared."""
    return blake2b(data, digest_size=10).hexdigest()
