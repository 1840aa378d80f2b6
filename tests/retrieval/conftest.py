import random

import pytest

from harmtrace.measures import matrix
from harmtrace.retrieval import Execution
from tests.measures.songs import LABELS, song


@pytest.fixture(scope="package")
def songs():
    rng = random.Random(1)
    texts = (" ".join(rng.choices(LABELS, k=rng.randrange(16))) for _ in range(12))
    return [song(text, id=str(n), work=f"tune {n % 5}") for n, text in enumerate(texts)]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_SONGS", 3)


@pytest.fixture
def small_index_blocks(monkeypatch):
    for module in ("index_file", "index_update"):
        monkeypatch.setattr(f"harmtrace.retrieval.{module}.BLOCK", 3)


@pytest.fixture
def counting():
    """An execution, and the songs or records that it has analysed or encoded."""
    worked = []

    def noting(work, chunks):
        worked.extend(song for chunk in chunks for song in chunk)
        return map(work, chunks)

    return Execution(map=noting), worked
