"""Alignments and search results."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from harmtrace.errors import HarmTraceError
from harmtrace.measures import Comparison, Measure
from harmtrace.measures.side_by_side import Row, Spot
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.render.html.assets import asset
from harmtrace.render.html.markup import symbol, table, tag, title_of
from harmtrace.render.html.page import page
from harmtrace.render.matches import (
    again_words,
    bar_number,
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
    rows = comparison.rows()
    legend = tag(
        "p",
        tag("span", "Above: ", tag("b", title_of(a)), f" ({version_words(a)})"),
        tag("span", "Below: ", tag("b", title_of(b)), f" ({version_words(b)})"),
        (tag("span", _mark(verdict), verdict or _ALONE) for verdict in _SIGNS),
        tag("span", "Shaded bars match") if any(row.pairs[0].aligned for row in rows) else None,
        class_="ht-legend",
    )
    words = tag("p", f"{comparison_words(a, b, comparison)}. {tally_words(rows)}")
    return tag("div", words, legend, tag("div", (_row(a, b, row) for row in rows), class_="ht-alignment"))


def _row(a: Song, b: Song, row: Row) -> Markup:
    above, below = _line(a, [pair.a for pair in row.pairs]), _line(b, [pair.b for pair in row.pairs])
    columns = (
        tag(
            "div", number, chord, _mark(pair.verdict), its_chord, its_number, pair.how and tag("em", pair.how)
        )
        for pair, (number, chord), (its_number, its_chord) in zip(row.pairs, above, below, strict=True)
    )
    return tag(
        "div",
        tag("div", columns, class_="ht-steps"),
        (words := again_words(row)) and tag("p", words),
        class_="ht-pair" + " ht-outside" * (not row.pairs[0].aligned),
    )


def _line(song: Song, spots: Sequence[Spot | None]) -> Iterator[tuple[Markup, Markup]]:
    """For each column, gives the number of a bar that starts there, and the chord unless it is held."""
    last = None
    for spot in spots:
        new_bar = spot and (not last or spot.bar != last.bar)
        chord = symbol(song.chords[spot.chord].chord) if spot and spot != last else None
        number = tag("small", str(bar_number(song, spot.bar)) if spot and new_bar else None)
        yield number, tag("b", chord, class_="ht-barline" if new_bar and last else None)
        last = spot or last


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
