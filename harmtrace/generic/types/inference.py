"""This module infers the type arguments of each node of a tree from the classes alone, without recursion."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, cast

from harmtrace.errors import HarmTraceError
from harmtrace.generic.types.instances import Families, field_shapes, indices_named_by
from harmtrace.generic.types.node import Index, Node, children, format_path, is_leaf, nodes_in, parts, type_of
from harmtrace.generic.types.origins import Hint, WithOrigin, assembled, hints_for
from harmtrace.generic.types.reflect import upcast
from harmtrace.generic.types.shapes import (
    WILDCARD,
    FixedTuple,
    Framed,
    OneOf,
    OneOrMore,
    Shape,
    Type,
    Value,
    frames_in,
)


class TreeError(HarmTraceError):
    """Reports a tree that its rules do not allow, with the path to the fault."""


class Fault:
    """A fault says why a value does not fit a shape. `step` leads to the part with the fault `below`."""

    def __init__(self, cause: str, step: str | int = "", below: Fault | None = None) -> None:
        self.cause, self.step, self.below = cause, step, below
        self.depth: int = below.depth + 1 if below else 0

    def error(self, *path: str | int) -> TreeError:
        """Gives the error to raise, for a value that lies at this path in its tree."""
        steps, fault = list(path), self
        while fault.below:
            steps.append(fault.step)
            fault = fault.below
        return TreeError(self.cause, format_path(tuple(steps)))


class _Subproblem(NamedTuple):
    """This asks whether a value fits a shape."""

    value: object
    shape: Shape
    nesting: Any
    hints: tuple[Hint, ...]  # one for each node in the value, or none at all


# A solver yields each subproblem, is sent its answer, and returns the typed value or a fault.
_Solver: TypeAlias = Generator[_Subproblem, object, object]


class Inference:
    """An inference fills in the types of values, and remembers its answers.

    It allows any rule, and trusts a node whose type already fits its slot. `check` has a subclass that holds
    a tree to one grammar.
    """

    trusting = True

    def __init__(self, *around: Type | None) -> None:
        """Where a rule leaves a type argument free, those of the types `around` are candidates too."""
        self._around = _arguments(around)
        self._answers: dict[tuple[object, ...], tuple[object, object]] = {}  # each keeps its value alive

    def instances(self, node: Node, goal: Type | None) -> Sequence[Type]:
        """Gives the types that a node could have in a slot for `goal`."""
        named: list[Any] = [
            *indices_named_by(type(node)),
            *self._around,
            *_arguments(map(type_of, [node, *children(node)])),
        ]
        named += [type(part) for part in parts(node) if isinstance(part, Index)]
        return _families(tuple(dict.fromkeys(filter(_needs_naming, named)))).instances(type(node), goal)

    def inside(self, rule: type[Node], nesting: Any) -> object:
        """Gives the nesting inside one more use of a rule, or a fault if the rule is not allowed there."""
        return nesting

    def fit(self, value: object, shape: Shape, nesting: Any = ()) -> object:
        """Gives the value with its types filled in, or a fault if it does not have this shape."""
        return self._answer(self._fit(_Subproblem(value, shape, nesting, ())))

    def as_one_of(self, node: Node, types: Sequence[Type]) -> Node | Fault:
        """Gives the node with the first of these types that its fields allow, or a fault."""
        return cast(Node | Fault, self._answer(self._fit_rule(node, types, (), types[0] if types else None)))

    def like(self, node: Node, model: Type | None) -> Node | Fault:
        """Gives the node with the possible type that shares the most arguments with `model`, or a fault."""
        shared = set(model.args if model else ())
        if model and model.cls is type(node) and isinstance(found := self.as_one_of(node, [model]), Node):
            return found
        types = sorted(self.instances(node, None), key=lambda each: -len(shared.intersection(each.args)))
        return self.as_one_of(node, types)

    def _answer(self, solver: _Solver) -> object:
        stack: list[tuple[tuple[object, ...], object, _Solver]] = [((), None, solver)]
        answer: object = None
        while stack:  # recursion by hand, since trees may be deep
            key, value, solver = stack[-1]
            try:
                subproblem = solver.send(answer)
            except StopIteration as finished:
                self._answers[key] = value, (answer := finished.value)
                stack.pop()
                continue
            if (key := (id(subproblem.value), *subproblem[1:])) in self._answers:
                _, answer = self._answers[key]
            else:
                stack.append((key, subproblem.value, self._fit(subproblem)))
                answer = None
        return answer

    def _fit(self, subproblem: _Subproblem) -> _Solver:
        value, shape, nesting, hints = subproblem
        faults = []
        match shape, value:
            case None, None:
                return None
            case Type(cls), Index() if isinstance(value, cls):
                return value
            case Value(), _ if shape.admits(value):
                return value
            case (OneOrMore(item), (_, *_)) if isinstance(value, tuple):
                return (yield from _each({at: (each, item) for at, each in enumerate(value)}, nesting, hints))
            case FixedTuple(items), tuple() if len(value) == len(items):
                return (yield from _each(dict(enumerate(zip(value, items, strict=True))), nesting, hints))
            case Framed(item, Type(origin)), _ if set(hints) <= {origin, ...}:
                answer = yield _Subproblem(value, item, nesting, ())
                return answer if isinstance(answer, Fault) else WithOrigin(origin, answer)
            case OneOf(items), _:
                for item in _likeliest_first(items, value):
                    if not isinstance(answer := (yield _Subproblem(value, item, nesting, hints)), Fault):
                        return answer
                    faults.append(answer)
            case Type(cls), Node() if isinstance(value, cls) and set(hints) <= {None, ...}:
                if isinstance(inside := self.inside(type(value), nesting), Fault):
                    return inside
                types = self.instances(value, shape)
                if (known := type_of(value)) and known in types:
                    if self.trusting:
                        return value
                    types = list(dict.fromkeys([known, *types]))
                return (yield from self._fit_rule(value, types, inside, shape))
        return _likeliest_fault(faults, value, shape)

    def _fit_rule(self, node: Node, types: Sequence[Type], nesting: Any, wanted: Shape) -> _Solver:
        """Tries each type in turn. The node keeps the origins that it remembers if any type allows them."""
        for hints in dict.fromkeys([hints_for(node), ()]):
            faults = []
            for rule in types:
                pairs = {name: (getattr(node, name), shape) for name, shape in field_shapes(rule).items()}
                if not isinstance(answer := (yield from _each(pairs, nesting, hints)), Fault):
                    return assembled(rule, *cast(tuple[object, ...], answer))
                faults += [] if is_leaf(node) else [answer]
        return _likeliest_fault(faults, node, wanted)


def renew_type(node: Node, inherited: Type) -> None:
    """Types a node that is being made as a changed copy of another. If it can have no type, it gets none."""
    vars(node)["_type"] = None
    if isinstance(found := Inference(inherited).like(node, inherited), Node):
        vars(node).update(vars(found))


def _each(pairs: dict[Any, tuple[object, Shape]], nesting: Any, hints: tuple[Hint, ...]) -> _Solver:
    answers, stop = [], 0
    for step, (value, shape) in pairs.items():
        start, stop = stop, stop + (len(nodes_in(value)) if hints else 0)
        if isinstance(answer := (yield _Subproblem(value, shape, nesting, hints[start:stop])), Fault):
            return Fault(answer.cause, step, answer)
        answers.append(answer)
    return tuple(answers)


def _likeliest_first(items: Sequence[Shape], value: object) -> list[Shape]:
    """Orders a union's members so that a node keeps its type if it can, and otherwise its frame."""
    known = type_of(value) if isinstance(value, Node) else None

    def rank(item: Shape) -> tuple[bool, bool]:
        goal = item.item if isinstance(item, Framed) else item
        if known and isinstance(goal, Type) and issubclass(known.cls, goal.cls):
            pairs = zip(upcast(known, goal.cls).args, goal.args, strict=True)
            return any(has not in (wanted, WILDCARD) for has, wanted in pairs), goal is not item
        return False, any(frames_in(item))

    return sorted(items, key=rank)


def _likeliest_fault(faults: Sequence[Fault], value: object, shape: Shape) -> Fault:
    """Gives the fault of the attempt that got furthest, which is the likeliest to be what was meant."""
    specific = [fault for fault in faults if fault.depth or not fault.cause.startswith("expected")]
    if specific:
        return max(specific, key=lambda fault: fault.depth)
    found = type(value).__name__ if isinstance(value, Node) and not is_leaf(value) else f"{value!r:.60}"
    return Fault(f"expected {shape}, found {found}")


def _arguments(types: Iterable[Type | None]) -> list[type[Index]]:
    return [arg.cls for each in types if each for arg in each.args if isinstance(arg, Type)]


def _needs_naming(index: Any) -> bool:
    """Tells whether `Families` must be told of an index. It finds those in the family's module by itself."""
    family = next(cls for cls in index.__mro__ if Index in cls.__bases__)
    return bool(index.inherits_rules) or index.__module__ != family.__module__


@lru_cache(maxsize=256)
def _families(named: tuple[Any, ...]) -> Families:
    return Families(named)
