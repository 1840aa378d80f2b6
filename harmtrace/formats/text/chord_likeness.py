"""Tells chords from words, in a single word, in a whole line, and in what a reader passed over."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache, partial

from harmtrace.formats.text.lexer import (
    FINGERING,
    RIFF,
    SAMPLE_LENGTH,
    TIMES_WORD,
    TypedLine,
    chords_in,
    labels_in,
    tokens,
)
from harmtrace.music.notation import DO_RE_MI, NUMERALS, Notation, is_word_ending
from harmtrace.music.numerals import is_numeral
from harmtrace.music.scanner import plain

SECTION_LETTER = r"[A-D][1-4]?['’]*"
BRACKETS = re.compile(r"\[([^\[\]]*+)\]")

# With fewer than six places, x1000 is a count.
_NO_COUNT = rf"(?=[\dxX]{{6}}\b|(?![xX]\d+(?![\w-])|\d+{TIMES_WORD}(?!\w)))"
_FINGERED_CHORD = rf"([^\s=:|(]+?)\)?[-\s=:|(\[]+{_NO_COUNT}{FINGERING}"
_SLIP = r"%|[A-H][a-z#]{0,4}(?:[\d#]|/[A-H])|[A-G]b?(?:mm|mj|mn|dm|suss)$"
_ALSO_WORDS = {"A", "E", "Am", "Em", "Ab", "Hm", "As", "Es", "Des", "Dis", "Ass", "Ami", "Amin", "Emi", "I"}
_ALSO_WORDS |= {word.upper() for word in _ALSO_WORDS}

# A word without the signs around it. "G." and "C'est" keep theirs, and so are no chords.
_WORD = r"(?:[\w#♯♭/+°'’]|-(?=\d)|(?<=\b[A-Z])\.(?!\.))++"
_ENCLOSED = r"[(\[{<|] ?(\w+) ?(?=[)\]}>|](?! ?\d{4}))"  # but not "(C) 1999"
_SYLLABLES = Notation(DO_RE_MI)


class Likeness(IntEnum):
    """This grades how much a word resembles a chord, from not at all to certainly."""

    WORD = 0
    UNLIKELY = 1  # Go, Ah, X: a chord only among others
    LOWER_CASE = 2  # a, la, es
    ALSO_WORD = 3  # A, Am, La
    CHORD = 4  # or spelled so much like one that it is a slip


@lru_cache(maxsize=65536)
def likeness(word: str, notation: Notation) -> Likeness:
    """Grades how much a word resembles a chord in a notation."""
    label = word.partition(";")[0].rstrip("/").partition("~")[0]
    if label.startswith("/") and notation.reads(label[1:]):  # a new bass under the chord before
        return Likeness.ALSO_WORD
    if not notation.reads(label):
        return Likeness.CHORD if re.match(_SLIP, label) else Likeness.WORD
    if notation.names == NUMERALS and is_numeral(label):
        return Likeness.ALSO_WORD if label in ("I", "i") else Likeness.CHORD
    if label in ("N", "X", "?"):
        return Likeness.UNLIKELY
    if not plain(label).isalpha():
        return Likeness.CHORD
    root, ending = notation.split(label)
    if (root and is_word_ending(ending)) or (notation.names == DO_RE_MI and not root):
        return Likeness.UNLIKELY
    if label.islower():
        return Likeness.LOWER_CASE
    is_word = label in _ALSO_WORDS or (not label.isascii() and len(label) < 3) or notation.names == DO_RE_MI
    return Likeness.ALSO_WORD if is_word else Likeness.CHORD


@lru_cache(maxsize=1024)
def _words(start: str, notation: Notation) -> tuple[str, ...]:
    words: list[str] = []
    for kind, text, _ in tokens(start, notation):
        if kind == "word" and (text.isalnum() or re.search(r"[\w%?]", text)):
            words.append(text)
        elif kind == "aside":
            aside = chords_in(text[1:-1], notation)
            words += aside if all(likeness(word, notation) >= Likeness.ALSO_WORD for word in aside) else ()
    return tuple(words)


def words_in(text: str, notation: Notation) -> tuple[str, ...]:
    """Gives the first words of a line, without its signs and remarks."""
    return _words(text[:SAMPLE_LENGTH], notation)


@lru_cache(maxsize=16384)
def is_remark(word: str, notation: Notation) -> bool:
    """Tells whether a word is ordinary language, and no attempt at a chord."""
    is_spoken = re.fullmatch(r"\W*[^\W\d](?:[^\W\d]|['’-]){1,40}\W*", word)
    return bool(is_spoken and re.search(r"(?i)[aeiou]|[^\0-~]", word)) and not likeness(word, notation)


def has_words(text: str, notation: Notation) -> bool:
    """Tells whether a line has any word of ordinary language."""
    return any(is_remark(word, notation) for word in words_in(text, notation))


@lru_cache(maxsize=1024)
def is_music(text: str, notation: Notation, spaced: bool = False) -> bool:
    """Tells whether a line is chords and signs, perhaps with an odd word among them."""
    words = words_in(text, notation)
    likenesses = [likeness(word, notation) for word in words]
    sure, others = likenesses.count(Likeness.CHORD), likenesses.count(Likeness.WORD)
    chords = sure + likenesses.count(Likeness.ALSO_WORD)
    if not words or _is_strumming(text):
        return False
    if sure and not others:
        return True
    if "|" in text[:SAMPLE_LENGTH] and (chords or not others) and _has_bars_of_chords(text, notation):
        return True
    if not others:
        return _are_played(words, likenesses, notation, spaced)
    if spaced and (sure or notation.names == DO_RE_MI) and chords > others:
        return True
    if sure == others and chords == sure:  # one of each, as in "G7 stop" and "B7 Blues"
        return spaced or not any(is_remark(word, notation) for word in words)
    return sure > others or (chords >= 2 * others and (sure > 0 or any(map(str.isupper, words[1:]))))


def _has_bars_of_chords(text: str, notation: Notation) -> bool:
    firsts = [
        words[0] for bar in text[:SAMPLE_LENGTH].split("|") if (words := words_in(bar.strip(":"), notation))
    ]
    return 2 * sum(bool(likeness(word, notation)) for word in firsts) >= len(firsts)


def _are_played(words: tuple[str, ...], likenesses: list[Likeness], notation: Notation, spaced: bool) -> bool:
    """Tells whether a line is chords, when each of them could also be a word."""
    distinct = {word.lower() for word in words}
    if Likeness.UNLIKELY in likenesses:
        return spaced and Likeness.ALSO_WORD in likenesses
    if spaced:
        return True
    if (
        len(distinct) == 1
        and len(words) > 1
        and (Likeness.LOWER_CASE in likenesses or distinct & {"la", "hm"})
    ):
        return False
    if Likeness.LOWER_CASE not in likenesses or notation.lower:
        return True
    return len(distinct) > (2 if notation.names == DO_RE_MI else 1) or distinct <= set("cdfgh")


def _is_strumming(text: str) -> bool:
    """Tells whether a line is a strumming pattern, such as `D DU UDU`."""
    return "U" in text and bool(re.fullmatch(r"[DUXx|/. -]+", text))


def has_inline_chords(text: str, notation: Notation) -> bool:
    """Tells whether a line has chords in brackets. One that only starts it, like `[A]`, may be a label."""
    marks = (
        mark for mark in BRACKETS.finditer(text[:SAMPLE_LENGTH]) if mark[1].strip() not in ("N", "X", "?")
    )
    chords = (mark for mark in marks if likeness(mark[1].strip(), notation))
    return any(mark.start() > 0 or text[mark.end() :][:1].isalpha() for mark in chords)


def is_tablature(text: str) -> bool:
    """Tells whether a line is one string of tablature."""
    is_string = re.match(r"(?:[A-Ha-h1-6][b#]? ?)?[-|:]\S*?-[-\d]-", text[:SAMPLE_LENGTH])
    has_chords = re.search(r"[-|] ?[A-G]", text[:SAMPLE_LENGTH])  # as in |C---|G---|
    return bool(is_string and not has_chords) or ("-" in text and bool(re.match(RIFF, text)))


def is_fingering(text: str, notation: Notation) -> bool:
    """Tells whether a line shows how to finger a chord, as `G = 320003` does."""
    if text.startswith("|") or ":|" in text or not re.search(FINGERING, text[:SAMPLE_LENGTH]):
        return False
    if defined := re.match(rf"([A-H][^=]{{0,19}})= ?{FINGERING}", text):
        return not is_remark(defined[1].strip(), notation)
    found = re.search(_FINGERED_CHORD, text[:SAMPLE_LENGTH])
    if not found or notation.names == NUMERALS:
        return False
    return likeness(labels_in(found[1], notation)[0], notation) >= Likeness.LOWER_CASE


def stray_chords(
    line: TypedLine, read: Sequence[str], notation: Notation, *, among_chords: bool
) -> list[str]:
    """Finds the words of a line that could only be chords, less those that were `read`.

    This ignores what kind of line it is, which makes it a check on every guess about that. A bare letter, as
    in "Plan B", or a word such as "Am" needs more evidence: a line of chords, a chord beside it, or brackets
    or gaps that set it apart.
    """
    if set(line.text.split()) <= {"|", *read}:
        return []
    labels = Counter(read)
    if "[" in line.text:
        line = line._replace(text=BRACKETS.sub(partial(_without_read_chord, labels), line.text))
    words = _bare_words(re.sub(RIFF, " ", line.text) if "-" in line.text else line.text)
    likenesses = [_strict_likeness(word, notation) for word in words]
    if max(likenesses, default=Likeness.WORD) < Likeness.ALSO_WORD or _is_strumming(line.text):
        return []
    unread = Counter(words) - Counter(_bare_words(" ".join(labels.elements())))
    # Only its unread neighbours speak for a word: in "[G]Am I", the G does not.
    likenesses = [
        found if word in unread else Likeness.WORD for word, found in zip(words, likenesses, strict=True)
    ]
    # A lyric that is stretched to fit its chords has gaps too, so only its last column speaks for "Am".
    columns = line.columns if line.spaced else []
    apart, enclosed = set(columns), {*re.findall(_ENCLOSED, line.text), *columns[-1:]}
    is_in_capitals = line.text.isupper()
    strays = []
    for at, (word, found) in enumerate(zip(words, likenesses, strict=True)):
        others = (other for other in (at - 1, at + 1) if 0 <= other < len(words) and words[other] != word)
        beside = max((likenesses[other] for other in others), default=Likeness.WORD)
        if found == Likeness.CHORD:
            is_placed = word in apart or (at == 0 and len(words) < 3)
            is_stray = len(word) > 1 or among_chords or beside >= Likeness.ALSO_WORD or is_placed
        else:
            is_emphatic = notation.names == DO_RE_MI and word.isupper() and not is_in_capitals
            is_stray = beside == Likeness.CHORD or (len(word) > 1 and (among_chords or is_emphatic))
        if found >= Likeness.ALSO_WORD and (is_stray or word in enclosed):
            strays.append(word)
    return list(dict.fromkeys(strays))


def _without_read_chord(labels: dict[str, int], mark: re.Match[str]) -> str:
    """Takes a chord from the line and from `labels`, and mends a word that it split: `Em[Am]manuel`."""
    if not labels.get(label := mark[1]):
        return mark[0]
    labels[label] -= 1
    end = mark.end()
    return "" if mark.string[end : end + 1].islower() else " "


def _bare_words(text: str) -> list[str]:
    return [word.rstrip("/'’") for word in re.findall(_WORD, text)]


@lru_cache(maxsize=16384)
def _strict_likeness(word: str, notation: Notation) -> Likeness:
    """Grades a word, but takes no slip or plain number for a chord, and takes `Sol7` for one anywhere."""
    if word.isalpha():
        found = likeness(word, notation)
        return found if found < Likeness.CHORD or notation.reads(word) else Likeness.WORD
    is_chord = not word.isdigit() and (notation.reads(word) or _SYLLABLES.reads(word))
    return Likeness.CHORD if is_chord and word != "N." else Likeness.WORD
