"""Finds the order in which written bars are played, by their repeats and jumps."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form.bar import WrittenBar, check_bars
from harmtrace.formats.form.repeats import Repeat, find_repeats

MAX_SIGNS = 200


def playing_order(bars: Sequence[WrittenBar], warn: Callable[[str], None]) -> list[int]:
    """Gives the indices of the bars in the order in which they are played."""
    player = _Player(bars, find_repeats(bars), find_signs(bars, warn))
    order: list[int] = []
    index = player.arrive(0)
    while index < len(bars):
        order.append(index)
        check_bars(len(order))
        index = player.arrive(player.leave(index))
    return order


class JumpSigns(NamedTuple):
    """This says where each D.C., D.S. and coda sign leads. All places are indices of bars."""

    bars: Sequence[WrittenBar]
    jumps: dict[int, int]  # from each D.C. or D.S. to the bar that it goes back to
    codas: dict[int, int]  # from each bar that may be left for a coda to the start of that coda
    coda_starts: list[int]
    fines: list[int]

    def exits(self, jump: int) -> list[int]:
        """Gives the Fines and coda signs that end the replay after a jump, unless a later jump needs them."""
        to_codas = [index for index, coda in self.codas.items() if coda > jump]
        fines, to_codas = (
            [index for index in each if self.jumps[jump] <= index <= jump] for each in (self.fines, to_codas)
        )
        aimed = {"fine": fines, "coda": to_codas, None: []}[self.bars[jump].jump_goal]
        return [
            index
            for index in aimed or sorted(fines + to_codas)
            if not any(
                jump < later < self.codas.get(index, len(self.bars)) and target <= index
                for later, target in self.jumps.items()
            )
        ]


def find_signs(bars: Sequence[WrittenBar], warn: Callable[[str], None]) -> JumpSigns:
    """Pairs each jump with its segno or the start, and each "to coda" with its coda."""
    marked = [(index, bar) for index, bar in enumerate(bars) if bar.has_jump_sign]
    if len(marked) > MAX_SIGNS:
        raise HarmTraceError(f"at most {MAX_SIGNS} bars of a song may have a jump, a segno, a coda or a Fine")
    jumps = {index: _target(marked, index, bar, warn) for index, bar in marked if bar.jump}
    leaving, starts = _coda_signs(marked, jumps)
    codas = {}
    for number, index in enumerate(leaving):
        later = starts[bisect_right(starts, index) :]
        named = [start for start in later if bars[start].coda_name == bars[index].to_coda_name != ""]
        paired = [start for start in later if len(starts) == len(leaving) and start == starts[number]]
        unmarked = [jump + 1 for jump in jumps if index <= jump < len(bars) - 1]
        if found := named or paired or later or unmarked:
            codas[index] = found[0]
    return JumpSigns(bars, jumps, codas, starts, [index for index, bar in marked if bar.fine])


def _target(
    marked: list[tuple[int, WrittenBar]], index: int, jump: WrittenBar, warn: Callable[[str], None]
) -> int:
    if jump.jump == "D.C.":
        return 0
    segnos = [(bar.segno_name == jump.jump_name, at) for at, bar in marked if bar.segno and at <= index]
    if not segnos:
        warn(f"bar {index + 1}: D.S. has no segno before it, so it goes back to the start")
    return max(segnos, default=(False, 0))[1]


def _coda_signs(marked: list[tuple[int, WrittenBar]], jumps: dict[int, int]) -> tuple[list[int], list[int]]:
    """Finds the coda signs to leave from, and those to arrive at.

    A plain sign is one to arrive at if it follows a jump or is the last.
    """
    last = max((index for index, bar in marked if bar.coda or bar.coda_sign), default=0)
    awaited = any(index >= last and bar.jump_goal == "coda" for index, bar in marked)
    leaving: list[int] = []
    starts = []
    for index, bar in marked:
        arrives = bool(leaving and index - 1 in jumps) or (index == last and not awaited)
        if bar.coda or (bar.coda_sign and arrives and not bar.to_coda):
            starts.append(index)
        if bar.to_coda or (bar.coda_sign and not arrives and not bar.coda):
            leaving.append(index)
    return leaving, starts


class _Replay(NamedTuple):
    """This describes the stretch that a jump plays again."""

    jump: int
    exits: list[int]
    resumed: dict[Repeat, int]  # the turns of the repeats that the jump left unfinished


class _Player:
    """This follows the signs from bar to bar, as a musician does."""

    def __init__(self, bars: Sequence[WrittenBar], innermost: list[Repeat | None], signs: JumpSigns) -> None:
        self.bars, self.innermost, self.signs = bars, innermost, signs
        self.turns: dict[Repeat, int] = {}  # of the repeats around the present bar
        self.visits: Counter[int] = Counter()
        self.taken: set[tuple[int, ...]] = set()  # each jump, alone and with the turns on which it was taken
        self.replay: _Replay | None = None

    def arrive(self, index: int) -> int:
        """Gives the bar that is played on coming to `index`, past any ending that is not for this turn."""
        while index < len(self.bars):
            if self.replay and index > self.replay.jump and not self.inside_replayed_repeat(index):
                self.replay = None
            self.turns = {each: self.turns.get(each) or self.first_turn(each) for each in self.around(index)}
            for repeat, turn in self.turns.items():
                if repeat.brackets[:1] == [index] and (ending := repeat.ending_of(turn)) != index:
                    index = ending
                    break
            else:
                break
        return index

    def leave(self, index: int) -> int:
        """Gives the bar that comes after `index`, as the signs at its end direct."""
        bar = self.bars[index]
        self.visits[index] += 1
        if bar.fine and self.obeys(bar.fine_on, index, self.ends_replay(index)):
            return self.after_fine(index)
        if index in self.signs.codas and self.obeys(bar.to_coda_on, index, self.takes_coda(index)):
            return self.signs.codas[index]
        if bar.jump and self.obeys(bar.jump_on, index, self.takes_jump(index)):
            return self.jump(index)
        for repeat in self.around(index):
            # An ending that runs into the next one goes back, as if it had its closing sign.
            is_over = index in repeat.closings or index + 1 in repeat.brackets[1:]
            if is_over and self.turns[repeat] < repeat.turns:
                self.turns = {each: self.turns[each] for each in _outwards(repeat)}
                self.turns[repeat] += 1
                return repeat.start
            if is_over and repeat.brackets and index < repeat.brackets[-1]:
                return repeat.end + 1
        return index + 1

    def around(self, index: int) -> Iterator[Repeat]:
        return _outwards(self.innermost[index])

    def obeys(self, stated: tuple[int, ...], index: int, usual: bool) -> bool:
        """Tells whether a mark applies: on the `stated` visits if the score gives any, or else as `usual`."""
        return self.visits[index] in stated if stated else usual

    def is_last_time(self, index: int) -> bool:
        """Tells whether no repeat will come through this bar again."""
        return all(turn >= repeat.last_turn_through(index) for repeat, turn in self.turns.items())

    def inside_replayed_repeat(self, index: int) -> bool:
        return any(each in self.turns for each in self.around(index))

    def ends_replay(self, index: int) -> bool:
        return self.replay is not None and index in self.replay.exits and self.is_last_time(index)

    def after_fine(self, index: int) -> int:
        """Gives the bar after a Fine: an unplayed coda, which is the outro, a later segno, or the end."""
        last = self.replay.jump if self.replay else index
        starts = (*self.signs.coda_starts, *self.signs.jumps.values())
        return min(
            (start for start in starts if start > last and not self.visits[start]), default=len(self.bars)
        )

    def takes_coda(self, index: int) -> bool:
        coda = self.signs.codas[index]
        if not self.is_last_time(index):
            return False
        if self.replay and coda <= self.replay.jump:  # an earlier jump's way, unless it skips this one's exit
            return not any(index < exit < coda for exit in self.replay.exits)
        if self.replay:
            return index in self.replay.exits
        if any(index <= jump < coda for jump in self.signs.jumps):
            return False
        # With no jump, it is the way out of the repeat that the coda follows.
        return any(each.closings[-1:] == [coda - 1] for each in self.turns) and self.visits[coda - 1] > 0

    def takes_jump(self, index: int) -> bool:
        repeat = self.unfinished(index)
        if repeat and not any(repeat.ending_at(each) == repeat.ending_at(index) for each in repeat.closings):
            return (index, *self.turns.values()) not in self.taken  # it is the ending's only way back
        return (index,) not in self.taken and self.is_last_time(index)

    def unfinished(self, index: int) -> Repeat | None:
        """Gives the repeat in whose ending the bar is, if that repeat has turns to come."""
        repeat = self.innermost[index]
        has_more = repeat and repeat.ending_at(index) is not None and self.turns[repeat] < repeat.turns
        return repeat if has_more else None

    def jump(self, index: int) -> int:
        resumed = {}
        if repeat := self.unfinished(index):
            resumed = self.turns | {repeat: self.turns[repeat] + 1}
        self.taken |= {(index,), (index, *self.turns.values())}
        self.replay, self.turns = _Replay(index, self.signs.exits(index), resumed), {}
        return self.signs.jumps[index]

    def first_turn(self, repeat: Repeat) -> int:
        """After a jump a repeat is played once: with the ending that the jump names or needs, or its last."""
        if not self.replay or repeat.start > self.replay.jump:
            return 1
        jump = self.bars[self.replay.jump]
        if jump.jump_ending in repeat.endings:
            return repeat.last_turn_through(repeat.endings[jump.jump_ending])
        if repeat in self.replay.resumed:
            return self.replay.resumed[repeat]
        if jump.jump_repeats or repeat.after_jump:
            return 1
        exits = [index for index in self.replay.exits if repeat.start <= index <= repeat.end]
        return max(map(repeat.last_turn_through, exits), default=repeat.turns)


def _outwards(repeat: Repeat | None) -> Iterator[Repeat]:
    while repeat:
        yield repeat
        repeat = repeat.outer
