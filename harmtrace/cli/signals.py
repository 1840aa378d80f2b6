"""The handling of the signals that ask a command to end."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ENDINGS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def unwinding() -> Iterator[None]:
    """Makes `kill` and a closed terminal act like Ctrl-C, so that drafts and workers are cleared away."""
    fatal = [number for number in ENDINGS if signal.getsignal(number) == signal.SIG_DFL]  # not under nohup
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C and the like until the block ends."""
    waiting: list[int] = []
    handled = [number for number in (signal.SIGINT, *ENDINGS) if callable(signal.getsignal(number))]
    before = [signal.signal(number, lambda received, _: waiting.append(received)) for number in handled]
    try:
        yield
    finally:
        for number, handler in zip(handled, before, strict=True):
            signal.signal(number, handler)
        for received in waiting[:1]:
            signal.raise_signal(received)
