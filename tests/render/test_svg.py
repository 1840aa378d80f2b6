from itertools import combinations
from xml.etree import ElementTree

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.render.sheet.sheet import Options
from harmtrace.render.svg import analysis_svg, handout_svg, labels
from tests.analysis import standards
from tests.model.my_rules import MINE

REPAIRS = "C F#7 | B Ebm | N | Dm7 Abm | C/G G7 | Bbm6 E | Dm7 | F#m7b5 C#dim7 | A7 Ab | D7 Db7 | F#"
CROWDED = "Bbm7b5/Fb Eb13#11b9/Db Abmaj9#11/Eb " * 8
CHARTS = [standards.ALL_THE_THINGS, standards.GIANT_STEPS, standards.JAZZ_BLUES, REPAIRS, CROWDED, "N"]


def drawn(analysis, **options):
    return ElementTree.fromstring(analysis_svg(analysis, **options))


def groups(root, kind):
    return [each for each in root.iter() if kind in each.get("class", "").split()]


def boxes(element, across=0, down=0):
    """Each label's left, top, right and bottom, from the SVG alone."""
    x, y = element.get("transform", "translate(0 0)").removeprefix("translate(").strip(")").split()
    across, down = across + float(x), down + float(y)
    for inner in element.findall("{*}g"):
        yield from boxes(inner, across, down)
    for text in element.findall("{*}text"):
        size, bold = float(text.get("font-size")), "font-weight" in text.attrib
        runs = [(text.text, size)]
        for span in text:
            runs += [(span.text, float(span.get("font-size", size))), (span.tail, size)]
        width = sum(labels.words(run or "", scale, bold=bold).width for run, scale in runs)
        left = (
            across
            + float(text.get("x"))
            - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        )
        y = down + float(text.get("y"))
        yield left, y - 0.75 * size, left + width - 0.5, y + 0.15 * size


def handout(analysis, width):
    return handout_svg([analysis], Options(scales=True, guide_tones=True, worksheet=True, tree=False), width)


@pytest.mark.parametrize("draw", [analysis_svg, handout])
@pytest.mark.parametrize("width", [360, 960])
@pytest.mark.parametrize("model", ["jazz", "paper"])
@pytest.mark.parametrize("chart", CHARTS, ids=range(len(CHARTS)))
def test_no_label_overlaps_another_or_leaves_the_picture(chart, model, width, draw):
    root = ElementTree.fromstring(draw(ht.analyse(chart.strip().replace("\n", " | "), model=model), width))
    labels = list(boxes(root))
    for a, b in combinations(labels, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert int(root.get("width")) <= width
    assert all(left >= 0 and right <= int(root.get("width")) for left, _, right, _ in labels)
    assert max(bottom for *_, bottom in labels) <= int(root.get("height"))


def test_every_chord_and_repair_is_drawn_in_order():
    analysis = ht.analyse(REPAIRS, key="C", model="paper")
    root = drawn(analysis)
    inserted = groups(root, "inserted")
    played = [int(each.get("data-first")) for each in groups(root, "chord") if each not in inserted]
    assert played == list(range(len(analysis.chords)))
    assert len(inserted) == analysis.inserted
    assert len(groups(root, "deleted")) == analysis.deleted > 0


def test_numerals_have_real_signs_and_raised_figures():
    texts = drawn(ht.analyse("Cm7 | Abmaj7 | Dm7b5 G7 | Cm7", key="Cm")).findall(".//{*}text")
    raised = {(text.text, text[0].text) for text in texts if len(text) and float(text[0].get("dy", 0)) < 0}
    assert {("♭VI", "maj7"), ("ii", "ø7"), ("Dm", "7♭5")} <= raised


def test_a_rule_of_ones_own_is_named_spanned_and_explained():
    root = drawn(ht.analyse("C | Fm7 Bb7 | C", key="C", model=MINE))
    [node] = (each for each in groups(root, "node") if "MyBackdoor" in each.get("data-rule").split())
    assert (node.get("data-first"), node.get("data-last")) == ("1", "2")
    assert "by the back door" in node.find("{*}title").text


def test_a_title_stays_text():
    song = evolve(ht.examples()[0], title='</svg><img onerror="x">\x00\x1b\ud800\uffff')
    root = drawn(ht.analyse(song))
    assert root.find(".//{*}text").text == r'</svg><img onerror="x">\x00\x1b\ud800\uffff'
    assert not any("id" in each.attrib for each in root.iter())


def test_size_is_linear_in_length():
    short, long = (len(analysis_svg(ht.analyse("C | Am | Dm7 | G7 | " * n, key="C"))) for n in (20, 200))
    assert long < 11 * short
