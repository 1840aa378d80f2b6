"""An analysis as text: the lead sheet with its legend and remarks, and the tree."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.analysis.outline import numeral_for_reader
from harmtrace.formats.sources import INLINE
from harmtrace.render.sheet.sheet import PLAIN, LeadSheet, Options, sheets
from harmtrace.render.symbols import lead_sheet
from harmtrace.render.terminal import Pen, inert, song_label
from harmtrace.render.text.chart import chart_lines, legend_lines, wrapped
from harmtrace.render.text.rows import counted
from harmtrace.render.text.tree import tree_lines


def analysis_text(
    analysis: Analysis,
    pen: Pen,
    alternatives: Sequence[Analysis] = (),
    options: Options = PLAIN,
    part: str = "",
) -> str:
    """Writes the sheet and the tree, and what each alternative reads differently. `part` labels a part."""
    if not analysis.tokens:
        title = [] if analysis.song.id == INLINE else [pen(song_label(analysis.song), "bold")]
        return "\n".join([*title, "There are no chords to analyse."])
    pages = []
    for sheet in sheets(analysis, options, part):
        blocks = _sheet(sheet, pen)
        if not sheet.blank:
            blocks[0].append(_made_with(analysis))
            blocks += [list(tree_lines(analysis, pen))] if options.tree else []
            blocks += [list(_alternative(nth, other, analysis)) for nth, other in enumerate(alternatives, 1)]
        pages.append("\n\n".join("\n".join(block) for block in blocks if block))
    return "\n\n\n".join(pages)


def _sheet(sheet: LeadSheet, pen: Pen) -> list[list[str]]:
    return [
        [*(pen(inert(line), "bold") for line in (sheet.title, sheet.label) if line), *wrapped(sheet.facts)],
        list(chart_lines(sheet, pen))[:-1],
        [pen(line, "dim") for line in legend_lines(sheet)],
        [line for name, words in sheet.glossary if words for line in wrapped(f"{name}: {words}", "  ")],
        [pen(line, "red") for repair in sheet.repairs for line in wrapped(repair)],
        [line for remark in sheet.remarks for line in wrapped(remark)],
    ]


def _made_with(analysis: Analysis) -> str:
    repairs = {"left out": analysis.deleted, "implied": analysis.inserted}
    counts = ", ".join(f"{counted(count, 'chord')} {words}" for words, count in repairs.items() if count)
    return f"Read with the {inert(analysis.model)} model{counts and f': {counts}'}."


def _alternative(number: int, other: Analysis, best: Analysis) -> Iterator[str]:
    """Lists the chords that another reading reads differently from the best one."""
    yield f"Alternative {number}"
    places = zip(best.song.chord_bars(), other.chords, best.chords, strict=True)
    for (differs, key), run in groupby(places, lambda p: (p[1].reading != p[2].reading, p[1].key)):
        if differs:
            bars, chords, _ = zip(*run, strict=True)
            where = f"Bar {bars[0]}" if bars[0] == bars[-1] else f"Bars {bars[0]}-{bars[-1]}"
            words = ", ".join(word for word, _ in groupby(map(_reading, chords)))
            yield from wrapped(f"  {where}, in {key.name}: {words}", "    ")


def _reading(chord: AnnotatedChord) -> str:
    role = (
        f"{numeral_for_reader(chord)} {chord.shown_function or '-'}"
        if chord.status == "parsed"
        else chord.status
    )
    return f"{lead_sheet(chord.chord)} = {role}"
