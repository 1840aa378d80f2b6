"""What an evaluation compares: measures, and a user's own functions and matrices."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from itertools import count
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.measures import Encoded, Measure, MeasureLike, as_measure
from harmtrace.measures.matrix import stripes
from harmtrace.measures.measure import Scores
from harmtrace.measures.registry import label_of
from harmtrace.music import Song
from harmtrace.retrieval.corpus import Corpus
from harmtrace.retrieval.execution import Execution
from harmtrace.retrieval.matrix_file import read_matrix

Similarity: TypeAlias = Callable[[Song, Song], float]
Contender: TypeAlias = Measure | Similarity | NDArray[Any]
_Given: TypeAlias = MeasureLike | Similarity | ArrayLike | PathLike[str]
Contenders: TypeAlias = _Given | Iterable[_Given] | Mapping[str, _Given]


def contenders(given: Contenders, corpus: Corpus) -> dict[str, Contender]:
    """Gives what is to be compared, by name. All are checked before any is run."""
    if isinstance(given, Mapping):
        return {str(name): _checked(each, corpus)[1] for name, each in given.items()}
    one = isinstance(given, str | Measure) or getattr(given, "ndim", 0) == 2
    found: dict[str, Contender] = {}
    for each in given if isinstance(given, Iterable) and not one else [given]:
        name, contender = _checked(each, corpus)
        measures = [other for other in found.values() if isinstance(other, Measure)]
        if not (isinstance(contender, Measure) and contender in measures):
            numbered = (f"{name} {number}" for number in count(2))
            found[next(free for free in numbered if free not in found) if name in found else name] = contender
    return found


def _checked(given: Any, corpus: Corpus) -> tuple[str, Contender]:
    if isinstance(given, PathLike) or (isinstance(given, str) and given.lower().endswith(".npy")):
        return Path(given).stem, _square(read_matrix(given, corpus), len(corpus), str(given))
    if isinstance(given, str | Measure | None):
        return label_of(measure := as_measure(given)), measure
    if isinstance(given, type):
        raise HarmTraceError(f"{given.__name__} is a class: give an instance, as in {given.__name__}()")
    if callable(given):
        return getattr(given, "__name__", type(given).__name__).strip("<>"), given
    return "matrix", _square(given, len(corpus))


def _square(given: Any, songs: int, place: str = "") -> NDArray[Any]:
    try:
        matrix = np.asarray(given)
    except ValueError:  # its rows differ in length
        matrix = np.asarray(None)
    if not matrix.ndim or matrix.dtype.kind not in "biuf":
        wanted = "a measure, its name, a function of two songs or a matrix of numbers"
        raise HarmTraceError(f"give {wanted}, not {given!r:.40}", place)
    if matrix.shape != (songs, songs):
        shape = " by ".join(f"{size:,}" for size in matrix.shape)
        raise HarmTraceError(f"a matrix for these songs is {songs:,} by {songs:,}, not {shape}", place)
    return matrix


def rows(
    name: str,
    contender: Contender,
    corpus: Corpus,
    queries: Sequence[int],
    columns: Sequence[int],
    execution: Execution,
) -> Generator[Scores, None, None]:
    """Gives each query's scores against the columns. Queries and columns are positions in the corpus."""
    if isinstance(contender, Measure):
        targets = corpus.encoded(contender, execution)
        with (
            corpus.scoring(contender),
            execution.workers() as workers,
            execution.progress(f"Scoring {name}", len(queries)) as advance,
        ):
            for stripe in stripes(contender, Encoded.of(map(targets.song, queries)), targets, workers):
                yield from stripe.scores[:, columns]
                advance(len(stripe.scores))
        return
    others, songs = np.array(columns), list(corpus) if callable(contender) else []

    def refusal(query: int, other: int, score: object) -> HarmTraceError:
        a, b = (corpus.ids[at] or f"song {at + 1}" for at in (query, other))
        return HarmTraceError(f"the score of {a} and {b} must be a number, not {score!r:.40}", name)

    def called(similarity: Similarity, query: int) -> Iterator[float]:
        for other in columns:
            score = 0 if other == query else similarity(songs[query], songs[other])
            if not isinstance(score, Real | np.bool_):
                raise refusal(query, other, score)
            yield score

    with execution.progress(f"Scoring {name}", len(queries)) as advance:
        for query in queries:
            row = list(called(contender, query)) if callable(contender) else contender[query][others]
            scores = np.array(row, np.float64)
            if len(missing := others[np.isnan(scores) & (others != query)]):
                raise refusal(query, missing[0], np.nan)
            yield scores
            advance(1)
