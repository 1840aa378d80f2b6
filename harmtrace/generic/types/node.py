"""This module has `Node` and `Index`, in which a grammar is written, and the traversal of trees.

Nothing here recurses, so a tree may be as deep as memory allows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar, cast, dataclass_transform

import attrs

from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.shapes import GrammarError, Type

T = TypeVar("T")
N = TypeVar("N", bound="Node")

DECORATED = "a rule is a frozen attrs class already: remove its decorator"

TreePath: TypeAlias = tuple[str | int, ...]  # the field names and tuple positions that lead to a value


class Printable:
    """Subclasses override these methods to say how the printer writes them."""

    @classmethod
    def notation(cls, *args: str) -> str:
        """Gives the text for this class in a tree, from the texts for its type arguments."""
        return f"{cls.__name__}[{', '.join(args)}]" if args else cls.__name__

    @classmethod
    def exact_notation(cls, *args: str) -> str:
        """Gives the text for this class in a printed grammar, where no two classes should look alike."""
        return cls.notation(*args)


class Index(Printable):
    """An index is a class that serves as a type argument, such as a scale degree or a mode.

    - A direct subclass of `Index` is a *family*, and the subclasses of a family are its *members*.
    - A subclass of a member *refines* it, and fits wherever the member does.
    - A generic subclass `F` of a family is a *type-level function*. `F[A]` is the member that inherits from
      it.

    A terminal holds instances of its indices. They have no state, so all instances of one class are equal.
    """

    # If this is set, rules may be written for a refinement, which then also has the rules of its bases.
    inherits_rules: ClassVar[bool] = False

    @classmethod
    def shift(cls, index: type[Index]) -> type[Index]:
        """Gives the absolute index for an `index` that is counted from this one. See `From`."""
        return index

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Origins(NamedTuple):
    """A node with a `From` remembers, for each child, the index that it is counted from, or None."""

    children: tuple[Node, ...]
    indices: tuple[type[Index] | None, ...]
    compared: bool  # `==` compares the origins where nothing else tells two members of a union apart


def _renew_type(node: Any, _: object, inherited: Type | None) -> None:
    """Types a copy anew. Only `attrs.evolve` passes a type, and the changed fields may call for another."""
    if inherited is not None:
        from harmtrace.generic.types.inference import renew_type

        renew_type(node, inherited)


def _as_inherited(_: type, fields: list[Any]) -> list[Any]:
    """Marks fields so that attrs does not copy them for each subclass, which is slow."""
    return [field.evolve(inherited=True) for field in fields]


@attrs.frozen(slots=False, eq=False, repr=False, field_transformer=_as_inherited)
class _Remembered:
    """A node remembers these besides its fields. They are attrs fields so that `evolve` hands them on."""

    _type: Type | None = attrs.field(default=None, kw_only=True, alias="_type", validator=_renew_type)
    _origins: Origins | None = attrs.field(default=None, kw_only=True, alias="_origins")


_REMEMBERED = attrs.fields(_Remembered)


def _in_inherited_order(cls: Any, fields: list[Any]) -> list[Any]:
    """Keeps a field that a subclass narrows in its place, where attrs would move it to the end."""
    order = [field.name for field in (*cls.__attrs_attrs__, *fields)]
    return [*sorted(fields, key=lambda field: order.index(field.name)), *_REMEMBERED]


@dataclass_transform(frozen_default=True, eq_default=False)
class Node(Printable, _Remembered):
    """This is the base class of all categories and rules, whose instances are the nodes of trees.

    A subclass without fields is a category. A subclass with fields is a rule, which says that its base class
    rewrites to its fields, in order:

        class Sum(Expression, cost=2):
            left: Expression
            sign: Sign
            right: Factor

    A field may name a category or a rule, or be a union, an optional or a tuple of those. A rule whose fields
    are all indices or plain values is a terminal, and reads one token. Every subclass becomes a frozen attrs
    class, so it takes no decorator.

    The class attribute `head` may name the field that a rule stands for, which is otherwise its last.
    Subclasses inherit these class keywords:

    - `cost` is what each use of the rule adds to the cost of a tree.
    - `settled` tells fitting to leave that cost alone.
    - `depth` limits how deep the rules under this class may nest inside one another.
    - `span` limits how many tokens one such node may cover, which keeps parsing linear.

    A base class that only shares attributes, and is no category, says `abstract=True`.
    """

    cost: ClassVar[int] = 1
    settled: ClassVar[bool] = False
    depth: ClassVar[int | None] = None
    span: ClassVar[int | None] = None
    abstract: ClassVar[bool] = True
    _hash: ClassVar[int]  # set on each node when it is first hashed

    def __init_subclass__(
        cls,
        cost: int | None = None,
        depth: int | None = None,
        span: int | None = None,
        settled: bool | None = None,
        abstract: bool = False,
    ) -> None:
        super().__init_subclass__()
        if "__attrs_attrs__" in vars(cls):  # a decorator is making the class anew
            raise GrammarError(DECORATED, cls.__name__)
        cls.abstract = abstract
        for keyword, value in (("cost", cost), ("depth", depth), ("span", span), ("settled", settled)):
            if value is not None:
                setattr(cls, keyword, value)
        # Slots would make the class anew, without its keywords.
        try:
            attrs.frozen(cls, slots=False, eq=False, repr=False, field_transformer=_in_inherited_order)
        except ValueError:
            cause = "a field has a value: write `name: Type` for a field, and `name = value` for a setting"
            raise GrammarError(cause, cls.__name__) from None
        # A decorator would fail on these before it could be reported. Those of Node keep the class frozen.
        del cls.__setattr__, cls.__delattr__

    def __setattr__(self, name: str, value: object) -> None:
        raise attrs.exceptions.FrozenInstanceError

    def __delattr__(self, name: str) -> None:
        raise attrs.exceptions.FrozenInstanceError

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Node) and _identity(self) == _identity(other))

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            object.__setattr__(self, "_hash", hash(_flattened(self)))
            return self._hash

    def __repr__(self) -> str:
        return fold(self, _represent)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """Prints the node for hypothesis and IPython, which would otherwise show its private fields too."""
        printer.text(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        remembered = [(node._type, node._origins and node._origins[1:]) for node in walk(self)]
        return _restore, (_flattened(self), remembered)


_INNER = Node, tuple, type(None)


@memoised
def field_names(cls: type[Node]) -> tuple[str, ...]:
    """Gives the names of a rule's fields in order. A category has none."""
    return tuple(field.name for field in attrs.fields(cls)[: -len(_REMEMBERED)])


def typed(ground: Type, *values: object) -> Node:
    """Builds a node of the class `ground.cls` that remembers its type arguments."""
    node: Node = ground.cls(*values)
    vars(node)["_type"] = ground
    return node


def type_of(node: Node) -> Type | None:
    """Gives the node's rule with its type arguments, or None if it was built by hand and is not checked."""
    return node._type


def origins_of(node: Node) -> Origins | None:
    """Gives the origins that a node remembers for its children, or None if its rule has no `From`."""
    return node._origins


def with_origins(node: N, *origins: type[Index] | None) -> N:
    """Gives a copy of a node that knows which index each of its children is counted from.

    Give one origin for each child, with None for a child that has no `From`. This is for nodes that are built
    by hand: `check` and `replace` follow it where a union of `From` leaves a choice.
    """
    if len(origins) != len(below := tuple(children(as_tree(node)))):
        raise GrammarError(f"give one origin for each child: it has {len(below)}", type(node).__name__)
    copy = type(node)(*parts(node))
    vars(copy)["_origins"] = Origins(below, origins, False)
    return copy


def compared_origins(node: Node) -> tuple[type[Index] | None, ...]:
    """Gives the origins that tell this node from an otherwise equal one."""
    return origins.indices if (origins := node._origins) and origins.compared else ()


def parts(value: object) -> tuple[object, ...]:
    """Gives a node's field values, or a tuple's items. Anything else has no parts."""
    if isinstance(value, Node):
        return tuple([getattr(value, name) for name in field_names(type(value))])
    return value if isinstance(value, tuple) else ()


def nodes_in(value: object) -> list[Node]:
    """Gives the outermost nodes in a field's value."""
    if isinstance(value, tuple):
        return [node for item in value for node in nodes_in(item)]
    return [value] if isinstance(value, Node) else []


def children(node: Node) -> list[Node]:
    """Gives the nodes directly below a node, from left to right, including those in its tuples."""
    return nodes_in(parts(node))


def is_leaf(node: Node) -> bool:
    """Tells whether a node is a terminal, which holds only indices and plain values."""
    return not any(isinstance(part, _INNER) for part in parts(node))


def as_tree(tree: Node) -> Node:
    """Gives back its argument, or raises a `GrammarError` if that is no node."""
    if not isinstance(tree, Node):
        raise GrammarError(f"expected a tree, such as the `tree` of a parse, not {type(tree).__name__}")
    return tree


def walk(tree: Node) -> Iterator[Node]:
    """Yields every node of a tree in pre-order: parents first, and from left to right."""
    return _preorder(as_tree(tree), children)


def leaves(tree: Node) -> list[Node]:
    """Gives the terminals of a tree from left to right. `tokens_of` also shifts them out of frames."""
    return [node for node in walk(tree) if is_leaf(node)]


def fold(
    tree: object, combine: Callable[[Any, list[T]], T], below: Callable[[Any], Sequence[Any]] = parts
) -> T:
    """Reduces a tree to one result, from the leaves up.

    `combine(value, results)` is called for each value, with the results for the values that `below(value)`
    lists. By default it thus sees indices, tuples and None as well as nodes. Pass `children` as `below` to
    see only nodes:

        height = fold(tree, lambda node, heights: 1 + max(heights, default=0), children)
    """
    order, pending = [], [tree]
    while pending:
        inner = below(value := pending.pop())
        order.append((value, len(inner)))
        pending += inner
    results: list[T] = []
    for value, count in reversed(order):
        start = len(results) - count
        results[start:] = [combine(value, results[start:])]
    return results[0]


def steps(value: object) -> Sequence[str | int]:
    """Gives the field name or the position of each of a value's `parts`."""
    return field_names(type(value)) if isinstance(value, Node) else range(len(parts(value)))


def path_to(node: Node, child: int) -> TreePath:
    """Gives the steps from a node to the child that has this number."""
    return list(_paths_in(node))[child]


def _paths_in(value: object) -> Iterator[TreePath]:
    for step, part in zip(steps(value), parts(value), strict=True):
        yield from [(step,)] if isinstance(part, Node) else [(step, *path) for path in _paths_in(part)]


def format_path(path: TreePath) -> str:
    """Writes a path as Python would follow it, as in `tree.items[2].left`."""
    return "tree" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)


def _preorder(root: T, below: Callable[[T], Sequence[T]]) -> Iterator[T]:
    pending = [root]
    while pending:
        yield (value := pending.pop())
        pending += below(value)[::-1]


def _flattened(tree: Node) -> tuple[object, ...]:
    """Gives a tree as a flat sequence, with a class for each node and a range for each tuple."""
    return tuple(map(_mark, _preorder(cast(object, tree), parts)))


def _mark(value: object) -> object:
    return (
        type(value) if isinstance(value, Node) else range(len(value)) if isinstance(value, tuple) else value
    )


def _identity(tree: Node) -> tuple[object, ...]:
    """Gives all that `==` compares."""
    values = list(_preorder(cast(object, tree), parts))
    return *map(_mark, values), *[compared_origins(value) for value in values if isinstance(value, Node)]


def _restore(flattened: tuple[object, ...], remembered: list[tuple[Type | None, Any]]) -> object:
    built: list[object] = []
    for mark in reversed(flattened):
        if isinstance(mark, type):
            built.append(node := mark(*[built.pop() for _ in field_names(mark)]))
            ground, origins = remembered.pop()
            vars(node).update(_type=ground, _origins=origins and Origins(tuple(children(node)), *origins))
        else:
            built.append(tuple(built.pop() for _ in mark) if isinstance(mark, range) else mark)
    return built[0]


def _represent(value: object, inner: list[str]) -> str:
    if isinstance(value, Node):
        return f"{type(value).__name__}({', '.join(inner)})"
    if isinstance(value, tuple):
        return f"({', '.join(inner)}{',' * (len(inner) == 1)})"
    return repr(value)
