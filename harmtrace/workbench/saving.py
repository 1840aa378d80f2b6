"""Writes a tune as a file, in any format of `analyse` or `convert`."""

from typing import NamedTuple

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.midi import write_midi
from harmtrace.formats.sources import INLINE
from harmtrace.music.pins import FIELD
from harmtrace.render.analysis_formats import BINARIES, TEXTS, WITH_A_SHEET, Job
from harmtrace.render.parts import moved
from harmtrace.render.score import analysed_score
from harmtrace.render.song_formats import WRITERS
from harmtrace.render.terminal import Pen
from harmtrace.workbench import tunes
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.editor import options_of
from harmtrace.workbench.requests import Saving

# By the heading that they stand under in the list: each format's name, its words there, and its suffix
FORMATS = {
    "The sheet": {
        "pdf": ("PDF", ".pdf"),
        "html": ("Web page", ".html"),
        "png": ("PNG picture", ".png"),
        "svg": ("SVG picture", ".svg"),
        "text": ("Plain text", ".txt"),
    },
    "The tune": {
        "chart": ("Chart", ".txt"),
        "chordpro": ("ChordPro", ".cho"),
        "musicxml": ("MusicXML", ".musicxml"),
        "ireal page": ("iReal Pro", ".html"),
        "midi": ("MIDI", ".mid"),
        "jsonl": ("Song JSON", ".jsonl"),
        "lab": ("Chord labels (.lab)", ".lab"),
    },
    "The analysis": {
        "score": ("MusicXML with numerals", ".musicxml"),
        "csv": ("Spreadsheet (CSV)", ".csv"),
        "json": ("JSON", ".json"),
        "romantext": ("RomanText", ".rntxt"),
        "jams": ("JAMS", ".jams"),
        "forest": ("LaTeX tree", ".tex"),
        "brackets": ("Labelled brackets", ".txt"),
        "nltk": ("NLTK tree", ".txt"),
    },
}
_WITHOUT_PINS = ("ireal", "ireal page", "midi", "lab")


class Saved(NamedTuple):
    """A file's content, and what its format could not hold."""

    content: bytes
    losses: list[str]


def saved(bench: Bench, request: Saving) -> Saved:
    """Writes the tune as the view shows it, with its pins."""
    format, analysis = request.format, tunes.analysed(bench, request).analysis
    shown = tunes.part_in(request, analysis).analysis
    if format in TEXTS or format in BINARIES:
        # A sheet names its instrument, so there the job makes the part.
        parts = [request.part] if request.part and format in WITH_A_SHEET else []
        written = moved(analysis, request.transpose) if parts else shown
        job = Job(
            lambda _: [written], None, options_of(request, request.answer_key), parts, request.paper, Pen()
        )
        songs = [written.song]
        return Saved(
            BINARIES[format](job, songs)
            if format in BINARIES
            else "".join(TEXTS[format](job, songs)).encode(),
            [],
        )
    song = evolve(shown.song, id=None if shown.song.id == INLINE else shown.song.id)
    song = evolve(song, key=shown.key) if shown.key_source == "given" else song
    losses = ["this format cannot hold the pins"] * (FIELD in song.extra and format in _WITHOUT_PINS)
    if format == "midi":  # which has the sound, and so no instrument's part
        return Saved(write_midi(moved(analysis, request.transpose).song), losses)
    if format == "score":
        return Saved(analysed_score(evolve(shown, song=song), warn=losses.append), losses)
    if format not in WRITERS:
        known = ", ".join([*TEXTS, *BINARIES, *WRITERS, "midi", "score"])
        raise HarmTraceError(f"there is no format {format!r}: choose from {known}")
    return Saved("".join(WRITERS[format]([song], losses.append)).encode(), losses)
