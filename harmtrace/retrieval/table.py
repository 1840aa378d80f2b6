"""Tables with a row for each song, in which a cell is a list of numbers or of words.

Each column is one flat array, so that a question about thousands of songs is a few calls of numpy.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike, DTypeLike, NDArray

Integers = NDArray[np.integer[Any]]

_DTYPES = {"u1": range(2**8), "<u2": range(2**16), "<i4": range(-(2**31), 2**31)}  # the narrowest first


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
class Table:
    """Columns by name, all with the same rows."""

    columns: Mapping[str, Column]

    @classmethod
    def joined(cls, tables: Sequence[Table]) -> Table:
        """Puts one or more tables one below the other."""
        return cls({name: Column.joined([table[name] for table in tables]) for name in tables[0].columns})

    def __len__(self) -> int:
        return min((len(column.starts) - 1 for column in self.columns.values()), default=0)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def take(self, rows: ArrayLike) -> Table:
        """Gives these rows, in this order."""
        return Table({name: column.take(np.asarray(rows, np.intp)) for name, column in self.columns.items()})

    def to_bytes(self) -> bytes:
        """Gives a line of JSON that describes the columns, followed by the lengths and values of each."""
        arrays = [(_narrowed(column.lengths), _narrowed(column.values)) for column in self.columns.values()]
        header = [
            [name, lengths[0], values[0], column.words]
            for (name, column), (lengths, values) in zip(self.columns.items(), arrays, strict=True)
        ]
        line = json.dumps([len(self), header], separators=(",", ":")).encode()
        return b"".join([line, b"\n", *(data for pair in arrays for _, data in pair)])

    @classmethod
    def from_bytes(cls, data: bytes) -> Table:
        """Reads what `to_bytes` gave. Other bytes raise a `ValueError`, `TypeError` or `LookupError`."""
        offset = data.index(b"\n") + 1
        rows, header = json.loads(data[:offset])

        def read(dtype: str, count: int) -> Integers:
            nonlocal offset
            if dtype not in _DTYPES or not 0 <= count <= len(data):
                raise ValueError("an array is not valid")
            array = np.frombuffer(data, dtype, count, offset)
            offset += array.nbytes
            return array

        columns = {}
        for name, length_type, value_type, words in header:
            lengths = read(length_type, rows)
            starts = _starts(lengths)
            values = read(value_type, int(starts[-1]))
            "".join(words)  # which refuses anything but text
            if lengths.min(initial=0) < 0 or (words and not 0 <= values.min() <= values.max() < len(words)):
                raise ValueError("a column is not valid")
            columns[name] = Column(values, starts, words)
        return cls(columns)


def _numbered(words: Sequence[str]) -> tuple[list[int], list[str]]:
    """Gives a number for each word, and the different words in the order of their numbers."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    return list(map(numbers.__getitem__, words)), list(numbers)


def _starts(lengths: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _ranges(starts: Integers, stops: Integers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Gives the numbers from each start up to its stop, end to end, and where each range starts in them."""
    bounds = _starts(stops - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], stops - starts), bounds


def _narrowed(array: Integers) -> tuple[str, bytes]:
    """Gives the narrowest type that holds an array's numbers, and their bytes in that type."""
    least, most = int(array.min(initial=0)), int(array.max(initial=0))
    dtype = next(name for name, span in _DTYPES.items() if least in span and most in span)
    return dtype, array.astype(dtype).tobytes()
