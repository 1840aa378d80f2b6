"""Reads Roman numerals with figures, as harmony textbooks write them: V6/5, viio7/V, Ger65."""

import re
from functools import lru_cache
from typing import Literal

from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, Interval, Key, Pitch, parse_chord
from harmtrace.music.numerals import ROMAN
from harmtrace.music.pitch import intervals
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import plain, quoted

MAX_LENGTH = 100

# What a plain VI or VII means in a minor key
MinorRule = Literal["cautionary", "quality", "flat", "sharp"]

_DEGREE = r"(?P<sign>[b-]{1,2}|#{1,2})?(?P<numeral>VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_NUMERAL = re.compile(
    rf"{_DEGREE}(?P<quality>ø|%|o|°|\+)?(?P<seventh>M|maj|d)?"
    r"(?P<figures>(?:[b#]?(?:1[13]|[2-9]))*)(?P<changes>(?:\[(?:no|add)?(?:b{1,4}|#{1,4})?(?:1[0-3]|[1-9])\])*)"
)
# For each figure: the chord's highest tone, and the one in the bass
_FIGURES = {"": (5, 1), "53": (5, 1), "5": (5, 1), "6": (5, 3), "63": (5, 3), "64": (5, 5)}
_FIGURES |= {
    "7": (7, 1),
    "73": (7, 1),
    "753": (7, 1),
    "65": (7, 3),
    "653": (7, 3),
    "43": (7, 5),
    "643": (7, 5),
}
_FIGURES |= {
    "42": (7, 7),
    "2": (7, 7),
    "642": (7, 7),
    "9": (9, 1),
    "97": (9, 1),
    "11": (11, 1),
    "13": (13, 1),
    "97643": (11, 9),
    "76542": (11, 11),
}
_TRIADS = {"o": "dim", "°": "dim", "ø": "dim", "%": "dim", "+": "aug"}
# As chords on the lowered sixth degree, with the tone that each figure puts in the bass
AUGMENTED_SIXTHS = {"It": intervals("1 3 #6"), "Fr": intervals("1 3 #4 #6"), "Ger": intervals("1 3 5 #6")}
_SIXTH_BASSES = {
    "It": {"53": 6, "64": 3},
    "Fr": {"7": 4, "65": 6, "42": 3},
    "Ger": {"7": 6, "43": 3, "42": 5},
}


@lru_cache(maxsize=4096)
def read_numeral(
    label: str, key: Key, sixth: MinorRule = "cautionary", seventh: MinorRule = "cautionary"
) -> Chord:
    """Gives the chord that a numeral names in a key.

    `sixth` and `seventh` say what a plain VI or VII means in a minor key.
    """
    text = re.sub(r"(?<=\d)/(?=[b#]?\d)", "", plain(label[:MAX_LENGTH]).replace("/o", "ø"))
    numeral, *targets = text.split("/")
    rules = {6: sixth, 7: seventh}
    chord = None
    for target in reversed(targets):
        if not (chord := _chord(target, key, rules)):
            break
        key = Key(chord.root, MAJOR if Interval(3) in chord.intervals else MINOR)
    if len(label) > MAX_LENGTH or (targets and not chord) or not (chord := _chord(numeral, key, rules)):
        raise HarmTraceError(f"cannot read the numeral {quoted(label)}")
    return chord


def scale_step(key: Key, number: int) -> Interval:
    """Gives the degree of the key's scale that has this number."""
    return next((step for step in key.scale if step.number == number), Interval(number))


def _chord(text: str, key: Key, rules: dict[int, MinorRule]) -> Chord | None:
    if sixth := re.fullmatch(r"(It|Fr|Ger)\+?(\d*)", text):
        tones = AUGMENTED_SIXTHS[sixth[1]]
        bass = _SIXTH_BASSES[sixth[1]].get(sixth[2], 1)
        return Chord(
            key.tonic.up(Interval(6, -1)), tones, next(tone for tone in tones if tone.number == bass)
        )
    if neapolitan := re.fullmatch(r"N(\d*)", text):
        text = f"bII{neapolitan[1] or 6}"
    elif text == "Cad64":
        text = "i64" if key.is_minor else "I64"
    if not (parts := _NUMERAL.fullmatch(text)):
        return None
    root = _root(parts, key, rules)
    figures = re.findall(r"([b#]?)(1[13]|\d)", parts["figures"])
    numbers = [number for _, number in figures]
    is_suspended = numbers in (["4"], ["5", "4"], ["7", "4"], ["7", "5", "4"])
    highest = max(map(int, numbers), default=0)
    shape = _FIGURES.get("".join(numbers)) or (_FIGURES.get(str(highest)) if highest >= 7 else None)
    if not (shape := shape or (_FIGURES[""] if is_suspended else None)):
        return None
    top, bass = shape
    top = max(top, 7) if parts["quality"] in ("ø", "%") else top
    triad = parse_chord(f"C:{_TRIADS.get(parts['quality'], MAJOR if parts['numeral'].isupper() else MINOR)}")
    stack = {tone.number: tone for tone in (triad.intervals if isinstance(triad, Chord) else ())}
    stack |= {number: diatonic(root, number, key) for number in range(7, top + 1, 2)}
    if top >= 7:
        stack[7] = _seventh(parts, stack[7], top)
    if is_suspended:
        stack[3] = Interval(4)
    for sign, number in figures:
        if sign and bass == 1:
            stack[int(number)] = Interval(int(number), _alteration(sign))
    in_bass, added = stack[bass], set()
    for verb, sign, number in re.findall(r"\[(no|add)?([b#]*)(\d+)\]", parts["changes"]):
        in_key = diatonic(root, int(number), key)
        tone = in_key if verb == "add" else stack.pop(in_key.number, in_key)
        tone = Interval(tone.number, tone.alter + _alteration(sign))
        if verb == "add":
            added.add(tone)
        elif verb != "no":
            stack[tone.number] = tone
    tones = frozenset({*stack.values(), *added})
    return Chord(root, tones, stack.get(bass, in_bass).simple) if tones else None


def _root(parts: re.Match[str], key: Key, rules: dict[int, MinorRule]) -> Pitch:
    """In a minor key, vi and vii stand on the raised degrees, and VI and VII on the lowered ones."""
    step = scale_step(key, ROMAN.index(parts["numeral"].upper()) + 1)
    alter = _alteration(parts["sign"] or "")
    if key.mode == MINOR and (rule := rules.get(step.number)):
        is_raised = rule == "sharp" or (rule != "flat" and parts["numeral"].islower())
        if rule == "cautionary" and alter:  # a sign only confirms what the case says
            is_raised, alter = alter > 0, alter - (1 if alter > 0 else -1)
        alter += is_raised
    return key.tonic.up(Interval(step.number, step.alter + alter))


def _seventh(parts: re.Match[str], diatonic: Interval, top: int) -> Interval:
    if parts["seventh"] in ("M", "maj") and (top == 7 or parts["numeral"] != "V"):
        return Interval(7)
    if parts["quality"] in ("o", "°"):
        return Interval(7, -2)
    is_minor = parts["seventh"] or parts["numeral"].islower() or diatonic.alter < 0
    return Interval(7, -1) if is_minor else Interval(7)


def diatonic(root: Pitch, number: int, key: Key) -> Interval:
    """Gives the interval from a root up to the note of the key that is its degree `number`."""
    step = scale_step(key, (root.letter + number - 1 - key.tonic.letter) % 7 + 1)
    return Interval(number, root.interval_to(key.tonic.up(step)).alter)


def _alteration(signs: str) -> int:
    return len(signs) if "#" in signs else -len(signs)
