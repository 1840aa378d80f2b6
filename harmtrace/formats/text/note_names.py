"""Finds whether a song names its chords in letters, in Do Re Mi or by numerals."""

import re
from collections.abc import Iterable, Iterator

from harmtrace.formats.text.chord_likeness import BRACKETS, Likeness, has_words, is_music, likeness, words_in
from harmtrace.formats.text.lexer import SAMPLE_LENGTH, TypedLine
from harmtrace.music.notation import DO_RE_MI, ENGLISH, NUMERALS, SHARP_S, Notation
from harmtrace.music.numerals import is_numeral

# A line must hold one of these signs to suggest a notation. Most hold none, and need not be read in it.
_ENDING = r"(?:[moh]?(?![a-z])|min?|maj|dim|aug|sus|add|alt)"
_SIGNS = {
    DO_RE_MI: rf"(?i)(?<![a-z])(?:d[oó]|r[eé]|mi|f[aá]|s[oó]l|l[aá]|[st]i)b?{_ENDING}",
    NUMERALS: rf"(?<![A-Za-z\d#])[b#]?(?:[IViv]{{1,3}}|[1-7]){_ENDING}",
    SHARP_S: r"[ACDFG]s(?!us)|no3d",
}


def note_names(lines: Iterable[TypedLine]) -> str:
    """Gives the note names that most of a song's distinct chords have, or "" for plain letters."""
    lines = [line for line in lines if not line.text.startswith(("{", "#"))]
    signs = [(names, re.compile(sign)) for names, sign in _SIGNS.items()]
    hinting = {names: [line for line in lines if sign.search(line.text)] for names, sign in signs}
    found = {names: list(_candidates(hinting[names], Notation(names))) for names in (DO_RE_MI, NUMERALS)}
    if not (hinting[SHARP_S] or any(labels for each in found.values() for labels, _ in each)):
        return ""
    lettered = [labels for labels, _ in _candidates(lines, Notation(ENGLISH))]
    letters = set[str]().union(*lettered)
    # A, B and C alone may only name the sections or the form.
    has_letters = not "ABCD".startswith("".join(sorted(letters)))
    # "Do re mi" and "1 2 3 4" are also sung, so beside letters they count only if laid out as chords.
    syllables, numerals = (
        {label for labels, is_laid_out in found[names] if is_laid_out or not has_letters for label in labels}
        for names in (DO_RE_MI, NUMERALS)
    )
    # Beside chords in letters, plain numbers are verses, frets or a count.
    # Roman numerals below every line of letters are an analysis of them.
    if has_letters and (
        all(map(str.isdigit, numerals))
        or sum(bool(labels) for labels, _ in found[NUMERALS]) <= sum(map(bool, lettered))
    ):
        numerals = set()
    if len(numerals) > max(len(letters), len(syllables), 1):
        return NUMERALS
    is_plain = len(syllables) > 1 or syllables.isdisjoint(("Do7", "Do9", "la"))  # Do7 is also D diminished
    if len(syllables) > len(letters) and is_plain:
        return DO_RE_MI
    spelled = " ".join(letters)  # As is A flat in German, which never has "min"
    has_sharp_a = "min" in spelled and re.search(r"\bAs(?!us)", spelled)
    return SHARP_S if has_sharp_a or re.search(r"\b[CDFG]s(?!us)|no3d", spelled) else ""


def _candidates(lines: list[TypedLine], notation: Notation) -> Iterator[tuple[set[str], bool]]:
    """Yields each line's labels that suggest a notation, and whether they stand as only chords do."""
    for line in lines:
        start = line.text[:SAMPLE_LENGTH]
        marks = [words_in(mark, notation) for mark in BRACKETS.findall(start)]
        # Neither [Verse 2] nor a lone [2] is a chord.
        if not re.fullmatch(r"\[\d+\](?: [^\[]*)?", start):
            marked = [word for mark in marks if not has_words(" ".join(mark), notation) for word in mark]
            yield _suggesting(marked, notation), True
        if re.search(r"\]\w", start):  # the rest is words
            continue
        text = BRACKETS.sub("", start).rpartition(": ")[2]
        words = words_in(text, notation)
        # Numbers are so common that a line has to be nothing else, and more than a verse's number.
        if notation.names == NUMERALS and not (all(map(notation.reads, words)) and re.search("[ |]", text)):
            continue
        if is_music(text, notation, line.spaced):
            is_marked = any(not word.isalpha() and not word.isdigit() for word in words)
            yield _suggesting(words, notation), line.spaced or is_marked or text.isupper() or "|" in text


def _suggesting(labels: Iterable[str], notation: Notation) -> set[str]:
    """Gives the labels that suggest a way of naming notes."""
    if notation.names == NUMERALS:
        return {label for label in labels if is_numeral(label) and notation.reads(label)}
    if notation.names == DO_RE_MI:
        return {
            label
            for label in labels
            if notation.split(label)[0] and likeness(label, notation) >= Likeness.LOWER_CASE
        }
    lettered = (label for label in labels if notation.split(label)[0] and label[:2].lower() != "do")
    return {label for label in lettered if notation.reads(label) or Notation(SHARP_S).reads(label)}
