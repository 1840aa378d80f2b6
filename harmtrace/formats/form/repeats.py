"""Finds which repeat signs and endings belong together."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from attrs import Factory, define

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form.bar import MAX_TIMES, WrittenBar

MAX_NESTING = 20


@define(eq=False)
class Repeat:
    """A repeat is a run of bars that is played several times. All places are indices of bars."""

    start: int = 0
    end: int = -1  # its last bar, with the endings
    endings: dict[int, int] = Factory(dict)  # where the ending of each number starts
    brackets: list[int] = Factory(list)  # where the endings start, in order
    closings: list[int] = Factory(list)
    times: int | None = None
    after_jump: bool = False
    outer: "Repeat | None" = None
    turns: int = 2

    def ending_of(self, turn: int) -> int:
        """Gives the bar where a turn goes on.

        With more turns than endings, the last ending is played last.
        """
        last = max(self.endings)
        if self.times and last < self.times:
            if len(self.brackets) > 1:
                turn = last if turn == self.times else min(turn, last - 1)
            elif turn < self.times:
                turn = min(turn, last)
        if turn < last and turn not in self.endings:  # as in "1." and "4."
            turn = max(number for number in self.endings if number < turn)
        return self.endings.get(turn, self.end + 1)

    def ending_at(self, index: int) -> int | None:
        """Gives the start of the ending that holds a bar, if one does."""
        count = bisect_right(self.brackets, index)
        return self.brackets[count - 1] if count else None

    def last_turn_through(self, index: int) -> int:
        """Gives the last turn on which a bar is played."""
        if (ending := self.ending_at(index)) is None:
            return self.turns
        return next((turn for turn in range(self.turns, 0, -1) if self.ending_of(turn) == ending), 1)


def find_repeats(bars: Sequence[WrittenBar]) -> list[Repeat | None]:
    """Gives the innermost repeat around each bar."""
    groups = _ending_groups(bars)
    repeats: list[Repeat] = []
    opened: list[Repeat] = []
    floor = 0  # without an opening sign, a repeat goes back to the end of the one before
    trailing: Repeat | None = None  # the repeat whose last ending is under way
    for index, bar in enumerate(bars):
        opens = bar.opens
        if repeat := groups.get(index):
            if index == repeat.brackets[0]:
                if opened and not opened[-1].brackets:
                    repeat.start = opened.pop().start
                else:
                    repeat.start, opens = index if opens else floor, False
                repeats.append(repeat)
            elif repeat.closings[-1:] < [repeat.ending_at(index - 1) or 0]:
                while opened and opened.pop() is not repeat:  # the ending before had no closing sign
                    pass
            floor = index
            if index == repeat.brackets[-1]:
                repeat.end = _end_of_bracket(bars, repeat)
            if index == repeat.brackets[0] or min(bar.endings) < max(repeat.endings):
                opened.append(repeat)
            else:
                trailing = repeat
        if opens:
            opened.append(Repeat(index))
        if trailing and index > trailing.end:
            floor, trailing = max(floor, index), None
        if bar.closes:
            closed = opened.pop() if opened else trailing or Repeat(floor)
            if not closed.brackets:
                repeats.append(closed)
            if trailing and closed.start <= trailing.start:
                trailing.end, trailing = min(trailing.end, index), None
            _close(closed, bar, index)
            floor = index + 1
    return _nested(repeats, len(bars))


def _ending_groups(bars: Sequence[WrittenBar]) -> dict[int, Repeat]:
    """A first ending starts a group, and a later one joins the nearest group that lacks its number."""
    groups: dict[int, Repeat] = {}
    latest: list[Repeat] = []
    running: tuple[int, ...] = ()  # a bracket may be written again, to lengthen it
    for index, bar in enumerate(bars):
        numbers = tuple(number for number in bar.endings if number > 0)
        if numbers and (numbers != running or bar.opens):
            running = numbers
            _check_times(max(running), index)
            if 1 in running:
                latest = [*latest[-MAX_NESTING:], Repeat()]
            lacking = [each for each in latest if each.endings.keys().isdisjoint(running)]
            if lacking:
                repeat = groups[index] = lacking[-1]
                del latest[latest.index(repeat) + 1 :]
                repeat.endings |= dict.fromkeys(running, index)
                repeat.brackets.append(index)
        if bar.closes or (bar.opens and not bar.endings):
            running = ()
    return groups


def _end_of_bracket(bars: Sequence[WrittenBar], repeat: Repeat) -> int:
    """Where no mark ends the last ending, it is as long as the longest before it."""
    start = repeat.brackets[-1]
    usual = start + max((b - a for a, b in pairwise(repeat.brackets)), default=1) - 1
    for index in range(start, len(bars)):
        bar = bars[index]
        if index > start and (bar.opens or bar.section):
            return index - 1
        if index > start and bar.endings and bar.endings != bars[start].endings:
            return max(min(index - 2, usual), start)
        if bar.ending_stops or bar.jump:
            return index
        if bar.closes:
            return min(index, usual)
    return len(bars) - 1


def _close(repeat: Repeat, bar: WrittenBar, index: int) -> None:
    if bar.times is not None:
        _check_times(bar.times, index)
    repeat.closings.append(index)
    repeat.end = index
    repeat.times = bar.times or repeat.times
    repeat.after_jump |= bar.after_jump


def _check_times(times: int, index: int) -> None:
    if times > MAX_TIMES:
        raise HarmTraceError(f"a repeat may be played at most {MAX_TIMES:,} times", f"bar {index + 1}")


def _nested(repeats: list[Repeat], count: int) -> list[Repeat | None]:
    innermost: list[Repeat | None] = []
    waiting = sorted(repeats, key=lambda repeat: (-repeat.start, repeat.end))
    around: list[Repeat] = []
    for index in range(count):
        while around and around[-1].end < index:
            around.pop()
        while waiting and waiting[-1].start == index:
            repeat = waiting.pop()
            last = max(repeat.endings, default=1)
            usual = last if len(repeat.brackets) > 1 else last + 1
            repeat.turns = max(repeat.times or usual, last)
            repeat.outer = around[-1] if around else None
            around.append(repeat)
            if len(around) > MAX_NESTING:
                raise HarmTraceError(f"repeats may be nested at most {MAX_NESTING} deep", f"bar {index + 1}")
        innermost.append(around[-1] if around else None)
    return innermost
