"""The tree follows the form, and cadences, turnarounds and borrowed chords mean what musicians mean."""

from itertools import pairwise

import pytest

import harmtrace as ht
from harmtrace.model import IV, JAZZ, PAPER, Dom, Dom7, Leaf, Maj, Major, V
from tests.analysis.sections import kept

A = "Bb6 G7 | Cm7 F7 | Dm7 G7 | Cm7 F7 | Fm7 Bb7 | Eb7 Ab7 | Cm7 F7 | Bb6"
RHYTHM = f"[A]\n{A}\n[A]\n{A}\n[B]\nD7 | D7 | G7 | G7 | C7 | C7 | F7 | F7\n[A]\n{A}"


def places(chords, name, key="C"):
    analysis = ht.analyse(chords, key)
    found = (each for each in analysis.devices() if each.name == name)
    return [" ".join(c.word for c in analysis.chords[each.first : each.last + 1]) for each in found]


@pytest.mark.parametrize("choruses", [1, 3])
def test_named_sections_are_nodes(choruses):
    assert kept(ht.analyse("\n".join([RHYTHM] * choruses))).count(False) == 0


@pytest.mark.filterwarnings("ignore")
def test_the_sections_of_real_charts_are_nodes(data):
    songs = ht.read(data / "formats/ireal/dixieland1.txt")[::3]
    found = [each for song in songs if len(song.sections) > 1 for each in kept(ht.analyse(song))]
    assert sum(found) > 0.97 * len(found) > 100


@pytest.mark.parametrize(
    ("chords", "cadences"),
    [
        ("C | Am7 | Dm7 | G7 | C | F | G7 | C", {3: "half", 7: "authentic"}),
        ("C | G7 | C | Am | F | C | G7 | Am", {2: "authentic", 7: "deceptive"}),
        ("C | Am | F | C", {3: "plagal"}),
        ("Dm7 | G7 | Cmaj7 | Dm7 G7", {2: "authentic"}),
        ("C | F | G G#dim7 | Am", {}),
    ],
)
def test_a_cadence_closes_a_phrase(chords, cadences):
    analysis = ht.analyse(chords, "C")
    found = {at: chord.cadence for at, chord in enumerate(analysis.chords) if chord.cadence}
    assert found == cadences
    assert ht.Analysis.from_json(analysis.to_json()) == analysis


def test_a_turnaround_closes_a_section_and_starts_on_its_tonic():
    open_, closed = (
        "C A7 | Dm7 G7 | C | C7 | F | Fm | C6 A7 | Dm7 G7",
        "Cmaj7 | F | C | D7 | Dm7 | G7 | C | C",
    )
    song = f"[A]\n{open_}\n[B]\n{closed}"
    assert places(song, "turnaround") == ["C6 A7 Dm7 G7 Cmaj7"]
    assert "A7 Dm7 G7 C" in places(song, "vi-ii-V")


@pytest.mark.parametrize(
    ("chords", "name", "place"),
    [
        ("C | C#dim7 | Dm7 | G7 | C", "passing diminished", "C#dim7 Dm7"),
        ("C | F | C#dim7 | Dm7 | G7 | C", "diminished dominant", "C#dim7 Dm7"),
        ("Cmaj7 | Cm7 F7 | Gmaj7 | Dm7 G7 | Cmaj7", "backdoor", "F7 Gmaj7"),
        ("Cmaj7 | Abmaj7 | G7 | Cmaj7", "modal interchange", "Abmaj7"),
        ("C | A7 | D7 | G7 | C", "extended dominant", "A7 D7 G7"),
    ],
)
def test_textbook_devices_are_found(chords, name, place):
    assert any(place in found for found in places(chords, name))
    assert len(ht.find(name, [ht.pick(f"Key: C\n{chords}")])) > 0


@pytest.mark.parametrize(
    ("name", "chords", "is_one"),
    [
        ("axis loop", "C | G | Am | F | C | G | Am | F", True),
        ("axis loop", "C | G | Am | Em | F | C | F | G | C", False),
        ("axis loop", "C | G | Am | Dm | C | G | Am | Dm", False),
        ("double plagal cadence", "C | Bb | F | C", True),
        ("plagal cadence", "C | Bb | F | C", True),
        ("double plagal cadence", "Am | G | F | Am", False),
    ],
)
def test_a_pop_device_has_the_chords_that_it_is_named_for(name, chords, is_one):
    assert bool(places(chords, name, key=chords.split()[0])) == is_one


def test_a_borrowed_chord_names_its_source():
    devices = ht.analyse("C | F | Fm | C", "C").devices()
    assert {(each.name, each.source.name) for each in devices if each.source} == {
        ("borrowed subdominant", "C minor"),
        ("modal interchange", "C minor"),
    }


def test_a_pivot_chord_is_read_in_both_keys():
    analysis = ht.analyse("C | F | G7 | C | Am7 | D7 | G | G", "C", pins="5-8=G")
    [chord] = [chord for chord in analysis.chords if chord.pivot]
    assert {(chord.key.name, chord.numeral), (chord.pivot.key.name, chord.pivot.numeral)} in (
        {("C major", "vi7"), ("G major", "ii7")},
        {("C major", "I"), ("G major", "IV")},
    )


def test_no_key_changes_inside_a_two_five(data):
    for song in ht.read(data / "corpora/jazz.jsonl")[::25]:
        for two, five in pairwise(ht.analyse(song).chords):
            if (two.chord_class, five.chord_class) == ("min", "dom7") and "sus" not in five.numeral:
                assert two.key == five.key or (five.chord.root.pc - two.chord.root.pc) % 12 != 5


def test_a_users_rule_is_a_device_whatever_its_name():
    class ChromaticDominant(Dom[Major]):
        chord: Leaf[IV, Maj]

    analysis = ht.analyse("Cmaj7 | Dm7 | Fmaj7 | Cmaj7", "C", JAZZ + ChromaticDominant)
    assert ChromaticDominant in [device.rule for device in analysis.devices()]


def test_a_model_has_only_the_turnarounds_that_its_rules_declare():
    class WayRound(Dom[Major]):
        opens_on = ((IV, Maj),)
        chord: Leaf[V, Dom7]

    song = "C | Am7 | Dm7 G7 | C | C | C A7 | F Dm7 | G7"
    found = [
        {d.name: (d.first, d.last) for d in ht.analyse(song, "C", model).devices()}
        for model in (PAPER, JAZZ, JAZZ + WayRound)
    ]
    assert ["turnaround" in each for each in found] == [False, True, True]
    assert found[2]["way round"] == (8, 10)
