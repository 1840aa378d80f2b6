"""Reads what is particular to ChordPro: directives in braces, and `[C]chords in [G]brackets`."""

import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from attrs import Factory, define

from harmtrace.formats.text.chord_likeness import (
    BRACKETS,
    Likeness,
    has_words,
    is_music,
    is_remark,
    likeness,
    words_in,
)
from harmtrace.formats.text.headers import field_name, part_name
from harmtrace.formats.text.lexer import BAR_LINE, DIRECTION, is_count, split_count, tokens
from harmtrace.formats.text.sheet import SongSheet
from harmtrace.formats.text.vocabulary import is_refrain
from harmtrace.music.notation import NUMERALS
from harmtrace.music.scanner import quoted

EXACT_BEATS = "x_harmtrace_beats"  # the lengths of the next row's chords, where no grid can show them
COMMENTS = {"comment", "c", "comment_italic", "ci", "comment_box", "cb", "highlight"}
MARKUP = r"</?(?:[bius]|tt|span|su[bp]|big|small|sym|strut|img)(?: [^<>]*+)?/?>"

_DIRECTIVE = re.compile(r"\{ ?([A-Za-z_]\w*+)(?:-([\w!]++))? ?+:?+(.*)\}")
_SHORT = {"c": "chorus", "v": "verse", "b": "bridge", "t": "tab", "g": "grid"}
METADATA = {
    *("title", "subtitle", "sorttitle", "artist", "composer", "lyricist", "arranger", "copyright", "album"),
    *("year", "key", "time", "tempo", "duration", "capo", "flow", "pin", "pins", "notation"),
}

_NOT_READ = {"abc", "ly", "svg", "strum"}  # handed to other programs
_NO_SECTION = {"tab", "grid", "grille", "textblock", *_NOT_READ}
_MAX_DEPTH = 100

_UNPAIRED = r"(\([^()]*+\))|[()]"
_NOTE = r"[A-Ha-h][b#♭♯]?"


class Directive(NamedTuple):
    """A directive is a line of ChordPro such as `{name-selector: value}`."""

    name: str
    selector: str
    value: str

    @property
    def header(self) -> tuple[str, str] | None:
        """Gives the field and the value if the directive is metadata, and otherwise None."""
        name, value = {"t": "title", "st": "subtitle"}.get(self.name, self.name), self.value
        if name == "meta":
            name, _, value = value.partition(" ")
            if name.startswith("name="):
                name, value = self.attribute("name"), self.attribute("value")
        elif name not in METADATA:
            return None
        return field_name(name.rstrip(":")), _unescaped(value.strip())

    @property
    def label(self) -> str:
        """Gives a section's label, from `label="Verse 1"` or from the plain text after any grid shape."""
        if re.match(r"\w+=[\"']", self.value):
            return self.attribute("label")
        return _unescaped(re.sub(r"^\d[\d+x]*+(?: |$)", "", self.value))

    @property
    def opens(self) -> str:
        """Gives the kind of environment that the directive starts, or ""."""
        found = re.fullmatch(r"start_of_(\w+)|so([cvbtg])", self.name)
        return found[1] or _SHORT[found[2]] if found else ""

    @property
    def closes(self) -> bool:
        """Tells whether the directive ends an environment."""
        return bool(re.fullmatch(r"end_of_\w+|eo[cvbtg]", self.name))

    def attribute(self, name: str) -> str:
        """Gives the value of an attribute such as `label="Verse 1"`, or ""."""
        found = re.search(rf"\b{name}=([\"'])(.*?)\1", self.value[:10_000])
        return _unescaped(found[2]) if found else ""


def directive(text: str) -> Directive | None:
    """Reads a line as a directive, and gives None if it is not one."""
    if not (match := _DIRECTIVE.fullmatch(text)):
        return None
    return Directive(match[1].lower(), (match[2] or "").lower(), re.sub(MARKUP, "", match[3]).strip())


def _unescaped(text: str) -> str:
    return re.sub(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)


class _Environment(NamedTuple):
    """An environment is the stretch between `{start_of_verse}` and `{end_of_verse}`, or the like."""

    kind: str
    section: str  # its name, if it is a section
    memory: str  # the name under which its chords are kept for [^]
    first_bar: int
    first_label: int


@define(eq=False, repr=False)
class DirectiveReader:
    """This obeys the directives of one song: environments, selectors, recalls, transposition and grids."""

    sheet: SongSheet
    _open: list[_Environment] = Factory(list)
    _skipping: int = 0  # how deep in an environment that is not selected
    _shifts: list[int] = Factory(list)
    _memories: dict[str, list[str]] = Factory(dict)
    _beats: list[str] = Factory(list)

    @property
    def kind(self) -> str:
        """Gives the kind of the innermost open environment, or ""."""
        return self._open[-1].kind if self._open else ""

    @property
    def hides(self) -> bool:
        """Tells whether the lines here are left out, as not selected or as meant for another program."""
        return bool(self._skipping) or self.kind in _NOT_READ

    @property
    def in_section(self) -> bool:
        """Tells whether an open environment is a section of the song."""
        return any(environment.section for environment in self._open)

    def selects(self, found: Directive) -> bool:
        """Tells whether a directive applies. A selector holds if the song has metadata of that name."""
        value = self.sheet.headers.get(found.selector.rstrip("!"), "")
        holds = value.lower() not in ("", "0", "false", "no", "off")
        return not self._skipping and (not found.selector or holds != found.selector.endswith("!"))

    def obey(self, found: Directive, number: int) -> None:
        """Acts on a directive that stands on line `number`."""
        if not self.selects(found):
            if found.opens and not self._skipping:
                self.sheet.warn(f"line {number}: the part for {quoted(found.selector)} is left out")
            self._skipping = max(self._skipping + bool(found.opens) - found.closes, 0)
        elif found.opens:
            self._start(found, number)
        elif found.closes:
            self._end()
        elif found.name == "chorus":
            self._recall_chorus(found.label)
        elif found.name == "transpose":
            self._transpose(found.value, number)
        elif found.name == EXACT_BEATS:
            self._beats = found.value.split()

    def _recall_chorus(self, label: str) -> None:
        """Plays the chorus with this label, or else the latest. A verse with the label does not count."""
        names = (f"{label} (chorus)", label if is_refrain(label) else "")
        self.sheet.recall(
            next(filter(self.sheet.has_played, filter(None, names)), "chorus"), label or "Chorus"
        )

    def _transpose(self, value: str, number: int) -> None:
        if value and not re.fullmatch(r"[-+]?\d{1,3}[sfk]?", value):
            self.sheet.warn(f"line {number}: cannot transpose by {quoted(value)}: give a number of semitones")
            return
        self._shifts = [*self._shifts, int(value.rstrip("sfk"))][-_MAX_DEPTH:] if value else self._shifts[:-1]
        self.sheet.transpose(sum(self._shifts))

    def _start(self, found: Directive, number: int) -> None:
        kind, staff = found.opens, self.sheet.staff
        if self.kind == kind or (self._open and kind not in _NO_SECTION):  # its end was forgotten
            self._end()
        if kind in ("abc", "ly"):
            self.sheet.warn(f"line {number}: the {kind} score is not read")
        section = (
            "" if kind in _NOT_READ else found.label or ("" if kind in _NO_SECTION else kind.capitalize())
        )
        if section:
            self.sheet.section(section)
        name, colon, chords = found.attribute("cc").partition(":")
        name, chords = ("", name) if " " in name and not colon else (name, chords)
        if chords:
            self._memories[name or kind] = chords.split()
        environment = _Environment(kind, section, name or kind, len(staff.bars), len(staff.labels))
        self._open = [*self._open, environment][-_MAX_DEPTH:]

    def _end(self) -> None:
        if not self._open:
            return
        ended = self._open.pop()
        if labels := self.sheet.staff.labels[ended.first_label :]:
            self._memories.setdefault(ended.memory, labels)
        if ended.section:
            self.sheet.remember(ended.kind, ended.first_bar)
            self.sheet.remember(f"{ended.section} ({ended.kind})", ended.first_bar)
            self.sheet.close_section()

    def recalled(self, marks: list[str]) -> list[str]:
        """Replaces each `^` in a line with the chord that the first section of this kind has there."""
        if "^" not in marks or not self._open:
            return marks
        memory = self._memories.get(self._open[-1].memory, [])
        places = count(len(self.sheet.staff.labels) - self._open[-1].first_label)
        pairs = ((mark, next(places) if mark[:1] not in "|:" else 0) for mark in marks)
        return [memory[place] if mark == "^" and place < len(memory) else mark for mark, place in pairs]

    @property
    def can_recall(self) -> bool:
        """Tells whether an earlier section has left chords for `^` to stand for."""
        return bool(self._open) and self._open[-1].memory in self._memories

    def read_grid(self, text: str, number: int) -> None:
        """Reads a row of a grid. Text outside the outer bar lines is a note, unless it is plainly chords."""
        notation = self.sheet.staff.notation
        lines = list(re.finditer(BAR_LINE, text))
        start, end = (lines[0].start(), lines[-1].end()) if lines else (len(text), len(text))
        left, cells, right = text[:start].strip(), text[start:end], text[end:].strip()
        if re.match(r"\|+:?[Ss] ", cells):  # a row of strums
            return
        if is_music(left, notation) and not re.fullmatch(r"[A-H][1-4']?", left):
            cells = f"{left} {cells}"
        elif left:
            self.sheet.section(left)
        if is_count(right) or re.fullmatch(DIRECTION, right) or is_music(right, notation):
            cells += f" {right}"
        # The blank bar after %% belongs to it.
        cells = re.sub(r"%%[ .]*+\|[ .]*+(?=:?\|)", "%% ", cells)
        self.sheet.staff.read(self._with_beats(cells), f"line {number}, ", barred=True)

    def _with_beats(self, cells: str) -> str:
        beats, self._beats = self._beats, []
        chords = (
            [text for kind, text, _ in tokens(cells, self.sheet.staff.notation) if kind == "word"]
            if beats
            else []
        )
        if not beats or len(beats) != len(chords):
            return cells
        return " ".join(f"{chord};{length}" for chord, length in zip(chords, beats, strict=True))


class InlineReader(NamedTuple):
    """This reads lines of words that have their chords in square brackets."""

    sheet: SongSheet
    directives: DirectiveReader
    start_section: Callable[[str], None]
    obeys_repeats: bool  # whether repeat signs among the words count

    def read(self, text: str, number: int) -> None:
        """Adds the chords of line `number` to the sheet."""
        if self.directives.can_recall:
            text = re.sub(r"(\[[^\[\]]*+\])|\^(?=\w)", lambda found: found[1] or "[^]", text)
        pieces = [piece.strip() for piece in BRACKETS.split(text)]
        # Parentheses around a chord hold a sung aside, and not a remark.
        pieces[::2] = [
            re.sub(_UNPAIRED, lambda found: found[1] or "", piece).strip() for piece in pieces[::2]
        ]
        words = " ".join(filter(None, pieces[::2]))
        is_played = self._are_played(words)
        marks: list[str] = []
        for index, piece in enumerate(pieces):
            if index % 2:
                marks += self._marks(piece, number)
            elif piece and is_played:
                marks.append(piece)
            elif self.obeys_repeats:
                marks += re.findall(r"\|:|:\|", piece)
        if re.search(r"\[[A-H]", words):
            self.sheet.warn(f"line {number}: a bracket is not closed, so its chord is left out")
        if marks and not is_played and (count := split_count(words)[1]):
            marks.append(count)
        self.sheet.has_words |= bool(words)
        barred = "|" in "".join(pieces if is_played else pieces[1::2])
        self.sheet.staff.read(" ".join(self.directives.recalled(marks)), f"line {number}, ", barred=barred)

    def _are_played(self, outside: str) -> bool:
        """Tells whether the text outside the brackets is bar lines or more chords, not words or a melody."""
        notation = self.sheet.staff.notation
        remarks = [is_remark(word, notation) for word in outside.split(" ", 2)[:2]]
        if remarks == [True, True] and outside[0] != "(" and outside.lower() != "to coda":
            return False  # most lines show at once that they are sung
        if not (words := words_in(outside, notation)):
            return not (outside.isalpha() and outside.islower())  # "twice" and "fine" are sung
        chords = [
            word for word in words if likeness(word, notation) == Likeness.CHORD and notation.reads(word)
        ]
        is_melody = "|" not in outside and all(re.fullmatch(_NOTE, chord) for chord in chords)
        return bool(chords) and not is_melody and notation.names != NUMERALS and is_music(outside, notation)

    def _marks(self, bracketed: str, number: int) -> list[str]:
        notation = self.sheet.staff.notation
        if not bracketed or bracketed.startswith("*"):  # an annotation
            return []
        if notation.reads(bracketed):
            return [bracketed]
        if name := part_name(bracketed):
            self.start_section(name)
        elif bracketed.isdigit() and notation.names != NUMERALS:  # the number of a verse or a fret
            pass
        elif has_words(bracketed, notation) and not is_music(bracketed, notation):
            self.sheet.warn(f"line {number}: {quoted(bracketed)} is read as a remark, not as a chord")
        else:
            return [bracketed]
        return []
