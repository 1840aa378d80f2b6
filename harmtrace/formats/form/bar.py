"""Defines a bar as it is written, and reads the directions that are written over one."""

import re
from itertools import islice
from typing import Literal

from attrs import Factory, define

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form.notes import WrittenNote
from harmtrace.music import Chord, NoChord
from harmtrace.music.song import BEAT_UNITS, MAX_BEATS_PER_BAR

MAX_BARS = 100_000
MAX_TIMES = 1_000

_LONGEST_DIRECTION = 200  # anything longer is prose

_JUMP = r"(?:(?P<start>d\.? ?c\b|da capo)|d\.? ?s(?:\.? ?s)?\b|dal segno)\.?,? ?(?:\d|i+\b)? ?"
_GOAL = r"(?:al+a?|to|(?:e )?poi(?: la)?) (?:(?P<goal>coda|fine)\b|(?P<ending>\d)(?:st|nd|rd|th))"
_REPEATS = r"(?:with|con|w/|take) ?(?:all )?r[ei]p"
# Any other words, as in "D.S. only" or "tacet on D.C.", only speak of a jump.
_REMARK = rf"\(?(?:{_REPEATS}|(?:no|without|senza) r[ei]p|(?:and|&) fade|ad lib|after solo).*"


@define
class WrittenBar:
    """This is a bar as it is written, with its repeat signs, endings and jumps.

    Each chord comes with its beat, counted from 0, and sounds until the next chord, across bar lines.
    """

    beats: float = 4
    chords: list[tuple[float, Chord | NoChord]] = Factory(list)
    section: str | None = None
    signature: tuple[int, int] | None = None  # the time signature in force, which the bar need not fill
    notes: list[WrittenNote] = Factory(list)  # of the melody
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

    @property
    def has_jump_sign(self) -> bool:
        """Tells whether the bar has a D.C., a D.S., a segno, a Fine or any coda sign."""
        return bool(self.jump or self.segno or self.fine or self.coda or self.to_coda or self.coda_sign)


def time_signature(count: int, unit: int) -> tuple[int, int]:
    """Gives the two numbers of a time signature, and refuses them if they are out of range."""
    if not (1 <= count <= MAX_BEATS_PER_BAR and 1 <= unit <= BEAT_UNITS[-1]):
        raise HarmTraceError(f"cannot read the time signature {count}/{unit}")
    return count, unit


def is_compound(count: int, unit: int, speed: str | None = None) -> bool:
    """Tells whether three notes of a time signature make one beat. `speed` may be "slow " or "fast "."""
    return count % 3 == 0 and (count > 3 or speed == "fast " or unit >= 8) and speed != "slow "


def beats_per_pulse(count: int, unit: int) -> int:
    """Gives the beats of a time signature that are felt as one: three in 12/8, and two in 7/8."""
    return 3 if is_compound(count, unit) else max(unit // 4, 1)


def check_bars(bars: int) -> None:
    """Refuses a song with too many bars. Readers call it as they go, so as to stop early."""
    if bars > MAX_BARS:
        raise HarmTraceError(f"a song may have at most {MAX_BARS:,} bars, with its repeats written out")


def mark_words(bar: WrittenBar, words: str) -> None:
    """Marks a bar with what is written over it, if that is a direction such as "D.S. al Coda" or "3x"."""
    words = " ".join(words[:_LONGEST_DIRECTION].lower().split())
    if words.startswith("(") and words.endswith(")"):
        words = words[1:-1]
    aimed = re.search(rf"(?<!on )(?<!after )\b{_JUMP}{_GOAL}", words)
    if jump := aimed or re.fullmatch(rf"(?:after solos?,? )?{_JUMP}(?:{_REMARK})?", words):
        bar.jump = "D.C." if jump["start"] else "D.S."
        bar.jump_repeats |= bool(re.search(_REPEATS, words))
        if aimed and aimed["goal"]:
            bar.jump_goal = "coda" if aimed["goal"] == "coda" else "fine"
        elif aimed:
            bar.jump_ending = int(aimed["ending"])
    elif times := re.fullmatch(r"(?:repeat |play )?(?:(\d+) ?(?:[x×]|times)|[x×] ?(\d+))", words):
        bar.times = int((times[1] or times[2])[:9])
    bar.fine |= words.rstrip(".") == "fine"
    bar.to_coda |= bool(re.fullmatch(r"(?:last (?:time|x),? )?(?:to|al) coda\W*(?:\d|i+)?", words))


def ending_numbers(text: str) -> tuple[int, ...]:
    """Reads the numbers of an ending, such as "1, 2" or "1.-3."."""
    spans = re.findall(r"(\d{1,9})\.?(?: ?[-–] ?(\d{1,9}))?", text[:_LONGEST_DIRECTION])
    numbers = (number for first, last in spans for number in range(int(first), int(last or first) + 1))
    return tuple(islice(numbers, MAX_TIMES + 1))  # one too many, so that a longer run is refused
