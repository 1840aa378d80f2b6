"""A sequence repeats one pattern of root motion, which then counts for more than each chord's function."""

from typing import Generic

from harmtrace.model import Dim, Dom, Harmony, M, Quality, Ton
from harmtrace.model.classical.chords import MajorSix, MinorSix
from harmtrace.model.classical.diatonic import Predominant
from harmtrace.model.classical.phrases import Progression

_STEPS = (1, 2, 10, 11)  # in semitones up


class Link(Harmony, Generic[M], span=1, abstract=True):
    """A link is one chord of a sequence. Each kind says how its root moves to the next."""


class DownAFifth(Link[M], cost=0, settled=True):
    """The root falls a fifth within the key."""

    example = "C F Bdim Em Am Dm G C"
    device, leads_by = False, (5, 6)

    chord: Ton[M] | Predominant[M] | Dom[M]


class DownAFourth(Link[M], cost=0, settled=True):
    """The root falls a fourth."""

    example = "C G Am Em F C Dm G C"
    device, leads_by = False, (7,)

    chord: Ton[M] | Predominant[M] | Dom[M]


class DownAThird(Link[M], cost=0, settled=True):
    """The root falls a third."""

    example = "C Am/C Dm Bdim/D Em C/E F G C"
    device, leads_by = False, (8, 9)

    chord: Ton[M] | Predominant[M] | Dom[M]


class UpAStep(Link[M], cost=0, settled=True):
    """The root rises a step."""

    example = "C G Am Em F C Dm G C"
    device, leads_by = False, (1, 2)

    chord: Ton[M] | Predominant[M] | Dom[M]


class SixthChord(Link[M], cost=0, settled=True):
    """A chord in first inversion moves by step to another."""

    example = "C F/A Em/G Dm/F C/E G C"
    device = False

    chord: Ton[M] | Predominant[M] | Dom[M]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """A diminished triad is nearly always in first inversion."""
        return step in _STEPS and all(
            issubclass(each, MajorSix | MinorSix | Dim) for each in (quality, following)
        )


class DescendingFifths(Progression[M], cost=4, settled=True):
    """The roots fall by fifths, four times or more."""

    example = "C F Bdim Em Am Dm G C"
    kind, chained = "sequence", True

    first: tuple[DownAFifth[M], DownAFifth[M], DownAFifth[M]]
    more: tuple[DownAFifth[M], ...]


class DescendingThirds(Progression[M], cost=4, settled=True):
    """The roots fall a fourth and rise a step in turn, as in Pachelbel's canon."""

    example = "C G Am Em F C Dm G C"
    kind, chained = "sequence", True

    first: tuple[DownAFourth[M], UpAStep[M]]
    more: tuple[tuple[DownAFourth[M], UpAStep[M]], ...]


class AscendingFiveSix(Progression[M], cost=4, settled=True):
    """Over each note of a rising bass, a fifth moves to a sixth."""

    example = "C Am/C Dm Bdim/D Em C/E F G C"
    name, kind, chained = "ascending 5-6", "sequence", True

    first: tuple[DownAThird[M], DownAFifth[M]]
    more: tuple[tuple[DownAThird[M], DownAFifth[M]], ...]


class ParallelSixths(Progression[M], cost=4, settled=True):
    """Four or more chords in first inversion move by step."""

    example = "C F/A Em/G Dm/F C/E G C"
    kind, chained = "sequence", True

    first: tuple[SixthChord[M], SixthChord[M]]
    more: tuple[SixthChord[M], ...]
