"""A collection of songs to search."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property
from itertools import accumulate, chain

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect_count
from harmtrace.formats.arguments import SongLike, SongsLike, as_song, as_songs
from harmtrace.measures import DEFAULT_MEASURE, Bars, Encoded, Measure, MeasureLike, as_measure
from harmtrace.measures.matrix import similarities, similarities_on
from harmtrace.measures.workers import Workers
from harmtrace.music import Song
from harmtrace.retrieval.batches import Collection, encode, parts
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.index import UNSCORABLE, Index
from harmtrace.retrieval.section_search import best_sections
from harmtrace.retrieval.song_ids import unique_ids

_SHORTLIST = 200  # songs, whose sections are then scored


@frozen
class Hit:
    """A song that a search found. Ranks count from 1."""

    rank: int
    id: str | None
    title: str | None
    score: float
    transposition: int | None  # semitones from the query to the song
    query_bars: Bars | None
    bars: Bars | None
    song: Song = field(repr=False)
    section: str | None = None  # where sections were searched


class Hits(list[Hit], Displayed):
    """What a search found, best first."""

    def records(self) -> list[dict[str, object]]:
        """A row for each hit, as `pandas.DataFrame` takes them."""
        return [
            {name: getattr(hit, name) for name in ("rank", "id", "title", "score", "transposition")}
            | {"first_bar": hit.bars and hit.bars.first, "last_bar": hit.bars and hit.bars.last}
            | {"section": hit.section}
            for hit in self
        ]


class Corpus:
    """Songs and indexes, or one source or index file.

    Every song keeps its place, and one whose id is taken gets `~2`, `~3` and so on after it.
    Songs are encoded once per measure, on first use. A corpus is safe to share among threads, and to pickle.
    """

    def __init__(self, songs: Collection) -> None:
        self.parts = [
            part if isinstance(part, Index) else [each.song for each in part] for part in parts(songs)
        ]
        self._starts = list(accumulate(map(len, self.parts), initial=0))
        self._encodings: dict[Measure, Encoded] = {}

    @cached_property
    def ids(self) -> tuple[str | None, ...]:
        """In the order of the songs, and so of a matrix's columns."""
        given = (part.ids() if isinstance(part, Index) else [song.id for song in part] for part in self.parts)
        return tuple(unique_ids(list(chain.from_iterable(given))))

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Song]:
        return map(_with_id, chain.from_iterable(self.parts), self.ids)

    def __getitem__(self, at: int) -> Song:
        at = range(len(self))[at]
        part = bisect_right(self._starts, at) - 1
        return _with_id(self.parts[part][at - self._starts[part]], self.ids[at])

    def without_keys(self) -> "Corpus":
        """The same songs, with their keys left for the measures to estimate."""
        return Corpus(evolve(song, key=None) for song in self)

    def search(
        self,
        query: SongLike,
        top: int = 10,
        measure: MeasureLike = DEFAULT_MEASURE,
        jobs: int | None = None,
        *,
        sections: bool = False,
        workers: Workers | None = None,
    ) -> Hits:
        """The `top` songs most similar to the query, best first.

        With `sections`, each is judged by its best section. Among equals the query's own song comes first,
        and the rest keep the corpus's order. `workers`, from `Execution.workers`, score in place of `jobs`
        threads; those of a cluster keep the corpus's codes for later searches.
        """
        expect_count("top", top)
        query, measure = as_song(query), as_measure(measure)
        rows = Encoded.of([measure.encode(query)])
        targets = self.encoded(measure)
        pool = Execution(jobs=jobs).workers() if workers is None else nullcontext(workers)
        with self.scoring(measure), pool as scoring:
            [scores] = similarities_on(scoring, measure, rows, targets)
        shortlist = max(_SHORTLIST, 5 * top)
        order = _leading(scores, shortlist)[:shortlist] if sections else _leading(scores, top)
        songs = cache(self.__getitem__)
        best = best_sections(measure, rows, map(songs, order), jobs) if sections else None
        found = [each.score for each in best] if best else scores[order]
        level = np.sort(found)[-top:][:1]
        ranked = sorted(
            np.flatnonzero(found >= level),
            key=lambda at: (-found[at], self._other(int(order[at]), query), order[at]),
        )
        hits = Hits()
        for rank, at in enumerate(ranked[:top], 1):
            song = songs(order[at])
            transposition, own, bars = _passage(measure, query, best[at].song if best else song)
            bars, name = (best[at].bars, best[at].name) if best else (bars, None)
            hits.append(
                Hit(rank, song.id, song.title, float(found[at]), transposition, own, bars, song, name)
            )
        return hits

    def _other(self, at: int, query: Song) -> bool:
        return query.id is None or self.ids[at] != query.id

    def matrix(
        self,
        queries: SongsLike | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        jobs: int | None = None,
    ) -> NDArray[np.float32]:
        """Similarities with a row per query (default: every song) and a column per song, in input order."""
        measure = as_measure(measure)
        targets = self.encoded(measure)
        rows = targets if queries is None else Encoded.of(map(measure.encode, as_songs(queries)))
        with self.scoring(measure):
            return similarities(measure, rows, targets, jobs, np.float32)

    @contextmanager
    def scoring(self, measure: Measure) -> Iterator[None]:
        """If scoring fails within the block, and an index's codes are the cause, the error says so."""
        try:
            yield
        except UNSCORABLE:
            for part in self.parts:
                if isinstance(part, Index):
                    part.check_codes(measure)
            raise

    def encoded(self, measure: Measure, execution: Execution = LOCAL) -> Encoded:
        # Threads that race here store equal values, so no lock is needed.
        if measure not in self._encodings:
            pieces: list[Encoded] = []
            with execution.progress(f"Encoding for {measure.name}", len(self)) as advance:
                for part in self.parts:
                    for piece in encode(part, measure, execution):
                        pieces.append(piece)
                        advance(len(piece))
            self._encodings[measure] = Encoded.joined(pieces)
        return self._encodings[measure]


def as_corpus(songs: Corpus | Collection) -> Corpus:
    return songs if isinstance(songs, Corpus) else Corpus(songs)


def _leading(scores: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The places of the highest scores, best first, and of any that tie with the last."""
    level = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    places = np.flatnonzero(scores >= level)
    return places[np.argsort(-scores[places], kind="stable")]


def _with_id(song: Song, id: str | None) -> Song:
    return song if song.id == id else evolve(song, id=id)


def _passage(measure: Measure, query: Song, song: Song) -> tuple[int | None, Bars | None, Bars | None]:
    try:
        return measure.passage(query, song)
    except HarmTraceError:  # too long to trace, which is no reason to lose the hit
        return None, None, None
