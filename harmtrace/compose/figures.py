"""The short runs of chords that a model's rules offer for each category."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from math import inf
from typing import NamedTuple, cast

from harmtrace.compose.soundness import is_aimless
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Framed, Node, Shape, Sketch, Sketches, Type, fields, memoised
from harmtrace.model import AnyLeaf, HalfDim, Min, Model, Power, Section, Triad, devices_of, name_of
from harmtrace.model.realise import chord_of
from harmtrace.music import Chord, Key, parse_chord
from harmtrace.music.kinds import DIMINISHED, kind_of

_PER_CHORD = 3
_RARE_CHORD = 17  # a rule for a sus chord or a six-four is cheap where it fits, but such chords are rare
_NO_THIRD = 4
_OTHER_MODE = 10  # the rules let a tonic chord have either third, and players seldom do
_LONGEST = 7
_CHOICES = 2  # by which a figure may differ from the plainest


class Figure(NamedTuple):
    """`device` is the name that sets it apart from the plainest of its category, and `price` how far."""

    chords: tuple[Chord, ...]
    head: int
    price: float
    device: str | None
    pure: bool  # it has no other device
    own: bool  # the device is the figure's outermost rule, and no ornament of another
    native: bool  # all its chords are of a class that is at home, as the sevenths of the blues are


def alike(first: object, second: object) -> bool:
    """Whether they are chords of one root and class."""
    if not (isinstance(first, Chord) and isinstance(second, Chord)):
        return False
    return first.root.pc == second.root.pc and first.chord_class == second.chord_class


def falls_a_fifth(first: Chord, second: Chord) -> bool:
    return (first.root.pc - second.root.pc) % 12 == 7


def tones(chord: Chord) -> set[int]:
    return {(chord.root.pc + tone) % 12 for tone in chord.semitones}


def slides(chords: Sequence[Chord]) -> bool:
    """Of the four names of a diminished chord, players use one whose root moves a semitone, or stays."""
    steps = (
        (then.root.pc - own.root.pc) % 12 for own, then in pairwise(chords) if kind_of(own) is DIMINISHED
    )
    return set(steps) <= {0, 1, 11}


class Repertoire:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._sketches = Sketches(model, lambda rule: inf if _wanders(rule) else model.cost(rule), _price)
        self.modulates = any(isinstance(shape, Framed) for shape in self._sketches.shapes)
        self.figures, self.functions = memoised(self._figures), memoised(self._functions)
        self._chord = memoised(partial(chord_of, model=model))

    def _functions(self, key: Key) -> dict[str, Type]:
        """The category of each function that the key's mode has."""
        mode = self.model.start(key).args
        types = (shape for shape in self._sketches.shapes if isinstance(shape, Type) and shape.args == mode)
        own = (each for each in types if vars(each.cls).get("function") and not fields(each.cls))
        return {each.cls.function: each for each in own if self._sketches.of(each, 0)}

    def _figures(self, shape: Shape, key: Key) -> list[Figure]:
        """From the plainest up. Their roots are still to be spelt."""
        sketches = [each for each in self._sketches.of(shape, _CHOICES) if 0 < len(each.tokens) <= _LONGEST]
        found: dict[object, Figure] = {}
        for sketch in sketches:
            leaves = cast(Sequence[AnyLeaf], sketch.tokens)
            chords = self._voiced(sketch, key)
            if chords and slides(chords) and all(map(self.model.may_follow, leaves, leaves[1:])):
                named = (each for rule in (*sketch.chosen[::-1], *sketch.rules) for each in devices_of(rule))
                device = next(map(name_of, named), None)
                own = any(name_of(each) == device for rule in sketch.rules[:1] for each in devices_of(rule))
                native = all(leaf.quality.at_home for leaf in leaves)
                price = sketch.price - sketches[0].price + _OTHER_MODE * any(_crosses(c, key) for c in chords)
                figure = Figure(chords, sketch.head or 0, price, device, len(sketch.chosen) < 2, own, native)
                found.setdefault((chords, device, native), figure)
        return list(found.values())

    def _voiced(self, sketch: Sketch, key: Key) -> tuple[Chord, ...]:
        """Where a line moves through one chord, classes cannot say how: the rule's example does."""
        chords = tuple([self._chord(token, key) for token in sketch.tokens])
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
    """Whether it leads nowhere, or through any key at all."""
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
