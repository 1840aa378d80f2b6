"""A retrieval experiment: MAP with its intervals, precision-recall curves, and the tests."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from markupsafe import Markup

from harmtrace.render.html.markup import table, tag
from harmtrace.render.html.page import page
from harmtrace.render.text.evaluation import friedman_words, p_words, size_words
from harmtrace.retrieval import Evaluation
from harmtrace.retrieval.evaluation import Result

_LEVELS = 10  # of recall, after 0
_SERIES = 5  # the colours and dashes in the style sheet
_WIDTH, _HEIGHT = 400, 260


def evaluation_html(evaluation: Evaluation, per_query: bool = False) -> Markup:
    results = evaluation.results
    rows = (
        [
            r.measure,
            [_interval(at, r), tag("b", f"{r.map:.3f}")],
            "{:.3f} to {:.3f}".format(*r.map_interval),
            f"{r.mrr:.3f}",
            f"{r.recall_at_10:.3f}",
        ]
        for at, r in enumerate(results)
    )
    parts = [
        tag("p", size_words(evaluation) + "."),
        tag("h2", "Mean average precision"),
        table(["Measure", "MAP", "95% interval", "MRR", "Recall at 10"], rows),
        tag("h2", "Precision and recall"),
        _curves(results),
    ]
    if test := evaluation.friedman:
        contrasts = (
            [f"{c.a} − {c.b}", f"{c.difference:+.3f}", f"p {p_words(c.p)}"] for c in evaluation.tukey
        )
        parts += [
            tag("h2", "Do the measures differ?"),
            tag("p", friedman_words(test, len(evaluation.queries)) + "."),
            table(["Tukey HSD", "Mean rank", "Significance"], contrasts),
        ]
    if per_query:
        each = (
            [
                " · ".join(filter(None, (query.title, query.id))) or query.work,
                *(f"{r.average_precisions[at]:.3f}" for r in results),
            ]
            for at, query in enumerate(evaluation.queries)
        )
        parts += [tag("h2", "Average precision"), table(["Query", *(r.measure for r in results)], each)]
    return tag("div", parts)


def precision_curve(ranks: Sequence[Sequence[int]]) -> list[float]:
    """At each tenth of recall, the mean over the queries of the best precision at that recall or beyond."""

    def best(found: Sequence[int], level: int) -> float:
        return max(nth / rank for nth, rank in enumerate(found, 1) if nth * _LEVELS >= level * len(found))

    return [fmean(best(found, level) for found in ranks) for level in range(_LEVELS + 1)]


def _series(at: int) -> str:
    return f"ht-series ht-series{at % _SERIES}"


def _interval(at: int, result: Result) -> Markup:
    low, high = (f"{end:.1%}" for end in result.map_interval)
    marks = [
        tag("line", x2="100%", y1=6, y2=6, class_="ht-grid"),
        tag("line", x1=low, x2=high, y1=6, y2=6, class_="ht-range"),
        tag("circle", cx=f"{result.map:.1%}", cy=6, r=4),
    ]
    return tag("svg", marks, class_=f"ht-interval {_series(at)}", aria_hidden="true")


def _curves(results: Sequence[Result]) -> Markup:
    marks = [
        tag("text", "Recall", x=_WIDTH / 2, y=_HEIGHT + 38),
        tag("text", "Precision", transform=f"translate(-40 {_HEIGHT / 2}) rotate(-90)"),
    ]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = round(tick * _WIDTH), round((1 - tick) * _HEIGHT)
        marks += [
            tag("path", d=f"M0 {y}H{_WIDTH}M{x} 0V{_HEIGHT}", class_="ht-grid"),
            tag("text", str(tick), x=x, y=_HEIGHT + 18),
            tag("text", str(tick), x=-18, y=y + 4),
        ]
    legend = []
    for at, result in enumerate(results):
        curve = enumerate(precision_curve(result.ranks))
        points = " ".join(f"{_WIDTH * level / _LEVELS:g},{_HEIGHT * (1 - p):.1f}" for level, p in curve)
        marks.append(tag("polyline", tag("title", result.measure), points=points, class_=_series(at)))
        sample = tag("svg", tag("polyline", points="0,5 32,5", class_=_series(at)), width=32, height=10)
        legend.append(tag("span", sample, result.measure))
    box, label = f"-54 -10 {_WIDTH + 66} {_HEIGHT + 54}", "Interpolated precision at each level of recall"
    plot = tag("svg", marks, viewBox=box, role="img", aria_label=label, class_="ht-plot")
    return tag("div", tag("p", legend, class_="ht-legend"), plot)


def evaluation_page(evaluation: Evaluation, per_query: bool) -> str:
    title = "Finding the versions of a tune"
    return page(title, tag("h1", title), evaluation_html(evaluation, per_query))
