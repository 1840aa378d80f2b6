"""Collects the headers and sections of one typed song, and plays the sections in their order."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form import WrittenBar, unroll
from harmtrace.formats.text.bars import ChordStaff
from harmtrace.formats.text.chord_likeness import stray_chords
from harmtrace.formats.text.headers import fret
from harmtrace.formats.text.lexer import TypedLine, repeat_count, split_count
from harmtrace.formats.text.vocabulary import LOOSE_TITLES, folded
from harmtrace.music import Chord, Key, Song
from harmtrace.music.metre import TOLERANCE, Metre
from harmtrace.music.notation import Notation
from harmtrace.music.scanner import quoted

MAX_WARNINGS = 1_000


class _SheetSection(NamedTuple):
    name: str
    bars: list[WrittenBar]
    semitones: int  # the transposition that its bars have


class SongSheet:
    """A sheet collects the headers, the sections and the staff of one typed song.

    Its warnings wait in `warnings`, since a song is read again if its chords show another notation.
    """

    def __init__(self, notation: Notation, *, strict: bool) -> None:
        self.warnings: list[str] = []
        self.staff = ChordStaff(self.warn, strict, notation)
        self.headers: dict[str, str] = {}
        self.has_words = False  # in the current section
        self._name, self._start, self._times = "", 0, 1
        self._parts: list[_SheetSection] = []
        self._played: dict[str, _SheetSection] = {}
        self._pins: list[str] = []
        self._opening_shift = 0

    @property
    def has_begun(self) -> bool:
        """Tells whether a chord or a section label has been read."""
        return bool(self.staff.bars or self.staff.next_bar.section)

    def warn(self, message: str) -> None:
        """Keeps a warning, and refuses a song that has too many."""
        if len(self.warnings) == MAX_WARNINGS:
            raise HarmTraceError(f"a song may have at most {MAX_WARNINGS:,} doubtful places")
        self.warnings.append(message)

    def report_strays(self, line: TypedLine, read: list[str], taken_for: str, *, among_chords: bool) -> None:
        """Warns of the chords of a line that are not among those that were `read`."""
        if strays := stray_chords(line, read, self.staff.notation, among_chords=among_chords):
            reading = f"{quoted(line.text)} is read as {taken_for}"
            self.warn(f"line {line.number}: {reading}, so {quoted(' '.join(strays))} is left out")

    def set(self, field: str, value: str) -> None:
        """Sets a header. The first value counts, except that the metre can change and pins add up."""
        if not value:
            return
        if field == "time":
            self.staff.set_metre(value)
        elif field == "pins":
            self._pins.append(value)
        else:
            self.headers.setdefault(field, value)

    def transpose(self, semitones: int) -> None:
        """Moves the chords that follow."""
        self.staff.semitones = semitones
        if not self.staff.bars:
            self._opening_shift = semitones

    def section(self, label: str) -> None:
        """Starts a section, such as `Chorus` or `Chorus x2`.

        One that stays empty repeats the last of its name.
        """
        name, count = split_count(label)
        name = name.strip(" :") if count else name
        if name.lower() != self._name.lower() or self.has_chords:
            self.end_section()
        self._name, self._times = name, repeat_count(count)
        self.staff.next_bar.section = name
        self.staff.next_bar.coda = name.lower() == "coda"

    def has_played(self, name: str) -> bool:
        """Tells whether a section of this name has had chords."""
        return name.lower() in self._played or (name.lower() == self._name.lower() and self.has_chords)

    @property
    def has_chords(self) -> bool:
        """Tells whether the current section has chords."""
        return len(self.staff.bars) > self._start

    def end_stanza(self) -> None:
        """Ends a stanza. If the song states an order of sections, a stanza without a label is a verse."""
        if "flow" in self.headers and not self._name and self.has_chords:
            self.close_section()

    def close_section(self) -> None:
        """Ends a section where nothing names the next, which is then a verse."""
        self.end_section()
        self.staff.next_bar.section = "Verse"

    def recall(self, name: str, label: str) -> None:
        """Plays the latest section called `name` again."""
        self.end_section()
        if not self.has_played(name):
            self.warn(f"there is no {name} with chords to recall")
        self.section(label)
        self._replay(name)
        self.close_section()

    def end_section(self) -> None:
        """Ends the current section, and writes it out as often as its label says."""
        if not self.has_chords and not self.has_words:
            self._replay(self._name)
        part = _SheetSection(self._name, self.staff.bars[self._start :], self.staff.semitones)
        if part.name or part.bars:
            self._parts.append(part)
        if part.bars:
            self.remember(self._name, self._start)
            self.staff.replay(part.bars, self._times - 1)
        self._name, self._start, self._times, self.has_words = "", len(self.staff.bars), 1, False

    def remember(self, name: str, start: int) -> None:
        """Keeps the bars from `start` on, to be recalled by a name. `Chorus` also recalls `Chorus 2`."""
        if name and (bars := self.staff.bars[start:]):
            for each in (name, name.rstrip("0123456789 ") or name):
                self._played[each.lower()] = _SheetSection(name, bars, self.staff.semitones)

    def _replay(self, name: str) -> None:
        if part := self._played.get(name.lower()):
            self.staff.replay(part.bars, 1, self.staff.semitones - part.semitones)

    def _follow(self, order: str) -> None:
        """Plays the sections in a stated order. Chords above the first section stay in front."""
        parts = self._parts
        if re.search(r"(?i)\bv(?:erse|\d|\b)", order) and not any(
            part.name[:1] in ("V", "v") for part in parts
        ):
            parts = [part._replace(name=part.name or "Verse") for part in parts]
        opening = parts[0].bars if parts and not parts[0].name else []
        parts = parts[bool(opening) :]
        steps = list(_flow_steps(order, [part.name for part in parts]))
        named = {parts[step.section].name for step in steps}
        if not steps or not all(part.name for part in parts):
            self.warn(f"the order {quoted(order)} does not fit the sections, which are read as they stand")
            return
        if missing := [part.name for part in parts if part.bars and part.name not in named]:
            self.warn(f"the order {quoted(order)} leaves out {quoted(', '.join(missing))}")
        self.staff.bars = list(opening)
        for step in steps:
            self.staff.next_bar = WrittenBar(section=parts[step.section].name)
            self.staff.replay(parts[step.section].bars, step.times, step.semitones)

    def song(self, default_id: str) -> Song:
        """Gives the finished song, with its repeats and any stated order of sections played out."""
        self.end_section()
        extra = dict(self.headers)
        if (order := extra.pop("flow", "")) and self.staff.bars:
            self._follow(order)
        if self._pins:
            extra["pins"] = ", ".join(self._pins)
        beats_per_bar, beat_unit = self.staff.opening_metre or (4, 4)
        song = unroll(self.staff.bars, beats_per_bar, warn=self.warn)
        key, heading = extra.pop("key", ""), extra.pop("heading", None)
        if not heading and "artist" in extra and "title" not in extra:
            heading = next((extra.pop(name) for name in extra if folded(name) in LOOSE_TITLES), None)
        for obeyed in ("notation", "sounding_key"):
            extra.pop(obeyed, None)
        song = evolve(
            song,
            id=extra.pop("id", default_id),
            title=extra.pop("title", heading),
            work=extra.pop("work", None),
            capo=self._fret(extra.pop("capo", "0")),
            bars=song.bars if self.staff.has_bar_lines and not _is_regular(song) else (),
            beat_unit=beat_unit,
            extra=extra,
        )
        return evolve(song, key=self._written_key(key, song)) if key else song

    def _fret(self, text: str) -> int:
        if (number := fret(text)) is None:
            self.warn(f"cannot read the capo {quoted(text)}, so it is left out")
        return number or 0

    def _written_key(self, text: str, song: Song) -> Key | None:
        """Gives the key of the written chords. With a capo, many sheets state the key that sounds instead."""
        try:
            stated = self.staff.notation.key(text).transpose(self._opening_shift)
        except HarmTraceError as error:
            self.warn(f"{error}; it is left out")
            return None
        shapes = stated.transpose(-song.capo)
        if (
            not song.capo
            or "sounding_key" in self.headers
            or _chords_in_key(shapes, song) <= _chords_in_key(stated, song)
        ):
            return stated
        self.warn(f"the chords are written in {shapes.name}, and sound in {stated.name} with the capo")
        return shapes


def _is_regular(song: Song) -> bool:
    """Tells whether a song's bars are those of its metre, but for rounded triplets."""
    regular = Metre.regular(song.beats, song.beats_per_bar).starts
    return len(regular) == len(song.bars) and all(
        abs(a - b) < TOLERANCE for a, b in zip(regular, song.bars, strict=True)
    )


def _chords_in_key(key: Key, song: Song) -> int:
    """Counts the chords that lie in a key. The tonic counts twice."""
    chords = (event.chord for event in song.chords if isinstance(event.chord, Chord))
    return sum(1 + (c.root.pc == key.tonic.pc) for c in chords if key.holds(c.root.pc, c.semitones))


class _FlowStep(NamedTuple):
    section: int
    times: int
    semitones: int


def _flow_steps(flow: str, names: Sequence[str]) -> Iterator[_FlowStep]:
    """Reads an order such as `V1 C V2 C`. Of the instructions to the band, only a transposition counts."""
    places = _sections_by_name(names)
    semitones, latest = 0, None
    whole = "," in flow or flow.lower() in places
    for entry in map(str.strip, flow.lower().split("," if whole else None)):
        name, times = split_count(entry)
        count = repeat_count(times)
        if shift := re.fullmatch(r"transpose:? ?([-+]?\d\d?)", entry):
            semitones = int(shift[1])
        elif times and not name and latest is not None:
            yield _FlowStep(latest, count - 1, semitones)
        elif (latest := places.get(name, places.get(name.rstrip("0123456789 ") + "*"))) is not None:
            yield _FlowStep(latest, count, semitones)


def _sections_by_name(names: Sequence[str]) -> dict[str, int]:
    """Maps each name to its section. A full name comes before initials, and those before the rest."""
    full: dict[str, int] = {}
    short: dict[str, int] = {}
    loose: dict[str, int] = {}
    counts: dict[str, int] = {}
    for place, name in enumerate(map(str.lower, names)):
        stem = name.rstrip("0123456789 ")
        number = name[len(stem) :].strip()
        initials = "".join(word[0] for word in re.findall(r"\w+", stem))
        counts[stem] = counts.get(stem, 0) + 1
        full.setdefault(name, place)
        short.setdefault(initials + number, place)
        # Without numbers of their own, the second verse is V2, and the only verse is every verse.
        others = (stem, initials, stem[:1] + number) if number else (f"{stem}*", f"{initials}*", stem[:1])
        counted = () if number else (f"{stem} {counts[stem]}", f"{initials}{counts[stem]}")
        for other in (*others, *counted):
            loose.setdefault(other, place)
    return loose | short | full
