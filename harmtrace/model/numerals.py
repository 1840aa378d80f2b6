"""This module writes and reads Roman numerals.

In every mode they count from the major scale of the tonic, so in A minor the chord F is bVI.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from harmtrace.model.categories import Dom, Sub
from harmtrace.model.roles import Role
from harmtrace.model.vocabulary import Dim, Dom7, Maj, Min, Mode, Quality
from harmtrace.music import Chord, Key
from harmtrace.music.kinds import sounding

_NAMES = ("I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII")
_BASSES = ("1", "b2", "2", "b3", "3", "4", "#4", "5", "b6", "6", "b7", "7")
# A rule that has one of these preparations, or this transformation, changes how its chords are written.
APPLIED, _TWO, _SUS, _BACKDOOR, _DIATONIC, TRITONE = "V", "v", "sus", "backdoor", "diatonic", "tritone"
# These are the applied numerals, by whether the chord is a ii and by its semitones above the goal.
_APPLIED = {
    (False, 7): "V", (False, 1): "subV", (False, 11): "VII", (False, 10): "bVII",
    (True, 2): "II", (True, 8): "subII", (True, 5): "IV",
}  # fmt: skip
_RAISED = {1: "#I", 3: "#II", 8: "#V", 10: "#VI"}
_ROMAN = r"([b#]?)((?i:VII|VI|V|IV|III|II|I))"
_NUMERAL = re.compile(rf"(sub)?{_ROMAN}[^/IViv]*(?:/{_ROMAN}|/[b#]?[1-7])?")


class Aim(NamedTuple):
    """This is the goal that an applied chord points to, such as the ii in V7/ii."""

    degree: int
    minor: bool
    distant: bool = False  # The goal is skipped, or is foreign and not reached, so a plain numeral is better.


class Naming(NamedTuple):
    """This holds a chord's numeral, a second reading of it, and its function towards its goal."""

    numeral: str
    also: str | None
    own_function: str | None


class Notation:
    """This is how a model writes and reads numerals. The methods here suit lead sheets, as in bVImaj7.

    A `figured` notation shows the bass in its figures, and its numerals are those of RomanText.
    """

    figured: ClassVar[bool] = False

    @classmethod
    def aims(cls, roles: Sequence[Role], targets: Sequence[int | None]) -> list[Aim | None]:
        """Gives the goal of each leaf that is an applied dominant or the ii of one, or else None."""
        return _aims(roles, targets)

    @classmethod
    def naming(cls, role: Role, chord: Chord, aim: Aim | None, plain_first: bool, rises: bool) -> Naming:
        """Names a chord by the template of its rule, or else by that of its class.

        With `plain_first`, iii stays iii though it is also the ii of another chord. A diminished chord
        that `rises` is written with a sharp.
        """
        return _naming(role, chord, aim, plain_first, rises)

    @classmethod
    def plain(cls, chord: Chord, key: Key) -> str:
        """Writes the numeral of a chord in a key, without regard to where the chord leads."""
        return plain_numeral(chord, (chord.root.pc - key.tonic.pc) % 12)

    @classmethod
    def parse(cls, text: str, key: Key) -> Numeral | None:
        """Reads a numeral in a key, or gives None if the text is no numeral."""
        return Numeral.parse(text)

    @classmethod
    def is_written_as(cls, numeral: str | None, text: str) -> bool:
        """Tells whether a user's text names this numeral. The text may leave out the figures."""
        text = text.replace("♭", "b").replace("♯", "#").replace("o", "°").replace("#IV", "bV")
        parts = _NUMERAL.fullmatch(numeral or "")
        if not (numeral and parts):
            return numeral == text
        without_figures = numeral[: parts.end(3)] + (f"/{parts[4]}{parts[5]}" if parts[5] else "")
        return text in (numeral, without_figures)

    @classmethod
    def agrees(cls, numeral: str | None, label: str) -> bool | None:
        """Tells whether a numeral is right by an expert's label, or gives None if the label cannot judge."""
        return cls.is_written_as(numeral, label)


def _aims(roles: Sequence[Role], targets: Sequence[int | None]) -> list[Aim | None]:
    found: list[Aim | None] = [None] * len(roles)
    for at in reversed(range(len(roles))):
        role, target = roles[at], targets[at]
        kind = role.preparation and role.preparation.kind
        if kind in (_TWO, _SUS) and target is not None:
            found[at] = aim = found[target]
            tone_below = (role.degree - 2) % 12
            slides = (role.degree - roles[target].degree) % 12 == 1
            if aim and kind == _TWO and slides and aim.degree != tone_below:
                found[at] = aim_in_key(role.region.mode, tone_below)
        elif kind == APPLIED:
            found[at] = _aim_of_dominant(role, roles[at + 1 : at + 5], at > 0 and _is_two(roles[at - 1]))
        elif kind == _BACKDOOR:
            found[at] = Aim((role.degree + 2) % 12, False)
        elif (
            isinstance(role.quality, Dim)
            and (goal := roles[at + 1 : at + 2])
            and goal[0].degree == role.degree + 1
        ):
            found[at] = Aim(goal[0].degree, _is_minor(goal[0].quality))
        elif role.degree == 1 and role.transformation == TRITONE:
            found[at] = Aim(0, False)
    return found


def _aim_of_dominant(role: Role, following: Sequence[Role], after_its_two: bool) -> Aim:
    """Finds the goal from the next few chords alone, so that the same bars are always written alike."""
    coming = [other for other in following if other.degree != role.degree or other.region != role.region]
    fifth_below, semitone_below = (role.degree + 5) % 12, (role.degree + 11) % 12
    # The diminished vii is never a tonic, so it is no goal to promise.
    is_remote = aim_in_key(role.region.mode, fifth_below).distant or fifth_below == 11
    may_slide = role.transformation == TRITONE or (is_remote and isinstance(role.quality, Dom7))
    if role.preparation and isinstance(role.quality, Dim):
        degree = role.preparation.target
    elif may_slide and _arrival(role, coming, semitone_below):
        degree = semitone_below
    else:  # what it promises, whether or not that comes
        degree = fifth_below
    aim, arrival = aim_in_key(role.region.mode, degree), _arrival(role, coming, degree)
    is_seventh, is_lone_tonic = isinstance(role.quality, Dom7), role.degree == 0 and not after_its_two
    if not arrival:
        # Triads, diminished chords, IV7, bVII7 and a lone I7 have familiar plain numerals.
        is_familiar = not is_seventh or role.degree in (5, 10) or is_lone_tonic
        return aim._replace(distant=is_remote or is_familiar)
    # A dominant is no real goal, and nor is a ii on V, so the key's chord on that degree is named instead.
    if not (isinstance(arrival.quality, Dom7) or (degree == 7 and _is_two(arrival))):
        aim = Aim(degree, _is_minor(arrival.quality))
    # The key's own tonic triad stays I before IV, and so does I7 before vii.
    stays = degree == 11 or (is_lone_tonic and not is_seventh and not role.region.mode.is_minor())
    return aim._replace(distant=True) if role.degree == 0 and stays else aim


def _arrival(role: Role, coming: Sequence[Role], degree: int) -> Role | None:
    """Gives the chord on a degree if it comes next, or after only its ii or its auxiliary chord."""
    # A diminished chord passes, IV7 is a subdominant, and bVII7 before iii is a backdoor, so none waits.
    can_wait = not isinstance(role.quality, Dim) and (role.degree, degree) not in ((5, 10), (10, 9))
    for other in coming[: 1 + can_wait]:
        if other.region.tonic != role.region.tonic:
            break
        if other.degree == degree and not isinstance(other.quality, Dim):
            return other
        if other.degree != degree and not (
            other.degree == (degree + 7) % 12 and isinstance(other.quality, Min)
        ):
            break
    return None


def _is_two(role: Role) -> bool:
    return bool(role.preparation and role.preparation.kind == _TWO)


def aim_in_key(mode: type[Mode], degree: int) -> Aim:
    """Gives the aim at the key's own chord on a degree. It is distant if the key has none there."""
    return Aim(degree, _is_minor_in(mode, degree), degree not in mode.key().steps)


def rises_by_semitone(chords: Sequence[object]) -> bool:
    """Tells whether these are two chords, of which the second has its bass a semitone above the first."""
    match chords:
        case [Chord() as first, Chord() as second]:
            return (second.root.pc + second.bass_semitones - first.root.pc) % 12 == 1
    return False


@lru_cache(maxsize=16384)
def _naming(role: Role, chord: Chord, aim: Aim | None, prefer_plain: bool, rises: bool) -> Naming:
    template, degree = role.numeral or role.quality.numeral, role.degree
    is_two = _is_two(role)
    plain_first = prefer_plain and (
        (aim and aim.distant)
        or (is_two and chord.triad == "sus")
        or _is_diatonic_minor(role.region.mode, degree, chord.triad)
    )
    chord, aim = role.quality.heard_as(chord), None if role.numeral and not is_two else aim
    plain = (
        _written(template, _RAISED[degree], chord, degree)
        if rises and degree in _RAISED
        else plain_numeral(chord, degree, template)
    )
    roman = aim and _APPLIED.get((is_two, (degree - aim.degree) % 12))
    if not (aim and roman and (chord.chord_class == "dim") == (roman == "VII")):
        leans = role.transformation == TRITONE or (role.preparation and isinstance(role.quality, Dom7))
        return Naming(
            plain,
            None,
            Sub.function if is_two else Dom.function if leans else _function_in_key(role, prefer_plain),
        )
    goal = f"/{_cased(_roman(aim.degree, aim.minor), aim.minor)}" if aim.degree else ""
    applied = _written(template.replace("{bass}", ""), roman, chord, degree) + goal
    first, also = (plain, applied) if plain_first and applied != plain else (applied, None)
    return Naming(first, also, Sub.function if is_two else Dom.function)


def _function_in_key(role: Role, prefer_plain: bool) -> str | None:
    """A chord that only falls a fifth within the key keeps the function of its degree, as vi does."""
    if prefer_plain and role.preparation and role.preparation.kind == _DIATONIC:
        return role.region.mode.functions.get(role.degree, role.function)
    return role.function


def plain_numeral(chord: Chord, degree: int, template: str = Quality.numeral) -> str:
    """Writes the numeral of a chord on a degree, without regard to where the chord leads."""
    # The diminished chord between I and ii is a sharpened tonic, and no kind of Neapolitan.
    is_sharpened = chord.chord_class == "dim" and degree == 1
    roman = "#I" if is_sharpened else _roman(degree, chord.triad in ("min", "dim"))
    return _written(template, roman, chord, degree)


def _roman(degree: int, minor: bool) -> str:
    """Names a degree. The tritone is #IV for a chord with a minor third, and otherwise bV."""
    return "bV" if degree == 6 and not minor else _NAMES[degree]


def as_named(chord: Chord, numeral: str) -> Chord:
    """Gives the chord that a numeral names. G/A is a sus chord on A, unless its bass only passes."""
    return sounding(chord) if not numeral or "sus" in numeral else chord


def bass_degree(chord: Chord, degree: int) -> str | None:
    """Writes the bass of a chord as a degree of the key, or gives None if the bass is the root."""
    return _BASSES[(degree + chord.bass_semitones) % 12] if chord.bass_semitones else None


class Numeral(NamedTuple):
    """This is what a written numeral says of a chord, apart from its figures."""

    degree: int  # of the root, in semitones above the key
    minor: bool
    goal: int  # the degree that it is applied to
    substitute: bool

    def suits(self, chord: Chord) -> bool:
        """Tells whether the numeral's case agrees with the chord's third."""
        return self.minor == (sounding(chord).triad in ("min", "dim"))

    @classmethod
    def parse(cls, text: str) -> Numeral | None:
        """Reads a numeral such as `bVII7` or `subV7/ii`, or gives None if the text is no numeral."""
        if not (parts := _NUMERAL.fullmatch(text.replace("♭", "b").replace("♯", "#"))):
            return None
        sub, sign, roman, goal_sign, goal_roman = parts.groups("")
        goal = _semitones(goal_sign, goal_roman or "I")
        return cls((_semitones(sign, roman) + goal + 6 * bool(sub)) % 12, roman.islower(), goal, bool(sub))


def _semitones(sign: str, roman: str) -> int:
    return (_NAMES.index(roman.upper()) + (sign == "#") - (sign == "b")) % 12


def _written(template: str, roman: str, chord: Chord, degree: int) -> str:
    bass = bass_degree(chord, degree)
    cased = _cased(roman, chord.triad in ("min", "dim"))
    return template.format(roman=cased, figures=_figures(chord), bass=f"/{bass}" if bass else "")


def _is_diatonic_minor(mode: type[Mode], degree: int, triad: str) -> bool:
    """Tells whether a triad is minor and lies within the mode."""
    return triad == "min" and mode.key().holds(degree, frozenset({0, 3, 7}))


def _is_minor_in(mode: type[Mode], degree: int) -> bool:
    """Tells whether a mode's chord on a degree is minor. As a goal, V always counts as major."""
    steps = mode.key().steps
    if degree in steps:
        return degree != 7 and (degree + 4) % 12 not in steps
    return degree in (6, 9, 11) and (degree + 3) % 12 in steps


def _is_minor(quality: Quality) -> bool:
    return isinstance(quality, Min | Dim) and not isinstance(quality, Maj | Dom7)


def _cased(name: str, minor: bool) -> str:
    return name.lower() if minor else name


def _figures(chord: Chord) -> str:
    if chord.triad == "dim" and chord.seventh == "min7":
        return "ø7"
    sixth = "6" if 9 in chord.semitones and chord.triad in ("maj", "min") else ""
    seventh = {"none": sixth, "maj7": "maj7", "min7": "7", "dim7": "7"}[chord.seventh]
    before = {"dim": "°", "aug": "+", "power": "" if seventh else "5"}.get(chord.triad, "")
    return before + seventh + ("sus" if chord.triad == "sus" else "")
