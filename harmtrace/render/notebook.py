"""What Jupyter shows for each kind of value."""

from typing import Literal

from harmtrace.analysis import Analysis
from harmtrace.measures import Comparison
from harmtrace.music import Song
from harmtrace.render.html import find, search, stats
from harmtrace.render.html.assets import styled
from harmtrace.render.html.evaluation import evaluation_html
from harmtrace.render.html.sheet import song_html
from harmtrace.render.svg import analysis_svg
from harmtrace.retrieval import Evaluation, Hits, Matches, Stats


def draw(value: object, medium: Literal["html", "svg"]) -> str | None:
    """None where the value has no form in that medium."""
    match value, medium:
        case Analysis() as analysis, "svg":
            return analysis_svg(analysis)
        case Analysis() as analysis, _:
            return f'<div style="overflow-x: auto">{analysis_svg(analysis)}</div>'
        case Song() as song, "html":
            return str(styled(song_html(song)))
        case Comparison(songs=(a, b)) as comparison, "html":
            return str(styled(search.comparison_html(a, b, comparison), css=search.STYLE))
        case Hits() as hits, "html":
            return str(styled(search.hits_html(hits)))
        case Matches() as found, "html":
            return str(styled(find.places_html(found), css=find.STYLE))
        case Stats() as counts, "html":
            return str(styled(stats.counts_html(counts), css=find.STYLE))
        case Evaluation() as evaluation, "html":
            return str(styled(evaluation_html(evaluation)))
    return None
