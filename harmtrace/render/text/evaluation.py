"""A retrieval experiment's results, as tables or as JSON."""

from __future__ import annotations

import json

from attrs import asdict, filters

from harmtrace.render.terminal import Pen
from harmtrace.render.text.rows import aligned
from harmtrace.retrieval import Evaluation
from harmtrace.retrieval.significance import Friedman

_SMALLEST_P = 0.0001


def evaluation_text(evaluation: Evaluation, per_query: bool, pen: Pen) -> str:
    """Writes the measures' figures, the tests and, with `per_query`, a row for each query."""
    results, queries = evaluation.results, evaluation.queries
    figures = [
        [
            r.measure,
            f"{r.map:.3f}",
            "{:.3f} to {:.3f}".format(*r.map_interval),
            f"{r.mrr:.3f}",
            f"{r.recall_at_10:.3f}",
        ]
        for r in results
    ]
    paragraphs = [
        size_words(evaluation),
        aligned(["measure", "MAP", "95% interval", "MRR", "recall at 10"], figures, pen),
    ]
    if test := evaluation.friedman:
        contrasts = [[f"{c.a} - {c.b}", f"{c.difference:+.3f}", p_words(c.p)] for c in evaluation.tukey]
        paragraphs += [
            friedman_words(test, len(queries)),
            aligned(["Tukey HSD", "mean rank", "p"], contrasts, pen),
        ]
    if per_query:
        rows = [
            [
                query.id or query.title or query.work,
                *(f"{r.average_precisions[at]:.3f}" for r in results),
            ]
            for at, query in enumerate(queries)
        ]
        paragraphs.append(aligned(["average precision", *(r.measure for r in results)], rows, pen))
    return "\n\n".join(paragraphs)


def evaluation_json(evaluation: Evaluation, per_query: bool) -> str:
    """Writes the results as one JSON object, which lists the queries if `per_query` is set."""
    record = asdict(evaluation, filter=filters.exclude("queries", "ranks", "average_precisions"))
    record["queries"] = len(evaluation.queries)
    if per_query:
        record["per_query"] = [
            {
                **asdict(query),
                "average_precision": {r.measure: r.average_precisions[at] for r in evaluation.results},
                "ranks": {r.measure: r.ranks[at] for r in evaluation.results},
            }
            for at, query in enumerate(evaluation.queries)
        ]
    return json.dumps(record, ensure_ascii=False)


def size_words(evaluation: Evaluation) -> str:
    """Says how many songs, queries and works an experiment had."""
    songs = f"{evaluation.songs:,} songs" + f" (copies left out: {evaluation.copies:,})" * bool(
        evaluation.copies
    )
    return f"{songs}; {len(evaluation.queries):,} queries from {evaluation.works:,} works"


def friedman_words(test: Friedman, queries: int) -> str:
    """Reports a Friedman test in the usual form."""
    statistic = f"χ²({test.degrees_of_freedom}, N = {queries}) = {test.chi_squared:.1f}"
    return f"Friedman: {statistic}, p {p_words(test.p)}"


def p_words(p: float) -> str:
    """Gives what follows the letter p, such as "= 0.0312" or "< 0.0001"."""
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else f"= {p:.4f}"
