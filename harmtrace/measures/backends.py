"""Chooses the instruction set for the alignment kernel."""

import os

from harmtrace._ext.align import BACKENDS
from harmtrace.errors import HarmTraceError


def backend() -> str:
    """Gives the back end that HARMTRACE_BACKEND names, or else this machine's fastest."""
    name = os.environ.get("HARMTRACE_BACKEND") or BACKENDS[0]
    if name not in BACKENDS:
        raise HarmTraceError(
            f"this machine has no back end {name!r}; it has {', '.join(BACKENDS)}", "HARMTRACE_BACKEND"
        )
    return name
