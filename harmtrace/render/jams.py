"""Analyses as JAMS, the JSON Annotated Music Specification."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from math import ceil, nextafter
from typing import Any

from harmtrace.analysis import Analysis
from harmtrace.formats.timed.jams_record import check_size
from harmtrace.formats.timed.jams_sandbox import TOOL, key_mode, write_sandbox
from harmtrace.formats.timed.pulse import interpolate
from harmtrace.formats.timed.timeline import seconds_of
from harmtrace.music import Song

JAMS_VERSION = "0.3.4"

Annotation = dict[str, Any]
_Row = tuple[float, float, object]  # a start, an end and a value


def annotations(analysis: Analysis) -> list[Annotation]:
    """Gives one song's chords, keys, numerals, functions, beats and sections, named by `sandbox.content`."""
    song, chords = analysis.song, analysis.chords
    spans = seconds_of(song)
    beats, times = [*song.onsets(), song.beats], [*(start for start, _ in spans), spans[-1][1]]

    def time_of(beat: float) -> float:
        return interpolate(beat, beats, times, 0)

    def each(values: Iterable[object]) -> list[_Row]:
        return [(*span, value) for span, value in zip(spans, values, strict=True) if value]

    def runs(values: Iterable[object]) -> list[_Row]:
        groups = (list(group) for _, group in groupby(each(values), key=lambda row: row[2]))
        return [(group[0][0], group[-1][1], group[0][2]) for group in groups]

    counted = [
        (time_of(end - left), bar, ceil(end - start), ceil(end - start) - left + 1)
        for bar, (start, end) in enumerate(pairwise(_bar_lines(song)), 1)
        for left in range(ceil(end - start), 0, -1)
        if 0 <= end - left <= song.beats
    ]
    # Only this namespace can say that the beat is no quarter note.
    positions = [
        (time, time, {"position": position, "measure": bar, "num_beats": count, "beat_units": song.beat_unit})
        for time, bar, count, position in counted
        if song.beat_unit != 4
    ]
    edges = pairwise([*(time_of(section.beat) for section in song.sections), times[-1]])
    sections = [(*edge, section.name) for edge, section in zip(edges, song.sections, strict=True)]
    found = [
        _annotation("chord", "chords", each(chord.label for chord in chords)),
        _annotation("key_mode", "home key", [(times[0], times[-1], key_mode(analysis.key))]),
        _annotation("key_mode", "local keys", runs(key_mode(chord.key) for chord in chords)),
        _annotation("tag_open", "numerals", each(chord.numeral for chord in chords)),
        _annotation("tag_open", "functions", runs(chord.function for chord in chords)),
        _annotation("beat", "beats", [(time, time, position) for time, _, _, position in counted]),
        _annotation("beat_position", "metre", positions),
        _annotation("segment_open", "sections", sections),
    ]
    found[0]["sandbox"] |= write_sandbox(song, analysis.key) | {"analysis": json.loads(analysis.to_json())}
    return [annotation for annotation in found if annotation["data"]]


def jams_text(songs: Sequence[list[Annotation]]) -> str:
    """Writes one file. An annotator's id is the number of a song, which keeps its annotations together."""
    numbered: list[Annotation] = [
        annotation | {"annotation_metadata": {"annotation_tools": TOOL, "annotator": {"id": number}}}
        for number, song in enumerate(songs, 1)
        for annotation in song
    ]
    titles = {song[0]["sandbox"]["title"] or "" for song in songs}
    metadata = {
        "title": titles.pop() if len(titles) == 1 else "",
        "duration": max(annotation["duration"] for annotation in numbered),
        "jams_version": JAMS_VERSION,
    }
    lines = ",\n".join(json.dumps(annotation, separators=(",", ":")) for annotation in numbered)
    text = f'{{"file_metadata": {json.dumps(metadata)}, "sandbox": {{}}, "annotations": [\n{lines}\n]}}'
    check_size(text, len(numbered))  # what could not be read back is not written
    return text


def _bar_lines(song: Song) -> list[float]:
    """Fills out a short first bar and the last one, so that their beats get the right numbers."""
    first, *lines = song.bar_starts() or (0.0,)
    if lines and lines[0] < song.beats_per_bar:
        first = lines[0] - song.beats_per_bar
    last = lines[-1] if lines else first
    return [first, *lines, last + max(song.beats_per_bar, ceil(song.beats - last))]


def _annotation(namespace: str, content: str, rows: Sequence[_Row]) -> Annotation:
    return {
        "namespace": namespace,
        "time": 0,
        "duration": max((end for _, end, _ in rows), default=0),
        "sandbox": {"content": content},
        "data": [
            {"time": start, "duration": _duration(start, end), "value": value, "confidence": None}
            for start, end, value in rows
        ],
    }


def _duration(start: float, end: float) -> float:
    """Gives a duration that never passes the end when added to the start, which readers would refuse."""
    duration = round(end - start, 9)
    if start + duration != end:
        duration = max(end - start, 0)
    while duration and start + duration > end:
        duration = nextafter(duration, 0)
    return max(duration, 0)
