import html
import re
from urllib.parse import parse_qsl

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

import harmtrace as ht
from harmtrace.render.sheet.explanations import Explanations
from harmtrace.workbench import editor, library, marking, readings, requests, tunes, versions
from harmtrace.workbench.bench import Bench, Lengthy, Models
from harmtrace.workbench.guard import Guard
from harmtrace.workbench.songbooks import Songbook
from tests.analysis import standards
from tests.workbench.running import file

BENCH = Bench(Models.load([]), Songbook(ht.Corpus(ht.examples())))


def editing(source, **settings):
    return editor.editing(BENCH, requests.Typing(source=source, **settings))


def fields_of(address):
    return dict(parse_qsl(html.unescape(address)[1:]))


@pytest.mark.parametrize(
    ("source", "marked", "stays"),
    [
        ("C | F | G | C\nAm | Dm7 G7q | C | G7", "G7q", True),
        ("Title: 🎷\nC | Cmaj7 | Cmak | F | G", "Cmak", True),
        ("C | F | | G", "| |", True),
        ("Dm7 G7 Cmak7", "Cmak7", False),
    ],
)
def test_a_slip_is_marked_in_its_place(source, marked, stays):
    reply = editing(source)
    [slip] = reply.slips
    assert source.split("\n")[slip.line - 1][slip.start : slip.stop] == marked
    assert bool(reply.sheet) == stays != reply.unreadable


def test_a_sheet_is_not_sent_again_while_the_song_stays_the_same():
    digest = editing("Dm7 G7 | C").sheet.digest
    assert editing("Dm7  G7 | C |", shown=digest).sheet is None
    assert (
        editing("Dm7 G7 | C6", shown=digest).sheet and editing("Dm7 G7 | C", shown=digest, scales=True).sheet
    )


def test_a_pin_that_an_edit_has_broken_is_set_aside_and_the_others_hold():
    sheet = editing("C | Am | Dm7 | G7 | C", pins="9=F, 2=Am", part="Bb").sheet
    assert [(pin.label, bool(pin.refused)) for pin in sheet.pins] == [("2=Bm", False), ("9=G", True)]
    assert sheet.html.count("ht-pinned") == 1 and sheet.key == "D major"


def test_a_quick_worker_passes_on_a_long_tune():
    with pytest.raises(Lengthy):
        editor.editing(BENCH._replace(songbook=None), requests.Typing(source="C G x200"))


def test_a_worksheet_gives_no_answer_away():
    page = editing("Dm7 G7 | Cmaj7", worksheet=True).sheet.html
    assert page.count("<input") == 3 and not re.search("ii7|V7|major|<svg", page)


@pytest.mark.parametrize(("first", "last"), [(0, 0), (4, 7), (12, 13), (25, 28)])
@pytest.mark.parametrize("pins", ["", "3-14=Ab"])
def test_each_reading_that_is_offered_is_what_its_pins_give(first, last, pins):
    source = standards.ALL_THE_THINGS
    page = readings.choices(BENCH, requests.Passage(source=source, pins=pins, first=first, last=last))
    offered = re.findall(r'<button data-pins="(.*?)" aria-pressed="(\w+)"><span>(.*?)</span><b>', page)
    assert len(offered) > 1 and [pressed for _, pressed, _ in offered].count("true") == 1
    assert ("Unpin" in page) == (bool(pins) and 0 < first < 25)
    for chosen, _, words in offered:
        chords = ht.analyse(source, pins=html.unescape(chosen)).chords[first : last + 1]
        said = re.sub("<small>.*?</small>|<.*?>", " ", words).replace("♭", "b").replace("♯", "#").split()
        assert set(said) == {chord.numeral for chord in chords}


def test_the_readings_of_a_passage_add_up_to_those_of_its_chords():
    analysis = ht.analyse(standards.ALL_THE_THINGS)
    together = analysis.passage_readings(11, 14)
    for key, numeral, chance in analysis.readings(12):
        assert sum(p for chords, p in together if chords[1] == (key, numeral)) == pytest.approx(chance)


TUNE = "Cmaj7 | A7 | Dm7 | Db7 | C6 | Fm7 Bb7 | C/E | Bm7b5 E7 | Am7 | D7 | G7sus | C"


@pytest.mark.parametrize(
    ("at", "answer", "verdict", "words"),
    [
        (0, "Imaj7", "right", "Cmaj7 is Imaj7"),
        (0, " IΔ7", "right", ""),
        (0, "C: IM7", "right", ""),
        (0, "I", "fair", "the answer key has Imaj7"),
        (0, "I7", "wrong", "I7 is C7, which has a different seventh"),
        (0, "F: V", "wrong", "not in F major"),
        (0, "Cmaj7", "wrong", "cannot be read"),
        (0, "<b>", "wrong", "cannot be read"),
        (1, "V7/ii", "right", ""),
        (1, "V7/II", "right", ""),
        (1, "VI7", "fair", "V7/ii"),
        (1, "vi7", "wrong", "a different third"),
        (1, "IV7/iii", "wrong", "does not lead to iii"),
        (2, "II-7", "right", ""),
        (2, "iii7", "wrong", "iii7 is Em7, which has a different root"),
        (3, "subV7", "right", ""),
        (3, "♭II7", "fair", ""),
        (7, "I6", "right", ""),
        (7, "I/3", "right", ""),
        (8, "iim7b5/vi", "right", ""),
        (8, "viiø7", "fair", ""),
        (12, "V7", "fair", "V7sus"),
    ],
)
def test_a_numeral_is_marked_by_the_chord_that_it_names(at, answer, verdict, words):
    mark = marking.mark(Explanations(ht.analyse(TUNE, "C", "jazz")), at, answer)
    assert (mark.verdict, words in mark.words) == (verdict, True), mark


def test_figured_bass_needs_its_figures_and_a_minor_key_may_count_either_way():
    explanations = Explanations(ht.analyse("Am | Dm/F | E7/G# | F | E | Am", "Am", "classical"))
    answers = [(1, "iv6"), (1, "iv"), (2, "V6/5"), (3, "VI"), (3, "bVI")]
    verdicts = [marking.mark(explanations, *each).verdict for each in answers]
    assert verdicts[:4] == ["right", "wrong", "right", "right"] and verdicts[4] != "wrong"


@pytest.mark.parametrize("model", ["jazz", "pop", "classical"])
def test_the_answer_key_is_right_throughout(model):
    for song in ht.examples()[::3]:
        explanations = Explanations(analysis := ht.analyse(song, model=model))
        for at, chord in enumerate(analysis.chords):
            for answer in filter(None, (chord.numeral, chord.also)):
                assert marking.mark(explanations, at, answer).verdict != "wrong", (song.id, at, answer)


def test_a_file_opens_as_a_chart_with_its_pins_apart():
    opened = library.opened(BENCH, requests.Books(files=[file("My tune.txt", "Pins: 1=Am\nAm | F | C G")]))
    fields = fields_of(opened.address)
    assert (opened.tunes, fields["pins"]) == (1, "1=Am")
    assert ht.read(fields["source"])[0].title == "My tune" and "Pins" not in fields["source"]


def test_the_files_that_cannot_be_read_are_named():
    files = [file("a.txt", "C | G"), file("b.pdf", "%PDF"), file("c.mxl", b"PK\3\4")]
    opened = library.opened(BENCH, requests.Books(files=files))
    assert opened.tunes == 1 and [each[:5] for each in opened.problems] == ["b.pdf", "c.mxl"]


def test_a_match_and_a_similar_tune_open_at_their_bars():
    found = library.matches(BENCH, requests.Pattern(pattern="tritone substitution"))
    fields = fields_of(re.search(r'href="(.*?)"', found)[1])
    passage = ht.pick(fields["source"], bars=tuple(map(int, fields["bars"].split("-"))))
    assert re.search("<mark>(.*?)</mark>", found)[1].replace("♭", "b") in repr(passage)
    similar = library.similar(
        BENCH, requests.Similar(source="E | B | C#m | G#m | A | E | A | B", first=0, last=7)
    )
    assert "Pachelbel" in re.search(r"<a href=.*?>(.*?)</a>", similar)[1] and "ht-alignment" in similar


def test_a_version_changes_only_the_bars_that_are_picked():
    source = "Title: Mine\nCmaj7 | Am7 | Dm7 | G7 | Cmaj7 | Am7 | Dm7 | G7 | C6"
    page = versions.versions(BENCH, requests.Reharmonising(source=source, first=5, last=7))
    [original], kept = ht.read(source), re.findall(r'data-keep="(.*?)"', page)
    assert kept
    for [song] in (ht.read(fields_of(each)["source"]) for each in kept):
        assert (
            song.title == "Mine" and song.chords[:5] == original.chords[:5] and song.chords != original.chords
        )


def test_an_address_holds_the_whole_song():
    for song in ht.examples():
        [again] = ht.read(fields_of(tunes.address_of(song))["source"])
        assert ht.similarity(song, again) == 1 and (again.title, again.key) == (song.title, song.key)


def test_a_class_reaches_a_shared_server_by_its_address_or_its_name():
    client = TestClient(Guard(PlainTextResponse("here"), "teacher.example"))
    statuses = [
        client.get("/", headers={"Host": host}).status_code
        for host in ("192.0.2.1:8440", "teacher.example", "songs.example")
    ]
    assert statuses == [200, 200, 400]
