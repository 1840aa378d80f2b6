"""What `find` found, as a table, JSON or CSV."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from operator import attrgetter

from harmtrace.render.terminal import Pen, inert
from harmtrace.render.text.rows import aligned, counted, csv_text
from harmtrace.retrieval import Match, Matches
from harmtrace.retrieval.matches import COLUMNS


def places_text(matches: Matches, pen: Pen) -> str:
    """A song is named on its first row only."""
    rows, before, key_name = [], None, cache(attrgetter("name"))
    for match in matches:
        title, id = (song_name(match), match.title and match.id) if match.position != before else ("", "")
        chords = " ".join(match.symbols)
        place = [bar_range(match), match.section or "", key_name(match.key)]
        rows.append([title, *place, chords, " ".join(match.numerals), id or ""])
        before = match.position
    heads = ["tune", "bars", "section", "key", "chords", "numerals", "id" * any(row[-1] for row in rows)]
    total = f"{inert(matches.pattern)}: {total_words(matches)}"
    return f"{aligned(heads, rows, pen, len(heads))}\n\n{total}" if matches else total


def places_json(matches: Matches) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for match in matches:
        yield encode(
            {
                "id": match.id,
                "title": match.title,
                "bars": match.bars,
                "key": str(match.key),
                "chords": match.chords,
                "numerals": match.numerals,
                "section": match.section,
                "first": match.first,
                "last": match.last,
                "fields": match.fields,
            }
        )


def places_csv(matches: Matches) -> str:
    return csv_text(matches.records(), COLUMNS)


def total_words(matches: Matches) -> str:
    searched = counted(matches.searched, "song")
    if not matches:
        return f"no match in {searched}"
    return f"{counted(len(matches), 'match', 'matches')} in {matches.songs:,} of {searched}"


def song_name(match: Match) -> str:
    return match.title or match.id or f"song {match.position + 1}"


def bar_range(match: Match, dash: str = "-") -> str:
    first, last = match.bars
    return str(first) if first == last else f"{first}{dash}{last}"
