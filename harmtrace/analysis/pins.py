"""Pins: a user's word on the key of some bars, or on the numeral of one chord."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.errors import HarmTraceError, expect
from harmtrace.keys import number_of
from harmtrace.model import Model
from harmtrace.model.numerals import Numeral
from harmtrace.music import Chord, Key, Song
from harmtrace.music.kinds import sounding
from harmtrace.music.pins import FIELD, Pin, pins_in

PinsLike: TypeAlias = str | Iterable[str] | None


class NumeralPin(NamedTuple):
    pin: Pin
    numeral: Numeral

    def holds(self, chord: AnnotatedChord) -> bool:
        return any(text and Numeral.parse(text) == self.numeral for text in (chord.numeral, chord.also))


class Pins(NamedTuple):
    """By chord: the keys that it may be in, as 12 * minor + tonic, and its numeral."""

    keys: dict[int, list[int]]
    named: dict[int, tuple[Pin, Key]]
    numerals: dict[int, NumeralPin]

    def unmet(self, chords: Sequence[AnnotatedChord]) -> set[int]:
        """The pinned chords that are read otherwise."""
        misnamed = {at for at, pin in self.numerals.items() if not pin.holds(chords[at])}
        return misnamed | {at for at, keys in self.keys.items() if number_of(chords[at].key) not in keys}


def given_pins(song: Song, pins: PinsLike) -> list[Pin]:
    """The song's own, and then the caller's, which win."""
    if pins is None and FIELD not in song.extra:
        return []
    expect("pins", pins, Iterable | None, "text such as '5-8=F', or a list of it")
    texts = [song.extra.get(FIELD, ""), *([pins] if isinstance(pins, str) else pins or ())]
    for text in texts:
        expect("a pin", text, str, "text such as '5-8=F'")
    return [pin for text in texts for pin in pins_in(text)]


def placed(pins: Sequence[Pin], song: Song, model: Model, unpinned: Sequence[AnnotatedChord]) -> Pins:
    found, bars, count = Pins({}, {}, {}), song.chord_bars(), len(song.bar_starts())
    for pin in pins:
        try:
            if not 1 <= pin.first <= pin.last <= count:
                raise HarmTraceError(f"the song has bars 1 to {count}")
            held = [at for at, bar in enumerate(bars) if bar < pin.first][-1:]
            inside = [at for at, bar in enumerate(bars) if pin.first <= bar <= pin.last] or held
            chords = {at: chord for at in inside if isinstance(chord := song.chords[at].chord, Chord)}
            if pin.chord:
                chords = dict(list(chords.items())[pin.chord - 1 : pin.chord])
            if not chords:
                raise HarmTraceError("there is no such chord")
            if numeral := Numeral.parse(pin.value):
                at, tonic = _bearer(numeral, pin, chords, unpinned)
                found.numerals[at] = NumeralPin(pin, numeral)
                if found.keys.get(at, [-1])[0] % 12 != tonic or at not in found.named:
                    found.keys[at] = [tonic, 12 + tonic]
                    found.named.pop(at, None)
            else:
                key = model.key(pin.value)
                found.keys.update({at: [number_of(key)] for at in chords})
                found.named.update(dict.fromkeys(chords, (pin, key)))
        except HarmTraceError as error:
            raise error.at(f"pin {pin}") from None
    return found


def _bearer(
    numeral: Numeral, pin: Pin, chords: dict[int, Chord], unpinned: Sequence[AnnotatedChord]
) -> tuple[int, int]:
    """The chord in the bar that can have this numeral, and the tonic that it then has."""
    if pin.first != pin.last:
        raise HarmTraceError("a numeral belongs to one bar")
    tonics = {at: (sounding(c).root.pc - numeral.degree) % 12 for at, c in chords.items() if numeral.suits(c)}
    in_key = [at for at, tonic in tonics.items() if tonic == unpinned[at].key.tonic.pc]
    if len(set(tonics.values())) > 1 and not in_key:
        raise HarmTraceError(f"it could be any of several chords: say which, as in {pin.first}.2={pin.value}")
    if not tonics:
        raise HarmTraceError(f"{' '.join(map(str, chords.values()))} cannot be {pin.value}")
    return (at := (in_key or list(tonics))[0]), tonics[at]
