"""Defines the warnings that reading gives, and sums up those that are repeated."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from contextvars import ContextVar
from typing import NamedTuple

all_warnings = ContextVar("all_warnings", default=False)  # if it is set, nothing is summed up

_FEW = 3  # songs whose warnings are each given in full, and further places that a summary names

_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_PLACES = rf"(?:(?:[a-z]+ \d[\w.-]*+(?: {_QUOTED})?|{_QUOTED})[:,] )*+"  # song 7 'Solar': bar 2:
_PARTICULARS = rf"{_QUOTED}|: .*|\d+|\b[A-H][b#]?(?: major| minor)?(?!\w)"


class Notice(NamedTuple):
    """A notice is a warning about a file. Its `message` starts with the place in the file, if it has one."""

    file: str
    message: str
    song: Hashable = None  # equal for the warnings about one song

    def __str__(self) -> str:
        return f"{self.file}: {self.message}" if self.file else self.message


def summed_up(notices: Iterable[Notice]) -> list[str]:
    """Gives one line for warnings that differ only in their place, or that are of a kind that many songs get.

    Warnings are of one kind if they differ only in the text, numbers, keys or details that they quote.
    """
    if all_warnings.get():
        return list(map(str, notices))
    causes = {notice: _split(notice)[1] for notice in notices}
    kinds = {cause: re.sub(_PARTICULARS, "", cause) for cause in set(causes.values())}
    songs = defaultdict[str, set[Hashable]](set)
    for notice, cause in causes.items():
        songs[kinds[cause]].add((notice.file, notice.song))
    groups = defaultdict[str, list[Notice]](list)
    for notice, cause in causes.items():
        groups[kinds[cause] if len(songs[kinds[cause]]) > _FEW else cause].append(notice)
    return list(map(_line, groups.values()))


def _split(notice: Notice) -> tuple[str, str]:
    """Gives the place within the file, and the cause."""
    cause = re.sub(f"^{_PLACES}", "", notice.message)
    return notice.message.removesuffix(cause).rstrip(":, "), cause


def _line(group: Sequence[Notice]) -> str:
    first, *others = group
    if not others:
        return str(first)
    places = (filter(None, (each.file * (each.file != first.file), _split(each)[0])) for each in others)
    named = list(filter(None, dict.fromkeys(map(", ".join, places))))
    listed = "; ".join(named[:_FEW]) + "; ..." * (len(named) > _FEW)
    return f"{first} (and {len(others):,} more like it{f': {listed}' if listed else ''})"
