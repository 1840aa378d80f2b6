import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace._ext.align import BACKENDS
from harmtrace.errors import HarmTraceError
from harmtrace.measures import MEASURES, Cover, HarmTrace, TriadAlign, backend, similarity
from harmtrace.measures.registry import label_of
from harmtrace.music import Chord
from tests.measures.songs import song, songs

each_measure = pytest.mark.parametrize("measure", MEASURES)
measures = st.sampled_from(
    ["harmtrace", "triadalign", "tpsd", HarmTrace(cell="last"), TriadAlign(match=100, mismatch=0, gap=0)]
)


@given(songs, songs, measures)
def test_similarity_is_symmetric_and_within_bounds(a, b, measure):
    assert 0 <= similarity(a, b, measure) == similarity(b, a, measure) <= 1


@given(songs, measures)
def test_a_song_scores_one_against_itself_unless_it_has_no_chords(a, measure):
    assert similarity(a, a, measure) == any(isinstance(event.chord, Chord) for event in a.chords)


@settings(max_examples=30)
@given(songs.filter(lambda a: a.key), songs, st.integers(1, 11), measures)
def test_transposing_a_song_with_its_key_changes_nothing(a, b, semitones, measure):
    assert similarity(a.transpose(semitones), b, measure) == similarity(a, b, measure)


@each_measure
def test_silence_and_unknown_chords_are_left_out(measure):
    plain = song("C F G7 C")
    assert similarity(song("N;8 C F X;4 G7 C"), plain, measure) == similarity(plain, plain, measure)


@each_measure
def test_title_and_work_play_no_part(measure):
    a, b = "C F G7 C", "C Am Dm G7"
    named = {"title": "Same", "work": "same"}
    assert similarity(song(a, **named), song(b, **named), measure) == similarity(song(a), song(b), measure)


def test_onsets_are_rounded_not_durations():
    assert similarity(song("C;1.4 F;1.4 G;1.2"), song("C F;2 G"), "triadalign") == 1


def test_triadalign_by_hand():
    # Three matches and a gap, over self-alignments of 4 and 3 beats.
    assert similarity(song("C F Am G"), song("C F G"), "triadalign") == pytest.approx(10 / 16 * 10 / 12)


def test_the_last_cell_pays_for_a_different_ending():
    a, b = song("C F G Am"), song("C F G Em")
    assert similarity(a, b, TriadAlign()) == (12 / 16) ** 2
    assert similarity(a, b, TriadAlign(cell="last")) == (11 / 16) ** 2


def test_only_a_minor_third_makes_a_triad_minor():
    assert similarity(song("C7 Caug Csus4 C5 Cm7 Cdim Cm7b5"), song("C;4 Cm;3"), "triadalign") == 1


@pytest.mark.parametrize(
    ("a", "b", "points"),
    [
        ((0, 0, 0), (0, 0, 0), 2),
        ((1, 7, 0), (0, 0, 0), 2),
        ((1, 7, 0), (1, 2, 0), 3),
        ((1, 7, 0), (2, 7, 0), 4),
        ((1, 7, 1), (1, 7, 2), 5),
        ((1, 7, 1), (1, 7, 1), 6),
    ],
)
def test_preparation_target_and_transformation_add_to_a_match(a, b, points):
    first, same_chord, other_chord = np.ravel_multi_index(
        np.transpose([(2, *a), (2, *b), (3, *b)]), HarmTrace().digits
    )
    assert HarmTrace().points(first, np.array([same_chord, other_chord])).tolist() == [points, -1]


def test_csas_tells_triads_apart_and_is_not_normalised():
    assert similarity(song("C F Am G"), song("C F G"), "csas") == 2 + 2 - 1 + 2
    assert similarity(song("Cdim Caug"), song("Cm C"), "csas") == 0


def test_harmtrace_weighs_a_secondary_dominant_above_a_plain_chord():
    # D7 prepares G7 and is worth 5; the other chords are worth 2.
    assert similarity(song("C F D7 G7 C"), song("C D7 G7 C"), "harmtrace") == pytest.approx(9 / 13 * 9 / 11)


@pytest.mark.parametrize(
    "setting", [{"match": 0}, {"mismatch": 1}, {"gap": 2}, {"cell": "first"}, {"gaps": -1}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(HarmTraceError, match=f"triadalign, setting '{next(iter(setting))}'"):
        TriadAlign(**setting)


def test_an_unknown_measure_lists_the_known_ones():
    with pytest.raises(HarmTraceError, match=r"'triad'.*harmtrace, triadalign"):
        similarity(song("C"), song("C"), "triad")


@pytest.mark.parametrize("name", BACKENDS)
def test_the_environment_forces_a_back_end(name, monkeypatch):
    monkeypatch.setenv("HARMTRACE_BACKEND", name)
    assert backend() == name
    assert similarity(song("C F G Am"), song("C F G Em"), "triadalign") == (12 / 16) ** 2


def test_a_back_end_that_the_machine_lacks_is_refused(monkeypatch):
    monkeypatch.setenv("HARMTRACE_BACKEND", "altivec")
    with pytest.raises(HarmTraceError, match=r"HARMTRACE_BACKEND.*'altivec'.*portable"):
        similarity(song("C"), song("C"))


@pytest.mark.parametrize("model", [None, "jazz", "paper"])
@pytest.mark.parametrize(
    "measure", [*MEASURES.values(), Cover(model="jazz"), HarmTrace(model="jazz")], ids=label_of
)
def test_an_analysis_is_encoded_as_its_song_is(measure, model):
    chords = "C | C | A7 | N.C. | Dm7 | Dm7 | G7 | C | F | Fm | C | G7 | C"
    charts = (chords, f"Key: F\n{chords}", f"Pin: 1-2=C\n{chords}", "N.C.")
    for tune in (*ht.examples()[::8], *map(ht.pick, charts), ht.Song([])):
        analysis = ht.analyse(tune, model=model)
        for each in (analysis, ht.Analysis.from_json(analysis.to_json())):
            assert measure.encode_analysis(each).tolist() == measure.encode(each.song).tolist()


@pytest.mark.parametrize("model", [None, "jazz"])
@pytest.mark.parametrize("header", ["Key: F#m", "Pin: 1-6=F"])
def test_cover_ignores_the_key_and_the_pins_of_a_file(model, header):
    chords = 2 * "C | A7 | Dm7 | Dm7 | G7 | C | F | G7 |"
    measure, marked = Cover(model=model), ht.analyse(f"{header}\n{chords}", model=model)
    assert measure.encode_analysis(marked).tolist() == measure.encode(ht.pick(chords)).tolist()
