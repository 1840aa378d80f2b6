"""A lead sheet in text: sections, keys, devices, chords, their marks, numerals and functions."""

import textwrap
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from operator import methodcaller
from typing import NamedTuple

from harmtrace.music import Key
from harmtrace.render.sheet.legend import legend
from harmtrace.render.sheet.sheet import BarCells, CellSpan, ChordCell, LeadSheet, SheetSystem
from harmtrace.render.sheet.widths import bar_widths, cell_widths, fitted, lanes
from harmtrace.render.terminal import Pen, inert, terminal_colour

WIDTH = 80
_MARGIN = 4  # for the bar number
_NARROWEST = 3
_BAR_LINE = "│ "
_STROKES = {False: "─", True: "╌"}
_SECOND_COLUMN = 38  # of a legend


class _Word(NamedTuple):
    at: int
    text: str
    style: str = "none"


def chart_lines(sheet: LeadSheet, pen: Pen) -> Iterator[str]:
    """Yields the lines of each system, and an empty line after it."""
    margin = max([_MARGIN, *(len(str(system.bars[-1].whole.number)) + 1 for system in sheet.systems[-1:])])
    key = None
    for whole in sheet.systems:
        for system in fitted(whole, WIDTH - margin, _bar_need):
            yield from (_line(row, pen) for row in _rows(system, sheet, margin, key) if row)
            yield ""
            key = last.key if (last := system.cells[-1].role) else None


def legend_lines(sheet: LeadSheet) -> Iterator[str]:
    """Yields the lines that explain the sheet's marks and functions."""
    entries = []
    for kind, words, sample, dashed in legend(sheet):
        stroke = _STROKES[dashed] * 2
        drawn = {"bracket": f"└{stroke}┘", "arrow": f"{stroke}>", "device": "····", "written": sample}
        if mark := _boxed(sample, dashed) if kind == "section" else drawn.get(kind):
            entries.append(f"{mark:<4} {words}")
    while entries:  # two to a line, where they fit
        line = entries.pop(0)
        if entries and len(line) < _SECOND_COLUMN - 1 and _SECOND_COLUMN + len(entries[0]) <= WIDTH:
            line = line.ljust(_SECOND_COLUMN) + entries.pop(0)
        yield from wrapped(line, "  ")
    yield from wrapped(", ".join(f"{each.symbol} is {each.name}" for each in sheet.functions))


def wrapped(text: str, indent: str = "") -> list[str]:
    """Breaks any text into lines that are safe for a terminal. `indent` starts all but the first."""
    return textwrap.wrap(inert(text), WIDTH, subsequent_indent=indent)


def _function(cell: ChordCell) -> str:
    parsed = cell.role and cell.role.status == "parsed" and not cell.slot.held
    return (cell.function or "-") if parsed else ""


def _need(cell: ChordCell) -> int:
    notes = (line for lines in cell.notes.values() for line in lines)
    return 1 + max(
        _NARROWEST, *map(len, (cell.name + cell.slashes, cell.old, cell.numeral, _function(cell), *notes))
    )


def _signature(bar: BarCells) -> str:
    return "{}/{} ".format(*bar.signature) if bar.signature else ""


def _bar_need(bar: BarCells) -> int:
    return len(_BAR_LINE + _signature(bar)) + sum(map(_need, bar.cells))


def _edges(start: int, widths: list[float]) -> list[int]:
    return [int(edge + 1e-6) for edge in accumulate(widths, initial=float(start))]


def _rows(system: SheetSystem, sheet: LeadSheet, margin: int, key: Key | None) -> Iterator[list[_Word]]:
    cells, columns, bar_lines, signatures = system.cells, dict[int, int](), [], []
    edges = _edges(margin, bar_widths(system, WIDTH - margin, list(map(_bar_need, system.bars))))
    for bar, (left, right) in zip(system.bars, pairwise(edges), strict=True):
        bar_lines += [_Word(left, _BAR_LINE.strip(), "dim")] * bar.opens
        signatures.append(_Word(left + len(_BAR_LINE), _signature(bar).strip()))
        start = left + len(_BAR_LINE + _signature(bar))
        widths = cell_widths(bar.cells, right - start, list(map(_need, bar.cells)))
        columns.update(zip((cell.number for cell in bar.cells), _edges(start, widths), strict=False))

    def row(text: Callable[[ChordCell], str], style: str = "") -> list[_Word]:
        words = (_Word(columns[c.number], text(c), style or _style(c, sheet)) for c in cells if text(c))
        return [*bar_lines, *words]

    def marks(*kinds: str) -> list[list[_Word]]:
        drawn = [_span(span, columns, edges[0], edges[-1]) for span in system.spans(*kinds)]
        return lanes(drawn, lambda word: (word.at, word.at + len(word.text) + (kinds == ("device",))))

    if system.heading:
        yield [_Word(0, _boxed(*system.heading), "bold")]
    yield from reversed(lanes(list(_keys(cells, columns, key)), lambda w: (w.at, w.at + len(w.text) + 1)))
    yield from reversed(marks("device"))
    yield [_Word(columns[cell.number], cell.old, "dim") for cell in cells if cell.old]
    number = _Word(0, f"{system.bars[0].whole.number:>{margin - 1}}", "dim")
    yield [number, *signatures, *row(lambda cell: cell.name + cell.slashes, "bold")]
    yield from marks("bracket", "arrow")
    if sheet.blank:
        yield from [bar_lines, row(lambda cell: "" if cell.slot.held else "_" * (_need(cell) - 1), "dim")]
        yield [_Word(0, "key".ljust(margin) + "_" * (edges[-1] - margin - 1), "dim")]
    elif any(cell.numeral for cell in cells):
        yield row(lambda cell: cell.numeral)
        yield row(_function)
        for note, line in system.note_rows():
            yield row(methodcaller("note", note, line), "dim")


def _boxed(name: str, inferred: bool) -> str:
    name = inert(name)
    name = name if len(name) <= WIDTH - 2 else name[: WIDTH - 3] + "…"
    return f"({name})" if inferred else f"[{name}]"


def _style(cell: ChordCell, sheet: LeadSheet) -> str:
    function = next((each for each in sheet.functions if each.symbol == cell.function), None)
    return terminal_colour(function) or ("red" if cell.left_out else "none")


def _keys(cells: list[ChordCell], columns: dict[int, int], key: Key | None) -> Iterator[_Word]:
    for cell in cells:
        if cell.role and cell.role.key != key:
            key = cell.role.key
            yield _Word(max(min(columns[cell.number], WIDTH - len(key.name)), 0), key.name, "magenta")


def _span(span: CellSpan, columns: dict[int, int], left: int, right: int) -> _Word:
    """Draws a mark, which runs to the edge of the system where it starts or ends in another."""
    starts, ends = span.first in columns, span.last in columns
    start, end = columns.get(span.first, left), columns.get(span.last, right - 1)
    stroke = _STROKES[span.dashed]
    if span.kind == "bracket":
        return _Word(start, ("└" * starts).ljust(end - start, stroke) + ("┘" if ends else stroke), "dim")
    if span.kind == "arrow":
        start += starts  # so that it follows on from a bracket
        return _Word(start, ">".rjust(end - start + (not ends), stroke), "dim")
    name = inert(span.name if starts else f"({span.name})")[:WIDTH]
    text = f"{name} ".ljust(end - start + 1, "·").strip()
    return _Word(min(start, WIDTH - len(text)), text, "italic")


def _line(words: list[_Word], pen: Pen) -> str:
    line, at = "", 0
    for word in sorted(word for word in words if word.text):
        line += " " * (word.at - at) + pen(word.text, word.style)
        at = max(at, word.at) + len(word.text)
    return line
