"""What Jupyter shows for each kind of value."""

from typing import Literal

from markupsafe import Markup

from harmtrace.analysis import Analysis
from harmtrace.measures import Comparison
from harmtrace.music import Song
from harmtrace.render.html import find, search, stats
from harmtrace.render.html.evaluation import evaluation_html
from harmtrace.render.html.sheet import song_html
from harmtrace.render.svg import analysis_svg
from harmtrace.render.templates import asset, macro
from harmtrace.retrieval import Evaluation, Hits, Matches, Stats

_MOST_MATCHES, _MOST_COUNTS = 50, 20


def draw(value: object, medium: Literal["html", "svg"]) -> str | None:
    """Gives the value's markup, or None if it has no form in that medium."""
    match value, medium:
        case Analysis() as analysis, "svg":
            return analysis_svg(analysis)
        case Analysis() as analysis, _:
            return str(macro("html/notebook", "scrollable")(Markup(analysis_svg(analysis))))
        case Song() as song, "html":
            return _styled(song_html(song))
        case Comparison(songs=(a, b)) as comparison, "html":
            return _styled(search.comparison_html(a, b, comparison), search.STYLE_SHEET)
        case Hits() as hits, "html":
            return _styled(search.hits_html(hits))
        case Matches() as found, "html":
            return _styled(find.places_html(found, _MOST_MATCHES), find.STYLE_SHEET)
        case Stats() as counts, "html":
            return _styled(stats.counts_html(counts, _MOST_COUNTS), stats.STYLE_SHEET)
        case Evaluation() as evaluation, "html":
            return _styled(evaluation_html(evaluation))
    return None


def _styled(fragment: Markup, style_sheet: str = "") -> str:
    return str(macro("html/notebook", "styled")(fragment, style_sheet and asset(style_sheet)))
