"""These rules give each chord of a key its function: tonic, predominant or dominant."""

from harmtrace.model import (
    II, III, IV, VI, VII, Augmented, Dim, Dom, Dom7, HalfDim, I, IIIb, Inverted, Leaf, M, Maj, Major, Min,
    Minor, MinorSixFour, Prepared, Quality, SixFour, Sub, Substituted, Ton, V, VIb, VIIb, X,
)  # fmt: skip
from harmtrace.model.classical.chords import InvertedSeventh, MajorSix, MinorSix


class Predominant(Sub[M]):
    """A predominant leads away from the tonic, and towards the dominant."""

    function, name, colour = "Pre", "predominant", "#00805e"


class TonicChord(Ton[M]):
    """This is the tonic chord itself, in any position."""

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """A six-four chord that goes on to V is a dominant, and no tonic."""
        return not (issubclass(quality, SixFour | MinorSixFour) and step == 7)


class DominantChord(Dom[M]):
    """This is V itself, with whatever delays it or is applied to it."""


# One harmony


class MajorPositions(Inverted[X, Maj], cost=1, settled=True):
    """A major chord goes on, over another of its notes in the bass."""

    example = "C C/E F G C"
    device, name, head = False, "change of position", "first"

    first: Leaf[X, Maj]
    others: tuple[Leaf[X, Maj] | Leaf[X, MajorSix], ...]


class MinorPositions(Inverted[X, Min], cost=1, settled=True):
    """A minor chord goes on, over another of its notes in the bass."""

    example = "Cm: Cm Cm/Eb Fm G Cm"
    device, name, head = False, "change of position", "first"

    first: Leaf[X, Min]
    others: tuple[Leaf[X, Min] | Leaf[X, MinorSix], ...]


class SeventhPositions(Inverted[X, Dom7], cost=1, settled=True):
    """A dominant seventh chord goes on, over another of its notes in the bass."""

    example = "C G7 G7/F C/E"
    device, name, head = False, "change of position", "first"

    first: Leaf[X, Dom7]
    others: tuple[Leaf[X, Dom7] | Leaf[X, InvertedSeventh], ...]


class AddedSeventh(Substituted[X, Dom7], cost=5, settled=True):
    """A major triad takes on its seventh, and so pulls harder."""

    example = "C D D7 G C"
    device = False

    triad: Inverted[X, Maj]
    seventh: Inverted[X, Dom7]


# Tonics


class MajorTonic(TonicChord[Major], cost=0, settled=True):
    """I is the chord of rest."""

    example = "C G C"
    device, name = False, "tonic"

    chord: Inverted[I, Maj] | Leaf[I, MajorSix]


class MinorTonic(TonicChord[Minor], cost=0, settled=True):
    """i is the chord of rest in a minor key."""

    example = "Cm: Cm G Cm"
    device, name = False, "tonic"

    chord: Inverted[I, Min] | Leaf[I, MinorSix]


class Submediant(Ton[Major], cost=2):
    """vi shares two notes with I, and stands in for it."""

    example = "C Am F G C"
    device = False

    chord: Prepared[VI, Min]


class Mediant(Ton[Major], cost=3):
    """iii shares two notes with I, and stands in for it."""

    example = "C Em F G C"
    device = False

    chord: Prepared[III, Min]


class MinorKeyMediant(Ton[Minor], cost=2):
    """III shares two notes with i, and stands in for it."""

    example = "Cm: Cm Eb Fm G Cm"
    device, name = False, "mediant"

    chord: Prepared[IIIb, Maj]


# Predominants


class Subdominant(Predominant[Major], cost=1):
    """IV moves away from the tonic."""

    example = "C F G C"
    device = False

    chord: Prepared[IV, Maj]


class MinorSubdominant(Predominant[Minor], cost=1):
    """iv moves away from the tonic."""

    example = "Cm: Cm Fm G Cm"
    device, name = False, "subdominant"

    chord: Prepared[IV, Min]


class Supertonic(Predominant[Major], cost=1):
    """ii, mostly in first inversion, falls a fifth to V."""

    example = "C Dm/F G C"
    device = False

    chord: Prepared[II, Min] | Leaf[II, MinorSix]

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """The half-diminished ii belongs to the minor key."""
        return not issubclass(quality, HalfDim)


class MinorKeySupertonic(Predominant[Minor], cost=1):
    """In a minor key ii is diminished, unless a rising line sharpens its fifth."""

    example = "Cm: Cm Dm7b5/F G Cm"
    device, name = False, "supertonic"

    chord: Prepared[II, Min] | Prepared[II, Dim]


class MinorKeySubmediant(Predominant[Minor], cost=2):
    """VI shares two notes with iv, and stands in for it."""

    example = "Cm: Cm Ab G Cm"
    device, name = False, "submediant"

    chord: Prepared[VIb, Maj]


class RaisedSixth(Predominant[Minor], cost=6):
    """A line that rises to the leading tone sharpens the sixth degree, so IV is major and vi diminished."""

    example = "Cm: Cm F/A G/B Cm"
    name = "melodic minor"

    chord: Prepared[IV, Maj] | Inverted[IV, Dom7] | Inverted[VI, Dim] | Inverted[VI, HalfDim]


# Dominants


class Dominant(DominantChord[M], cost=0, settled=True):
    """V, with or without its seventh, pulls towards the tonic."""

    example = "C G7 C"
    device = False

    chord: Prepared[V, Maj] | Prepared[V, Dom7] | Leaf[V, InvertedSeventh]


class LeadingTone(Dom[M], cost=2):
    """The diminished chord on the leading tone has the pull of V7 without its root."""

    example = "C Bdim/D C/E"
    device, name = False, "leading-tone chord"

    chord: Prepared[VII, Dim] | Prepared[VII, HalfDim]


class AugmentedMediant(Dom[Minor], cost=4):
    """III+ has the leading tone and the root of V, and is a dominant with its fifth delayed."""

    example = "Cm: Cm Fm Eb+/G Cm"
    device = False

    chord: Leaf[IIIb, Augmented]


class NaturalDominant(Dom[Minor], cost=4):
    """The natural minor has no leading tone, so v is minor and VII lies a whole tone below the tonic."""

    example = "Cm: Cm Gm/Bb Fm/Ab G Cm"
    device, name = False, "natural minor"

    chord: Prepared[V, Min] | Prepared[VIIb, Maj]
