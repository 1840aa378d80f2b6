"""Runs each page's examples in order, in a scratch folder.

A Python example that starts with `# name.py` is saved under that name. A comment on the line above an example
may say `<!-- not run: why -->` or `<!-- fails with: text -->`.
"""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import harmtrace as ht
from harmtrace.formats import song_to_json
from harmtrace.formats.scores.musicxml_writing import write_musicxml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^(?:<!-- (not run|fails with): ([^\n]+) -->\n)?```(python|sh)\n(.*?)^```", re.M | re.S)
# Lines that install, that need the checkout, or that need third-party data
NEEDS_MORE = re.compile(
    r"^(?:.*(?:\bpip install|HARMTRACE_DATA|-m (?:benchmarks|fitting|venv))|make\b|git |\.ci/).*\n", re.M
)


def write_the_readers_files(folder):
    """The files that reference pages take for granted."""
    songs = "".join(song_to_json(song) + "\n" for song in ht.examples()[:6])
    (folder / "charts").mkdir()
    for name in ("charts.jsonl", "tunes.jsonl", "new.jsonl", "more.jsonl", "charts/tunes.jsonl"):
        (folder / name).write_text(songs, encoding="utf-8")
    for name in ("tune.txt", "blues.txt"):
        (folder / name).write_text("C7 | F7 | C7 | G7 | F7 | C7")
    [score] = ht.read('X:1\nL:1/4\nK:C\n"Dm7"F2 A2|"G7"_A4|"Cmaj7"G4|"A7"E4|"Dm7"F4|"G7"D4|"C6"C4|')
    (folder / "score.musicxml").write_text(write_musicxml(score), encoding="utf-8")
    (folder / "playlist.html").write_text('<a href="irealbook://Tune=Anon=Swing=C=n=[T44D-7 G7 |C^7   Z">')


def run_shell(code, failure):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    done = subprocess.run(
        ["sh", "-ec", code], env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
    report = done.stdout + done.stderr
    assert (done.returncode != 0) == bool(failure), code + report
    assert failure in report


def run_python(code, names):
    if code.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(code, names, "example", None, 0)
        assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
    elif saved := re.match(r"# (\w+\.py)\n", code):
        Path(saved[1]).write_text(code, encoding="utf-8")
    else:
        exec(code, names)
        for test in re.findall(r"^def (test_\w+)", code, re.M):
            names[test]()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    if page.name != "tutorial.md":  # it promises to work in an empty folder
        write_the_readers_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    module = ModuleType("example")  # rules find their names through their module
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for mark, remark, language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if mark == "not run":
            continue
        if language == "sh":
            run_shell(NEEDS_MORE.sub("", code), failure=remark)
        else:
            run_python(code, vars(module))


@pytest.mark.parametrize("name", ["rules.md", "commands.md", "api.md"])
def test_the_generated_reference_is_current(name):
    page = runpy.run_path(str(ROOT / "docs/write_reference.py"))["PAGES"][name]()
    assert (ROOT / "docs/reference" / name).read_text("utf-8") == page, "run make docs"


def test_a_public_name_without_a_docstring_is_refused():
    def undocumented(): ...

    with pytest.raises(SystemExit, match="has no docstring"):
        runpy.run_path(str(ROOT / "docs/write_reference.py"))["entry"]("undocumented", undocumented)


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_the_links_from_outside_the_site_lead_somewhere(name):
    links = re.findall(r"\]\((?!https?:)([^)#]+)(?:#([^)]+))?\)", (ROOT / name).read_text("utf-8"))
    assert links
    for path, anchor in links:
        assert (ROOT / path).is_file()
        headings = re.findall(r"(?m)^#+ (.*)", (ROOT / path).read_text("utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
