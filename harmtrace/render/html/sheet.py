"""A lead sheet in HTML. Each chord carries its own piece of every mark, so the bars can wrap on a phone."""

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from harmtrace.music import Song
from harmtrace.music.sections import Heading
from harmtrace.render.functions import class_of
from harmtrace.render.html.markup import tag, title_of
from harmtrace.render.sheet.legend import Entry, legend
from harmtrace.render.sheet.sheet import Cell, Measure, Note, Sheet, Span, System, plain_sheet
from harmtrace.render.sheet.spacing import lanes
from harmtrace.render.spelling import engraved

_SHARES = 8  # of a bar; the style sheet has a class for each number of them

Attributes = Mapping[str, str]


def song_html(song: Song) -> Markup:
    return tag("div", tag("h3", title_of(song)), sheet_html(plain_sheet(song)))


def sheet_html(sheet: Sheet, data: Sequence[Attributes] = ()) -> Markup:
    """`data` has further attributes for each chord, which make it one to point at."""
    systems = (_system(system, sheet, data) for system in sheet.systems)
    return tag("div", systems, class_=_classes("sheet", blank=sheet.blank))


def legend_html(sheet: Sheet) -> Markup:
    colours = (tag("span", f.name, class_=f"ht-swatch ht-{class_of(f.symbol)}") for f in sheet.functions)
    marks = (tag("span", _sample(entry), entry.words) for entry in legend(sheet))
    return tag("p", colours, marks, class_="ht-legend")


def _classes(*always: str, **maybe: object) -> str:
    return " ".join(f"ht-{name}" for name in (*always, *(name for name, on in maybe.items() if on)))


def _sample(entry: Entry) -> Markup:
    if entry.kind in ("arrow", "bracket", "device"):
        halves = (_classes(entry.kind, end, dashed=entry.dashed) for end in ("starts", "ends"))
        return tag("span", (tag("span", tag("i", class_=half)) for half in halves), class_="ht-sample")
    return tag("b", engraved(entry.sample), class_=_classes(entry.kind, dashed=entry.dashed))


def _system(system: System, sheet: Sheet, data: Sequence[Attributes]) -> Markup:
    devices = lanes(system.spans("device"), lambda span: (span.first, span.last + 1))[::-1]
    notes, cells = system.note_rows(), system.cells
    before = dict(zip(cells[1:], cells, strict=False))

    def chord(cell: Cell, measure: Measure) -> Markup:
        opens = cell is measure.cells[0]
        figures = [tag("b", str(figure)) for figure in measure.signature or () if opens]
        signature = tag("span", figures, class_="ht-signature") if figures else None
        content = [
            *_devices(cell, devices, cells[0].number),
            _marks(cell, "arrow") if cell.role else None,
            tag(
                "div",
                signature,
                tag("div", _symbol(cell), _writing(cell, notes, sheet.blank)),
                class_="ht-staff",
            ),
            _band(cell, before.get(cell), opens, sheet),
        ]
        share = max(round(_SHARES * cell.slot.beats / measure.bar.beats), 1)
        kind = _classes("chord", f"share{share}", *_role(cell), held=cell.slot.held)
        return tag("div", content, class_=kind, **_data(cell, data))

    bars = (
        tag("div", (chord(cell, each) for cell in each.cells), class_="ht-bar", data_bar=each.bar.number)
        for each in system.measures
    )
    return tag(
        "div", _section(system.heading) if system.heading else None, tag("div", bars), class_="ht-system"
    )


def _section(heading: Heading) -> Markup:
    return tag("b", heading.name, class_=_classes("section", dashed=heading.inferred, long=heading.name[2:]))


def _role(cell: Cell) -> list[str]:
    return [class_of(cell.function) if cell.function else cell.role.status] if cell.role else []


def _data(cell: Cell, data: Sequence[Attributes]) -> Attributes:
    if not data:
        return {}
    at, beats = cell.slot.chord, {"data_beats": f"{cell.slot.beats:g}"}
    own = (
        {"data_held": str(at)}
        if cell.slot.held
        else {"data_first": str(at), "data_last": str(at), **data[at]}
    )
    return beats | own


def _symbol(cell: Cell) -> Markup:
    name = tag("span" if cell.slot.held else "b", engraved(cell.name))
    return tag("div", name, [tag("i", "/")] * cell.slot.slashes, class_="ht-symbol")


def _writing(cell: Cell, notes: Sequence[tuple[Note, int]], blank: bool) -> Iterator[Markup]:
    if blank:
        yield tag("div", class_="ht-answer")
    if cell.role:
        yield _marks(cell, "bracket")
        doubt = "?" * bool(cell.numeral and cell.role.doubtful)
        yield tag("div", engraved(cell.numeral) + doubt, class_="ht-numeral")
        for note, nth in notes:
            yield tag("small", map(engraved, cell.notes.get(note, [])[nth : nth + 1]), class_="ht-note")


def _piece(span: Span, cell: Cell) -> Markup:
    starts, ends = span.first == cell.number, span.last == cell.number
    kind = _classes(span.kind, starts=starts, ends=ends, dashed=span.dashed, onward=span.to_the_top)
    return tag("i", class_=kind, data_from=span.chord if span.kind == "arrow" else None)


def _marks(cell: Cell, kind: str) -> Markup:
    return tag("div", (_piece(span, cell) for span in cell.spans if span.kind == kind), class_=f"ht-{kind}s")


def _devices(cell: Cell, devices: Sequence[Sequence[Span]], opening: int) -> Iterator[Markup]:
    """The names that start here, over a dotted line for each lane."""
    own = [next((span for span in lane if span in cell.spans), None) for lane in devices]
    for span in filter(None, own):
        if cell.number in (span.first, opening):
            yield tag("small", span.name if cell.number == span.first else f"({span.name})", class_="ht-name")
    yield from (tag("div", _piece(span, cell) if span else None, class_="ht-devices") for span in own)


def _band(cell: Cell, before: Cell | None, opens: bool, sheet: Sheet) -> Markup | None:
    """The key is named where it changes, and again in each bar, with which a phone may start a line."""
    if not cell.role:
        return tag("small", None if before else "key", class_="ht-key") if sheet.blank else None
    key = cell.role.key
    again = bool(before and before.role and before.role.key == key)
    name = None if again and not opens else tag("span", engraved(key.name))
    return tag("small", name, class_=_classes("key", away=key != sheet.key, again=again))
