"""These are the categories that every model's rules belong to, and the names that rules give to things."""

import re
from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any, ClassVar, Generic, NamedTuple

from harmtrace.generic import Node, fields, lineage, memoised
from harmtrace.model.vocabulary import C, Degree, M, Mode, Quality, X

SPAN = 13  # the tokens in a phrase: enough to go round the circle of fifths and arrive
WIDE = 64  # the tokens in a section

# These, like the colours of the three usual functions, are Okabe and Ito's, darkened to read as text.
_SPARE_COLOURS = ("#6a4fc2", "#8a6d00", "#007c91", "#7a4b2a")


class Harmony(Node, abstract=True):
    """This is the base of all harmonic categories and rules. Its attributes annotate a rule's chords.

    A rule's *head* is the field that `head` names, or else its last. A chord takes each of these marks from
    the nearest rule above it that sets the mark:

    - `function`, such as "Dom", marks all the rule's chords. The function "" means none.
    - `transformation`, such as "tritone", marks all the rule's chords.
    - `preparation`, such as "V", marks the chords outside the head as leading to the head's degree. If the
      rule is `unresolved`, it marks them all as leading to the degree a fifth below, which never comes.
    - `numerals` says how the head chord of a field is written, as in `{"chord": "{roman}64"}`.

    These attributes describe the rule itself:

    - `name` is what a musician calls it, and is not inherited. On a category that sets a `function`, `name`
      and `colour` are those of the function.
    - `device` says whether it is worth pointing out, and is not inherited.
    - `kind` is a wider name that it shares with other devices, such as "turnaround".
    - `opens_on` makes it a device that ends a section, as a turnaround is. It lists the chords that it may
      start on, by degree and class. It runs from there to the section's last dominant, across any nodes.
    - `borrowed_from` is the mode that its chord is from. Its `kind` is by default "modal interchange".
    - `closes_as` is the kind of cadence on its head chord, such as "authentic", where that closes a phrase.
    - `ends_phrase` says that the rule itself closes a phrase, as the cadence in `closes_as`. Its cost then
      depends on the evidence for such a cadence on its last chord.
    - `leads_by` lists the only steps, in semitones up, by which its last root may move to the next.
    - `chained` says that its parts each lead to the next tonic, and not to its head.
    - `aimless` says that it only accounts for chords that fit nowhere, so nothing is composed with it.
    - `example` has chords that use it, in C major or after a key, as in "Cm: Cm G7".
    """

    function: ClassVar[str | None] = None
    preparation: ClassVar[str | None] = None
    transformation: ClassVar[str | None] = None
    closes_as: ClassVar[str | None] = None
    ends_phrase: ClassVar[bool] = False
    kind: ClassVar[str | None] = None
    opens_on: ClassVar[tuple[tuple[type[Degree], type[Quality]], ...]] = ()
    borrowed_from: ClassVar[type[Mode] | None] = None
    head: ClassVar[str | None] = None
    unresolved: ClassVar[bool] = False
    device: ClassVar[bool] = True
    aimless: ClassVar[bool] = False
    leads_by: ClassVar[tuple[int, ...]] = ()
    chained: ClassVar[bool] = False
    numerals: ClassVar[Mapping[str, str]] = {}
    name: ClassVar[str]
    colour: ClassVar[str]
    example: ClassVar[str | None] = None

    @classmethod
    def may_end(cls, quality: type[Quality], step: int, following: type[Quality]) -> bool:
        """Tells whether the rule may end on a chord of the class `quality`.

        The next chord has the class `following`, and its root lies `step` semitones higher.
        """
        return not cls.leads_by or step in cls.leads_by

    @classmethod
    def may_start(cls, preceding: type[Quality], step: int, quality: type[Quality]) -> bool:
        """Tells whether the rule may start on a chord of the class `quality`.

        Its root lies `step` semitones above that of the chord before, which has the class `preceding`.
        """
        return True


@memoised
def name_of(rule: type[Node]) -> str:
    """Gives what a musician calls a rule, which is its `name` or else the words of its class name."""
    return str(vars(rule).get("name") or re.sub("(?<=[a-z])(?=[A-Z])", " ", rule.__name__).lower())


@memoised
def devices_of(rule: type[Node]) -> list[type[Node]]:
    """Gives those of a rule and the rules that it subclasses that are worth pointing out."""
    return [cls for cls in lineage(rule) if fields(cls) and vars(cls).get("device", True)]


@memoised
def wider_name_of(rule: type[Node]) -> str | None:
    """Gives the name that a rule shares with others of its kind, if it has one."""
    return getattr(rule, "kind", None) or (
        "modal interchange" if getattr(rule, "borrowed_from", None) else None
    )


class InMode:
    """This mixin writes a category with its mode as a subscript."""

    @classmethod
    def notation(cls, *args: str) -> str:
        """Writes the category as in `Ton_Maj`."""
        return "_".join((cls.__name__, *args[:1]))  # a rule for one mode has no arguments


class Piece(InMode, Harmony, Generic[M]):
    """A piece is a whole song in the mode `M`. It is the root of every built-in model."""


class Section(InMode, Harmony, Generic[M], span=WIDE):
    """A section has no function in the key. It is an area in another key, or chords that lead nowhere."""

    function = ""


class Func(InMode, Harmony, Generic[M], span=WIDE):
    """A functional phrase is a tonic or a dominant, with all that leads to it."""


class Ton(Func[M]):
    """The tonic is a place of rest."""

    function, name, colour = "Ton", "tonic", "#0072b2"


class Dom(Func[M]):
    """The dominant is a tension that asks for the tonic."""

    function, name, colour = "Dom", "dominant", "#c25400"


class Sub(InMode, Harmony, Generic[M], span=WIDE):
    """The subdominant is the way to a dominant."""

    function, name, colour = "Sub", "subdominant", "#00805e"


class Area(InMode, Harmony, Generic[M]):
    """An area is made of phrases that establish a key. It is the inside of a modulation."""


class Diatonic(Harmony, Generic[M, X, C], depth=4, span=SPAN):
    """This is the chord of degree `X` and class `C`, with the preparations that the mode `M` allows."""

    @classmethod
    def notation(cls, *args: str) -> str:
        """Writes the chord with its mode, as in `II^m_Maj`."""
        return f"{Prepared.notation(*args[1:])}_{args[0]}"

    @classmethod
    def exact_notation(cls, *args: str) -> str:
        """Writes the category around the chord, as in `Dia(II^m)_Maj`."""
        return f"{cls.__name__ if fields(cls) else 'Dia'}({Prepared.notation(*args[1:])})_{args[0]}"


class Prepared(Diatonic[Any, X, C]):
    """This is the chord of degree `X` and class `C`, with the preparations that work in any mode."""

    @classmethod
    def notation(cls, *args: str) -> str:
        """Writes the degree with its class, as in `II^m`."""
        return "^".join(filter(None, args))

    @classmethod
    def exact_notation(cls, *args: str) -> str:
        """Writes the category around the chord, as in `Prep(II^m)`."""
        short = {Leaf: "", Inverted: "Inv", Substituted: "Subst", Prepared: "Prep"}.get(cls, cls.__name__)
        return f"{short}({cls.notation(*args)})" if short else cls.notation(*args)


class Substituted(Prepared[X, C], depth=1):
    """This is the chord of degree `X` and class `C`, or another chord in its place."""


class Inverted(Substituted[X, C], depth=3):
    """This is the chord of degree `X` and class `C`, or the same notes under another name."""


class Leaf(Inverted[X, C], cost=0):
    """The chord itself.

    Specs 9-12.
    """

    name, device = "chord", False

    degree: X
    quality: C


AnyLeaf = Leaf[Degree, Quality]


class Function(NamedTuple):
    """This is a harmonic function, such as the tonic, with the name and the colour that it is shown in."""

    symbol: str  # what a chord's `function` holds, such as "Ton"
    name: str
    colour: str


def functions_of(rules: Iterable[type[Node]]) -> tuple[Function, ...]:
    """Gives the functions that these rules set. The three usual ones come first."""
    every: list[type[Node]] = [Ton, Sub, Dom, *rules]
    classes = dict.fromkeys(cls for rule in every for cls in reversed(lineage(rule)))
    stated: dict[str, dict[str, str]] = {}
    for cls in classes:
        if symbol := vars(cls).get("function"):
            style = {
                key: vars(cls)[key] for key in ("name", "colour") if key in vars(cls) and not fields(cls)
            }
            stated[symbol] = style | stated.get(symbol, {})
    spare = cycle(_SPARE_COLOURS)
    return tuple(
        Function(symbol, style.get("name", symbol), style.get("colour") or next(spare))
        for symbol, style in stated.items()
    )
