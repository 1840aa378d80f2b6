"""Sorts the lines of one song: each is a directive, headers, chords, a diagram, a label or words."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, takewhile

from attrs import define

from harmtrace.formats.text.chord_likeness import (
    BRACKETS,
    SECTION_LETTER,
    Likeness,
    has_inline_chords,
    has_words,
    is_fingering,
    is_music,
    is_remark,
    is_tablature,
    likeness,
    words_in,
)
from harmtrace.formats.text.chordpro import MARKUP, directive
from harmtrace.formats.text.headers import field_name, headers_in, names_a_legend, part_name, split_label
from harmtrace.formats.text.lexer import (
    DIRECTION,
    RIFF,
    SAMPLE_LENGTH,
    TypedLine,
    chords_in,
    is_count,
    split_count,
    tokens,
)
from harmtrace.formats.text.vocabulary import FIELDS
from harmtrace.music.notation import DO_RE_MI, NUMERALS, Notation
from harmtrace.music.scanner import quoted

# The tags of chord sites and of Band-in-a-Box
_TAG = rf"\[/?(?:ch|tab)\]|^\[(?:Song|SongEnd|ChordsEnd)\]$|{MARKUP}"
_COMMENT = re.compile(r"(?:^#|^//| # | // (?=[^\W\dA-HNXx]|[A-Z][a-z]{3}(?<!maj|min|dim|aug|sus|add))).*")
_NOTE = r"(?:[A-H]|D[oO]|R[eE]|M[iI]|F[aA]|Sol|SOL|L[aA]|S[iI])"
_SIGN_APART = re.compile(r" (?:[#♯♭]|b(?![aeiloruy]))")
_ACCIDENTAL_APART = (
    rf"(?<![^\s|/(])({_NOTE}) ([#♯♭]|(?<=[ABDEG] )b)(?: (?=(?:m|m?7|maj7|dim)(?![^\s|/])))?"
    r"(?=$|[\s|/)\d]|m|dim|sus)"
)
_IN_PARENTHESES = r"\(([^\s()]+)\)"

_LETTER = r"([A-H])[1-4'’]?[.)]?"


class TextStyle(Enum):
    """A style is one of the kinds of typed text, which differ in what they take for chords."""

    CHART = auto()  # any line that is not prose is chords
    LYRICS = auto()
    CHORDPRO = auto()  # anything in square brackets is a chord
    ONSONG = auto()  # the same, with the artist on the second line

    @property
    def brackets_chords(self) -> bool:
        """Tells whether anything in square brackets is taken for a chord."""
        return self in (TextStyle.CHORDPRO, TextStyle.ONSONG)


class LineKind(Enum):
    """These are the things that a line of a song can be."""

    DIRECTIVE = auto()
    HEADERS = auto()
    LEGEND = auto()  # the list of a song's chords, under a heading that says so
    DIAGRAM = auto()  # fingerings, tablature or fret numbers
    LABEL = auto()
    CHORDS = auto()
    SIGNS = auto()  # such as x2 or D.C., which count only after chords
    INLINE = auto()  # words with chords in brackets
    WORDS = auto()


@define(eq=False, repr=False)
class ClassifiedLine:
    """This is a line with its kind, and with any section label split off."""

    line: TypedLine  # without its markup and its comment
    kind: LineKind
    label: str
    text: str  # after the label
    beside_words: bool = False  # its chords share the line with words
    doubt: str = ""  # a warning about how it is read


def is_over_words(row: ClassifiedLine, below: ClassifiedLine) -> bool:
    """Tells whether the line directly below a row is lyrics."""
    is_sung = below.kind is LineKind.WORDS and bool(re.search(r"[^\W\d_]{2}|\bI\b", below.text))
    return is_sung and not (row.line.apart or below.text.startswith(("(", "{")))


def classify_lines(lines: list[TypedLine], style: TextStyle, notation: Notation) -> list[ClassifiedLine]:
    """Classifies the lines of a song. Each is first judged alone, and then by the lines around it."""
    rows = [row for line in lines if (row := _row(line, style, notation))]
    _mark_played_fingerings(rows, notation)
    if notation.names == DO_RE_MI:
        _mark_sung_syllables(rows)
    _mark_chords_after_words(rows, notation)
    _mark_chords_beside_words(rows, notation)
    _mark_section_letters(rows)
    _mark_legends(rows, notation)
    _lend_counts(rows)
    return rows


def _row(line: TypedLine, style: TextStyle, notation: Notation) -> ClassifiedLine | None:
    if directive(line.text):
        return ClassifiedLine(line, LineKind.DIRECTIVE, "", line.text)
    if line.text.startswith(("#", "```")):
        return None
    if _is_headers(line.text, notation):
        return ClassifiedLine(line, LineKind.HEADERS, "", line.text)
    typed = _without_markup(line.text)
    text = joined = _with_accidentals_joined(typed, line.typed, notation)
    if not (text := text if style.brackets_chords else _without_comment(text)):
        return None
    row = _body_row(line if text == line.text else line._replace(text=text), style, notation)
    if joined != typed:
        row.doubt = f"a sharp or flat stands apart from its note, so it is read as {quoted(joined)}"
    return row


def _is_headers(text: str, notation: Notation) -> bool:
    if not (found := headers_in(text)):
        return False
    field = found[0][0]
    if "=" in text and field not in FIELDS and is_fingering(text, notation):
        return False
    return field in ("key", "title", "tuning") or "=" in text or not has_inline_chords(text, notation)


def _body_row(line: TypedLine, style: TextStyle, notation: Notation) -> ClassifiedLine:
    text = _with_square_brackets(line.text, notation) if "(" in line.text else line.text
    label, rest = split_label(text, notation)
    if text != line.text or _is_inline(text, label, style, notation):
        return (
            ClassifiedLine(line, LineKind.INLINE, label, rest)
            if part_name(label)
            else ClassifiedLine(line, LineKind.INLINE, "", text)
        )
    if "-" in rest and (beside := " ".join(re.sub(RIFF, " ", rest).split())) != rest:
        if is_music(beside, notation, line.spaced) or not is_tablature(rest):
            return ClassifiedLine(line, _kind(beside, line.spaced, style, notation), label, beside)
        return ClassifiedLine(line, LineKind.DIAGRAM, "", text)
    if is_tablature(text) or (not part_name(label) and is_fingering(text, notation)):
        return ClassifiedLine(line, LineKind.DIAGRAM, "", text)
    if label and (count := _count_alone(rest, notation)) is not None:
        is_sung = style is not TextStyle.CHART and label.count(" ") > 2 and text.endswith(":")
        if not is_sung or part_name(label):
            return ClassifiedLine(line, LineKind.LABEL, f"{label} {count}".strip(), "")
    return ClassifiedLine(line, _kind(rest, line.spaced, style, notation), label, rest)


def _count_alone(text: str, notation: Notation) -> str | None:
    """Gives the count, or "", that follows a label, and None if more than a count and remarks follows."""
    signs = {kind: sign for kind, sign, _ in tokens(text[:SAMPLE_LENGTH], notation)}
    if words_in(text, notation) or not signs.keys() <= {"times", "aside"}:
        return None
    return f"({signs['times'].strip('()[]')})" if "times" in signs else ""


def _is_inline(text: str, label: str, style: TextStyle, notation: Notation) -> bool:
    if "[" not in text:
        return False
    marks = [mark.strip() for mark in BRACKETS.findall(text)]
    if style.brackets_chords:
        is_label = len(marks) == 1 and label and is_remark(marks[0].split(" ")[0].rstrip(":"), notation)
        return not (is_label and text.startswith("["))
    if style is TextStyle.CHART:
        return False
    chords = chords_in(label, notation) if text.startswith("[") else []
    names_chords = len(chords) > 1 or (chords and len(label) > 1 and not re.fullmatch(SECTION_LETTER, label))
    return bool(names_chords) or has_inline_chords(text, notation)


def _kind(text: str, spaced: bool, style: TextStyle, notation: Notation) -> LineKind:
    words = words_in(text, notation)
    is_table = "|" in text and any(_is_table_cell(word, notation) for word in words)
    if is_table and sum(likeness(word, notation) >= Likeness.ALSO_WORD for word in words) < 2:
        return LineKind.WORDS
    if is_music(text, notation, spaced):
        return LineKind.CHORDS
    if len(words) > 1 and notation.names != NUMERALS and all(word.isdigit() for word in words):
        return LineKind.DIAGRAM
    if style is not TextStyle.CHART:
        return LineKind.SIGNS if is_count(text) or re.fullmatch(DIRECTION, text) else LineKind.WORDS
    if words and all(likeness(word, notation) for word in words):
        return LineKind.CHORDS
    if has_words(text, notation):
        return LineKind.WORDS
    return LineKind.CHORDS if "|" in text else LineKind.SIGNS


@lru_cache(maxsize=4096)
def _is_table_cell(word: str, notation: Notation) -> bool:
    """Tells whether a word between bar lines, such as "Key" or the tempo 120, shows a table."""
    is_tempo = notation.names != NUMERALS and word.isdigit() and len(word) in (2, 3)
    return is_tempo or field_name(word.rstrip(":")) in ("key", "tempo", "bpm", "capo")


def _without_markup(text: str) -> str:
    return re.sub(_TAG, "", text).strip() if "<" in text or "[" in text else text


def _without_comment(text: str) -> str:
    """Removes a line's comment. A rule such as `-----` is one too, but nothing between bar lines is."""
    if text.startswith("//") and text.endswith("//"):  # Spanish sheets mark a repeated line so
        return text.strip("/ ")
    if not text.strip("-–—=_*~ "):
        return ""
    if (text[0] + text[-1] == "[]") or not (comment := _COMMENT.search(text)):
        return text
    before = text[: comment.start()]
    return text if "|" in before[:-1] and not before.endswith("|") and "|" in comment[0] else before


def _with_accidentals_joined(text: str, typed: str, notation: Notation) -> str:
    """Reads `F #` as F# in a line of chords. After a wide gap, or before words, `#` starts a comment."""
    found = _SIGN_APART.search(text) and re.search(_ACCIDENTAL_APART, text)
    if not found or f"{found[1]} {found[2]}" not in typed:
        return text
    joined = re.sub(_ACCIDENTAL_APART, r"\1\2", text)
    rest = joined[found.start() :]
    has_lower_case = any(
        likeness(word, notation) == Likeness.LOWER_CASE for word in words_in(joined, notation)
    )
    return joined if is_music(rest, notation) and not (has_words(rest, notation) or has_lower_case) else text


def _with_square_brackets(text: str, notation: Notation) -> str:
    """Gives the chords of `(G)Down by the (C)river` the brackets of ChordPro."""
    marks = [
        mark
        for mark in re.finditer(_IN_PARENTHESES, text)
        if likeness(mark[1], notation) >= Likeness.ALSO_WORD
    ]
    is_sung = len(marks) > 1 or any(text[mark.end() : mark.end() + 1].isalpha() for mark in marks)
    if not is_sung or is_music(re.sub(_IN_PARENTHESES, "", text), notation) or not has_words(text, notation):
        return text
    chords = {mark[1] for mark in marks}
    return re.sub(_IN_PARENTHESES, lambda mark: f"[{mark[1]}]" if mark[1] in chords else mark[0], text)


def _mark_played_fingerings(rows: list[ClassifiedLine], notation: Notation) -> None:
    """Plays chords that come with fingerings if they stand over words or in a part of the song."""
    in_part = False
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        if row.kind is LineKind.DIAGRAM and "=" not in row.text and not is_tablature(row.text):
            # "G: 320003" is a definition wherever it stands.
            is_placed = (in_part and ":" not in row.text) or (below and is_over_words(row, below))
            if is_placed and is_music(row.text, notation):
                row.kind = LineKind.CHORDS
        if names_a_legend(row.line.text):
            in_part = False
        elif row.kind is LineKind.LABEL or row.line.apart:
            in_part = row.kind is LineKind.LABEL


def _mark_sung_syllables(rows: list[ClassifiedLine]) -> None:
    """Takes a line such as "Mi fa" for lyrics if it has chords in capitals above and no words below."""
    for above, row, below in zip(rows, rows[1:], [*rows[2:], None], strict=False):
        is_plain = not row.line.spaced and re.fullmatch(r"[^\W\d][a-z, ]* [a-z, ]*", row.line.text)
        is_below_chords = above.kind is LineKind.CHORDS and not (above.line.apart or above.text.islower())
        if (
            row.kind is LineKind.CHORDS
            and is_plain
            and is_below_chords
            and not (below and is_over_words(row, below))
        ):
            row.kind = LineKind.WORDS


def _mark_chords_after_words(rows: list[ClassifiedLine], notation: Notation) -> None:
    """Some songbooks put each line's chords to the right of its words. It takes two lines to show that."""
    sung = (row for row in rows if row.kind in (LineKind.WORDS, LineKind.CHORDS) and row.line.spaced)
    tails = [(row, _trailing_chords(row.text, notation)) for row in sung if has_words(row.text, notation)]
    shown = sum(len(tail) > 1 and is_music(" ".join(tail), notation) for _, tail in tails)
    alone = (row for row in rows if row.kind is LineKind.CHORDS and not has_words(row.text, notation))
    if shown > 1 and 2 * shown > sum(1 for _ in alone):
        for row, tail in tails:
            if any(likeness(word, notation) for word in tail):
                row.kind, row.text, row.beside_words = LineKind.CHORDS, " ".join(tail), True


def _mark_chords_beside_words(rows: list[ClassifiedLine], notation: Notation) -> None:
    """Chords are played where a wide gap or brackets part them from the words of their line."""
    for row in rows:
        if row.kind is not LineKind.WORDS or not (row.line.spaced or row.text.endswith(")")):
            continue
        if "|" in row.text or (row.label and not part_name(row.label)):
            continue
        columns = [*row.line.columns[:-1], *re.split(r" (?=\([^()]+\)$)", row.line.columns[-1])]
        played = [column for column in columns if _is_only_chords(column, notation)]
        words = [column for column in columns if has_words(column, notation)]
        chords = words_in(" ".join(played), notation)
        # One letter beside a title is more likely its key.
        is_sure = len(chords) > 1 or (row is not rows[0] and any(" " in column for column in words))
        if is_sure and _show_a_chord(chords, notation) and row.line.text.endswith(columns[-1]):
            row.kind, row.text, row.beside_words = LineKind.CHORDS, " ".join(played), True


def _is_only_chords(text: str, notation: Notation) -> bool:
    words = words_in(text, notation)
    if not words:
        return is_count(text)
    return all(notation.reads(word) and likeness(word, notation) >= Likeness.ALSO_WORD for word in words)


def _show_a_chord(words: tuple[str, ...], notation: Notation) -> bool:
    """Tells whether these are more than a word such as "A" or "La" in a lyric that is stretched to fit."""
    is_sure = any(likeness(word, notation) == Likeness.CHORD for word in words)
    return notation.names != NUMERALS and (is_sure or len({word for word in words if len(word) > 1}) > 1)


def _trailing_chords(text: str, notation: Notation) -> list[str]:
    def belongs(word: str) -> bool:
        return all(likeness(each, notation) > Likeness.UNLIKELY for each in words_in(word, notation))

    return list(takewhile(belongs, reversed(text[-SAMPLE_LENGTH:].split())))[::-1]


def _lend_counts(rows: list[ClassifiedLine]) -> None:
    """A count at the end of a lyric repeats the chords above it, as it does where they share a line."""
    for row, below in pairwise(rows):
        count = split_count(below.text)[1] if row.kind is LineKind.CHORDS else ""
        is_sign = re.search(r"[(xX×]", count)  # and not the words of "knock 3 times"
        if is_sign and is_over_words(row, below) and not split_count(row.text)[1]:
            row.text += f" {count}"


def _mark_section_letters(rows: list[ClassifiedLine]) -> None:
    """A, B, C name sections where they come in that order, each above or beside a line of bars."""
    lettered = list(_lettered(rows))
    letters = "".join(dict.fromkeys(letter[0] for _, letter, _ in lettered))
    is_boxed = any(row.text.startswith("|") or row.text[1:].startswith((" |:", " ||")) for row in rows)
    if not letters or not "ABCDEFGH".startswith(letters):
        return
    for row, letter, rest in lettered:
        if rest and is_boxed and len(letters) > 1:
            row.label, row.text = letter, rest
        elif not rest and (is_boxed or len(letters) > 1):
            row.kind, row.label, row.text = LineKind.LABEL, letter, ""


def _lettered(rows: list[ClassifiedLine]) -> Iterator[tuple[ClassifiedLine, str, str]]:
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        found = re.fullmatch(rf"({_LETTER})(?: (\|.*))?", row.text) if not row.label else None
        if found and (found[3] or (below and below.kind is LineKind.CHORDS and "|" in below.text)):
            yield row, found[1].rstrip(".)"), found[3] or ""


def _mark_legends(rows: list[ClassifiedLine], notation: Notation) -> None:
    """A list of chords under a heading such as "Chords used" is not played, unless the song has no others."""
    played = [row for row in rows if row.kind in (LineKind.CHORDS, LineKind.INLINE)]
    for at, row in enumerate(rows):
        if names_a_legend(row.line.text):
            row.kind, heading, body = LineKind.LEGEND, row.line.text, _listed(rows, at + 1, notation)
        elif row.label and names_a_legend(row.label):
            heading, body = row.label, _listed(rows, at, notation, alone=True)
        else:
            continue
        lists = [each for each in body if each.kind is not LineKind.DIAGRAM]
        # A plain "Chords" may also bring in the chords of a part, so its list has to be outside the song.
        is_in_part = at > 0 and rows[at - 1].kind is LineKind.LABEL and row.kind is not LineKind.LEGEND
        is_outside = len(lists) == 1 and not is_in_part and any(lists[0] is played[end] for end in (0, -1))
        is_legend = len(lists) < len(played) and (" " in heading.strip(" :") or is_outside)
        for each in body:
            if is_legend or each.kind is LineKind.DIAGRAM:
                each.kind = LineKind.LEGEND


def _listed(
    rows: list[ClassifiedLine], start: int, notation: Notation, alone: bool = False
) -> list[ClassifiedLine]:
    """Gives the diagrams and lists of chords from `start` to the next blank line, or one row if `alone`."""
    body: list[ClassifiedLine] = []
    for at in range(start, start + 1 if alone else len(rows)):
        row = rows[at]
        is_list = row.kind in (LineKind.CHORDS, LineKind.INLINE) and _is_list(row, notation)
        is_sung = not alone and at + 1 < len(rows) and is_over_words(row, rows[at + 1])
        if not (row.kind is LineKind.DIAGRAM or (is_list and not is_sung and (alone or not row.label))):
            break
        body.append(row)
        if row.line.apart:
            break
    return body


def _is_list(row: ClassifiedLine, notation: Notation) -> bool:
    words = words_in(re.sub(r"[\[\]]", " ", row.text[:SAMPLE_LENGTH]), notation)
    chords = [word for word in words if likeness(word, notation) > Likeness.UNLIKELY]
    return "|" not in row.text and len(set(chords)) == len(chords) > len(words) / 2
