"""Cuts typed text into lines, and a line of chords into tokens and repeat counts."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.form import MAX_TIMES
from harmtrace.music.labels import MAX_LABEL_LENGTH
from harmtrace.music.notation import NUMERALS, Notation

MAX_TEXT_LENGTH = 8_000_000
MAX_LINES = 200_000
LONG_TEXT = 40  # lines, among which one may look like chords by chance
SAMPLE_LENGTH = 500  # characters, which are enough to tell what a line is

_BAR_LINE_SPELLINGS = str.maketrans(
    {"𝄆": "|:", "𝄇": ":|", "‖": "||", "𝄁": "||", "𝄂": "||", "│": "|", "｜": "|", "¦": "|"}
    | dict.fromkeys("\u200b\u2060\ufeff\x1a")
)

_COUNTS_IN_WORDS = {"twice": 2, "bis": 2, "thrice": 3} | {
    f"{word} times": number
    for number, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2)
}
_NUMBER = r"\d{1,20}(?:[,.]\d{3}){0,6}"
_VERB = r"(?i:(?:repeat|play|rep\.|repetir|repete|repite|ripeti) )?"

# What follows the number in 3x and in "3 times"
TIMES_WORD = r"(?: ?[xXхХ×]|-? ?(?i:times|fois|volte|veces|vezes|mal|keer|razy|krát|раза?|v\.))"
COUNT = rf"{_VERB}(?:[xXхХ×] ?{_NUMBER}|{_NUMBER}{TIMES_WORD}|(?i:{'|'.join(_COUNTS_IN_WORDS)}))"

_FINAL_COUNT = rf"(?:^| )([(\[]?{COUNT}[)\]]?)$"
_LONGEST_COUNT = 60  # characters

# A bar line may carry the numbers of an ending: |1,2.
BAR_LINE = (
    r":?\|++(?:[\].](?!\S)|:(?!\|))?"
    rf"(?:(?<=\|)[1-9](?!{TIMES_WORD}(?!\w))(?:,[1-9])*[.>]?(?![\w/]))?"
)
DIRECTION = (
    r"D\.[CS]\.(?: (?i:al (?:fine|coda)))?|D[CS] (?i:al (?:fine|coda))|(?i:to coda|fine|segno)(?!\w)|𝄋"
)
FINGERING = r"(?:[\dxX][\dxXoO]{3,5}|(?:[\dxX]{1,2}[-. ]){3,5}[\dxX]{1,2})(?![\w/])"
# One string of tablature. Its name may stand apart only at the start of a line.
RIFF = (
    r"(?:^[A-Ha-h1-6][b#]? |(?<!\S)(?:\|?[A-Ha-h1-6][b#]?)?)"
    r"(?=[-|:]|\[-)(?=[^\sA-G]*?(?:-\d|\d-|\|---))(?=[^\sA-G]*?-\d{0,2}-)[^\sA-G]++(?!\S)"
)

# Spaces and commas end a chord, except in its brackets and around "add", "omit" and "on".
_TOKEN = re.compile(
    rf"""(?P<line>{BAR_LINE.replace(" ", "[ ]")})
    |(?:(?P<times>(?:(?P<open>\()|(?P<square>\[))?{COUNT.replace(" ", "[ ]")}
        (?(open)\)|(?(square)\]|\)?)))[.!]?
      |(?P<fingering>[(\[]?(?:[\dxX]{{4,6}}|(?:[\dxX]{{1,2}}-){{5}}[\dxX]{{1,2}})[)\]]?)
      |(?P<direction>{DIRECTION.replace(" ", "[ ]")})|(?P<part>[a-dA-D]\))
      |(?P<metre>\d\d?/\d\d?)|(?P<ending>\[[1-9]\.?|[1-9](?:\.?,[1-9])*[.)])|(?P<link>[-–—→>]|-+>|--+)
      |(?P<hold>[/.]++))(?![^\s,|:])
    |(?P<aside>\([^()|]*+\))(?![-–—→]+[A-Z(])
    |(?P<word>(?:[A-G][b#]?(?:m|M|maj)?\d?[ ]on[ ]?(?=[A-G][b#]?(?!\w)))?
      (?:\([^()|]*+\)|[ ](?:add|omit)[ ]?(?=[b#♭♯\d])|(?!:\|)[^\s,|])++)""",
    re.VERBOSE,
)
_SIX_FRETS = r"[(\[]?[\dxX]{6}[)\]]?"
_COUNT_ON_A_CHORD = rf"(.+?)(\({COUNT}\)|[x×]\d{{1,4}})"
_BARE_COUNT = r"\(\d{1,20}\)|\* ?\d{1,20}"

# Footnote stars, strokes, and the half of a pair of brackets that spans several chords
_ORNAMENT = r"(?:[*'’!…↓↑_.]|--)+-?$|^\*+|^[(\[](?!.*[)\]])|^([^(\[]*)[)\]]$"
_JOINT = r"(?:[-–—_→]+>?|>|\.\.+)(?=[^\W\d_]|[(\[][^\W\d_])"
_MODIFIER = r"(?i:add|sus|maj|min|dim|aug|omit|alt|no\d)"
# What brackets on a chord hold when they are no part of its name: a fret, a fingering or words
_NOTE_ON_A_CHORD = rf"[IVX]+|x|[*!↓↑]+|{FINGERING}|(?!.*{_MODIFIER}).*[^\W\d]{{3}}.*"


# A token is a kind, a text and a column. The kind is a group of `_TOKEN`, or "again" for a count on a chord.
LineToken = tuple[str, str, int]


class TypedLine(NamedTuple):
    """This is a line of typed text that is not blank, with what its spacing showed."""

    number: int
    text: str  # with single spaces
    spaced: bool = False  # it had wide gaps, as chords have that stand over their syllables
    apart: bool = False  # a blank line follows, beyond those that follow every line
    typed: str = ""  # with its gaps

    @property
    def columns(self) -> list[str]:
        """Gives the parts of the line that wide gaps set apart."""
        return re.split(r"\s{2,}|\t", self.typed) if self.spaced else [self.text]


def typed_lines(document: Document) -> list[TypedLine]:
    """Gives the lines of a document that are not blank, with one spelling for each kind of bar line."""
    document.check_length(MAX_TEXT_LENGTH, "a typed chart")
    if max(map(document.text.count, "\r\n")) > MAX_LINES:
        raise HarmTraceError(f"a typed chart may have at most {MAX_LINES:,} lines")
    typed = list(document.lines())
    if any(chr(sign) in document.text for sign in _BAR_LINE_SPELLINGS):
        typed = [(number, text.translate(_BAR_LINE_SPELLINGS)) for number, text in typed]
    gaps = [after[0] - line[0] for line, after in pairwise(typed)]
    usual = min(gaps, default=1)
    return [
        TypedLine(number, single, len(single) < len(text) or "\t" in text, gap > usual, text)
        for (number, text), gap in zip(typed, [*gaps, usual], strict=False)
        if (single := " ".join(text.split()))
    ]


def first_lines(document: Document) -> list[TypedLine]:
    """Gives enough lines of a text to tell its format."""
    return typed_lines(Document(document.text[:50_000], document.name, document.warn))[:500]


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Gives the line as the place of an error that has none."""
    try:
        yield
    except HarmTraceError as error:
        raise (error if error.place else error.at(f"line {number}")) from None


def split_count(text: str) -> tuple[str, str]:
    """Splits off the count that ends a text, or "". One in words needs brackets, as "twice" is also sung."""
    start = max(len(text) - _LONGEST_COUNT, 0)
    found = re.compile(_FINAL_COUNT).search(text, start) if re.search(r"[\d)]", text[start:]) else None
    if not found or not re.search(r"[\d(]", found[1]):
        return text, ""
    return text[: found.start()], found[1]


def is_count(text: str) -> bool:
    """Tells whether a text is only a repeat count, such as `x3`, `(3x)` or `(twice)`."""
    return bool(text) and split_count(text)[1] == text


def repeat_count(text: str, place: str = "") -> int:
    """Gives the number in `x3` or `twice`, and 1 for no text."""
    in_words = (number for words, number in _COUNTS_IN_WORDS.items() if words in text.lower())
    times = next(in_words, 0) or int(re.sub(r"\D", "", text) or 1)
    if not 1 <= times <= MAX_TIMES:
        raise HarmTraceError(f"a repeat is played from 1 to {MAX_TIMES:,} times, not {times}", place)
    return times


def tokens(line: str, notation: Notation) -> Iterable[LineToken]:
    """Cuts a line into tokens, with each chord as one word however it is joined or adorned."""
    # A line is cut up to tell its kind, and again to read it. An endless one is refused on the way.
    return _cached_tokens(line, notation) if len(line) <= SAMPLE_LENGTH else _tokens(line, notation)


@lru_cache(maxsize=1024)
def _cached_tokens(line: str, notation: Notation) -> tuple[LineToken, ...]:
    return tuple(_tokens(line, notation))


def _tokens(line: str, notation: Notation) -> Iterator[LineToken]:
    is_numbered = notation.names == NUMERALS
    if is_numbered:  # |1 is a chord here, and only |1. an ending
        line = re.sub(r"\|(?=\d(?![.>]))", "| ", line)
    before, is_unclosed, is_barred = "", False, "|" in line
    for found in _TOKEN.finditer(line):
        kind, column = str(found.lastgroup), found.start() + 1
        text = found[kind]
        if kind in ("metre", "part"):
            is_degree_over_bass = is_numbered and not re.fullmatch(r"[2-4]/4|.*8", text)
            kind = "word" if (is_unclosed if kind == "part" else is_degree_over_bass) else kind
        elif kind == "times":
            kind = "fingering" if before and not is_barred and re.fullmatch(_SIX_FRETS, text) else kind
        elif before[:2] == ":|" and re.fullmatch(_BARE_COUNT, text):
            kind = "times"
        elif kind == "fingering" and before.endswith("|"):  # it has no chord to belong to
            kind = "word"
        before = text
        is_unclosed = (is_unclosed or "(" in text) and ")" not in text
        if kind != "word" or (text.isalnum() and "x" not in text):
            yield kind, text, column
        else:
            yield from ((*part, column) for part in _parts(text, notation))


@lru_cache(maxsize=16384)
def _parts(word: str, notation: Notation) -> tuple[tuple[str, str], ...]:
    if len(word) > MAX_LABEL_LENGTH or notation.reads(word):
        return (("word", word),)
    counted = re.search(r"[\d)]", word) and re.fullmatch(_COUNT_ON_A_CHORD, word)
    if counted and all(map(notation.reads, labels := labels_in(counted[1], notation))):
        return *(("word", label) for label in labels), ("again" if len(labels) == 1 else "times", counted[2])
    return tuple(("word", label) for label in labels_in(word, notation))


@lru_cache(maxsize=16384)
def labels_in(word: str, notation: Notation) -> tuple[str, ...]:
    """Gives the chords in `Am*`, `G(hold)` or `C-(G-Am)`. A word that is no such thing stays whole."""
    if len(word) > MAX_LABEL_LENGTH or word.isalnum() or notation.reads(word):
        return (word,)

    def opened(brackets: re.Match[str]) -> str:
        if labels := chords_in(brackets[1], notation):
            return "".join(f"→{label}" for label in labels) + "→"
        return "" if re.fullmatch(_NOTE_ON_A_CHORD, brackets[1]) else brackets[0]

    joint = "/" if re.fullmatch(r"(?:[^/]+/){3,}[^/]+", word) else _JOINT  # too many slashes for a bass
    joined = re.split(joint, re.sub(r"\(([^()]+)\)", opened, word).strip("→"))
    parts = tuple(re.sub(_ORNAMENT, r"\1", part.removesuffix("→")) for part in joined)
    is_sung = any(part.islower() for part in parts) and len(set(parts)) < 3  # "a-a-a"
    return parts if all(map(notation.reads, parts)) and not is_sung else (word,)


def chords_in(aside: str, notation: Notation) -> list[str]:
    """Gives the chords of a text in brackets, if it holds nothing else."""
    words = re.findall(r"[^\s,]+", aside)
    labels = [label for word in words if word.strip("-–—→>/") for label in labels_in(word, notation)]
    return labels if all(map(notation.reads, labels)) else []
