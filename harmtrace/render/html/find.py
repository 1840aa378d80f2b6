"""What `find` found, in HTML."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.render.html.page import report_page
from harmtrace.render.symbols import engraved, numeral_row
from harmtrace.render.templates import macro
from harmtrace.render.text.find import bar_range, song_name, total_words
from harmtrace.retrieval import Match, Matches

STYLE_SHEET = "corpus.css"


class MatchView(NamedTuple):
    """The cells of one match's row."""

    bars: str
    section: str
    key: str
    chords: str
    numerals: str


class TuneView(NamedTuple):
    """A tune with its matches. `known_as` has its source and id, which tell its versions apart."""

    name: str
    known_as: list[str]
    places: list[MatchView]


def places_page(matches: Matches) -> str:
    """Gives a whole page of all the matches."""
    return report_page(engraved(matches.pattern), places_html(matches, len(matches)), STYLE_SHEET)


def places_html(matches: Matches, most: int) -> Markup:
    """Gives a table of the first `most` matches, tune by tune."""
    total = total_words(matches).capitalize() + f"; the first {most} are shown" * (len(matches) > most)
    tunes = [_tune(list(of_song)) for _, of_song in groupby(matches[:most], attrgetter("position"))]
    return macro("html/find", "places")(total, tunes)


def _tune(matches: list[Match]) -> TuneView:
    first = matches[0]
    known_as = [str(each) for each in (first.fields.get("source"), first.title and first.id) if each]
    return TuneView(song_name(first), known_as, list(map(_match, matches)))


def _match(match: Match) -> MatchView:
    chords, numerals = " ".join(match.symbols), numeral_row(match.numerals)
    return MatchView(bar_range(match, "–"), match.section or "", match.key.name, chords, numerals)
