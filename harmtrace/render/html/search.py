"""Comparisons and search results in HTML."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.errors import HarmTraceError
from harmtrace.measures import Comparison, Measure
from harmtrace.measures.registry import label_of
from harmtrace.measures.side_by_side import Row, Spot
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.render.comparisons import (
    again_words,
    bar_number,
    comparison_words,
    place_words,
    shift_words,
    tally_words,
    version_words,
)
from harmtrace.render.html.page import chord_name, display_title, report_page
from harmtrace.render.templates import macro
from harmtrace.retrieval import Hit

STYLE_SHEET = "matches.css"
_AROUND = 4  # bars on each side of a match, which are not folded away


class NameView(NamedTuple):
    """A song's title, and the facts that tell it from other versions."""

    title: str
    version: str


class SpotView(NamedTuple):
    """What one song has in one column of a comparison."""

    bar: str  # the number of a bar that starts here
    symbol: str  # empty where a chord is held or missing
    bar_line: bool


class RowView(NamedTuple):
    """One bar of a comparison. A step has the upper chord, the verdict, the lower chord and the reason."""

    steps: list[tuple[SpotView, str | None, SpotView, str | None]]
    aligned: bool
    again: str


class ComparisonView(NamedTuple):
    """Two songs, one above the other. The bars `before` and `after` the `rows` are folded away."""

    words: str
    above: NameView
    below: NameView
    rows: list[RowView]
    before: Sequence[RowView] = ()
    after: Sequence[RowView] = ()


class HitView(NamedTuple):
    """One row of a search's results."""

    rank: int
    name: NameView
    score: float
    passage: str
    shift: str


class AlignmentView(NamedTuple):
    """A hit's comparison with the query, or the reason why there is none."""

    rank: int
    title: str
    comparison: ComparisonView | None
    error: str = ""


def comparison_page(a: Song, b: Song, comparison: Comparison, measure: Measure) -> str:
    """Gives a whole page that compares two songs."""
    title, facts = f"{display_title(a)} against {display_title(b)}", f"The measure is {label_of(measure)}."
    return report_page(title, comparison_html(a, b, comparison), STYLE_SHEET, facts)


def comparison_html(a: Song, b: Song, comparison: Comparison) -> Markup:
    """Gives each bar of `a` over what it meets in `b`."""
    return macro("html/search", "comparison")(_comparison(a, b, comparison))


def search_page(query: Song, hits: Sequence[Hit], measure: Measure, sections: bool, corpus_name: str) -> str:
    """Gives a whole page of hits, each with its alignment. With `sections`, only its passage is aligned."""
    alignments = (alignment_view(query, hit, measure, sections) for hit in hits)
    body = macro("html/search", "results")(list(map(hit_view, hits)), alignments)
    facts = f"These are the nearest in {corpus_name}. The measure is {label_of(measure)}."
    return report_page(f"Songs like {display_title(query)}", body, STYLE_SHEET, facts)


def hits_html(hits: Sequence[Hit]) -> Markup:
    """Gives a table of hits."""
    return macro("html/search", "hits")(list(map(hit_view, hits)))


def _name(song: Song) -> NameView:
    return NameView(display_title(song), version_words(song))


def hit_view(hit: Hit) -> HitView:
    """Prepares a hit for the templates."""
    shift = shift_words(hit.transposition or 0) if hit.bars else ""
    return HitView(hit.rank, _name(hit.song), hit.score, place_words(hit), shift)


def alignment_view(query: Song, hit: Hit, measure: Measure, sections: bool) -> AlignmentView:
    """Compares a hit with the query, and folds away the bars that are far from the match."""
    song = pick([hit.song], bars=hit.bars) if sections else hit.song
    title = display_title(song)
    try:
        return AlignmentView(hit.rank, title, _folded(_comparison(query, song, measure.compare(query, song))))
    except HarmTraceError as error:  # A song that is too long to align is no reason to lose the page.
        return AlignmentView(hit.rank, title, None, str(error))


def _comparison(a: Song, b: Song, comparison: Comparison) -> ComparisonView:
    rows = comparison.rows()
    words = f"{comparison_words(a, b, comparison)}. {tally_words(rows)}"
    return ComparisonView(words, _name(a), _name(b), [_row(a, b, row) for row in rows])


def _folded(view: ComparisonView) -> ComparisonView:
    if not (matched := [at for at, row in enumerate(view.rows) if row.aligned]):
        return view
    # A fold that would hide less than a line of bars is not worth having.
    start = matched[0] - _AROUND if matched[0] >= 2 * _AROUND else 0
    stop = matched[-1] + 1 + _AROUND if matched[-1] + 2 * _AROUND < len(view.rows) else len(view.rows)
    return view._replace(before=view.rows[:start], rows=view.rows[start:stop], after=view.rows[stop:])


def _row(a: Song, b: Song, row: Row) -> RowView:
    above, below = _spots(a, [pair.a for pair in row.pairs]), _spots(b, [pair.b for pair in row.pairs])
    columns = zip(above, row.pairs, below, strict=True)
    return RowView(
        [(upper, pair.verdict, lower, pair.how) for upper, pair, lower in columns],
        row.pairs[0].aligned,
        again_words(row),
    )


def _spots(song: Song, spots: Sequence[Spot | None]) -> Iterator[SpotView]:
    last = None
    for spot in spots:
        new_bar = spot and (not last or spot.bar != last.bar)
        number = str(bar_number(song, spot.bar)) if spot and new_bar else ""
        symbol = chord_name(song.chords[spot.chord].chord) if spot and spot != last else ""
        yield SpotView(number, symbol, bar_line=bool(new_bar and last))
        last = spot or last
