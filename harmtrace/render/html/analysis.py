"""The analysis page: an article for each song, with the words and notes that its script needs."""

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
from harmtrace.render.functions import class_of
from harmtrace.render.html.assets import asset
from harmtrace.render.html.markup import symbol, tag, title_of
from harmtrace.render.html.page import page_pieces
from harmtrace.render.html.sheet import legend_html, sheet_html
from harmtrace.render.parts import Part
from harmtrace.render.sheet.marks import overruled
from harmtrace.render.sheet.sheet import ONE_PAGE, PLAIN, Options, Sheet, sheets
from harmtrace.render.spelling import engraved, engraved_prose
from harmtrace.render.svg.shapes import picture
from harmtrace.render.svg.tree import tree_blocks, tree_glossary, tree_legend

_HINT = "Point at a chord or a node to have it explained. From the keyboard, use Tab and the arrow keys."
_TREE_WIDTH = 860


class Article(NamedTuple):
    title: str
    body: Markup
    functions: tuple[Function, ...]


def analysis_pieces(titles: Sequence[str], articles: Iterable[Article]) -> Iterator[str]:
    """The page bit by bit, so that only one article is held at a time. They share the first one's colours."""
    first = next(rest := iter(articles))
    links = _links(titles)
    options = (tag("option", title, value=link) for title, link in zip(titles, links, strict=True))
    songs = tag("select", options, id="song", aria_label="Song", autocomplete="off")
    tempos = (tag("option", str(n), selected="" if n == 120 else None) for n in range(60, 241, 20))
    tempo = tag("label", "Tempo", tag("select", tempos, id="tempo"))
    # A browser keeps what is in <noscript> as plain text, so a song costs it little until it is shown.
    later = (
        tag("article", tag("noscript", each.body), hidden="", data_link=link)
        for each, link in zip(rest, links[1:], strict=True)
    )
    bodies = chain([tag("article", first.body, data_link=links[0])], later)
    return page_pieces(
        f"{len(titles):,} songs" if titles[1:] else titles[0],
        chain(
            [tag("nav", songs if titles[1:] else None, tag("button", "Play", id="play"), tempo)],
            bodies,
            [tag("aside", tag("p", _HINT), id="explanation", aria_live="polite")],
        ),
        script=asset("analysis.js"),
        css="".join(map(_style, first.functions)),
    )


def _links(titles: Sequence[str]) -> list[str]:
    """From the title, so that a link still holds when the playlist has grown."""
    seen, links = Counter[str](), []
    for title in titles:
        words = "-".join(re.findall(r"[^\W_]+", title.lower().replace("'", "").replace("♭", "b"))) or "song"
        seen[words] += 1
        links.append(words if seen[words] == 1 else f"{words}~{seen[words]}")
    return links


def _style(function: Function) -> str:
    """The colour as it is on paper, and lightened on a dark page."""
    name, colour = class_of(function.symbol), f"color-mix(in srgb, {function.colour}, white var(--lighten))"
    return f".ht-{name} {{ --hue: {colour}; }}\n.tree .{name} {{ color: {colour}; }}\n"


def article_title(song: Song, label: str) -> str:
    return title_of(song) + f" ({engraved(label)})" * bool(label)


def article(part: Analysis | Part, options: Options = PLAIN) -> Article:
    analysis, label, sounds = Part.of(part)
    title = title_of(analysis.song)
    *blank, sheet = sheets(analysis, options, label)
    rules = _rules(analysis, sheet)
    data = [
        {
            "data_rule": " ".join(rule.__name__ for rule in rules[at]),
            "data_words": _words(at, analysis, sheet.goals),
            "data_target": "" if (goal := sheet.goals.get(at, chord.target)) is None else str(goal),
            "data_notes": _notes(chord, sounds + analysis.song.capo),
        }
        for at, chord in enumerate(analysis.chords)
    ]
    content = [*(_leaf(each, title, ()) for each in blank), _leaf(sheet, title, data)]
    used = set(chain.from_iterable(rules))
    if options.tree:
        used |= {type(place.node) for place in analysis.places if not place.is_leaf}
        content.append(_tree(analysis, title))
    content.append(_glossary(used, shown=options.tree))
    return Article(article_title(analysis.song, label), Markup().join(content), analysis.functions)


def _leaf(sheet: Sheet, title: str, data: Sequence[Mapping[str, str]]) -> Markup:
    """What is printed on one page."""
    notes = [tag("li", engraved(sentence)) for sentence in (*sheet.repairs, *sheet.remarks)]
    return tag(
        "section",
        tag("header", tag("h1", title), tag("b", engraved(sheet.label))),
        tag("p", engraved(sheet.facts), class_="facts"),
        sheet_html(sheet, data),
        tag("footer", legend_html(sheet), _definitions(sheet.glossary), tag("ul", notes, class_="repairs")),
        class_="leaf",
        data_one_page="" if sheet.bars <= ONE_PAGE else None,
    )


def _tree(analysis: Analysis, title: str) -> Markup:
    """A picture for each line, so that a page breaks between them. In print the last one keeps its terms."""
    *lines, last = (
        Markup(picture([each], _TREE_WIDTH, 0, [title])) for each in tree_blocks(analysis, _TREE_WIDTH)
    )
    blocks = [*(tag("div", each) for each in lines), tag("div", last, _definitions(tree_glossary(analysis)))]
    about = tag("p", tree_legend(analysis), f" Read with the {analysis.model} model.", class_="facts")
    return tag("section", tag("h2", "Tree"), about, tag("div", blocks, class_="tree"), class_="apart")


def _definitions(glossary: Iterable[tuple[str, str]]) -> Markup:
    return tag(
        "dl", (tag("div", tag("dt", name), tag("dd", engraved_prose(words))) for name, words in glossary)
    )


def _rules(analysis: Analysis, sheet: Sheet) -> list[list[type[Node]]]:
    """For each chord, those that make it what it is and then the devices that it is in."""
    unsaid, rules = overruled(analysis), [list[type[Node]]() for _ in analysis.chords]
    for own, place in zip(analysis.leaves, analysis.leaf_places, strict=True):
        for at in own:
            rules[at] += [type(above.node) for above in place.context() if above not in unsaid]
    for device in sheet.devices:
        for at in range(device.first, device.last + 1):
            rules[at].append(device.rule)
    return [list(dict.fromkeys(own))[::-1] for own in rules]


def _notes(chord: AnnotatedChord, semitones: int) -> str:
    sound = chord.chord.transpose(semitones)
    return " ".join(map(str, voicing(sound))) if isinstance(sound, Chord) else ""


def _words(at: int, analysis: Analysis, goals: Mapping[int, int]) -> str:
    chord = analysis.chords[at]
    name, key = symbol(chord.chord), engraved(chord.key.name)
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
        words += f" It {verb} {symbol(analysis.chords[goal].chord)}{where}."
    return words + (f" Its scale is {engraved(chord.scale)}." if chord.scale else "")


def _glossary(rules: Iterable[type[Node]], shown: bool) -> Markup:
    entries = (
        tag("div", tag("dt", name), tag("dd", engraved_prose(words)), data_name=rule)
        for _, name, words, rule in sorted(
            (name_of(r).lower(), name_of(r), summary(r), r.__name__) for r in rules
        )
    )
    return tag(
        "section", tag("h2", "Terms"), tag("dl", entries), class_="terms", hidden=None if shown else ""
    )
