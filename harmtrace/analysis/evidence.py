"""A song as a model hears it: its tokens, their timing, and what each costs in each key."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby
from math import inf
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from harmtrace.analysis.annotate import Leaves, Pinned
from harmtrace.analysis.form import across_sections
from harmtrace.analysis.home import Home, KeyLike, as_key, find_home
from harmtrace.generic import MAX_SPAN, Context, Derivation, Forest, Node, Setting, Timing
from harmtrace.keys import KEYS, KeyFinder, KeyGuess, number_of
from harmtrace.model import Major, Minor, Mode, Model, ModelLike, load_model
from harmtrace.model.cadence_features import KINDS, cadence_features, log_odds
from harmtrace.model.choice import default_model
from harmtrace.model.conditions import Bans
from harmtrace.model.key_weights import KeyWeights
from harmtrace.model.roles import SEMITONES
from harmtrace.music import Song
from harmtrace.music.held import Held
from harmtrace.music.hypermetre import EDGE, SECTION

if TYPE_CHECKING:
    from harmtrace.generic import Tuning

Veto: TypeAlias = tuple[type[Node], int]  # a rule, and a chord that it may not cover

# Surprise is in hundredths of a nat. A key is charted in each stretch where it is not hopeless, if it is
# likely enough on a chord that could be its tonic.
_WORTH_TRYING, _HOPELESS = 160, 700
_SURPRISE_PER_COST = 4
# Home is never ruled out, so that a rule which explains foreign chords from there can win.
_DEAREST_AT_HOME = 50
# A tree may break up a named section only where the rules leave it no fair way to keep that whole.
_AGAINST_THE_FORM = 80.0


class Masks(NamedTuple):
    """What pins or labels say of the heard chords. Keys are numbered 12 * minor + tonic."""

    keys: Mapping[int, Collection[int]] = {}  # the keys that some chords should be in,
    other_key: float = inf  # and what any other costs there
    vetoes: frozenset[Veto] = frozenset()
    brackets: Collection[
        tuple[int, int]
    ] = ()  # the first and the last chord of each node that there should be,
    other_node: float = 0  # and what any other costs
    pins: Pinned = Pinned()


def hear(
    song: Song, key: KeyLike = None, model: ModelLike = None, weights: KeyWeights | None = None
) -> Hearing:
    """Picks the model if none is given, and finds the home key if none is.

    `weights` take the place of the model's evidence for keys.
    """
    held = Held.of(song)
    chosen = default_model(held.heard) if model is None else load_model(model)
    finder = KeyFinder(held.heard, chosen, weights)
    return Hearing(held, chosen, finder, find_home(held.heard, as_key(key, chosen), chosen, finder))


class Hearing:
    """A song in one home key. A token starts at each chord in `breaks`."""

    def __init__(
        self, held: Held, model: Model, finder: KeyFinder, home: Home, breaks: Collection[int] = ()
    ) -> None:
        self.held, self.model, self.finder, self.home = held, model, finder, home
        self.homes = home.guesses or (KeyGuess(home.key, 1),)
        strengths = finder.metre.strengths if model.joins else []
        sections = {at for at, strength in enumerate(strengths) if strength >= SECTION}
        self.tokens = model.tokens(held.heard.chords, self.home.key, sections.union(breaks))
        # The key finder knows the modes that are kinds of major and minor.
        self.follows_keys = bool(model.modulations) and issubclass(
            model.mode_of(self.home.key), Major | Minor
        )

    def forest(self, masks: Masks, tuning: Tuning | None = None, *, repairs: bool = True) -> Forest:
        """Gives all the trees that the masks allow."""
        vetoes: dict[type[Node], set[int]] = {}
        for rule, chord in masks.vetoes:
            vetoes.setdefault(rule, set()).add(self.token_of(chord))
        keys = {self.token_of(chord): keys for chord, keys in masks.keys.items()}
        brackets = (
            dict.fromkeys(self._stretches_without(masks.brackets), masks.other_node)
            if masks.brackets
            else self._against_the_form
        )
        leaves = [token.leaf for token in self.tokens]
        timing, evidence = (
            self._timing if self.model.joins else None,
            partial(self._evidence, keys, masks.other_key),
        )
        closing, opening = self._bans
        if pinned := {self.token_of(chord) + step for chord in masks.pins.chords for step in (-1, 0)}:
            closing = {rule: [at for at in banned if at not in pinned] for rule, banned in closing.items()}
            opening = {
                rule: [at for at in banned if at - 1 not in pinned] for rule, banned in opening.items()
            }
        setting = Setting(timing, evidence, vetoes, closing, brackets, repairs, opening, self._endings)
        return Forest(self.model, leaves, self.model.start(self.home.key), setting, tuning)

    @cached_property
    def _bans(self) -> tuple[Bans, Bans]:
        return self.model.bans([token.leaf for token in self.tokens])

    def cadence_features(self) -> Iterator[list[str]]:
        """Gives what speaks for a cadence on each span, in its likeliest key."""
        finder = self.finder
        return cadence_features(self.held.heard, finder.spans, self._likeliest_keys, finder.twins.firsts)

    @cached_property
    def _endings(self) -> dict[type[Node], list[float]]:
        """This has what each rule that ends a phrase costs on each token: minus the odds of its cadence."""
        if not self.model.phrase_endings:
            return {}
        weights, style = self.model.cadence_weights, self.finder.style
        odds = [log_odds(features, weights, style) for features in self.cadence_features()]
        spans = [[self.finder.span_at[chord] for chord in token.chords] for token in self.tokens]
        by_kind = {
            kind: [-max([odds[span][number] for span in some]) / _SURPRISE_PER_COST for some in spans]
            for number, kind in enumerate(KINDS)
        }
        return {rule: by_kind[rule.closes_as or ""] for rule in self.model.phrase_endings}

    @cached_property
    def _likeliest_keys(self) -> list[int]:
        if self.follows_keys:
            return self.finder.likeliest(self.surprises)
        return [number_of(self.home.key)] * len(self.finder.spans)

    @cached_property
    def _against_the_form(self) -> dict[tuple[int, int], float]:
        """This has the cost of each stretch of tokens that would break up a section that the file names."""
        stretches = across_sections(self.held.heard, self._edges) if self.model.joins else ()
        return dict.fromkeys(stretches, _AGAINST_THE_FORM)

    def under(self, model: Model) -> Hearing:
        """Gives the same song and evidence for keys, under a model with other costs."""
        return Hearing(self.held, model, self.finder, self.home)

    @property
    def has_a_choice_of_keys(self) -> bool:
        """This tells whether any key but the home key is likely enough to be charted."""
        return self.follows_keys and bool(self._centres.keys() - {number_of(self.home.key)})

    def leaves(self, tree: Derivation) -> Leaves:
        """Gives the heard chords of each leaf of a tree."""
        return [() if at is None else self.tokens[at].chords for at in tree.positions]

    def token_of(self, chord: int) -> int:
        """Gives the token that a heard chord belongs to. A silence goes with the token before it."""
        return max(self._before(chord + 1) - 1, 0)

    def _before(self, chord: int) -> int:
        return bisect_right(self._edges, chord - 1)

    @cached_property
    def _edges(self) -> list[int]:
        """These are the first chords of the tokens."""
        return [token.chords[0] for token in self.tokens]

    def _stretches_without(self, brackets: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
        size = len(self.tokens)
        every = {
            (start, stop) for stop in range(size + 1) for start in range(max(stop - MAX_SPAN, 0), stop - 1)
        }
        return every - {(self._before(first), self._before(last + 1)) for first, last in brackets}

    def key_of(self, context: Context) -> int:
        """Gives the number of the key in a frame and a mode."""
        frame, mode = context
        assert issubclass(mode, Mode)
        return 12 * mode.is_minor() + (self.home.key.tonic.pc + SEMITONES.get(frame, 0)) % 12

    @cached_property
    def surprises(self) -> array[int]:
        """This has, by span and key, minus the log of the key's chance before the grammar is heard."""
        return self.finder.local(self.homes)

    @cached_property
    def _spans(self) -> list[int]:
        span_at = self.finder.span_at
        return [span_at[token.chords[0]] for token in self.tokens]

    @cached_property
    def _timing(self) -> Timing:
        (times, strengths), spans = self.finder.metre, self.finder.spans
        edges, end = self._edges, self.tokens[-1].chords[-1] + 1 if self.tokens else 0
        keys = self._likeliest_keys
        roles = [keys[span] // 12 * 12 + (spans[span].root - keys[span]) % 12 for span in self._spans]
        return Timing([times[at] for at in (*edges, end)], [strengths[at] for at in edges] + [EDGE], roles)

    def _evidence(
        self, wanted: Mapping[int, Collection[int]], other_key: float, context: Context
    ) -> Sequence[float]:
        key, at_home = self.key_of(context), context[0] is None
        if not at_home and key == number_of(self.home.key):
            return ()
        costs = self._costs_at_home(key) if at_home else self._costs_away(key)
        if other_key == inf and any(key in keys for keys in wanted.values()):
            # A pin opens its key, however unlikely that is.
            pinned = enumerate(costs or [inf] * len(self.tokens))
            costs = [min(cost, _DEAREST_AT_HOME) if at in wanted else cost for at, cost in pinned]
        if wanted:
            costs = [
                cost + (0 if key in wanted.get(at, (key,)) else other_key) for at, cost in enumerate(costs)
            ]
        return costs

    def _costs_at_home(self, key: int) -> list[float]:
        if not self.follows_keys:
            return [0] * len(self.tokens)
        by_span = self.surprises[key::KEYS]
        return [min(by_span[span] / _SURPRISE_PER_COST, _DEAREST_AT_HOME) for span in self._spans]

    def _costs_away(self, key: int) -> list[float]:
        if not self.follows_keys or key not in self._centres:
            return []
        by_span, costs = self.surprises[key::KEYS], list[float]()
        for possible, group in groupby(self._spans, lambda span: by_span[span] < _HOPELESS):
            run = list(group)
            is_open = possible and not self._centres[key].isdisjoint(run)
            costs += [by_span[span] / _SURPRISE_PER_COST for span in run] if is_open else [inf] * len(run)
        return costs

    @cached_property
    def _centres(self) -> dict[int, set[int]]:
        """Gives the spans that could establish each key: its tonic, or the home key's bars moved there."""
        home, spans = number_of(self.home.key), self.finder.spans
        claims = [(at, key) for at, span in enumerate(spans) if (key := span.tonic_of) is not None]
        claims += [
            (at, home // 12 * 12 + (home + up) % 12)
            for at, up in enumerate(self.finder.twins.semitones)
            if up
        ]
        found: dict[int, set[int]] = {}
        for at, key in claims:
            if self.surprises[KEYS * at + key] <= _WORTH_TRYING:
                found.setdefault(key, set()).add(at)
        return found
