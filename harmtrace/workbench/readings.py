"""The other readings of a passage, each with the pins that would choose it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple, TypeAlias

from attrs import evolve

from harmtrace.analysis import Analysis, analyse
from harmtrace.errors import HarmTraceError
from harmtrace.music import Chord, Key, Song
from harmtrace.music.excerpts import pick
from harmtrace.music.pins import Pin
from harmtrace.render.symbols import engraved, numeral_row
from harmtrace.render.templates import macro
from harmtrace.render.text.stats import percent
from harmtrace.workbench import tunes
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.requests import Passage

_LIKELY, _OTHER_KEYS, _OFFERED = 4, 3, 5  # readings that are tried for each reason, and offered in all

Reading: TypeAlias = tuple[tuple[Key, str | None], ...]  # for each chord of a passage


class ReadingView(NamedTuple):
    """A reading as the numerals in each of its keys. `pins` are all that the tune has if it is chosen."""

    areas: list[tuple[str, str]]
    chance: str
    pins: str
    current: bool


class ChoicesView(NamedTuple):
    """What can be done with a passage. To name a key, pin each of `places` after the `other_pins`."""

    readings: list[ReadingView]
    other_pins: str
    places: list[str]
    pinned: bool


class _Places:
    """The places of a passage's chords, as pins name them."""

    def __init__(self, song: Song, chords: range) -> None:
        self.chords, self._bars = chords, song.chord_bars()
        sounding = (at for at, event in enumerate(song.chords) if isinstance(event.chord, Chord))
        self._in_bar = {bar: list(run) for bar, run in groupby(sounding, self._bars.__getitem__)}
        self.sounding = [at for run in self._in_bar.values() for at in run if at in chords]

    def of_chord(self, at: int, value: str) -> Pin:
        neighbours = self._in_bar[bar := self._bars[at]]
        return Pin(bar, bar, neighbours.index(at) + 1 if neighbours[1:] else None, value)

    def key_pins(self, key_of: Callable[[int], str]) -> list[Pin]:
        """Pins each chord to its key, in as few pins as will do."""
        pins: list[Pin] = []
        for bar, run in groupby(self.sounding, self._bars.__getitem__):
            chords = list(run)
            if chords != self._in_bar[bar] or len(set(map(key_of, chords))) > 1:
                pins += [self.of_chord(at, key_of(at)) for at in chords]
            elif pins and not pins[-1].chord and pins[-1].value == key_of(chords[0]):
                pins[-1] = pins[-1]._replace(last=bar)
            else:
                pins.append(Pin(bar, bar, None, key_of(chords[0])))
        return pins

    def outside(self, pins: Sequence[Pin]) -> Iterator[Pin]:
        """Cuts the passage out of some pins."""
        first, last = self._bars[self.chords[0]], self._bars[self.chords[-1]]
        inside = {self.of_chord(at, "")[:3] for at in self.sounding}
        for pin in pins:
            if pin.chord:
                yield from [pin] * (pin[:3] not in inside)
                continue
            if pin.first < first:
                yield pin._replace(last=min(pin.last, first - 1))
            if pin.last > last:
                yield pin._replace(first=max(pin.first, last + 1))


def choices(bench: Bench, passage: Passage) -> str:
    """Gives the list of a passage's readings. Their probabilities ignore any pins on the passage itself."""
    song = tunes.first_song(bench, tunes.read(bench, passage))
    shown, pins, _ = tunes.analysed(bench, passage, song)
    places = _Places(song, tunes.chords_of(passage, song))
    others, model = list(places.outside(pins)), bench.models.named(passage.model)

    def under(more: list[Pin]) -> Analysis:
        return tunes.with_pins(song, passage.key, model, [*others, *more])

    def reading_in(analysis: Analysis) -> Reading:
        return tuple((analysis.chords[at].key, analysis.chords[at].numeral) for at in places.chords)

    free = shown if others == pins else under([])
    chances = dict(free.passage_readings(passage.first, passage.last))
    likely = (_pins_for(reading, places, under) for reading in islice(chances, _LIKELY))
    in_other_keys = (places.key_pins(_always(key)) for key in (free.key, *_keys_alone(free, places.chords)))
    offered = {reading_in(shown): pins}
    for more in filter(None, (*likely, *in_other_keys)):
        with suppress(HarmTraceError):
            offered.setdefault(reading_in(under(more)), [*others, *more])
    shift = tunes.shift_in(passage, song)
    views = [
        ReadingView(
            _areas(reading, shift), _chance(chances.get(reading, 0)), tunes.listed(pinned), pinned is pins
        )
        for reading, pinned in sorted(offered.items(), key=lambda each: -chances.get(each[0], 0))
    ]
    views = [view for at, view in enumerate(views) if at < _OFFERED or view.current]
    key_places = [str(pin).removesuffix("=") for pin in places.key_pins(lambda _: "")]
    return str(
        macro("workbench/passage", "choices")(
            ChoicesView(views, tunes.listed(others), key_places, others != pins)
        )
    )


def _always(key: Key) -> Callable[[int], str]:
    return lambda _: key.symbol


def _pins_for(reading: Reading, places: _Places, under: Callable[[list[Pin]], Analysis]) -> list[Pin]:
    """Pins the keys, and then only those numerals that the keys leave open. It gives none if they fail."""
    wanted = dict(zip(places.chords, reading, strict=True))
    pins, open_numerals = places.key_pins(lambda at: wanted[at][0].symbol), list(places.sounding)
    try:
        while True:
            chords = under(pins).chords
            if (
                at := next((at for at in open_numerals if chords[at].numeral != wanted[at][1]), None)
            ) is None:
                return pins
            open_numerals.remove(at)
            pins.append(places.of_chord(at, str(wanted[at][1])))
    except HarmTraceError:
        return []


def _keys_alone(analysis: Analysis, chords: range) -> list[Key]:
    """Gives the likeliest keys of a passage's bars and the next one, as if nothing else had been heard."""
    first, last = tunes.bars_of(chords, song := analysis.song)
    bars = first, min(last + (first == last), len(song.bar_starts()))
    return [
        guess.key for guess in analyse(pick([evolve(song, extra={})], bars=bars), "auto").keys[:_OTHER_KEYS]
    ]


def _areas(reading: Reading, shift: int) -> list[tuple[str, str]]:
    return [
        (
            engraved(key.transpose(shift).name),
            engraved(numeral_row(each for (_, each), _ in groupby(run) if each)),
        )
        for key, run in groupby(reading, lambda chord: chord[0])
    ]


def _chance(probability: float) -> str:
    """A probability is counted in some hundreds of trees, which cannot show that it is 0 or 1."""
    return percent(min(max(probability, 0.001), 0.999))
