"""This module writes and reads numerals as harmony textbooks do: I6, V65/V, Cad64, and VI in a minor key."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.formats.scores.figured_writer import write_degree
from harmtrace.model.categories import Dom
from harmtrace.model.numerals import APPLIED, Aim, Naming, Notation, Numeral, aim_in_key
from harmtrace.model.roles import Role
from harmtrace.model.vocabulary import Dim, Dom7, HalfDim, Maj, Major, Min, Minor, Quality
from harmtrace.music import Chord, Interval, Key
from harmtrace.music.scales import scale

_STEPS = {step.semitones: step for step in scale("1 b2 2 b3 3 4 #4 5 b6 6 b7 7")}
_RAISED_STEPS = {step.semitones: step for step in scale("1 #1 #2 #5")}  # for a diminished chord in major
# By the number of the tone in the bass
_TRIADS, _SEVENTHS = {3: "6", 5: "64"}, {3: "65", 5: "43", 7: "42"}
_AUGMENTED_SIXTH, _FLAT_SIX = Interval(6, 1), 8
# An augmented sixth chord is figured from its theoretical root, by the semitones from b6 up to its bass.
_ITALIAN, _FRENCH = {0: "6", 4: "64", 10: "53"}, {0: "43", 4: "42", 6: "7", 10: "65"}
_GERMAN = {0: "65", 4: "43", 7: "42", 10: "7"}
# Analysts write these in more than one way.
_SPELLINGS = {
    r"(?<=\d)/(?=\d)": "",
    "/o": "ø",
    "°": "o",
    "42": "2",
    "N6": "bII6",
    r"(?:(?<=It)|(?<=Fr)|(?<=Ger))\+?\d*": "",
    r"[b#](?=(?i:VI))": "",
}


class FiguredBass(Notation):
    """These numerals show the bass by figures, and count from the scale of the key, as RomanText does."""

    figured = True

    @classmethod
    def aims(cls, roles: Sequence[Role], targets: Sequence[int | None]) -> list[Aim | None]:
        """An applied chord aims a fifth down, or a semitone up if it is a leading-tone chord."""
        return [
            _aim(role, None if target is None else roles[target]) if _is_applied(role) else None
            for role, target in zip(roles, targets, strict=True)
        ]

    @classmethod
    def naming(cls, role: Role, chord: Chord, aim: Aim | None, plain_first: bool, rises: bool) -> Naming:
        """Names a chord by the template of its rule, or else by that of its class. It has one numeral."""
        template = role.numeral or role.quality.numeral
        in_key = role.region.mode.key().holds(role.degree, chord.semitones)
        if chord.seventh == "maj7" or (chord.seventh == "none" and (in_key or chord.triad == "aug")):
            aim = None  # such a chord keeps its own numeral, though it leads as an applied chord does
        numeral = _numeral(template, chord, role.degree, role.region.mode.is_minor(), aim)
        return Naming(numeral, None, Dom.function if aim else role.function)

    @classmethod
    def plain(cls, chord: Chord, key: Key) -> str:
        """Writes the numeral of a chord in a key, without regard to where the chord leads."""
        degree = (chord.root.pc - key.tonic.pc) % 12
        return _numeral(Quality.numeral, chord, degree, key.is_minor, None)

    @classmethod
    def parse(cls, text: str, key: Key) -> Numeral | None:
        """Reads a numeral in a key, or gives None if the text is no numeral."""
        return _parsed(text, key.is_minor)

    @classmethod
    def is_written_as(cls, numeral: str | None, text: str) -> bool:
        """Tells whether a user's text names this numeral. The text may leave out the figures."""
        usual = _usual(numeral or "")
        return _usual(text) in (
            usual,
            re.sub(r"[oø+]?(maj)?\d*(?=/|$)", "", usual),
            re.sub(r"(maj)?\d+", "", usual),
        )

    @classmethod
    def agrees(cls, numeral: str | None, label: str) -> bool | None:
        """A label must have the same figures. One with added or omitted tones, in brackets, is not judged."""
        return None if "[" in label else _usual(numeral or "") == _usual(label)


def _is_applied(role: Role) -> bool:
    return bool(role.preparation and role.preparation.kind == APPLIED)


def _aim(role: Role, target: Role | None) -> Aim:
    degree = (role.degree + (1 if isinstance(role.quality, Dim | HalfDim) else 5)) % 12
    # Only a plain major or minor chord says which mode its own key would have.
    if (
        target
        and target.degree == degree
        and not (isinstance(target.quality, Dom7 | Dim) or _is_applied(target))
    ):
        is_major, is_minor = (isinstance(target.quality, each) for each in (Maj, Min))
        if is_major != is_minor:
            return Aim(degree, is_minor)
    return aim_in_key(role.region.mode, degree)


@lru_cache(maxsize=16384)
def _numeral(template: str, chord: Chord, degree: int, in_minor: bool, aim: Aim | None) -> str:
    mode = Minor if in_minor else Major
    key = mode.key()
    if _AUGMENTED_SIXTH in chord.intervals and "{roman}" not in template:
        aim = aim_in_key(mode, (degree - _FLAT_SIX) % 12)
    if aim and aim.degree:
        goal = write_degree(key.tonic.up(_STEPS[aim.degree]), key, aim.minor)
        roman = "vii" if (degree + 1) % 12 == aim.degree else "V"
        return f"{template.format(roman=roman, figures=_figures(chord, template), bass='')}/{goal}"
    # A suspension hides the third, which is then the key's own.
    has_third = chord.triad in ("maj", "min", "dim", "aug")
    minor = chord.triad in ("min", "dim") if has_third else aim_in_key(mode, degree).minor
    is_raised = chord.triad == "dim" and degree not in key.steps and degree in _RAISED_STEPS
    roman = write_degree(key.tonic.up((_RAISED_STEPS if is_raised else _STEPS)[degree]), key, minor)
    return template.format(roman=roman, figures=_figures(chord, template), bass="")


def _figures(chord: Chord, template: str) -> str:
    if "{roman}" not in template:
        kind = {"Ger": _GERMAN, "Fr": _FRENCH}.get(template.partition("{")[0], _ITALIAN)
        return kind.get(chord.bass_semitones, kind[0])
    is_suspended = chord.triad == "sus"
    sign = {"dim": "ø" if chord.seventh == "min7" else "o", "aug": "+"}.get(chord.triad, "")
    if chord.seventh == "none":
        return sign + _TRIADS.get(chord.bass.number, "54" * (Interval(4) in chord.intervals and is_suspended))
    has_ninth = any(tone.number == 9 for tone in chord.intervals) and chord.chord_class == "dom7"
    in_root_position = "74" if is_suspended else "9" if has_ninth else "7"
    return sign + "maj" * (chord.seventh == "maj7") + _SEVENTHS.get(chord.bass.number, in_root_position)


@lru_cache(maxsize=4096)
def _parsed(text: str, in_minor: bool) -> Numeral | None:
    key, goal = (Minor if in_minor else Major).key(), re.search(r"/([b#]?[IViv]+)$", text)
    try:
        chord = read_numeral(text, key)
        tonic = read_numeral(goal[1], key).root.pc if goal else 0
    except HarmTraceError:
        return None
    return Numeral(chord.root.pc, chord.triad in ("min", "dim"), tonic, False)


@lru_cache(maxsize=4096)
def _usual(text: str) -> str:
    text = text.replace("♭", "b").replace("♯", "#")
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    return text
