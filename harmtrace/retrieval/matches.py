"""Every place in a corpus where a device or a row of numerals occurs."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import itemgetter, or_
from typing import TypeAlias

from attrs import field, frozen

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect
from harmtrace.generic import Node
from harmtrace.measures import Bars
from harmtrace.model import Model, ModelLike, name_of
from harmtrace.model.device_names import Wanted, device_named, device_names, device_of
from harmtrace.model.numeral_terms import ROMAN
from harmtrace.music import Key
from harmtrace.music.labels import is_chord
from harmtrace.retrieval.batches import Collection
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.pattern import MAX_LENGTH, Progression
from harmtrace.retrieval.summaries import summaries
from harmtrace.retrieval.summarising import models_for
from harmtrace.retrieval.summary import BOUNDARIES, Field, Label, Summary

Pattern: TypeAlias = str | type[Node]

COLUMNS = ("id", "title", "first_bar", "last_bar", "section", "key", "chords", "numerals")

_STARTS_AS_NUMERALS = re.compile(rf"\s*(?:[(\[?*|]|(?:sub)?{ROMAN}(?:maj|dim|sus|[^a-z]|.?\b))")
_LISTED = 12  # sections in an error
_START = itemgetter(0)
_key = lru_cache(maxsize=256)(Key.parse)


@frozen
class Match:
    """`bars` are those in which its first and last chord start, and `first` and `last` their indices.

    `position` is the song's in the corpus, and `fields` is all else that is known of the song.
    """

    id: str | None
    title: str | None
    bars: Bars
    key: Key
    chords: tuple[str, ...]  # in Harte syntax
    symbols: tuple[str, ...] = field(repr=False)  # the same as on a lead sheet
    numerals: tuple[str, ...]  # a chord that is played again has one
    section: str | None
    first: int
    last: int
    position: int
    fields: Mapping[str, Field] = field(repr=False, hash=False)


class Matches(list[Match], Displayed):
    """In the order of the songs, and then of the bars. `pattern` is how it was understood."""

    def __init__(self, matches: Iterable[Match] = (), pattern: str = "", searched: int = 0) -> None:
        super().__init__(matches)
        self.pattern, self.searched = pattern, searched

    @property
    def songs(self) -> int:
        """How many of those searched have a match."""
        return len({match.position for match in self})

    def records(self) -> list[dict[str, object]]:
        """A row for each match, with its song's fields, as `pandas.DataFrame` takes them."""
        return list(map(_record, self))


def find(
    pattern: Pattern,
    songs: Corpus | Collection,
    model: ModelLike = None,
    *,
    section: str | None = None,
    at: str | None = None,
    exact: bool = False,
    execution: Execution = LOCAL,
) -> Matches:
    """Every place where a pattern occurs: a device's name, a rule, or numerals such as "iv bVII7 I".

    It must start in a `section` of that name, and lie `at` "phrase-start", "phrase-end", "section-start" or
    "section-end", where these are given. With `exact`, a numeral finds only chords with the same figures.
    """
    return Question(pattern, model, section, at, exact).put_to(as_corpus(songs), execution)


class Question:
    """It is checked before any song is read."""

    def __init__(
        self, pattern: Pattern, model: ModelLike, section: str | None, at: str | None, exact: bool
    ) -> None:
        expect("section", section, str | None, "a name")
        if at is not None and at not in BOUNDARIES:
            raise HarmTraceError(f"at must be one of {', '.join(BOUNDARIES)}, not {at!r:.40}")
        self._model, self._section, self._at = model, section, at
        self._rule: type[Node] | None = None  # one that is no device, which no summary has
        self._wanted: Wanted | Progression
        if isinstance(pattern, type) and issubclass(pattern, Node):
            _check_rule(pattern, models_for(model))
            self._rule = None if device_of(pattern) else pattern
            self._wanted = Wanted(name_of(pattern), pattern.__name__)
        else:
            expect("a pattern", pattern, str, "numerals, a device's name or a rule")
            self._wanted = _understood(str(pattern).strip(), models_for(model), exact)
        self._words = (
            self._wanted.name if isinstance(self._wanted, Wanted) else " ".join(str(pattern).split())
        )

    def put_to(self, corpus: Corpus, execution: Execution) -> Matches:
        matches = Matches(pattern=self._words)
        names: dict[str, None] = {}
        for position, id, song in summaries(corpus, self._model, execution, self._rule):
            matches.searched += 1
            if self._section is not None:
                names |= {name: None for _, name in song.chart.sections}
            for first, last, key in self._places(song):
                if match := self._match(position, id, song, first, last, key):
                    matches.append(match)
        if self._section is not None and not any(_is_called(name, self._section) for name in names):
            listed = ", ".join(list(filter(None, names))[:_LISTED]) + ", ..." * (len(names) > _LISTED)
            raise HarmTraceError(f"no song has a section {self._section!r}: they have {listed or 'none'}")
        return matches

    def _places(self, song: Summary) -> Iterator[tuple[int, int, str]]:
        if isinstance(wanted := self._wanted, Wanted):
            for _, rule, first, last, key in song.devices(wanted.name):
                if wanted.rule in (None, rule):
                    yield first, last, key
        else:
            areas = song.steps.areas
            for first, last in wanted.places(song.steps):
                _, _, key = areas[bisect_right(areas, first, key=_START) - 1]
                yield song.chart.firsts[first], song.chart.last_of(last), key

    def _match(
        self, position: int, id: str | None, song: Summary, first: int, last: int, key: str
    ) -> Match | None:
        """None if it lies elsewhere than was asked."""
        chords, symbols, bars, marks, firsts, sections = song.chart
        opening, closing = bisect_right(firsts, first) - 1, bisect_right(firsts, last) - 1
        held = min(song.chart.last_of(opening), last)  # a chord that is held into a section belongs to it
        _, section = sections[bisect_right(sections, held, key=_START) - 1]
        if self._section is not None and not _is_called(section, self._section):
            return None
        own = slice(first, last + 1)
        if self._at:
            edge = (
                slice(max(firsts[closing], first), own.stop) if "end" in self._at else slice(first, held + 1)
            )
            if not reduce(or_, marks[edge]) >> BOUNDARIES.index(self._at) & 1:
                return None
        title = song.fields["title"]
        return Match(
            id,
            None if title is None else str(title),
            Bars(bars[first], bars[last]),
            _key(key),
            tuple(chords[own]),
            tuple(symbols[own]),
            tuple(map(_numeral, song.steps.labels[opening : closing + 1])),
            section or None,
            first,
            last,
            position,
            song.fields,
        )


def _check_rule(rule: type[Node], models: Sequence[Model]) -> None:
    if not any(issubclass(each, rule) for model in models for each in model.rules):
        names, name = " or ".join(model.name for model in models), rule.__name__
        raise HarmTraceError(f"{name} is no rule of {names}: give a model that has it, such as JAZZ + {name}")


def _understood(text: str, models: Sequence[Model], exact: bool) -> Wanted | Progression:
    """Numerals come before a name that is only near, so "ii V" is numerals, and "ii-V" the device."""
    if text in device_names(models):
        return Wanted(text)
    try:
        return Progression(text, models, exact)
    except HarmTraceError:
        if not 0 < len(text) <= MAX_LENGTH:
            raise
        if not re.search(r"[|*?()\[\]]", text) and (device := device_named(text, models)):
            return device
        if _STARTS_AS_NUMERALS.match(text):
            raise
    if is_chord(text.split()[0]):
        raise HarmTraceError('a pattern is numerals, such as "ii7 V7 I": to look for chords, use `search`')
    known = ", ".join(device_names(models))
    raise HarmTraceError(f"{text!r:.60} is neither numerals nor a device. The devices are: {known}")


@lru_cache(maxsize=4096)
def _numeral(label: str) -> str:
    return Label.of(label).shown or "?"


@lru_cache(maxsize=1024)
def _is_called(name: str, wanted: str) -> bool:
    """By its whole name, or by a part of "A, verse", with or without a number."""
    parts = [part.strip() for part in (name.casefold(), *name.casefold().split(","))]
    return bool(name) and wanted.casefold().strip() in {*parts, *(p.rstrip(" 0123456789'") for p in parts)}


def _record(match: Match) -> dict[str, object]:
    chords, numerals = " ".join(match.chords), " ".join(match.numerals)
    cells = (match.id, match.title, *match.bars, match.section, str(match.key), chords, numerals)
    row = dict[str, object](zip(COLUMNS, cells, strict=True))
    others = ((name, value) for name, value in match.fields.items() if name != "title")
    return row | {f"stated_{name}" if name in row else name: value for name, value in others}
