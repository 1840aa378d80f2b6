"""Reads song JSON Lines, which has one object on each line."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import starmap
from typing import Any, ClassVar

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, ForeignFile, Format, warn_at
from harmtrace.music import Event, Key, Note, SectionStart, Song
from harmtrace.music.dialect import settle
from harmtrace.music.melody import as_melody
from harmtrace.music.notation import NUMERALS, Notation
from harmtrace.music.song import check_length
from harmtrace.validation import Location, parsed, validated

MAX_JSON_LENGTH = 16_000_000

_NOT_A_CHORD = 'a chord is a label and a number of beats, such as ["G:7", 2]'

# What a JSON library makes of the same songs: an array of them, or one object over many lines.
_ONE_VALUE = re.compile(r"\s*+(?:\[\s*+\{|\{[ \t]*+[\r\n]\s*+\")")
_HEADING = r'\s*+[^\s{\["][^{\r\n]*+(?=\s++\{\s*+")'


@dataclass
class _SongRecord:
    """This lists the fields of a song in JSON, with their types."""

    __pydantic_config__: ClassVar = {"coerce_numbers_to_str": True}

    chords: list[tuple[str, float]]
    id: str | None = None
    title: str | None = None
    work: str | None = None
    key: str | None = None
    beats_per_bar: int | None = None
    beat_unit: int | None = None
    capo: int | None = None
    sounding_key: str | None = None  # written for the reader, and derived again from key and capo
    bars: list[float] | None = None
    sections: list[tuple[str, float]] | None = None
    seconds: list[tuple[float, float] | None] | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # every field that is not named above


_NAMED = {each.name for each in fields(_SongRecord)} - {"extra"}


def load_json(text: str) -> object:
    """Parses JSON. The parser itself refuses nesting beyond 200 levels."""
    if len(text) > MAX_JSON_LENGTH:
        raise HarmTraceError(f"one JSON value may have at most {MAX_JSON_LENGTH:,} characters")
    if "\u00a0" in text:  # pasted from a page: outside strings, a non-breaking space is a space
        text = re.sub(r'("(?:[^"\\]|\\.)*+"?)|\u00a0', lambda match: match[1] or " ", text)
    return parsed(object, text.encode(errors="replace"), _json_error)


def _json_error(message: str, _: Location) -> HarmTraceError:
    return HarmTraceError(message.replace("line 1 column", "column"))


def _validated_song(value: object) -> _SongRecord:
    if not isinstance(value, dict):
        raise HarmTraceError('a song is an object such as {"chords": [["C", 4]]}')
    if isinstance(chords := value.get("chords"), list):
        check_length(len(chords))
    extra = {name: each for name, each in value.items() if name not in _NAMED}
    record = validated(_SongRecord, value | {"extra": extra}, _song_error)
    for index, (_, beats) in enumerate(value["chords"]):
        if isinstance(beats, bool):  # which pydantic takes for a number
            raise _song_error("", ("chords", index))
    return record


def _song_error(message: str, location: Location) -> HarmTraceError:
    match location:
        case ("chords", int(index), *_):
            return HarmTraceError(_NOT_A_CHORD, f"field chords, chord {index + 1}")
        case _:
            return HarmTraceError(message, f"field {location[0]}")


def song_from_data(data: object) -> Song:
    """Validates the data that `song_to_data` gave, and makes a song of it again."""
    return _song(_validated_song(data), None, Notation())


def _recognises(document: Document) -> bool:
    return bool(re.match(rf'(?:{_HEADING})?\s*+\[?\s*+\{{\s*+"', document.text))


def _read(document: Document) -> Iterator[Song | HarmTraceError]:
    if document.suffix == ".json" and '"chords"' not in document.text:
        raise ForeignFile('it is JSON without "chords", and so holds no songs')
    whole = bool(_ONE_VALUE.match(document.text))
    lines = (line for line in document.lines() if not line[1].startswith("```"))  # as pasted from Markdown
    if re.match(_HEADING, document.text) and not document.text.startswith("```"):
        document.warn(f"line {next(lines)[0]} is skipped as a heading")
    for number, item in enumerate(_listed(load_json(document.text)), 1) if whole else lines:
        place = f"song {number}" if whole else f"line {number}"
        try:
            record = _validated_song(item if whole else load_json(str(item)))
            warn = warn_at(place, document.warn)
            notation = settle([label for label, _ in record.chords], document.notation, warn, guess=False)
            yield _song(record, f"{document.name}:{number}", notation, document.key, warn)
        except HarmTraceError as error:
            yield error.at(place)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _melody(value: object, warn: Callable[[str], None]) -> tuple[Note, ...]:
    """Reads the field "melody" if it has notes. Anything else there is the user's own, and stays an extra."""
    if not (isinstance(value, list) and all(isinstance(note, list) for note in value)):
        return ()
    try:
        return as_melody(value)
    except HarmTraceError as error:
        warn(f"the field melody is kept, but not heard: {error}")
        return ()


def _song(
    record: _SongRecord,
    default_id: str | None,
    notation: Notation,
    key: Key | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Song:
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
    extra, melody = record.extra, _melody(record.extra.get("melody"), warn)
    return Song(
        events,
        melody=melody,
        id=record.id or default_id,
        title=record.title,
        work=record.work,
        key=stated or tonic,
        beats_per_bar=4 if record.beats_per_bar is None else record.beats_per_bar,
        extra={name: value for name, value in extra.items() if name != "melody"} if melody else extra,
        capo=record.capo or 0,
        beat_unit=record.beat_unit or 4,
        bars=tuple(record.bars or ()),
        sections=tuple(SectionStart(name, beat) for name, beat in record.sections or ()),
    )


@lru_cache(maxsize=32)
def _events_in(notation: Notation, key: Key | None) -> Callable[[str, float], Event]:
    """Gives a cached maker of events. A corpus repeats a few thousand events, so its songs share them."""
    return lru_cache(maxsize=65536)(lambda label, beats: Event(notation.chord(label, key), beats))


_key = lru_cache(maxsize=256)(Notation.key)


JSONL = Format("jsonl", suffixes=(".jsonl", ".ndjson", ".json"), recognises=_recognises, read=_read)
