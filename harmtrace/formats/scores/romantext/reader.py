"""Reads RomanText, a Roman-numeral analysis with a measure to a line, as chords with their labels."""

import re
from collections.abc import Iterator
from functools import partial
from math import gcd
from typing import cast, get_args

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.checkouts import work_of_analysis
from harmtrace.formats.document import Document
from harmtrace.formats.form import WrittenBar, check_bars, is_compound, time_signature
from harmtrace.formats.scores.figured import MinorRule, read_numeral
from harmtrace.formats.scores.labelled import Labels, labelled, with_labels
from harmtrace.formats.scores.system import ScoreSystem
from harmtrace.music import Chord, Key, NoChord, Song
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import plain, quoted

MAX_LENGTH = 1_000_000

_MEASURE = re.compile(
    r"m(?P<first>\d{1,9})(?P<ending>[a-h])?(?P<variant> ?var\w*)?(?: ?- ?m?(?P<last>\d{1,9})[a-h]?)?"
    r"(?: ?= ?m(?P<source>\d{1,9})(?P<source_ending>[a-h])?(?: ?- ?m?\d{1,9}[a-h]?)?$|(?P<words>(?: .*)?))"
)
_WORD = re.compile(r":\|\|:?|\|\|:?|[^\s|:]+(?::(?!\|))?")
_KEY = re.compile(r"(?:\?[()])?([A-Ga-g])([b#-]{0,2}):")

_BEAT = re.compile(r"b(\d{1,2})(?:[.,](\d{1,9}))?(?:\.(\d{1,9}))?")
_TIME = re.compile(r"(slow |fast )?(\d{1,3}) ?/ ?(\d{1,3})")


@define
class _Movement:
    """This reads the headers and the measures of one movement."""

    system: ScoreSystem
    slow: set[tuple[int, int]]  # the compound time signatures whose every note the analyst counts as a beat
    names: dict[str, str] = Factory(dict)
    time: tuple[int, int] = (4, 4)
    is_compound: bool = False
    rules: dict[str, MinorRule] = Factory(dict)
    key: Key | None = None
    home: Key | None = None
    section: str | None = None
    opens: bool = False
    has_repeats: bool = False
    number: int | None = None  # of the latest measure
    ending: str = ""
    upbeat: float = 0
    written: dict[tuple[int, str], list[str]] = Factory(dict)
    size: int = 0
    earlier_bars: int = 0  # in the movements before

    def next_movement(self, slow: set[tuple[int, int]]) -> "_Movement":
        check_bars(earlier := self.earlier_bars + len(self.system.bars))
        system = ScoreSystem(self.system.warn, self.system.place)
        return _Movement(system, slow, rules=dict(self.rules), size=self.size, earlier_bars=earlier)

    def header(self, name: str, value: str) -> None:
        if name == "timesignature":
            figures = {"c": "4/4", "c|": "2/2", "common": "4/4", "cut": "2/2"}.get(
                value.lower(), value.lower()
            )
            if not (time := _TIME.fullmatch(figures)):
                raise HarmTraceError(f"cannot read the time signature {quoted(value)}: write it like 3/4")
            self.time = count, unit = time_signature(int(time[2]), int(time[3]))
            self.is_compound = is_compound(count, unit, time[1] or "slow " * ((count, unit) in self.slow))
        elif name in ("sixthminor", "seventhminor"):
            rule = {"raised": "sharp", "harmonic": "flat" if name == "sixthminor" else "sharp"}
            if (chosen := rule.get(value.lower(), value.lower())) not in get_args(MinorRule):
                raise HarmTraceError(f"{quoted(value)} is none of {', '.join(get_args(MinorRule))}")
            self.rules[name.removesuffix("minor")] = cast(MinorRule, chosen)
        elif name == "form":
            self.section = value
        elif value:
            self.names.setdefault(name, value)

    def line(self, parts: re.Match[str]) -> None:
        first, ending = int(parts["first"]), parts["ending"] or ""
        if parts["variant"]:  # a second opinion on a measure
            return
        if not parts["source"]:
            self.measure(first, ending, _WORD.findall(parts["words"]))
            return
        check_bars(count := int(parts["last"] or first) - first + 1)
        for step in range(count):
            source = int(parts["source"]) + step
            if self.number is None or source > self.number:
                raise HarmTraceError(f"there is no measure {source} to copy")
            copied = self.written.get((source, parts["source_ending"] or "")) or self.written.get(
                (source, ""), []
            )
            self.measure(first + step, ending, [word for word in copied if "|" not in word])

    def measure(self, number: int, ending: str, words: list[str]) -> None:
        """Adds a measure. Any that are skipped before it hold the chord before them."""
        if self.number is not None:
            if number <= self.number and ending <= self.ending:
                raise HarmTraceError(f"measure {number} comes after measure {self.number}")
            check_bars(len(self.system.bars) + number - self.number)
            self.system.bars += [
                WrittenBar(self.time[0], signature=self.time) for _ in range(self.number + 1, number)
            ]
        self.size += len(words)
        if self.size > MAX_LENGTH:
            raise HarmTraceError(f"with its copies written out, a file may have at most {MAX_LENGTH:,} words")
        self.written[number, ending] = words
        bars = self.system.bars
        if ending != self.ending and self.ending:
            bars[-1].ending_stops = True
        start = len(bars)
        self.read_words(words, is_first=self.number is None)
        if ending and ending != self.ending:
            bars[start].endings = (ord(ending) - ord("a") + 1,)
        bars[start].section, self.section = self.section, None
        self.number, self.ending = number, ending

    def read_words(self, words: list[str], is_first: bool) -> None:
        """Reads a measure's beats, keys and numerals.

        A repeat sign inside it cuts it at the next named beat.
        """
        chords: dict[float, Chord | NoChord] = {}
        start = beat = 0.0
        closes = opens = False
        for word in words:
            if "|" in word:
                closes |= word.startswith(":")
                opens |= word.endswith(":")
            elif parts := _BEAT.fullmatch(word):
                beat = self.beat(parts, beat)
                if is_first and not chords and not start:
                    start, self.upbeat = beat, (self.time[0] - beat) % self.time[0]
            elif key := _KEY.fullmatch(word):
                self.key = Key(key[1] + key[2].replace("-", "b"), MAJOR if key[1].isupper() else MINOR)
                self.home = self.home or self.key
            else:
                if (closes or opens) and beat > max(chords, default=start):
                    self.add_bar(chords, start, beat, closes)
                    chords, start, closes = {}, beat, False
                if opens and not chords:
                    self.opens, opens = True, False
                # A pivot is one chord under two names, of which the later stays.
                chords[beat] = self.system.chord(partial(self.chord, word))
        cut = self.time[0] - self.upbeat
        if closes and beat < cut < self.time[0] and not (self.has_repeats or self.opens):
            self.add_bar(chords, start, cut, closes)  # the repeat goes back to the upbeat
            chords, start, closes = {}, cut, False
        self.add_bar(chords, start, self.time[0], closes)
        self.opens = opens

    def add_bar(self, chords: dict[float, Chord | NoChord], start: float, end: float, closes: bool) -> None:
        placed = [(round(beat - start, 6), chord) for beat, chord in chords.items()]
        self.system.bars.append(
            WrittenBar(end - start, placed, signature=self.time, opens=self.opens, closes=closes)
        )
        self.has_repeats |= self.opens or closes
        self.opens = False

    def beat(self, parts: re.Match[str], earliest: float) -> float:
        """Reads a beat, counted from 0. In b1.66.5 the last number is a share of the third of a beat."""
        fraction = round(48 * float(f"0.{parts[2] or 0}"))
        if re.fullmatch("3+|6+7?", parts[2] or ""):
            fraction = 16 if parts[2].startswith("3") else 32
        if parts[3]:
            fraction += round(gcd(fraction, 48) * float(f"0.{parts[3]}"))
        beat = round((int(parts[1]) - 1 + fraction / 48) * (3 if self.is_compound else 1), 6)
        if not 0 <= beat < self.time[0]:
            time = f"{self.time[0]}/{self.time[1]}"
            hint = f"; to count {self.time[0]} beats, write Time Signature: slow {time}" * self.is_compound
            raise HarmTraceError(f"a measure of {time} has no beat {parts[0]}{hint}")
        if beat < earliest:
            raise HarmTraceError(f"{parts[0]} comes after a later beat")
        return beat

    def chord(self, word: str) -> Chord | NoChord:
        if word in ("NC", "N.C.", "nc"):
            return NoChord()
        if self.key is None:
            self.system.note("no key is named before the first numeral, so C major is assumed")
            self.key = Key("C")
        return labelled(read_numeral(word, self.key, **self.rules), Labels(self.key, word))


def read(document: Document) -> Iterator[Song]:
    """Yields a song for each movement of an analysis."""
    document.check_length(MAX_LENGTH, "a RomanText file")
    slow = _slow_metres(document)
    movement = _Movement(ScoreSystem(document.warn), next(slow))
    movements, shared = [movement], dict[str, str]()
    for number, line in document.lines():
        movement.system.place = f"line {number}"
        try:
            if measure := _MEASURE.fullmatch(plain(line)):
                movement.line(measure)
            elif re.match(r"m\d", line):
                raise HarmTraceError(f"cannot read the measure {quoted(line)}: write it like m3 I b3 V")
            elif ":" in line:
                name, value = _field_of(line)
                if name == "movement" and movement.number is None:
                    shared = shared or dict(movement.names)
                elif name == "movement":
                    movements.append(movement := movement.next_movement(next(slow, set())))
                movement.header(name, value)
            else:
                movement.system.note(f"{quoted(line)} is neither a measure nor a field, and is left out")
        except HarmTraceError as error:
            raise error.at(movement.system.place) from None
    movements = [each for each in movements if any(bar.chords for bar in each.system.bars)]
    work = work_of_analysis(document.path, document.name)
    for number, movement in enumerate(movements, 1):
        song, names = with_labels(movement.system.song()), shared | movement.names
        suffix = f":{number}" if len(movements) > 1 else ""
        credits: dict[str, str] = {
            name: names[name] for name in ("composer", "movement", "analyst") if name in names
        }
        yield evolve(
            song,
            id=document.name + suffix,
            work=work and work + suffix,
            title=names.get("title") or names.get("piece") or names.get("work"),
            key=movement.home,
            # A lone form, such as "chorale", is that of the whole piece.
            sections=song.sections if len({section.name for section in song.sections}) > 1 else (),
            extra=dict(credits, **song.extra),
        )


def _field_of(line: str) -> tuple[str, str]:
    """Splits a line such as "Time Signature: 3/8" into its name and its value."""
    name, _, value = line.partition(":")
    return "".join(name.lower().split()), " ".join(value.split())


def _slow_metres(document: Document) -> Iterator[set[tuple[int, int]]]:
    """Yields each movement's compound metres in which the analyst counts every note, as `b3` in 3/8 shows.

    Each beat past the last dotted one is a vote for that, and each beat that is usual among dotted ones, such
    as `b2` in 6/8 or `b1.66`, is a vote against.
    """
    votes: dict[tuple[int, int], list[bool]] = {}
    time, has_measures = None, False
    for _, line in document.lines():
        if re.match(r"m\d", line):
            has_measures = True
            if time and is_compound(*time):
                beats = (beat for beat in map(_BEAT.fullmatch, line.split()) if beat and beat[0] != "b1")
                votes.setdefault(time, []).extend(3 * int(beat[1]) > time[0] for beat in beats)
            continue
        name, value = _field_of(line)
        if name == "timesignature":
            parts = _TIME.fullmatch(value)
            time = (int(parts[2]), int(parts[3])) if parts and not parts[1] else None
        elif name == "movement" and has_measures:
            yield _winners(votes)
            votes, time, has_measures = {}, None, False
    yield _winners(votes)


def _winners(votes: dict[tuple[int, int], list[bool]]) -> set[tuple[int, int]]:
    return {time for time, ballots in votes.items() if 2 * sum(ballots) >= len(ballots) > 0}
