"""The layout of a tree: a column for each chord, the columns in systems, and the forks above them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from math import ceil

from attrs import Factory, define, evolve

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.analysis.outline import numeral_for_reader, section_name
from harmtrace.generic import Place
from harmtrace.render.sheet.bars import bars_of
from harmtrace.render.svg import labels
from harmtrace.render.svg.labels import TextLabel
from harmtrace.render.symbols import engraved, lead_sheet

_NARROWEST, _PADDING = 54, 14
_MOST_STRETCH = 1.7
_MOST_HELD = 3  # bars: more than so many in a row share one column, which counts them


@define(eq=False, slots=False)
class ChordColumn:
    """A chord that is played, one that the tree implies, or a bar through which one is held."""

    chord: AnnotatedChord
    index: int  # of the chord, or of the one beside it
    bar: int
    kind: str  # a chord's status, "inserted" or "held"
    branch: Branch | None = None  # the leaf that it belongs to
    depth: float = 0  # how many branches a break before it would cut, if it starts a leaf
    held_bars: int = 1  # how many it stands for, if it is held
    system: int = 0
    left: float = 0
    right: float = 0

    @cached_property
    def numeral(self) -> TextLabel:
        """Gives the label that stands where the chord's numeral goes."""
        text = {"deleted": "left out", "held": ""}.get(
            self.kind, numeral_for_reader(self.chord) + "?" * self.chord.doubtful
        )
        return labels.words(text, 9.5) if self.kind == "deleted" else labels.numeral(text, 15)

    @cached_property
    def symbol(self) -> TextLabel:
        """Gives the label of the chord's symbol."""
        if self.kind == "inserted":
            return labels.words(f"({engraved(lead_sheet(self.chord.chord))})", 12)
        if self.held_bars > 1:
            return labels.words(f"+{self.held_bars} bars", 11)
        return labels.symbol("%" if self.kind == "held" else lead_sheet(self.chord.chord), 14)

    @property
    def x(self) -> float:
        """Gives the middle of the column."""
        return (self.left + self.right) / 2


@define(eq=False)
class Branch:
    """A node with its chain of only children. `first` and `last` are the chords that it spans."""

    chain: list[Place]
    depth: int
    function: str | None  # set by its rules, or else by the nearest rule above
    marked: bool  # whether its function is set here, and so is written
    section: str  # the name of the one that it stands for, if any
    below: list[Branch] = Factory(list)
    columns: list[ChordColumn] = Factory(list)
    first: int = 0
    last: int = 0


@define
class Fork:
    """What one system shows of a branch. No other fork on its level lies between `left` and `right`."""

    branch: Branch
    system: int
    level: int
    x: float
    left: float
    right: float
    below: Sequence[Fork] = ()
    resumes: bool = False
    continues: bool = False


@define
class TreeSystem:
    """One line of chords, with the forks above it."""

    columns: list[ChordColumn]
    forks: list[Fork] = Factory(list)


def systems(analysis: Analysis, width: float) -> list[TreeSystem]:
    """Lays a tree out in lines of this width."""
    branches = list(_branches(analysis))
    columns = _columns(analysis, branches)
    found = [TreeSystem(row) for row in _rows(columns, width)]
    for fork in _forks(branches):
        found[fork.system].forks.append(fork)
    return found


def _branches(analysis: Analysis) -> Iterator[Branch]:
    """Yields the branches from left to right, each before its children."""
    ending: dict[Place | None, Branch] = {}
    for place in analysis.places:
        if place.parent is None or len(place.parent.children) > 1:
            chain, parent = place.chain(), ending.get(place.parent)
            function = next(
                filter(None, (getattr(each.node, "function", None) for each in reversed(chain))), None
            )
            depth, inherited = (parent.depth + 1, parent.function) if parent else (0, None)
            inherited = None if getattr(chain[-1].node, "function", None) == "" else inherited
            ending[chain[-1]] = branch = Branch(
                chain, depth, function or inherited, bool(function), section_name(analysis, chain)
            )
            if parent:
                parent.below.append(branch)
            yield branch


def _columns(analysis: Analysis, branches: Sequence[Branch]) -> list[ChordColumn]:
    bars, chords = analysis.song.chord_bars(), analysis.chords
    played = [ChordColumn(chord, at, bars[at], chord.status) for at, chord in enumerate(chords)]
    leaves = zip(analysis.leaves, analysis.leaf_chords, strict=True)
    implied: dict[int, list[ChordColumn]] = {}
    waiting: list[ChordColumn] = []
    depth = None
    for branch in branches:
        depth = branch.depth if depth is None else depth
        if not branch.chain[-1].is_leaf:
            continue
        indices, assumed = next(leaves)
        branch.marked |= branch.function != assumed.shown_function
        branch.function = assumed.shown_function
        branch.columns = [played[at] for at in indices]
        if indices:
            implied[indices[0]], waiting = waiting, []
        elif analysis.tokens:
            branch.columns = [ChordColumn(assumed, len(chords) - 1, bars[-1], "inserted")]
            waiting += branch.columns
        for at, column in enumerate(branch.columns):
            column.branch, column.depth = branch, 0 if at else depth
        depth = None
    columns: list[ChordColumn] = []
    for bar, slots, *_ in bars_of(analysis.song):
        starting = [slot.chord for slot in slots if not slot.held]
        if columns and not starting:
            columns.append(ChordColumn(columns[-1].chord, columns[-1].index, bar, "held"))
        for at in starting:
            for column in implied.get(at, ()):
                column.index, column.bar = at, bar
                columns.append(column)
            played[at].bar = bar
            columns.append(played[at])
    for column in waiting:
        column.bar = columns[-1].bar
    columns = [*_with_long_holds_counted(columns), *waiting]
    for following, column in pairwise(reversed(columns)):
        column.depth = column.depth or int(following.depth) + 0.5
    return columns


def _with_long_holds_counted(columns: Sequence[ChordColumn]) -> Iterator[ChordColumn]:
    for held, group in groupby(columns, lambda column: column.kind == "held"):
        run = list(group)
        yield from [evolve(run[0], held_bars=len(run))] if held and len(run) > _MOST_HELD else run


def _rows(columns: list[ChordColumn], width: float) -> Iterator[list[ChordColumn]]:
    """Breaks the columns into justified rows, at bar lines that cut few branches and best after four bars."""
    needs = [max(_NARROWEST, c.numeral.width + _PADDING, c.symbol.width + _PADDING) for c in columns]
    remaining, start, number = sum(needs), 0, 0

    def awkwardness(at: int) -> float:
        column, fill = columns[at], sum(needs[start:at])
        even = remaining / ceil(remaining / width)
        cut = 100 * (column.bar == columns[at - 1].bar) + 1.5 * (column.bar % 4 != 1)
        stub = 20 * (remaining - fill < width / 4)  # a last row of a chord or two
        return cut + stub + 3 * min(column.depth, 3) + 8 * abs(1 - fill / even)

    while start < len(columns):
        stop, used = start + 1, needs[start]
        while stop < len(columns) and used + needs[stop] <= width:
            stop, used = stop + 1, used + needs[stop]
        if stop < len(columns):
            stop = min(range(stop, start, -1), key=awkwardness)
        used, x = sum(needs[start:stop]), 0.0
        stretch = min(width / used, _MOST_STRETCH if stop == len(columns) else width)
        for column, need in zip(columns[start:stop], needs[start:stop], strict=True):
            column.system, column.left, column.right = number, x, (x := x + need * stretch)
        yield columns[start:stop]
        remaining, start, number = remaining - used, stop, number + 1


def _forks(branches: Sequence[Branch]) -> Iterator[Fork]:
    """Yields the forks, children first.

    A branch hangs from its parent only in the last system that it reaches, so there are no more forks than
    edges. A fork stands a level above all that it spans, so forks on one level never overlap.
    """
    tops: dict[Branch, Fork] = {}
    for branch in reversed(branches):
        below = [tops[child] for child in branch.below if child in tops]
        if branch.columns:
            head = branch.columns[0]
            branch.first, branch.last = head.index, branch.columns[-1].index
            tops[branch] = Fork(branch, head.system, 0, head.x, head.left, head.right)
            if branch.section:  # a section of one chord needs a fork to bear its name
                tops[branch] = Fork(branch, head.system, 1, head.x, head.left, head.right, [tops[branch]])
                yield tops[branch]
        elif below:
            branch.first, branch.last = below[0].branch.first, below[-1].branch.last
        for system, group in groupby(below, lambda fork: fork.system):
            run = list(group)
            level, x = 1 + max(fork.level for fork in run), (run[0].x + run[-1].x) / 2
            resumes, continues = run[0] is not below[0], run[-1] is not below[-1]
            tops[branch] = Fork(branch, system, level, x, run[0].left, run[-1].right, run, resumes, continues)
            yield tops[branch]
