"""All that a lead sheet says, in systems that follow the form. Text, SVG and HTML each draw this."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from attrs import Factory, define, frozen

from harmtrace.analysis import Analysis, AnnotatedChord, Device
from harmtrace.analysis.outline import bass_in_words, numeral_for_reader
from harmtrace.formats.sources import INLINE
from harmtrace.model import Function
from harmtrace.music import Key, Song
from harmtrace.music.metre import NEAR
from harmtrace.music.sections import Heading, headings
from harmtrace.music.sung import sung_degrees
from harmtrace.render.sheet.bars import SheetBar, Slot, bars_of
from harmtrace.render.sheet.explanations import device_term
from harmtrace.render.sheet.marks import ChordMarks, marks_of
from harmtrace.render.sheet.remarks import capo_words, glossary, key_words, remarks
from harmtrace.render.symbols import lead_sheet, nashville

BARS_A_SYSTEM = 4
ONE_PAGE = 40  # bars: a tune of 32 with its intro or tag
REPEAT = "%"

Note = Literal["also", "pivot", "cadence", "sung", "scale", "guide tones"]
NOTES: tuple[Note, ...] = ("also", "pivot", "cadence", "sung", "scale", "guide tones")


class Options(NamedTuple):
    """What a handout shows.

    `nashville` writes numbers for chords. `scales` and `guide_tones` add those under each chord. `worksheet`
    puts a blank sheet before the analysed one, which is its answer key. Set `answer_key` to True or False
    to have that key without the worksheet, or the worksheet without it. `tree` adds the tree, and `sung` the
    degrees of each chord that the melody has.
    """

    nashville: bool = False
    scales: bool = False
    guide_tones: bool = False
    worksheet: bool = False
    tree: bool = True
    answer_key: bool | None = None
    sung: bool = False

    @property
    def has_answers(self) -> bool:
        """Tells whether the handout shows the analysis, which a worksheet without its key does not."""
        return not (self.worksheet and self.answer_key is False)

    @property
    def has_tree(self) -> bool:
        """Tells whether the tree is drawn."""
        return self.tree and self.has_answers


PLAIN = Options()


@frozen(eq=False)
class CellSpan:
    """A mark over the cells from `first` to `last`. An arrow back to the top ends after the last cell."""

    kind: Literal["bracket", "arrow", "device"]
    first: int
    last: int
    chord: int  # the one that it starts from
    dashed: bool = False
    name: str = ""
    to_the_top: bool = False


@define(eq=False)
class ChordCell:
    """A slot with all that is written in it. `role` is None on a sheet without an analysis.

    In a bar that was reharmonised, `old` has the chords that the tune had here.
    """

    number: int
    slot: Slot
    symbol: str
    name: str  # as it is written, which for a held chord may be a sign
    role: AnnotatedChord | None = None
    notes: dict[Note, list[str]] = Factory(dict)
    spans: list[CellSpan] = Factory(list)
    old: str = ""

    @property
    def numeral(self) -> str:
        """Gives what is written under the chord, which is nothing where it is only held."""
        if not self.role or self.slot.held:
            return ""
        return "left out" if self.left_out else numeral_for_reader(self.role)

    @property
    def function(self) -> str | None:
        """Gives the symbol of the chord's function, if it is analysed and has one."""
        return self.role.shown_function if self.role and self.role.status == "parsed" else None

    @property
    def slashes(self) -> str:
        """Gives a slash for each further beat, as text."""
        return " /" * self.slot.slashes

    @property
    def left_out(self) -> bool:
        """Tells whether the chord is played, but left out of the tree."""
        return bool(self.role and self.role.status == "deleted")

    @property
    def doubtful(self) -> bool:
        """Tells whether it shows a numeral whose key is doubtful."""
        return bool(self.numeral and self.role and self.role.doubtful)

    def note(self, kind: Note, line: int) -> str:
        """Gives one line of its small print of this kind, which is empty if it has no such line."""
        lines = self.notes.get(kind, ())
        return lines[line] if line < len(lines) else ""


class BarCells(NamedTuple):
    """A bar with its cells, or as many of them as a line has room for."""

    whole: SheetBar
    cells: list[ChordCell]

    @property
    def opens(self) -> bool:
        """Tells whether these cells start the bar."""
        return self.cells[0].slot is self.whole.slots[0]

    @property
    def closes(self) -> bool:
        """Tells whether these cells end the bar."""
        return self.cells[-1].slot is self.whole.slots[-1]

    @property
    def signature(self) -> tuple[int, int] | None:
        """Gives the time signature, if one is written before these cells."""
        return self.whole.signature if self.opens else None


class SheetSystem(NamedTuple):
    """One line of bars, with the heading of a section that starts there."""

    heading: Heading | None
    bars: list[BarCells]
    places: int = BARS_A_SYSTEM  # how many bars of this width make a full line

    @property
    def cells(self) -> list[ChordCell]:
        """Lists its cells from left to right."""
        return [cell for bar in self.bars for cell in bar.cells]

    @property
    def has_old(self) -> bool:
        """Tells whether it needs a row for the chords that a reharmonisation has replaced."""
        return any(cell.old for cell in self.cells)

    def spans(self, *kinds: str) -> list[CellSpan]:
        """Lists the marks of these kinds that touch any of its cells."""
        return list({span: None for cell in self.cells for span in cell.spans if span.kind in kinds})

    def note_rows(self) -> list[tuple[Note, int]]:
        """Lists the rows of small print that its cells need, each as a kind of note and a line of it."""
        cells = self.cells
        counts = {note: max(len(cell.notes.get(note, ())) for cell in cells) for note in NOTES}
        return [(note, line) for note, count in counts.items() for line in range(count)]


class LeadSheet(NamedTuple):
    """A song in systems, with the sentences that stand above and below them."""

    title: str
    label: str  # such as "Answer key"
    systems: list[SheetSystem]
    blank: bool = False  # it has lines to write the answers on
    key: Key | None = None
    numbered: bool = False  # its chords are Nashville numbers
    facts: str = ""
    functions: Sequence[Function] = ()
    repairs: Sequence[str] = ()
    remarks: Sequence[str] = ()
    devices: Sequence[Device] = ()  # those that it names
    one_page: bool = False  # however long it is

    @property
    def glossary(self) -> list[tuple[str, str]]:
        """Explains the devices that the sheet names."""
        return glossary(map(device_term, self.devices))

    @property
    def bar_count(self) -> int:
        """Gives the number of its bars."""
        return sum(len(system.bars) for system in self.systems)

    @property
    def is_short(self) -> bool:
        """Tells whether it has so few bars that it is shrunk to one page, however crowded it is."""
        return self.one_page or self.bar_count <= ONE_PAGE


def plain_sheet(song: Song, original: Song | None = None) -> LeadSheet:
    """Lays out a song's chords without an analysis, under those of its `original` where these differ."""
    systems = list(_systems(song, [lead_sheet(event.chord) for event in song.chords]))
    return _under(original, LeadSheet(title_of(song), "", systems))


def sheets(
    analysis: Analysis,
    options: Options,
    part: str = "",
    marks: ChordMarks | None = None,
    original: Song | None = None,
) -> list[LeadSheet]:
    """Gives the analysed sheet, after its worksheet if there is one.

    `part` is the label of a part, and `original` the song that this one is a version of. A caller that has
    the analysis's `marks` saves finding them again.
    """
    found = []
    if options.worksheet:
        plain, label = plain_sheet(analysis.song), _listed(part, "Worksheet")
        found.append(LeadSheet(plain.title, label, plain.systems, blank=True, facts=_task(options)))
    if options.has_answers:
        label = _listed(part, "Answer key" if options.worksheet or options.answer_key else "")
        found.append(_under(original, _analysed(analysis, marks or marks_of(analysis), options, label)))
    return found


def _under(original: Song | None, sheet: LeadSheet) -> LeadSheet:
    """Writes the original's chords over each bar that differs, in the cells in whose time they start."""
    if original is None:
        return sheet
    new_bars = (bar for system in sheet.systems for bar in system.bars)
    for bar, old in zip(new_bars, bars_of(original), strict=False):
        names = [lead_sheet(original.chords[slot.chord].chord) for slot in old.slots]
        starts = list(accumulate(cell.slot.beats for cell in bar.cells))
        if [(name, slot.beats) for name, slot in zip(names, old.slots, strict=True)] != [
            (cell.symbol, cell.slot.beats) for cell in bar.cells
        ]:
            for name, beat in zip(
                names, accumulate((slot.beats for slot in old.slots), initial=NEAR), strict=False
            ):
                cell = bar.cells[bisect_left(starts[:-1], beat)]
                cell.old = f"{cell.old} {name}".strip()
    return sheet._replace(facts=f"{sheet.facts} The small chords above are the original ones.".strip())


def as_one_sheet(title: str, keys: Sequence[LeadSheet]) -> LeadSheet:
    """Joins the sheets of a drill, which differ only in their key, so that they fit on one page."""
    systems = [system for sheet in keys for system in sheet.systems]
    facts = keys[0].facts if keys[0].blank else "Round the cycle of fourths, through every key."
    return keys[0]._replace(
        title=title, systems=systems, facts=facts, key=None, one_page=len(systems) <= 2 * len(keys)
    )


def _task(options: Options) -> str:
    more = " and ".join(["a scale"] * options.scales + ["the guide tones"] * options.guide_tones)
    return (
        f"Under each chord write its numeral{more and f' with {more}'}, and on the lowest line the key. "
        "Bracket each ii-V, draw an arrow from each dominant that resolves, and name any devices."
    )


def _listed(*words: str) -> str:
    return ", ".join(filter(None, words))


def title_of(song: Song) -> str:
    """Gives a song's title or id, which is empty for chords that were typed."""
    return song.title or (song.id != INLINE and song.id) or ""


def _analysed(analysis: Analysis, marks: ChordMarks, options: Options, label: str) -> LeadSheet:
    song = analysis.song
    names = [
        nashville(e.chord, analysis.key) if options.nashville else lead_sheet(e.chord) for e in song.chords
    ]
    systems = list(_systems(song, names))
    cells = [cell for system in systems for cell in system.cells]
    for cell in cells:
        cell.role = analysis.chords[cell.slot.chord]
    sung = sung_degrees(song, or_longest=True) if options.sung else ()
    for bar in (bar for system in systems for bar in system.bars):
        for cell in bar.cells:
            if cell.role and not cell.slot.held:
                cell.notes = _notes(cell.role, options, crowded=len(bar.cells) > 1)
                if sung and (degrees := sung[cell.slot.chord]):
                    cell.notes["sung"] = [" ".join(["sung", *map(str, degrees)])]
    for span in _spans(marks, cells):
        for cell in cells[span.first : span.last + 1]:
            cell.spans.append(span)
    used = {cell.function for cell in cells}
    return LeadSheet(
        title_of(song),
        label,
        systems,
        key=analysis.key,
        numbered=options.nashville,
        facts=" ".join([key_words(analysis), *capo_words(analysis)]),
        functions=[function for function in analysis.functions if function.symbol in used],
        repairs=analysis.repairs(),
        remarks=list(remarks(analysis)),
        devices=marks.devices,
    )


def _notes(chord: AnnotatedChord, options: Options, crowded: bool) -> dict[Note, list[str]]:
    notes: dict[Note, list[str]] = {}
    if chord.also:
        notes["also"] = [f"= {bass_in_words(chord.also)}"]
    if pivot := chord.pivot:
        notes["pivot"] = [f"{pivot.key.plain.symbol}: {pivot.numeral}"]
    if chord.cadence:
        notes["cadence"] = [cadence_mark(chord.cadence)]
    if options.scales and (scale := chord.scale):
        root, *words = scale.split()
        # A chord that has its bar to itself has room for the scale on one line.
        lines = [f"{root} {words[0]}", " ".join(words[1:])] if crowded else [scale]
        notes["scale"] = list(filter(None, lines))
    if options.guide_tones and chord.guide_tones:
        notes["guide tones"] = [" ".join(map(str, chord.guide_tones))]
    return notes


def cadence_mark(kind: str) -> str:
    """Abbreviates a kind of cadence as harmony classes do, so that a half cadence is "HC"."""
    return f"{kind[:1].upper()}C"


def _spans(marks: ChordMarks, cells: Sequence[ChordCell]) -> Iterator[CellSpan]:
    first = {cell.slot.chord: cell.number for cell in reversed(cells)}
    last = {cell.slot.chord: cell.number for cell in cells}
    for two, five, dashed in marks.brackets:
        yield CellSpan("bracket", first[two], first[five], two, dashed)
    for five, goal, dashed in marks.arrows:
        yield CellSpan(
            "arrow", last[five], first[goal] if goal > five else len(cells), five, dashed, "", goal <= five
        )
    for device in marks.devices:
        source = f" from {device.source.name}" if device.source and device.source != device.key else ""
        yield CellSpan(
            "device", first[device.first], first[device.last], device.first, name=device.name + source
        )


def _systems(song: Song, names: Sequence[str]) -> Iterator[SheetSystem]:
    """Puts four bars in each system, counting from the start of the section. A pickup stands apart."""
    bars = bars_of(song)
    named, system, count = headings(song), SheetSystem(None, []), 0
    for bar, before in zip(bars, [None, *bars], strict=False):
        after_pickup = bool(before and before.partial)
        if bar.number in named or len(system.bars) == BARS_A_SYSTEM or after_pickup:
            if system.bars:
                yield system
            system = SheetSystem(named.get(bar.number), [])
        repeats = len(bar.slots) == 1 and bool(system.bars and before and len(before.slots) == 1)
        cells = [
            ChordCell(
                count + at,
                slot,
                names[slot.chord],
                _written(names[slot.chord], slot, repeats and not bar.partial),
            )
            for at, slot in enumerate(bar.slots)
        ]
        system.bars.append(BarCells(bar, cells))
        count += len(cells)
    if system.bars:
        yield system


def _written(name: str, slot: Slot, repeats: bool) -> str:
    if slot.held:
        return REPEAT if repeats else f"({name})"
    return "&" * slot.off_beat + name
