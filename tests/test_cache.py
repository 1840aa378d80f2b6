import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

import harmtrace
from harmtrace import cache

pytestmark = pytest.mark.usefixtures("empty_cache")
posix = pytest.mark.skipif(os.name != "posix", reason="owners and modes")


def test_an_entry_is_found_by_its_kind_and_key():
    cache.store("codes", "a", b"one")
    cache.store("codes", b"\xff", b"")
    assert (cache.load("codes", "a"), cache.load("codes", b"\xff")) == (b"one", b"")
    assert cache.load("codes", "b") is cache.load("tables", "a") is None


@pytest.mark.parametrize("value", ["off", "OFF", " Off ", "0", "false", "No", "none", "disabled", "1", "ON"])
def test_a_switch_is_no_folder(value, monkeypatch, tmp_path, empty_cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: empty_cache)
    monkeypatch.setenv("HARMTRACE_CACHE", value)
    cache.store("codes", "a", b"one")
    assert list(tmp_path.iterdir()) == []
    assert cache.is_on() == empty_cache.exists() == (value in ("1", "ON"))


@posix
def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HARMTRACE_CACHE", "~/kept")
    cache.store("codes", "a", b"one")
    assert (tmp_path / "kept").is_dir()


def test_an_entry_is_made_once():
    made = iter([b"1", b"2", b"3"]).__next__
    assert [cache.kept("codes", key, made) for key in "aabc"] == [b"1", b"1", b"2", b"3"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:999], lambda data: data.replace(b"whole", b"holes")]
)
def test_a_damaged_entry_is_made_again(empty_cache, damage):
    cache.store("codes", "a", b"whole")
    [file] = empty_cache.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert cache.kept("codes", "a", lambda: b"anew") == cache.load("codes", "a") == b"anew"


@posix
def test_it_is_private(empty_cache, monkeypatch):
    cache.store("codes", "a", b"mine")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (*empty_cache.glob("*"), *empty_cache.glob("*/*"))]
    assert modes == [0o700, 0o600]
    [folder] = empty_cache.iterdir()
    folder.chmod(0o777)
    assert cache.load("codes", "a") is None
    folder.chmod(0o700)
    monkeypatch.setattr(os, "geteuid", lambda: empty_cache.stat().st_uid + 1)
    folder.rename(empty_cache / f"harmtrace-{os.geteuid()}")  # as if someone else had put it there
    assert cache.load("codes", "a") is None


def test_the_least_recently_used_go_and_other_files_stay(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 350)
    monkeypatch.setattr(cache, "time", SimpleNamespace(time=count(step=3600).__next__))
    empty_cache.mkdir()
    (other := empty_cache / "notes.harmtrace").write_bytes(bytes(1000))
    for kind in "abc":
        cache.store(kind, "", bytes(100))
    cache.load("a", "")
    cache.store("d", "", bytes(100))
    assert [kind for kind in "abcd" if cache.load(kind, "")] == ["a", "c", "d"]
    assert other.exists()


def test_an_entry_that_cannot_fit_displaces_nothing(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 100)
    cache.store("codes", "small", b"1")
    cache.store("codes", "large", bytes(101))
    assert (cache.load("codes", "small"), cache.load("codes", "large")) == (b"1", None)


@pytest.mark.parametrize("place", ["off", "file/cache"])
def test_without_a_folder_nothing_is_kept(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARMTRACE_CACHE", place)
    Path("file").touch()
    assert [cache.kept("codes", "a", lambda data=data: data) for data in (b"1", b"2")] == [b"1", b"2"]
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other places")
def test_the_usual_place_is_in_the_home(tmp_path, monkeypatch):
    monkeypatch.delenv("HARMTRACE_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    cache.store("codes", "a", b"1")
    assert len(list(tmp_path.glob(".cache/harmtrace/*/cache.sqlite"))) == 1


def test_readers_meet_only_whole_entries_while_others_write():
    values = [bytes([n]) * 100_000 for n in range(40)]

    def store_and_load(value):
        cache.store("codes", "a", value)
        return cache.load("codes", "a")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(store_and_load, values)) - {None} <= set(values)
    assert cache.load("codes", "a") in values


def test_other_code_finds_no_entry(tmp_path):
    (package := tmp_path / "harmtrace").mkdir()
    for name in ("__init__.py", "__init__.pyi", "cache.py", "errors.py", "store.py", "lazy_names.py"):
        shutil.copy(Path(harmtrace.__file__).with_name(name), package)
    (weights := package / "weights.json").write_text("1")

    def kept(value, meanwhile="pass"):
        code = f"import harmtrace, time; {meanwhile}; from harmtrace.cache import kept; "
        code += f"print(kept('codes', 'a', lambda: b'{value}').decode())"
        return int(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))

    assert [kept(1), kept(2)] == [1, 1]
    weights.write_text("2")
    assert [kept(3), kept(4)] == [3, 3]
    upgrade = "time.sleep(0.05); open('harmtrace/more.json', 'w').close()"
    assert [kept(5, upgrade), kept(6)] == [5, 6]
