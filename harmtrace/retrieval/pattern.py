"""A pattern of numerals, with wildcards and alternatives, as an automaton that never backtracks.

Each place for a chord in the pattern is a bit, and a state is the places that the last chord may have filled.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.model import Model
from harmtrace.model.numeral_terms import ROMAN, Name, Term, term_of
from harmtrace.retrieval.summary import StepLabel
from harmtrace.retrieval.table import Column

MAX_LENGTH, MAX_DEPTH = 500, 8
GAP = 4  # the most chords that a star stands for

_ONE, _SOME, _OR = "?", "*", "|"
_CLOSING = {"(": ")", "[": "]"}
_BETWEEN = re.compile(rf"[,–—→]|->|-(?=\s*(?:(?:sub)?{ROMAN}|[?*(\[]))")
_WORD = re.compile(r"\s\||\|\s|[|()\[\]*]|[^\s|()\[\]*]+")


class _Part(NamedTuple):
    """The places at which a part of the pattern can start and end."""

    first: int = 0
    last: int = 0
    optional: bool = True


def _either(a: _Part, b: _Part) -> _Part:
    return _Part(a.first | b.first, a.last | b.last, a.optional or b.optional)


class Progression:
    """A pattern of numerals. With `exact`, a numeral fits only chords with the same figures."""

    def __init__(self, text: str, models: Sequence[Model], exact: bool) -> None:
        if len(text) > MAX_LENGTH:
            raise HarmTraceError(f"a pattern may have at most {MAX_LENGTH} characters")
        self._models, self._exact = models, exact
        self._terms: list[Term | Name | None] = []  # None is any chord
        self._follows: list[int] = []
        self._words = _WORD.findall(_BETWEEN.sub(" ", text))[::-1]
        if _SOME in self._words[:1] + self._words[-1:]:
            raise HarmTraceError(f"{_SOME} stands between two chords; {_ONE} is any one chord")
        self._whole = self._row(0)
        if self._words:
            raise HarmTraceError(f"the pattern has a {self._words[-1]} that closes nothing")
        if self._whole.optional:
            raise HarmTraceError("a pattern needs a chord that must be there")
        self._places_for, self._after = cache(self._fitting), cache(self._following)

    def places(self, labels: Column, stops: NDArray[np.intp]) -> Iterator[tuple[int, int]]:
        """Gives the first and last step of each match that lies inside no other.

        No match goes on into one of the steps in `stops`, the last of which is the number of steps.
        """
        fitting, words = list(map(self._places_for, labels.words)), labels.values.astype(np.intp)
        firsts = np.flatnonzero(self._may_start(fitting, words))
        word_at, opening, closing, reached = words.data, self._whole.first, self._whole.last, -1
        tried: set[tuple[int, int]] = set()  # from here, a second try can only end as the first did
        for first, stop in zip(
            firsts.tolist(), stops[stops.searchsorted(firsts, "right")].tolist(), strict=True
        ):
            at, last, state = first, -1, fitting[word_at[first]] & opening
            while state and (at, state) not in tried and (last < 0 or state & closing):
                tried.add((at, state))
                if state & closing:
                    last = at
                at += 1
                state = self._after(state) & fitting[word_at[at]] if at < stop else 0
            if last > reached:
                yield first, (reached := last)

    def _may_start(self, fitting: Sequence[int], words: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Rules out most steps at once, by asking which places can lead to the pattern's end from each."""
        leads_on: dict[int, NDArray[np.bool_]] = {}
        starts = np.zeros(len(words), bool)
        for place in reversed(range(len(self._terms))):  # a place is followed only by itself and later ones
            fits = leads_on[place] = np.array([places >> place & 1 for places in fitting], bool).take(words)
            if not self._whole.last >> place & 1:
                onwards = reduce(
                    or_, (steps for at, steps in leads_on.items() if self._follows[place] >> at & 1)
                )
                leads_on[place] = fits & np.append(onwards[1:], False)[: len(words)]
            if self._whole.first >> place & 1:
                starts |= leads_on[place]
        return starts

    def _fitting(self, label: str) -> int:
        numeral, also, bass, _ = StepLabel.of(label)
        return sum(
            1 << at
            for at, term in enumerate(self._terms)
            if term is None or term.fits(numeral, bass, self._exact) or term.fits(also, bass, self._exact)
        )

    def _following(self, state: int) -> int:
        return reduce(or_, (each for at, each in enumerate(self._follows) if state >> at & 1))

    def _row(self, depth: int) -> _Part:
        """Reads words in a row. A bar chooses between two words, or inside brackets between whole rows."""
        row, before = _Part(), ""
        while self._words and self._words[-1] not in _CLOSING.values() and not (depth and self._at_bar()):
            word = self._words[-1]
            if word == before and word not in (_ONE, _SOME, *_CLOSING) and not self._at_bar(1):
                self._words.pop()  # a chord that is played again counts once, in a song too
                continue
            part, before = self._atom(depth), word
            while not depth and self._words[-1:] == [_OR]:
                self._words.pop()
                part, before = _either(part, self._atom(depth)), ""
            row = self._then(row, part)
        return row

    def _at_bar(self, ahead: int = 0) -> bool:
        return len(self._words) > ahead and self._words[-1 - ahead].strip() == _OR

    def _atom(self, depth: int) -> _Part:
        if not self._words or self._at_bar():
            raise HarmTraceError(
                f"{_OR} stands between alternatives, as in ii{_OR}IV or (ii V {_OR} IV): leave out bar lines"
            )
        word = self._words.pop()
        if word == _SOME:
            return reduce(self._then, (self._place(None)._replace(optional=True) for _ in range(GAP)))
        if word not in _CLOSING:
            return self._place(None if word == _ONE else term_of(word, self._models))
        if depth == MAX_DEPTH:
            raise HarmTraceError(f"brackets may nest at most {MAX_DEPTH} deep")
        part = self._row(depth + 1)
        while self._at_bar():
            self._words.pop()
            part = _either(part, self._row(depth + 1))
        if not self._words or self._words.pop() != _CLOSING[word]:
            raise HarmTraceError(f"the pattern lacks a {_CLOSING[word]}")
        return part._replace(optional=part.optional or word == "[")

    def _place(self, term: Term | Name | None) -> _Part:
        """A numeral takes its neighbours on the same root too, so V takes all of V7sus V7."""
        place = 1 << len(self._terms)
        self._terms.append(term)
        self._follows.append(place if isinstance(term, Term) and term.has_one_root else 0)
        return _Part(place, place, False)

    def _then(self, a: _Part, b: _Part) -> _Part:
        for at in range(len(self._follows)):
            if a.last >> at & 1:
                self._follows[at] |= b.first
        return _Part(a.first | b.first * a.optional, b.last | a.last * b.optional, a.optional and b.optional)
