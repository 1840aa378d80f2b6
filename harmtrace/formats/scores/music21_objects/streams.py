"""Reads a music21 stream as a song, with the offsets of its chords, its metre and its key."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from math import ceil
from typing import Any

from attrs import evolve
from music21 import harmony, key, meter, roman, stream

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import check_bars, time_signature
from harmtrace.formats.scores.chords import sound_of
from harmtrace.formats.scores.labelled import BarLine, LabelledChord, crotchets_in, labelled, placed_song
from harmtrace.formats.scores.music21_objects.chords import key_of, read_chord
from harmtrace.formats.scores.signature import KeySignature
from harmtrace.formats.scores.system import ScoreSystem
from harmtrace.music import Chord, Key, NoChord, Song

_COMMON_TIME = (4, 4)


def read(source: Any, document: Document) -> Iterator[Song]:
    """Yields the song of a stream or of one chord, or a song for each score of an opus.

    Numerals without a key are in the stream's key, or else in the document's.
    """
    chosen = None
    if isinstance(source, stream.iterator.StreamIterator):
        source, chosen = source.srcStream, set(map(id, source))
    elif isinstance(source, harmony.Harmony):
        source = stream.Stream([source])
    if not isinstance(source, stream.Stream):
        kind = type(source).__name__
        raise HarmTraceError(f"expected a stream, a chord symbol or a Roman numeral, not a {kind}")
    scores = list(source.scores) if isinstance(source, stream.Opus) else [source]
    for number, score in enumerate(scores, 1):
        song = _song(score, chosen, document.key, document.warn)
        yield evolve(song, id=f"{document.name}:{number}" if scores[1:] else document.name)


def _song(score: Any, chosen: set[int] | None, given: Key | None, warn: Callable[[str], None]) -> Song:
    flat = score.flatten()
    found = [
        each for each in flat.getElementsByClass(harmony.Harmony) if chosen is None or id(each) in chosen
    ]
    if not found:
        raise only_notes("the stream") if flat.notes else HarmTraceError("there are no chords to read")
    metres, end = _metres(flat), _exact(flat.highestTime)
    if end:
        placed = [(_exact(flat.elementOffset(each)), each) for each in found]
    else:  # chord symbols have no length, so those that were appended all lie at the start
        placed = [(at * crotchets_in(metres[0].signature), each) for at, each in enumerate(found)]
    lines = _bar_lines(score, metres, max(end, (last := placed[-1][0]) + Fraction(1, 1000)))
    end = end if end > last else lines[-1].start + crotchets_in(lines[-1].signature)
    keys = [(_exact(flat.elementOffset(each)), key_of(each)) for each in flat.getElementsByClass(key.Key)]
    song = placed_song(lines, _chords(placed, end, keys, given, ScoreSystem(warn)), end)
    metadata = score.metadata
    credits = {"composer": metadata.composer} if metadata and metadata.composer else {}
    return evolve(
        song,
        title=metadata.bestTitle if metadata else None,
        key=keys[0][1] if keys else _unstated_key(flat, song, warn),
        extra=credits | dict(song.extra),
    )


def _exact(offset: Any) -> Fraction:
    return Fraction(offset).limit_denominator(10_000)


def _unstated_key(flat: Any, song: Song, warn: Callable[[str], None]) -> Key | None:
    if first := next(filter(None, song.extra.get("keys", ())), None):
        return Key.parse(first)
    signature = flat.getElementsByClass(key.KeySignature).first()
    is_usual = signature is not None and signature.sharps is not None
    return KeySignature(signature.sharps).home_key(song, warn) if is_usual else None


def _metres(flat: Any) -> list[BarLine]:
    """Gives the places where a time signature is stated, from the start on."""
    stated = {Fraction(0): _COMMON_TIME}
    for each in flat.getElementsByClass(meter.TimeSignature):
        stated[_exact(flat.elementOffset(each))] = time_signature(each.numerator, each.denominator)
    return [BarLine(*each) for each in stated.items()]


def _bar_lines(score: Any, metres: Sequence[BarLine], end: Fraction) -> list[BarLine]:
    """Gives the lines of the stream's measures or, if it has none, those that its time signatures imply."""
    signatures = dict(metres)
    measures = score.recurse().getElementsByClass(stream.Measure)
    barred = {_exact(measures.currentHierarchyOffset()) for _ in measures}
    lines, signature = list[BarLine](), _COMMON_TIME
    for start, stop in pairwise([*sorted(each for each in {*barred, *signatures} if each < end), end]):
        size = crotchets_in(signature := signatures.get(start, signature))
        count = 1 if start in barred and stop in barred else ceil((stop - start) / size)
        check_bars(len(lines) + count)
        lines += (BarLine(start + step * size, signature) for step in range(count))
    return lines


def _chords(
    placed: Sequence[tuple[Fraction, Any]],
    end: Fraction,
    keys: Sequence[tuple[Fraction, Key]],
    given: Key | None,
    system: ScoreSystem,
) -> dict[Fraction, Chord | NoChord]:
    """Gives the chords by their onsets. Different symbols in one place share the time until the next."""
    starting = (each for each in placed if not (each[1].tie and each[1].tie.type in ("continue", "stop")))
    groups = {onset: [each for _, each in group] for onset, group in groupby(starting, lambda each: each[0])}
    chords, changes = dict[Fraction, Chord | NoChord](), list(reversed(keys))
    for onset, stop in pairwise([*groups, end]):
        while changes and changes[-1][0] <= onset:
            given = changes.pop()[1]
        system.place = f"offset {float(onset):g}"
        sounding = _together(groups[onset], given, system)
        chords |= {onset + (stop - onset) * at / len(sounding): chord for at, chord in enumerate(sounding)}
    return chords


def _together(elements: Sequence[Any], local: Key | None, system: ScoreSystem) -> list[Chord | NoChord]:
    """Where a symbol and a numeral stand together, the symbol gives the chord and the numeral its labels."""
    numerals, symbols = [], dict[object, Chord | NoChord]()
    for element in elements:
        chord = system.chord(partial(read_chord, element, local))
        if isinstance(element, roman.RomanNumeral):
            numerals.append(chord)
        else:
            symbols.setdefault(sound_of(chord), evolve(chord))  # a copy, as one object is one held chord
    chords = list(symbols.values()) or numerals[:1]
    if symbols and numerals and isinstance(chords[0], Chord) and isinstance(numerals[0], LabelledChord):
        chords[0] = labelled(chords[0], numerals[0].labels)
    return chords
