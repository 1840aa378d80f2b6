"""Fills a sheet from the lines of one song, in whatever mix of ChordPro, chart and words they are.

What a line is has to be guessed, so each one is checked afterwards for chords that were not read.
"""

import re
from itertools import pairwise, zip_longest
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.formats.text.bars import read_metre
from harmtrace.formats.text.chord_likeness import (
    BRACKETS,
    SECTION_LETTER,
    is_fingering,
    is_music,
    is_tablature,
    likeness,
    stray_chords,
    words_in,
)
from harmtrace.formats.text.chordpro import COMMENTS, Directive, DirectiveReader, InlineReader, directive
from harmtrace.formats.text.classify_lines import (
    ClassifiedLine,
    LineKind,
    TextStyle,
    classify_lines,
    is_over_words,
)
from harmtrace.formats.text.headers import field_name, headers_in, part_name, split_label
from harmtrace.formats.text.lexer import TypedLine, is_count, on_line, split_count
from harmtrace.formats.text.sheet import SongSheet
from harmtrace.formats.text.vocabulary import NOTE_FIELDS, is_refrain, part_stem
from harmtrace.music import Key
from harmtrace.music.notation import NUMERALS
from harmtrace.music.scanner import quoted

_TUNINGS = {"EADGBE", "EADGHE", "DADGBE", "DADGAD", "DGDGBD", "DADF#AD", "DGCFAD", "EbAbDbGbBbEb"}
# Lines above the chords that are no title: addresses, credits, rows of a table and verse numbers
_NO_TITLE = (
    r"(?i)https?://|www\.|^\||^(?:tabbed|transcribed|chords|tab) by |^untitled\b|^\W*(?:\d|[IVX]+)?\W*$"
)


class _Conventions(NamedTuple):
    """This holds what a whole song shows about how its single lines are meant."""

    chord_lines: int
    barred: bool  # a line without bar lines is one bar, and not a bar for each chord
    has_repeats: bool  # without them, "1." numbers a line and is no ending
    repeats_pair_up: bool
    labels_only_refrains: bool  # so that nothing but a blank line can end one
    flattens_degrees: bool  # a song that writes bVII counts every numeral from the major scale

    @classmethod
    def of(cls, rows: list[ClassifiedLine], style: TextStyle) -> "_Conventions":
        played = [row.text for row in rows if row.kind in (LineKind.CHORDS, LineKind.INLINE)]
        is_sung = any(
            row.kind is LineKind.CHORDS
            and "|" not in row.text
            and (row.beside_words or is_over_words(row, below))
            for row, below in pairwise(rows)
        )
        is_chart = style is TextStyle.CHART or (style is TextStyle.LYRICS and not is_sung)
        comments = (row.text.strip("{}").rpartition(":")[2] for row in rows if row.kind is LineKind.DIRECTIVE)
        parts = filter(None, map(part_name, (*(row.label for row in rows), *comments)))
        music = "\n".join(played)
        return cls(
            chord_lines=len(played),
            barred=is_chart and "|" in music,
            has_repeats=any(":|" in row.text for row in rows),
            repeats_pair_up=music.count("|:") == music.count(":|"),
            labels_only_refrains=not is_chart
            and all(is_refrain(part) or part_stem(part) == "intro" for part in parts),
            flattens_degrees=bool(re.search(r"(?<!\w)[b♭](?:[367]|III|VI|iii|vi)", music)),
        )


class _Remainder(NamedTuple):
    """This is the part of a line in which chords may have been passed over, with what it was taken for."""

    text: str
    taken_for: str
    among_chords: bool = False


def fill_sheet(style: TextStyle, lines: list[TypedLine], sheet: SongSheet) -> None:
    """Reads the lines of one song into a sheet."""
    _SheetReader(style, sheet, classify_lines(lines, style, sheet.staff.notation)).read()


class _SheetReader:
    """This reads classified lines in turn, each by the method for its kind."""

    def __init__(self, style: TextStyle, sheet: SongSheet, rows: list[ClassifiedLine]) -> None:
        self.style, self.sheet, self.rows = style, sheet, rows
        self.staff, self.notation = sheet.staff, sheet.staff.notation
        self.directives = DirectiveReader(sheet)
        self.conventions = _Conventions.of(rows, style)
        self.inline = InlineReader(sheet, self.directives, self._label, self.conventions.repeats_pair_up)
        self.ends_with_stanza = False
        self.awaited = ""  # a header whose value is on the next line
        self.labels_stand_apart: dict[str, bool] = {}

    def read(self) -> None:
        self._count_from(self.staff.key)
        for row, below in zip_longest(self.rows, self.rows[1:]):
            with on_line(row.line.number):
                awaited, self.awaited = self.awaited, ""
                is_value = (
                    row.kind in (LineKind.CHORDS, LineKind.WORDS) and not row.label and "|" not in row.text
                )
                if awaited and is_value and not (below and is_over_words(row, below) and row.line.spaced):
                    self._header(awaited, row.text)
                else:
                    self._read_and_check(row)
                if row.line.apart:
                    self._end_stanza()

    def _end_stanza(self) -> None:
        if self.ends_with_stanza and self.sheet.has_chords:
            self.ends_with_stanza = False
            self.sheet.close_section()
        self.sheet.end_stanza()

    def _read_and_check(self, row: ClassifiedLine) -> None:
        first = len(self.staff.labels)
        if row.doubt:
            self.sheet.warn(f"line {row.line.number}: {row.doubt}")
        if not (rest := self._read(row)):
            return
        # A diagram loses nothing if its chords are played elsewhere.
        read = self.staff.labels[0 if row.kind is LineKind.DIAGRAM else first :]
        if part_name(row.label) or self._is_section_letter(row):
            read.append(row.label)
        line = row.line if rest.text == row.line.text else row.line._replace(text=rest.text)
        self.sheet.report_strays(line, read, rest.taken_for, among_chords=rest.among_chords)

    def _is_section_letter(self, row: ClassifiedLine) -> bool:
        """Tells whether a row's label is a section's letter and not a chord.

        `[C]` before words, and `[G]` in a song that has no `[A]`, may be chords. `[G, bridge]` is not.
        """
        letter = re.fullmatch(r"([A-H][1-4]?['’]*)(\W+[^\WA-H][a-z].*)?", split_count(row.label)[0])
        if not letter or row.kind is LineKind.WORDS:
            return False
        return bool(letter[2] or re.fullmatch(SECTION_LETTER, letter[1])) or self.sheet.has_played("A")

    def _read(self, row: ClassifiedLine) -> _Remainder | None:
        """Reads a line, and gives what must be checked for chords.

        That is None if the line is plainly not played.
        """
        number, text = row.line.number, row.line.text
        if row.kind is LineKind.DIRECTIVE and (found := directive(row.text)):
            return self._directive(found, row.line)
        if self.directives.hides:
            self.sheet.has_words = True
            return None
        if self.directives.kind in ("grid", "grille"):
            self.directives.read_grid(text, number)
            return _Remainder(re.sub(r"^[A-H][1-4']? ?(?=\|)", "", text), "a grid with a margin")
        if row.kind is LineKind.HEADERS:
            return self._headers(row)
        if row.kind in (LineKind.LEGEND, LineKind.DIAGRAM):
            self.sheet.has_words = True
            return None if self._is_legend(row) else _Remainder(text, "a diagram", not is_tablature(text))
        if row.kind is LineKind.LABEL:
            self._label(row.label, row.line.apart)
            return _Remainder(text, "a label")
        if row.kind is LineKind.INLINE or (self.directives.can_recall and re.search(r"\^\w", row.text)):
            self._label(row.label)
            self.inline.read(row.text, number)
            return _Remainder(re.sub(r"\[\*[^\]]*\]", "", text), "words with chords in brackets")
        if row.kind is LineKind.CHORDS or self._must_be_chords(row):
            return self._chords(row)
        return self._words(row)

    def _is_legend(self, row: ClassifiedLine) -> bool:
        """Fingerings need no heading if they stand above the song, or one to a line."""
        is_placed = not self.sheet.has_begun or len(words_in(row.text, self.notation)) == 1
        return row.kind is LineKind.LEGEND or (is_placed and is_fingering(row.text, self.notation))

    def _must_be_chords(self, row: ClassifiedLine) -> bool:
        """A chart with no line that looks like chords is tried anyway, so that the error names its fault."""
        is_last_hope = self.style is TextStyle.CHART and not self.conventions.chord_lines
        if row.kind is LineKind.SIGNS:
            return bool(self.staff.bars) or is_last_hope
        return is_last_hope and self.staff.strict

    def _directive(self, found: Directive, line: TypedLine) -> _Remainder | None:
        if line.text[1].isupper() and self.notation.reads(line.text[1:-1]):
            return _Remainder(line.text, "a directive")
        if (header := found.header) and self.directives.selects(found):
            self._header(*header)
        elif found.name in COMMENTS and self.directives.selects(found):
            return self._comment(found.attribute("text") or found.value, line)
        else:
            self.ends_with_stanza &= not found.opens
            self.directives.obey(found, line.number)
        return None

    def _comment(self, text: str, line: TypedLine) -> _Remainder | None:
        number, (label, rest) = line.number, split_label(text, self.notation)
        marks = [mark for mark in BRACKETS.findall(text) if likeness(mark.strip(), self.notation)]
        if name := part_name(text.strip("[]")):
            self._label(name, line.apart)
            return _Remainder(text.replace(name, ""), "a label")
        if (headers := headers_in(text)) and not (marks and headers[0][0] not in NOTE_FIELDS):
            for field, value in headers:
                if field not in ("title", "heading") and (field != "time" or read_metre(value)):
                    self._header(field, value)
            return self._rest_of_headers(headers)
        if marks:
            self._label(part_name(label))
            self.inline.read(rest if part_name(label) else text, number)
        elif is_music(rest, self.notation) and (part_name(label) or (not label and re.search(r"[ |]", rest))):
            self.sheet.warn(f"line {number}: the chords in this comment are played")
            self._label(label)
            self.staff.read(rest, f"line {number}, ", barred="|" in rest)
        elif is_count(text):
            self.sheet.warn(f"line {number}: the count {quoted(text)} in this comment is not played")
        elif re.fullmatch(SECTION_LETTER, text):
            return None
        return _Remainder(rest if part_name(label) else text, "a comment")

    def _headers(self, row: ClassifiedLine) -> _Remainder | None:
        headers = headers_in(row.text)
        for field, value in headers:
            is_sung = self.style is not TextStyle.CHART and self.sheet.has_begun
            if field == "time" and not read_metre(value) and (is_sung or ":" in value):  # or a duration
                continue
            if field != "heading" or not self.sheet.has_begun:
                self._header(field, value)
            if not value and field in ("tuning", "form", "strumming", "flow") and not row.line.apart:
                self.awaited = field
        return self._rest_of_headers(headers)

    def _rest_of_headers(self, headers: tuple[tuple[str, str], ...]) -> _Remainder | None:
        """Gives the headers' text if it has stray chords, beyond initials or the one in `Capo 2 (G)`."""
        text = " ".join(value for field, value in headers if field not in NOTE_FIELDS)
        strays = stray_chords(TypedLine(0, text), (), self.notation, among_chords=False)
        return _Remainder(text, "a header") if len(strays) > 1 and len("".join(strays)) > 2 else None

    def _header(self, field: str, value: str) -> None:
        self.sheet.set(field, value)
        if field == "key" and self.notation.names == NUMERALS:
            try:
                self._count_from(self.notation.key(value))
            except HarmTraceError as error:
                self.sheet.warn(str(error))

    def _count_from(self, key: Key | None) -> None:
        self.staff.key = Key(key.tonic) if key and self.conventions.flattens_degrees else key

    def _label(self, label: str, apart: bool = False) -> None:
        """Starts a section. A label above a blank line repeats the earlier section, unless both have one."""
        if not label:
            return
        name = split_count(label)[0].lower()
        if self.directives.in_section:
            self.staff.next_bar.section = label
        elif apart and not self.labels_stand_apart.get(name, False) and self.sheet.has_played(name):
            self.sheet.recall(name, label)
        else:
            self.sheet.section(label)
            self.labels_stand_apart.setdefault(name, apart)
            self.ends_with_stanza = self.conventions.labels_only_refrains and is_refrain(name)

    def _chords(self, row: ClassifiedLine) -> _Remainder | None:
        number, text = row.line.number, row.text
        if not self.staff.bars and self.conventions.chord_lines > 1 and self._is_header_of_notes(row):
            return None
        if text[:1].isdigit() and not self.conventions.has_repeats:  # the number of a line or a verse
            stop = "[.)]" if self.notation.names == NUMERALS or self.staff.strict else "[.)]?"
            text = re.sub(rf"^\d\d?{stop} (?![xX])", lambda found: " " * len(found[0]), text)
        self._label(part_name(row.label) if row.beside_words else row.label)
        where = f"line {number}, " if number > 1 or len(self.rows) > 1 else ""
        self.staff.read(text, where, barred=self.conventions.barred or "|" in text)
        return _Remainder(row.line.text, "chords and a remark", among_chords=not row.beside_words)

    def _is_header_of_notes(self, row: ClassifiedLine) -> bool:
        """Takes a key, a tuning or a form for a header whatever its name, and says so if in doubt."""
        label, words = row.label, words_in(row.text, self.notation)
        if "|" in row.text or part_name(label) or row.line.text.startswith("[") or self.sheet.has_begun:
            return False
        if "".join(words) in _TUNINGS and (label or not (self.style is TextStyle.CHART or row.line.spaced)):
            self.sheet.set("tuning", row.text)
            if not label:
                self.sheet.warn(f"line {row.line.number}: {quoted(row.text)} is read as the tuning")
            return True
        letters = "".join(dict.fromkeys(words))
        is_form = "ABCD".startswith(letters) and len(words) > len(letters) > 1
        if not label or re.fullmatch(r"[A-Za-z]?\d*'?", label) or not (len(words) == 1 or is_form):
            return False
        self.sheet.set(field_name(label), row.text)
        self.sheet.warn(f"line {row.line.number}: {quoted(row.line.text)} is read as a header, not as chords")
        return True

    def _words(self, row: ClassifiedLine) -> _Remainder:
        text = row.line.text
        if part_name(row.label) or (row.label and text.startswith("[")):
            self._label(row.label)
            self.sheet.has_words = True
        elif row.label and row.text and (self.style is TextStyle.CHART or not self.sheet.has_begun):
            self.sheet.set(row.label.lower(), row.text)
        elif not self.sheet.has_begun and field_name(text.partition(" ")[0]) == "capo":
            self.sheet.set("capo", text)
        elif self._may_be_heading(row) and (field := self._heading_field(row)):
            self._heading(field, text)
            return _Remainder(text, "a heading")
        else:
            self.sheet.has_words |= self.sheet.has_begun and self.style is not TextStyle.CHART
        return _Remainder(text, "words")

    def _heading(self, field: str, text: str) -> None:
        name, _, value = text.partition(" - ")
        if site := re.fullmatch(r"(.{1,200}) (?:Chords|Tab) by (.+)", text):
            self.sheet.set(field, site[1])
            self.sheet.set("artist", site[2])
        elif value and field_name(name) in ("title", "artist"):
            self.sheet.set(field_name(name), value)
        else:
            self.sheet.set(field, text.strip("*_= "))

    def _may_be_heading(self, row: ClassifiedLine) -> bool:
        """Tells whether a line may be a title. It may name one chord, as "Bb Blues" does."""
        if self.sheet.has_begun or self.sheet.has_words or re.search(_NO_TITLE, row.line.text):
            return False
        return len(stray_chords(row.line, (), self.notation, among_chords=False)) < 2

    def _heading_field(self, row: ClassifiedLine) -> str:
        """Words above the chords are the title and then the subtitle. In ChordPro, only the first line."""
        if self.style.brackets_chords:
            names = ("heading", "artist") if self.style is TextStyle.ONSONG else ("heading",)
            return next((name for name, each in zip(names, self.rows, strict=False) if each is row), "")
        return "subtitle" if self.sheet.headers.keys() & {"title", "heading"} else "heading"
