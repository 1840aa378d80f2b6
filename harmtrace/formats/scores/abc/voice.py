"""Reads one voice of an ABC tune. It has the chord symbols, the notes and the repeat signs."""

import re
from functools import lru_cache
from operator import itemgetter

from attrs import Factory, define

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form import WrittenBar, WrittenNote, ending_numbers
from harmtrace.formats.scores.abc.pitches import NOTE, AbcStaff
from harmtrace.formats.scores.chords import over_bass
from harmtrace.formats.scores.system import Chords, ScoreSystem, Staff
from harmtrace.music import Chord, NoChord, Pitch, parse_chord
from harmtrace.music.labels import is_chord
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.song import check_length

_LENGTH = r"\d{0,4}(?:/{1,6}\d{0,4})?"
_ENDING = r"\d{1,9}(?:[-,]\d{1,9}){0,60}"
TOKEN = re.compile(
    rf"""
      (?P<note>{NOTE}|[xz])(?P<length>{_LENGTH})
    | (?:(?P<straight>")|[“”„])(?P<words>(?(straight)[^"]*+|[^"“”]*+))["“”]?
    | \[(?P<field>[A-Za-z]:[^\]]*+)\]?
    | !(?P<sign>[^!\s|:]{{1,30}})! | \+(?P<old_sign>[^+\s|:]{{1,30}})\+ | (?P<short_sign>[SO])
    | \{{[^{{}}]*+\}} | \[\|\]
    | (?P<line>(?:\[(?=\|)|:)*+\|[|\]]*+(?::++(?!\|))?|::++|:\])(?P<ending>{_ENDING})?
    | \[\s?(?P<bracket>{_ENDING})
    | \((?P<tuplet>[2-9](?::\d?){{0,2}})
    | \[(?P<notes>[^\[\]|"]*+)\](?P<factor>{_LENGTH})
    | [XZ](?P<rests>\d{{0,6}})
    | (?P<broken><{{1,3}}|>{{1,3}})
    | (?P<overlay>&)
    | (?P<tie>-)
    """,
    re.VERBOSE,
)
_CHORD_NOTE = re.compile(rf"({NOTE})({_LENGTH})(-?)")
_BASS_NOTE = re.compile(r"/([A-Ga-g][b#]?)|([a-g][b#]?)")  # as for an accordion
_NUMBER = itemgetter(0)
_JUMP_SIGNS = {"dacapo": "D.C.", "dacoda": "to coda", "fine": "fine"}
_PROSE = re.compile(r"[^A-Ga-g(/]|\(?[A-Za-z][a-z]{2}|\S+ \S|\([^A-G]")


@define
class AbcVoice:
    """This reads the tokens of one voice into the bars of a score. Times are in whole notes."""

    system: ScoreSystem
    metre: tuple[int, int] | None
    unit: float
    pitches: AbcStaff = Factory(AbcStaff)
    staff: Staff = Factory(Staff)
    index: int = 0
    _notes: list[WrittenNote] = Factory(list)  # of the present bar
    _held: tuple[int, Pitch] | None = None  # the note that a tie carries on, with its accidental
    _now: float = 0
    _length: float = 0  # of the bar's first layer, where `&` has started another
    _chords: Chords = Factory(list)
    _carried: int = 0  # how many of them stood before the latest bar line
    _is_bare: bool = False  # whether the bar before had chords and no notes
    _turns: int = 2  # that the latest opening sign asks for
    _latest: Chord | NoChord = Factory(NoChord)
    _last_note: float = 0
    _next_factor: float = 1
    _tuplet: tuple[float, int] = (1, 0)  # its ratio, and the notes that are left of it
    _restart: int | None = 0  # where a repeat with no opening sign goes back to; None after a sign
    _strain: int = 0  # the start of the part, or the end of the repeat before

    @property
    def bar(self) -> WrittenBar:
        """Gives the bar that is being read."""
        return self.system.bar(self.index)

    def take(self, token: re.Match[str]) -> None:
        """Reads one match of `TOKEN`."""
        if token["note"]:
            self._note(_multiple(token["length"]), [] if token["note"] in "xz" else [token["note"]])
            return
        if token["words"] is not None:
            self._quoted(token["words"].strip())
        elif sign := token["sign"] or token["old_sign"] or token["short_sign"]:
            self._sign(sign)
        elif token["line"]:
            if self._is_noteless() and self._is_bar_of_chords(token):
                self._share_bar()
            self._bar_line(token["line"])
        elif token["tuplet"]:
            self._start_tuplet(*token["tuplet"].split(":"))
        elif token["notes"] and (notes := _CHORD_NOTE.findall(token["notes"])):
            self._note(_multiple(notes[0][1]) * _multiple(token["factor"]), [each[0] for each in notes])
            if all(each[2] for each in notes):
                self._tie()
        elif token["tie"]:
            self._tie()
        elif token["rests"] is not None:
            self._rest_for_bars(int(token["rests"] or 1))
        elif broken := token["broken"]:
            change = (1 - 0.5 ** len(broken)) * (1 if broken[0] == ">" else -1)
            if self._ends_with_a_note():
                self._notes[-1] = self._notes[-1]._replace(length=self._notes[-1].length * (1 + change))
            self._now += self._last_note * change
            self._next_factor, self._last_note = 1 - change, 0
        elif token["overlay"]:
            self._length, self._now = max(self._length, self._now), 0
        if ending := token["ending"] or token["bracket"]:
            self.end_bar()
            self.bar.endings = ending_numbers(ending)

    def start_part(self, name: str) -> None:
        """Starts a section with the next note."""
        self.end_bar()
        self.bar.section, self._strain = name, self.index
        self._restart = None if self.bar.opens else self.index

    def finish(self) -> None:
        """Ends the last bar, and warns of chords that come after the last note."""
        if self._is_noteless() and self._chords[self._carried :]:
            self._share_bar()
        self.end_bar()
        for _, chord in self._chords:
            self.system.note(f"{chord} is left out, as it comes after the last note")

    def end_bar(self) -> None:
        """Ends the bar. A chord that stands just before the bar line belongs to the note after it."""
        count, unit = self.metre or (0, 4)
        if beats := round(max(self._length, self._now) * unit, 6):
            chords = [(round(time * unit, 6), chord) for time, chord in self._chords]
            inside = [each for each in chords if each[0] < beats]
            self.system.fill(self.index, beats, (count, unit) if count else None, inside)
            self._chords = [(0, chord) for beat, chord in chords if beat >= beats]
            self._carried = len(self._chords)
            self.staff.notes.append(self._notes)
            self._notes = []
            self.index += 1
        self._now = self._length = self._last_note = 0

    def _is_noteless(self) -> bool:
        return not (self._now or self._length)

    def _is_bar_of_chords(self, line: re.Match[str]) -> bool:
        """Tells whether the stretch without notes that this bar line ends is a bar, as in a chord chart."""
        if not self._chords[self._carried :]:  # an empty bar of such a chart holds the chord before it
            return (
                self._is_bare
                and line.string[max(line.start() - 80, 0) : line.start()].rstrip(" y").endswith(("|", ":"))
                and not line["line"].endswith("|:")
            )
        for token in TOKEN.finditer(line.string, line.end()):
            if token["note"] or token["notes"] or token["rests"] is not None:
                return False  # the chords are this note's
            if token["line"] or (token["words"] and not _is_remark(token["words"].strip())):
                break
        return True

    def _share_bar(self) -> None:
        count, unit = self.metre or (4, 4)
        self._now, self._is_bare = count / unit, True
        step = self._now / max(len(self._chords), 1)
        self._chords = [(step * place, chord) for place, (_, chord) in enumerate(self._chords)]

    def _note(self, multiple: float, written: list[str]) -> None:
        ratio, left = self._tuplet
        self._is_bare = False
        self._last_note = self.unit * multiple * self._next_factor * (ratio if left else 1)
        if written and not self._length:
            pitch, name = max(map(self.pitches.pitch, written), key=_NUMBER)
            if (held := self._held) and held[1].letter == name.letter and abs(held[0] - pitch) <= 2:
                pitch, name = held
            unit = self.metre[1] if self.metre else 4
            beat, length = self._now * unit, self._last_note * unit
            self._notes.append(WrittenNote(beat, length, pitch, name, False))
        self._now += self._last_note
        self._tuplet, self._next_factor, self._held = (ratio, max(left - 1, 0)), 1, None

    def _ends_with_a_note(self) -> bool:
        now = self._now * (self.metre[1] if self.metre else 4)
        return bool(self._notes) and abs(self._notes[-1].beat + self._notes[-1].length - now) < TOLERANCE

    def _tie(self) -> None:
        if self._ends_with_a_note():
            self._notes[-1] = note = self._notes[-1]._replace(tied=True)
            self._held = (note.pitch, note.spelling) if note.spelling else None

    def _rest_for_bars(self, bars: int) -> None:
        count, unit = self.metre or (4, 4)
        for number in range(bars):
            if number:
                self.end_bar()
            self._now += count / unit

    def _start_tuplet(self, notes: str, time: str = "", span: str = "") -> None:
        is_compound = self.metre is not None and self.metre[0] in (6, 9, 12)
        usual = 3 if notes in "248" or (notes in "579" and is_compound) else 2
        self._tuplet = int(time or usual) / int(notes), int(span or notes)

    def _bar_line(self, line: str) -> None:
        self.end_bar()
        self.pitches.accidentals.clear()
        closes, opens = _colons(line)
        is_double = line.strip(":") not in ("|", "")
        if self.index and closes:
            closing = self.system.bar(self.index - 1)
            closing.closes = True
            turns, self._turns = max(closes + 1, self._turns), 2
            closing.times = turns if turns > 2 else closing.times
            if self._restart is not None and self._restart < self.index:
                self._open_unmarked(self._restart, closing)
            self._restart = self._strain = self.index
        elif self.index and is_double:
            self.system.bar(self.index - 1).ending_stops = True
            self._restart = None if self._restart is None else self.index
        if opens:
            self.bar.opens, self._restart, self._turns = True, None, opens + 1

    def _open_unmarked(self, start: int, closing: WrittenBar) -> None:
        """Opens a repeat that has no opening sign.

        It includes an upbeat if the closing bar leaves room for it, even across a double bar line.
        """
        earlier = self.system.bar(self._strain)
        if self.metre and self.system.bar(start).beats == earlier.beats + closing.beats == self.metre[0]:
            start = self._strain
        first = self.system.bar(start)
        if first.endings or (self.index - start == 1 and closing.endings):
            return
        is_upbeat = first.signature is not None and first.beats < first.signature[0] <= closing.beats
        self.system.bar(start + is_upbeat).opens = True

    def _sign(self, sign: str) -> None:
        if sign in ("segno", "S"):
            self.system.bar(self.index + self._is_bar_full()).segno = True
        elif sign in ("coda", "O"):
            self.bar.coda_sign = True
        elif words := _JUMP_SIGNS.get(sign) or (sign.startswith("D.") and sign.replace(".al", ". al ")):
            self.system.write_over(self.index, words)

    def _is_bar_full(self) -> bool:
        return self.metre is not None and self._now > self.metre[0] / self.metre[1] - 1e-6

    def _quoted(self, text: str) -> None:
        """Reads text in quotes as a chord symbol, unless its place or its words make it an annotation."""
        if _is_remark(text):
            beat = round(self._now * (self.metre or (4, 4))[1], 6)
            self.system.write_over(self.index, text.lstrip("^_<>@"), beat, may_be_chord=False)
            return
        label, alternative = _labels(text)
        if alternative:
            self.system.alternatives.append(alternative.strip("()"))
        if bass := _BASS_NOTE.fullmatch(label):
            self._latest = over_bass(self._latest, Pitch.parse(bass[1] or bass[2]))
        else:
            self._latest = self.system.chord(lambda: parse_chord(label[:1].upper() + label[1:]))
        self._chords.append((self._now, self._latest))
        check_length(len(self._chords))


def _colons(line: str) -> tuple[int, int]:
    """Counts the colons that close a repeat and those that open one. Each stands for one more turn."""
    if not line.strip(":"):
        return len(line) // 2, len(line) // 2
    return len(line) - len(line.lstrip(":")), len(line) - len(line.rstrip(":"))


@lru_cache(maxsize=1024)
def _is_remark(text: str) -> bool:
    if not text or not _PROSE.match(text):
        return not text
    label, _ = _labels(text)
    return not is_chord(label) and not is_chord(label.capitalize())


@lru_cache(maxsize=1024)
def _labels(text: str) -> tuple[str, str]:
    """Splits the text in a pair of quotes into a chord and any alternative to it."""
    main, alternative = re.split(r"(?<=\S) ?(?=\([A-G][^()]*\)$)|;|$", text[:201], maxsplit=1)
    return _usual_spelling(main[1:-1] if re.fullmatch(r"\([^()]+\)", main) else main), alternative


def _usual_spelling(label: str) -> str:
    """Older collections write D/f+ for D/F#, Gd for Gdim and Da for Daug."""
    label = re.sub(r"(?<=/[a-g])[-+]$", lambda sign: "#" if sign[0] == "+" else "b", label)
    short = re.fullmatch(r"([A-G][b#]?)([ad])(7?(?:/.+)?)", label)
    return f"{short[1]}{'aug' if short[2] == 'a' else 'dim'}{short[3]}" if short else label


@lru_cache(maxsize=256)
def _multiple(length: str) -> float:
    """Reads a note's length, such as `3`, `3/2`, `/` or `//`, as a multiple of the unit length."""
    above, _, below = length.partition("/")
    divisor = int(below.lstrip("/") or 2) * 2 ** below.count("/") if "/" in length else 1
    if not divisor:
        raise HarmTraceError(f"a note cannot have the length {length}")
    return float(int(above or 1) / divisor)
