"""The unroller, on written cases and against a plain recursive reference."""

from itertools import count

import pytest
from attrs import define
from hypothesis import given, settings
from hypothesis import strategies as st

from harmtrace.errors import HarmTraceError
from harmtrace.formats.form import WrittenBar, mark_words, unroll
from harmtrace.formats.form.playback import playing_order
from harmtrace.music import parse_chord


def written(text):
    """A capital is a bar. `{`, ending numbers, `$` and `@` come before it, and `}`, `]`, `<…>` after."""
    bars, names, coming = [], [], WrittenBar()
    for word in text.split():
        if word == "{":
            coming.opens = True
        elif word[0].isdigit():
            coming.endings = tuple(map(int, word.split(",")))
        elif word[0] == "$":
            coming.segno, coming.segno_name = True, word[1:]
        elif word[0] == "@":
            coming.coda, coming.coda_name = True, word[1:]
        elif word[0] == ">":
            bars[-1].to_coda, bars[-1].to_coda_name = True, word[1:]
        elif word == "*":
            bars[-1].coda_sign = True
        elif word == "}":
            bars[-1].closes = True
        elif word == "]":
            bars[-1].ending_stops = True
        elif word[0] == "<":
            mark_words(bars[-1], word[1:-1].replace("_", " "))
        else:
            bars.append(coming)
            names.append(word)
            coming = WrittenBar()
    return bars, names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A } B }", "AABB"),
        ("{ A 1 B } C", "ABAC"),
        ("{ A 1,2 B } C", "ABABAC"),
        ("{ A 1 B <3x> } C", "ABABAC"),
        ("{ A 1,3 B } 2,4 C } D", "ABACABACD"),
        ("{ A 1 B } 4 C", "ABABABAC"),
        ("{ A 1 B 2 C", "ABAC"),
        ("{ A 1 B } 2 C } D", "ABACD"),
        ("{ A 1 B } 2 C ] D E }", "ABACDEDE"),
        ("{ A 1 B } 2 C D 1 E } 2 F", "ABACDEDF"),
        ("{ A { B 1 C } 2 D E }", "ABCBDE" * 2),
        ("{ A { B 1 C } 2 D }", "ABCBD" * 2),
        ("{ A { B 1 C } 2 D 1 E } 2 F", "ABCBDEABCBDF"),
        ("{ A 1 B { C 1 D } 2 E F } 2 G", "ABCDCEFAG"),
        ("{ A 1 B } 2 { C D } E", "ABACDCDE"),
        ("{ A 0,1 B } 2 C", "ABAC"),
        ("3 A B { C 1 D } 2 E", "ABCDCE"),
        ("{ A { B } C", "ABBC"),
        ("{ $ A 1 B > } 2 C D <D.S._al_Coda> @ E", "ABACDABE"),
        ("{ A 1 B <Fine> } 2 C D <D.C._al_Fine>", "ABACDAB"),
        ("{ A 1 B } 2 C D <D.C._al_1st_End.>", "ABACDABACD"),
        ("A 1 B <D.C.> 2 C", "ABAC"),
        ("A $ B 1,2 C <D.S.> 3 D", "ABCBCBD"),
        ("A { B 1 C } 2 D E <D.C.> 3 F", "ABCBDEABF"),
        ("$ A > B 1 C <D.S.> 2 D <D.S._al_Coda> @ E", "ABCABDAE"),
        ("A <Fine> { B <D.C._al_Fine> C }", "ABCBA"),
        ("{ A } B <Fine> C <D.C._al_Fine_(with_repeats)>", "AABCAAB"),
        ("A <Fine> B > C <D.C._al_Coda> @ D", "ABCABD"),
        ("A > B <Fine> C <D.C._al_Coda> @ D <D.C._al_Fine>", "ABCADAB"),
        ("A > B <D.C._al_Coda> @ C <Fine> D <D.C._al_Fine>", "ABACDAC"),
        ("$ A > B > C <D.S._al_Coda> @ D <D.S._al_Coda> @ E", "ABCADABE"),
        ("$ A >y B >x C <D.S._al_Coda> @x D <D.S._al_Coda> @y E", "ABCABDAE"),
        ("$ A * B <D.S._al_Coda> C * $ D * E <D.S._al_Coda> F *", "ABACDEDF"),
        ("A * B <D.C._al_Coda> C", "ABAC"),
        ("A > B <D.C._al_Coda> @ { C }", "ABACC"),
        ("A <Fine> B <D.C._al_Fine> C *", "ABAC"),
        ("A <Fine> B <D.C._al_Fine> $ C <Fine> D <D.S._al_Fine>", "ABACDC"),
        ("A * B C *", "ABC"),
        ("{ A * B <3x> } C *", "ABABAC"),
        ("{ A * 1 B } 2 C D *", "ABACD"),
    ],
)
def test_every_bar_is_played_in_its_order(text, expected):
    bars, names = written(text)
    assert "".join(names[index] for index in playing_order(bars, pytest.fail)) == expected


@pytest.mark.parametrize(
    ("words", "jump"),
    [
        *((words, "D.S.") for words in ("D.S.", "DS al coda", "After solos, D.S. al Fine", "D.S. and fade")),
        *((words, "D.C.") for words in ("Da Capo", "(D.C.)", "D. C. senza rep.", "Menuetto D.C. al Fine")),
        *((words, None) for words in ("D.S. only", "tacet on D.S.", "on D.S. to Coda", "DC Smith", "words")),
    ],
)
def test_words_that_only_speak_of_a_jump_are_none(words, jump):
    mark_words(bar := WrittenBar(), words)
    assert bar.jump == jump


def test_a_dal_segno_without_its_sign_goes_to_the_start():
    warnings = []
    assert playing_order(written("A B <D.S.>")[0], warnings.append) == [0, 1, 0, 1]
    assert warnings == ["bar 2: D.S. has no segno before it, so it goes back to the start"]


def test_the_halves_of_a_bar_are_joined():
    def bar(beats, **marks):
        return WrittenBar(beats, [(0, parse_chord("C"))], signature=(6, 8), **marks)

    song = unroll([bar(1, section="A"), bar(6), bar(5, closes=True), bar(1, section="B"), bar(6)])
    assert (song.bars, song.beats_per_bar, song.beat_unit) == ((0, 1, 7, 13, 19, 25), 6, 8)
    assert [(section.name, section.beat) for section in song.sections] == [("A", 0), ("A", 13), ("B", 25)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{ A " * 21 + "B <1x> } " * 21, "nested at most 20"),
        ("A <D.C.> " * 201, "at most 200 bars"),
        ("{ A 1 B } 1001 C", "1,000 times"),
    ],
    ids=range(3),
)
def test_limits(text, cause):
    with pytest.raises(HarmTraceError, match=cause):
        unroll(written(text)[0])


@define
class Loop:
    """The reference's repeat: a body, and either a number of times or an ending for each turn."""

    body: list
    times: int
    endings: list


def passages(depth):
    """Lists of bars (None) and loops. A bar at each edge keeps the signs of two loops off one bar."""
    if not depth:
        return st.lists(st.none(), min_size=1, max_size=2)
    inner = passages(depth - 1)
    # In any ending but the first, the numbers of an inner repeat's endings could be the outer one's too.
    endings = st.builds(
        lambda first, more: [first, *more], inner, st.lists(passages(0), min_size=1, max_size=1)
    )
    three = st.lists(passages(0), min_size=3, max_size=3)
    loops = st.builds(Loop, inner, st.integers(2, 3), st.just([]) | endings | three)
    return st.lists(st.none() | loops, max_size=2).map(lambda items: [None, *items, None])


def write(items, bars):
    """Appends the bars of a passage, and gives the passage with their indices."""
    placed = []
    for item in items:
        if item is None:
            placed.append(len(bars))
            bars.append(WrittenBar())
            continue
        start = len(bars)
        body, endings = write(item.body, bars), []
        bars[start].opens = True
        for number, ending in zip(count(1), item.endings):
            start = len(bars)
            endings.append(write(ending, bars))
            bars[start].endings = (number,)
            bars[-1].closes, bars[-1].ending_stops = number < len(item.endings), True
        if not endings:
            bars[-1].closes, bars[-1].times = True, item.times
        placed.append(Loop(body, item.times, endings))
    return placed


def perform(items, once=False, through=None):
    """Played `once`, a loop takes the ending that holds the bar `through`, or else its last."""
    order = []
    for item in items:
        if isinstance(item, int):
            order.append(item)
            continue
        turns = item.endings or [[]] * item.times
        if once:
            turns = [next((ending for ending in turns if through in perform(ending)), turns[-1])]
        for ending in turns:
            order += perform(item.body + ending, once, through)
    return order


@given(passages(3))
@settings(max_examples=200)
def test_nested_repeats_agree_with_the_reference(items):
    bars = []
    expected = perform(write(items, bars))
    assert playing_order(bars, pytest.fail) == expected


@given(passages(1), passages(2), passages(1), st.sampled_from(["coda", "fine"]), st.booleans(), st.data())
@settings(max_examples=200)
def test_jumps_agree_with_the_reference(intro, tune, coda, goal, with_repeats, data):
    bars = []
    intro, tune = write(intro, bars), write(tune, bars)
    bars[tune[0]].segno, bars[-1].jump, bars[-1].jump_repeats = True, "D.S.", with_repeats
    exit = data.draw(st.integers(tune[0], tune[-1]))
    replay = perform(tune, not with_repeats, exit)
    expected = perform(intro + tune) + replay[: len(replay) - replay[::-1].index(exit)]
    if goal == "coda":
        coda = write(coda, bars)
        bars[exit].to_coda = bars[coda[0]].coda = True
        expected += perform(coda)
    else:
        bars[exit].fine = True
    assert playing_order(bars, pytest.fail) == expected


MARKS = [
    *("{", "{", "}", "}", "]", "1", "2", "3", "1,2", "2,4", "$", "@", ">", "*", "<3x>", "<Fine>"),
    *("<D.C.>", "<D.S._al_Coda>", "<D.C._al_2nd_End.>", "<D.S._al_1st_End.>", "<D.C._al_Fine_with_repeats>"),
]


@given(st.lists(st.sampled_from(MARKS) | st.just("A"), max_size=40))
@settings(max_examples=300)
def test_signs_in_any_order_come_to_an_end(words):
    bars, _ = written(" ".join(["A", *words]))
    order = playing_order(bars, lambda message: None)
    assert order[0] == 0 and len(order) < 20_000
