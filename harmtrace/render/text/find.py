"""What `find` found, as a table, JSON or CSV."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from operator import attrgetter

from harmtrace.render.spreadsheet import csv_text
from harmtrace.render.symbols import numeral_row
from harmtrace.render.terminal import Pen, inert
from harmtrace.render.text.rows import aligned, counted
from harmtrace.retrieval import Match, Matches
from harmtrace.retrieval.matches import COLUMNS


def places_text(matches: Matches, pen: Pen) -> str:
    """Writes a table of matches, in which a song is named on its first row only."""
    rows, before, key_name = [], None, cache(attrgetter("name"))
    for match in matches:
        title, id = (song_name(match), match.title and match.id) if match.position != before else ("", "")
        chords = " ".join(match.symbols)
        place = [bar_range(match), match.section or "", key_name(match.key)]
        rows.append([title, *place, chords, numeral_row(match.numerals), id or ""])
        before = match.position
    heads = ["tune", "bars", "section", "key", "chords", "numerals", "id" * any(row[-1] for row in rows)]
    total = f"{inert(question_words(matches))}: {total_words(matches)}"
    return f"{aligned(heads, rows, pen, len(heads))}\n\n{total}" if matches else total


def places_json(matches: Matches) -> Iterator[str]:
    """Yields a line of JSON for each match."""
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
    """Writes a row of CSV for each match."""
    return csv_text(matches.records(), COLUMNS)


def question_words(matches: Matches) -> str:
    """Says what was looked for, and where."""
    return ", ".join([matches.pattern, *matches.conditions])


def total_words(matches: Matches) -> str:
    """Says how many matches there are, and in how many of the songs."""
    searched = counted(matches.searched, "song")
    if not matches:
        return f"no match in {searched}"
    return f"{counted(len(matches), 'match', 'matches')} in {matches.songs:,} of {searched}"


def song_name(match: Match) -> str:
    """Names a match's song by its title, its id or its number."""
    return match.title or match.id or f"song {match.position + 1}"


def bar_range(match: Match, dash: str = "-") -> str:
    """Gives the bars of a match, as in "3" or "3-6"."""
    first, last = match.bars
    return str(first) if first == last else f"{first}{dash}{last}"
