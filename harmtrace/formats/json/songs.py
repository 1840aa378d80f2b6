"""Song JSON Lines: one object a line."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import starmap

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, ForeignFile, Format
from harmtrace.formats.json.song_record import SongRecord, load, validate
from harmtrace.music import Event, Key, SectionStart, Song
from harmtrace.music.dialect import settle
from harmtrace.music.notation import NUMERALS, Notation

# What a JSON library makes of the same songs: an array of them, or one object over many lines.
_ONE_VALUE = re.compile(r"\s*+(?:\[\s*+\{|\{[ \t]*+[\r\n]\s*+\")")
_HEADING = r'\s*+[^\s{\["][^{\r\n]*+(?=\s++\{\s*+")'


def song_from_data(data: object) -> Song:
    """The song that `song_to_data` gave, validated."""
    return _song(validate(data), None, Notation())


def _recognises(document: Document) -> bool:
    return bool(re.match(rf'(?:{_HEADING})?\s*+\[?\s*+\{{\s*+"', document.text))


def _read(document: Document) -> Iterator[Song | HarmTraceError]:
    if document.suffix == ".json" and '"chords"' not in document.text:
        raise ForeignFile('it is JSON without "chords", and so holds no songs')
    whole = bool(_ONE_VALUE.match(document.text))
    lines = (line for line in document.lines() if not line[1].startswith("```"))  # as pasted from Markdown
    if re.match(_HEADING, document.text) and not document.text.startswith("```"):
        document.warn(f"line {next(lines)[0]} is skipped as a heading")
    for number, item in enumerate(_listed(load(document.text)), 1) if whole else lines:
        place = f"song {number}" if whole else f"line {number}"
        try:
            record = validate(item if whole else load(str(item)))
            doubts: list[str] = []
            notation = settle(
                [label for label, _ in record.chords], document.notation, doubts.append, guess=False
            )
            for doubt in doubts:
                document.warn(f"{place}: {doubt}")
            yield _song(record, f"{document.name}:{number}", notation, document.key)
        except HarmTraceError as error:
            yield error.at(place)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _song(record: SongRecord, default_id: str | None, notation: Notation, key: Key | None = None) -> Song:
    try:
        stated = _key(notation, record.key) if record.key else None
    except HarmTraceError as error:
        raise error.at("field key") from None
    tonic = (stated or key) if notation.names == NUMERALS else None
    events: list[Event] = []
    try:
        events.extend(starmap(_events_in(notation, tonic), record.chords))  # it keeps those before a fault
    except HarmTraceError as error:
        raise error.at(f"field chords, chord {len(events) + 1}") from None
    if record.seconds:
        if len(record.seconds) != len(events):
            raise HarmTraceError("it needs a start and an end, or null, for each chord", "field seconds")
        events = [evolve(event, seconds=span) for event, span in zip(events, record.seconds, strict=True)]
    return Song(
        events,
        id=record.id or default_id,
        title=record.title,
        work=record.work,
        key=stated or tonic,
        beats_per_bar=4 if record.beats_per_bar is None else record.beats_per_bar,
        extra=record.extra,
        capo=record.capo or 0,
        beat_unit=record.beat_unit or 4,
        bars=tuple(record.bars or ()),
        sections=tuple(SectionStart(name, beat) for name, beat in record.sections or ()),
    )


@lru_cache(maxsize=32)
def _events_in(notation: Notation, key: Key | None) -> Callable[[str, float], Event]:
    """A corpus repeats a few thousand events, so its songs share them."""
    return lru_cache(maxsize=65536)(lambda label, beats: Event(notation.chord(label, key), beats))


_key = lru_cache(maxsize=256)(Notation.key)


JSONL = Format("jsonl", suffixes=(".jsonl", ".ndjson", ".json"), recognises=_recognises, read=_read)
