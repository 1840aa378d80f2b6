"""What a measure is: settings, a way to encode a song, and a way to score encodings."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from harmtrace.analysis import Analysis
from harmtrace.errors import HarmTraceError
from harmtrace.formats import examples
from harmtrace.measures.comparison import Comparison, Passage
from harmtrace.measures.encoding import Codes, Encoded
from harmtrace.music import Song
from harmtrace.validation import Location, guarded

Scores: TypeAlias = NDArray[np.float64]  # a row per query, a column per target

# Raise it when a change of code alters encodings in a way that the sample in `fingerprint` may not show.
ENCODING_REVISION = 6
_SAMPLE = slice(None, None, 6)


class Scorer(NamedTuple):
    """One block of work. `run` releases the GIL, and another thread's `cancel` makes it raise."""

    run: Callable[[], Scores]
    cancel: Callable[[], None]


class Measure(BaseModel):
    """An immutable set of settings. A subclass says how songs are encoded and scored."""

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
        """All that scoring needs to know of a song. It depends on no other song."""

    def encode_analysis(self, analysis: Analysis) -> Codes:
        """Gives `encode(analysis.song)`, and may save work by reading the result of `analyse(song)`."""
        return self.encode(analysis.song)

    def encode_all(self, songs: Sequence[Song]) -> Encoded:
        """The same for several songs, which a measure may do more cheaply at once."""
        return Encoded.of(map(self.encode, songs))

    @abstractmethod
    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """The work of scoring every query against every target. A score depends on its pair alone."""

    @abstractmethod
    def compare(self, a: Song, b: Song) -> Comparison:
        """The score of `a` as the query and `b` as the target, with the passages that earn it."""

    def passage(self, a: Song, b: Song) -> Passage:
        """Only where they match, which a measure may know more cheaply."""
        comparison = self.compare(a, b)
        return Passage(comparison.transposition, comparison.a_bars, comparison.b_bars)

    @property
    def fingerprint(self) -> str:
        """Changes with the settings, and with how some of the built-in examples are encoded.

        A subclass that reads anything else extends it.
        """
        return _fingerprint(self)

    def for_scoring(self) -> Self:
        """The measure as it is sent to a cluster, which scores and never encodes."""
        return self


@lru_cache(maxsize=32)
def _fingerprint(measure: Measure) -> str:
    digest = sha256(f"{ENCODING_REVISION} {type(measure).__module__} {measure!r}".encode())
    for song in examples()[_SAMPLE]:
        digest.update(measure.encode(song).tobytes())
    return digest.hexdigest()
