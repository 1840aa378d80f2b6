"""The picture of a tree over its chords, with a block for each system."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.analysis import Analysis
from harmtrace.analysis.outline import numeral_for_reader
from harmtrace.analysis.reduction import chord_levels, fork_levels
from harmtrace.analysis.sections import bar_spans
from harmtrace.generic import Place
from harmtrace.render.sheet.explanations import Explanations
from harmtrace.render.sheet.remarks import glossary
from harmtrace.render.svg.labels import TextLabel, words, wrapped
from harmtrace.render.svg.picture import BandView, Block, Colour, colour_of
from harmtrace.render.svg.sheet import SectionView, section_box
from harmtrace.render.svg.tree_layout import Branch, ChordColumn, Fork, systems
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import drawn, macro

_GUTTER, _LEVEL, _BEAM, _CORNER = 22, 25, 8, 6
_NAME, _SMALL_NAME, _LINE, _BOX = 10, 8.5, 9, 16  # the sizes of a fork's name, and the heights of its lines
# These are distances down from the foot of the tree.
_FUNCTION, _NUMERAL, _STAFF, _SYMBOL, _BAND, _SYSTEM = 12, 31, 39, 57, 68, 98


class RulesView(NamedTuple):
    """The rules of one fork or chord, outermost first: their class names, and the lines that explain them."""

    classes: str
    explanations: tuple[str, ...]


class FoldView(NamedTuple):
    """The depths from which a fork is shown, and is open. Between them it is drawn as a `triangle`."""

    shown: int
    opened: int
    triangle: str


class ForkView(NamedTuple):
    """A fork over the chords from `first` to `last`. Its strings are paths."""

    first: int
    last: int
    colour: Colour | None
    rules: RulesView
    edges: str
    loose_ends: str  # where it goes on in another system
    section: SectionView | None
    labels: tuple[Markup, ...]
    folds: FoldView


class ColumnView(NamedTuple):
    """A chord at the foot of the tree. `extender` and `strike` are paths, which may be empty."""

    chord: int
    kind: str
    depth: int | None  # the least at which it is left in the skeleton, if it is in the tree
    in_tree: bool
    colour: Colour | None
    rules: RulesView
    function: Markup
    numeral: Markup
    extender: str  # a line that holds the numeral before it, as in figured bass
    symbol: Markup
    strike: str


class TreeSystemView(NamedTuple):
    """One line of a tree. Its parts are placed from `left` and `top`, which is the foot of the forks."""

    left: float
    top: float
    forks: list[Markup]
    bar_lines: str
    bar_number: Markup
    bands: list[BandView]
    chords: list[Markup]


class _Name(NamedTuple):
    """The lines of a fork's name, and its section's, which stands beside one line or above several."""

    lines: list[TextLabel]
    section: TextLabel
    stacked: bool

    @property
    def height(self) -> int:
        more = _LINE * (len(self.lines) - 1) + _BOX * bool(self.section.width) if self.stacked else 0
        return _LEVEL + more


def tree_blocks(explanations: Explanations, room: float) -> Iterator[Block]:
    """Draws the tree of the explained analysis so wide, with a block for each system."""
    analysis = explanations.analysis
    bars, levels = bar_spans(analysis), fork_levels(analysis)
    leaves = zip(analysis.leaf_places, chord_levels(analysis, levels), strict=True)
    levels |= dict(leaves)
    for system in systems(analysis, room - _GUTTER - 1):
        columns = system.columns
        starts = [next(run).left for _, run in groupby(columns, lambda column: column.bar)]
        names = [_name(fork, explanations) for fork in system.forks]
        tops = _tops(system.forks, names)
        view = TreeSystemView(
            left=_GUTTER,
            top=tops[-1],
            forks=[
                drawn(
                    "svg/tree",
                    "fork",
                    _fork(fork, name, tops, explanations, bars, _folds(fork, tops, columns, levels)),
                )
                for fork, name in zip(system.forks, names, strict=True)
            ],
            bar_lines="".join(f"M{x:.1f} {_STAFF}v25" for x in (*starts, columns[-1].right)),
            bar_number=words(str(columns[0].bar), 9).at(-4, _SYMBOL - 2, "end"),
            bands=list(_bands(columns, analysis)),
            chords=[
                drawn("svg/tree", "chord", _column(column, before, explanations, levels))
                for column, before in zip(columns, [None, *columns], strict=False)
            ],
        )
        yield Block(view.top + _SYSTEM, macro("svg/tree", "system")(view))


def tree_legend(analysis: Analysis) -> str:
    """Gives the sentences that say how to read this tree."""
    functions = {chord.shown_function for chord in analysis.leaf_chords}
    sentences = {
        "Each fork joins what lies below it into one idea, and names it.": True,
        "One with a dotted end goes on in another line, and gives its bars.": True,
        "A boxed name is a section.": bool(analysis.section_names),
        "A line after a numeral holds it, and % is a bar in which no chord starts.": True,
        'After "over" comes the degree of the key that is in the bass.': any(
            " over " in numeral_for_reader(chord) for chord in analysis.chords
        ),
        **{f"{each.symbol} is {each.name}.": each.symbol in functions for each in analysis.functions},
        "A chord in brackets is implied, and not played.": bool(analysis.inserted),
        "A chord that is struck out is played, and left out of the tree.": bool(analysis.deleted),
        "A question mark says that the key is doubtful.": any(chord.doubtful for chord in analysis.chords),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def tree_glossary(explanations: Explanations) -> list[tuple[str, str]]:
    """Explains the names that the forks show."""
    return glossary(explanations.term(p) for p in explanations.analysis.places if len(p.children) > 1)


def _bands(columns: Sequence[ChordColumn], analysis: Analysis) -> Iterator[BandView]:
    for key, found in groupby(columns, lambda column: column.chord.key):
        run = list(found)
        left, room = run[0].left, run[-1].right - run[0].left
        name = words(engraved(key.name), 10)
        if name.width > room - 8:
            name = words(engraved(key.plain.symbol), 10)
        placed = name.at(left + 6, _BAND + 11, "start")
        yield BandView(key == analysis.key, left + 1, _BAND, room - 2, 15, placed)


def _name(fork: Fork, explanations: Explanations) -> _Name:
    """Sets a fork's name on one line if there is room, and otherwise on as many as it needs."""
    branch, room = fork.branch, fork.right - fork.left - 4
    text = "" if branch.columns else explanations.term(branch.chain[-1]).name
    section = words(branch.section, 10, room - 8, bold=True)
    for size in (_NAME, _SMALL_NAME):
        if (line := words(text, size)).width <= room - _box_width(section, text):
            return _Name([line], section, stacked=False)
    return _Name(list(wrapped(text, _SMALL_NAME, room)), section, stacked=True)


def _box_width(section: TextLabel, beside: object) -> float:
    return max(section.width + 7, 15) + 4 * bool(beside) if section.width else 0


def _tops(forks: Sequence[Fork], names: Sequence[_Name]) -> list[int]:
    """Gives the height at which each level ends. A level is as high as its tallest name."""
    heights = [0] * (1 + max((fork.level for fork in forks), default=0))
    for fork, name in zip(forks, names, strict=True):
        heights[fork.level] = max(heights[fork.level], name.height)
    return list(accumulate(heights))


def _fork(
    fork: Fork,
    name: _Name,
    tops: Sequence[int],
    explanations: Explanations,
    bars: Sequence[tuple[int, int] | None],
    folds: FoldView,
) -> ForkView:
    branch, beam, edges = fork.branch, -tops[fork.level - 1] - _BEAM, ""
    for child in fork.below:
        foot = -tops[child.level] + (2 if child.level or child.branch.marked else _FUNCTION + 4)
        turn = max(-_CORNER, min(_CORNER, child.x - fork.x))
        if child is fork.below[0] or child is fork.below[-1]:
            edges += f"M{fork.x:.1f} {beam}H{child.x - turn:.1f}q{turn:.1f} 0 {turn:.1f} {_CORNER}V{foot}"
        else:
            edges += f"M{child.x:.1f} {beam}V{foot}"
    loose_ends = f"M{fork.below[0].x:.1f} {beam}h-22" * fork.resumes
    loose_ends += f"M{fork.below[-1].x:.1f} {beam}h22" * fork.continues
    # The pieces of a fork that is cut are told from others of its name by their bars.
    span = bars[branch.chain[0].number]
    extent = f"{span[0]}-{span[1]}" if span and loose_ends else ""
    colour = colour_of(explanations.analysis.functions, branch.function)
    section, labels = (
        _stacked(fork, beam - 4, name) if name.stacked else _in_line(fork, beam - 4, name, extent)
    )
    rules = _rules(branch, explanations)
    return ForkView(
        branch.first, branch.last, colour, rules, edges, loose_ends, section, tuple(labels), folds
    )


def _folds(
    fork: Fork, tops: Sequence[int], columns: Sequence[ChordColumn], levels: Mapping[Place, int]
) -> FoldView:
    branch, y = fork.branch, -tops[fork.level - 1] - _BEAM
    shown = levels[parent] if (parent := branch.chain[0].parent) else 0
    if branch.columns:
        return FoldView(shown, shown, "")
    below = [column for column in columns if branch.first <= column.index <= branch.last]
    triangle = f"M{fork.x:.1f} {y}L{below[0].left + 4:.0f} 0H{below[-1].right - 4:.0f}z"
    return FoldView(shown, levels[branch.chain[-1]], triangle)


def _stacked(fork: Fork, y: float, name: _Name) -> tuple[SectionView | None, list[Markup]]:
    """Places the lines of a fork's name one above the other, and its section above them."""
    box = _box_width(name.section, "")
    half = max(box, *(line.width for line in name.lines), 0) / 2
    x, top = max(fork.left + 2 + half, min(fork.x, fork.right - 2 - half)), y - _LINE * len(name.lines)
    lines = [line.at(x, top + _LINE * at) for at, line in enumerate(name.lines, 1)]
    return section_box(name.section, False, x - box / 2, top - _BOX + 1) if box else None, lines


def _in_line(fork: Fork, y: float, whole: _Name, extent: str) -> tuple[SectionView | None, list[Markup]]:
    """Places the fork's section and name, with its function and its bars where there is room."""
    ([name], section, _), branch, gap = whole, fork.branch, 4
    boxed = _box_width(section, name.width)
    room = fork.right - fork.left - 4 - boxed
    function, bars = words(branch.function or "", 10, bold=True), words(extent, 9)
    after = bars.width + gap if extent and name.width + gap + bars.width <= room else 0
    function_fits = function.width + gap + name.width + after <= room
    before = function.width + gap if name.width and branch.marked and function_fits else 0
    width = before + name.width + after
    left = boxed + max(fork.left + 2, min(fork.x - (boxed + width) / 2, fork.right - 2 - boxed - width))
    return section_box(section, False, left - boxed, y - 12) if branch.section else None, [
        function.at(left + before - gap, y, "end") if before else Markup(),
        name.at(left + before + name.width / 2, y),
        bars.at(left + width - bars.width, y, "start") if after else Markup(),
    ]


def _column(
    column: ChordColumn, before: ChordColumn | None, explanations: Explanations, levels: Mapping[Place, int]
) -> ColumnView:
    branch, x, numeral, symbol = column.branch, column.x, column.numeral, column.symbol
    function = branch.function if branch and branch.marked and column is branch.columns[0] else None
    extender = strike = ""
    if branch and before and before.branch is branch and before.numeral == numeral:
        extender = f"M{column.left + 6:.1f} {_NUMERAL - 4}H{column.right - 6:.1f}"
    if column.kind == "deleted":
        strike = f"M{x - symbol.width / 2:.1f} {_SYMBOL + 1}l{symbol.width:.1f} -12"
    return ColumnView(
        chord=column.index,
        kind=column.kind,
        depth=levels[branch.chain[-1]] if branch else None,
        in_tree=bool(branch),
        colour=colour_of(explanations.analysis.functions, column.chord.shown_function),
        rules=_rules(branch, explanations) if branch else RulesView("", ()),
        function=words(function or "", 10, bold=True).at(x, _FUNCTION + 1),
        numeral=numeral.at(x, _NUMERAL),
        extender=extender,
        symbol=symbol.at(x, _SYMBOL),
        strike=strike,
    )


def _rules(branch: Branch, explanations: Explanations) -> RulesView:
    places = (place for place in branch.chain if not place.is_leaf and place not in explanations.unsaid)
    return RulesView(
        " ".join(place.cls.__name__ for place in places), tuple(explanations.of_branch(branch.chain))
    )
