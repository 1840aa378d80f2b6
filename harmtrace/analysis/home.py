"""Choosing the home key, among the modes that a model has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import log2
from typing import Literal, NamedTuple, TypeAlias

from harmtrace.errors import expect
from harmtrace.generic import COST_PER_BIT, Setting, parse
from harmtrace.keys import HOMES_KEPT, KeyFinder, KeyGuess, number_of
from harmtrace.model import Major, Minor, Model
from harmtrace.model.key_features.home import FEWEST_CHORDS, centre
from harmtrace.model.vocabulary.modes import Sound
from harmtrace.music import Key, Song
from harmtrace.music.held import Held

KeyLike: TypeAlias = Key | str | None
KeySource: TypeAlias = Literal["given", "file", "estimated"]
KeyChoice: TypeAlias = Key | Literal["auto"] | None

_TONICS_TRIED = 4  # for each mode
_STATED_BITS, _STRAY_BITS = 4, 1  # for the file's key, and for each chord from outside the scale


def as_key(key: KeyLike, model: Model) -> KeyChoice:
    """Reads a user's choice of key, which may be "auto" or None. It must be in a mode of the model."""
    expect("key", key, Key | str | None, "a Key, its name or 'auto'")
    if key is None:
        return None
    return "auto" if isinstance(key, str) and key.lower() == "auto" else model.key(key)


class Home(NamedTuple):
    """A song's home key, and how it is known."""

    key: Key
    source: KeySource
    guesses: tuple[KeyGuess, ...] = ()  # the likeliest keys, best first; none where the key was given
    centred: bool = False  # whether the key is only the chord that the others circle

    def moved_to(self, key: Key) -> Home:
        """Puts another key first, which keeps whatever chance it had."""
        others = [guess for guess in self.guesses if number_of(guess.key) != number_of(key)]
        chance = sum((guess.confidence for guess in self.guesses if guess not in others), 0.0)
        return Home(key, "estimated", (KeyGuess(key, chance), *others))


def home_key(song: Song, key: KeyLike, model: Model) -> Key:
    """Gives the key that is given, or else the likeliest."""
    heard = Held.of(song).heard
    return find_home(heard, as_key(key, model), model, KeyFinder(heard, model)).key


def find_home(song: Song, key: KeyChoice, model: Model, finder: KeyFinder) -> Home:
    """Finds the home key, unless `key` gives it. The file's key is evidence, unless `key` is "auto"."""
    if isinstance(key, Key):
        return Home(key, "given")
    stated = None if key else song.key
    if set(model.own_modes) == {Major, Minor}:
        guesses = tuple(finder.ranked(stated, HOMES_KEPT))
        if model.modulations and _is_never_heard(guesses, finder):
            guesses = _heard_guesses(finder)
    else:
        guesses = _in_own_modes(song, stated, model, finder)
    home = Home(guesses[0].key, "estimated", guesses)
    if model.modulations and (circled := centre(finder.spans, number_of(home.key))):
        home = home.moved_to(circled)._replace(centred=True)
    home = home.moved_to(_with_its_mode(home.guesses, stated, model, finder))._replace(centred=home.centred)
    return home._replace(source="file") if stated and stated.plain == home.key.plain else home


def _is_never_heard(guesses: Sequence[KeyGuess], finder: KeyFinder) -> bool:
    """Tells whether every chord would be in some other key than the first, as when a file's key is wrong."""
    return bool(finder.spans) and number_of(guesses[0].key) not in finder.likeliest(finder.local(guesses))


def _heard_guesses(finder: KeyFinder) -> tuple[KeyGuess, ...]:
    """Ranks the keys by the chords alone, and shares out the chance of any leader that is never heard."""
    ranked = finder.ranked()
    for first in range(HOMES_KEPT):
        total = sum(guess.confidence for guess in ranked[first:])
        guesses = tuple(KeyGuess(key, chance / total) for key, chance in ranked[first : first + HOMES_KEPT])
        if not _is_never_heard(guesses, finder):
            return guesses
    return tuple(ranked[:HOMES_KEPT])


def _in_own_modes(song: Song, stated: Key | None, model: Model, finder: KeyFinder) -> tuple[KeyGuess, ...]:
    # The key finder knows only major and minor. It proposes tonics, and the model's own costs decide.
    guesses, bits = finder.ranked(stated), {}
    at_home = Setting(evidence=lambda context: None if context[0] is None else ())
    for mode in model.own_modes:
        alike = [guess for guess in guesses if guess.key.is_minor == mode.key().is_minor]
        for guess in alike[:_TONICS_TRIED]:
            home = mode.key(guess.key.tonic)
            cost = parse(
                model, [t.leaf for t in model.tokens(song.chords, home)], model.start(home), at_home
            ).cost
            strays = sum(not home.holds(chord.root.pc, chord.semitones) for chord in finder.distinct)
            bits[home] = log2(guess.confidence + 1e-9) - cost / COST_PER_BIT - _STRAY_BITS * strays
            bits[home] += _STATED_BITS * (home == stated)
    odds = {home: 2 ** (score - max(bits.values())) for home, score in bits.items()}
    kept = sorted(odds, key=lambda home: -odds[home])[:HOMES_KEPT]
    return tuple(KeyGuess(home, odds[home] / sum(odds.values())) for home in kept)


def _with_its_mode(guesses: Sequence[KeyGuess], stated: Key | None, model: Model, finder: KeyFinder) -> Key:
    """Gives the first key in its church mode, where the file names one or the chords keep to one."""
    key = guesses[0].key
    if stated and stated != stated.plain and number_of(stated) == number_of(key) and model.knows(stated):
        return stated
    modes = [mode for mode in model.modes if mode.telltale and mode.is_minor() == key.is_minor]
    if not modes or len(finder.spans) < FEWEST_CHORDS:
        return key
    time, home = defaultdict[Sound, float](float), number_of(key)
    for span, local in zip(finder.spans, finder.likeliest(finder.local(guesses)), strict=True):
        if local == home:
            time[(span.root - home) % 12, span.chord.semitones] += round(span.length, 2)
    # Where the file says minor, the Aeolian mode is no news.
    shown = (
        mode for mode in modes if mode.shows_in(time) and not (stated and stated.scale == mode.key().scale)
    )
    return next((mode.key(key.tonic) for mode in shown), key)
