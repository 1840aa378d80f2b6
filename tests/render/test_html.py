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
from harmtrace.render.html.stats import counts_html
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


def words_of(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", markup)).split())


def test_a_match_stands_in_its_bars_and_leads_to_its_tune(run, tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book/tune.txt").write_text("[A]\nC | Em | Am | Dm7 | Fm7 | Bb7 | C | C")
    page = run(
        "find", "backdoor", tmp_path / "book", "--section", "A", "--at", "section-end", "--format", "html"
    ).out
    assert "backdoor, in section A, at the end of a section: 1 match" in words_of(page)
    assert "Found in book." in page and str(tmp_path) not in page
    match, tune = re.findall(r'<ol class="ht-excerpt">.*?</ol>', page)
    assert words_of(match) == "Am Dm7 Fm7 B♭7 C C" and words_of(tune).startswith("C Em Am")
    assert re.findall("<mark>(.*?)</mark>", match)[:3] == ["Fm7", "B♭7", "C"]
    assert 'href="#tune-0"' in page and 'id="tune-0"' in page


def test_the_clearest_matches_come_first_and_each_tune_has_its_turn():
    tunes = ["C6 | Dm7 G7 | C6", "F | Gm9 C13 | Fmaj7", "C | Dm7 G7 | Cmaj7 | Dm7 G7 | Cmaj7"]
    assert [match.position for match in ht.find("ii-V-I", tunes).clearest_first()] == [2, 1, 0, 2]


def test_a_heat_map_has_every_device_and_gathers_the_small_groups():
    songs = [evolve(song, extra={"composer": f"no. {max(at, 9)}"}) for at, song in enumerate(ht.examples())]
    counts = ht.retrieval.stats(songs, by="composer")
    devices = re.search(r'<div class="ht-heat">.*?ht-kind1', counts_html(counts, 50))[0]
    assert list(map(html.unescape, re.findall("<span>(.*?)</span>", devices))) == list(counts.total.devices)
    few = re.search(r'<div class="ht-heat">.*?</table>', counts_html(counts, 3))[0]
    assert re.findall(r"<th>(.*?)<small>(\d+)", few) == [("no. 9", "10"), ("24 others", "24")]


def test_a_search_names_its_measure_and_folds_the_bars_far_from_the_match(run, tmp_path):
    (tmp_path / "tune.txt").write_text("F | Bb | " * 20 + "Ebm7 | Ab7 | C#m7 | F#7 | Bmaj7")
    (tmp_path / "other.txt").write_text("Bmaj7 | C#m7 | F#7 | Bmaj7")
    query = "Ebm7 | Ab7 | C#m7 | F#7 | Bmaj7"
    page = run("search", query, "tune.txt", "other.txt", "--measure", "csas", "--format", "html").out
    assert "nearest in tune.txt, other.txt. The measure is csas." in page
    best, second = map(float, re.findall(r'<meter value="(.*?)"', page))
    assert 0 < second < best <= 1
    assert "<summary>36 earlier bars</summary>" in run("search", query, "tune.txt", "--format", "html").out


def test_a_worksheet_and_its_answer_key_can_each_be_had_alone(run):
    blank = run("analyse", "Dm7 G7 | C", "--worksheet", "--no-answer-key", "--format", "html").out
    body = re.search("<article.*</article>", blank)[0]
    assert "Worksheet" in body and "data-notes" in body
    assert not re.search("Answer key|ii7|cadence|<svg", body)
    key = run("analyse", "Dm7 G7 | C", "--answer-key").out
    assert "Answer key" in key and "ii7" in key and "Worksheet" not in key


def test_no_name_in_a_tree_is_cut_short():
    assert not [song.id for song in ht.examples() if "…" in article(ht.analyse(song)).body]
