import shutil
from pathlib import Path

import pytest
from attrs import evolve

import harmtrace as ht
from benchmarks.finding import PATTERNS, found, scanned
from harmtrace.model import JAZZ, PAPER, VII, Backdoor, Dom, Dom7, Leaf, Major, SixTwo, V
from harmtrace.retrieval import Index, write_index

A = "Cmaj7 | Am7 | Dm7 | G7 | Em7 A7 | Dm7 G7 | C6 | Dm7 G7"
B = "Gm7 | C7 | Fmaj7 | Fmaj7 | Am7 | D7 | Fm7 | Bb7"


class SideStep(Dom[Major]):
    name = "side-step"

    seven: Leaf[VII, Dom7]
    five: Leaf[V, Dom7]


def tune(chords, **fields):
    return evolve(ht.pick(f"Key: C\n{chords}"), **fields)


def texts(pattern, chords, **options):
    return [" ".join(match.symbols) for match in ht.find(pattern, tune(chords), **options)]


@pytest.mark.parametrize(
    ("pattern", "chords", "expected"),
    [
        ("iv bVII7 I", "C | Fm7 Bb7 | Cmaj7", ["Fm7 Bb7 Cmaj7"]),
        ("iv bVII7 I", "C | Fm Bb | C", ["Fm Bb C"]),
        ("iv bVII7 I", "C | Fm7 Bbmaj7 | C", []),
        ("iv bVII7 I", "C | F Bb7 | C", []),
        ("I7 IV", "C | F | G | C | C7 | F | G | C", ["C7 F"]),
        ("ii7/ii V7/ii ii7", "C | Em7 A7 | Dm7 G7 | C", ["Em7 A7 Dm7"]),
        ("iii-VI7-ii", "C | Em7 A7 | Dm7 G7 | C", ["Em7 A7 Dm7"]),
        ("IIm7 ♭II7 IΔ", "C | Dm7 Db7 | Cmaj7", ["Dm7 Db7 Cmaj7"]),
        ("subV I", "C | Dm7 G7 | C | Dm7 Db7 | C", ["Db7 C"]),
        ("V7/?", "C | E7 | A7 | Dm7 | G7 | C", ["E7", "A7"]),
        ("ii V I", "Dm7 | Dm7 | G7sus4 G7 | N.C. | C C6", ["Dm7 Dm7 G7sus4 G7 N.C. C C6"]),
        ("V I", "C | G7 | X | C", []),
        ("I I IV", "C | C | F | G7 | C", ["C C F"]),
        ("I/3 IV", "C | F | C/E | F | G7 | C", ["C/E F"]),
        ("ii|IV V", "C | Dm G | C | F G | C | Am G | C", ["Dm G", "F G"]),
        ("(ii V | iv bVII) I", "C | Dm7 G7 | C | Fm7 Bb7 | C", ["Dm7 G7 C", "Fm7 Bb7 C"]),
        ("[ii] V I", "C | Dm7 G7 | C | G7 | C", ["Dm7 G7 C", "G7 C"]),
        ("I ? V", "C | Am | G | C | G | C", ["C Am G"]),
        ("I * V", "C | Am | F | G | C | G | C", ["C Am F G", "C G"]),
        ("I V I", "C | G | C | G | C", ["C G C", "C G C"]),
        ("V i", "C | G7 | Cdim7 | C | G7 | C", []),
    ],
)
def test_numerals(pattern, chords, expected):
    assert texts(pattern, chords) == expected


def test_exact_figures():
    chords = "C | Dm G | C | Dm7 G7 | Cmaj7"
    assert texts("ii V", chords, exact=True) == ["Dm G"]
    assert texts("ii7 V7", chords, exact=True) == ["Dm7 G7"]


def test_numerals_count_from_the_local_key_and_keep_to_one():
    song = tune("C | Dm7 G7 | C | G7 | Eb | Fm7 Bb7 | Eb | Eb", extra={"pins": "1-4=C, 5-8=Eb"})
    places = [(match.bars, match.key.name, match.chords) for match in ht.find("V I", song)]
    assert places == [
        ((2, 3), "C major", ("G:7", "C:maj")),
        ((6, 8), "Eb major", ("Bb:7", "Eb:maj", "Eb:maj")),
    ]


@pytest.mark.parametrize("name", ["backdoor", "Back-Door", "backdoor cadences", "backd", Backdoor])
def test_a_device_goes_by_many_names(name):
    matches = ht.find(
        name, tune("Cmaj7 | Fm7 Bb7 | Cmaj7", title="Tune", extra={"source": "mine", "key": "?"})
    )
    [row] = matches.records()
    assert matches.pattern == "backdoor"
    assert (row["title"], row["first_bar"], row["key"], row["source"]) == ("Tune", 2, "C:maj", "mine")
    assert row["stated_key"] == "?"


def test_a_cadence_needs_only_its_first_word():
    assert ht.find("plagal", []).pattern == "plagal cadence"  # and not the double one


def test_a_rule_finds_less_than_its_name_and_a_category_finds_its_nodes():
    chords = "Cmaj7 | Em7 | Am7 | Dm7 | G7 | Cmaj7"
    assert texts("falling fifth", chords, model=PAPER) == ["Em7 Am7", "Am7 Dm7"]
    assert texts(SixTwo, chords, model=PAPER) == texts("SixTwo", chords, model=PAPER) == ["Am7 Dm7"]
    assert "Em7 Am7 Dm7 G7" in texts(Dom, chords, model=PAPER)


def test_a_rule_of_your_own():
    chords, mine = "Cmaj7 | B7 G7 | Cmaj7", JAZZ + SideStep
    assert texts(SideStep, chords, model=mine) == texts("side step", chords, model=mine) == ["B7 G7 Cmaj7"]
    with pytest.raises(ht.HarmTraceError, match=r"JAZZ \+ SideStep"):
        texts(SideStep, chords)


@pytest.mark.parametrize("named", [True, False])
def test_sections_and_phrases(named):
    chart = f"[A]\n{A}\n[A]\n{A}\n[B]\n{B}\n[A]\n{A}" if named else " | ".join([A, A, B, A])
    assert bool(tune(chart).sections) == named

    def bars(pattern, **options):
        return [match.bars.first for match in ht.find(pattern, tune(chart), **options)]

    assert bars("ii V", section="a") == [3, 6, 8, 11, 14, 16, 27, 30, 32]
    assert bars("ii V", section="A", at="phrase-end") == [3, 8, 11, 16, 27, 32]
    assert bars("ii V I", at="section-end") == [6, 14, 30]
    assert bars("I vi", at="section-start") == [1, 9, 25]
    assert bars("iii VI", at="phrase-start") == [5, 13, 29]
    assert bars("backdoor", section="B", at="section-end") == [23]
    with pytest.raises(ht.HarmTraceError, match="they have A, B"):
        bars("I", section="coda")


@pytest.mark.parametrize(("tag", "starts"), [("G | C", [1]), ("G | F | C", [1, 5])])
def test_two_bars_that_are_left_over_start_no_phrase(tag, starts):
    found = ht.find("I|V", tune(f"[A]\nC | F | Dm | Am | {tag}"), at="phrase-start")
    assert [match.bars.first for match in found] == starts


@pytest.mark.parametrize("held", ["C | C", "C | %"])
def test_a_chord_held_into_a_section_starts_it(held):
    before, after = held.split(" | ")
    chart = f"[Verse 1]\nC | F | G | {before}\n[Chorus]\n{after} | Am | G | C"
    assert len(texts("I vi", chart, section="chorus", at="section-start")) == 1
    assert len(texts("V I", chart, section="verse", at="section-end")) == 1


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "needs a chord"),
        ("[V]", "needs a chord"),
        ("ii V | I", "leave out bar lines"),
        ("ii|", "between alternatives"),
        ("(ii V", r"lacks a \)"),
        ("ii V]", "closes nothing"),
        ("* V", "between two chords"),
        ("ii V9", "ninths"),
        ("ii W", "'W' is no numeral"),
        ("Dm7 G7", "use `search`"),
        ("2-5-1", "as Roman numerals"),
        ("borrowed", "may be any of.*borrowed tonic"),
        ("groove", "The devices are: .*backdoor"),
        ("(" * 9 + "I" + ")" * 9, "nest"),
        ("I " * 300, "at most 500"),
        ("-", "neither numerals nor a device"),
        (7, "must be numerals"),
    ],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.find(pattern, [])


def test_many_wildcards_do_not_multiply():
    assert texts("I " + "* ? " * 100 + "bII", " | ".join(["C", "C/E", "F", "G"] * 80)) == []


def test_a_song_that_cannot_be_analysed_costs_only_itself():
    songs = [tune("C | G7 | C", id="bad", extra={"pins": "9=F"}), ht.Song([]), tune("C | G7 | C", id="good")]
    with pytest.warns(ht.HarmTraceWarning, match="bad: left out"):
        assert [match.id for match in ht.find("V I", songs)] == ["good"]


@pytest.fixture
def path(tmp_path):
    write_index(tmp_path / "songs.hti", ht.examples()[:4], [])
    return tmp_path / "songs.hti"


def test_an_index_or_a_corpus_that_was_asked_before_analyses_nothing(path, monkeypatch):
    write_index(path, ht.examples()[4:6], [], add=True)
    corpus = ht.Corpus(ht.examples()[:6])
    expected = ht.find("V I", corpus)
    monkeypatch.delattr("harmtrace.retrieval.extraction.analyse")
    assert ht.find("V I", path) == ht.find("V I", corpus) == expected != []


def test_a_model_with_the_name_of_a_built_in_one_does_not_take_its_place(path):
    write_index(path, [], [], add=True, models="jazz")
    before, namesake = path.read_bytes(), JAZZ.revised(minus=Backdoor, name="jazz")
    assert ht.find("?", path, namesake) == ht.find("?", ht.examples()[:4], namesake)
    assert path.read_bytes() == before


def test_an_index_keeps_the_analyses_of_each_model(path):
    expected = ht.find("V I", path, "paper")
    write_index(path, [], [], add=True, models=["paper", JAZZ + SideStep])
    assert Index(path).models == ["paper", "jazz+SideStep", "default"]
    with pytest.warns(ht.HarmTraceWarning, match=r"dropped.*jazz\+SideStep"):
        write_index(path, [], [], add=True)
    assert ht.find("V I", path, "paper") == expected


def test_an_index_of_the_first_release_answers_too(tmp_path):
    stored = Path(__file__).with_name("stored") / "format-1.hti"
    assert ht.find("?", stored) == ht.find("?", stored.with_suffix(".jsonl")) != []
    write_index(copy := shutil.copy(stored, tmp_path), [], [], add=True)
    assert Index(copy).models == ["default"]


def test_a_plain_scan_of_real_analyses_agrees(data, tmp_path):
    """benchmarks/finding.py does the same on every chart."""
    songs = ht.read(data / "corpora" / "jazz.jsonl")
    songs = [song for at, song in enumerate(songs) if at % 30 == 0 or song.title == "26-2"]
    write_index(tmp_path / "jazz.hti", songs, [])
    analyses = list(map(ht.analyse, songs))
    for pattern in PATTERNS:
        assert found(pattern, ht.Corpus(tmp_path / "jazz.hti")) == scanned(pattern, analyses) != [], pattern
