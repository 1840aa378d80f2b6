"""A song made ready for the parser: its tokens, their timing, and the evidence for each key."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from math import exp

from harmtrace.analysis.bans import Bans, not_astray, not_leading, own_chords
from harmtrace.generic import IMPOSSIBLE, Context, Derivation, Node, Setting, Timing, derivations
from harmtrace.keys import KEYS, KeyFinder, KeyGuess, number_of
from harmtrace.keys.weights import SCALE
from harmtrace.model import Major, Minor, Mode, Model
from harmtrace.model.roles import SEMITONES
from harmtrace.music import Chord, Song
from harmtrace.music.hypermetre import EDGE, SECTION

# Surprise is in hundredths of a nat. A key is tried if it is this likely somewhere, while it is that.
_WORTH_TRYING, _HOPELESS = 350, 700
_SURPRISE_PER_COST = 12
# Home is never ruled out, so that a rule which explains foreign chords from there can win.
_DEAREST_AT_HOME = 20


class Input:
    """The first of `homes` is the home key. `fixed` has some chords' only keys, as 12 * minor + tonic."""

    def __init__(
        self,
        song: Song,
        model: Model,
        homes: Sequence[KeyGuess],
        finder: KeyFinder,
        fixed: Mapping[int, Sequence[int]] = {},
    ) -> None:
        home = homes[0].key
        self.model, self.home, self._homes, self._finder = model, home, homes, finder
        self._home, self._given = number_of(home), fixed
        strengths = finder.metre.strengths if model.joins else []
        breaks = {at for at, strength in enumerate(strengths) if strength >= SECTION}
        breaks |= {at for at in fixed if fixed.get(at - 1, fixed[at]) != fixed[at]}
        self.tokens = model.tokens(song.chords, home, breaks)
        self._fixed = {
            self.token_of(own): fixed[own]
            for own in sorted(fixed)
            if isinstance(song.chords[own].chord, Chord)
        }
        # The key finder knows the modes that are kinds of major and minor.
        self._guided = bool(model.joins) and issubclass(model.mode_of(home), Major | Minor)

    def derivations(self, vetoes: Iterable[tuple[type[Node], int]], repairs: bool) -> Iterator[Derivation]:
        """A veto is a rule, and a chord that it may not cover."""
        model, tokens = self.model, dict[type[Node], set[int]]()
        for rule, chord in vetoes:
            tokens.setdefault(rule, set()).add(max(self.token_of(chord), 0))
        setting = Setting(self.timing if model.joins else None, self.evidence, tokens, self.bans, repairs)
        return derivations(model, [token.leaf for token in self.tokens], model.start(self.home), setting)

    @property
    def essence(self) -> Hashable:
        """Equal for two inputs of one song that give the same derivations."""
        fixed = [(at, *keys) for at, keys in self._given.items()]
        return self.model.plan.native, self.home, self.surprises.tobytes(), *fixed

    @cached_property
    def _spans(self) -> list[int]:
        span_at = self._finder.span_at
        return [span_at[token.chords[0]] for token in self.tokens]

    @cached_property
    def surprises(self) -> array[int]:
        """By span and key."""
        return self._finder.local(self._homes, {self._spans[at]: keys for at, keys in self._fixed.items()})

    @cached_property
    def _likeliest(self) -> list[int]:
        return self._finder.likeliest(self.surprises)

    @cached_property
    def timing(self) -> Timing:
        times, strengths = self._finder.metre
        edges = [token.chords[0] for token in self.tokens]
        end = self.tokens[-1].chords[-1] + 1 if self.tokens else 0
        keys, spans = self._likeliest, self._finder.spans
        roles = [keys[span] // 12 * 12 + (spans[span].root - keys[span]) % 12 for span in self._spans]
        return Timing([times[at] for at in (*edges, end)], [strengths[at] for at in edges] + [EDGE], roles)

    @cached_property
    def bans(self) -> Bans:
        degrees = [SEMITONES[type(token.leaf.degree)] for token in self.tokens]
        steps = [(then - own) % 12 for own, then in pairwise(degrees)]
        found = not_leading(self.model, steps)
        if not self._guided:
            return found
        spans, keys, home = self._finder.spans, self._likeliest, self._home
        kinds, own = [spans[span].kind for span in self._spans], own_chords(self.home)
        at_home = {
            at
            for at, (token, span) in enumerate(zip(self.tokens, self._spans, strict=True))
            if keys[span] == home and (token.leaf.quality.at_home or own(degrees[at], kinds[at]))
        }
        return found | not_astray(self.model, steps, kinds, at_home, self._fixed)

    def token_of(self, chord: int) -> int:
        return bisect_right(self.tokens, chord, key=lambda token: token.chords[0]) - 1

    def chance(self, chord: int, key: int) -> float:
        """That a chord is in a key, before the grammar has had its say."""
        return exp(-self.surprises[KEYS * self._finder.span_at[chord] + key] / SCALE)

    def confidences(self, keys: Sequence[int]) -> Sequence[float | None]:
        """That each chord is in its key. None for a model that cannot modulate."""
        if not self._guided:
            return [None] * len(keys)
        return self._finder.confidences(self.surprises, self._homes[0].confidence, keys)

    def evidence(self, context: Context) -> list[int]:
        frame, mode = context
        assert issubclass(mode, Mode)
        key = 12 * mode.is_minor() + (self._home + SEMITONES.get(frame, 0)) % 12
        costs = self._costs(key, at_home=frame is None)
        for at, keys in self._fixed.items():
            allowed = key in keys and (frame is None or key != self._home)
            if allowed and not costs:
                costs = [IMPOSSIBLE] * len(self.tokens)
            if costs:
                costs[at] = min(costs[at], _DEAREST_AT_HOME) if allowed else IMPOSSIBLE
        return costs

    def _costs(self, key: int, at_home: bool) -> list[int]:
        if not self._guided or not self.tokens:
            return [0] * len(self.tokens) if at_home or not self.model.joins else []
        if not at_home and (key == self._home or key not in self._worth_trying):
            return []
        own = self.surprises[key::KEYS].tolist()
        if at_home:
            costs = [own[span] // _SURPRISE_PER_COST for span in self._spans]
            return [cost if cost < _DEAREST_AT_HOME else _DEAREST_AT_HOME for cost in costs]
        # A key is open only in those stretches where its tonic sounds.
        costs, tonics = [], self._worth_trying[key]
        for possible, group in groupby(self._spans, [surprise < _HOPELESS for surprise in own].__getitem__):
            run = list(group)
            heard = possible and not tonics.isdisjoint(run)
            costs += [own[at] // _SURPRISE_PER_COST for at in run] if heard else [IMPOSSIBLE] * len(run)
        return costs

    @cached_property
    def _worth_trying(self) -> dict[int, set[int]]:
        """For some keys, the spans on which their tonic sounds and they are likely enough."""
        found, surprises = dict[int, set[int]](), self.surprises
        for at, span in enumerate(self._finder.spans):
            key = span.root + 12 * (3 in span.family.tones)
            if surprises[KEYS * at + key] <= _WORTH_TRYING and span.is_tonic_of(key):
                found.setdefault(key, set()).add(at)
        return found
