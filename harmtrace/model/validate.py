"""This module finds the mistakes that a model can have, beyond those of any grammar."""

import re
from collections.abc import Iterable

from harmtrace.errors import HarmTraceError
from harmtrace.generic import GrammarError, Node, Type, fields, lineage
from harmtrace.model.cadence_features import KINDS
from harmtrace.model.categories import Harmony, Leaf
from harmtrace.model.vocabulary import Degree, Mode, Quality
from harmtrace.music import Chord, parse_chord


def check_rule(rule: type[Node]) -> None:
    """Raises an error if a rule is no rule of harmony, or one of its attributes is miswritten."""
    if not issubclass(rule, Harmony):
        raise GrammarError("a rule of harmony derives from a category, or from Harmony", rule.__name__)
    for name in (name for name, shape in fields(rule).items() if _is_bare(shape, rule)):
        cause = "a degree or a class alone is no chord: write Leaf[degree, class], as in Leaf[IV, Maj]"
        raise GrammarError(cause, f"{rule.__name__}.{name}")
    for cls in lineage(rule):
        for mark in ("function", "preparation", "transformation", "name"):
            if not isinstance(vars(cls).get(mark), str | None):
                raise GrammarError(f"{mark} must be text", cls.__name__)
        if not re.fullmatch("#[0-9a-fA-F]{6}", str(vars(cls).get("colour", "#000000"))):
            raise GrammarError('write its colour as in "#0072b2"', cls.__name__)
    if rule.ends_phrase and rule.closes_as not in KINDS:
        raise GrammarError(f"a rule that ends a phrase `closes_as` one of {', '.join(KINDS)}", rule.__name__)
    if not (isinstance(rule.leads_by, tuple) and set(rule.leads_by) <= set(range(12))):
        raise GrammarError("leads_by is a tuple of semitones from 0 to 11, such as (5,)", rule.__name__)
    if not isinstance(rule.numerals, dict) or not rule.numerals.keys() <= fields(rule).keys():
        raise GrammarError(
            f"numerals is a dict whose keys are fields: {', '.join(fields(rule))}", rule.__name__
        )
    _check_numerals(rule.numerals.values(), rule)


def _is_bare(shape: object, rule: type[Node]) -> bool:
    """Tells whether a field is only a degree or a class, in a rule that has no `From` to use it."""
    others = fields(rule).values()
    if rule is Leaf or any(getattr(other, "origin", None) == shape for other in others):
        return False
    kind = shape.cls if isinstance(shape, Type) else getattr(shape, "__bound__", None)
    return isinstance(kind, type) and issubclass(kind, Degree | Quality)


def check_class(quality: type[Quality]) -> None:
    """Raises an error if a chord class lacks something, or does not hear its example."""
    if not (isinstance(quality, type) and issubclass(quality, Quality)):
        raise GrammarError(f"a chord class is a subclass of Quality; got {quality!r}")
    needs = {
        "sign": 'a `sign` for printed grammars, such as "m"',
        "example": 'an `example` on C, such as "Cm7"',
        "hears": "a classmethod `hears(cls, chord, degree)`",
    }
    if lacking := [need for name, need in needs.items() if name not in vars(quality)]:
        raise GrammarError(f"give this chord class {', and '.join(lacking)}", quality.__name__)
    try:
        chord = parse_chord(quality.example)
        heard = isinstance(chord, Chord) and any(quality.hears(chord, degree) for degree in range(12))
    except (HarmTraceError, TypeError) as error:
        raise GrammarError(
            f"{error}; it needs {needs['hears']} and {needs['example']}", quality.__name__
        ) from None
    if not heard:
        raise GrammarError(f"it does not hear its own example, {chord}: change either", quality.__name__)
    _check_numerals([quality.numeral], quality)


def check_mode(mode: type[Mode]) -> None:
    """Raises an error if a mode has no scale."""
    if not (isinstance(mode, type) and issubclass(mode, Mode)):
        raise GrammarError(f"a mode is a subclass of Mode; got {mode!r}")
    try:
        mode.key()
    except (HarmTraceError, AttributeError):
        raise GrammarError('give this mode a `scale`, such as "1 b2 3 4 5 b6 b7"', mode.__name__) from None


def _check_numerals(templates: Iterable[str], owner: type) -> None:
    for template in templates:
        if not isinstance(template, str) or re.search(
            "[{}]", re.sub(r"\{(roman|figures|bass)\}", "", template)
        ):
            raise GrammarError(
                "a numeral is text that may hold {roman}, {figures} and {bass}", owner.__name__
            )
