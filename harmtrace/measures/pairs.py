"""Scores and compares one pair of songs."""

from harmtrace.formats.arguments import SongLike, as_song
from harmtrace.measures.comparison import Comparison
from harmtrace.measures.encoding import Encoded
from harmtrace.measures.matrix import similarities
from harmtrace.measures.registry import MeasureLike, as_measure


def similarity(a: SongLike, b: SongLike, measure: MeasureLike | None = None) -> float:
    """Gives the score of `a` as the query and `b` as the target. Higher is more similar."""
    measure = as_measure(measure)
    query, target = (Encoded.of([measure.encode(as_song(song))]) for song in (a, b))
    return float(similarities(measure, query, target, jobs=1).item())


def compare(a: SongLike, b: SongLike, measure: MeasureLike | None = None) -> Comparison:
    """Gives the `similarity` of two songs, with the passages that earn it."""
    return as_measure(measure).compare(as_song(a), as_song(b))
