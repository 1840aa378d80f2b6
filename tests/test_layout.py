"""What import-linter cannot see."""

import ast
import subprocess
import sys
from pathlib import Path

import harmtrace
from harmtrace.model import POP
from harmtrace.music.kinds import CLASSES
from harmtrace.music.scales import SCALES

PACKAGE = Path(harmtrace.__file__).parent


def test_only_music_and_model_spell_out_the_vocabulary():
    marks = {
        getattr(rule, mark) for rule in POP.rules for mark in ("function", "preparation", "transformation")
    }
    # These are also a path command, a terminal style and a plain word.
    words = {*marks, *CLASSES, *SCALES} - {None, "", "V", "v", "dim", "passing"}
    spelt = [
        (path.name, node.value)
        for layer in (
            "generic",
            "keys",
            "analysis",
            "compose",
            "measures",
            "retrieval",
            "render",
            "workbench",
            "cli",
        )
        for path in (PACKAGE / layer).rglob("*.py")
        if path.name != "triadalign.py"  # the paper's own baseline
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in words
    ]
    assert spelt == []


def imported_by(*arguments):
    code = "import sys, harmtrace.cli as c; c.main(); print(*sys.modules)"
    command = [sys.executable, "-c", code, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_searching_an_index_does_not_import_the_analyser(tmp_path):
    harmtrace.retrieval.write_index(index := tmp_path / "songs.hti", ["C F G"])
    imported = imported_by("search", "Dm7 G7 C", index)
    assert "harmtrace.retrieval.index" in imported and "harmtrace.analysis" not in imported


def test_analysing_a_few_chords_imports_nothing_heavy():
    imported = imported_by("analyse", "Dm7 G7 C")
    assert "harmtrace.generic" in imported
    assert not imported & {"numpy", "pydantic", "scipy", "ftfy", "mido", "rich"}
