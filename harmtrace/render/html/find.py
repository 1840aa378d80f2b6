"""What `find` found, in HTML. Each match stands in its surrounding bars."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.music import Song
from harmtrace.render.html.excerpt import BarView, excerpt
from harmtrace.render.html.page import report_page
from harmtrace.render.sheet.bars import SheetBar, bars_of
from harmtrace.render.symbols import engraved, numeral_row
from harmtrace.render.templates import macro
from harmtrace.render.text.find import bar_range, question_words, song_name, total_words
from harmtrace.retrieval import Match, Matches

STYLE_SHEET = "corpus.css"
_AROUND = 2  # bars on each side of a match


class MatchView(NamedTuple):
    """One match. `facts` say where it is, and tell its song from other versions."""

    name: str
    link: str
    facts: list[str]
    numerals: str
    bars: list[BarView]


class TuneView(NamedTuple):
    """A whole tune, with all its matches marked."""

    position: int
    name: str
    bars: list[BarView]


def places_page(matches: Matches, corpus_name: str) -> str:
    """Gives a whole page of all the matches, the clearest first. Each is linked to its tune's chart."""
    chart = _charts(matches)
    views = _views(matches.clearest_first(), chart, lambda match, _: f"#tune-{match.position}")
    body = macro("html/find", "places")(_total(matches), views, _tunes(matches, chart))
    facts = f"Found in {corpus_name}. The clearest examples come first."
    return report_page(engraved(matches.pattern), body, STYLE_SHEET, facts)


def places_html(matches: Matches, most: int, link: Callable[[Match, Song], str] | None = None) -> Markup:
    """Gives the `most` clearest matches. `link` gives the address at which a match's tune opens."""
    total = _total(matches) + f". These are the clearest {most}" * (len(matches) > most)
    views = _views(matches.clearest_first()[:most], _charts(matches), link or (lambda *_: ""))
    return macro("html/find", "places")(total, views, ())


_Chart = Callable[[int], tuple[Song, list[SheetBar]]]


def _charts(matches: Matches) -> _Chart:
    return cache(lambda position: (song := matches.corpus[position], bars_of(song)))


def _total(matches: Matches) -> str:
    return f"{engraved(question_words(matches))}: {total_words(matches)}"


def _views(
    matches: Sequence[Match], chart: _Chart, link: Callable[[Match, Song], str]
) -> Iterator[MatchView]:
    for match in matches:
        (song, bars), (first, last) = chart(match.position), match.bars
        facts = (
            f"bar{'s' * (first != last)} {bar_range(match, '–')}",
            match.section and f"section {match.section}",
            engraved(match.key.name),
            match.fields.get("source"),
            match.title and match.id,
        )
        around = bars[max(first - 1 - _AROUND, 0) : last + _AROUND]
        yield MatchView(
            song_name(match),
            link(match, song),
            [str(fact) for fact in facts if fact],
            numeral_row(match.numerals),
            excerpt(song, around, range(match.first, match.last + 1)),
        )


def _tunes(matches: Matches, chart: _Chart) -> Iterator[TuneView]:
    marked = defaultdict[tuple[int, str], set[int]](set)
    for match in matches:
        marked[match.position, song_name(match)].update(range(match.first, match.last + 1))
    for (position, name), chords in marked.items():
        yield TuneView(position, name, excerpt(*chart(position), chords))
