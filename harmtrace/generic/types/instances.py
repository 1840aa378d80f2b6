"""This module evaluates type-level functions, and finds the instances of a generic class that fit a type."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import TypeVar

from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node
from harmtrace.generic.types.reflect import (
    bases,
    bindings,
    bounds,
    fields,
    generic,
    lineage,
    parameters,
    upcast,
)
from harmtrace.generic.types.shapes import (
    WILDCARD,
    GrammarError,
    Shape,
    Type,
    TypeTerm,
    map_terms,
    substitute,
    terms,
)


class _UndefinedError(Exception):
    """A type-level function has no value here, so the instance that needs it does not exist."""


def _defined_under(cls: type, module: str | None = None) -> list[type]:
    """Gives the members that derive from a family or a function, without their refinements."""
    below: list[type] = cls.__subclasses__()
    direct = (each for each in below if module in (None, each.__module__))
    return [
        member for each in direct for member in (_defined_under(each, module) if parameters(each) else [each])
    ]


@memoised
def evaluate(term: Type) -> Type:
    """Replaces each type-level function by its value, in a type that has no variables."""
    applied = Type(term.cls, tuple(evaluate(arg) for arg in term.args if isinstance(arg, Type)))
    if issubclass(term.cls, Node) or not term.args:
        return applied
    values = [member for member in dict.fromkeys(_defined_under(term.cls)) if applied in bases(member)]
    if len(values) > 1:
        raise GrammarError(f"it has two values, {values[0].__name__} and {values[1].__name__}", str(applied))
    if not values:
        raise _UndefinedError
    return Type(values[0])


def _ground(term: TypeTerm, within: Type) -> Type:
    closed = substitute(term, bindings(within))
    assert isinstance(closed, Type), "reflection lets no foreign variable through"
    return evaluate(closed)


@memoised
def field_shapes(rule: Type) -> dict[str, Shape]:
    """Gives the shape of each field of a ground rule, with no variable or function left in it."""
    return {name: map_terms(shape, lambda t: _ground(t, rule)) for name, shape in fields(rule.cls).items()}


@memoised
def indices_named_by(rule: type[Node]) -> tuple[type[Index], ...]:
    """Gives the particular indices that a rule names in its bases and fields."""
    found: list[TypeTerm] = [base for cls in lineage(rule) for base in bases(cls)]
    found += [term for shape in fields(rule).values() for term in terms(shape)]
    for term in found:  # grows as it goes
        found += term.args if isinstance(term, Type) else ()
    classes = (term.cls for term in found if isinstance(term, Type) and not term.args and term != WILDCARD)
    return tuple(dict.fromkeys(cls for cls in classes if issubclass(cls, Index)))


class Families:
    """This class knows the indices of one grammar, and finds the instances of its rules over them.

    A family has the members that are defined in the family's module, and those that the grammar names. So
    defining a member elsewhere changes no grammar that does not name it.
    """

    def __init__(self, named: Iterable[type[Index]]) -> None:
        self.named = tuple(dict.fromkeys(named))
        self.instances = memoised(self._instances)
        self.members = memoised(self._members)

    def called(self, name: str, family: type) -> type | None:
        """Gives the member or refinement of a family that has this name, or None."""
        known = [family, *self.members(family), *(cls for cls in self.named if issubclass(cls, family))]
        for cls in known:  # grows as it goes
            if cls.__name__ == name:
                return cls
            known += _defined_under(cls, cls.__module__)
        return None

    def _members(self, family: type) -> tuple[type, ...]:
        named = (cls for cls in self.named if issubclass(cls, family) and cls is not family)
        added = (cls for cls in named if cls.inherits_rules or cls in _defined_under(family))
        return tuple(dict.fromkeys([*_defined_under(family, family.__module__), *added]))

    def _instances(self, cls: type[Node], goal: Type | None = None) -> tuple[Type, ...]:
        """Gives the ground types of `cls` that are subtypes of `goal`, or all of them if there is no goal.

        The goal fixes the parameters that it reaches. The others range over their families.
        """
        pairs = list(zip(upcast(generic(cls), goal.cls).args, goal.args, strict=True)) if goal else []
        pairs = [(pattern, wanted) for pattern, wanted in pairs if pattern != WILDCARD]
        fixed = {pattern: wanted for pattern, wanted in pairs if isinstance(wanted, Type)}

        def candidates(variable: TypeVar) -> list[Type]:
            if variable in fixed:
                return [fixed[variable]] if issubclass(fixed[variable].cls, bounds(variable)) else []
            return [Type(member) for member in variable.__constraints__ or self.members(bounds(variable)[0])]

        def fits(instance: Type) -> bool:
            try:
                field_shapes(instance)
                return all(_serves(_ground(pattern, instance), wanted) for pattern, wanted in pairs)
            except _UndefinedError:
                return False

        return tuple(filter(fits, (Type(cls, args) for args in product(*map(candidates, parameters(cls))))))


def _serves(offered: Type, wanted: TypeTerm) -> bool:
    """Tells whether a rule that is written for one index also holds for the wanted one."""
    inherited = isinstance(wanted, Type) and wanted.cls.inherits_rules and issubclass(wanted.cls, offered.cls)
    return inherited or offered == wanted
