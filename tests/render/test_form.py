import json
from xml.etree import ElementTree

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.music.song import SectionStart
from harmtrace.render.svg import analysis_svg
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text
from harmtrace.render.text.tree import tree_lines
from tests.analysis import standards
from tests.analysis.songs import any_songs
from tests.render.test_svg import groups

A = "Cmaj7 | Am7 | Dm7 | G7 | Em7 A7 | Dm7 G7 | C6 | %"
B = "E7 | % | A7 | % | D7 | % | Dm7 | G7"
NAMES = ["Head", "Again", "Bridge", "Out"]


@pytest.fixture(scope="module")
def tune():
    [song] = ht.read(" | ".join((A, A, B, A)))
    return ht.analyse(
        evolve(song, sections=tuple(SectionStart(n, 32 * at) for at, n in enumerate(NAMES))), "C"
    )


def test_each_named_section_has_its_node(tune):
    nodes, bars = tune.nodes(), tune.song.chord_bars()
    assert [(each.name, each.first_bar, each.last_bar) for each in tune.sections()] == [
        (name, 8 * at + 1, 8 * at + 8) for at, name in enumerate(NAMES)
    ]
    assert [node.section for node in nodes if node.section] == NAMES
    assert all(abs(bars[nodes[each.node].first] - each.first_bar) <= 2 for each in tune.sections())


def test_a_section_that_is_only_inferred_names_no_node():
    analysis = ht.analyse(standards.RHYTHM_CHANGES)
    assert not analysis.sections() and not any(node.section for node in analysis.nodes())


@pytest.mark.parametrize("depth", [1, 2, 99])
def test_sections_are_named_in_the_picture_and_the_text(tune, depth):
    analysis = tune.reduced(depth)
    picture = ElementTree.fromstring(analysis_svg(analysis))
    assert {"".join(box.itertext()) for box in groups(picture, "section")} == set(NAMES)
    for text in (str(analysis), "\n".join(tree_lines(analysis, Pen()))):
        assert all(f"[{name}]" in text for name in NAMES)


def test_the_skeleton_has_the_tonic_and_then_a_chord_for_each_section(tune):
    assert [(chord.numeral, chord.beats) for chord in tune.reduced(0).chords] == [("I6", 128)]
    assert [(chord.degree, chord.beats) for chord in tune.reduced(1).chords] == [
        (0, 32),
        (0, 32),
        (7, 32),
        (0, 32),
    ]
    assert [chord.degree for chord in tune.reduced(2).chords[:3]] == [0, 7, 0]
    assert tune.reduced(99) == tune


@settings(max_examples=25)
@given(any_songs(30), st.sampled_from(["jazz", "paper"]), st.integers(0, 3))
def test_a_skeleton_keeps_its_time_and_its_readings_and_can_be_stored(song, model, depth):
    whole = ht.analyse(song, model=model)
    skeleton, fuller = whole.reduced(depth), whole.reduced(depth + 1)
    assert skeleton.song.beats == pytest.approx(song.beats)
    assert len(skeleton.chords) <= len(fuller.chords) <= len(whole.chords)
    assert {(c.chord, c.reading) for c in skeleton.chords} <= {(c.chord, c.reading) for c in whole.chords}
    assert ht.Analysis.from_json(skeleton.to_json()).chords == skeleton.chords
    assert analysis_text(skeleton, Pen()) and analysis_svg(skeleton)


def test_a_skeleton_keeps_its_changes_of_key():
    skeleton = ht.analyse(standards.ALL_THE_THINGS).reduced(3)
    away = {chord.key for chord in skeleton.chords} - {skeleton.key}
    for analysis in (skeleton, ht.Analysis.from_json(skeleton.to_json())):
        assert away and all(f"to {key.name}" in str(analysis) for key in away)


@pytest.mark.parametrize("depth", [-1, 1.5, "2", None])
def test_a_depth_is_a_whole_number(tune, depth):
    with pytest.raises(ht.HarmTraceError, match="depth"):
        tune.reduced(depth)


@pytest.mark.parametrize(
    "format", ["text", "brackets", "html", "jams", "svg", "csv", "romantext", "forest", "nltk"]
)
def test_the_command_gives_the_skeleton_in_every_format(run, format):
    whole, skeleton = (run("analyse", A, "--format", format, *more) for more in ([], ["--depth", 1]))
    assert skeleton.status == 0, skeleton.err
    assert 0 < len(skeleton.out) < len(whole.out)


def test_the_command_gives_what_the_method_gives(run):
    result = run("analyse", A, "--depth", 2, "--format", "json")
    assert json.loads(result.out) == json.loads(ht.analyse(A).reduced(2).to_json())
    assert run("analyse", A, "--depth", 1, "--alternatives", 1).status == 2
