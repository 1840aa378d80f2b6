import html
import re

import pytest

import harmtrace as ht
from harmtrace.model.numerals import Numeral
from harmtrace.music.kinds import sounding
from harmtrace.render.html.analysis import article
from harmtrace.render.sheet.explanations import Explanations
from harmtrace.render.sheet.sheet import Options, sheets
from harmtrace.render.symbols import engraved, lead_sheet
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text
from tests.analysis import standards
from tests.render.test_sheet import media

DENIALS = re.compile("no dominant|without a cadence|with no cadence")


def root(chord):
    return sounding(chord.chord).root.pc


def contradictions(analysis):
    """Reads the words against the sheet that is drawn, and yields each place where they differ."""
    [sheet], words, chords = sheets(analysis, Options()), Explanations(analysis), analysis.chords
    bars, names = analysis.song.chord_bars(), [engraved(lead_sheet(each.chord)) for each in chords]
    cells = [cell for system in sheet.systems for cell in system.cells]
    arrows = {
        span.chord: None if span.to_the_top else cells[span.last].slot.chord
        for system in sheet.systems
        for span in system.spans("arrow")
    }
    footer = next((engraved(each) for each in sheet.remarks if "does not resolve" in each), "")
    played = [at for at, chord in enumerate(chords) if chord.status == "parsed"]
    terms = words.chord_terms()

    for at in played:
        chord, text, goal = chords[at], words.of_chord(at), words.relations[at].goal
        listed = re.search(rf"[:,] {re.escape(names[at])} in bar {bars[at]}\b", footer)
        twins = [other for other in played if (names[other], bars[other]) == (names[at], bars[at])]
        between = [other for other in played if at < other < (goal or 0)]
        is_next = (
            goal is not None and goal > at and all(root(chords[each]) == root(chord) for each in between)
        )
        numeral = Numeral.parse(chord.numeral)
        promise = numeral and numeral.goal and chord.shown_function == "Dom"
        arrives = re.search("It (resolves|leads) to", text)
        faults = {
            "the arrow": at in arrows and ("It resolves to" not in text or arrows[at] not in (None, goal)),
            "no arrow": "It resolves to" in text and not any(
                at <= start and (end is None or end == goal) for start, end in arrows.items()
            ),
            "the footer": listed and twins == [at] and (arrives or "does not resolve" not in text),
            "no footer": "does not resolve" in text and not footer,
            "no preparation": "leads to" in text and (not is_next or names[goal] == names[at]),
            "no bar": goal is not None and not (is_next or re.search(f"bar {bars[goal]}|the top", text)),
            "the numeral": arrives and promise and root(chords[goal]) != (
                chord.key.tonic.pc + numeral.goal + 6 * ("the tritone substitute for" in text)
            ) % 12,
            "a secondary name": chord.numeral in ("ii7", "V7") and not chord.also and any(
                term.name.startswith("secondary") for term in terms[at]
            ),
            "a bass as a goal": re.search(r"[IViv]\S*/[♭♯]?\d", text),
        }  # fmt: skip
        yield from (f"bar {bars[at]}, {fault}: {text}" for fault, found in faults.items() if found)

    for node, place in zip(analysis.nodes(), analysis.places, strict=True):
        if len(place.children) > 1 and node.first is not None:
            extent, *_, rule = words.of_branch([place])
            keys = {engraved(chord.key.name) for chord in chords[node.first : node.last + 1]}
            if not re.search(rf"[Bb]ars? {bars[node.first]}\b", extent) or not all(k in extent for k in keys):
                yield f"the bars or the keys: {extent}"
            if DENIALS.search(rule) and arrows.get(node.last - 1) == node.last:
                yield f"a cadence is denied: {extent} {rule}"


@pytest.mark.parametrize(
    ("file", "step"),
    [("corpora/jazz.jsonl", 40), ("corpora/pop.jsonl", 40), ("formats/ireal/blues50.txt", 2)],
)
@pytest.mark.filterwarnings("ignore")
def test_no_explanation_in_the_corpora_contradicts_its_sheet(data, file, step):
    songs = ht.read(data / file)[::step]
    assert len(songs) > 20
    assert not [(song.title, fault) for song in songs for fault in contradictions(ht.analyse(song))]


@pytest.mark.parametrize("model", ["jazz", "pop", "paper"])
@pytest.mark.parametrize(
    "chart", [standards.ALL_THE_THINGS, standards.RHYTHM_CHANGES, standards.JAZZ_BLUES], ids=range(3)
)
def test_no_explanation_of_a_standard_contradicts_its_sheet(chart, model):
    assert not list(contradictions(ht.analyse(chart, model=model)))


def test_a_chord_that_returns_does_not_lead_to_itself():
    words = Explanations(ht.analyse("Cmaj7 | Dm7 | G7 | Cmaj7", "C"))
    assert "leads to" not in words.of_chord(0) and "in bar" in words.of_chord(0)
    assert "It leads to G7, as the ii of a ii-V." in words.of_chord(1)
    assert "It resolves to Cmaj7." in words.of_chord(2)


def test_a_dominant_that_breaks_its_promise_says_so():
    assert "It promises the tonic, and goes to Am instead." in Explanations(
        ht.analyse("C | F | G7 | Am | F | Dm7 | G7 | C", "C")
    ).of_chord(2)


def test_a_goal_does_not_get_the_name_of_its_dominant():
    analysis = ht.analyse("C | E7 | Am | F | G7 | C", "C")
    five, goal = ({term.name for term in terms} for terms in Explanations(analysis).chord_terms()[1:3])
    assert "secondary dominant" in five - goal


def test_a_two_five_of_the_tonic_is_not_secondary():
    names = [node.name for node in ht.analyse("Dm7 G7 | C", "C", "paper").nodes()]
    assert not any(name.startswith("secondary") for name in names)


def test_a_node_has_one_name_in_the_picture_and_in_the_list():
    analysis = ht.analyse("G | G7 | C | C#dim | G/D | E7 | A7 | D7")
    words, names = Explanations(analysis), [node.name for node in analysis.nodes()]
    assert "turnaround" in names
    assert [words.term(place).name for place in analysis.places] == names


def test_a_node_gives_its_bars_and_key():
    body = html.unescape(article(ht.analyse("Ebmaj7 | Fm7 | Bb7 | % | Ebmaj7", "Eb")).body)
    assert "<title>Bars 2-4, in E♭ major. Its main chord is B♭7 in bar 3." in body


def test_a_bass_is_told_from_a_goal_in_every_medium():
    analysis = ht.analyse("C | A7 | Dm7 | Dm7/C | G7/B | C", "C")
    assert analysis.chords[3].numeral.startswith("ii7")
    for text in (*media(analysis), str(analysis), analysis.to_forest()):
        assert "V7/ii" in text and re.search(r"ii7\sover 1", text) and "ii7/1" not in text


def test_a_musician_reads_no_costs():
    best, *others = ht.analysis.best_readings(standards.ALL_THE_THINGS, 2)
    for text in (analysis_text(best, Pen(), others), *media(best)):
        assert "cost" not in text.lower()


def test_cadences_and_the_source_of_a_borrowed_chord_are_on_the_sheet():
    for text in media(ht.analyse("C | F | Fm | C | Am | Dm7 | G7 | C", "C"), Options(tree=False)):
        assert "AC" in text and "an authentic cadence" in text
        assert text.count("from C minor") == 1
