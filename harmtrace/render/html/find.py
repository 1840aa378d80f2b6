"""What `find` found, tune by tune."""

from __future__ import annotations

from itertools import groupby
from operator import attrgetter

from markupsafe import Markup

from harmtrace.render.html.assets import asset
from harmtrace.render.html.markup import tag
from harmtrace.render.html.page import page
from harmtrace.render.spelling import engraved
from harmtrace.render.text.find import bar_range, song_name, total_words
from harmtrace.retrieval import Match, Matches

STYLE = "corpus.css"
_IN_A_NOTEBOOK = 50


def places_page(matches: Matches) -> str:
    title = engraved(matches.pattern)
    return page(title, tag("h1", title), _places(matches, len(matches)), css=asset(STYLE))


def places_html(matches: Matches) -> Markup:
    """For a notebook."""
    return _places(matches, _IN_A_NOTEBOOK)


def _places(matches: Matches, most: int) -> Markup:
    total = total_words(matches).capitalize() + f"; the first {most} are shown" * (len(matches) > most)
    heads = (
        tag("th", head, scope="col") for head in ("Tune", "Bars", "Section", "Key", "Chords", "Numerals")
    )
    songs = (_song(list(own)) for _, own in groupby(matches[:most], attrgetter("position")))
    table = tag("table", tag("thead", tag("tr", heads)), songs) if matches else None
    return tag("div", tag("p", f"{total}."), tag("div", table, class_="ht-places"))


def _song(matches: list[Match]) -> Markup:
    first = matches[0]
    known_as = " · ".join(
        str(each) for each in (first.fields.get("source"), first.title and first.id) if each
    )
    name = tag("th", song_name(first), tag("small", known_as), scope="rowgroup", rowspan=len(matches))
    return tag("tbody", (tag("tr", name if each is first else None, _cells(each)) for each in matches))


def _cells(match: Match) -> list[Markup]:
    chords = engraved(" ".join(match.symbols))
    cells = (bar_range(match, "–"), match.section, engraved(match.key.name), chords)
    return [tag("td", cell) for cell in (*cells, engraved(" ".join(match.numerals)))]
