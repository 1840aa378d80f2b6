"""The table of commands, and how any of them ends in an error."""

import gc
import io
import os
import sys
import warnings
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import harmtrace
from harmtrace.cli.messages import complain
from harmtrace.cli.signals import unwinding
from harmtrace.errors import HarmTraceError
from harmtrace.formats.notices import all_warnings

# Only the command that runs is imported, as some bring numpy and pydantic.
COMMANDS = (
    "analyse", "compare", "search", "find", "stats", "index", "matrix", "evaluate", "gather", "convert",
    "generate", "suggest", "reharmonise", "fit", "accuracy", "grammar",
)  # fmt: skip
_SPELLINGS = {"analyze": "analyse", "reharmonize": "reharmonise"}
_SETTINGS: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
}


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if (name := _SPELLINGS.get(cmd_name, cmd_name)) not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # typer looks here for what may have been meant
            return None
        alone = typer.Typer(**_SETTINGS)
        alone.command(cmd_name)(getattr(import_module(f"{__package__}.commands.{name}"), name))
        gc.freeze()  # what was imported is no garbage
        gc.enable()
        return typer.main.get_command(alone)


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}, **_SETTINGS
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"harmtrace {harmtrace.__version__} (alignment back end: {harmtrace.measures.backend()})")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and back end."
        ),
    ] = False,
    list_all: Annotated[
        bool, typer.Option("--all-warnings", help="List every warning, and sum up none.")
    ] = False,
) -> None:
    """Explain chord progressions, and find the tunes that share their harmony.

    A SOURCE is a file, a folder, - for standard input, or chords such as "Dm7 G7 | Cmaj7".
    """
    context.call_on_close(partial(all_warnings.reset, all_warnings.set(list_all)))


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: complain(str(message), "warning")
    try:
        with unwinding():
            app(prog_name="harmtrace")
    except (HarmTraceError, MemoryError) as error:
        complain(str(error) or "out of memory")
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename or 'output'}: {error.strerror}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or its last flush fails again
        sys.exit(1)
    finally:
        gc.enable()
