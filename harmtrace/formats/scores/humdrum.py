"""Reads the `**jazz` spine of a Humdrum file, as in the iRb corpus."""

import re
from collections.abc import Iterator
from itertools import pairwise

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import WrittenBar, check_bars, time_signature, unroll, warn_of_alternatives
from harmtrace.formats.modes import stated_key
from harmtrace.music import Chord, NoChord, Song, parse_chord
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import quoted

MAX_LENGTH = 1_000_000

# A note value, its dots, a chord, and in brackets an alternative, which is not played.
_CHORD = re.compile(r"(\d{1,3})(\.{0,4})([^\d.(][^(]*?);?(?:\(([A-Gr].*)\))?;?")
_NOTE = re.compile(r"(?:^|(?<=/))([A-Ga-g])(-*)")
_WITHIN_A_SECTION = re.compile(r"N\d|ToCod")  # labels of endings, and of the way to a coda


@define
class _Spine:
    """This reads the tokens of the spine into bars, section by section."""

    sections: dict[str, list[WrittenBar]] = Factory(lambda: {"": []})
    written: list[WrittenBar] = Factory(list)
    alternatives: list[str] = Factory(list)
    section: str = ""
    order: list[str] | None = None
    key: str = ""
    time: tuple[int, int] | None = None
    bar: WrittenBar | None = None
    opens: bool = False  # whether the latest bar line opens a repeat

    def take(self, token: str) -> None:
        if token.startswith("="):
            if self.written and ":|" in token.replace("!", "|"):
                self.written[-1].closes = True
            self.bar, self.opens = None, "|:" in token.replace("!", "|")
        elif order := re.fullmatch(r"\*>\[(.*)\]", token):
            self.order = [name.strip() for name in order[1].split(",")]
        elif label := re.fullmatch(r"\*>([^\[]+)", token):
            self.section, self.bar = label[1], None
            self.sections[self.section] = []
        elif metre := re.fullmatch(r"\*M(\d{1,3})/([1-9]\d{0,2})", token):
            self.time = time_signature(int(metre[1]), int(metre[2]))
        elif key := re.fullmatch(r"\*([A-Ga-g][-#]?):([a-z]{1,20})?", token):
            self.key = self.key or f"{_with_flats(key[1])}:{key[2] or (MINOR if key[1].islower() else MAJOR)}"
        elif token != "." and not token.startswith(("*", "!")):
            self.add(token)

    def add(self, token: str) -> None:
        if not (parts := _CHORD.fullmatch(token)):
            raise HarmTraceError(f"{quoted(token)} is not a note value and a chord, such as 2B-:maj7")
        if not self.bar:
            bars = self.sections[self.section]
            name = None if bars or _WITHIN_A_SECTION.fullmatch(self.section) else self.section
            self.bar = WrittenBar(0, section=name, signature=self.time, opens=self.opens)
            bars.append(self.bar)
            self.written.append(self.bar)
        if parts[4]:
            self.alternatives.append(parts[4])
        self.bar.chords.append((self.bar.beats, _chord(parts[3])))
        whole_note = self.time[1] if self.time else 4
        self.bar.beats += whole_note / (int(parts[1]) or 0.5) * (2 - 0.5 ** len(parts[2]))

    def expanded(self) -> list[WrittenBar]:
        """An expansion list spells out the whole form, so it overrules repeat signs."""
        if self.order is None:
            return self.written
        bars = list(self.sections[""])
        for name in self.order:
            if name not in self.sections:
                raise HarmTraceError(
                    f"the expansion list names {quoted(name)}, and no section has that label"
                )
            bars += self.sections[name]
            check_bars(len(bars))
        return [evolve(bar, opens=False, closes=False) for bar in bars]


def _with_flats(text: str) -> str:
    return _NOTE.sub(lambda note: note[1] + "b" * len(note[2]), text)


def _chord(text: str) -> Chord | NoChord:
    if text == "r":
        return NoChord()
    # The colon can keep a flat from the root, as in C:b9, so only those before a word go.
    return parse_chord(re.sub(":(?=m)", "", _with_flats(text)))


def _next_column(tokens: list[str], column: int) -> int:
    """Gives the column of a spine after a line on which spines may split, join, end or change places."""
    if tokens[column] == "*x":
        return next(
            (other for other, token in enumerate(tokens) if token == "*x" and other != column), column
        )
    if tokens[column] == "*-":
        return column
    before = tokens[:column]
    joined = sum(a == b == "*v" for a, b in pairwise(tokens[: column + 1]))
    return column + before.count("*^") + before.count("*+") - before.count("*-") - joined


def _read(document: Document) -> Iterator[Song]:
    document.check_length(MAX_LENGTH, "a Humdrum file")
    spine, column = _Spine(), None
    references: dict[str, str] = {}
    for number, line in document.lines():
        tokens = line.split("\t")
        try:
            if reference := re.match(r"!!!(\w+)[^:]*:(.*)", line):
                references.setdefault(reference[1], reference[2].strip())
            elif "**jazz" in tokens:
                if column is not None:
                    raise HarmTraceError("a second piece starts here: give each a file of its own")
                column = tokens.index("**jazz")
            elif column is not None and not line.startswith("!"):
                if column >= len(tokens):
                    raise HarmTraceError("the **jazz spine is missing")
                spine.take(tokens[column].strip())
                column = _next_column(tokens, column)
        except HarmTraceError as error:
            raise error.at(f"line {number}") from None
    if column is None:
        spines = set(re.findall(r"(?<!\S)\*\*(\w+)", document.text))
        if "kern" in spines and spines.isdisjoint(("harm", "harte", "mxhm", "chord", "chords")):
            raise only_notes(hint=", which are read from a **jazz spine")
        raise HarmTraceError("there is no **jazz spine")
    if spine.order and (unplayed := sorted(spine.sections.keys() - {"", *spine.order})):
        document.warn(f"the expansion list leaves out section {', '.join(unplayed)}")
    warn_of_alternatives(spine.alternatives, document.warn)
    if spine.written:
        song = unroll(spine.expanded())
        extra = {"composer": references["COM"]} if "COM" in references else {}
        key = stated_key(spine.key, song, document.warn) if spine.key else None
        yield evolve(song, id=document.name, title=references.get("OTL"), key=key, extra=extra)


def _recognises(document: Document) -> bool:
    return bool(re.search(r"(?:^|[\r\t])\*\*(?:jazz|kern)(?:\s|$)", document.text[:65536], re.MULTILINE))


HUMDRUM = Format("humdrum", suffixes=(".jazz", ".krn"), recognises=_recognises, read=_read)
