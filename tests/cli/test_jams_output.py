import jams
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # from within jams


def test_the_jams_library_validates_an_analysis(run):
    assert run("analyse", "Dm7 G7 | C | N.C.", "Am E7b9 Am", "-o", "out.jams").status == 0
    found = jams.load("out.jams", validate=True, strict=True).annotations
    values = {a.sandbox.content: [row.value for row in a.data] for a in reversed(list(found))}
    assert values["chords"] == ["D:min7", "G:7", "C:maj", "N"]
    assert values["numerals"] == ["ii7", "V7", "I"]
    assert values["home key"] == ["C:major"]
    assert values["beats"][:5] == [1, 2, 3, 4, 1]
