"""Makes a command of a function, each of whose parameters is annotated with an option, argument or group.

Typer does this too, but it imports pydantic, which makes a short analysis wait half as long again.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from inspect import signature
from pathlib import Path
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import click


class Group(NamedTuple):
    """Stands for the options of a function or a class, and gives the command what that makes of them."""

    make: Callable[..., object]


def option(
    metavar: str | None = None, help: str | None = None, names: Sequence[str] = (), **settings: Any
) -> Callable[[str, Any], click.Parameter]:
    """Declares an option, with any `settings` of click's. By default it has the name of its parameter.

    The parameter's type says what it takes: a `bool` is a flag, a `Literal` is a choice, and a `Sequence`
    may be repeated.
    """

    def declared(name: str, hint: Any) -> click.Parameter:
        spellings = names or ["--" + name.rstrip("_").replace("_", "-")]
        return click.Option([*spellings, name], metavar=metavar, help=help, **_implied_by(hint) | settings)

    return declared


def argument(metavar: str, help: str | None = None, **settings: Any) -> Callable[[str, Any], click.Parameter]:
    """Declares an argument. A `Sequence` takes all that are left."""

    def declared(name: str, hint: Any) -> click.Parameter:
        nargs = -1 if get_origin(hint) is Sequence else 1
        return click.Argument([name], metavar=metavar, help=help, nargs=nargs, **settings)

    return declared


def _implied_by(hint: Any) -> dict[str, Any]:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # with None
        return _implied_by(inner[0])
    if origin is Sequence:
        return _implied_by(inner[0]) | {"multiple": True}
    if origin is Literal:
        return {"type": click.Choice(inner)}
    if hint is bool:
        return {"is_flag": True}
    return {"type": click.Path(path_type=Path, readable=False) if hint is Path else hint}


def command_of(name: str, function: Callable[..., None]) -> click.Command:
    """Makes the command. If a group repeats a parameter, the first declaration holds for both."""
    parameters: dict[str | None, click.Parameter] = {}
    for each in _parameters(function):
        parameters.setdefault(each.name, each)
    callback = partial(_call, function)
    return click.Command(
        name,
        callback=callback,
        params=list(parameters.values()),
        help=function.__doc__,
        short_help=(function.__doc__ or "").partition("\n")[0],  # click would cut it off
    )


def _annotated(function: Callable[..., object]) -> list[tuple[Any, ...]]:
    """Gives each parameter's name, its type, and what it is declared as."""
    return [(name, *get_args(each.annotation)) for name, each in signature(function).parameters.items()]


def _parameters(function: Callable[..., object]) -> Iterator[click.Parameter]:
    for name, hint, declared in _annotated(function):
        yield from _parameters(declared.make) if isinstance(declared, Group) else [declared(name, hint)]


def _call(function: Callable[..., object], /, **values: object) -> object:
    return function(
        **{
            name: _call(declared.make, **values) if isinstance(declared, Group) else values[name]
            for name, _, declared in _annotated(function)
        }
    )
