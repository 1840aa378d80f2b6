"""Passages that are model-labelled as a teacher would mark them. Nothing is fitted on them."""

import json

import pytest

import harmtrace as ht

CASES = 24


def options(label):
    return label if isinstance(label, list) else [label]


@pytest.mark.parametrize("number", range(CASES))
def test_a_marked_passage(data, number):
    case = json.loads((data / "labels/marked.jsonl").read_text("utf-8").splitlines()[number])
    analysis = ht.analyse(case["chords"], case["key"])
    chords, names = analysis.chords, {node.name for node in analysis.nodes()}
    said = {
        "numerals": [chord.numeral for chord in chords],
        "keys": [str(chord.key) for chord in chords],
        "own_functions": [chord.own_function for chord in chords],
        "scales": [chord.scale for chord in chords],
    }
    wrong = []
    for field, values in said.items():
        labels = case.get(field, {})
        for at, label in labels.items() if isinstance(labels, dict) else enumerate(labels):
            if values[int(at)] not in options(label):
                wrong.append((int(at), values[int(at)], label))
    assert not wrong, case["chords"]
    assert case.get("device", "chord") in names
    assert case.get("no_device") not in names
