"""Which songs are the same song, and what to call those that only share an id."""

import os
import re
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from hashlib import blake2b
from itertools import count, zip_longest
from operator import attrgetter
from typing import Any, NamedTuple

from harmtrace.formats.sources import INLINE, Origin
from harmtrace.music import Song
from harmtrace.retrieval.records import record_of, song_in

_NO_NAME = re.compile(rf"(?:{INLINE}|stdin)(?::\d+)?")
_NAME_AND_PLACE = re.compile(r"(.*?)(?::(\d+))?", re.DOTALL)
_NUMBERS = re.compile(r"(?:~\d+)+$")
_ALWAYS_NUMBERED = (".jsonl", ".ndjson")  # so an id that is just the file's name is a stated one
_INODE = "@"  # starts the mark that tells a file that was moved from a copy of it


class Entry(NamedTuple):
    """A song in an index. A copy has the same `content`, and an edition from its file shares a mark."""

    id: str | None  # which counts, if the record has another
    content: str
    marks: Sequence[str]
    record: bytes

    @classmethod
    def checked(cls, names: Sequence[Any], record: bytes) -> "Entry":
        """Makes an entry from a file's list of its id, content and marks, or raises a `TypeError`."""
        id, content, *marks = names
        if not all(isinstance(name, str) for name in ("" if id is None else id, content, *marks)):
            raise TypeError("ids and digests are text")
        return cls(id, content, marks, record)

    @property
    def title(self) -> str:
        """The song's title, in lower case and with single spaces."""
        return _plain(song_in(self.record).title)


class SourceFile(NamedTuple):
    """A plain file that songs were read from, by its real path, and the name in their default ids."""

    path: str
    name: str
    inode: int

    @classmethod
    def of(cls, origin: Origin | None) -> "SourceFile | None":
        """Gives the file of a song's origin, unless that is typed chords or a pipe."""
        if not (origin and origin.path.is_file()):
            return None
        return cls(os.path.realpath(origin.path), origin.name, origin.path.stat().st_ino)

    def marks(self, id: str, title: str) -> list[str]:
        """Gives digests of what names a song within this file, the surest first, and then of the inode."""
        name, place = _name_and_place(id)
        names: list[tuple[str, ...]]
        if id == self.name and not self.path.lower().endswith(_ALWAYS_NUMBERED):
            names = [("file", self.path), ("in", self.path, title or "1")]
        elif place and name == self.name:  # a title outlasts a change of order
            names = [("in", self.path, title or place)]
        else:
            names = [("titled", self.path, id, title), ("source", self.path, id)]
        return [*map(_mark, names), _INODE + _mark((str(self.inode),))]


def entry_of(song: Song, file: SourceFile | None) -> Entry:
    """Gives a song as it would be stored."""
    marks = file.marks(song.id, _plain(song.title)) if file and song.id is not None else []
    record = record_of(song)
    return Entry(song.id, digest_of(record), marks, zlib.compress(record, 1))


def lookup_keys(entry: Entry, playlist: bool = True) -> set[int]:
    """Gives numbers, one of which an entry shares with any that it may copy, replace or be numbered after.

    Without `playlist`, it shares none with the other songs of its playlist, which only `replace` needs.
    """
    names = [entry.content, *(mark for mark in entry.marks if not mark.startswith(_INODE))]
    if entry.id is not None:
        name, place = _name_and_place(_unnumbered(entry.id))
        names += [_NUMBERS.sub("", entry.id), *[f"{name}:"] * bool(place and playlist)]
    return {zlib.crc32(name.encode(errors="surrogatepass")) for name in names}


def unique_ids(ids: Sequence[str | None]) -> list[str | None]:
    """Numbers repeated ids: the first song keeps one, and later ones become `id~2`, `id~3` and so on."""
    taken, seen = set(ids), set[str]()
    if len(taken) == len(ids):
        return list(ids)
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
    """What becomes of an index when songs are added."""

    kept: dict[int, Entry]  # by position, the stored songs that stay, or their new editions
    added: list[Entry]
    replaced: list[str | None]  # the ids of stored songs that gave way to another edition
    renamed: list[str | None]  # the new ids of songs that only shared one


def merged(new: Sequence[Entry], stored: Mapping[int, Entry], replace: bool) -> Merged:
    """Merges new songs with the stored ones that share a lookup key with them. Copies count once.

    A new edition takes the position and id of a stored song, and never of a new one. It comes from the
    stored song's file or, with `replace`, has its id.
    """
    positions, arrivals = _distinct(stored.items()), _distinct(enumerate(new))
    # For each stored song that is added again, the index of its heir among the new ones.
    heirs = {positions[content]: arrivals.pop(content) for content in arrivals.keys() & positions.keys()}
    copies, order, added = set(heirs), list(positions.values()), list(arrivals.values())

    def pair_off(
        seekers: list[int],
        names_of: Callable[[Entry], Sequence[Hashable]],
        stored_names: Callable[[Entry], Sequence[Hashable]],
    ) -> None:
        if seekers and (free := {at: stored_names(stored[at]) for at in order if at not in heirs}):
            heirs.update(_paired({at: names_of(new[at]) for at in seekers}, free))

    pair_off(added, _marks_of_file, attrgetter("marks"))
    if replace:
        # A song that an earlier addition had to number gives up that position if it now gets its plain id.
        numbered = {heir: at for at, heir in heirs.items() if _is_numbered(stored[at].id, new[heir].id)}
        seekers = sorted({*added}.difference(heirs.values()).union(numbered))
        names = partial(_names_by_id, playlists={_name_and_place(new[at].id or "")[0] for at in seekers})
        pair_off(seekers, names, names)
        given_up = {numbered[heir] for at, heir in heirs.items() if numbered.get(heir, at) != at}
        order = [at for at in order if at not in given_up]
    added = sorted({*added}.difference(heirs.values()))
    replaced = [stored[at].id for at in order if at in heirs and at not in copies]
    for at in copies:
        if not _takes_over(new[heirs[at]], stored[at], replace):
            del heirs[at]
    entries = [new[heirs[at]] if at in heirs else stored[at] for at in order] + [new[at] for at in added]
    wanted = [stored[at].id for at in order] + [new[at].id for at in added]
    ids = unique_ids(wanted)
    entries = [entry._replace(id=id) for entry, id in zip(entries, ids, strict=True)]
    renamed = [id for id, old in zip(ids, wanted, strict=True) if id != old]
    return Merged(dict(zip(order, entries, strict=False)), entries[len(order) :], replaced, renamed)


def _paired(
    seekers: Mapping[int, Sequence[Hashable]], stored: Mapping[int, Sequence[Hashable]]
) -> dict[int, int]:
    """Pairs positions with seekers that share a name. All try one name before any tries its next."""
    named = defaultdict[Hashable, deque[int]](deque)
    for position, stored_names in stored.items():
        for name in stored_names:
            named[name].append(position)
    pairs, waiting = dict[int, int](), set(seekers)
    for names in zip_longest(*seekers.values()):
        for seeker, name in zip(seekers, names, strict=True):
            while seeker in waiting and named[name]:
                if pairs.setdefault(named[name].popleft(), seeker) == seeker:
                    waiting.remove(seeker)
    return pairs


def _names_by_id(entry: Entry, playlists: set[str]) -> list[Hashable]:
    """Gives the names by which `replace` pairs a song: its title in one of these playlists, and its id."""
    if entry.id is None or _NO_NAME.fullmatch(entry.id):
        return []
    name, place = _name_and_place(_unnumbered(entry.id))
    title = entry.title if place and name in playlists else ""
    return [(name, title) if title else entry.id, entry.id]


def _takes_over(copy: Entry, stored: Entry, replace: bool) -> bool:
    """A song stays with its own file, even if that has moved, or else an edit to a copy would replace it."""
    has_a_file = any(mark.startswith(_INODE) for mark in stored.marks)
    return bool(copy.marks) and (replace or not has_a_file or not set(copy.marks).isdisjoint(stored.marks))


def _marks_of_file(entry: Entry) -> list[str]:
    """A song from an older index may have a mark of its id and title alone, which names no file."""
    if not entry.marks or any(mark.startswith(_INODE) for mark in entry.marks):
        return [mark for mark in entry.marks if not mark.startswith(_INODE)]
    ids = {entry.id or "", _unnumbered(entry.id or "")}
    fileless = {_mark(("id", id, entry.title)) for id in ids}
    return [mark for mark in entry.marks if mark not in fileless]


def _name_and_place(id: str) -> tuple[str, str | None]:
    return _NAME_AND_PLACE.fullmatch(id).group(1, 2)  # type: ignore[union-attr,return-value]


def _unnumbered(id: str) -> str:
    return re.sub(r"~\d+$", "", id)


def _is_numbered(stored: str | None, given: str | None) -> bool:
    return stored is not None and stored != given and _unnumbered(stored) == given


def _plain(title: str | None) -> str:
    return " ".join((title or "").casefold().split())


def _mark(words: tuple[str, ...]) -> str:
    return digest_of(ascii(words).encode())


def _distinct(entries: Iterable[tuple[int, Entry]]) -> dict[str, int]:
    """Gives, for each content, the number of the first entry that has it."""
    first: dict[str, int] = {}
    for at, entry in entries:
        first.setdefault(entry.content, at)
    return first


def digest_of(data: bytes) -> str:
    """Gives a short digest, which also keeps the user's paths out of a file that may be shared."""
    return blake2b(data, digest_size=10).hexdigest()
