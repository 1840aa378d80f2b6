"""Alignments and search results."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from harmtrace.errors import HarmTraceError
from harmtrace.measures import Comparison, Measure, Pair
from harmtrace.measures.pairing import Spot
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.render.html.assets import asset
from harmtrace.render.html.markup import symbol, table, tag, title_of
from harmtrace.render.html.page import page
from harmtrace.render.matches import (
    by_bar,
    comparison_words,
    place_words,
    shift_words,
    tally_words,
    version_words,
)
from harmtrace.retrieval import Hit

STYLE = "matches.css"

_SIGNS = {"same": "=", "related": "~", "different": "×", None: "–"}
_ALONE = "no counterpart"


def comparison_html(a: Song, b: Song, comparison: Comparison) -> Markup:
    """Each bar of `a` over what it meets in `b`, with a verdict on each two chords."""
    pairs = comparison.pairs()
    bars = (
        tag(
            "div",
            _number(pair.a for pair in row),
            tag("div", (_column(a, b, pair) for pair in row), class_="ht-steps"),
            _number(pair.b for pair in row),
            class_="ht-pair" + " ht-outside" * (not any(pair.aligned for pair in row)),
        )
        for row in by_bar(pairs)
    )
    legend = tag(
        "p",
        tag("span", "Above: ", tag("b", title_of(a)), f" ({version_words(a)})"),
        tag("span", "Below: ", tag("b", title_of(b)), f" ({version_words(b)})"),
        (tag("span", _mark(verdict), verdict or _ALONE) for verdict in _SIGNS),
        tag("span", "Shaded bars match") if comparison.steps else None,
        class_="ht-legend",
    )
    words = tag("p", f"{comparison_words(comparison)}. {tally_words(pairs)}")
    return tag("div", words, legend, tag("div", bars, class_="ht-alignment"))


def _column(a: Song, b: Song, pair: Pair) -> Markup:
    above, below = (
        spot and symbol(song.chords[spot.chord].chord) for song, spot in ((a, pair.a), (b, pair.b))
    )
    return tag("div", tag("b", above), _mark(pair.verdict), tag("b", below), pair.how and tag("em", pair.how))


def _number(spots: Iterable[Spot | None]) -> Markup:
    return tag("small", next((str(spot.bar) for spot in spots if spot), None))


def _mark(verdict: str | None) -> Markup:
    return tag("i", _SIGNS[verdict], class_=f"ht-verdict ht-{verdict or 'alone'}", title=verdict or _ALONE)


def hits_html(hits: Sequence[Hit], linked: bool = False) -> Markup:
    """`linked` titles lead to the element `hit-RANK`."""
    rows = (
        [
            tag("a", f"{hit.rank}. {title_of(hit.song)}", href=f"#hit-{hit.rank}" if linked else None),
            [tag("meter", value=f"{hit.score:.3f}", aria_hidden="true"), f"{hit.score:.3f}"],
            place_words(hit),
            hit.bars and shift_words(hit.transposition or 0),
            version_words(hit.song),
        ]
        for hit in hits
    )
    return table(["Song", "Similarity", "Passage", "Semitones", "Version"], rows)


def comparison_page(a: Song, b: Song, comparison: Comparison) -> str:
    title = f"{title_of(a)} against {title_of(b)}"
    return page(title, tag("h1", title), comparison_html(a, b, comparison), css=asset(STYLE))


def search_page(query: Song, hits: Sequence[Hit], measure: Measure, sections: bool) -> str:
    def section(hit: Hit) -> Markup:
        song = pick([hit.song], bars=hit.bars) if sections else hit.song
        try:
            alignment = comparison_html(query, song, measure.compare(query, song))
        except HarmTraceError as error:  # too long to trace, which is no reason to lose the page
            alignment = tag("p", str(error))
        return tag("section", tag("h2", f"{hit.rank}. {title_of(song)}"), alignment, id=f"hit-{hit.rank}")

    title = f"Songs like {title_of(query)}"
    return page(title, tag("h1", title), hits_html(hits, linked=True), map(section, hits), css=asset(STYLE))
