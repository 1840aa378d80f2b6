"""Turns bars as they are written, with repeats, endings and jumps, into the song as it is played."""

from harmtrace.formats.form.bar import (
    MAX_BARS,
    MAX_TIMES,
    WrittenBar,
    check_bars,
    ending_numbers,
    is_compound,
    mark_words,
    time_signature,
)
from harmtrace.formats.form.expansion import as_played, unroll, warn_of_alternatives
from harmtrace.formats.form.notes import WrittenNote

__all__ = [
    "MAX_BARS",
    "MAX_TIMES",
    "WrittenBar",
    "WrittenNote",
    "as_played",
    "check_bars",
    "ending_numbers",
    "is_compound",
    "mark_words",
    "time_signature",
    "unroll",
    "warn_of_alternatives",
]
