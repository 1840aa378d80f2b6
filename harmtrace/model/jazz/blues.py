"""These rules cover the blues, where a seventh chord need not be a dominant."""

from harmtrace.model.categories import Leaf, Sub, Ton
from harmtrace.model.jazz.preparations import NOT_DOWN_A_FIFTH
from harmtrace.model.paper import TwoFive
from harmtrace.model.vocabulary import IV, BluesSeventh, Dom7, I, M, Major, Min, Minor, Quality


class BluesTonic(Ton[Major], cost=0):
    """In the blues I7 is home, and its seventh need not resolve."""

    example = "C7 F7 C7 G7 F7 C7"

    chord: Leaf[I, BluesSeventh]


class BluesFour(Sub[M], cost=0):
    """In the blues and the Dorian mode, IV has a seventh and is still a subdominant."""

    example = "C7 F7 C7"
    name = "blues subdominant"

    chord: Leaf[IV, BluesSeventh]


class BluesTwoFive(Sub[M], cost=2):
    """IV7 follows a ii-V of its own."""

    example = "C7 | F7 | C7 | Gm7 C7 | F7 | F#dim7 | C7 | A7 | Dm7 | G7 | C7 A7 | Dm7 G7"
    name, preparation = "ii-V of IV", "V"

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """Outside the blues, IV7 is a dominant where it falls a fifth."""
        return issubclass(quality, BluesSeventh) or step in NOT_DOWN_A_FIFTH

    lead: TwoFive[I]
    four: Leaf[IV, Dom7]


class SeventhTonic(Ton[Major], cost=18):
    """A tonic takes a seventh, for a touch of the blues."""

    example = "C7 | Am7 | Dm7 G7 | Cmaj7"
    name = "blues tonic"
    leads_by = NOT_DOWN_A_FIFTH  # before IV it is a secondary dominant

    chord: Leaf[I, Dom7]


class SeventhFour(Sub[M], cost=10):
    """IV takes a seventh, for a touch of the blues."""

    example = "Cmaj7 F7 Cmaj7"
    name = "blues subdominant"
    leads_by = NOT_DOWN_A_FIFTH

    chord: Leaf[IV, Dom7]


class FiveOfSeventhFour(Sub[M], cost=5, settled=True):
    """I7 leads to IV7, which then goes on as a subdominant does."""

    example = "C6 | C7 | F7 | Fm6 | C6 | G7 | C6"
    name, preparation = "secondary dominant", "V"

    five: Leaf[I, Dom7]
    four: SeventhFour[M]


class DorianVamp(Ton[Minor], cost=0):
    """i7 rocks to IV7, and the two are no ii-V of another key."""

    example = "Cm: Cm7 F7 | Cm7 F7 | Dm7b5 G7 | Cm7"
    name, head = "i7-IV7 vamp", "tonic"

    tonic: Leaf[I, Min]
    four: SeventhFour[Minor] | BluesFour[Minor]
