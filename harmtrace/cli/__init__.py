"""The `harmtrace` command. It handles arguments and streams, and leaves the work to the layers below."""

import atexit
import gc

# Modules, songs and grammars live long, and by default the cycle collector would search them over and over.
_OBJECTS_PER_COLLECTION = 100_000


def main() -> None:
    """Runs the command line."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # and so Python does not take them apart one by one as it ends
    gc.disable()  # until the command is imported
    from harmtrace.cli.app import run

    run()
