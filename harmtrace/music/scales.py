"""Lists the modes that have a common name, with their scales."""

from harmtrace.music.pitch import Interval

Scale = tuple[Interval, ...]


def scale(degrees: str) -> Scale:
    """Reads a list such as "1 2 b3 4 5 6 b7" as a scale that rises from its tonic."""
    return tuple(sorted({Interval.parse(each).simple for each in ("1", *degrees.replace(",", " ").split())}))


MAJOR, MINOR = "maj", "min"
SCALES: dict[str, Scale] = {
    MAJOR: scale("1 2 3 4 5 6 7"),
    MINOR: scale("1 2 b3 4 5 b6 b7"),
    "dorian": scale("1 2 b3 4 5 6 b7"),
    "phrygian": scale("1 b2 b3 4 5 b6 b7"),
    "lydian": scale("1 2 3 #4 5 6 7"),
    "mixolydian": scale("1 2 3 4 5 6 b7"),
    "locrian": scale("1 b2 b3 4 b5 b6 b7"),
}
SCALES["aeolian"] = SCALES[MINOR]  # the minor that never raises its seventh

WORDS = {MAJOR: "major", MINOR: "minor"}

_SPELLINGS = {
    **dict.fromkeys(("ma", "ion", "ionian"), MAJOR),
    "mi": MINOR,
    "mixo": "mixolydian",
    **{word: mode for mode, word in WORDS.items()},
    **{mode[:3]: mode for mode in SCALES},
}


def mode_named(word: str) -> str:
    """Gives the standard name of a mode: `maj` for "Major", or `dorian` for "Dor".

    Any other word is only put in lower case.
    """
    return {"M": MAJOR, "m": MINOR, "-": MINOR}.get(word) or _SPELLINGS.get(word.lower(), word.lower())
