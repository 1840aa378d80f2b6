"""The analysis page, which has an article for each song."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.generic import Node, summary
from harmtrace.model import Function, name_of
from harmtrace.music import Chord, Song
from harmtrace.music.voicing import voicing
from harmtrace.render.html.page import chord_name, display_title
from harmtrace.render.html.sheet import ChordData, SheetView, sheet_view
from harmtrace.render.parts import Part
from harmtrace.render.sheet.marks import overruled
from harmtrace.render.sheet.sheet import PLAIN, LeadSheet, Options, sheets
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


class TermView(NamedTuple):
    """A rule's name and explanation. `rule` is the name of its class."""

    name: str
    words: str
    rule: str


class ArticleView(NamedTuple):
    """All that the page shows of one song. A worksheet comes before the analysed sheet."""

    title: str
    sheets: list[SheetView]
    tree: TreeView | None
    terms: list[TermView]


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


def article(part: Analysis | Part, options: Options = PLAIN) -> Article:
    """Draws one song for `analysis_pieces`."""
    body = macro("html/analysis", "article")(article_view(part, options))
    return Article(body, Part.of(part).analysis.functions)


def article_view(part: Analysis | Part, options: Options = PLAIN) -> ArticleView:
    """Prepares one song for the templates, which can also draw its sheet, tree or terms alone."""
    analysis, label, sounds = Part.of(part)
    title = display_title(analysis.song)
    *blank, sheet = sheets(analysis, options, label)
    rules = _rules(analysis, sheet)
    data = [
        ChordData(
            rules=" ".join(rule.__name__ for rule in rules[at]),
            words=_explanation(at, analysis, sheet.goals),
            target="" if (goal := sheet.goals.get(at, chord.target)) is None else str(goal),
            notes=_midi_notes(chord, sounds + analysis.song.capo),
        )
        for at, chord in enumerate(analysis.chords)
    ]
    used = set(chain.from_iterable(rules))
    if options.tree:
        used |= {type(place.node) for place in analysis.places if not place.is_leaf}
    terms = (TermView(name_of(rule), summary(rule), rule.__name__) for rule in used)
    return ArticleView(
        title,
        [*map(sheet_view, blank), sheet_view(sheet, data)],
        _tree_view(analysis, title) if options.tree else None,
        sorted(terms, key=lambda term: (term.name.lower(), term)),
    )


def _links(titles: Sequence[str]) -> list[str]:
    """Makes each song's link from its title, so that the link still holds when the playlist has grown."""
    seen, links = Counter[str](), []
    for title in titles:
        words = "-".join(re.findall(r"[^\W_]+", title.lower().replace("'", "").replace("♭", "b"))) or "song"
        seen[words] += 1
        links.append(words if seen[words] == 1 else f"{words}~{seen[words]}")
    return links


def _tree_view(analysis: Analysis, title: str) -> TreeView:
    pictures = [picture([block], _TREE_WIDTH, 0, [title]) for block in tree_blocks(analysis, _TREE_WIDTH)]
    return TreeView(pictures, tree_legend(analysis), analysis.model, tree_glossary(analysis))


def _rules(analysis: Analysis, sheet: LeadSheet) -> list[list[type[Node]]]:
    """Lists for each chord the devices that it is in and the rules that give it its role, outermost first."""
    unsaid, rules = overruled(analysis), [list[type[Node]]() for _ in analysis.chords]
    for played, place in zip(analysis.leaves, analysis.leaf_places, strict=True):
        for at in played:
            rules[at] += [type(above.node) for above in place.context() if above not in unsaid]
    for device in sheet.devices:
        for at in range(device.first, device.last + 1):
            rules[at].append(device.rule)
    return [list(dict.fromkeys(of_chord))[::-1] for of_chord in rules]


def _midi_notes(chord: AnnotatedChord, semitones: int) -> str:
    sound = chord.chord.transpose(semitones)
    return " ".join(map(str, voicing(sound))) if isinstance(sound, Chord) else ""


def _explanation(at: int, analysis: Analysis, goals: Mapping[int, int]) -> str:
    chord = analysis.chords[at]
    name, key = chord_name(chord.chord), engraved(chord.key.name)
    if chord.status == "skipped":
        return f"{name} keeps its time, and has no function."
    if chord.status == "deleted":
        return f"{name} has no function here in {key}, and is left out."
    function = analysis.function(chord.shown_function)
    role = f", with {function.name} function" if function else ", and has no function"
    role += f". It is also {engraved(chord.also)}" if chord.also else ""
    words = f"{name} is {engraved(chord.shown_numeral)} in {key}{role}."
    if (goal := goals.get(at, chord.target)) is not None:
        verb = "resolves to" if at in goals else "leads to" if goal > at else "belongs with"
        where = " at the top" if at in goals and goal <= at else ""
        words += f" It {verb} {chord_name(analysis.chords[goal].chord)}{where}."
    return words + (f" Its scale is {engraved(chord.scale)}." if chord.scale else "")
