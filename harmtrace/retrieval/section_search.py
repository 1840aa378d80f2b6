"""Matching a query with whole sections of songs, and not with any run of their bars."""

from collections.abc import Iterable
from typing import NamedTuple

from harmtrace.measures import Bars, Encoded, Measure
from harmtrace.measures.matrix import similarities
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.music.sections import sections_of
from harmtrace.retrieval.execution import chunks


class Section(NamedTuple):
    name: str | None
    bars: Bars | None
    song: Song
    score: float = 0


def best_sections(measure: Measure, query: Encoded, songs: Iterable[Song], jobs: int | None) -> list[Section]:
    parts = list(map(_distinct_sections, songs))
    passages = [section.song for own in parts for section in own]
    targets = Encoded.joined(list(map(measure.encode_all, chunks(passages))))
    scores = iter(similarities(measure, query, targets, jobs)[0].tolist())
    scored = ([section._replace(score=next(scores)) for section in own] for own in parts)
    return [max(own, key=lambda section: section.score) for own in scored]


def _distinct_sections(song: Song) -> list[Section]:
    found: dict[object, Section] = {}
    for name, first, last in sections_of(song) if song.chords else ():
        passage = pick([song], bars=(first, last))
        found.setdefault(passage.chords, Section(name or None, Bars(first, last), passage))
    return list(found.values()) or [Section(None, None, song)]
