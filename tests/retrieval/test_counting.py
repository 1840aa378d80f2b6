from collections import Counter

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.retrieval import stats, write_index


def tune(chords, id, **extra):
    return evolve(ht.pick(f"Key: C\n{chords}"), id=id, extra=extra)


SONGS = [
    tune("C | C | Fm7 Bb7 | C | Fm7 Bb7 | C/E C", "a", Source="mine", year=1950),
    tune("C | G7 | C | E7 | Am | E7 | Am | Am", "b", Source="mine", year=987, pins="1-3=C, 4-8=Am"),
    tune("C | F | G7 | C", "c"),
]


def test_each_kind_is_counted_with_its_songs():
    total = stats(SONGS).total
    assert total.devices["backdoor"] == (2, 1)
    assert next(iter(total.numerals.items())) == ("I", (7, 3))
    assert total.key_changes == {"I → vi": (1, 1)}


def test_devices_and_key_changes_are_the_analyses(tmp_path):
    songs = ht.examples()[::3]
    write_index(tmp_path / "songs.hti", songs, [])
    total, analyses = stats(tmp_path / "songs.hti").total, list(map(ht.analyse, songs))
    assert {name: count.times for name, count in total.devices.items()} == Counter(
        device.name for each in analyses for device in each.devices()
    )
    assert sum(count.times for count in total.key_changes.values()) == sum(a.key_changes for a in analyses)


@pytest.mark.parametrize(
    ("by", "sizes"),
    [
        ("source", [("mine", 2), (None, 1)]),
        ("year", [(987, 1), (1950, 1), (None, 1)]),
        ("tune", [("a", 1), ("b", 1), ("c", 1)]),
    ],
)
def test_groups(by, sizes):
    assert [(value, tally.songs) for value, tally in stats(SONGS, by=by).groups.items()] == sizes


def test_records_have_the_share_of_each_group():
    [row] = [row for row in stats(SONGS, by="source").records() if row["name"] == "backdoor"]
    assert row == {"source": "mine", "kind": "device", "name": "backdoor"} | {
        "count": 2,
        "songs": 1,
        "of_songs": 2,
        "share": 0.5,
    }


def test_an_unknown_field_is_refused_with_those_there_are():
    with pytest.raises(ht.HarmTraceError, match=r"no song has a field 'band'.*source, year"):
        stats(SONGS, by="band")
