"""What `cover` is fitted on: each query set against its versions, and against the tunes that come nearest."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import corpus
from fitting.folds import fold_of
from harmtrace.measures import Cover, Encoded
from harmtrace.measures.cover.layout import unpack
from harmtrace.measures.cover.outline import CHORDS, PASSAGE, TUNE, Outline, outline
from harmtrace.measures.cover.rarity import rarity_features
from harmtrace.measures.cover.repeats import transposed
from harmtrace.measures.cover.weights import CASES, FAMILIES, PAIRS, chord_terms, mark_terms
from harmtrace.measures.encoding import Codes
from harmtrace.model.loader import DEFAULT

Array = NDArray[np.float64]
Places = NDArray[np.intp]

RIVALS, VERSIONS = 20, 3
TERMS = PAIRS + CASES * len(FAMILIES)
_BATCH = 64


class Collection:
    """A corpus with its outlines. They have the roles of the default model, so that those can be fitted."""

    def __init__(self, name: str) -> None:
        self.songs = songs = corpus(name)
        self.unfolded = [outline(song, DEFAULT) for song in songs]
        self.outlines = [each.folded() for each in self.unfolded]
        self.folds = np.array([fold_of(song) for song in songs])
        self.lengths = np.array([len(each.symbols) for each in self.outlines])
        self.features = np.array([rarity_features(each.symbols) for each in self.outlines])
        self.works: dict[str | None, list[int]] = defaultdict(list)
        for at, song in enumerate(songs):
            self.works[song.work].append(at)
        self.queries = [at for at in range(len(songs)) if len(self.versions(at)) > 1]

    def versions(self, query: int) -> list[int]:
        """Gives the charts of the query's tune, with the query itself."""
        return self.works[self.songs[query].work]

    def seen(self, fold: int | None) -> NDArray[np.bool_]:
        """Marks the tunes that a fit for that fold may look at."""
        seen: NDArray[np.bool_] = (self.folds != fold) & (self.lengths >= TUNE)
        return seen

    def passage(self, chart: int, random: Random) -> Outline:
        """Cuts eight bars from a chart, at a random bar line."""
        whole = self.unfolded[chart]
        start = random.randrange(0, len(whole.symbols) - PASSAGE + 1, 2)
        return whole.only(np.arange(start, start + PASSAGE), bare=True)


class Match(NamedTuple):
    """An alignment that is held still while the weights move. A form is 0 as written, and 1 otherwise."""

    terms: Places
    counts: Places
    gaps: int
    moved: bool
    query_form: int
    target_form: int


class Contest(NamedTuple):
    """One query, in its two forms, aligned with its versions and with its nearest rivals."""

    collection: Collection
    query: tuple[Codes, Codes]
    targets: list[int]  # the versions, and then the rivals
    matches: list[Match]


def terms_of(rows: Codes, columns: Codes) -> Places:
    """Gives the places in `Scoring.points` that these pairs of symbols add up."""
    (marks, a), (its_marks, b) = np.divmod(rows, CHORDS), np.divmod(columns, CHORDS)
    relation = (a % 12 == b % 12).astype(int) + (a == b)
    return np.append(chord_terms()[a, b], mark_terms()[marks, its_marks, relation])


class Trial:
    """Queries against a whole collection under one measure. Each comes from a chart, or is that chart."""

    def __init__(self, collection: Collection, measure: Cover, queries: dict[int, Outline]) -> None:
        self.collection, self.measure, self.charts = collection, measure, np.array(list(queries))
        self._aligner = measure.aligner()
        self._queries, self._targets = (
            measure.encode_outlines(some) for some in (list(queries.values()), collection.outlines)
        )
        self._matches: dict[tuple[int, int], Match] = {}
        targets, rows = unpack(self._targets).outlines, range(len(queries))
        batches = (unpack(_some(self._queries, rows[at : at + _BATCH])).outlines for at in rows[::_BATCH])
        self.shares = np.concatenate(
            [measure.best_shares(self._aligner, batch, targets).astype(np.float32) for batch in batches]
        )

    def chance(self, fold: int | None) -> Array:
        """Gives for each song the log of its mean share with the nearest other tunes."""
        rows = np.flatnonzero(self.collection.seen(fold)[self.charts])
        shares = self.shares[rows]
        for row, chart in zip(shares, self.charts[rows], strict=True):
            row[self.collection.versions(chart)] = 0
        nearest = max(len(rows) // 150, 3)
        chance: Array = np.log(
            np.partition(shares, -nearest, axis=0)[-nearest:].mean(axis=0, dtype=float) + 0.01
        )
        return chance

    def contests(self, scores: Array, fold: int | None, versions: int) -> list[Contest]:
        """Gives a contest for each query, among its best `versions` and its rivals by `scores`."""
        seen, found = self.collection.seen(fold), []
        for row in np.flatnonzero(seen[self.charts]).tolist():
            work = self.collection.versions(chart := self.charts[row])
            best = sorted((at for at in work if at != chart and seen[at]), key=lambda at: -scores[row, at])
            others = np.where(seen, scores[row], -np.inf)
            others[work] = -np.inf
            if best:
                rivals = np.argpartition(-others, RIVALS)[:RIVALS].tolist()
                found.append(self._contest(row, best[:versions] + rivals))
        return found

    def _contest(self, row: int, targets: list[int]) -> Contest:
        query = unpack(_some(self._queries, [row])).outlines
        forms = query.forms()
        if new := [target for target in targets if (row, target) not in self._matches]:
            others = unpack(_some(self._targets, new)).outlines
            for at, (semitones, query_form, form) in enumerate(self.measure.best_variants(query, others)):
                rows = transposed(forms.song(int(query_form)), semitones)
                columns = others.codes[others.starts[int(form), at] : others.stops[int(form), at]]
                path = self._aligner.trace(rows, columns)[1]
                i, j = np.array([step for step in path if None not in step], int).reshape(-1, 2).T
                counts = np.bincount(terms_of(rows[i], columns[j]))
                terms = counts.nonzero()[0]
                self._matches[row, new[at]] = Match(
                    terms, counts[terms], len(path) - len(i), semitones > 0, int(query_form), int(form)
                )
        matches = [self._matches[row, target] for target in targets]
        return Contest(self.collection, (forms.song(0), forms.song(1)), targets, matches)


def _some(songs: Encoded, places: Sequence[int]) -> Encoded:
    return Encoded.of(map(songs.song, places))
