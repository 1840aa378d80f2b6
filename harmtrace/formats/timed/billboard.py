"""Reads McGill Billboard's salami_chords.txt, which has a phrase of bars on each timed line."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, islice, pairwise

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format
from harmtrace.formats.modes import mode_heard
from harmtrace.formats.timed.timeline import TimedLabel, check_seconds
from harmtrace.music import Chord, Event, Key, NoChord, SectionStart, Song, parse_chord
from harmtrace.music.scales import MINOR
from harmtrace.music.scanner import quoted
from harmtrace.music.song import BEAT_UNITS, check_length

_HEADER = re.compile(r"#\s*+(\w++)\s*+:\s*+(.*)")
_TIMED = re.compile(r"(\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?)\s++(.*)")
_METRE = re.compile(r"([1-9]\d?)/(1|2|4|8|16)")
_SIGNS = {"&pause": "N", "*": "X"}  # * stands for a passage too elaborate to transcribe


def _recognises(document: Document) -> bool:
    head = [line for _, line in islice(document.lines(), 12)]
    has_header = any(re.match(r"#\s*+(?:metre|tonic)\s*+:", line) for line in head)
    return has_header and any(map(_TIMED.match, head))


def _read(document: Document) -> Iterator[Song]:
    reader = _BillboardReader()
    for number, line in document.lines():
        try:
            if header := _HEADER.match(line):
                reader.header(header[1].lower(), header[2])
            elif timed := _TIMED.match(line):
                reader.timed(float(timed[1]), timed[2])
            elif not line.startswith("#"):
                raise HarmTraceError(f"expected a time or a # header, not {quoted(line)}")
        except HarmTraceError as error:
            raise error.at(f"line {number}") from None
    if reader.events:
        yield reader.song(document)


@define
class _BillboardReader:
    names: dict[str, str] = Factory(dict)
    events: list[Event] = Factory(list)
    bars: list[float] = Factory(list)
    sections: list[SectionStart] = Factory(list)
    tonics: list[tuple[float, Key]] = Factory(list)
    beat: float = 0
    unit: float = 1 / 4  # the beat as a note value
    beats_per_bar: int = 4
    metres: Counter[tuple[int, float]] = Factory(Counter)
    time: float = 0
    untimed: int = 0  # the first event of the phrase that waits for the next line's time

    def header(self, name: str, value: str) -> None:
        if name in ("metre", "meter"):
            count, note = _metre(value)
            pulses = 3 if note >= 8 and count > 3 and count % 3 == 0 else 1  # 12/8 has four beats
            self.unit, self.beats_per_bar = pulses / note, count // pulses
        elif name == "tonic" and value != "?":
            self.tonics.append((self.beat, Key.parse(value)))
        elif name in ("title", "artist") and value:
            self.names[name] = value

    def timed(self, time: float, text: str) -> None:
        """Shares the time since the last line among its chords, and reads this line's."""
        check_seconds(TimedLabel(self.time, time, text, ""))
        phrase = self.events[self.untimed :]
        beats = list(accumulate((event.beats for event in phrase), initial=0.0))
        times = (round(self.time + max(time - self.time, 0) * beat / beats[-1], 9) for beat in beats)
        spans = pairwise(times) if phrase else ()
        self.events[self.untimed :] = [evolve(e, seconds=s) for e, s in zip(phrase, spans, strict=True)]
        self.time, self.untimed = time, len(self.events)
        if "|" in text:
            self.phrase(text)

    def phrase(self, text: str) -> None:
        check_length(text.count("|"))
        before, *bars, after = text.split("|")
        if not bars or re.match(r"\s*+[A-G][b#]?:", after):
            raise HarmTraceError("the last bar has no closing |")
        labels = (label.strip() for label in before.split(","))
        if name := ", ".join(label for label in labels if re.fullmatch(r"[^()]+", label)):
            self.sections.append(SectionStart(name, self.beat))
        repeat = re.match(r"[\s,]*+x(\d++)", after)
        times = int(repeat[1][:12]) if repeat else 1
        if not times:
            raise HarmTraceError("a phrase is played at least once, not x0")
        check_length(len(self.events) + times * sum(len(bar.split()) for bar in bars))
        for _ in range(times):
            for bar in bars:
                self.bar(bar.split())

    def bar(self, words: list[str]) -> None:
        """Reads a bar. Its words share it equally, and a dot holds the chord before it."""
        length = float(self.beats_per_bar)
        if words and words[0].startswith("("):
            count, note = _metre(words.pop(0).strip("()"))
            length = count / note / self.unit
        if not words:
            raise HarmTraceError("a bar is empty")
        chords: list[Chord | NoChord] = [event.chord for event in self.events[-1:]]
        for word in words:
            if word == "." and not chords:
                raise HarmTraceError("there is no chord for the dot to hold")
            chords.append(chords[-1] if word == "." else parse_chord(_SIGNS.get(word, word)))
        for chord, run in groupby(chords[-len(words) :]):
            self.events.append(Event(chord, length * len(list(run)) / len(words)))
        self.bars.append(self.beat)
        self.metres[self.beats_per_bar, self.unit] += 1
        self.beat += length

    def song(self, document: Document) -> Song:
        count, unit = self.metres.most_common(1)[0][0]
        song = Song(
            self.events,
            id=document.name,
            title=self.names.get("title"),
            beats_per_bar=count,
            # A dotted beat counts as a quarter note.
            beat_unit=int(1 / unit) if 1 / unit in BEAT_UNITS else 4,
            bars=tuple(self.bars),
            sections=tuple(self.sections),
        )
        extra: dict[str, object] = {"artist": self.names["artist"]} if "artist" in self.names else {}
        if not self.tonics:
            return evolve(song, extra=extra)
        (_, home), *changes = self.tonics
        if changes:  # in semitones, so that they stay true when the song is transposed
            extra["tonic_changes"] = [[beat, (key.tonic.pc - home.tonic.pc) % 12] for beat, key in changes]
        return evolve(song, key=_with_mode(home, song, document), extra=extra)


def _metre(text: str) -> tuple[int, int]:
    if not (metre := _METRE.fullmatch(text)):
        raise HarmTraceError(f"cannot read the metre {quoted(text)}: write it like 3/4")
    return int(metre[1]), int(metre[2])


def _with_mode(key: Key, song: Song, document: Document) -> Key:
    """Gives a tonic the mode of the third that is most heard above it, since the format names no mode."""
    if not (mode := mode_heard(key.tonic, song)):
        document.warn(f"the chords on the tonic {key.tonic} do not settle its mode: {key.name} is assumed")
    return Key(key.tonic, MINOR) if mode == MINOR else key


BILLBOARD = Format("billboard", suffixes=(), recognises=_recognises, read=_read)
