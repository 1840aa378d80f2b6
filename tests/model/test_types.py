"""The type checker knows harmony: it accepts right trees, and rejects wrong ones line by line."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from harmtrace.generic import TreeError, check
from harmtrace.generic.types.instances import evaluate
from harmtrace.generic.types.shapes import Type
from harmtrace.model import DEGREES, PAPER, Fifth, MinorThird, Semitone, Tritone

IMPORTS = "from harmtrace.model import *\nfrom harmtrace.model.paper import *\n"
RIGHT = [
    "Cadence(Supertonic(Leaf(II(), Min())), Dominant(Leaf(V(), Dom7())))",
    "Dominant(Secondary(Leaf(II(), Dom7()), Leaf(V(), Dom7())))",
    "Dominant(TritoneSub(Leaf(IIb(), Dom7())))",
    "Mediant(SevenThree(Leaf(VII(), Min()), Leaf(III(), Min())))",
]
WRONG = {
    "mode": "MinorTonic(Leaf(I(), Min()))",
    "inner mode": "Cadence(MinorSubdominant(Leaf(IV(), Min())), Dominant(Leaf(V(), Dom7())))",
    "class": "MajorTonic(Leaf(I(), Dom7()))",
    "degree": "MajorTonic(Leaf(II(), Maj()))",
    "fifth": "Dominant(Secondary(Leaf(VI(), Dom7()), Leaf(V(), Dom7())))",
    "tritone": "Dominant(TritoneSub(Leaf(II(), Dom7())))",
}


def test_mypy_rejects_exactly_the_wrong_trees(tmp_path):
    trees = [*RIGHT, *WRONG.values()]
    script = tmp_path / "trees.py"
    script.write_text(IMPORTS + "".join(f"tree{at}: Func[Major] = {tree}\n" for at, tree in enumerate(trees)))
    command = [sys.executable, "-m", "mypy", "--strict", str(script)]
    report = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout
    rejected = {trees[int(line) - 3] for line in re.findall(r"trees\.py:(\d+): error", report)}
    assert rejected == set(WRONG.values()), report


def checked(phrase):
    names = {}
    exec(IMPORTS, names)
    return check(PAPER, eval(f"Phrases(({phrase},))", names), eval("Piece[Major]", names))


@pytest.mark.parametrize("phrase", RIGHT)
def test_check_accepts_the_right_trees(phrase):
    assert repr(checked(phrase).phrases[0]) == phrase


@pytest.mark.parametrize("phrase", WRONG.values(), ids=WRONG)
def test_check_rejects_the_wrong_trees(phrase):
    with pytest.raises(TreeError, match=r"tree\.phrases\[0\].*expected"):
        checked(phrase)


@pytest.mark.parametrize(
    ("interval", "semitones"), [(Fifth, 7), (Tritone, 6), (Semitone, 1), (MinorThird, 3)]
)
def test_the_intervals_are_right(interval, semitones):
    for at, degree in enumerate(DEGREES):
        assert evaluate(Type(interval, (Type(degree),))).cls is DEGREES[(at + semitones) % 12]


def test_the_models_need_one_ignore_alone():
    sources = Path(sys.modules["harmtrace.model"].__file__).parent.rglob("*.py")
    ignored = [line for path in sources for line in path.read_text().splitlines() if "type: ignore" in line]
    assert ["SixTwo" in line for line in ignored] == [True]
