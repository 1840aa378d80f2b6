import pytest

import harmtrace as ht
from harmtrace.model import JAZZ
from tests.analysis.bright_three import BrightThree
from tests.model.my_rules import MINE


def best(chords, **options):
    return [each.chord.symbol for each in ht.suggest(chords, top=1, **options)]


def test_the_dominant_comes_first_with_its_reason():
    found = ht.suggest("Dm7 ? Cmaj7")
    assert (found[0].chord.symbol, found[0].numeral, found[0].position) == ("G7", "V7", 1)
    assert "V7" in found[0].reason
    assert "Db7" in [each.chord.symbol for each in found]
    assert all(each.reason for each in found)
    assert sum(each.confidence for each in ht.suggest("Dm7 ? Cmaj7", top=48)) == pytest.approx(1)


def test_each_gap_is_filled():
    assert best("Ebmaj7 | ? | Fm7 | Bb7 | Gm7 | C7 | Fm7 | ? | Ebmaj7")[1] == "Bb7"
    assert best("Am7 | ? | E7 | Am7") == ["Bm7b5"]


def test_neighbouring_gaps_are_filled_together():
    found = ht.suggest("Cmaj7 | Cmaj7 | ? ? | Fmaj7", top=3)
    assert [(each.position, each.rank) for each in found] == [(2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (3, 3)]
    assert [each.confidence for each in found[:3]] == [each.confidence for each in found[3:]]
    assert best("Cmaj7 | ? ? | Fmaj7") == ["Gm7", "C7"]


def test_suggestions_stay_in_the_key():
    found = ht.suggest("Dm7b5 ? Cm6")
    assert found[0].chord.symbol == "G7"
    assert {each.key.name for each in found} == {"C minor"}
    assert "F#maj7" not in [each.chord.symbol for each in found]


def test_a_diminished_chord_is_spelt_by_where_it_leads():
    offered = {each.chord.symbol for each in ht.suggest("Cmaj7 ? | Dm7 G7 | Cmaj7", top=48)}
    assert offered >= {"C#dim7", "Ebdim7"}


def test_what_the_song_plays_elsewhere_comes_first():
    phrase = "C6 | E7 | Am7 | {} | Dm7 | G7 | C6 | G7"
    assert best(phrase.format("?")) != ["Eb9"]
    assert best(f"{phrase.format('Eb9')} | {phrase.format('?')}") == ["Eb9"]


def test_a_chord_that_only_a_users_rule_explains_is_offered():
    def offered(model):
        return [each.chord.symbol for each in ht.suggest("Cmaj7 | Dm7 | ? | Cmaj7", "C", model)]

    assert "Emaj7" in offered(JAZZ + BrightThree)
    assert "Emaj7" not in offered(JAZZ)


def test_a_model_far_from_the_built_in_ones_still_offers_the_dominant_first():
    assert best("Dm7 ? Cmaj7", model=MINE) == ["G7"]


def test_a_users_rule_gives_the_reason():
    [seven] = [each for each in ht.suggest("C Fm7 ? C", "C", MINE) if each.chord.symbol == "Bb7"]
    assert seven.reason == "iv and bVII7 come home by the back door."


def test_a_song_without_a_gap_is_refused():
    with pytest.raises(ht.HarmTraceError, match="found 0"):
        ht.suggest("Dm7 X C")
