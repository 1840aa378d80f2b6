"""The search that matches a query with whole sections of songs, and not with any run of their bars."""

from collections.abc import Iterable
from typing import NamedTuple

from harmtrace.measures import Bars, Encoded, Measure
from harmtrace.measures.matrix import similarities
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.music.sections import sections_of
from harmtrace.retrieval.execution import chunks


class ScoredSection(NamedTuple):
    """A section of a song, as a song in itself, with its score against a query."""

    name: str | None
    bars: Bars | None
    song: Song
    score: float = 0


def best_sections(
    measure: Measure, query: Encoded, songs: Iterable[Song], jobs: int | None
) -> list[ScoredSection]:
    """Gives the section of each song that is most like the query."""
    by_song = list(map(_distinct_sections, songs))
    passages = [section.song for sections in by_song for section in sections]
    targets = Encoded.joined(list(map(measure.encode_all, chunks(passages))))
    scores = iter(similarities(measure, query, targets, jobs)[0].tolist())
    scored = ([section._replace(score=next(scores)) for section in sections] for sections in by_song)
    return [max(sections, key=lambda section: section.score) for sections in scored]


def _distinct_sections(song: Song) -> list[ScoredSection]:
    found: dict[object, ScoredSection] = {}
    for name, first, last in sections_of(song) if song.chords else ():
        passage = pick([song], bars=(first, last))
        found.setdefault(passage.chords, ScoredSection(name or None, Bars(first, last), passage))
    return list(found.values()) or [ScoredSection(None, None, song)]
