"""The `harmtrace` command. It handles arguments and streams, and leaves the work to the layers below."""

import atexit
import gc
import os
import sys

# Modules, songs and grammars live long, and by default the cycle collector would search them over and over.
_OBJECTS_PER_COLLECTION = 100_000


def main() -> None:
    """Runs the command line, as the whole work of a process."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    gc.disable()  # until the command is imported
    atexit.register(_end_at_once)  # before any library's handler, so that it runs after them all
    try:
        from harmtrace.cli.app import run

        run()
    except BaseException:
        atexit.unregister(_end_at_once)
        raise


def _end_at_once() -> None:
    """Spares a command that went well the time in which Python takes every module apart."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(0)
