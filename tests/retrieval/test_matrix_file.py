import os
from contextlib import nullcontext

import numpy as np
import pytest

from harmtrace.errors import HarmTraceError
from harmtrace.measures import TriadAlign
from harmtrace.retrieval import Corpus, Execution, write_matrix

pytestmark = pytest.mark.usefixtures("small_blocks")


def rows_written(path, songs, queries=None, measure="triadalign", stop_after=None, jobs=2):
    """The rows that were there already, then those of each stripe."""
    counts = []

    def advance(rows):
        counts.append(rows)
        if sum(counts) == stop_after:
            raise KeyboardInterrupt

    def progress(task, steps):
        return nullcontext(advance if task.startswith("Scoring") else lambda done: None)

    with pytest.raises(KeyboardInterrupt) if stop_after else nullcontext():
        execution = Execution(jobs=jobs, progress=progress)
        write_matrix(path, Corpus(songs), queries and Corpus(queries), measure, execution)
    return counts


@pytest.mark.parametrize("square", [True, False])
def test_an_interrupted_matrix_goes_on_where_it_stopped(songs, tmp_path, square):
    path, queries = tmp_path / "m.npy", None if square else songs[::-1]
    rows_written(path, songs, queries, stop_after=6)
    [draft] = tmp_path.iterdir()
    assert draft != path
    with pytest.raises(ValueError):
        np.load(draft)
    assert rows_written(path, songs, queries, jobs=5) == [6, 3, 3]
    np.testing.assert_array_equal(np.load(path), Corpus(songs).matrix(queries, "triadalign"), strict=True)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["m.npy", "m.npy.ids.json"]


@pytest.mark.parametrize(("step", "measure"), [(-1, "triadalign"), (1, TriadAlign(gap=-1))])
def test_other_songs_or_settings_start_afresh(songs, tmp_path, step, measure):
    path = tmp_path / "m.npy"
    rows_written(path, songs, stop_after=6)
    assert rows_written(path, songs[::step], measure=measure) == [0, 3, 3, 3, 3]
    np.testing.assert_array_equal(np.load(path), Corpus(songs[::step]).matrix(measure=measure))
    assert sorted(each.name for each in tmp_path.iterdir()) == ["m.npy", "m.npy.ids.json"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_files_mode_is_kept(songs, tmp_path):
    path = tmp_path / "m.npy"
    path.touch(0o600)
    write_matrix(path, Corpus(songs), measure="csas")
    assert {each.stat().st_mode & 0o777 for each in tmp_path.iterdir()} == {0o600}


def test_no_songs(songs, tmp_path):
    write_matrix(tmp_path / "m.npy", Corpus([]), Corpus(songs), "csas")
    assert np.load(tmp_path / "m.npy").shape == (len(songs), 0)


def test_a_place_that_cannot_be_written(songs, tmp_path):
    for path, message in ((tmp_path, "plain file"), (tmp_path / "absent" / "m.npy", "absent: cannot write")):
        with pytest.raises(HarmTraceError, match=message):
            write_matrix(path, Corpus(songs), measure="csas")


def test_it_takes_songs_as_well_as_a_corpus(tmp_path, songs):
    write_matrix(tmp_path / "m.npy", songs, songs[:2], "triadalign")
    expected = Corpus(songs).matrix(measure="triadalign")[:2]
    assert np.allclose(np.load(tmp_path / "m.npy"), expected)
