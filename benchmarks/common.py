"""What the benchmarks share: the data, the release to compare with, and the machine's name."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harmtrace import Song, read

DATA = Path(os.environ.get("HARMTRACE_DATA", "../shared"))
ROOT = Path(__file__).resolve().parents[1]
RELEASE = "39b420c"

# Each run starts with an empty cache, and leaves the user's alone.
_CACHE = TemporaryDirectory(prefix="harmtrace-cache-")
os.environ["HARMTRACE_CACHE"] = _CACHE.name


def corpus(name: str) -> list[Song]:
    return read(DATA / "corpora" / f"{name}.jsonl")


def release() -> Path:
    """A checkout of the release, built on first use. Python imports it when run in that folder."""
    folder = ROOT / "build" / RELEASE
    if not folder.exists():
        draft = folder.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x"], cwd=draft, check=True, input=archive.stdout)
        build = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
        subprocess.run(build, cwd=draft, check=True, stdout=subprocess.DEVNULL)
        draft.rename(folder)
    compile_bytecode(folder)
    return folder


def compile_bytecode(checkout: Path) -> None:
    """As installing does. A process that may not write bytecode would otherwise compile at every start."""
    subprocess.run([sys.executable, "-m", "compileall", "-q", str(checkout / "harmtrace")], check=True)


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()
