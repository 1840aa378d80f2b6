"""Reads JAMS, the JSON Annotated Music Specification, as a song for each chord annotation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import floor
from statistics import mode

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format
from harmtrace.formats.timed.jams_record import BeatPosition, FileMetadata, JamsAnnotation, load_jams
from harmtrace.formats.timed.jams_sandbox import read_sandbox
from harmtrace.formats.timed.pulse import Pulse, annotated_pulse, check_song_beats, interpolate
from harmtrace.formats.timed.timeline import TOLERANCE, TimedLabel, Warn, home_key, timed_song
from harmtrace.music import Event, SectionStart, Song
from harmtrace.music.song import BEAT_UNITS, MAX_BEATS

MAX_OBSERVATIONS = 3_000_000
MAX_FILE_BEATS = 2 * MAX_BEATS

_CHORDS = ("chord", "chord_harte")
_CONTEXTS = ("beat", "key_mode", "segment_")


def _recognises(document: Document) -> bool:
    text = document.text
    if not re.match(r"\s*+\{", text) or '"annotations"' not in text or '"namespace"' not in text:
        return False
    return '"file_metadata"' in text or '"chords"' not in text  # a song may have any field beside its chords


def _read(document: Document) -> Iterator[Song | HarmTraceError]:
    annotations, metadata = load_jams(document.text)
    if metadata.duration is None:
        document.warn("the file gives no duration")
    chosen = dict(_chord_annotations(annotations, document.warn))
    if not chosen:
        raise HarmTraceError("there is no annotation in the namespace chord or chord_harte")
    context = _JamsContext.of(annotations)
    if sum(context.size_for(each) for each in chosen.values()) > MAX_OBSERVATIONS:
        raise HarmTraceError(f"the songs may share at most {MAX_OBSERVATIONS:,} beats, keys or sections")
    beats = 0.0
    for count, (place, annotation) in enumerate(chosen.items(), 1):
        notes: list[str] = []
        try:
            song = _song(annotation, context, metadata, notes.append)
        except HarmTraceError as error:
            yield error.at(place)
        else:
            if (beats := beats + song.beats) > MAX_FILE_BEATS:
                raise HarmTraceError(f"the songs of a file may last at most {MAX_FILE_BEATS:,} beats in all")
            for note in notes:
                document.warn(f"{place}, {note}")
            yield evolve(
                song, id=song.id or (f"{document.name}:{count}" if len(chosen) > 1 else document.name)
            )


@define
class _JamsContext:
    """This holds the beats, keys and sections by kind and annotator. None is anyone who gave no chords."""

    found: defaultdict[tuple[str, str | None], list[JamsAnnotation]] = Factory(lambda: defaultdict(list))

    @classmethod
    def of(cls, annotations: Sequence[JamsAnnotation]) -> "_JamsContext":
        context, rivals = cls(), {each.author for each in annotations if each.namespace in _CHORDS}
        for each in annotations:
            for kind in _CONTEXTS:
                if each.size and each.namespace.startswith(kind):
                    context.found[kind, each.author if each.author in rivals else None].append(each)
        for (kind, _), group in context.found.items():
            if kind == "key_mode":  # where there are both local keys and a global one, that is the shorter
                group.sort(key=lambda each: each.size)
            elif kind == "beat":  # only positions name the note value of the beat
                group.sort(key=lambda each: each.namespace != "beat_position")
        return context

    def get(self, kind: str, chords: JamsAnnotation) -> JamsAnnotation | None:
        return next(iter(self.found.get((kind, chords.author)) or self.found[kind, None]), None)

    def size_for(self, chords: JamsAnnotation) -> int:
        return sum(each.size for kind in _CONTEXTS if (each := self.get(kind, chords)))


def _chord_annotations(
    annotations: Sequence[JamsAnnotation], warn: Warn
) -> Iterator[tuple[str, JamsAnnotation]]:
    """Yields the chord annotations, less an annotator's second spelling in the other namespace."""
    firsts: dict[tuple[str, int], JamsAnnotation] = {}
    for number, each in enumerate(annotations, 1):
        if each.namespace in _CHORDS:
            first = firsts.setdefault((each.author, each.size), each)
            if first.namespace == each.namespace:
                yield f"annotation {number}", each
            else:
                warn(f"annotation {number} is left out: its annotator gave as many under {first.namespace}")


def _song(chords: JamsAnnotation, context: _JamsContext, metadata: FileMetadata, warn: Warn) -> Song:
    beats, keys, segments = (context.get(kind, chords) for kind in _CONTEXTS)
    spans, sections = _spans(chords), _spans(segments) if segments else []
    ours = read_sandbox(chords)
    song = (ours and ours.counted(spans, sections)) or _in_beats(spans, beats, sections, warn)
    song = evolve(song, key=home_key(_spans(keys), song, warn) if keys else None)
    if ours:
        return ours.named(song)
    title, annotator = (chords.sandbox or {}).get("title"), chords.annotation_metadata.get("annotator")
    named = isinstance(annotator, dict) and (annotator.get("name") or annotator.get("id"))
    extra = {"artist": metadata.artist, "annotator": named and str(named)}
    return evolve(
        song,
        title=title if isinstance(title, str) else metadata.title or None,
        extra={field: value for field, value in extra.items() if value},
    )


def _in_beats(
    spans: list[TimedLabel], beats: JamsAnnotation | None, sections: list[TimedLabel], warn: Warn
) -> Song:
    if _mostly([abs(a.length - b.start) < TOLERANCE < a.start for a, b in pairwise(spans)][1:]):
        warn("durations: they hold end times, and are read as such")
        spans = [span._replace(end=round(span.length, 9)) for span in spans]
    if _mostly([a.length > 1.9 * (b.start - a.start) > 0 for a, b in pairwise(spans)]):
        warn("times: they are read as bars, and the durations as beats")
        return _song_in_bars(spans, sections)
    return timed_song(spans, warn, _pulse(beats) if beats else None, sections)


def _spans(annotation: JamsAnnotation) -> list[TimedLabel]:
    """Gives the labels in order of time. Where none has a duration, each lasts until the next."""
    rows = annotation.labels()
    has_ends = any(row.duration for row in rows)
    spans = (
        TimedLabel(
            row.time,
            row.time + max(row.duration, 0) if has_ends and row.duration is not None else None,
            row.value,
            f"{annotation.namespace} observation {number}",
        )
        for number, row in enumerate(rows, 1)
    )
    return sorted(spans, key=lambda span: span.start)


def _mostly(facts: Sequence[bool]) -> bool:
    return sum(facts) > 0.6 * len(facts)


def _pulse(annotation: JamsAnnotation) -> Pulse | None:
    values = {round(beat.time, 9): beat.value for beat in annotation.beats()}
    times = sorted(values)
    if len(times) < 2:
        return None
    numbers = (
        value.position if isinstance(value, BeatPosition) else value for value in map(values.get, times)
    )
    units = Counter(value.beat_units for value in values.values() if isinstance(value, BeatPosition))
    pulse = annotated_pulse(times, [beat for beat, number in enumerate(numbers) if number == 1])
    return evolve(pulse, beat_unit=max(BEAT_UNITS, key=lambda unit: (units[unit], unit == 4)))


JAMS = Format("jams", suffixes=(".jams", ".json"), recognises=_recognises, read=_read)


def _song_in_bars(spans: Sequence[TimedLabel], sections: Sequence[TimedLabel]) -> Song:
    """Reads times that count bars, as in files made from scores: 12.2 is a bar and a beat.

    Durations are then in beats.
    """
    events = []
    for span in spans:
        chord = span.chord()
        try:
            events.append(Event(chord, round(span.length, 6)))
        except HarmTraceError as error:
            raise error.at(span.place) from None
    *onsets, end = accumulate((event.beats for event in events), initial=0.0)
    check_song_beats(end)
    downbeat = min(round(span.start % 1, 3) for span in spans)  # beats count from 0 or from 1
    known = {
        floor(span.start): onset
        for span, onset in zip(spans, onsets, strict=True)
        if round(span.start % 1, 3) == downbeat
    }
    numbers, beats = list(known), list(known.values())
    metre = max(mode([round((known[b] - known[a]) / (b - a)) for a, b in pairwise(known)] or [4]), 1)

    def start_of(bar: int) -> float:
        return interpolate(bar, numbers, beats, metre)

    lines = [start_of(bar) for bar in range(numbers[0], numbers[-1] + 1)]
    return Song(
        events,
        beats_per_bar=metre,
        bars=Pulse(numbers, beats, 1 / metre, lines, metre).bars(0, end),
        sections=tuple(SectionStart(span.label, max(start_of(floor(span.start)), 0)) for span in sections),
    )
