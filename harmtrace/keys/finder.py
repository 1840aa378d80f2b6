"""The evidence for each of the 24 keys: as the home key, and at each chord.

The home key has a log-linear model of its own. Local keys are a hidden chain, which hears the chords and
the home key.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from math import exp, log
from typing import NamedTuple

from harmtrace._ext.chain import likeliest, pooled, surprises, totals
from harmtrace.keys.repeats import Twins, twins
from harmtrace.keys.weights import KEYS, SCALE, Weights, no_scores, weights_of
from harmtrace.model import Model
from harmtrace.model.key_features.features import KeyFeatures
from harmtrace.model.key_features.spans import Span
from harmtrace.model.key_weights import KeyWeights
from harmtrace.music import Chord, Key, Pitch, Song
from harmtrace.music.held import Held
from harmtrace.music.hypermetre import Hypermetre, hypermetre
from harmtrace.music.scales import MAJOR, MINOR, Scale

# How many times likelier a file is to state a key when the true one is that key, the minor key with that
# signature, or the minor key on that tonic, than when it is any other.
_STATED, _RELATIVE, _PARALLEL = 20, 8, 4
_FEW, _AREA = 2, 3
HOMES_KEPT = 5  # the likeliest home keys, which an analysis lists


class KeyGuess(NamedTuple):
    """A key that may be the home key, with the chance that it is."""

    key: Key
    confidence: float


def number_of(key: Key) -> int:
    """Numbers the 24 keys: 0 to 11 are major, from C, and 12 to 23 minor. A mode counts as one of those."""
    return 12 * key.is_minor + key.tonic.pc


class KeyFinder:
    """The evidence that one song gives for each key. Scores and surprises are hundredths of a nat."""

    def __init__(self, song: Song, model: Model | None = None, weights: KeyWeights | None = None) -> None:
        """Uses a model's features and weights, or else the usual ones. Other `weights` may take their place.

        Nothing is worked out until it is asked for, as a model without time may ask for nothing.
        """
        self._song, self._features = song, model.key_features if model else KeyFeatures
        self._given = weights or (model and model.present_key_weights)
        self._locals: dict[tuple[tuple[int, float], ...], array[int]] = {}

    @cached_property
    def _weights(self) -> Weights:
        return weights_of(self._given)

    @cached_property
    def metre(self) -> Hypermetre:
        """This has the time and the strength of each chord's onset."""
        return hypermetre(self._song)

    @cached_property
    def features(self) -> KeyFeatures:
        """This gives the features that the song has."""
        return self._features(self._song, self.metre)

    @property
    def spans(self) -> list[Span]:
        """These are the song's chords, with equal neighbours as one."""
        return self.features.spans

    @property
    def style(self) -> float:
        """This is how far the song lies towards one end of the styles that the weights know, from -1 to 1."""
        return self.features.style

    @cached_property
    def chords(self) -> list[Chord]:
        """These are the chords of the spans."""
        return [span.chord for span in self.spans]

    @cached_property
    def distinct(self) -> list[Chord]:
        """These are the different chords, in the order in which they first sound."""
        return list(dict.fromkeys(self.chords))

    @cached_property
    def span_at(self) -> list[int]:
        """This has the span of each chord. A silence belongs to the span before it, if there is one."""
        starts = [0] * len(self._song.chords)
        for span in self.spans[1:]:
            starts[span.first] = 1
        return list(accumulate(starts))

    @cached_property
    def local_scores(self) -> array[int]:
        """This has, by span and key, what the chords say for the key there."""
        return self._weights.local.scores(self.features.local(), self.style, no_scores(len(self.spans)))

    @cached_property
    def unbiased(self) -> array[int]:
        """This is what `local` would give if nothing were known of the home key."""
        return self._chain(self.local_scores, self._weights.changes.blended(self.style))

    @staticmethod
    def likeliest(surprises: array[int]) -> list[int]:
        """Gives the least surprising key of each span."""
        return likeliest(surprises)

    @cached_property
    def _home_scores(self) -> list[float]:
        # The home key's weights come from whole tunes. A few chords are more like a key area.
        whole = len(self.spans) / (len(self.spans) + _FEW)
        as_area = _AREA * (1 - whole) ** 2
        as_home = self._weights.home.scores(self.features.home(), self.style, no_scores(1))
        pairs = zip(as_home, totals(self.local_scores), strict=True)
        return [(whole * score + as_area * local) / SCALE for score, local in pairs]

    def ranked(self, stated: Key | None = None, top: int = KEYS) -> list[KeyGuess]:
        """Gives the likeliest home keys first. A `stated` key, such as the file's, counts as evidence."""
        scores = list(self._home_scores)
        if stated:
            scores[number_of(stated)] += log(_STATED)
            if stated.mode == MAJOR:
                scores[12 + (stated.tonic.pc + 9) % 12] += log(_RELATIVE)
                scores[12 + stated.tonic.pc] += log(_PARALLEL)
        best = max(scores)
        odds = [exp(score - best) for score in scores]
        total, order = sum(odds), sorted(range(KEYS), key=odds.__getitem__, reverse=True)[:top]
        roots = {(chord.root.pc, str(chord.chord_class)): chord.root for chord in reversed(self.distinct)}
        named = [(at % 12, MINOR if at // 12 else MAJOR) for at in order]
        keys = (_spelled(*key, (), roots.get(key), stated) for key in named)
        return [KeyGuess(key, odds[at] / total) for key, at in zip(keys, order, strict=True)]

    def local(self, homes: Sequence[KeyGuess]) -> array[int]:
        """Gives, by span and key, minus the log of the key's chance. The first of `homes` is the home key."""
        if not self.spans:
            return array("i")
        known = tuple([(number_of(key), chance) for key, chance in homes])
        if known not in self._locals:
            weights, hits = self._weights, self.features.given_home(known)
            scores = weights.given_home.scores(hits, self.style, self.local_scores, self.features.discount)
            found = self._chain(scores, weights.changes_given_home.blended(self.style))
            self._locals[known] = pooled(found, *self.twins)
        return self._locals[known]

    @property
    def calibration(self) -> Sequence[int]:
        """These are the weights by which the signs that a key is right add up to a confidence."""
        return self._weights.calibration

    @cached_property
    def twins(self) -> Twins:
        """These are the spans that have the same place in a passage that comes back."""
        return twins(self.spans)

    def _chain(self, scores: array[int], changes: tuple[list[int], list[int]]) -> array[int]:
        moves, by_strength = changes
        return surprises(scores, moves, [by_strength[span.strength] for span in self.spans])


def stated_key(song: Song) -> Key:
    """Gives the file's key, or else the likeliest."""
    return song.key or KeyFinder(Held.of(song).heard).ranked(top=1)[0].key


def spelled(
    tonic: int, mode: str, chords: Iterable[Chord], stated: Key | None = None, scale: Scale = ()
) -> Key:
    """Gives the key as the file or its tonic chord spells it, where that is a key with a signature."""
    roots = (
        chord.root for chord in chords if chord.root.pc == tonic and chord.chord_class == _third(mode, scale)
    )
    return _spelled(tonic, mode, scale, next(roots, None), stated)


@lru_cache(maxsize=64)
def _third(mode: str, scale: Scale) -> str:
    return Key("C", mode, scale).plain.mode


@lru_cache(maxsize=4096)
def _spelled(tonic: int, mode: str, scale: Scale, root: Pitch | None, stated: Key | None) -> Key:
    usual = Key.of(tonic, mode, scale)
    if stated and number_of(stated) == number_of(usual):
        return Key(stated.tonic, mode, scale)
    on_root = root and Key(root, mode, scale)
    return on_root if on_root and abs(on_root.sharps) <= 7 else usual
