"""An analysis as a transposing instrument reads it."""

from typing import NamedTuple

from attrs import evolve

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.analysis.surroundings import InSong
from harmtrace.errors import HarmTraceError
from harmtrace.keys import spelled
from harmtrace.music import Chord, Event, Key, Song
from harmtrace.music.spelling import spelt_by_key

# Each instrument is written so many semitones above its sound, octaves aside.
INSTRUMENTS = {"C": 0, "Bb": 2, "Eb": 9, "F": 7}


class Part(NamedTuple):
    """An analysis as one player reads it.

    `label` names it on the page, as in "Bb part". `sounds` is the number of semitones from what is written
    to what is heard. If the song is a version of an `original`, the sheet shows the old chords over the new.
    """

    analysis: Analysis
    label: str = ""
    sounds: int = 0
    original: Song | None = None

    @classmethod
    def of(cls, value: "Analysis | Part") -> "Part":
        """Gives a part as it is, and an analysis as a part without a label or a transposition."""
        return value if isinstance(value, Part) else cls(value)


def instrument_named(name: str) -> str:
    """Gives the usual spelling of an instrument's key, and refuses one that has no part."""
    if (found := name.replace("♭", "b").capitalize()) not in INSTRUMENTS:
        raise HarmTraceError(f"there is no part in {name!r}: choose from {', '.join(INSTRUMENTS)}")
    return found


def part_for(analysis: Analysis, instrument: str) -> Part:
    """Transposes an analysis for an instrument in "C", "Bb", "Eb" or "F".

    The numerals stay as they are, so that a band's parts agree. A capo is taken into the key.
    """
    name = instrument_named(instrument)
    without_capo = evolve(analysis, song=evolve(analysis.song, capo=0))
    return Part(
        moved(without_capo, analysis.song.capo + INSTRUMENTS[name]), label_of(name), -INSTRUMENTS[name]
    )


def label_of(instrument: str) -> str:
    """Gives the heading of the part for an instrument in this key."""
    return f"{instrument} part" if INSTRUMENTS[instrument] else "Concert pitch"


def moved(analysis: Analysis, semitones: int) -> Analysis:
    """Gives the same reading of the song, so many semitones higher."""
    if semitones % 12 == 0:
        return analysis
    song = spelt_by_key(analysis.song, semitones, analysis.key, [chord.key for chord in analysis.chords])
    pairs = list(zip(analysis.chords, song.chords, strict=True))
    areas: dict[Key, list[Chord]] = {}
    for chord, event in sorted(pairs, key=lambda pair: not pair[0].at_rest):
        if isinstance(event.chord, Chord):
            areas.setdefault(chord.key, []).append(event.chord)

    def moved_key(key: Key) -> Key:
        """Transposes a key, and spells it as its tonic chord is now spelt."""
        tonic = (key.tonic.pc + semitones) % 12
        return spelled(tonic, key.mode, areas.get(key, []), None, key.own_scale)

    def transposed(chord: AnnotatedChord, event: Event) -> AnnotatedChord:
        if (pivot := chord.pivot) and (scale := chord.chord_scale):
            chord = evolve(
                chord,
                in_song=InSong(
                    chord.cadence, pivot._replace(key=moved_key(pivot.key)), scale.name, chord.sung
                ),
            )
        return evolve(chord, chord=event.chord, key=keys[chord.key])

    known = {analysis.key, *analysis.node_keys, *(guess.key for guess in analysis.keys)}
    keys = {key: moved_key(key) for key in known.union(chord.key for chord in analysis.chords)}
    return evolve(
        analysis,
        song=song,
        key=keys[analysis.key],
        chords=tuple(transposed(*pair) for pair in pairs),
        implied=tuple(
            evolve(c, chord=c.chord.transpose(semitones), key=keys[c.key]) for c in analysis.implied
        ),
        node_keys=tuple(keys[key] for key in analysis.node_keys),
        keys=tuple(guess._replace(key=keys[guess.key]) for guess in analysis.keys),
    )
