"""What each mark on a sheet means. A sheet explains the marks that it has, and no others."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from harmtrace.render.sheet.explanations import with_article
from harmtrace.render.sheet.sheet import REPEAT, LeadSheet, Note, cadence_mark


class LegendEntry(NamedTuple):
    """A mark and its meaning. `sample` is its text, unless each medium draws it in its own way."""

    kind: Literal["written", "bracket", "arrow", "device", "section", "band", "struck", "doubt"]
    words: str
    sample: str = ""
    dashed: bool = False


_SPANS = (
    LegendEntry("bracket", "ii-V"),
    LegendEntry("bracket", "ii-V with a tritone substitute", dashed=True),
    LegendEntry("arrow", "a dominant resolves"),
    LegendEntry("arrow", "a tritone substitute resolves", dashed=True),
    LegendEntry("device", "the chords of a named device"),
)
# Without a sample, an entry shows the first such note on the sheet.
_NOTES: dict[Note, LegendEntry] = {
    "also": LegendEntry("written", "the chord's second role", "="),
    "pivot": LegendEntry("written", "is a pivot chord's numeral in its other key"),
    "sung": LegendEntry("written", "the degrees of the chord that the melody dwells on"),
    "scale": LegendEntry("written", "is a scale to play over the chord"),
    "guide tones": LegendEntry("written", "guide tones: the third and any seventh"),
}


def legend(sheet: LeadSheet) -> Iterator[LegendEntry]:
    """Yields an entry for each kind of mark that the sheet has."""
    cells = [cell for system in sheet.systems for cell in system.cells]
    roles = [cell.role for cell in cells if cell.role]
    spans = {(span.kind, span.dashed) for cell in cells for span in cell.spans}
    yield from (entry for entry in _SPANS if (entry.kind, entry.dashed) in spans)
    sections = {system.heading.inferred for system in sheet.systems if system.heading}
    entries = {
        LegendEntry("section", "a section", "A"): False in sections,
        LegendEntry("section", "a section, as the chords suggest", "A", dashed=True): True in sections,
        LegendEntry("band", "a key away from home"): any(sheet.key not in (role.key, None) for role in roles),
        LegendEntry("written", "a degree of the home key", "2m7"): sheet.numbered,
        LegendEntry("written", "one more beat", "/"): any(cell.slashes for cell in cells),
        LegendEntry("written", "starts between beats", "&"): any(cell.slot.off_beat for cell in cells),
        LegendEntry("written", "the same chord again", REPEAT): any(cell.name == REPEAT for cell in cells),
        LegendEntry("written", "held over the bar line", "( )"): any(
            c.slot.held and c.name != REPEAT for c in cells
        ),
        LegendEntry("struck", "played, but left out of the analysis", "C"): any(
            cell.left_out for cell in cells
        ),
        LegendEntry("doubt", "the key is doubtful", "?"): any(role.doubtful for role in roles),
    }
    yield from (entry for entry, used in entries.items() if used)
    if over := next((cell.role for cell in cells if cell.role and " over " in cell.numeral), None):
        yield LegendEntry("written", "has that degree of the key in the bass", f"over {over.bass}")
    for kind in sorted({role.cadence for role in roles if role.cadence}):
        yield LegendEntry("written", f"{with_article(kind)} cadence", cadence_mark(kind))
    for note, entry in _NOTES.items():
        if lines := next((cell.notes[note] for cell in cells if note in cell.notes), None):
            yield entry._replace(sample=entry.sample or " ".join(lines))
