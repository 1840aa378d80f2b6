import re

import pytest

import harmtrace as ht
from harmtrace.render.html.analysis import analysis_pieces, article
from harmtrace.render.html.assets import styled
from harmtrace.render.html.evaluation import precision_curve
from harmtrace.render.html.markup import tag
from harmtrace.render.html.sheet import song_html
from harmtrace.render.symbols import engraved
from tests.analysis.standards import ALL_THE_THINGS


def test_text_and_attributes_are_escaped_and_elements_are_not():
    assert tag("p", "<\x00", tag("b", "&"), title='"') == '<p title="&#34;">&lt;\\x00<b>&amp;</b></p>'


def test_only_accidentals_are_engraved():
    assert engraved("Bbm7b5 F#7 subV7/bII subii7") == "B♭m7♭5 F♯7 subV7/♭II subii7"
    assert engraved("Bbb Ebsus4 Abo7 bvii7 subbiiø7 bbviimaj7") == "B♭♭ E♭sus4 A♭o7 ♭vii7 sub♭iiø7 ♭♭viimaj7"
    assert engraved("Bb arabic, Abschluss, bitonal, Punjabi") == "B♭ arabic, Abschluss, bitonal, Punjabi"


def test_precision_is_interpolated_and_averaged():
    assert precision_curve([(1, 4), (2, 3)]) == pytest.approx([5 / 6] * 6 + [7 / 12] * 5)


def test_a_crowded_bar_loses_no_chord():
    analysis = ht.analyse("C Am Dm G7 Em A7 Dm G7 C F G7 | C | % | N.C.")
    assert article(analysis).body.count("data-notes") == len(analysis.chords)
    fragment = styled(song_html(analysis.song))
    assert fragment.count('"ht-symbol"><b>') == len(analysis.chords)
    assert fragment.count('class="ht-bar"') == 4
    assert "<script" not in fragment


def test_a_page_asks_for_each_article_only_when_it_is_written():
    made = []

    def articles():
        for chords in ("C G7 C", "Am E7 Am", "F C7 F"):
            made.append(chords)
            yield article(ht.analyse(chords))

    pieces = analysis_pieces(["Tune", "Tune", "It's Ça"], articles())
    written = [(len(made), piece.split(">")[0]) for piece in pieces if piece.startswith("<article")]
    assert written == [
        (1, '<article data-link="tune"'),
        (2, '<article hidden="" data-link="tune~2"'),
        (3, '<article hidden="" data-link="its-ça"'),
    ]


def test_a_dominant_that_resolves_at_the_top_is_not_called_unresolved():
    body = article(ht.analyse(ALL_THE_THINGS)).body
    [last] = re.findall(r'data-rule="([^"]*)" data-words="(C7 is [^"]*)"', body)
    assert "Unresolved" not in last[0] and "It resolves to Fm7 at the top." in last[1]
    assert "does not resolve" not in body
