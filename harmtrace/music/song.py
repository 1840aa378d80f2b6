"""Defines a song, which is chords in time with whatever its file says about them."""

import math
from collections.abc import Iterable, Mapping
from itertools import accumulate, pairwise, repeat
from numbers import Integral, Real
from typing import Any, SupportsFloat, SupportsInt, cast

from attrs import evolve, field, frozen

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect
from harmtrace.music.annotations import with_labelled_keys
from harmtrace.music.chord import Chord, NoChord
from harmtrace.music.key import Key
from harmtrace.music.melody import Note, as_melody, transposed_melody
from harmtrace.music.metre import Metre
from harmtrace.music.pins import with_pins
from harmtrace.music.pitch import Interval, Pitch

MAX_CHORDS = 200_000
MAX_BEATS = 1_000_000
MAX_BEATS_PER_BAR = 64
BEAT_UNITS = (1, 2, 4, 8, 16, 32, 64)

_CHORD = Chord | NoChord
_SHOWN_BARS = 64


def _plain_number(name: str, number: Any) -> float:
    """Turns any real number, such as a fraction or one of numpy's, into an int or a float for JSON."""
    if type(number) is float or type(number) is int:
        return number
    expect(name, number, Real, "a number")
    return int(number) if isinstance(number, Integral) else float(number)


def _as_beats(beats: SupportsFloat) -> float:
    return _plain_number("beats", beats)


def _as_seconds(seconds: Iterable[SupportsFloat] | None) -> tuple[float, float] | None:
    if seconds is None:
        return None
    times = [_plain_number("seconds", time) for time in seconds] if isinstance(seconds, Iterable) else []
    if len(times) != 2 or not -math.inf < times[0] <= times[1] < math.inf:
        raise HarmTraceError("seconds must be a start, and an end that is not before it")
    return times[0], times[1]


def _as_bars(starts: Iterable[SupportsFloat]) -> tuple[float, ...]:
    expect("bars", starts, Iterable, "the beats at which the bars start")
    return tuple(map(_as_beats, starts))


def _as_whole(number: SupportsInt) -> int:
    plain = _plain_number("a count of beats, bars or frets", number)
    return int(plain) if plain % 1 == 0 else cast(int, plain)


def _as_key(key: Key | str | None) -> Key | None:
    expect("key", key, Key | str | None, "a Key or its name")
    return Key.parse(key) if isinstance(key, str) else key


@frozen
class Event:
    """An event is a chord that lasts so many beats. `seconds` is its start and end in a recording."""

    chord: Chord | NoChord
    beats: float = field(converter=_as_beats)
    seconds: tuple[float, float] | None = field(default=None, converter=_as_seconds)

    def __attrs_post_init__(self) -> None:
        expect("an event's chord", self.chord, _CHORD, "what `parse_chord` gives")
        check_beats(self.beats)


@frozen
class SectionStart:
    """This starts a named section of a song, which runs from its beat to the next section."""

    name: str
    beat: float = field(converter=_as_beats)


def check_beats(beats: float) -> None:
    """Refuses a number of beats that no chord may last."""
    if not 0 < beats <= MAX_BEATS:
        raise HarmTraceError(f"beats must be above 0 and at most {MAX_BEATS:,}, not {beats:g}")


def check_length(chords: int) -> None:
    """Refuses a song with too many chords. Readers call it as they go, so as to stop early."""
    if chords > MAX_CHORDS:
        raise HarmTraceError(f"a song may have at most {MAX_CHORDS:,} chords")


def _as_tuple(events: Iterable[Event]) -> tuple[Event, ...]:
    found = tuple(events) if isinstance(events, Iterable) else (events,)
    if not all(map(isinstance, found, repeat(Event))):
        raise HarmTraceError("a Song is made of Events: for chords as text or a list, use `pick(chords)`")
    return found


@frozen(repr=False)
class Song(Displayed):
    """A song is a sequence of chords with their lengths, and what its file says about them.

    `work` is the same for all versions of a tune, and `extra` holds whatever else the file said. `bars` holds
    the beat at which each bar starts, and is emptied if `beats_per_bar` says the same. `beat_unit` is the
    lower number of the time signature. The chords and `key` are as written, and sound `capo` semitones
    higher. In a passage that was picked from a song, `first_bar` is the number that its first bar had there.
    `melody` has the notes that are sung, if the file has them. They are written at the pitch of the chords.
    """

    chords: tuple[Event, ...] = field(converter=_as_tuple)
    id: str | None = None
    title: str | None = None
    work: str | None = None
    key: Key | None = field(default=None, converter=_as_key)
    beats_per_bar: int = field(default=4, converter=_as_whole)
    extra: Mapping[str, Any] = field(factory=dict, hash=False)
    bars: tuple[float, ...] = field(default=(), converter=_as_bars)
    sections: tuple[SectionStart, ...] = ()
    capo: int = field(default=0, converter=_as_whole)
    beat_unit: int = field(default=4, converter=_as_whole)
    first_bar: int = field(default=1, eq=False, converter=_as_whole)
    melody: tuple[Note, ...] = field(default=(), converter=as_melody, hash=False)

    def __attrs_post_init__(self) -> None:
        check_length(len(self.chords))
        if self.beats > MAX_BEATS:
            raise HarmTraceError(f"a song may last at most {MAX_BEATS:,} beats")
        if not 1 <= self.beats_per_bar <= MAX_BEATS_PER_BAR:
            raise HarmTraceError(f"beats_per_bar must be from 1 to {MAX_BEATS_PER_BAR}")
        if self.beat_unit not in BEAT_UNITS:
            raise HarmTraceError(f"beat_unit must be one of {', '.join(map(str, BEAT_UNITS))}")
        if self.bars and (self.bars[0] != 0 or not all(a < b for a, b in pairwise((*self.bars, math.inf)))):
            raise HarmTraceError("bars must start at beat 0 and rise")
        if not all(a <= b for a, b in pairwise((0, *(section.beat for section in self.sections), MAX_BEATS))):
            raise HarmTraceError(f"sections must be in order, at beats from 0 to {MAX_BEATS:,}")
        if self.bars and self.bars == Metre.regular(self.beats, self.beats_per_bar).starts:
            object.__setattr__(self, "bars", ())  # so that equal songs compare equal

    @property
    def beats(self) -> float:
        """Gives the length of the song in beats."""
        return math.fsum([event.beats for event in self.chords])

    @property
    def sounding_key(self) -> Key | None:
        """Gives the key that is heard with the capo, if the song has a key."""
        return self.key and self.key.transpose(self.capo)

    @property
    def metre(self) -> Metre:
        """Gives the song's bar lines."""
        return Metre(self.bars, self.beats) if self.bars else Metre.regular(self.beats, self.beats_per_bar)

    def bar_starts(self) -> tuple[float, ...]:
        """Gives the beat at which each bar begins, counted from 0."""
        return self.metre.starts

    def onsets(self) -> list[float]:
        """Gives the beat on which each chord starts."""
        return list(accumulate([event.beats for event in self.chords], initial=0.0))[:-1]

    def chord_bars(self) -> list[int]:
        """Gives the bar in which each chord starts, counted from 1."""
        return list(map(self.metre.bar_at, self.onsets()))

    def records(self) -> list[dict[str, object]]:
        """Gives a row for each chord, in the form that `pandas.DataFrame` takes."""
        return [
            {"bar": bar, "onset": onset, "label": event.chord.harte, "beats": float(event.beats)}
            for bar, onset, event in zip(self.chord_bars(), self.onsets(), self.chords, strict=True)
        ]

    def __repr__(self) -> str:
        bars: list[list[str]] = [[] for _ in self.bar_starts() or self.chords[:1]]
        for bar, event in zip(self.chord_bars(), self.chords, strict=True):
            bars[bar - 1].append(event.chord.symbol)
        chart = " | ".join(" ".join(bar) or "%" for bar in bars[:_SHOWN_BARS]) + " ..." * (
            len(bars) > _SHOWN_BARS
        )
        name = f" {self.title or self.id!r}" if self.title or self.id else ""
        return f"<Song{name}{f' in {self.key.name}' if self.key else ''}: {chart}>"

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """Shows the chart to hypothesis and IPython, which would otherwise list the fields."""
        printer.text(repr(self))

    def transpose(self, semitones: int) -> "Song":
        """Moves every root by one spelled interval, except that a double sharp or flat is respelled."""
        expect("semitones", semitones, Integral, "a whole number")
        if semitones % 12 == 0:
            return (
                evolve(self, melody=transposed_melody(self.melody, semitones, Interval(1)))
                if self.melody
                else self
            )
        chords = {event.chord for event in self.chords if isinstance(event.chord, Chord)}
        key = self.key and self.key.transpose(semitones)
        if self.key and key:
            interval = self.key.tonic.interval_to(key.tonic)
        else:
            interval = _plainest_interval(semitones, [chord.root for chord in chords])
        moved: dict[Chord | NoChord, Chord] = {c: c.on(c.root.up(interval).readable) for c in chords}
        events = (Event(moved.get(e.chord, e.chord), e.beats, e.seconds) for e in self.chords)
        extra = with_pins(self.extra, lambda pin: pin.transpose(semitones))
        extra = with_labelled_keys(extra, lambda old: evolve(old, tonic=old.tonic.up(interval).readable))
        melody = transposed_melody(self.melody, semitones, interval)
        return evolve(self, chords=events, key=key, extra=extra, melody=melody)


def _plainest_interval(semitones: int, roots: list[Pitch]) -> Interval:
    """Spells an interval so that it leaves the fewest accidentals on the roots. Flats win a tie."""
    spellings = (Interval(number, semitones % 12 - Interval(number).semitones) for number in range(8, 0, -1))
    return min(spellings, key=lambda interval: sum(abs(root.up(interval).alter) for root in roots))
