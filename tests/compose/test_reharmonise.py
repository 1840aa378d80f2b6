import attrs
import pytest

import harmtrace as ht
from harmtrace.compose.changes import devices_in
from harmtrace.compose.soundness import faults
from harmtrace.compose.timeline import between, merged
from harmtrace.model import II, IV, JAZZ, Dom7, Dorian, Func, I, Leaf, M, Maj, Min, Model, Phrases, Piece, Ton
from tests.analysis.bright_three import BrightThree
from tests.model.my_rules import MINE
from tests.model.my_vocabulary import RICH


class Colour(Func[M]):
    function = "Col"


class Centre(Ton[Dorian]):
    chord: Leaf[I, Min]


class BrightFour(Colour[Dorian]):
    chord: Leaf[IV, Maj] | Leaf[IV, Dom7] | Leaf[II, Min]


MODAL = Model(Piece, (Phrases, Centre, BrightFour))

TUNE = """Key: C
[A]
Cmaj7 | Cmaj7 | Dm7 | G7 | Cmaj7 | Cmaj7 | Fmaj7 | Fmaj7
[B]
Em7 | A7 | D7 | D7 | Dm7 | G7 | C6 | C6
"""


def chart(song):
    bars = (between(song, start, start + song.beats_per_bar) for start in song.bar_starts())
    return " | ".join(" ".join(event.chord.symbol for event in bar) for bar in bars)


def charts(song, **options):
    return [chart(each) for each in ht.reharmonise(song, seed=1, **{"count": 8} | options)]


def assert_sound(song, versions, model=None):
    original = ht.analyse(song, model=model)
    assert len({tuple(merged(each.chords)) for each in (song, *versions)}) == len(versions) + 1
    for version in versions:
        analysis = ht.analyse(version, model=model)
        assert (version.metre, version.sections, analysis.key) == (song.metre, song.sections, original.key)
        assert all(new <= old for new, old in zip(faults(analysis), faults(original), strict=True))


@pytest.mark.parametrize("model", [None, "pop", "paper"])
def test_versions_differ_and_keep_the_bars_the_key_and_the_tonics(model):
    song = ht.pick(TUNE)
    versions = ht.reharmonise(song, model=model, seed=1)
    assert len(versions) == 3
    assert_sound(song, versions, model)
    for version in versions:
        assert [between(version, beat, beat + 1)[0].chord.root.pc for beat in (0, 16, 24, 56)] == [0, 0, 5, 0]


@pytest.mark.parametrize(
    ("tune", "beat"),
    [
        ("N.C. | C | A7 | D7 | G7 | F | G7 | C | C | C | A7 | D7 | G7 | F | G7 | C | C", 4),
        ("F | Bb | F | C7 | F7 | Bb G#dim | F C7 | F", 24),
    ],
    ids=["held over in the repeat", "just before a dominant"],
)
def test_a_short_tonic_stays(tune, beat):
    song = ht.pick(tune)
    tonic = between(song, beat, beat + 1)[0].chord.symbol
    versions = ht.reharmonise(song, model="pop", count=30, seed=1)
    assert {between(version, beat, beat + 1)[0].chord.symbol for version in versions} == {tonic}


def test_standards(data):
    for song in ht.read(data / "corpora" / "treebank.jsonl")[:4]:
        versions = ht.reharmonise(song, count=2, seed=1)
        assert len(versions) == 2
        assert_sound(song, versions)
        assert not {"tree", "heads"} & versions[0].extra.keys()


@pytest.mark.parametrize(
    ("device", "song", "expected"),
    [
        ("tritone", "Dm7 | G7 | Cmaj7", "Dm7 | Db7 | Cmaj7"),
        ("tritone", "Fm7 | Bb7 | Ebmaj7", "Fm7 | E7 | Ebmaj7"),
        ("ii-V", "Cmaj7 | G7b9 | Cmaj7", "Cmaj7 | Dm7 G7b9 | Cmaj7"),
        ("secondary ii-V", "Cmaj7 | E7 | Am7 | G7 | C6", "Cmaj7 | Bm7b5 E7 | Am7 | G7 | C6"),
        ("backdoor", "Cmaj7 | Dm7 G7 | Cmaj7", "Cmaj7 | Fm7 Bb7 | Cmaj7"),
        ("passing diminished", "Cmaj7 | Em7 | Dm7 G7 | C6", "Cmaj7 | Em7 Ebdim7 | Dm7 G7 | C6"),
        ("diminished dominant", "Cmaj7 | Dm7 G7 | C6", "Cmaj7 C#dim7 | Dm7 G7 | C6"),
        ("turnaround", "C6 | C6 | Cmaj7", "C6 A7 | Dm7 G7 | Cmaj7"),
        ("coltrane", "Dm7 | G7 | Cmaj7 | Cmaj7", "Dm7 Eb7 | Abmaj7 B7 | Emaj7 G7 | Cmaj7"),
    ],
)
def test_each_device_is_played_as_it_is_taught(device, song, expected):
    assert expected in charts(song, devices=device, key=ht.analyse(song).key)


@pytest.mark.parametrize(
    ("device", "song", "expected"),
    [
        ("tritone", "Dm7 | Db7 | Cmaj7", "Dm7 | G7 | Cmaj7"),
        ("ii-V", "Cmaj7 | Dm7 G7 | Cmaj7", "Cmaj7 | G7 | Cmaj7"),
        ("backdoor", "Cmaj7 | Fm7 Bb7 | Cmaj7", "Cmaj7 | G7 | Cmaj7"),
        ("passing diminished", "Cmaj7 | Em7 Ebdim7 | Dm7 G7 | C6", "Cmaj7 | Em7 | Dm7 G7 | C6"),
        ("coltrane", "Dm7 Eb7 | Abmaj7 B7 | Emaj7 G7 | Cmaj7", "Dm7 | G7 | G7 | Cmaj7"),
    ],
)
def test_simplifying_takes_a_device_out(device, song, expected):
    [version] = ht.reharmonise(song, "C", count=1, seed=1, devices=device, simplify=True)
    assert chart(version) == expected
    assert [change["removed"] for change in version.extra["changes"]] == [True]


def test_a_change_says_what_and_where():
    [version] = ht.reharmonise("Cmaj7 | Dm7 G7 | Cmaj7", count=1, seed=1, devices="tritone", bars=(2, 2))
    assert version.extra["changes"] == [
        {
            "device": "tritone substitution",
            "removed": False,
            "bars": [2, 2],
            "before": "Dm7 G7",
            "after": "Dm7 Db7",
        }
    ]


@pytest.mark.parametrize("within", [{"bars": (9, 16)}, {"section": "b"}])
def test_only_the_chosen_bars_change(within):
    versions = charts(TUNE, count=3, amount="heavy", **within)
    assert len(versions) == 3
    assert {tuple(each.split(" | ")[:8]) for each in versions} == {
        tuple(chart(ht.pick(TUNE)).split(" | ")[:8])
    }


def test_the_amount_says_how_far_to_go():
    versions = (ht.reharmonise(TUNE, count=1, seed=1, amount=each) for each in ("light", "medium", "heavy"))
    light, medium, heavy = (len(version.extra["changes"]) for [version] in versions)
    assert light < medium < heavy


def test_a_seed_decides_the_versions():
    first, again = (
        [chart(ht.reharmonise(TUNE, count=1, seed=seed)[0]) for seed in range(6)] for _ in range(2)
    )
    assert first == again
    assert len(set(first)) >= 3


def test_a_users_rule_is_offered():
    assert "Cmaj7 | Emaj7 | Cmaj7" in charts("Cmaj7 | G7 | Cmaj7", model=JAZZ + BrightThree, devices="bright")
    assert "C | Fm7 Bb7 | C" in charts("C | G7 | C", key="C", model=MINE)


def test_a_whole_model_of_a_users_is_followed():
    found = charts("Dm7 | G7 | Dm7 | Dm7", key="D dorian", model=MODAL)
    assert any("Em7" in each for each in found)
    assert set(" ".join(found).split()) <= {"|", "Dm7", "Em7", "G7", "Gmaj7"}


def test_a_waltz_changes_chord_on_its_third_beat():
    [version] = ht.reharmonise("Time: 3/4\nCmaj7 | G7 | Cmaj7", count=1, seed=1, devices="ii-V")
    assert [(event.chord.symbol, event.beats) for event in version.chords[1:3]] == [("Dm7", 2), ("G7", 1)]


def test_a_silence_stays():
    versions = charts("Cmaj7 | N.C. | Dm7 | G7 | N.C. | Cmaj7", count=3, amount="heavy")
    assert [each.split(" | ")[1::3] for each in versions] == [["N.C.", "N.C."]] * 3


@pytest.mark.parametrize(("bar", "pins"), [(2, "1-4=C"), (4, "1-4=C, 2=V7/ii")])
def test_a_pinned_numeral_goes_only_if_its_bar_changes(bar, pins):
    song = "Pins: 1-4=C, 2=V7/ii\nCmaj7 | A7 | Dm7 | G7 | Cmaj7"
    [version] = ht.reharmonise(song, count=1, seed=1, devices="tritone", bars=(bar, bar))
    assert version.extra["pins"] == pins


def test_a_version_keeps_what_is_said_of_the_whole_song():
    song = attrs.evolve(ht.pick(TUNE), extra={"composer": "Anon", "year": 1941, "heads": [1, 2]})
    [version] = ht.reharmonise(song, count=1, seed=1)
    assert version.extra.keys() == {"composer", "year", "changes"}


def test_a_pinned_key_in_a_users_mode_stays():
    song = "Pin: 5-8=A hijaz\nCmaj7 | G7 | Cmaj7 | Cmaj7 | A | Bb | A | A | Dm7 | G7 | Cmaj7"
    assert ht.reharmonise(song, model=RICH, count=1, seed=1)[0].extra["pins"] == "5-8=A hijaz"


@pytest.mark.parametrize("song", ["N.C.", "C", "Cmaj7 | Fmaj7"])
def test_there_may_be_nothing_to_change(song):
    assert ht.reharmonise(song, devices="coltrane") == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 0}, "count must be"),
        ({"amount": "wild"}, "light, medium, heavy"),
        ({"bars": (3, 99)}, "16 bars"),
        ({"section": "Z"}, "no section"),
        ({"devices": "polka"}, "no device 'polka'"),
        ({"seed": "x"}, "seed must be"),
        ({"song": ["C", "G7"] * 300}, "may have 500 chords"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.reharmonise(**{"song": TUNE} | options)


def test_a_device_is_named_once_though_it_shares_a_bar_with_another():
    changes = [{"device": names, "removed": False} for names in ("cadence, backdoor", "backdoor")]
    assert devices_in(changes) == ["backdoor", "cadence"]
