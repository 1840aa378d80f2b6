import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.keys import KeyFinder
from harmtrace.render.sheet.remarks import key_words
from tests.analysis.songs import BLUE_BOSSA, any_songs


def stating(chords, key):
    return attrs.evolve(ht.read(chords)[0], key=ht.Key.parse(key))


def test_keys_are_ranked_with_a_confidence():
    analysis = ht.analyse("Bm7b5 E7 Am")
    confidences = [guess.confidence for guess in analysis.keys]
    assert (analysis.key.name, analysis.key_source) == ("A minor", "estimated")
    assert confidences == sorted(confidences, reverse=True)
    assert analysis.key_confidence == confidences[0] > 0.5


@pytest.mark.parametrize("stated", ["Eb", "C", "F#"])
def test_a_signature_or_a_wrong_key_gives_way_to_the_chords(stated):
    analysis = ht.analyse(stating(BLUE_BOSSA, stated))
    assert (analysis.key.name, analysis.key_source) == ("C minor", "estimated")
    assert f"The file says {stated} major." in key_words(analysis)


def test_the_file_settles_what_the_chords_leave_open():
    assert [ht.analyse(stating("C G", key)).key.name for key in "CG"] == ["C major", "G major"]
    assert ht.analyse(stating("C G", "G")).key_source == "file"
    assert ht.analyse(stating("C G", "G"), "auto") == attrs.evolve(
        ht.analyse("C G"), song=stating("C G", "G")
    )
    assert "unsure" in key_words(ht.analyse("C D"))


@pytest.mark.parametrize("times", [2, 4, 8])
@pytest.mark.parametrize("loop", ["Am F C G", "C Am Dm G", "C F G F", "G C Am F", "F C G Am", "Dm G C Am"])
def test_a_loop_of_triads_stays_in_its_home_key(loop, times):
    analysis = ht.analyse(" | ".join(loop.split() * times))
    assert {chord.key for chord in analysis.chords} == {analysis.key}


def test_a_given_key_always_wins():
    analysis = ht.analyse(stating(BLUE_BOSSA, "Cm"), "E")
    assert (analysis.key.name, analysis.key_source, analysis.key_confidence) == ("E major", "given", None)


def test_a_key_is_spelled_as_its_tonic_chord():
    assert [ht.analyse(chords).key.name for chords in ("Abm7 Db7 Gb", "G#m7 C#7 F#")] == [
        "Gb major",
        "F# major",
    ]


@given(any_songs(), st.integers(1, 11))
def test_transposing_a_song_transposes_its_keys(song, semitones):
    def confidences(song, shift):
        return {((key.tonic.pc + shift) % 12, key.mode): sure for key, sure in KeyFinder(song).ranked()}

    assert confidences(song, semitones) == pytest.approx(confidences(song.transpose(semitones), 0))


def test_a_chord_takes_no_key_from_the_silence_after_it():
    chords = ht.analyse("C | F | G7 | C | " * 4 + "E | " + "N.C. | " * 8 + "C | F | G7 | C").chords
    assert {chord.key.symbol for chord in chords} == {"C"}


def test_confidence_is_lower_where_the_key_is_in_doubt():
    chords = ht.analyse("Cm7 | Fm7 | Dm7b5 G7 | Cm7 | Ebm7 Ab7 | Dbmaj7 | Dm7b5 G7 | Cm7").chords
    assert 0 < chords[7].confidence < chords[3].confidence <= 1


def test_a_tune_that_is_repeated_a_semitone_up_has_two_keys():
    chords = ht.analyse("Fm7 Bb7 | Fm7 Bb7 | F#m7 B7 | F#m7 B7").chords
    assert [(chord.key.tonic.pc - chords[0].key.tonic.pc) % 12 for chord in chords] == [0] * 4 + [1] * 4


def test_a_minor_key_may_rest_on_its_dominant():
    analysis = ht.analyse("Fm7 | Bbm7 | Gm7b5 C7 | Fm7 | Dm7b5 G7 | Cmaj7 | C7b9 | Fm7", "Fm", pins="1-8=Fm")
    rest = analysis.chords[7]
    assert (rest.status, rest.numeral, rest.own_function) == ("parsed", "Vmaj7", "Dom")


def test_a_files_key_in_which_no_chord_is_heard_is_dropped():
    analysis = ht.analyse("Key: Am\n" + " | ".join(["Am7 D | G C"] * 16 + ["G"]))
    assert analysis.key in {chord.key for chord in analysis.chords}
