import pytest

import harmtrace as ht

BOOK = """Title: The Waltz
Time: 3/4
[A]
|: C | G7 :|
[B]
F;6 | Dm7 G7 |
[A]
C | C |

Title: Waltz for Two
C;8 G7;4

Title: Two Step
F | C7
"""


def played(song):
    return [(str(event.chord), event.beats) for event in song.chords]


@pytest.mark.parametrize(
    ("text", "title"), [("waltz", "The Waltz"), ("TWO STEP", "Two Step"), ("for two", "Waltz for Two")]
)
def test_the_closest_title_wins(text, title):
    assert ht.pick(BOOK, text).title == title


def test_an_id_picks_too():
    assert ht.pick(ht.examples(), "folia-sevenths").title == "La Folia, with sevenths"


def test_a_section_runs_to_the_next_and_keeps_its_metre():
    bridge = ht.pick(BOOK, "waltz", section="b")
    assert played(bridge) == [("F", 6), ("Dm7", 1.5), ("G7", 1.5)]
    assert (bridge.beats_per_bar, bridge.sections[0].beat) == (3, 0)


def test_bars_count_repeats_and_cut_a_held_chord():
    assert played(ht.pick(BOOK, "waltz", bars=(3, 4))) == [("C", 3), ("G7", 3)]
    held = ht.Song([ht.Event(ht.parse_chord("C"), 8), ht.Event(ht.parse_chord("G7"), 8)])
    assert played(ht.pick(held, bars=(2, 3))) == [("C", 4), ("G7", 4)]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({}, "3 songs fit"),
        ({"title": "two"}, r"2 songs fit.*Waltz for Two.*Two Step"),
        ({"title": "!"}, "no song has the title or id '!'$"),
        ({"title": "walts for too"}, "did you mean 'Waltz for Two'"),
        ({"title": "waltz", "section": "Coda"}, "it has A, B$"),
        ({"title": "step", "bars": (2, 3)}, "2 bars"),
        ({"title": "step", "bars": (0, 1)}, "2 bars"),
        ({"title": "waltz", "section": "A", "bars": (1, 2)}, "not both"),
    ],
)
def test_a_bad_choice_says_what_there_is(choice, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.pick(BOOK, **choice)
