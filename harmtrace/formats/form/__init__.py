"""From bars as they are written, with repeats, endings and jumps, to the song as it is played."""

from harmtrace.formats.form.bar import MAX_BARS, MAX_TIMES, Bar, check_bars, time_signature
from harmtrace.formats.form.unrolling import unroll, warn_of_alternatives
from harmtrace.formats.form.words import ending_numbers, mark_words

__all__ = [
    "MAX_BARS",
    "MAX_TIMES",
    "Bar",
    "check_bars",
    "ending_numbers",
    "mark_words",
    "time_signature",
    "unroll",
    "warn_of_alternatives",
]
