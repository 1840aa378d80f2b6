"""Songbooks that are ready for questions: the server's, and those that users bring."""

import binascii
import json
import re
import unicodedata
from base64 import b64decode
from functools import cached_property, lru_cache
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.formats.notices import Notice, summed_up
from harmtrace.formats.sources import readings_of
from harmtrace.measures import DEFAULT_MEASURE, as_measure
from harmtrace.model import ModelLike
from harmtrace.music import Song
from harmtrace.retrieval import Corpus, Execution
from harmtrace.retrieval.features import Analyses
from harmtrace.retrieval.table import SongTable
from harmtrace.workbench.requests import MAX_BOOK, File


class Entry(NamedTuple):
    """A tune in a songbook's list. `words` is its title and composer, as `plain_words` gives them."""

    words: str
    position: int


class Songbook:
    """Some songs, with what went wrong in reading them."""

    def __init__(self, corpus: Corpus, problems: list[str] | None = None) -> None:
        self.corpus, self.problems = corpus, problems or []

    @cached_property
    def entries(self) -> list[Entry]:
        """These are the tunes in the order of their titles."""
        return sorted(
            _entry(song.title or song.id, song.extra, position) for position, song in enumerate(self.corpus)
        )

    def prepare(self, model: ModelLike, execution: Execution) -> None:
        """Does now all the work that the first search, find and list of titles would have to do."""
        entries: list[Entry] = []

        def note_titles(table: SongTable, start: int) -> None:
            # An index has these columns ready, and its songs are far slower to load.
            fields = map(json.loads, table["fields"].words_at(slice(None)))
            for position, each in zip((start + table["fields"].rows).tolist(), fields, strict=True):
                entries.append(_entry(each["title"] or self.corpus.ids[position], each, position))

        self.corpus.encoded(as_measure(DEFAULT_MEASURE), execution)
        self.corpus.ask(Analyses(model), note_titles, execution)
        self.entries = sorted(entries)


def _entry(title: object, fields: object, position: int) -> Entry:
    return Entry(plain_words(f"{title or ''} {author_of(fields)}"), position)


def author_of(fields: object) -> str:
    """Gives the composer or the artist that a song's fields name, if they name one."""
    return str((isinstance(fields, dict) and (fields.get("composer") or fields.get("artist"))) or "")


def plain_words(text: str) -> str:
    """Drops a text's case, accents and punctuation, so that "ca va" finds "Ça va?"."""
    return re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", text).casefold())


# Only someone who sends the very same files can reach an entry, so nobody sees another's songs.
@lru_cache(maxsize=8)
def songbook_of(files: tuple[File, ...]) -> Songbook:
    """Reads the files that a user has brought."""
    songs, notices = list[Song](), list[Notice]()
    for file in files:
        try:
            content = b64decode(file.content, validate=True)
        except (binascii.Error, ValueError):
            raise HarmTraceError("the content is not Base64", file.name) from None
        for result, warnings, _ in readings_of(content, file.name):
            notices += warnings
            if isinstance(result, HarmTraceError):
                notices.append(Notice("", str(result), len(notices)))
            elif result is not None:
                songs.append(result)
            if len(songs) > MAX_BOOK:
                cause = f"a songbook that is dropped in may have {MAX_BOOK:,} tunes"
                raise HarmTraceError(f"{cause}: name a larger one when you start the server")
    return Songbook(Corpus(songs), summed_up(notices))
