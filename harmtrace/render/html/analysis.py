"""The analysis page, which has an article for each song."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.analysis import Analysis
from harmtrace.analysis.reduction import fork_levels
from harmtrace.model import Function
from harmtrace.music import Song
from harmtrace.render.html.page import display_title
from harmtrace.render.html.sheet import ChordData, SheetView, Sounds, sheet_view
from harmtrace.render.parts import Part
from harmtrace.render.sheet.explanations import Explanations, Term
from harmtrace.render.sheet.sheet import PLAIN, Options, sheets
from harmtrace.render.svg.picture import picture
from harmtrace.render.svg.tree import tree_blocks, tree_glossary, tree_legend
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import macro, stream

_TREE_WIDTH = 860


class Article(NamedTuple):
    """One song's finished part of the page, with the functions whose colours it needs."""

    body: Markup
    functions: tuple[Function, ...]


class TreeView(NamedTuple):
    """A tree as a picture for each system, with the words that explain it."""

    pictures: list[Markup]
    legend: str
    model: str
    glossary: list[tuple[str, str]]
    deepest: int  # the depth at which nothing is folded


class ArticleView(NamedTuple):
    """All that the page shows of one song. A worksheet comes before the analysed sheet."""

    title: str
    sheets: list[SheetView]
    tree: TreeView | None
    terms: list[Term]


def analysis_pieces(titles: Sequence[str], articles: Iterable[Article]) -> Iterator[str]:
    """Yields the page piece by piece, holding one article at a time. All get the first one's colours."""
    first = next(rest := iter(articles))
    links = _links(titles)
    return stream(
        "html/analysis_page",
        title=f"{len(titles):,} songs" if titles[1:] else titles[0],
        songs=list(zip(links, titles, strict=True)),
        articles=zip(links, chain([first], rest), strict=True),
        functions=first.functions,
    )


def article_title(song: Song, label: str) -> str:
    """Gives the name of a song, or of one of its parts, in the page's list."""
    return display_title(song) + f" ({engraved(label)})" * bool(label)


def article(part: Analysis | Part, options: Options = PLAIN, fields: bool = False) -> Article:
    """Draws one song for `analysis_pieces`. With `fields`, a worksheet's answers can be typed in."""
    body = macro("html/analysis", "article")(article_view(part, options, fields))
    return Article(body, Part.of(part).analysis.functions)


def article_view(part: Analysis | Part, options: Options = PLAIN, fields: bool = False) -> ArticleView:
    """Prepares one song for the templates, which can also draw its sheet, tree or terms alone."""
    analysis, label, semitones, original = Part.of(part)
    title, sounds = display_title(analysis.song), Sounds.of(analysis.song, semitones)
    explanations = Explanations(analysis)
    found = sheets(analysis, options, label, explanations.marks, original)
    blank = [sheet_view(sheet, (), sounds, fields) for sheet in found if sheet.blank]
    if not options.has_answers:
        return ArticleView(title, blank, None, [])
    terms = explanations.chord_terms()
    data = [
        ChordData(
            rules=" ".join(dict.fromkeys(term.key for term in terms[at])),
            words=explanations.of_chord(at),
            target="" if (goal := explanations.relations[at].goal) is None else str(goal),
            pinned=chord.pinned,
        )
        for at, chord in enumerate(analysis.chords)
    ]
    used = set(chain.from_iterable(terms))
    if options.tree:
        used |= {explanations.term(place) for place in analysis.places if not place.is_leaf}
    return ArticleView(
        title,
        [*blank, sheet_view(found[-1], data, sounds)],
        _tree_view(explanations, title) if options.tree else None,
        sorted(used, key=lambda term: (term.name.lower(), term)),
    )


def _links(titles: Sequence[str]) -> list[str]:
    """Makes each song's link from its title, so that the link still holds when the playlist has grown."""
    seen, links = Counter[str](), []
    for title in titles:
        words = "-".join(re.findall(r"[^\W_]+", title.lower().replace("'", "").replace("♭", "b"))) or "song"
        seen[words] += 1
        links.append(words if seen[words] == 1 else f"{words}~{seen[words]}")
    return links


def _tree_view(explanations: Explanations, title: str) -> TreeView:
    analysis, blocks = explanations.analysis, tree_blocks(explanations, _TREE_WIDTH)
    pictures = [picture([block], _TREE_WIDTH, 0, [title]) for block in blocks]
    deepest = max(fork_levels(analysis).values(), default=0)
    return TreeView(pictures, tree_legend(analysis), analysis.model, tree_glossary(explanations), deepest)
