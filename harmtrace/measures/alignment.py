"""The base of the measures that align two songs beat by beat, each counted from its home key."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from harmtrace._ext.align import Aligner, sums
from harmtrace.keys import stated_key
from harmtrace.measures.backends import backend
from harmtrace.measures.beats import check_traceable, per_beat, positions
from harmtrace.measures.comparison import Comparison, Step
from harmtrace.measures.encoding import Codes, Encoded
from harmtrace.measures.measure import Measure, Scorer, Scores
from harmtrace.music import Key, Song

# The kernel's scores are bytes. This leaves a measure room for bonuses on top of a setting.
MAX_SETTING = 100


class Alignment(Measure):
    """A local alignment with a linear gap. A subclass gives each chord a symbol below `alphabet_size`."""

    symmetric: ClassVar[bool] = True
    alphabet_size: ClassVar[int]

    match: int = Field(ge=1, le=MAX_SETTING)
    mismatch: int = Field(default=-1, ge=-MAX_SETTING, le=0)
    gap: int = Field(default=-2, ge=-MAX_SETTING, le=0)
    cell: Literal["best", "last"] = "best"

    @abstractmethod
    def symbols(self, song: Song, key: Key) -> Sequence[int | None]:
        """Gives a symbol for each of the song's chords in this key, and None for N and X."""

    def symbol_count(self) -> int:
        """Gives the number of different symbols."""
        return self.alphabet_size

    def points(self, a: Codes, b: Codes) -> NDArray[np.int8]:
        """Gives the points for pairing two beats, which are positive if they match. The arrays broadcast.

        It is symmetric, and a symbol scores highest against itself: that keeps similarity within [0, 1].
        """
        return np.where(a == b, np.int8(self.match), np.int8(self.mismatch))

    def normalised(self, totals: NDArray[np.int64], queries: Encoded, targets: Encoded) -> Scores:
        """Divides by each song's score against itself, as the paper does. A song with no chords scores 0."""
        rows, columns = self._self_scores(queries), targets.derived(self, self._self_scores)
        return (totals / rows[:, None]) * (totals / columns)

    def encode(self, song: Song) -> Codes:
        """Gives a symbol for each beat on which a chord sounds."""
        return per_beat(song, self.symbols(song, stated_key(song)))

    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """Prepares to align every query with every target."""
        aligner, rows = self._aligner(queries.codes)

        def run() -> Scores:
            totals = aligner.scores((rows, queries.starts), (targets.codes, targets.starts))
            return self.normalised(totals, queries, targets)

        return Scorer(run, aligner.cancel)

    def compare(self, a: Song, b: Song) -> Comparison:
        """Traces the best alignment of two songs, beat by beat."""
        query, target = self.encode(a), self.encode(b)
        check_traceable(len(query), len(target))
        aligner, rows = self._aligner(query)
        total, path = aligner.trace(rows, target)
        in_a, in_b = positions(a), positions(b)
        table = self.points(np.unique(query)[:, None], target)

        def step(i: int | None, j: int | None) -> Step:
            points = self.gap if i is None or j is None else int(table[rows[i], j])
            return Step(None if i is None else in_a[i], None if j is None else in_b[j], points)

        score = self.normalised(np.array([[total]]), Encoded.of([query]), Encoded.of([target])).item()
        semitones = stated_key(b).tonic.pc - stated_key(a).tonic.pc
        return Comparison.of(a, b, score, (step(i, j) for i, j in path), semitones)

    def _aligner(self, queries: Codes) -> tuple[Aligner, Codes]:
        """Gives a kernel with a row of points for each symbol of the queries, and the queries as rows."""
        used, rows = np.unique(queries, return_inverse=True)
        table = self.points(used[:, None], np.arange(self.symbol_count(), dtype=np.int32))
        return Aligner(table, -self.gap, self.cell == "last", backend()), rows.astype(np.int32)

    def _self_scores(self, songs: Encoded) -> NDArray[np.int64]:
        """Gives each song's score against itself, which is the sum along the diagonal."""
        alphabet = np.arange(self.symbol_count(), dtype=np.int32)
        # An empty song gets a point, which does for dividing its 0 by.
        return np.maximum(sums((songs.codes, songs.starts), self.points(alphabet, alphabet)), 1)
