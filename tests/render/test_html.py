import html
import os
import re
import subprocess
import sys
from base64 import b64encode
from hashlib import sha256

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.render.html.analysis import analysis_pieces, article, article_view
from harmtrace.render.html.evaluation import precision_curve
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import macro
from tests.analysis.standards import ALL_THE_THINGS


def test_a_title_stays_text_in_elements_and_attributes():
    body = article(ht.analyse(evolve(ht.read("C G7 C")[0], title='<b>"{{ 1 }}\x00'))).body
    written = r"&lt;b&gt;&#34;{{ 1 }}\x00"
    assert f"<h1>{written}</h1>" in body and f'aria-label="Harmonic analysis: {written}"' in body


def test_the_policy_allows_the_style_and_the_script_of_the_page():
    page = "".join(analysis_pieces(["Tune"], [article(ht.analyse("C G7 C"))]))
    for element in ("style", "script"):
        [code] = re.findall(f"<{element}[^>]*>(.*?)</{element}>", page, re.DOTALL)
        digest = b64encode(sha256(code.encode()).digest()).decode()
        assert f"{element}-src 'sha256-{digest}'" in html.unescape(page)


def test_the_sheet_and_the_tree_can_be_drawn_alone():
    analysis = ht.analyse("Dm7 G7 | C")
    view, whole = article_view(analysis), article(analysis).body
    sheet = macro("html/analysis", "analysed_sheet")(view.title, view.sheets[0])
    tree = macro("html/analysis", "tree")(view.tree)
    assert "ht-sheet" in sheet and "<svg" in tree and whole.startswith(sheet + tree)


def test_a_second_run_compiles_no_template_and_draws_the_same(tmp_path):
    def run(setup):
        code = f"import harmtrace, jinja2; {setup}; print(ascii(harmtrace.analyse('C G7 C')._repr_html_()))"
        environment = os.environ | {"HARMTRACE_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], env=environment)

    assert run("pass") == run("del jinja2.Environment.compile")


def test_only_accidentals_are_engraved():
    assert engraved("Bbm7b5 F#7 subV7/bII subii7") == "B♭m7♭5 F♯7 subV7/♭II subii7"
    assert engraved("Bbb Ebsus4 Abo7 bvii7 subbiiø7 bbviimaj7") == "B♭♭ E♭sus4 A♭o7 ♭vii7 sub♭iiø7 ♭♭viimaj7"
    assert engraved("Bb arabic, Abschluss, bitonal, Punjabi") == "B♭ arabic, Abschluss, bitonal, Punjabi"


def test_precision_is_interpolated_and_averaged():
    assert precision_curve([(1, 4), (2, 3)]) == pytest.approx([5 / 6] * 6 + [7 / 12] * 5)


def test_a_crowded_bar_loses_no_chord():
    analysis = ht.analyse("C Am Dm G7 Em A7 Dm G7 C F G7 | C | % | N.C.")
    assert article(analysis).body.count("data-notes") == len(analysis.chords)
    fragment = analysis.song._repr_html_()
    assert fragment.count('"ht-symbol"><b>') == len(analysis.chords)
    assert fragment.count('class="ht-bar"') == 4
    assert "<script" not in fragment


def test_a_page_asks_for_each_article_only_when_it_is_written():
    made = []

    def articles():
        for chords in ("C G7 C", "Am E7 Am", "F C7 F"):
            made.append(chords)
            yield article(ht.analyse(chords))

    written = [(len(made), piece) for piece in analysis_pieces(["Tune", "Tune", "It's Ça"], articles())]
    assert [count for count, piece in written if 'class="ht-sheet"' in piece] == [1, 2, 3]
    assert re.findall("<article ([^>]*)>", "".join(piece for _, piece in written)) == [
        'data-link="tune"',
        'hidden data-link="tune~2"',
        'hidden data-link="its-ça"',
    ]


def test_a_dominant_that_resolves_at_the_top_is_not_called_unresolved():
    body = article(ht.analyse(ALL_THE_THINGS)).body
    [last] = re.findall(r'data-rule="([^"]*)" data-words="(C7 is [^"]*)"', body)
    assert "Unresolved" not in last[0] and "It resolves to Fm7 at the top." in last[1]
    assert "does not resolve" not in body
