"""Pins fix the key of some bars, or the numeral of one chord. They become masks on the chart."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from harmtrace.analysis.alternatives import rules_near
from harmtrace.analysis.annotate import Pinned
from harmtrace.analysis.evidence import Hearing, Masks
from harmtrace.analysis.home import Home
from harmtrace.analysis.result import Analysis
from harmtrace.analysis.trees import analyses
from harmtrace.errors import HarmTraceError, expect
from harmtrace.keys import KeyFinder, number_of
from harmtrace.model.numerals import Notation
from harmtrace.music import Chord, Key, Song
from harmtrace.music.held import Held
from harmtrace.music.kinds import sounding
from harmtrace.music.pins import FIELD, Pin, pins_in

PinsLike: TypeAlias = str | Iterable[str] | None

_LEAD_IN = 2  # bars before a pin, which may take its key
_TRIES_PER_NUMERAL = 40


def given_pins(song: Song, pins: PinsLike) -> list[Pin]:
    """Gives the song's own pins, and then the caller's, which win."""
    if pins is None and FIELD not in song.extra:
        return []
    expect("pins", pins, Iterable | None, "text such as '5-8=F', or a list of it")
    texts = [song.extra.get(FIELD, ""), *([pins] if isinstance(pins, str) else pins or ())]
    for text in texts:
        expect("a pin", text, str, "text such as '5-8=F'")
    return [pin for text in texts for pin in pins_in(text)]


def obeying(pins: Sequence[Pin], unpinned: Hearing) -> tuple[Hearing, Masks]:
    """Gives the masks under which the pins hold, and every chord far from them keeps the key that it had."""
    model, held = unpinned.model, Held.of(unpinned.held.written, pins)
    before = next(analyses(unpinned, Masks())).chords
    had = {at: before[run[0]].key for at, run in enumerate(held.runs) if before[run[0]].status != "skipped"}
    wishes = _Wishes(held.heard, had)
    for pin in pins:
        try:
            wishes.add(pin, unpinned)
        except HarmTraceError as error:
            raise error.at(f"pin {pin}") from None
    keys, home = wishes.keys(), wishes.home(unpinned.home)
    for at, key in wishes.named.items():
        if not model.modulations and number_of(key) != number_of(home.key):
            cause = f"the {model.name} model cannot change key, so it cannot read this in {key.name}"
            raise HarmTraceError(cause, f"pin {wishes.pins[at]}")
    breaks = {
        at for at in keys if keys.get(at - 1) != keys[at] or wishes.pins.get(at - 1) != wishes.pins.get(at)
    }
    hearing = Hearing(held, model, KeyFinder(held.heard, model), home, breaks)
    masks = Masks(keys, pins=Pinned(frozenset(wishes.pins), wishes.named, wishes.numerals))
    for at in sorted(wishes.numerals):
        masks = _with_numeral(hearing, masks, at, wishes.pins[at])
    return hearing, masks


class _Wishes:
    """What the pins ask of each heard chord. A later pin overrules an earlier one."""

    def __init__(self, song: Song, had: dict[int, Key]) -> None:
        self._song, self._bars, self._had = song, song.chord_bars(), had
        self.pins: dict[int, Pin] = {}
        self.named: dict[int, Key] = {}
        self.numerals: dict[int, str] = {}
        self._allowed: dict[int, set[int]] = {}

    def add(self, pin: Pin, hearing: Hearing) -> None:
        chords = self._chords(pin)
        if hearing.model.notation.parse(pin.value, hearing.home.key):
            at, tonic = self._bearer(hearing.model.notation, pin, chords)
            self.pins[at], self.numerals[at] = pin, pin.value
            if at not in self.named or self.named[at].tonic.pc != tonic:
                self.named.pop(at, None)
                self._allowed[at] = {tonic, 12 + tonic}
        else:
            key = hearing.model.key(pin.value)
            for at in chords:
                self.pins[at], self.named[at], self._allowed[at] = pin, key, {number_of(key)}

    def keys(self) -> dict[int, set[int]]:
        """Gives the keys that each chord may be in."""
        found = {at: {number_of(key)} for at, key in self._had.items()}
        for first in (at for at, pin in self.pins.items() if self.pins.get(at - 1) != pin):
            at = first - 1
            while at >= 0 and at not in self.pins and self._bars[at] >= self.pins[first].first - _LEAD_IN:
                found.get(at, set()).update(self._allowed[first])
                at -= 1
        return found | self._allowed

    def home(self, before: Home) -> Home:
        """The home key stays, unless it was not given and the pins leave it no chord."""
        keys = self._had | self.named
        if (
            before.source == "given"
            or not self.named
            or number_of(before.key) in map(number_of, keys.values())
        ):
            return before
        return before.moved_to(Counter(self.named.values()).most_common(1)[0][0])

    def _chords(self, pin: Pin) -> dict[int, Chord]:
        events, count = self._song.chords, len(self._song.bar_starts())
        if not 1 <= pin.first <= pin.last <= count:
            raise HarmTraceError(f"the song has bars 1 to {count}")
        held = [at for at, bar in enumerate(self._bars) if bar < pin.first][-1:]
        inside = [at for at, bar in enumerate(self._bars) if pin.first <= bar <= pin.last] or held
        chords = {at: chord for at in inside if isinstance(chord := events[at].chord, Chord)}
        if pin.chord:
            chords = dict(list(chords.items())[pin.chord - 1 : pin.chord])
        if not chords:
            raise HarmTraceError("there is no such chord")
        return chords

    def _bearer(self, notation: type[Notation], pin: Pin, chords: dict[int, Chord]) -> tuple[int, int]:
        """Gives the chord in the bar that can have this numeral, and the tonic that it then has."""
        if pin.first != pin.last:
            raise HarmTraceError("a numeral belongs to one bar")
        tonics = {
            at: (sounding(chord).root.pc - numeral.degree) % 12
            for at, chord in chords.items()
            if (numeral := notation.parse(pin.value, self._had[at])) and numeral.suits(chord)
        }
        in_key = [at for at, tonic in tonics.items() if tonic == self._had[at].tonic.pc]
        if len(set(tonics.values())) > 1 and not in_key:
            raise HarmTraceError(
                f"it could be any of several chords: say which, as in {pin.first}.2={pin.value}"
            )
        if not tonics:
            raise HarmTraceError(f"{' '.join(map(str, chords.values()))} cannot be {pin.value}")
        return (at := (in_key or list(tonics))[0]), tonics[at]


def _with_numeral(hearing: Hearing, masks: Masks, at: int, pin: Pin) -> Masks:
    """Rules out more and more rules near a chord, until it and those before it have their numerals."""
    wanted = {hearing.held.runs[each][0]: text for each, text in masks.pins.numerals.items() if each <= at}
    written = hearing.held.runs[at][0]

    def obeys(analysis: Analysis) -> bool:
        is_written_as = hearing.model.notation.is_written_as
        return all(is_written_as(analysis.chords[each].numeral, text) for each, text in wanted.items())

    queue, tried, possible = deque([masks.vetoes]), {masks.vetoes}, set[str | None]()
    for _ in range(_TRIES_PER_NUMERAL):
        if not queue:
            break
        vetoes = queue.popleft()
        analysis = next(analyses(hearing, masks._replace(vetoes=vetoes)))
        if obeys(analysis):
            return masks._replace(vetoes=vetoes)
        if analysis.chords[written].status == "parsed":
            possible |= {analysis.chords[written].numeral, analysis.chords[written].also}
        wider = [
            each for rule in rules_near(analysis, written) if (each := vetoes | {(rule, at)}) not in tried
        ]
        queue += wider
        tried.update(wider)
    options = ", ".join(sorted(filter(None, possible))) or "nothing in that key"
    cause = f"no rule of {hearing.model.name} gives this chord that numeral here; it can be {options}"
    raise HarmTraceError(cause, f"pin {pin}")
