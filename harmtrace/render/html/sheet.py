"""A lead sheet in HTML."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.formats.form.bar import beats_per_pulse
from harmtrace.music import Chord, Note, Song
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.sections import Heading
from harmtrace.music.voicing import voicing
from harmtrace.render.html.page import display_title
from harmtrace.render.sheet.bars import Slot
from harmtrace.render.sheet.legend import LegendEntry, legend
from harmtrace.render.sheet.sheet import BarCells, CellSpan, ChordCell, LeadSheet, SheetSystem, plain_sheet
from harmtrace.render.sheet.widths import lanes
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import css_class, drawn, macro

_SHARES = 8  # of a bar; the style sheet has a class for each number of them


class ChordData(NamedTuple):
    """What the page's script needs to explain one chord."""

    rules: str  # class names
    words: str
    target: str  # the index of a chord, or empty
    pinned: bool


class Sounds(NamedTuple):
    """What the page's script needs to play a sheet."""

    chords: list[str]  # the MIDI notes of each, with its bass first
    pulse: int  # the beats that are felt as one
    beats_per_bar: int
    melody: Sequence[Note]

    @classmethod
    def of(cls, song: Song, semitones: int = 0) -> "Sounds":
        """Gives the sounds of a song that is heard so many semitones higher than it is written."""
        heard = (event.chord.transpose(semitones + song.capo) for event in song.chords)
        chords = [" ".join(map(str, voicing(each))) if isinstance(each, Chord) else "" for each in heard]
        melody = [note._replace(pitch=note.pitch + semitones + song.capo) for note in song.melody]
        return cls(chords, beats_per_pulse(song.beats_per_bar, song.beat_unit), song.beats_per_bar, melody)

    def notes_from(self, start: float, beats: float) -> str:
        """Lists the melody's notes that start in a stretch, each with its pitch, its wait and its length."""
        first, stop = (
            bisect_left(self.melody, beat - TOLERANCE, key=attrgetter("start"))
            for beat in (start, start + beats)
        )
        return " ".join(
            f"{n.pitch},{max(n.start - start, 0):.3f},{n.length:.3f}" for n in self.melody[first:stop]
        )


class PieceView(NamedTuple):
    """The part of a bracket, an arrow or a device's line that lies in one cell. It starts from `chord`."""

    kind: str
    starts: bool
    ends: bool
    dashed: bool
    onward: bool
    chord: int


class RoleView(NamedTuple):
    """What an analysis writes in a cell. `key` is empty where it need not be named."""

    colour: str  # the class of its function, or else of its status
    old: str | None  # the chords that it replaces, if the system has any such
    numeral: str
    notes: tuple[str, ...]  # one for each row of small print in the system
    arrows: tuple[PieceView, ...]
    brackets: tuple[PieceView, ...]
    device_names: tuple[str, ...]
    devices: tuple[PieceView | None, ...]  # one for each lane of the system
    key: str
    away: bool  # whether its key is not the home key
    same_key: bool  # whether the cell before it has its key too


class CellView(NamedTuple):
    """A cell of the sheet, with all that depends on its neighbours."""

    slot: Slot
    name: str
    share: int  # of its bar, in eighths
    signature: tuple[int, int] | None
    role: RoleView | None
    data: ChordData | None
    notes: str | None  # to play
    melody: str
    blank: bool
    asks_for_key: bool
    field: str  # the label of a field for its answer, if it has one


class SheetView(NamedTuple):
    """A lead sheet as the templates take it. A system has a heading, and its bars' numbers and cells."""

    sheet: LeadSheet
    systems: list[tuple[Heading | None, list[tuple[int, list[Markup]]]]]
    legend: list[LegendEntry]
    sounds: Sounds | None
    has_pins: bool


def song_html(song: Song) -> Markup:
    """Gives a song's title and chords, without an analysis."""
    return macro("html/sheet", "song")(display_title(song), sheet_view(plain_sheet(song)))


def sheet_view(
    sheet: LeadSheet, data: Sequence[ChordData] = (), sounds: Sounds | None = None, fields: bool = False
) -> SheetView:
    """Prepares a sheet for the templates.

    With `data` for each chord a reader can point at the chords, with `sounds` play them, and with `fields`
    type their numerals.
    """

    starts = list(accumulate((cell.slot.beats for each in sheet.systems for cell in each.cells), initial=0.0))

    def cell_view(cell: ChordCell, bar: BarCells, role: RoleView | None, opens_system: bool) -> Markup:
        slot, notes = cell.slot, sounds.chords[cell.slot.chord] if sounds else None
        view = CellView(
            slot,
            engraved(cell.name),
            share=max(round(_SHARES * slot.beats / bar.whole.beats), 1),
            signature=bar.signature if cell is bar.cells[0] else None,
            role=role,
            data=data[slot.chord] if data else None,
            notes=notes,
            melody=sounds.notes_from(starts[cell.number], slot.beats) if sounds and sounds.melody else "",
            blank=sheet.blank,
            asks_for_key=sheet.blank and opens_system,
            field=f"The numeral of {cell.name} in bar {bar.whole.number}"
            if fields and notes and not slot.held
            else "",
        )
        return drawn("html/sheet", "chord", view)

    def bars(system: SheetSystem) -> Iterator[tuple[int, list[Markup]]]:
        roles, first = _roles(system, sheet), system.bars[0].cells[0]
        for bar in system.bars:
            yield bar.whole.number, [cell_view(cell, bar, next(roles), cell is first) for cell in bar.cells]

    systems = [(system.heading, list(bars(system))) for system in sheet.systems]
    return SheetView(sheet, systems, list(legend(sheet)), sounds, any(each.pinned for each in data))


def _roles(system: SheetSystem, sheet: LeadSheet) -> Iterator[RoleView | None]:
    """A key is named where it changes, and again in each bar, with which a phone may start a line."""
    device_lanes = lanes(system.spans("device"), lambda span: (span.first, span.last + 1))[::-1]
    note_rows, first, last_key = system.note_rows(), system.cells[0], None
    for bar in system.bars:
        for cell in bar.cells:
            if not (role := cell.role):
                yield None
                continue
            devices = [next((span for span in lane if span in cell.spans), None) for lane in device_lanes]
            yield RoleView(
                colour=css_class(cell.function or role.status),
                old=cell.old if system.has_old else None,
                numeral=engraved(cell.numeral) + "?" * cell.doubtful,
                notes=tuple([cell.note(*row) for row in note_rows]),
                arrows=tuple([_piece(span, cell) for span in cell.spans if span.kind == "arrow"]),
                brackets=tuple([_piece(span, cell) for span in cell.spans if span.kind == "bracket"]),
                device_names=tuple(
                    span.name if cell.number == span.first else f"({span.name})"
                    for span in devices
                    if span and cell.number in (span.first, first.number)
                ),
                devices=tuple([_piece(span, cell) if span else None for span in devices]),
                key=role.key.name if cell is bar.cells[0] or role.key != last_key else "",
                away=role.key != sheet.key,
                same_key=role.key == last_key,
            )
            last_key = role.key


def _piece(span: CellSpan, cell: ChordCell) -> PieceView:
    ends = span.first == cell.number, span.last == cell.number
    return PieceView(span.kind, *ends, span.dashed, span.to_the_top, span.chord)
