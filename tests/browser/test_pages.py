import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import harmtrace as ht
from harmtrace.render.symbols import engraved
from tests.analysis.standards import ALL_THE_THINGS

HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;"
CADENCE = "Dm7 | G7 | Cmaj7"
CHORDS = ".ht-sheet [data-first]"
MINE = f"{Path(__file__).parents[1] / 'model' / 'my_rules.py'}:MINE"


@pytest.fixture(autouse=True)
def songs(tmp_path):
    tunes = [
        (HOSTILE, "a", "Dm7 G7 C A7 Dm7 G7 C C"),
        ("Second", "a", "Em7 A7 D B7 Em7 Eb7 D D"),
        ("Third\x1b[31m", "b", "Am F C G Am F C G"),
        ("Fourth", "b", "Bm G D A Bm G D D"),
    ]
    lines = [
        json.dumps({"title": t, "work": w, "chords": [[c, 4] for c in cs.split()]}) for t, w, cs in tunes
    ]
    (tmp_path / "songs.jsonl").write_text("\n".join(lines))
    (tmp_path / "one.jsonl").write_text(lines[0])


@pytest.mark.parametrize(
    "command",
    [
        "analyse songs.jsonl",
        "compare one.jsonl one.jsonl",
        "search one.jsonl songs.jsonl",
        "evaluate songs.jsonl --per-query",
        "find ii-V-I songs.jsonl",
        "stats songs.jsonl --by tune",
    ],
)
def test_every_page_keeps_titles_as_text_and_suits_a_phone_the_dark_and_print(visit, command):
    page = visit(*command.split())
    assert HOSTILE in page.inner_text("main")
    assert page.locator("img").count() == 0
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    body = page.locator("body")
    page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("color-scheme", "dark")
    page.emulate_media(media="print")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("nav")).to_be_hidden()


def test_pointing_at_a_chord_explains_a_rule_of_ones_own(visit):
    page = visit("analyse", "C | Fm7 | Bb7 | C", "--key", "C", "--model", MINE)
    page.locator(CHORDS).nth(2).hover()
    expect(page.locator("aside")).to_contain_text("come home by the back door")
    expect(page.locator(f"{CHORDS}.lit .ht-symbol b")).to_have_text(["B♭7"])


def test_pointing_at_a_node_lights_its_span(visit):
    page = visit("analyse", CADENCE, "--key", "C")
    page.locator('.tree [data-first="0"][data-last="1"] text').first.hover()
    expect(page.locator(f"{CHORDS}.lit .ht-symbol b")).to_have_text(["Dm7", "G7"])
    expect(page.locator("aside dd").first).not_to_be_empty()


def test_an_arrow_ends_over_its_target(visit):
    page = visit("analyse", CADENCE, "--key", "C")
    head = page.locator('.ht-ends[data-from="1"]').bounding_box()
    target = page.locator(CHORDS).nth(2).bounding_box()
    assert target["x"] < head["x"] + head["width"] < target["x"] + target["width"] / 2


def test_the_keyboard_reaches_the_chords_and_the_tree(visit):
    page = visit("analyse", ALL_THE_THINGS)
    for key in ("Tab", "Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("aside")).to_contain_text("B♭m7 is ii7 in A♭ major")
    page.keyboard.press("Tab")
    expect(page.locator(".tree .lit:focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".lit")).to_have_count(0)


def test_play_sounds_each_chord_and_stops(visit):
    page = visit("analyse", "Am N.C. G7 C")
    page.evaluate("""() => {
        window.notes = [];
        OscillatorNode.prototype.start = function () {
            notes.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)) % 12);
            AudioScheduledSourceNode.prototype.start.apply(this, arguments);
        };
    }""")
    page.select_option("#tempo", "240")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play", timeout=30_000)
    notes = page.evaluate("notes")
    assert [set(notes[:4]), set(notes[4:9]), set(notes[9:])] == [{9, 0, 4}, {7, 11, 2, 5}, {0, 4, 7}]


def test_picking_a_song_shows_it_and_stops_the_sound(visit):
    page = visit("analyse", "songs.jsonl")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Stop")
    page.select_option("#song", label="Second")
    expect(page.locator("h1:visible")).to_have_text(["Second"])
    assert page.inner_text("#play") == "Play"


def test_a_tap_on_the_explanation_does_not_fall_through(visit):
    page = visit("analyse", ALL_THE_THINGS)
    page.set_viewport_size({"width": 360, "height": 640})
    page.locator(CHORDS).nth(1).tap()
    box = page.locator("aside").bounding_box()
    x, y = box["x"] + 100, box["y"] + box["height"] / 2
    assert page.evaluate(
        "([x, y]) => document.elementsFromPoint(x, y).some((e) => e.matches('.ht-sheet'))", [x, y]
    )
    page.touchscreen.tap(x, y)
    expect(page.locator("aside")).to_contain_text("B♭m7 is ii7")


def test_a_part_is_written_for_the_horn_and_sounds_at_concert_pitch(visit):
    page = visit("analyse", CADENCE, "--part", "C", "--part", "Bb")
    concert = page.locator(f"{CHORDS}:visible").first.get_attribute("data-notes")
    page.select_option("#song", index=1)
    expect(page.locator(f"{CHORDS}:visible .ht-symbol b")).to_have_text(["Em7", "A7", "Dmaj7"])
    assert page.locator(f"{CHORDS}:visible").first.get_attribute("data-notes") == concert


def test_a_later_song_is_built_only_when_shown_and_its_title_stays_text(visit, tmp_path):
    title = f"</noscript>{HOSTILE}"
    (tmp_path / "last.jsonl").write_text(json.dumps({"title": title, "chords": [["C", 4]]}))
    page = visit("analyse", "songs.jsonl", "last.jsonl")
    expect(page.locator(".ht-sheet")).to_have_count(1)
    page.select_option("#song", index=4)
    expect(page.locator("h1:visible")).to_have_text([title])
    assert page.locator("img").count() == 0


def test_an_alignment_shows_matches_substitutions_and_gaps(visit):
    a = "C | Am | Dm | G | Em | A | F | Bb | C | E | Am | D | G | C"
    b = "C | Am | Dm | G | Em | Ebm | F | Bb | C | F#m | E | Am | D | G | C"
    page = visit("compare", a, b, "--measure", "triadalign")
    for kind in ("same", "different", "alone"):
        assert page.locator(f".ht-alignment .ht-{kind}").count()


def test_a_hit_leads_to_its_alignment(visit):
    page = visit("search", "one.jsonl", "songs.jsonl")
    page.get_by_role("link", name="Second").press("Enter")
    expect(page.locator(":target h2")).to_have_text("2. Second")
    assert page.locator(":target .ht-pair").count() > 4


def test_each_measure_has_an_interval_and_a_curve(visit):
    page = visit("evaluate", "songs.jsonl", "--measure", "csas", "--measure", "tpsd")
    expect(page.locator(".ht-interval")).to_have_count(2)
    expect(page.locator(".ht-plot polyline")).to_have_text(["csas", "tpsd"])


def test_the_tree_folds_to_a_depth_by_its_list_and_by_the_keyboard(visit):
    page = visit("analyse", ALL_THE_THINGS)
    bright, forks = page.locator(f"{CHORDS}:not(.folded)"), page.locator(".tree .node:visible")
    whole, all_forks = ht.analyse(ALL_THE_THINGS), forks.count()
    page.get_by_label("Depth").select_option("0")
    expect(bright).to_have_count(1)
    assert 0 < forks.count() < all_forks
    page.locator(".tree .chord").first.focus()
    for key in "+++-":
        page.keyboard.press(key)
    expect(page.get_by_label("Depth")).to_have_value("2")
    left = [engraved(chord.chord.symbol) for chord in whole.reduced(2).chords]
    assert set(bright.locator(".ht-symbol b").all_inner_texts()) == set(left)
    assert len(left) <= bright.count() < len(whole.chords)
    page.get_by_label("Depth").select_option("all")
    expect(bright).to_have_count(len(whole.chords))
    expect(forks).to_have_count(all_forks)


def test_a_worksheet_plays_without_showing_its_answers(visit):
    page = visit("analyse", ALL_THE_THINGS, "--worksheet")
    page.click("#play")
    expect(page.locator(".ht-blank .sounding")).to_have_count(1)
    assert page.evaluate("scrollY") == 0 and "is vi7" not in page.inner_text("aside")


@pytest.mark.parametrize(
    "command",
    ["search one.jsonl songs.jsonl", "stats --by work", "evaluate --per-query songs.jsonl", "find cadence"],
)
def test_a_report_has_all_its_columns_on_paper(visit, command):
    page = visit(*command.split())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, inside its margins
    assert page.evaluate(
        "[...document.querySelectorAll('main *')].every((e) => e.getBoundingClientRect().right <= 704)"
    )


def test_a_heat_map_keeps_its_headings_in_view(visit):
    page = visit("stats", "--by", "tune")
    page.set_viewport_size({"width": 1280, "height": 400})
    page.locator(".ht-heat table").first.locator("tbody tr").nth(25).scroll_into_view_if_needed()
    expect(page.locator(".ht-heat thead").first).to_be_in_viewport()


def test_a_match_leads_to_its_tune(visit):
    page = visit("find", "ii V I", "songs.jsonl")
    expect(page.locator(".ht-tune:visible")).to_have_count(0)
    page.get_by_role("link", name="Second").first.click()
    expect(page.locator(".ht-tune:visible h2")).to_have_text(["Second"])
