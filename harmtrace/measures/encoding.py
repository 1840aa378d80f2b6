"""Holds songs as the kernels read them: as integer codes, end to end in one array."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeAlias, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int32]
T = TypeVar("T")

_derived: "WeakKeyDictionary[Encoded, dict[Hashable, object]]" = WeakKeyDictionary()


@frozen(eq=False)
class Encoded:
    """The codes that `Measure.encode` gave for many songs."""

    codes: Codes
    starts: NDArray[np.int64]  # where each song starts, from 0, then where the last one ends

    @classmethod
    def of(cls, songs: Iterable[Codes]) -> "Encoded":
        """Puts the codes of single songs end to end."""
        each = list(songs)
        starts = np.cumsum([0, *map(len, each)], dtype=np.int64)
        return cls(np.concatenate([np.empty(0, np.int32), *each]), starts)

    @classmethod
    def joined(cls, parts: list["Encoded"]) -> "Encoded":
        """Puts several groups of songs end to end."""
        if len(parts) == 1:  # it may be mapped from a file, and should stay there
            return parts[0]
        starts = np.concatenate([[0], *(np.diff(part.starts) for part in parts)]).cumsum(dtype=np.int64)
        return cls(cls.of(part.codes for part in parts).codes, starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, songs: slice) -> "Encoded":
        """Gives some consecutive songs, without copying their codes."""
        first, stop, _ = songs.indices(len(self))
        if stop - first == len(self):
            return self
        starts = self.starts[first : stop + 1]
        return Encoded(self.codes[starts[0] : starts[-1]], starts - starts[0])

    def take(self, songs: NDArray[np.intp]) -> "Encoded":
        """Gives a copy of the codes of these songs."""
        spans = zip(self.starts[songs].tolist(), self.starts[songs + 1].tolist(), strict=True)
        return Encoded.of(self.codes[start:stop] for start, stop in spans)

    def derived(self, key: Hashable, make: Callable[["Encoded"], T]) -> T:
        """Gives `make(self)`, and keeps it under a key, as one corpus meets one query after another."""
        known = _derived.setdefault(self, {})
        if key not in known:
            known[key] = make(self)
        return cast(T, known[key])

    def song(self, index: int) -> Codes:
        """Gives the codes of one song."""
        return self.codes[self.starts[index] : self.starts[index + 1]]
