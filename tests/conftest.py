import gc
import os
import sys
import tempfile
import warnings
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from harmtrace.cli import app

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    """One cache for the whole run and its subprocesses, set before any test module is imported."""
    folder = tempfile.TemporaryDirectory(prefix="harmtrace-cache-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    os.environ["HARMTRACE_CACHE"] = folder.name


@pytest.fixture
def empty_cache(tmp_path_factory, monkeypatch):
    """A cache of the test's own, whose folder is not there yet."""
    folder = tmp_path_factory.mktemp("own") / "cache"
    monkeypatch.setenv("HARMTRACE_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """The folder of third-party corpora and sample files, which the repository does not hold."""
    folder = Path(os.environ.get("HARMTRACE_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip(f"no third-party data in {folder}: set HARMTRACE_DATA")
    return folder


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command in a scratch folder, and gives its status and what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["harmtrace", *map(str, args)])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as exit:
            warnings.simplefilter("ignore", DeprecationWarning)  # as Python does, outside pytest
            sys.exit(app.run() or 0)
        gc.unfreeze()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=exit.value.code, out=out, err=err)

    return run
