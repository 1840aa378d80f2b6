from io import BytesIO

import mido
import pytest

import harmtrace as ht
from harmtrace.compose import drill
from harmtrace.compose.soundness import faults
from harmtrace.formats.scores.midi import write_midi
from harmtrace.generic import walk
from harmtrace.model import I, Leaf, Maj, Major, MajorTonic, Model, Piece, Ton, VIb, VIIb
from harmtrace.model.realise import spelt
from tests.model.my_rules import MINE, MyBackdoor


class Fanfare(Piece[Major]):
    start: Leaf[I, Maj]
    six: Leaf[VIb, Maj]
    seven: Leaf[VIIb, Maj]
    end: Ton[Major]


STRICT = Model(Piece, (Fanfare, MajorTonic))


@pytest.mark.parametrize("model", ["jazz", "pop", "paper"])
@pytest.mark.parametrize("key", ["Eb", "F#m"])
@pytest.mark.parametrize("bars", [1, 2, 3, 7, 11, 16, 33])
def test_a_piece_has_its_bars_no_repair_and_a_final_cadence(model, key, bars):
    song = ht.generate(key, model, bars, seed=bars)
    analysis = ht.analyse(song, key, model)
    assert (song.beats, song.key) == (4 * bars, ht.Key.parse(key))
    assert (analysis.deleted, analysis.inserted) == (0, 0)
    assert [chord.function for chord in analysis.chords[-2:]] == ["Dom", "Ton"]
    assert all(
        onset % 4 == 0 or event.beats == 2 for onset, event in zip(song.onsets(), song.chords, strict=True)
    )


def test_a_seed_decides_the_piece():
    assert ht.generate(seed=7) == ht.generate(seed=7)
    assert len({ht.generate(seed=seed) for seed in range(8)}) == 8


def bars_of(song, first, last):
    return [(event.chord, event.beats) for event in ht.pick(song, bars=(first, last)).chords]


def devices_in(song, model="jazz"):
    return {device.name for device in ht.analyse(song, song.key, model).devices()}


@pytest.mark.parametrize("model", ["jazz", "pop", "paper"])
@pytest.mark.parametrize(("form", "key"), [("AABA", "Eb"), ("abac", "Gm")])
def test_sections_of_one_name_are_the_same_and_the_others_differ(model, form, key):
    song = ht.generate(key, model, seed=1, form=form)
    assert [(each.name, each.beat) for each in song.sections] == list(
        zip(form.upper(), (0, 32, 64, 96), strict=True)
    )
    parts = [bars_of(song, first, first + 7) for first in (1, 9, 17, 25)]
    assert [parts.index(part) for part in parts] == [form.index(name) for name in form]
    assert not any(faults(ht.analyse(song, key, model)))


def test_without_a_form_an_answer_starts_as_its_question():
    song = ht.generate(seed=3)
    assert bars_of(song, 1, 4) == bars_of(song, 9, 12)
    assert bars_of(song, 5, 8) != bars_of(song, 13, 16)


@pytest.mark.parametrize(("key", "one", "four"), [("F", "F7", "Bb7"), ("Cm", "Cm7", "Fm7")])
def test_a_blues_has_its_pillars(key, one, four):
    for seed in range(4):
        song = ht.generate(key, seed=seed, form="blues")
        assert song.beats == 48
        assert [bars_of(song, bar, bar)[0][0].symbol for bar in (1, 5, 7, 11)] == [one, four, one, one]


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("backdoor", "backdoor"),
        ("COLTRANE", "Coltrane changes"),
        ("line cliche", "line cliché"),
        ("TritoneSub", "tritone substitution"),
        ("modulation", "modulation"),
        ("ii-v", "ii-V"),
    ],
)
def test_a_piece_has_the_device_that_is_asked_for(asked, name):
    assert name in devices_in(ht.generate("F", bars=4, seed=1, devices=asked))


@pytest.mark.parametrize("key", ["D dorian", "G mixolydian"])
def test_a_modal_piece_keeps_to_its_scale(key):
    song = ht.generate(key, bars=8, seed=1)
    assert all(song.key.holds(event.chord.root.pc, event.chord.semitones) for event in song.chords)


def test_a_form_holds_several_devices():
    song = ht.generate("Bb", seed=1, form="AABA", devices=["backdoor", "passing diminished,turnaround"])
    assert devices_in(song) >= {"backdoor", "passing diminished", "turnaround"}
    assert "ii-V of IV" in devices_in(ht.generate(seed=1, form="blues", devices="ii-V of IV"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "rondo"}, "choose from AABA, ABAC, blues"),
        ({"form": "blues", "bars": 16}, "needs 12, 24, 36"),
        ({"devices": "polka"}, "choose from .*backdoor"),
        ({"devices": "diminished"}, "any of.* common-tone diminished, .*passing diminished"),
        ({"devices": "non-functional chord"}, "no device"),
        ({"devices": 3}, "devices must be"),
        ({"devices": "coltrane", "bars": 1}, "try more bars"),
    ],
)
def test_what_cannot_be_had_is_refused(options, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.generate(seed=1, **options)


def test_a_drill_goes_round_the_fourths_in_readable_chords():
    songs = drill("Dm7 Eb7 | Abmaj7 B7 | Emaj7 G7 | Cmaj7 C#dim7 | Dm7 Db7 | Cmaj7", "C")
    assert " ".join(song.key.symbol for song in songs) == "C F Bb Eb Ab Db F# B E A D G"
    for step, song in enumerate(songs):
        roots = [event.chord.root for event in song.chords]
        assert [(root.pc - 5 * step) % 12 for root in roots] == [2, 3, 8, 11, 4, 7, 0, 1, 2, 1, 0]
        assert all(abs(root.alter) < 2 and str(root) not in ("Fb", "Cb", "E#", "B#") for root in roots)


@pytest.mark.parametrize(
    ("key", "given", "expected"),
    [
        ("C", "Dbdim7 Dm7", "C#dim7 Dm7"),
        ("C", "D#dim7 Dm7", "Ebdim7 Dm7"),
        ("C", "Gbm7b5 B7 Em7", "F#m7b5 B7 Em7"),
        ("C", "G#m7 C#7 C", "Abm7 Db7 C"),
        ("Eb", "Cbm7 Fb7 Eb", "Bm7 E7 Eb"),
        ("E", "Abm7 Db7 Gbm7", "G#m7 C#7 F#m7"),
    ],
)
def test_chords_are_spelt_by_what_they_do(key, given, expected):
    chords = spelt([ht.parse_chord(label) for label in given.split()], ht.Key.parse(key))
    assert " ".join(chord.symbol for chord in chords) == expected


def test_a_model_with_a_plan_of_its_own_is_drawn_whole():
    song = ht.generate("D", STRICT, bars=4, seed=1)
    assert [event.chord.symbol for event in song.chords] == ["Dmaj7", "Bbmaj7", "Cmaj7", "Dmaj7"]


def test_a_users_rule_is_drawn():
    trees = (ht.analyse(ht.generate("C", MINE, seed=seed), "C", MINE).tree for seed in range(5))
    assert any(MyBackdoor in map(type, walk(tree)) for tree in trees)


@pytest.mark.parametrize("bars", [0, 10**6])
def test_a_length_out_of_range_is_refused(bars):
    with pytest.raises(ht.HarmTraceError, match="bars must be"):
        ht.generate(bars=bars)


def test_midi_sounds_each_chord_for_its_length():
    file = mido.MidiFile(file=BytesIO(write_midi(ht.read("Dm7 G7/B | N | C")[0])))
    notes = [message.note % 12 for message in file if message.type == "note_on"]
    assert (notes[0], set(notes[:5]), notes[5], set(notes[10:])) == (2, {2, 5, 9, 0}, 11, {0, 4, 7})
    assert len(notes) == sum(message.type == "note_off" for message in file)
    assert file.length == pytest.approx(6)


def test_a_blues_with_a_turnaround_leads_back_to_its_top():
    song = ht.generate("F", form="blues", devices="turnaround", seed=1)
    [turnaround] = [each for each in ht.analyse(song).devices() if each.name == "turnaround"]
    assert (song.chord_bars()[turnaround.first], turnaround.last) == (11, len(song.chords) - 1)
