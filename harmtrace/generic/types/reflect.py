"""This module reads the parameters, bases and fields of classes. No other module inspects annotations."""

from __future__ import annotations

import inspect
import sys
import typing
from collections.abc import Mapping
from functools import partial
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, ForwardRef, Literal, TypeVar, Union, cast, get_args, get_origin

from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node, field_names
from harmtrace.generic.types.shapes import (
    WILDCARD,
    FixedTuple,
    Framed,
    From,
    GrammarError,
    OneOf,
    OneOrMore,
    Shape,
    Type,
    TypeTerm,
    Value,
    frames_in,
    map_terms,
    substitute,
)


def rules_in(namespace: Mapping[str, object]) -> tuple[type[Node], ...]:
    """Gives the rules that a module defines, in order. Pass it `globals()` or `vars(module)`.

    Categories, and rules that the module has only imported, are left out.
    """
    classes = (value for value in namespace.values() if isinstance(value, type) and issubclass(value, Node))
    defined = dict.fromkeys(cls for cls in classes if cls.__module__ == namespace["__name__"])
    return tuple(filter(is_rule, defined))


def is_rule(cls: type[Node]) -> bool:
    """Tells whether a class has fields. Miswritten fields count, so that the mistake is reported."""
    return bool(field_names(cls) or assigned_fields(cls))


@memoised
def assigned_fields(cls: type[Node]) -> list[str]:
    """Gives the names that were given a type with `=`, where a field needs `:`."""

    def holds_node(value: object) -> bool:
        if _is_alias(origin := get_origin(value) or value):
            return holds_node(_without_aliases(value))
        return (isinstance(origin, type) and issubclass(origin, Node)) or any(
            map(holds_node, get_args(value))
        )

    return [name for name, value in vars(cls).items() if not name.startswith("_") and holds_node(value)]


def head_field(cls: type[Node]) -> str | None:
    """Gives the name of the field that a rule stands for, if the rule states one."""
    return getattr(cls, "head", None)


def parameters(cls: type) -> tuple[TypeVar, ...]:
    """Gives the type variables that a class takes."""
    return tuple(getattr(cls, "__parameters__", ()))


@memoised
def generic(cls: type) -> Type:
    """Gives the class applied to its type variables, as in `Leaf[X, C]`."""
    return Type(cls, parameters(cls))


def bindings(applied: Type) -> dict[TypeVar, TypeTerm]:
    """Maps each type variable of a type's class to the argument that it has in this type."""
    return dict(zip(parameters(applied.cls), applied.args, strict=True))


@memoised
def bases(cls: type) -> tuple[Type, ...]:
    """Gives the bases of a class that are nodes or indices, with the arguments that it gives them."""
    # `__orig_bases__` is inherited, so `getattr` could give a parent's.
    written = vars(cls).get("__orig_bases__", cls.__bases__)
    try:
        ours = [base for base in written if issubclass(get_origin(base) or base, Node | Index)]
        return tuple(_read_type(base, cls, wild=True) for base in ours)
    except GrammarError as error:
        raise error.at(cls.__name__) from None


@memoised
def parent(cls: type[Node]) -> type[Node]:
    """Gives the one node class that a class derives from."""
    if len(bases(cls)) > 1:
        raise GrammarError("it has two left-hand sides: write one rule for each", cls.__name__)
    return bases(cls)[0].cls


@memoised
def lineage(cls: type[Node]) -> list[type[Node]]:
    """Gives the class and those of its ancestors that are categories or rules, nearest first."""
    return [] if cls.abstract else [cls, *lineage(parent(cls))]


@memoised
def upcast(applied: Type, ancestor: type) -> Type:
    """Gives a type as one of its ancestors, with the arguments that the ancestor gets."""
    if applied.cls is ancestor:
        return applied
    base = next(base for base in bases(applied.cls) if issubclass(base.cls, ancestor))
    return upcast(cast(Type, substitute(base, bindings(applied))), ancestor)


@memoised
def category(rule: Type) -> Type:
    """Gives a rule's left-hand side. That is its nearest ancestor without fields, or else the rule itself."""
    return upcast(rule, next((cls for cls in lineage(rule.cls) if not field_names(cls)), rule.cls))


@memoised
def fields(rule: type[Node]) -> dict[str, Shape]:
    """Gives a rule's right-hand side: the shape of each field by name, in the rule's type variables."""
    found = {}
    for name in field_names(rule):
        owner = next(cls for cls in rule.__mro__ if name in inspect.get_annotations(cls))
        try:
            shape = read(inspect.get_annotations(owner)[name], owner)
        except GrammarError as error:
            raise error.at(f"{owner.__name__}.{name}") from None
        inherited = bindings(upcast(generic(rule), owner))
        found[name] = map_terms(shape, partial(substitute, bindings=inherited))
    return found


def is_index(shape: Shape) -> bool:
    """Tells whether a shape is an index, or a type variable that stands for one."""
    return isinstance(shape, TypeVar) or (isinstance(shape, Type) and issubclass(shape.cls, Index))


def is_part(shape: Shape) -> bool:
    """Tells whether a field stands for some of the input, and does not just describe its node."""
    return not (is_index(shape) or isinstance(shape, Value))


@memoised
def is_terminal(cls: type[Node]) -> bool:
    """Tells whether a class is a rule whose fields are all indices or plain values."""
    return bool(fields(cls)) and not any(map(is_part, fields(cls).values()))


@memoised
def has_frames(cls: type[Node]) -> bool:
    """Tells whether any field of a rule has a `From`."""
    return any(any(frames_in(shape)) for shape in fields(cls).values())


def read(annotation: object, owner: type, *, nested: bool = False) -> Shape:
    """Gives the shape of an annotation in the class `owner`. It is `nested` if it is inside another one."""
    annotation = _resolve(annotation, owner)
    origin, args = get_origin(annotation), get_args(annotation)
    inner = partial(read, owner=owner, nested=True)
    if origin in (typing.Union, UnionType):
        return OneOf(tuple(map(inner, args)))
    if origin is typing.Annotated:
        frames = [note.origin for note in args[1:] if isinstance(note, From)]
        if not frames:
            return read(args[0], owner, nested=nested)
        item, index = inner(args[0]), _read_term(frames[0], owner)
        if frames[1:] or any(frames_in(item)) or not is_index(index):
            raise GrammarError("a part takes one From(index), with no other From inside it")
        return Framed(item, index)
    if origin is tuple:
        return OneOrMore(inner(args[0])) if args[1:] == (...,) else FixedTuple(tuple(map(inner, args)))
    if annotation in (None, NoneType):
        return None
    if not nested and (origin is typing.Literal or annotation in (int, float, str, bool)):
        return Value(type(args[0]), args) if args else Value(cast(type, annotation))
    term = _read_term(annotation, owner)
    if nested and is_index(term):
        raise GrammarError(f"{term} is an index and reads no input: name a terminal that has it")
    return term


def _read_term(annotation: object, owner: type, *, wild: bool = False) -> TypeTerm:
    annotation = _resolve(annotation, owner)
    if annotation is Any and wild:
        return WILDCARD
    if not isinstance(annotation, TypeVar):
        term = _read_type(annotation, owner)
        if Index in term.cls.__bases__:
            raise GrammarError(f"{term} is a whole family: name a member, or a type variable bound to it")
        return term
    if annotation not in parameters(owner):
        raise GrammarError(f"{annotation.__name__} is not a parameter of the class: list it in Generic[...]")
    if not all(issubclass(bound, Index) for bound in bounds(annotation)):
        raise GrammarError(f"the type variable {annotation.__name__} must be bound to a family of indices")
    return annotation


def _read_type(annotation: object, owner: type, *, wild: bool = False) -> Type:
    cls = get_origin(annotation) or annotation
    if not (isinstance(cls, type) and issubclass(cls, Node | Index)):
        usable = "categories and rules, with their unions, optionals and tuples, and indices and plain values"
        raise GrammarError(
            f"cannot use {inspect.formatannotation(annotation)}: a grammar is made of {usable}"
        )
    args = tuple(_read_term(arg, owner, wild=wild) for arg in get_args(annotation))
    if len(args) != len(parameters(cls)):
        raise GrammarError(f"{cls.__name__} needs its type arguments, as in {generic(cls)}")
    for parameter, arg in zip(parameters(cls), args, strict=True):
        given = bounds(arg) if isinstance(arg, TypeVar) else (arg.cls,)
        if arg != WILDCARD and not all(issubclass(each, bounds(parameter)) for each in given):
            wanted = " or ".join(bound.__name__ for bound in bounds(parameter))
            raise GrammarError(f"in {Type(cls, args)}, {parameter.__name__} must be a {wanted}")
    return Type(cls, args)


def bounds(variable: TypeVar) -> tuple[type, ...]:
    """Gives the classes that a type variable is bound or constrained to."""
    return variable.__constraints__ or (variable.__bound__ or object,)


def _resolve(annotation: object, owner: type) -> object:
    return _without_aliases(_evaluated(annotation, owner))


def _evaluated(annotation: object, owner: type) -> object:
    if not isinstance(annotation, str | ForwardRef):
        return annotation
    text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
    names = {variable.__name__: variable for variable in parameters(owner)} | {owner.__name__: owner}
    holder = SimpleNamespace(__annotations__={"hint": text})
    module = vars(sys.modules[owner.__module__])
    try:
        return typing.get_type_hints(holder, module, names, include_extras=True)["hint"]
    except (NameError, SyntaxError, TypeError, AttributeError) as error:
        raise GrammarError(f"cannot read {text!r} at the top level of its module: {error}") from None


def _is_alias(value: object) -> bool:
    """Tells whether the `type` statement made a value. It goes by name, as Python 3.11 lacks the class."""
    return type(value).__name__ == "TypeAliasType"


def _without_aliases(
    annotation: object, given: Mapping[TypeVar, object] = {}, within: tuple[object, ...] = ()
) -> object:
    """Replaces each alias by its value. `given` has the arguments of the aliases that it is `within`."""
    if isinstance(annotation, TypeVar):
        return given.get(annotation, annotation)
    if isinstance(annotation, From):  # `typing` itself substitutes nothing in here
        return From(_without_aliases(annotation.origin, given, within))
    origin: Any = get_origin(annotation) or annotation
    if origin is Literal:
        return annotation
    args = tuple(_without_aliases(arg, given, within) for arg in get_args(annotation))
    if _is_alias(origin):
        return _alias_value(origin, args, within)
    return annotation if args == get_args(annotation) else (Union if origin is UnionType else origin)[args]


def _alias_value(alias: Any, args: tuple[object, ...], within: tuple[object, ...]) -> object:
    name, parameters = alias.__name__, alias.__type_params__
    if alias in within:
        raise GrammarError(f"the alias {name} names itself: write a category with a rule for each case")
    if len(args) != len(parameters):
        written = ", ".join(parameter.__name__ for parameter in parameters)
        raise GrammarError(f"the alias {name} needs its type arguments, as in {name}[{written}]")
    try:
        value = alias.__value__  # Python evaluates it only now
    except (NameError, TypeError, AttributeError) as error:
        raise GrammarError(f"cannot read the alias {name}: {error}") from None
    return _without_aliases(value, dict(zip(parameters, args, strict=True)), (*within, alias))
