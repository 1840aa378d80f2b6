import json
import subprocess
import sys

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.retrieval import evaluate

SONGS = [evolve(song, title="<img onerror=x>") for song in ht.examples()[:3]]
VALUES = {
    "song": (lambda: SONGS[0], "label"),
    "analysis": (lambda: ht.analyse(SONGS[0]), "numeral"),
    "comparison": (lambda: ht.compare(SONGS[0], SONGS[1]), "b_label"),
    "hits": (lambda: ht.Corpus(SONGS).search(SONGS[0]), "score"),
    "evaluation": (lambda: evaluate(SONGS, ["csas"]), "map_low"),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_value_shows_itself_and_gives_plain_records(name):
    make, column = VALUES[name]
    value = make()
    page, records = value._repr_html_(), value.records()
    assert page.startswith("<div") and "<img" not in page and "<script" not in page
    assert (value._repr_svg_() is not None) == (name == "analysis")
    assert json.loads(json.dumps(records)) == records
    assert column in records[0] and all(row.keys() == records[0].keys() for row in records)


def test_records_place_each_chord():
    rows = ht.analyse("Dm7 G7 | Cmaj7", key="C").records()
    assert [(row["bar"], row["onset"], row["numeral"]) for row in rows] == [
        (1, 0, "ii7"),
        (1, 2, "V7"),
        (2, 4, "Imaj7"),
    ]


def test_importing_the_package_loads_no_renderer():
    code = "import sys, harmtrace; assert not {'numpy', 'jinja2'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
