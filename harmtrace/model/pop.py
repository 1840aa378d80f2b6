"""The pop model is the jazz one with loops and rock's triads, and without bebop's chromatic devices."""

from pathlib import Path

import attrs

from harmtrace.generic import rules_in
from harmtrace.model import jazz
from harmtrace.model.categories import Dom, Leaf, Sub, Ton
from harmtrace.model.costs import read_costs
from harmtrace.model.jazz.preparations import NOT_DOWN_A_FIFTH, FromBelow
from harmtrace.model.paper import MajorSubdominant
from harmtrace.model.vocabulary import (
    II, VI, Dim, Dom7, I, IIb, IIIb, IVs, Lydian, M, Maj, Major, Min, Minor, MinorSixFour, SixFour,
    Triad, V,
)  # fmt: skip


class TriadFive(Dom[M], cost=5):
    """V pulls towards the tonic, even without its seventh or its third."""

    example = "C5 F5 G5 C5"
    closes_as = "half"
    device = False
    name = "dominant"

    chord: Leaf[V, Triad]


class SixFourToTriad(Dom[M], cost=0, settled=True):
    """The tonic chord with its fifth in the bass is heard as a dominant, and resolves to a plain V."""

    example = "C F C/G G C"
    name, preparation, numerals = "cadential six-four", "six-four", {"six_four": "{roman}64"}

    six_four: Leaf[I, SixFour] | Leaf[I, MinorSixFour]
    five: TriadFive[M]


class PassingToTriad(FromBelow, Dom[M], cost=1, settled=True):
    """A diminished chord takes the bass up by semitones, to a plain V or to the six-four before it."""

    example = "C | C#dim | G/D | G | C"
    name, preparation = "passing diminished", "passing"

    passing: Leaf[IIb, Dim] | Leaf[IVs, Dim]
    goal: TriadFive[M] | SixFourToTriad[M]


class AxisLoop(Ton[Major], cost=8, span=4):
    """I V vi IV goes round without ever making a cadence."""

    example = "C G Am F C G Am F"
    head = "tonic"

    tonic: Leaf[I, Maj]
    five: TriadFive[Major]
    six: Leaf[VI, Min]
    four: MajorSubdominant


class DoublePlagal(Ton[Major], cost=8, span=3):
    """bVII falls a fourth to IV, and IV another to the tonic."""

    example = "C Bb F C"
    closes_as = "plagal"
    name, kind = "double plagal cadence", "plagal cadence"

    seven: jazz.FlatSeven[Major]
    four: MajorSubdominant
    tonic: Ton[Major]


class AndalusianDescent(Dom[Minor], cost=2):
    """bVII steps down through bVI to V."""

    example = "Cm: Cm Bb Ab G Cm"
    name = "Andalusian descent"

    seven: jazz.FlatSeven[Minor]
    six: jazz.SubmediantSub
    five: TriadFive[Minor] | jazz.Five[Minor]


class LydianTwo(Sub[Major], cost=10):
    """II is a bright subdominant, and no dominant of V."""

    example = "C D F C"
    borrowed_from = Lydian
    name = "Lydian II"
    leads_by = NOT_DOWN_A_FIFTH  # anywhere but to V

    chord: Leaf[II, Triad] | Leaf[II, Dom7]


class FlatThree(Sub[Major], cost=10):
    """Modal interchange: the rock bIII, on the way to IV."""

    example = "C | Eb | F | G | C"
    borrowed_from = Minor
    name = "borrowed mediant"

    chord: Leaf[IIIb, Maj]


# No other rule needs these. They are filtered out here because `minus` would check that at every start.
_ONLY_IN_JAZZ = (jazz.TritoneTwoFive, jazz.RisingTwoFive, jazz.DiminishedApproach)
_SHARED = [rule for rule in jazz.JAZZ.rules if rule not in _ONLY_IN_JAZZ]

POP = attrs.evolve(jazz.JAZZ, rules=_SHARED, trusted=True).revised(
    plus=rules_in(globals()),
    name="pop",
    voicings={Maj: "C", Min: "Cm"},
    costs=read_costs(Path(__file__).with_name("pop.json")),
    trusted=True,
)
POP.cache_as("pop")
