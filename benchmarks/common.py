"""What the benchmarks share: the data, a server, and the machine's name."""

import os
import platform
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from harmtrace import Song, read
from harmtrace.formats import scan

DATA = Path(os.environ.get("HARMTRACE_DATA", "../shared")).resolve()
ROOT = Path(__file__).resolve().parents[1]

# Each run starts with an empty cache, and leaves the user's alone.
_CACHE = TemporaryDirectory(prefix="harmtrace-cache-")
os.environ["HARMTRACE_CACHE"] = _CACHE.name


def corpus(name: str) -> list[Song]:
    return read(DATA / "corpora" / f"{name}.jsonl")


def songs_in(path: Path) -> list[Song]:
    """Reads what can be read, without warnings."""
    return [song for song in scan(path, warn=lambda message: None) if isinstance(song, Song)]


def compile_bytecode() -> None:
    """As installing does. A process that may not write bytecode would otherwise compile at every start."""
    subprocess.run([sys.executable, "-m", "compileall", "-q", str(ROOT / "harmtrace")], check=True)


@contextmanager
def serving(*corpus: str) -> Iterator[int]:
    """Runs the workbench on this machine's loopback address, and gives its port."""
    command = [sys.executable, "-m", "harmtrace", "serve", *corpus, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield int(re.findall(r":(\d+)/", server.stdout.readline())[0])
        finally:
            server.send_signal(signal.SIGINT)


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()
