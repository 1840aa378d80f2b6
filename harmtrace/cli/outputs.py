"""Where commands write to."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO

import click

from harmtrace.files import writing
from harmtrace.render.terminal import Pen, inert

_CONTROL = r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)"
_CONTROL_BUT_COLOUR = rf"(?!\x1b\[[\d;]*m)(?:{_CONTROL})"


class Text:
    """Writes control codes out as JSON does, so JSON keeps its meaning and no format can drive a terminal."""

    def __init__(self, write: Callable[[str], object], control: str = _CONTROL) -> None:
        self._write, self._control = write, re.compile(control)

    def write(self, text: str) -> None:
        """Writes some text."""
        self._write(self._control.sub(lambda code: f"\\u{ord(code[0]):04x}", text))

    def writelines(self, lines: Iterable[str]) -> None:
        """Writes each piece of text as it comes."""
        for line in lines:
            self.write(line)


@contextmanager
def text_output(path: Path | None, *, penned: bool = False) -> Iterator[Text]:
    """Opens the file, or standard output. `penned` text is from `pen_for(path)`, and keeps its colours."""
    if path is None:
        yield Text(sys.stdout.write, _CONTROL_BUT_COLOUR if penned and pen_for(path).colour else _CONTROL)
        sys.stdout.flush()
    else:
        with binary_output(path) as stream:
            yield Text(lambda text: stream.write(text.encode(errors="backslashreplace")))


def binary_output(path: Path) -> AbstractContextManager[IO[bytes]]:
    """Opens the file, unless it is the code of a `--model`, or anything that this imports."""
    if path.is_file() and path.resolve().suffix == ".py":
        files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
        if is_among(path, (Path(file) for file in files if isinstance(file, str))):
            raise is_an_input(path)
    return writing(path)


def bytes_output(content: bytes, path: Path | None) -> None:
    """Writes a whole file, or writes it to standard output."""
    with binary_output(path) if path else nullcontext(sys.stdout.buffer) as stream:
        stream.write(content)
        stream.flush()


def pen_for(path: Path | None) -> Pen:
    """Gives a pen that writes in colour only to a terminal."""
    return Pen(path is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR"))


def is_among(file: Path, paths: Iterable[Path]) -> bool:
    """Tells whether a file is one of these, under any name."""
    return any(path.exists() and file.samefile(path) for path in paths)


def is_an_input(output: Path) -> click.BadParameter:
    """Gives the error for an output that would replace an input."""
    return click.BadParameter(f"{inert(str(output))} is one of the inputs", param_hint="-o")
