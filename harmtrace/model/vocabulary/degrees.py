"""This module has the scale degrees, and the intervals between them as type-level functions."""

from typing import ClassVar, Generic, TypeVar

from harmtrace.generic import Index


class Degree(Index):
    """This is the family of degrees. A degree is a chord's root, counted from the tonic of its key."""

    semitones: ClassVar[int]  # set only on an interval, such as `Fifth`

    @classmethod
    def notation(cls, *args: str) -> str:
        """Writes a degree as its name, and an interval as in `V/X`."""
        if not args:
            return cls.__name__
        inner, slash, origin = args[0].partition("/")  # an interval of an interval is written as their sum
        semitones = cls.semitones + (_INTERVALS.index(inner) if slash else 0)
        return f"{_INTERVALS[semitones % 12]}/{origin or inner}"

    @classmethod
    def shift(cls, index: type[Index]) -> type[Index]:
        """Transposes a degree up by this one. Any other index stays as it is."""
        return (
            DEGREES[(DEGREES.index(cls) + DEGREES.index(index)) % 12] if issubclass(index, Degree) else index
        )


X = TypeVar("X", bound=Degree, covariant=True)


class Fifth(Degree, Generic[X]):
    """`Fifth[X]` is the degree a perfect fifth above `X`."""

    semitones = 7


class Tritone(Degree, Generic[X]):
    """`Tritone[X]` is the degree a tritone away from `X`."""

    semitones = 6


class Semitone(Degree, Generic[X]):
    """`Semitone[X]` is the degree a semitone above `X`."""

    semitones = 1


class MinorThird(Degree, Generic[X]):
    """`MinorThird[X]` is the degree a minor third above `X`."""

    semitones = 3


# The other intervals are sums of those.
Tone = Semitone[Semitone[X]]
MajorThird = Semitone[MinorThird[X]]
Fourth = Tone[MinorThird[X]]
MinorSixth = Semitone[Fifth[X]]
MajorSixth = MinorThird[Tritone[X]]
MinorSeventh = MinorThird[Fifth[X]]
MajorSeventh = MajorThird[Fifth[X]]


# Each degree inherits from the intervals that reach it. II is a fifth above V, so it is a Fifth[V], and the
# type checker does the transposing.
class I(Fifth["IV"], Tritone["IVs"], Semitone["VII"], MinorThird["VI"]):
    """This is the tonic."""


class IIb(Fifth["IVs"], Tritone["V"], Semitone["I"], MinorThird["VIIb"]):
    """This is the flat second, a semitone above the tonic."""


class II(Fifth["V"], Tritone["VIb"], Semitone["IIb"], MinorThird["VII"]):
    """This is the second, a tone above the tonic."""


class IIIb(Fifth["VIb"], Tritone["VI"], Semitone["II"], MinorThird["I"]):
    """This is the minor third above the tonic."""


class III(Fifth["VI"], Tritone["VIIb"], Semitone["IIIb"], MinorThird["IIb"]):
    """This is the major third above the tonic."""


class IV(Fifth["VIIb"], Tritone["VII"], Semitone["III"], MinorThird["II"]):
    """This is the perfect fourth above the tonic."""


class IVs(Fifth["VII"], Tritone["I"], Semitone["IV"], MinorThird["IIIb"]):
    """This is the sharp fourth, a tritone above the tonic."""


class V(Fifth["I"], Tritone["IIb"], Semitone["IVs"], MinorThird["III"]):
    """This is the perfect fifth above the tonic."""


class VIb(Fifth["IIb"], Tritone["II"], Semitone["V"], MinorThird["IV"]):
    """This is the minor sixth above the tonic."""


class VI(Fifth["II"], Tritone["IIIb"], Semitone["VIb"], MinorThird["IVs"]):
    """This is the major sixth above the tonic."""


class VIIb(Fifth["IIIb"], Tritone["III"], Semitone["VI"], MinorThird["V"]):
    """This is the minor seventh above the tonic."""


class VII(Fifth["III"], Tritone["IV"], Semitone["VIIb"], MinorThird["VIb"]):
    """This is the major seventh above the tonic."""


# A degree's position here is its semitones above the tonic.
DEGREES: tuple[type[Degree], ...] = (I, IIb, II, IIIb, III, IV, IVs, V, VIb, VI, VIIb, VII)
_INTERVALS = [degree.__name__.replace("IVs", "Vb") for degree in DEGREES]
