"""The workbench as a musician uses it: by mouse, keyboard and touch."""

import re
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import harmtrace as ht
from harmtrace.formats.scores.ireal_writing import write_ireal
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from tests.analysis.standards import ALL_THE_THINGS
from tests.workbench.running import server

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
TUNE = "[A]\nCmaj7 | Am7 | Dm7 | G7\n[B]\nFmaj7 | Fm7 Bb7 | Cmaj7 | C6"
HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;"
CHORDS, NUMERALS = "article .ht-sheet [data-first]", "article .ht-numeral"
LISTEN = """window.notes = [];
    OscillatorNode.prototype.start = function (time) {
        const note = Math.round(69 + 12 * Math.log2(this.frequency.value / 440));
        notes.push([note, performance.now() / 1000 + time - this.context.currentTime]);
        AudioScheduledSourceNode.prototype.start.apply(this, arguments);
    };"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address():
    with server() as (_, address):
        yield address


@pytest.fixture
def visit(browser, address):
    """Opens the workbench in a new browser. A script's error, or a request elsewhere, fails the test."""
    contexts, faults = [], []

    def visit(source=TUNE, device=DESKTOP, at=address, **fields):
        contexts.append(context := browser.new_context(**device))
        context.add_init_script(LISTEN)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        context.on("request", lambda asked: at[:-1] not in asked.url and faults.append(asked.url))
        page = context.new_page()
        page.goto(at + (f"#{urlencode({'source': source} | fields)}" if source else ""))
        page.wait_for_selector("article .ht-sheet", state="attached")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drop(page, files):
    script = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(script, files)


def heard(page, count):
    """Waits for so many notes, and gives each with its time."""
    while len(notes := page.evaluate("notes")) < count:
        page.wait_for_timeout(50)
    return notes


def test_it_opens_on_an_example_and_follows_the_typing(visit):
    page = visit(None)
    expect(page.locator("article h1")).to_have_text("Twelve-bar blues")
    button(page, "New").click()
    expect(page.locator("#empty")).to_be_visible()
    page.keyboard.type("Dm7 G7 | Cmaj7")
    expect(page.locator(NUMERALS)).to_have_text(["ii7", "V7", "Imaj7"])
    expect(page.locator(".tree")).to_contain_text("cadence")


def test_a_slip_is_marked_in_place_and_the_rest_stays(visit):
    page = visit()
    page.fill("#source", TUNE.replace("Dm7", "Dmq7"))
    expect(page.locator("#backdrop mark")).to_have_text(["Dmq7"])
    expect(page.locator("#slips")).to_contain_text("cannot read the chord")
    expect(page.locator(".ht-unread")).to_have_count(1)
    expect(page.locator(CHORDS)).to_have_count(9)
    page.fill("#source", "Cq")
    expect(page.locator("article.stale .ht-chord")).to_have_count(9)
    page.fill("#source", TUNE)
    expect(page.locator("#backdrop mark, #slips li, .stale")).to_have_count(0)


def test_the_controls_change_the_sheet(visit):
    page = visit("Dm7 G7 | Cmaj7")
    symbols = page.locator(f"{CHORDS} .ht-symbol b")
    page.get_by_label("Transpose").select_option("2")
    page.get_by_label("Instrument").select_option("Eb")
    expect(symbols).to_have_text(["C♯m7", "F♯7", "Bmaj7"])
    page.get_by_label("Scales").check()
    expect(page.locator("article .ht-sheet")).to_contain_text("dorian")
    page.locator("[data-state=key]").select_option(label="F♯ major")
    expect(page.locator("article .facts").first).to_contain_text("♯ major, as given")
    page.get_by_label("Model").select_option("classical")
    expect(page.locator(".apart .facts")).to_contain_text("classical model")
    page.get_by_label("Nashville numbers").check()
    expect(symbols.last).to_have_text("4maj7")


def test_a_reading_is_chosen_by_mouse_and_survives_undo_back_reload_and_a_link(visit):
    page = visit(ALL_THE_THINGS)
    page.locator(CHORDS).nth(0).hover()
    page.mouse.down()
    page.locator(CHORDS).nth(1).hover()
    page.mouse.up()
    expect(page.locator("#readings [aria-pressed=true]")).to_contain_text(re.compile(r"A♭ major vi7 ii7.*%"))
    page.locator("#readings button", has_text="F minor").first.click()
    expect(page.locator("#pins li")).to_have_text(["1-2=Fm×"])
    pinned = page.locator(".ht-pinned .ht-numeral")
    expect(pinned).to_have_text(["i7", "iv7"])
    button(page, "Undo").click()
    expect(pinned).to_have_count(0)
    button(page, "Redo").click()
    expect(pinned).to_have_count(2)
    page.go_back()
    expect(pinned).to_have_count(0)
    page.go_forward()
    page.reload()
    expect(pinned).to_have_count(2)
    other = visit()
    other.goto(page.url)
    expect(other.locator(".ht-pinned")).to_have_count(2)


def test_bars_are_picked_pinned_and_played_by_keyboard(visit):
    page = visit()
    page.locator("#sections button").last.focus()
    for key in ("Tab", "ArrowRight", "Enter", "Shift+ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".picked .ht-symbol b")).to_have_text(["Am7", "Dm7"])
    page.get_by_label("Name a key").select_option("Am")
    expect(page.locator(".ht-pinned .ht-numeral")).to_have_text(["i7", "iv7"])
    page.locator(CHORDS).nth(3).press("Space")
    expect(page.locator(".sounding .ht-symbol b")).to_have_text("G7")
    for key in ("Escape", "Escape", "Control+z"):
        page.keyboard.press(key)
    expect(page.locator(".picked, .ht-pinned, .sounding")).to_have_count(0)


def test_bars_are_picked_and_pinned_by_touch(visit):
    page = visit(device=PHONE)
    page.locator(CHORDS).nth(1).tap()
    expect(page.locator("#picked-words")).to_contain_text("Am7 is vi7")
    page.get_by_label("Last bar").fill("3")
    page.locator("#readings button", has_text="A minor").tap()
    expect(page.locator(".ht-pinned")).to_have_count(2)
    page.locator("#readings button", has_text="Unpin").tap()
    expect(page.locator(".ht-pinned")).to_have_count(0)
    button(page, "Clear the selection").tap()
    expect(page.locator("#inspector")).to_be_hidden()


def test_no_work_is_lost_by_a_stopped_server_or_a_closed_tab(visit):
    with server() as (process, address):
        page = visit(at=address)
    process.wait()
    page.fill("#source", "Title: Mine\nEm7 A7 | Dmaj7")
    expect(page.locator("#notice")).to_contain_text("Your work is safe")
    with server("--port", urlsplit(address).port):
        expect(page.locator("article h1")).to_have_text("Mine")
        expect(page.locator("#notice")).to_be_empty()
        again = page.context.new_page()
        page.close()
        again.goto(address)
        expect(again.locator("article h1")).to_have_text("Mine")
        button(again, "New").click()
        button(again, "Library").click()
        again.get_by_text("Tunes that you have worked on").click()
        again.locator("#own a").click()
        expect(again.locator("#source")).to_have_value("Title: Mine\nEm7 A7 | Dmaj7")


def test_a_file_or_a_pasted_link_opens_as_a_chart(visit):
    page, (first, second) = visit(), ht.examples()[2:4]
    drop(page, {"tune.musicxml": write_musicxml(first)})
    expect(page.locator("article h1")).to_have_text(first.title)
    expect(page.locator("#source")).to_have_value(re.compile(r"\| F7 \| Bb7 \|"))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", write_ireal([second]))
    page.locator("#source").select_text()
    page.keyboard.press("Control+v")
    expect(page.locator("#source")).to_have_value(re.compile(f"Title = {second.title}"))
    drop(page, {"scan.pdf": "%PDF-1.4"})
    expect(page.locator("#notice")).to_contain_text("can.pdf")


def test_a_scores_melody_is_played_and_kept_until_it_is_removed(visit):
    page = visit()
    page.evaluate(LISTEN + " null")
    drop(page, {"tune.abc": 'X:1\nT:High\nL:1/4\nK:C\n"Dm7"e\'4|"G7"_a\'4|"C"g\'4|'})
    page.get_by_label("Sung degrees").check()
    expect(page.locator("article")).to_contain_text("sung ♭9")
    button(page, "Play").click()
    page.wait_for_function("notes.some(([note]) => note === 88)")
    page.reload()
    expect(page.locator("article")).to_contain_text("sung ♭9")
    button(page, "Remove the melody").click()
    expect(page.locator("article [data-melody]")).to_have_count(0)


def test_a_dropped_songbook_is_browsed_searched_and_kept(visit):
    page = visit()
    drop(page, {"a.txt": f"Title: {HOSTILE}\nF | Gm7 | Bbm7 | Eb7 | F", "b.txt": "Title: Ça va\nG | D7 | G"})
    expect(page.locator("#titles a")).to_have_count(2)
    page.reload()
    page.get_by_label("Title or composer").fill("ca v")
    expect(page.locator("#titles a")).to_have_text(["Ça va"])
    button(page, "backdoor").click()
    expect(page.locator("#found mark")).to_have_text(["B♭m7", "E♭7", "F"])
    page.locator("#found a").click()
    expect(page.locator("article h1")).to_have_text(HOSTILE)
    expect(page.locator(".picked .ht-symbol b")).to_have_text(["B♭m7", "E♭7", "F"])
    expect(page.locator("main img")).to_have_count(0)
    page.go_back()
    expect(page.locator("#found mark")).to_have_count(3)


def test_a_selection_finds_its_relatives_and_is_reharmonised(visit):
    page = visit("E | B | C#m | G#m | A | E | A | B | E", bars="1-8")
    button(page, "Tunes that share this").click()
    expect(page.locator("#found a").first).to_contain_text("Pachelbel")
    expect(page.locator("#found .ht-alignment").first).to_be_visible()
    page.go_back()
    button(page, "Reharmonise").click()
    version = page.locator(".version").nth(1)
    version.get_by_role("button", name="Hear").click()
    expect(version.locator(".sounding")).to_have_count(1)
    chords = version.locator(".ht-symbol b").all_inner_texts()
    version.get_by_role("button", name="Keep").click()
    expect(page.locator(f"{CHORDS} .ht-symbol b")).to_have_text(chords)
    button(page, "Undo").click()
    expect(page.locator(CHORDS)).to_have_count(9)


def test_a_section_is_looped_after_a_count_in_with_a_walking_bass(visit):
    page = visit()
    page.get_by_label("Tempo").fill("360")
    page.get_by_label("Loop").check()
    page.get_by_label("Count in").check()
    page.locator("#sections button", has_text="B").click()
    button(page, "Play").click()
    notes = [note for note, _ in heard(page, 50)]
    button(page, "Stop").click()
    bass = [note % 12 for note in notes if note < 55]
    assert notes[:4] == [96, 89, 89, 89]
    assert bass[:3] == [5, 9, 0] and len(set(bass)) > 5
    assert notes[4:12] == notes[40:48]


def test_twelve_eight_is_counted_in_dotted_crotchets(visit):
    page = visit("Time: 12/8\nC | F | G")
    page.get_by_label("Bass").uncheck()
    button(page, "Play").click()
    notes = heard(page, 8)
    assert notes[4][1] - notes[0][1] == pytest.approx(2, abs=1)  # and not 6


def test_a_worksheet_marks_and_explains_and_keeps_its_answers(visit):
    page = visit("Cmaj7 | A7 | Dm7 | G7 | C")
    page.get_by_label("Worksheet", exact=True).check()
    page.locator(".ht-answer input").first.focus()
    for answer in ("Imaj7", "VI7", "iii7"):
        page.keyboard.type(answer)
        page.keyboard.press("Enter")
    expect(page.locator("#score")).to_have_text("2 of 5 right")
    expect(page.locator(".note.wrong")).to_contain_text("iii7 is Em7")
    expect(page.locator("input.right, input.fair, input.wrong")).to_have_class(["right", "fair", "wrong"])
    page.reload()
    expect(page.locator(".ht-answer input").nth(1)).to_have_value("VI7")


def test_it_saves_and_prints_with_the_pins(visit):
    page = visit(f"Title: Mine\n{TUNE}", pins="2-3=Am")
    button(page, "Save…").click()
    with page.expect_download() as saved:
        button(page, "ChordPro").click()
    assert saved.value.suggested_filename == "Mine.cho"
    assert sum(chord.pinned for chord in ht.analyse(Path(saved.value.path()).read_text()).chords) == 2
    sheet = pypdfium2.PdfDocument(page.pdf())[0].get_textpage().get_text_bounded()
    assert "A minor" in sheet and not re.search("Tempo|Undo|Type chords", sheet)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_every_screen_is_accessible_and_fits(visit, device, scheme):
    page = visit(TUNE.replace("C6", "Cq"), device | {"color_scheme": scheme}, pins="2=Am", bars="2-4")

    def check(ready):
        page.wait_for_selector(ready)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]

    button(page, "Reharmonise").click()
    check(".version")
    button(page, "Tunes that share this").click()
    check("#found .ht-alignment")
    page.get_by_label("Device or numerals").fill("ii V I")
    button(page, "Find").click()
    check("#found mark")
    button(page, "Tune").click()
    button(page, "Clear the selection").click()
    page.get_by_label("Worksheet", exact=True).check()
    page.locator(".ht-answer input").first.fill("ii")
    button(page, "Check").click()
    check(".note")
    button(page, "Save…").click()
    check("dialog[open]")
