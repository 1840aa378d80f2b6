"""The analysis page as a class uses it, in each engine."""

import base64
import re

import pypdfium2
import pytest
from attrs import evolve
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.ui import Select, WebDriverWait

import harmtrace as ht
from harmtrace.formats import song_to_json
from tests.analysis import standards
from tests.browser.engines import ENGINES
from tests.workbench.running import server

CHORDS = "article:not([hidden]) .ht-sheet [data-first]"
PAPERS = {"a4": (21.0, 29.7), "letter": (21.59, 27.94)}  # in centimetres
CROWDED = "C Am7 Dm7 G7 Em7b5 A7b9 | Dm7 | G7 | C"


@pytest.fixture(scope="module", params=ENGINES)
def driver(request):
    with ENGINES[request.param]() as driver:
        driver.set_window_size(1000, 700)
        yield driver


class Page:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, value):
        return self.run(f"return [...document.querySelectorAll(arguments[0])].map((e) => {value})", selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def until(self, condition):
        WebDriverWait(self.driver, 60, poll_frequency=0.05).until(lambda _: condition())

    def shows(self, title):
        self.until(lambda: self.texts("article:not([hidden]) h1") == [title])

    def is_on_top(self, selector):
        """Whether a click on its middle would reach it."""
        script = """const { x, y, width, height } = arguments[0].getBoundingClientRect();
            return arguments[0].contains(document.elementFromPoint(x + width / 2, y + height / 2))"""
        return self.run(script, self.one(selector))


@pytest.fixture
def visit(driver, run, tmp_path):
    def visit(*args, phone=False):
        file, frame = tmp_path / "page.html", tmp_path / "phone.html"
        assert run("analyse", *args, "-o", file).status == 0
        # No desktop window is as narrow as a phone, but a frame can be.
        frame.write_text('<iframe src="page.html" width="360" height="520" style="border: 0"></iframe>')
        driver.get((frame if phone else file).as_uri())
        if phone:
            driver.switch_to.frame(0)
        page = Page(driver)
        page.until(lambda: page.all("[tabindex]"))
        return page

    yield visit
    driver.get("about:blank")


@pytest.fixture
def playlist(tmp_path):
    charts = {"First Tune": "Dm7 G7 | C", "Ça va?": "Am | E7 | Am", "Third": "F | C7 | F"}
    songs = (evolve(ht.read(chart)[0], title=title) for title, chart in charts.items())
    (tmp_path / "songs.jsonl").write_text("\n".join(map(song_to_json, songs)), encoding="utf-8")
    return "songs.jsonl"


def test_playback_follows_the_music_with_stop_in_reach_and_on_escape(visit):
    page = visit(standards.ALL_THE_THINGS * 2)
    Select(page.one("#tempo")).select_by_visible_text("240")
    page.run("arguments[0].focus(); scrollTo(0, 0)", page.all(CHORDS)[45])
    ActionChains(page.driver).send_keys(Keys.ENTER).perform()
    page.until(lambda: page.run("return scrollY") > 0)
    start = page.run("return scrollY")
    page.until(lambda: page.run("return scrollY") > start)
    assert page.is_on_top(f"{CHORDS}.lit")
    assert page.texts("#play") == ["Stop"] and page.is_on_top("#play")
    ActionChains(page.driver).send_keys(Keys.ESCAPE).perform()
    assert page.texts("#play") == ["Play"] and not page.all(".lit")


def test_a_tune_has_its_own_link_and_survives_back_and_reload(visit, playlist):
    page = visit(playlist)
    Select(page.one("#song")).select_by_visible_text("Ça va?")
    page.shows("Ça va?")
    link = page.driver.current_url
    Select(page.one("#song")).select_by_visible_text("Third")
    page.shows("Third")
    assert page.driver.current_url.endswith("#third")
    page.driver.refresh()
    page.shows("Third")
    page.run("history.back()")  # WebKit's own button skips what a driver, and no person, has picked
    page.shows("Ça va?")
    assert page.texts("#song option:checked") == ["Ça va?"]
    page.driver.get("about:blank")
    page.driver.get(link)
    page.shows("Ça va?")


def test_pointing_at_a_chord_lights_its_target(visit):
    page = visit("C | D7 | Dm7 | G7 | C", "--key", "C")
    ActionChains(page.driver).move_to_element(page.all(CHORDS)[1]).perform()
    page.until(lambda: page.texts(f"{CHORDS}.lit .ht-symbol") == ["D7"])
    assert page.texts(f"{CHORDS}.target .ht-symbol") == ["G7"]
    assert page.one(f"{CHORDS}.target").value_of_css_property("outline-style") == "solid"
    assert "It resolves to G7 in bar 4." in page.texts("aside")[0]


def test_bars_are_even_and_beats_take_their_room(visit):
    page = visit("C;3 G7;1 C;2 G7;2 C;8")
    widths = [box["width"] for box in page.boxes(".ht-bar")]
    assert len(widths) == 4 and max(widths) - min(widths) < 1
    long, short, *_ = page.boxes(CHORDS)
    assert long["width"] > 2.5 * short["width"]


def test_text_is_legible_on_a_phone_and_a_tap_stays_on_the_explanation(visit):
    page = visit(standards.RHYTHM_CHANGES + CROWDED, "--scales", phone=True)
    assert page.run("return document.documentElement.scrollWidth") <= 360
    sizes = """return [...document.querySelectorAll(arguments[0])].filter((e) => e.firstChild?.nodeType === 3)
        .map((e) => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1))"""
    assert min(page.run(sizes, ".leaf *")) >= 12
    assert min(page.run(sizes, ".tree text")) >= 9
    chords = "[...document.querySelectorAll('.ht-chord')]"
    assert page.run(f"return {chords}.every((e) => e.scrollWidth <= e.clientWidth + 2)")
    page.all(CHORDS)[1].click()
    assert "G7 is V7/ii" in page.texts("aside")[0]
    assert page.is_on_top("aside")
    page.one("aside").click()
    assert "G7 is V7/ii" in page.texts("aside")[0]


def printed(page, paper):
    if page.driver.name not in ("chrome", "firefox"):
        pytest.skip("WebKit's driver cannot print")
    options = PrintOptions()
    options.page_width, options.page_height = PAPERS[paper]
    document = pypdfium2.PdfDocument(base64.b64decode(page.driver.print_page(options)))
    return [each.get_textpage().get_text_bounded() for each in document]


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("name", ["ALL_THE_THINGS", "RHYTHM_CHANGES"])
def test_a_tune_prints_on_one_page_and_its_tree_breaks_between_lines(visit, name, paper):
    page = visit(getattr(standards, name), "--scales")
    lines = len(page.all(".tree svg"))
    sheet, *tree = printed(page, paper)
    assert "a dominant resolves" in sheet and "Each fork" not in sheet  # the legend ends the sheet
    assert "Each fork" in tree[0] and len(tree) < lines
    for text in tree:
        # A line has forks at its top and a key at its foot, so part of a line alone would lack one.
        assert re.search(r"cadence|ii-V", text) and re.search(r"[A-G]\W* ?(major|minor)", text)
    assert "The dominant resolves to the tonic" in tree[-1]


def test_a_worksheet_and_its_key_print_on_a_page_each(visit):
    blank, key = printed(visit(standards.AUTUMN_LEAVES, "--worksheet", "--no-tree"), "letter")
    assert "Worksheet" in blank and "ii7" not in blank
    assert "Answer key" in key and "ii7" in key


def test_a_sheet_is_sized_for_one_page_whether_or_not_the_engine_prints(visit):
    page = visit(standards.RHYTHM_CHANGES, "--scales", "--guide-tones")
    page.run("document.querySelector('.leaf').classList.add('measured')")
    [leaf] = page.boxes(".leaf")
    assert 700 < leaf["height"] <= (279.4 - 24) / 25.4 * 96


def test_the_workbench_follows_the_typing_and_takes_a_pin(driver):
    with server() as (_, address):
        driver.get(f"{address}#source=Am7")
        page = Page(driver)
        page.until(lambda: page.all(CHORDS))
        page.one("#source").send_keys(Keys.END, " Dm7 | G7 | Cmaj7")
        page.until(lambda: page.texts(".ht-numeral") == ["vi7", "ii7", "V7", "Imaj7"])
        page.all(CHORDS)[0].click()
        page.until(lambda: page.all("#readings [aria-pressed=false]"))
        page.one("#readings [aria-pressed=false]").click()
        page.until(lambda: page.all(".ht-pinned"))
        driver.refresh()
        page.until(lambda: page.all(".ht-pinned"))
        driver.get("about:blank")
