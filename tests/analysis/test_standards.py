"""The default model on tunes that every jazz teacher has analysed, from the chords alone."""

from itertools import groupby

import pytest

import harmtrace as ht
from harmtrace.analysis import best_readings
from tests.analysis import standards
from tests.analysis.songs import BLUE_BOSSA


def areas(analysis):
    assert (analysis.deleted, analysis.inserted) == (0, 0)
    return [key.name for key, _ in groupby(chord.key for chord in analysis.chords)]


def numerals(analysis):
    return " ".join(chord.numeral for chord in analysis.chords)


def test_all_the_things_you_are():
    analysis = ht.analyse(standards.ALL_THE_THINGS)
    assert analysis.key.name == "Ab major"
    assert areas(analysis) == [f"{each} major" for each in ("Ab", "C", "Eb", "G", "E", "Ab")]
    assert "turnaround" in {device.name for device in analysis.devices()}
    assert "Modulation to C major" in str(analysis)


def test_giant_steps():
    analysis = ht.analyse(standards.GIANT_STEPS)
    assert set(areas(analysis)) == {"B major", "G major", "Eb major"}
    assert set(numerals(analysis).split()) == {"Imaj7", "ii7", "V7"}


def test_blue_bossa():
    assert areas(ht.analyse(BLUE_BOSSA)) == ["C minor", "Db major", "C minor"]


def test_autumn_leaves():
    analysis = ht.analyse(standards.AUTUMN_LEAVES)
    assert (analysis.key.name, set(areas(analysis))) == ("G minor", {"G minor", "Bb major"})
    assert numerals(analysis).startswith("ii7 V7 Imaj7 IVmaj7 iiø7 V7 i6")
    assert [chord.target for chord in analysis.chords[:2]] == [1, 2]


def test_rhythm_changes():
    analysis = ht.analyse(standards.RHYTHM_CHANGES)
    assert areas(analysis) == ["Bb major"]
    assert {chord.function for chord in analysis.chords if chord.label == "F:7"} == {"Dom"}


def test_lady_bird():
    analysis = ht.analyse(standards.LADY_BIRD)
    assert "Backdoor" in str(analysis)
    assert [(c.numeral, c.function, c.target) for c in analysis.chords[2:4]] == [
        ("iv7", "Sub", 3),
        ("bVII7", "Dom", 4),
    ]


@pytest.mark.parametrize(("chords", "key"), [(standards.BLUES, "C major"), (standards.JAZZ_BLUES, "F major")])
def test_the_blues(chords, key):
    analysis = ht.analyse(chords)
    assert areas(analysis) == [key]
    assert [(c.numeral, c.function) for c in analysis.chords[:3]] == [
        ("I7", "Ton"),
        ("IV7", "Sub"),
        ("I7", "Ton"),
    ]


@pytest.mark.parametrize("model", ["jazz", "pop"])
@pytest.mark.parametrize(
    ("chords", "key", "expected"),
    [
        ("C G Am F C G Am F", None, "I V vi IV I V vi IV"),
        ("F D7 Gm7 C7 F", None, "I V7/ii ii7 V7 I"),
        ("Bm7b5 E7 Am", None, "iiø7 V7 i"),
        ("Dm7 G7 Dm7 G7 Dm7", None, "i7 IV7 i7 IV7 i7"),
        ("Em C D", "G", "vi IV V"),
        ("C Dm7 Db7 C", "C", "I ii7 subV7 I"),
        ("C Eb7 Dm7 G7sus4 G7 C", "C", "I subV7/ii ii7 V7sus V7 I"),
        ("C C#dim7 Dm7 C/G G7 C", "C", "I vii°7/ii ii7 I64 V7 I"),
        ("C E7 F G C", "C", "I V7/vi IV V I"),
        ("C5 F5 G5 C5", "C", "I5 IV5 V5 I5"),
    ],
)
def test_numerals(model, chords, key, expected):
    analysis = ht.analyse(chords, key, model)
    assert (numerals(analysis), len(areas(analysis))) == (expected, 1)


def test_the_sixth_degrees_of_minor_differ():
    assert numerals(ht.analyse("Am F F#m7b5 E7 Am", "Am")) == "i bVI viø7 V7 i"


def test_a_section_that_breaks_off_on_the_dominant_is_answered_by_the_final_close():
    opening = "C | Em7 | F | A7 | Dm7 | Fm |"
    analysis = ht.analyse(f"{opening} D7 | G7 | {opening} G7 | C", "C")
    assert (analysis.chords[7].target, analysis.chords[14].target, analysis.chords[15].target) == (
        15,
        15,
        None,
    )


def test_repairs_are_put_in_words():
    assert ht.analyse("C F#maj7 G7 C", "C", "paper").repairs() == [
        "Bar 2: F#maj7 has no function here in C major, and is left out."
    ]
    assert ht.analyse("C D7 C", "C", "paper").repairs() == [
        "Bar 3: G7 (V7) is implied before C, but not played."
    ]


def test_alternatives_differ_in_what_a_musician_sees():
    [song] = ht.read("C | Am7 | Dm7 G7 | C | Gm7 C7 | F | Em7 A7 | Dm7 G7 | C")
    found = best_readings(song, 3)
    assert found[0] == ht.analyse(song)
    assert len({tuple(chord.reading for chord in each.chords) for each in found}) == 3
    assert [each.cost for each in found] == sorted(each.cost for each in found)


@pytest.mark.parametrize(
    ("bars", "at", "numeral"),
    [
        ("F | Bb7 Bdim7 | F | Cm7 F7 | Bb | Gm7 C7", 2, "#iv°7"),
        ("C | C7 | F | Fm | C | G7", 1, "V7/IV"),
        ("C | C7 | Am7 | D7 | Dm7 | G7", 1, "I7"),
    ],
)
def test_repeated_bars_are_read_alike_wherever_they_stand(bars, at, numeral):
    key, size = bars[0], len(ht.pick(bars).chords)
    chords = ht.analyse(f"{bars} | {bars} | {key} | {bars} | {key}", key).chords
    first, *others = (
        [(c.key, c.numeral) for c in chords[start : start + size]] for start in (0, size, 2 * size + 1)
    )
    assert others == [first, first]
    assert first[at][1] == numeral


def test_doubled_note_values_are_read_alike():
    brisk = "Cm7 | Fm7 | Dm7b5 G7 | Cm7 | Ebm7 Ab7 | Dbmaj7 | Dm7b5 G7 | Cm7"
    assert areas(ht.analyse(brisk)) == areas(ht.analyse(BLUE_BOSSA))


def test_a_long_song_has_alternatives_too():
    song = ht.Song([event for song in ht.examples()[:12] for event in song.chords])
    found = ht.analysis.best_readings(song, 4)
    assert len({tuple(chord.reading for chord in each.chords) for each in found}) == 4
    assert [each.cost for each in found] == sorted(each.cost for each in found)


@pytest.mark.parametrize("pins", [None, "5-8=F"])
def test_a_long_song_has_the_readings_of_its_passages(pins):
    chorus = (
        "Cmaj7 | A7 | Dm7 | G7 | Gm7 | C7 | Fmaj7 | Bb7 | Em7 | Eb7 | Dm7 | G7 | Cmaj7 | Am7 | Dm7 G7 | C6"
    )
    short, long = (ht.analyse(" | ".join([chorus] * times), "C", pins=pins) for times in (3, 12))
    for at in (1, 5, 26):
        assert long.readings(at)[0][:2] == short.readings(at)[0][:2]
    assert long.readings(-2)[0].numeral == "V7"
    assert sum(each.probability for each in long.passage_readings(90, 100)) == pytest.approx(1)
