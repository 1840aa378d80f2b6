"""Alignments and search results as text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from harmtrace.measures import Comparison
from harmtrace.measures.side_by_side import Row, Spot
from harmtrace.music import Song
from harmtrace.render.comparisons import (
    again_words,
    bar_number,
    comparison_words,
    place_words,
    shift_words,
    tally_words,
    version_words,
)
from harmtrace.render.symbols import lead_sheet
from harmtrace.render.terminal import Pen, inert, song_label
from harmtrace.retrieval import Hit

_SIGNS = {"same": ("=", "green"), "related": ("~", "yellow"), "different": ("x", "red"), None: ("-", "dim")}
_WIDEST_NAME = 40


def hits_text(hits: Sequence[Hit], pen: Pen) -> str:
    """Writes a line for each hit, with its rank, score, name, passage and version."""
    places = [
        f"{place_words(hit)}, {shift_words(hit.transposition or 0)}" if hit.bars else "" for hit in hits
    ]
    width = min(max((len(song_label(hit.song)) for hit in hits), default=0), _WIDEST_NAME)
    room, lines = max(map(len, places), default=0), []
    for hit, place in zip(hits, map(inert, places), strict=True):
        name, version = (
            pen(song_label(hit.song).ljust(width), "bold"),
            pen(inert(version_words(hit.song)), "dim"),
        )
        lines.append(f"{hit.rank:>3}  {hit.score:.3f}  {name}  {place:<{room}}  {version}")
    return "\n".join(lines)


def comparison_text(a: Song, b: Song, comparison: Comparison, pen: Pen) -> str:
    """Writes two songs side by side, bar by bar, with a verdict on each two chords."""
    found = comparison.rows()
    lines = list(filter(None, (comparison_words(a, b, comparison), tally_words(found))))
    rows = [(_bar(a, (p.a for p in row.pairs)), row, _bar(b, (p.b for p in row.pairs))) for row in found]
    if rows:
        names = [song_label(song) for song in (a, b)]
        if names[0] == names[1] and a.id != b.id:
            names = [inert(song.id or "") for song in (a, b)]
        left, right = (
            max(len(name), *(len(row[at]) for row in rows)) for at, name in zip((0, 2), names, strict=True)
        )
        middle = max(len(row.pairs) for row in found)
        lines += ["", pen(f"{names[0]:<{left}}  {'':<{middle}}  {names[1]}", "bold")]
        for first, row, second in rows:
            signs = "".join(pen(*_SIGNS[pair.verdict]) for pair in row.pairs) + " " * (
                middle - len(row.pairs)
            )
            lines.append(f"{first:<{left}}  {signs}  {second:<{right}}  {pen(_reasons(row), 'dim')}".rstrip())
        lines += ["", pen("= same, ~ related, x different, - no counterpart", "dim")]
    return "\n".join(lines)


def _reasons(row: Row) -> str:
    return "; ".join(dict.fromkeys(filter(None, (again_words(row), *(pair.how for pair in row.pairs)))))


def _bar(song: Song, spots: Iterable[Spot | None]) -> str:
    present = [spot for spot, _ in groupby(filter(None, spots))]
    bars = (
        " ".join(lead_sheet(song.chords[s.chord].chord) for s in bar)
        for _, bar in groupby(present, lambda s: s.bar)
    )
    return f"{bar_number(song, present[0].bar):>3}  {' | '.join(bars)}" if present else ""
