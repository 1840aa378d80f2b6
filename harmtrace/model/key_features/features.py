"""The class by which a model says what speaks for a key."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from harmtrace.model.key_features.given_home import BELIEFS_GIVEN_HOME, given_home_features
from harmtrace.model.key_features.home import HOME_BELIEFS, home_features
from harmtrace.model.key_features.hits import FeatureHits
from harmtrace.model.key_features.local import local_features
from harmtrace.model.key_features.spans import Span, spans_of
from harmtrace.model.key_features.style import jazziness, repetitiveness
from harmtrace.music import Song
from harmtrace.music.hypermetre import Hypermetre

_REPEATED = 0.55  # the share of the evidence of a wholly repetitive song that is no news


class KeyFeatures:
    """These are the features that speak for the keys of one song. The ones here suit lead sheets.

    A feature has a name and a root. `fit` learns a weight for it on each degree of a major and a minor key.
    A model may name a subclass as its `key_features`. That overrides some methods, and may set these:

    - `by_position` keeps the inversions of a chord apart, as spans of their own.
    - `beliefs` has weights that a fresh fit starts from, by the names of a method and of a feature.
    - `firmness` holds each method's weights back in a fit: the part that all songs share, and that of style.
    - `rarest` is the share of the labelled songs that a feature of local keys must be in, to be fitted.
    """

    by_position: ClassVar[bool] = False
    beliefs: ClassVar[Mapping[str, Mapping[str, int]]] = {
        "home": HOME_BELIEFS,
        "given_home": BELIEFS_GIVEN_HOME,
    }
    firmness: ClassVar[Mapping[str, tuple[float, float]]] = {
        "home": (6, 12),
        "local": (80, 100),
        "given_home": (3, 30),
    }
    rarest: ClassVar[float] = 0.003

    def __init__(self, song: Song, metre: Hypermetre) -> None:
        self.song = song
        self.spans: list[Span] = spans_of(song, metre, self.by_position)

    @cached_property
    def style(self) -> float:
        """This runs from -1 for pop to 1 for jazz. Each weight has a part that is multiplied by it."""
        return 2 * jazziness(self.song) - 1

    @property
    def discount(self) -> float:
        """This is how much `local` counts beside `given_home`. Repeated evidence counts less."""
        return 1 - _REPEATED * self._repetitiveness

    @property
    def weight(self) -> float:
        """This is how much the song's labels of local keys count in a fit."""
        return 1

    @cached_property
    def _repetitiveness(self) -> float:
        return repetitiveness((self.style + 1) / 2, len(self.spans))

    def home(self) -> FeatureHits:
        """Gives the features that speak for the home key. They are all at position 0."""
        return home_features(self.spans)

    def local(self) -> FeatureHits:
        """Gives the features that speak for a key at each span."""
        return local_features(self.spans, (self.style + 1) / 2)

    def given_home(self, homes: Sequence[tuple[int, float]]) -> FeatureHits:
        """Gives the features that the likely home keys add at each span.

        `homes` has their numbers and chances, the best first. A key's number is 12 * minor + tonic.
        """
        return given_home_features(self.spans, homes, (self.style + 1) / 2, self._repetitiveness)
