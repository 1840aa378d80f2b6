"""Reads and writes the tones of a chord as on a lead sheet: the `m7b5` of `Dm7b5/Ab`.

A symbol is a quality, a number, and then any modifiers. Each part may be missing.
"""

from functools import cache, lru_cache

from harmtrace.errors import HarmTraceError
from harmtrace.music.harte import omit
from harmtrace.music.pitch import DEGREE, Interval, intervals
from harmtrace.music.scanner import AmbiguousLabel, Scanner

_MAJOR = r"(?>(?i:major|maj|ma(?![dul]))|M(?![iI])|j)"  # not the "ma" of "madd9"
_MINOR = rf"(?:(?i:minor|min|mi)|(?!{_MAJOR})m|-)"
_DIMINISHED = r"(?>(?i:diminished|dim|o(?!mit))|[°0])"
_STACKED = r"(?:7|9|11|13)"
_SEVENTH_AHEAD = rf" ?{_STACKED}|\(7"

_QUALITIES = (
    (r"5[+#](?![#\d])", intervals("1 3 #5")),
    (r"-5|5[-b](?![b\d])", intervals("1 3 b5")),
    (r"5", intervals("1 5")),
    (r"1(?!\d)", intervals("1")),
    (r"(?i:half[- ]?dim(?:inished)?|hdim)|[øh%]", intervals("1 b3 b5 b7")),
    (rf"{_DIMINISHED}(?={_SEVENTH_AHEAD})", intervals("1 b3 b5 bb7")),
    (rf"{_DIMINISHED}5?", intervals("1 b3 b5")),
    (r"(?:(?i:augmented|aug)|\+)5?", intervals("1 3 #5")),
    (r"(?i:dominant|dom)", intervals("1 3 5 b7")),
    (_MINOR, intervals("1 b3 5")),
    (rf"{_MAJOR}(?!{_SEVENTH_AHEAD}|{_MAJOR})|[Δ^](?=6)", intervals("1 3 5")),
)
_MAJOR_TRIAD = intervals("1 3 5")
_ALTERED_SCALE = intervals("b9 #9 #11 b13")
_ALTERABLE = (2, 4, 5, 6, 9, 11, 13)
_MAJOR_SEVENTH, _MINOR_SEVENTH = Interval(7), Interval(7, -1)

# Where two names fit a chord equally well, the earlier one is written.
_NAMES = (
    *("7", "maj7", "m7", "dim7", "", "m", "dim", "aug", "m(maj7)", "dim(maj7)", "6", "m6", "6/9", "m6/9"),
    *("9", "maj9", "m9", "m(maj9)", "dim9", "11", "maj11", "m11", "13", "maj13", "m13"),
    *("7sus4", "9sus4", "13sus4", "maj7sus4", "sus4", "sus2", "7sus2", "5", "1"),
)


def read_symbol(scan: Scanner) -> frozenset[Interval]:
    """Reads the part of a symbol that follows the root, up to the end of the scanner's text."""
    scan.take(" ")
    if scan.take(rf"{_MINOR}\+7"):
        raise AmbiguousLabel("some charts mean m(maj7) by it and others m7#5")
    tones = set(next((tones for sign, tones in _QUALITIES if scan.take(sign)), _MAJOR_TRIAD))
    if number := scan.take(rf" ?(?:[246]|{_STACKED})"):
        _stack(tones, int(number))
    while scan.rest:
        _modify(scan, tones)
    if scan.text.count("(") != scan.text.count(")"):
        raise HarmTraceError("its brackets do not match")
    return frozenset(tones)


def _modify(scan: Scanner, tones: set[Interval]) -> None:
    """Reads one modifier and applies it."""
    if scan.take(r"[ ,()]|/(?=[^A-H/])"):
        return
    if scan.take(r"(?i:suspended|sus) ?"):
        if "add3" not in scan.text:  # 7add3sus asks for both
            omit(tones, Interval(3))
        tones.update(Interval(int(digit)) for digit in scan.take("24|42|2|4") or "4")
        _stack(tones, int(scan.take(_STACKED) or 0))
    elif scan.take(r"(?i:add) ?"):
        tones.add(_MAJOR_SEVENTH if scan.take(rf"(?:{_MAJOR}|[Δ^])7") else _degree(scan))
    elif scan.take(r"(?i:omit|no) ?"):
        omit(tones, Interval.parse("1" if scan.take("(?i:root)") else scan.expect(DEGREE)))
        scan.take("r?d|th")
    elif scan.take(r"(?i:altered|alt)\.?"):
        _stack(tones, 7)
        tones -= intervals("5 9 11 13")
        tones |= _ALTERED_SCALE
    elif _MAJOR_SEVENTH not in tones and scan.take(rf"{_MAJOR} ?|[Δ^]|♮(?=7)"):
        tones.discard(_MINOR_SEVENTH)
        tones.add(_MAJOR_SEVENTH)
        _stack(tones, int(scan.take(_STACKED) or 0))
    elif scan.take(r"(?<=7)m"):
        _replace(tones, Interval(3, -1))
    elif scan.take(r"(?i:aug)5?|\+(?!\d)"):
        _replace(tones, Interval(5, 1))
    elif scan.take(r"(?<=7)-(?!\d)"):
        raise AmbiguousLabel("some charts mean m7 by it and others 7b5")
    elif degree := scan.take(r"(?:b+|#+|[-+])(?:[245679]|11|13)|(?:5|9|11|13)[-+b#](?![b#\d])"):
        _replace(tones, _signed(degree))
    elif number := scan.take(rf"(?<=[ ,(/])(?:[246]|{_STACKED})|(?<=6)7|(?<=[5-7])9|(?<=[5-79])1[13]"):
        # Here a number adds its own tone only: C(9) has no seventh.
        if int(number) <= 7:
            _stack(tones, int(number))
        else:
            tones.add(Interval(int(number)))
    else:
        raise scan.unexpected()


def _stack(tones: set[Interval], top: int) -> None:
    """Adds what a chord's number stands for: from 7 up, every third as far as `top`."""
    if top == 4:
        tones.discard(Interval(3))
    if top in (2, 4, 6):
        tones.add(Interval(top))
    if top >= 7 and not any(tone.number == 7 for tone in tones):
        tones.add(_MINOR_SEVENTH)
    tones.update(Interval(number) for number in range(9, top + 1, 2))


def _replace(tones: set[Interval], altered: Interval) -> None:
    tones.discard(_MINOR_SEVENTH if altered.number == 7 else Interval(altered.number))
    tones.add(altered)


def _degree(scan: Scanner) -> Interval:
    return _signed(scan.expect(rf"[-+](?:5|9|11|13)|{DEGREE}"))


def _signed(text: str) -> Interval:
    """Reads "b9", "-9" or "9-". On a lead sheet a plain 7 is minor, so #7 is the major seventh."""
    number = int(text.strip("-+b#"))
    alter = sum(sign in "+#" for sign in text) - sum(sign in "-b" for sign in text)
    return Interval(number, alter - 1 if number == 7 and alter >= 0 else alter)


@lru_cache(maxsize=4096)
def write_symbol(tones: frozenset[Interval]) -> str:
    """Writes the common name that needs the fewest modifiers, followed by those modifiers."""
    for name in (*_NAMES, "7alt"):
        if tones == _tones_of(name):
            return name
    name = min(_NAMES, key=lambda name: len(_changes(name, tones)))
    changes = "".join(_changes(name, tones))
    # Next to the root, a flat or sharp would read as the root's own.
    return f"({changes})" if not name and changes.startswith(("b", "#", "no")) else name + changes


def _changes(name: str, tones: frozenset[Interval]) -> list[str]:
    """Gives the modifiers that turn the chord called `name` into `tones`."""
    named = _tones_of(name)
    extra = sorted(tones - named)
    altered = [tone for tone in extra if tone.number in _ALTERABLE and Interval(tone.number) not in tones]
    omitted = named - tones - {Interval(tone.number) for tone in altered}
    added = [tone for tone in extra if tone not in altered]
    return [
        *(f"no{tone}" for tone in sorted(omitted)),
        *map(str, altered),
        *(f"add{'#' if tone.number == 7 and tone.alter >= 0 else ''}{tone}" for tone in added),
    ]


@cache
def _tones_of(name: str) -> frozenset[Interval]:
    return read_symbol(Scanner(name))
