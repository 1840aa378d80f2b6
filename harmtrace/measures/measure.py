"""The base class of measures, each of which has settings, encodes songs, and scores their codes."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from hashlib import sha256
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from harmtrace.errors import HarmTraceError
from harmtrace.formats import examples
from harmtrace.measures.comparison import Comparison, MatchedBars
from harmtrace.measures.encoding import Codes, Encoded
from harmtrace.music import Song
from harmtrace.validation import Location, guarded

if TYPE_CHECKING:
    from harmtrace.analysis import Analysis

Scores: TypeAlias = NDArray[np.float64]  # a row per query, a column per target

# Raise it when a change of code alters encodings in a way that the sample in `fingerprint` may not show.
ENCODING_REVISION = 6
_SAMPLE = slice(None, None, 6)


class Scorer(NamedTuple):
    """The work of scoring one block. `run` releases the GIL; `cancel` in another thread makes it raise."""

    run: Callable[[], Scores]
    cancel: Callable[[], None]


class Measure(BaseModel):
    """A similarity measure with immutable settings. A subclass says how songs are encoded and scored."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: ClassVar[str]
    symmetric: ClassVar[bool] = False  # if set, a square matrix scores each pair once
    max_cells: ClassVar[int] = 10**10  # the product of a pair's lengths in codes, which its time follows

    def __init__(self, **settings: Any) -> None:
        def explain(message: str, location: Location) -> HarmTraceError:
            return HarmTraceError(message, f"{self.name}, setting {location[0]!r}")

        guarded(partial(super().__init__, **settings), explain)

    @abstractmethod
    def encode(self, song: Song) -> Codes:
        """Gives all that scoring needs to know of a song. The codes depend on no other song."""

    def encode_analysis(self, analysis: "Analysis") -> Codes:
        """Gives `encode(analysis.song)`, and may save work by reading the result of `analyse(song)`."""
        return self.encode(analysis.song)

    def encode_all(self, songs: Sequence[Song]) -> Encoded:
        """Encodes several songs, which a measure may do more cheaply at once."""
        return Encoded.of(map(self.encode, songs))

    @abstractmethod
    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """Prepares to score every query against every target. A score depends on its pair alone."""

    @abstractmethod
    def compare(self, a: Song, b: Song) -> Comparison:
        """Gives the score of `a` as the query and `b` as the target, with the passages that earn it."""

    def passage(self, a: Song, b: Song) -> MatchedBars:
        """Gives only the bars that match and the transposition, which a measure may find more cheaply."""
        comparison = self.compare(a, b)
        return MatchedBars(comparison.transposition, comparison.a_bars, comparison.b_bars)

    @property
    def fingerprint(self) -> str:
        """Gives a hash of the settings, and of the codes of some built-in examples.

        A subclass that reads anything else extends it.
        """
        return _fingerprint(self)

    def rough(self) -> "Measure | None":
        """Gives a faster measure that estimates these scores from the same codes, if there is one.

        A search of a very large corpus uses it to choose the songs that are worth scoring exactly.
        """
        return None

    def for_scoring(self) -> Self:
        """Gives the measure as it is sent to workers that only score codes."""
        return self


@lru_cache(maxsize=32)
def _fingerprint(measure: Measure) -> str:
    digest = sha256(f"{ENCODING_REVISION} {type(measure).__module__} {measure!r}".encode())
    for song in examples()[_SAMPLE]:
        digest.update(measure.encode(song).tobytes())
    return digest.hexdigest()
