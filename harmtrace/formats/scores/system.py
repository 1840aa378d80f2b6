"""Merges the parts of a score into one row of bars."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from attrs import Factory, define

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form import WrittenBar, check_bars, unroll, warn_of_alternatives
from harmtrace.formats.form.notes import WrittenNote, top_line
from harmtrace.formats.scores.chords import sound_of
from harmtrace.formats.scores.remarks import Remark, mark_counts, mark_jumps, mark_sections, place_chords
from harmtrace.music import Chord, NoChord, Song
from harmtrace.music.song import check_length

MAX_MEASURES = 100_000  # in all parts together
MAX_WARNINGS = 100

Chords = list[tuple[float, Chord | NoChord]]


@define
class Staff:
    """This has the notes of one staff, measure by measure. One staff of a score holds its melody."""

    notes: list[list[WrittenNote]] = Factory(list)  # of its first voice
    has_lyrics: bool = False


@define
class ScoreSystem:
    """This holds the bars that all parts of a score share.

    A bar has no beats until a part fills it. `place` names the measure that is being read.
    """

    warn: Callable[[str], None]
    place: str = ""
    bars: list[WrittenBar] = Factory(list)
    alternatives: list[str] = Factory(list)
    _remarks: list[Remark] = Factory(list)
    _measures: int = 0
    _chords: int = 0
    _warnings: int = 0

    def bar(self, index: int) -> WrittenBar:
        """Gives the bar at an index, and adds empty bars up to it if they are missing."""
        while len(self.bars) <= index:
            check_bars(len(self.bars) - 1)
            self.bars.append(WrittenBar(0))
        return self.bars[index]

    def fill(self, index: int, beats: float, signature: tuple[int, int] | None, chords: Chords) -> None:
        """Adds one part's measure. Where two parts have a chord on one beat, the upper part's stays."""
        self._measures += 1
        if self._measures > MAX_MEASURES:
            raise HarmTraceError(f"a score may have at most {MAX_MEASURES:,} measures in all its parts")
        self._chords += len(chords)
        check_length(self._chords)
        bar = self.bar(index)
        bar.beats, bar.signature = max(bar.beats, beats), bar.signature or signature
        if not chords:
            return
        placed = dict(bar.chords)
        for beat, chord in _spread(chords, bar.beats):
            if sound_of(first := placed.setdefault(beat, chord)) != sound_of(chord):
                self.note(f"{chord} is left out, as another part has {first}")
        bar.chords = sorted(placed.items())

    def take_melody(self, staves: Sequence[Staff]) -> None:
        """Takes the top line of the first staff that has lyrics, or else of the first that has notes."""
        played = [staff for staff in staves if any(staff.notes)]
        for staff in sorted(played, key=lambda each: not each.has_lyrics)[:1]:
            for bar, notes in zip(self.bars, staff.notes, strict=False):
                bar.notes = top_line(notes)

    def write_over(
        self, index: int, words: str, beat: float = 0, transposition: int = 0, may_be_chord: bool = True
    ) -> None:
        """Keeps words for the end, when it is known what the score's signs and symbols already say."""
        self._remarks.append(Remark(index, beat, " ".join(words.split()), transposition, may_be_chord))

    def chord(self, read: Callable[[], Chord | NoChord]) -> Chord | NoChord:
        """Gives the chord that `read` returns, or an unknown chord and a warning if it raises an error."""
        try:
            return read()
        except HarmTraceError as error:
            self.note(f"{error}; it is kept as an unknown chord")
            return NoChord("X")

    def note(self, message: str) -> None:
        """Warns of something at the current place, up to a limit on the number of warnings."""
        self._warnings += 1
        if self._warnings <= MAX_WARNINGS:
            self.warn(f"{self.place}: {message}")
        elif self._warnings == MAX_WARNINGS + 1:
            self.warn(f"{self.place}: further warnings about chords are not shown")

    def song(self, arrange: Callable[[list[WrittenBar]], list[WrittenBar]] = list) -> Song:
        """Obeys the words over the bars and gives the song as played.

        `arrange` may first reorder the bars.
        """
        self.bar(max((remark.bar for remark in self._remarks), default=0))
        mark_jumps(self.bars, self._remarks)
        mark_counts(self.bars, self._remarks, self.warn)
        mark_sections(self.bars, self._remarks)
        self.alternatives += place_chords(self.bars, self._remarks)
        for bar in self.bars:
            bar.coda_sign &= not (bar.jump or bar.coda or bar.to_coda)  # it only illustrates the words
        warn_of_alternatives(self.alternatives, self.warn)
        return unroll(arrange([bar for bar in self.bars if bar.beats]), warn=self.warn)


def _spread(chords: Chords, end: float) -> Chords:
    """Chords written over one note share the time up to the next chord, or the bar line."""
    if len(chords) == 1:  # as in most bars
        return chords
    groups: dict[float, dict[object, Chord | NoChord]] = {}
    for beat, chord in chords:
        groups.setdefault(beat, {}).setdefault(sound_of(chord), chord)
    return [
        (start + (stop - start) * position / len(groups[start]), chord)
        for start, stop in pairwise([*sorted(groups), end])
        for position, chord in enumerate(groups[start].values())
    ]
