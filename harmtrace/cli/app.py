"""The table of commands, and how any of them ends in an error."""

import gc
import io
import os
import sys
import warnings
from functools import partial
from importlib import import_module

import click

import harmtrace
from harmtrace.cli.messages import complain
from harmtrace.cli.parameters import command_of
from harmtrace.cli.signals import unwinding
from harmtrace.errors import HarmTraceError
from harmtrace.formats.notices import all_warnings
from harmtrace.render.terminal import inert

# Only the command that runs is imported, as some bring numpy and pydantic.
COMMANDS = (
    "analyse", "compare", "search", "find", "stats", "index", "matrix", "evaluate", "gather", "convert",
    "generate", "suggest", "reharmonise", "fit", "accuracy", "grammar", "serve",
)  # fmt: skip
_INTERRUPTED = 130  # the status after Ctrl-C
_SPELLINGS = {"analyze": "analyse", "reharmonize": "reharmonise"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (name := _SPELLINGS.get(cmd_name, cmd_name)) not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # click looks here for what may have been meant
            return None
        function = getattr(import_module(f"{__package__}.commands.{name}"), name)
        gc.freeze()  # what was imported is no garbage
        gc.enable()
        return command_of(cmd_name, function)


def _show_version(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        print(f"harmtrace {harmtrace.__version__} (alignment back end: {harmtrace.measures.backend()})")
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.option(
    "--version",
    is_flag=True,
    callback=_show_version,
    expose_value=False,
    help="Show the version and back end.",
)
@click.option("--all-warnings", "list_all", is_flag=True, help="List every warning, and sum up none.")
@click.pass_context
def app(context: click.Context, list_all: bool) -> None:
    """Explain chord progressions, and find the tunes that share their harmony.

    A SOURCE is a file, a folder, - for standard input, or chords such as "Dm7 G7 | Cmaj7".
    """
    context.call_on_close(partial(all_warnings.reset, all_warnings.set(list_all)))


def run() -> None:
    """Runs the command line, and raises `SystemExit` if it fails."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: complain(str(message), "warning")
    try:
        with unwinding():
            if status := app(prog_name="harmtrace", standalone_mode=False):
                sys.exit(status)
    except click.ClickException as error:
        error.show(shown := io.StringIO())  # it may quote an argument, with its control codes
        print(*map(inert, shown.getvalue().splitlines()), sep="\n", file=sys.stderr)
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except (HarmTraceError, MemoryError) as error:
        complain(str(error) or "out of memory")
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename or 'output'}: {error.strerror}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or its last flush fails again
        sys.exit(1)
    finally:
        gc.enable()
