import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from harmtrace.errors import HarmTraceError
from harmtrace.measures import TriadAlign
from harmtrace.retrieval import Corpus, evaluate
from harmtrace.retrieval.significance import bootstrap_interval, rank_tests, version_ranks
from tests.measures.songs import song
from tests.retrieval.test_corpus import Lopsided


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), max_size=12))
def test_versions_come_last_among_ties_and_the_query_nowhere(others):
    scores = np.array([9.0, *(score for score, _ in others)])
    work = [0, *(at for at, (_, version) in enumerate(others, 1) if version)]
    ordered = sorted(others, key=lambda other: (-other[0], other[1]))
    assert version_ranks(scores, 0, work) == tuple(
        at for at, (_, version) in enumerate(ordered, 1) if version
    )


def test_the_figures_by_hand():
    songs = [
        song("C F G C", work="w"),
        song("C F G Am", work="w"),
        *(song(f"C F G Em;{beats}") for beats in np.linspace(0.9, 1.35, 10)),
    ]
    songs += [
        song("Eb Ab", title="The Tune"),
        song("Eb Ab7", title="tune (live)"),
        song("Bbm", title="Alone"),
    ]
    evaluation = evaluate(songs, ["triadalign"])
    [result] = evaluation.results
    assert (evaluation.songs, evaluation.works, evaluation.friedman) == (15, 2, None)
    assert [query.position for query in evaluation.queries] == [0, 1, 12, 13]
    assert result.ranks == ((11,), (11,), (1,), (1,))
    assert (result.map, result.mrr, result.recall_at_10) == pytest.approx((6 / 11, 6 / 11, 0.5))
    assert result.map_interval == pytest.approx((1 / 11, 1))


@pytest.mark.parametrize("measure", ["tpsd", Lopsided()])
def test_ranks_are_those_of_search(songs, measure, small_blocks):
    evaluation = evaluate(songs, [measure])
    for query, ranks in zip(songs, evaluation.results[0].ranks, strict=True):
        hits = Corpus(other for other in songs if other is not query).search(query, 99, measure)
        hits.sort(key=lambda hit: (-hit.score, hit.song.work == query.work))
        assert ranks == tuple(at for at, hit in enumerate(hits, 1) if hit.song.work == query.work)


def test_settings_tell_measures_apart(songs):
    evaluation = evaluate(songs, ["triadalign", TriadAlign(), TriadAlign(gap=-1)])
    [contrast] = evaluation.tukey
    assert contrast.a == "triadalign"
    assert contrast.b == "TriadAlign(gap=-1)"


def test_a_corpus_without_versions_is_refused(songs):
    with pytest.raises(HarmTraceError, match="no versions"):
        evaluate(evolve(each, work=None) for each in songs)


def test_copies_change_no_figure(songs):
    once = evaluate(songs, "csas")
    twice = evaluate([copy for each in songs for copy in (each, evolve(each, id="copy"))], "csas")
    assert (twice.songs, twice.results, twice.copies) == (once.songs, once.results, once.copies + len(songs))


@pytest.mark.parametrize("seed", [-1, 0.5, "x"])
def test_a_wrong_seed_is_refused(songs, seed):
    with pytest.raises(HarmTraceError, match="seed must be"):
        evaluate(songs, seed=seed)


def test_copies_are_not_versions():
    with pytest.raises(HarmTraceError, match="no versions"):
        evaluate([song("C;2 G", title="Tune"), song("C C G", title="The tune (live)")])


@pytest.mark.parametrize(
    ("titles", "queries"),
    [
        (["Blues (for Alice)", "Blues (in the Night)", "Blues"], []),
        (["Blues (for Alice)", "Blues (in the Night)", "blues [For Alice] (take 2)"], [0, 2]),
        (["Beatles - Help", "Beatles - Yesterday"], []),
        (["Alone Again (Naturally)", "Alone Again"], [0, 1]),
        (["Solar (Live at Newport)", "Solar (Evans Changes)", "Solar (2)", "Solar - Davis"], [0, 1, 2, 3]),
    ],
)
def test_subtitles_tell_tunes_apart_and_remarks_do_not(titles, queries):
    songs = [song(f"C G;{beats}", title=title) for beats, title in enumerate(titles, 1)]
    labelled = [song("C F", work="w"), song("C F7", work="w")]
    assert [query.position for query in evaluate(songs + labelled, "csas").queries][:-2] == queries


def test_friedman_agrees_with_scipy_under_ties():
    values = np.random.default_rng(0).integers(4, size=(3, 50)) + np.array([[0], [0], [1]])
    friedman, (same, *different) = rank_tests("abc", values)
    assert (friedman.chi_squared, friedman.p) == pytest.approx(tuple(stats.friedmanchisquare(*values)))
    assert same.p > 0.05
    assert all(contrast.p < 0.05 and contrast.difference < 0 for contrast in different)


def test_with_two_measures_both_tests_are_the_sign_test():
    friedman, [contrast] = rank_tests("ab", [[1] * 15 + [0] * 5, [0.5] * 20])
    assert friedman.chi_squared == pytest.approx((15 - 5) ** 2 / 20)
    assert contrast.p == pytest.approx(friedman.p)


def test_measures_that_always_tie_do_not_differ():
    friedman, [contrast] = rank_tests("ab", [[1, 0.5], [1, 0.5]])
    assert (friedman.p, contrast.p) == (1, 1)


def test_the_interval_is_seeded_and_as_wide_as_theory_says():
    values, groups = np.random.default_rng(0).normal(size=400), [str(n) for n in range(400)]
    low, high = bootstrap_interval(values, groups, 1)
    assert (low, high) == bootstrap_interval(values, groups, 1) != bootstrap_interval(values, groups, 2)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)
