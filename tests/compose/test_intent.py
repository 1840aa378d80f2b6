"""Versions and suggestions that fit the melody, keep the tune's character, and read well."""

from pathlib import Path

import pypdfium2
import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.compose.changes import written_bars
from harmtrace.music.tensions import under_melody

A = "Ebmaj7 | Bbm7 Eb7 | Abmaj7 | Abm7 Db7 | Ebmaj7 Cm7 | Fm7 Bb7 | Eb6 | Eb6"
BALLAD = f"{A} | {A} | Bbm7 | Eb7 | Abmaj7 | Abmaj7 | Am7 | D7 | Gm7 C7 | Fm7 Bb7 | {A}"


def sung(chords, *notes):
    return evolve(ht.pick(chords), melody=notes)


@pytest.mark.parametrize(
    ("chord", "notes", "expected"),
    [
        ("Gm7", "B", None),
        ("G7", "Ab", "G7b9"),
        ("Db7", "G", "Db7#11"),
        ("G7", "E", "G13"),
        ("G7", "C", None),
        ("G7", "Ab A", None),
        ("Cmaj7", "C", "C6"),
        ("Dm7", "G", "Dm11"),
        ("C#dim7", "D", None),
        ("G7b9", "B F", "G7b9"),
    ],
)
def test_a_chord_takes_the_tensions_that_are_sung_or_is_refused(chord, notes, expected):
    found = under_melody(ht.parse_chord(chord), frozenset(ht.music.Pitch.parse(n).pc for n in notes.split()))
    assert (found and found.symbol) == expected


@pytest.mark.parametrize(
    ("note", "expected"), [((67, 4, 4), ["Db7#11"]), ((72, 4, 1), []), ((72, 4, 0.5), ["Db7"])]
)
def test_a_substitute_is_offered_only_where_it_can_be_sung_over(note, expected):
    versions = ht.reharmonise(sung("Dm7 | G7 | Cmaj7", note), "C", seed=1, count=9, devices="tritone")
    bars = [written_bars(version)[1] for version in versions]
    assert [bar for bar in bars if bar.startswith("Db") and " " not in bar] == expected
    assert all(version.melody == (ht.Note(*note),) for version in versions)


def test_suggestions_fit_the_melody():
    found = [each.chord.symbol for each in ht.suggest(sung("Dm7 | ? | Cmaj7", (68, 4, 4)), top=48)]
    assert found[0] == "G7b9" and "Db7" in found and "Am7" not in found


def test_suggestions_are_the_usual_substitutes_with_one_reason_each():
    found = ht.suggest("Dm7 ? Cmaj7", top=48)
    order = [each.chord.symbol for each in found]
    assert max(order.index("Db7"), order.index("Bb7")) < 5 <= order.index("Gmaj7")
    assert all(each.reason.count(". ") == 0 for each in found[:5])
    assert found[:3] == ht.suggest("Dm7 ? Cmaj7", top=3)


@pytest.mark.parametrize("amount", ["light", "medium", "heavy"])
def test_repeats_change_alike_and_the_signature_chords_stay(amount):
    for version in ht.reharmonise(BALLAD, count=4, seed=1, amount=amount):
        bars = written_bars(version)
        assert bars[:8] == bars[8:16] == bars[24:] and bars != written_bars(ht.pick(BALLAD))
        assert "Abm7" in bars[3] and "Db7" in bars[3]


def test_changes_lead_from_the_original_to_the_result_in_the_order_of_the_bars():
    old = written_bars(ht.pick(BALLAD))
    for options in ({}, {"amount": "heavy"}, {"amount": "heavy", "simplify": True}):
        [version] = ht.reharmonise(BALLAD, count=1, seed=1, **options)
        bars, last = list(old), 0
        for change in version.extra["changes"]:
            assert last < change["bars"][0]
            first, last = change["bars"]
            assert " | ".join(old[first - 1 : last]) == change["before"]
            bars[first - 1 : last] = change["after"].split(" | ")
        assert bars == written_bars(version)


def test_versions_have_few_devices_and_differ_in_them():
    ideas = [frozenset(c["device"] for c in v.extra["changes"]) for v in ht.reharmonise(BALLAD, seed=1)]
    assert len(set(ideas)) == 3 and max(map(len, ideas)) <= 3


def test_the_text_reads_as_a_sheet_in_the_key_of_the_analysis(run):
    chart = "Key: F#\nAm;2.5 Dm;1.5 | E7 | Am | Dm | Am | E7 | Am | Am"
    out = run("reharmonise", chart, "--seed", "1", "--count", "1").out
    assert "in A minor" in out.splitlines()[0] and ";" not in out


def pages(path):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(Path(path).read_bytes())]


def test_a_handout_has_the_old_chords_over_the_new(run):
    for name in ("out.pdf", "out.html"):
        run(
            "reharmonise", "Dm7 | G7 | Cmaj7", "--with", "backdoor", "--count", "1", "--seed", "1", "-o", name
        )
    [page] = pages("out.pdf")
    assert "G7" in page and "backdoor" in page
    assert '<small class="ht-note">G7</small>' in Path("out.html").read_text("utf-8")


def test_a_drill_is_one_page_however_it_is_printed(run):
    run("generate", "--drill", "--with", "backdoor", "--seed", "1", "-o", "drill.pdf")
    run("generate", "--drill", "--with", "backdoor", "--seed", "1", "-o", "drill.txt")
    run("analyse", "drill.txt", "-o", "analysed.pdf")
    assert [[page.count(" major") for page in pages(name)] for name in ("drill.pdf", "analysed.pdf")] == [
        [12]
    ] * 2


@pytest.mark.parametrize("seed", range(8))
def test_a_backdoor_has_its_four(seed):
    assert "Fm" in repr(ht.generate("C", bars=4, seed=seed, devices="backdoor"))
