"""The native module, on integers alone."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmtrace._ext.align import BACKENDS, Aligner, sums
from tests.measures import reference

each_backend = pytest.mark.parametrize("backend", BACKENDS)
each_cell = pytest.mark.parametrize("last_cell", [False, True])

# Three query codes and four target codes, so that a mix-up of rows and columns shows.
entries = st.integers(-4, 6) | st.integers(-128, 127)
tables = st.lists(st.lists(entries, min_size=4, max_size=4), min_size=3, max_size=3)
gaps = st.integers(0, 4) | st.just(127)
queries = st.lists(st.integers(0, 2), max_size=20)
targets = st.lists(st.integers(0, 3), max_size=20)


def pack(sequences):
    codes = np.array([code for sequence in sequences for code in sequence], np.int32)
    return codes, np.cumsum([0, *map(len, sequences)], dtype=np.int64)


def assert_equals_reference(backend, table, gap, last_cell, queries, targets):
    scores = Aligner(np.array(table, np.int8), gap, last_cell, backend).scores(pack(queries), pack(targets))
    assert scores.tolist() == [
        [reference.align(query, target, lambda x, y: table[x][y], gap, last_cell) for target in targets]
        for query in queries
    ]
    return scores


@each_backend
@given(tables, gaps, st.booleans(), st.lists(queries, max_size=3), st.lists(targets, max_size=5))
def test_scores_equal_the_reference(backend, table, gap, last_cell, queries, targets):
    assert_equals_reference(backend, table, gap, last_cell, queries, targets)


@each_backend
@each_cell
def test_a_lane_forgets_its_previous_target(backend, last_cell):
    rng = random.Random(1)
    sequences = [rng.choices(range(3), k=rng.randrange(40)) for _ in range(100)]
    table = [[4, -1, 0], [-3, 2, -1], [1, -2, 5]]
    assert_equals_reference(backend, table, 2, last_cell, sequences[:4], sequences)


@each_backend
@each_cell
@pytest.mark.parametrize("counts", [(3, 70), (70, 3), (1, 150)])
@pytest.mark.parametrize("most", [6, 40, 127])
def test_full_vectors_and_a_large_alphabet_equal_the_reference(backend, last_cell, counts, most):
    rng = random.Random(most)
    table = [[rng.randint(-most - 1, most) for _ in range(300)] for _ in range(50)]
    queries, targets = (
        [rng.choices(range(size), k=rng.randrange(22)) for _ in range(count)]
        for size, count in zip((50, 300), counts, strict=True)
    )
    assert_equals_reference(backend, table, rng.randrange(most), last_cell, queries, targets)


@each_backend
def test_scores_are_exact_on_both_sides_of_a_full_byte(backend):
    sequences = [[0] * length for length in range(220, 290)]
    aligner = Aligner(np.ones((1, 1), np.int8), 1, False, backend)
    assert aligner.scores(pack(sequences[-1:]), pack(sequences)).tolist() == [list(range(220, 290))]


@each_backend
@pytest.mark.parametrize("swapped", [False, True])
def test_a_byte_widens_twice_and_keeps_rows_and_columns_apart(backend, swapped):
    table, many = np.array([[0, 127], [-9, 0]], np.int8), [600, 3, *[1] * 70]
    lengths = (many * 9, [610]) if swapped else ([610], many)
    sides = (pack([[code] * length for length in each]) for code, each in enumerate(lengths))
    assert np.array_equal(Aligner(table, 1, False, backend).scores(*sides), 127 * np.minimum.outer(*lengths))


@each_backend
def test_more_queries_than_a_batch_equal_each_alone(backend):
    rng = random.Random(2)
    sequences = [rng.choices(range(9), k=rng.randrange(200)) for _ in range(80)]
    aligner = Aligner(np.where(np.eye(9), 9, -2).astype(np.int8), 2, False, backend)
    targets = pack([sequence[:40] for sequence in sequences])
    alone = [aligner.scores(pack([query]), targets)[0] for query in sequences]
    assert np.array_equal(aligner.scores(pack(sequences), targets), alone)


@each_backend
@pytest.mark.parametrize("count", [1, 70])
def test_a_group_has_the_best_of_its_queries_which_may_lie_anywhere(backend, count):
    rng = np.random.default_rng(3)
    codes, starts = rng.integers(3, size=99, dtype=np.int32), rng.integers(70, size=70)
    stops, groups = starts + rng.integers(30, size=70), np.arange(70) % 4
    sequences = [codes[start:stop] for start, stop in zip(starts, stops, strict=True)]
    aligner = Aligner(np.where(np.eye(3), 30, -20).astype(np.int8), 9, False, backend)
    each = aligner.scores(pack(sequences), pack(sequences[:count]))
    grouped = aligner.scores((codes, starts, stops), (codes, starts[:count], stops[:count]), groups)
    assert np.array_equal(grouped, [each[groups == group].max(axis=0) for group in range(4)])


@pytest.mark.parametrize("groups", [[0], [0, -1], [0, 2]])
def test_groups_out_of_range_are_refused(groups):
    aligner = Aligner(np.ones((1, 1), np.int8), 2, False, BACKENDS[0])
    with pytest.raises(ValueError, match="group"):
        aligner.scores(pack([[0], [0]]), pack([[0]]), np.array(groups, np.intp))


@given(st.lists(entries, min_size=4, max_size=4), st.lists(targets, max_size=5))
def test_sums_equal_the_reference(values, sequences):
    expected = [sum(values[code] for code in sequence) for sequence in sequences]
    assert sums(pack(sequences), np.array(values, np.int8)).tolist() == expected


@each_backend
@each_cell
def test_overflow_widens(backend, last_cell):
    query = [0] * 280 + [1] * 280 + [0] * 6
    target = [0] * 275 + [1] * 290
    scores = assert_equals_reference(backend, [[127, -90], [-90, 120]], 50, last_cell, [query], [target, [1]])
    assert scores[0, 0] > 2**16


@each_backend
@pytest.mark.parametrize("gap", [0, 2, 127])
def test_scores_are_exact_on_both_sides_of_a_full_lane(backend, gap):
    extras = [0, 2, 3, 4, 127, 128, 129, 130, 131, 132, 133]
    sequences = [[0] * 515 + [1] * extra for extra in extras]
    aligner = Aligner(np.array([[127, -128], [-128, 1]], np.int8), gap, False, backend)
    [scores] = aligner.scores(pack(sequences[-1:]), pack(sequences))
    assert scores.tolist() == [2**16 - 131 + extra for extra in extras]


@each_backend
def test_last_cell_is_exact_when_only_an_earlier_cell_overflowed(backend):
    sequences = [0] * 520 + [1] * 100, [0] * 520 + [2] * 100
    aligner = Aligner(np.array([[127, -100, -100], [-100, 1, -100]], np.int8), 127, True, backend)
    assert aligner.scores(pack(sequences[:1]), pack(sequences[1:])).item() == 520 * 127 - 100 * 100


@given(tables, gaps, st.booleans(), queries, targets)
def test_the_traced_path_earns_the_reference_score(table, gap, last_cell, query, target):
    aligner = Aligner(np.array(table, np.int8), gap, last_cell, BACKENDS[0])
    score, path = aligner.trace(np.array(query, np.int32), np.array(target, np.int32))
    assert score == reference.align(query, target, lambda x, y: table[x][y], gap, last_cell)
    assert score == sum(-gap if None in (i, j) else table[query[i]][target[j]] for i, j in path)
    for side, sequence in zip(zip(*path, strict=True), (query, target), strict=False):
        positions = [position for position in side if position is not None]
        assert positions == list(range(positions[0], len(sequence) if last_cell else positions[-1] + 1))


def test_cancelling_stops_hours_of_work():
    aligner = Aligner(np.ones((1, 1), np.int8), 2, False, "portable")
    endless = np.zeros(2_000_000, np.int32), np.array([0, 2_000_000], np.int64)
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(aligner.scores, endless, endless)
        with pytest.raises(TimeoutError):
            work.result(timeout=0.1)
        aligner.cancel()
        with pytest.raises(InterruptedError):
            work.result()


@pytest.mark.parametrize(
    ("codes", "starts"), [([2], [0, 1]), ([-1], [0, 1]), ([0], [0, 2]), ([0], [1, 0]), ([0], [])]
)
def test_indices_out_of_range_are_refused(codes, starts):
    aligner = Aligner(np.ones((2, 2), np.int8), 2, False, BACKENDS[0])
    good, bad = pack([[0]]), (np.array(codes, np.int32), np.array(starts, np.int64))
    for sides in ((good, bad), (bad, good)):
        with pytest.raises(ValueError, match="code"):
            aligner.scores(*sides)
    with pytest.raises(ValueError, match="code"):
        sums(bad, np.ones(2, np.int8))
