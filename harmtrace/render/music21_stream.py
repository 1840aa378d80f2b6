"""An analysis as a music21 score, with a chord symbol and a Roman numeral for each chord."""

from functools import cache
from typing import Any

from attrs import evolve

from harmtrace.analysis import Analysis
from harmtrace.errors import HarmTraceError
from harmtrace.formats.form.measures import measures
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from harmtrace.music import Key
from harmtrace.render.romantext import figure

try:
    from music21 import common, converter, key, note, roman, stream, tie
except ImportError:
    raise HarmTraceError("a music21 stream needs music21: pip install music21") from None


def score_of(analysis: Analysis) -> Any:
    """Gives the song's MusicXML as music21 reads it, with numerals in the place of its slashes."""
    song = evolve(analysis.song, key=analysis.key, melody=())
    score = converter.parseData(write_musicxml(song), format="musicxml")
    bars, shown, keys = measures(song), None, cache(_key)
    pieces = [piece for bar in bars for piece in bar.pieces]
    goes_on = iter([*(piece.held for piece in pieces[1:]), False])
    crotchets = 4 / song.beat_unit
    for bar, measure in zip(bars, score.parts[0].getElementsByClass(stream.Measure), strict=True):
        measure.removeByClass([note.Note, note.Rest])
        for onset, piece, is_tied in zip(bar.onsets(), bar.pieces, goes_on, strict=False):
            chord = analysis.chords[piece.event]
            element = _numeral(text, keys(chord.key.plain)) if (text := figure(chord)) else note.Rest()
            if text and not piece.held:
                element.lyric = text if chord.key.plain == shown else f"{_name(chord.key.plain)}: {text}"
                shown = chord.key.plain
            if text and (piece.held or is_tied):
                element.tie = tie.Tie("start" if not piece.held else "continue" if is_tied else "stop")
            element.quarterLength = common.opFrac(piece.beats * crotchets)
            measure.insert(common.opFrac(onset * crotchets), element)
    return score


def _name(local: Key) -> str:
    return str(local.tonic).lower() if local.is_minor else str(local.tonic)


def _key(local: Key) -> Any:
    return key.Key(key.convertKeyStringToMusic21KeyString(_name(local)))


def _numeral(text: str, local: Any) -> Any:
    """Reads the sixth and seventh degrees of a minor key as RomanText does."""
    cautionary = roman.Minor67Default.CAUTIONARY
    return roman.RomanNumeral(text, local, sixthMinor=cautionary, seventhMinor=cautionary)
