"""A handout as one picture, or as pages: the lead sheet, and then the tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby
from math import ceil

from harmtrace.analysis import Analysis
from harmtrace.music.annotations import DRILL
from harmtrace.render.parts import Part
from harmtrace.render.sheet.explanations import Explanations
from harmtrace.render.sheet.sheet import ONE_PAGE, PLAIN, LeadSheet, Options, as_one_sheet, sheets, title_of
from harmtrace.render.svg.picture import SMALL_PRINT, Block, definitions, heading, picture, with_notes
from harmtrace.render.svg.sheet import sheet_blocks
from harmtrace.render.svg.tree import tree_blocks, tree_glossary, tree_legend
from harmtrace.render.symbols import engraved

WIDTH = 960
_STRIP, _WHOLE = 600, 4_000  # pixels of height: of a strip, and of a picture that is quicker to leave whole
# Both A4 and Letter have room for so many CSS pixels inside margins of 12 mm.
PAGE_WIDTH, PAGE_HEIGHT = 702, 964
_MARGIN, _BLEED, _BETWEEN = 32, 2, Block(28)
# To stay on one page, a short sheet may shrink to any of these scales, and a longer one to a readable one.
_SCALES, _READABLE = (1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5), 0.8
_LEGIBLE = 7 / 0.75  # pixels: however far a sheet shrinks, the small print under its chords keeps 7 points
_TREE_SCALES = (0.9, 0.8)  # The smaller one is used only where it saves a page.


def analysis_svg(analysis: Analysis, width: int = WIDTH) -> str:
    """Gives the tree alone as one `<svg>`, which is `width` pixels wide and as high as the song needs."""
    room, key, title = width - 2 * _MARGIN, engraved(analysis.key.name), title_of(analysis.song)
    repairs = {"left out": analysis.deleted, "implied": analysis.inserted * bool(analysis.tokens)}
    facts = [key] * bool(title) + [f"{analysis.model} model"] + [f"{n} {w}" for w, n in repairs.items() if n]
    blocks = [heading(title or key, "", ", ".join(facts), room), *tree_blocks(Explanations(analysis), room)]
    return str(picture(blocks, room, _MARGIN, [_name(analysis)]))


def handout_svg(parts: Iterable[Analysis | Part], options: Options = PLAIN, width: int = 800) -> str:
    """Gives one `<svg>`, `width` pixels wide, with each song or part below the last."""
    blocks, names = _blocks(parts, options, width - 2 * _MARGIN)
    return str(picture(blocks, width - 2 * _MARGIN, _MARGIN, names))


def handout_strips(parts: Iterable[Analysis | Part], options: Options = PLAIN, width: int = 800) -> list[str]:
    """Gives what `handout_svg` draws as a row of `<svg>`s, which can be turned into pixels one at a time."""
    room, gap = width - 2 * _MARGIN, Block(_MARGIN)
    blocks = [gap, *_blocks(parts, options, room)[0], gap]
    tops = accumulate((block.height for block in blocks), initial=0.0)
    size = _STRIP if sum(block.height for block in blocks) > _WHOLE else _WHOLE
    strips = groupby(zip(tops, blocks, strict=False), lambda pair: pair[0] // size)
    return [str(picture([block for _, block in strip], room, _MARGIN, [], ends=0)) for _, strip in strips]


def _blocks(parts: Iterable[Analysis | Part], options: Options, room: float) -> tuple[list[Block], list[str]]:
    blocks, names = list[Block](), list[str]()
    for found, trees in _grouped(parts, options):
        names += map(_name_of, found[-1:])
        for sheet in found:
            blocks += [*sheet_blocks(sheet, room), _BETWEEN]
        for part in trees:
            blocks += [*_tree(part.analysis, "Tree", "", room), _BETWEEN]
    return blocks[:-1], names


def _name_of(sheet: LeadSheet) -> str:
    return sheet.title or (sheet.key.name if sheet.key else sheet.label)


def handout_pages(part: Analysis | Part, options: Options = PLAIN) -> Iterator[str]:
    """Yields an `<svg>` for each printed page. Each sheet starts a new page, and so does the tree."""
    return printed_pages([part], options)


def printed_pages(parts: Iterable[Analysis | Part], options: Options = PLAIN) -> Iterator[str]:
    """Yields the pages of many songs or parts."""
    for found, trees in _grouped(parts, options):
        for sheet in found:
            yield from _pages(*_shrunk(sheet), [_name_of(sheet)])
        for analysis, label, *_ in trees:
            title, names = title_of(analysis.song), [_name(analysis)]
            aside = ", ".join(filter(None, (label, "Tree" * bool(title))))
            tree = partial(_tree, analysis, title or "Tree", aside)
            yield from min(
                (_pages(list(tree(_room(scale))), scale, names) for scale in _TREE_SCALES), key=len
            )


def _grouped(
    parts: Iterable[Analysis | Part], options: Options
) -> Iterator[tuple[list[LeadSheet], list[Part]]]:
    """Gives the sheets of each part, and the part if its tree is drawn. A drill is one sheet with no tree."""

    def sheets_of(part: Part) -> list[LeadSheet]:
        return sheets(part.analysis, options, part.label, original=part.original)

    for name, run in groupby(map(Part.of, parts), lambda part: part.analysis.song.extra.get(DRILL)):
        group = [] if name is None else list(run)
        if len(group) < 2:
            yield from ((sheets_of(part), [part] * options.has_tree) for part in group or run)
            continue
        for label in dict.fromkeys(part.label for part in group):
            keys = [sheets_of(part) for part in group if part.label == label]
            yield [as_one_sheet(str(name), each) for each in zip(*keys, strict=True)], []


def _name(analysis: Analysis) -> str:
    return title_of(analysis.song) or analysis.key.name


def _tree(analysis: Analysis, title: str, label: str, room: float) -> Iterator[Block]:
    yield heading(title, label, tree_legend(analysis), room)
    explanations = Explanations(analysis)
    yield from with_notes(
        list(tree_blocks(explanations, room)), definitions(tree_glossary(explanations), room)
    )


def _room(scale: float) -> float:
    return round(PAGE_WIDTH / scale) - 2 * _BLEED


def _height(scale: float) -> float:
    return PAGE_HEIGHT / scale - 2 * _BLEED - 1


def _shrunk(sheet: LeadSheet) -> tuple[list[Block], float]:
    least = 0 if sheet.is_short else _READABLE if sheet.bar_count <= 2 * ONE_PAGE else 1
    for scale in (scale for scale in _SCALES if scale >= least):
        blocks = list(sheet_blocks(sheet, _room(scale), max(ceil(2 * _LEGIBLE / scale) / 2, SMALL_PRINT)))
        if sum(block.height for block in blocks) <= _height(scale):
            return blocks, scale
    return list(sheet_blocks(sheet, _room(1))), 1


def _pages(blocks: Sequence[Block], scale: float, names: list[str]) -> list[str]:
    """Fills pages with blocks. One that is higher than a page stands alone, and is shrunk in print."""
    pages, used = [list[Block]()], 0.0
    for run in _runs(blocks, _height(scale)):
        height = sum(block.height for block in run)
        if pages[-1] and used + height > _height(scale):
            pages.append([])
            used = 0
        pages[-1] += run
        used += height
    return [str(picture(page, _room(scale), _BLEED, names)) for page in pages]


def _runs(blocks: Sequence[Block], most: float) -> Iterator[list[Block]]:
    """Groups the blocks that must stay together, as far as a page has room for them."""
    run: list[Block] = []
    for block in blocks:
        if run and not (run[-1].keep_with_next and sum(each.height for each in (*run, block)) <= most):
            yield run
            run = []
        run.append(block)
    yield run
