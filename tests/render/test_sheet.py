import re

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.generic import summary
from harmtrace.model import JAZZ, PAPER, POP, name_of
from harmtrace.music import Key, parse_chord
from harmtrace.music.sections import headings
from harmtrace.music.song import SectionStart
from harmtrace.render.html.analysis import analysis_pieces, article
from harmtrace.render.parts import part_for
from harmtrace.render.sheet.bars import bars_of
from harmtrace.render.sheet.legend import legend
from harmtrace.render.sheet.sheet import Options, plain_sheet, sheets
from harmtrace.render.svg import handout_svg
from harmtrace.render.symbols import lead_sheet, nashville
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text
from tests.analysis import standards
from tests.model.my_rules import MINE


def song(chart):
    return ht.read(chart)[0]


def written(sheet):
    bars = [[bar.cells for bar in system.bars] for system in sheet.systems]
    return [" | ".join(" ".join(c.name + c.slashes for c in bar) for bar in line) for line in bars]


def marks(chart, kind, key="C", model="jazz"):
    [sheet] = sheets(ht.analyse(chart, key, model), Options())
    names = [cell.name for system in sheet.systems for cell in system.cells] + ["the top"]
    spans = dict.fromkeys(span for system in sheet.systems for span in system.spans(kind))
    return [
        span.name or names[span.first] + (" .. " if span.dashed else " - ") + names[span.last]
        for span in spans
    ]


def media(analysis, options=Options()):  # noqa: B008
    whole = "".join(analysis_pieces([""], [article(analysis, options)]))
    page = whole.partition("<main")[2].partition("<script")[0]
    texts = (re.sub("<[^>]*>", "", markup) for markup in (page, handout_svg([analysis], options)))
    return [analysis_text(analysis, Pen(), options=options), *texts]


@pytest.mark.parametrize(
    ("chart", "expected"),
    [
        ("C;2 G7;2", "C G7"),
        ("C;3 G7;1", "C / / G7"),
        ("C;1 G7;3", "C G7 / /"),
        ("C;6 G7;2", "C | (C) G7"),
        ("C;8 F;2 G7;6", "C | % | F G7 | (G7)"),
        ("C;1.5 G7;2.5", "C / &G7 / /"),
        ("C Am Dm G7 Em A7 | Dm", "C Am Dm G7 Em A7 | Dm"),
        ("C;4.05 G7;3.9 C;4.05", "C | G7 | C"),
    ],
)
def test_the_beats_can_be_read(chart, expected):
    assert written(plain_sheet(song(chart))) == [expected]


def test_systems_start_with_sections_and_a_change_of_metre_shows():
    starts = (SectionStart("Intro", 0), SectionStart("A", 8))
    tune = evolve(
        song("C;4 G7;4 C;4 F;2 G7;4 C;4 F;4 C;4"), bars=(0, 4, 8, 12, 14, 18, 22, 26), sections=starts
    )
    sheet = plain_sheet(tune)
    assert written(sheet) == ["C | G7", "C | F | G7 | C", "F | C"]
    assert [system.heading and system.heading.name for system in sheet.systems] == ["Intro", "A", None]
    assert [bar.signature for bar in bars_of(tune)[:6]] == [(4, 4), None, None, (2, 4), (4, 4), None]
    assert all("Intro" in text for text in media(ht.analyse(tune)))


def test_a_pickup_is_no_change_of_metre_and_stands_apart():
    tune = evolve(song("G7;1 C;3 F;3 G7;3 C;3"), bars=(0, 1, 4, 7, 10), beats_per_bar=3)
    assert written(plain_sheet(tune)) == ["G7", "C | F | G7 | C"]
    assert [bar.signature for bar in bars_of(tune)] == [(3, 4), None, None, None, None]


@pytest.mark.parametrize(
    ("chart", "form"),
    [
        (standards.RHYTHM_CHANGES, "1A 9A 17B 25A"),
        (standards.AUTUMN_LEAVES, "1A 9A 17B 25C"),
        (standards.ALL_THE_THINGS, "1A 9A′ 17B 25A"),
        (f"{standards.BLUES} | {standards.BLUES}", "1A 13A"),
        (standards.JAZZ_BLUES, ""),
    ],
    ids=range(5),
)
def test_a_form_that_the_file_does_not_name_is_lettered(chart, form):
    found = headings(song(chart))
    assert " ".join(f"{bar}{heading.name}" for bar, heading in found.items()) == form
    starts = ht.find("?", song(chart), at="section-start")
    assert " ".join(f"{match.bars.first}{match.section}" for match in starts if match.section) == form


def test_chords_are_spelt_as_on_a_lead_sheet():
    labels = ["C:min7", "F^7", "E:maj/b7", "Bh7", "C:dim7/bb7", "N"]
    assert [lead_sheet(parse_chord(each)) for each in labels] == [
        "Cm7",
        "Fmaj7",
        "E/D",
        "Bm7b5",
        "Cdim7/A",
        "N.C.",
    ]
    assert not any(
        re.search(r"\^|:min", text) for text in media(ht.analyse("C:min7 | F^7 | Gb:7 | E:maj/b7"))
    )


def test_nashville_numbers():
    chords = ["Eb", "Fm7", "Bb7b9", "Bb/D", "Edim7", "Db13", "Eb6/9", "E7"]
    expected = ["1", "2m7", "5⁷b9", "5/7", "#1dim7", "b7¹³", "1⁶⁹", "#1⁷"]
    assert [nashville(parse_chord(each), Key("Eb")) for each in chords] == expected
    assert all("2m7" in text for text in media(ht.analyse("Fm7 Bb7 | Eb"), Options(nashville=True)))


@pytest.mark.parametrize(
    ("chart", "brackets", "arrows"),
    [
        ("C | Am7 | Dm7 G7 | C", ["Dm7 - G7"], ["G7 - C"]),
        ("C | Dm7 Db7 | C", ["Dm7 .. Db7"], ["Db7 .. C"]),
        ("C | Em7 A7 | Dm7 G7 | C", ["Em7 - A7", "Dm7 - G7"], ["A7 - Dm7", "G7 - C"]),
        ("C | D7 | Dm7 G7 | C", ["Dm7 - G7"], ["D7 - G7", "G7 - C"]),
        ("C | Fm7 Bb7 | C", ["Fm7 - Bb7"], []),
        ("C | Dm7 G7 | Am", ["Dm7 - G7"], []),
        ("C | F | C | Dm7 G7", ["Dm7 - G7"], ["G7 - the top"]),
        ("C7 | F7 | C7 | C7", [], []),
    ],
)
def test_brackets_and_arrows(chart, brackets, arrows):
    assert (marks(chart, "bracket"), marks(chart, "arrow")) == (brackets, arrows)


@pytest.mark.parametrize(
    ("chart", "key", "names"),
    [
        ("C | Dm7 G7 | C | Dm7 Db7 | C", "C", []),
        ("C | Fm7 Bb7 | C", "C", ["backdoor from C minor"]),
        ("Cm Cm/B | Cm/Bb G7 | Cm", "Cm", ["line cliché"]),
        ("Dm7 Eb7 | Abmaj7 B7 | Emaj7 G7 | Cmaj7", "C", ["Coltrane changes"]),
    ],
)
def test_only_the_devices_that_no_mark_shows_are_named(chart, key, names):
    assert [name for name in marks(chart, "device", key) if name != "turnaround"] == names


def test_a_turnaround_and_a_chain_of_dominants_are_each_named_once():
    assert marks("C A7 | Dm7 G7 | C", "device") == ["turnaround"]
    assert (
        marks("C | C | E7 | A7 | D7 | G7 | C | C | C | F | C | C", "device").count("extended dominant") == 1
    )


def test_a_rule_of_ones_own_is_named_and_explained_in_every_medium():
    for text in media(ht.analyse("C | Fm7 Bb7 | C", "C", MINE), Options(tree=False)):
        assert "my backdoor" in text and "come home by the back door" in text


def test_the_legend_has_the_marks_that_are_used():
    def words(chart):
        return [entry.words for entry in legend(sheets(ht.analyse(chart, "C"), Options())[0])]

    assert words("C | F | G7 | C") == ["a dominant resolves", "an authentic cadence"]
    assert words("C;3 Dm7;1 Db7;4 C;8") == [
        "ii-V with a tritone substitute",
        "a tritone substitute resolves",
        "one more beat",
        "the same chord again",
        "an authentic cadence",
    ]


def test_the_legend_takes_its_scale_and_guide_tones_from_the_tune():
    analysis = ht.analyse("Ebm7 Ab7 | Dbmaj7")
    text, *engraved = media(analysis, Options(scales=True, guide_tones=True, tree=False))
    assert "Eb dorian is a scale" in text and "Gb Db guide tones" in text
    for each in engraved:
        assert re.search(r"E♭ dorian\s*is a scale", each) and re.search(r"G♭ D♭\s*guide tones", each)


def test_no_explanation_speaks_of_specs_or_classes():
    rules = {*PAPER.rules, *JAZZ.rules, *POP.rules}
    classes = re.compile("|".join(rule.__name__ for rule in rules if re.search("[a-z][A-Z]", rule.__name__)))
    assert not [rule for rule in rules if name_of(rule) != "chord" and "spec" in summary(rule).lower()]
    for model in ("paper", "jazz"):
        for text in media(ht.analyse(standards.ALL_THE_THINGS, model=model)):
            assert not classes.search(text) and "spec" not in text


def test_a_worksheet_gives_nothing_away():
    text = analysis_text(ht.analyse(standards.LADY_BIRD), Pen(), options=Options(worksheet=True, scales=True))
    blank, key = text.split("Answer key")
    for answer in ("C major", "ii7", "backdoor", "dorian", "└"):
        assert answer in key and answer not in blank


@pytest.mark.parametrize(
    ("instrument", "first", "key"), [("Bb", "Gm7", "Bb major"), ("E♭", "Dm7", "F major")]
)
def test_a_part_has_the_same_reading_in_other_letters(instrument, first, key):
    concert = ht.analyse(standards.ALL_THE_THINGS)
    part = part_for(concert, instrument).analysis
    assert (part.chords[0].chord.symbol, part.key.name) == (first, key)
    assert [(c.numeral, c.degree) for c in part.chords] == [(c.numeral, c.degree) for c in concert.chords]
    assert all(chord.chord.root == chord.key.tonic for chord in part.chords if chord.at_rest)


def test_a_horn_plays_what_a_capo_sounds():
    part = part_for(ht.analyse("{capo: 3}\n[G]la [D]la [G]la"), "Bb").analysis
    assert ([chord.chord.symbol for chord in part.chords], part.song.capo) == (["C", "G", "C"], 0)
