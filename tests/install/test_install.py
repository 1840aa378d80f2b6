"""Each way to install, into a clean environment outside the checkout. Run by `make test-install`."""

import json
import os
import re
import subprocess
import sys
import tarfile
import urllib.request
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def output(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tracked(*paths):
    return set(output("git", "ls-files", *paths, cwd=CHECKOUT).splitlines())


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    output(sys.executable, "-m", "build", "--outdir", dist, cwd=CHECKOUT)
    [wheel], [sdist] = dist.glob("*.whl"), dist.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{CHECKOUT.as_uri()}"}


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def run(request, sources, tmp_path_factory):
    """Runs a program of an environment that holds the package and its required dependencies alone."""
    home = tmp_path_factory.mktemp(request.param)
    output(sys.executable, "-m", "venv", "venv", cwd=home)

    def run(program, *args):
        return output(home / "venv" / "bin" / program, *args, cwd=home)

    run("pip", "install", sources[request.param])
    return run


def test_the_wheel_holds_the_package_and_its_extensions_and_nothing_else(sources):
    with zipfile.ZipFile(sources["wheel"]) as wheel:
        files = {name for name in wheel.namelist() if ".dist-info/" not in name}
    compiled = {name for name in files if name.endswith(".so")}
    assert files - compiled == tracked("harmtrace")
    assert {name.split(".")[0] + ".pyi" for name in compiled} == tracked("harmtrace/_ext/*.pyi")


def test_the_sdist_holds_the_tracked_files_and_nothing_else(sources):
    with tarfile.open(sources["sdist"]) as sdist:
        files = {member.name.partition("/")[2] for member in sdist if member.isfile()}
    generated = {"PKG-INFO", "setup.cfg"} | {name for name in files if ".egg-info/" in name}
    assert files - generated == {name for name in tracked() if not name.startswith(".")}


def test_the_installed_copy_is_the_one_imported(run):
    assert "site-packages" in run("python", "-c", "import harmtrace; print(harmtrace.__file__)")


def test_extras_are_left_out(run):
    installed = {package["name"].lower() for package in json.loads(run("pip", "list", "--format", "json"))}
    assert not installed & {"cython", "dask", "distributed", "fastapi", "hypothesis", "pandas", "pytest"}


def test_analyse(run):
    analysis = json.loads(run("harmtrace", "analyse", "Dm7 G7 | Cmaj7", "--format", "json"))
    assert analysis["key"] == "C:maj"
    assert [chord["numeral"] for chord in analysis["chords"]][:2] == ["ii7", "V7"]


def test_search_on_the_examples(run):
    lines = run("harmtrace", "search", "Cm7 | F7 | Bbmaj7 | Ebmaj7", "--top", "3", "--format", "json")
    assert [json.loads(line)["rank"] for line in lines.splitlines()] == [1, 2, 3]


def test_html_carries_its_picture_style_and_script(run):
    page = run("harmtrace", "analyse", "Dm7 G7 | Cmaj7", "--format", "html")
    assert all(tag in page for tag in ("<svg", "<style", "<script"))


def test_the_workbench_runs_from_the_wheel(sources, tmp_path):
    output(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    output(tmp_path / "venv/bin/pip", "install", f"{sources['wheel']}[app]", cwd=tmp_path)
    command = [tmp_path / "venv/bin/harmtrace", "serve", "--no-browser", "--port", "0"]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            for name in re.findall(r'(?:href|src)="(.+?)"', fetch(address).read().decode()):
                assert fetch(address + name).read()
            asked = urllib.request.Request(
                f"{address}workbench/sheet", b'{"source": "Dm7 G7 | C"}', {"Content-Type": "application/json"}
            )
            assert "<svg" in json.load(fetch(asked))["sheet"]["html"]
        finally:
            server.terminate()
