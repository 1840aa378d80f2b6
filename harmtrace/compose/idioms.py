"""Idioms, which are the short runs of chords that a model's rules offer for each category."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from math import inf
from typing import NamedTuple, cast

import attrs

from harmtrace.compose.soundness import is_aimless
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Framed, Node, Shape, Sketch, Sketches, Type, fields, memoised
from harmtrace.model import AnyLeaf, HalfDim, Min, Model, Power, Section, Triad, devices_of, name_of
from harmtrace.model.categories import wider_name_of
from harmtrace.model.realise import chord_of
from harmtrace.music import Chord, Key, Pitch, parse_chord
from harmtrace.music.kinds import DIMINISHED, kind_of

_PER_CHORD = 3
_RARE_CHORD = 17  # a rule for a sus chord or a six-four is cheap where it fits, but such chords are rare
_NO_THIRD = 4
_OTHER_MODE = 10  # the rules let a tonic chord have either third, and players seldom do
_LONGEST = 7
_CHOICES = 2  # by which an idiom may differ from the plainest


class Idiom(NamedTuple):
    """A run of chords. `device` sets it apart from the plainest of its category, and `price` says how far."""

    chords: tuple[Chord, ...]
    head: int
    price: float
    device: str | None
    pure: bool  # it has no other device
    outermost: bool  # the device is the idiom's top rule, and no ornament of another
    native: bool  # all its chords are of a class that is at home, as the sevenths of the blues are
    kind: str | None = None  # the wider name of its device, such as "turnaround"


def alike(first: object, second: object) -> bool:
    """Tells whether both are chords, with the same root and class."""
    if not (isinstance(first, Chord) and isinstance(second, Chord)):
        return False
    return first.root.pc == second.root.pc and first.chord_class == second.chord_class


def falls_a_fifth(first: Chord, second: Chord) -> bool:
    """Tells whether the root falls a perfect fifth from the first chord to the second."""
    return (first.root.pc - second.root.pc) % 12 == 7


def tones(chord: Chord) -> set[int]:
    """Gives the chord's pitch classes."""
    return {(chord.root.pc + tone) % 12 for tone in chord.semitones}


def slides(chords: Sequence[Chord]) -> bool:
    """Tells whether the root of each diminished chord stays or moves a semitone, as players spell it."""
    steps = (
        (then.root.pc - chord.root.pc) % 12
        for chord, then in pairwise(chords)
        if kind_of(chord) is DIMINISHED
    )
    return set(steps) <= {0, 1, 11}


class Repertoire:
    """A model's idioms by category and key, and its functions by key, worked out when first asked for."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.idioms, self.functions = memoised(self._idioms), memoised(self._functions)

    @cached_property
    def modulates(self) -> bool:
        """This tells whether the model can leave its key."""
        return any(isinstance(shape, Framed) for shape in _sketches(self.model).shapes)

    def _functions(self, key: Key) -> dict[str, Type]:
        """Gives the category of each function that the key's mode has."""
        mode, sketches = self.model.start(key).args, _sketches(self.model)
        types = (shape for shape in sketches.shapes if isinstance(shape, Type) and shape.args == mode)
        categories = (each for each in types if vars(each.cls).get("function") and not fields(each.cls))
        return {each.cls.function: each for each in categories if sketches.of(each, 0)}

    def _idioms(self, shape: Shape, key: Key, below: float = inf) -> list[Idiom]:
        """Gives a category's idioms `below` a price, from the plainest up. Their roots are not yet spelt."""
        on_c = self.model.derived(_idioms_of, shape, attrs.evolve(key, tonic=Pitch(0)))
        return [
            Idiom(tuple([_moved(chord, key.tonic.pc) for chord in idiom.chords]), *idiom[1:])
            for idiom in on_c
            if idiom.price < below
        ]


_moved = lru_cache(maxsize=8192)(Chord.transpose)


@lru_cache(maxsize=8)
def _sketches(model: Model) -> Sketches:
    return Sketches(model, lambda rule: inf if _wanders(rule) else model.cost(rule), _price, _LONGEST)


def _idioms_of(model: Model, shape: Shape, key: Key) -> list[Idiom]:
    sketches = [each for each in _sketches(model).of(shape, _CHOICES) if each.tokens]
    found: dict[object, Idiom] = {}
    voiced = cache(partial(chord_of, key=key, model=model))
    for sketch in sketches:
        leaves = cast(Sequence[AnyLeaf], sketch.tokens)
        chords = _with_its_line(sketch, tuple(map(voiced, leaves)))
        if chords and slides(chords) and all(map(model.may_follow, leaves, leaves[1:])):
            named = (each for rule in (*sketch.chosen[::-1], *sketch.rules) for each in devices_of(rule))
            device, kind = next(((name_of(each), wider_name_of(each)) for each in named), (None, None))
            outermost = any(name_of(each) == device for rule in sketch.rules[:1] for each in devices_of(rule))
            native = all(leaf.quality.at_home for leaf in leaves)
            price = sketch.price - sketches[0].price + _OTHER_MODE * any(_crosses(c, key) for c in chords)
            pure = len(sketch.chosen) < 2
            idiom = Idiom(chords, sketch.head or 0, price, device, pure, outermost, native, kind)
            found.setdefault((chords, device, native), idiom)
    return list(found.values())


def _with_its_line(sketch: Sketch, chords: tuple[Chord, ...]) -> tuple[Chord, ...]:
    """Gives a sketch's chords. For a line that moves within one chord, it copies the rule's example."""
    if len(chords) < 3 or len({chord.root.pc for chord in chords}) > 1 or chords[0] != chords[-1]:
        return chords
    examples = [_example(rule) for rule in sketch.rules]
    for example in examples:
        for at in range(len(example) - len(chords) + 1):
            run = example[at : at + len(chords)]
            pairs = zip(run, cast(Sequence[AnyLeaf], sketch.tokens), strict=True)
            if all(c.root == run[0].root and leaf.quality.hears(c, 0) for c, leaf in pairs):
                return tuple(chord.on(chords[0].root) for chord in run)
    return () if examples and examples[0] else chords


repertoire_of = lru_cache(maxsize=8)(Repertoire)


def _wanders(rule: type[Node]) -> bool:
    """Tells whether a rule leads nowhere, or may pass through any key at all."""
    parts = fields(rule).values()
    return is_aimless(rule) or any(isinstance(shape, Type) and shape.cls is Section for shape in parts)


def _crosses(chord: Chord, key: Key) -> bool:
    on_tonic = chord.root.pc == key.tonic.pc and kind_of(chord).family.can_rest
    return on_tonic and Min.hears(chord, 0) != key.is_minor


def _price(token: Node) -> float:
    quality = type(cast(AnyLeaf, token).quality)
    everyday = vars(quality).get("suggested", not quality.apart) or quality in (Triad, HalfDim)
    return _PER_CHORD + _RARE_CHORD * (not everyday) + _NO_THIRD * issubclass(quality, Power)


@memoised
def _example(rule: type[Node]) -> list[Chord]:
    found = []
    for word in (vars(rule).get("example") or "").split():
        with suppress(HarmTraceError):  # a key or a bar line
            found.append(parse_chord(word))
    return [chord for chord in found if isinstance(chord, Chord)]
