"""Transposing a song by its key areas."""

from contextlib import suppress
from numbers import Integral

from attrs import evolve

from harmtrace.analysis.analyse import analyse
from harmtrace.errors import HarmTraceError, expect
from harmtrace.formats.arguments import SongLike, as_song
from harmtrace.model import ModelLike
from harmtrace.music import Key, Song
from harmtrace.music.pins import FIELD, pins_in
from harmtrace.music.spelling import spelt_by_key


def transposed(song: SongLike, semitones: int, model: ModelLike = None) -> Song:
    """Gives the song so many semitones higher, each key area spelt readably. Its key and pins follow."""
    expect("semitones", semitones, Integral, "a whole number")
    song = as_song(song)
    if semitones % 12 == 0:
        return song
    # Pins may be meant for another model, and one that cannot be obeyed is no reason not to transpose.
    analysis = analyse(evolve(song, extra={}), model=model)
    keys, bars, pins = [chord.key for chord in analysis.chords], song.chord_bars(), song.extra.get(FIELD)
    for pin in pins_in(pins) if isinstance(pins, str) else ():
        with suppress(HarmTraceError):  # it is a numeral
            pinned = Key.parse(pin.value)
            keys = [
                pinned if pin.first <= bar <= pin.last else key for bar, key in zip(bars, keys, strict=True)
            ]
    return spelt_by_key(song, semitones, analysis.key, keys)
