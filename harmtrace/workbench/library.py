"""The jobs of the library: opening files, listing titles, finding patterns, and finding similar tunes."""

from typing import NamedTuple

from attrs import evolve
from pydantic import BaseModel

from harmtrace.errors import HarmTraceError
from harmtrace.measures import DEFAULT_MEASURE, as_measure
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.render.html.find import places_html
from harmtrace.render.html.page import display_title
from harmtrace.render.html.search import alignment_view, hit_view
from harmtrace.render.templates import macro
from harmtrace.retrieval import find
from harmtrace.workbench import tunes
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.requests import Books, Pattern, Similar, Titles
from harmtrace.workbench.songbooks import Songbook, author_of, plain_words, songbook_of

_HITS = 12


class Opened(BaseModel):
    """What some files hold: the number of tunes, the address of the first, and what could not be read."""

    tunes: int
    address: str
    problems: list[str]


class TitleView(NamedTuple):
    """One line of the list of titles."""

    title: str
    address: str
    author: str


def opened(_: Bench, books: Books) -> Opened:
    """Reads the files that a user has brought."""
    book = songbook_of(books.files)
    if not book.corpus:
        raise HarmTraceError(next(iter(book.problems), "there are no chords to read"))
    return Opened(
        tunes=len(book.corpus), address=tunes.address_of(book.corpus[0]), problems=book.problems[:20]
    )


def titles(bench: Bench, request: Titles) -> str:
    """Lists the tunes whose title or composer has all the words, or words that start with them."""
    book, words = _songbook(bench, request), plain_words(request.words).split()
    found = [
        entry.position for entry in book.entries if all(f" {word}" in f" {entry.words}" for word in words)
    ]
    views = map(_title, map(book.corpus.__getitem__, found[: request.count]))
    return str(macro("workbench/library", "titles")(views, len(found), request.count))


def _title(song: Song) -> TitleView:
    return TitleView(display_title(song), tunes.address_of(song), author_of(song.extra))


def matches(bench: Bench, request: Pattern) -> str:
    """Shows the clearest places where a pattern occurs."""
    corpus, model = _songbook(bench, request).corpus, bench.models.default
    found = find(request.pattern, corpus, model, section=request.section or None, at=request.at)
    places = places_html(found, request.count, lambda match, song: tunes.address_of(song, match.bars))
    return str(macro("workbench/library", "matches")(places, len(found) > request.count))


def similar(bench: Bench, request: Similar) -> str:
    """Shows the tunes that share a passage's harmony, each with its comparison."""
    song = tunes.part_in(request, tunes.analysed(bench, request).analysis).analysis.song
    bars = tunes.bars_of(tunes.chords_of(request, song), song)
    query = evolve(pick([evolve(song, title=display_title(song))], bars=bars), id=None)
    corpus, measure = _songbook(bench, request).corpus, as_measure(DEFAULT_MEASURE)
    hits = [
        (hit_view(hit), tunes.address_of(hit.song, hit.bars), alignment_view(query, hit, measure, False))
        for hit in corpus.search(query, _HITS, measure, jobs=1)
    ]
    return str(macro("workbench/library", "similar")(query.title, measure.name, hits))


def _songbook(bench: Bench, books: Books) -> Songbook:
    assert bench.songbook
    return songbook_of(books.files) if books.files else bench.songbook
