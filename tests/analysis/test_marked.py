"""Progressions as a teacher would mark them (model-labelled). Nothing is fitted on these."""

from itertools import groupby

import attrs
import pytest

import harmtrace as ht
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text


def read(chords, key=None):
    analysis = ht.analyse(chords, key)
    assert not analysis.repairs()
    return analysis


def numerals(analysis):
    return " ".join(chord.numeral for chord in analysis.chords)


def areas(analysis):
    return " ".join(key.symbol for key, _ in groupby(chord.key for chord in analysis.chords))


def names(analysis):
    return [node.name for node in analysis.nodes()]


@pytest.mark.parametrize(
    ("chords", "key", "expected", "passage"),
    [
        ("Gm6 | Am7b5 | D7 | Gm7 Gb7 | Fm7 E7 | Am7b5 | D7 | Gm6", None, "Gm", "V7 i7"),
        ("F" + " | Em7 A7 | Dm | Bb C7 | F Em | Dm7 G7 | Bb F" * 2, None, "F", "ii7/vi V7/vi vi"),
        ("C G | D A | E | E | C G | D A | E | E", "E", "E", "bVI bIII bVII IV I I bVI bIII bVII IV I I"),
        (
            "Bb6 | Ebm7 | Ab7 | Dbmaj7 | C#m7 | F#7 | Bmaj7 | Cm7b5 F7 | Bb6",
            None,
            "Bb Db B Bb",
            "ii7 V7 Imaj7 " * 2,
        ),
        (
            "Cm6 | Gm7 C7 | Fmaj7 | Fm7 Bb7 | Ebmaj7 | Ebm7 Ab7 | Dbmaj7 | Dm7b5 G7",
            None,
            "Cm F Eb Db Cm",
            "ii7 V7 Imaj7 " * 3,
        ),
        ("Ebmaj7 | Am7 D7 | Ebmaj7", None, "Eb", "ii7/iii V7/iii Imaj7"),
        ("Em7b5 | A7b9 | Cm7 | F7 | Fm7 | Bb7 | Ebmaj7 | Ab7 | Bbmaj7", None, "Bb", "iiø7/iii V7/iii ii7"),
        (
            "Bbmaj7 | Cm7 F7 | Fm7 Bb7 | Eb7 Ab7 | Dm7 G7 | Cm7 F7 | Bbmaj7",
            None,
            "Bb",
            "ii7/IV V7/IV IV7 bVII7 iii7",
        ),
        ("C | Am7 | Dm7 | F/G | C", None, "C", "ii7 V7sus I"),
        ("Am | Am/G# | Am/G | Am/F# | Fmaj7 | E7 | Am", None, "Am", "i i/7 i/b7 i/6"),
        ("Dm7 | G7 | Dm7 | G7 | Dm7", None, "D dorian", "i7 IV7 i7 IV7 i7"),
        ("D | C | G | D | D | C | G | D", None, "D mixolydian", "I bVII IV I"),
        ("Am | G | F | G | Am | G | F | G | Am", None, "A aeolian", "i bVII bVI bVII i"),
    ],
)
def test_keys_and_numerals(chords, key, expected, passage):
    analysis = read(chords, key)
    assert areas(analysis) == expected
    assert passage in numerals(analysis)


def test_no_key_changes_inside_a_cadence():
    analysis = read(
        "Cmaj7 | Cm7 | F7 | Bbmaj7 | Bbmaj7 | Ab7 | Ab7 | Dm7b5 | G7 | Gm7b5 | C7 | Fm6 | Dm7b5 G7 | Cmaj7"
    )
    assert [(c.key.tonic.pc, c.numeral) for c in analysis.chords[7:9]] == [(0, "iiø7"), (0, "V7")]


def test_a_seventh_on_bvii_that_goes_elsewhere_is_no_backdoor():
    assert "backdoor" not in {device.name for device in read("C | Fm7 Bb7 | Dm7 G7 | C").devices()}


def test_a_foreign_chord_that_is_held_is_a_key():
    assert areas(read("Dm7 | " * 16 + "Ebm7 | " * 8 + "Dm7 | " * 8)) == "Dm Ebm Dm"


def test_two_five_ones_in_sequence_are_read_alike():
    solar = "Cm6 | % | Gm7 | C7 | Fmaj7 | % | Fm7 | Bb7 | Ebmaj7 | Ebm7 Ab7 | Dbmaj7 | Dm7b5 G7"
    assert areas(read(solar)) == "Cm F Eb Db Cm"


@pytest.mark.parametrize("chords", ["C Ab7 C", "C7 F7 C7", "C Bm7b5 C", "C D F C", "C | F#m7 B7 | F | C"])
def test_a_short_phrase_ends_on_its_tonic(chords):
    assert read(chords, "C").chords[-1].at_rest


@pytest.mark.parametrize(
    ("chords", "name", "played"),
    [
        ("Cmaj7 | Fm7 Bb7 | Cmaj7", "backdoor", "Fm7 Bb7 Cmaj7"),
        ("Cmaj7 | Em7 A7 | Dm7 G7 | Cmaj7", "turnaround", "Em7 A7 Dm7 G7 Cmaj7"),
        ("Cmaj7 | Em7 A7 | Dm7 G7 | Cmaj7", "ii-V", "Dm7 G7 Cmaj7"),
        ("C | Dm7 | G7 | Am", "deceptive cadence", "G7 Am"),
        ("Cmaj7 | Dm7 D#dim7 | C/E | Fmaj7 G7 | C6", "passing diminished", "D#dim7 C/E"),
        ("C7 | F7 | C7 | C7 | F7 | F#dim7 | C7 | A7 | Dm7 | G7 | C7", "passing diminished", "F#dim7 C7"),
        ("C6 C#dim7 | G7/D | C6", "passing diminished", "C#dim7 G7/D C6"),
        ("C C7 | F F#dim | C/G G | C", "passing diminished", "F#dim C/G G C"),
        ("Cmaj7 | Eb7 | Abmaj7 G7 | Cmaj7", "borrowed submediant", "Abmaj7"),
        ("Cmaj7 | Dm7 G7 | C6 Bb7 | Ebmaj7 | Cmaj7", "borrowed tonic", "Ebmaj7"),
        ("Cmaj7 | Bm7 E7 | A7 | Cmaj7", "unresolved dominant", "A7"),
        ("Dm7 Eb7 | Abmaj7 B7 | Emaj7 G7 | Cmaj7", "Coltrane changes", "Eb7 Abmaj7 B7 Emaj7 G7 Cmaj7"),
    ],
)
def test_a_device_is_found_once_with_its_own_chords(chords, name, played):
    analysis = read(chords, "C")
    [device] = [each for each in analysis.devices() if each.name == name]
    assert " ".join(chord.word for chord in analysis.chords[device.first : device.last + 1]) == played


@pytest.mark.parametrize(
    ("chords", "passage"),
    [
        ("Cmaj7 | Gbmaj7 | Cmaj7", "Imaj7 bVmaj7 Imaj7"),
        ("Cmaj7 | F#m7b5 Fm6 | Cmaj7", "#ivø7"),
        ("C5 | F5 | G7no3 | C5", "I5 IV5 V7 I5"),
        ("Cmaj7 | Dbmaj7 | Bbm7 | Eb7 | Gb7 | F7 | Dm7b5 | G7 | C6", "subV7/IV IV7"),
        ("C6 | C7 | B7 | Bb7 | A7 | Dm7 | G7 | C6", "I6 I7 V7/iii"),
        ("C | F | F | C | C7 | F | F | C | C7 | F | F | C", "IV I V7/IV IV IV I V7/IV"),
    ],
)
def test_no_numeral_is_far_fetched(chords, passage):
    assert passage in numerals(read(chords, "C"))


def test_a_seventh_on_iv_is_a_subdominant_after_its_own_dominant():
    analysis = read("C6 | C7 | F7 | F#dim7 | C/G | A7 | Dm7 G7 | C6")
    assert (analysis.chords[2].numeral, analysis.chords[2].own_function) == ("IV7", "Sub")
    assert "unresolved dominant" not in names(analysis)


def test_a_chord_is_called_a_substitute_only_where_its_numeral_says_so():
    stands_in, leans = read("Cmaj7 | Ab7 G7 | Cmaj7", "C"), read("Cmaj7 | Ab7 | Cmaj7", "C")
    assert "tritone substitution" in {device.name for device in stands_in.devices()}
    assert (leans.chords[1].numeral, leans.chords[1].also) == ("bVI7", None)
    assert "tritone substitution" not in {*names(leans), *(device.name for device in leans.devices())}
    assert "chromatic dominant" in names(leans)


def test_a_sequence_of_cells_loses_no_chord():
    analysis = read("Fmaj7 | Gbmaj7 | B7 | F#m7 | D7 | Gm7 | Eb7 | Am7 D7 | Gm7 C7 | Fmaj7")
    assert [(chord.status, chord.key.symbol) for chord in analysis.chords[2:4]] == [("parsed", "F")] * 2


def test_a_dominant_that_does_not_resolve_is_named():
    analysis = read("Ebmaj7 | Am7 D7 | Ebmaj7")
    assert "unresolved dominant" in names(analysis)
    assert "A dominant that does not resolve: D7 in bar 2." in analysis_text(analysis, Pen())


@pytest.mark.parametrize(
    ("chords", "at", "both"),
    [
        ("Cmaj7 | Dm7 G7 | Em7 A7 | Dm7 G7 | Cmaj7", 3, ("iii7", "ii7/ii")),
        ("Cmaj7 | Am7 | D7 | G7 | Cmaj7", 1, ("vi7", "ii7/V")),
    ],
)
def test_a_chord_of_the_key_may_also_be_a_two(chords, at, both):
    two, five = read(chords).chords[at : at + 2]
    assert (two.numeral, two.also, two.own_function, five.own_function) == (*both, "Sub", "Dom")


def test_the_bass_is_heard():
    assert "line cliché" in names(read("Am | Am/G# | Am/G | Am/F# | Fmaj7 | E7 | Am"))
    assert names(read("C | F/C | G/C | C")).count("pedal point") == 2
    chords = read("C | C/E | F | G7/F | C/E").chords
    assert [(c.inversion, c.shown_numeral) for c in chords[:4]] == [
        (0, "I"),
        (1, "I/3"),
        (0, "IV"),
        (3, "V7/4"),
    ]


def test_harmony_that_is_not_functional_is_called_so():
    analysis = read("D7sus4 | F7sus4 | Eb7sus4 | C#m7 | D7sus4 | F7sus4")
    assert not analysis.functional
    assert analysis_text(analysis, Pen()).startswith("Centred on D. The harmony is not functional.")


@pytest.fixture(scope="module")
def tune(data):
    songs = [song for name in ("jazz", "pop") for song in ht.read(data / "corpora" / f"{name}.jsonl")]
    sources = ("ireal-pop400", "ireal-jazz1460")
    found = {song.title: song for source in sources for song in songs if song.extra["source"] == source}
    return lambda title: read(found[title])


@pytest.mark.parametrize(
    ("title", "key"), [("Groovin' High", "Eb"), ("Naima", "Ab"), ("Isn't She Lovely?", "E")]
)
def test_a_tune_stays_in_its_key(tune, title, key):
    assert areas(tune(title)) == key


def test_speak_no_evil(tune):
    analysis = tune("Speak No Evil")
    assert analysis.key.name == "C minor"
    assert numerals(analysis).startswith("i7 bIImaj7 i7 bIImaj7")


def test_georgia(tune):
    analysis = tune("Georgia On My Mind")
    bars = zip(analysis.song.chord_bars(), analysis.chords, strict=True)
    assert {chord.key.name for bar, chord in bars if bar <= 15 or bar >= 25} == {"F major"}


@pytest.mark.parametrize(
    ("title", "starts", "length"),
    [("Night And Day", (1, 17), 14), ("Tune Up", (1, 17), 11), ("My Funny Valentine", (1, 9), 4)],
)
def test_the_same_bars_get_the_same_reading(tune, title, starts, length):
    analysis = tune(title)
    bars = list(zip(analysis.song.chord_bars(), analysis.chords, strict=True))
    first, again = (
        [(c.key, c.numeral) for bar, c in bars if start <= bar < start + length] for start in starts
    )
    assert first == again


def test_silence_in_front_and_other_note_values_change_nothing():
    for song in ht.examples():
        silence = ht.Event(ht.NoChord(), song.beats_per_bar)
        later = attrs.evolve(song, chords=(silence, *song.chords), sections=())
        slower = attrs.evolve(later, chords=[ht.Event(event.chord, 2 * event.beats) for event in song.chords])
        trees = {ht.analyse(each).tree for each in (attrs.evolve(song, sections=()), later, slower)}
        assert len(trees) == 1


def test_a_target_is_the_head_of_the_parent():
    for analysis in map(ht.analyse, ht.examples()):
        nodes = analysis.nodes()
        for node in nodes[1:]:
            if node.head != nodes[node.parent].head:
                assert analysis.chords[node.head].target == nodes[node.parent].head
        assert analysis.chords[nodes[0].head].target is None


def test_without_a_model_the_chords_pick_one():
    assert [ht.analyse(chords).model for chords in ("Dm7 G7 Cmaj7", "C G Am F")] == ["jazz", "pop"]


@pytest.mark.parametrize(
    ("chords", "at", "numeral"),
    [
        ("C | F | C | D | G | C | F | C", 3, "V/V"),
        ("C | F | Bb | Eb | D | G | C | F | C", 4, "V/V"),
        ("C | G | F | E | Am | G7 | C | C", 3, "V/vi"),
        ("C | D | F | C | C | D | F | C", 1, "II"),
        ("Em | B | Em | C | F | G | C | C", 1, "V/iii"),
    ],
)
def test_a_foreign_major_triad_is_a_dominant_where_it_falls_a_fifth(chords, at, numeral):
    assert ht.analyse(chords, "C", "pop").chords[at].numeral == numeral
