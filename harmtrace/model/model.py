"""A `Model` is a grammar of harmony with its vocabulary. It turns a song's chords into tokens to parse."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Self, cast

import attrs

from harmtrace.errors import HarmTraceError
from harmtrace.generic import (
    Costs,
    Grammar,
    GrammarError,
    Index,
    JoinCosts,
    Node,
    Rules,
    Type,
    has_frames,
    memoised,
)
from harmtrace.model import relations
from harmtrace.model.cadence_features import CadenceWeights, checked_weights
from harmtrace.model.categories import (
    WIDE, AnyLeaf, Function, Harmony, Leaf, devices_of, functions_of, name_of, wider_name_of,
)  # fmt: skip
from harmtrace.model.conditions import Bans, Condition
from harmtrace.model.costs import CADENCES, KEYS, shipped_joins
from harmtrace.model.key_features.features import KeyFeatures
from harmtrace.model.key_weights import KeyWeights, shipped
from harmtrace.model.numerals import Notation
from harmtrace.model.roles import SEMITONES
from harmtrace.model.validate import check_class, check_mode, check_rule
from harmtrace.model.vocabulary import DEGREES, PAPER_CLASSES, Degree, Mode, Quality
from harmtrace.music import Chord, Event, Key

_CHANGES_NAMED = 3  # the most added or removed rules that a model's name lists


@attrs.define
class Token:
    """A token is what the parser reads for one chord, or for several neighbours that merge."""

    leaf: AnyLeaf
    chords: list[int]  # the positions in the song that it stands for


def _several(classes: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(classes) if isinstance(classes, Iterable) else (classes,)


@attrs.frozen(repr=False)
class Model(Grammar):
    """A model is a `Grammar` of harmony. Its root takes a mode, and its only terminal is `Leaf`.

    Build one with `Model(Piece, rules, name="mine")`, or derive one as in `JAZZ + MyRule - Backdoor`. Its
    vocabulary has the modes and chord classes that its rules name. It takes the keywords of `Grammar`, with
    defaults that suit songs, and these:

    - `name` is what analyses call the model.
    - `modes` and `classes` add modes and chord classes that no rule names.
    - `voicings` maps a chord class to the chord on C that is written for it, in place of its `example`.
    - `plain_first` lets a chord of the key keep its plain numeral when it is also the ii of another chord.
      The applied numeral is then given as `also`.
    - `priors` maps rules to the costs that a fresh fit starts from, in place of those in their classes.
    - `notation` writes and reads its numerals. It is `Notation`, for lead sheets, or `FiguredBass`.
    - `key_features` is the class that says what speaks for a key, and `key_weights` weigh those features.
    - `cadence_weights` weigh what speaks for a cadence, in a model whose rules have `ends_phrase`.
    """

    name: str = attrs.field(default="custom", kw_only=True, eq=False)
    _modes: tuple[type[Mode], ...] = attrs.field(default=(), kw_only=True, converter=_several)
    _classes: tuple[type[Quality], ...] = attrs.field(default=(), kw_only=True, converter=_several)
    voicings: Mapping[type[Quality], str] = attrs.field(factory=dict, kw_only=True, hash=False)
    plain_first: bool = attrs.field(default=False, kw_only=True)
    priors: Mapping[type[Node], int] = attrs.field(factory=dict, kw_only=True, hash=False)
    notation: type[Notation] = attrs.field(default=Notation, kw_only=True)
    key_features: type[KeyFeatures] = attrs.field(default=KeyFeatures, kw_only=True)
    key_weights: KeyWeights | None = attrs.field(default=None, kw_only=True, hash=False)
    cadence_weights: CadenceWeights = attrs.field(factory=dict, kw_only=True, hash=False)

    # A model weighs metre by default. Joins cost far more than rules, so the other defaults are higher too.
    joins: JoinCosts | None = attrs.field(factory=shipped_joins, kw_only=True)
    temperature: float = attrs.field(default=2.5, kw_only=True)
    # Supposing a chord that is not played harms a tree far less than dropping one that is.
    insertion: int = attrs.field(default=40, kw_only=True)
    deletion: int = attrs.field(default=280, kw_only=True)
    repairs_last: bool = attrs.field(default=True, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if Leaf not in self.rules:
            object.__setattr__(self, "rules", (Leaf, *self.rules))
        super().__attrs_post_init__()

    def validate(self, rules: Sequence[type[Node]]) -> None:
        """Raises an error for any mistake in these rules, in the vocabulary or in the grammar as a whole."""
        for rule in rules:
            check_rule(rule)
        if [parameter.__bound__ for parameter in getattr(self.root, "__parameters__", ())] != [Mode]:
            raise GrammarError("a model's root takes a mode, as Piece does", self.root.__name__)
        for mode in self.named_modes:
            check_mode(mode)
        for quality in (*self._classes, *self._named(Quality)):
            check_class(quality)
        super().validate(rules)
        for mode in self._modes:
            if not any(issubclass(mode, other) for other in self._starts):
                raise GrammarError(
                    "no rule is written for it: add one, or derive it from Major", mode.__name__
                )

    def revised(
        self, plus: Rules = (), minus: Rules = (), costs: Costs | None = None, **settings: Any
    ) -> Self:
        """Gives a changed model, as `Grammar.revised` does. `costs` may also weigh keys and cadences.

        Unless it is given a `name`, the new model is called after its changes, as in `jazz+Coltrane`.
        """
        if isinstance(costs, Mapping) and KEYS in costs:
            settings.setdefault("key_weights", KeyWeights.checked(cast(Mapping[str, Any], costs)[KEYS]))
        if isinstance(costs, Mapping) and CADENCES in costs:
            settings.setdefault("cadence_weights", checked_weights(cast(Mapping[str, Any], costs)[CADENCES]))
        result = super().revised(plus, minus, costs, **settings)
        if "name" not in settings and result != self:
            changes = [f"+{rule.__name__}" for rule in result.rules if rule not in self]
            changes += [f"-{rule.__name__}" for rule in self.rules if rule not in result]
            suffix = "".join(changes[:_CHANGES_NAMED]) + "..." * (len(changes) > _CHANGES_NAMED)
            name = self.name + suffix if suffix else self.name.removesuffix("-revised") + "-revised"
            object.__setattr__(result, "name", name)
        return result

    def span(self, cls: type[Node]) -> int | None:
        """Gives the most tokens that a class may cover. A recursive category without a span gets `WIDE`."""
        return super().span(cls) or (
            WIDE if cls is not self.root and cls in self.recursive_categories else None
        )

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    # Vocabulary

    def indices(self) -> Iterator[type[Index]]:
        """Yields the indices that the rules name, and then the further chord classes."""
        yield from (*super().indices(), *self._classes)

    def _named(self, family: type[Any]) -> list[Any]:
        return [index for index in self.families.named if issubclass(index, family)]

    @cached_property
    def _starts(self) -> dict[type[Mode], Type]:
        return {root.args[0].cls: root for root in self.plan.roots if isinstance(root.args[0], Type)}

    @cached_property
    def own_modes(self) -> tuple[type[Mode], ...]:
        """Gives the modes that rules are written for, without those that only inherit rules."""
        return tuple(mode for mode in self._starts if mode in self._named(Mode)) or tuple(self._starts)

    @property
    def named_modes(self) -> tuple[type[Mode], ...]:
        """Gives the modes that the rules or the `modes` keyword name. This compiles nothing."""
        return *self._named(Mode), *self._modes

    @cached_property
    def modes(self) -> tuple[type[Mode], ...]:
        """Gives all the modes that the model can analyse a song in."""
        return tuple(dict.fromkeys([*self.own_modes, *self._modes]))

    @cached_property
    def classes(self) -> tuple[type[Quality], ...]:
        """Gives the chord classes that the model tells apart, beginning with the paper's four."""
        return tuple(dict.fromkeys([*PAPER_CLASSES, *self._classes, *self._named(Quality)]))

    @cached_property
    def functions(self) -> tuple[Function, ...]:
        """Gives the harmonic functions that its rules set, beginning with the three usual ones."""
        return functions_of(self.rules)

    @cached_property
    def devices(self) -> dict[str, list[type[Node]]]:
        """Maps the name of each device to the rules that go by that name."""
        found: dict[str, list[type[Node]]] = {}
        for rule in self.rules:
            for name in dict.fromkeys(filter(None, [*map(name_of, devices_of(rule)), wider_name_of(rule)])):
                found.setdefault(name, []).append(rule)
        return found

    @cached_property
    def turnarounds(self) -> tuple[type[Harmony], ...]:
        """Gives the rules for devices that end a section, which are those that state `opens_on`."""
        return tuple(rule for rule in self.rules if issubclass(rule, Harmony) and vars(rule).get("opens_on"))

    @cached_property
    def phrase_endings(self) -> list[type[Harmony]]:
        """Gives the rules that stand only where a phrase ends, which are those that state `ends_phrase`."""
        return [rule for rule in self.rules if issubclass(rule, Harmony) and rule.ends_phrase]

    @cached_property
    def present_key_weights(self) -> KeyWeights:
        """Gives its `key_weights`. Without any, the usual features have the shipped ones, and others none."""
        is_usual = self.key_features is KeyFeatures
        return self.key_weights or (shipped() if is_usual else KeyWeights.unfitted(self.key_features))

    @cached_property
    def modulations(self) -> list[type[Node]]:
        """Gives the rules that change key."""
        return self.derived(_modulations)

    def bans(self, leaves: Sequence[AnyLeaf]) -> tuple[Bans, Bans]:
        """Gives the tokens that each rule may not end on and start on, by `may_end` and `may_start`."""
        moves = [
            (
                type(leaf.quality),
                (SEMITONES[type(after.degree)] - SEMITONES[type(leaf.degree)]) % 12,
                type(after.quality),
            )
            for leaf, after in pairwise(leaves)
        ]
        closing, opening = self._conditions
        return closing.failures(moves, 0), opening.failures(moves, 1)

    @cached_property
    def _conditions(self) -> tuple[Condition, Condition]:
        return Condition(self.rules, "may_end"), Condition(self.rules, "may_start")

    def key(self, key: Key | str) -> Key:
        """Gives the key for a name such as "E hijaz". Its mode must be one of the model's."""
        parsed = self._parsed(key)
        return self.mode_of(parsed).key(parsed.tonic)

    def _parsed(self, key: Key | str) -> Key:
        if isinstance(key, Key):
            return key
        return Key.parse(key, {each.mode: each.scale for each in (mode.key() for mode in self.modes)})

    def mode_of(self, key: Key | str) -> type[Mode]:
        """Gives the model's class for a key's mode, or raises an error if it has none."""
        key = self._parsed(key)
        if key.mode not in self._by_name:
            known = ", ".join(mode.key().name.partition(" ")[2] for mode in self.modes)
            raise HarmTraceError(f"the {self.name} model has no rules for {key.name}: its modes are {known}")
        return self._by_name[key.mode]

    def knows(self, key: Key | str) -> bool:
        """Tells whether the model has a key's mode."""
        return self._parsed(key).mode in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, type[Mode]]:
        return {mode.key().mode: mode for mode in (*self._modes, *self.own_modes)}

    def start(self, key: Key | str) -> Type:
        """Gives the type of a whole piece in this key, which the parser takes as `start`."""
        return next(self._starts[mode] for mode in self.mode_of(key).__mro__ if mode in self._starts)

    # From chords to tokens

    def leaf(self, chord: Chord, key: Key | str, absent: tuple[type[Quality], ...] = ()) -> AnyLeaf:
        """Gives a chord's degree in a key and its class. The classes in `absent` are not considered."""
        return self._hear(chord, (chord.root.pc - self._parsed(key).tonic.pc) % 12, absent)

    @cached_property
    def _hear(self) -> Callable[..., AnyLeaf]:
        @lru_cache(maxsize=16384)
        def hear(chord: Chord, degree: int, absent: tuple[type[Quality], ...]) -> AnyLeaf:
            """Picks the most refined class that hears the chord, and of unrelated ones the last."""
            heard = [each for each in self.classes if each not in absent and each.hears(chord, degree)]
            finest = (one for one in reversed(heard) if sum(issubclass(other, one) for other in heard) == 1)
            quality = next(finest)
            return _leaf((degree + quality.heard_as(chord).root.pc - chord.root.pc) % 12, quality)

        return hear

    def tokens(self, events: Sequence[Event], key: Key | str, breaks: Container[int] = ()) -> list[Token]:
        """Gives the tokens for a song's events in a key.

        Neighbours on one root merge where their classes allow it, even across a silence. A new token always
        starts at each position in `breaks`.
        """
        key = self._parsed(key)
        tokens: list[Token] = []
        hear, tonic = self._hear, key.tonic.pc
        absent = tuple(quality for quality in self.classes if not quality.occurs_in(events, key))
        for at, event in enumerate(events):
            if not isinstance(chord := event.chord, Chord):
                continue
            leaf, merged = hear(chord, (chord.root.pc - tonic) % 12, absent), None
            if tokens:
                before = tokens[-1].leaf
                leaf, merged = _after(
                    type(leaf.degree), type(leaf.quality), type(before.degree), type(before.quality)
                )
            if merged is None or at in breaks:
                tokens.append(Token(leaf, [at]))
            else:
                tokens[-1].leaf = merged
                tokens[-1].chords.append(at)
        return tokens

    def relation(self, first: Any, second: Any) -> tuple[int, int]:
        """Gives the `Relation` of one leaf to a later one, and the semitones between their roots."""
        return relations.between(
            type(first.degree), type(first.quality), type(second.degree), type(second.quality)
        )

    def kind(self, token: Node) -> int:
        """Gives the number of a leaf's broad class, for the costs of joins."""
        return relations.kind(type(cast(AnyLeaf, token).quality))

    def may_follow(self, previous: Node, token: Node) -> bool:
        """Tells whether two leaves stay apart when one follows the other."""
        return not (isinstance(previous, Leaf) and isinstance(token, Leaf) and _merged(previous, token))


def _modulations(model: Model) -> list[type[Node]]:
    return list(filter(has_frames, model.rules))


def _merged(first: AnyLeaf, second: AnyLeaf) -> AnyLeaf | None:
    """Gives the one leaf that two neighbours merge into, or None if they stay apart."""
    if type(first.degree) is not type(second.degree):
        return None
    quality = first.quality.merged(type(second.quality))
    return None if quality is None else _leaf(DEGREES.index(type(first.degree)), quality)


@memoised
def _after(
    degree: type[Degree], quality: type[Quality], earlier: type[Degree], earlier_quality: type[Quality]
) -> tuple[AnyLeaf, AnyLeaf | None]:
    """Gives a leaf as it is heard after another, and the two as one leaf if they merge."""
    root, earlier_root = DEGREES.index(degree), DEGREES.index(earlier)
    leaf = _leaf(root, quality.after(root, earlier_root, earlier_quality))
    return leaf, _merged(_leaf(earlier_root, earlier_quality), leaf)


@memoised
def _leaf(semitones: int, quality: type[Quality]) -> AnyLeaf:
    return Leaf(DEGREES[semitones](), quality())
