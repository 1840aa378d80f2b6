"""The paper's experiment: each song that has other versions is a query, and should find them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from numbers import Integral
from statistics import fmean

from attrs import field, frozen

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError
from harmtrace.measures import MEASURES
from harmtrace.retrieval import significance
from harmtrace.retrieval.contenders import Contender, Contenders, contenders, rows
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.parts import Collection
from harmtrace.retrieval.versions import Query, distinct_songs


@frozen
class Result:
    """How one measure did. `ranks` has, for each query, the ranks at which its versions were found."""

    measure: str
    map: float
    map_interval: tuple[float, float]
    mrr: float
    recall_at_10: float
    average_precisions: tuple[float, ...] = field(repr=False)
    ranks: tuple[tuple[int, ...], ...] = field(repr=False)


@frozen
class Evaluation(Displayed):
    """The result of an experiment. Friedman's and Tukey's tests are made only for two measures or more."""

    songs: int  # not counting the copies
    works: int  # that have several versions
    queries: tuple[Query, ...] = field(repr=False)
    results: tuple[Result, ...]
    friedman: significance.Friedman | None
    tukey: tuple[significance.Contrast, ...]
    copies: int = 0

    def records(self) -> list[dict[str, object]]:
        """Gives a row for each measure, as `pandas.DataFrame` takes them."""
        return [
            {"measure": r.measure, "map": r.map, "map_low": r.map_interval[0], "map_high": r.map_interval[1]}
            | {"mrr": r.mrr, "recall_at_10": r.recall_at_10}
            for r in self.results
        ]


def evaluate(
    songs: Corpus | Collection,
    measures: Contenders | None = None,
    execution: Execution = LOCAL,
    seed: int = 0,
) -> Evaluation:
    """Runs the measures (default: all). Versions share a `work` or else a title, and copies count once.

    A measure may also be a function of a query and a song, or a square matrix in the order of the songs.
    Higher is more alike. A mapping gives each measure a name.
    """
    if not isinstance(seed, Integral) or seed < 0:
        raise HarmTraceError(f"seed must be a whole number from 0, not {seed!r:.40}")
    corpus = as_corpus(songs)
    chosen = contenders(list(MEASURES) if measures is None else measures, corpus)
    named = distinct_songs(corpus)
    positions = [song.position for song in named]
    columns = {position: column for column, position in enumerate(positions)}
    works = defaultdict[str, list[int]](list)
    for song in named:
        works[song.work].append(columns[song.position])
    queries = tuple(song for song in named if song.work and len(works[song.work]) > 1)
    if not queries:
        raise HarmTraceError(
            "no two different songs share a work or a title, so there are no versions to find"
        )

    def ranks(name: str, contender: Contender) -> Iterator[tuple[int, ...]]:
        with closing(
            rows(name, contender, corpus, [each.position for each in queries], positions, execution)
        ) as score_rows:
            for query, scores in zip(queries, score_rows, strict=True):
                yield significance.version_ranks(scores, columns[query.position], works[query.work])

    results = tuple(_result(name, tuple(ranks(name, each)), queries, seed) for name, each in chosen.items())
    names, precisions = [each.measure for each in results], [each.average_precisions for each in results]
    friedman, tukey = significance.rank_tests(names, precisions) if len(results) > 1 else (None, ())
    with_versions, copies = len({query.work for query in queries}), len(corpus) - len(named)
    return Evaluation(len(named), with_versions, queries, results, friedman, tukey, copies)


def _result(name: str, ranks: tuple[tuple[int, ...], ...], queries: Iterable[Query], seed: int) -> Result:
    precisions = tuple(map(significance.average_precision, ranks))
    return Result(
        measure=name,
        map=fmean(precisions),
        map_interval=significance.bootstrap_interval(precisions, [query.work for query in queries], seed),
        mrr=fmean(1 / each[0] for each in ranks),
        recall_at_10=fmean(fmean(rank <= 10 for rank in each) for each in ranks),
        average_precisions=precisions,
        ranks=ranks,
    )
