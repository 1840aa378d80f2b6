"""Alignments and search results as text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from harmtrace.measures import Comparison, Pair
from harmtrace.measures.pairing import Spot
from harmtrace.music import Song
from harmtrace.render.matches import (
    by_bar,
    comparison_words,
    place_words,
    shift_words,
    tally_words,
    version_words,
)
from harmtrace.render.spelling import lead_sheet
from harmtrace.render.terminal import Pen, inert, name_of
from harmtrace.retrieval import Hit

_SIGNS = {"same": ("=", "green"), "related": ("~", "yellow"), "different": ("x", "red"), None: ("-", "dim")}
_WIDEST_NAME = 40


def hits_text(hits: Sequence[Hit], pen: Pen) -> str:
    places = [
        f"{place_words(hit)}, {shift_words(hit.transposition or 0)}" if hit.bars else "" for hit in hits
    ]
    width = min(max((len(name_of(hit.song)) for hit in hits), default=0), _WIDEST_NAME)
    room, lines = max(map(len, places), default=0), []
    for hit, place in zip(hits, map(inert, places), strict=True):
        name, version = (
            pen(name_of(hit.song).ljust(width), "bold"),
            pen(inert(version_words(hit.song)), "dim"),
        )
        lines.append(f"{hit.rank:>3}  {hit.score:.3f}  {name}  {place:<{room}}  {version}")
    return "\n".join(lines)


def comparison_text(a: Song, b: Song, comparison: Comparison, pen: Pen) -> str:
    pairs = comparison.pairs()
    lines = list(filter(None, (comparison_words(comparison), tally_words(pairs))))
    rows = [(_bar(a, (p.a for p in row)), row, _bar(b, (p.b for p in row))) for row in by_bar(pairs)]
    if rows:
        names = [name_of(song) for song in (a, b)]
        if names[0] == names[1] and a.id != b.id:
            names = [inert(song.id or "") for song in (a, b)]
        left, right = (
            max(len(name), *(len(row[at]) for row in rows)) for at, name in zip((0, 2), names, strict=True)
        )
        middle = max(len(row) for _, row, _ in rows)
        lines += ["", pen(f"{names[0]:<{left}}  {'':<{middle}}  {names[1]}", "bold")]
        for own, row, other in rows:
            signs = "".join(pen(*_SIGNS[pair.verdict]) for pair in row) + " " * (middle - len(row))
            lines.append(f"{own:<{left}}  {signs}  {other:<{right}}  {pen(_reasons(row), 'dim')}".rstrip())
        lines += ["", pen("= same, ~ related, x different, - no counterpart", "dim")]
    return "\n".join(lines)


def _reasons(row: Sequence[Pair]) -> str:
    return "; ".join(dict.fromkeys(pair.how for pair in row if pair.how))


def _bar(song: Song, spots: Iterable[Spot | None]) -> str:
    present = [spot for spot, _ in groupby(filter(None, spots))]
    bars = (
        " ".join(lead_sheet(song.chords[s.chord].chord) for s in own)
        for _, own in groupby(present, lambda s: s.bar)
    )
    return f"{present[0].bar:>3}  {' | '.join(bars)}" if present else ""
