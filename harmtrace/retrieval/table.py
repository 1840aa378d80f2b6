"""Tables with a row for each song, in which a cell is a list of numbers or of words.

Each column is one flat array, so that a question about thousands of songs is a few calls of numpy.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from itertools import chain, compress, count, pairwise
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike, DTypeLike, NDArray

Integers = NDArray[np.integer[Any]]

_DTYPES = ("u1", "<u2", "<i4")
_OUTLIER = np.dtype([("place", "<u4"), ("value", "<i4")])


@frozen(eq=False)
class Column:
    """The cells of some rows, end to end. If there are `words`, each value is an index into them."""

    values: Integers
    starts: NDArray[np.int64]  # where each row starts, from 0, and then where the last one ends
    words: Sequence[str] = ()

    @classmethod
    def of(cls, cells: Sequence[Sequence[Any]]) -> Column:
        """Makes a column from cells that all hold numbers, or all hold words."""
        values, words = list(chain.from_iterable(cells)), list[str]()
        if values and isinstance(values[0], str):
            values, words = _numbered(values)
        return cls(np.array(values, np.int32), _starts(list(map(len, cells))), words)

    @classmethod
    def joined(cls, columns: Sequence[Column]) -> Column:
        """Puts columns one below the other."""
        numbers, words = _numbered([word for column in columns for word in column.words])
        renumbered = np.split(np.array(numbers, np.int32), _starts([len(each.words) for each in columns])[1:])
        values = [
            new[each.values] if each.words else each.values
            for each, new in zip(columns, renumbered, strict=False)
        ]
        return cls(np.concatenate(values), _starts(np.concatenate([each.lengths for each in columns])), words)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The number of values in each row."""
        return np.diff(self.starts)

    @property
    def rows(self) -> NDArray[np.intp]:
        """The row of each value."""
        return np.repeat(np.arange(len(self.starts) - 1), self.lengths)

    def take(self, rows: Integers) -> Column:
        """Gives these rows, with only the words that they use."""
        places, starts = _ranges(self.starts[rows], self.starts[rows + 1])
        values = self.values[places]
        if not self.words:
            return Column(values, starts)
        used = np.bincount(values, minlength=len(self.words)) > 0
        return Column((used.cumsum() - 1)[values], starts, list(compress(self.words, used)))

    def mapped(self, function: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray[Any]:
        """Gives what a function makes of each value's word. It is called once for each different word."""
        return np.fromiter(map(function, self.words), dtype, len(self.words)).take(self.values)

    def words_at(self, places: Integers | slice) -> list[str]:
        """Gives the words of the values at these places."""
        return list(map(self.words.__getitem__, self.values[places].tolist()))

    def slices(self, starts: Integers, stops: Integers) -> list[tuple[str, ...]]:
        """Gives the words of the values from each start up to its stop."""
        places, bounds = _ranges(starts, stops)
        words = tuple(self.words_at(places))
        return [words[start:stop] for start, stop in pairwise(bounds.tolist())]


@frozen(eq=False)
class SongTable:
    """Columns by name, all with the same rows."""

    columns: Mapping[str, Column]

    @classmethod
    def joined(cls, tables: Sequence[SongTable]) -> SongTable:
        """Puts one or more tables one below the other."""
        return cls({name: Column.joined([table[name] for table in tables]) for name in tables[0].columns})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).starts) - 1

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def take(self, rows: ArrayLike) -> SongTable:
        """Gives these rows, in this order."""
        return SongTable(
            {name: column.take(np.asarray(rows, np.intp)) for name, column in self.columns.items()}
        )

    def to_bytes(self) -> bytes:
        """Gives a line of JSON that describes the columns, and then each one's lengths, values and words."""
        header, pieces = [], []
        for name, column in self.columns.items():
            (lengths, length_bytes), (values, value_bytes) = _packed(column.lengths), _packed(column.values)
            words = _joined(column.words).encode(errors="surrogatepass")
            header.append([name, lengths, values, len(words)])
            pieces += [length_bytes, value_bytes, words]
        return b"".join([json.dumps(header, separators=(",", ":")).encode(), b"\n", *pieces])

    @classmethod
    def from_bytes(cls, data: bytes) -> SongTable:
        """Reads what `to_bytes` gave. Other bytes raise a `ValueError`, `TypeError` or `LookupError`."""
        stream, columns = BytesIO(data), {}
        for name, length_format, value_format, word_bytes in json.loads(stream.readline()):
            lengths, values = _unpacked(stream, *length_format), _unpacked(stream, *value_format)
            text = stream.read(word_bytes).decode(errors="surrogatepass")
            if lengths.min(initial=0) < 0 or lengths.sum() != len(values):
                raise ValueError("the lengths do not fit the values")
            columns[name] = Column(values, _starts(lengths), text.split(text[0])[1:] if text else [])
        if stream.tell() != len(data) or len({len(column.starts) for column in columns.values()}) != 1:
            raise ValueError("the columns do not fit each other")
        return cls(columns)


def _numbered(words: Sequence[str]) -> tuple[list[int], list[str]]:
    """Gives a number for each word, and the different words in the order of their numbers."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    return list(map(numbers.__getitem__, words)), list(numbers)


def _joined(words: Sequence[str]) -> str:
    """Gives the words as one text, with a character that is in none of them before each."""
    text = "".join(words)
    separator = next(each for each in map(chr, count()) if each not in text)
    return separator.join(["", *words])


def _starts(lengths: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([[0], lengths]).cumsum(dtype=np.int64)


def _ranges(starts: Integers, stops: Integers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Gives the numbers from each start up to its stop, end to end, and where each range starts in them."""
    bounds = _starts(stops - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], stops - starts), bounds


def _packed(array: Integers) -> tuple[tuple[str, int, int], bytes]:
    """Stores numbers in the type that takes the least room, followed by the few that it cannot hold.

    It gives the type, the count of numbers and the count of those outliers, and then the bytes.
    """
    unfit = {dtype: array != array.astype(dtype) for dtype in _DTYPES}
    dtype = min(
        unfit,
        key=lambda each: (
            len(array) * np.dtype(each).itemsize + np.count_nonzero(unfit[each]) * _OUTLIER.itemsize
        ),
    )
    places = np.flatnonzero(unfit[dtype])
    outliers = np.empty(len(places), _OUTLIER)
    outliers["place"], outliers["value"] = places, array[places]
    return (dtype, len(array), len(places)), array.astype(dtype).tobytes() + outliers.tobytes()


def _unpacked(stream: BytesIO, dtype: str, size: int, outlier_count: int) -> Integers:
    if dtype not in _DTYPES:
        raise ValueError("the type is unknown")
    array = np.frombuffer(stream.read(size * np.dtype(dtype).itemsize), dtype)
    if outlier_count:
        outliers = np.frombuffer(stream.read(outlier_count * _OUTLIER.itemsize), _OUTLIER)
        array = array.astype(np.int32)
        array[outliers["place"]] = outliers["value"]
    return array
