"""A lead sheet in HTML."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.music import Song
from harmtrace.music.sections import Heading
from harmtrace.render.html.page import display_title
from harmtrace.render.sheet.legend import LegendEntry, legend
from harmtrace.render.sheet.sheet import CellSpan, ChordCell, LeadSheet, SheetSystem, plain_sheet
from harmtrace.render.sheet.widths import lanes
from harmtrace.render.templates import css_class, macro

_SHARES = 8  # of a bar; the style sheet has a class for each number of them


class ChordData(NamedTuple):
    """What the page's script needs to explain and play one chord."""

    rules: str  # class names
    words: str
    target: str  # the index of a chord, or empty
    notes: str  # MIDI numbers


class CellView(NamedTuple):
    """A cell of the sheet, with all that depends on its neighbours."""

    cell: ChordCell
    data: ChordData | None
    share: int  # of its bar, in eighths
    colour: str  # the class of its function, or else of its status
    signature: tuple[int, int] | None
    device_names: list[str]
    devices: list[CellSpan | None]  # one for each lane of the system
    notes: list[str]  # one for each row of small print in the system
    opens_bar: bool
    opens_system: bool
    away: bool  # whether its key is not the home key
    same_key: bool  # whether the cell before it has its key too


_NumberedBar = tuple[int, list[CellView]]


class SheetView(NamedTuple):
    """A lead sheet as the templates take it."""

    sheet: LeadSheet
    systems: list[tuple[Heading | None, list[_NumberedBar]]]
    legend: list[LegendEntry]


def song_html(song: Song) -> Markup:
    """Gives a song's title and chords, without an analysis."""
    return macro("html/sheet", "song")(display_title(song), sheet_view(plain_sheet(song)))


def sheet_view(sheet: LeadSheet, data: Sequence[ChordData] = ()) -> SheetView:
    """Prepares a sheet for the templates. With `data` for each chord, a reader can point at the chords."""
    systems = [(system.heading, list(_bars(system, sheet, data))) for system in sheet.systems]
    return SheetView(sheet, systems, list(legend(sheet)))


def _bars(system: SheetSystem, sheet: LeadSheet, data: Sequence[ChordData]) -> Iterator[_NumberedBar]:
    device_lanes = lanes(system.spans("device"), lambda span: (span.first, span.last + 1))[::-1]
    note_rows, first, last_key = system.note_rows(), system.cells[0], None
    for bar in system.bars:
        views = []
        for cell in bar.cells:
            key, opens_bar = cell.role and cell.role.key, cell is bar.cells[0]
            devices = [next((span for span in lane if span in cell.spans), None) for lane in device_lanes]
            names = [
                span.name if cell.number == span.first else f"({span.name})"
                for span in devices
                if span and cell.number in (span.first, first.number)
            ]
            view = CellView(
                cell,
                data[cell.slot.chord] if data else None,
                share=max(round(_SHARES * cell.slot.beats / bar.whole.beats), 1),
                colour=css_class(cell.function or cell.role.status) if cell.role else "",
                signature=bar.signature if opens_bar else None,
                device_names=names,
                devices=devices,
                notes=[cell.note(*row) for row in note_rows],
                opens_bar=opens_bar,
                opens_system=cell is first,
                away=key != sheet.key,
                same_key=key == last_key,
            )
            views.append(view)
            last_key = key
        yield bar.whole.number, views
