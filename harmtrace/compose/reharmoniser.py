"""Finds other changes for a tune, which keep its bars, its key and its structural chords."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from math import ceil, inf
from random import Random
from typing import Literal, NamedTuple

import attrs

from harmtrace.analysis import Analysis, KeyLike, analyse, as_key, home_key
from harmtrace.compose.changes import changes, written_bars
from harmtrace.compose.devices import DevicesLike, wished_devices
from harmtrace.compose.edits import Edit
from harmtrace.compose.idioms import repertoire_of
from harmtrace.compose.moves import Move
from harmtrace.compose.rewriter import Rewriter
from harmtrace.compose.timeline import merged
from harmtrace.errors import HarmTraceError, expect, expect_count
from harmtrace.formats.arguments import SongLike, as_song, pick
from harmtrace.keys import number_of
from harmtrace.model import Model, ModelLike, load_model
from harmtrace.model.choice import models_for
from harmtrace.model.loader import as_it_is_now
from harmtrace.model.numerals import Numeral
from harmtrace.music import Key, Song
from harmtrace.music.pins import FIELD as PINS
from harmtrace.music.pins import Pin, with_pins

Amount = Literal["light", "medium", "heavy"]

FIELD = "changes"  # of a result's `extra`
MAX_CHORDS, MAX_BARS, MAX_COUNT = 500, 1_000, 100

_FRUITLESS = 6  # tries in a row that give nothing new


class _Boldness(NamedTuple):
    bars_per_change: float
    devices: int  # in one version
    rounds: int  # a later one may build on what an earlier one did
    colour: float
    daring: float


_AMOUNTS = {
    "light": _Boldness(8, 2, 1, 0.7, 0.6),
    "medium": _Boldness(4, 3, 1, 1.5, 0.8),
    "heavy": _Boldness(1.5, 4, 2, 2.5, 1.1),
}


def reharmonise(
    song: SongLike,
    key: KeyLike = None,
    model: ModelLike = None,
    count: int = 3,
    seed: int | Random | None = None,
    *,
    devices: DevicesLike = None,
    bars: tuple[int, int] | None = None,
    section: str | None = None,
    amount: Amount = "medium",
    simplify: bool = False,
) -> list[Song]:
    """Gives up to `count` versions that differ from the song and from each other.

    Each version is built on a few devices, changes repeated bars alike, and fits the melody if the song has
    one. It lists its changes in `extra["changes"]`. `amount` says how much changes, and `simplify` takes
    devices out instead of adding them. `devices` limits which are used, and `bars` (the first and the last)
    or `section` limits where. The same `seed` gives the same versions again.
    """
    expect_count("count", count, MAX_COUNT)
    expect("seed", seed, int | Random | None, "a whole number")
    if not (isinstance(amount, str) and amount in _AMOUNTS):
        raise HarmTraceError(f"amount must be one of {', '.join(_AMOUNTS)}, not {amount!r:.40}")
    song, model = as_song(song, key), as_it_is_now(model)
    if len(song.chords) > MAX_CHORDS or len(song.bar_starts()) > MAX_BARS:
        raise HarmTraceError(f"a song to reharmonise may have {MAX_CHORDS} chords and {MAX_BARS:,} bars")
    spans, named = _spans(song, bars, section), wished_devices(devices, model)
    # Lists speak of single chords, as numerals or a tree do, and will no longer hold.
    extra = {name: each for name, each in song.extra.items() if isinstance(each, str | int | float)}
    original = analyse(attrs.evolve(song, extra=extra), key, model)
    grammar = load_model(original.model if model is None else model)
    if not set(named) <= grammar.devices.keys():
        grammar = max(models_for(model), key=lambda each: len(each.devices.keys() & named))
        original = analyse(original.song, key, model := grammar)
    boldness, random = _AMOUNTS[amount], seed if isinstance(seed, Random) else Random(seed)
    hear = _listener(original, key, model, grammar)
    rewriter = Rewriter(repertoire_of(grammar), hear, random, spans, named, simplify, boldness.colour)
    wanted = ceil(sum(end - start for start, end in spans) / song.beats_per_bar / boldness.bars_per_change)
    possible, ideas = rewriter.moves(original), Counter[str]()
    seen, found, fruitless = {tuple(merged(song.chords))}, list[Song](), 0
    while possible and len(found) < count and fruitless < _FRUITLESS:
        # Where the likely changes are used up, chance gets more say, and so does their number.
        bolder = attrs.evolve(rewriter, daring=boldness.daring * (1 + fruitless))
        most = random.randint(1, wanted + 1) if fruitless else wanted
        analysis, edits = _rewritten(original, bolder, bolder.ranked(possible, ideas), most, boldness)
        fruitless += 1
        if (chords := tuple(merged(analysis.song.chords))) not in seen:
            seen.add(chords)
            found.append(_version(original, analysis.song, edits, len(found) + 1))
            ideas.update({edit.device for edit in edits})
            fruitless = 0
    return found


def _listener(
    original: Analysis, key: KeyLike, model: ModelLike, grammar: Model
) -> Callable[[Song], Analysis | None]:
    """Gives a function that analyses a changed song, or gives None if the home key is no longer the same."""
    is_given = isinstance(as_key(key, grammar), Key) or len(original.song.chords) < 2
    by_ear = None if is_given else number_of(home_key(original.song, "auto", grammar))

    def hear(changed: Song) -> Analysis | None:
        try:
            heard = analyse(attrs.evolve(_repinned(changed, original.song), key=original.key), key, model)
        except HarmTraceError:  # it no longer fits a pin
            return None
        if heard.key != original.key:
            return None
        return heard if is_given or number_of(home_key(changed, "auto", grammar)) == by_ear else None

    return hear


def _rewritten(
    analysis: Analysis, rewriter: Rewriter, ranked: Sequence[Move], most: int, boldness: _Boldness
) -> tuple[Analysis, list[Edit]]:
    """Makes one version. To simplify, any device may go, and so may one that another had covered."""
    devices, edits = inf if rewriter.simplify or rewriter.named else boldness.devices, list[Edit]()
    for left in reversed(range(boldness.rounds + rewriter.simplify)):
        analysis, made = rewriter.rewritten(analysis, ranked, most - len(edits), devices)
        edits += [edit for move in made for edit in move.edits]
        if not (made and left and len(edits) < most):
            break
        ranked = rewriter.ranked(rewriter.moves(analysis))
    return analysis, edits


def _spans(song: Song, bars: tuple[int, int] | None, section: str | None) -> list[tuple[float, float]]:
    pick(song, section=section, bars=bars)  # refuses what the song lacks
    lines = (*song.bar_starts(), song.beats)
    if section is None:
        return [(lines[bars[0] - 1], lines[bars[1]]) if bars else (0, song.beats)]
    ends = (*(each.beat for each in song.sections[1:]), song.beats)
    pairs = zip(song.sections, ends, strict=True)
    return [(each.beat, end) for each, end in pairs if each.name.casefold() == section.casefold()]


def _repinned(changed: Song, original: Song) -> Song:
    """Gives the changed song the original's pins, less the numerals of bars whose chords have changed."""

    if PINS not in original.extra:
        return changed
    new, old = written_bars(changed), written_bars(original)

    def holding(pin: Pin) -> Pin | None:
        same = new[pin.first - 1 : pin.last] == old[pin.first - 1 : pin.last]
        return pin if same or not Numeral.parse(pin.value) else None

    extra = with_pins(original.extra, holding)
    return changed if extra == changed.extra else attrs.evolve(changed, extra=extra)


def _version(original: Analysis, changed: Song, edits: Sequence[Edit], number: int) -> Song:
    song = original.song
    return attrs.evolve(
        changed,
        id=f"{song.id or 'song'}-reharmonised-{number}",
        title=f"{song.title} (reharmonised {number})" if song.title else f"Reharmonised {number}",
        extra={**changed.extra, FIELD: changes(song, changed, edits)},
    )
