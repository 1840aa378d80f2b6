"""Generates whole pieces, with a form, from the rules of a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from random import Random
from typing import cast

from harmtrace.analysis import analyse, home_key
from harmtrace.compose.devices import DevicesLike, wished_devices
from harmtrace.compose.forms import FormSection, Phrase, form_named, parts_of
from harmtrace.compose.idioms import repertoire_of
from harmtrace.compose.phrases import BEATS, Composer
from harmtrace.compose.soundness import is_sound
from harmtrace.compose.timeline import BarLines, between, laid, merged
from harmtrace.errors import HarmTraceError, expect
from harmtrace.generic import GrammarError, sample
from harmtrace.keys import number_of
from harmtrace.model import Dom, Model, ModelLike, Ton, load_model, name_of, realise
from harmtrace.music import Chord, Event, Key, NoChord, SectionStart, Song

_ATTEMPTS, _TREES = 24, 500


def generate(
    key: Key | str = "C",
    model: ModelLike = None,
    bars: int | None = None,
    seed: int | Random | None = None,
    *,
    form: str | None = None,
    devices: DevicesLike = None,
) -> Song:
    """Composes a piece in four that has exactly so many bars, needs no repair and ends with a cadence.

    `form` is "AABA" or "ABAC", of 32 bars, or "blues", of 12. Without a form there are 16 bars. The piece
    uses each of `devices`, such as "backdoor". A blues with a turnaround ends on that, and so leads back to
    its top. The same `seed` gives the same piece again.
    """
    expect("seed", seed, int | Random | None, "a whole number")
    form, model = form_named(form), load_model(model)
    key, named = model.key(key), wished_devices(devices, model)
    turnarounds = {name_of(rule) for rule in model.turnarounds}.intersection(named)
    parts = parts_of(form, bars, turns=bool(turnarounds))
    random = seed if isinstance(seed, Random) else Random(seed)
    composer = Composer(repertoire_of(model), key, random)
    length = sum(phrase.bars for part in parts for phrase in part.phrases)
    ending: list[str | None] = [Dom.function, Ton.function]
    if form == "blues" or Dom.function not in composer.repertoire.functions(key):
        # A modal grammar may come home without a dominant, and so may the blues.
        ending = [Dom.function if parts[-1].phrases[-1].role == "open blues" else Ton.function]
    for attempt in range(_ATTEMPTS):
        song = _planned(composer, parts, named, turnarounds)
        needs_clear_key = attempt < _ATTEMPTS // 3 and length >= 8
        if (
            song
            and (not needs_clear_key or _is_plainly_in(song, key, model))
            and _is_acceptable(song, model, ending, named)
        ):
            return song
    for song in () if form or named else _drawn(key, model, length, random):
        if _is_acceptable(song, model, ending, named):
            return song
    having = f" and has {' and '.join(named)}" if named else ""
    piece = f"piece of {length} bars in {key.name}"
    raise HarmTraceError(
        f"the {model.name} model gave no {piece} that ends with a cadence{having}"
        + ": try more bars, another form or a key in another mode" * bool(named)
    )


def _planned(
    composer: Composer, parts: Sequence[FormSection], devices: Sequence[str], turnarounds: set[str]
) -> Song | None:
    phrases = list(dict.fromkeys(phrase for part in parts for phrase in part.phrases))
    # A turnaround needs a phrase that leads on.
    leading_on = [phrase for phrase in phrases if phrase.role != "closed"] or phrases
    hosts = {name: composer.random.choice(leading_on if name in turnarounds else phrases) for name in devices}
    written: dict[Phrase, list[Event]] = {}
    for phrase in phrases:
        opening = between(Song(written[phrases[0]]), 0, BEATS * phrase.bars / 2) if phrase.answers else []
        written[phrase] = composer.phrase(
            phrase, [name for name in devices if hosts[name] == phrase], opening
        )
        if not written[phrase]:
            return None
    sections = [merged(event for phrase in part.phrases for event in written[phrase]) for part in parts]
    starts = accumulate((sum(event.beats for event in section) for section in sections), initial=0.0)
    return Song(
        [event for section in sections for event in section],
        key=composer.key,
        sections=tuple(SectionStart(p.name, beat) for p, beat in zip(parts, starts, strict=False) if p.name),
    )


def _drawn(key: Key, model: Model, bars: int, random: Random) -> Iterator[Song]:
    """Draws whole trees, for a model whose pieces fit none of the plans."""
    grid = BarLines(Song([Event(NoChord(), BEATS * bars)]))
    for _ in range(_TREES):
        with suppress(GrammarError):
            tree = sample(model, random, model.start(key), min_leaves=bars, max_leaves=2 * bars)
            chords = [cast(Chord, event.chord) for event in realise(tree, key, model).chords]
            if chords and chords[-1].root == key.tonic:
                yield Song(laid(chords, grid.spread(len(chords), 0, BEATS * bars), BEATS * bars), key=key)


def _is_plainly_in(song: Song, key: Key, model: Model) -> bool:
    """Tells whether a listener who is not told the key would find it."""
    return number_of(home_key(song, "auto", model)) == number_of(key)


def _is_acceptable(song: Song, model: Model, ending: list[str | None], devices: Sequence[str]) -> bool:
    analysis = analyse(song, song.key, model)
    return (
        [chord.function for chord in analysis.chords[-len(ending) :]] == ending
        and analysis.chords[-1].key == song.key
        and is_sound(analysis)
        and set(devices) <= {device.name for device in analysis.devices()}
    )
