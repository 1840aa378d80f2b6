"""A retrieval experiment in HTML: MAP with its intervals, precision-recall curves, and the tests."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.render.html.page import report_page
from harmtrace.render.templates import macro
from harmtrace.render.text.evaluation import friedman_words, p_words, size_words
from harmtrace.retrieval import Evaluation
from harmtrace.retrieval.evaluation import Result

_LEVELS = 10  # of recall, after 0
_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
_WIDTH, _HEIGHT = 400, 260


class PlotView(NamedTuple):
    """The precision-recall curves, in the units of their picture."""

    width: int
    height: int
    ticks: list[tuple[float, int, int]]  # a value, with its x as a recall and its y as a precision
    curves: list[tuple[str, str]]  # a measure, with the points of its line


class EvaluationView(NamedTuple):
    """An experiment as the template takes it."""

    size: str
    results: Sequence[Result]
    plot: PlotView
    friedman: str  # empty for a single measure
    contrasts: list[tuple[str, str, float, str]]  # two measures, their difference in mean rank, and its p
    queries: list[tuple[str, list[float]]]  # a query, with its average precision under each measure


def evaluation_page(evaluation: Evaluation, per_query: bool, corpus_name: str) -> str:
    """Gives a whole page of an experiment's results."""
    body = evaluation_html(evaluation, per_query)
    return report_page("Finding the versions of a tune", body, facts=f"Measured on {corpus_name}.")


def evaluation_html(evaluation: Evaluation, per_query: bool = False) -> Markup:
    """Gives an experiment's tables and curves and, with `per_query`, a row for each query."""
    results, test = evaluation.results, evaluation.friedman
    queries = [
        (
            " · ".join(filter(None, (query.title, query.id))) or query.work,
            [result.average_precisions[at] for result in results],
        )
        for at, query in enumerate(evaluation.queries if per_query else ())
    ]
    view = EvaluationView(
        size_words(evaluation),
        results,
        _plot(results),
        friedman_words(test, len(evaluation.queries)) if test else "",
        [(each.a, each.b, each.difference, p_words(each.p)) for each in evaluation.tukey],
        queries,
    )
    return macro("html/evaluation", "evaluation")(view)


def precision_curve(ranks: Sequence[Sequence[int]]) -> list[float]:
    """Gives, at each tenth of recall, the queries' mean of the best precision at that recall or beyond."""

    def best(found: Sequence[int], level: int) -> float:
        return max(nth / rank for nth, rank in enumerate(found, 1) if nth * _LEVELS >= level * len(found))

    return [fmean(best(found, level) for found in ranks) for level in range(_LEVELS + 1)]


def _plot(results: Sequence[Result]) -> PlotView:
    def points(result: Result) -> str:
        curve = enumerate(precision_curve(result.ranks))
        return " ".join(f"{_WIDTH * level / _LEVELS:g},{_HEIGHT * (1 - p):.1f}" for level, p in curve)

    ticks = [(tick, round(tick * _WIDTH), round((1 - tick) * _HEIGHT)) for tick in _TICKS]
    return PlotView(_WIDTH, _HEIGHT, ticks, [(result.measure, points(result)) for result in results])
