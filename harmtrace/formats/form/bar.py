"""A bar as it is written."""

from typing import Literal

from attrs import Factory, define

from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, NoChord
from harmtrace.music.song import BEAT_UNITS, MAX_BEATS_PER_BAR

MAX_BARS = 100_000
MAX_TIMES = 1_000


@define
class Bar:
    """A written bar. Each chord comes with its beat, from 0, and sounds until the next, across bar lines."""

    beats: float = 4
    chords: list[tuple[float, Chord | NoChord]] = Factory(list)
    section: str | None = None
    signature: tuple[int, int] | None = None  # the time signature in force, which the bar need not fill
    # Marks at its start
    opens: bool = False
    endings: tuple[int, ...] = ()  # the turns that take the ending which starts here
    segno: bool = False
    coda: bool = False
    # Marks at its end
    closes: bool = False
    times: int | None = None  # how often the repeat that it closes is played, where that is written
    after_jump: bool = False  # that repeat is played again after a jump
    ending_stops: bool = False
    to_coda: bool = False
    fine: bool = False
    jump: Literal["D.C.", "D.S."] | None = None
    jump_goal: Literal["coda", "fine"] | None = None
    jump_ending: int | None = None  # as in "D.C. al 2nd ending"
    jump_repeats: bool = False  # as in "D.C. with repeats"
    coda_sign: bool = False  # a sign that does not say whether it is `to_coda` or `coda`
    # Where there are several signs, the names that pair them
    segno_name: str = ""
    jump_name: str = ""
    coda_name: str = ""
    to_coda_name: str = ""
    # The times through the bar on which a mark is obeyed, where the score says so
    to_coda_on: tuple[int, ...] = ()
    fine_on: tuple[int, ...] = ()
    jump_on: tuple[int, ...] = ()


def time_signature(count: int, unit: int) -> tuple[int, int]:
    if not (1 <= count <= MAX_BEATS_PER_BAR and 1 <= unit <= BEAT_UNITS[-1]):
        raise HarmTraceError(f"cannot read the time signature {count}/{unit}")
    return count, unit


def check_bars(bars: int) -> None:
    """Refuses a song with too many bars. Readers call it as they go, so as to stop early."""
    if bars > MAX_BARS:
        raise HarmTraceError(f"a song may have at most {MAX_BARS:,} bars, with its repeats written out")
