"""What commands say on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from harmtrace.formats.notices import Notice, summed_up
from harmtrace.render.terminal import inert

_WORTH_A_BAR = 100  # songs


def complain(message: str, kind: str = "error") -> None:
    """Writes an error or a warning to standard error."""
    print(f"harmtrace: {kind}: {inert(message)}", file=sys.stderr)


def warn_of(notices: Iterable[Notice]) -> None:
    """Writes warnings, and sums up those that are repeated."""
    for line in summed_up(notices):
        complain(line, "warning")


@contextmanager
def summed_warnings() -> Iterator[Callable[[str], None]]:
    """Gives a function that takes warnings, which are shown when the block ends."""
    notices: list[Notice] = []
    try:
        yield lambda message: notices.append(Notice("", message, song=message.partition(": ")[0]))
    finally:
        warn_of(notices)


@contextmanager
def progress_bar(task: str, steps: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that advances a bar. The bar is shown only for a long job, on a terminal."""
    if steps < _WORTH_A_BAR or not sys.stderr.isatty():
        yield lambda done: None
        return
    with click.progressbar(length=steps, label=task, file=sys.stderr) as bar:
        yield bar.update
