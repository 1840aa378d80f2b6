"""This module matches the numerals of a query against those of an analysis, and names changes of key."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, cast

from harmtrace.errors import HarmTraceError
from harmtrace.model.model import Model
from harmtrace.model.numerals import Numeral, plain_numeral
from harmtrace.music import Chord, Key, parse_chord

ROMAN = r"[b#♭♯]?(?:VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
ANY_GOAL = "?"

_PARTS = re.compile(rf"((?:sub)?{ROMAN})([^/]*)(?:/({ROMAN}|\?))?(?:/([b#]?[1-7]))?")
_FIGURES = re.compile(r"([°ø+5]?)((?:maj)?(?:7|65|43|42)|64|6|)(sus|)")
_SPELLINGS = {
    r"^(?:m(?:in)?7b5|-7b5|[Øh%ø]7?(?!\d))": "ø7",
    r"^[Øh%]": "ø",
    r"^(?:dim|[oº])": "°",
    r"^aug": "+",
    r"(?:Maj|M|ma)7|[Δ△∆^]7?": "maj7",
    r"^M(?=\d)": "maj",
    r"sus4$|^54$": "sus",
    r"^74$": "7sus",
    r"(?<![\ds])2$": "42",
}
_INVERSION = re.compile("65|43|42")  # of a seventh chord
_MINOR_SIGN = re.compile(r"^(?:min|m(?!aj)|-)")
_BLUE = (0, 5)  # where a seventh makes a major chord another chord
_PERFECT = (0, 5, 7)  # where a diminished chord is no form of the minor one


class Term(NamedTuple):
    """A term is a Roman numeral in a query. Each part that it does not state is the empty string."""

    numeral: Numeral
    goal: str
    triad: str
    seventh: str
    sus: str
    bass: str

    @classmethod
    def parse(cls, text: str) -> Term | None:
        """Reads any usual spelling, so `iiø7`, `iim7b5` and `II-7b5` are one term. Gives None if it fails."""
        if not (parts := _PARTS.fullmatch(text.replace("♭", "b").replace("♯", "#"))):
            return None
        roman, figures, goal, bass = parts.groups("")
        for spelling, usual in _SPELLINGS.items():
            figures = re.sub(spelling, usual, figures)
        figures, is_minor = _MINOR_SIGN.subn("", figures)
        if not (written := _FIGURES.fullmatch(figures)):
            return None
        if is_minor or written[1] in ("°", "ø"):
            roman = roman.lower()
        numeral = Numeral.parse(roman if goal in ("", ANY_GOAL) else f"{roman}/{goal}")
        return cls(numeral, goal, written[1], written[2], written[3], bass) if numeral else None

    @property
    def has_one_root(self) -> bool:
        """Tells whether the term fixes the degree of the root, which `V7/?` does not."""
        return self.goal != ANY_GOAL

    def fits(self, numeral: str, bass: str, exact: bool) -> bool:
        """Tells whether a chord matches, by the numeral that an analysis gave it and by its bass.

        Unless `exact` is set, the chord may have figures that the term leaves out, and mostly may lack a
        seventh that the term has.
        """
        heard = _as_written(numeral)
        if not heard or self.bass not in ("", bass) or not self._has_the_root_of(heard):
            return False
        if self.numeral.minor != heard.numeral.minor and heard.triad != "5":
            return False
        if exact:
            return (self.triad, self.seventh, self.sus) == (heard.triad, heard.seventh, heard.sus)
        if heard.triad == "°" != self.triad and heard.numeral.degree in _PERFECT:
            return False
        is_blue = (
            self.seventh == "7" and not (self.goal or self.numeral.minor) and self.numeral.degree in _BLUE
        )
        may_lack = self.seventh in ("7", "maj7") and not is_blue
        return (
            self.triad in ("", heard.triad)
            and self.sus in ("", heard.sus)
            and (
                self.seventh in ("", heard.seventh, _INVERSION.sub("7", heard.seventh))
                or (may_lack and not heard.seventh)
            )
        )

    def _has_the_root_of(self, heard: Term) -> bool:
        """Compares roots, so that VI7 finds V7/ii. An applied term also asks for the same goal."""
        wanted, given = self.numeral, heard.numeral
        if not (self.goal or wanted.substitute):
            return wanted.degree == given.degree
        if wanted.substitute != given.substitute:
            return False
        if self.goal == ANY_GOAL:
            return bool(heard.goal) and wanted.degree == (given.degree - given.goal) % 12
        return (wanted.degree, wanted.goal, self.goal.islower()) == (
            given.degree,
            given.goal,
            heard.goal.islower(),
        )


class Name(NamedTuple):
    """This is a numeral without a degree, such as Ger+6, which a user's model may write."""

    text: str

    def fits(self, numeral: str, bass: str, exact: bool) -> bool:
        """Tells whether a numeral is this name or, unless `exact` is set, begins with it."""
        return numeral == self.text or (not exact and numeral.startswith(self.text))


def term_of(text: str, models: Iterable[Model]) -> Term | Name:
    """Reads a numeral in a query, or raises an error. The models supply the numerals without a degree."""
    if term := Term.parse(text):
        return term
    names = {template.partition("{")[0] for model in models for template in templates(model)}
    if any(text.startswith(name) for name in names if name):
        return Name(text)
    hint = "write it like ii7, bVII, V7/ii or I/3"
    if re.match(rf"(?:sub)?{ROMAN}\D*(?:9|11|13|7[b#]|7?alt)", text):
        hint = "numerals leave out ninths and higher, so write the seventh chord"
    raise HarmTraceError(f"{text!r} is no numeral: {hint}")


def key_change(before: Key, after: Key) -> str:
    """Names a change by both tonic chords, in the first key. From C major to A minor is "I → vi"."""
    tonics = ((key, parse_chord(f"{key.tonic}{'m' * key.is_minor}")) for key in (before, after))
    return " → ".join(
        plain_numeral(cast(Chord, chord), (key.tonic.pc - before.tonic.pc) % 12) for key, chord in tonics
    )


def templates(model: Model) -> list[str]:
    """Gives the templates by which a model's chord classes and rules write numerals."""
    of_rules = (each for rule in model.rules for each in getattr(rule, "numerals", {}).values())
    return [*(quality.numeral for quality in model.classes), *of_rules]


@lru_cache(maxsize=4096)
def _as_written(numeral: str) -> Term | None:
    """Reads a numeral from an analysis. If a user's model wrote unknown figures, only the root is read."""
    root = re.match(rf"(?:sub)?{ROMAN}", numeral)
    return (Term.parse(numeral) or Term.parse(root[0])) if root else None
