"""Reads a DCML label, such as `#viio65(4)/ii`, as a chord and as the numeral that RomanText has for it."""

import re
from functools import lru_cache

from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.figured import diatonic, read_numeral, scale_step
from harmtrace.formats.scores.figured_writer import write_degree
from harmtrace.music import Chord, Interval, Key, Pitch
from harmtrace.music.numerals import ROMAN
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import quoted

MAX_LENGTH = 100

_DEGREE = r"(?:b{1,3}|#{1,3})?(?:VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_DEGREES = rf"{_DEGREE}(?:/{_DEGREE})*"
_CHANGE = r"([-+^v]?)(b{0,3}|#{1,3})(1[0-4]|[1-9])"
# A whole label may start with keys and a pedal, and end with a second reading, a cadence and a phrase mark.
_LABEL = re.compile(
    rf"\.?(?:[A-Ga-g][b#]*\.)?(?:{_DEGREES}\.)?(?:{_DEGREES}\[)?"
    rf"(?:(?P<silence>@none)|(?:(?P<sixth>Ger|It|Fr)|(?P<degree>{_DEGREE}))(?P<form>\+M|[%o+M])?"
    rf"(?P<figures>65|64|43|42|[2679])?(?:\((?P<changes>(?:{_CHANGE})+)\))?(?:/(?P<goals>{_DEGREES}))?)?"
    r"(?:-.*|(?:[\]{}\\]|\|[A-Za-z.]+)*)"
)
_SIXTHS = {"It": "6", "Ger": "65", "Fr": "43"}  # with the lowered sixth degree in the bass


@lru_cache(maxsize=256)
def local_key(home: str, degrees: str) -> Key:
    """Gives the key on a degree, such as `vi` or `V/V`, of a home key such as `Bb` or `f#`."""
    if not (re.fullmatch(r"[A-Ga-g](?:b{0,2}|#{1,2})", home) and _is_degrees(degrees or "I")):
        raise HarmTraceError(f"cannot read the key {quoted(f'{home}.{degrees}')}: write it like f#.III")
    return _tonicised(Key(home, MAJOR if home[0].isupper() else MINOR), degrees)[0]


def names_a_chord(label: str) -> bool:
    """Tells whether a label is more than a cadence or the mark of a phrase."""
    parts = _LABEL.fullmatch(label[:MAX_LENGTH])
    return not parts or any(parts.group("silence", "sixth", "degree"))


@lru_cache(maxsize=4096)
def read_label(label: str, key: Key) -> tuple[Chord, str] | None:
    """Gives the chord that a label names in a key, and its RomanText numeral. `@none` gives None."""
    if len(label) > MAX_LENGTH or not (parts := _LABEL.fullmatch(label)):
        raise HarmTraceError(f"cannot read the label {quoted(label)}")
    if not (parts["sixth"] or parts["degree"]):
        return None
    key, goals = _tonicised(key, parts["goals"] or "")
    figures, changes = parts["figures"] or "", parts["changes"] or ""
    if sixth := parts["sixth"]:
        numeral = sixth + {"": _SIXTHS[sixth], "6": _SIXTHS[sixth], "2": "42"}.get(figures, figures)
        return read_numeral(numeral, key), numeral + goals
    if parts["degree"] == "V" and not (parts["form"] or figures) and re.fullmatch("[b#]?64", changes):
        is_minor = changes[0] == "b" or (key.is_minor and changes[0] != "#")
        return read_numeral("i64" if is_minor else "I64", key), "Cad64" + goals
    numeral = _plain_numeral(parts["degree"], parts["form"] or "", figures, key)
    chord, brackets = _changed(read_numeral(numeral, key), changes, key)
    return chord, numeral + brackets + goals


def _is_degrees(text: str) -> bool:
    return len(text) <= MAX_LENGTH and bool(re.fullmatch(_DEGREES, text))


def _root(degree: str, key: Key) -> Pitch:
    """DCML counts from the natural minor scale, so the leading note is `#vii`. That means it in major too."""
    if degree == "#vii" and not key.is_minor:
        degree = "vii"
    step = scale_step(key, ROMAN.index(degree.lstrip("b#").upper()) + 1)
    return key.tonic.up(Interval(step.number, step.alter + _alteration(degree)))


def _alteration(text: str) -> int:
    return text.count("#") - text.count("b")


def _tonicised(key: Key, degrees: str) -> tuple[Key, str]:
    """Gives the key that degrees such as `V/V` lead to, and RomanText's way to write them after a chord."""
    written = ""
    for degree in filter(None, reversed(degrees.split("/"))):
        goal = Key(_root(degree, key), MINOR if degree[-1].islower() else MAJOR)
        key, written = goal, f"/{write_degree(goal.tonic, key, goal.is_minor)}{written}"
    return key, written


def _plain_numeral(degree: str, form: str, figures: str, key: Key) -> str:
    """A plain seventh is minor for DCML, and the key's own for RomanText, which has `d` for a minor one."""
    root, is_small = _root(degree, key), degree[-1].islower() or form in ("o", "%")
    has_seventh = figures not in ("", "6", "64")
    if has_seventh and form in ("", "+") and not is_small and diatonic(root, 7, key).alter >= 0:
        form += "d"
    return write_degree(root, key, is_small) + form.replace("%", "ø") + figures


def _changed(chord: Chord, changes: str, key: Key) -> tuple[Chord, str]:
    """Applies the suspensions, alterations and added tones, and writes them in RomanText's brackets."""
    stack = {tone.number: tone for tone in chord.intervals}
    tones, bass = set(chord.intervals), chord.bass
    omitted, altered, added = [], [], []
    for sign, signs, digits in re.findall(_CHANGE, changes):
        number = int(digits) - 7 * (digits == "14")
        old = stack.get(_replaced(int(digits), sign, signs))
        if digits == "7" and sign in ("", "^") and not old and chord.bass.number != 1:
            old = stack[1]  # it holds back the root, which stays only if it is in the bass
        if old and old.number == number and sign != "-":
            tone = Interval(number, old.alter + _alteration(signs))
            altered += [f"[{signs}{number}]"] if signs else []
        else:
            tone = Interval(number, diatonic(chord.root, number, key).alter + _alteration(signs))
            omitted += [f"[no{old.number}]"] if old and old in tones else []
            added += [f"[add{signs}{number}]"] * (sign != "-")
        tones -= {old}
        if sign != "-":
            tones.add(tone)
            bass = tone.simple if old == bass else bass
    if not tones:
        raise HarmTraceError(f"the changes {quoted(changes)} leave the chord no tones")
    return Chord(chord.root, frozenset(tones), bass), "".join(omitted + altered + added)


def _replaced(number: int, sign: str, signs: str) -> int:
    """Gives the chord tone that a change takes away, or 0. A suspension resolves down unless it is raised."""
    if sign == "+" or number > 7:
        return 0
    if sign == "-" or number % 2:
        return number
    rises = sign == "^" or ("#" in signs and sign != "v")
    return number + 1 if rises else number - 1
