"""Drawing a lead sheet: its heading, a block for each system, its legend and its notes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from harmtrace.render.sheet.legend import Entry, legend
from harmtrace.render.sheet.sheet import Cell, Measure, Sheet, Span, System
from harmtrace.render.sheet.spacing import bar_widths, cell_widths, fitted, lanes
from harmtrace.render.spelling import engraved
from harmtrace.render.svg import lettering
from harmtrace.render.svg.lettering import Label, words
from harmtrace.render.svg.shapes import (
    AWAY,
    FAINT,
    INK,
    LEADING,
    REPAIR,
    SMALL_PRINT,
    Block,
    Colour,
    definitions,
    ending,
    group,
    hue,
    line,
    prose,
    tint,
)  # fmt: skip

_GUTTER, _INSET, _SIGNATURE, _SLASH = 34, 6, 15, 12
_SMALLEST = 0.72  # what the lettering of a crowded bar may shrink to, before the bar is widened
# The heights of rows, from the top.
_HEADING, _DEVICE, _ARROW, _CHORD, _BRACKET, _NUMERAL, _NOTE, _BAND, _GAP = 19, 14, 8, 20, 7, 18, 12, 14, 13
_TO_WRITE_IN = 40
_DASHES = {False: "", True: "3 3"}


class _Box(NamedTuple):
    left: float
    right: float
    scale: float

    @property
    def text(self) -> float:
        return self.left + _INSET * self.scale


def sheet_blocks(sheet: Sheet, room: float) -> Iterator[Block]:
    yield heading(
        sheet.title or engraved(sheet.label), sheet.label * bool(sheet.title), engraved(sheet.facts), room
    )
    systems = (each for whole in sheet.systems for each in fitted(whole, room - _GUTTER, _bar_need))
    yield from ending([_system(system, sheet, room) for system in systems], _notes(sheet, room))


def _notes(sheet: Sheet, room: float) -> Iterator[Block]:
    yield from _legend(sheet, room)
    yield Block(5, "")
    yield from definitions(sheet.glossary, room)
    yield Block(5, "")
    for colour, sentences in ((REPAIR, sheet.repairs), (FAINT, sheet.remarks)):
        yield from prose(engraved(" ".join(sentences)), room, colour)


def heading(title: str, label: str, facts: str, room: float) -> Block:
    aside = words(engraved(label), 12, room / 2, bold=True)
    named = words(title, 21, room - aside.width - 12 * bool(label), bold=True).at(0, 20, "start")
    top, lines = 28 * bool(title), list(lettering.paragraph(facts, 11, room))
    said = (each.at(0, top + 11 + 14 * at, "start") for at, each in enumerate(lines))
    content = group(INK, named, aside.at(room, 20, "end")) + group(FAINT, *said)
    return Block(top + 14 * len(lines) + 10, content, keep=True)


def _symbol(cell: Cell) -> Label:
    return lettering.symbol(cell.name, 14 if cell.slot.held else 16, bold=not cell.slot.held)


def _numeral(cell: Cell) -> Label:
    if cell.role and cell.role.status == "deleted":
        return words(cell.numeral, SMALL_PRINT)
    return lettering.numeral(cell.numeral + "?" * bool(cell.numeral and cell.role and cell.role.doubtful), 14)


def _note(text: str) -> Label:
    return words(engraved(text), SMALL_PRINT)


def _need(cell: Cell) -> float:
    notes = (_note(text).width for lines in cell.notes.values() for text in lines)
    return 1.5 * _INSET + max(_symbol(cell).width + _SLASH * cell.slot.slashes, _numeral(cell).width, *notes)


def _bar_need(measure: Measure) -> float:
    return _SIGNATURE * bool(measure.signature) + _SMALLEST * sum(map(_need, measure.cells))


def _boxes(system: System, edges: list[float]) -> Iterator[tuple[int, _Box]]:
    for measure, (left, right) in zip(system.measures, pairwise(edges), strict=True):
        left += _SIGNATURE * bool(measure.signature)
        needs = list(map(_need, measure.cells))
        scale = min(1, (right - left) / sum(needs))
        widths = cell_widths(measure.cells, right - left, [need * scale for need in needs])
        for cell, ends in zip(measure.cells, pairwise(accumulate(widths, initial=left)), strict=True):
            yield cell.number, _Box(*ends, scale)


def _system(system: System, sheet: Sheet, room: float) -> Block:
    needs = [min(_bar_need(measure), room - _GUTTER) for measure in system.measures]
    edges = list(accumulate(bar_widths(system, room - _GUTTER, needs), initial=float(_GUTTER)))
    boxes, parts, y = dict(_boxes(system, edges)), list[str](), 0.0
    name = words(system.heading.name, 12, room - 12, bold=True) if system.heading else None
    if name and system.heading and name.width > _GUTTER - 12:
        parts.append(_section(name, system.heading.inferred, 0, 0))
        name, y = None, _HEADING
    devices = [_device(span, boxes, edges, room) for span in system.spans("device")]
    for lane in reversed(lanes(devices, lambda device: device[:2])):
        parts += [group(INK, draw(y), kind="device") for _, _, draw in lane]
        y += _DEVICE
    chords = y + _ARROW * (2 if sheet.blank else 1)
    numerals = chords + _CHORD + _BRACKET
    notes = system.note_rows()
    foot = numerals + (_TO_WRITE_IN - _BRACKET if sheet.blank else _NUMERAL + _NOTE * len(notes))
    if name and system.heading:
        parts.append(_section(name, system.heading.inferred, 0, chords + 2))
    parts += _bar_lines(system, edges, chords, foot)
    for span in system.spans("arrow", "bracket"):
        start = boxes[span.first].text + 5 if span.first in boxes else None
        end = boxes[span.last].text + 5 if span.last in boxes else None
        if span.kind == "arrow":
            drawn = _arrow(start and start + 7, end, edges, chords + 2, span.dashed)
            parts.append(group(INK, drawn, kind="arrow"))
        else:
            parts.append(group(INK, _bracket(start, end, edges, numerals - 3, span.dashed), kind="bracket"))
    for cell in system.cells:
        box = boxes[cell.number]
        lines = [
            _note(text).scaled(box.scale).at(box.text, numerals + _NUMERAL + _NOTE * (at + 1) - 3, "start")
            for at, (note, nth) in enumerate(notes)
            for text in cell.notes.get(note, [])[nth : nth + 1]
        ]
        numeral = _numeral(cell).scaled(box.scale).at(box.text, numerals + 13, "start")
        if sheet.blank and not cell.slot.held:
            numeral = line(f"M{box.text:.1f} {foot - 3}H{box.right - 4:.1f}", 0.5)
        written = _chord(cell, box, chords + _CHORD - 4), numeral, group(FAINT, *lines)
        parts.append(
            group(_colour(cell, sheet), *written, kind="slot", data=f' data-chord="{cell.slot.chord}"')
        )
    parts += _bands(system, sheet, boxes, edges, foot + 2)
    return Block(foot + _BAND + _GAP + 4 * sheet.blank, "".join(parts))


def _colour(cell: Cell, sheet: Sheet) -> Colour:
    deleted = cell.role and cell.role.status == "deleted"
    return REPAIR if deleted else hue(sheet.functions, cell.function) or FAINT


def _chord(cell: Cell, box: _Box, y: float) -> str:
    label, count = _symbol(cell).scaled(box.scale), cell.slot.slashes
    # Each slash stands on its beat, where the symbol leaves room for that.
    step = (box.right - box.left) / (count + 1)
    first = max(box.text + step, box.text + label.width + 3 * box.scale)
    step = min(step, (box.right - first) / max(count, 1))
    slashes = "".join(f"M{first + step * at:.1f} {y}l{5 * box.scale:.1f} -11" for at in range(count))
    written = label.at(box.text, y, "start")
    if cell.role and cell.role.status == "deleted":
        return written + line(f"M{box.text:.1f} {y + 1}l{label.width:.1f} -13", 1) + line(slashes, 1.2)
    return group(FAINT if cell.slot.held else INK, written) + group(FAINT, line(slashes, 1.2))


def _bar_lines(system: System, edges: list[float], top: float, foot: float) -> Iterator[str]:
    measures = system.measures
    places = [x for measure, x in zip(measures, edges, strict=False) if measure.opens]
    places += [edges[-1]] * measures[-1].closes + [edges[0] - 3] * bool(system.heading)
    yield group(INK, line("".join(f"M{x:.1f} {top}V{foot}" for x in places), 0.8), kind="bar-lines")
    yield group(FAINT, words(str(measures[0].bar.number), 9).at(_GUTTER - 5, foot + 12, "end"))
    for measure, x in zip(measures, edges, strict=False):
        figures = (words(str(n), 12 if n < 10 else 9, bold=True) for n in measure.signature or ())
        drawn = (each.at(x + 10, top + 11 + 13 * at) for at, each in enumerate(figures))
        yield group(INK, *drawn, kind="signature")


def _section(name: Label, inferred: bool, x: float, y: float) -> str:
    width, height = max(name.width + 7, name.size + 5), name.size + 5
    box = line(f"M{x + 0.5:.1f} {y + 0.5}h{width:.1f}v{height}h{-width:.1f}z", 0.9, "2 2.5" * inferred)
    return group(INK, box, name.at(x + 0.5 + width / 2, y + height - 3.5), kind="section")


def _arrow(start: float | None, end: float | None, edges: list[float], y: float, dashed: bool) -> str:
    """An arc over the chords. It runs flat to the edge where it starts or ends on another line."""
    left, right, top = edges[0] if start is None else start, edges[-1] if end is None else end, y - 8
    bend = min((right - left) / (1 if None in (start, end) else 2), 30)
    path = f"M{left:.1f} {top}" if start is None else f"M{left:.1f} {y}q{bend / 4:.1f} -8 {bend:.1f} -8"
    if end is None:
        path, head = f"{path}H{right - 4:.1f}", f"M{right:.1f} {top}l-7 -3v6z"
    else:
        path += f"H{right - bend:.1f}Q{right - bend / 3:.1f} {top} {right - 3:.1f} {y - 3}"
        head = f"M{right + 1:.1f} {y + 1}l-7.5 -2.6l4.2 -4.6z"
    return line(path, 1.1, _DASHES[dashed]) + f'<path d="{head}" fill="currentColor"/>'


def _bracket(start: float | None, end: float | None, edges: list[float], y: float, dashed: bool) -> str:
    path = f"M{edges[0]:.1f} {y}" if start is None else f"M{start - 4:.1f} {y - 5}v5"
    path += f"H{edges[-1]:.1f}" if end is None else f"H{end + 12:.1f}v-5"
    return line(path, 1, _DASHES[dashed])


def _device(
    span: Span, boxes: Mapping[int, _Box], edges: list[float], room: float
) -> tuple[float, float, partial[str]]:
    """Its left and right, and how to draw it at a height."""
    start = boxes[span.first].text if span.first in boxes else edges[0]
    end = min(boxes[span.last].text + 28, boxes[span.last].right) if span.last in boxes else edges[-1]
    label = words(span.name if span.first in boxes else f"({span.name})", SMALL_PRINT, room)
    left = min(start, room - label.width)
    return left, max(end, left + label.width + 6), partial(_named, label, left, start, end)


def _named(label: Label, left: float, start: float, end: float, y: float) -> str:
    return label.at(left, y + 9, "start") + group(
        FAINT, line(f"M{start:.1f} {y + 12.5}H{end:.1f}", 1, "0.1 3")
    )


def _bands(
    system: System, sheet: Sheet, boxes: Mapping[int, _Box], edges: list[float], y: float
) -> Iterator[str]:
    if sheet.blank:
        rule = line(f"M{edges[0] + 28:.1f} {y + _BAND + 3}H{edges[-1]:.1f}", 0.5)
        yield group(FAINT, words("key", SMALL_PRINT).at(edges[0] + 3, y + _BAND + 2, "start"), rule)
    left = edges[0]
    for key, run in groupby(system.cells, lambda cell: cell.role and cell.role.key):
        right = boxes[list(run)[-1].number].right
        if key:
            name = words(engraved(key.name), SMALL_PRINT)
            if name.width > right - left - 8:
                name = words(engraved(key.plain.symbol), SMALL_PRINT, right - left - 4)
            home = key == sheet.key
            yield group(INK if home else AWAY, tint(left, y, right - left - 1, _BAND, 0.07 if home else 0.25))
            yield group(INK, name.at(left + 4, y + 10.5, "start"), kind="key")
        left = right


def _legend(sheet: Sheet, room: float) -> Iterator[Block]:
    entries = [
        *((partial(_swatch, hue([each], each.symbol) or INK), 9.0, each.name) for each in sheet.functions),
        *((partial(_sample, entry), _sample_width(entry), entry.words) for entry in legend(sheet)),
    ]
    row, x = "", 0.0
    for draw, width, text in entries:
        label = words(text, SMALL_PRINT, room - width - 5)
        if x + width + 5 + label.width > room and row:
            yield Block(LEADING + 2, row)
            row, x = "", 0
        row += draw(x) + group(FAINT, label.at(x + width + 5, 11, "start"), kind="legend")
        x += width + label.width + 14
    if row:
        yield Block(LEADING + 2, row)


def _sample_label(entry: Entry) -> Label:
    return words(engraved(entry.sample), SMALL_PRINT, bold=True)


def _sample_width(entry: Entry) -> float:
    return _sample_label(entry).width + 6 * (entry.kind == "section") or 26


def _sample(entry: Entry, x: float) -> str:
    label = _sample_label(entry)
    match entry.kind:
        case "arrow":
            return group(INK, _arrow(x, x + 25, [], 11, entry.dashed))
        case "bracket":
            return group(INK, _bracket(x + 5, x + 13, [], 10, entry.dashed))
        case "device":
            return group(FAINT, line(f"M{x:.1f} 8h26", 1, "0.1 3"))
        case "section":
            return _section(label.scaled(0.85), entry.dashed, x, 0)
        case "band":
            return group(AWAY, tint(x, 2, 26, 11, 0.25))
        case "struck":
            return group(REPAIR, label.at(x, 11, "start"), line(f"M{x:.1f} 12l{label.width:.1f} -9", 1))
    return group(INK, label.at(x, 11, "start"))


def _swatch(colour: Colour, x: float) -> str:
    return group(colour, tint(x, 3, 9, 9, 1))
