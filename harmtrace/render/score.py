"""An analysis written into a score, to be finished in a notation program."""

from bisect import bisect_right
from pathlib import Path

from attrs import evolve

from harmtrace.analysis import Analysis
from harmtrace.analysis.outline import numeral_for_reader
from harmtrace.formats.document import Document
from harmtrace.formats.registry import detect
from harmtrace.formats.scores.export import OptionalWarn
from harmtrace.formats.scores.musicxml.annotations import Caption, ScoreFile
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from harmtrace.music import Song
from harmtrace.music.metre import NEAR
from harmtrace.render.sheet.marks import marks_of
from harmtrace.render.sheet.sheet import cadence_mark
from harmtrace.render.symbols import engraved

_REWRITTEN = (
    "the score is written anew from its chords and melody, without its lyrics, other parts and layout"
)


def analysed_score(
    analysis: Analysis, source: Path | bytes | None = None, packed: bool = False, warn: OptionalWarn = None
) -> bytes:
    """Gives MusicXML with the keys, numerals and devices under the chord symbols.

    `packed` makes an .mxl file. If `source` is the MusicXML file that the song was read from, all else stays
    as it is there. Otherwise the song is written as a lead sheet.
    """
    song, score = analysis.song, None
    if source is not None:
        content, path = (source.read_bytes(), source) if isinstance(source, Path) else (source, None)
        document = Document(content, "score", lambda _: None, path)
        format = detect(document).name
        score = ScoreFile(document) if format == "musicxml" else None
        if not (score and _is_same(score.song, song)):
            score = None
            if warn and format in ("musicxml", "musescore", "abc"):
                warn(_REWRITTEN + ": to keep those, analyse the whole score as MusicXML, in its own key")
    if not score:
        score = ScoreFile(
            Document(write_musicxml(evolve(song, key=analysis.key), warn), "score", lambda _: None)
        )
    return score.captioned(_captions(analysis, score.song), packed)


def _is_same(first: Song, second: Song) -> bool:
    return (first.chords, first.bars) == (second.chords, second.bars)


def _captions(analysis: Analysis, written: Song) -> list[Caption]:
    """Gives a caption for each chord of the written song, which may have cut a held chord at a bar line."""
    devices: dict[int, list[str]] = {}
    for device in marks_of(analysis).devices:
        devices.setdefault(device.first, []).append(device.name)
    onsets, found, key, last = analysis.song.onsets(), list[Caption](), None, None
    for onset in written.onsets():
        chord = analysis.chords[at := bisect_right(onsets, onset + NEAR) - 1]
        if chord.status != "parsed":
            found.append(Caption())
            continue
        words = [*devices.get(at, ()), *([cadence_mark(chord.cadence)] if chord.cadence else [])] * (
            at != last
        )
        name = chord.key.name if chord.key != key else ""
        found.append(Caption(*map(engraved, (name, numeral_for_reader(chord), ", ".join(words)))))
        key, last = chord.key, at
    return found
