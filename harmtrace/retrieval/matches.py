"""Every place in a corpus where a device or a row of numerals occurs."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError, expect
from harmtrace.generic import Node
from harmtrace.measures import Bars
from harmtrace.model import Model, ModelLike, name_of
from harmtrace.model.choice import models_for
from harmtrace.model.device_names import Wanted, device_named, device_names, device_of
from harmtrace.model.numeral_terms import ROMAN
from harmtrace.music import Key
from harmtrace.music.labels import is_chord
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.features import Analyses
from harmtrace.retrieval.parts import Collection
from harmtrace.retrieval.pattern import MAX_LENGTH, Progression
from harmtrace.retrieval.summary import BOUNDARIES, Field, StepLabel
from harmtrace.retrieval.table import Integers, SongTable

Pattern: TypeAlias = str | type[Node]

COLUMNS = ("id", "title", "first_bar", "last_bar", "section", "key", "chords", "numerals")

_STARTS_AS_NUMERALS = re.compile(rf"\s*(?:[(\[?*|]|(?:sub)?{ROMAN}(?:maj|dim|sus|[^a-z]|.?\b))")
_LISTED = 12  # sections in an error
_key = lru_cache(maxsize=256)(Key.parse)


@frozen
class Match:
    """One place where a pattern occurs.

    `bars` are those in which its first and last chord start, and `first` and `last` are their indices.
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
    """Matches in the order of the songs, and then of the bars.

    `pattern` is how it was understood, and `conditions` says in words where it had to lie. A match's song is
    `corpus[match.position]`.
    """

    def __init__(self, corpus: Corpus, pattern: str, conditions: Sequence[str] = ()) -> None:
        super().__init__()
        self.corpus, self.pattern, self.conditions, self.searched = corpus, pattern, conditions, 0

    @property
    def songs(self) -> int:
        """The number of songs that have a match."""
        return len({match.position for match in self})

    def clearest_first(self) -> list[Match]:
        """Gives the matches with the textbook cases first, and one of each tune before any has a second.

        A clear match has the commonest numerals, is in its song's home key, and has short chord symbols.
        """
        common, seen = Counter(match.numerals for match in self), Counter[object]()

        def obscurity(match: Match) -> tuple[int, bool, int]:
            return (
                -common[match.numerals],
                str(match.key) != match.fields["home"],
                len("".join(match.symbols)),
            )

        def turn(match: Match) -> int:
            seen[tune := match.title or match.position] += 1
            return seen[tune]

        return sorted(sorted(self, key=obscurity), key=turn)

    def records(self) -> list[dict[str, object]]:
        """Gives a row for each match, with its song's fields, as `pandas.DataFrame` takes them."""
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
    """Finds every place where a pattern occurs: a device's name, a rule, or numerals such as "iv bVII7 I".

    It must start in a `section` of that name, and lie `at` "phrase-start", "phrase-end", "section-start" or
    "section-end", where these are given. With `exact`, a numeral finds only chords with the same figures.
    """
    return Question(pattern, model, section, at, exact).put_to(as_corpus(songs), execution)


class _Places(NamedTuple):
    """Where some matches lie. Chords, steps and sections are counted from the start of their table."""

    first: Integers  # each match's first chord,
    held: Integers  # the last repeat of that,
    arrival: Integers  # the first chord of its last step,
    last: Integers  # and its last chord
    opening: Integers  # its first step,
    closing: Integers  # and its last
    section: Integers
    key: NDArray[np.object_]


class Question:
    """A pattern with its conditions, which are checked before any song is read."""

    def __init__(
        self, pattern: Pattern, model: ModelLike, section: str | None, at: str | None, exact: bool
    ) -> None:
        expect("section", section, str | None, "a name")
        if at is not None and at not in BOUNDARIES:
            raise HarmTraceError(f"at must be one of {', '.join(BOUNDARIES)}, not {at!r:.40}")
        self._model, self._section, self._at = model, section, at
        self._conditions = [f"in section {section}"] * (section is not None) + ["with exact figures"] * exact
        self._conditions += [f"at the {at.partition('-')[2]} of a {at.partition('-')[0]}"] if at else []
        models = models_for(model)
        self._rule: type[Node] | None = None  # one that is no device, which no summary has
        self._wanted: Wanted | Progression
        if isinstance(pattern, type) and issubclass(pattern, Node):
            _check_rule(pattern, models)
            self._rule = None if device_of(pattern) else pattern
            self._wanted = Wanted(name_of(pattern), pattern.__name__)
        else:
            expect("a pattern", pattern, str, "numerals, a device's name or a rule")
            self._wanted = _understood(str(pattern).strip(), models, exact)
        self._words = (
            self._wanted.name if isinstance(self._wanted, Wanted) else " ".join(str(pattern).split())
        )

    def put_to(self, corpus: Corpus, execution: Execution) -> Matches:
        """Gives the matches in a corpus."""
        matches, names, ids = Matches(corpus, self._words, self._conditions), dict[str, None](), corpus.ids

        def search(table: SongTable, start: int) -> None:
            names.update(dict.fromkeys(table["sections"].words))
            matches.extend(_matches(table, self._filtered(table, self._places(table)), start, ids))

        matches.searched = corpus.ask(Analyses(self._model, self._rule), search, execution)
        if self._section is not None and not any(_is_called(name, self._section) for name in names):
            listed = ", ".join(list(filter(None, names))[:_LISTED]) + ", ..." * (len(names) > _LISTED)
            raise HarmTraceError(f"no song has a section {self._section!r}: they have {listed or 'none'}")
        return matches

    def _places(self, table: SongTable) -> _Places:
        """Gives everywhere that the pattern occurs."""
        wanted, firsts, lasts = (
            self._wanted,
            _chords_in(table, "step_firsts"),
            _chords_in(table, "step_lasts"),
        )
        if isinstance(wanted, Wanted):
            chosen = table["devices"].mapped(wanted.name.__eq__)
            uses = np.flatnonzero(
                chosen & table["rules"].mapped(wanted.rule.__eq__) if wanted.rule else chosen
            )
            first, last = _chords_in(table, "use_firsts")[uses], _chords_in(table, "use_lasts")[uses]
            opening, closing = firsts.searchsorted(first, "right") - 1, firsts.searchsorted(last, "right") - 1
            keys = table["use_keys"].words_at(uses)
        else:
            tonics = table["keys"].mapped(lambda key: _key(key).tonic.pc, np.int8)
            stops = np.sort(np.append(np.flatnonzero(np.diff(tonics)) + 1, table["keys"].starts))
            opening, closing = np.array(list(wanted.places(table["labels"], stops)), np.intp).reshape(-1, 2).T
            first, last, keys = firsts[opening], lasts[closing], table["keys"].words_at(opening)
        held, arrival = np.minimum(lasts[opening], last), np.maximum(firsts[closing], first)
        # A chord that is held into a section belongs to it.
        section = _chords_in(table, "section_firsts").searchsorted(held, "right") - 1
        return _Places(first, held, arrival, last, opening, closing, section, np.array(keys, object))

    def _filtered(self, table: SongTable, places: _Places) -> _Places:
        """Gives the places that lie in the section and at the boundary that were asked for."""
        kept = np.ones(len(places.first), bool)
        if self._section is not None:
            kept &= table["sections"].mapped(partial(_is_called, wanted=self._section))[places.section]
        if self._at:
            first, last = (places.arrival, places.last) if "end" in self._at else (places.first, places.held)
            if "end" in self._at and isinstance(self._wanted, Wanted):
                first = np.maximum(first - 1, places.first)  # a device may resolve into the next section
            before = np.append(
                0, np.cumsum(table["boundaries"].values >> BOUNDARIES.index(self._at) & 1, dtype=np.intp)
            )
            kept &= before[last + 1] > before[first]
        return _Places._make(each[kept] for each in places)


def _chords_in(table: SongTable, name: str) -> Integers:
    """Gives a column's indices of chords, counted from the start of the table and not of each song."""
    return table[name].values + np.repeat(table["chords"].starts[:-1], table[name].lengths)


def _matches(table: SongTable, places: _Places, start: int, ids: Sequence[str | None]) -> Iterator[Match]:
    """Describes places in a table whose first song has the position `start`."""
    first, last, bars = places.first, places.last, table["bars"].values
    rows = table["chords"].starts.searchsorted(first, "right") - 1
    offsets, positions = table["chords"].starts[rows], (start + rows).tolist()
    texts = table["fields"].words_at(table["fields"].starts[rows])
    fields = list(map(cache(json.loads), texts))
    labels = table["labels"]
    return map(
        Match,
        map(ids.__getitem__, positions),
        [None if each["title"] is None else str(each["title"]) for each in fields],
        map(Bars, bars[first].tolist(), bars[last].tolist()),
        map(_key, places.key),
        table["chords"].slices(first, last + 1),
        table["symbols"].slices(first, last + 1),
        evolve(labels, words=list(map(_numeral, labels.words))).slices(places.opening, places.closing + 1),
        [name or None for name in table["sections"].words_at(places.section)],
        (first - offsets).tolist(),
        (last - offsets).tolist(),
        positions,
        fields,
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
    if text[0].isdigit():
        raise HarmTraceError('write the degrees as Roman numerals, such as "ii V I"')
    known = ", ".join(device_names(models))
    raise HarmTraceError(f"{text!r:.60} is neither numerals nor a device. The devices are: {known}")


@lru_cache(maxsize=4096)
def _numeral(label: str) -> str:
    return StepLabel.of(label).shown or "?"


@lru_cache(maxsize=1024)
def _is_called(name: str, wanted: str) -> bool:
    """Tells whether a section goes by a name: whole or as a part of "A, verse", numbered or not."""
    parts = [part.strip() for part in (name.casefold(), *name.casefold().split(","))]
    return bool(name) and wanted.casefold().strip() in {*parts, *(p.rstrip(" 0123456789'") for p in parts)}


def _record(match: Match) -> dict[str, object]:
    chords, numerals = " ".join(match.chords), " ".join(match.numerals)
    cells = (match.id, match.title, *match.bars, match.section, str(match.key), chords, numerals)
    row = dict[str, object](zip(COLUMNS, cells, strict=True))
    others = ((name, value) for name, value in match.fields.items() if name != "title")
    return row | {f"stated_{name}" if name in row else name: value for name, value in others}
