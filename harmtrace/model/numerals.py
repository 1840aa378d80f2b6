"""Roman numerals. In every mode they count from the major scale of the tonic, so A minor has bVI on F."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from harmtrace.generic import memoised
from harmtrace.model.categories import Dom, Sub
from harmtrace.model.paper import Secondary, TritoneSub, TwoFive
from harmtrace.model.jazz.preparations import Suspension
from harmtrace.model.roles import Role
from harmtrace.model.vocabulary import Dim, Dom7, Maj, Min, Mode, Quality
from harmtrace.music import Chord
from harmtrace.music.kinds import sounding

_NAMES = ("I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII")
_BASSES = ("1", "b2", "2", "b3", "3", "4", "#4", "5", "b6", "6", "b7", "7")
_FIVE, _TWO, _SUS = Secondary.preparation, TwoFive.preparation, Suspension.preparation
# For a dominant and for its ii, by the semitones from the chord aimed at up to this one.
_APPLIED = {(False, 7): "V", (False, 1): "subV", (False, 11): "VII", (True, 2): "II", (True, 8): "subII"}
_ROMAN = r"([b#]?)((?i:VII|VI|V|IV|III|II|I))"
_NUMERAL = re.compile(rf"(sub)?{_ROMAN}[^/IViv]*(?:/{_ROMAN}|/[b#]?[1-7])?")


class Aim(NamedTuple):
    degree: int
    minor: bool
    distant: bool = False  # skipped, or foreign and not reached: too far-fetched to name the chord


class Naming(NamedTuple):
    numeral: str
    also: str | None
    own_function: str | None


def aims(roles: Sequence[Role], targets: Sequence[int | None]) -> list[Aim | None]:
    """For each leaf that is an applied dominant, or the ii of one, what it points to."""
    found: list[Aim | None] = [None] * len(roles)
    for at in reversed(range(len(roles))):
        role, target = roles[at], targets[at]
        kind = role.preparation and role.preparation.kind
        if kind in (_TWO, _SUS) and target is not None:
            found[at] = found[target]
        elif kind == _FIVE:
            found[at] = _aim_of_dominant(role, *roles[at + 1 : at + 5])
        elif (
            target is not None
            and isinstance(role.quality, Dim)
            and target > at
            and roles[target].degree == role.degree + 1
        ):
            goal, skips = roles[target], roles[at + 1].degree != roles[target].degree
            found[at] = Aim(goal.degree, _is_minor(goal.quality), skips)
        elif role.degree == 1 and role.transformation == TritoneSub.transformation:
            found[at] = Aim(0, False)
    return found


@lru_cache(maxsize=16384)
def _aim_of_dominant(role: Role, *following: Role) -> Aim:
    """The next few chords decide how it is written, so that the same bars are always written alike."""
    coming = [other for other in following if other.degree != role.degree or other.region != role.region]
    # In a chain that ends on a substitute, each link is one too, but is heard to fall a fifth.
    falls = coming and (coming[0].region, coming[0].degree) == (role.region, (role.degree + 5) % 12)
    substitute = role.transformation == TritoneSub.transformation and not falls
    if role.preparation and isinstance(role.quality, Dim):
        degree = role.preparation.target
    else:  # what it promises, whether or not that comes
        degree = (role.degree + (11 if substitute else 5)) % 12
    arrival = next((o for o in coming if (o.region.tonic, o.degree) == (role.region.tonic, degree)), None)
    # A chord that only leads on is no goal in its own right, and the key's own is named instead.
    leads = arrival and arrival.preparation and arrival.preparation.kind in (_FIVE, _TWO)
    rest = None if leads or not arrival or isinstance(arrival.quality, Dom7) else arrival
    in_key = degree in role.region.mode.key().steps
    minor = _is_minor(rest.quality) if rest else _is_minor_in(role.region.mode, degree)
    # These chords have usual numerals of their own, so they are applied only where the goal comes at once.
    has_own_numeral = substitute or isinstance(role.quality, Dim) or role.degree in (0, 5)
    skips = has_own_numeral and not (coming and coming[0] is arrival)
    return Aim(degree, minor, skips or not (rest or in_key))


@lru_cache(maxsize=16384)
def naming(role: Role, chord: Chord, aim: Aim | None, prefer_plain: bool) -> Naming:
    """As its rule or else its class writes it. With `prefer_plain`, iii stays iii though it is a ii."""
    template, degree = role.numeral or role.quality.numeral, role.degree
    is_two = bool(role.preparation and role.preparation.kind == _TWO)
    plain_first = prefer_plain and ((aim and aim.distant) or _is_own(role.region.mode, degree, chord.triad))
    chord, aim = role.quality.heard_as(chord), None if role.numeral and not is_two else aim
    plain = plain_numeral(chord, degree, template)
    roman = aim and _APPLIED.get((is_two, (degree - aim.degree) % 12))
    if not (aim and roman and (chord.chord_class == "dim") == (roman == "VII")):
        leans = role.transformation == TritoneSub.transformation or (
            role.preparation and isinstance(role.quality, Dom7)
        )
        return Naming(plain, None, Sub.function if is_two else Dom.function if leans else role.function)
    goal = f"/{_cased(_NAMES[aim.degree], aim.minor)}" if aim.degree else ""
    applied = _written(template.replace("{bass}", ""), roman, chord, degree) + goal
    first, also = (plain, applied) if plain_first and applied != plain else (applied, None)
    return Naming(first, also, Sub.function if is_two else Dom.function)


def plain_numeral(chord: Chord, degree: int, template: str = Quality.numeral) -> str:
    # The diminished chord between I and ii is a sharpened tonic, and no kind of Neapolitan.
    return _written(
        template, "#I" if chord.chord_class == "dim" and degree == 1 else _NAMES[degree], chord, degree
    )


def bass_degree(chord: Chord, degree: int) -> str | None:
    """The bass as a degree of the key, where it is not the root."""
    return _BASSES[(degree + chord.bass_semitones) % 12] if chord.bass_semitones else None


class Numeral(NamedTuple):
    """What a written numeral says of a chord, its figures aside."""

    degree: int  # of the root, in semitones above the key
    minor: bool
    goal: int  # the degree that it is applied to
    substitute: bool

    def suits(self, chord: Chord) -> bool:
        return self.minor == (sounding(chord).triad in ("min", "dim"))

    @classmethod
    def parse(cls, text: str) -> Numeral | None:
        if not (parts := _NUMERAL.fullmatch(text.replace("♭", "b").replace("♯", "#"))):
            return None
        sub, sign, roman, goal_sign, goal_roman = parts.groups("")
        goal = _semitones(goal_sign, goal_roman or "I")
        return cls((_semitones(sign, roman) + goal + 6 * bool(sub)) % 12, roman.islower(), goal, bool(sub))


def is_written_as(numeral: str | None, text: str) -> bool:
    """Whether a user's text names this numeral. The text may leave out the figures."""
    text = text.replace("♭", "b").replace("♯", "#").replace("o", "°")
    parts = _NUMERAL.fullmatch(numeral or "")
    if not (numeral and parts):
        return numeral == text
    without_figures = numeral[: parts.end(3)] + (f"/{parts[4]}{parts[5]}" if parts[5] else "")
    return text in (numeral, without_figures)


def _semitones(sign: str, roman: str) -> int:
    return (_NAMES.index(roman.upper()) + (sign == "#") - (sign == "b")) % 12


def _written(template: str, roman: str, chord: Chord, degree: int) -> str:
    bass = bass_degree(chord, degree)
    cased = _cased(roman, chord.triad in ("min", "dim"))
    return template.format(roman=cased, figures=_figures(chord), bass=f"/{bass}" if bass else "")


@memoised
def _is_own(mode: type[Mode], degree: int, triad: str) -> bool:
    """Whether a minor chord lies in the key."""
    return triad == "min" and mode.key().holds(degree, frozenset({0, 3, 7}))


@memoised
def _is_minor_in(mode: type[Mode], degree: int) -> bool:
    """Whether the chord that a key has on a degree is. V is major wherever dominants point at it."""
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
    before = {"dim": "°", "aug": "+", "power": "5"}.get(chord.triad, "")
    return before + seventh + ("sus" if chord.triad == "sus" else "")
