"""Gathers typed chords, bar lines and repeat signs into written bars."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form import WrittenBar, check_bars, mark_words
from harmtrace.formats.text.chord_likeness import Likeness, is_remark, likeness
from harmtrace.formats.text.lexer import COUNT, LineToken, chords_in, repeat_count, tokens
from harmtrace.music import Chord, Key, NoChord
from harmtrace.music.notation import Notation
from harmtrace.music.scanner import quoted
from harmtrace.music.song import BEAT_UNITS, MAX_BEATS_PER_BAR, check_beats, check_length

MAX_BAR_LINES_IN_A_ROW = 10_000

_LENGTH_SIGN = r"[;~]|[/.]$"
_MEANT = r"[\w%?^~#♯♭]"  # a token without any of these is only decoration
_BEATS = r"(\d{1,13}(?:\.\d*)?|\.\d+)(?:/([1-9]\d{0,8}))?"


class _BarCell(NamedTuple):
    """This is a chord as written, before its bar has settled its length. "/" and "." hold the one before."""

    label: str
    place: str
    beats: float | None = None
    share: float = 1

    @property
    def holds(self) -> bool:
        return self.label in ("/", ".")


def read_metre(text: str) -> tuple[int, int] | None:
    """Reads the two numbers of `6/8`, `3 4` or `C`, and gives None for any other text."""
    match = re.fullmatch(r"(\d\d?)(?:[ /]+(\d\d?))?(?: \D.*)?", {"C": "4", "C|": "2/2"}.get(text, text))
    count, unit = (int(match[1]), int(match[2] or 4)) if match else (0, 0)
    return (count, unit) if 1 <= count <= MAX_BEATS_PER_BAR and unit in BEAT_UNITS else None


@define(eq=False, repr=False)
class ChordStaff:
    """A staff collects the bars of one song from its lines of chords.

    Unless it is `strict`, an odd token is only a warning, since song sheets are full of private signs.
    """

    warn: Callable[[str], None]
    strict: bool
    notation: Notation
    key: Key | None = None  # which numerals count from
    bars: list[WrittenBar] = Factory(list)
    next_bar: WrittenBar = Factory(WrittenBar)  # collects the marks of the next bar
    labels: list[str] = Factory(list)  # every chord, as it is written
    unread: list[HarmTraceError] = Factory(list)  # the chords that are kept as X
    metre: int = 4
    opening_metre: tuple[int, int] | None = None
    semitones: int = 0
    has_bar_lines: bool = False
    _cells: list[_BarCell] = Factory(list)
    _chord: Chord | NoChord | None = None
    _passage: int = 0  # the first of the bars that a count such as x2 repeats
    _size: int = 0
    _bar_lines: int = 0  # since the last bar

    def read(self, line: str, where: str, *, barred: bool) -> None:
        """Reads a line of chords, whose place `where` names.

        Unless it is `barred`, each chord lasts a bar.
        """
        self.has_bar_lines |= barred
        count, opened, remark = 0, False, ""
        start = len(self.bars)
        remarks: list[str] = []
        for kind, text, column in self._tokens(line):
            if kind == "line":
                if opened and not self._cells and (remark or text == "|"):
                    self._fill_empty_bar(remark, f"{where}bar line at column {column}")
                self._end_bar(barred)
                self._bar_line(text)
                opened, remark = text == "|", ""
            elif kind == "remark":
                remark = text
                remarks.append(text)
            elif kind in ("word", "hold") or (kind == "link" and barred and text in "-–—"):
                if not barred and kind != "hold":
                    self._end_bar(barred)
                count += 1
                self._add("." if kind == "link" else text, f"{where}chord {count}")
            elif kind == "aside":
                self._check_remark(text, f"{where}column {column}")
            elif kind not in ("link", "fingering"):
                self._end_bar(barred)
                if len(self.bars) > start:
                    self._passage = start
                self._sign(kind, text, f"{where}column {column}")
                start, opened = len(self.bars) if kind in ("times", "group") else start, False
        self._end_bar(barred)
        if len(self.bars) > start:
            self._passage = start
        if remarks:
            self.warn(f"{where}{quoted(' '.join(remarks))} is read as a remark, not as a chord")

    def set_metre(self, text: str, place: str = "") -> None:
        """Changes the metre from the next bar on."""
        if not (signature := read_metre(text)):
            self._doubt(HarmTraceError(f"cannot read the metre {quoted(text)}: write it like 3/4", place))
            return
        self.metre = signature[0]
        if not self.bars:
            self.opening_metre = self.opening_metre or signature

    def replay(self, bars: list[WrittenBar], times: int, semitones: int = 0) -> None:
        """Adds copies of earlier bars, so many times over and so many semitones higher."""
        for bar in chain.from_iterable(repeat(bars, times)):
            chords = [
                (beat, chord.transpose(semitones) if semitones else chord) for beat, chord in bar.chords
            ]
            self._count(len(chords))
            self._append(evolve(bar, chords=chords, section=self.next_bar.section, segno=False, coda=False))

    def _tokens(self, line: str) -> Iterator[LineToken]:
        """Yields a line's tokens. Chords in brackets are played, as a "group" if a count follows them."""
        for token in tokens(line, self.notation):
            kind, text, column = token
            if kind == "aside" and (labels := chords_in(text[1:-1], self.notation)):
                if len(labels) > 1 and re.compile(rf" ?\(?{COUNT}").match(line, column + len(text) - 1):
                    yield "group", text, column
                yield from (("word", label, column) for label in labels)
            elif kind != "word" or self.strict:
                yield token
            elif is_remark(text, self.notation):
                yield "remark", text, column
            elif text.isalnum() or re.search(_MEANT, text):
                yield token

    def _check_remark(self, remark: str, place: str) -> None:
        if re.search(r"\d", remark) and re.search(rf"(?<!\w){COUNT}(?!\w)", remark):
            cause = f"cannot tell what the count in {quoted(remark)} repeats: write it alone, like x3"
            self._doubt(HarmTraceError(cause, place))

    def _doubt(self, error: HarmTraceError, outcome: str = "it is left out") -> None:
        if self.strict:
            raise error
        self.warn(f"{error}; {outcome}")

    def _fill_empty_bar(self, remark: str, place: str) -> None:
        if remark:
            self._append(evolve(self.next_bar, beats=self.metre, chords=[(0, NoChord("X", remark))]))
        elif self.bars or self.strict:
            cause = "the bar before it is empty: write % to repeat a bar, or N.C. for silence"
            self._doubt(HarmTraceError(cause, place), "the chord is held")
            self._add(".", place)

    def _add(self, word: str, place: str) -> None:
        if word.isalnum() or word == "." or not re.search(_LENGTH_SIGN, word):
            self._count(1 + (word == "."))
            self._cells.append(_BarCell(word, place))
            return
        label, semicolon, written = word.partition(";")
        self._count(1 + word.count("~") + len(word) - len(word.rstrip("/.")))
        if semicolon and (beats := re.fullmatch(_BEATS, written)):
            self._cells.append(_BarCell(label, place, float(beats[1]) / int(beats[2] or 1)))
        elif semicolon and self.strict:
            raise HarmTraceError(f"{quoted(written)} is not a number of beats such as 2, 1.5 or 2/3", place)
        else:
            chords = word.rstrip("/;") if word.strip("/.") else ""
            parts = chords.split("~") if chords else []
            self._cells += [_BarCell(part or ".", place, share=1 / len(parts)) for part in parts]
            self._cells += [_BarCell(sign, place) for sign in word[len(chords) :] if sign != ";"]

    def _bar_line(self, text: str) -> None:
        self._bar_lines += 1
        if self._bar_lines > MAX_BAR_LINES_IN_A_ROW:
            raise HarmTraceError(f"at most {MAX_BAR_LINES_IN_A_ROW:,} bar lines may stand between two bars")
        if text.startswith(":") and self.bars:
            self.bars[-1].closes = True
        self.next_bar.opens |= text.endswith(":")
        if text != "|":
            self.next_bar.endings += tuple(map(int, re.findall(r"\d", text)))

    def _sign(self, kind: str, text: str, place: str) -> None:
        if kind == "metre":
            self.set_metre(text, place)
        elif kind == "ending":
            self._bar_line(text)
        elif kind == "part":
            self.next_bar.section = text[0].upper()
        elif kind == "group":
            pass
        elif text.lower() in ("segno", "𝄋"):
            self.next_bar.segno = True
        elif not self.bars:
            self._doubt(HarmTraceError(f"{quoted(text)} has no bar before it", place))
        elif kind == "times" and self.bars[-1].closes:
            self.bars[-1].times = repeat_count(text, place)
        elif kind in ("times", "again"):
            self.replay(self.bars[self._passage if kind == "times" else -1 :], repeat_count(text, place) - 1)
        else:
            mark_words(self.bars[-1], text)

    def _end_bar(self, barred: bool) -> None:
        cells, self._cells = self._cells, []
        if not cells:
            return
        sign = cells[0].label
        if len(cells) == 1 and sign[:1].isalpha() and cells[0].beats is None:  # the usual bar, made quickly
            self.next_bar.beats, self.next_bar.chords = float(self.metre), [(0, self._chord_of(cells[0]))]
            self._append(self.next_bar)
        elif sign in ("%", "%%") and cells[0].beats is None and all(cell.label == "." for cell in cells[1:]):
            if len(self.bars) < len(sign):
                self._doubt(HarmTraceError(f"{sign} has nothing before it to repeat", cells[0].place))
                return
            for bar in self.bars[-len(sign) :]:
                self._count(len(bar.chords))
                self._append(evolve(self.next_bar, beats=bar.beats, chords=bar.chords))
        else:
            self._append(self._timed(cells, barred))

    def _timed(self, cells: list[_BarCell], barred: bool) -> WrittenBar:
        """Makes a bar.

        Cells without `;beats` share what the others leave, or slashes that cannot are beats.
        """
        slashes = sum(cell.label == "/" for cell in cells)
        if slashes == self.metre < len(cells):  # as in C////, where the chord only names the first slash
            cells = [
                b for a, b in zip([None, *cells], cells, strict=False) if not a or a.holds or not b.holds
            ]
        left = self.metre - sum(cell.beats or 0 for cell in cells)
        shares = sum(cell.share for cell in cells if cell.beats is None)
        if slashes and shares and (not barred or (left % shares and shares % self.metre)):
            if barred:
                self.warn(f"{cells[0].place}: its bar has {shares:g} beats, in a metre of {self.metre}")
            left = shares
        bar = self.next_bar
        bar.beats = 0
        for cell in cells:
            try:
                if cell.beats is None and left <= 0:
                    raise HarmTraceError(
                        f"the other chords fill the bar, so {quoted(cell.label)} needs ;beats"
                    )
                beats = left * cell.share / shares if cell.beats is None else cell.beats
                check_beats(beats)
            except HarmTraceError as error:
                raise error.at(cell.place) from None
            if not cell.holds:
                bar.chords.append((bar.beats, self._chord_of(cell)))
            bar.beats += beats
        if abs(bar.beats - round(bar.beats)) < 1e-6 < beats:  # triplets must fill their bar
            bar.beats = round(bar.beats)
        return bar

    def _chord_of(self, cell: _BarCell) -> Chord | NoChord:
        try:
            self._chord = self._parse(cell)
        except HarmTraceError as error:
            raise error.at(cell.place) from None
        return self._chord

    def _parse(self, cell: _BarCell) -> Chord | NoChord:
        label = cell.label
        if label == "%" and self._chord:
            return self._chord
        if label.startswith("/") and self.labels and likeness(label, self.notation) > Likeness.WORD:
            label = self.labels[-1].partition("/")[0] + label
        self.labels.append(label)
        try:
            if label == "%":
                raise HarmTraceError("% has nothing before it to repeat")
            chord = self.notation.chord(label, self.key)
        except HarmTraceError as error:
            if self.strict:
                raise
            self.unread.append(error.at(cell.place))
            self.warn(f"{cell.place}: kept as X: {error}")
            return NoChord("X", label)
        return chord.transpose(self.semitones) if self.semitones else chord

    def _append(self, bar: WrittenBar) -> None:
        check_bars(len(self.bars) + 1)
        self.bars.append(bar)
        self.next_bar, self._bar_lines = WrittenBar(), 0

    def _count(self, cells: int) -> None:
        self._size += cells
        check_length(self._size)
