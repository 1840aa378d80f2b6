"""Runs the command line, for `python -m harmtrace`."""

from harmtrace.cli import main

if __name__ == "__main__":
    main()
