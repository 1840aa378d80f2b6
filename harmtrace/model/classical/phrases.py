"""These rules divide a movement into key areas and phrases, and end each phrase with its cadence."""

from typing import Annotated, Generic

from harmtrace.model import VI, Dom, From, Harmony, Inverted, M, Maj, Min, N, Piece, Ton, VIb, X
from harmtrace.model.classical.diatonic import DominantChord, Predominant, TonicChord


class Part(Harmony, Generic[M]):
    """A part of a movement is a passage in its home key, or an area in another key."""


class Passage(Part[M]):
    """A passage is a phrase, or the start of one that goes on in another key."""


class Progression(Harmony, Generic[M], span=13):
    """A progression is one stretch of a phrase: a function with all that expands it, or a sequence."""


class Cadence(Harmony, Generic[M], span=13):
    """A cadence is the progression that ends a phrase."""

    ends_phrase = True


class Movement(Piece[M], cost=0):
    """A movement is a row of phrases in its home key, and of areas in other keys."""

    example = "C F G C"
    device, chained = False, True

    parts: tuple[Part[M], ...]


class Modulation(Part[M], Generic[M, X, N], cost=4):
    """The music stays in another key for longer than an applied chord could hold it."""

    example = "C F G C | Am D7 G Em | C G/D D7 G | Am/C G/D D7 G | C F G7 C | Dm/F C/G G7 C"
    chained = True

    tonic: X
    mode: N
    area: Annotated[tuple[Passage[N], ...], From(X)]


class Phrase(Passage[M], cost=0, settled=True):
    """A phrase runs up to a cadence."""

    example = "C F G C"
    device, chained = False, True

    body: tuple[Progression[M], ...] | None
    cadence: Cadence[M]


class OpenPhrase(Passage[M], cost=10, settled=True):
    """The music changes key or breaks off before its phrase reaches a cadence."""

    example = "C Am F"
    device, chained = False, True

    body: tuple[Progression[M], ...]


class Functional(Progression[M], cost=4, settled=True):
    """The phrase passes through a tonic, a predominant or a dominant."""

    example = "C Am F G C"
    device, name = False, "progression"

    harmony: Ton[M] | Predominant[M] | Dom[M]


class AuthenticCadence(Cadence[M], cost=1, settled=True):
    """The phrase closes as the dominant resolves to the tonic."""

    example = "C F G C"
    closes_as, function = "authentic", "Ton"

    dominant: Dom[M]
    tonic: TonicChord[M]


class HalfCadence(Cadence[M], cost=1, settled=True):
    """The phrase stops on the dominant, and asks for another."""

    example = "C | G7/B | C Dm/F | G"
    closes_as, function = "half", "Dom"

    predominant: Predominant[M] | None
    dominant: DominantChord[M]


class DeceptiveCadence(Cadence[M], cost=1, settled=True):
    """The dominant promises the tonic at the end of a phrase, and gives the submediant."""

    example = "C C/E | Dm/F C/G G7 | Am | F C/G G7 | C"
    closes_as, function = "deceptive", "Ton"

    dominant: Dom[M]
    submediant: Inverted[VI, Min] | Inverted[VIb, Maj]


class PlagalCadence(Cadence[M], cost=1, settled=True):
    """The phrase closes as a predominant, mostly IV, goes straight to the tonic."""

    example = "C G C F C"
    closes_as, function = "plagal", "Ton"

    predominant: Predominant[M]
    tonic: TonicChord[M]
