"""Reads and writes the tones of a chord in Harte syntax: the `min7(*5,11)` of `D:min7(*5,11)/b3`."""

from harmtrace.music.pitch import DEGREE, Interval, intervals
from harmtrace.music.scanner import Scanner

# Where two shorthands fit a chord equally well, the earlier one is written.
_STRICT = {
    "7": intervals("1 3 5 b7"),
    "maj7": intervals("1 3 5 7"),
    "min7": intervals("1 b3 5 b7"),
    "hdim7": intervals("1 b3 b5 b7"),
    "dim7": intervals("1 b3 b5 bb7"),
    "maj": intervals("1 3 5"),
    "min": intervals("1 b3 5"),
    "dim": intervals("1 b3 b5"),
    "aug": intervals("1 3 #5"),
    "sus4": intervals("1 4 5"),
    "sus2": intervals("1 2 5"),
    "minmaj7": intervals("1 b3 5 7"),
    "maj6": intervals("1 3 5 6"),
    "min6": intervals("1 b3 5 6"),
    "9": intervals("1 3 5 b7 9"),
    "maj9": intervals("1 3 5 7 9"),
    "min9": intervals("1 b3 5 b7 9"),
    "11": intervals("1 3 5 b7 9 11"),
    "min11": intervals("1 b3 5 b7 9 11"),
    "13": intervals("1 3 5 b7 9 11 13"),
    "maj13": intervals("1 3 5 7 9 11 13"),
    "min13": intervals("1 b3 5 b7 9 11 13"),
    "5": intervals("1 5"),
    "1": intervals("1"),
}
# Corpora have these too, but mir_eval cannot encode them, so they are never written.
_SHORTHANDS = _STRICT | {
    "aug7": intervals("1 3 #5 b7"),
    "hdim": intervals("1 b3 b5 b7"),
    "maj11": intervals("1 3 5 7 9 11"),
    "6": intervals("1 3 5 6"),
}
_OMISSIBLE = intervals("1 5")

# Matches, without consuming it, the start of anything that `read_harte` reads.
HARTE_AHEAD = rf"(?=(?:{'|'.join(_SHORTHANDS)})$|(?:{'|'.join(_SHORTHANDS)})?\()"


def omit(tones: set[Interval], degree: Interval) -> None:
    """Removes a degree from `tones`.

    A plain number matches any alteration, so 3 also removes a minor third.
    """
    if degree in tones or degree.alter:
        tones.discard(degree)
    else:
        tones -= {tone for tone in tones if tone.number == degree.number}


def read_harte(scan: Scanner) -> frozenset[Interval]:
    """Reads a shorthand and its list of degrees, up to the end of the scanner's text."""
    tones = set(_SHORTHANDS[scan.take(r"[^(]+") or "1"])
    added = set()
    if scan.take(r"\( ?"):
        while True:
            omitted = scan.take(r"\*")
            degree = Interval.parse(scan.expect(rf"s\d\d?|{DEGREE}").replace("s", "#"))
            if omitted:
                omit(tones, degree)
            else:
                added.add(degree)
            if not scan.take(" ?, ?"):
                break
        scan.expect(r" ?\)")
    if scan.rest:
        raise scan.unexpected()
    return frozenset(tones | added)


def write_harte(tones: frozenset[Interval]) -> str:
    """Writes the nearest shorthand that has the right third and seventh, with the differences in brackets."""
    fitting = (name for name, named in _STRICT.items() if named - tones <= _OMISSIBLE)
    name = min(fitting, key=lambda name: len(_STRICT[name] ^ tones))
    named = _STRICT[name]
    changes = [f"*{tone}" for tone in sorted(named - tones)] + [str(tone) for tone in sorted(tones - named)]
    return f"{name}({','.join(changes)})" if changes else name
