import numpy as np
import pandas as pd
import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.measures import Csas
from harmtrace.retrieval import clusters, evaluate, group_versions, write_matrix


@pytest.fixture
def corpus(songs):
    """With a copy, which a matrix has a row for and the experiment leaves out."""
    return ht.Corpus([songs[0], *songs])


def csas(a, b):
    return ht.similarity(a, b, "csas")


def test_a_function_and_a_matrix_rank_as_the_measure_that_they_copy(corpus, tmp_path):
    matrix = corpus.matrix(measure="csas")
    np.fill_diagonal(matrix, np.nan)
    write_matrix(tmp_path / "saved.npy", corpus, measure="csas")
    given = ["csas", Csas(), csas, matrix, pd.DataFrame(matrix), matrix.tolist(), tmp_path / "saved.npy"]
    results = evaluate(corpus, given).results
    assert [each.measure for each in results] == ["csas", "csas 2", "matrix", "matrix 2", "matrix 3", "saved"]
    assert {each.ranks for each in results} == {evaluate(corpus, matrix).results[0].ranks}


def test_a_mapping_names_them_and_ties_favour_none(corpus):
    results = evaluate(corpus, {"oracle": lambda a, b: a.work == b.work, "flat": lambda a, b: 1}).results
    assert (results[0].measure, results[0].map) == ("oracle", 1)
    assert results[1].mrr < 0.2


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.ones((12, 12)), "13 by 13, not 12 by 12"),
        (np.full((13, 13), np.nan), "matrix: the score of 0 and 1 must be a number"),
        (lambda a, b: None, "lambda: the score of 0 and 1 must be a number, not None"),
        (lambda a, b: float("nan"), "must be a number, not nan"),
        ([[1], [1, 2]], "matrix of numbers"),
        (3, "matrix of numbers"),
        (Csas, "is a class"),
        ("absent.npy", "no such file"),
    ],
)
def test_bad_scores_are_refused(corpus, given, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        evaluate(corpus, [given])


def test_a_saved_matrix_of_other_songs_is_refused(corpus, tmp_path):
    write_matrix(tmp_path / "m.npy", ht.Corpus(list(corpus)[::-1]), measure="csas")
    with pytest.raises(ht.HarmTraceError, match="not the corpus's songs"):
        evaluate(corpus, tmp_path / "m.npy")


@pytest.mark.parametrize("at_once", [0, 100])
def test_versions_cluster_and_copies_are_told_from_them(at_once, monkeypatch, small_blocks):
    monkeypatch.setattr(clusters, "AT_ONCE", at_once)
    rhythm, bebop, other = (
        ht.pick(ht.examples(), id) for id in ("rhythm-changes", "rhythm-changes-bebop", "minor-blues")
    )
    twice = evolve(rhythm, id="twice", chords=rhythm.chords * 2).transpose(3)
    groups = group_versions([rhythm, other, ht.Song([]), bebop, twice])
    assert [(group.positions, group.duplicates) for group in groups] == [((0, 3, 4), ((0, 4),))]
    assert [row["copy_of"] for row in groups.records()] == [None, None, "rhythm-changes"]
    assert group_versions([]) == group_versions([other]) == []


def test_another_measure_needs_its_own_threshold(songs):
    with pytest.raises(ht.HarmTraceError, match="needs a threshold"):
        group_versions(songs, "csas")
    [group] = group_versions(["C F G C", "C F G C", "Bdim Ebm"], "triadalign", 0.9)
    assert group.ids == ("inline", "inline~2")
