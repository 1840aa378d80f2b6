"""Recognises the objects of music21 and pandas, without importing either."""

import sys
from typing import Any, Protocol, TypeAlias, TypeGuard


class Music21Object(Protocol):
    """This is a chord symbol, a Roman numeral or a stream of music21."""

    @property
    def classSet(self) -> Any:
        """Gives the names of the object's classes."""


class PandasTable(Protocol):
    """This is a `DataFrame` of pandas."""

    @property
    def to_csv(self) -> Any:
        """Writes the table as text."""


SongObject: TypeAlias = Music21Object | PandasTable


def is_song_object(value: object) -> TypeGuard[SongObject]:
    """Tells whether a value is one of music21's or a pandas table, and so one source of songs."""
    return is_music21(value) or _is_instance(value, "pandas", "DataFrame")


def is_music21(value: object) -> bool:
    """Tells whether a value is one of music21's, such as a stream."""
    return _is_instance(value, "music21.prebase", "ProtoM21Object")


def is_music21_chord(value: object) -> bool:
    """Tells whether a value is a chord symbol or a Roman numeral of music21."""
    return _is_instance(value, "music21.harmony", "Harmony")


def is_column(value: object) -> bool:
    """Tells whether a value is a column of a pandas table."""
    return _is_instance(value, "pandas", "Series")


def _is_instance(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))
