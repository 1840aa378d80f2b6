"""Where everything stands in the picture of a lead sheet: its systems, its legend and its notes."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

from markupsafe import Markup

from harmtrace.model import Function
from harmtrace.render.sheet.legend import LegendEntry, legend
from harmtrace.render.sheet.sheet import BarCells, CellSpan, ChordCell, LeadSheet, SheetSystem
from harmtrace.render.sheet.widths import bar_widths, cell_widths, fitted, lanes
from harmtrace.render.svg import labels
from harmtrace.render.svg.labels import TextLabel, words
from harmtrace.render.svg.picture import (
    LEADING,
    SMALL_PRINT,
    BandView,
    Block,
    Colour,
    colour_of,
    definitions,
    heading,
    prose,
    with_notes,
)
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import css_class, macro

_GUTTER, _INSET, _SIGNATURE, _SLASH = 34, 6, 15, 12
# A crowded bar's chords may shrink to these scales before the bar is widened. Its small print does not.
_SCALES = (1, 0.95, 0.9, 0.85, 0.8, 0.76, 0.72)
# These are the heights of a system's rows, from the top.
_HEADING, _DEVICE, _ARROW, _CHORD, _BRACKET, _NUMERAL, _BAND, _GAP = 19, 14, 8, 20, 7, 18, 14, 13
_TO_WRITE_IN, _OLD = 40, 14


class SectionView(NamedTuple):
    """A section's name, and the path of the box around it."""

    name: Markup
    box: str
    inferred: bool


class MarkView(NamedTuple):
    """The path of a bracket, or the paths of an arrow and its head."""

    kind: Literal["arrow", "bracket"]
    path: str
    dashed: bool
    head: str = ""


class SlotView(NamedTuple):
    """What one bar shows of one chord. Its strings are paths, which are empty where nothing is drawn."""

    chord: int
    colour: Colour | None
    held: bool
    symbol: Markup
    slashes: str
    strike: str
    numeral: Markup
    answer_line: str
    notes: list[Markup]


class SheetSystemView(NamedTuple):
    """One line of a lead sheet. Its strings are paths."""

    section: SectionView | None
    devices: list[tuple[Markup, str]]
    bar_lines: str
    bar_number: Markup
    signatures: list[list[Markup]]
    marks: list[MarkView]
    old: list[Markup]  # the chords that a reharmonisation has replaced
    slots: list[SlotView]
    key_prompt: tuple[Markup, str] | None  # on a worksheet, with the line to write the key on
    bands: list[BandView]


class LegendEntryView(NamedTuple):
    """A sample of a mark, which starts at `x`, and the words that explain it."""

    kind: str
    x: float
    width: float
    sample: Colour | MarkView | SectionView | Markup
    words: Markup


class _Box(NamedTuple):
    """The room that a cell has, and the scale at which its text fits there."""

    left: float
    right: float
    scale: float

    @property
    def text_left(self) -> float:
        return self.left + _INSET * self.scale


class _DeviceLine(NamedTuple):
    """A device's dotted line from `start` to `end`. With its name, it takes up `left` to `right`."""

    left: float
    right: float
    name: TextLabel
    start: float
    end: float


def sheet_blocks(sheet: LeadSheet, room: float, small: float = SMALL_PRINT) -> Iterator[Block]:
    """Draws a sheet so wide: its heading, a block for each system, and its notes.

    `small` is the size of the scales and other small print under the chords.
    """
    title, label = (sheet.title, sheet.label) if sheet.title else (engraved(sheet.label), "")
    yield heading(title, label, engraved(sheet.facts), room)
    need = partial(_bar_need, small=small)
    systems = (each for whole in sheet.systems for each in fitted(whole, room - _GUTTER, need))
    yield from with_notes([_system(system, sheet, room, small) for system in systems], _notes(sheet, room))


def _notes(sheet: LeadSheet, room: float) -> Iterator[Block]:
    for row in _legend_rows(sheet, room):
        yield Block(LEADING + 2, macro("svg/sheet", "legend_row")(row))
    yield Block(5)
    yield from definitions(sheet.glossary, room)
    yield Block(5)
    yield from prose(engraved(" ".join(sheet.repairs)), room, "repair")
    yield from prose(engraved(" ".join(sheet.remarks)), room, "faint")


def _symbol(cell: ChordCell) -> TextLabel:
    return labels.symbol(cell.name, 14 if cell.slot.held else 16, bold=not cell.slot.held)


def _old(cell: ChordCell) -> TextLabel:
    return words(engraved(cell.old), 12)


def _numeral(cell: ChordCell) -> TextLabel:
    if cell.left_out:
        return words(cell.numeral, SMALL_PRINT)
    return labels.numeral(cell.numeral + "?" * cell.doubtful, 14)


def _need(cell: ChordCell, scale: float, small: float) -> float:
    notes = (words(engraved(text), small).width for lines in cell.notes.values() for text in lines)
    chord = max(_symbol(cell).width + _SLASH * cell.slot.slashes, _numeral(cell).width)
    return 1.5 * _INSET * scale + max(chord * scale, *notes, _old(cell).width)


def _bar_need(bar: BarCells, small: float) -> float:
    return _SIGNATURE * bool(bar.signature) + sum(_need(cell, _SCALES[-1], small) for cell in bar.cells)


def _boxes(system: SheetSystem, edges: list[float], small: float) -> Iterator[tuple[int, _Box]]:
    for bar, (left, right) in zip(system.bars, pairwise(edges), strict=True):
        left += _SIGNATURE * bool(bar.signature)
        for scale in _SCALES:
            if sum(needs := [_need(cell, scale, small) for cell in bar.cells]) <= right - left:
                break
        squeeze = min((right - left) / sum(needs), 1)  # for a chord that needs more than a whole line
        widths = cell_widths(bar.cells, right - left, [need * squeeze for need in needs])
        for cell, ends in zip(bar.cells, pairwise(accumulate(widths, initial=left)), strict=True):
            yield cell.number, _Box(*ends, scale * squeeze)


def _system(system: SheetSystem, sheet: LeadSheet, room: float, small: float) -> Block:
    needs = [min(_bar_need(bar, small), room - _GUTTER) for bar in system.bars]
    edges = list(accumulate(bar_widths(system, room - _GUTTER, needs), initial=float(_GUTTER)))
    boxes = dict(_boxes(system, edges, small))

    section_name, inferred = system.heading or ("", False)
    name = words(section_name, 12, room - 12, bold=True)
    name_above = name.width > _GUTTER - 12
    y, devices = _HEADING * name_above, []
    lines = [_device_line(span, boxes, edges, room) for span in system.spans("device")]
    for lane in reversed(lanes(lines, lambda line: (line.left, line.right))):
        for line in lane:
            path = f"M{line.start:.1f} {y + 12.5}H{line.end:.1f}"
            devices.append((line.name.at(line.left, y + 9, "start"), path))
        y += _DEVICE

    old = [_old(cell).at(boxes[cell.number].text_left, y + 11, "start") for cell in system.cells if cell.old]
    y += _OLD * bool(old)
    top, note_rows = y + _ARROW * (2 if sheet.blank else 1), system.note_rows()
    foot = (
        top + _CHORD + (_TO_WRITE_IN if sheet.blank else _BRACKET + _NUMERAL + (small + 2) * len(note_rows))
    )
    view = SheetSystemView(
        section=section_box(name, inferred, 0, 0 if name_above else top + 2) if system.heading else None,
        devices=devices,
        bar_lines=_bar_lines(system, edges, top, foot),
        bar_number=words(str(system.bars[0].whole.number), 9).at(_GUTTER - 5, foot + 12, "end"),
        signatures=[
            _signature(bar.signature, x, top)
            for bar, x in zip(system.bars, edges, strict=False)
            if bar.signature
        ],
        marks=[_mark(span, boxes, edges, top) for span in system.spans("arrow", "bracket")],
        old=old,
        slots=[
            _slot(cell, boxes[cell.number], sheet, top, [cell.note(*row) for row in note_rows], small)
            for cell in system.cells
        ],
        key_prompt=_key_prompt(edges, foot + 2) if sheet.blank else None,
        bands=list(_bands(system, sheet, boxes, edges[0], foot + 2)),
    )
    return Block(foot + _BAND + _GAP + 4 * sheet.blank, macro("svg/sheet", "system")(view))


def _slot(
    cell: ChordCell, box: _Box, sheet: LeadSheet, top: float, notes: list[str], small: float
) -> SlotView:
    x, baseline, numerals = box.text_left, top + _CHORD - 4, top + _CHORD + _BRACKET
    symbol, held = _symbol(cell).scaled(box.scale), cell.slot.held
    answer_line = f"M{x:.1f} {top + _CHORD + _TO_WRITE_IN - 3}H{box.right - 4:.1f}"
    placed_notes = (
        words(engraved(text), small).at(x, numerals + _NUMERAL + (small + 2) * row - 3, "start")
        for row, text in enumerate(notes, 1)
    )
    return SlotView(
        chord=cell.slot.chord,
        colour=colour_of(sheet.functions, cell.function),
        held=held,
        symbol=symbol.at(x, baseline, "start"),
        slashes=_slashes(cell.slot.slashes, box, symbol.width, baseline),
        strike=f"M{x:.1f} {baseline + 1}l{symbol.width:.1f} -13" if cell.left_out else "",
        numeral=_numeral(cell).scaled(box.scale).at(x, numerals + 13, "start"),
        answer_line=answer_line if sheet.blank and not held else "",
        notes=list(filter(None, placed_notes)),
    )


def _slashes(count: int, box: _Box, symbol_width: float, y: float) -> str:
    """Stands each slash on its beat, as far as the symbol leaves room for that."""
    step = (box.right - box.left) / (count + 1)
    first = box.text_left + max(step, symbol_width + 3 * box.scale)
    step = min(step, (box.right - first) / max(count, 1))
    return "".join(f"M{first + step * at:.1f} {y}l{5 * box.scale:.1f} -11" for at in range(count))


def _bar_lines(system: SheetSystem, edges: list[float], top: float, foot: float) -> str:
    places = [x for bar, x in zip(system.bars, edges, strict=False) if bar.opens]
    places += [edges[-1]] * system.bars[-1].closes + [edges[0] - 3] * bool(system.heading)
    return "".join(f"M{x:.1f} {top}V{foot}" for x in places)


def _signature(figures: tuple[int, int], x: float, top: float) -> list[Markup]:
    return [
        words(str(figure), 12 if figure < 10 else 9, bold=True).at(x + 10, top + 11 + 13 * row)
        for row, figure in enumerate(figures)
    ]


def section_box(name: TextLabel, inferred: bool, x: float, y: float) -> SectionView:
    """Puts the name of a section in a box, whose top left corner is given."""
    width, height = max(name.width + 7, name.size + 5), name.size + 5
    box = f"M{x + 0.5:.1f} {y + 0.5}h{width:.1f}v{height}h{-width:.1f}z"
    return SectionView(name.at(x + 0.5 + width / 2, y + height - 3.5), box, inferred)


def _mark(span: CellSpan, boxes: Mapping[int, _Box], edges: list[float], top: float) -> MarkView:
    start, end = (boxes[cell].text_left + 5 if cell in boxes else None for cell in (span.first, span.last))
    if span.kind == "arrow":
        return _arrow(start and start + 7, end, edges, top + 2, span.dashed)
    return _bracket(start, end, edges, top + _CHORD + _BRACKET - 3, span.dashed)


def _arrow(start: float | None, end: float | None, edges: list[float], y: float, dashed: bool) -> MarkView:
    """Gives an arc over the chords. It runs flat to the edge where it starts or ends on another line."""
    left, right, top = edges[0] if start is None else start, edges[-1] if end is None else end, y - 8
    bend = min((right - left) / (1 if None in (start, end) else 2), 30)
    path = f"M{left:.1f} {top}" if start is None else f"M{left:.1f} {y}q{bend / 4:.1f} -8 {bend:.1f} -8"
    if end is None:
        path, head = f"{path}H{right - 4:.1f}", f"M{right:.1f} {top}l-7 -3v6z"
    else:
        path += f"H{right - bend:.1f}Q{right - bend / 3:.1f} {top} {right - 3:.1f} {y - 3}"
        head = f"M{right + 1:.1f} {y + 1}l-7.5 -2.6l4.2 -4.6z"
    return MarkView("arrow", path, dashed, head)


def _bracket(start: float | None, end: float | None, edges: list[float], y: float, dashed: bool) -> MarkView:
    path = f"M{edges[0]:.1f} {y}" if start is None else f"M{start - 4:.1f} {y - 5}v5"
    path += f"H{edges[-1]:.1f}" if end is None else f"H{end + 12:.1f}v-5"
    return MarkView("bracket", path, dashed)


def _device_line(span: CellSpan, boxes: Mapping[int, _Box], edges: list[float], room: float) -> _DeviceLine:
    first, last = boxes.get(span.first), boxes.get(span.last)
    start = first.text_left if first else edges[0]
    end = min(last.text_left + 28, last.right) if last else edges[-1]
    name = words(engraved(span.name if first else f"({span.name})"), SMALL_PRINT, room)
    left = min(start, room - name.width)
    return _DeviceLine(left, max(end, left + name.width + 6), name, start, end)


def _key_prompt(edges: list[float], y: float) -> tuple[Markup, str]:
    prompt = words("key", SMALL_PRINT).at(edges[0] + 3, y + _BAND + 2, "start")
    return prompt, f"M{edges[0] + 28:.1f} {y + _BAND + 3}H{edges[-1]:.1f}"


def _bands(
    system: SheetSystem, sheet: LeadSheet, boxes: Mapping[int, _Box], left: float, y: float
) -> Iterator[BandView]:
    for key, run in groupby(system.cells, lambda cell: cell.role and cell.role.key):
        right = boxes[list(run)[-1].number].right
        if key:
            name = words(engraved(key.name), SMALL_PRINT)
            if name.width > right - left - 8:
                name = words(engraved(key.plain.symbol), SMALL_PRINT, right - left - 4)
            placed = name.at(left + 4, y + 10.5, "start")
            yield BandView(sheet.key in (key, None), left, y, right - left - 1, _BAND, placed)
        left = right


def _legend_rows(sheet: LeadSheet, room: float) -> Iterator[list[LegendEntryView]]:
    entries: list[Function | LegendEntry] = [*sheet.functions, *legend(sheet)]
    row, x = list[LegendEntryView](), 0.0
    for entry in entries:
        if isinstance(entry, Function):
            kind, width, text = "function", 9.0, entry.name
        else:
            kind, text = entry.kind, entry.words
            width = _sample_label(entry).width + 6 * (kind == "section") or 26
        label = words(text, SMALL_PRINT, room - width - 5)
        if row and x + width + 5 + label.width > room:
            yield row
            row, x = [], 0
        row.append(LegendEntryView(kind, x, width, _sample(entry, x), label.at(x + width + 5, 11, "start")))
        x += width + label.width + 14
    if row:
        yield row


def _sample_label(entry: LegendEntry) -> TextLabel:
    return words(engraved(entry.sample), SMALL_PRINT, bold=True)


def _sample(entry: Function | LegendEntry, x: float) -> Colour | MarkView | SectionView | Markup:
    if isinstance(entry, Function):
        return Colour(css_class(entry.symbol), entry.colour)
    match entry.kind:
        case "arrow":
            return _arrow(x, x + 25, [], 11, entry.dashed)
        case "bracket":
            return _bracket(x + 5, x + 13, [], 10, entry.dashed)
        case "section":
            return section_box(_sample_label(entry).scaled(0.85), entry.dashed, x, 0)
    return _sample_label(entry).at(x, 11, "start")
