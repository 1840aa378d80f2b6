"""From a song to its analysis: it is heard, charted and annotated."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from harmtrace.analysis.alternatives import MAX_CHORDS_TRIED, alternatives
from harmtrace.analysis.evidence import Masks, hear
from harmtrace.analysis.home import KeyLike
from harmtrace.analysis.pins import PinsLike, given_pins, obeying
from harmtrace.analysis.result import Analysis
from harmtrace.analysis.trees import analyses
from harmtrace.errors import expect_count
from harmtrace.formats.arguments import SongLike, SongsLike, as_song, as_songs
from harmtrace.model import ModelLike, load_model

_PARSES_PER_READING = 50


def analyse(song: SongLike, key: KeyLike = None, model: ModelLike = None, pins: PinsLike = None) -> Analysis:
    """Explains one song: its key, its tree, and what each chord does.

    `song` is a `Song`, or chords as text or in a list. `key` fixes the home key. Without it the file's key
    counts as evidence, and with "auto" it does not. `model` is a model or its name. By default the chords
    choose one.
    `pins` fix the key of some bars, as in "5-8=F", or the numeral of a chord, as in "12=V7/ii".

    >>> [chord.numeral for chord in analyse("Dm7 G7 Cmaj7").chords]
    ['ii7', 'V7', 'Imaj7']
    """
    return next(readings(song, key, model, pins))


def analyse_together(songs: SongsLike, key: KeyLike = None, model: ModelLike = None) -> list[Analysis]:
    """Gives what `analyse` gives for each of some songs."""
    chosen = None if model is None else load_model(model)
    return [analyse(song, key, chosen) for song in as_songs(songs)]


def best_readings(
    song: SongLike, count: int, key: KeyLike = None, model: ModelLike = None, pins: PinsLike = None
) -> list[Analysis]:
    """Gives up to `count` analyses that differ in some key, numeral or function, the best first."""
    expect_count("count", count)
    song, found = as_song(song, key), dict[object, Analysis]()
    affordable = max(MAX_CHORDS_TRIED // max(len(song.chords), 1), 1)
    for analysis in islice(readings(song, key, model, pins), min(count * _PARSES_PER_READING, affordable)):
        found.setdefault(tuple(chord.reading for chord in analysis.chords), analysis)
        if len(found) == count:
            break
    best, *others = found.values()
    return [best, *sorted(others, key=lambda analysis: analysis.cost)]


def readings(
    song: SongLike, key: KeyLike = None, model: ModelLike = None, pins: PinsLike = None
) -> Iterator[Analysis]:
    """Gives the song's analyses, from the cheapest up."""
    song = as_song(song, key)
    pinned = given_pins(song, pins)
    hearing, masks = hear(song, key, model), Masks()
    if pinned:
        hearing, masks = obeying(pinned, hearing)
    found = analyses(hearing, masks)
    yield (best := next(found))
    # In a model with time or keys, the next cheapest trees would only group the same chords in other ways.
    yield from alternatives(best, hearing, masks) if hearing.model.joins or hearing.follows_keys else found
