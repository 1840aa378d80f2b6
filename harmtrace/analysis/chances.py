"""How sure an analysis is. It comes from summing over the song's trees, when it is first asked for."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import accumulate
from math import exp, log
from operator import mul
from random import Random
from typing import NamedTuple, TypeVar

import attrs

from harmtrace.analysis.annotate import Pinned, annotate
from harmtrace.analysis.evidence import Hearing, Masks
from harmtrace.generic import Derivation, Expectation, Stretch, locate, surprise
from harmtrace.keys import KEYS, KeyFinder
from harmtrace.keys.weights import SCALE
from harmtrace.music import Key
from harmtrace.music.excerpts import pick
from harmtrace.music.held import Held
from harmtrace.music.metre import TOLERANCE

T = TypeVar("T")

_STEPS = 1000  # in which a chance is given
_DRAWS = 400  # trees, from which a chord's numerals are counted
_WHOLE, _REACH = 160, 32  # chords: of a song whose trees are drawn whole, and on either side in a longer one
_NEVER_SURE = 0.005
_SURE = 16  # a chance to this power is next to nothing unless it is high


class ChordReading(NamedTuple):
    """A key and a numeral that a chord could have, with their probability."""

    key: Key
    numeral: str | None
    probability: float


class PassageReading(NamedTuple):
    """A key and a numeral for each of some chords, with the probability that all of them hold."""

    chords: tuple[tuple[Key, str | None], ...]
    probability: float


class Chances:
    """The probabilities around one tree. Of the masks, they take only the pins as given."""

    def __init__(self, hearing: Hearing, masks: Masks, tree: Derivation | None = None) -> None:
        self.hearing, self._tree = hearing, tree
        self._excerpts: dict[tuple[int, int], tuple[Chances, int]] = {}
        self._masks = masks._replace(
            keys={at: keys for at, keys in masks.keys.items() if at in masks.pins.chords}
        )

    @cached_property
    def _expected(self) -> Expectation:
        return self.hearing.forest(self._masks).expectation(0, among=list(filter(None, self._stretches)))

    @cached_property
    def _stretches(self) -> list[Stretch | None]:
        """This has each node's rule and tokens, or None for a node that reads none."""
        if not self._tree:
            return []
        read = [at for at in self._tree.positions if at is not None]
        before = list(accumulate([at is not None for at in self._tree.positions], initial=0))
        root, *others = locate(self._tree)
        found: list[Stretch | None] = [(root.cls, 0, len(self.hearing.tokens)) if read else None]
        for place in others:
            start, stop = before[place.start], before[place.stop]
            found.append((place.cls, read[start], read[stop - 1] + 1) if start < stop else None)
        return found

    def of_nodes(self) -> list[float | None]:
        """Gives, for each node, the chance that its rule covers its chords, if that is known.

        It is not known for a node that reads no chord, or for a rule without a span inside the piece.
        """
        chances, span = self._expected.stretches, self.hearing.model.span
        return [
            _rounded(chances.get(stretch, 0))
            if stretch and (stretch in chances or span(stretch[0]))
            else None
            for stretch in self._stretches
        ]

    def confidence(self, chord: int, key: int) -> float | None:
        """Gives the chance that a heard chord is in this key, or None if the model never changes key."""
        if not self.hearing.follows_keys:
            return None
        odds = sum(map(mul, self.hearing.finder.calibration, self.signs(chord, key))) / SCALE
        return _rounded(1 / (1 + exp(-odds)))

    def signs(self, chord: int, key: int) -> tuple[float, ...]:
        """Gives what speaks for a key at a heard chord. A calibrated sum of these is its log odds.

        The trees all have one home key, so their word is tempered by its chance, and by what the chords say
        without it.
        """
        hearing, finder = self.hearing, self.hearing.finder
        in_trees = _log_odds(self._in_keys[key][self._token_at[chord]] if key in self._in_keys else 0)
        at, in_home = KEYS * finder.span_at[chord] + key, hearing.homes[0].confidence
        given, alone = _odds_of(hearing.surprises[at]), _odds_of(finder.unbiased[at])
        return in_trees, given, given**2 * in_home**_SURE, alone, in_home, in_home**_SURE, finder.style, 1

    @cached_property
    def _token_at(self) -> list[int]:
        return list(map(self.hearing.token_of, range(len(self.hearing.held.heard.chords))))

    @cached_property
    def _in_keys(self) -> dict[int, list[float]]:
        """This has, by key and token, the chance that the trees put the token in the key."""
        found: dict[int, list[float]] = {}
        for context, chances in self._expected.contexts.items():
            key = self.hearing.key_of(context)
            found[key] = list(map(float.__add__, found[key], chances)) if key in found else chances
        return found

    def readings(self, chord: int) -> list[ChordReading]:
        """Gives the keys and numerals of a written chord, the likeliest first."""
        return [ChordReading(*said, chance) for [said], chance in self.passage_readings(chord, chord)]

    def passage_readings(self, first: int, last: int) -> list[PassageReading]:
        """Gives the readings of the written chords from `first` to `last`, the likeliest first.

        Drawing the trees of a long song would take seconds, so there only the bars nearby are parsed.
        """
        held = self.hearing.held
        if len(held.heard.chords) <= _WHOLE:
            drawn, places = self._drawn, list(range(first, last + 1))
        else:
            heard = list(map(held.heard_at, range(first, last + 1)))
            near, start = self._near(heard[0] // _REACH, heard[-1] // _REACH)
            drawn, places = near._drawn, [at - start for at in heard]
        counts = Counter(tuple(tree[at] for at in places) for tree in drawn)
        return [PassageReading(said, count / _DRAWS) for said, count in counts.most_common()]

    def _near(self, first: int, last: int) -> tuple[Chances, int]:
        """Gives the chances of the bars around some blocks of heard chords, and the first chord of those."""
        if (first, last) not in self._excerpts:
            hearing, pins, whole = self.hearing, self._masks.pins, self.hearing.held.heard
            bars = whole.chord_bars()
            span = bars[max(first - 1, 0) * _REACH], bars[min((last + 2) * _REACH, len(bars) - 1)]
            song = pick([attrs.evolve(whole, extra={}, melody=())], bars=span)
            start = bisect_right(whole.onsets(), whole.bar_starts()[span[0] - 1] + TOLERANCE) - 1

            def moved(by_chord: Mapping[int, T]) -> dict[int, T]:
                return {
                    at - start: each for at, each in by_chord.items() if 0 <= at - start < len(song.chords)
                }

            breaks = moved({token.chords[0]: None for token in hearing.tokens})
            masks = Masks(
                moved(self._masks.keys),
                vetoes=frozenset((rule, at) for rule, old in self._masks.vetoes for at in moved({old: None})),
                pins=Pinned(
                    frozenset(moved(dict.fromkeys(pins.chords))), moved(pins.keys), moved(pins.numerals)
                ),
            )
            near = Hearing(
                Held.apart(song), hearing.model, KeyFinder(song, hearing.model), hearing.home, breaks
            )
            self._excerpts[first, last] = Chances(near, masks), start
        return self._excerpts[first, last]

    @cached_property
    def _drawn(self) -> list[list[tuple[Key, str | None]]]:
        """A numeral depends on much of its tree, so numerals are counted in trees drawn by their chances."""
        hearing, forest, random = self.hearing, self.hearing.forest(self._masks), Random(0)
        said = (
            annotate(
                hearing.held, hearing.home.key, hearing.model, tree, hearing.leaves(tree), self._masks.pins
            )
            for tree in (forest.sample(random) for _ in range(_DRAWS))
        )
        return [[(chord.key, chord.numeral) for chord in each.chords] for each in said]

    def surprises(self) -> list[float | None]:
        """Gives the bits of each written chord that starts a token, and None for the others."""
        hearing = self.hearing
        bits = surprise(
            hearing.model, [token.leaf for token in hearing.tokens], hearing.model.start(hearing.home.key)
        )
        starts = {
            hearing.held.runs[token.chords[0]][0]: each
            for token, each in zip(hearing.tokens, bits, strict=False)
        }
        return [starts.get(at) for at in range(len(hearing.held.written.chords))]


def _rounded(chance: float) -> float:
    """Rounds a chance. `round` with digits goes by way of text, which is slow."""
    return round(chance * _STEPS) / _STEPS


def _log_odds(chance: float) -> float:
    return log((chance + _NEVER_SURE) / (1 + _NEVER_SURE - min(chance, 1)))


@lru_cache(maxsize=4096)
def _odds_of(surprise: int) -> float:
    """Odds against a key count as even, since the grammar has had its reasons for choosing it."""
    return max(_log_odds(exp(-surprise / SCALE)), 0)
