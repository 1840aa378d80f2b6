"""A collection of songs to search."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property
from itertools import accumulate, chain, repeat

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect_count
from harmtrace.formats import HarmTraceWarning, examples
from harmtrace.formats.arguments import SongLike, SongsLike, as_song, as_songs
from harmtrace.formats.notices import Notice, summed_up
from harmtrace.measures import DEFAULT_MEASURE, Bars, Encoded, Measure, MeasureLike, as_measure
from harmtrace.measures.matrix import similarities
from harmtrace.measures.shortlist import best_scores
from harmtrace.measures.workers import Workers
from harmtrace.music import Song
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.feature_tables import UNSCORABLE, blaming, codes_of, tables_of
from harmtrace.retrieval.features import Analyses, Encoding
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.parts import Collection, CorpusPart, parts_of
from harmtrace.retrieval.section_search import best_sections
from harmtrace.retrieval.song_ids import unique_ids
from harmtrace.retrieval.table import SongTable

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
        """Gives a row for each hit, as `pandas.DataFrame` takes them."""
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
        self.parts = list(parts_of(songs))
        self._starts = list(accumulate(map(len, self.parts), initial=0))
        self._encodings: dict[Measure, Encoded] = {}
        self._summaries: dict[tuple[int, Analyses, str], list[SongTable]] = {}

    @cached_property
    def ids(self) -> tuple[str | None, ...]:
        """The ids in the order of the songs, which is also that of a matrix's columns."""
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
        """Gives the same songs, with their keys left for the measures to estimate."""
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
        """Gives the `top` songs most similar to the query, best first.

        With `sections`, each is judged by its best section. Among equals the query's own song comes first,
        and the rest keep the corpus's order. `workers`, from `Execution.workers`, score in place of `jobs`
        threads; those of a cluster keep the corpus's codes for later searches.
        """
        expect_count("top", top)
        query, measure = as_song(query), as_measure(measure)
        rows = Encoded.of([measure.encode(query)])
        targets = self.encoded(measure)
        shortlist = max(_SHORTLIST, 5 * top)
        pool = Execution(jobs=jobs).workers() if workers is None else nullcontext(workers)
        with self.scoring(measure), pool as scoring:
            scores = best_scores(scoring, measure, rows, targets, shortlist if sections else top)
        order = _leading(scores, shortlist)[:shortlist] if sections else _leading(scores, top)
        songs = cache(self.__getitem__)
        best = best_sections(measure, rows, map(songs, order), jobs) if sections else None
        found = [each.score for each in best] if best else scores[order]
        level = np.sort(found)[-top:][:1]
        ranked = sorted(
            np.flatnonzero(found >= level),
            key=lambda at: (-found[at], self._is_another(int(order[at]), query), order[at]),
        )
        hits = Hits()
        for rank, at in enumerate(ranked[:top], 1):
            song = songs(order[at])
            transposition, query_bars, bars = _passage(measure, query, best[at].song if best else song)
            bars, name = (best[at].bars, best[at].name) if best else (bars, None)
            hits.append(
                Hit(rank, song.id, song.title, float(found[at]), transposition, query_bars, bars, song, name)
            )
        return hits

    def _is_another(self, at: int, query: Song) -> bool:
        return query.id is None or self.ids[at] != query.id

    def matrix(
        self,
        queries: SongsLike | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        jobs: int | None = None,
    ) -> NDArray[np.float32]:
        """Gives similarities: a row for each query (by default every song), and a column for each song."""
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
            query = Encoded.of([measure.encode(examples()[0])])
            similarities(measure, query, query)  # a fault that shows here is the measure's
            for part in self.parts:
                if isinstance(part, Index):
                    with blaming(part, Encoding(measure)):
                        similarities(measure, query, codes_of([part], measure, LOCAL))
            raise

    def encoded(self, measure: Measure, execution: Execution = LOCAL) -> Encoded:
        """Gives the codes of every song under a measure."""
        # Threads that race here store equal values, so no lock is needed.
        if measure not in self._encodings:
            self._encodings[measure] = codes_of(self.parts, measure, execution)
        return self._encodings[measure]

    def ask(self, feature: Analyses, question: Callable[[SongTable, int], None], execution: Execution) -> int:
        """Calls `question` with each table of summaries and the position of its first song.

        It gives the number of songs that have an analysis, and warns of the others.
        """
        left_out, start = [], 0
        for part, table in self._tables(feature, execution):
            with blaming(part, feature):
                question(table, start)
                positions, faults = start + table["fault"].rows, table["fault"].words_at(slice(None))
                for at, fault in zip(positions.tolist(), faults, strict=True):
                    left_out.append(Notice(self.ids[at] or f"song {at + 1}", f"left out: {fault}"))
            start += len(table)
        for line in summed_up(left_out):
            warnings.warn(line, HarmTraceWarning, stacklevel=3)
        return len(self) - len(left_out)

    def _tables(self, feature: Analyses, execution: Execution) -> Iterator[tuple[CorpusPart, SongTable]]:
        """Gives the tables of summaries. It keeps for the next question those that no index has ready."""
        for at, part in enumerate(self.parts):
            if isinstance(part, Index) and part.has(feature.fingerprint):
                yield from zip(repeat(part), tables_of(part, feature, execution))
                continue
            if (key := (at, feature, feature.name)) not in self._summaries:
                self._summaries[key] = list(tables_of(part, feature, execution))
            yield from zip(repeat(part), self._summaries[key])


def as_corpus(songs: Corpus | Collection) -> Corpus:
    """Gives the corpus itself, or a new one of these songs."""
    return songs if isinstance(songs, Corpus) else Corpus(songs)


def _leading(scores: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Gives the places of the highest scores, best first, and of any that tie with the last."""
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
