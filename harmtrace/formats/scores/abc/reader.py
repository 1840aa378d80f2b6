"""Reads the tunes of an ABC file, with their information fields."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, warn_at
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import MAX_BARS, MAX_TIMES, WrittenBar, check_bars, time_signature
from harmtrace.formats.modes import mode_in
from harmtrace.formats.scores.abc.voice import TOKEN, AbcVoice
from harmtrace.formats.scores.system import ScoreSystem
from harmtrace.music import Key, Pitch, Song
from harmtrace.music.scales import MAJOR, SCALES, mode_named
from harmtrace.music.scanner import plain, quoted
from harmtrace.music.titles import first_given

MAX_LENGTH = 16_000_000
MAX_TUNES = 20_000
MAX_TUNE_LENGTH = 1_000_000

_FIELD = re.compile(r"([A-Za-z+]):(?![|:])\s*(.*)")
_EXTRA = {"C": "composer", "R": "style", "O": "origin"}

_Lines = list[tuple[int, str]]

_ACCENTS = dict(zip("`'^~\"cuvH", "\u0300\u0301\u0302\u0303\u0308\u0327\u0306\u030c\u030b", strict=True))
_LETTERS = {"ss": "ß", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ", "/o": "ø", "/O": "Ø"}
_ESCAPE = re.compile(
    rf"""\\(?:u([0-9a-cA-C][0-9a-fA-F]{{3}})|({"|".join(_LETTERS)})|([`'^~"cuvH])([A-Za-z])|([%&\\]))"""
)


@define
class _AbcTune:
    """This reads the lines of one tune: its fields, and the music of each voice."""

    system: ScoreSystem
    shared: dict[str, str]  # the fields of the file's header
    header: dict[str, str] = Factory(dict)
    key: Key | None = None
    voices: dict[str, AbcVoice] = Factory(dict)
    voice: AbcVoice | None = None  # None until the header ends

    def line(self, line: str) -> None:
        if field := _FIELD.match(line):
            self.field(field[1], field[2])
        elif self.voice and not _is_prose(line):
            for token in TOKEN.finditer(line):
                if token["field"]:
                    self.field(token["field"][0], token["field"][2:].strip())
                else:
                    self.voice.take(token)

    def field(self, name: str, value: str) -> None:
        if name == "K" and not (self.key and self.voice and self.voice.index):
            self.key = _read_key(value) or self.key
        if name in "ML" and not self.voice:
            self.header[name] = value
        elif not self.voice or name in "TCRO":
            self.header.setdefault(name, value)
        if name == "K" and not self.voice:
            self.header = self.shared | self.header
            self.switch_to(self.header.get("V", "1"))
        elif self.voice and name == "K":
            self.voice.pitches.set_key(_read_key(value), value)
        elif self.voice and name == "w":
            self.voice.staff.has_lyrics = True
        elif self.voice and name == "V":
            self.switch_to(value)
        elif self.voice and name == "M":
            self.voice.metre = _read_metre(value)
        elif self.voice and name == "L":
            self.voice.unit = _read_unit(value)
        elif self.voice and name == "P" and value:
            self.voice.start_part(_read_text(value))

    def switch_to(self, field: str) -> None:
        name = "".join(field.split()[:1])
        if name not in self.voices:
            if self.voice and not self.voice.index:  # fields below K: and above the music are for all
                metre, unit = self.voice.metre, self.voice.unit
            else:
                metre = _read_metre(self.header.get("M", ""))
                usual = "1/16" if metre and metre[0] / metre[1] < 0.75 else "1/8"
                unit = _read_unit(self.header.get("L", usual))
            self.voices[name] = AbcVoice(self.system, metre, unit)
            self.voices[name].pitches.set_key(self.key, self.header.get("K", ""))
        self.voice = self.voices[name]

    def song(self) -> Song | None:
        if not self.voice:
            raise HarmTraceError("the tune has no K: field, which ends its header")
        for voice in self.voices.values():
            voice.finish()
        if not any(bar.chords for bar in self.system.bars):
            return None
        self.system.take_melody([voice.staff for voice in self.voices.values()])
        return evolve(
            self.system.song(self.in_order),
            title=first_given(_read_text(self.header.get("T", ""))),
            key=self.key,
            extra={
                name: _read_text(self.header[each]) for each, name in _EXTRA.items() if self.header.get(each)
            },
        )

    def in_order(self, bars: list[WrittenBar]) -> list[WrittenBar]:
        """Arranges the parts as the header's P: field orders them."""
        order, name = _read_order(self.header.get("P", "")), ""
        parts: dict[str, list[WrittenBar]] = {name: []}
        for bar in bars:
            name = bar.section if bar.section and len(bar.section) == 1 else name
            parts.setdefault(name, []).append(bar)
        if not order or len(parts) == 1:
            return bars
        if missing := sorted(set(order) - parts.keys()):
            self.system.warn(
                f"the order of parts names {missing[0]}, which is not there, and is not followed"
            )
            return bars
        if unplayed := sorted(parts.keys() - {"", *order}):
            self.system.warn(f"the order of parts leaves out {', '.join(unplayed)}")
        check_bars(sum(len(parts[name]) for name in order))
        return [bar for name in ("", *order) for bar in parts[name]]


def _is_prose(line: str) -> bool:
    """Tells whether a line is a remark between tunes, whose letters are not notes."""
    return not re.search(r'[|"\[!%]|::', line) and bool(re.search(r"[h-tw]", line))


def _tunes(document: Document) -> Iterator[tuple[dict[str, str], _Lines]]:
    """Yields the fields that the file's header gives to all tunes, with each tune's lines less comments."""
    shared: dict[str, str] = {}
    lines: _Lines = []
    is_text = has_key = False
    for number, line in document.lines():
        if directive := re.match(r"%%\s*(begin|end)(?:text|ps|svg)", line):
            is_text = directive[1] == "begin"
        line = re.split(r"(?<!\\)%", line, maxsplit=1)[0].strip()
        if is_text or not line:
            continue
        if line.startswith("X:"):
            if has_key or any(each.startswith("X:") for _, each in lines[:1]):
                yield shared, lines
            else:
                shared |= {each[0]: each[2:].strip() for _, each in lines if re.match("[CLMOR]:", each)}
            lines, has_key = [], False
        lines.append((number, line))
        has_key |= line.startswith("K:")
    if lines:
        yield shared, lines


def _song(shared: dict[str, str], lines: _Lines, warn: Callable[[str], None]) -> Song | None:
    if sum(len(line) for _, line in lines) > MAX_TUNE_LENGTH:
        raise HarmTraceError(f"a tune may have at most {MAX_TUNE_LENGTH:,} characters")
    tune = _AbcTune(ScoreSystem(warn), shared)
    for number, line in lines:
        tune.system.place = f"line {number}"
        try:
            tune.line(line)
        except HarmTraceError as error:
            raise error.at(tune.system.place) from None
    return tune.song()


def read(document: Document) -> Iterator[Song | HarmTraceError]:
    """Yields a song for each tune that has chord symbols, or an error in its place."""
    document.check_length(MAX_LENGTH, "an ABC file")
    tunes = list(islice(_tunes(document), MAX_TUNES + 1))
    if len(tunes) > MAX_TUNES:
        raise HarmTraceError(f"an ABC file may have at most {MAX_TUNES:,} tunes")
    music = (line for _, lines in tunes for _, line in lines if not _FIELD.match(line))
    if sum(int(count) for line in music for count in re.findall(r"[XZ](\d{1,6})", line)) > MAX_BARS:
        raise HarmTraceError(f"the rests of a file may last at most {MAX_BARS:,} bars")
    bare = []
    for number, (shared, lines) in enumerate(tunes, 1):
        place = f"tune {number}"
        try:
            if song := _song(shared, lines, warn_at(place, document.warn)):
                yield evolve(song, id=f"{document.name}:{number}" if len(tunes) > 1 else document.name)
            else:
                bare.append(place)
        except HarmTraceError as error:
            yield error.at(place)
    if len(bare) == len(tunes):
        raise only_notes("the file", ', which ABC writes in quotes, as in "Am"')
    if bare:
        more = f", as are {len(bare) - 1} more" if bare[1:] else ""
        document.warn(f"{bare[0]} has only notes and no chord symbols, and is skipped{more}")


def _read_text(value: str) -> str:
    """Reads the text of a field, whose accents may be written as in TeX or as in HTML."""

    def letter(escape: re.Match[str]) -> str:
        code, name, accent, base, sign = escape.groups()
        if accent:
            return unicodedata.normalize("NFC", base + _ACCENTS[accent])
        return chr(int(code, 16)) if code else sign or _LETTERS[name]

    return _ESCAPE.sub(letter, re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), value))


def _read_metre(value: str) -> tuple[int, int] | None:
    """Reads an M: field, and gives None for free metre."""
    value = {"C": "4/4", "C|": "2/2"}.get(value.upper(), value)
    if value.lower() in ("none", ""):
        return None
    if not (parts := re.match(r"\(?(\d\d?(?: ?\+ ?\d\d?){0,20})\)? ?/ ?(\d\d?)\b", value)):
        raise HarmTraceError(f"cannot read the metre {quoted(value)}: write it like 3/4")
    return time_signature(sum(map(int, parts[1].split("+"))), int(parts[2]))


def _read_unit(value: str) -> float:
    """Reads an L: field as a share of a whole note."""
    if not (parts := re.fullmatch(r"([1-9]\d?)(?: ?/ ?([1-9]\d{0,3}))?", value)):
        raise HarmTraceError(f"cannot read the note length {quoted(value)}: write it like 1/8")
    return int(parts[1]) / int(parts[2] or 1)


def _read_key(value: str) -> Key | None:
    """Reads a K: field. Only three letters of a mode count, and accidentals may change it, as in D =c."""
    if not (parts := re.match(r"(?!bass|clef|alto)([A-Ga-g][b#]?) ?([A-Za-z]*)(.*)", plain(value[:200]))):
        return None
    mode = mode_named(parts[2][:3])
    key = Key(parts[1], mode if mode in SCALES else mode_in(parts[2] + parts[3]) or MAJOR)
    steps = {step.number: step for step in key.scale}
    for sign, letter in re.findall(r"(?<![a-z]{2})([_=^])([A-Ga-g])(?![A-Za-z])", parts[3]):
        step = key.tonic.interval_to(Pitch(Pitch.parse(letter).letter, "_=^".index(sign) - 1))
        steps[step.number] = step
    changed = tuple(steps.values())
    modes = (Key(key.tonic, name) for name, scale in SCALES.items() if scale == changed != key.scale)
    return next(modes, key)


def _read_order(value: str) -> str:
    """Spells out an order such as `A(BC)2`, a letter for each part. Any other text gives ""."""
    groups, latest = [""], ""
    if not re.fullmatch(r"[A-Z()\d. ]{1,200}", value):
        return ""
    for token in re.findall(r"\d+|[A-Z()]", value):
        if token.isdigit():
            groups[-1] += latest * (min(int(token), MAX_TIMES + 1) - 1)
        elif token == "(":
            groups.append(latest := "")
        else:
            latest = token if token != ")" else groups.pop() if len(groups) > 1 else ""
            groups[-1] += latest
        if len(groups[-1]) > MAX_TIMES:
            raise HarmTraceError(f"the order of parts may have at most {MAX_TIMES:,} of them")
    return "".join(groups)
